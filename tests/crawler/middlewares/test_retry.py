"""One crawl over hosts that each fail in a different way."""

from collections import Counter
from contextlib import ExitStack

import pytest

from tests.crawler.harness import QUICK, run
from tests.servers import Reply, Server, redirect

PATIENCE = 7
PAGES = [f"/{n}" for n in range(100)]


def outage(failure, after=5):
    """Fails for 60% of the patience, as a minute does by default, once it has given `after` answers."""
    times = []

    def answer(visit):
        times.append(visit.time)
        return failure if len(times) > after and visit.time < times[after] + 0.6 * PATIENCE else "<p>"

    return answer


def behind_a_redirect(route):
    return lambda visit: route(visit) if visit.path.endswith("/") else redirect(visit.path + "/")


RECOVERING = {
    "503": {"*": outage(Reply(status=503))},
    "500": {"*": outage(Reply(status=500), after=0)},
    "429": {"*": outage(Reply(status=429))},
    "resets": {"*": outage(Reply(drop=True))},
    "last page": {"*": outage(Reply(status=502), after=99)},
    "redirected": {"*": behind_a_redirect(outage(Reply(status=500)))},
    "robots.txt": {"/robots.txt": outage(Reply(status=500), after=0)},
}
HOSTS = {
    **RECOVERING,
    "dead": {"*": Reply(status=503)},
    "stalling": {"*": Reply(status=503, headers={"Retry-After": "5"})},
    "one broken": {"/0": Reply(status=500)},
    "last broken": {"/99": Reply(status=500)},
    "many broken": dict.fromkeys(PAGES[:40], Reply(status=500)),
}


@pytest.fixture(scope="module")
def sites():
    with ExitStack() as stack:
        yield {
            name: stack.enter_context(
                Server({"/robots.txt": "", "*": "<p>", **routes}, address=f"127.0.0.{n}")
            )
            for n, (name, routes) in enumerate(HOSTS.items(), 2)
        }


@pytest.fixture(scope="module")
def crawl(sites, closed_port):
    origins = [*(site.origin for site in sites.values()), f"http://127.0.0.1:{closed_port}"]
    settings = {name: value for name, value in QUICK.items() if name != "PATIENCE"}
    targets = [origin + path for origin in origins for path in PAGES]
    return run(targets, settings, env={"SUCHLIKE_PATIENCE": str(PATIENCE)})


def outcomes(crawl, origin):
    return Counter(crawl.outcome(origin + path) for path in PAGES)


@pytest.mark.parametrize("name", RECOVERING)
def test_an_outage_loses_no_page(name, sites, crawl):
    assert outcomes(crawl, sites[name].origin) == {"Fetched": 100}


def test_a_dead_host_is_given_up_as_a_whole(sites, crawl, closed_port):
    assert set(outcomes(crawl, sites["dead"].origin)) == {"HTTP 503", "host keeps failing"}
    assert len(sites["dead"].log) < 40
    assert outcomes(crawl, f"http://127.0.0.1:{closed_port}") == {"connection": 100}
    assert (crawl.exit_code, crawl.stderr) == (0, "")


def test_pages_do_not_back_off_one_by_one_from_a_host_that_asked_too_much(sites, crawl):
    site = sites["stalling"]
    assert set(outcomes(crawl, site.origin)) == {"HTTP 503", "Retry-After"}
    times = [crawl.time_of(crawl.result(site.url(path))) for path in PAGES]
    assert max(times) - min(times) < 2 * PATIENCE


def test_broken_pages_fail_alone_and_are_retried_last(sites, crawl):
    assert outcomes(crawl, sites["one broken"].origin) == {"Fetched": 99, "HTTP 500": 1}
    assert outcomes(crawl, sites["last broken"].origin) == {"Fetched": 99, "HTTP 500": 1}
    assert outcomes(crawl, sites["many broken"].origin) == {"Fetched": 60, "HTTP 500": 40}
    assert sites["one broken"].paths[:95].count("/0") == 1
    assert sites["one broken"].paths.count("/0") == 3


def test_a_name_that_does_not_exist_is_looked_up_three_times():
    count = "import socket; f = socket.getaddrinfo; "
    count += "socket.getaddrinfo = lambda *a, **k: print(a[0], file=sys.stderr) or f(*a, **k)"
    crawl = run([f"http://site.invalid{path}" for path in PAGES], {"PATIENCE": 10}, prepare=count)
    assert outcomes(crawl, "http://site.invalid") == {"DNS": 100}
    assert crawl.stderr.split() == ["site.invalid"] * 3
