"""Reading a shop's files, scoring its pairs, and keeping them as a run."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from ranker.synonyms.mining import Mining
from ranker.synonyms.model import Model
from ranker.synonyms.reasons import reasons
from ranker.synonyms.shop import Shop
from ranker.synonyms.terms import Pair, normal, pair_of, shown
from suchlike.errors import SuchlikeError, UsageError
from suchlike.inputs.columns import ROLES, Table, read_table
from suchlike.inputs.logs import Logs
from suchlike.inputs.synonyms import PAIR_ROLES, pairs_in
from suchlike.results import SynonymPair
from suchlike.specs import PathLike, Sources, require
from suchlike.store import Store
from suchlike.store.runs import Run
from suchlike.synonyms.answer import ACCEPTED, LABELLED

MAX_MODEL_BYTES = 20_000_000


@dataclass(frozen=True)
class Request:
    titles: PathLike | None = None
    queries: PathLike | None = None
    clicks: PathLike | None = None
    labels: PathLike | None = None
    pairs: PathLike | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    model: PathLike | None = None
    save_model: PathLike | None = None

    def __post_init__(self) -> None:
        for name, given in vars(self).items():
            require(
                name == "columns" or isinstance(given, str | os.PathLike | None),
                f"{name} must be a file's path.",
            )
        require(bool(self.evidence), "Nothing to read: give --titles, --clicks or --queries.")
        require(isinstance(self.columns, Mapping), "columns must map roles to headings.")
        for role in self.columns:
            require(role in ROLES, f"There is no column {role!r} to name. Choose from {', '.join(ROLES)}.")
        if self.save_model:
            target = Path(self.save_model).resolve()
            require(target.parent.is_dir() and not target.is_dir(), f"Cannot write {self.save_model}.")
            inputs = filter(None, (*self.evidence, self.labels, self.pairs))
            require(
                all(target != Path(path).resolve() for path in inputs), f"{self.save_model} is also an input."
            )

    @property
    def evidence(self) -> list[str]:
        return [os.fspath(path) for path in (self.titles, self.queries, self.clicks) if path]


def find(store: Store, request: Request) -> Run:
    logs = Logs({role: str(name).strip() for role, name in request.columns.items()}, bool(request.clicks))
    model = _read_model(Path(request.model)) if request.model else None
    labels = _read_labels(logs, Path(request.labels)) if request.labels else {}
    asked = _read_pairs(logs, Path(request.pairs)) if request.pairs else None
    shop = Shop(
        logs.titles(Path(request.titles)) if request.titles else (),
        logs.queries(Path(request.queries)) if request.queries else (),
        logs.clicks(Path(request.clicks)) if request.clicks else (),
    )
    logs.check_names()
    require(
        bool(shop.titles.texts or shop.queries.texts),
        f"There are no rows in {' or '.join(request.evidence)}.",
    )
    mining = Mining(shop, labels, None if asked is None else list(asked.values()))
    model = model or mining.train(labels)
    require(mining.features.keys() >= set(model.features), f"{request.model} needs a newer suchlike.")
    if request.save_model:
        try:
            Path(request.save_model).write_text(model.model_dump_json() + "\n", "utf-8")
        except OSError as error:
            raise SuchlikeError(f"Cannot write {request.save_model}: {error.strerror}.") from error
    read = {
        "titles": len(shop.titles.texts),
        "queries": len(shop.queries.texts),
        "clicked pairs": shop.clicks.nnz,
        "labels": len(labels),
    }
    rows = _rows(mining, model, labels, asked)
    run = store.runs.add("synonyms", {"sources": Sources(paths=request.evidence)})
    store.rows.publish(run, ((row.accepted, row) for row in rows), {"read": read, "notes": logs.notes})
    return store.runs.get(run.id)


def _rows(
    mining: Mining, model: Model, labels: dict[Pair, bool], asked: dict[Pair, Pair] | None
) -> list[SynonymPair]:
    """Best first. Pairs that were asked for keep their spelling."""
    scores = model.scores(mining.features).round(4).tolist()
    judged = dict(zip(mining.pairs, zip(scores, reasons(mining), strict=False), strict=True))
    judged.update((pair, (float(label), LABELLED)) for pair, label in labels.items())
    spelt = asked.items() if asked is not None else (((shown(a), shown(b)), (a, b)) for a, b in mining.pairs)
    rows = [
        SynonymPair(*terms, judged[pair][0], judged[pair][0] > ACCEPTED, judged[pair][1])
        for terms, pair in spelt
    ]
    return sorted(rows, key=lambda row: (-row.score, row.a, row.b))


def _pair_table(logs: Logs, path: Path) -> Table:
    return logs.noted(read_table(path, PAIR_ROLES, logs.named, least=2))


def _read_labels(logs: Logs, path: Path) -> dict[Pair, bool]:
    labels: dict[Pair, bool] = {}
    for line, a, b, label in pairs_in(_pair_table(logs, path), labelled=True):
        if label is not None and labels.setdefault(_pair(path, line, a, b), label) != label:
            raise UsageError(f"{path}, line {line}: {a} and {b} have the opposite label further up.")
    require(bool(labels), f"No pair in {path} has a label yet. Write 1 for synonyms and 0 for others.")
    return labels


def _read_pairs(logs: Logs, path: Path) -> dict[Pair, Pair]:
    rows = pairs_in(_pair_table(logs, path), labelled=False)
    pairs = {(a, b): _pair(path, line, a, b) for line, a, b, _ in rows}
    require(bool(pairs), f"{path} holds no pairs.")
    return pairs


def _pair(path: Path, line: int, a: str, b: str) -> Pair:
    pair = pair_of(normal(a), normal(b))
    require(all(pair), f"{path}, line {line}: a term needs a letter or a digit.")
    return pair


def _read_model(path: Path) -> Model:
    try:
        with path.open("rb") as file:
            return Model.model_validate_json(file.read(MAX_MODEL_BYTES))
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}.") from None
    except ValidationError:
        raise UsageError(f"{path} is not a model that this suchlike's --save-model writes.") from None
