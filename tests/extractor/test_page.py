from hypothesis import given, seed

from extractor.page import Page
from tests.extractor.soup import soups, walked


@seed(1)
@given(soups)
def test_a_page_has_what_a_walk_through_its_dom_finds(markup):
    page, tags = Page(markup), walked(markup)
    assert list(zip(page.tags, page.texts, strict=True)) == [(name, text) for name, _, text, _ in tags]
    assert [page.tag_names[symbol] for symbol in page.symbols] == page.tags
    for position, (_, attributes, _, _) in enumerate(tags):
        assert {name: page.attribute(position, name) for name in attributes} == {
            name: value or "" for name, value in attributes.items()
        }


def test_signs_in_a_templates_script_start_no_tag():
    page = Page("<p>a</p><template><script>b < c > d</script></template>")
    assert page.texts[page.tags.index("script")] == "b < c > d"
