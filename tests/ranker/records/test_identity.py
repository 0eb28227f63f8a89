from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ranker.records.identity import Clue, Identity, is_same_product

CLUES = set(get_args(Clue))
LAMP = Identity("Oak Desk Lamp", {"sku": "L-1"}, "20.00", False, details={"brand": "Acme"})
WEAK = {"copy", "translation", "succession"}


@pytest.mark.parametrize(
    ("other", "borne_out"),
    [
        (LAMP, CLUES),
        (Identity("OAK desk-lamp", {}, None, False), CLUES),
        (Identity("Oak Desk Lamp", {"sku": "L-2"}, "20.00", False), {"view"}),
        (Identity("Oak Desk Lamp", {}, "25.00", False), CLUES - {"ending"}),
        (Identity("Oak Desk Lamp", {}, "20.00", False, details={"brand": "Lux"}), CLUES - {"succession"}),
        (Identity("Oak Desk", {}, "20.00", True), WEAK | {"link", "redirect", "ending"}),
        (Identity("Oak Desk", {}, "20.00", False), WEAK | {"redirect"}),
        (Identity("Eichenlampe", {"sku": "L-1"}, "20.00", False), WEAK | {"spelling", "redirect"}),
        (Identity("Pine Shelf", {}, "20.00", False), WEAK),
    ],
)
def test_what_each_clue_needs(other, borne_out):
    assert {clue for clue in CLUES if is_same_product(clue, LAMP, other)} == borne_out


RECORDS = st.builds(
    Identity,
    st.sampled_from(["Oak Lamp", "oak lamp", "Oak", "Shelf", "台灯", "臺燈"]),
    st.dictionaries(st.sampled_from(["sku", "gtin"]), st.sampled_from("12")),
    st.sampled_from([None, "1.00", "2.00"]),
    st.booleans(),
)


@given(st.sampled_from(sorted(CLUES)), RECORDS, RECORDS)
def test_the_order_of_the_two_does_not_matter(clue, one, other):
    assert is_same_product(clue, one, other) == is_same_product(clue, other, one)
    assert is_same_product(clue, one, one)
