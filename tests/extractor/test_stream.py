from hypothesis import given, seed

from extractor.names import tidy
from extractor.page import Page
from extractor.stream import Stream
from tests.extractor.soup import soups, walked


@seed(3)
@given(soups)
def test_the_fragments_are_the_texts_that_show_something(markup):
    stream, tags = Stream(Page(markup)), walked(markup)
    wanted = [(position, tidy(text)) for position, (_, _, text, _) in enumerate(tags) if tidy(text)]
    assert list(zip(stream.positions, stream.fragments, strict=True)) == wanted
    for line in map(stream.line_of, range(len(stream))):
        between = tags[stream.positions[line[0]] : stream.positions[line[-1]] + 1]
        assert stream.inner_text(line) == tidy("".join(text for _, _, text, _ in between))


@seed(4)
@given(soups)
def test_elements_are_found_by_what_their_attributes_hold(markup):
    stream, needles = Stream(Page(markup)), ("href", "é", "a b")
    wanted = [e for e, own in enumerate(stream.page.attributes) if any(one in own for one in needles)]
    assert stream.page.by_attribute(*needles) == wanted


def test_an_excerpt_shows_that_it_was_cut():
    stream = Stream(Page("<a>Add <b>to</b> cart</a><a></a><a>" + "long " * 50))
    assert [stream.excerpt(link, 11) for link in stream.by_tag("a")] == ["Add to cart", "", "long long lo"]
