import json
from itertools import count
from urllib.error import HTTPError
from urllib.parse import urlencode, urljoin, urlsplit
from urllib.request import ProxyHandler, build_opener
from urllib.robotparser import RobotFileParser

import pytest

from extractor.decoding import decode
from suchlike.demo.server import EXAMPLES, example_web

MEMBERS = {
    "planets": "Mercury Venus Earth Mars Jupiter Saturn Uranus Neptune",
    "NBA 球队": """凯尔特人 篮网 尼克斯 76人 猛龙 公牛 骑士 活塞 步行者 雄鹿 老鹰 黄蜂 热火 魔术 奇才
        掘金 森林狼 雷霆 开拓者 爵士 勇士 快船 湖人 太阳 国王 独行侠 火箭 灰熊 鹈鹕 马刺""",
}


@pytest.fixture(scope="module")
def engine():
    with example_web() as url:
        yield url


def get(url):
    try:
        with build_opener(ProxyHandler({})).open(url, timeout=5) as response:
            return response.status, decode(response.read())
    except HTTPError as error:
        with error:
            return error.code, ""


def hits(engine, query):
    for page in count(1):
        _, body = get(f"{engine}/search?{urlencode({'q': query, 'format': 'json', 'pageno': page})}")
        if not (results := json.loads(body)["results"]):
            return
        yield from (result["url"] for result in results)


def allowed(url):
    robots = RobotFileParser()
    robots.parse(get(urljoin(url, "/robots.txt"))[1].splitlines())
    return robots.can_fetch("suchlike", url)


@pytest.mark.parametrize("example", EXAMPLES, ids=["planets", "teams"])
def test_each_example_is_spread_over_three_sites_with_one_forbidden_and_one_dead_hit(engine, example, capfd):
    urls = list(hits(engine, example.query))
    replies = {url: get(url) for url in urls if allowed(url)}
    pages = {url: text for url, (status, text) in replies.items() if status == 200}
    assert (len(urls) - len(replies), len(replies) - len(pages)) == (1, 1)
    assert len({urlsplit(url).port for url in pages}) == 3
    for text in pages.values():
        assert "example page" in text or "示例网页" in text
        assert all(seed in text for seed in example.seeds)
    for member in MEMBERS[example.query].split():
        assert len({urlsplit(url).port for url, text in pages.items() if member in text}) >= 2, member
    assert capfd.readouterr() == ("", "")


def test_no_page_lists_every_team_and_one_is_in_gbk(engine):
    pages = [get(url)[1] for url in hits(engine, "NBA 球队")]
    assert not any(all(team in page for team in MEMBERS["NBA 球队"].split()) for page in pages)
    assert sum('charset="gbk"' in page for page in pages) == 1


def test_other_requests(engine):
    assert list(hits(engine, "zebras")) == []
    assert get(f"{engine}/search?q=planets&pageno=0")[0] == 400
    assert get(f"{engine}/elsewhere")[0] == 404
