import pytest

from suchlike.engine.crawl_process import items_of
from suchlike.store.fencing import Fence
from tests.servers import Reply, Server


def posted(url, reads_answer=True):
    arguments = {"url": url, "body": b"{}", "headers": {"X-Key": "7"}, "reads_answer": reads_answer}
    (item,) = items_of("webhook", arguments, private=True, fence=Fence())
    return item


def test_a_post_is_sent_once_with_its_login_and_without_asking_robots_txt():
    with Server({"*": Reply("busy", 503)}) as hook:
        assert posted(hook.url("/a").replace("//", "//ann:secret@")) == {"status": 503, "answer": "busy"}
    (visit,) = hook.log
    assert (visit.method, visit.path, visit.body) == ("POST", "/a", b"{}")
    assert (visit.headers["x-key"], visit.headers["authorization"]) == ("7", "Basic YW5uOnNlY3JldA==")


@pytest.mark.parametrize(
    ("answer", "reads_answer"),
    [(Reply("o", headers={"Content-Length": "99"}), False), ("x" * 2**22, True)],
    ids=["stalls", "huge"],
)
def test_a_body_that_stalls_or_is_huge_does_not_undo_the_status(answer, reads_answer):
    with Server({"*": answer}) as hook:
        item = posted(hook.url(), reads_answer)
    assert item["status"] == 200 and len(item["answer"]) < 2**20
