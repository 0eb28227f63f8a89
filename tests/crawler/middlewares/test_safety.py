"""Private addresses and TLS. Every request here is aimed at a server that the test started."""

import ssl
from ipaddress import ip_address
from pathlib import Path

import pytest
import trustme

from crawler.middlewares.addresses import is_public
from tests.crawler.harness import QUICK, run
from tests.servers import Server, redirect

GUARDED = {name: value for name, value in QUICK.items() if name != "ALLOW_PRIVATE"}
NOT_PUBLIC = """
    0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.0.0.192 192.168.1.1 198.18.0.1
    224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 fc00::1 fe80::1 fec0::1 ff0e::1 2001:db8::1
    ::ffff:10.0.0.1 ::ffff:100.64.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 2002:a00:1:: 2001::1
"""
PUBLIC = "8.8.8.8 172.32.0.1 2606:4700::1 ::ffff:8.8.8.8 64:ff9b::8.8.8.8"


@pytest.mark.parametrize(("addresses", "expected"), [(NOT_PUBLIC, False), (PUBLIC, True)], ids=["no", "yes"])
def test_which_addresses_are_public(addresses: str, expected: bool) -> None:
    assert [text for text in addresses.split() if is_public(ip_address(text)) != expected] == []


def test_only_a_trusted_origin_may_be_private() -> None:
    with (
        Server({"*": "<p>"}) as inner,
        Server({"*": "<p>", "/away": redirect(inner.url()), "/here": redirect("/")}) as endpoint,
        Server({"/robots.txt": redirect(inner.url())}) as leaky,
        Server({"*": "<p>"}) as proxy,
    ):
        spellings = ["127.0.0.1", "[::ffff:127.0.0.1]", "ann@127.0.0.1", "127.1", "0x7f000001", "localhost"]
        refused = [f"http://{spelling}:{inner.port}/" for spelling in spellings]
        refused += [endpoint.url("/away#trusted"), leaky.url("/#trusted")]
        allowed = [
            endpoint.url("/here#trusted"),
            f"http://localhost:{endpoint.port}/#trusted",
            f"http://ann:secret@127.0.0.1:{endpoint.port}/#trusted",
        ]
        # One at a time, so that these come when the name is pinned and a connection is open.
        afterwards = [endpoint.url("/untrusted"), f"http://localhost:{endpoint.port}/untrusted"]
        crawl = run(
            refused + allowed + afterwards,
            GUARDED | {"CONCURRENT_REQUESTS_PER_DOMAIN": 1},
            env={"http_proxy": proxy.origin},
        )
    expected = dict.fromkeys(refused + afterwards, "private address") | dict.fromkeys(allowed, "Fetched")
    assert {url: crawl.outcome(url) for url in expected} == expected
    assert inner.log == proxy.log == []
    assert "/untrusted" not in endpoint.paths


def serving(authority: trustme.CA, name: str) -> Server:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert(name).configure_cert(context)
    return Server({"*": "<p>"}, tls=context)


def test_certificates_are_verified(tmp_path: Path) -> None:
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    with (
        serving(authority, "127.0.0.1") as good,
        serving(authority, "other.example") as misnamed,
        serving(trustme.CA(), "127.0.0.1") as unknown,
    ):
        urls = [server.url("/#trusted") for server in (good, misnamed, unknown)]
        crawl = run(urls, GUARDED, env={"SSL_CERT_FILE": str(tmp_path / "ca.pem")})
    assert [crawl.outcome(url) for url in urls] == ["Fetched", "TLS", "TLS"]
    assert misnamed.log == unknown.log == []
    assert crawl.stderr == ""


@pytest.mark.parametrize(("own_file", "expected"), [(False, "Fetched"), (True, "TLS")])
def test_certifi_is_trusted_unless_a_file_is_named(own_file: bool, expected: str, tmp_path: Path) -> None:
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "certifi.pem")
    trustme.CA().cert_pem.write_to_path(tmp_path / "own.pem")
    with serving(authority, "127.0.0.1") as site:
        crawl = run(
            [site.url()],
            env={"SSL_CERT_FILE": str(tmp_path / "own.pem") if own_file else ""},
            prepare=f"import certifi; certifi.where = lambda: {str(tmp_path / 'certifi.pem')!r}",
        )
    assert crawl.outcome(site.url()) == expected
