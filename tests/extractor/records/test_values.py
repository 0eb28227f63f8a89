from datetime import date
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given
from hypothesis import strategies as st

from extractor.records.values.codes import gtin_of, isbn_of
from extractor.records.values.dates import iso_date
from extractor.records.values.locales import Locale, locale_of
from extractor.records.values.money import money_of, price_spans
from extractor.records.values.people import people_of
from tests.extractor.records.month_names import LANGUAGES, names_in

ZH, US, DE = Locale("zh", "CN"), Locale("en", "US"), Locale("de", "DE")
PLACES = ["en_US", "en_GB", "de_DE", "fr_FR", "es_ES", "it_IT", "nl_NL", "pt_BR", "pl_PL", "ru_RU", "sv_SE"]


@pytest.mark.parametrize(
    ("text", "locale", "iso"),
    [
        *[
            (text, ZH, "2000-09")
            for text in ("2000年9月", "2000/09", "2000.9", "２０００－０９", "2000年9月第1版")
        ],
        ("1. Juli 1974", US, "1974-07-01"),
        ("05/06/2010", US, "2010-05-06"),
        ("05/06/2010", Locale("en", "GB"), "2010-06-05"),
        ("民國109年3月5日", ZH, "2020-03-05"),
        ("1999, reprinted 3 May 2004", US, "1999"),
        ("Paperback 2010", US, "2010"),
        ("320 pages", US, None),
        ("Gift set 2012", US, "2012"),
        ("set 2012", Locale("it"), "2012-09"),
        ("Juli 1974", US, "1974-07"),
        ("99/3/7", Locale("zh", "TW"), "2010-03-07"),
        ("民國一百零八年十二月廿五日", ZH, "2019-12-25"),
        ("二〇〇三年元月", ZH, "2003-01"),
        ("5/3/2562", Locale("th"), "2019-03-05"),
        ("05/06/2010", locale_of("en", "https://shop.example.com/", "Only £5"), "2010-06-05"),
    ],
)
def test_dates_keep_their_precision(text, locale, iso):
    assert iso_date(text, locale) == iso


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_table_has_the_month_names_of_the_cldr(language):
    words = {name: month for name, month in names_in(language).items() if name.isalpha() and len(name) >= 3}
    read = {name: iso_date(f"7 {name} 2001", Locale(language)) for name in words}
    assert read == {name: f"2001-{month:02}-07" for name, month in words.items()}


@given(
    st.dates(date(1900, 1, 1), date(2099, 1, 1)),
    st.sampled_from([*PLACES, "zh_CN", "ja_JP", "ko_KR"]),
    st.sampled_from(["medium", "long"]),
)
def test_a_date_is_read_back_as_its_country_writes_it(day, place, form):
    assert iso_date(format_date(day, form, place), Locale(*place.split("_"))) == day.isoformat()


@pytest.mark.parametrize(
    ("text", "locale", "amount", "currency"),
    [
        ("24.7元", ZH, "24.70", "CNY"),
        ("¥24.7", ZH, "24.70", "CNY"),
        ("¥\t24.7\t元", ZH, "24.70", "CNY"),
        ("79折 19.5元", ZH, "19.50", "CNY"),
        ("1.299,00 €", DE, "1299.00", "EUR"),
        ("¥1,980", Locale("ja"), "1980.00", "JPY"),
        ("$\t32\t72\n", US, "32.72", "USD"),
        ("19€99", Locale("fr"), "19.99", "EUR"),
        ("CHF 1'250.–", DE, "1250.00", "CHF"),
        ("7\t€20\n", Locale("fr"), "7.20", "EUR"),
        ("１８，８００円", Locale("ja"), "18800.00", "JPY"),
        ("2万4,800円", Locale("ja"), "24800.00", "JPY"),
        ("3만 5,000원", Locale("ko"), "35000.00", "KRW"),
        ("1.2万元", ZH, "12000.00", "CNY"),
        ("¥199万用表", ZH, "199.00", "CNY"),
        ("$120k", US, "120000.00", "USD"),
        ("€ ,75", DE, "0.75", "EUR"),
        ("$0.0125", US, "0.0125", "USD"),
        ("$2.799", US, "2.799", "USD"),
        ("$12.990", Locale("es", "CL"), "12990.00", "CLP"),
        ("$69.900", Locale(), "69900.00", "USD"),
        ("1,459 €", DE, "1.459", "EUR"),
        ("1.459 €", DE, "1459.00", "EUR"),
        ("BHD 4.125", US, "4.125", "BHD"),
        ("75p", Locale("en", "GB"), "0.75", "GBP"),
        ("S/ 59.90", Locale("es", "PE"), "59.90", "PEN"),
        ("R 1 299", Locale("en", "ZA"), "1299.00", "ZAR"),
        ("١٢٫٥٠ ر.س", Locale("ar"), "12.50", "SAR"),
        ("89, 90 Kč", Locale("cs"), "89.90", "CZK"),
        ("3 for £10", US, "10.00", "GBP"),
        ("Gratis", DE, "0.00", None),
        ("$.99", US, "0.99", "USD"),
        ("$5", Locale(currency="CAD"), "5.00", "CAD"),
    ],
)
def test_prices(text, locale, amount, currency):
    money = money_of(text, locale)
    assert (money.value, money.currency) == (amount, currency)


@pytest.mark.parametrize("text", ["79折", "7.9折", "20%", "free shipping"])
def test_a_discount_is_no_price(text):
    assert money_of(text, ZH) is None


@given(st.integers(1, 10**9), st.sampled_from(PLACES), st.sampled_from(["EUR", "GBP", "CHF"]))
def test_a_price_is_read_back_as_its_country_writes_it(cents, place, currency):
    written = " ".join(format_currency(Decimal(cents) / 100, currency, locale=place).split())
    money = money_of(written, Locale(*place.split("_")))
    assert (money.amount * 100, money.currency) == (cents, currency)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("[法] 阿尔贝·加缪 / 柳鸣九 译", ["阿尔贝·加缪"]),
        ("张三、李四 编著", ["张三", "李四"]),
        ("Hermann Hesse (Autor), Hilda Rosner (Übersetzer)", ["Hermann Hesse"]),
        ("Karl Marx and Friedrich Engels", ["Karl Marx", "Friedrich Engels"]),
        ("Hesse, Hermann", ["Hesse, Hermann"]),
        ("Martin Luther King, Jr.", ["Martin Luther King, Jr."]),
        ("Ann Lee, Bo Ek – Übersetzer", ["Ann Lee"]),
        ("Ann Lee, narrated by Bo Ek and Cy Orr", ["Ann Lee"]),
        ("Ann Lee, gelesen von\tBo Ek", ["Ann Lee"]),
        ("Written and read by Ann Lee", ["Ann Lee"]),
        ("Translated by Bo Ek", ["Bo Ek"]),
        ("한강 지음", ["한강"]),
    ],
)
def test_authors_are_split_from_roles_and_nationalities(text, names):
    assert people_of(text, ZH) == names


@given(st.text("0123456789", min_size=9, max_size=9))
def test_an_isbn_is_checked_and_made_13_digits(body):
    check = -sum(int(digit) * (10 - n) for n, digit in enumerate(body)) % 11
    longer = "978" + body
    last = -sum(int(digit) * (3 if n % 2 else 1) for n, digit in enumerate(longer)) % 10
    assert isbn_of(f"{body[0]}-{body[1:]}-{'0123456789X'[check]}") == f"{longer}{last}"
    assert isbn_of(body + "0123456789X"[check - 1]) is None


def test_a_upc_and_its_ean_are_one_gtin():
    assert gtin_of("036000291452") == gtin_of("0036000291452") == "0036000291452"
    assert gtin_of("96385074") == gtin_of("00000096385074") == "96385074"


@pytest.mark.parametrize(
    "names",
    [["García Márquez, Gabriel"], ["Le Guin, Ursula K."], ["José Ortega y Gasset"], ["Ana Ruiz", "Luis Gil"]],
)
def test_a_surname_may_come_first_or_hold_a_conjunction(names):
    assert people_of(" y ".join(names), US) == names


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("$5", 1),
        ("120 zł or CHF 30", 2),
        ("Tent 49,95", 1),
        ("128元起", 1),
        ("Model 5, 2 m", 0),
        ("1.250", 0),
    ],
)
def test_what_looks_like_a_price(text, count):
    assert len(price_spans(text)) == count
