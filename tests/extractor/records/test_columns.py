from extractor.parsed import ParsedPage
from extractor.records.columns import cells_below, heading_of
from extractor.records.pack import pack_of
from extractor.records.reading import read
from extractor.records.scanning import CompiledPack

TABLE = """<table><tr><th>Pier<th>Ferry<th>Fare
<tr><td rowspan=2>North<td>Gull<td>4.20
<tr><td>Tern<td rowspan=2>6.80
<tr><td>South<td>Skua
<tr><td>East<td>Petrel<td>5.10
<tr><td>West<td>Fulmar<td>3.90"""


def test_a_cell_is_under_its_heading_whatever_spans_beside_it():
    stream = ParsedPage(TABLE).stream
    headings = {text: heading_of(stream, stream.fragments.index(text)) for text in ("Tern", "South", "Skua")}
    assert headings == {"Tern": "Ferry", "South": "Pier", "Skua": "Ferry"}


def test_a_heading_has_each_cell_below_it_once():
    stream = ParsedPage(TABLE + "<tr><td colspan=3>Bicycles go free").stream
    below = [[stream.fragments[n] for n in cells_below(stream, label)] for label in (0, 1)]
    assert below == [["North", "South", "East", "West"], ["Gull", "Tern", "Skua", "Petrel", "Fulmar"]]


def test_a_spanning_cell_shifts_no_column_of_any_list():
    drafts = read(CompiledPack(pack_of("any")), ParsedPage(TABLE), "")
    assert [one.slots["Ferry"][0].value for one in drafts] == ["Gull", "Tern", "Skua", "Petrel", "Fulmar"]


def test_nor_does_a_heading_that_spans_into_the_first_row():
    table = TABLE.replace("<th>Pier", "<th rowspan=3>Pier").replace("<td rowspan=2>North", "")
    drafts = read(CompiledPack(pack_of("any")), ParsedPage(table), "")
    assert [one.slots["Ferry"][0].value for one in drafts] == ["Gull", "Tern", "Skua", "Petrel", "Fulmar"]
