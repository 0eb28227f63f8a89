"""Every amount on a page of one record as a proposal for its prices, with what surrounds it."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from math import log1p

from extractor.phrases import plain_phrases
from extractor.records import prices
from extractor.records.candidates import Candidate
from extractor.records.prices import Amount
from extractor.records.scanning import ScannedPage
from extractor.records.scorer import Proposal, Signs
from extractor.records.selection import unselected
from extractor.stream import Stream

# The words that qualify an amount are within this many characters of it.
CONTEXT = 45
# A list price this many fragments from the price starts to be in doubt.
BESIDE = 8
# An amount with more bytes of text than this in its fragment is part of a sentence.
PROSE = 48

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
_TAXED = re.compile(r"\b(?:incl?|inkl|ttc|s dph|brutto|con iva|com iva)\b|税込|含税")


def proposed(scanned: ScannedPage, amounts: list[Amount]) -> tuple[list[Proposal], list[Proposal]]:
    """The proposals for the price to pay, and for the list price. `amounts` are in the page's order."""
    stream, pack = scanned.stream, scanned.pack
    signed = [(one, _signs(scanned, one)) for one in amounts]
    _pair(stream, signed)
    plain = [one for one, signs in signed if not (signs["side_price"] or signs["charge"])]
    others = {n for tile in unselected(stream, plain) for n in tile}
    current, earlier = [], []
    for one, signs in signed:
        money = one.money
        if not (one.field or scanned.compiled.layout):
            continue
        signs["other_variant"] = one.at in others
        raw = stream.text[money.start : money.stop].replace("\t", "")
        found = Candidate(money.value, raw, "rule" if one.field else "layout", 0, one.at, money.currency)
        current.append(Proposal(found, signs))
        if pack.laid_out_as("struck") and (signs["former"] or signs.get("seems_former")):
            own = {name: signs[name] for name in ("linked", "prose", "side_price", "charge", "other_variant")}
            earlier.append(Proposal(found, own | {"list_marked" if signs["former"] else "list_hinted": 1}))
    return current, earlier


def beside(earlier: list[Proposal], price: Candidate, paid: list[Proposal]) -> Iterator[Proposal]:
    """List prices in the light of the price that was chosen among `paid`."""
    places = [one.at for one, _ in paid if one.value == price.value and one.at is not None]
    others = [one.at or 0 for one, signs in paid if one.value != price.value and signs.get("reduced")]
    for one, signs in earlier:
        gap = min((abs(one.at - n) for n in places), default=0) if one.at is not None else 0
        lower = Decimal(str(one.value)) < Decimal(str(price.value))
        same = one.value == price.value and "list_hinted" in signs
        taken = any(abs((one.at or 0) - n) < min(gap, prices.PAIR_DISTANCE) for n in others)
        joint = {"list_apart": log1p(gap / BESIDE), "list_of_other": taken, "list_impossible": lower or same}
        yield Proposal(one, signs | joint)


def _signs(scanned: ScannedPage, amount: Amount) -> Signs:
    stream, money = scanned.stream, amount.money
    looks = scanned.compiled.prices.looks(stream, amount)
    lead, tail = _context(stream, amount)
    is_earlier = amount.field is not None and amount.field == scanned.pack.laid_out_as("struck")
    strong = amount.strength == prices.LABELLED
    # In "£12 inc. VAT (£10 ex. VAT)", each amount has its own words.
    words = lead if _TAXED.search(tail[:14]) else f"{lead} {tail}"
    side = any(_SIDE.find(words.replace("\t", " "))) or looks.aside or _is_an_extra(stream, amount)
    return {
        "amount": 1,
        "price_label": strong and not is_earlier,
        "plain_label": amount.field is not None and not strong,
        "other_label": amount.field is None and lead.rstrip().endswith(":"),
        "called_price": looks.called_price,
        "stressed": looks.stressed,
        "linked": stream.link(amount.at) is not None,
        "wordy": log1p(max(0, looks.company - (16 if amount.field else 4)) / 10),
        "prose": looks.company > PROSE and amount.at != scanned.zones.anchor,
        "charge": amount.is_charge or not money.amount or bool(_SERVICE_COSTS.search(lead)),
        "side_price": side,
        "former": looks.struck or (is_earlier and strong),
        "may_be_former": is_earlier or (looks.former and not strong),
    }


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
    for element in stream.around(amount.at, 3):
        own = stream.inside(element)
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


def _pair(stream: Stream, signed: list[tuple[Amount, Signs]]) -> None:
    """Of two prices side by side, the higher seems the earlier if it is named so, or only a space parts
    them.
    """
    named = {one.money.start for one, signs in signed if signs.pop("may_be_former")}
    plain = [pair for pair in signed if not (pair[1]["side_price"] or pair[1]["charge"])]
    for left, right in pairwise(plain):
        (low, lows), (high, highs) = sorted((left, right), key=lambda pair: pair[0].money.amount)
        one, other = left[0].money, right[0].money
        if (
            right[0].at - stream.at(one.stop - 1) <= prices.PAIR_DISTANCE
            and one.currency == other.currency
            and low.money.amount < high.money.amount <= prices.MAX_MARKDOWN * low.money.amount
            and not lows["former"]
            and (
                highs["former"]
                or high.money.start in named
                or not stream.text[one.stop : other.start].strip()
            )
        ):
            lows["reduced"] = 1
            highs["seems_former"] = not highs["former"]
    # A price written twice, once for screen readers, is one price.
    for (first, firsts), (second, seconds) in pairwise(signed):
        if first.money.amount == second.money.amount and second.money.start - first.money.stop <= 1:
            for name in ("former", "seems_former"):
                firsts[name] = seconds[name] = max(firsts.get(name, 0), seconds.get(name, 0))
