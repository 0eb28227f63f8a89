"""A record's category, from the trail of links that leads to its page."""

import re
from collections import Counter
from collections.abc import Iterator

from extractor.records.candidates import Candidate, Stage
from extractor.records.metadata import Thing
from extractor.records.titles import Echoes, letters
from extractor.records.values.kinds import path_of
from extractor.stream import Stream

DECLARED, NAMED, ARROWED = 0.8, 0.8, 0.6
MAX_FRAGMENTS, MAX_STEP = 30, 80
# An element with more fragments than this is a part of the page, though it be called a trail.
MAX_WITH_MENUS = 500

# A filter says how many records it leaves. A trail does so for its last step at most.
_COUNT = re.compile(r"(?<=\S) ?[(（](?!(?:19|20)\d\d\W)\d[\d,.]*[)）]$")
_TRAIL = re.compile("crumb|ariane|pathway")
_ARROWS = re.compile(r"[\t\n](?:>|>>|›|»|＞|→|->)(?=[\t\n ])")
_NOT_A_STEP = re.compile(
    r"home(?: ?page)?|all products|start(?:seite|pagina|sida)?|accueil|"
    r"in[ií]cio|hem|hjem|forside|etusivu|strona główna|úvod|"
    r"главная|anasayfa|top|ホーム|トップ(?:ページ)?|홈|.{0,6}[首主][页頁]|(?:you are|sie sind|vous êtes) .*|"
    r".{0,4}位置.*|.*[导導][航览覽]|(?:back|zurück|retour|volver|terug)\b.*",
    re.I,
)


def declared(things: list[Thing], title: str, echoes: Echoes) -> Iterator[Candidate]:
    for thing in things:
        if "breadcrumblist" in thing.types:
            items = thing.properties.get("itemlistelement")
            steps = (
                [Thing(item) for item in items if isinstance(item, dict)] if isinstance(items, list) else []
            )
            steps.sort(key=lambda step: "".join(step.texts("position")).zfill(3))
            names = [step.name or "".join(step.texts("item.name")[:1]) for step in steps]
            yield from _trail("\t".join(names), title, echoes, "metadata", DECLARED)


def shown(stream: Stream, title: str, echoes: Echoes) -> Iterator[Candidate]:
    done = 0
    for element in stream.page.by_attribute("rumb", "riane", "athway"):
        if element < done or len(stream.fragments_in(element)) > MAX_WITH_MENUS:
            continue
        own = _without_menus(stream, element) if _TRAIL.search(stream.names(element)) else []
        if 1 < len(own) <= MAX_FRAGMENTS:
            done = stream.ends[element]
            yield from _trail(stream.inner_text(own, apart=True), title, echoes, "layout", NAMED, own[0])
    done = 0
    for arrow in _ARROWS.finditer(stream.text):
        at = stream.at(arrow.start() + 1)
        if at < done or not at or stream.link(at - 1) is None:
            continue
        line = stream.line_of(at)
        span = (
            line
            if len(line) > 2
            else next((s for e in stream.ancestors(at, 3) if len(s := stream.fragments_in(e)) > 3), line)
        )
        done = span.stop
        arrows = sum(stream.fragments[n][0] in ">›»＞→-" for n in span[:MAX_FRAGMENTS])
        if 2 < len(span) <= MAX_FRAGMENTS and at < span.stop - 1 and len(span) <= 2 * arrows + 3:
            yield from _trail(stream.inner_text(span, apart=True), title, echoes, "layout", ARROWED, span[0])


def _without_menus(stream: Stream, trail: int) -> list[int]:
    """The trail's fragments. A step may open a list of its siblings or of filters, which are no steps."""
    tags, fragments = stream.page.tags, stream.fragments_in(trail)
    items = Counter(stream.parents[n] for n in range(trail, stream.ends[trail]) if tags[n] == "li")
    lists = [stream.fragments_in(parent) for parent, count in items.items() if count > 1 and parent > trail]
    # The trail's own list comes before any link.
    first = next((n for n in fragments if stream.link(n)), fragments.stop)
    menus = [span for span in lists if span.start > first and not _is_the_trail(stream, first, span)]
    return [n for n in fragments if not any(n in menu for menu in menus)]


def _is_the_trail(stream: Stream, first: int, span: range) -> bool:
    """Whether only a link to the home page, or back, comes before this list."""
    return span.start == first + 1 and bool(_NOT_A_STEP.fullmatch(stream.fragments[first]))


def _trail(
    text: str, title: str, echoes: Echoes, stage: Stage, confidence: float, at: int | None = None
) -> Iterator[Candidate]:
    steps = path_of(text)
    if sum(bool(_COUNT.search(step)) for step in steps) > 1:
        return
    steps = [_COUNT.sub("", step) for step in steps]
    while steps and (_NOT_A_STEP.fullmatch(steps[0]) or echoes.is_site(steps[0])):
        del steps[0]
    own = letters(title)
    for number, step in enumerate(steps):
        named = letters(step)
        # The last step may be the title without its colour or size.
        shortened = step[-1] in ".…" or len(named) > 0.7 * len(own) or (step == steps[-1] and " " in step)
        if own and (named.startswith(own) or (own.startswith(named) and shortened)):
            del steps[number:]
            break
    if steps and max(map(len, steps)) <= MAX_STEP and any(map(str.isalpha, steps[-1])):
        yield Candidate(steps, text.replace("\t", " "), stage, confidence, at)
