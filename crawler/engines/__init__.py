"""Search engines: what to ask each one, and how to read its answer. Importing this does not import Scrapy."""

from collections.abc import Mapping

from crawler.engines.baidu import Baidu
from crawler.engines.base import Engine
from crawler.engines.bing import Bing
from crawler.engines.brave import Brave
from crawler.engines.duckduckgo import DuckDuckGo
from crawler.engines.searxng import SearXNG
from crawler.engines.wikipedia import Wikipedia
from crawler.engines.yahoo import Yahoo

__all__ = ["NAMES", "Engine", "create", "default_names"]

_ENGINES: dict[str, type[Engine]] = {
    engine.name: engine for engine in (SearXNG, Brave, DuckDuckGo, Wikipedia, Baidu, Yahoo, Bing)
}
_ENABLED_BY = {"searxng": "SUCHLIKE_SEARXNG_URL", "brave": "SUCHLIKE_BRAVE_KEY"}

NAMES: tuple[str, ...] = tuple(_ENGINES)


def default_names(environ: Mapping[str, str]) -> list[str]:
    """The engines to use when the user names none."""
    configured = [name for name, variable in _ENABLED_BY.items() if environ.get(variable, "").strip()]
    return configured or ["duckduckgo", "wikipedia"]


def create(name: str, environ: Mapping[str, str]) -> Engine:
    """Set up an engine, or raise ValueError with a message for the user."""
    if name not in _ENGINES:
        raise ValueError(f"unknown search engine {name!r}; choose from {', '.join(NAMES)}")
    return _ENGINES[name](environ)
