import io
import os

import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import suchlike
from tests.harness import PLANETS, listing, save_pages

TEAMS = ["湖人", "勇士", "火箭", "热火", "雄鹿", "开拓者"]


def names(expansion):
    return {row.name for row in expansion.instances}


def test_a_mirror_is_read_in_place(planet_pages, store):
    save_pages(
        planet_pages, {"a.example/app.js": "write('<ul><li>Mars')", ".git/page.html": listing(PLANETS)}
    )
    (planet_pages / "loop").symlink_to(planet_pages)
    found = suchlike.expand("Mars, Venus", pages=planet_pages)
    assert names(found) == set(PLANETS)
    assert (found.collected.files, found.collected.used, found.collected.failed) == (3, 2, {"not HTML": 1})
    assert store.items.tally(found.run, "site", state="mined") == dict.fromkeys(
        ["a.example", "b.example", "c.example"], 1
    )
    assert store.items.tally(found.run, "page") == {None: 4}


@pytest.mark.parametrize("method", ["default", "paper"])
def test_bad_pages_give_a_result_or_a_counted_skip(tmp_path, method):
    page = listing(TEAMS, "球队")
    pages = {
        "empty.html": b"",
        "binary.html": bytes(range(256)) * 400,
        "truncated.html": page.encode()[:-20],
        "gbk.html": ('<meta charset="gb2312">' + page).encode("gbk"),
        "undeclared-gbk.html": page.encode("gbk"),
        "stray-byte.html": b'<meta charset="utf-8"><!-- \xe7\x90 -->' + page.encode(),
        "large.html": page + "<div><p>Filler, <b>and more</b> of it.</p></div>" * 220_000,
        "deep.html": "<div>" * 10_000 + page,
        "bottomless.html": "<div>" * 200_000 + page,
        "oversize.html": page + " " * 17 * 2**20,
        os.fsdecode(b"\xba\xfe.html"): page,
    }
    found = suchlike.expand(TEAMS[:2], pages=save_pages(tmp_path / "bad", pages), method=method)
    assert names(found) == set(TEAMS)
    assert found.collected.used == 7
    assert found.collected.failed == {"empty": 1, "not HTML": 1, "nested too deeply": 1, "too large": 1}


@pytest.mark.parametrize("name", ["crawl.warc", "crawl.WARC.gz"])
def test_a_warc_gives_its_html_responses(tmp_path, name):
    responses = [
        ("http://a.example/", "503 Busy", "text/html", "<p>Later"),
        ("http://a.example/", "200 OK", "text/html", "<p>Closed for repairs"),
        ("http://a.example/", "200 OK", "text/html", listing(PLANETS)),
        ("http://a.example/logo", "200 OK", "image/png", "PNG"),
    ]
    with (tmp_path / name).open("wb") as file:
        writer = WARCWriter(file, gzip=name.endswith("gz"))
        for url, status, kind, body in responses:
            headers = StatusAndHeaders(status, [("Content-Type", kind)], "HTTP/1.1")
            payload = io.BytesIO(body.encode())
            writer.write_record(
                writer.create_warc_record(url, "response", payload, len(body), http_headers=headers)
            )
    (tmp_path / "broken.warc").write_text("not an archive")

    found = suchlike.expand(["Mars", "Venus"], pages=[tmp_path / name, tmp_path / "broken.warc"])

    assert names(found) == set(PLANETS)
    assert found.instances[0].sources == ["http://a.example/"]
    assert found.collected.failed == {"HTTP 503": 1, "not HTML": 1, "damaged WARC": 1}

    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-480])
    assert suchlike.expand("Mars", pages=tmp_path / name).collected.failed["damaged WARC"] >= 1


def test_no_readable_page_is_an_error(tmp_path):
    with pytest.raises(suchlike.SuchlikeError, match="No page could be read: 1 empty"):
        suchlike.expand("Mars", pages=save_pages(tmp_path / "none", {"a.html": b""}))
