"""The proxies here answer by themselves, and the harness lets no look-up or connection leave loopback."""

import ssl

import pytest
import trustme
from scrapy import Request

from crawler.middlewares.proxy import ProxyMiddleware
from tests.crawler.harness import QUICK, run
from tests.servers import Reply, Server, redirect

GUARDED = {"HOST_DELAY": 0, "PATIENCE": 0.5}
LOGIN = "Basic YW5uOnMvY3JldA=="


def test_the_proxy_is_used_and_private_addresses_are_still_refused(tmp_path):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("site.test").configure_cert(context)
    with Server({"*": "<p>"}) as inner, Server({"*": "<p>"}, tunnel_tls=context) as proxy:
        proxy.routes["http://site.test/in"] = redirect(f"http://inner.test:{inner.port}/")
        proxy.routes["forbidden.test:443"] = Reply(status=403)
        proxy.routes["down.test:443"] = Reply(status=502)
        proxy.routes["http://login.test/robots.txt"] = Reply(status=407)
        private = ["127.0.0.1", "127.1", "[::ffff:127.0.0.1]", "inner.test", "intranet", "wiki.internal"]
        expected = {
            "http://site.test/plain": "Fetched",
            "https://site.test/secure": "Fetched",
            "https://misnamed.test/": "TLS",
            "https://forbidden.test/": "proxy refused",
            "http://login.test/": "proxy refused",
            "https://down.test/": "connection",
            "http://exempt.test/": "DNS",
            "http://site.test/in": "private address",
            **{f"http://{name}:{inner.port}/": "private address" for name in private},
            # As a search engine that the user configured.
            "http://engine/#trusted": "Fetched",
        }
        env = {
            "ALL_PROXY": proxy.origin,
            "https_proxy": f"ann:s%2Fcret@proxy.test:{proxy.port}",
            "NO_PROXY": "other.test, .exempt.test",
            "SSL_CERT_FILE": str(tmp_path / "ca.pem"),
        }
        names = {"inner.test": "127.0.0.1", "proxy.test": "127.0.0.1"}
        crawl = run(expected, GUARDED, env=env, names=names)
    assert {url: crawl.outcome(url) for url in expected} == expected
    assert {"http://site.test/robots.txt", "site.test:443", "/robots.txt", "/secure"} <= set(proxy.paths)
    assert (inner.log, [path for path in proxy.paths if f":{inner.port}" in path]) == ([], [])
    logins = {(visit.method, visit.headers.get("proxy-authorization")) for visit in proxy.log}
    assert logins == {("CONNECT", LOGIN), ("GET", None)}
    assert crawl.stderr == ""


def test_a_name_that_resolves_to_a_public_address_goes_to_the_proxy():
    # The site's loopback address stands for a public one.
    prepare = "from crawler.middlewares import addresses; addresses.is_public = lambda _: True"
    with Server({"*": "<p>"}) as site, Server({"*": "<p>"}) as proxy:
        url = f"http://site.test:{site.port}/"
        env = {"HTTP_PROXY": proxy.origin}
        run([url], GUARDED, env=env, names={"site.test": site.address}, prepare=prepare)
    assert (proxy.paths, site.paths) == ([url + "robots.txt", url], [])


def test_loopback_is_reached_directly_and_without_the_login():
    with Server({"*": "<p>"}) as local, Server({"*": "<p>"}) as proxy:
        proxy.routes["http://site.test/page"] = redirect(local.url("/direct"))
        crawl = run(
            ["http://site.test/page"], env={"http_proxy": proxy.origin.replace("//", "//ann:s/cret@")}
        )
    assert crawl.outcome("http://site.test/page") == "Fetched"
    assert [visit.headers["proxy-authorization"] for visit in proxy.log] == [LOGIN] * 2
    assert local.paths == ["/robots.txt", "/direct"]
    assert not any("proxy-authorization" in visit.headers for visit in local.log)


@pytest.mark.parametrize(
    ("http", "https", "cause"),
    [
        ("socks5://127.0.0.1:{}", "http://[", "proxy setting unusable"),
        ("/no/such/socket", "https://127.0.0.1:{}", "proxy setting unusable"),
        ("http://127.0.0.1:{}", "127.0.0.1:{}", "proxy unreachable"),
    ],
)
def test_a_proxy_that_cannot_be_used_is_not_bypassed(http, https, cause, closed_port):
    with Server({"*": "<p>"}) as site:
        urls = [f"{scheme}://site.test:{site.port}/" for scheme in ("http", "https")]
        env = {"http_proxy": http.format(closed_port), "https_proxy": https.format(closed_port)}
        crawl = run(urls, QUICK | {"PATIENCE": 0.2}, env=env, names={"site.test": site.address})
    assert [crawl.outcome(url) for url in urls] == [cause] * 2
    assert (site.log, crawl.stderr) == ([], "")


@pytest.mark.parametrize(
    ("listed", "direct", "proxied"),
    [
        ("*.corp.example", "a.corp.example a.b.corp.example:81", "corp.example mycorp.example"),
        (".corp.example", "corp.example a.corp.example.", "mycorp.example corp.example.org"),
        ("a.example, Corp.Example. b.example", "a.corp.example b.example", "example"),
        ("corp.example:81", "corp.example:81 a.corp.example:81", "corp.example"),
        ("bücher.example", "bücher.example xn--bcher-kva.example", "bucher.example"),
        ("2001:db8::1", "[2001:db8::1] [2001:DB8:0::1]:81", "[2001:db8::2] [2001:db8::1:81]"),
        ("[2001:db8::1],[2001:db8::2]:81", "[2001:db8::1]:82 [2001:db8::2]:81", "[2001:db8::2]"),
        ("192.0.2.0/25,2001:db8::/32", "192.0.2.9 [2001:db8::7]", "192.0.2.200 a.example"),
        ("192.0.2.1:81,2.2", "192.0.2.1:81", "192.0.2.1 192.0.2.2"),
        ("*", "a.example [2001:db8::1]", ""),
        (",.,*.,[,a.example:x,a.example/8", "", "a.example"),
    ],
)
def test_no_proxy(listed, direct, proxied, monkeypatch, closed_port):
    """Only the choice is made. Nothing is sent."""
    monkeypatch.setenv("http_proxy", f"127.0.0.1:{closed_port}")
    monkeypatch.setenv("no_proxy", listed)
    requests = {name: Request(f"http://{name}/") for name in f"{direct} {proxied}".split()}
    for request in requests.values():
        ProxyMiddleware().process_request(request)
    assert [name for name, request in requests.items() if "proxy" in request.meta] == proxied.split()
