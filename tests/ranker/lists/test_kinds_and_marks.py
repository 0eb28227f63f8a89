"""What is not there, narrower and wider kinds, and how far a mark reaches."""

import random

from hypothesis import given
from hypothesis import strategies as st

from extractor.names import keys_of
from ranker.lists.corrections import Corrections
from ranker.lists.found_lists import FoundLists
from ranker.lists.ranking import Ranking
from tests.mined import anchors, findings
from tests.ranker.lists.scenes import CHAIN, FRUIT, LAPTOPS, PHONES, STATES, evidence, sites
from tests.ranker.lists.test_expansion import accepted, page, ranked

WEST = ["Utah", "Idaho", "Nevada", "Oregon", "Alaska", "Hawaii", "Arizona", "Montana"]
ALL = sorted({*STATES, *WEST, *CHAIN})
ATLAS = [f"<h2>Western states</h2>{page(WEST)}", *(f"<h2>States</h2>{page(ALL[::step])}" for step in (1, -1))]
webs = st.lists(st.lists(st.sampled_from(CHAIN[2:]), min_size=4, unique=True), min_size=1, max_size=6)


def test_seeds_that_share_no_list_accept_nothing_else():
    ranking = ranked(
        ["Ohio", "Pear", "Beagle"], page(STATES), page(STATES[::-1]), f"<h2>Fruit</h2>{page(FRUIT)}"
    )
    assert (set(accepted(ranking)), ranking.judgement.has_evidence, ranking.completeness) == (
        {"Ohio", "Pear"},
        False,
        None,
    )
    assert list(ranking.lone_seeds())[1] == ("Pear", "Fruit", ["Apple", "Plum", "Mango", "Lemon"])


def test_the_kind_narrows():
    atlas = [*ATLAS, *(f"<h2>States</h2>{page(ALL[start:])}" for start in (1, 2, 3))]
    assert set(accepted(ranked(WEST[:2], *atlas, kind="western states"))) == set(WEST)


def test_the_wider_kind_is_offered_by_its_heading_and_can_be_chosen():
    senses = ranked(WEST[:3], *ATLAS).senses
    described = list(map(senses.described, range(2)))
    assert [(own[0], relation) for own, (_, relation) in zip(described, senses.offered, strict=True)] == [
        (["Western states"], "sense"),
        (["States"], "wider"),
    ]
    for (_, members, _), wanted in zip(described, (WEST, ALL), strict=True):
        chosen = Corrections(sense=frozenset(keys_of(members)))
        assert set(accepted(ranked(WEST[:3], *ATLAS, corrections=chosen))) == set(wanted)


def test_a_chosen_sense_lets_none_of_the_other_through():
    both = sorted({*LAPTOPS, *PHONES, *CHAIN})
    pages = sites(LAPTOPS, LAPTOPS, PHONES, PHONES, PHONES, both)
    chosen = Corrections(sense=frozenset(keys_of(LAPTOPS[3:])))
    assert set(accepted(Ranking(evidence(pages, LAPTOPS[:2], [], chosen)))) == set(LAPTOPS)


def test_the_pages_of_one_unnamed_site_do_not_confirm_each_other():
    menu = [*STATES[:3], *CHAIN]
    pages = [("", [STATES])] + [("", [menu])] * 30
    found = evidence(pages, STATES[:3])
    assert len(found.witnesses) == 2
    assert set(accepted(Ranking(found))) == set(STATES)


def answer(lists, corrections=None):
    pages = sites(*([*CHAIN[:2], *names] for names in lists))
    return set(accepted(Ranking(evidence(pages, CHAIN[:2], [], corrections))))


@given(webs, st.data())
def test_a_right_mark_on_an_accepted_name_drops_at_most_a_few_others(lists, data):
    name = data.draw(st.sampled_from(sorted(before := answer(lists))))
    assert len(before - answer(lists, Corrections({name.lower(): True}))) <= 2


@given(webs, st.sampled_from(CHAIN[2:]))
def test_a_wrong_mark_brings_in_nothing(lists, name):
    assert answer(lists, Corrections({name.lower(): False})) <= answer(lists) - {name}


def test_one_wrong_name_does_not_take_its_long_list_along():
    lists = [CHAIN[2:12], CHAIN[2:12][::-1], [*CHAIN[2:], *STATES, "Pantera"]]
    assert answer(lists) - answer(lists, Corrections({"pantera": False})) <= {"Pantera", *STATES[:2]}


def test_a_wrong_site_brings_in_nothing_while_the_answer_stands():
    lists = [STATES, STATES[::-1], STATES[:4] + FRUIT]
    assert answer(lists, Corrections(sites={"site0.example": False})) <= answer(lists)


def test_a_right_name_stays_when_its_only_site_is_wrong():
    marks = Corrections({"pear": True}, sites={"site1.example": False})
    assert answer([STATES, FRUIT], marks) == {*CHAIN[:2], *STATES, "Pear"}


def test_a_row_goes_by_its_full_name_and_not_by_a_table_s_short_one():
    def linked(shown):
        return "".join(f'<li><a href="/wiki/{name}">{shown.get(name, name)}</a>' for name in WEST)

    found = [
        findings(f"<ul>{linked(shown)}</ul>", f"http://a.example/{len(shown)}", "a.example")
        for shown in ({"Arizona": "Ariz."}, {})
    ]
    assert accepted(Ranking(FoundLists(found, anchors(WEST[:2]))))["Arizona"] == ["Ariz."]


def test_one_site_s_section_narrows_among_differing_lists():
    samples = (
        f"<h2>States</h2>{page([*WEST[:2], *CHAIN[start::3], *WEST[2 + start :: 3]])}" for start in range(3)
    )
    ranking = ranked(
        WEST[:2],
        f"<h2>Western</h2>{page(WEST)}<h2>Eastern</h2>{page(CHAIN)}",
        ATLAS[1],
        *samples,
        kind="western states",
    )
    assert set(accepted(ranking)) == set(WEST)


def test_a_list_that_is_reached_through_doubtful_names_stays_doubtful():
    travel = f"<h1>Travel</h1><h2>Western states</h2>{page(WEST)}<h2>Fruits</h2>{page(FRUIT)}"
    found = [findings(markup, f"saved/{n}", "") for n, markup in enumerate([travel, page([*WEST, *STATES])])]
    assert set(accepted(Ranking(FoundLists(found, anchors(FRUIT[:2], [*FRUIT, *WEST]))))) == set(FRUIT)


def test_a_heading_with_the_kind_s_only_word_in_passing_does_not_name_it():
    def fit(heading):
        return ranked(FRUIT[:2], f"<h2>{heading}</h2>{page(FRUIT)}", kind="fruit").judgement.question.fit[0]

    assert fit("Fruit growers meet again") < 0.5 < fit("Fresh fruit")


def test_a_short_sample_does_not_make_a_longer_list_another_sense():
    lists = [[*CHAIN[:3], *CHAIN[start : start + 4]] for start in (3, 7, 11)] + [CHAIN[:3] + STATES]
    ranking = Ranking(evidence(sites(*lists), CHAIN[:3]))
    assert ranking.senses.offered
    assert ranking.senses.allowed().min() == 1


def test_a_part_that_one_site_repeats_is_not_called_complete():
    def estimate(*lists):
        return Ranking(evidence([("", [names]) for names in lists], WEST[:3])).completeness

    parts = [WEST, WEST[::-1], sorted(WEST)]
    assert estimate(*parts) == 1
    assert estimate(*parts, ALL) is None


def test_seeds_that_meet_by_chance_are_no_evidence_for_a_kind_that_no_heading_has():
    makes = ["Mercury", "Saturn", *CHAIN]
    pages = [f"<h2>Makes</h2>{page(makes[::step])}" for step in (1, -1)] + [page(["Jupiter", *FRUIT])]
    seeds = ["Mercury", "Saturn", "Jupiter"]
    assert set(accepted(ranked(seeds, *pages, kind="planets"))) == set(seeds)
    assert set(accepted(ranked(seeds[:2], *pages, kind="brands"))) == set(makes)


def test_seeds_that_meet_in_pairs_or_in_one_long_list_do_not_show_a_kind_that_no_heading_has():
    seeds, many = ["Jaguar", "Puma", "Cougar"], [f"{one} {other}" for one in CHAIN for other in FRUIT]
    pairs = [page([*seeds[:2], *LAPTOPS]), page([*seeds[1:], *STATES])]
    for pages in (pairs, [*pairs, page(seeds + many)]):
        assert set(accepted(ranked(seeds, *pages, kind="big cats"))) == set(seeds)
    assert set(accepted(ranked(seeds, page(seeds + CHAIN), kind="big cats"))) == {*seeds, *CHAIN}


def test_a_seed_outside_the_narrow_kind_is_a_stray_and_the_kind_still_narrows():
    again = f"<h2>Western states</h2>{page(WEST[::-1])}"
    ranking = ranked([*WEST[:2], "Ohio"], *ATLAS, again, kind="western states")
    assert (set(accepted(ranking)), ranking.stray_seeds()) == (set(WEST), ["Ohio"])
    marks = Corrections({"ohio": True})
    marked = ranked([*WEST[:2], "Ohio"], *ATLAS, again, kind="western states", corrections=marks)
    assert set(accepted(marked)) == {*WEST, "Ohio"}


def test_a_site_s_list_under_the_kind_s_name_outweighs_its_many_short_ones():
    chance = random.Random(1)
    short = [("", [CHAIN[:3] + chance.sample(CHAIN[3:8], 3)]) for _ in range(30)]
    ranking = Ranking(evidence([("", [{"Keywords": CHAIN + STATES}]), *short], CHAIN[:3]), kind="keywords")
    assert set(accepted(ranking)) == {*CHAIN, *STATES}
    assert ranking.judgement.question.kind_heading == "Keywords"


def test_a_kind_that_could_not_narrow_is_reported():
    def lacks(kind):
        return ranked(WEST[:2], *ATLAS, kind=kind).judgement.question.is_kind_unseen

    assert [lacks(kind) for kind in ("western states", "states", "mountain states")] == [False, False, True]


def test_a_list_under_the_kind_s_name_outweighs_a_short_one_and_its_own_letter_case():
    whole = f"<h2>List of chemical elements</h2>{page([name.lower() for name in ALL])}"
    few = f"<h2>Some of the chemical elements that were first found in the mines</h2>{page(WEST)}"
    assert len(accepted(ranked(WEST[:3], few, whole, kind="chemical elements"))) == len(ALL)


def test_a_stray_in_the_only_good_list_takes_no_others_along():
    pages = [("", [[*CHAIN[:3], *STATES[:5], "Metal"]]), ("", [[*CHAIN, *LAPTOPS, *FRUIT, *WEST, *STATES]])]
    before, after = (
        set(accepted(Ranking(evidence(pages, CHAIN[:3], [], Corrections(marks)))))
        for marks in ({}, {"metal": False})
    )
    assert before - after == {"Metal"}
    assert set(STATES[:5]) <= after


def scores(ranking):
    return {row.names[0].lower(): row.score for row in ranking.rows()}


def test_the_letter_case_of_the_seeds_changes_nothing():
    pages = page(STATES), page([*STATES[:6], "more states", "see maps"]), page(STATES[::-1])
    clean = scores(ranked(STATES[:3], *pages))
    for typed in (str.lower, str.upper):
        assert scores(ranked(list(map(typed, STATES[:3])), *pages)) == clean


def test_a_bar_of_tabs_does_not_name_the_list_under_it():
    tabs = f"<h2>Eastern | Western | Southern</h2>{page(ALL)}"
    assert ranked(WEST[:3], tabs, kind="western states").judgement.question.is_kind_unseen


def test_one_seed_among_other_things_is_no_evidence_of_its_kind():
    ranking = ranked(["Pear"], f"<h2>Fruit</h2>{page(FRUIT)}", kind="dog breeds")
    assert (list(accepted(ranking)), ranking.judgement.met_by_chance) == (["Pear"], True)
    assert set(accepted(ranked(["Pear"], f"<h2>Fruit</h2>{page(FRUIT)}", kind="fruit"))) == set(FRUIT)


def samples(names, count, size):
    chance = random.Random(0)
    return [
        chance.sample(own := [*names[:3], *chance.sample(names[3:], size)], len(own)) for _ in range(count)
    ]


def test_one_sites_many_samples_of_a_kind_add_up():
    cities = [start + end for start in CHAIN for end in ("ton", "by", "ville")]
    pages = [("atlas.example", [names]) for names in samples(cities, 12, 14)]
    assert len(accepted(Ranking(evidence(pages, cities[:3])))) > 0.8 * len(cities)


def test_differing_lists_under_the_kinds_name_narrow_together():
    seasons = [{"Western states": [*WEST[:3], *own]} for own in (WEST[3:6], WEST[5:], CHAIN[:4])]
    others = [{"Visited": names} for names in samples([*WEST[:3], *CHAIN[4:], *STATES[:2]], 8, 9)]
    found = evidence([("atlas.example", [one]) for one in seasons + others], WEST[:3])
    assert {*WEST} <= set(accepted(Ranking(found, kind="western states"))) <= {*WEST, *CHAIN[:4]}


def test_one_wrong_name_in_a_long_list_drops_no_other():
    lists = [CHAIN[2:], CHAIN[2:8], CHAIN[4:10]]
    assert answer(lists, Corrections({CHAIN[-1].lower(): False})) == answer(lists) - {CHAIN[-1]}


def test_no_sense_is_called_chosen_if_the_answer_is_wider_than_each():
    senses = (ranking := Ranking(evidence(sites(*[LAPTOPS, PHONES] * 2), LAPTOPS[:2]))).senses
    assert senses.delivered(ranking.accepted) == 0
    assert senses.delivered(everything := ranking.graph.is_listed) is None
    assert senses.relations(everything) == ["narrower", "narrower"]


def test_a_narrow_kind_over_only_some_seeds_is_said_not_to_narrow():
    pages = f"<h2>Western states</h2>{page(WEST)}", page(ALL), page(ALL[::-1])
    assert ranked([*WEST[:2], "Ohio"], *pages, kind="western states").judgement.question.is_kind_unseen


def test_a_seeds_row_has_the_usual_spelling_though_one_page_has_the_typed_one():
    pages = page(STATES), page(STATES[::-1]), page(list(map(str.lower, STATES[:6])))
    assert {"Ohio", "Utah"} <= accepted(ranked(["ohio", "utah"], *pages)).keys()


def test_the_kind_s_name_over_a_box_does_not_widen_its_row_to_the_other_kinds_there():
    rows = {"Studio albums": FRUIT, "Songs": CHAIN[::2], "Films": STATES[:4]}
    box = "".join(f"<h3>{label}</h3>{page(names)}" for label, names in rows.items())
    assert set(accepted(ranked(FRUIT[:3], f"<h2>The Larks</h2>{box}", kind="Larks albums"))) == set(FRUIT)


def test_lists_of_a_closed_kind_are_rivals_though_they_share_a_few_names():
    own, rival = [*CHAIN[:3], *STATES], [*CHAIN[:3], *STATES[:2], *CHAIN[3:13]]
    ranking = Ranking(evidence([("", [own]), ("", [rival])], CHAIN[:3]))
    assert len(ranking.senses.offered) == 2
    assert set(accepted(ranking)) in (set(own), set(rival))


def test_a_chosen_sense_has_the_members_of_its_long_list_though_a_short_one_lacks_them():
    whole = [start + end for start in CHAIN for end in ("ton", "by", "ville")]
    pages = [("", [names]) for names in ({"Keywords": whole}, {"Keywords": whole[:12]}, whole[:3] + STATES)]
    senses = Ranking(evidence(pages, whole[:3]), kind="keywords").senses
    chosen = Corrections(sense=frozenset(keys_of(senses.described(0)[1])))
    assert set(accepted(Ranking(evidence(pages, whole[:3], [], chosen), kind="keywords"))) == set(whole)


def test_seeds_that_never_meet_did_not_meet_by_chance():
    ranking = ranked(["Pear", "Ohio"], page(FRUIT), page(STATES), kind="dog breeds")
    # The store takes no NumPy value.
    assert ranking.judgement.met_by_chance is False


def test_a_part_of_a_long_list_under_the_kind_s_name_is_not_called_complete():
    sections = {"Western": WEST, "Others": [start + end for start in CHAIN for end in ("ton", "by", "ville")]}
    whole = "<h2>States</h2>" + "".join(f"<h3>{title}</h3>{page(own)}" for title, own in sections.items())
    pages = [whole, *(f"<h2>States</h2>{page(own)}" for own in (WEST[::-1], sorted(WEST)))]
    found = FoundLists([findings(own, f"saved/{n}", "") for n, own in enumerate(pages)], anchors(WEST[:5]))
    ranking = Ranking(found, kind="states")
    assert (ranking.completeness or 0) <= 0.1 + ranking.accepted.sum() / sum(map(len, sections.values()))
