"""The optional parts of a game's kernel. A run compiles only those that it uses, which shortens the wait.

A kernel whose last parameter is `features` is compiled once for each set of features that is asked for.
In any rule that is handed that parameter, `if features.search:` is settled while compiling, and the
branch that is not taken is never compiled.
"""

from collections.abc import Iterable
from typing import NamedTuple


class Features(NamedTuple):
    # Without this one, every seat has the same unaltered player, and nothing is kept but the rows. With it,
    # the kernel can also seat any mix of players, start from a position, keep a history and pause.
    general: bool = False
    greedy: bool = False
    planner: bool = False
    search: bool = False
    learned: bool = False
    two_decks: bool = False  # in a game that usually has one

    @property
    def names(self) -> list[str]:
        return [name for name, is_on in zip(self._fields, self, strict=True) if is_on]

    def can_replace(self, other: "Features") -> bool:
        """Say whether code with these features plays what `other` plays, at about the same speed."""
        return self == other or (self.general and other.general and set(other.names) <= set(self.names))


def features_named(names: Iterable[str]) -> Features:
    return Features(**dict.fromkeys(names, True))


EVERY_FEATURE = features_named(Features._fields)
