"""From format 1 to format 2."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Any
from urllib.parse import unquote

from suchlike.store.database import Database, OneOf, Row, Table, Where, batched
from suchlike.store.migrations.frozen import (
    ALIASES,
    CATALOGUE,
    CONCEPTS,
    FINDINGS,
    FRONTIER,
    MARKS,
    OFFERS,
    PACKS,
    PAGES,
    ROWS,
    RUNS,
    SEARCHES,
    TASKS,
    concept_id,
    digest,
    from_blob,
    to_blob,
    to_json,
    without_tracking,
)

_WORKING_STATE = ("round", "trusted", "queries")


def _rewrite(
    database: Database, table: Table, where: Where, columns: Sequence[str], change: Callable[[Row], Row]
) -> None:
    for rows in batched(database.scan(table, where, columns=columns)):
        database.update_each(table, [({"id": row["id"]}, change(row)) for row in rows])


def _part_answers_from_work(database: Database) -> None:
    def change(run: Row) -> Row:
        outcome = json.loads(run["outcome"])
        work = {name: outcome.pop(name) for name in _WORKING_STATE if name in outcome}
        values: Row = {"epoch": 0, "work": to_json(work)}
        # A re-rank that was cancelled or failed has left the earlier answer in place.
        if run["state"] == "done" or "seed_matches" in outcome:
            values |= {"answer": f"{run['id']}.000000"}
            values |= {"state": "done"} if run["state"] in ("failed", "cancelled") else {}
            outcome = {"seed_matches": {}} | outcome if run["job"] == "expand" else outcome
        return values | {"outcome": to_json(outcome)}

    _rewrite(database, RUNS, {"epoch": None}, ("job", "state", "outcome"), change)


def _key_rows_by_answer(database: Database) -> None:
    for run in database.scan(RUNS, {}, columns=("answer",)):
        while run["answer"] and (rows := database.find(ROWS, {"run": run["id"]}, limit=500)):
            key = {"run": run["answer"]}
            moved = [row | key | {"id": run["answer"] + row["id"].removeprefix(run["id"])} for row in rows]
            database.write(ROWS, moved, replace=True)
            database.delete(ROWS, {"id": OneOf([row["id"] for row in rows])})
        database.delete(ROWS, {"run": run["id"]})


def _date_pages(database: Database) -> None:
    """A download was first seen when it was stored. Files have only the time of their run."""
    for run in database.scan(RUNS, {}, columns=("created",)):
        for items in batched(database.scan(FRONTIER, {"run": run["id"], "seen": None})):
            ids = OneOf([item["page"] for item in items if item["page"]])
            found = database.find(PAGES, {"id": ids}, columns=("final_url", "stored", "checked"))
            pages = {page["id"]: page for page in found}
            changes: list[tuple[Where, Row]] = []
            for item in items:
                page = pages.get(item["page"], {})
                seen = page["stored"] if page.get("checked") else run["created"]
                final = page.get("final_url", item["source"]) if item["state"] == "mined" else None
                changes.append(({"id": item["id"]}, {"seen": seen, "final": final}))
            database.update_each(FRONTIER, changes)


def _date_records(database: Database) -> None:
    for run in database.scan(RUNS, {"job": "extract"}, columns=("created",)):
        items = {
            item["final"]: item for item in database.scan(FRONTIER, {"run": run["id"], "state": "mined"})
        }

        def change(row: Row, items: dict[str, Row] = items, created: float = run["created"]) -> Row:
            found = from_blob(row["data"])
            item = items.get(found["source"], {"seen": created, "source": found["source"]})
            return {"data": to_blob(found | {"seen": item["seen"], "asked": item["source"]}), "epoch": 0}

        _rewrite(database, FINDINGS, {"run": run["id"], "epoch": None}, ("data",), change)


def _count_results(database: Database) -> None:
    """Brave's results may not be kept, so those of runs that have queued them go."""
    queued = {run["id"] for run in database.scan(RUNS, {"state": "done"}, columns=())}

    def change(search: Row) -> Row:
        values: Row = {"found": len(json.loads(search["urls"]))}
        if search["engine"] == "brave":
            values |= {"key": None} | ({"urls": "[]"} if search["run"] in queued else {})
        return values

    _rewrite(database, SEARCHES, {"found": None}, ("run", "engine", "urls"), change)


def _tell_marks_apart(database: Database) -> None:
    """A wrong mark is on an alias if its run, or its concept's last answer, has that name as one."""
    answered = (run for run in database.find(RUNS, {}, columns=("concept", "answer"), order="created"))
    answers = {
        f"concept/{concept_id(run['concept'])}" if run["concept"] else run["id"]: run["answer"]
        for run in answered
        if run["answer"]
    }
    for (scope,) in database.tally(MARKS, {"kind": None}, "scope"):
        rows = (json.loads(row["data"]) for row in database.scan(ROWS, {"run": answers.get(scope)}))
        aliases = {alias.casefold() for row in rows for alias in row.get("aliases", ())}

        def change(mark: Row, aliases: set[str] = aliases) -> Row:
            name, *other = json.loads(mark["names"])
            is_alias = not mark["right"] and name.casefold() in aliases
            return {"kind": "pair" if other else "alias" if is_alias else "name"}

        _rewrite(database, MARKS, {"scope": scope, "kind": None}, ("names", "right"), change)
    # An alias has a key of its own, so that its name can have a mark too.
    for mark in list(database.scan(MARKS, {"kind": "alias"})):
        if ":" not in mark["key"]:
            key = f"{mark['key']}:alias"
            database.write(MARKS, [mark | {"key": key, "id": digest(mark["scope"], key)}], replace=True)
            database.delete(MARKS, {"id": mark["id"]})


def _price_items_by_live_offers(database: Database) -> None:
    """Offers gain their addresses, and a list price or a sold-out offer no longer prices an item."""
    for first in batched(database.scan(CATALOGUE, {"epoch": None}, columns=("item",))):
        items = OneOf(sorted({row["item"] for row in first}))
        rows = {row["item"]: row for row in database.find(CATALOGUE, {"item": items})}
        offers = defaultdict(list)
        for some in batched(database.find(OFFERS, {"item": items})):
            urls = {"url": OneOf([json.loads(offer["data"])["source"] for offer in some])}
            pages = database.find(PAGES, urls, columns=("url", "checked"), order="checked")
            checked = {page["url"]: page["checked"] for page in pages}
            for offer in some:
                offers[offer["item"]].append(_offer(rows[offer["item"]], offer, checked))
        every = [offer for own in offers.values() for offer in own]
        aliases = [
            {"id": address, "offer": offer["id"], "epoch": 0}
            for offer in every
            if (address := offer["data"]["addresses"][0]) != offer["id"]
        ]
        database.write(ALIASES, aliases, replace=False)
        database.write(OFFERS, [offer | {"data": to_json(offer["data"])} for offer in every], replace=True)
        priced = [new for item, row in rows.items() for new in _priced(row, offers[item])]
        # An item counts as done once it has no row without an epoch, so those go last.
        database.write(CATALOGUE, [row | {"epoch": None} for row in priced], replace=True)
        kept = {row["id"] for row in priced}
        known = database.find(CATALOGUE, {"item": items}, columns=())
        database.delete(CATALOGUE, {"id": OneOf([row["id"] for row in known if row["id"] not in kept])})
        database.update(CATALOGUE, {"item": items}, {"epoch": 0})


def _offer(item: Row, offer: Row, checked: dict[str, float]) -> Row:
    data: dict[str, Any] = json.loads(offer["data"])
    if offer["epoch"] is not None:
        return offer | {"data": data}
    fields, history = data["fields"], data["history"]
    names = [name for name in json.loads(item["data"])["priced_by"] if name != "list_price"]
    price = next((fields[name] for name in names if name in fields), None)
    # Format 1 gave a reused page the time of its run.
    data["seen"] = min(data["seen"], checked.get(data["source"]) or data["seen"])
    page = digest(item["pack"], without_tracking(data["source"]))
    link = data["url"] if "://" in (data["url"] or "") else None
    own = (
        page if not data["listed"] else digest(item["pack"], without_tracking(link)) if link else offer["id"]
    )
    data |= {"addresses": [own], "page": page, "asked": page, "canonical": None, "gone": False}
    data |= {"price": price, "currency": history[-1][2] if price and history else None}
    return offer | {"data": data, "page": page, "asked": page, "epoch": 0}


def _priced(row: Row, offers: list[Row]) -> list[Row]:
    live = defaultdict(list)
    for data in (offer["data"] for offer in offers):
        if data["price"] and data["fields"].get("availability") != "OutOfStock":
            live[data["currency"] or ""].append(Decimal(data["price"]))
    counts = Counter({currency: len(prices) for currency, prices in sorted(live.items())})
    # MongoDB gives the words as a list.
    words = row["words"] if isinstance(row["words"], str) else " ".join(row["words"])
    return [
        row
        | {"id": f"{row['item']}/{currency}", "currency": currency, "main": int(not place), "words": words}
        | {"rank": (f"{min(live[currency]):019.2f} " if count else "~ ") + row["item"]}
        | {"data": to_json(json.loads(row["data"]) | {"currency": currency or None})}
        for place, (currency, count) in enumerate(counts.most_common() or [("", 0)])
    ]


def _note_the_kinds_of_fields(database: Database) -> None:
    """Only prices and lists are shown in a way of their own."""
    kinds: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for row in database.scan(CATALOGUE, {}, columns=("pack", "data")):
        data = json.loads(row["data"])
        lists = (name for name, value in data["fields"].items() if isinstance(value, list))
        kinds[row["pack"]] |= {name: "path" if name == "category" else "people" for name in lists}
        kinds[row["pack"]] |= dict.fromkeys(data["priced_by"], "price")
    rows = [{"id": pack, "kinds": to_json(own), "definition": None} for pack, own in kinds.items()]
    database.write(PACKS, rows, replace=True)


def _give_offers_their_kin(database: Database) -> None:
    """Format 1 joined only equal codes and descriptions, so each item is one kin and keeps its id."""
    for rows in batched(database.scan(CATALOGUE, {"main": 1}, columns=("item", "pack"))):
        packs = {row["item"]: row["pack"] for row in rows}
        changes: list[tuple[Where, Row]] = [
            (
                {"id": offer["id"]},
                {"pack": packs[offer["item"]], "site": json.loads(offer["data"])["site"]}
                | {"kin": offer["item"], "reason": ""},
            )
            for offer in database.find(OFFERS, {"item": OneOf(list(packs))})
        ]
        database.update_each(OFFERS, changes)


def _flatten_requests(database: Database) -> None:
    def request(run: Row) -> Row:
        spec = json.loads(run["spec"])
        sources = spec.pop("sources")
        paths = sources.pop("paths", [])
        about = spec.get("seeds") or [
            *sources.get("queries", ()),
            *sources.get("urls", ()),
            *map(unquote, paths),
        ]
        flat = spec | sources | {"pages": paths} if sources and run["job"] != "synonyms" else {}
        return {"spec": to_json(flat), "about": ", ".join(about[:5]) + ", …" * (len(about) > 5)}

    def definition(concept: Row) -> Row:
        if "options" in (old := json.loads(concept["definition"])):
            return {"definition": concept["definition"]}
        own = {name: old.pop(name) for name in ("name", "schedule", "timezone")}
        foreign = ("seeds", "exclude", "synonyms", "rounds", "method") if old["pack"] else ("pack", "records")
        options = {name: value for name, value in old.items() if name not in foreign}
        return {
            "definition": to_json(own | {"job": "extract" if old["pack"] else "expand", "options": options})
        }

    _rewrite(database, RUNS, {"about": None}, ("job", "spec"), request)
    _rewrite(database, CONCEPTS, {}, ("definition",), definition)


def _crawl_without_tasks(database: Database) -> None:
    """The planner opens lanes for whatever is still queued."""
    database.delete(TASKS, {"stage": "crawl"})
    database.update(FRONTIER, {"priority": None}, {"priority": 0})


STEPS: list[Callable[[Database], None]] = [
    _part_answers_from_work,
    _key_rows_by_answer,
    _date_pages,
    _date_records,
    _count_results,
    _tell_marks_apart,
    _price_items_by_live_offers,
    _note_the_kinds_of_fields,
    _give_offers_their_kin,
    _flatten_requests,
    _crawl_without_tasks,
]
