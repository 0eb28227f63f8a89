from extractor.lists.findings import PageFindings
from extractor.lists.mined import Heading, MinedList
from ranker.lists.seeding import choose_seeds
from tests.ranker.lists.scenes import CHAIN, STATES, mined_pages, sites


def test_the_seeds_do_not_all_stand_in_one_part_of_the_kind():
    whole = CHAIN + STATES
    part = whole[::4]
    seeds = choose_seeds(mined_pages(sites({"Towns": whole}, *[{"Old towns": part}] * 2)), "towns")
    assert set(part) >= set(seeds[:3])
    assert set(whole) > set(seeds) - set(part) != set()


def test_a_kind_that_no_list_is_headed_by_has_no_seeds():
    assert not choose_seeds(mined_pages(sites(*[{"Norway": CHAIN}] * 3)), "rivers of Norway")


def test_the_column_under_the_kind_s_last_word_beats_other_lists_of_its_section():
    section, towns = Heading(0, len(STATES), "Former teams"), MinedList("tags", CHAIN)
    column = MinedList("table", STATES, [section._replace(text="Team"), section])
    towns.headings = [section._replace(stop=len(CHAIN))]
    assert set(choose_seeds([PageFindings("saved/1", "", [towns, column])], "teams")) <= set(STATES)
