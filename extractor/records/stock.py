"""Whether a thing can be bought, by what its page says and by its buy button."""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum

from extractor.phrases import Phrases, lowered, plain_phrases
from extractor.records.buttons import Control, notifies
from extractor.records.candidates import Candidate
from extractor.records.pack import Field
from extractor.records.rules import MAX_UNMARKED, ON_ITS_OWN
from extractor.records.scorer import Proposal
from extractor.stream import Stream

IN_STOCK, OUT_OF_STOCK = "InStock", "OutOfStock"
# A notice further than this many fragments from the title and the button is about something else.
NOTICE_REACH = 40
# Words of stock with less confidence than this are a small part of a sentence: an eighth or less.
IN_A_SENTENCE = 0.54 * ON_ITS_OWN
# A notice that names "this product" may be a sentence of this length.
MAX_NOTICE = 200
# As many words name what is "not available". More are a sentence, which may well be about the record.
MAX_SUBJECT = 3
# A script may enable a button once a size is chosen, so a dead one says less than a live one.
LIVE, DEAD = 1.0, 0.6

_CALLED_OUT = re.compile(r"(?:^| )(?:out-?_?of-?_?stock|sold-?_?out|unavailable)(?: |$)")
_OPTION = re.compile(
    r"(?<![a-z])(?:sizes|variants|swatch\w*|colou?rs|options|stores|branches)(?![a-z])|"
    r"(?:^| )(?:size|variant|option)(?: |$|[-_]*(?:item|list|option|select|picker|button))"
)
# These turn "in stock" into its opposite.
_NOT_NOW = plain_phrases(
    "not,no,soon,when,back,again,expected,due,will,"
    "nicht,kein,bald,wieder,pas,plus,bientôt,de nouveau,pronto,volverá,"
    "próximamente,cuando,non,presto,tornerà,não,breve,niet,"
    "binnenkort,weer,nie,wkrótce,není,brzy,inte,ikke,snart,"
    "не,нет,скоро,没,非现货,时通知,暂无,即将有,即将到,即将现"
)
_NONE_LEFT = re.compile(r"(?<![\d.,])0 ?[^\W\d]")
_NO = re.compile(r":? ?(?:0 ?[^\W\d]{0,6}|no|nein|non|нет|否|无)\.?", re.I)
_SIZE = re.compile(r"(?:size )?(?:x{0,3}[sl]|m|\dxl)\W*", re.I)
# Anything may be "not available", and only goods are sold out.
_OF_ANYTHING = re.compile("availab|verfügbar|disponi|beschikbaar|dostęp|dostup|reserved")
_PADDING = re.compile(
    r"\b(?:sorry|currently|temporarily|now|is|it|item|product|book|title|leider|derzeit|zurzeit|momentan"
    r"|aktuell|artikel|produkt|actuellement|temporairement|produit|article|actualmente|temporalmente"
    r"|producto|produto|attualmente|momentaneamente|prodotto|momenteel|tijdelijk|chwilowo|временно|товар)\b"
    r"|抱歉|[暂暫][时時]?|目前|商品|已"
)
_QUALIFIED = re.compile(r" (?:for|in|with|to|on|für|pour|en|para|per)\b")
_HEADINGS = frozenset(["h2", "h3", "h4"])
_CALLED_STOCK = re.compile(r"stock|availab|inventory")
_PRICE_BADGE = re.compile(r"price[-_]+badge")
_CALLED_SOLD = re.compile(r"sold-?_?out|out-?_?of-?_?stock")
_THIS_THING = plain_phrases(
    "this item,this product,this book,this title,this article,this listing,this selection,this model,"
    "this variant,this option,dieser artikel,dieses produkt,"
    "ce produit,cet article,este producto,este artículo,este produto,questo prodotto,questo articolo,"
    "dit product,dit artikel,ten produkt,этот товар,该商品,此商品,本商品,商品已,宝贝已,该产品,この商品"
)
# As in "This model replaces the Mk I, which has been discontinued."
_OTHER_CLAUSE = re.compile(r"\b(?:which|replaces|succeeds|successor)\b")


class Firmness(IntEnum):
    """How surely a notice that the thing cannot be bought is meant, and is shown."""

    IN_PASSING = 0
    # It may be of one size, or one of a template's notices for every state, which a stylesheet hides.
    DOUBTFUL = 1
    PLAIN = 2
    LABELLED = 3


# What is left of a notice when both the button and the metadata say otherwise.
_AGAINST_METADATA = {Firmness.DOUBTFUL: Firmness.IN_PASSING, Firmness.PLAIN: Firmness.DOUBTFUL}


def is_stock(field: Field) -> bool:
    return {IN_STOCK, OUT_OF_STOCK} <= field.choices.keys()


class StockPhrases:
    """The words and labels of a field of stock."""

    def __init__(self, field: Field, words: Phrases[str]) -> None:
        self._words, self._labels = words, set(field.labels)

    def as_meant(self, stream: Stream, found: Iterable[Candidate]) -> Iterator[Candidate]:
        """What they mean where they stand. "Back in stock soon" is out of stock, and "Size chart not
        available" says nothing.
        """
        for one in found:
            at, clause = one.at or 0, re.split(r"[.,!(]| - ", lowered(one.raw))[0]
            if (
                len(stream.fragments[at]) > MAX_UNMARKED
                and one.raw == stream.fragments[at]
                and not _is_of_this_thing(stream, at)
            ):
                continue
            if one.value == IN_STOCK and (any(_NOT_NOW.find(clause)) or self._is_denied(stream, at)):
                yield one._replace(value=OUT_OF_STOCK)
            elif not (_is_an_idle_badge(stream, at) or self._has_another_subject(stream, at)):
                yield one

    def says_sold_out(self, button: Control) -> bool:
        """Some buttons hold a text for each state, and the first is the one shown."""
        first = next(self._words.find(lowered(button.text)), None)
        return bool(first and not first.start and OUT_OF_STOCK in self._words.meanings[first.key])

    def firmness(self, stream: Stream, notice: Candidate) -> Firmness:
        at = notice.at or 0
        if notice.stage == "layout":
            # Only its element's name tells. With a number, it is the time that an order will take.
            return Firmness.IN_PASSING if any(map(str.isdigit, notice.raw)) else Firmness.DOUBTFUL
        subject, _, rest = self._parts(stream, at)
        if notice.confidence > ON_ITS_OWN or subject in self._labels:
            return Firmness.LABELLED
        qualified = _QUALIFIED.match(rest)
        if _is_of_this_thing(stream, at) and not qualified:
            return Firmness.PLAIN
        if notice.confidence <= IN_A_SENTENCE or notifies(notice.raw):
            return Firmness.IN_PASSING
        names = [stream.names(e) for e in stream.ancestors(at, 2)]
        shown = not names[0] or any(map(_CALLED_STOCK.search, names))
        return Firmness.PLAIN if shown and not (subject or qualified) else Firmness.DOUBTFUL

    def _is_denied(self, stream: Stream, at: int) -> bool:
        """As in "0 in stock", or where the words are the label of a 0 or a "No"."""
        rest = self._parts(stream, at)[2].strip()
        labels = rest == ":" or (not rest and stream.page.tags[stream.owners[at]] in ("th", "dt"))
        answer = stream.fragments[at + 1] if labels and at + 1 < len(stream) else rest
        return bool(_NONE_LEFT.match(re.split("[:：] ?", stream.fragments[at])[-1]) or _NO.fullmatch(answer))

    def _has_another_subject(self, stream: Stream, at: int) -> bool:
        subject, words, _ = self._parts(stream, at)
        return (
            0 < len(subject.split()) <= MAX_SUBJECT
            and bool(_OF_ANYTHING.search(words))
            and not (subject in self._labels or _is_of_this_thing(stream, at))
        )

    def _parts(self, stream: Stream, at: int) -> tuple[str, str, str]:
        """The label or other words before a fragment's words of stock, those words, and the rest."""
        text = lowered(stream.fragments[at])
        if not (hit := min(self._words.find(text), key=lambda one: len(one.key) == 1, default=None)):
            return "", "", ""
        lead = text[: hit.start]
        if at and not lead.strip(": "):
            before = lowered(stream.fragments[at - 1])
            heads = stream.page.tags[stream.owners[at - 1]] in ("th", "dt") or before in self._labels
            icon = "icon" in stream.names(stream.owners[at - 1])
            heads = heads or (
                stream.lines[at - 1] == stream.lines[at] and not icon and not any(map(str.isdigit, before))
            )
            lead = before if heads or ":" in lead or before.endswith(":") else ""
        return " ".join(re.findall(r"[^\W\d]+", _PADDING.sub(" ", lead))), hit.key, text[hit.stop :]


def called_out(stream: Stream) -> Iterator[Candidate]:
    """Notices in any language, by the names of their elements."""
    for element in stream.page.by_attribute("stock", "sold", "unavailable"):
        named = (
            _CALLED_OUT.search(stream.names(element)) and 0 < len(inside := stream.fragments_in(element)) <= 2
        )
        if named and not _is_an_idle_badge(stream, inside[0]):
            yield Candidate(OUT_OF_STOCK, stream.inner_text(inside), "layout", 0.5, inside[0])


def is_of_option(stream: Stream, at: int) -> bool:
    """Whether it is said of one size, colour or branch."""
    return bool(at and _SIZE.fullmatch(stream.fragments[at - 1])) or any(
        stream.page.tags[e] in ("label", "option") or _OPTION.search(stream.names(e))
        for e in stream.ancestors(at, 3)
    )


def judged(
    stream: Stream, said: list[Proposal], button: Control | None, anchor: int, phrases: StockPhrases
) -> list[Proposal]:
    """What is said of stock, in the light of the button and of each other.

    Many shops leave the button enabled when they have none, so a notice outweighs it. Where the notice
    is doubtful and nothing else speaks, both lose and the stock is unknown.
    """
    centres = [anchor, *([button.at] if button else [])]
    near = []
    for one, features in said:
        if one.at is not None:
            features["of_option"] = is_of_option(stream, one.at)
            if not (features["of_option"] or features["margin"]):
                near += [one] * (min(abs(one.at - n) for n in centres) <= NOTICE_REACH)
    notices = [one for one in near if one.value == OUT_OF_STOCK]
    live = bool(button and button.live and not phrases.says_sold_out(button))
    live = live and not any(button and one.at == button.at for one in notices)
    firmness = _firmest(stream, notices, button, phrases)
    if live and (denials := [one for one in near if one.value == IN_STOCK]):
        # Side by side, the two are a template's notices for both states, and the button tells which is shown.
        apart = all(_is_parted(stream, one.at, other.at) for one in notices for other in denials)
        contested = apart or firmness == Firmness.LABELLED
        firmness = min(firmness, Firmness.DOUBTFUL if contested else Firmness.IN_PASSING)
    elif live and any(one.value == IN_STOCK and one.at is None for one, _ in said):
        firmness = _AGAINST_METADATA.get(firmness, firmness)
    if button:
        shown = Candidate(IN_STOCK if live else OUT_OF_STOCK, button.text, "layout", 0, button.at)
        said = [*said, Proposal(shown, {})]
    for one, features in said:
        if button and one.value == shown.value and not (live and firmness > Firmness.IN_PASSING):
            features["control"] = LIVE if live else DEAD
        if one.value == IN_STOCK:
            features["against_notice"] = firmness > Firmness.IN_PASSING if live else bool(notices)
        elif one.value == OUT_OF_STOCK and one.at is not None:
            features["against_button"] = live and firmness < Firmness.PLAIN
    return said


def _firmest(
    stream: Stream, notices: list[Candidate], button: Control | None, phrases: StockPhrases
) -> Firmness:
    """One under a heading that follows the button may be about an accessory."""
    firmest = Firmness.IN_PASSING
    for one in notices:
        firmness = phrases.firmness(stream, one)
        later = button and button.at < (one.at or 0) and _is_parted(stream, button.at, one.at)
        firmest = max(firmest, Firmness.DOUBTFUL if later and firmness == Firmness.PLAIN else firmness)
    return firmest


def _is_parted(stream: Stream, one: int | None, other: int | None) -> bool:
    """Whether a heading stands between two fragments."""
    start, stop = sorted((one or 0, other or 0))
    return not _HEADINGS.isdisjoint(stream.page.tags[stream.owners[n]] for n in range(start + 1, stop))


def _is_of_this_thing(stream: Stream, at: int) -> bool:
    text = lowered(stream.fragments[at])
    return any(_THIS_THING.find(text)) and not _OTHER_CLAUSE.search(text)


def _is_an_idle_badge(stream: Stream, at: int) -> bool:
    """A price's box holds all its badges, and shows "Sold out" only while it is called so itself."""
    names = [stream.names(e) for e in stream.ancestors(at, 5)]
    badges = [n for n, own in enumerate(names) if _PRICE_BADGE.search(own)]
    return bool(badges) and not any(map(_CALLED_SOLD.search, names[badges[-1] + 1 :]))
