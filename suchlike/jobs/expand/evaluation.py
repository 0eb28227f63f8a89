"""How well a ranking agrees with the user's own answer list."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from extractor.names import fold
from suchlike.errors import UsageError
from suchlike.results import Instance


@dataclass(frozen=True)
class Evaluation:
    """`average_precision` judges the whole ranking; the other fields judge the accepted rows.

    `wrong` names the accepted rows that are not answers, and `missed` the answers without an accepted row.
    """

    precision: float
    recall: float
    f1: float
    average_precision: float
    wrong: list[str]
    missed: list[str]


def evaluate(instances: Sequence[Instance], answers: list[list[str]]) -> Evaluation:
    """Score `instances`, best first, against `answers`, each of which is a name and then its other names.

    Average precision is equation 4 of Zhang and Sui, divided by the number of answers. A row that only
    names an answer found above it is skipped: it is neither right nor wrong, and takes up no rank.
    """
    # An answer is known by its first name, so one that is listed twice counts once.
    titles: dict[str, str] = {}
    owners: dict[str, list[str]] = {}
    for names in filter(None, answers):
        answer = fold(names[0])
        titles.setdefault(answer, names[0])
        for name in filter(None, map(fold, names)):
            owners.setdefault(name, []).append(answer)
    if not titles:
        raise UsageError("The answer list is empty. Give at least one name.")
    # An answer's first name means that answer, even if another lists it as an alias.
    owners |= {answer: [answer] for answer in titles}

    hits, precisions = 0, 0.0
    for rank, (_, match) in enumerate(_judged(instances, owners), 1):
        if match is not None:
            hits += 1
            precisions += hits / rank

    accepted = _judged((instance for instance in instances if instance.accepted), owners)
    found = {match for _, match in accepted if match is not None}
    return Evaluation(
        precision=len(found) / len(accepted) if accepted else 0.0,
        recall=len(found) / len(titles),
        f1=2 * len(found) / (len(accepted) + len(titles)),
        average_precision=precisions / len(titles),
        wrong=[name for name, match in accepted if match is None],
        missed=[title for answer, title in titles.items() if answer not in found],
    )


def _judged(instances: Iterable[Instance], owners: dict[str, list[str]]) -> list[tuple[str, str | None]]:
    """Pair each row's name with the answer it finds, or None. Its first known name decides."""
    judged: list[tuple[str, str | None]] = []
    found: set[str] = set()
    for instance in instances:
        names = map(fold, (instance.name, *instance.aliases))
        meanings = next((owners[name] for name in names if name in owners), None)
        if meanings is None:
            judged.append((instance.name, None))
        elif fresh := [answer for answer in meanings if answer not in found]:
            found.add(fresh[0])
            judged.append((instance.name, fresh[0]))
    return judged
