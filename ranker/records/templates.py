"""Choosing each field's value, in the light of the other pages of the same site."""

import math
from collections import Counter
from collections.abc import Iterator

from extractor.linear import chance
from extractor.names import keys_of, tidy
from extractor.records.candidates import MAX_CONFIDENCE, MIN_CONFIDENCE, Candidate, Draft
from extractor.records.pack import Field, Pack
from extractor.records.values.kinds import path_of

# A value is part of a site's template if this share of its records has it, and it has this many.
CONSTANT_SHARE, MIN_RECORDS = 0.7, 4
# The log-odds that such a value loses, and that one gains by standing where other pages have a sure one.
CONSTANT, IN_PLACE = -3.0, 1.5
SURE, MIN_SURE, MIN_RIVAL = 0.8, 2, 0.08
# What the runners-up gain when the best value is part of the template.
IN_ITS_STEAD = 2.0
ASSUMED = 0.4


class Templates:
    """What stays the same on a site's pages although it should not: its name, a shipping price, a banner."""

    def __init__(self, pack: Pack) -> None:
        self._pack = pack
        self._seen: set[int] = set()
        self._records: Counter[str] = Counter()
        self._uses: Counter[int] = Counter()
        self._places: Counter[tuple[str, str, int]] = Counter()
        self._maps = {
            name: dict(zip(keys_of(list(field.map)), field.map.values(), strict=True))
            for name, field in pack.fields.items()
        }

    def learn(self, site: str, draft: Draft) -> None:
        """Only pages of one record count, and copies of a page once."""
        marks = {hash((site, name, self._key(name, one))) for name, one in self._suspects(draft)}
        whole = hash((site, *(self._key(name, found[0]) for name, found in draft.slots.items() if found)))
        if draft.text is None and whole not in self._seen:
            self._seen.add(whole)
            self._records[site] += 1
            self._uses.update(marks)
            self._places.update(
                (site, name, one.place)
                for name, found in draft.slots.items()
                for one in found[:1]
                if one.place and one.confidence >= SURE
            )

    def chosen(self, site: str, draft: Draft) -> dict[str, Candidate]:
        """The value of each field that has one."""
        pack, enough = self._pack, max(MIN_RECORDS, CONSTANT_SHARE * self._records[site])
        suspects = self._suspects(draft) if draft.text is None else ()
        constant = {
            (name, self._key(name, one))
            for name, one in suspects
            if self._uses[hash((site, name, self._key(name, one)))] >= enough
        }
        chosen = {}
        for name, found in draft.slots.items():
            found = self._reweighed(site, name, found, constant)
            best = max(found, key=lambda one: one.confidence, default=None)
            if best and (best.confidence >= MIN_CONFIDENCE or name == pack.title):
                chosen[name] = self._mapped(name, best)
        price = next((chosen[name] for name in pack.prices if name in chosen), None)
        for name, field in pack.fields.items():
            if price and price.currency and field.type.comes_with_price:
                chosen[name] = price._replace(value=price.currency)
            elif price and field.assume and name not in chosen:
                chosen[name] = Candidate(field.assume, "", "assumed", ASSUMED)
        return chosen

    def _reweighed(
        self, site: str, name: str, found: list[Candidate], constant: set[tuple[str, str]]
    ) -> list[Candidate]:
        pack = self._pack
        fixed = [(name, self._key(name, one)) in constant for one in found]
        # A shop may well have one price for everything, so that stays unless another is likely.
        rivals = any(one.confidence >= MIN_RIVAL for one in found[1:])
        if any(fixed) and (rivals or (name != pack.title and not pack.fields[name].type.is_amount)):
            # One code on things of different titles would join them all, however plainly it is labelled.
            joins = pack.fields[name].type.identifies and all(other != pack.title for other, _ in constant)
            return [
                _shifted(one, CONSTANT * (1 + joins) if is_fixed else IN_ITS_STEAD * fixed[0])
                for one, is_fixed in zip(found, fixed, strict=True)
            ]
        # A buy button stands in its usual place whether or not the thing is in stock.
        if found and found[0].confidence < SURE and not pack.fields[name].choices:
            usual = max(MIN_SURE, self._records[site] / 2)
            return [_shifted(c, IN_PLACE) if self._places[site, name, c.place] >= usual else c for c in found]
        return found

    def _key(self, name: str, candidate: Candidate) -> str:
        return self._pack.fields[name].type.key(candidate.value)

    def _suspects(self, draft: Draft) -> Iterator[tuple[str, Candidate]]:
        for name, found in draft.slots.items():
            field = self._pack.fields[name]
            yield from ((name, one) for one in found if name == self._pack.title or _must_vary(field, one))

    def _mapped(self, name: str, candidate: Candidate) -> Candidate:
        """A path goes by its longest mapped start, or else by its narrowest mapped step."""
        if not (mapping := self._maps[name]):
            return candidate
        kind = self._pack.fields[name].type
        keys = keys_of(parts := kind.parts(candidate.value))
        if not kind.is_hierarchy:
            mapped = [mapping.get(key, part) for key, part in zip(keys, parts, strict=True)]
            return candidate._replace(value=mapped if kind.is_list else mapped[0])
        ways = (key for n in reversed(range(len(keys))) for key in ("".join(keys[: n + 1]), keys[n]))
        own = next((mapping[key] for key in ways if key in mapping), None)
        return candidate._replace(value=path_of(tidy(own))) if own else candidate


def _shifted(one: Candidate, odds: float) -> Candidate:
    before = min(MAX_CONFIDENCE, one.confidence)
    return one._replace(confidence=min(MAX_CONFIDENCE, chance(math.log(before / (1 - before)) + odds)))


def _must_vary(field: Field, candidate: Candidate) -> bool:
    guessed = candidate.stage == "layout" and field.type.guesses_vary
    return guessed or field.type.identifies
