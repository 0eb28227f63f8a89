import pytest

from tests.crawler.harness import QUICK, run
from tests.servers import Reply, Server


def test_no_targets_is_a_normal_crawl() -> None:
    crawl = run([])
    assert (crawl.exit_code, crawl.stderr, crawl.timeline) == (0, "", [])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ITEM_PIPELINES": {"no_such_module.Pipeline": 1}}, "No module named 'no_such_module'"),
        ({"HOST_DELAY": "fast"}, "SUCHLIKE_HOST_DELAY must be a number of seconds"),
        ({"PATIENCE": "-1"}, "SUCHLIKE_PATIENCE must be a number of seconds"),
        ({"ITEM_PIPELINES": {"tests.crawler.harness.FullDisk": 1}}, "crawl failed: OSError('disk full')"),
        ({"CLOSESPIDER_TIMEOUT": 0.05}, "crawl stopped early: closespider_timeout"),
    ],
)
def test_an_abnormal_crawl_raises(settings: dict[str, object], message: str) -> None:
    with Server({"/": Reply("<p>", delay=0.3)}) as site:
        crawl = run([site.url()], {**QUICK, **settings})
    assert crawl.exit_code == 1
    assert message in crawl.stderr.splitlines()[-1]
