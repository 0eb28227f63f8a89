"""The scores against the ranks, with the cut."""

from dataclasses import dataclass

from suchlike.store import Store
from suchlike.store.runs import Run

WIDTH, HEIGHT, POINTS = 400, 120, 200
# The plot goes on past the cut for as many rows again, and for at least this many.
TAIL = 20


@dataclass(frozen=True)
class Plot:
    """`points` and `cut` are in the box that parts.html draws, for the first `shown` ranks."""

    points: str
    cut: float
    accepted: int
    shown: int


def plot_of(store: Store, run: Run) -> Plot | None:
    accepted, total = (store.rows.count(run, only_accepted=only) for only in (True, False))
    if not (shown := min(total, accepted + max(accepted, TAIL))):
        return None
    numbers = sorted(
        {shown * step // POINTS for step in range(POINTS)} | {accepted - 1, accepted} - {-1, shown}
    )
    scores = [row["score"] for row in store.rows.at(run, numbers)]
    # Each rank is a step, so that one row alone still draws a line.
    points = (
        f"{WIDTH * edge / shown:.1f},{HEIGHT * (1 - min(1, score)):.1f}"
        for number, score in zip(numbers, scores, strict=False)
        for edge in (number, number + 1)
    )
    return Plot(" ".join(points), round(WIDTH * accepted / shown, 1), accepted, shown)
