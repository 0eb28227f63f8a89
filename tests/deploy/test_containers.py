"""The container files, as Compose and Kustomize themselves read them. No engine is needed."""

import json
import os
import re
import shutil
import subprocess
import tomllib

import kubernetes_validate
import pytest
import typer.main
import yaml

from deploy.local import CHECKOUT
from deploy.programs import find
from suchlike.cli import app
from suchlike.store.tasks import QUEUES

REQUIRED = {
    "MONGO_PASSWORD": "m0ngo",
    "REDIS_PASSWORD": "r3dis",
    "SEARXNG_SECRET": "s3arx",
    "SUCHLIKE_FLOWER_AUTH": "operator:fl0wer",
    "SUCHLIKE_WEB_TOKEN": "t0ken",
}


def render(folder, command, values):
    """Run a tool in a copy of deploy/ whose .env is the example with these values filled in."""
    shutil.copytree(CHECKOUT / "deploy", folder / "deploy", ignore=shutil.ignore_patterns(".env"))
    text = (folder / "deploy/.env.example").read_text()
    for name, value in values.items():
        text = text.replace(f"\n{name}=\n", f"\n{name}={value}\n")
    (folder / "deploy/.env").write_text(text)
    return subprocess.run(
        [find(command[0]), *command[1:]],
        cwd=folder / "deploy",
        env={"PATH": os.environ["PATH"], "HOME": str(folder)},
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def services(tmp_path_factory):
    command = ["docker-compose", "--profile", "cli", "config", "--format", "json"]
    done = render(tmp_path_factory.mktemp("compose"), command, REQUIRED)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["services"]


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    done = render(tmp_path_factory.mktemp("kubernetes"), ["kubectl", "kustomize"], REQUIRED)
    assert (done.returncode, done.stderr) == (0, "")
    return {(item["kind"], item["metadata"]["name"]): item for item in yaml.safe_load_all(done.stdout)}


@pytest.fixture(scope="module")
def pods(objects):
    specs = {
        name: item.get("spec", {}) for (_, name), item in objects.items() if item["apiVersion"] == "apps/v1"
    }
    return {name: spec["template"]["spec"] for name, spec in specs.items()}


def test_the_image_is_not_root_and_is_given_every_package():
    dockerfile = (CHECKOUT / "deploy/Dockerfile").read_text()
    assert re.search(r"^USER [1-9]\d*:", dockerfile.rpartition("\nFROM ")[2], re.M)
    copies = re.findall(r"^COPY (?!--from)(?:--\S+ )?(.+) \S+$", dockerfile, re.M)
    copied = set(" ".join(copies).split())
    assert copied == set(re.findall(r"^!(.+)", (CHECKOUT / ".dockerignore").read_text(), re.M))
    assert all((CHECKOUT / path).exists() for path in copied)
    project = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())
    assert copied >= set(project["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"])


def test_crawl_workers_alone_have_the_browser(services, pods):
    dockerfile = (CHECKOUT / "deploy/Dockerfile").read_text()
    stages = {stage.partition("\n")[0]: stage for stage in dockerfile.split("\nFROM ")}
    assert '".[browser]"' in stages["build AS build-browser"]
    assert re.search(
        r"install .*chromium.*--from=build-browser.*\nUSER [1-9]", stages["base AS browser"], re.S
    )
    targets = {name: each.get("build", {}).get("target") for name, each in services.items()}
    assert {name: target for name, target in targets.items() if target} == {"crawl": "browser"}
    images = {name: pod["containers"][0]["image"] for name, pod in pods.items()}
    assert [name for name, image in images.items() if image == "suchlike-browser:latest"] == ["crawl"]


@pytest.mark.parametrize("name", REQUIRED)
def test_compose_refuses_to_start_without_a_password(tmp_path, name):
    done = render(tmp_path, ["docker-compose", "config"], REQUIRED | {name: ""})
    assert done.returncode
    assert name in done.stderr


def test_compose_publishes_only_on_loopback_and_checks_every_service(services):
    assert {port["host_ip"] for each in services.values() for port in each.get("ports", [])} == {"127.0.0.1"}
    assert [name for name, each in services.items() if "healthcheck" not in each] == ["cli"]
    assert [(each["type"], each["target"]) for each in services["mongodb"]["volumes"]] == [
        ("volume", "/data/db")
    ]
    for queue in QUEUES:
        assert not {"ports", "container_name"} & set(services[queue]), "could not be scaled"


def test_the_command_line_accepts_every_command(services):
    root = typer.main.get_command(app)
    parsed = {}
    for name, service in services.items():
        if "build" in service:
            command, *arguments = service["command"]
            parsed[name] = root.commands[command].make_context(command, arguments).params
    assert [list(parsed[queue]["queues"]) for queue in QUEUES] == [[queue] for queue in QUEUES]
    for name in ("flower", "web"):
        assert parsed[name]["port"] == services[name]["ports"][0]["target"]


def test_kubernetes_runs_the_same_commands_with_the_same_settings(services, pods):
    assert set(pods) == set(services) - {"cli"}
    known = REQUIRED | {"SUCHLIKE_CONTACT": "", "SUCHLIKE_BRAVE_KEY": ""}
    known |= {"SUCHLIKE_HOST_DELAY": "0.5", "SUCHLIKE_PATIENCE": "100"}
    for name in (name for name in pods if "build" in services[name]):
        (container,) = pods[name]["containers"]
        assert container["args"] == services[name]["command"]
        environment = {}
        for entry in container["env"]:
            value = entry.get("value") or known[entry["valueFrom"]["secretKeyRef"]["key"]]
            for earlier, text in environment.items():  # Kubernetes expands no later ones
                value = value.replace(f"$({earlier})", text)
            environment[entry["name"]] = value
        assert services[name]["environment"].items() <= environment.items()


def test_kubernetes_objects_fit_the_schemas(objects):
    for (kind, _), item in objects.items():
        if kind != "ScaledObject":
            kubernetes_validate.validate(item, "1.34", strict=True)


def test_no_pod_is_root_or_open_to_the_outside(objects, pods):
    for pod in pods.values():
        assert pod["securityContext"]["runAsNonRoot"]
        assert pod["enableServiceLinks"] is False
    kinds = {
        item["spec"].get("type", "ClusterIP") for (kind, _), item in objects.items() if kind == "Service"
    }
    assert kinds == {"ClusterIP"}


@pytest.mark.parametrize("queue", QUEUES)
def test_each_queue_scales_its_own_workers_and_keeps_one(objects, pods, queue):
    scaled = objects["ScaledObject", queue]["spec"]
    (trigger,) = (each["metadata"] for each in scaled["triggers"])
    assert scaled["scaleTargetRef"]["name"] == queue
    assert trigger["listName"] == ("lanes" if queue == "crawl" else queue)
    assert 1 <= scaled["minReplicaCount"] < scaled["maxReplicaCount"]
    assert trigger["passwordFromEnv"] in [entry["name"] for entry in pods[queue]["containers"][0]["env"]]
    redis = objects["Service", "redis"]
    assert (
        trigger["address"]
        == f"redis.{redis['metadata']['namespace']}.svc:{redis['spec']['ports'][0]['port']}"
    )
    assert "replicas" not in objects["Deployment", queue]["spec"]


def test_searxng_answers_in_json():
    settings = yaml.safe_load((CHECKOUT / "deploy/searxng.yml").read_text())
    assert "json" in settings["search"]["formats"]
    assert settings["server"]["limiter"] is False
