"""A rendered page gets its scripts, styles and data as it would in a browser. One crawl renders them all."""

import asyncio
import os
import sys
from contextlib import ExitStack

from crawler.downloads import download
from crawler.frontier import ListFrontier
from crawler.groups import RequestGroup
from extractor.markup import parse
from extractor.parsed import ParsedPage
from suchlike.engine.crawling.scripted import ScriptedPages
from suchlike.jobs.extract.shop.searching import search_urls
from tests.crawler import harness
from tests.servers import Reply, Server, redirect

SHELL = """<!doctype html><header><form action="/find"><input name="q"></form></header><div id="root"></div>
    <script>show = name => root.innerHTML = `<h1>${name}</h1><p>$19.95</p>`</script>"""
APP, GBK = '<script src="app.js"></script>', '<meta charset="gbk">'
# A page, and the title in the bytes of its script.
ENCODED = {
    "/header/": (Reply(SHELL + APP, content_type="text/html; charset=gb2312"), "高山帐篷", "gbk"),
    "/meta/": (GBK + SHELL + APP, "户外炉具", "gbk"),
    "/unsaid/": (SHELL + APP, "Café Stove", "utf-8"),
    "/wrong/": (f"{GBK}<title>书</title>{SHELL}{APP}", "羽绒睡袋", "utf-8"),
}
# Of some stylesheet that is not empty.
DIGEST = "sha256-gG2yISISXMZoYfn1OqSYlMF1Cz6HcvAsGu8HeJNA+KU="
HEADS = {
    "/preload": """<link rel="preload" as="fetch" href="/data" crossorigin>
        <link rel="preload" as="script" href="/app.js"><link rel="prefetch" href="/unwanted">
        <link rel="preload" as="image" href="/unwanted"><script src="/app.js"></script>""",
    "/module": '<link rel="modulepreload" href="/lib"><script type="module" src="/main.js"></script>',
    "/style": f"""<script>go = () => document.head.append(Object.assign(document.createElement("link"), {{
            rel: "stylesheet", href: "/unwanted?b", integrity: "{DIGEST}",
            onload: () => show("Lamp"), onerror: () => show = null}}))</script>
        <link rel="stylesheet" href="/unwanted?a" integrity="{DIGEST}" onload="go()">""",
}
CHUNKS = 40
# The chunks take their turns for longer than a silent site is waited for, and the page would not outlast
# the patience for one that is down.
SETTINGS = {"HOST_DELAY": 0.1, "RENDER_FOREIGN_TIMEOUT": 3, "RENDER_TIMEOUT": 40, "PATIENCE": 100}


class Rendering(ListFrontier):
    """Renders as the store's frontier does, but under a test's settings."""

    async def batches(self, crawler):
        scripted = ScriptedPages(crawler)

        async def built(target):
            shell = await download(crawler, target, RequestGroup())
            harness.Recorder().process_item(await scripted.built(shell, RequestGroup()))

        await asyncio.gather(*(built(target) for own in self._of_host.values() for target in own))
        # Scrapy would go on asking the site that is down.
        sys.stdout.flush()
        os._exit(0)
        yield


def script(text):
    return Reply(text, content_type="text/javascript")


def test_each_page_is_built_as_in_a_browser():
    with ExitStack() as stack:
        old, modern, chunked, cdn, down, silent = (
            stack.enter_context(Server(address=f"127.0.0.{n}")) for n in range(1, 7)
        )
        for path, (page, title, encoding) in ENCODED.items():
            old.routes |= {path: page, f"{path}app.js": script(f"show('{title}')".encode(encoding))}
        modern.routes |= {path: SHELL + head for path, head in HEADS.items()} | {
            "/app.js": script("fetch('/data').then(answer => answer.text()).then(show)"),
            "/data": "Tent",
            "/main.js": script("import name from '/lib'; show(name)"),
            "/lib": redirect(chunked.url("/lib@2")),
        }
        chunked.routes |= {
            "/lib@2": redirect("/lib@2.1/index.js"),
            "/lib@2.1/index.js": script("export {default} from './name.js'"),
            "/lib@2.1/name.js": script("export default 'Stove'"),
        }
        cdn.routes["/chunk.js"] = script(f"(window.n = (window.n || 0) + 1) == {CHUNKS} && show('Boots')")
        down.routes["*"], silent.routes["/t.js"] = Reply(status=503), Reply(delay=60)
        scripts = [
            down.url("/t.js"),
            silent.url("/t.js"),
            *(cdn.url(f"/chunk.js?{n}") for n in range(CHUNKS)),
        ]
        chunked.routes["/"] = SHELL + "".join(f'<script async src="{url}"></script>' for url in scripts)
        urls = [chunked.url(), *map(old.url, ENCODED), *map(modern.url, HEADS)]
        settings = harness.QUICK | SETTINGS
        crawl = harness.run(urls, settings, frontier=Rendering)
    wanted = ["Boots", *(title for _, title, _ in ENCODED.values()), "Tent", "Stove", "Lamp"]
    assert [crawl.outcome(url) for url in urls] == ["Fetched"] * len(urls), crawl.stderr
    built = [parse(crawl.result(url).body.decode()) for url in urls]
    assert [page.css_first("h1").text() for page in built] == wanted
    assert not [path for path in modern.paths if "unwanted" in path]
    assert search_urls(ParsedPage(built[1].html), urls[1], "utf-8", ["书"]) == [old.url("/find?q=%CA%E9")]
