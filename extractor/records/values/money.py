"""Amounts of money in a text, with their currencies."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from extractor.phrases import lowered
from extractor.records.values.currencies import signs_of
from extractor.records.values.locales import Locale

# Tabs are where one fragment ends: 19<sup>,99</sup>, or with no point at all, 19<sup>99</sup>.
_WHOLE = (
    r"(?!0)\d{1,3}(?P<group>[ .,，'’٬])\d{3}(?:(?P=group)\d{3}){0,3}(?!\d)|\d{1,2}(?:,\d\d)+,\d{3}|\d{1,12}"
    r"|(?<![\w.,])(?=[.,]\d\d)"
)
_MARK = r"\t?[.,．٫]\t?|\t(?=\d\d[\s€])| ?[.,] (?=\d\d(?:[\t\n]| ?\Z))|['’](?=\d\d(?!\d))"
_SCALES = {"k": 3, "million": 6, "billion": 9} | dict.fromkeys("万萬만", 4) | dict.fromkeys("亿億억", 8)
# 2万4,800円 and $120k, but not ¥199万用表.
_SCALE = (
    r"(?P<scale>[kK]\b(?!-[^\W\d])| [mb]illion\b|[万萬만亿億억](?![^\W\d元円원日美港欧起]))"
    r"(?:(?<![a-zA-Z]) ?(?P<rest>\d,?\d{3}|\d{1,3})(?=[元円원]|\Z))?"
)
_NUMBER = rf"(?P<whole>{_WHOLE})(?:(?:{_MARK})(?P<part>\d{{1,4}})|[.,:] ?[-–—]+)?(?<=[\d–—-])(?:{_SCALE})?"
_NOT_MONEY = r"(?![.,]?\d| ?[%％折])"
_AFTER = re.compile(rf"[ \t\n:]{{0,2}}{_NUMBER}{_NOT_MONEY}")
_BEFORE = re.compile(rf"(?=[\d.,])(?<![\d.,a-zA-Z]){_NUMBER}[ \t\n]?\Z")
# How any match of that ends, which is far quicker to test.
_ENDS_A_NUMBER = re.compile(r"[\d–—kKn万萬만亿億억-][ \t\n]?\Z")
_BARE = re.compile(rf"\W{{0,2}}?{_NUMBER}{_NOT_MONEY}")
# After a few words, or an unknown sign, only cents or thousands show that a number is the price.
_AFTER_WORDS = re.compile(
    rf"(?:\D{{1,30}}?(?=[\d .,]{{1,15}}[.,]\d\d(?!\d))"
    rf"|\D{{1,4}}(?=\d{{1,3}}(?:[ .,]\d{{3}})+\Z)){_NUMBER}{_NOT_MONEY}"
)
# 47<sup>95</sup>, with no sign.
_RAISED = re.compile(r"(\d{1,6})\s(\d\d)")
# A float that a template printed in full.
_UNROUNDED = re.compile(r"\d{1,12}\.\d{5,30}")
# A number before these words is a count, and not the price that follows.
_COUNTED = re.compile(r" [^\W\d]+ (?:for|für|pour|por|voor|per|za)\b|(?: for| für| pour| voor| x| ×) ")
_CENTS = re.compile(r"[\t ]?(\d\d)(?=[\t\n]|$)")
_YUAN = re.compile(r"[ \t]?[元円]")
_WITH_CENTS = re.compile(r"[.,](?<=\d.)\d\d\b")
_MACHINE = re.compile(r"\d{1,12}(\.\d+)?")
_FREE = re.compile(
    r"\W*(?:free|gratis|grátis|gratuit[eoa]?|kostenlos|za darmo|bezpłatn[yae]|zdarma|ilmainen|ingyenes"
    r"|ücretsiz|бесплатно|безкоштовно|免费|免費|無料|무료)\W*",
    re.I,
)
_LONGEST_NUMBER = 26
_MAX_DECIMALS = 4
# Where one mark and three digits, as in 3.499, are decimals and not thousands.
_IN_THOUSANDTHS = frozenset(["KWD", "BHD", "OMR", "JOD", "TND"])
_WITH_A_POINT = frozenset(["USD", "GBP", "CAD", "AUD", "NZD", "SGD", "HKD", "CNY", "INR", "MYR"])
_POINT_LANGUAGES = frozenset(["en", "zh", "ja", "ko"])
_POINT_REGIONS = frozenset(["US", "GB", "IE", "CA", "AU", "NZ", "SG", "HK", "CN", "IN", "MY"])
_COMMA_LANGUAGES = frozenset(["de", "fr", "es", "it", "nl", "pt", "pl", "fi", "sk", "sl", "el"])


class Money(NamedTuple):
    amount: Decimal
    currency: str | None
    start: int
    stop: int

    @property
    def value(self) -> str:
        """With two decimals, and more where they say something."""
        whole, _, part = f"{self.amount:.{_MAX_DECIMALS}f}".partition(".")
        return f"{whole}.{part.rstrip('0'):0<2}"


def amounts_in(text: str, lower: str, locale: Locale) -> Iterator[Money]:
    """Each number that has a currency sign beside it, even in a fragment of its own (¥ + 24.7 + 元)."""
    taken, signs = 0, signs_of(locale)
    for start, stop, sign in signs.phrases.find(lower):
        if start < taken or not signs.is_sign(text[start:stop], sign):
            continue
        before = _ENDS_A_NUMBER.search(text, max(0, start - 2), start) and _BEFORE.search(
            text, max(taken, start - _LONGEST_NUMBER), start
        )
        after = None if signs.only_follows(sign) else _AFTER.match(text, stop)
        if not (before or after):
            continue
        currency, is_letter = signs.currency(sign), len(sign) == 1 and sign.isascii() and sign.isalpha()
        if before and signs.is_minor(sign):
            # 89p, but neither 1080p nor 12 p.
            if not is_letter or (len(before["whole"]) <= 2 and not _gap(text, start - 1)):
                yield Money(_amount(before, currency, locale) / 100, currency, before.start(), taken := stop)
            continue
        # R849, but neither 16 R nor the R15 of a tyre's size.
        if is_letter:
            before = None
            if not after or text[start - 1 : start].isalnum() or text[after.end() :][:1].isalpha():
                continue
        # 19€99. Only in French may its sign start a fragment.
        joined = _gap(text, start - 1) < (3 if locale.language == "fr" else 2)
        cents = _CENTS.match(text, stop) if sign == "€" and joined else None
        if before and not before["part"] and cents:
            amount = _amount(before, currency, locale) + Decimal(cents[1]) / 100
            yield Money(amount, currency, before.start(), taken := cents.end())
            continue
        if before and after:
            gaps = _gap(text, start - 1), _gap(text, stop)
            trails = gaps[0] < gaps[1] or (gaps[0] == gaps[1] and (bool(before["part"]) or sign.isalpha()))
            before, after = (before, None) if trails else (None, after)
        if number := before or after:
            taken = max(stop, number.end())
            taken += len(unit[0]) if after and (unit := _YUAN.match(text, taken)) else 0
            yield Money(_amount(number, currency, locale), currency, min(start, number.start()), taken)


def price_spans(text: str) -> list[tuple[int, int]]:
    """Where a text of no known locale has what looks like a price: an amount, or a number with cents."""
    signed = [(money.start, money.stop) for money in amounts_in(text, lowered(text), Locale())]
    return sorted([*signed, *(cents.span() for cents in _WITH_CENTS.finditer(text))])


def money_of(text: str, locale: Locale) -> Money | None:
    """The first amount in a text that is known to be a price, with or without a sign."""
    if is_free(text):
        return Money(Decimal(0), None, 0, len(text))
    if _UNROUNDED.fullmatch(text):
        return Money(Decimal(text), None, 0, len(text))
    if raised := _RAISED.fullmatch(text):
        return Money(Decimal(f"{raised[1]}.{raised[2]}"), None, 0, len(text))
    signed = next(amounts_in(text, lowered(text), locale), None)
    bare = _BARE.match(text) or (None if signed else _AFTER_WORDS.match(text))
    if bare and not (signed and (signed.start <= bare.end() or _COUNTED.match(text, bare.end()))):
        return Money(_amount(bare, locale.currency, locale), None, 0, bare.end())
    return signed


def machine_money(text: str, locale: Locale) -> Money | None:
    """As metadata writes it, where a point is always the decimal one."""
    return Money(Decimal(text), None, 0, 0) if _MACHINE.fullmatch(text) else money_of(text, locale)


def is_free(text: str) -> bool:
    """Whether it says so in a word. A price of 0 is mostly one that the shop has not filled in."""
    return bool(_FREE.fullmatch(text))


def _gap(text: str, offset: int) -> int:
    return {" ": 1, "\t": 2, "\n": 3}.get(text[offset : offset + 1], 0)


def _amount(number: re.Match[str], currency: str | None, locale: Locale) -> Decimal:
    whole, rest = ("".join(filter(str.isdecimal, number[name] or "0")) for name in ("whole", "rest"))
    power = _SCALES[number["scale"].strip().lower()] if number["scale"] else 0
    if number["group"] and not number["part"] and _has_three_decimals(number, currency, locale):
        power -= 3
    return Decimal(f"{whole}.{number['part'] or 0}").scaleb(power) + int(rest)


def _has_three_decimals(number: re.Match[str], currency: str | None, locale: Locale) -> bool:
    whole, mark = number["whole"], number["group"]
    if whole.count(mark) > 1 or not number[0].rstrip().endswith(whole):
        return False
    if currency in _IN_THOUSANDTHS:
        return mark == "." or (mark == "," and currency == "TND")
    # Thousands are mostly round, and a price that needs a third decimal is small.
    is_fine = whole.index(mark) == 1 and not whole.endswith("0")
    if mark == ",":
        return is_fine and currency == "EUR" and locale.language in _COMMA_LANGUAGES and number.re is _BEFORE
    if mark != "." or locale.language not in _POINT_LANGUAGES:
        return False
    if locale.region in _POINT_REGIONS:
        return currency in _WITH_A_POINT or (currency == "EUR" and locale.region == "IE")
    return is_fine and currency in _WITH_A_POINT
