"""The tables of format 2, and how formats 1 to 3 spell ids and blobs. Nothing here may ever change.

Migrations use these and no live code, so that a change to the product cannot alter an old upgrade.
"""

import hashlib
import json
import re
from typing import Any

import zstandard

from suchlike.store.database import Table

RUNS = Table(
    "runs",
    {"job": str, "concept": str, "state": str, "round": int, "created": float, "finished": float}
    | {
        "cluster": int,
        "spec": str,
        "outcome": str,
        "error": str,
        "work": str,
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
    "items",
    {"run": str, "source": str, "site": str, "priority": int, "depth": int, "state": str}
    | {"origin": str, "page": str, "file": str, "cause": str, "attempts": int, "seen": float, "final": str}
    | {"collected": float, "ended": float},
    (
        *(("run", "id"), ("run", "state", "id"), ("run", "state", "site", "priority"), ("page",)),
        *(("run", "collected"), ("run", "state", "ended")),
    ),
)
LINKS = Table(
    "links", {"run": str, "url": str, "depth": int, "priority": int, "place": str}, (("run", "place"),)
)
LANES = Table(
    "lanes",
    {"run": str, "site": str, "private": int, "cluster": int, "fresh_after": float}
    | {"holder": str, "until": float, "failed_for": float, "trouble": str},
    (("run", "private", "until"), ("holder",), ("cluster", "id")),
)
PAGES = Table(
    "pages",
    {"url": str, "final_url": str, "headers": str, "private": int, "checked": float, "stored": float}
    | {"body": bytes},
    (("url", "checked"),),
)
FINDINGS = Table("findings", {"run": str, "data": bytes, "epoch": int}, (("run", "id"),))
ROWS = Table(
    "result_rows",
    {"run": str, "accepted": int, "data": str},
    (("run", "id"), ("run", "accepted", "id")),
)
NOTES = Table("notes", {"run": str, "topic": str, "data": bytes}, (("run", "topic", "id"),))
TASKS = Table(
    "tasks",
    {"run": str, "stage": str, "part": str, "holder": str, "until": float, "attempts": int, "sent": float},
    (("run", "id"), ("holder",)),
)
CONCEPTS = Table("concepts", {"name": str, "definition": str, "due": float, "last_run": str}, (("due",),))
OFFERS = Table(
    "offers",
    {"item": str, "block": str, "data": str, "page": str, "asked": str, "listing": str, "epoch": int}
    | {"pack": str, "site": str, "kin": str, "reason": str},
    (("item",), ("block",), ("page",), ("asked",), ("listing",), ("kin",), ("pack", "id"), ("pack", "site")),
)
PACKS = Table("packs", {"kinds": str, "definition": str})
DECISIONS = Table("decisions", {"pack": str, "item": str}, (("pack", "id"),))
ALIASES = Table("offer_aliases", {"offer": str, "epoch": int})
VISITS = Table("visits", {"read": float, "missing": float})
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
TABLES = (
    RUNS,
    SEARCHES,
    FRONTIER,
    LINKS,
    LANES,
    PAGES,
    FINDINGS,
    ROWS,
    NOTES,
    TASKS,
    CONCEPTS,
    OFFERS,
    PACKS,
    DECISIONS,
    ALIASES,
    VISITS,
    CATALOGUE,
    MARKS,
)

_TRACKING = re.compile(
    r"utm_\w+|(?:g|d|fb|y|tt|tw)clid|msclkid|[gw]braid|gclsrc|gad_source|srsltid|mc_[ce]id|_gl|igshid", re.I
)
_SESSION = re.compile(
    r"phpsessid|jsessionid|sess(?:ion)?_?id|aspsessionid\w*|oscsid|zenid|force_sid|cfid|cftoken", re.I
)
_SESSION_IN_PATH = re.compile(r";(?:jsessionid|phpsessid|sessionid|sid)=[^/?#;]*", re.I)


def digest(*parts: str) -> str:
    joined = b"".join(part.encode("utf-8", "backslashreplace") + b"\0" for part in parts)
    return hashlib.sha256(joined).hexdigest()[:32]


def to_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def to_blob(value: object) -> bytes:
    return zstandard.compress(to_json(value).encode("utf-8", "replace"))


def from_blob(blob: bytes) -> Any:
    return json.loads(zstandard.decompress(blob))


def concept_id(name: str) -> str:
    return " ".join(name.casefold().split())


def without_tracking(url: str) -> str:
    """An offer's address in format 2."""
    return _without(_TRACKING, url)


def normalised(url: str) -> str:
    """An offer's address in format 3."""
    address, mark, fragment = url.partition("#")
    return _without(_SESSION, without_tracking(_SESSION_IN_PATH.sub("", address))) + mark + fragment


def _without(keys: re.Pattern[str], url: str) -> str:
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    parts = (part for part in query.split("&") if part and not keys.fullmatch(part.partition("=")[0]))
    kept = "&".join(sorted(parts, key=lambda part: part.partition("=")[0]))
    return path + "?" * bool(kept) + kept + mark + fragment
