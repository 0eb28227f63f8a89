"""The scores against the ranks, with the cut."""

from collections.abc import Callable
from dataclasses import dataclass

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


def plot_of(accepted: int, total: int, scores_at: Callable[[list[int]], list[float]]) -> Plot | None:
    """Of so many rows, whose scores are read only at some ranks."""
    if not (shown := min(total, accepted + max(accepted, TAIL))):
        return None
    numbers = sorted(
        {shown * step // POINTS for step in range(POINTS)} | {accepted - 1, accepted} - {-1, shown}
    )
    scores = scores_at(numbers)
    # Each rank is a step, so that one row alone still draws a line.
    points = (
        f"{WIDTH * edge / shown:.1f},{HEIGHT * (1 - min(1, score)):.1f}"
        for number, score in zip(numbers, scores, strict=False)
        for edge in (number, number + 1)
    )
    return Plot(" ".join(points), round(WIDTH * accepted / shown, 1), accepted, shown)
