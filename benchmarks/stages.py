"""Reading with one of its stages taken out, to measure what that stage adds."""

from contextlib import ExitStack, contextmanager
from unittest.mock import patch

from extractor.records import list_page, offering, scanning, titles
from extractor.records.amounts import AmountFinder
from extractor.records.detail_page import DetailPage
from extractor.records.metadata import Metadata


class _NoMetadata(Metadata):
    def __init__(self, *_):
        self.things, self.tags = [], {}

    def state_called(self, title):
        return []


def without_metadata():
    return patch.object(scanning, "Metadata", _NoMetadata)


@contextmanager
def without_layout():
    """The non-rule stage proposes titles, guesses, and amounts that have no label."""
    find = AmountFinder.find
    with ExitStack() as patches:
        for owner, name in (
            (titles, "prominent"),
            (DetailPage, "_guessed"),
            (offering, "on_offer"),
            (list_page, "_add_layout"),
        ):
            patches.enter_context(patch.object(owner, name, lambda *_: ()))
        patches.enter_context(
            patch.object(AmountFinder, "find", lambda *given: (one for one in find(*given) if one.field))
        )
        yield
