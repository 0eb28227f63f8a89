import pytest

from extractor.lists.described import MIN_FIT, described_parts, may_describe
from extractor.lists.kinds import NAMES_IT, heads, kind_match
from extractor.lists.mining import mine
from ranker.lists.seeding import LEADING_FIT
from tests.mined import parts

TREES = ["Alder", "Birch", "Cedar", "Maple"]
ITEMS = "<ul>" + "".join(f"<li>{name}</li>" for name in TREES) + "</ul>"
OPTIONS = "".join(f"<option>{name}</option>" for name in TREES) + "</select>"
ROWS = "".join(f"<tr><td>{name}</td><td>{n}</td></tr>" for n, name in enumerate(TREES))


@pytest.mark.parametrize(
    ("markup", "heading", "is_furniture"),
    [
        (f"<h1>Plants</h1><h2>Herbs</h2><p>None.</p><h2>Trees [edit]</h2>{ITEMS}", "Trees | Plants", False),
        (f"<h2>Trees</h2><h3>A</h3>{ITEMS}", "Trees", False),
        (f"<h2>${{group.name}}</h2>{ITEMS}", "", False),
        (f"<label>Tree:</label><select>{OPTIONS}", "Tree", False),
        (f'<select><option value="0">Select a tree</option>{OPTIONS}', "Select a tree", False),
        (f'<label>Tree</label><select><option value="">Choose one</option>{OPTIONS}', "Tree", False),
        (f"<table><caption>Woods</caption><tr><th>Tree<th>Age</tr>{ROWS}</table>", "Tree | Woods", False),
        (f"<nav>{ITEMS}</nav>", "", True),
    ],
)
def test_what_stands_over_a_list(markup, heading, is_furniture):
    found = parts(markup, TREES[:2])[-1]
    assert (found.heading, mine(markup).lists[0].is_furniture) == (heading, is_furniture)


def described(markup, kind):
    page = mine(markup)
    found = (part for one in page.lists for part in described_parts(one, kind, page.title))
    return [names for names, fit in sorted(found, key=lambda part: -part[1]) if fit >= MIN_FIT]


@pytest.mark.parametrize(
    ("kind", "better", "worse"),
    [
        ("car makers", "Car makes", "Car parts"),
        ("US states", "States of the U.S.", "Contact us by state"),
        ("NFL teams", "National Football League teams", "Teams"),
        ("countries", "Country", "County"),
        ("African countries", "Countries of Africa", "Countries of Asia"),
        ("汽车品牌", "熱門汽車品牌", "手机品牌"),
    ],
)
def test_a_heading_names_the_kind(kind, better, worse):
    assert kind_match(kind, better) > 0.8 > 0.4 + kind_match(kind, worse) / 2


def test_a_heading_that_only_mentions_the_kind_does_not_head_it():
    assert [heads("电影", text) for text in ("热门电影排行榜", "电影类型")] == [True, False]


@pytest.mark.parametrize(
    ("kind", "text", "names"),
    [
        (
            "trees",
            "We like trees such as Alder, Birch and Red Cedar in spring.",
            ["Alder", "Birch", "Red Cedar"],
        ),
        ("trees", "They planted Alder, Birch, Cedar and other tall trees there.", TREES[:3]),
        ("水果", "店里有很多，苹果、香蕉、橘子等热带水果都有。", ["苹果", "香蕉", "橘子"]),
        ("水果", "常见的水果包括苹果、香蕉和橘子。", ["苹果", "香蕉", "橘子"]),
        ("trees", "Tree diseases such as Rust, Blight and Canker.", None),
        ("trees", "It makes trees like this, much dearer.", None),
    ],
)
def test_examples_in_prose(kind, text, names):
    assert described(f"<p>{text}</p>", kind) == ([names] if names else [])


def test_a_column_fits_by_its_own_heading():
    rows = "".join(f"<tr><td>{name}</td><td>Park {name[0]}</td></tr>" for name in TREES)
    markup = f"<title>Our trees</title><table><tr><th>Tree<th>Place</tr>{rows}</table>"
    assert described(markup, "trees")[0] == TREES


def test_a_page_that_does_not_describe_the_kind_gives_nothing():
    assert not may_describe(ITEMS, "trees")
    assert not described(f"<h2>Streets</h2>{ITEMS}", "trees")


def test_a_heading_may_leave_out_the_last_word_of_a_long_kind():
    kind = "Silver Pen for Short Fiction winners"
    assert (
        kind_match(kind, "Silver Pen for Short Fiction")
        >= NAMES_IT
        > kind_match(kind, "Silver Pen for Verse")
    )


@pytest.mark.parametrize(
    "kind, over, names_it",
    [
        ("rivers of Norway", "<h2>Rivers of Norway</h2>", True),
        ("rivers of Norway", "<title>Rivers</title><h2>Norway</h2>", True),
        ("rivers of Norway", "<title>Royal houses</title><h2>Norway</h2>", False),
        ("rivers of Norway", "<title>List of rivers of Norway</title>", True),
        ("Norwegian rivers", "<title>Norwegian rivers - Atlas</title>", True),
        ("平板电脑品牌", "<title>平板电脑品牌大全-某某网</title>", True),
        ("rivers of Norway", "<title>Norway river cruise prices</title>", False),
        ("平板电脑品牌", "<title>平板电脑</title><h2>品牌</h2>", True),
        ("平板电脑品牌", "<title>商城</title><h2>平板电脑</h2>", False),
        ("中甲球队", "<title>篮球</title><h2>球队</h2>", False),
    ],
)
def test_some_of_a_kinds_words_do_not_describe_it(kind, over, names_it):
    page = mine(over + ITEMS)
    best = max(fit for one in page.lists for _, fit in described_parts(one, kind, page.title))
    assert (best >= LEADING_FIT) == names_it


@pytest.mark.parametrize(
    "kind, same, other",
    [("cheeses", "Cheese", "Cheers"), ("flowers", "Flower", "Blood flow"), ("counts", "Count", "Counties")],
)
def test_a_word_with_only_the_stem_of_the_kinds_last_does_not_name_it(kind, same, other):
    assert (kind_match(kind, same), kind_match(kind, other), heads(kind, other)) == (1, 0, False)
