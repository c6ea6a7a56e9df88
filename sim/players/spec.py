"""Players, by name: `greedy`, `search:64`, `planner:no-bombs`, `planner:5%`, `mine.npz`."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sim.errors import InputError
from sim.learning.files import Trained, read_trained
from sim.minds import PlayerConfig
from sim.parsing import find_name, match_name, tidy, whole_number
from sim.players.bots import Bot, from_file
from sim.players.kinds import BOT, KINDS, PlayerKind

# Those of the paper's game. A variant also has one for each row of function cards that its file adds.
RESTRICTIONS = ("no-bombs", "no-bans", "no-reverses", "no-palette", "no-function-cards")
MAX_EFFORT = 100_000

_COMMA = re.compile("[,，、﹐﹑､]")
_IN_FILE = re.compile(r"(.*[.．](?:[pｐ][yｙ]|([nｎ][pｐ][zｚ])))[\s\"'“”‘’]*(?:[:：](.*))?", re.IGNORECASE)


@dataclass(frozen=True)
class Player:
    name: str
    kind: PlayerKind
    effort: int = 1  # playouts for each candidate move
    restrictions: tuple[str, ...] = ()
    noise: int = 0  # percent of turns
    bot: Bot | None = None
    networks: tuple[Trained, ...] = ()  # which take turns by game. Without any, the variant gives its own
    spec: str = ""  # how it is typed, if not as its name
    forbidden: int = 0  # what its restrictions mean in a game: see `restricted`
    weights: Mapping[str, int] = field(default_factory=dict)  # in place of the tuned ones
    seats: tuple[int, ...] = ()  # in the first seating: see `sim.players.lineup`
    swaps: bool = False  # whether it changes sides with its rival for the other seating
    fixed_suits: bool = False  # whether it always parts with suits in the same order

    @property
    def digest(self) -> str:
        """What tells its networks from any others."""
        return " ".join(each.digest for each in self.networks)

    def describe_in(self, config: PlayerConfig) -> None:
        config.kind, config.effort, config.forbidden = self.kind.number, self.effort, self.forbidden
        config.noise, config.in_python, config.fixed_suits = self.noise, self.kind.in_python, self.fixed_suits


def read_players(given: Any) -> list[Player]:
    """Read one player for every seat, or two that face each other: `planner` or `planner,greedy`."""
    players = read_lineup(given)
    if len(players) > 2:
        raise InputError(f"Give one player, or two to face each other, not {len(players)}.")
    return players


def read_lineup(given: Any) -> list[Player]:
    """Read any number of players. Each is a name, `file.npz`, `file.py:Class`, a class or an object."""
    several = isinstance(given, Iterable) and not isinstance(given, str) and not hasattr(given, "choose")
    each = [
        one
        for item in (given if several else [given])
        for one in (_split(item) if isinstance(item, str) else [item])
    ]
    if not each:
        raise InputError("Give at least one player.")
    return [
        _read_player(str(one)) if isinstance(one, str | os.PathLike) else _own_player(one) for one in each
    ]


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
    """Return the path as it was typed, or without quotes and full-width forms if there is no such file."""
    spellings = (path.lstrip(), path.lstrip().lstrip("\"'“”‘’").lstrip(), tidy(path))
    return next((spelling for spelling in spellings if os.path.isfile(os.path.expanduser(spelling))), None)


def _own_player(thing: Any) -> Player:
    if isinstance(thing, Player):
        return thing
    if not callable(getattr(thing, "choose", None)):
        raise InputError(f"A player is a name, or has a method choose(view), but {thing!r} is neither.")
    name = (thing if isinstance(thing, type) else type(thing)).__name__
    return Player(name, BOT, bot=Bot(None, thing))


def _read_player(typed: str) -> Player:
    in_file = _IN_FILE.fullmatch(typed)
    if not in_file:
        return _built_in(typed)
    path, after = _existing(in_file[1]) or in_file[1].lstrip(), tidy(in_file[3] or "")
    if in_file[2]:
        player = _built_in(f"learned:{after}" if after else "learned")
        changes = player.name.removeprefix("learned")
        name = os.path.basename(path) + changes
        return replace(player, name=name, spec=path + changes, networks=(read_trained(path),))
    bot = from_file(path, after)
    return Player(bot.given, BOT, bot=bot, spec=f"{path}:{bot.given}")


def _built_in(typed: str) -> Player:
    first, *rest = tidy(str(typed)).split(":")
    parts = [match_name("player", first, KINDS)]
    kind = KINDS[parts[0]]
    efforts: list[int] = []
    noises: list[int] = []
    for part in map(tidy, rest):
        if part.endswith("%"):
            if noises:
                raise InputError(f"Give one share of random moves, as in planner:5%, not '{typed}'.")
            noises.append(whole_number("The percentage of random moves", part[:-1], 0, 100))
            parts.append(f"{noises[0]}%")
        elif part.lstrip("+-")[:1].isdigit():
            if kind.default_effort is None or efforts:
                raise InputError(
                    f"Only search takes an effort, and only one, as in search:64, not '{typed}'."
                )
            efforts.append(whole_number("The effort of search", part, 1, MAX_EFFORT))
            parts.append(str(efforts[0]))
        elif re.match("no[-_ ].", part, re.IGNORECASE) and not find_name(part, RESTRICTIONS):
            parts.append(re.sub("[_ ]", "-", part.lower()))  # Only the variant knows its own cards.
        else:
            parts.append(match_name("restriction", part, RESTRICTIONS))
    effort = efforts[0] if efforts else kind.default_effort or 1
    restrictions = tuple(part for part in parts if part.startswith("no-"))
    return Player(":".join(parts), kind, effort, restrictions, sum(noises))


def restricted(player: Player, meanings: Mapping[str, int], variant: str) -> Player:
    """Work out what is forbidden to a player, given what each of a variant's restrictions means.

    Forbidding only what the game does not have is refused, since that would silently measure nothing.
    """
    known = dict.fromkeys(RESTRICTIONS, 0) | dict(meanings)
    forbidden = 0
    for name in player.restrictions:
        forbidden |= known[match_name("restriction", name, known)]
    if player.restrictions and not forbidden:
        raise InputError(f"{variant} has nothing that '{player.name}' could do without.")
    return replace(player, forbidden=forbidden)


def identity_of(player: Player) -> object:
    """Return what is equal for two players only if they are the same."""
    return player.spec or (id(player.bot.given) if player.bot else player.name)


def distinct_players(players: Iterable[Player]) -> list[Player]:
    """Drop any player that is given twice. Different bots with one name are told apart by a number."""
    distinct: dict[object, Player] = {}
    for player in players:
        distinct.setdefault(identity_of(player), player)
    names = [player.name for player in distinct.values()]
    return [
        replace(player, name=f"{player.name} ({names[: place + 1].count(player.name)})")
        if names.count(player.name) > 1
        else player
        for place, player in enumerate(distinct.values())
    ]


def player_keys(players: Iterable[Player]) -> list[str]:
    """Return names that tell two players apart, even if they are alike."""
    names = [player.name for player in players]
    return names if len(set(names)) == len(names) else [f"{name} ({i})" for i, name in enumerate(names, 1)]


def chunk_for(players: Iterable[Player], greedy_chunk: int) -> int:
    """Estimate how many games these players finish while greedy players finish `greedy_chunk`."""
    return max(1, greedy_chunk // max(player.kind.cost * player.effort for player in players))


def specs(players: Iterable[Player]) -> str:
    """Return the players as they are typed after `--players`."""
    return ",".join(player.spec or player.name for player in players)
