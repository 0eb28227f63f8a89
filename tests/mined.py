"""Written pages, mined and ranked as a run would."""

from extractor.lists.anchors import Anchors
from extractor.lists.findings import PageFindings
from extractor.lists.mining import mine
from extractor.lists.parts import parts_of
from extractor.names import in_both_scripts
from ranker.lists.attributes import Attributes
from ranker.lists.found_lists import FoundLists
from ranker.lists.ranking import Ranking


def anchors(seeds, trusted=(), alone=()):
    return Anchors({seed: in_both_scripts(seed) for seed in seeds}, trusted, alone)


def findings(markup, source="page", site=""):
    page = mine(markup)
    return PageFindings(source, site, page.lists, page.title, page.base, page.prints)


def parts(markup, seeds):
    wanted = anchors(seeds)
    return [part for one in mine(markup, figures=wanted.are_figures).lists for part in parts_of(one, wanted)]


def attributes(markup, seeds, source="page", site=""):
    """Of each name that has any."""
    pages = [findings(markup, source, site)]
    rows = list((ranking := Ranking(FoundLists(pages, anchors(seeds)))).rows())
    said = Attributes(ranking.found, ranking.graph.entity, rows, pages)
    return {
        row.names[0]: {label: value for label, (value, _) in own.items()}
        for row in rows
        if (own := said.of(row.entity))
    }
