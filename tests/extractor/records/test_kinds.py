from decimal import Decimal

import pytest

from extractor.records.pack import Field
from extractor.records.values.kinds import KINDS, RawValue
from extractor.records.values.locales import Locale

# Two ways to write one value, and its cell.
EXAMPLES = {
    "text": ("Desk Lamp:", "desk  lamp", "Desk Lamp"),
    "people": (
        "Karl Marx and Friedrich Engels",
        "Karl Marx; Friedrich Engels",
        "Karl Marx; Friedrich Engels",
    ),
    "date": ("4 March 2015", "2015-03-04", "2015-03-04"),
    "price": ("$1,200", "1200.00 USD", Decimal("1200.00")),
    "currency": ("€", "EUR", "EUR"),
    "number": ("1,200.5 g", "1200.5", "1200.5"),
    "isbn": ("0-306-40615-2", "9780306406157", "9780306406157"),
    "gtin": ("036000291452", "0036000291452", "0036000291452"),
    "code": ("#L-17", "l-17", "L-17"),
    "model": ("#KX-200", "kx-200", "KX-200"),
    "list": ("Drama, Sci-Fi", "drama\t/\tsci-fi", "Drama; Sci-Fi"),
    "path": ("Books › Fiction", "books / fiction", "Books > Fiction"),
    "choice": ("https://schema.org/InStock", "available", "InStock"),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_kind_parses_compares_and_renders_its_values(name):
    kind, (*texts, cell) = KINDS[name], EXAMPLES[name]
    one, other = (kind.parse(RawValue(t, Locale(), {"InStock": ["available"]}, False)).value for t in texts)
    assert kind.key(one) == kind.key(other)
    assert isinstance(one, list) == kind.is_list
    assert (kind.render(one), kind.render(None)) == (cell, None)


def test_only_names_match_in_any_order():
    people, text = KINDS["people"].match_text, KINDS["text"].match_text
    assert people(["Hesse, Hermann"]) == people(["Hermann Hesse", "Hilda Rosner"])
    assert text("Dog Bites Man") != text("Man Bites Dog")


def test_a_layout_names_the_kinds_that_it_needs():
    with pytest.raises(ValueError, match="needs the kind isbn or gtin or code"):
        Field(kind="date", layout="address")
