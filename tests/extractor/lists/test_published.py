import pytest

from extractor.lists.parallel import mine_as_published
from extractor.names import fold
from extractor.page import Page

FILMS = {"让子弹飞": "9.6", "观音山": "6.0", "最强囍事": "6.0", "创战纪": "8.1"}
# The structure of figure 1 of Zhang and Sui.
FIGURE_1 = "<ul>{}</ul>".format(
    "".join(
        f'<li><p><img src="{n}.jpg"></p>\n<p>片名: <a href="{n}.htm">{name}</a></p>\n'
        f"<p>评分: <em>{score}</em></p></li>"
        for n, (name, score) in enumerate(FILMS.items())
    )
)


def lists(markup, *seeds):
    return [found.texts for found in mine_as_published(Page(markup), set(map(fold, seeds)))]


def test_figure_1_gives_its_four_films():
    assert lists(FIGURE_1, "让子弹飞") == [list(FILMS)]


def test_a_seed_must_be_the_whole_text_between_two_tags():
    assert lists(FIGURE_1, "让子弹") == []


def test_a_unit_of_four_tags_takes_every_other_plain_item():
    assert lists("<ul>" + "".join(f"<li>{n}</li>" for n in "abcdefgh"), "c") == [list("aceg")]


@pytest.mark.parametrize(
    "written", ["AT&amp;T&nbsp;PARK", "ＡＴ＆Ｔ\u3000Ｐａｒｋ", "\n at&#38;t\u200b  park "]
)
def test_seeds_match_across_case_width_entities_and_spaces(written):
    markup = "".join(f"<p><b>{name}</b></p>" for name in (written, "b", "c", "d"))
    assert [names[1:] for names in lists(markup, "AT&T Park")] == [["b", "c", "d"]]


def test_scripts_and_comments_are_not_tags():
    markup = (
        "".join(f"<p><b>{name}</b></p><!-- <i> -->" for name in "abc") + "<script>x<y></script><p><b>d</b>"
    )
    assert lists(markup, "a") == [list("abcd")]
