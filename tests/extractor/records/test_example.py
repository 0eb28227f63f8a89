import tomllib

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from extractor.parsed import ParsedPage
from extractor.records.example.learning import NotLearnt, TypedPage, learn
from extractor.records.example.locations import LocationIndex
from extractor.records.example.voting import records
from extractor.records.example.wrapper import Wrapper

ROWS = [
    "<tr><th>{}</th><td>{}</td></tr>",
    "<tr><td>{}</td><td>{}</td></tr>",
    "<dt>{}</dt><dd>{}</dd>",
    "<li><b>{}:</b> {}</li>",
    "<li>{}: {}</li>",
    "<div><span>{}</span><span>{}</span></div>",
    "{}：{}<br>",
]
FACTS = {"Colour": "Red", "Trim": "Velvet", "Length": "410 cm", "Width": "170 cm"}


def read(example, values, other):
    wrapper = learn([TypedPage("a.html", example, values)])
    wrapper = Wrapper.model_validate(tomllib.loads(wrapper.toml()))
    return [
        {name: one.value for name, one in found.items()}
        for _, found in records(wrapper, LocationIndex(ParsedPage(other)))
    ]


def facts(row, name, pairs):
    tag = "table" if "<tr>" in row else "div"
    return f"<h1>{name}</h1><p>In stock</p><{tag}>{''.join(row.format(*pair) for pair in pairs)}</{tag}>"


@seed(1)
@settings(max_examples=60, deadline=None, database=None)
@given(st.sampled_from(ROWS), st.lists(st.sampled_from([*FACTS, "Seat Width"]), unique=True, min_size=1))
def test_missing_and_shifted_rows_give_the_value_or_nothing(row, labels):
    other = {
        "Colour": "Sky blue",
        "Trim": "Oak",
        "Length": "395 cm",
        "Width": "166 cm",
        "Seat Width": "50 cm",
    }
    page = facts(row, "Vega", [(label, other[label]) for label in labels])
    wanted = {label: other[label] for label in labels if label in FACTS}
    found = read(facts(row, "Astra", FACTS.items()), {"name": "Astra"} | FACTS, page)
    assert found == ([{"name": "Vega"} | wanted] if wanted else [])


@pytest.mark.parametrize("row", ROWS)
def test_an_empty_value_is_not_the_next_label(row):
    page = facts(row, "Vega", (FACTS | {"Colour": ""}).items())
    assert read(facts(row, "Astra", FACTS.items()), {"n": "Astra", "c": "Red"}, page) == [{"n": "Vega"}]


@pytest.mark.parametrize(
    ("shown", "typed", "other", "wanted"),
    [
        ("Caf&eacute;&nbsp;ＮＯＩＲ", "café noir", "Tea Room", "Tea Room"),
        ("<b>Big</b> <i>Sur</i>", "Big Sur", "Reno", "Reno"),
        ("Reno", "Reno", "<b>Big</b> <i>Sur</i>", "Big Sur"),
        ("From $9,970 a year", "9970", "From $11,995 a year", "11,995"),
        ("$9,970.50", "$９９７０.5", "$12", "12"),
        ("9,970.50", "9.9705E+03", "12", "12"),
        ("A &amp; B", "a &amp; b", "C", "C"),
        ("1.299,50 €", "1299.5", "89,00 €", "89,00"),
        ("Posted May 3, 2024", "2024-05-03", "Posted June 12, 2023", "June 12, 2023"),
        ("Leeds, Yorkshire, UK", "Yorkshire", "St Ives, Cornwall, UK", "Cornwall"),
        ("作者鲁迅著", "鲁迅", "作者朱自清著", "朱自清"),
    ],
)
def test_values_as_people_type_them(shown, typed, other, wanted):
    page = "<h1>Thing</h1><p class=it>{}</p><p>Footer</p>".format
    assert read(page(shown), {'a "b"': typed}, page(other)) == [{'a "b"': wanted}]


def test_columns_go_by_their_headings():
    page = "<h1>{}</h1><table><tr><th>{}<th>{}<tr><td>{}<td>{}</table>".format
    found = read(
        page("Al", "Age", "Caps", 31, 12), {"n": "Al", "age": "31"}, page("Bo", "Caps", "Age", 7, 24)
    )
    assert found == [{"n": "Bo", "age": "24"}]


def test_a_menu_that_has_the_value_is_outvoted():
    page = "<ul><li><a>Acme</a><li><a>Bolt</a><li><a>Core</a></ul><h1>{}</h1><p>Brand: <a>{}</a>".format
    found = read(page("Saw", "Acme"), {"n": "Saw", "brand": "Acme"}, page("Axe", "Core"))
    assert found == [{"n": "Axe", "brand": "Core"}]


def test_one_entry_of_a_list_gives_them_all():
    cards = [("Saw", "<i>$5</i>"), ("Axe", "<i>$7</i>"), ("Awl", ""), ("Adze", "<i>$9</i>")]
    page = "<h1>Tools</h1>" + "".join(f"<div class=card><h3>{a}</h3>{b}</div>" for a, b in cards)
    found = read(page, {"name": "Axe", "price": "$7"}, page)
    assert [tuple(one.values()) for one in found] == [("Saw", "$5"), ("Axe", "$7"), ("Awl",), ("Adze", "$9")]


@pytest.mark.parametrize(("typed", "fault"), [("97", "size '97' is not on a"), ("2024-05-03", "could be")])
def test_a_value_that_is_absent_or_in_doubt(typed, fault):
    with pytest.raises(NotLearnt, match=fault):
        learn([TypedPage("a", "<p>9,970<p>3/5/2024<p>5/3/2024", {"size": typed})])
