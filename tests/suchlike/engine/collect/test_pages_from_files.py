import gzip
import io
import os
import time
import tracemalloc

import brotli
import pytest
import zstandard
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import suchlike
from suchlike.engine.collect import files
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
    assert store.frontier.tally(found.run, "host", state="mined") == dict.fromkeys(
        ["a.example", "b.example", "c.example"], 1
    )
    assert store.frontier.tally(found.run, "page") == {None: 4}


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


DAY = 86_400
PAGE = b"<p>Mars"


def record(day, body=PAGE, *, kind="response", url="http://a.example/", status="200 OK", http="", warc=""):
    """A record of that day of January 1970."""
    block = f"HTTP/1.1 {status}\r\nContent-Type: text/html\r\n{http}\r\n".encode() + body
    date = f"1970-01-{day + 1:02}T00:00:00Z" if isinstance(day, int) else day
    head = f"WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {url}\r\nWARC-Date: {date}\r\n{warc}"
    return f"{head}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


@pytest.fixture
def added(tmp_path, store):
    """Each item's time, with its address and body or else its cause, for files last changed on day 20."""

    def added(contents, upload=False):
        for name, content in contents.items():
            (tmp_path / name).write_bytes(content)
            os.utime(tmp_path / name, (0, 20 * DAY))
        files.add_files(store, "run", [(tmp_path / name).as_uri() for name in contents], upload=upload)
        items = sorted(store.frontier.scan("run"), key=lambda item: item.seen or 0)
        pages = store.pages.each([item.page for item in items])
        return [
            (item.seen and item.seen / DAY, (page.url, page.body) if page else item.cause)
            for item, page in zip(items, pages, strict=True)
        ]

    return added


@pytest.mark.parametrize("upload", [False, True])
def test_a_file_was_seen_when_it_last_changed(added, upload):
    assert [day for day, _ in added({"a.html": PAGE, "a.css": b"", "a.warc": b"junk"}, upload)] == [20] * 3


def test_nothing_is_seen_in_the_future(added, tmp_path):
    ((day, _),) = added({"a.warc": record("2999-01-01T00:00:00Z")})
    assert 20 < day <= time.time() / DAY
    os.utime(tmp_path / "a.warc", (0, time.time() + DAY))
    assert files.modified((tmp_path / "a.warc").as_uri()) <= time.time()


def test_each_record_is_a_sighting_at_its_own_date(added):
    page = ("http://a.example/", PAGE)
    archive = record(2) + record(1) + record(3, status="404 Gone") + record("last week")
    assert added({"a.warc": archive}) == [(1, page), (2, page), (3, "HTTP 404"), (20, page)]


def test_a_revisit_is_a_sighting_of_its_original_in_any_archive(added):
    same = "WARC-Profile: http://netpreserve.org/warc/1.1/revisit/identical-payload-digest\r\n"
    digest = "WARC-Payload-Digest: sha1:A\r\n"
    revisits = [
        record(2, b"", kind="revisit", status="304 Not Modified", warc="WARC-Refers-To: <urn:1>\r\n"),
        record(3, b"", kind="revisit", url="http://b.example/", warc=same + digest),
        record(4, b"", kind="revisit", warc="WARC-Refers-To-Date: 1970-01-02T00:00:00Z\r\n"),
        record(5, b"", kind="revisit", status="404 Gone", warc=same + digest),
        record(6, b"", kind="revisit", warc="WARC-Refers-To: <urn:2>\r\n"),
    ]
    original = record(1, warc="WARC-Record-ID: <urn:1>\r\n" + digest)
    page = ("http://a.example/", PAGE)
    assert added({"new.warc": b"".join(revisits), "old.warc": original}) == [
        (1, page),
        (2, page),
        (3, ("http://b.example/", PAGE)),
        (4, page),
        (5, "HTTP 404"),
        (6, "revisit of a missing record"),
    ]


@pytest.mark.parametrize(
    ("coding", "pack"), [("br", lambda body: brotli.compress(body, quality=1)), ("zstd", zstandard.compress)]
)
def test_packed_payloads_are_read_up_to_the_limit(added, coding, pack):
    http, packed = f"Content-Encoding: {coding}\r\n", pack(PAGE)
    chunks = b"%x\r\n%b\r\n0\r\n\r\n" % (len(packed), packed)
    archive = [
        record(1, packed, http=http),
        record(2, chunks, http=http + "Transfer-Encoding: chunked\r\n"),
        record(3, PAGE, http=http),
        record(4, packed[:-3], http=http),
        record(5, pack(b" " * 17 * 2**20), http=http),
    ]
    found = [what for _, what in added({"a.warc": b"".join(archive)})]
    assert found == [("http://a.example/", PAGE)] * 3 + ["damaged WARC", "too large"]


@pytest.mark.parametrize("place", ["warc", "http"])
def test_an_endless_header_is_refused_unread(added, place):
    archive = gzip.compress(record(1) + record(2, **{place: "X: " + "a" * 20_000_000 + "\r\n"}), 1)
    tracemalloc.start()
    try:
        found = added({"a.warc.gz": archive})
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert found == [(1, ("http://a.example/", PAGE)), (20, "WARC header too long")]
    assert peak < 10_000_000
