"""Messages for chat services, the order of posts, and the runs that an owed post needs."""

import json
import re
import ssl
import time
from dataclasses import fields, replace
from datetime import UTC, datetime

import pytest
import trustme

from suchlike.errors import SuchlikeError, UsageError
from suchlike.jobs.concepts import schedule
from suchlike.jobs.concepts.definition import read_definition
from suchlike.jobs.concepts.sending import PAUSES, send_after, send_owed
from suchlike.jobs.concepts.webhook import post_change
from suchlike.results import Change, ChangedValue
from suchlike.store import pruning
from tests.harness import PLANETS, finish, listing, save_pages
from tests.servers import Reply, Server

SECRET = "s3cret-0123456789abcdefghij"
SLACK, DISCORD = f"hooks.slack.com/services/T/B/{SECRET}", f"discord.com/api/webhooks/1/{SECRET}"
FEISHU, LARK = (f"open.{name}/open-apis/bot/v2/hook/{SECRET}" for name in ("feishu.cn", "larksuite.com"))
DINGTALK = f"oapi.dingtalk.com/robot/send?access_token={SECRET}"
WECOM = f"qyapi.weixin.qq.com/cgi-bin/webhook/send?key={SECRET}"
TEXT_OF = {
    SLACK: lambda body: body["mrkdwn"] is False and body["text"],
    DISCORD: lambda body: body["allowed_mentions"] == {"parse": []} and body["content"],
    **dict.fromkeys([FEISHU, LARK], lambda body: body["msg_type"] == "text" and body["content"]["text"]),
    **dict.fromkeys([DINGTALK, WECOM], lambda body: body["msgtype"] == "text" and body["text"]["content"]),
}
UNCHANGED = Change(
    **{one.name: [] for one in fields(Change)} | {"old": "a1", "new": "b2", "sudden_drop": False}
)


@pytest.fixture
def proxy(tmp_path, monkeypatch):
    """It answers as any of the services, and forwards nothing."""
    signer, tls = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    signer.issue_cert(*(address.partition("/")[0] for address in TEXT_OF)).configure_cert(tls)
    signer.cert_pem.write_to_path(tmp_path / "authority.pem")
    with Server({"*": '{"code": 0, "errcode": 0}'}, tunnel_tls=tls) as server:
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
        monkeypatch.setenv("all_proxy", server.origin)
        yield server


@pytest.fixture
def posted(store, proxy):
    """With `allow_private` and a proxy, the name is not even looked up."""
    run = store.runs.add("extract", {}, concept="shop")

    def post(address, **changes):
        started = datetime(2027, 1, 4, 4, tzinfo=UTC)
        post_change(
            store, f"https://{address}", run, started, replace(UNCHANGED, **changes), allow_private=True
        )
        return json.loads(proxy.log[-1].body)

    return post


def test_each_chat_gets_a_short_message_in_which_a_pages_text_stays_text(posted):
    changed = [ChangedValue("Emma", None, "list_price", None, "9.00", "L")]
    marked_up = '<!channel> <at user_id="all">a</at> <@1> @everyone [a](/b)\n# Big'
    for address, text_of in TEXT_OF.items():
        assert text_of(posted(address, changed=changed, left=["呐喊"])).splitlines() == [
            "suchlike: shop, 2027-01-04 04:00 UTC",
            "1 changed, 1 left.",
            "Changed: Emma (L), list price: none → 9.00",
            "Left: 呐喊",
        ]
        text = text_of(posted(address, joined=[marked_up, *["书&" * 500] * 1000]))
        assert len(text.encode()) <= 2000 and text.endswith("more. To see all: suchlike runs diff b2")
        assert "everyone" in text and not re.search(r"(?<!\\)<|@\w|\n#", text)
        assert address == SLACK or "[a](" not in text


def test_only_a_chats_own_path_gets_a_message(posted, proxy):
    assert posted("hooks.slack.com/triggers/T/1/x")["time"] == "2027-01-04T04:00:00+00:00"
    assert posted(f"{DISCORD}/slack?thread_id=7")["content"].endswith("Nothing changed.")
    assert proxy.paths[-1] == f"/api/webhooks/1/{SECRET}?thread_id=7&wait=true"


@pytest.mark.parametrize(
    ("address", "answer", "said"),
    [
        (FEISHU, '{"code": 19024, "msg": "Key Words Not Found"}', "19024 Key Words Not Found"),
        (DINGTALK, f'{{"errcode": 300001, "errmsg": "no token {SECRET}"}}', "300001 no token …"),
        (WECOM, "<html>Sign in to this network", "its answer has no code"),
    ],
)
def test_a_200_without_the_code_0_is_a_failure(posted, proxy, address, answer, said):
    proxy.routes["*"] = answer
    with pytest.raises(SuchlikeError, match=f"refused the message: {said}.$"):
        posted(address)


class Watch:
    """A concept to which each day adds a name, and a webhook that refuses the posts of some runs."""

    def __init__(self, store, folder, hook):
        self.store, self.folder = store, folder
        self.names, self.refused, self.taken = [], set(), []
        hook.routes["*"] = self._answer
        text = "name = 'sky'\nseeds = ['Mars', 'Venus']\npages = ['pages']\nallow_private = true\n"
        save_pages(folder, {"sky.toml": f"{text}webhook = '{hook.url()}'", "pages/a.html": listing(PLANETS)})
        schedule.add(store, read_definition(folder / "sky.toml"))

    def _answer(self, visit):
        (name,) = json.loads(visit.body)["joined"]
        if name in self.refused:
            return Reply(status=503)
        self.taken.append(name)
        return "ok"

    def day(self, name):
        self.names.append(name)
        save_pages(self.folder, {"pages/a.html": listing(PLANETS + self.names)})
        with schedule.turn(self.store, "sky") as run:
            send_after(self.store, run := finish(self.store, run))
        return run

    def prune(self):
        pruning.prune(self.store, pruning.old_runs(self.store, time.time(), 0), 0, dry_run=False)
        return [run.id for run in reversed(self.store.runs.newest())]


@pytest.fixture
def watch(store, tmp_path, monkeypatch):
    monkeypatch.setattr("suchlike.jobs.concepts.sending.PAUSES", (0.001, *PAUSES[1:]))
    with Server() as hook:
        yield Watch(store, tmp_path, hook)


def test_posts_keep_their_order_and_the_runs_that_they_need(watch, store):
    first, second = watch.day("Pluto"), watch.day("Ceres")
    watch.refused = {"Eris"}
    failing, waiting = watch.day("Eris"), watch.day("Vesta")
    assert watch.taken == ["Ceres"] and "HTTP 503" in store.deliveries.trouble(waiting.id)
    assert watch.prune() == [first.id, second.id, failing.id, waiting.id]
    with pytest.raises(UsageError, match=f"run {failing.id} has yet to deliver"):
        store.runs.delete(second.id)

    watch.refused = set()
    send_after(store, waiting)
    assert watch.taken == ["Ceres", "Eris", "Vesta"]
    assert not (store.deliveries.trouble(failing.id) or send_owed(store) or watch.prune())


def test_a_post_that_is_given_up_frees_the_next_and_never_follows_it(watch, store):
    watch.refused = {"Ceres"}
    _, failing, waiting = map(watch.day, ["Pluto", "Ceres", "Eris"])
    for run in [waiting] * len(PAUSES) + [failing] * (len(PAUSES) - 1):
        assert watch.taken == []
        store.deliveries.hasten(run.id)
        send_owed(store)
    assert send_owed(store) == [] and watch.taken == ["Eris"]

    watch.refused = set()
    send_after(store, failing)
    assert watch.taken == ["Eris"] and "a newer run's has been" in store.deliveries.trouble(failing.id)
