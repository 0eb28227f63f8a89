"""The gettext catalogs.

The English one rewords what names a flag or a command, which a page has no use for.
"""

import io
from collections.abc import Callable
from functools import cache
from gettext import GNUTranslations
from pathlib import Path

from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

CATALOGS = Path(__file__).with_name("catalogs")


@cache
def gettext_of(language: str) -> Callable[[str], str]:
    """Compiled on first use, so that no build step can be forgotten."""
    with (CATALOGS / f"{language}.po").open("rb") as file:
        write_mo(compiled := io.BytesIO(), read_po(file))
    gettext = GNUTranslations(io.BytesIO(compiled.getvalue())).gettext
    # The empty msgid would give the catalog's header.
    return lambda msgid: msgid and gettext(msgid)
