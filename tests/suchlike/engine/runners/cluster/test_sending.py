import json

from tests.harness import PLANETS, add_concept, listing, suchlike, wait_until
from tests.servers import Reply, Server


def test_workers_send_a_detached_runs_result_and_retry(cluster):
    cluster.start("worker", "--concurrency=1")
    days = [listing(PLANETS), listing([*PLANETS, "Ceres"])]
    with Server({"/": days}) as site, Server({"*": [Reply(status=503), "ok"]}) as hook:
        more = f"output = '{{run}}.csv'\nwebhook = '{hook.url('/t0ken')}'"
        add_concept(cluster.folder, [site.url()], "0 0 1 1 *", more)
        for _ in days:
            run = suchlike("concept", "run", "planets", "--detach").stdout.strip()
            wait_until((cluster.folder / f"{run}.csv").exists)
        wait_until(lambda: "webhook" in cluster.store.deliveries.find(run).done)
    assert [json.loads(visit.body)["joined"] for visit in hook.log] == [["Ceres"]] * 2
    assert "HTTP 503" in cluster.logs() and "t0ken" not in cluster.logs()
