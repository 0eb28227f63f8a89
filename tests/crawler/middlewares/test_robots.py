from contextlib import ExitStack

from tests.crawler.harness import run
from tests.servers import Reply, Route, Server, redirect

FORBID = "User-agent: *\nDisallow: /page"
PADDING = "# padding\n" * 50_000

CASES: dict[str, tuple[Route, str]] = {
    "empty": ("", "Fetched"),
    "for all": (FORBID, "robots.txt"),
    "for us": ("User-agent: *\nAllow: /\n\nUser-agent: SuchLike\nDisallow: /", "robots.txt"),
    "for others": ("User-agent: other\nDisallow: /", "Fetched"),
    "with a BOM": (Reply("\ufeff" + FORBID, content_type="text/plain"), "robots.txt"),
    "binary": (bytes(range(256)), "Fetched"),
    "long": (PADDING + FORBID + "\n" + PADDING, "robots.txt"),
    "403": (Reply(FORBID, 403), "Fetched"),
    "429": (Reply(status=429), "robots.txt unreachable"),
    "500": (Reply(status=500), "robots.txt unreachable"),
    "503 once": ([Reply(status=503), ""], "Fetched"),
    "dropped": (Reply(drop=True), "connection"),
    "dropped once": ([Reply(drop=True), FORBID], "robots.txt"),
    "redirected": (redirect("/rules"), "robots.txt"),
    "looping": (redirect("/robots.txt"), "Fetched"),
}


def test_robots_txt_decides_what_is_requested() -> None:
    with ExitStack() as stack:
        sites = {
            name: stack.enter_context(Server({"/robots.txt": robots, "/rules": FORBID, "/page": "<p>"}))
            for name, (robots, _) in CASES.items()
        }
        detour = stack.enter_context(Server({"/": redirect(sites["for all"].url("/page"))}))
        crawl = run([detour.url(), *(site.url(f"/page?{n}") for site in sites.values() for n in (1, 2))])

    for name, (_, expected) in CASES.items():
        site = sites[name]
        assert [crawl.outcome(site.url(f"/page?{n}")) for n in (1, 2)] == [expected] * 2, name
        assert sum(path.startswith("/page") for path in site.paths) == 2 * (expected == "Fetched"), name
    assert crawl.outcome(detour.url()) == "robots.txt"
    assert sites["for all"].paths == ["/robots.txt"]
    assert crawl.stderr == ""
