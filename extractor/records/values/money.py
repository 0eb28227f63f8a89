"""Amounts of money in a text, with their currencies."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from extractor.records.phrases import Phrases, lowered
from extractor.records.values.locales import Locale

_SPELLINGS = {
    "USD": "us$,us $,u$s,美元,dollars",
    "EUR": "€,euro,euros,欧元,eura",
    "GBP": "£,￡,英镑",
    "CNY": "rmb,人民币,元人民币,cn¥",
    "JPY": "円,日元,jp¥",
    "KRW": "₩,￦,원",
    "TWD": "nt$,nt,ntd,新台币,台币",
    "HKD": "hk$,港币,港元",
    "CAD": "c$,ca$,cdn$,can$",
    "AUD": "a$,au$,au $",
    "NZD": "nz$",
    "SGD": "s$",
    "MXN": "mx$",
    "BRL": "r$",
    "CHF": "fr.,sfr.",
    "PLN": "zł,zl",
    "CZK": "kč",
    "HUF": "ft",
    "RON": "lei",
    "BGN": "лв",
    "HRK": "kn",
    "RSD": "din,дин",
    "RUB": "₽,руб,рублей,р.",
    "UAH": "₴,грн",
    "KZT": "₸,тг",
    "TRY": "₺,tl",
    "INR": "₹,rs.,rs",
    "IDR": "rp,rp.",
    "MYR": "rm",
    "THB": "฿,บาท",
    "VND": "₫,đ,vnđ",
    "PHP": "₱",
    "ILS": "₪",
    "NGN": "₦",
    "IRT": "تومان",
} | dict.fromkeys(
    ["AED", "ARS", "BYN", "CLP", "COP", "DKK", "EGP", "ISK", "NOK", "PKR", "SAR", "SEK", "ZAR"], ""
)
# Signs that several currencies share, by region or language. The first is for all other pages.
_DOLLARS = {"": "USD", "TW": "TWD", "HK": "HKD", "CA": "CAD", "AU": "AUD", "NZ": "NZD", "SG": "SGD"}
_CROWNS = {"": "SEK", "DK": "DKK", "da": "DKK", "NO": "NOK", "no": "NOK", "nb": "NOK", "IS": "ISK"}
_SHARED = {
    **dict.fromkeys("$＄", _DOLLARS | {"MX": "MXN", "AR": "ARS", "CL": "CLP", "CO": "COP"}),
    **dict.fromkeys("¥￥", {"": "CNY", "JP": "JPY", "ja": "JPY"}),  # noqa: RUF024
    **dict.fromkeys(["kr", "kr."], _CROWNS),
    **dict.fromkeys(["руб", "р."], {"": "RUB", "BY": "BYN"}),  # noqa: RUF024
    "元": {"": "CNY", "TW": "TWD", "HK": "HKD"},
}
_SIGNS = Phrases(
    [(sign, "") for sign in _SHARED]
    + [(sign, code) for code, signs in _SPELLINGS.items() for sign in [code, *filter(None, signs.split(","))]]
)
# These follow their number, or are also words and units.
_ONLY_AFTER = frozenset(["元", "円", "원", "р.", "đ", "ft", "kn", "lei", "din", "euros", "dollars"])
_ONLY_IN = {"ft": "hu", "kn": "hr", "din": "sr", "nt": "zh", "tl": "tr", "rm": "ms"}

# Tabs are where one fragment ends: 19<sup>,99</sup>, or with no point at all, 19<sup>99</sup>.
_WHOLE = r"\d{1,3}(?:[ .,，'’]\d{3}){1,4}(?!\d)|\d{1,2}(?:,\d\d)+,\d{3}|\d{1,12}|(?<=\$)(?=\.\d\d)"
_SCALES = {"k": 3, "million": 6, "billion": 9} | dict.fromkeys("万萬만", 4) | dict.fromkeys("亿億억", 8)
# 2万4,800円 and $120k, but not ¥199万用表.
_SCALE = (
    r"(?P<scale>[kK]\b(?!-[^\W\d])| [mb]illion\b|[万萬만亿億억](?![^\W\d元円원日美港欧起]))"
    r"(?:(?<![a-zA-Z]) ?(?P<rest>\d,?\d{3}|\d{1,3})(?=[元円원]|\Z))?"
)
_NUMBER = rf"(?P<whole>{_WHOLE})(?:(?:\t?[.,．]\t?|\t(?=\d\d[\s€]))(?P<part>\d\d?)|[.,][-–]+)?(?:{_SCALE})?"
_NOT_MONEY = r"(?![.,]?\d| ?[%％折])"
_AFTER = re.compile(rf"[ \t\n:]{{0,2}}{_NUMBER}{_NOT_MONEY}")
_BEFORE = re.compile(rf"(?<![\d.,a-zA-Z]){_NUMBER}[ \t\n]?\Z")
_BARE = re.compile(rf"\W{{0,2}}{_NUMBER}{_NOT_MONEY}")
_CENTS = re.compile(r"\t?(\d\d)(?=[\t\n]|$)")
_YUAN = re.compile(r"[ \t]?[元円]")
_MACHINE = re.compile(r"\d{1,12}(\.\d+)?")
_LONGEST_NUMBER = 26


class Money(NamedTuple):
    amount: Decimal
    currency: str | None
    start: int
    stop: int

    @property
    def value(self) -> str:
        return f"{self.amount:.2f}"


def amounts_in(text: str, lower: str, locale: Locale) -> Iterator[Money]:
    """Each number that has a currency sign beside it, even in a fragment of its own (¥ + 24.7 + 元)."""
    taken = 0
    for start, stop, sign in _SIGNS.find(lower):
        if start < taken or not _is_sign(text[start:stop], sign, locale):
            continue
        before = _BEFORE.search(text, max(taken, start - _LONGEST_NUMBER), start)
        after = None if sign in _ONLY_AFTER else _AFTER.match(text, stop)
        # 19€99. Only in French may its sign start a fragment.
        joined = _gap(text, start - 1) < (3 if locale.language == "fr" else 2)
        if before and not before["part"] and sign == "€" and joined and (cents := _CENTS.match(text, stop)):
            yield Money(
                _amount(before) + Decimal(cents[1]) / 100, "EUR", before.start(), taken := cents.end()
            )
            continue
        if before and after:
            gaps = _gap(text, start - 1), _gap(text, stop)
            trails = gaps[0] < gaps[1] or (gaps[0] == gaps[1] and (bool(before["part"]) or sign.isalpha()))
            before, after = (before, None) if trails else (None, after)
        if number := before or after:
            taken = max(stop, number.end())
            taken += len(unit[0]) if after and (unit := _YUAN.match(text, taken)) else 0
            yield Money(_amount(number), _currency(sign, locale), min(start, number.start()), taken)


def money_of(text: str, locale: Locale) -> Money | None:
    """The first amount in a text that is known to be a price, with or without a sign."""
    signed = next(amounts_in(text, lowered(text), locale), None)
    bare = _BARE.match(text)
    if bare and not (signed and signed.start <= bare.end()):
        return Money(_amount(bare), None, 0, bare.end())
    return signed


def machine_money(text: str, locale: Locale) -> Money | None:
    """As metadata writes it, where a point is always the decimal one."""
    return Money(Decimal(text), None, 0, 0) if _MACHINE.fullmatch(text) else money_of(text, locale)


def currency_of(text: str, locale: Locale) -> str | None:
    if (sign := text.strip().lower()) in _SIGNS.meanings:
        return _currency(sign, locale)
    return sign.upper() if re.fullmatch("[a-z]{3}", sign) else None


def _is_sign(written: str, sign: str, locale: Locale) -> bool:
    if sign in _ONLY_IN:
        local = locale.language == _ONLY_IN[sign] or locale.region == _SIGNS.meanings[sign][0][:2]
        return local or (sign not in ("ft", "din") and written[0].isupper())
    return written.isupper() or sign.upper() not in _SPELLINGS or sign in ("eur", "usd", "rub")


def _gap(text: str, offset: int) -> int:
    return {" ": 1, "\t": 2, "\n": 3}.get(text[offset : offset + 1], 0)


def _amount(number: re.Match[str]) -> Decimal:
    whole, rest = ("".join(filter(str.isdecimal, number[name] or "0")) for name in ("whole", "rest"))
    power = _SCALES[number["scale"].strip().lower()] if number["scale"] else 0
    return Decimal(f"{whole}.{number['part'] or 0}").scaleb(power) + int(rest)


def _currency(sign: str, locale: Locale) -> str:
    if not (choices := _SHARED.get(sign)):
        return _SIGNS.meanings[sign][-1]
    if locale.currency and locale.currency in choices.values():
        return locale.currency
    return choices.get(locale.region or locale.language) or choices.get(locale.language) or choices[""]
