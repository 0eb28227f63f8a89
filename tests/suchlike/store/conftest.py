import secrets

import pytest

from suchlike.store import Store


@pytest.fixture(params=["sqlite", "mongodb"])
def store(request, monkeypatch):
    if request.param == "mongodb":
        monkeypatch.setenv(
            "SUCHLIKE_STORE", request.getfixturevalue("mongo").url_of(f"t{secrets.token_hex(6)}")
        )
    with Store() as opened:
        yield opened
