"""The store has two days of a shop with session ids, and of a list whose cards have no pages.

On the second day, goods 3, 8 and 22 had gone, 7 had a new price and 12 had come. Then a feed was imported,
its kettle joined to good 11, its toaster removed and its offer of good 9 split off.
"""

from urllib.parse import urlsplit

import suchlike
from suchlike.engine import recovery, reports
from suchlike.store import Store
from suchlike.store.migrations import format_3
from tests.harness import finish, suchlike_json
from tests.quick_runs import extracted
from tests.servers import Server
from tests.small_shop import NAMES, cards, gone, news, offers, own_page, paged, titles
from tests.suchlike.store.migrations.test_migrations import holds


def served_again(expected, label, routes):
    parts = urlsplit(expected["answers"][label]["records"][0]["source"])
    return Server(routes, address=parts.hostname, port=parts.port)


def check_whole(expected):
    for label, wanted in expected["answers"].items():
        assert holds(suchlike_json("runs", "show", expected["runs"][label], "--all"), wanted), label
    for name, wanted in expected["diffs"].items():
        assert holds(suchlike_json("runs", "diff", name), wanted), name
    assert holds(suchlike_json("concept", "list"), expected["concepts"])
    assert holds(suchlike_json("catalogue", "export"), expected["catalogue"])


def test_format_2_opens_whole_and_its_steps_may_be_done_twice(format_2):
    check_whole(format_2.expected)
    with Store() as store:
        for step in format_3.STEPS:
            step(store.database)
    check_whole(format_2.expected)


def test_a_run_that_died_while_gathering_goes_on(format_2):
    with Store() as store:
        run = store.runs.get(format_2.expected["runs"]["mid_gathering"])
        assert reports.state_of(store, run) == "stopped"
        run = finish(store, run)
        assert titles(store, run) == sorted(NAMES[30:33])
    assert [len(suchlike.search_catalogue(name)[0].offers) for name in NAMES[30:33]] == [1, 1, 1]


def test_watching_goes_on_from_what_was_known(format_2):
    routes = paged(13, 6) | {
        "/all": cards([0, 1, 2, 4, 5], "/p/{}?PHPSESSID=77e8d7c6b5a4938271605f4e3d2c1b55")
        + '<a href="/all?page=2">Next</a>',
        "/all?page=2": cards([6, 7, 9, 10, 11, 12]),
        "/p/1": own_page(1, 70),
        "/p/7": own_page(7, 90),
    }
    del routes["/p/3"], routes["/p/8"]
    with (
        served_again(format_2.expected, "shop_2", routes) as shop,
        served_again(format_2.expected, "menu_2", {"/": cards([20, 21, 24, 25], None)}) as menu,
        Store() as store,
    ):
        run = extracted(store, [shop.url()], "shop", site=True)
        assert news(store, run) == {"changed": [("current_price", "21.50", "70.50")]}
        assert gone(store) == sorted(NAMES[n] for n in (3, 8, 22))
        assert news(store, extracted(store, [menu.url()], "menu")) == {"unseen": [23]}
        assert news(store, extracted(store, [menu.url()], "menu")) == {"left": [23]}
        # The offers that differed in their session ids are one.
        (price,) = (offer for title, offer in offers(store) if title == NAMES[1])
        assert [one.price for one in price.history if one.price] == ["21.50", "70.50"]

    def sizes(words):
        return [len(item.offers) for item in suchlike.search_catalogue(words)]

    assert [sizes(words) for words in (NAMES[11], "toaster", NAMES[9])] == [[2], [], [1, 1]]


def test_a_shops_pages_gain_their_roles_and_give_the_same_answer_again(format_2):
    with Store() as store:
        run = store.runs.get(format_2.expected["runs"]["shop_2"])
        roles = {(one.role, one.round > 1, one.depth) for one in store.frontier.scan(run.id)}
        assert roles == {("start", False, 0), ("sitemap", True, 0), ("link", True, 0)}
        before = titles(store, run)
        recovery.rank_again(store, run)
        assert titles(store, finish(store, run)) == before != []
