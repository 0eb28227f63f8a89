import pytest

from crawler.browser.requests import only_reads


@pytest.mark.parametrize(
    ("method", "body", "is_sent"),
    [
        ("GET", None, True),
        ("POST", b'{"query": "query Tents { tents { name } }"}', True),
        ("POST", b'[{"query": "{ tents }"}, {"query": "mutation { buy }"}]', False),
        ("POST", b'{"query": "query A { a } mutation B { buy }", "operationName": "B"}', False),
        ("POST", b'{"query": "tents"}', False),
        ("POST", b"add=1", False),
        ("DELETE", b'{"query": "{ tents }"}', False),
    ],
)
def test_only_what_reads_is_sent(method, body, is_sent):
    assert only_reads(method, body) is is_sent
