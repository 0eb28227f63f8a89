"""The tables of a store. Every row also has a text `id`, its key."""

from suchlike.store.database import Table

META = Table("meta", {"value": int})
RUNS = Table(
    "runs",
    {"job": str, "concept": str, "state": str, "round": int, "created": float, "finished": float}
    | {
        "cluster": int,
        "spec": str,
        "outcome": str,
        "error": str,
        "job_state": str,
        "epoch": int,
        "answer": str,
        "about": str,
    },
    (("state", "created"), ("created",), ("concept", "created")),
)
SEARCHES = Table(
    "searches",
    {"run": str, "key": str, "engine": str, "query": str, "quota": int}
    | {"outcome": str, "note": str, "urls": str, "found": int, "searched": float},
    (("run", "id"), ("key", "searched")),
)
FRONTIER = Table(
    "frontier",
    {"run": str, "source": str, "host": str, "role": str, "round": int, "depth": int, "priority": int}
    | {"state": str, "origin": str, "page": str, "file": str, "cause": str, "attempts": int, "seen": float}
    | {"final": str, "collected": float, "ended": float},
    (
        *(("run", "id"), ("run", "state", "id"), ("run", "state", "host", "priority"), ("page",)),
        *(("run", "collected"), ("run", "state", "ended")),
    ),
)
LINKS = Table(
    "links",
    {"run": str, "url": str, "role": str, "depth": int, "priority": int, "place": str},
    (("run", "place"),),
)
SLOTS = Table(
    "slots",
    {"run": str, "host": str, "private": int, "cluster": int, "fresh_after": float}
    | {"holder": str, "until": float, "failed_for": float, "trouble": str},
    (("run", "private", "until"), ("holder",), ("cluster", "id")),
)
HOSTS = Table("hosts", {"holder": str, "until": float, "wanted": int, "pace": str}, (("holder",), ("until",)))
ROBOTS = Table("robots", {"body": bytes, "expires": float}, (("expires",),))
PAGES = Table(
    "pages",
    {"url": str, "final_url": str, "headers": str, "private": int, "checked": float, "stored": float}
    | {"body": bytes},
    (("url", "checked"),),
)
FINDINGS = Table("findings", {"run": str, "data": bytes, "epoch": int}, (("run", "id"),))
# Here `run` holds the key of one of the run's answers, which starts with the run's id.
ROWS = Table(
    "result_rows",
    {"run": str, "accepted": int, "data": str},
    (("run", "id"), ("run", "accepted", "id")),
)
NAVIGATION = Table("navigation", {"run": str, "data": bytes}, (("run", "id"),))
# The ids of these two start with their run's.
CHECKPOINTS = Table("checkpoints", {"data": bytes, "rest": str})
SHUFFLE = Table("shuffle", {"data": bytes})
TASKS = Table(
    "tasks",
    {"run": str, "stage": str, "part": str, "holder": str, "until": float, "attempts": int, "sent": float},
    (("run", "id"), ("holder",)),
)
LEASES = Table("leases", {"holder": str, "until": float, "pause": float}, (("holder",), ("until",)))
CONCEPTS = Table("concepts", {"name": str, "definition": str, "due": float, "last_run": str}, (("due",),))
DELIVERIES = Table(
    "deliveries", {"answer": str, "due": float, "attempts": int, "done": str, "error": str}, (("due",),)
)
OFFERS = Table(
    "offers",
    {"item": str, "block": str, "data": str, "page": str, "asked": str, "listing": str, "epoch": int}
    | {"pack": str, "site": str, "match_key": str, "reason": str, "link_due": int},
    (
        *(("item",), ("block",), ("page",), ("asked",), ("listing",), ("match_key",)),
        *(("pack", "id"), ("pack", "site"), ("pack", "link_due")),
    ),
)
POSTINGS = Table("postings", {"offers": str, "epoch": int})
OFFER_TERMS = Table("offer_terms", {"terms": str, "epoch": int})
PAIRS = Table(
    "offer_pairs",
    {"a": str, "b": str, "site_a": str, "site_b": str, "weight": float, "shops": str},
    (("a",), ("b",), ("shops",)),
)
SHARES = Table("shares", {"pack": str, "a": str, "b": str, "share": float}, (("a",), ("b",)))
PACKS = Table("packs", {"kinds": str, "definition": str})
DECISIONS = Table(
    "decisions", {"pack": str, "item": str, "separations": str, "was_in": str}, (("pack", "id"),)
)
DOUBTS = Table(
    "doubts",
    {"pack": str, "a": str, "b": str, "chance": float, "reason": str, "rank": str},
    (("a",), ("b",), ("rank",)),
)
ALIASES = Table("offer_aliases", {"offer": str, "epoch": int})
VISITS = Table("visits", {"gave": float, "missing": float, "suspected": float})
PENDING = Table(
    "pending", {"owner": str, "kind": str, "shard": int, "data": bytes}, (("owner", "kind", "shard"),)
)
CATALOGUE = Table(
    "catalogue",
    {
        "item": str,
        "pack": str,
        "currency": str,
        "main": int,
        "rank": str,
        "date": str,
        "words": str,
        "data": str,
        "epoch": int,
    },
    (("item",), ("rank", "main", "currency", "date")),
)

MARKS = Table(
    "marks", {"scope": str, "key": str, "names": str, "right": int, "kind": str}, (("scope", "id"),)
)
CORPORA = Table("corpora", {"name": str, "key": str, "created": float})
# What a run has yet to add to a corpus, or has added. The ids start with the run's.
CORPUS_PARTS = Table(
    "corpus_parts",
    {"run": str, "corpus": str, "source": bytes, "size": int, "done": float, "position": int, "most": int}
    | {"suspect": int, "tries": int, "seconds": float, "read": int, "counts": str, "is_whole": int},
    (("run", "id"), ("corpus",)),
)

TABLES = (
    CORPORA,
    CORPUS_PARTS,
    META,
    RUNS,
    SEARCHES,
    FRONTIER,
    LINKS,
    SLOTS,
    HOSTS,
    ROBOTS,
    PAGES,
    FINDINGS,
    ROWS,
    NAVIGATION,
    CHECKPOINTS,
    SHUFFLE,
    TASKS,
    LEASES,
    CONCEPTS,
    DELIVERIES,
    OFFERS,
    POSTINGS,
    OFFER_TERMS,
    PAIRS,
    SHARES,
    PACKS,
    DECISIONS,
    DOUBTS,
    ALIASES,
    VISITS,
    PENDING,
    CATALOGUE,
    MARKS,
)


def corpus_tables(key: str) -> tuple[Table, Table, Table]:
    """A corpus's own: its lists by their names, its pages by their lists and headings, and dropped lists."""
    page = {"source": str, "site": str, "title": str, "base": str, "prints": str, "digest": str, "lists": int}
    return (
        Table(f"corpus_{key}_lists", {"epoch": int, "data": bytes, "terms": bytes}, term_bytes=4),
        Table(f"corpus_{key}_pages", page | {"epoch": int, "terms": bytes}, term_bytes=7),
        Table(f"corpus_{key}_dropped", {"list": int}),
    )
