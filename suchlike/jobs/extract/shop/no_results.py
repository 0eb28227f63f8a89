"""Whether a page of search results says, where a visitor can read it, that it found nothing."""

import re
from bisect import bisect_left

from extractor.no_results import EMPTY_SEARCH
from extractor.page import Mask
from extractor.parsed import ParsedPage
from extractor.records.values.money import price_spans

# Such words in a question, a condition, or a sentence about the basket or reviews are not about this search.
_BESIDE_THE_POINT = re.compile(
    r"^(?!.*(?:you mean|是不是|是否)).*[?？]$|^if\b|^如果|"
    r"\b(?:in|to) (?:your|the) (?:shopping )?(?:cart|basket|bag|wish ?list)|"
    r"\bno reviews|购物车|評論|评论|评价",
    re.I,
)
# No sentence that matters here is longer.
MAX_SENTENCE = 200
# As many prices are a list of goods.
MIN_GOODS = 3


def says_nothing(page: ParsedPage, part: Mask) -> bool:
    """Takes out of the `part` each hidden element that says so, with the suggestions that it holds."""
    stream = page.stream
    if not _says_so(page.texts(part)):
        return False
    # Inner ones first: a page may be hidden as a whole until its scripts have run.
    for element in reversed(page.hidden_elements):
        if _says_so([stream.fragments[n] for n in stream.fragments_in(element) if part[stream.positions[n]]]):
            part[element : stream.ends[element]] = False
    # A link's words are a title or a filter.
    return _says_so(page.texts(part & ~stream.tree.within(stream.by_tag("a", "select"))))


def _says_so(texts: list[str]) -> bool:
    """The words may span several tags, but their sentence ends with the last of those."""
    text = "\n".join(texts).lower()
    said = list(EMPTY_SEARCH.finditer(text.replace("\n", " ")))
    prices = [start for start, _ in (price_spans(text) if said else ()) if text[start - 1 : start] in "\n"]
    for words in said:
        before = re.split(r"[\n.!?。！？] ?", text[max(0, words.start() - MAX_SENTENCE) : words.start()])[-1]
        after = re.split(r"[\n.!,。！，]|(?<=[?？])", text[words.end() : words.end() + MAX_SENTENCE])[0]
        # Suggestions follow such words. Below the goods they are about something else, or about "results".
        is_below = "result" not in words[0] and bisect_left(prices, words.start()) >= MIN_GOODS
        if not (is_below or _BESIDE_THE_POINT.search(before + words[0] + after)):
            return True
    return False
