"""Every constant of the default ranking that was fitted to data. docs/quality.md says how they were checked."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # A list's prior is multiplied by this for each seed that it lacks and the best list has.
    missing_seed: float = 0.24
    # It falls with this power of the list's size, against the site's smallest list of the same seeds.
    looseness: float = 0.5
    # It rises with this power of the number of sources that found the list.
    agreement: float = 0.5
    # The prior weighs as much as this many names that other sites confirm.
    prior_weight: float = 17.0
    # What a list adds to a better one of its site starts at this share of the list's purity.
    remainder: float = 0.55
    # How much it counts against a list to hold many members and yet lack seeds, as a sibling concept does.
    sibling: float = 1.4
    # The power with which an entry loses by standing among unconfirmed ones.
    neighbours: float = 0.2
    # Weights in a name's log-odds: of the sites that lack it, and of looking unlike the members.
    absence: float = 0.48
    shape: float = 0.9
    # Added to the log-odds. A name is accepted if they are then positive.
    bias: float = 1.4
    x1: float = 1
    x2: float = 2
    x3: float = 0.2
    x4: float = 0.5
    x5: float = 0.3
    x6: float = 1.4
    x7: float = 1
    x8: float = 0.2
    x9: float = 0.2
