"""The names in a credit line, without roles and nationality marks."""

import re

from extractor.names import has_han
from extractor.records.values.locales import Locale

MAX_NAME_LENGTH, MAX_NAME_WORDS = 60, 7
_WRITING = "编著|編著|主编|主編|编写|編寫|编绘|編繪|原著|原作|合著|著者|著|编|編|撰|지음|저자|저|글"
_HELPING = (
    "朗读|朗讀|演播|朗読|ナレーター|낭독|"
    "编译|編譯|翻译|翻譯|译注|譯注|译者|譯者|译|譯|翻訳|訳|绘|繪|絵|校注|審訂|審定|監修|イラスト|옮김|그림|역"
)
# One syllable may also end a Korean name.
_ROLE = re.compile(
    rf"(?:\s*等)?[\s/／]*(?:(?<![가-힣])|(?=[^가-힣]))(?:(?P<helping>{_HELPING})|{_WRITING})(?=$|[\s,，、;；/／|])"
)
_HELPS = (
    r"transl|illustr|ilustr|narra[tdz]|reader|foreword|afterword|pr[eé]fa[cz]|postfa|pr[oó]log|introdu[ckz]"
    r"|[pf]h?otogra|übersetz|sprecher|vorwort|nachwort|einleitung|tradu|trad\.|lecteur|lectrice|lettore|lektor"
    r"|vertal|voorwoord|verteller|översätt|uppläsare|tłum|przekład|перев|иллюстр|предисл|чтец"
)
_HELPER = re.compile(rf"{_HELPS}|{_HELPING}", re.I)
_WRITES = r"(?:author|autor(?:in|a|e)?|auteur|editor|herausgeber(?:in)?|автор)\b"
# "Ann Lee - foreword" and "Ann Lee, translator" are read as "Ann Lee (foreword)".
_ROLE_AFTER = re.compile(
    rf"(?:\s[-–—]|[–—,])\s*((?:{_HELPS})\w*|{_WRITES})(?=\s*(?:$|[,;/|&]|and )|\t(?!by\b|von\b))", re.I
)
_BY = r"(?:by|von|par|por|da|di|de|door|av|af)\b"
# All who are named after these words helped.
_HELPED_BY = re.compile(
    rf"(?<![(\[\w])(?:with an? |mit einem |avec une |con )?(?:(?:(?:{_HELPS})\w*|read|performed|gelesen"
    rf"|gesprochen|lu|raconté|leído|letto|lido|voorgelezen|uppläst|inläst)(?: (?:and|from the) \w+)?\s+{_BY}"
    rf"|(?:{_HELPS})\w*\s*:|czyta\b|читает\b|(?:朗读|朗讀|演播|朗読|ナレーター)\s*[:：])[\s:]*",
    re.I,
)
_WRITTEN_AND = re.compile(r"^\s*(?:written|edited) (?:and|&) \w+ by\b", re.I)
_WRITTEN_BY = re.compile(r"\bwritten by\b", re.I)
_BRACKETED = re.compile(r"[(（\[［【〔]([^()（）\[\]［］【】〔〕]*)[)）\]］】〕]")
_SEPARATOR = re.compile(
    r"[\t;；、/／|，&]|,(?!\s*(?:Jr|Sr|II|Inc|Ltd|Ph\.?D|M\.?D)\b)| (?:and|with|und|et|en|och|и) "
    r"|(?<=\w) [ye] (?=[A-ZÁ]\w+ \w)"
)
# One comma, with a lone word on one side of it: "Le Guin, Ursula K." or "Tolkien, John Ronald Reuel".
_WORD = r"[^\s,;/|&]+"
_NAMES = rf"(?![a-z]){_WORD}(?: (?![a-z]){_WORD}){{0,2}}"
_INVERTED = re.compile(
    rf"\s*(?:[a-z]+ )*(?:{_WORD}, (?:{_WORD}|{_NAMES})|{_NAMES}, (?![a-z]|Editor\b){_WORD})(?: \w\.?)*\s*"
)
_LEAD_IN = re.compile(
    r"^(?:(?:written |edited )?by|von|de|di|par|por|door|av|af)(?:\s*:\s*|\s+(?=[^a-z])|$)", re.I
)
_PREAMBLE = re.compile(r"^(?:[Ww]ritten )?[Bb]y (?=[A-Z])|^[^()]{0,40}?\b(?:by|von|de|di|par|door)\t")
_TRAILER = re.compile(r"\s*(?:等人?|ほか|외|et al\.?|u\.a\.|e\.a\.)$")
_NOT_A_NAME = re.compile(
    r"(?:and|with|und|et|en|y|e|i|a|och|и|\d+ .*|more\b.*|see .*|"
    r"follow|eds?\.|hrsg\.|autor|authors?|auteur|editor|更多.*|.?[关關]注|追蹤)$",
    re.I,
)
_HAN_NAMES = re.compile(r"[㐀-鿿]{2,4}(?: [㐀-鿿]{2,4})+")


def people_of(text: str, locale: Locale) -> list[str]:
    """Those who wrote it. Translators and illustrators count only where no one else is named."""
    writers: list[str] = []
    helpers: list[str] = []
    own, *others = _HELPED_BY.split(_ROLE_AFTER.sub(r" (\1)", _WRITTEN_AND.sub("", text)))
    credits = _credits(_PREAMBLE.sub("", own))
    for other in others:
        helping, *writing = _WRITTEN_BY.split(other)
        credits += [(helping, True), *((names, False) for names in writing)]
    for credit, helped in credits:
        (helpers if helped else writers).extend(_names(credit, locale))
    return list(dict.fromkeys(writers or helpers))


def _credits(text: str) -> list[tuple[str, bool]]:
    """Stretches of names, each with whether it is of helpers. A role in brackets is of one name alone."""
    credits, start = [], 0
    for bracket in _BRACKETED.finditer(text):
        before = text[start : bracket.start()].rstrip()
        if _HELPER.search(bracket[1]):
            last = max((separator.end() for separator in _SEPARATOR.finditer(before)), default=0)
            credits += [*_by_role(before[:last]), (before[last:], True)]
        else:
            credits += _by_role(before)
        start = bracket.end()
    return credits + _by_role(text[start:])


def _by_role(text: str) -> list[tuple[str, bool]]:
    credits, start = [], 0
    for role in _ROLE.finditer(text):
        unmarked, _, own = text[start : role.start()].rpartition(" / ")
        credits += [(unmarked, False), (own, bool(role["helping"]))]
        start = role.end()
    return credits or [(text, False)]


def _names(credit: str, locale: Locale) -> list[str]:
    parts = [
        name
        for piece in re.split("[\t;]", credit)
        for name in (
            [piece] if _INVERTED.fullmatch(piece) and not has_han(piece) else _SEPARATOR.split(piece)
        )
    ]
    names = []
    for part in parts:
        name = _TRAILER.sub("", _LEAD_IN.sub("", part.strip(" :：,-–—·•"))).strip()
        names += name.split() if locale.language != "ja" and _HAN_NAMES.fullmatch(name) else [name]
    return [name for name in names if _could_be_name(name)]


def _could_be_name(name: str) -> bool:
    fits = 1 < len(name) <= MAX_NAME_LENGTH and len(name.split()) <= MAX_NAME_WORDS
    return (
        fits
        and any(map(str.isalpha, name))
        and not _NOT_A_NAME.match(name)
        and not re.search("[:：。]", name)
    )
