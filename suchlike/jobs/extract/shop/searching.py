"""A shop's own search: its form, and which links of its answer are results."""

import re
from collections.abc import Iterator
from contextlib import suppress
from urllib.parse import quote, urlencode, urljoin

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import resolve_encoding

from suchlike.engine.collect.actions import is_action
from suchlike.engine.collect.targets import is_on_site

SEARCH = re.compile(
    r"search|such|recherch|busca|busque|cerca|zoek|szukaj|hled|s[öø]k|поиск|"
    r"搜|検索|검색|find|query|keyword",
    re.I,
)
_NOTHING = re.compile(
    r"\b(?:no|0|zero) (?:search |matching )?(?:results?|match(?:es)?|hits)\b|"
    r"nothing (?:was )?(?:found|match)|"
    r"\b(?:no|0) \w+ (?:were |was )?(?:found|match)|\bno matching|(?:not|n.t) (?:find|match|return) any|"
    r"\b(?:keine|0) (?:\w+ )?(?:treffer|(?:such)?ergebnis|\w+ gefunden)|nichts gefunden|"
    r"aucun (?:résultat|produit)|sin resultados|no se (?:han )?encontr|nessun (?:risultato|prodotto)|"
    r"nenhum resultado|geen (?:resultaten|producten)|brak wyników|не найдено|[没沒]有找到|未找到|找不到|"
    r"見つかりません|결과가 없",
    re.I,
)
_SUGGESTED = re.compile(
    r"(?:may|might) (?:also )?like|recommend|popular|best.?sell|also (?:bought|viewed)|recently viewed|"
    r"trending|featured|empfehl|beliebt|aimerez|populaires|recomend|рекоменд|推[荐薦]|猜你|おすすめ|추천",
    re.I,
)
_TEMPLATE = re.compile(r'"(?:target|urlTemplate)"\s*:\s*"([^"{]{1,500})\{\w+\}([^"{]{0,500})"')
_BOX_NAMES = ("q", "s", "k", "kw", "wd", "term", "text")
MAX_HEADING = 60


def search_urls(tree: LexborHTMLParser, url: str, charset: str, queries: list[str]) -> list[str]:
    """What a browser would ask for. Only a GET to the shop itself counts."""
    for urls in _ways(tree, url, charset, queries):
        if all(is_on_site(one, url) and not is_action(one.partition("?")[0]) for one in urls):
            return urls
    return []


def _ways(tree: LexborHTMLParser, url: str, charset: str, queries: list[str]) -> Iterator[list[str]]:
    for form in tree.css("form"):
        own = form.attributes
        if (own.get("method") or "get").lower() != "get" or not (box := _box(form)):
            continue
        encoding = resolve_encoding((own.get("accept-charset") or "").split(" ")[0] or charset) or "utf-8"
        fields = dict(_fields(form))
        with suppress(ValueError):
            action = re.split("[?#]", urljoin(url, own.get("action") or ""))[0]
            yield [
                f"{action}?{urlencode(fields | {box: query}, encoding=encoding, errors='xmlcharrefreplace')}"
                for query in queries
            ]
    for script in tree.css('script[type="application/ld+json"]'):
        if "SearchAction" in (text := script.text().replace("\\/", "/")) and (one := _TEMPLATE.search(text)):
            with suppress(ValueError):
                yield [urljoin(url, one[1] + quote(query, safe="") + one[2]) for query in queries]


def _box(form: LexborNode) -> str | None:
    inputs = [(one.attributes, (one.attributes.get("type") or "text").lower()) for one in form.css("input")]
    if any(kind in ("password", "email") for _, kind in inputs):
        return None
    boxes = [(own, kind) for own, kind in inputs if kind in ("text", "search") and own.get("name")]
    for own, _ in boxes:
        if own["name"] in _BOX_NAMES or SEARCH.search(" ".join(filter(None, own.values()))):
            return own["name"]
    return boxes[0][0]["name"] if len(boxes) == 1 and SEARCH.search(form.html or "") else None


def _fields(form: LexborNode) -> Iterator[tuple[str, str]]:
    for node in form.css("input[name]:not([disabled]), select[name]:not([disabled])"):
        own = node.attributes
        if node.tag == "select":
            if option := node.css_first("option[selected]") or node.css_first("option"):
                yield own["name"] or "", option.attributes.get("value", option.text()) or ""
        elif (own.get("type") or "text").lower() in ("hidden", "text") or "checked" in own:
            yield own["name"] or "", own.get("value") or ""


def keep_results(tree: LexborHTMLParser, queries: list[str]) -> bool:
    """Take recommendations out of a page of results. Return whether it may have found anything."""
    for node in tree.css("h2, h3, h4, h5"):
        text = node.text().strip().lower()
        is_own = node.css_first("a") or any(query.lower() in text for query in queries)
        if len(text) <= MAX_HEADING and _SUGGESTED.search(text) and not is_own:
            while (after := node.next) is not None and after.tag != node.tag:
                after.decompose(recursive=False)
    return not _NOTHING.search(" ".join(tree.body.text(separator=" ").split()) if tree.body else "")
