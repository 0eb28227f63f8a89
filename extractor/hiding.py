"""The parts of a page that its markup or its own styles hide."""

import re
from collections.abc import Iterator
from contextlib import suppress

from selectolax.lexbor import SelectolaxError

from extractor.caching import cached_by_text
from extractor.page import Page, attribute_in
from extractor.stream import Stream

# Conditions that a script decides count too, since the markup holds both branches.
_CONDITIONS = (" v-if=", " v-else=", " v-show=", " x-show=", " ng-if=", " ng-show=")
_MARKED = re.compile(
    rf' hidden=| aria-hidden="true"| role="listbox"|{"|".join(_CONDITIONS)}|'
    r' class="(?:(?:[^"]*\s)?(?:hidden|hide|is-hidden|d-none|invisible)[\s"]|[^"]*--hidden")'
)
_HIDING = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.I)
_SHOWING = re.compile(r"display\s*:(?!\s*none)", re.I)
# As in "hidden md:block" and "d-none d-md-block".
_ON_WIDE_SCREENS = re.compile(r"\b(?:sm|md|lg|xl)[:-](?:block|flex|grid|inline|table)")
# A selector and its block. Rules within an at-rule, such as @media, are passed over.
_CSS_RULE = re.compile(r"@[^{};]*+\{(?:[^{}]*+\{[^{}]*+\})*+|([^{};@]++)\{([^{}]*+)\}|[^{};@]++")
_BRACKETED = re.compile(r"\([^()]*+\)|\[[^\[\]]*+\]|/\*[^*]*+\*/")
_CLASS_OR_ID = re.compile(r"[.#]([\w-]++)(?!\\)")
_CLASSES_AND_IDS = re.compile(rb' (?:class|id)="([^"]*)')


def hidden_in(stream: Stream) -> list[int]:
    """The hidden elements, in order. A page may be hidden as a whole until its scripts have run."""
    tags, attributes = stream.page.tags, stream.page.attributes
    named = stream.page.by_attribute(
        "hid", "HID", "none", "None", "NONE", "invisible", "listbox", *_CONDITIONS
    )
    marked = [
        *(e for e in named if _MARKED.search(attributes[e])),
        *(e for e in stream.by_tag("noscript", "dialog") if ' open="' not in attributes[e]),
        *_hidden_by_rules(stream),
    ]
    hidden = {e for e in marked if not _is_shown_again(attributes[e])}
    hidden.update(e for e in named if _HIDING.search(attribute_in(attributes[e], "style")))
    return sorted(e for e in hidden if tags[e] not in ("html", "body"))


def _is_shown_again(attributes: str) -> bool:
    style, classes = attribute_in(attributes, "style"), attribute_in(attributes, "class")
    return bool(_SHOWING.search(style) or _ON_WIDE_SCREENS.search(classes))


def _hidden_by_rules(stream: Stream) -> list[int]:
    page, matched = stream.page, set[int]()
    for selector in _hiding_selectors(page):
        with suppress(SelectolaxError):
            matched.update(node.mem_id for node in page.dom.css(selector))
    if not matched:
        return []
    # The DOM has its elements in the order of their tags, but not those within templates.
    in_template = stream.tree.within(stream.by_tag("template"))[stream.tree.parent]
    opening = stream.tree.named([tag for tag in page.tag_names if tag[0] != "/"])
    positions = (opening & ~in_template).nonzero()[0].tolist()
    return [e for e, node in zip(positions, page.dom.css("*"), strict=False) if node.mem_id in matched]


def _hiding_selectors(page: Page) -> Iterator[str]:
    """Of the page's own styles, but for what another rule shows again, as `.empty.active` does `.empty`."""
    sheets = [_selectors_in(style.text()) for style in page.styles]
    showing = " ".join(own for _, own in sheets)
    hiding = _matchable(page, [selector for own, _ in sheets for selector in own])
    return (selector for selector in hiding if selector.strip() not in showing)


@cached_by_text
def _selectors_in(sheet: str) -> tuple[list[str], str]:
    """Those of the rules that hide, and in one text those of the rules that show."""
    rules = [
        (selector, block)
        for selector, block in _CSS_RULE.findall(sheet)
        if "display" in (lower := block.lower()) or "visibility" in lower
    ]
    showing = " ".join(selector for selector, block in rules if _SHOWING.search(block))
    return [selector for selector, block in rules if _HIDING.search(block)], showing


def _matchable(page: Page, selectors: list[str]) -> Iterator[str]:
    """Each selector costs a walk through the tree, and most name a class or an id that the page lacks."""
    written = _CLASSES_AND_IDS.findall(page.joined_attributes[0]) if selectors else []
    names = set(b" ".join(written).decode().lower().split())
    for selector in selectors:
        plain = _BRACKETED.sub("", selector.lower())
        if "(" in plain or any(names.issuperset(_CLASS_OR_ID.findall(one)) for one in plain.split(",")):
            yield selector
