"""What a page says of itself for machines: JSON-LD, microdata, meta tags and the state of its scripts."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any
from urllib.parse import urljoin, urlsplit

from extractor.embedded import MAX_DEPTH, objects_in, values_in
from extractor.names import fold, tidy
from extractor.parsed import ParsedPage
from extractor.records.nodes import Node, each, nodes, text_of
from extractor.records.state import as_product, from_variations
from extractor.records.variants import ADDRESSED, VariantHints, grouped, with_one_offer
from extractor.stream import Stream

# The longest text of a microdata property, in fragments. Longer ones are descriptions.
_MAX_PROPERTY = 20
# A group, its variant, the offer, its price and the kind of that.
_DEPTH = 5
_ARTICLES = frozenset(["article", "newsarticle", "blogposting", "scholarlyarticle"])
_STATE = re.compile(r"(?:[nN]ame|title)[\"']?\s*:")
_NAMES = ("name", "title", "productName", "product_name", "displayName")
_FORM = "Form"
_VARIATIONS = "data-product_variations"
_JSON_COMMENT = re.compile(r"^\s*//.*$", re.M)


@dataclass(frozen=True)
class Thing:
    """An object whose keys are in lower case. One from microdata has an `element`."""

    properties: dict[str, Any]
    element: int | None = None

    @property
    def is_loose(self) -> bool:
        """Whether these are properties of no object, or an offer of nothing: the page's own, presumably."""
        return self.types <= {"offer", "aggregateoffer"}

    @property
    def is_addressed(self) -> bool:
        """Whether it stands as the one of its variants that the page's address names."""
        return bool(self.properties.get(ADDRESSED))

    @property
    def is_a_form(self) -> bool:
        """Whether these are the variations that the page's order form lets a buyer choose from."""
        return _FORM in self.properties

    @cached_property
    def types(self) -> set[str]:
        return {re.split("[/:]", text.rstrip("/"))[-1].lower() for text in self.texts("@type")}

    @cached_property
    def name(self) -> str:
        return next(iter(self.texts("name") or self.texts("title")), "")

    def texts(self, path: str) -> list[str]:
        """The values at a path such as offers.price. An object stands for its name."""
        values = [self.properties]
        for key in path.lower().split("."):
            values = [one for value in values if isinstance(value, dict) for one in each(value.get(key))]
        return [text for text in map(text_of, values) if text]


class Metadata:
    def __init__(self, parsed: ParsedPage, head: "PageHead") -> None:
        self._parsed, stream = parsed, parsed.stream
        self._stream, self._hints = stream, VariantHints(stream, head.source, head.address)
        declared = [*self._linked_data(), *self._microdata(), *self._variations()]
        self.things = [
            Thing(with_one_offer(node, self._hints), one.element)
            for one, node in zip(declared, grouped([one.properties for one in declared]), strict=True)
            if node is not None
        ]
        self.tags: dict[str, list[str]] = {}
        for element in stream.by_tag("meta"):
            name = stream.page.attribute(element, "property") or stream.page.attribute(element, "name")
            if name and (content := tidy(stream.page.attribute(element, "content"))):
                self.tags.setdefault(name.lower(), []).append(content)

    def tag(self, name: str) -> str:
        return self.tags.get(name, [""])[0]

    @property
    def is_article(self) -> bool:
        """Blogging software says so of any page, a shop's too."""
        return self.tag("og:type") == "article" or self.declares_an_article

    @property
    def declares_an_article(self) -> bool:
        return any(thing.types & _ARTICLES for thing in self.things)

    def texts(self, path: str, things: list[Thing]) -> list[str]:
        """What these things have at a path or, for a name such as og:title, what the meta tags say."""
        if ":" in path:
            return self.tags.get(path.lower(), [])
        return [text for thing in things for text in thing.texts(path)]

    def state_called(self, title: str) -> list[Thing]:
        """The first few objects in the page's scripts that bear this name."""
        return list(islice(self._state_called(title), 5))

    def _state_called(self, title: str) -> Iterator[Thing]:
        wanted, word = fold(title), max(re.findall(r"\w+", title), key=len, default="")
        # Most scripts are code, and parsing is slow. A word of the title tells which are worth it.
        spellings = {word.lower(), json.dumps(word)[1:-1].lower()}
        for attributes, script in self._parsed.scripts:
            if "ld+json" in attributes or not any(map(script.lower().__contains__, spellings)):
                continue
            values = objects_in(script) if _STATE.search(script) else ()
            for found in (one for value in values for one in _objects(value)):
                name = next((found[key] for key in _NAMES if isinstance(found.get(key), str)), "")
                if name and fold(text_of(name) if "&" in name else name) == wanted:
                    product = as_product(_Copier({}).copy(found), self._hints)
                    yield Thing(with_one_offer(product, self._hints))

    def _linked_data(self) -> Iterator[Thing]:
        blocks = [_JSON_COMMENT.sub("", text) for text in self._parsed.linked_data]
        found = [node for block in blocks for node in objects_in(block)]
        for key in ("@graph", "mainEntity"):
            found += [inner for node in found if isinstance(node, dict) for inner in each(node.get(key))]
        found = [node for node in found if isinstance(node, dict)]
        by_id = {node["@id"]: node for node in found if isinstance(node.get("@id"), str) and len(node) > 1}
        copier = _Copier(by_id)
        return (Thing(copier.copy(node)) for node in found if "@type" in node)

    def _microdata(self) -> Iterator[Thing]:
        stream, page = self._stream, self._stream.page
        loose: dict[str, Any] = {}
        things, scopes = [Thing(loose)], [(len(page.tags), loose)]
        for element in stream.page.by_attribute(" item"):
            while scopes[-1][0] < element:
                scopes.pop()
            names, holder = page.attribute(element, "itemprop").lower().split(), scopes[-1][1]
            value: Any
            if " itemscope" in page.attributes[element] or " itemtype" in page.attributes[element]:
                value = {"@type": page.attribute(element, "itemtype").split()}
                scopes.append((stream.ends[element], value))
                if not names or holder is loose or "mainentity" in names or "breadcrumb" in names:
                    things.append(Thing(value, element))
            else:
                value = self._property(element) if names else ""
            for name in names:
                holder.setdefault(name, []).append(value)
        return iter(things)

    def _variations(self) -> Iterator[Thing]:
        for form in self._stream.page.by_attribute(_VARIATIONS):
            data = next(values_in(self._stream.page.attribute(form, _VARIATIONS)), None)
            if members := from_variations(nodes(data)):
                yield Thing({"hasvariant": members, _FORM: True}, form)

    def _property(self, element: int) -> str:
        stream, page = self._stream, self._stream.page
        given = page.attribute(element, "content") or page.attribute(element, "datetime")
        if not given and page.tags[element] in ("data", "meter"):
            given = page.attribute(element, "value")
        if given or page.tags[element] == "link" or "schema.org/" in page.attribute(element, "href"):
            return given or page.attribute(element, "href")
        fragments = stream.fragments_in(element)
        return stream.inner_text(fragments) if len(fragments) <= _MAX_PROPERTY else ""


class PageHead:
    """What any page has: a title, a language and an address."""

    def __init__(self, stream: Stream, source: str) -> None:
        self._stream, self.source = stream, source if "://" in source else ""
        titles = stream.by_tag("title")
        self.title = stream.inner_text(stream.fragments_in(titles[0])) if titles else ""
        self.language = stream.page.attribute(0, "lang") or stream.page.attribute(0, "xml:lang")

    @cached_property
    def address(self) -> str:
        """The page's own URL. A saved page may tell it in a canonical link."""
        page = self._stream.page
        for element in self._stream.by_tag("link", "meta"):
            own = 'rel="canonical"' in page.attributes[element] or '="og:url"' in page.attributes[element]
            if url := own and (page.attribute(element, "href") or page.attribute(element, "content")):
                with suppress(ValueError):
                    return urljoin(self.source, url)
        return self.source

    def resolved(self, link: str) -> str | None:
        """A link as an http(s) URL. On a saved page that does not tell its address, it stays as written."""
        with suppress(ValueError):
            url = urljoin(self._base, link).partition("#")[0]
            return url if urlsplit(url).scheme in ("http", "https", "") else None
        return None

    @cached_property
    def _base(self) -> str:
        declared = next((self._stream.page.attribute(e, "href") for e in self._stream.by_tag("base")), "")
        return urljoin(self.source or self.address, declared)


class _Copier:
    """Copies with keys in lower case, and with the nodes that are referred to in their places."""

    def __init__(self, by_id: dict[str, Any]) -> None:
        self._by_id = by_id
        self._copies: dict[tuple[int, int], Node] = {}

    def copy(self, value: Any, depth: int = _DEPTH) -> Any:
        if isinstance(value, list):
            return [self.copy(one, depth) for one in value if not isinstance(one, list)]
        if not isinstance(value, dict):
            return value
        if value.keys() <= {"@id", "@type"} and isinstance(value.get("@id"), str):
            value = self._by_id.get(value["@id"], value)
        if depth and (id(value), depth) not in self._copies:
            self._copies[id(value), depth] = {k.lower(): self.copy(v, depth - 1) for k, v in value.items()}
        return self._copies.get((id(value), depth))


def _objects(value: Any, depth: int = MAX_DEPTH) -> Iterator[dict[str, Any]]:
    level = [value]
    for _ in range(depth):
        yield from (one for one in level if isinstance(one, dict))
        inner = (one.values() if isinstance(one, dict) else one for one in level)
        if not (level := [one for values in inner for one in values if isinstance(one, dict | list)]):
            return
