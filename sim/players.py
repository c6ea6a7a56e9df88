"""Scripted players, by name: `greedy`, `search:64`, `planner:no-bombs`."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sim import minds
from sim.bots import Bot, from_file
from sim.errors import InputError
from sim.typed import match_name, tidy, whole_number

LEVELS = {"random": minds.RANDOM, "greedy": minds.GREEDY, "planner": minds.PLANNER, "search": minds.SEARCH}
RESTRICTIONS = {
    "no-bombs": minds.BOMBS,
    "no-bans": minds.BANS,
    "no-reverses": minds.REVERSES,
    "no-palette": minds.PALETTES,
    "no-function-cards": minds.BANS | minds.REVERSES | minds.PALETTES,
}
DEFAULT_EFFORT = 192
MAX_EFFORT = 100_000

_COMMA = re.compile("[,，、﹐﹑､]")
_IN_FILE = re.compile(r"(.*[.．][pｐ][yｙ])[\s\"'“”‘’]*(?:[:：](.*))?", re.IGNORECASE)

# Rough time a game, against greedy; for search, with one playout a move.
_COSTS = {minds.RANDOM: 3, minds.GREEDY: 1, minds.PLANNER: 8, minds.SEARCH: 120}


@dataclass(frozen=True)
class Player:
    name: str
    level: int
    effort: int = 1  # playouts for each candidate move
    forbidden: int = 0
    noise: int = 0  # percent of turns
    outside: bool = False  # whether Python decides for it
    bot: Bot | None = None
    recipe: str = ""  # how it is typed, if not as its name
    weights: Mapping[str, int] = field(default_factory=dict)  # in place of the tuned ones

    def describe_in(self, strategy: minds.Strategy) -> None:
        strategy.level, strategy.effort, strategy.forbidden = self.level, self.effort, self.forbidden
        strategy.noise, strategy.outside = self.noise, self.outside


def read_players(given: Any) -> list[Player]:
    """One player for every seat, or two that face each other: `planner` or `planner,greedy`."""
    players = read_lineup(given)
    if len(players) > 2:
        raise InputError(f"Give one player, or two to face each other, not {len(players)}.")
    return players


def read_lineup(given: Any) -> list[Player]:
    """Any number of players. Besides a name, each may be `file.py:Class`, a class or an object."""
    several = isinstance(given, Iterable) and not isinstance(given, str) and not hasattr(given, "choose")
    each = [
        one
        for item in (given if several else [given])
        for one in (_split(item) if isinstance(item, str) else [item])
    ]
    if not each:
        raise InputError("Give at least one player.")
    return [_read_player(one) if isinstance(one, str) else _own_player(one) for one in each]


def _split(text: str) -> Iterator[str]:
    """Split a list of players at its commas, except those in the path of a file that exists."""
    ends = [*(comma.start() for comma in _COMMA.finditer(text)), len(text)]
    start = 0
    while later := [end for end in ends if end >= start]:
        end = next((end for end in later if _names_a_file(text[start:end])), later[0])
        yield text[start:end]
        start = end + 1


def _names_a_file(typed: str) -> bool:
    in_file = _IN_FILE.fullmatch(typed)
    return in_file is not None and _existing(in_file[1]) is not None


def _existing(path: str) -> str | None:
    """The path as it was typed. Only if there is no such file are quotes and full-width forms taken off."""
    spellings = (path.lstrip(), path.lstrip().lstrip("\"'“”‘’").lstrip(), tidy(path))
    return next((spelling for spelling in spellings if os.path.isfile(os.path.expanduser(spelling))), None)


def _own_player(thing: Any) -> Player:
    if not callable(getattr(thing, "choose", None)):
        raise InputError(f"A player is a name, or has a method choose(view), but {thing!r} is neither.")
    name = (thing if isinstance(thing, type) else type(thing)).__name__
    return Player(name, minds.PLANNER, outside=True, bot=Bot(None, thing))


def _read_player(typed: str) -> Player:
    if in_file := _IN_FILE.fullmatch(typed):
        path = _existing(in_file[1]) or in_file[1].lstrip()
        bot = from_file(path, tidy(in_file[2] or ""))
        return Player(bot.given, minds.PLANNER, outside=True, bot=bot, recipe=f"{path}:{bot.given}")
    first, *rest = tidy(str(typed)).split(":")
    parts = [match_name("player", first, LEVELS)]
    level, forbidden = LEVELS[parts[0]], 0
    efforts: list[int] = []
    for part in map(tidy, rest):
        if part.lstrip("+-")[:1].isdigit():
            if level != minds.SEARCH or efforts:
                raise InputError(
                    f"Only search takes an effort, and only one, as in search:64, not '{typed}'."
                )
            efforts.append(whole_number("The effort of search", part, 1, MAX_EFFORT))
            parts.append(str(efforts[0]))
        else:
            parts.append(match_name("restriction", part, RESTRICTIONS))
            forbidden |= RESTRICTIONS[parts[-1]]
    effort = efforts[0] if efforts else DEFAULT_EFFORT if level == minds.SEARCH else 1
    return Player(":".join(parts), level, effort, forbidden)


def check_restrictions(players: Iterable[Player], possible: int, variant: str) -> None:
    """Refuse to forbid what a game does not have, which would silently measure nothing."""
    for player in players:
        if player.forbidden and not player.forbidden & possible:
            raise InputError(f"{variant} has nothing that '{player.name}' could do without.")


def player_keys(players: Iterable[Player]) -> list[str]:
    """Names that tell two players apart, even if they are alike."""
    names = [player.name for player in players]
    return names if len(set(names)) == len(names) else [f"{name} ({i})" for i, name in enumerate(names, 1)]


def chunk_for(players: Iterable[Player], greedy_chunk: int) -> int:
    """How many games these players get through while greedy players get through `greedy_chunk`."""
    return max(1, greedy_chunk // max(_COSTS.get(player.level, 1) * player.effort for player in players))


def recipes(players: Iterable[Player]) -> str:
    """As they are typed after `--players`."""
    return ",".join(player.recipe or player.name for player in players)
