"""From format 2 to format 3."""

import json
import math
from collections.abc import Callable

from suchlike.store.database import Between, Database, OneOf, Row, Table, Where, batched
from suchlike.store.migrations import frozen
from suchlike.store.migrations.frozen import (
    ALIASES,
    LANES,
    NOTES,
    TASKS,
    digest,
    from_blob,
    normalised,
    to_blob,
    to_json,
    without_tracking,
)

# Only the columns that the steps use, of the tables to which they add no rows.
OFFERS = Table("offers", {"pack": str, "page": str, "data": str})
RUNS = Table("runs", {"job": str, "round": int, "spec": str, "outcome": str, "error": str})
LINKS = Table("links", {"run": str, "role": str, "depth": int})
DELIVERIES = Table("deliveries", {"error": str})
DECISIONS = Table("decisions", {"separations": str})
VISITS = Table("visits", {"gave": float, "missing": float, "suspected": float})
NAVIGATION = Table("navigation", {"run": str, "data": bytes})
FRONTIER = Table(
    "frontier",
    {name: kind for name, kind in frozen.FRONTIER.columns.items() if name != "site"}
    | {"host": str, "role": str, "round": int},
    (("run", "id"),),
)
FINDINGS = Table("findings", {"run": str, "data": bytes})
TABLES = (DELIVERIES, OFFERS, RUNS, LINKS, DECISIONS, VISITS, NAVIGATION, FRONTIER)

_NEVER = {"gave": 0.0, "missing": 0.0, "suspected": 0.0}


def _fill_in_visits(database: Database) -> None:
    database.update(VISITS, {"gave": None}, {"gave": 0.0, "suspected": 0.0})


def _date_departures(database: Database) -> None:
    """An offer that was gone stays so until it is seen again. A list that had an offer is known to have."""
    for rows in batched(database.scan(OFFERS, {}, columns=("data",))):
        offers = {row["id"]: json.loads(row["data"]) for row in rows}
        gone = {id_: one for id_, one in offers.items() if one["gone"] and "absences" not in one}
        found = database.find(
            frozen.VISITS, {"id": OneOf([a for one in gone.values() for a in _visited(one)])}
        )
        times = {row["id"]: max(row["read"] or 0.0, row["missing"]) for row in found}
        raised = [(one["listing"], "gave", one["seen"]) for one in offers.values() if one.get("listing")]
        changes: list[tuple[Where, Row]] = []
        for id_, one in gone.items():
            since = max(math.nextafter(one["seen"], math.inf), *(times.get(a, 0.0) for a in _visited(one)))
            raised.append((one["addresses"][0] if one["listed"] else one["page"], "missing", since))
            changes.append(({"id": id_}, {"data": to_json(one | {"absences": [(since, None)]})}))
        database.write(VISITS, [_NEVER | {"id": id_} for id_ in {one[0] for one in raised}], replace=False)
        database.update_each(
            VISITS, [({"id": id_, name: Between(below=t)}, {name: t}) for id_, name, t in raised]
        )
        database.update_each(OFFERS, changes)


def _visited(offer: Row) -> list[str]:
    return [offer["page"], offer["asked"], offer["addresses"][0]]


def _drop_session_ids(database: Database) -> None:
    """Of the offers at one address but for a session id, the last seen takes that address.

    The next reading of their shop makes the others one with it.
    """
    latest: dict[str, tuple[float, str]] = {}
    for row in database.scan(OFFERS, {}, columns=("pack", "data")):
        one = json.loads(row["data"])
        url = (one["url"] if one["listed"] else one["source"]) or ""
        old, new = (digest(row["pack"], plain(url)) for plain in (without_tracking, normalised))
        if old != new and old in one["addresses"]:
            latest[new] = max((one["seen"], row["id"]), latest.get(new, (0.0, "")))
    for address, (_, id_) in latest.items():
        rows = database.find(OFFERS, {"id": OneOf([address, id_])}, columns=("data",))
        if len(rows) == 1:
            _readdress(database, json.loads(rows[0]["data"]), address)


def _readdress(database: Database, offer: Row, address: str) -> None:
    if offer["gone"]:
        database.write(VISITS, [_NEVER | {"id": address, "missing": offer["absences"][0][0]}], replace=True)
    database.write(ALIASES, [{"id": address, "offer": offer["id"], "epoch": 0}], replace=True)
    page = {} if offer["listed"] else {"page": address}
    data = offer | page | {"addresses": list(dict.fromkeys([address, *offer["addresses"]]))}
    database.update(OFFERS, {"id": offer["id"]}, page | {"data": to_json(data)})


def _rename_columns(database: Database) -> None:
    database.rename_column(frozen.RUNS, "work", "job_state")
    database.rename_column(frozen.OFFERS, "kin", "match_key")


def _give_pages_their_roles(database: Database) -> None:
    """In the reading of a shop, a page's depth was its role, and its priority its round."""
    database.create([frozen.FRONTIER])
    for run in database.scan(RUNS, {}):
        is_shop, rounds = bool(json.loads(run["spec"]).get("site")), run["round"]
        for rows in batched(database.scan(frozen.FRONTIER, {"run": run["id"]})):
            entries = [
                row
                | {"host": row["site"], "round": 1}
                | _role(row["depth"], is_shop)
                | ({"round": row["priority"] + 1, "priority": 0} if is_shop else {})
                for row in rows
            ]
            database.write(FRONTIER, entries, replace=False)
            rounds = max(rounds, *(entry["round"] for entry in entries))
        waiting = {"run": run["id"], "role": None}
        for (depth,) in database.tally(LINKS, waiting, "depth"):
            database.update(LINKS, waiting | {"depth": depth}, _role(depth, is_shop))
        if is_shop and run["round"]:
            has_next = bool(database.count(LINKS, {"run": run["id"]}))
            database.update(RUNS, {"id": run["id"]}, {"round": rounds + has_next})


def _role(depth: int, is_shop: bool) -> Row:
    if depth < 0:
        return {"role": "sitemap", "depth": -depth - 1}
    if is_shop:
        return {"role": ("start", "link", "results")[depth], "depth": 0}
    return {"role": "link" if depth else "start", "depth": depth}


def _keep_navigation_by_page(database: Database) -> None:
    database.create([NOTES])
    for rows in batched(database.scan(NOTES, {})):
        moved = [
            {
                "id": page,
                "run": row["run"],
                "data": to_blob(
                    {"stubs" if name == "wares" else name: value for name, value in leads.items()}
                ),
            }
            for row in rows
            if row["topic"] == f"{row['run']}~/leads"
            for page, leads in from_blob(row["data"])
        ]
        database.write(NAVIGATION, moved, replace=True)


def _type_job_states(database: Database) -> None:
    """A gathering that was under way starts again.

    A round that was only asked for begins, with the searches that it has.
    """
    runs = Table(RUNS.name, RUNS.columns | {"job_state": str})
    for run in database.scan(runs, {}):
        state, outcome = json.loads(run["job_state"]), json.loads(run["outcome"])
        if "inconclusive" in outcome:
            outcome["partial"] = bool(outcome.pop("inconclusive"))
        if (asked := state.get("round", 2 if "pack" in state else 0)) > run["round"]:
            database.update(FRONTIER, {"run": run["id"], "state": "mined"}, {"state": "ready"})
        kept = {name: state[name] for name in ("seeds", "trusted", "pack") if name in state}
        values = {"job_state": to_json(kept), "round": max(asked, run["round"]), "outcome": to_json(outcome)}
        database.update(runs, {"id": run["id"]}, values)
    database.delete(TASKS, {"stage": OneOf(["rank", "gather"])})


def _quote_errors(database: Database) -> None:
    """An error is now JSON, so that it can be a message with its values.

    No earlier one starts with a quote.
    """
    for table in (RUNS, DELIVERIES):
        for row in database.scan(table, {"error": Between(above="")}):
            if not row["error"].startswith(('"', '["')):
                database.update(table, {"id": row["id"]}, {"error": to_json(row["error"])})


def _drop_old_tables(database: Database) -> None:
    """The planner opens slots for whatever is still queued."""
    for table in (frozen.FRONTIER, NOTES, LANES):
        database.drop(table)


def _separate_decided_items(database: Database) -> None:
    """Which items a user kept from which was not noted, so any two may have been."""
    database.update(DECISIONS, {"separations": None}, {"separations": "format-2"})


def _keep_details_with_their_lists(database: Database) -> None:
    """An expansion's findings had each name's attributes and link by the page. Each list now has its own."""
    for run in database.scan(RUNS, {"job": "expand"}, columns=()):
        for rows in batched(database.scan(FINDINGS, {"run": run["id"]})):
            pages = {row["id"]: page for row in rows if "seeds" in (page := from_blob(row["data"]))}
            database.update_each(
                FINDINGS,
                [({"id": id_}, {"data": to_blob(_with_mined_lists(page))}) for id_, page in pages.items()],
            )


def _with_mined_lists(page: Row) -> Row:
    details, targets, lists = page.get("details", {}), dict(page.get("targets", ())), []
    for found in page["lists"]:
        names, kinds = found["names"], found.get("kinds", ())
        own = [details.get(name, {}) for name in names]
        labels = [label for label in dict.fromkeys(label for one in own for label in one) if label != "link"]
        links = [one.get("link") or targets.get(name, "") for name, one in zip(names, own, strict=True)]
        lists.append(
            {
                "structure": next((kind for kind in ("table", "text", "json") if kind in kinds[:1]), "tags"),
                "texts": names,
                "headings": [(0, len(names), text) for text in found.get("heading", "").split(" | ") if text],
                "is_furniture": found.get("is_furniture", False),
                "links": links if any(links) else [],
                "cells": {label: [one.get(label, "") for one in own] for label in labels},
            }
        )
    return {name: page[name] for name in ("source", "site", "title", "base", "prints") if name in page} | {
        "lists": lists
    }


STEPS: list[Callable[[Database], None]] = [
    _fill_in_visits,
    _date_departures,
    _drop_session_ids,
    _rename_columns,
    _give_pages_their_roles,
    _keep_navigation_by_page,
    _type_job_states,
    _quote_errors,
    _drop_old_tables,
    _separate_decided_items,
    _keep_details_with_their_lists,
]
