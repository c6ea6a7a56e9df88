"""The open games, and the players that may sit at them."""

import secrets
from collections import OrderedDict
from collections.abc import Container, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from threading import RLock
from typing import Any

from cardlab.web.jobs import BackgroundJobs
from cardlab.web.kept import KeptGames
from cardlab.web.playing import PlayedGame
from cardlab.web.requests import StartRequest
from cardlab.web.watching import WatchedGame
from experiments import defaults
from experiments.core.arguments import Names, read_seed
from experiments.render.i18n import tr
from experiments.replay.record import PERSON, GameRecord
from experiments.replay.transcript import EventLine, follow
from sim.errors import InputError
from sim.execution.runner import Backend, compile_ahead
from sim.parsing import MAX_COUNT, whole_number
from sim.players.kinds import KINDS
from sim.players.lineup import read_seated
from sim.players.spec import Player, distinct_players, identity_of, read_lineup, read_players, specs
from variants import Variant

MOST_GAMES = 32  # in memory
_MOST_EVENTS = 100_000  # of a match that is watched
_RANDOM_SEEDS = 10**9


class Lobby:
    """What the command line gave, the games that were used last, and those on disk.

    A request can choose only among the listed players, so a file can be named on the command line alone.
    """

    def __init__(
        self, variant: Variant[Any] | None = None, players: Names | None = None, language: str | None = None
    ) -> None:
        given = read_lineup(players or defaults.PLAYER)
        if any(player.bot for player in given):
            raise InputError("The page seats built-in and trained players, but no bot written in Python.")
        self.variant, self.language, self.jobs = variant, language, BackgroundJobs()
        self.kept = KeptGames()
        self.first: str | None = None  # the id of a game to watch at the start
        names = {identity_of(player): player.name for player in distinct_players(given)}
        self.given = [names[identity_of(player)] for player in given]
        self._players = {name: read_players(name)[0] for name in KINDS}
        self._players |= zip(self.given, given, strict=True)
        self._games: OrderedDict[str, PlayedGame | WatchedGame] = OrderedDict()
        self._lock = RLock()
        if variant:
            if len(given) not in (1, 2, seats := len(variant.sides())):
                raise InputError(f"Give one player, two, or one for each of the {seats} seats.")
            for player in given:
                variant.play_simulation([player], False)

    def players_of(self, variant: Variant[Any]) -> dict[str, Player]:
        """Return the players that can play these rules, by name. A trained one knows only its own game."""
        able = {}
        for name, player in self._players.items():
            with suppress(InputError):
                variant.prepared(player)
                able[name] = player
        return able

    def usual_players(self, able: Container[str], sides: Sequence[int]) -> list[str]:
        """Seat the given players. Of two, the first takes seat 0's side and the second the other seats."""
        given = [name if name in able else defaults.PLAYER for name in self.given]
        return given if len(given) == len(sides) else [given[0 if side == sides[0] else -1] for side in sides]

    def add(self, game: PlayedGame | WatchedGame, name: str = "") -> str:
        with self._lock:
            self._games[name := name or secrets.token_hex(8)] = game
            if len(self._games) > MOST_GAMES:
                self._games.popitem(last=False)
        return name

    def __getitem__(self, name: str) -> PlayedGame | WatchedGame:
        with self._lock:
            if name not in self._games and name not in self.kept:
                raise InputError(tr("That game is no longer open."))
            if name not in self._games:
                record, seat = self.kept.read(name)
                is_result = bool(record.decisions) and record.decisions[-1].ends_round
                self.add(self.take_over(record, seat, is_result), name)
            self._games.move_to_end(name)
            return self._games[name]

    def delete(self, name: str) -> None:
        with self._lock:
            self.kept.delete(name)
            self._games.pop(name, None)

    def start(self, asked: StartRequest) -> PlayedGame | WatchedGame:
        variant = asked.rules.variant().for_matches() if asked.match else asked.rules.variant()
        names = [PERSON if name is None else name for name in asked.players]
        able = self.players_of(variant)
        is_known = all(name is None or name in able for name in asked.players)
        if len(names) != len(variant.sides()) or asked.players.count(None) > 1 or not is_known:
            raise InputError(tr("Choose one of the listed players for each seat."))
        seed = read_seed(asked.seed.strip() or secrets.randbelow(_RANDOM_SEEDS))
        number = whole_number("The game's number", asked.number.strip() or 0, 0, MAX_COUNT - 1)
        players = [defaults.PLAYER if name is None else specs([able[name]]) for name in asked.players]
        _compile(variant, players)
        record = GameRecord(variant, seed, number, asked.match, names)
        if None in asked.players:
            return _seated(record, asked.players.index(None), players)
        lineup = read_seated(None, players, len(players), "")
        events = variant.stepping.replay(lineup, seed, number, asked.match)
        seating = takewhile(lambda event: event["event"] != "seating", islice(events, 1, _MOST_EVENTS))
        follow(record, [EventLine(*each) for each in enumerate(seating)])
        return WatchedGame([record])

    def take_over(self, record: GameRecord, seat: int, shows_result: bool = False) -> PlayedGame:
        """Seat the person in a game that has begun. A player that is not listed is replaced."""
        able = self.players_of(record.variant)
        usual = self.usual_players(able, record.variant.sides())
        names = [name if name in able else usual[each] for each, name in enumerate(record.seated)]
        players = [specs([able[name]]) for name in names]
        _compile(record.variant, players)
        names[seat] = PERSON
        record.seat_players(names)
        return _seated(record, seat, players, shows_result)


def _compile(variant: Variant[Any], players: Sequence[str]) -> None:
    """Compile for all the players before the first of them is to move."""
    each = (variant.play_simulation(read_players(name), False) for name in {defaults.PLAYER, *players})
    compile_ahead(list(each), Backend())


def _seated(record: GameRecord, seat: int, players: Sequence[str], shows_result: bool = False) -> PlayedGame:
    """Load what says why a play is illegal, and each player, so that no move of the game waits for those."""
    record.variant.hands.possible_leads(["S3"], [])
    for player in () if record.game.is_over else set(players):
        record.game.suggest(player)
    return PlayedGame(record, seat, players, shows_result)
