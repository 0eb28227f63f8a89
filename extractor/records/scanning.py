"""What the stages share: a pack made ready for reading, and a page with all that the rules found on it."""

from extractor.linear import models_in
from extractor.parsed import ParsedPage
from extractor.phrases import Phrases
from extractor.records import stock
from extractor.records.amounts import AmountFinder
from extractor.records.candidates import Slots
from extractor.records.listing import Listing
from extractor.records.metadata import Metadata, PageHead
from extractor.records.pack import Pack
from extractor.records.prices import Prices
from extractor.records.rules import MAX_UNMARKED, Rules
from extractor.records.scorer import WEIGHTS_FILE, Scorer
from extractor.records.values.locales import locale_of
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
            name: stock.Wording(field, self.choices[name])
            for name, field in pack.fields.items()
            if stock.is_stock(field)
        }


class ScannedPage:
    """`found` has what the rules found in the page's text, whichever record it may be of."""

    def __init__(
        self, compiled: CompiledPack, parsed: ParsedPage, source: str, *, a_list: bool = False
    ) -> None:
        self.compiled, self.pack = compiled, compiled.pack
        self.parsed, self.stream = parsed, (stream := parsed.stream)
        self.head, self.zones = PageHead(stream, source), Zones(stream)
        self.metadata = Metadata(parsed, self.head)
        self.things = [thing for thing in self.metadata.things if thing.types & compiled.types]
        self.placed_things = [thing for thing in self.things if thing.element is not None]
        self.locale = locale_of(self.head.language, self.head.address, stream.text, self._declared_currency())
        amounts = list(compiled.amounts.find(stream, self.locale))
        self.prices = Prices(self.pack, compiled.scorer, stream, amounts)
        self.found = self._found()
        self._values = {one.at for name, own in self.found.items() if name != self.pack.title for one in own}
        self._values.update(one.at for one in self.prices.likely)
        self.listing = Listing(stream, sorted(at for at in self._values if at is not None), thorough=a_list)

    def is_taken(self, fragment: int) -> bool:
        """Whether this is a label, or another field's value."""
        return fragment in self._values or self.compiled.rules.is_label(self.stream, fragment)

    def _declared_currency(self) -> str | None:
        paths = [path for name in self.pack.of_kind("currency") for path in self.pack.fields[name].metadata]
        said = (text for path in paths for text in self.metadata.texts(path, self.things[:1]))
        return next((text.upper() for text in said if len(text) == 3 and text.isalpha()), None)

    def _found(self) -> Slots:
        found = self.compiled.rules.apply(self.stream, self.locale)
        for name in self.compiled.amounts.fields:
            # An amount with a currency is left to `prices`. The rules add those without one.
            found[name] = [one for one in found[name] if not one.currency]
        for name, phrases in self.compiled.choices.items():
            longest = stock.MAX_NOTICE if name in self.compiled.stocks else MAX_UNMARKED
            found[name] += self.compiled.rules.chosen(self.stream, name, phrases, longest)
        for name, wording in self.compiled.stocks.items():
            found[name] = list(wording.as_meant(self.stream, found[name]))
        return found
