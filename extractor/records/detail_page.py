"""The record of a page about one thing. Its title is found first, and all else is judged from there."""

from collections.abc import Iterator
from functools import cache, cached_property
from heapq import nsmallest
from math import log1p
from zlib import crc32

from extractor.linear import Features
from extractor.records import breadcrumbs, buttons, declared, guesses, offering, prices, stock, titles
from extractor.records.candidates import CANDIDATES_KEPT, MIN_CONFIDENCE, Candidate, Slots, ranked
from extractor.records.metadata import Thing
from extractor.records.pack import Field
from extractor.records.rules import ON_ITS_OWN, WITH_COLON
from extractor.records.scanning import ScannedPage
from extractor.records.scorer import Proposal
from extractor.records.selection import Variant, unselected
from extractor.records.zones import IN_MARGIN

# The distances in fragments at which doubt starts. Details may come far down the page; a price does not.
FAR, NEAR, BY_BUTTON = 100, 15, 6
BYLINE_BEFORE, BYLINE_AFTER, HINTS_AFTER = 3, 8, 40
SURE_SLOT, SURE_PRICE, BEYOND_GUESSING = 0.6, 0.75, 0.7
# Only so many values of a field are weighed, those nearest the title.
MAX_WEIGHED = 40
# What the other pages of a site may yet make a field's value.
CONCEIVABLE = 0.08
# A way to the seller says less of stock than a buy button, whose strength is 1.
ON_OFFER = 0.7


class DetailPage:
    """`anchor` is the fragment of the title, and `things` the metadata that is about this record."""

    def __init__(self, scanned: ScannedPage) -> None:
        self._scanned, self._stream, self._zones = scanned, scanned.stream, scanned.zones
        metadata, pack = scanned.metadata, scanned.pack
        named = self._own_things()
        page_titles = [scanned.head.title, metadata.tag("og:title"), metadata.tag("twitter:title")]
        self._echoes = titles.Echoes(
            list(filter(None, page_titles)),
            [thing.name for thing in named[:1] if thing.name],
            metadata.tag("og:site_name"),
            scanned.head.address,
        )
        self._titles = (
            ranked(self._title_candidates(named), pack.fields[pack.title].type.key)
            if pack.laid_out_as("title")
            else []
        )
        self.title = str(self._titles[0].value) if self._titles else ""
        self.anchor = next((one.at for one in self._titles if one.at is not None), None)
        self._zones.centre_on(self.anchor, scanned.regions.other_records())
        self.things = named or list(filter(self._is_titled_so, scanned.things))[:1]
        self.button = buttons.control(self._stream, self._zones)

    @property
    def is_named_by_page(self) -> bool:
        """Whether the title is the page's main heading, or the page's own title has it."""
        around = () if self.anchor is None else self._stream.ancestors(self.anchor, 3)
        return self._echoes.strength(self.title) > 0 or any(self._stream.page.tags[e] == "h1" for e in around)

    def slots(self) -> Slots:
        """The best few candidates of each field."""
        return {
            name: [
                one._replace(place=self._place(one.at))
                for one, _ in found[:CANDIDATES_KEPT]
                if one.confidence >= CONCEIVABLE
            ]
            for name, found in self.proposals().items()
        }

    def proposals(self) -> dict[str, list[Proposal]]:
        """Every value proposed for each field, the best first."""
        scanned, pack, scorer = self._scanned, self._scanned.pack, self._scanned.compiled.scorer
        things = self.things + [t for t in scanned.metadata.things if t.is_loose and self._is_in_view(t)]
        # The form knows which variants can be ordered, and the rest often speaks only of their parent.
        things.sort(key=lambda thing: (not thing.is_addressed, not thing.is_a_form))
        found = {name: self._proposed(name, field, things) for name, field in pack.fields.items()}
        variant = next(
            (Variant(scanned, one) for one in things[:1] if one.is_addressed or one.is_a_form), None
        )
        self._add_amounts(found, variant)
        slots = {name: scorer.pooled(own, pack.fields[name].type.key) for name, own in found.items()}
        stocks = scanned.compiled.stocks
        said = [slots[name][0].candidate for name in stocks if _is_filled(slots[name])]
        # A page that says "sold out" and shows no price has withdrawn the one that is left in its scripts.
        withdrawn = any(one.value == stock.OUT_OF_STOCK and one.at is not None for one in said)
        if self.title and not all(map(_is_filled, slots.values())):
            state = scanned.metadata.state_called(self.title)
            for name, field in pack.fields.items() if state else ():
                if not (_is_filled(slots[name]) or (withdrawn and field.kind == "price")):
                    stated = map(self._proposal, declared.in_state(field, state, scanned.locale))
                    slots[name] = scorer.pooled([*found[name], *stated], field.type.key)
        for name in () if self.button else stocks:
            if not _is_filled(slots[name]) and (sign := offering.on_offer(self._stream, self._zones)):
                described = [*found[name], Proposal(sign, {"control": ON_OFFER})]
                slots[name] = scorer.pooled(described, pack.fields[name].type.key)
        return slots

    def _own_things(self) -> list[Thing]:
        """The declared things, if they have one name, or else those that the page's title names."""
        things = [thing for thing in self._scanned.things if self._is_in_view(thing)]
        if len({titles.letters(thing.name) for thing in things} - {""}) <= 1:
            return things
        head = titles.letters(self._scanned.head.title + self._scanned.metadata.tag("og:title"))
        return [thing for thing in things if thing.name and titles.letters(thing.name) in head]

    def _is_titled_so(self, thing: Thing) -> bool:
        one, other = sorted((titles.letters(thing.name), titles.letters(self.title)), key=len)
        return len(one) > len(other) / 2 and one in other and self._is_in_view(thing)

    def _is_in_view(self, thing: Thing) -> bool:
        if thing.element is None:
            return True
        shown = self._stream.fragments_in(thing.element)
        return bool(self._zones.weight(shown[0]) if shown else self._zones.weight_in(thing.element))

    def _title_candidates(self, things: list[Thing]) -> Iterator[Candidate]:
        scanned, name = self._scanned, self._scanned.pack.title
        seen = list(
            titles.prominent(self._stream, self._zones, self._echoes, self._values(), scanned.is_taken)
        )
        for one in declared.values(scanned.pack.fields[name], things, scanned.metadata, scanned.locale):
            # Where the page shows the declared name, give or take a subtitle, the title is what it shows.
            best = max(seen, key=lambda shown: shown.confidence, default=None)
            if self._echoes.is_site(one.raw) or (best and titles.start_alike(str(best.value), one.raw)):
                yield one.scaled(SURE_SLOT)
            else:
                seen = [shown.scaled(SURE_SLOT + 0.2) for shown in seen]
                yield one
        yield from seen
        for one in scanned.found[name]:
            yield one.scaled(
                self._zones.weight(one.at or 0) * (0.6 + 0.4 * self._echoes.strength(str(one.value)))
            )
        yield from self._echoes.from_page_title()

    def _values(self) -> titles.Values:
        scanned, prices = self._scanned, self._scanned.prices
        ruled = {one.at or 0 for own in scanned.found.values() for one in own if one.confidence >= SURE_SLOT}
        amounts = {one.at: one for one in reversed(prices.likely)}

        @cache
        def is_sure(at: int) -> bool:
            if self._zones.weight(at) <= IN_MARGIN:
                return False
            found = () if at in ruled else prices.in_a_record([amounts[at]]).values()
            return at in ruled or any(one.confidence >= SURE_PRICE for own in found for one in own)

        return titles.Values(sorted({*ruled, *amounts}), is_sure)

    def _proposed(self, name: str, field: Field, things: list[Thing]) -> list[Proposal]:
        scanned, zones = self._scanned, self._zones
        if field.layout == "title":
            return [Proposal(one, {"title": one.confidence**0.5}) for one in self._titles]
        found = list(declared.values(field, things, scanned.metadata, scanned.locale))
        if field.layout == "breadcrumb":
            found += breadcrumbs.declared(scanned.metadata.things, self.title, self._echoes)
        is_stock = name in scanned.compiled.stocks
        shown = [
            one
            for one in (*scanned.found[name], *(stock.called_out(self._stream) if is_stock else ()))
            if zones.weight(at := one.at or 0)
            and not (
                # A book may be called "Sold Out".
                zones.is_hidden(at) or (at == self.anchor and one.confidence == ON_ITS_OWN)
                if field.choices
                else at == self.anchor and field.kind == "people" and one.raw in self.title
            )
        ]
        found += nsmallest(MAX_WEIGHED, shown, key=lambda one: self._distance(one.at or 0))
        plain = (
            one.confidence * (1 if one.at is None else zones.weight(one.at)) >= BEYOND_GUESSING
            and self._distance(one.at or self.anchor or 0) < 4 * FAR
            for one in found
        )
        if field.layout in ("breadcrumb", "address") or not any(plain):
            found += self._guessed(name, field)
        described = [self._proposal(one, field) for one in found]
        if field.kind in ("price", "people"):
            self._mark_first(described)
        if is_stock:
            phrases = scanned.compiled.stocks[name]
            return stock.judged(self._stream, described, self.button, self.anchor or 0, phrases)
        return described

    def _proposal(self, one: Candidate, field: Field | None = None) -> Proposal:
        """A proposer's own confidence is the strength of its feature, where its best is 1."""
        if one.stage == "metadata" or field is None:
            return Proposal(one, {"declared": one.confidence / declared.DECLARED})
        if field.choices:
            features = {"stated": min(1, one.confidence / ON_ITS_OWN)}
        elif one.stage == "rule":
            features = {"ruled": one.confidence / WITH_COLON}
        else:
            features = {"guessed": one.confidence / guesses.HINTED}
        if field.kind in ("people", "text"):
            features["echoed"] = titles.letters(field.type.parts(one.value)[0]) in self._head
        if one.at is not None and field.layout != "breadcrumb":
            near = field.kind in ("price", "choice") or (
                field.layout == "name" and not self._follows_label(one)
            )
            features |= self._placed(one.at, near=near)
        return Proposal(one, features)

    def _follows_label(self, one: Candidate) -> bool:
        rules = self._scanned.compiled.rules
        return one.confidence >= WITH_COLON or bool(one.at and rules.is_label(self._stream, one.at - 1))

    def _placed(self, at: int, *, near: bool) -> Features:
        features: Features = {
            "margin": self._zones.weight(at) <= IN_MARGIN,
            "hidden": self._zones.is_hidden(at),
        }
        if self.anchor is None:
            return features
        away = self._distance(at)
        before = at < self.anchor - BYLINE_BEFORE
        if near and self.button:
            # A price stands above its button, and the box of both may come before the title.
            gap = self.button.at - at
            away = min(away, NEAR + (gap // 4 if gap >= 0 and self.button.at < self.anchor else 2 * abs(gap)))
            before = before and not at <= self.button.at < self.anchor
        return features | {
            "astray" if near else "far": log1p(away / (NEAR if near else FAR)),
            "before": before,
        }

    def _distance(self, at: int) -> int:
        anchor = self.anchor or 0
        return at - anchor if at >= anchor else 2 * (anchor - at)

    def _mark_first(self, proposals: list[Proposal]) -> None:
        after = [(one.at, features) for one, features in proposals if one.at and one.at >= (self.anchor or 0)]
        if after:
            min(after, key=lambda pair: pair[0])[1]["first"] = 1

    def _add_amounts(self, found: dict[str, list[Proposal]], variant: Variant | None) -> None:
        """The price is chosen first, and the list price in its light."""
        scanned, pack = self._scanned, self._scanned.pack
        own = (one for one in scanned.prices.amounts if self._zones.weight(one.at))
        nearest = nsmallest(MAX_WEIGHED, own, key=lambda one: self._distance(one.at))
        described = [
            (one, dict(scanned.prices.features(one)))
            for one in sorted(nearest, key=lambda one: one.money.start)
        ]
        plain = [one for one, features in described if not (features["side_price"] or features["charge"])]
        others = {n for tile in unselected(self._stream, plain) for n in tile}
        for amount, features in described:
            features["prose"] *= amount.at != self.anchor
            features["other_variant"] = amount.at in others
        paid, listed = scanned.prices.proposed(described)
        for one, features in paid:
            features |= self._placed(at := one.at or 0, near=True)
            features["by_button"] = 1 / (1 + abs(at - self.button.at) / BY_BUTTON) if self.button else 0
        doubts = ("charge", "side_price", "former", "seems_former", "linked", "other_variant")
        self._mark_first([one for one in paid if not any(map(one.features.get, doubts))])
        current, earlier = pack.laid_out_as("price"), pack.laid_out_as("struck")
        best: list[Proposal] = []
        if current:
            paid += found[current]
            shown = {one.value for one, _ in paid if one.at is not None}
            for one, features in paid:
                features["unseen"] = one.value not in shown
            found[current] = paid
        if variant:
            variant.set_others_aside(found, listed)
        if current:
            best = scanned.compiled.scorer.pooled(paid, pack.fields[current].type.key)
        if earlier:
            priced = _is_filled(best)
            for one, features in listed:
                features |= self._placed(one.at or 0, near=not priced)
            found[earlier] += listed
            if priced:
                found[earlier] = list(prices.beside(found[earlier], best[0].candidate, paid))

    def _guessed(self, name: str, field: Field) -> Iterator[Candidate]:
        scanned, stream, anchor = self._scanned, self._stream, self.anchor
        if field.layout == "breadcrumb":
            yield from breadcrumbs.shown(stream, self.title, self._echoes)
        elif field.layout == "address":
            yield from guesses.addressed(field, scanned.head.address, scanned.locale)
        elif field.layout == "maker":
            yield from guesses.maker(stream, self.title)
        if anchor is None:
            return
        if field.hints and not self._has_amounts(name):
            named = self._named(field) if field.kind in ("text", "date") else []
            yield from guesses.hinted(stream, field, sorted({*self._free, *named}), scanned.locale)
        if field.kind == "date" and field.hints:
            yield from guesses.dated(stream, field, self._free, scanned.locale)
        if field.layout == "name":
            free = [
                n for n in self._free if n <= anchor + BYLINE_AFTER and stream.fragments[n] not in self.title
            ]
            yield from guesses.name_like(stream, field, free, anchor, self._head, scanned.locale)

    def _has_amounts(self, name: str) -> bool:
        """Whether a price field has amounts with a currency, so that a bare number need not be guessed at."""
        scanned = self._scanned
        if name not in scanned.compiled.amounts.fields:
            return any(one.currency for one in scanned.found[name])
        return bool(scanned.prices.likely)

    def _named(self, field: Field) -> list[int]:
        """The fragments further down whose elements may be called as the field is."""
        spans = map(self._stream.fragments_in, self._stream.page.by_attribute(*field.hints)[:MAX_WEIGHED])
        below = (n for span in spans if len(span) <= 2 for n in span if n > (self.anchor or 0))
        return [n for n in below if self._zones.weight(n) > IN_MARGIN and not self._scanned.is_taken(n)]

    @cached_property
    def _head(self) -> str:
        tags = map(self._scanned.metadata.tag, ("description", "keywords"))
        return titles.letters(self._echoes.text + "".join(tags))

    @cached_property
    def _free(self) -> list[int]:
        """The fragments near the title that no rule has claimed."""
        anchor = self.anchor or 0
        near = range(max(0, anchor - BYLINE_BEFORE), min(len(self._stream), anchor + HINTS_AFTER + 1))
        return [n for n in near if n != anchor and not self._scanned.is_taken(n) and self._zones.weight(n)]

    def _place(self, at: int | None) -> int:
        """The same on pages of one template: the elements around a fragment, and the label before it."""
        if at is None:
            return 0
        stream = self._stream
        path = [stream.page.tags[e] + stream.page.attribute(e, "class") for e in stream.ancestors(at, 4)]
        label = at and self._scanned.compiled.rules.is_label(stream, at - 1)
        own, colon, _ = stream.fragments[at][:30].replace("：", ":").partition(":")
        path.append(own if colon else stream.fragments[at - 1] if label else "")
        return crc32("/".join(path).encode(errors="replace"))


def _is_filled(found: list[Proposal]) -> bool:
    return bool(found) and found[0].candidate.confidence >= MIN_CONFIDENCE
