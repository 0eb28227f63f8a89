"""Shells: pages that are empty until their scripts have run."""

import re
from collections.abc import Iterator
from typing import Any

from extractor.embedded import objects_in, values_in
from extractor.no_results import EMPTY_LIST
from extractor.parsed import ParsedPage
from extractor.records.values.money import price_spans

# Room for a heading, "Loading" and a plea for JavaScript, but not for a list or a paragraph or two.
MAX_TEXTS = 4
MAX_CHARACTERS = 200
MAX_PLACEHOLDER = 40
# No header and footer have this many paragraphs and cells, so most pages need not be parsed.
MAX_BLOCKS = 60
# So many characters are read first, from where the content seems to begin.
START = 8000
# Fewer names in a script are more likely its settings than its content.
MIN_NAMES = 5

_NOSCRIPT = re.compile(r"<(/?)noscript", re.I)
_CONTAINERS = frozenset({"div", "section", "article", "ul", "ol", "table", "tbody"})
_DATA_TYPE = re.compile(r"""\btype\s*=\s*["']?(?!module|[\w/-]*(?:java|ecma)script)\w""", re.I)
_OFFER_KEY = re.compile(r"price|^offers$|^variants$|^hasvariant$|^isbn", re.I)
_NAME_KEY = re.compile(r"(?:name|title)$", re.I)


def is_shell(markup: str) -> bool:
    """Whether the page has scripts and a place for them to fill, but next to no content and no data."""
    if markup.count("</p>") + markup.count("</td>") > MAX_BLOCKS:
        return False
    # What is content in the start of a page is so in the whole, and an ordinary page soon has enough.
    stop = max(markup.find("<body"), markup.find("<h1"), markup.find("<main")) + START
    if stop < len(markup) and scant_text(markup[:stop]) is None:
        return False
    page = _as_scripts_find_it(markup)
    if all(_DATA_TYPE.search(attributes) for attributes, _ in page.scripts):
        return False
    if _scant(page) is None or not (_is_blank(page) or _has_mount(page)):
        return False
    if EMPTY_LIST.search(" ".join(page.texts(page.content & page.visible)).lower()):
        return False
    return not (
        page.stream.page.by_attribute('price:amount"') or any(_has_data(text) for _, text in page.scripts)
    )


def scant_text(markup: str) -> list[str] | None:
    """The few words that a page shows between its header and footer, or None if it has real content."""
    return _scant(_as_scripts_find_it(markup))


def _as_scripts_find_it(markup: str) -> ParsedPage:
    # The parser would move the words of a noscript in the head to the body.
    return ParsedPage(_NOSCRIPT.sub(r"<\1template", markup))


def _scant(page: ParsedPage) -> list[str] | None:
    stream, content, texts = page.stream, page.fragments(page.content), page.texts(page.content)
    if len(texts) > MAX_TEXTS or sum(map(len, texts)) > MAX_CHARACTERS or price_spans(" ".join(texts)):
        return None
    links = [e for e in stream.by_tag("a") if page.content[e] and ' href="' in stream.page.attributes[e]]
    items = [e for e in stream.by_tag("li", "td") if page.content[e]][: MAX_TEXTS + 1]
    is_list = sum(bool(_size(page, content, item)) for item in items) > 1
    return None if len(links) > MAX_TEXTS or is_list else texts


def _is_blank(page: ParsedPage) -> bool:
    return not page.fragments(~page.stream.tree.within(page.stream.by_tag("head", "template", "svg")))


def _has_mount(page: ParsedPage) -> bool:
    """An element that a script can find, with at most a placeholder in it."""
    stream, content = page.stream, page.fragments(page.content)
    custom = [tag for tag in stream.page.tag_names if "-" in tag and tag[0] != "/"]
    mounts = [
        *stream.by_tag("main", *custom),
        *filter(stream.page.attributes.__getitem__, stream.by_tag(*_CONTAINERS)),
    ]
    return any(page.content[mount] and _size(page, content, mount) <= MAX_PLACEHOLDER for mount in mounts)


def _size(page: ParsedPage, content: list[int], element: int) -> int:
    """How many characters it holds of these few fragments."""
    own = page.stream.fragments_in(element)
    return sum(len(page.stream.fragments[n]) for n in content if n in own)


def _has_data(script: str) -> bool:
    return any(
        _is_offer(part) if isinstance(part, dict) else sum(map(_is_name, part)) >= MIN_NAMES
        for read in (values_in, objects_in)
        for value in read(script)
        for part in _parts(value)
    )


def _parts(value: Any) -> Iterator[dict[str, Any] | list[Any]]:
    waiting = [value]
    while waiting:
        if isinstance(part := waiting.pop(), dict | list):
            yield part
            waiting.extend(part.values() if isinstance(part, dict) else part)


def _is_offer(node: dict[str, Any]) -> bool:
    """Labels for translation have such keys too, but no figures."""
    return any(map(_NAME_KEY.search, node)) and any(
        _OFFER_KEY.search(key) and re.search(r"\d", str(value)) for key, value in node.items()
    )


def _is_name(value: Any) -> bool:
    """Not an identifier, a path or a language code."""
    if isinstance(value, dict):
        return any(
            _NAME_KEY.search(key) and isinstance(one, str) and _is_name(one) for key, one in value.items()
        )
    return isinstance(value, str) and value[:1].isalpha() and not value[0].islower()
