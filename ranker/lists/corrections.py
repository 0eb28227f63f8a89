"""What the user said of a ranking. Names are given by their keys."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

# A list is still the one that was marked while this share of their names is common to both.
SAME_LIST = 0.7


@dataclass(frozen=True)
class Corrections:
    """Right (True) or wrong: `names`, `sites` by their owner, and `lists` by their page and their names.

    Names that are `apart` are nothing's alias, and each pair that is `joined` names one thing. `sense` has
    some members of the chosen sense.
    """

    names: Mapping[str, bool] = field(default_factory=dict)
    sites: Mapping[str, bool] = field(default_factory=dict)
    lists: Mapping[str, Sequence[tuple[frozenset[str], bool]]] = field(default_factory=dict)
    apart: frozenset[str] = frozenset()
    joined: Sequence[Sequence[str]] = ()
    sense: frozenset[str] = frozenset()

    def on_list(self, source: str, keys: set[str]) -> bool | None:
        alike = [
            (share, right)
            for marked, right in self.lists[source]
            if (share := len(marked & keys) / len(marked | keys)) >= SAME_LIST
        ]
        return max(alike)[1] if alike else None

    def struck_from(self, source: str, keys: set[str], seeds: set[str]) -> set[str]:
        """The names that a list loses because it is around a wrong list of its page.

        One that shares only some names with a wrong one is another list, and keeps them.
        """
        wrong, right = (
            set[str]().union(*(keys for keys, said in self.lists[source] if said is verdict))
            for verdict in (False, True)
        )
        struck = wrong - right - seeds
        return struck if len(struck & keys) >= SAME_LIST * len(struck) else set()
