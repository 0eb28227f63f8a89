"""Marking a name, an alias, a list or a site right or wrong, and choosing a sense."""

from collections.abc import Iterator, Sequence
from itertools import chain

from crawler.urls import host
from extractor.messages import _
from extractor.names import keys_of
from ranker.lists.corrections import SAME_LIST
from ranker.lists.sites import owner
from suchlike.errors import UsageError, require
from suchlike.jobs.expand.answering import found_lists
from suchlike.jobs.expand.outcome import ExpandOutcome
from suchlike.jobs.marks import checked_names, keep, list_id
from suchlike.store import Store
from suchlike.store.marks import Mark, MarkKind, mark_key
from suchlike.store.runs import Run


def set_mark(
    store: Store,
    run: Run,
    names: list[str],
    right: bool | None,
    aliases: Sequence[str] = (),
    kind: MarkKind = "name",
) -> None:
    """None takes the mark away. Marks on a name's row by its `aliases` give way to this one."""
    if kind == "name":
        return _mark_name(store, run, checked_names(names, 1), right, aliases)
    setters = {"alias": _mark_alias, "list": _mark_list, "site": _mark_site, "sense": _choose_sense}
    require(kind in setters, "An expansion's marks are on a name, an alias, a list, a site or a sense.")
    require(
        run.spec.get("method") == "default", _("Only the default method can use marks other than on names.")
    )
    require(len(names) == 1 or (names and kind in ("alias", "sense")), f"Give one {kind}.")
    return setters[kind](store, run, names, right)


def _mark_name(store: Store, run: Run, names: list[str], right: bool | None, aliases: Sequence[str]) -> None:
    """A wrong name that is only an alias leaves its row. One that the answer lacks may come as either."""
    (key,) = keys_of(names)
    is_row, is_alias = _place_of(store, run, key) if run.answer else (True, False)
    as_alias = store.marks.find(run, mark_key("alias", key))
    is_undone = not is_row or (right is None and not store.marks.find(run, key))
    if as_alias and not as_alias.right and is_undone:
        store.marks.remove(run, [mark_key("alias", key)])
    store.marks.remove(run, [key, *keys_of(aliases)])
    if right or (right is False and not is_alias):
        keep(store, run, key, Mark(names, right, "name"))
    if right is False and not is_row:
        keep(store, run, mark_key("alias", key), Mark(names, False, "alias"))


def _place_of(store: Store, run: Run, key: str) -> tuple[bool, bool]:
    """Whether a row goes by this name, and whether it is only an alias."""
    is_alias = False
    for row in store.rows.scan(run, only_accepted=False):
        own, *others = keys_of([row["name"], *row["aliases"]])
        if key == own:
            return True, False
        is_alias |= key in others
    return False, is_alias


def _mark_alias(store: Store, run: Run, names: list[str], right: bool | None) -> None:
    require(len(names) == 2 or (len(names) == 1 and not right), "Give a right alias with its row's name.")
    keys = keys_of(names := checked_names(names, len(names)))
    if right:
        require(keys[0] != keys[1], f"{names[0]} and {names[1]} are one name already.")
        require(any(_place_of(store, run, keys[1])), _("The answer has no row {names}.", names=names[1]))
    store.marks.remove(run, [key := mark_key("alias", keys[0])])
    if right is not None:
        keep(store, run, key, Mark(names if right else names[:1], right, "alias"))


def _mark_list(store: Store, run: Run, names: list[str], right: bool | None) -> None:
    """It replaces the marks on that list as earlier runs found it."""
    wanted = names[0].strip().lower()
    marked = {key: mark.names for key, mark in store.marks.of(run).items() if mark.kind == "list"}
    found = next((one for one in chain(marked.values(), _lists(store, run)) if list_id(one) == wanted), None)
    if not found:
        raise UsageError(
            _(
                "Run {run} has no list {wanted}. `suchlike why` gives each list's id.",
                run=run.id,
                wanted=repr(wanted[:40]),
            )
        )
    own = set(keys_of(found[1:]))
    on_page = {key: set(keys_of(one[1:])) for key, one in marked.items() if one[0] == found[0]}
    store.marks.remove(
        run, [key for key, old in on_page.items() if len(own & old) >= SAME_LIST * len(own | old)]
    )
    if right is not None:
        keep(store, run, mark_key("list", wanted), Mark(found, right, "list"))


def _lists(store: Store, run: Run) -> Iterator[list[str]]:
    """Each list's page and names: as it was found, and then as other marks leave it."""
    found = found_lists(store, run)
    for lists, witnesses in (
        (found.unmarked_lists, found.unmarked_witnesses),
        (found.lists, found.witnesses),
    ):
        yield from ([found.sources[witnesses[one.witness].pages[0]], *found.spelt(one)] for one in lists)


def _mark_site(store: Store, run: Run, names: list[str], right: bool | None) -> None:
    """A site may be given by a host or a page of it."""
    given, found = names[0].strip(), found_lists(store, run)
    sites = dict(zip(found.sources, found.owners, strict=True))
    known = {*sites.values(), *(one.names[0] for one in store.marks.of(run).values() if one.kind == "site")}
    site = given if given in known else sites.get(given) or owner(host(given) or given.lower(), given)
    require(
        site in known,
        _(
            "Run {run} has no list from {given}. `suchlike why` gives each list's site.",
            run=run.id,
            given=repr(given[:80]),
        ),
    )
    store.marks.remove(run, [key := mark_key("site", site)])
    if right is not None:
        keep(store, run, key, Mark([site], right, "site"))


def _choose_sense(store: Store, run: Run, names: list[str], right: bool | None) -> None:
    """By its number, or by its headings or members. The members are kept, since numbers change."""
    require(right is not False, "A sense cannot be marked wrong. Mark the one that you want right.")
    if right is None:
        return store.marks.remove(run, [mark_key("sense", "")])
    senses, keys = ExpandOutcome.of(run).senses, set(keys_of(names))
    require(senses, _("Run {run} found only one sense.", run=run.id))
    shown = [sense for number, sense in enumerate(senses, 1) if names in ([str(number)], sense.members)]
    meant = shown[:1] or [sense for sense in senses if keys <= set(keys_of(sense.headings + sense.members))]
    require(
        len(meant) == 1, f"Give a sense by its number, from 1 to {len(senses)}, or by a member shown for it."
    )
    require(meant[0].members, _("No name sets that sense apart, so it cannot be chosen."))
    return keep(store, run, mark_key("sense", ""), Mark(meant[0].members, True, "sense"))
