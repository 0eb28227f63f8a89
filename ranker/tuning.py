"""Every constant of the default ranking that was fitted to data. docs/quality.md says how they were checked."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # A list's prior is multiplied by this for each seed that it lacks and the best list has.
    missing_seed: float = 0.13
    # It falls with this power of the list's size, against the site's smallest list of the same seeds.
    looseness: float = 0.15
    # It rises with this power of the number of sources that found the list.
    agreement: float = 0.4
    # The prior weighs as much as this many names that other sites confirm.
    prior_weight: float = 27.0
    # What a list adds to a better one of its site starts at this share of the list's purity, a guess
    # that weighs as much as this many names.
    remainder: float = 0.23
    remainder_weight: float = 1.6
    # How much it counts against a list to hold many members and yet lack seeds, as a sibling concept does.
    sibling: float = 0.3
    # The power with which an entry loses by standing among unconfirmed ones.
    neighbours: float = 0.25
    # Weights in a name's log-odds: of further sites with it, of those without, and of looking unlike the rest.
    support: float = 0.7
    absence: float = 0.4
    shape: float = 0.87
    # Added to the log-odds. A name is accepted if they are then positive.
    bias: float = 1.35
