"""Upgrading a store of an earlier format, when it is opened.

A format is reached by a list of steps. Each may be done twice, so after a kill the next process to open the
store starts again at the step that was under way. New tables, columns and indexes need no step.
"""

from suchlike.errors import LeaseLost, StoreError
from suchlike.store.database import Database
from suchlike.store.leases import Leases
from suchlike.store.migrations import format_2, format_3, frozen
from suchlike.store.migrations.backup import back_up
from suchlike.store.schema import LEASES, META, TABLES

# The tables and steps for reaching format 2, format 3, and so on. Released ones never change.
MIGRATIONS = [(frozen.TABLES, format_2.STEPS), (format_3.TABLES, format_3.STEPS)]
FORMAT_VERSION = 1 + len(MIGRATIONS)


def bring_up_to_date(database: Database, leases: Leases) -> None:
    """Of several processes, one upgrades the store and the others wait for it."""
    database.create([META])
    if not database.first(META, {"id": "format"}):
        database.write(META, [{"id": "format", "value": FORMAT_VERSION}], replace=False)
    while _progress(database) != (FORMAT_VERSION, None):
        database.create([LEASES])
        try:
            with leases.wait_for("migration"):
                _upgrade(database)
        except LeaseLost:
            continue
    database.create(TABLES)


def _progress(database: Database) -> tuple[int, int | None]:
    """The store's format and, if that is still being reached, the next step."""
    values = {row["id"]: row["value"] for row in database.find(META, {})}
    if (version := values["format"]) > FORMAT_VERSION:
        raise StoreError(
            f"The store has format {version}, and this suchlike reads up to format {FORMAT_VERSION}. "
            "Upgrade suchlike, or point SUCHLIKE_STORE elsewhere."
        )
    return version, values.get(f"step to {version}")


def _upgrade(database: Database) -> None:
    """The store is copied once, when it is first whole in an earlier format."""
    is_copied = False
    while (progress := _progress(database)) != (FORMAT_VERSION, None):
        version, step = progress
        if step is None and not is_copied:
            back_up(database, version)
            is_copied = True
        _migrate(database, version, step)


def _migrate(database: Database, version: int, step: int | None) -> None:
    if step is None:
        # The format rises before anything changes, so that an earlier release refuses a half-changed store.
        database.write(META, [{"id": f"step to {version + 1}", "value": 0}], replace=False)
        database.update(META, {"id": "format", "value": version}, {"value": version + 1})
    else:
        tables, steps = MIGRATIONS[version - 2]
        database.create(tables)
        progress = {"id": f"step to {version}"}
        for number, change in list(enumerate(steps))[step:]:
            change(database)
            database.update(META, progress, {"value": number + 1})
        database.delete(META, progress)
