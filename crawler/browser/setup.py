"""Whether pages can be rendered here. Importing this imports neither Scrapy nor Playwright."""

import shutil
from importlib.util import find_spec

NEEDS_BROWSER = "needs a browser"
REMEDY = "Pages built by scripts need `pip install 'suchlike[browser]'` and a Chromium on PATH."

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")


def find_chromium() -> str | None:
    """The program's path, if Playwright is there to drive it."""
    return next(filter(None, map(shutil.which, _PROGRAMS)), None) if find_spec("playwright") else None
