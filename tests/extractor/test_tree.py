from hypothesis import given, seed

from extractor.page import Page
from extractor.tree import Tree
from tests.extractor.soup import soups, walked


@seed(2)
@given(soups)
def test_each_text_is_in_the_elements_that_the_dom_has_around_it(markup):
    tree, tags = Tree(Page(markup)), walked(markup)
    assert tree.owner.tolist() == [owner for *_, owner in tags]
    bold = tree.named(["b"]).nonzero()[0].tolist()
    assert bold == [position for position, (name, *_) in enumerate(tags) if name == "b"]
    depths = [sum((name == "b") - (name == "/b") for name, *_ in tags[: n + 1]) for n in range(len(tags))]
    assert tree.within(bold).tolist() == [depth > 0 for depth in depths]


def test_a_deep_page():
    tree = Tree(page := Page("<span>" * 20_000 + "deep"))
    assert tree.depth[page.texts.index("deep")] == 20_002
    assert tree.owner[page.texts.index("deep")] == page.texts.index("deep")
