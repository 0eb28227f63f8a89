"""Templates in which everything from a page or a user is text, in English or Chinese."""

import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from extractor.messages import translated
from suchlike.formats.writing.html.notes import worded
from suchlike.formats.writing.html.translations import gettext_of
from suchlike.formats.writing.terminal import printable

LANGUAGES = {"en": "English", "zh": "中文"}
_HERE = Path(__file__).parent
_LINK = re.compile(r"https?://[^\s/\\]", re.IGNORECASE)
_ACRONYMS = {"isbn", "sku", "gtin", "mpn", "url"}
_STOCK = {"InStock": "in stock", "OutOfStock": "sold out"}


@cache
def environment(language: str = "en", *folders: Path) -> Environment:
    """`_` translates a phrase, and fills in its `{name}` parts. `folders` hold further templates.

    The filters `said`, `cause`, `note`, `field` and `value` word what comes from the rest of the program.
    """
    gettext = gettext_of(language)

    def phrase(msgid: str, **parts: object) -> str:
        return gettext(msgid).format(**parts) if parts else gettext(msgid)

    def field(name: str) -> str:
        plain = name.upper() if name in _ACRONYMS else name[:1].upper() + name[1:].replace("_", " ")
        return own if (own := gettext(name)) != name else plain

    templates = Environment(
        loader=FileSystemLoader([_HERE / "templates", *folders]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    templates.globals["_"] = phrase
    templates.globals["language"] = language
    templates.tests["link"] = lambda text: isinstance(text, str) and bool(_LINK.match(text))
    templates.filters["unquote"] = unquote
    templates.filters["number"] = "{:,}".format
    templates.filters["said"] = lambda text: translated(text, gettext)
    templates.filters["cause"] = lambda text: ": ".join(map(gettext, text.split(": ")))
    templates.filters["note"] = lambda text: worded(text, gettext)
    templates.filters["field"] = field
    templates.filters["value"] = lambda cell: gettext(_STOCK[cell]) if cell in _STOCK else cell
    return templates


def _shown(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value)
    return "" if value is None else value
