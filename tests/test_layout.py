from tests.harness import ROOT


def test_the_tests_mirror_the_source_tree():
    folders = {path.parent.relative_to(ROOT / "tests") for path in (ROOT / "tests").rglob("test_*.py")}
    assert len(folders) > 20
    assert [folder for folder in folders if not (ROOT / folder).is_dir()] == []
