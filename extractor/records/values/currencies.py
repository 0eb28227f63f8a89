"""The signs of currencies, and which currency a sign means on a page."""

import re
from functools import lru_cache

from extractor.phrases import Phrases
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
    "CAD": "c$,ca$,cdn$,cad$,can$",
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
    "RUB": "₽,рублей",
    "UAH": "₴,грн",
    "KZT": "₸,тг",
    "TRY": "₺,tl",
    "INR": "₹,र,रु,रु.,रुपये",
    "IDR": "rp,rp.",
    "MYR": "rm",
    "THB": "฿,บาท",
    "VND": "₫,đ,vnđ",
    "PHP": "₱",
    "ILS": '₪,ש"ח,ש״ח,nis',
    "NGN": "₦",
    "IRT": "تومان",
    "AED": "د.إ,dhs",
    "SAR": "ر.س",
    "QAR": "ر.ق",
    "EGP": "ج.م,جنيه,e£",
    "KWD": "kd,k.d.,د.ك",
    "BHD": "bd,د.ب",
    "OMR": "ر.ع,ر.ع.,r.o.",
    "JOD": "د.أ,د.ا",
    "TND": "د.ت",
    "MAD": "د.م,د.م.",
    "DZD": "د.ج,دج",
    "BDT": "৳,টাকা",
    "KES": "ksh,kshs,ksh.",
    "TZS": "tsh",
    "UGX": "ush",
    "GHS": "₵,gh₵,gh¢",
    "GEL": "₾,ლარი",
    "AMD": "֏,դր.",
    "AZN": "₼",
    "MNT": "₮",
    "CRC": "₡",
    "PYG": "₲",
    "DOP": "rd$",
    "UYU": "$u",
    "MKD": "ден",
    "UZS": "сум,so'm",
    "XOF": "fcfa",
    "DKK": "dkr",
    "NOK": "nkr",
} | dict.fromkeys(["ARS", "BYN", "CLP", "COP", "IRR", "ISK", "LKR", "NPR", "PKR", "SEK", "ZAR"], "")
# Signs that several currencies share, by region or language. The first is for all other pages.
_DOLLARS = {"": "USD", "TW": "TWD", "HK": "HKD", "CA": "CAD", "AU": "AUD", "NZ": "NZD", "SG": "SGD"}
_CROWNS = {"": "SEK", "DK": "DKK", "da": "DKK", "NO": "NOK", "no": "NOK", "nb": "NOK", "IS": "ISK"}
_SHARED = {
    **dict.fromkeys("$＄", _DOLLARS | {"MX": "MXN", "AR": "ARS", "CL": "CLP", "CO": "COP"}),
    **dict.fromkeys("¥￥", {"": "CNY", "JP": "JPY", "ja": "JPY"}),  # noqa: RUF024
    **dict.fromkeys(["kr", "kr."], _CROWNS),
    **dict.fromkeys(["руб", "р."], {"": "RUB", "BY": "BYN"}),  # noqa: RUF024
    **dict.fromkeys(["rs", "rs.", "₨"], {"": "INR", "PK": "PKR", "LK": "LKR", "NP": "NPR"}),  # noqa: RUF024
    **dict.fromkeys(["ریال", "ريال", "﷼"], {"": "SAR", "fa": "IRR", "QA": "QAR", "OM": "OMR"}),  # noqa: RUF024
    "¢": _DOLLARS,
    "元": {"": "CNY", "TW": "TWD", "HK": "HKD"},
}
# Letters that are money only in these regions and languages.
_LOCAL = {
    "ZA af": {"r": "ZAR", "c": "ZAR"},
    "GB": {"p": "GBP"},
    "IE": {"c": "EUR", "cent": "EUR"},
    "AU": {"c": "AUD"},
    "NZ": {"c": "NZD"},
    "US": {"cents": "USD"},
    "de nl": {"ct": "EUR", "cent": "EUR"},
    "fr": {"centimes": "EUR", "dt": "TND", "dh": "MAD"},
    "es": {"céntimos": "EUR", "s/": "PEN", "s/.": "PEN"},
    "PE": {"s/": "PEN", "s/.": "PEN"},
    "GT": {"q": "GTQ"},
    "HN": {"l": "HNL", "l.": "HNL"},
    "BO": {"bs": "BOB", "bs.": "BOB"},
    "PY": {"gs": "PYG", "gs.": "PYG"},
    "NG": {"n": "NGN"},
    "PH": {"p": "PHP"},
    "BW": {"p": "BWP"},
    "BD": {"tk": "BDT", "tk.": "BDT"},
    "EG": {"le": "EGP", "l.e": "EGP", "l.e.": "EGP"},
    "SA": {"sr": "SAR"},
    "QA": {"qr": "QAR"},
    "JO": {"jd": "JOD"},
    "OM": {"ro": "OMR"},
    "TN": {"dt": "TND"},
    "MA": {"dh": "MAD", "dhs": "MAD"},
    "DZ": {"da": "DZD"},
    "BA bs": {"km": "BAM"},
    "AL sq": {"lekë": "ALL", "lek": "ALL"},
}
# Hundredths of their currency.
_MINOR = frozenset(["¢", "c", "ct", "cent", "cents", "centimes", "céntimos"])
# These follow their number, or are also words and units.
_ONLY_AFTER = _MINOR | {"元", "円", "원", "р.", "đ", "ft", "kn", "lei", "din", "euros", "dollars"}
_ONLY_IN = {"ft": "hu", "kn": "hr", "din": "sr", "nt": "zh", "tl": "tr", "rm": "ms"}
# These are also words, or the names of things.
_ONLY_AT_HOME = frozenset(["AMD", "GEL", "MAD", "CRC", "DOP", "BD"])


class Signs:
    """Those that a page from one place may use."""

    def __init__(self, locale: Locale) -> None:
        self._locale = locale
        self._local = {
            sign: code
            for places, signs in _LOCAL.items()
            if {locale.region, locale.language} & {*places.split()} or locale.currency in signs.values()
            for sign, code in signs.items()
        }
        self.phrases = _phrases(tuple(self._local.items()))

    def currency(self, sign: str) -> str:
        locale = self._locale
        if not (choices := _SHARED.get(sign)):
            return self.phrases.meanings[sign][-1]
        if locale.currency and locale.currency in choices.values():
            return locale.currency
        return choices.get(locale.region or locale.language) or choices.get(locale.language) or choices[""]

    def is_sign(self, written: str, sign: str) -> bool:
        locale = self._locale
        if sign in self._local:
            return written[0].isupper() != self.is_minor(sign) or len(sign) > 1
        if sign in _ONLY_IN:
            local = locale.language == _ONLY_IN[sign] or locale.region == self.currency(sign)[:2]
            return local or (sign not in ("ft", "din") and written[0].isupper())
        if sign.upper() in _ONLY_AT_HOME:
            code = self.currency(sign)
            return written.isupper() and (locale.region == code[:2] or locale.currency == code)
        if sign == "kd":
            return written.isupper()
        return written.isupper() or sign.upper() not in _SPELLINGS or sign in ("eur", "usd", "rub")

    def is_minor(self, sign: str) -> bool:
        return sign in _MINOR or (sign == "p" and self.currency(sign) == "GBP")

    def only_follows(self, sign: str) -> bool:
        return sign in _ONLY_AFTER or self.is_minor(sign)


signs_of = lru_cache(256)(Signs)


@lru_cache(64)
def _phrases(local: tuple[tuple[str, str], ...]) -> Phrases[str]:
    spelt = [(sign, code) for code, signs in _SPELLINGS.items() for sign in [code, *signs.split(",")] if sign]
    return Phrases([*((sign, "") for sign in _SHARED), *spelt, *local])


def currency_of(text: str, locale: Locale) -> str | None:
    signs = signs_of(locale)
    if (sign := text.strip().lower()) in signs.phrases.meanings:
        return signs.currency(sign)
    return sign.upper() if re.fullmatch("[a-z]{3}", sign) else None
