"""The record of a page about one thing. Its title is found first, and all else is judged from there."""

from collections.abc import Iterator
from functools import cached_property

from extractor.records import breadcrumbs, declared, guesses, titles
from extractor.records.candidates import Candidate, Slots, ranked
from extractor.records.metadata import Thing
from extractor.records.pack import Field
from extractor.records.phrases import plain_phrases
from extractor.records.prices import not_below
from extractor.records.scanning import ScannedPage

# The distances in fragments, before the title and after it, at which a value is worth half as much.
# Details may come far down the page. A price or a byline does not.
FAR, NEAR = (150, 1500), (25, 70)
BYLINE_BEFORE, BYLINE_AFTER, HINTS_AFTER = 3, 8, 40
# Where the buy button comes before the title, it marks the price above it nearly as well.
AT_THE_BUTTON, BUTTON_REACH = 0.9, (70, 12)
# A declared price that the page does not show may be without tax, or stale.
UNSEEN = 0.75
SURE_SLOT, BEYOND_GUESSING = 0.6, 0.7
_MAX_BUTTON = 40
_BUY = plain_phrases(
    "add to cart,add to basket,add to bag,"
    "buy now,加入购物车,立即购买,放入购物车,カートに入れる,カートに追加,장바구니 담기,"
    "바로구매,in den warenkorb,in den einkaufswagen,ajouter au panier,añadir a la cesta,añadir al carrito,"
    "agregar al carrito,aggiungi al carrello,adicionar ao carrinho,in winkelwagen,in winkelmand,do koszyka,"
    "do košíku,do košíka,v košarico,lägg i varukorg,læg i kurv,kosárba,adaugă în coș,sepete ekle,в корзину"
)


class Single:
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
        self._zones.centre_on(self.anchor, scanned.listing.other_records())
        self.things = named or list(filter(self._is_titled_so, scanned.things))[:1]
        buttons = (self._stream.at(hit.start) for hit in _BUY.find(self._stream.lower))
        own = (
            n for n in buttons if len(self._stream.fragments[n]) < _MAX_BUTTON and self._zones.worth(n) > 0.7
        )
        self.button = next(own, None)

    def slots(self) -> Slots:
        scanned, pack = self._scanned, self._scanned.pack
        things = self.things + [t for t in scanned.metadata.things if t.is_loose and self._is_in_view(t)]
        found = {name: list(self._candidates(name, field, things)) for name, field in pack.fields.items()}
        for name, field in pack.fields.items() if scanned.compiled.layout else ():
            if field.layout == "breadcrumb" or all(one.confidence < BEYOND_GUESSING for one in found[name]):
                found[name] += self._guessed(name, field)
        if pack.laid_out_as("title"):
            found[pack.title] = self._titles
        self._weigh_prices(found)
        slots = {name: ranked(candidates, pack.fields[name].type.key) for name, candidates in found.items()}
        if self.title and not all(slots.values()):
            state = scanned.metadata.state_called(self.title)
            for name, field in pack.fields.items() if state else ():
                slots[name] = slots[name] or ranked(
                    declared.in_state(field, state, scanned.locale), field.type.key
                )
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
        shown = self._stream.inside(thing.element)
        return bool(self._zones.worth(shown[0]) if shown else self._zones.worth_in(thing.element))

    def _title_candidates(self, things: list[Thing]) -> Iterator[Candidate]:
        scanned, name = self._scanned, self._scanned.pack.title
        seen: list[Candidate] = []
        if scanned.compiled.layout:
            sure = (one for own in scanned.found.values() for one in own if one.confidence >= SURE_SLOT)
            slots = sorted({one.at for one in sure if one.at is not None and self._zones.worth(one.at) > 0.7})
            seen = list(titles.prominent(self._stream, self._zones, self._echoes, slots, scanned.is_taken))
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
                self._zones.worth(one.at or 0) * (0.6 + 0.4 * self._echoes.strength(str(one.value)))
            )
        yield from self._echoes.from_page_title()

    def _candidates(self, name: str, field: Field, things: list[Thing]) -> Iterator[Candidate]:
        scanned = self._scanned
        if field.layout == "title":
            return
        yield from declared.values(field, things, scanned.metadata, scanned.locale)
        if field.layout == "breadcrumb":
            yield from breadcrumbs.declared(scanned.metadata.things, self.title, self._echoes)
        near = field.kind in ("price", "choice", "people")
        for one in scanned.found[name]:
            at = one.at or 0
            if not (
                self._zones.is_hidden(at)
                if field.kind == "choice"
                else field.kind == "people" and at == self.anchor
            ):
                reach = NEAR if near and (field.kind != "people" or one.confidence < 0.82) else FAR
                yield one.scaled(self._zones.worth(at) * self._nearness(at, reach))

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
        if field.hints and not (field.kind == "price" and any(one.currency for one in scanned.found[name])):
            for one in guesses.hinted(stream, field, self._free, scanned.locale):
                place = self._zones.worth(at := one.at or 0) * self._nearness(at, NEAR)
                yield one.scaled(place * (SURE_SLOT if field.kind == "price" else 1))
        if field.layout == "name":
            head = titles.letters(
                self._echoes.text + "".join(map(scanned.metadata.tag, ("description", "keywords")))
            )
            free = [
                n for n in self._free if n <= anchor + BYLINE_AFTER and stream.fragments[n] not in self.title
            ]
            for one in guesses.name_like(stream, field, free, anchor, head, scanned.locale):
                yield one.scaled(self._zones.worth(one.at or 0))

    @cached_property
    def _free(self) -> list[int]:
        """The fragments near the title that no rule has claimed."""
        anchor = self.anchor or 0
        near = range(max(0, anchor - BYLINE_BEFORE), min(len(self._stream), anchor + HINTS_AFTER + 1))
        return [n for n in near if n != anchor and not self._scanned.is_taken(n) and self._zones.worth(n)]

    def _nearness(self, at: int, reach: tuple[int, int]) -> float:
        if self.anchor is None:
            return 0.8
        to_title = 1 / (1 + abs(at - self.anchor) / reach[at > self.anchor])
        if self.button is None or self.button > self.anchor or reach == FAR:
            return to_title
        return max(to_title, AT_THE_BUTTON / (1 + abs(at - self.button) / BUTTON_REACH[at > self.button]))

    def _weigh_prices(self, found: Slots) -> None:
        """Declared prices are checked against those shown, and an earlier price against the present one."""
        pack = self._scanned.pack
        if not (current := pack.laid_out_as("price")):
            return
        earlier = pack.laid_out_as("struck")
        shown = {one.value for one in found[current] if one.at is not None and one.confidence}
        found[current] = [one if one.value in shown else one.scaled(UNSEEN) for one in found[current]]
        if not (earlier and (best := ranked(found[current], pack.fields[current].type.key))):
            return
        if places := [one.at for one in found[current] if one.value == best[0].value and one.at is not None]:
            found[earlier] = [one for one in found[earlier] if one.stage == "metadata"] + [
                one.scaled(self._zones.worth(at) / (1 + min(abs(at - n) for n in places[:20]) / NEAR[0]))
                for one in self._scanned.found[earlier]
                if (at := one.at) is not None
            ]
        found[earlier] = not_below(found[earlier], best[0])
