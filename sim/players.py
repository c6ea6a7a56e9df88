"""Scripted players, by name."""

from collections.abc import Iterable
from dataclasses import dataclass

from sim import minds
from sim.errors import InputError
from sim.typed import match_name, tidy

LEVELS = {"random": minds.RANDOM, "greedy": minds.GREEDY}
_COSTS = {minds.RANDOM: 2, minds.GREEDY: 1}  # rough time a game, against greedy


@dataclass(frozen=True)
class Player:
    name: str
    level: int

    def describe_in(self, strategy: minds.Strategy) -> None:
        strategy.level = self.level


def read_players(given: str | Iterable[str]) -> list[Player]:
    """One player for every seat, or two that face each other: `greedy` or `greedy,random`."""
    names = tidy(given).replace("、", ",").split(",") if isinstance(given, str) else list(given)
    if not 1 <= len(names) <= 2:
        raise InputError(f"Give one player, or two to face each other, not {len(names)}.")
    return [Player(name := match_name("player", typed, LEVELS), LEVELS[name]) for typed in names]


def player_keys(players: Iterable[Player]) -> list[str]:
    """Names that tell two players apart, even if they are alike."""
    names = [player.name for player in players]
    return names if len(set(names)) == len(names) else [f"{name} ({i})" for i, name in enumerate(names, 1)]


def chunk_for(players: Iterable[Player], greedy_chunk: int) -> int:
    """How many games these players get through while greedy players get through `greedy_chunk`."""
    return max(1, greedy_chunk // max(_COSTS[player.level] for player in players))
