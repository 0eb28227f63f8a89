"""Templates in which everything from a page or a user is text, in English or Chinese."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import BinaryIO
from urllib.parse import unquote

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from suchlike.exports.formats import as_text
from suchlike.exports.terminal import printable

LANGUAGES = {"en": "English", "zh": "中文"}
_LINK = re.compile(r"https?://[^\s/\\]", re.IGNORECASE)


@cache
def environment(language: str = "en") -> Environment:
    """`_` translates a phrase, and fills in its `{name}` parts."""
    phrases = (
        {}
        if language == "en"
        else tomllib.loads(files(__package__).joinpath(f"{language}.toml").read_text("utf-8"))
    )

    def translated(phrase: str, **parts: object) -> str:
        text: str = phrases.get(phrase, phrase)
        return text.format(**parts) if parts else text

    templates = Environment(
        loader=ChoiceLoader([PackageLoader("suchlike.html"), PackageLoader("suchlike.web")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    templates.globals["_"] = translated
    templates.globals["language"] = language
    templates.tests["link"] = lambda text: isinstance(text, str) and bool(_LINK.match(text))
    templates.filters["unquote"] = unquote
    templates.filters["number"] = "{:,}".format
    return templates


def write_page(template: str, file: BinaryIO, **values: object) -> None:
    with as_text(file) as text:
        text.writelines(environment().get_template(template).generate(**values))


def _shown(value: object) -> object:
    if isinstance(value, str) and not isinstance(value, Markup):
        return printable(value)
    return "" if value is None else value
