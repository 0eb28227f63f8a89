"""The default ranking's fitted constants. docs/quality.md says how they were checked."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # A list's prior is multiplied by this for each seed that it lacks and the best list has.
    missing_seed: float = 0.12
    # It falls with this power of the list's size, against the site's smallest list of the same seeds.
    looseness: float = 0.23
    # It rises with this power of the number of sources that found the list.
    agreement: float = 0.48
    # The prior weighs as much as this many names that other sites confirm.
    prior_weight: float = 27.0
    # What a list adds to a better one of its site starts at this share of the list's purity, a guess
    # that weighs as much as this many names.
    remainder: float = 0.18
    remainder_weight: float = 1.2
    # The power with which an entry loses by standing among unconfirmed ones.
    neighbours: float = 0.25
    # Weights in a name's log-odds: of further sites with it, of those without, and of an unusual look.
    support: float = 1.2
    absence: float = 0.44
    shape: float = 0.9
    # Added to the log-odds. A name is accepted if they are then positive.
    bias: float = 1.6
