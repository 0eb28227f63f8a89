"""`suchlike demo`."""

import os
import shlex


def demo() -> None:
    """Run the whole pipeline on a few example sites, served on this machine."""
    import tempfile

    from suchlike.cli.catalogue import search
    from suchlike.cli.jobs import carry_out
    from suchlike.cli.output import say
    from suchlike.demo.server import BOOK, EXAMPLES, example_web
    from suchlike.engine.requests import Caller
    from suchlike.jobs.registry import job_named

    def show(name: str, **options: object) -> None:
        job = job_named(name)
        carry_out(
            job,
            job.request.checked(options | {"engines": "searxng", "allow_private": True}, Caller("python")),
            [],
        )

    say("These are example sites, served on this machine. The search, crawl, mining and ranking are real.")
    with tempfile.TemporaryDirectory() as folder, example_web() as search_url:
        os.environ.pop("SUCHLIKE_BROKER", None)
        os.environ["SUCHLIKE_STORE"] = f"sqlite:///{folder}/demo.db"
        os.environ["SUCHLIKE_SEARXNG_URL"] = search_url
        # The sites differ only in their ports, so the crawler paces them as one host.
        os.environ["SUCHLIKE_HOST_DELAY"] = "0.02"
        for example in EXAMPLES:
            say("", f"$ {_command(example.seeds, example.query)}")
            show("expand", seeds=example.seeds, queries=example.query)
        say("", f"$ suchlike extract --query {BOOK} --pack book")
        show("extract", pack="book", queries=BOOK)
        say("", f"$ suchlike catalogue search {BOOK}")
        search([BOOK])
    say("", "To ask the live web instead of the examples, run:")
    say(f"  {_command(EXAMPLES[-1].seeds, EXAMPLES[-1].query)}")


def _command(seeds: list[str], query: str) -> str:
    return f"suchlike expand {' '.join(seeds)} --query {shlex.quote(query)}"
