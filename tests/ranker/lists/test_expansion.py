import math
import random

import networkx
import numpy
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ranker.lists.corrections import Corrections
from ranker.lists.found_lists import FoundLists
from ranker.lists.list_graph import RESTART, ListGraph
from ranker.lists.meanings import contributions
from ranker.lists.ranking import Ranking
from ranker.lists.sites import independent_sites
from tests.mined import anchors, findings
from tests.ranker.lists.scenes import CHAIN, LAPTOPS, MENU, PHONES, SCENES, STATES, evidence, sites

SHORT = ["湖人", "勇士", "火箭", "热火", "马刺", "公牛"]
LONG = ["洛杉矶湖人", "金州勇士", "休斯顿火箭", "迈阿密热火", "圣安东尼奥马刺", "芝加哥公牛"]


def accepted(ranking):
    return {row.names[0]: row.names[1:] for row in ranking.rows() if row.accepted}


def ranked(seeds, *pages, negatives=(), corrections=None, kind=""):
    found = [findings(page, f"http://s{n}.example/", f"s{n}.example") for n, page in enumerate(pages)]
    return Ranking(FoundLists(found, anchors(seeds, alone=seeds), negatives, corrections), kind=kind)


def page(names, entry="<li>{name}</li>"):
    return "<ul>" + "".join(entry.format(name=name, n=n) for n, name in enumerate(names)) + "</ul>"


@pytest.mark.parametrize("scene", SCENES)
def test_it_accepts_what_a_user_would_expect(scene):
    pages, seeds, negatives, wanted = SCENES[scene]
    assert set(accepted(Ranking(evidence(pages, seeds, negatives)))) == set(wanted)


@pytest.mark.parametrize("others", [LONG, [f"{name}队" for name in SHORT]])
def test_long_forms_join_their_short_ones(others):
    rows = accepted(Ranking(evidence(sites(SHORT, SHORT[::-1], others), SHORT[:2], trusted=others)))
    assert rows == {short: [other] for short, other in zip(SHORT, others, strict=True)}


def test_a_common_start_is_no_evidence_of_an_alias():
    towns = ["上海", "北京", "中山", "广州", "杭州", "南京"]
    others = ["上海", "北京", "中山公园", "北京汽车", "上海水资源保护基金会", "西湖"]
    rows = Ranking(evidence(sites(towns, towns[::-1], others), towns[:2])).rows()
    assert [row.names for row in rows if row.names[1:]] == []


def test_a_name_with_more_words_among_other_things_is_no_alias():
    link = '<li><a href="/state/{n}">{name}</a></li>'
    tongues = ["Czech", "Old Iowa", "Irish", "Greek", "Dutch", "Welsh"]
    other = page([*STATES[:2], *tongues], link)
    both = f"<nav>{page(STATES, link)}</nav><main><div>{other}</div></main>"
    assert accepted(ranked(STATES[:3], both, page(STATES), page(STATES[::-1])))["Iowa"] == []


def test_a_list_of_makers_models_gives_no_aliases():
    makers = ["丰田", "本田", "日产", "福特", "别克", "起亚", "路虎", "捷豹"]
    models = ["丰田", "本田", "日产奇骏", "福特蒙迪欧", "别克昂科威", "起亚狮跑", "路虎发现神行"]
    rows = Ranking(evidence(sites(makers, makers[::-1], sorted(makers), models), makers[:3])).rows()
    assert [row.names for row in rows if row.names[1:]] == []


def test_the_two_chinese_scripts_are_one_row():
    rows = accepted(ranked(SHORT[:2], page(SHORT), page(SHORT), page(["湖人", "勇士", "熱火", "馬刺"])))
    assert (len(rows), rows["热火"]) == (6, ["熱火"])


def test_a_cut_off_title_joins_its_full_form():
    films = ["Alien", "Heat", "Fargo", "The Shawshank Redemption"]
    rows = accepted(ranked(films[:2], page(films), page([*films[:3], "The Shawshank R..."])))
    assert rows["The Shawshank Redemption"] == ["The Shawshank R..."]


def test_names_with_one_link_are_one_row():
    link = '<li><a href="/state/{n}">{name}</a></li>'
    other = [name.replace("Iowa", "State of Iowa") for name in STATES]
    both = f"<nav>{page(STATES, link)}</nav><main><div>{page(other, link)}</div></main>"
    assert accepted(ranked(STATES[:2], both, page(STATES)))["Iowa"] == ["State of Iowa"]


def test_names_that_hold_each_other_stay_apart():
    lands = ["Ghana", "Togo", "Guinea", "Equatorial Guinea", "Guinea-Bissau", "Sudan", "South Sudan", "Niger"]
    assert accepted(ranked(lands[:2], page(lands), page(lands[::-1]))) == {land: [] for land in lands}


def test_mirrors_count_once():
    copy = page(STATES[:3] + MENU) + "".join(f"<p>Paragraph {n}</p>" for n in range(90))
    ranking = ranked(STATES[:3], page(STATES), page(STATES), page(STATES), *[copy] * 12)
    assert (len(ranking.found.witnesses), set(accepted(ranking))) == (4, set(STATES))


def test_completeness_needs_several_sites_that_agree():
    def estimate(*lists):
        return Ranking(evidence(sites(*lists), CHAIN[:2], [])).completeness

    partial = [CHAIN[:8] + CHAIN[start::4] for start in (8, 9, 10, 11)]
    assert estimate(CHAIN, CHAIN, CHAIN) == 1
    assert estimate(*partial) is estimate(CHAIN) is None
    assert estimate(CHAIN[:16], CHAIN[:15], CHAIN[:14] + CHAIN[17:19]) < 1


@given(st.lists(st.lists(st.sampled_from(CHAIN), min_size=4, unique=True), min_size=1, max_size=6))
def test_every_listed_name_has_one_row_and_accepted_rows_come_first(lists):
    rows = list(Ranking(found := evidence(sites(*lists), lists[0][:2], [])).rows())
    assert sorted(name for row in rows for name in row.names) == sorted(
        set().union(*map(found.spelt, found.lists))
    )
    assert [row.score for row in rows] == sorted((row.score for row in rows), reverse=True)
    assert all(0 <= row.score <= 1 and row.accepted == (row.score > 0.5) for row in rows)


@given(st.lists(st.lists(st.integers(0, 15), max_size=3), max_size=12))
def test_independent_sites_are_the_connected_components(marks):
    graph = networkx.Graph((page, str(mark)) for page, own in enumerate(marks) for mark in [*own, f"p{page}"])
    site = independent_sites(marks)
    for one in range(len(marks)):
        for other in range(one):
            assert (site[one] == site[other]) == networkx.has_path(graph, one, other)


def test_marks_move_the_lists_that_hold_them():
    others = [
        ["Iowa", "Ohio", "Utah", "Acorn", "Beech", "Cedar"],
        ["Iowa", "Ohio", "Utah", "Daisy", "Elder", "Fern"],
    ]
    pages = map(page, [*others, ["Iowa", "Ohio", "Utah", "Maine", "Texas", "Idaho"]])
    rows = ranked(["Iowa", "Ohio"], *pages, corrections=Corrections({"acorn": False, "maine": True})).rows()
    score = {row.names[0]: row.score for row in rows}
    assert score["Beech"] < score["Daisy"] < score["Texas"]


def test_ruling_out_a_name_of_every_good_list_only_removes_its_row():
    pages = [page(STATES), page(STATES[::-1]), page([STATES[0], "Apple", "Pear", "Plum"])]
    assert set(accepted(ranked(STATES[:2], *pages, negatives=STATES[-1:]))) == set(STATES[:-1])


def test_a_team_is_not_its_city():
    towns = ["Leeds", "Derby", "Stoke", "Luton", "Exeter"]
    teams = [f"{town} {name}" for town, name in zip(towns, MENU, strict=False)]
    link = '<li><a href="/team/{n}00x">{name}</a></li>'
    both = f"<nav>{page(towns, link)}</nav><main><div>{page(teams, link)}</div></main>"
    assert accepted(ranked(towns[:2], both, page(towns), page(teams))) == {town: [] for town in towns}


def test_a_longer_form_joins_the_name_in_whose_place_it_stands():
    longer = [name.replace("Mirek", "Greater Mirek") for name in CHAIN]
    rows = accepted(Ranking(evidence(sites(CHAIN, CHAIN[::-1], longer), CHAIN[:2])))
    assert (len(rows), rows["Mirek"]) == (len(CHAIN), ["Greater Mirek"])


def test_the_kind_picks_the_sense_and_the_other_is_named():
    under = [("Laptops", LAPTOPS)] * 2 + [("Phones", PHONES)] * 3
    pages = [f"<h2>{heading}</h2>{page(names)}" for heading, names in under]
    ranking = ranked(["Lenovo", "Asus"], *pages, kind="laptop brands")
    assert set(accepted(ranking)) == set(LAPTOPS)
    senses = map(ranking.senses.described, range(len(ranking.senses.offered)))
    assert [
        (headings, set(members), n == ranking.senses.chosen)
        for n, (headings, members, _) in enumerate(senses)
    ] == [
        (["Laptops"], set(LAPTOPS[3:]), True),
        (["Phones"], set(PHONES[3:]), False),
    ]


def test_the_features_add_up_to_the_score():
    ranking = Ranking(evidence(sites(STATES, STATES[:8], STATES[:3] + MENU), STATES[:2]))
    for row in list(ranking.rows())[2:]:
        gave = contributions(ranking.judgement.gave_to_name(row.entity))
        assert 1 / (1 + math.exp(-sum(one.gave for one in gave))) == pytest.approx(row.score, abs=0.01)


@given(st.lists(st.lists(st.sampled_from(CHAIN[:9]), min_size=4, unique=True), min_size=1, max_size=5))
def test_the_walk_is_weighted_pagerank_that_restarts_at_the_seeds(lists):
    found = evidence(sites(*lists), lists[0][:2])
    lists, weights = list(map(found.spelt, found.lists)), numpy.arange(1.0, len(found.lists) + 1)
    graph = ListGraph(found, numpy.arange(len(found.keys)))
    steps = networkx.DiGraph()
    for name in found.names:
        for names, own in zip(lists, weights, strict=True):
            for other in names * (name in names):
                weight = steps.get_edge_data(name, other, {"weight": 0})["weight"] + own / len(names)
                steps.add_edge(name, other, weight=weight)
    ranks = networkx.pagerank(steps, 1 - RESTART, dict.fromkeys(found.names[:2], 1))
    walked = RESTART * graph.is_seed / 2 + (1 - RESTART) * graph.walk(graph.is_seed, weights) / 2
    assert walked == pytest.approx([ranks[name] for name in found.names], abs=0.01)


@pytest.mark.parametrize("word", ["Home", "Login", "Sign in", "About us", "Total", "首页"])
def test_one_list_does_not_vouch_for_the_words_of_any_menu(word):
    ranking = ranked(STATES[:3], page([*STATES[:4], word, *STATES[4:]]))
    *states, last = ranking.rows()
    assert last.names == [word] and last.score < 0.7 and all(row.accepted for row in states)


def test_one_menu_alone_gives_modest_scores():
    def best(*pages):
        return max(row.score for row in ranked(STATES[:3], *pages).rows() if row.names[0] in STATES[3:])

    menu = f"<nav>{page(STATES)}</nav><p>Welcome</p>"
    assert 0.5 < best(menu) < 0.8 < best(menu, page(STATES[::-1]))


@pytest.mark.parametrize("halves", [0, 2])
def test_ruling_out_a_member_does_not_lift_a_stray_list(halves):
    pages = sites(CHAIN, CHAIN[::-1], CHAIN, *[CHAIN[:10]] * halves, [*CHAIN[:3], "Soup", "Bread"])
    rows = set(accepted(Ranking(evidence(pages, CHAIN[:3], CHAIN[-1:]))))
    assert set(CHAIN[:10]) <= rows <= set(CHAIN[:-1])


def test_a_large_kind_is_put_together_from_small_samples():
    chance = random.Random(0)
    names = ["".join(chance.choices("bdgklmnprst", k=9)).title() for _ in range(1200)]
    members = names[:600]
    samples = (["Ohio", "Utah", *chance.sample(members, 20), stray] for stray in names[600:])
    assert set(accepted(Ranking(evidence(sites(*samples), ["Ohio", "Utah"])))) == {"Ohio", "Utah", *members}


def test_a_menu_s_word_is_a_name_where_it_is_sorted_among_the_others():
    goods = ["Books", "Food", "Garden", "Home", "Music", "Shoes", "Toys"]
    assert set(accepted(ranked(goods[:2], *[page(["All", *goods, "Other"])] * 2))) == set(goods)


def test_a_model_among_makers_is_not_its_makers_alias():
    makers = ["丰田", "本田", "日产", "福特", "别克", "起亚", "路虎", "捷豹"]
    long = ["一汽丰田", "东风本田", "长安福特", "通用别克", "悦达起亚"]
    mixed = ["丰田", "本田", "福特", "别克", "日产奇骏"]
    lists = [makers, makers[::-1], mixed, *[[*makers, *long]] * 2]
    rows = {row.names[0]: row.names[1:] for row in Ranking(evidence(sites(*lists), makers[:2])).rows()}
    assert (rows["日产"], rows["日产奇骏"]) == ([], [])


def test_another_round_follows_only_names_that_the_walk_reaches_well():
    far = [f"{name} Park" for name in CHAIN]
    ranking = Ranking(evidence(sites(STATES, [*STATES[-3:], *CHAIN], CHAIN + far), STATES[:2], trusted=CHAIN))
    ranking.scores[:] = 0.4
    new = ranking.newly_trusted(STATES[:2], is_varied=True)
    assert set(new) >= set(STATES[2:])
    assert set(new).isdisjoint(far)


@pytest.mark.parametrize("kind, is_needed", [(150, False), (900, True)])
def test_one_sites_pages_are_read_again_only_while_many_names_have_one_witness(kind, is_needed):
    chance, names = random.Random(1), [f"{one}{other.lower()}" for one in CHAIN for other in CHAIN + STATES]
    names = [f"{name}{end}" for end in ("", "ia") for name in names][:kind]
    pages = [("one.example", [[*names[:2], *chance.sample(names[2:], 25)]]) for _ in range(40)]
    ranking = Ranking(evidence(pages, names[:2]))
    assert bool(ranking.newly_trusted(names[:2], is_varied=False)) == is_needed
    assert ranking.newly_trusted(names[:2], is_varied=False, searching=True)
