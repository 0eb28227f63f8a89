import pytest

import suchlike
from tests.harness import PLANETS, save_pages
from tests.harness import suchlike as command

MENU = (
    "<nav><ul>"
    + "".join(f'<li><a href="/{one}">{one}</a>' for one in ("Home", "News", "Jobs", "Help"))
    + "</ul></nav>"
)
PROSE = "".join(
    f"<p>Paragraph {n} goes on about the weather{', and then goes on again' * 6}.</p>" for n in range(6)
)
ROUTES = [[f"Route {n}", f'<a href="/c">Cork</a>, <a href="/d{n}">Dublin</a>', f"{n}.50"] for n in range(8)]


def table(headings, rows, caption=""):
    body = "".join("<tr><td>" + "<td>".join(row) for row in rows)
    return (
        f"<table>{caption and f'<caption>{caption}</caption>'}<tr><th>{'<th>'.join(headings)}{body}</table>"
    )


PAGE = (
    f"{MENU}<h1>Buses</h1>{PROSE}"
    f"<h2>Depots</h2>{table(['Depot', 'Bays'], [[name, '4'] for name in PLANETS[:3]])}"
    f"<h2>Timetable</h2>{table(['Route', 'Stops', 'Fare'], ROUTES, 'Routes in 2026')}"
)


def read(markup, **options):
    found = suchlike.extract(html=markup, pack="any", **options)
    return [
        {k: v for k, v in one.fields.items() if k not in ("link", "image")} for one in found.records
    ], found.lists


def test_a_table_gives_its_own_rows_with_whole_cells():
    rows, lists = read(PAGE)
    assert rows == [{"Route": f"Route {n}", "Stops": "Cork, Dublin", "Fare": f"{n}.50"} for n in range(8)]
    assert [(one.number, one.heading, one.rows, one.chosen) for one in lists] == [
        (1, "Depots", 3, False),
        (2, "Routes in 2026", 8, True),
    ]


@pytest.mark.parametrize("choice", [1, "1", "DEPOTS", "depot", "Bays"])
def test_another_list_is_chosen_by_number_or_heading(choice):
    assert read(PAGE, from_list=choice)[0] == [{"Depot": name, "Bays": "4"} for name in PLANETS[:3]]


def test_repeated_headings_are_no_records_and_a_spanning_cell_is_in_each_row():
    head = "<tr><th>Planet<th>Ring"
    markup = f"<table>{head}<tr><td>Saturn<td rowspan='2;'>yes<tr><td>Uranus{head}<tr><td>Mars<td>no</table>"
    assert [list(row.values()) for row in read(markup)[0]] == [
        ["Saturn", "yes"],
        ["Uranus", "yes"],
        ["Mars", "no"],
    ]


def test_like_tables_are_one_list_and_each_its_own():
    markup = "".join(
        f"<h2>{name}</h2>{table(['Route', 'Stops', 'Fare'], rows)}"
        for name, rows in (("North", ROUTES[:3]), ("South", ROUTES[3:]))
    )
    assert [(one.heading, one.rows) for one in read(markup)[1]] == [
        ("Route, Stops, Fare", 8),
        ("North", 3),
        ("South", 5),
    ]
    assert len(read(markup)[0]) == 8


def test_the_summary_names_the_lists_or_says_that_there_is_none(tmp_path):
    pages = save_pages(tmp_path, {"a.html": PAGE, "b.html": f"{MENU}<h1>Weather</h1>{PROSE}"})
    said = command("extract", pages / "a.html", "--pack", "any", "--list", "Ferries").stderr
    assert "1. Depots: 3 rows" in said and "No page has a list 'Ferries'" in said
    assert (
        "No page has a list outside its menus" in command("extract", pages / "b.html", "--pack", "any").stderr
    )


def test_an_example_says_which_field_it_could_not_carry_over(tmp_path):
    pages = {f"{name}.html": f"<h1>{name}</h1><p>It is a planet.</p>" for name in PLANETS}
    pages["Mars.html"] += "<dl><dt>Colour:<dd>rusty red</dl>"
    example = {
        "page": str(save_pages(tmp_path / "pages", pages) / "Mars.html"),
        "name": "Mars",
        "colour": "rusty red",
    }
    (warning,) = suchlike.extract(tmp_path / "pages", example=example).warnings
    assert warning.startswith("colour could not be carried over from the example: it is on 1 of 8 pages")


def test_markup_never_joins_two_numbers():
    cells = ["10<sup>3</sup>", "<del>$20</del><ins>15</ins>", "12<sup>[4]</sup>", "3<sup>rd</sup>"]
    rows, _ = read(table(["Name", "Value"], zip(PLANETS, cells, strict=False)))
    assert [row["Value"] for row in rows] == ["10^3", "$20 15", "12", "3rd"]


def test_a_table_that_has_shrunk_to_one_row_is_read():
    assert read(MENU + table(["Name", "Role"], [["Ann", "Baker"]]))[0] == [{"Name": "Ann", "Role": "Baker"}]
