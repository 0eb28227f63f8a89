"""Reading a shop's files, and scoring its pairs."""

from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from extractor.messages import to_stored
from ranker.synonyms.mining import Mining
from ranker.synonyms.model import Model
from ranker.synonyms.reasons import reasons
from ranker.synonyms.relations import is_inflection, relations
from ranker.synonyms.shop import Shop
from ranker.synonyms.terms import Pair, normal, pair_of, shown
from suchlike.engine.jobs import Answer
from suchlike.errors import SuchlikeError, UsageError, require
from suchlike.formats.reading.columns import HeadedTable, read_table
from suchlike.formats.reading.synonyms import PAIR_ROLES, pairs_in
from suchlike.jobs.synonyms.logs import Logs
from suchlike.jobs.synonyms.outcome import INFLECTION, LABELLED, SynonymsOutcome, judged, standing
from suchlike.jobs.synonyms.request import SynonymsRequest
from suchlike.results import SynonymPair

MAX_MODEL_BYTES = 20_000_000


def answer_to(request: SynonymsRequest) -> Answer:
    logs = Logs(request.columns, bool(request.clicks))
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
        f"There are no rows in {' or '.join(request.about())}.",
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
    rows = [judged(row, request) for row in _rows(shop, mining, model, labels, asked)]
    rows.sort(key=lambda row: (standing(row), row.a, row.b))
    return Answer(
        ((row.accepted, vars(row) | {"reason": to_stored(row.reason)}) for row in rows),
        SynonymsOutcome(read, logs.notes),
    )


def _rows(
    shop: Shop, mining: Mining, model: Model, labels: dict[Pair, bool], asked: dict[Pair, Pair] | None
) -> Iterator[SynonymPair]:
    """Not yet accepted. Pairs that were asked for keep their spelling and order."""
    scores = model.scores(mining.features).round(4).tolist()
    scored = dict(zip(mining.pairs, zip(scores, reasons(mining), strict=False), strict=True))
    if asked is None:
        scored |= {pair: (scored[pair][0], INFLECTION) for pair in mining.pairs if is_inflection(*pair)}
    scored.update((pair, (float(label), LABELLED)) for pair, label in labels.items())
    related = relations(shop, mining.pairs, mining.features)
    spelt = asked.items() if asked is not None else (((shown(a), shown(b)), (a, b)) for a, b in mining.pairs)
    for (a, b), pair in spelt:
        (score, reason), (relation, direction, replaces) = scored[pair], related[pair]
        if direction != "both" and normal(a) == pair[1]:
            direction = "a to b" if direction == "b to a" else "b to a"
        yield SynonymPair(a, b, score, False, reason, relation, direction, replaces)


def _pair_table(logs: Logs, path: Path) -> HeadedTable:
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
