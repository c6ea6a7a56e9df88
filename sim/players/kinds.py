"""The kinds of player, and what the rest of the program needs to know about each."""

from dataclasses import dataclass
from typing import Final

from sim.minds import GREEDY, LEARNED, PLANNER, RANDOM, SEARCH


@dataclass(frozen=True)
class PlayerKind:
    name: str
    number: int
    cost: int  # the rough time of a game, where greedy's is 1, for each unit of effort
    baseline: str | None = None  # the next weaker kind
    default_effort: int | None = None  # playouts for each candidate move, if it takes an effort
    is_slow: bool = False  # whether commands give it fewer games by default
    runs_on_gpu: bool = True
    has_networks: bool = False
    in_python: bool = False  # whether the kernel pauses for Python to decide


KINDS: Final = {
    kind.name: kind
    for kind in (
        PlayerKind("random", RANDOM, cost=3),
        PlayerKind("greedy", GREEDY, cost=1, baseline="random"),
        PlayerKind("planner", PLANNER, cost=8, baseline="greedy"),
        PlayerKind("learned", LEARNED, cost=20, baseline="planner", has_networks=True),
        PlayerKind(
            "search",
            SEARCH,
            cost=160,
            baseline="learned",
            default_effort=128,
            is_slow=True,
            runs_on_gpu=False,
            has_networks=True,
        ),
    )
}

# A seat that Python plays. The engine keeps a planner's notes for it, so that any player can advise it.
BOT: Final = PlayerKind("bot", PLANNER, cost=8, baseline="planner", runs_on_gpu=False, in_python=True)


def weaker_kinds(kind: PlayerKind) -> list[PlayerKind]:
    """Return a kind's baseline, the baseline of that, and so on, with the weakest first."""
    if kind.baseline is None:
        return []
    baseline = KINDS[kind.baseline]
    return [*weaker_kinds(baseline), baseline]
