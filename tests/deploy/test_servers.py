import pymongo
import pytest
import redis

from deploy import programs
from deploy.servers import Mongo, Redis, is_free

PASSWORD = 'p@ss: "wörd"/#%'


def test_mongo_needs_its_password_and_keeps_its_data_when_killed(tmp_path):
    with Mongo(tmp_path, PASSWORD) as server:
        with pymongo.MongoClient(server.url_of("kept"), journal=True) as client:
            client.kept.things.insert_one({"_id": 1})
        server.stop(kill=True)
        server.start()
        with pymongo.MongoClient(server.url) as client:
            assert list(client.kept.things.find()) == [{"_id": 1}]
        with (
            pymongo.MongoClient("127.0.0.1", server.port) as stranger,
            pytest.raises(pymongo.errors.OperationFailure),
        ):
            stranger.kept.things.find_one()
    assert is_free(server.port)
    assert "wörd" not in server.log.read_text()


def test_redis_needs_its_password_and_comes_back_empty(tmp_path):
    with Redis(tmp_path, PASSWORD) as server:
        redis.from_url(server.url).set("key", 1)
        server.stop()
        server.start()
        assert redis.from_url(server.url).dbsize() == 0
        with pytest.raises(redis.AuthenticationError):
            redis.Redis("127.0.0.1", server.port, retry=None).get("key")


def test_another_server_on_the_port_is_not_taken_for_ours(tmp_path):
    with Redis(tmp_path / "first") as first, pytest.raises(programs.DeployError, match="in use"):
        Redis(tmp_path / "second", port=first.port).start()


def test_with_no_program_and_no_installer_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    with pytest.raises(programs.DeployError, match=r"mongod is not on PATH.*micromamba"):
        Mongo(tmp_path).start()
