"""What the stages share: a pack made ready for reading, and a page with all that the rules found on it."""

from functools import cached_property

from extractor.linear import models_in
from extractor.parsed import ParsedPage
from extractor.phrases import Phrases
from extractor.records import stock
from extractor.records.amounts import AmountFinder
from extractor.records.candidates import Slots
from extractor.records.data_regions import DataRegions
from extractor.records.metadata import Metadata, PageHead, Thing
from extractor.records.pack import Pack
from extractor.records.prices import Prices
from extractor.records.rules import MAX_UNMARKED, Rules
from extractor.records.scorer import WEIGHTS_FILE, Scorer
from extractor.records.values.locales import Locale, locale_of
from extractor.records.zones import Zones


class CompiledPack:
    def __init__(self, pack: Pack) -> None:
        self.pack, self.rules, self.amounts = pack, Rules(pack), AmountFinder(pack)
        self.scorer = Scorer(models_in(WEIGHTS_FILE)["values"])
        self.types = {name.lower() for name in pack.types}
        self.choices = {
            name: Phrases(
                (word, choice) for choice, words in field.choices.items() for word in (choice, *words)
            )
            for name, field in pack.fields.items()
            if field.choices
        }
        self.stocks = {
            name: stock.StockPhrases(field, self.choices[name])
            for name, field in pack.fields.items()
            if stock.is_stock(field)
        }


class ScannedPage:
    """Each part is made when it is first asked for. `a_list` says that the page is known to be one."""

    def __init__(
        self, compiled: CompiledPack, parsed: ParsedPage, source: str, *, a_list: bool = False
    ) -> None:
        self.compiled, self.pack, self.parsed, self.stream = compiled, compiled.pack, parsed, parsed.stream
        self._source, self._a_list = source, a_list

    @cached_property
    def head(self) -> PageHead:
        return PageHead(self.stream, self._source)

    @cached_property
    def zones(self) -> Zones:
        return Zones(self.stream)

    @cached_property
    def metadata(self) -> Metadata:
        return Metadata(self.parsed, self.head)

    @cached_property
    def things(self) -> list[Thing]:
        """The declared things of the pack's types."""
        return [thing for thing in self.metadata.things if thing.types & self.compiled.types]

    @cached_property
    def placed_things(self) -> list[Thing]:
        return [thing for thing in self.things if thing.element is not None]

    @cached_property
    def locale(self) -> Locale:
        return locale_of(self.head.language, self.head.address, self.stream.text, self._declared_currency())

    @cached_property
    def prices(self) -> Prices:
        amounts = list(self.compiled.amounts.find(self.stream, self.locale))
        return Prices(self.pack, self.compiled.scorer, self.stream, amounts)

    @cached_property
    def found(self) -> Slots:
        """What the rules find in the page's text, whichever record it may be of."""
        compiled, stream = self.compiled, self.stream
        found = compiled.rules.apply(stream, self.locale)
        for name in compiled.amounts.fields:
            # An amount with a currency is left to `prices`. The rules add those without one.
            found[name] = [one for one in found[name] if not one.currency]
        for name, choices in compiled.choices.items():
            longest = stock.MAX_NOTICE if name in compiled.stocks else MAX_UNMARKED
            found[name] += compiled.rules.chosen(stream, name, choices, longest)
        for name, phrases in compiled.stocks.items():
            found[name] = list(phrases.as_meant(stream, found[name]))
        return found

    @cached_property
    def regions(self) -> DataRegions:
        return DataRegions(self.stream, sorted(self._values), thorough=self._a_list)

    def is_taken(self, fragment: int) -> bool:
        """Whether this is a label, or another field's value."""
        return fragment in self._values or self.compiled.rules.is_label(self.stream, fragment)

    @cached_property
    def _values(self) -> set[int]:
        """The fragments that have a value other than a title."""
        ruled = (one.at for name, own in self.found.items() if name != self.pack.title for one in own)
        return {*(at for at in ruled if at is not None), *(one.at for one in self.prices.likely)}

    def _declared_currency(self) -> str | None:
        paths = [path for name in self.pack.of_kind("currency") for path in self.pack.fields[name].metadata]
        said = (text for path in paths for text in self.metadata.texts(path, self.things[:1]))
        return next((text.upper() for text in said if len(text) == 3 and text.isalpha()), None)
