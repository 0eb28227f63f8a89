from extractor.lists.findings import PageFindings
from extractor.lists.mined import Heading, MinedList
from ranker.lists.seeding import choose_seeds
from tests.mined import findings
from tests.ranker.lists.scenes import CHAIN, LAPTOPS, MENU, STATES, mined_pages, sites
from tests.ranker.lists.test_expansion import page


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


def test_a_few_links_under_the_kind_s_name_lose_to_a_long_list_further_down():
    links = f"<h1>Result codes</h1>{page(['Objects', 'Constants', 'Functions', 'Index'])}"
    codes = f"<title>Result codes</title><div>{page(CHAIN)}</div>"
    assert set(choose_seeds([findings(links, "1"), findings(codes, "2")], "result codes")) <= set(CHAIN)


def test_members_may_be_the_headings_of_their_own_descriptions():
    fields = "".join(f"<h3>{name}</h3>{page(['size', 'null', 'blank', 'unique'])}" for name in STATES)
    pages = [
        findings(f"<h2>Field types</h2>{fields}", "1"),
        findings(f"<h2>Field types</h2>{page(LAPTOPS + MENU[3:6])}", "2"),
    ]
    assert set(choose_seeds(pages, "field types")) <= set(STATES)


def test_on_one_site_an_index_leads_its_parts_and_no_part_holds_two_seeds():
    whole = [f"{name}{end}" for name in CHAIN for end in ("a", "ez", "ito", "ol", "um")]
    parts = [whole[start::8] for start in range(8)]
    pages = [findings(f"<h2>Directives</h2>{page(part[::-1])}", part[0]) for part in parts]
    seeds = choose_seeds([*pages, findings(f"<title>Directive index</title>{page(whole)}")], "directives")
    assert [len(set(part).intersection(seeds)) for part in parts].count(1) == len(seeds) == 5


def test_a_short_list_under_the_kind_s_name_beats_a_long_sorted_one_that_only_its_page_s_title_names():
    moons = [f"{name}{end}" for name in CHAIN for end in ("a", "ez", "ito", "ol", "um")]
    markup = f"<title>Planets</title><h2>Planets</h2>{page(STATES[:8])}<h2>Moons</h2><div>{page(moons)}</div>"
    assert set(choose_seeds([findings(markup)], "planets")) <= set(STATES)


def test_pieces_of_sentences_lose_to_a_shorter_list_of_names():
    pieces = [piece for name in CHAIN[:-13:-1] for piece in (f"{name} and", f"{name} is true.")]
    pages = [findings(f"<h2>Options</h2>{page(own)}", own[0]) for own in (pieces, CHAIN[::-1][:15])]
    assert set(choose_seeds(pages, "options")) <= set(CHAIN)
