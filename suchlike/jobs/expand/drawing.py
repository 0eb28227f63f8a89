"""As much of the graph of seeds, pages, structures and candidates as can be read, in four columns."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import mean
from urllib.parse import unquote

from rich.cells import cell_len, set_cell_size

from extractor.lists.findings import PageFindings
from extractor.names import fold
from suchlike.jobs.expand.request import ExpandRequest
from suchlike.store import Store
from suchlike.store.runs import Run

SEEDS, PAGES, LISTS_OF_A_PAGE, ACCEPTED, REJECTED = 8, 5, 2, 10, 3
# The pages are chosen from the first that hold this many names between them, so that a large run draws fast.
NAMES_READ = 20_000
# Each column's left edge and width, and the height of a row.
COLUMNS = {"seed": (0, 130), "page": (190, 220), "structure": (470, 110), "candidate": (700, 160)}
ROW, CELL = 32, 7.5

# A page, and for each of its best lists the size and the drawn rows in it.
PageLists = tuple[PageFindings, list[tuple[int, set[int]]]]


@dataclass(frozen=True)
class Node:
    kind: str
    label: str
    whole: str
    x: int
    y: float
    width: int
    rejected: bool = False


@dataclass(frozen=True)
class Drawing:
    nodes: list[Node]
    edges: list[tuple[Node, Node]]
    height: int


def drawing_of(store: Store, run: Run) -> Drawing | None:
    """Names from all down the list, and the first rejected, with the pages and lists that give them."""
    cut, seeds = store.rows.count(run, only_accepted=True), ExpandRequest.of(run).seeds[:SEEDS]
    first = min(len(seeds), cut)
    spread = {first + (cut - first) * step // ACCEPTED for step in range(ACCEPTED)}
    rows = store.rows.at(run, {*spread, *range(cut, cut + REJECTED)})
    row_of = {fold(name): n for n, row in enumerate(rows) for name in (row["name"], *row["aliases"])}
    found = map(PageFindings.from_json, store.findings.scan(run.id))
    if not (pages := _best_pages(found, row_of)):
        return None
    lists = [(at, size, held) for at, (_, own) in enumerate(pages) for size, held in own]
    # A name stands level with its lists, which keeps the lines from crossing.
    levels = {n: mean(at for at, one in enumerate(lists) if n in one[2]) for one in lists for n in one[2]}
    named = sorted(levels, key=lambda n: (not rows[n]["accepted"], levels[n], n))
    height = ROW * max(len(seeds), len(lists), len(named))

    def column(kind: str, labels: list[str], rejected: Iterable[int] = ()) -> list[Node]:
        (x, width), out = COLUMNS[kind], set(rejected)
        return [
            Node(
                kind,
                _fitted(label, width),
                label,
                x,
                round(height * (n + 0.5) / len(labels)),
                width,
                n in out,
            )
            for n, label in enumerate(labels)
        ]

    seed_nodes = column("seed", seeds)
    page_nodes = column("page", [_short(page.source) for page, _ in pages])
    list_nodes = column("structure", [str(size) for _, size, _ in lists])
    left_out = (at for at, n in enumerate(named) if not rows[n]["accepted"])
    name_nodes = dict(
        zip(named, column("candidate", [rows[n]["name"] for n in named], left_out), strict=True)
    )
    edges = [
        (seed, node)
        for node, (page, _) in zip(page_nodes, pages, strict=True)
        for seed in seed_nodes
        if fold(seed.whole) in page.seeds
    ]
    for node, (at, _, held) in zip(list_nodes, lists, strict=True):
        edges += [(page_nodes[at], node), *((node, name_nodes[n]) for n in sorted(held))]
    return Drawing([*seed_nodes, *page_nodes, *list_nodes, *name_nodes.values()], edges, height)


def _best_pages(found: Iterable[PageFindings], row_of: dict[str, int]) -> list[PageLists]:
    """Pages that add names or sites go first."""
    pages, read = [], 0
    for page in found:
        if read > NAMES_READ:
            break
        read += sum(len(one.names) for one in page.lists)
        held = (
            (len(one.names), {row_of[k] for k in map(fold, one.names[:NAMES_READ]) if k in row_of})
            for one in page.lists
        )
        ranked = sorted(held, key=lambda one: (-len(one[1]), one[0]))
        lists = ranked[:1] + [one for one in ranked[1:] if one[1] - ranked[0][1]]
        pages.append((page, lists[:LISTS_OF_A_PAGE]))
    chosen: list[PageLists] = []
    drawn: Counter[int | str] = Counter()
    while pages and len(chosen) < PAGES:
        worth = [
            (1 + len(page.seeds))
            * sum(0.3 ** drawn[n] for _, held in lists for n in held)
            / (1 + drawn[page.site])
            for page, lists in pages
        ]
        chosen.append(best := pages.pop(worth.index(max(worth))))
        drawn.update([best[0].site, *(n for _, held in best[1] for n in held)])
    return chosen


def _short(source: str) -> str:
    """A URL without its scheme, or the end of a path."""
    scheme, _, rest = source.partition("://")
    return unquote(rest).removeprefix("www.") if rest else "/".join(scheme.split("/")[-2:])


def _fitted(label: str, width: int) -> str:
    cells = int(width / CELL) - 1
    return label if cell_len(label) <= cells else set_cell_size(label, cells - 1).rstrip() + "…"
