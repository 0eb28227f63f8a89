"""Where a page is from, as far as reading its dates and money needs it."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from extractor.names import simplified

_SCRIPTS = {"ja": re.compile("[ぁ-ヺ]"), "ko": re.compile("[가-힣]"), "zh": re.compile("[㐀-鿿]")}
_SAMPLE = 3000
# A script is the page's own if it makes up this share of the text. A language menu does not.
_MIN_SHARE = 0.05
# Sold to the whole world, so they say nothing of a country.
_VANITY_DOMAINS = frozenset(["ai", "cc", "co", "eu", "io", "me", "to", "tv"])
_MONEY = {"gb": ("GBP", "£"), "eu": ("EUR", "€"), "in": ("INR", "₹")}


@dataclass(frozen=True)
class Locale:
    """`currency` is the one that the page's metadata declares."""

    language: str = "en"
    region: str = ""
    currency: str | None = None


def locale_of(declared: str, url: str, text: str, currency: str | None = None) -> Locale:
    """From the `lang` attribute, the address and the text. Templates often declare English wrongly."""
    language, *rest = re.split("[-_]", declared.lower())
    sample = text[:_SAMPLE]
    written = (
        name for name, script in _SCRIPTS.items() if len(script.findall(sample)) > _MIN_SHARE * len(sample)
    )
    if language not in _SCRIPTS and not sample.isascii():
        language = next(written, language)
    region = _country(url) or next((part for part in rest if len(part) == 2), "")
    if language in ("en", "") and region in ("", "us") and not _country(url):
        region = _paying_in(text, currency) or region
    if language == "zh" and region not in ("cn", "tw", "hk", "mo", "sg", "my"):
        changed = sum(a != b for a, b in zip(sample[:600], simplified(sample[:600]), strict=False))
        region = "tw" if changed > _MIN_SHARE * len(sample[:600]) else "cn"
    return Locale(language or "en", region.upper(), currency)


def _paying_in(text: str, currency: str | None) -> str:
    """English is written everywhere, and templates say en-US. The money tells where the shop is."""
    if currency:
        return next((region for region, (code, _) in _MONEY.items() if code == currency), "")
    counts = {"": text.count("$")} | {region: text.count(sign) for region, (_, sign) in _MONEY.items()}
    return max(counts, key=counts.__getitem__)


def _country(url: str) -> str:
    try:
        ending = (urlsplit(url).hostname or "").rpartition(".")[2]
    except ValueError:
        return ""
    known = len(ending) == 2 and ending.isalpha() and ending not in _VANITY_DOMAINS
    return ending.replace("uk", "gb") if known else ""
