import csv

from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By

import suchlike as api
from suchlike.demo.server import BOOK
from tests.harness import PLANETS, save_pages, suchlike, wait_until
from tests.shops import book
from tests.suchlike.web.browsing import find, fits_a_phone, press

TRAP = "<img src=x onerror=document.title=1>"


def accepted(browser):
    return browser.execute_script(
        "return [...document.querySelectorAll('tr[id]:not(.out) b')].map(b => b.innerText)"
    )


def test_start_a_run_reject_a_row_rank_again_and_export(example_sites, serve, browser, tmp_path):
    browser.get(str(serve("--allow-private").base_url))
    assert "No runs yet" in find(browser, ".note").text and fits_a_phone(browser)
    find(browser, "[name=seeds]").send_keys(
        "Mars, Venus", Keys.TAB, Keys.TAB, "planets", Keys.TAB, Keys.TAB, Keys.ENTER
    )
    assert "Pages collected" in find(browser, "label:has(progress)").text
    wrong = find(browser, "[aria-label='Wrong: Earth']")
    assert set(accepted(browser)) >= set(PLANETS) and fits_a_phone(browser)

    wrong.send_keys(Keys.SPACE)
    find(browser, "[aria-label='Wrong: Earth'][aria-pressed=true]")
    ActionChains(browser).send_keys(Keys.TAB).perform()
    assert browser.execute_script("return document.activeElement.closest('tr').innerText").count("Earth")
    press(browser, "Re-rank")
    find(browser, "tr.out.wrong")
    names = accepted(browser)
    assert set(PLANETS) ^ set(names) == {"Earth"}

    press(browser, "CSV")
    (saved,) = wait_until(lambda: list(tmp_path.glob("expand-*.csv")))
    assert [row["name"] for row in csv.DictReader(saved.read_text("utf-8-sig").splitlines())] == names
    press(browser, "Graph")
    assert "Jupiter" in find(browser, "svg.graph").text and fits_a_phone(browser)
    press(browser, "Pages")
    press(browser, "Failed or skipped")
    assert (
        "robots.txt"
        in find(browser, "[href='?failed=true'][aria-current]").find_element(By.XPATH, "../../table").text
    )
    press(browser, "Runs")
    assert "Mars, Venus" in find(browser, "h2 + table").text


def test_read_shops_and_compare_offers_in_chinese(example_sites, serve, browser):
    browser.get(f"{serve('--allow-private').base_url}/catalogue")
    press(browser, "中文")
    press(browser, "读取商店页面")
    press(browser, "更多选项")
    find(browser, "[name=queries]").send_keys(BOOK)
    press(browser, "图书")
    press(browser, "开始")
    press(browser, "到商品目录里比价")
    find(browser, "[name=q]").send_keys("鲁迅 吶喊", Keys.ENTER)
    find(browser, "[name=q][value^=鲁迅]")
    assert fits_a_phone(browser)
    press(browser, BOOK)
    find(browser, "dl")
    prices = [cell.text for cell in browser.find_elements(By.CSS_SELECTOR, "td.number")]
    assert (
        len(prices) == 3 and prices == sorted(prices) and prices[0].endswith("CNY") and fits_a_phone(browser)
    )


def test_crawled_text_stays_text_in_the_report_and_the_app(serve, browser, tmp_path):
    names = [*PLANETS, TRAP.replace("<", "&lt;")]
    rows = "".join(
        f'<tr><td><a href="javascript:alert({n})">{name}</a><td>&lt;script>{n}'
        for n, name in enumerate(names)
    )
    page = f"<table><tr><th>Name<th>&lt;b>Note{rows}</table>"
    pages = save_pages(
        tmp_path / "pages", {"a/1.html": page, f"b/{TRAP}.html": page + "<p>Other", "c/empty.html": ""}
    )
    run = api.expand("Mars,Venus", pages=pages).run
    suchlike("runs", "show", run, "--all", "-o", tmp_path / "report.html")
    address = f"{serve().base_url}/runs/{run}"
    for url in (
        (tmp_path / "report.html").as_uri(),
        address,
        f"{address}/why?name=Saturn",
        f"{address}/pages",
    ):
        browser.get(url)
        assert TRAP in find(browser, "main").get_property("textContent") and fits_a_phone(browser)
        assert not browser.execute_script("return document.querySelector('img, script, [href^=javascript]')")
    browser.get((tmp_path / "report.html").as_uri())
    assert find(browser, "svg.plot .cut") and "Neptune" in find(browser, "svg.graph").text
    assert "empty" in find(browser, "details[open]").text
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0


def test_see_what_changed(serve, browser, tmp_path):
    for price in ("$9.00", "$7.00"):
        text = "name = 'shop'\npack = 'book'\npages = ['emma.html']"
        save_pages(tmp_path, {"shop.toml": text, "emma.html": book("Emma", price=price)})
        suchlike("concept", "add", tmp_path / "shop.toml")
        suchlike("concept", "run", "shop")
    browser.get(f"{serve().base_url}/concepts/shop")
    press(browser, "Old and new values")
    row = find(browser, ".wide tbody tr").text.split()
    assert (row[:2], row[-2:]) == (["Changed", "Emma"], ["9.00", "7.00"]) and fits_a_phone(browser)
