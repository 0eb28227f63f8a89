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
