"""Which amounts are a record's prices. The words and markup around each are features for the scorer."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from math import log1p

from extractor.linear import Features
from extractor.phrases import plain_phrases
from extractor.records.amounts import LABELLED, Amount
from extractor.records.candidates import Candidate, Slots
from extractor.records.pack import Pack
from extractor.records.scorer import Proposal, Scorer
from extractor.stream import Stream

# The words that qualify an amount are within this many characters of it.
CONTEXT = 45
# A list price this many fragments from the price starts to be in doubt.
BESIDE = 8
# An amount with more bytes of text than this in its fragment is part of a sentence.
PROSE = 48
# One without a label may have this many, to count in a list.
MAX_LISTED = 30
# The old price stands within this many fragments of the new one, and is at most this many times as high.
PAIR_DISTANCE, MAX_MARKDOWN = 4, 10
# A whole card may be a link, and all of a list's prices be without tax, so there these count only so much.
IN_A_LIST = {"linked": 0.4, "side_price": 0.1, "other_label": 0.1, "wordy": 0.65}
# An element of more tags than this is a box, whose name says nothing of one amount.
MAX_TAGS = 40

_STRUCK_TAGS = frozenset(["del", "s", "strike"])
_STRUCK = re.compile(r'line-?through|strike(?!="false)|crossed|barr[eé]|tachado')
_FORMER = re.compile(
    r"(?:(?<![a-z])|(?<=price))(?:old|was|regular|rrp|msrp|orig(?:inal)?|compare|before|retail|market)"
    r"(?:(?![a-z])|(?=pri|at))|list-?_?price|price-?_?list\b"
)
_OTHER_AMOUNT = re.compile(
    r"ex(?:cl\w*)?[-_]?(?:tax|vat)|price-tax|shipping|saving|you-?save|per-?unit|instal|monthly"
)
_STRESS = re.compile(r"sale|special|final|current|actual|topay|large|(?<![a-z])(?:now|our|main|big)")
_STRESS_TAGS = frozenset(["b", "strong", "big", "ins", "h1", "h2", "h3"])
_SIDE = plain_phrases(
    "ex vat,ex. vat,excl,excluding,exc vat,exc. vat,ex tax,ex gst,+ vat,+vat,plus vat,before tax,without vat,"
    "netto,nettopreis,exkl,ekskl,ohne mwst,zzgl. mwst,zzgl. ust,ht,hors taxe,hors taxes,htva,sin iva,sem iva,"
    "s/iva,+ iva,+iva,iva esclusa,iva excluido,bez dph,bez vat,bez pdv,brez ddv,fără tva,nettó,+ áfa,+ kdv,"
    "kdv hariç,utan moms,ex moms,ex. moms,uden moms,uten mva,alv 0,ex btw,ex. btw,без ндс,без пдв,χωρίς φπα,"
    "税抜,税別,未税,不含税,"
    "monthly,per month,a month,instalment,instalments,installment,installments,payments,finance,financing,"
    "monatlich,mtl,monat,raten,finanzierung,mois,mensualités,al mes,cuotas,meses,mensuales,al mese,rate da,"
    "parcelas,x de,sem juros,por mês,per maand,p/m,měsíčně,splátky,mesačne,mesečno,miesięcznie,rata,raty,rat,"
    "mies,havi,mån,md,kk,taksit,в месяц,мес,рассрочка,в кредит,cicilan,分期,月供,月々,分割,할부,"
    "club,clubcard,clube,klub,klubem,klubu,klubowa,klubová,clubpreis,member,members,loyalty,with card,"
    "mitglieder,mitgliederpreis,kundenkarte,adhérent,adhérents,fidélité,avec la carte,socio,socios,soci,"
    "con tarjeta,con carta,com cartão,leden,ledenprijs,medlem,medlemspris,s kartou,z kartą,z aplikacją,"
    "по карте,с картой,subscribe,subscription,"
    "per kg,per kilo,per litre,per liter,per 100,per lb,per oz,pro kg,je kg,pro liter,je liter,le kg,au kg,"
    "le kilo,au kilo,le litre,al kg,al litro,el kilo,por kg,por kilo,za kg,za 1,za 100,kilopreis,kiloprijs,"
    "jämförpris,jmf,за кг,kg =,l =,g =,ml =,m =,m² =,kg:,"
    "offers from,new from,used from,angebote ab,gebraucht,neu ab,d'occasion,usado,usato,"
    "protection,insurance,warranty,garantie,garantía,garanzia,gwarancja,záruka,gift wrap,installation,"
    "free shipping,free delivery,gratis verzending,versandkostenfrei,envío gratis,livraison gratuite"
)
_SIDE_NAMES = re.compile(
    r"(?<![a-z])(?:financ\w*|add-?_?ons?|member|club|loyalty|unit-?_?price|base-?price)\b"
)
# A sentence that gives the price of a service.
_SERVICE_COSTS = re.compile(
    r"\b(?:returns?|exchanges?|shipping|delivery|postage|handling|(?:rück)?versand|rücksendung|livraison|envío)"
    r" (?:costs?|is|are|will cost|kostet|coûte|cuesta)(?: only| just| from| nur)?\s*$"
)
_OF_EITHER_PRICE = ("linked", "prose", "side_price", "charge", "other_variant")
_TAXED = re.compile(r"\b(?:incl?|inkl|ttc|s dph|brutto|con iva|com iva)\b|税込|含税")


class Prices:
    """`amounts` are a page's, in its order. The `likely` ones mark the records of a list."""

    def __init__(self, pack: Pack, scorer: Scorer, stream: Stream, amounts: list[Amount]) -> None:
        self._scorer, self._stream, self.amounts = scorer, stream, amounts
        self._current, self._earlier = pack.laid_out_as("price"), pack.laid_out_as("struck")
        self._hints = tuple(
            hint.lower()
            for name in (self._current, self._earlier)
            if name
            for hint in pack.fields[name].hints
        )
        self.likely = [
            one
            for one in amounts
            if not one.is_charge and one.other_text <= (PROSE if one.field else MAX_LISTED)
        ]
        self._features: dict[int, Features] = {}

    def features(self, amount: Amount) -> Features:
        """Those that an amount has by itself, wherever its record is."""
        if amount.money.start not in self._features:
            self._features[amount.money.start] = self._features_of(amount)
        return self._features[amount.money.start]

    def proposed(self, described: list[tuple[Amount, Features]]) -> tuple[list[Proposal], list[Proposal]]:
        """The proposals for the price to pay, and for the list price. The features are changed."""
        _pair(self._stream, described)
        current, earlier = [], []
        for one, features in described:
            money = one.money
            raw = self._stream.text[money.start : money.stop].replace("\t", "")
            found = Candidate(money.value, raw, "rule" if one.field else "layout", 0, one.at, money.currency)
            current.append(Proposal(found, features))
            if self._earlier and is_former(features):
                own = {name: features[name] for name in _OF_EITHER_PRICE if name in features}
                earlier.append(
                    Proposal(found, own | {"list_marked" if features["former"] else "list_hinted": 1})
                )
        return current, earlier

    def in_a_record(self, amounts: list[Amount]) -> Slots:
        """The candidates among the amounts of one record of a list."""
        described = [(one, dict(self.features(one))) for one in amounts]
        for _, features in described:
            for name, strength in IN_A_LIST.items():
                features[name] *= strength
        current, earlier = self.proposed(described)
        current = [one for one in current if not is_former(one.features)]
        # Every record has a first plain amount. So that earns nothing, and the others lose as much.
        plainest = sorted(current, key=lambda one: (one.features["side_price"], one.features["wordy"] > 0))
        for one in plainest[1:]:
            one.features["first"] = -1
        found = {self._current: current, self._earlier: earlier}
        return {name: list(map(self._scorer.unrivalled, own)) for name, own in found.items() if name}

    def _features_of(self, amount: Amount) -> Features:
        stream, money = self._stream, amount.money
        tags, attributes, last = stream.page.tags, stream.page.attributes, stream.at(money.stop - 1)
        around = [e for e in stream.ancestors(last, 4) if stream.ends[e] - e < MAX_TAGS]
        own = [e for e in around if len(stream.fragments_in(e)) <= 2 * (last - amount.at + 1) + 1]
        stressed, former, other = _called(" ".join(map(stream.names, own)))
        lead, tail = _context(stream, amount)
        is_earlier, strong = (
            amount.field is not None and amount.field == self._earlier,
            amount.strength == LABELLED,
        )
        # In "£12 inc. VAT (£10 ex. VAT)", each amount has its own words.
        words = (lead if _TAXED.search(tail[:14]) else f"{lead} {tail}").replace("\t", " ").strip()
        struck = any(tags[e] in _STRUCK_TAGS or _STRUCK.search(attributes[e]) for e in own)
        return {
            "amount": 1,
            "price_label": strong and not is_earlier,
            "plain_label": amount.field is not None and not strong,
            "other_label": amount.field is None and lead.rstrip().endswith(":"),
            "called_price": any(map(" ".join(map(stream.names, around)).__contains__, self._hints)),
            "stressed": stressed or any(tags[e] in _STRESS_TAGS for e in own),
            "linked": stream.link(amount.at) is not None,
            "wordy": log1p(max(0, amount.other_text - (16 if amount.field else 4)) / 10),
            "prose": amount.other_text > PROSE,
            "charge": amount.is_charge or bool(_SERVICE_COSTS.search(lead)),
            "side_price": other or bool(words and any(_SIDE.find(words))) or _is_an_extra(stream, amount),
            "former": struck or (is_earlier and strong),
            "may_be_former": is_earlier or (former and not strong),
        }


def is_former(features: Features) -> bool:
    return bool(features["former"] or features.get("seems_former"))


def not_below(earlier: list[Candidate], current: Candidate) -> list[Candidate]:
    """An earlier price is at least the present one."""
    price = Decimal(str(current.value))
    return [one for one in earlier if Decimal(str(one.value)) >= price]


def beside(earlier: list[Proposal], price: Candidate, paid: list[Proposal]) -> Iterator[Proposal]:
    """List prices in the light of the price that was chosen among `paid`."""
    places = [one.at for one, _ in paid if one.value == price.value and one.at is not None]
    others = [one.at or 0 for one, features in paid if one.value != price.value and features.get("reduced")]
    for one, features in earlier:
        gap = min((abs(one.at - n) for n in places), default=0) if one.at is not None else 0
        lower = Decimal(str(one.value)) < Decimal(str(price.value))
        same = one.value == price.value and "list_hinted" in features
        taken = any(abs((one.at or 0) - n) < min(gap, PAIR_DISTANCE) for n in others)
        joint = {"list_apart": log1p(gap / BESIDE), "list_of_other": taken, "list_impossible": lower or same}
        yield Proposal(one, features | joint)


@lru_cache(1 << 12)
def _called(names: str) -> tuple[bool, bool, bool]:
    """Whether elements of these names are stressed, hold an earlier price, or hold another amount."""
    return bool(_STRESS.search(names)), bool(_FORMER.search(names)), bool(_OTHER_AMOUNT.search(names))


def _context(stream: Stream, amount: Amount) -> tuple[str, str]:
    """The words before and after an amount on its line. Those between two amounts go to only one."""
    money, lower = amount.money, stream.lower
    lead = lower[max(amount.floor, money.start - CONTEXT) : money.start]
    tail = lower[money.stop : min(amount.ceiling, money.stop + CONTEXT)]
    if "\n" not in lead and amount.floor > max(0, money.start - CONTEXT):
        lead = re.split(r"[\t(|,]", lead.rstrip("\t "))[-1] if lead.rstrip().endswith((":", "=")) else ""
    if "\n" not in tail and amount.ceiling < money.stop + CONTEXT:
        tail = "" if tail.rstrip().endswith((":", "=")) else tail
    tail = re.split(r"[\n(|]|\bor\b|\bou\b|\boder\b", tail.lstrip(" \t("), maxsplit=1)[0]
    return lead.rpartition("\n")[2], tail.partition("\t")[0]


def _is_an_extra(stream: Stream, amount: Amount) -> bool:
    """Whether it is alone in a small box that is ticked, or is named for extras, loans or members."""
    page = stream.page
    for element in stream.ancestors(amount.at, 3):
        own = stream.fragments_in(element)
        if (
            len(own) > 4
            or stream.starts[own.start] < amount.floor
            or stream.starts[own.stop] > amount.ceiling
        ):
            break
        inner = page.attributes[element : min(stream.ends[element], element + 20)]
        if _SIDE_NAMES.search(stream.names(element)) or any('type="checkbox"' in one for one in inner):
            return True
    return False


def _pair(stream: Stream, described: list[tuple[Amount, Features]]) -> None:
    """Of two prices side by side, the higher seems the earlier if it is named so, or only a space parts
    them.
    """
    named = {one.money.start for one, features in described if features.pop("may_be_former")}
    plain = [pair for pair in described if not (pair[1]["side_price"] or pair[1]["charge"])]
    for left, right in pairwise(plain):
        (low, of_low), (high, of_high) = sorted((left, right), key=lambda pair: pair[0].money.amount)
        one, other = left[0].money, right[0].money
        if (
            right[0].at - stream.at(one.stop - 1) <= PAIR_DISTANCE
            and one.currency == other.currency
            and low.money.amount < high.money.amount <= MAX_MARKDOWN * low.money.amount
            and not of_low["former"]
            and (
                of_high["former"]
                or high.money.start in named
                or not stream.text[one.stop : other.start].strip()
            )
        ):
            of_low["reduced"] = 1
            of_high["seems_former"] = not of_high["former"]
    # A price written twice, once for screen readers, is one price.
    for (first, of_first), (second, of_second) in pairwise(described):
        if first.money.amount == second.money.amount and second.money.start - first.money.stop <= 1:
            for name in ("former", "seems_former"):
                of_first[name] = of_second[name] = max(of_first.get(name, 0), of_second.get(name, 0))
