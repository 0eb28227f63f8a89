"""Result pages as trees. parsel loads only when one is read: every command imports the engines."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from parsel import Selector


def parsed(markup: str) -> "Selector":
    from parsel import Selector

    return Selector(markup, type="html")
