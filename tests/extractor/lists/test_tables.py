import pytest

from tests.extractor.lists.test_sources import NAMES, SEEDS, details, each, lists
from tests.mined import attributes, parts

ROWS = each("<tr><td>{name}<td>Town {name}ville<td>19{n}0")
HEAD = "<tr><th>Make<th>Based in<th>Founded"


def table(rows=ROWS, head=HEAD):
    return f"<table>{head}{rows}</table>"


@pytest.mark.parametrize(
    "head",
    [
        HEAD,
        "<thead><tr><td>Make<td>Based in<td>Founded</thead>",
        "<tr><td><b>Make</b><td><b>Based in</b><td><b>Founded</b>",
        "<tr><td>Make<td>Based in<td>Founded",
        f"<tr><td colspan=3>Makers of cars{HEAD}",
    ],
)
def test_the_column_is_the_only_list_and_has_its_heading_and_attributes(head):
    found = parts(table(head=head), SEEDS)
    assert [(one.names, one.found_by) for one in found] == [(NAMES, ["table"])]
    assert found[0].heading.startswith("Make")
    assert details(table(head=head))["Opel"] == {"Based in": "Town Opelville", "Founded": "1930"}


@pytest.mark.parametrize(
    "row",
    [
        "<tr><td colspan=3>Southern Europe",
        "<tr><td><b>Southern Europe</b><td><td>",
        HEAD,
        "<tr><td>Make<td>Based in<td>Founded",
        "<tr><td>Southern makes<td>Based in<td>Founded",
    ],
)
def test_dividers_and_repeated_headings_are_no_names(row):
    assert lists(table(ROWS.replace("<tr><td>Seat", f"{row}<tr><td>Seat"))) == [NAMES]


@pytest.mark.parametrize(
    "cell",
    [
        "Opel<sup>2</sup>",
        "Opel ²",
        "Opel<sup><a href='#note'>[a]</a></sup>",
        "<span style='display:none'>Adam</span>Opel",
        "<b>O</b>pel",
        "Op<wbr>el",
        "<ruby>Opel<rp>(</rp><rt>オペル</rt><rp>)</rp></ruby>",
        "Opel<br><small>since 1862</small>",
    ],
)
def test_a_cell_gives_the_name_that_it_shows(cell):
    assert lists(table(ROWS.replace("<td>Opel", f"<td>{cell}"))) == [NAMES]


@pytest.mark.parametrize(
    ("cell", "names"),
    [
        ("Port Ash<br>Town", ["Port Ash Town"]),
        ("Elm City<br>Yew Rovers", ["Elm City", "Yew Rovers"]),
        ("<p>Elm City</p><p>Wanderers</p>", ["Elm City", "Wanderers"]),
        ("<a href=1>Elm City</a><br><a href=2>Wanderers</a>", ["Elm City", "Wanderers"]),
    ],
)
def test_lines_in_a_cell_are_one_name_or_two(cell, names):
    clubs = ["Oak United", "Fir Albion", "Bay County", "Box Athletic"]
    markup = table(each("<tr><td>{name}<td>{n}", [*clubs, cell]), "<tr><th>Club<th>Points")
    assert lists(markup, clubs[:2]) == [clubs + names]


def test_spanning_cells_count_in_every_row_and_column():
    rows = "<tr><td rowspan=3>Old<td>Ford<td>US<tr><td>Fiat<td>IT<tr><td colspan=2>Opel"
    rows += "<tr><td rowspan=3>New<td>Seat<td>ES<tr><td>Audi<td>DE<tr><td>Saab<td>SE"
    markup = table(rows, "<tr><th>Age<th>Make<th>Land")
    assert lists(markup) == [NAMES]
    assert details(markup)["Saab"] == {"Age": "New", "Land": "SE"}


@pytest.mark.parametrize("head", ["", "<tr><th>No<th>Make<th>No<th>Make"])
def test_a_list_that_is_set_in_several_columns_is_whole(head):
    names = [*NAMES, "Kia", "Mini"]
    rows = "".join(f"<tr><td>{n}<td>{names[n]}<td>{n + 4}<td>{names[n + 4]}" for n in range(4))
    assert set(names) in map(set, lists(table(rows, head)))


def test_a_table_for_layout_leaves_its_lists_to_the_other_sources():
    assert NAMES in lists(f"<table><tr><td>Home<td><ul>{each('<li>{name}')}</ul></table>")


def test_tables_with_the_same_columns_are_also_one_list():
    more = ["Kia", "Mini", "Tata", "Lada"]
    markup = table() + table(each("<tr><td>{name}<td>Elsewhere<td>19{n}0", more))
    assert lists(markup) == [NAMES + more, NAMES]


def test_a_table_of_drivers_says_nothing_of_their_cars():
    drivers = table(each("<tr><td>{n}<td>Driver {name}son<td>{name}"), "<tr><th>Rank<th>Driver<th>Car")
    assert set(details(drivers + table())["Ford"]) == {"Based in", "Founded"}


def test_a_long_table_is_whole():
    names = [f"Make{n}x" for n in range(3000)]
    assert lists(table(each("<tr><td>{name}<td>Town<td>{n}", names)), names[:2]) == [names]


def test_a_late_column_of_names_has_attributes_too():
    rows = "".join(f"<tr><td>Team {n}<td>Truck {n}<td>Driver {n}<td>Chief {n}" for n in "ABCDE")
    said = attributes(
        f"<table><tr><th>Team<th>Truck<th>Driver<th>Chief{rows}</table>", ["Chief A", "Chief B"]
    )
    assert said["Chief E"] == {"Team": "Team E", "Truck": "Truck E", "Driver": "Driver E"}


def test_a_cell_that_equals_its_rows_name_is_an_attribute_too():
    assert details(table().replace("Town Opelville", "Opel"))["Opel"]["Based in"] == "Opel"
