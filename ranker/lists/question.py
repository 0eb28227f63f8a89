"""What is known of a question's lists before any is judged."""

from copy import copy
from functools import cached_property

import numpy as np

from extractor.lists.kinds import NAMES_IT, heading_terms, heads, kind_match, kind_terms, plural_head
from extractor.lists.parts import SEPARATOR
from extractor.page import Indices, Mask
from ranker.arrays import TINY, Floats, greatest
from ranker.lists.list_graph import FULL_SEEDS, ListGraph
from ranker.spelling import is_filler, shapes_of, wordings_of

Features = dict[str, Floats]

# The size principle: seeds are drawn from a list with a chance that falls with this power of its size, taken
# as at least so many. It is multiplied by `MISSING_SEED` for each that it lacks.
SIZE_POWER, LEAST_SIZE, MISSING_SEED = 1.5, 10, 0.01
# A heading that names the kind multiplies a list's weight by e to this power.
NAMED = 4
# A page's title says less of one of its lists than that list's own heading does.
TITLE_SHARE = 0.7
# A heading with only the kind's last word fits no better than this.
MENTIONED = 0.35
# What is left of the fit of a heading that has the kind's only word in passing.
IN_PASSING = 0.5
MAX_COMPARED = 30
# A list repeats its names if it has this many entries for each.
REPEATING = 1.15
# Past the first openness lists may be samples, and from the second they surely are.
SAMPLES, SURELY_SAMPLES = 0.4, 0.65
# One site's kind may be that open if more than the first number of witnesses hold all the seeds. Two
# seeds meet so many times more often by chance than three do.
TOGETHER, BY_CHANCE = (2, 6), 4
# A menu's word is a name if it stands in alphabetical order with so many on each side.
IN_ORDER = 2


class Question:
    """`kind` is what the user calls the seeds' kind, and `fit` how well each list's headings name it."""

    def __init__(self, graph: ListGraph, kind: str) -> None:
        self.graph, self._kind, found = graph, kind, graph.found
        self.shape, self.wording = shapes_of(found.names), wordings_of(found.names)
        self.is_filler: Mask = np.fromiter(map(is_filler, found.names), np.bool_, graph.size) & ~graph.is_seed
        self.is_filler[_in_order(graph, self.is_filler)] = False
        self.is_numbered: Floats = np.array([1.0 * one.is_numbered for one in found.lists])
        # Words before the kind's last may set it apart from a wider kind.
        self.is_narrowed = bool(kind and kind_terms(kind)[0])
        self.fit: Floats = np.zeros(len(found.lists))
        if kind:
            titles = (found.titles[found.page_of(number)] for number in range(len(found.lists)))
            said = [(one.heading, title) for one, title in zip(found.lists, titles, strict=True)]
            self.fit[:] = [max(self._fit(own), TITLE_SHARE * self._fit(title)) for own, title in said]
        self.likelihood: Floats = (
            graph.sizes.clip(LEAST_SIZE) ** -SIZE_POWER
            * MISSING_SEED**graph.lacking
            * np.exp(NAMED * self.fit**2)
            * graph.is_seeded
        )

    def _fit(self, text: str) -> float:
        """A single word also turns up in headings that are about other things."""
        return kind_match(self._kind, text) * (
            1 if self.is_narrowed or heads(self._kind, text) else IN_PASSING
        )

    @cached_property
    def is_section(self) -> Mask:
        """Whether one of a list's two nearest headings is the kind's name, with or without its last word."""
        names = {frozenset(kind_terms(self._kind)[0]), heading_terms(self._kind)}
        nearest = (one.heading.split(SEPARATOR)[:2] for one in self.graph.found.lists)
        return np.array([not names.isdisjoint(map(heading_terms, own)) for own in nearest])

    @property
    def is_kind_unseen(self) -> bool:
        """Whether a kind was given, and heads no list with the seeds. One that narrows must plainly do so."""
        if self.is_narrowed:
            return not (self.fit * (self.graph.lacking == 0) >= NAMES_IT).any()
        return bool(self._kind) and not (self.fit * self.graph.is_seeded >= MENTIONED).any()

    @property
    def is_kind_absent(self) -> bool:
        """Whether a kind was given, and no heading or title names it, or has a word of it over the seeds."""
        return bool(self._kind) and not (self.fit[self.graph.is_seeded].any() or self.fit.max() > NAMES_IT)

    @property
    def kind_heading(self) -> str:
        """Of the headings and titles of the lists with most seeds, the one that names the kind best."""
        fit, found = self.fit * (self.graph.lacking == 0), self.graph.found
        if not fit.any():
            return ""
        best = int(fit.argmax())
        return max(found.lists[best].heading, found.titles[found.page_of(best)], key=self._fit)

    @property
    def outside_kind(self) -> Mask:
        """The one seed that no list under a narrow kind's name holds, if several hold all the others."""
        graph = self.graph
        if not self.is_narrowed:
            return np.zeros_like(graph.is_seed)
        is_named = (self.fit >= NAMES_IT) & graph.is_seeded
        outside: Mask = graph.is_seed & graph.is_listed & (graph.over_members(is_named) == 0)
        hold_the_rest = np.unique(graph.witness[is_named & (graph.seeds_held >= graph.most - 1)])
        return outside & (outside.sum() == 1 and len(hold_the_rest) > 1)

    def within(self, allowed: Floats) -> "Question":
        """The same, where the seeds are not drawn from the lists of which little is allowed."""
        question = copy(self)
        question.likelihood = self.likelihood * (allowed > 0.5)
        for name, member in vars(Question).items():
            if isinstance(member, cached_property):
                vars(question).pop(name, None)
        return question

    def mean(self, values: np.ndarray) -> Floats:
        """For each list, the mean of the values of its names besides the seeds."""
        graph = self.graph
        return graph.over_lists(values * ~graph.is_seed) / graph.others

    @cached_property
    def leaders(self) -> Indices:
        """The likeliest list of each witness that has the seeds, and the likeliest of those first."""
        order = np.argsort(-self.likelihood, kind="stable")[: np.count_nonzero(self.likelihood)]
        return order[np.sort(np.unique(self.graph.witness[order], return_index=True)[1])][:MAX_COMPARED]

    @cached_property
    def attesting(self) -> Floats:
        """For each entity, how many sites have it in a list that is about as likely as any."""
        graph = self.graph
        is_likely = (self.likelihood > self.likelihood.max() / 2) & self.is_varied
        # Of a site's lists, one speaks.
        lists = np.flatnonzero(is_likely)[np.unique(graph.site[is_likely], return_index=True)[1]]
        return graph.over_members(np.isin(np.arange(len(is_likely)), lists))

    @cached_property
    def sites(self) -> int:
        """On how many sites the leaders are."""
        return max(1, self.graph.found.count_hosts(self.leaders.tolist()))

    @property
    def across_sites(self) -> float:
        """Sites give one kind more or less fully, while two lists of one site are seldom of one kind."""
        return 1 - 1 / self.sites

    @cached_property
    def is_varied(self) -> bool:
        """Whether the lists come from several hosts."""
        return self.graph.found.count_hosts(range(len(self.graph.sizes))) > 1

    @cached_property
    def pages(self) -> int:
        found = self.graph.found
        return len({found.sources[witness.pages[0]] for witness in found.witnesses if witness.pages})

    @cached_property
    def column(self) -> Floats:
        """Whether a list is a table's column with the seeds. That says most where there are few pages."""
        witnesses = map(self.graph.found.witnesses.__getitem__, self.graph.witness.tolist())
        is_column = np.array([witness.structure == "table" for witness in witnesses])
        column: Floats = is_column * (self.graph.lacking == 0) / self.pages
        return column

    def openness_features(self) -> dict[str, float]:
        """Lists of US states are all alike. Those of singers are samples, and differ."""
        # That one sample is headed by the kind's name does not make it whole.
        weights = np.sqrt(self.likelihood * np.exp(-NAMED * self.fit**2))[self.leaders]
        weights /= weights.sum() + TINY
        shared = self.graph.shared_names(self.leaders)
        sizes = np.diag(shared)
        alike = shared / (sizes[:, None] + sizes - shared + TINY)
        np.fill_diagonal(alike, 0)
        spread, agreement = 1 - weights @ weights, weights @ alike @ weights
        one_site = 1.0 * (not self.is_varied)
        return {
            "agreement": agreement,
            "disagreement": spread - agreement,
            "one_site": one_site,
            "size_on_one_site": one_site * weights @ np.log(self.graph.sizes[self.leaders]),
            "named_on_one_site": one_site * (self.fit * self.graph.is_seeded).max() ** 2,
            "repeats": weights @ (self.repeats[self.leaders] > REPEATING),
            "one_page": 1 / self.pages,
            "numbered": weights @ self.is_numbered[self.leaders],
        }

    @cached_property
    def greatest_openness(self) -> float:
        """One site's lists are taken for samples only if several hold all the seeds. Else those may have met
        by chance, in lists that differ because they are of different things. Nor are they where a heading
        names the narrow kind that the user gave.
        """
        graph = self.graph
        if self.is_varied:
            return 1.0
        if self.is_narrowed and not self.is_kind_unseen:
            return SAMPLES
        is_full = (graph.seeds_held >= min(FULL_SEEDS, graph.is_seed.sum())) & (self.likelihood > 0)
        witnesses = len(np.unique(graph.witness[is_full])) / BY_CHANCE ** max(0, FULL_SEEDS - graph.most)
        return float(np.interp(witnesses, TOGETHER, (SAMPLES, 1)))

    def sampling(self, openness: float) -> float:
        """How surely one site's lists are all samples, as its tables of venues are of cities."""
        return float(np.interp(openness, (SAMPLES, SURELY_SAMPLES), (0, 1))) * (not self.is_varied)

    @cached_property
    def repeats(self) -> Floats:
        """How often each list gives a name."""
        repeats: Floats = np.divide([len(one.spellings) for one in self.graph.found.lists], self.graph.sizes)
        return repeats

    @cached_property
    def looseness(self) -> Floats:
        """The log of how much larger each list is than its witness's smallest with as many seeds."""
        graph = self.graph
        group = np.unique(graph.witness * (graph.most + 1) + graph.seeds_held, return_inverse=True)[1]
        smallest = graph.sizes.max() - greatest(group, graph.sizes.max() - graph.sizes, len(group))[group]
        looseness: Floats = np.log((graph.sizes + 5) / (smallest + 5)) * graph.is_seeded
        return looseness

    @cached_property
    def is_of_other_kind(self) -> Mask:
        """Whether a list stands beside or around the seeds' section, under the name of another kind."""
        graph, lists = self.graph, self.graph.found.lists
        is_tight = (graph.lacking == 0) & (self.looseness == 0)
        plurals = [plural_head(one.heading.partition(SEPARATOR)[0]) for one in lists]
        tight = {(lists[n].witness, plurals[n]) for n in np.flatnonzero(is_tight).tolist() if plurals[n]}
        is_own = np.array([(one.witness, head) in tight for one, head in zip(lists, plurals, strict=True)])
        is_headed = np.array(list(map(bool, plurals))) & ~graph.is_seeded
        is_mixed = np.array([one.kinds > 1 for one in lists])
        is_near = np.isin(graph.witness, [witness for witness, _ in tight])
        is_other: Mask = is_near & ~is_tight & ~is_own & (is_headed | is_mixed)
        return is_other

    @cached_property
    def commoner(self) -> Floats:
        """For a list without the seeds, the log of how many more witnesses list its names than those.

        Agreement says that lists are of some kind. Were it the seeds' kind, some would hold the seeds.
        """
        graph = self.graph
        has_seeds = greatest(graph.claim, graph.is_seeded[graph.lists], len(graph.claimed)) > 0
        seeded = len(np.unique(graph.witness[graph.is_seeded]))
        commoner: Floats = self.mean(np.log((graph.over_claims(~has_seeds) + 0.5) / (seeded + 1)).clip(0))
        return commoner * ~graph.is_seeded

    @cached_property
    def unlike(self) -> Floats:
        """For each list, the two greatest shares of it that are marked up otherwise than its anchors."""
        lists = self.graph.found.lists
        return np.array([one.unlike for one in lists]).T


def _in_order(graph: ListGraph, names: Mask) -> list[int]:
    """Those of these that a list with the seeds sorts among its others, as "all" is among functions."""
    found = []
    for edge in np.flatnonzero(names[graph.members] & graph.is_seeded[graph.lists]).tolist():
        number, around = graph.lists[edge], slice(edge - IN_ORDER, edge + IN_ORDER + 1)
        if graph.starts[number] <= around.start and around.stop <= graph.starts[number + 1]:
            keys = [graph.found.keys[entity] for entity in graph.members[around]]
            found += [int(graph.members[edge])] * (keys == sorted(keys))
    return found
