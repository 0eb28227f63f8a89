"""Every option of a job's request is offered by every front end that may offer it."""

import re

import pytest

import suchlike
from suchlike.cli.jobs import command_of
from suchlike.jobs.concepts.definition import read_definition
from suchlike.jobs.registry import JOBS, job_named, page_jobs
from tests.harness import ROOT

FUNCTIONS = {"expand": suchlike.expand, "extract": suchlike.extract, "synonyms": suchlike.find_synonyms}
FUNCTIONS["corpus"] = lambda name="wiki", sources=(), **options: suchlike.add_to_corpus(
    name, sources, **options
)
NEEDED = {"expand": "seeds = 'Mars'", "extract": "pack = 'book'"}


@pytest.mark.parametrize("name", JOBS)
def test_the_command_line_python_and_their_docs(name):
    job = job_named(name)
    flags = {one.name: one.opts for one in command_of(job).params}
    manual = "".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    for one in job.request.options():
        assert one.option.argument or flags[one.name][0] in manual
        with pytest.raises(suchlike.UsageError) as refusal:
            FUNCTIONS[name](**{one.name: object()})
        assert "no such key" not in str(refusal.value)
    with pytest.raises(TypeError, match="colour"):
        FUNCTIONS[name](colour="red")


@pytest.mark.parametrize("name", NEEDED)
def test_concept_files(name, tmp_path):
    text = f"name = 'x'\n{NEEDED[name]}\nresults = 7\nqueries = ['a']\npages = 'saved'"
    (tmp_path / "saved").mkdir()
    (tmp_path / "c.toml").write_text(text)
    definition = read_definition(tmp_path / "c.toml")
    assert (definition.job, definition.options.keys()) == (name, job_named(name).request.model_fields.keys())
    assert (definition.request().queries, definition.request().pages) == ({"a": 7}, [str(tmp_path / "saved")])


def test_http_and_the_form_offer_all_but_paths_and_private_addresses(serve):
    client = serve()
    body = client.get("/openapi.json").json()["paths"]["/api/runs"]["post"]["requestBody"]
    schemas = {one["title"]: one for one in body["content"]["application/json"]["schema"]["oneOf"]}
    for name, job in page_jobs().items():
        local = {one.name for one in job.request.options() if one.is_local}
        offered = job.request.model_fields.keys() - local
        assert {"pages", "allow_private"} & job.request.model_fields.keys() <= local
        assert schemas[name]["properties"].keys() == {"job", *offered}
        form = client.get(f"/new/{name}").text.partition("<form")[2]
        assert set(re.findall(r' name="(\w+)"', form)) == {"key", *offered}
        for key in local:
            refusal = client.post("/api/runs", json={"job": name, key: "/"})
            assert (refusal.status_code, refusal.json()["detail"]) == (400, f"{key} cannot be set over HTTP.")
