"""The screens as a new user meets them. These tests share a server and its store."""

import re
import threading
from contextlib import ExitStack

import pytest
from selenium.webdriver import Keys
from selenium.webdriver.support.expected_conditions import staleness_of
from selenium.webdriver.support.wait import WebDriverWait

import suchlike as api
from tests.harness import PLANETS, add_concept, listing, make_due, new_run, save_pages, wait_until
from tests.servers import Reply, Server
from tests.shops import book, isbn
from tests.suchlike.conftest import serving
from tests.suchlike.web.browsing import find, fits_a_phone, on_a_phone, post, press, shows

# Both posts leave before either is answered.
DOUBLE_CLICK = """
const [form, done] = [arguments[0].form, arguments[1]];
const post = () => fetch(form.action, {method: "POST", body: new URLSearchParams(new FormData(form))});
Promise.all([post(), post()]).then(replies => done(replies.map(reply => [reply.status, reply.url])));
"""


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """The first test starts the server, so that it has a test's isolated settings."""
    with ExitStack() as stack:
        yield {"stack": stack, "store": f"sqlite:///{tmp_path_factory.mktemp('screens')}/store.db"}


@pytest.fixture(autouse=True)
def app(shared, quick_crawls, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_STORE", shared["store"])
    if "client" not in shared:
        shared["client"] = shared["stack"].enter_context(serving("--allow-private"))
    return str(shared["client"].base_url)


@pytest.fixture
def planets(shared, app, planet_pages):
    if "run" not in shared:
        save_pages(planet_pages, {"d.example/index.html": ""})
        shared["run"] = api.expand("Mars,Venus,Toyota", pages=planet_pages).run
    return f"{app}/runs/{shared['run']}"


def double_click(browser, selector):
    """The pages' policy forbids the test's own script to post."""
    browser.execute_cdp_cmd("Page.setBypassCSP", {"enabled": True})
    browser.refresh()
    replies = browser.execute_async_script(DOUBLE_CLICK, find(browser, selector))
    browser.execute_cdp_cmd("Page.setBypassCSP", {"enabled": False})
    return replies


def test_a_run_is_edited_started_once_cancelled_and_resumed_at_once(app, browser, store):
    released = threading.Event()
    with Server({"/": lambda _: released.wait(60) and listing(PLANETS)}) as site:
        old = new_run(
            store, "expand", seeds=["Mars", "Venus, the star", "Earth"], urls=[site.url()], rounds=1
        )
        browser.get(f"{app}/runs/{old.id}")
        press(browser, "Edit and run again")
        assert find(browser, "[name=seeds]").get_property("value") == 'Mars, "Venus, the star", Earth'
        assert find(browser, "[name=max_age]").is_displayed()
        store.runs.cancel(old.id)
        first, second = double_click(browser, "button.main")
        assert first == second and (new := store.runs.get("last")).id in first[1]
        assert new.spec == old.spec | {"allow_private": True}

        wait_until(lambda: "/" in site.paths)
        browser.get(f"{first[1]}?still=true")
        press(browser, "Cancel")
        press(browser, "Resume")
        shows(browser, "Pages collected")
        released.set()
        assert "Neptune" in shows(browser, "Names accepted")


def test_seeds_with_spaces_are_said_to_be_one_name_and_leave_no_old_query(app, browser, store):
    browser.get(f"{app}/runs/{new_run(store, 'expand', seeds='湖人 勇士 火箭').id}?lang=zh")
    shows(browser, "“湖人 勇士 火箭”被当作一个名称")
    press(browser, "修改后再运行")
    for name in ("queries", "engines", "language"):
        assert not find(browser, f"[name={name}]").get_property("value")


def test_the_form_assumes_no_kind_of_record_and_names_no_flag(app, browser):
    browser.get(f"{app}/new/extract")
    find(browser, "[name=urls]").send_keys("http://127.0.0.1/books")
    press(browser, "Start")
    assert find(browser, "[role=alert]").text == "Choose the kind of record, or give an example."
    browser.get(f"{app}/new/extract?lang=zh")
    press(browser, "图书")
    find(browser, "[name=site]").click()
    press(browser, "开始")
    assert find(browser, "[role=alert]").text == "要读取整个商店，请填写它的网址。"


def test_results_tell_of_failed_pages_and_strays_and_rank_once(planets, browser):
    browser.get(planets)
    assert "Toyota" in find(browser, ".note").text
    assert double_click(browser, ".sticky button") == [[200, planets]] * 2
    browser.refresh()
    press(browser, "Pages that failed or were skipped: 1")
    assert "d.example" in shows(browser, "Outcome")


def test_names_are_looked_up_in_turn_and_marks_taken_away(planets, browser, shared):
    browser.get(f"{planets}/why?name=Saturn&lang=zh")
    shows(browser, "个为它佐证")
    find(browser, "[name=name]").send_keys("Vulcan", Keys.ENTER)
    shows(browser, "读过的页面都没有提到它")
    shared["client"].post(f"/api/runs/{shared['run']}/marks", json={"names": ["Vulcan"], "right": False})
    press(browser, "标记")
    press(browser, "取消标记")
    shows(browser, "还没有标记")


def test_the_report_from_the_chinese_pages_is_chinese(planets, browser, tmp_path):
    browser.get(f"{planets}?lang=zh")
    press(browser, "HTML")
    (saved,) = wait_until(lambda: list(tmp_path.glob("expand-*.html")))
    browser.get(saved.as_uri())
    text = re.sub(r"\S*/\S*", "", find(browser, "main").get_property("textContent"))
    assert "它是种子" in text and not re.search(r"[A-Za-z]+ [a-z]{2,} |Names|Score", text)


def test_a_phone_opens_the_graph_at_its_names(planets, browser):
    browser.get(f"{planets}/graph")
    box = on_a_phone(browser, "return document.querySelector('.candidate').getBoundingClientRect().toJSON()")
    assert 0 <= box["left"] < box["right"] <= 360


def test_records_show_their_source_and_keep_words_whole(app, browser, tmp_path):
    pages = save_pages(tmp_path / "shop", {"emma.html": book("Emma", number=7)})
    browser.get(f"{app}/runs/{api.extract(pages, pack='book').run}")
    assert find(browser, "thead").text.startswith("Title Source Author Publisher")
    price = "return document.querySelector('td.pinned').getBoundingClientRect().right"
    assert find(browser, "th.pinned").text == "Current price" and on_a_phone(browser, price) <= 360
    assert "emma.html" in find(browser, "td:nth-child(2)").text
    lines = f"""const range = document.createRange();
        const cells = [...document.querySelectorAll('td')];
        range.selectNodeContents(cells.find(td => td.innerText == '{isbn(7)}'));
        return range.getClientRects().length"""
    assert on_a_phone(browser, lines) == 1 and fits_a_phone(browser)


def test_the_server_runs_a_concept_and_shows_one_that_is_overdue(app, browser, store, tmp_path):
    with Server({"/": listing(PLANETS), "/hook": Reply(status=204)}) as site:
        more = f"timezone = 'UTC'\nmax_age = 0\noutput = 'names.txt'\nwebhook = '{site.url('/hook')}'"
        add_concept(tmp_path, [site.url()], "@daily", more)
        make_due(store)
        wait_until((tmp_path / "names.txt").exists)
        site.routes["/"] = listing([*PLANETS, "Ceres"])
        make_due(store)
        (posted,) = wait_until(lambda: [visit for visit in site.log if visit.path == "/hook"])
    assert b"Ceres" in posted.body and "Ceres" in (tmp_path / "names.txt").read_text()
    assert len(store.runs.newest(concept="planets")) == 2
    browser.get(f"{app}/concepts/planets")
    assert "UTC UTC" not in shows(browser, "Next run")

    wait_until(lambda: not store.leases.resting("concept/planets", 0))
    with store.leases.hold(["concept/planets"]):
        make_due(store)
        browser.get(f"{app}/concepts")
        assert "Overdue since" in find(browser, "tbody").text and fits_a_phone(browser)
        store.concepts.remove(store.concepts.get("planets"))


def test_a_page_left_open_over_a_restart_still_marks(planets, browser):
    browser.get(planets)
    browser.execute_script("document.querySelectorAll('[name=key]').forEach(key => key.value = 'an old one')")
    find(browser, "[aria-label='Right: Earth']").click()
    find(browser, "[aria-label='Right: Earth'][aria-pressed=true]").click()
    find(browser, "[aria-label='Right: Earth'][aria-pressed=false]")


def test_a_second_click_in_the_review_meets_the_same_pair(app, browser, tmp_path):
    (titles := tmp_path / "titles.txt").write_text("Sofa\n")
    (pairs := tmp_path / "pairs.csv").write_text("a,b\nsofa,couch\nsofa,settee\nsofa,divan\n")
    run = api.find_synonyms(titles=titles, pairs=pairs).run
    browser.get(f"{app}/runs/{run}?doubts=true")
    first = find(browser, "button.no").get_attribute("aria-label")
    find(browser, "button.no").click()
    shows(browser, "Marks: 1.")
    again = find(browser, "button.no")
    assert again.get_attribute("aria-label") == first
    again.click()
    WebDriverWait(browser, 30).until(staleness_of(again))
    shows(browser, "Marks: 1.")


def test_no_relation_ticked_downloads_nothing(shared, tmp_path):
    (titles := tmp_path / "titles.txt").write_text("Sofa\n")
    export = f"/api/runs/{api.find_synonyms(titles=titles).run}/export?format=solr&relation="
    assert "Tick at least one" in shared["client"].get(export).text
    assert shared["client"].get(f"{export}&relation=equivalent").status_code == 200


def test_addresses_side_by_side_are_read_apart(shared, store):
    with Server({"/a,b": listing(PLANETS), "/c": listing(PLANETS)}) as site:
        urls = [site.url("/a,b"), site.url("/c")]
        post(shared["client"], "/new/expand", seeds="Mars, Earth", urls="， ".join(urls))
        assert store.runs.get("last").spec["urls"] == urls
        wait_until(lambda: store.runs.get("last").state == "done")


def test_a_refused_form_stays_filled_in_the_other_language(app, browser):
    browser.get(f"{app}/new/extract")
    find(browser, "[name=urls]").send_keys("shop")
    find(browser, "button.main").click()
    find(browser, "[role=alert]")
    press(browser, "中文")
    find(browser, "html[lang^=zh]")
    assert find(browser, "[name=urls]").get_property("value").strip() == "shop"
