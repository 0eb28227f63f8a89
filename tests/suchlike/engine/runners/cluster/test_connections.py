"""Which servers a process talks to, and whom it trusts."""

import json
import os
import secrets
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.request import urlopen

import certifi
import pytest
import trustme

import suchlike
from deploy.servers import HOST, Mongo, Redis, free_port
from suchlike.engine import presence
from suchlike.engine.runners.cluster import broker
from suchlike.errors import BrokerError, StoreError, UsageError
from suchlike.store import Store
from tests.harness import COMMAND, PLANETS, descendants, wait_until


class TlsRedis(Redis):
    """Its plain port only tells when it has started."""

    def _command(self):
        self.tls_port = free_port()
        pem = str(self.folder / "server.pem")
        tls = ["--tls-port", str(self.tls_port), "--tls-cert-file", pem, "--tls-key-file", pem]
        return [*super()._command(), *tls, "--tls-auth-clients", "no"]


class TlsMongo(Mongo):
    def _command(self):
        return [
            *super()._command(),
            "--tlsMode=allowTLS",
            f"--tlsCertificateKeyFile={self.folder / 'server.pem'}",
            f"--tlsCAFile={self.folder / 'authority.pem'}",
            "--tlsAllowConnectionsWithoutCertificates",
        ]


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    """A private authority's file. Beside it is a certificate for 127.0.0.1, and so not for localhost."""
    folder, signer = tmp_path_factory.mktemp("tls"), trustme.CA()
    signer.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    signer.cert_pem.write_to_path(folder / "authority.pem")
    return folder / "authority.pem"


@pytest.fixture(scope="module")
def redis(authority):
    with TlsRedis(authority.parent) as server:
        yield server


@pytest.fixture
def rediss(redis, monkeypatch):
    def point(options="", host=HOST):
        monkeypatch.setenv("SUCHLIKE_BROKER", f"rediss://{host}:{redis.tls_port}/0{options}")

    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    return point


@pytest.fixture
def shared_store(mongo, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_STORE", mongo.url_of(f"t{secrets.token_hex(6)}"))
    with Store() as store:
        yield store


@contextmanager
def running(log, *command):
    with log.open("wb") as file:
        process = subprocess.Popen(command, stdout=file, stderr=file, start_new_session=True)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def test_an_unknown_authority_is_refused(rediss):
    rediss()
    with pytest.raises(BrokerError, match=r"certificate verify failed.*ssl_ca_certs"):
        broker.oldest_waiting()


def test_a_certificate_for_another_host_is_refused(rediss, authority, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    rediss(host="localhost")
    with pytest.raises(BrokerError, match="Hostname mismatch"):
        broker.oldest_waiting()


@pytest.mark.parametrize("named_by", ["URL", "SSL_CERT_FILE", "certifi"])
def test_a_known_authority_is_trusted(rediss, authority, monkeypatch, named_by):
    rediss(f"?ssl_ca_certs={authority}" if named_by == "URL" else "")
    if named_by == "SSL_CERT_FILE":
        monkeypatch.setenv("SSL_CERT_FILE", str(authority))
    if named_by == "certifi":
        monkeypatch.setattr(certifi, "where", lambda: str(authority))
    assert broker.oldest_waiting() == {}


@pytest.mark.parametrize("option", ["ssl_cert_reqs=none", "ssl_cert_reqs=CERT_NONE"])
def test_checking_can_be_turned_off_by_name(rediss, option):
    rediss(f"?{option}")
    assert broker.oldest_waiting() == {}


def test_timeouts_in_the_url_reach_the_socket(redis, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_BROKER", f"{redis.url}?socket_timeout=5&socket_connect_timeout=2.5")
    with broker.celery_app().connection_for_write() as connection:
        used = connection.default_channel.client.connection_pool.connection_kwargs
    assert (used["socket_timeout"], used["socket_connect_timeout"]) == (5, 2.5)


@pytest.mark.parametrize(
    ("scheme", "option", "message"),
    [
        ("redis", "socket_timeout=soon", "socket_timeout must be a number of seconds"),
        ("redis", "socket_timeout=0", "socket_timeout must be a number of seconds"),
        ("redis", "sockettimeout=5", "unknown option 'sockettimeout'.*socket_timeout"),
        ("redis", "ssl_cert_reqs=required", "needs rediss://"),
        ("rediss", "ssl_cert_reqs=requierd", "ssl_cert_reqs must be"),
        ("rediss", "ssl_ca_certs=missing.pem", "ssl_ca_certs must be a file"),
    ],
)
def test_a_bad_option_is_named(redis, monkeypatch, scheme, option, message):
    monkeypatch.setenv("SUCHLIKE_BROKER", f"{scheme}://{HOST}:{redis.port}/0?{option}")
    with pytest.raises(UsageError, match=message):
        broker.oldest_waiting()


def test_workers_and_flower_refuse_an_unknown_authority(rediss, shared_store, tmp_path):
    rediss()
    logs = [tmp_path / "worker.log", tmp_path / "flower.log"]
    with (
        running(logs[0], *COMMAND, "worker", "--concurrency=1"),
        running(logs[1], *COMMAND, "flower", f"--port={free_port()}"),
    ):
        wait_until(lambda: all("certificate verify failed" in log.read_text() for log in logs))
        assert not presence.live(shared_store, "mine")


def test_a_cluster_on_tls_ignores_the_settings_of_another_celery(
    rediss, authority, shared_store, planet_pages, closed_port, tmp_path, monkeypatch
):
    rediss(f"?ssl_ca_certs={authority}&socket_timeout=7")
    other = f"redis://{HOST}:{closed_port}/0"
    addresses = ["BROKER_URL", "BROKER_READ_URL", "BROKER_WRITE_URL", "RESULT_BACKEND"]
    foreign = dict.fromkeys(addresses, other) | dict.fromkeys(["CONFIG_MODULE", "LOADER", "APP"], "no.such")
    for name, value in foreign.items():
        monkeypatch.setenv(name, value)
        monkeypatch.setenv(f"CELERY_{name}", value)
    monkeypatch.setenv("FLOWER_UNAUTHENTICATED_API", "true")
    port = free_port()

    def flower(path):
        with suppress(OSError):
            return json.load(urlopen(f"http://{HOST}:{port}{path}"))

    assert broker.oldest_waiting() == {}
    with (
        running(tmp_path / "worker.log", *COMMAND, "worker", "--concurrency=1"),
        running(tmp_path / "flower.log", *COMMAND, "flower", f"--port={port}"),
    ):
        wait_until(lambda: presence.live(shared_store, "mine"))
        found = suchlike.expand("Mars,Venus", pages=planet_pages, rounds=1)
        assert {row.name for row in found.instances} == set(PLANETS)
        assert broker.answering_workers() == 1
        wait_until(lambda: flower("/api/workers?refresh=1"))
        assert len(flower("/api/queues/length")["active_queues"]) == 3
    assert os.environ["CELERY_BROKER_URL"] == other, "the caller's own Celery still needs it"


def test_spawned_pool_processes_know_the_tasks(redis, shared_store, planet_pages, tmp_path, monkeypatch):
    monkeypatch.setenv("SUCHLIKE_BROKER", f"redis://{HOST}:{redis.port}/1")
    log, script = tmp_path / "worker.log", Path(__file__).with_name("spawning.py")
    with running(log, sys.executable, script, "worker", "--concurrency=1") as worker:
        wait_until(lambda: presence.live(shared_store, "mine"))
        assert any(
            b"spawn_main" in Path(f"/proc/{pid}/cmdline").read_bytes() for pid in descendants(worker.pid)
        )
        command = [*COMMAND, "expand", "Mars", "Venus", f"--pages={planet_pages}", "--rounds=1", "--detach"]
        subprocess.run(command, check=True)
        wait_until(lambda: shared_store.runs.get("last").state == "done" or "ERROR" in log.read_text())
    assert shared_store.runs.get("last").state == "done", log.read_text()


def test_mongodb_checks_the_authority_and_the_host(authority, monkeypatch):
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    with TlsMongo(authority.parent) as server:
        url = server.url_of("tls") + "?tls=true"
        impatient = url + "&serverSelectionTimeoutMS=1000"
        with pytest.raises(StoreError, match="certificate verify failed"):
            Store(impatient)
        with pytest.raises(StoreError, match=r"(?i)hostname"):
            Store(f"{impatient}&tlsCAFile={authority}".replace(HOST, "localhost"))
        with Store(f"{url}&tlsCAFile={authority}") as store:
            run = store.runs.add("expand", {})
        monkeypatch.setenv("SSL_CERT_FILE", str(authority))
        with Store(url) as store:
            assert store.runs.get("last") == run
