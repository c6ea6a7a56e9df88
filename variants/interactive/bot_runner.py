"""Lets players written in Python take part in a run."""

import random
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import Any

import numpy as np

from sim.compiled.records import Integers, column_numbers
from sim.engine.loop import has_room_for_round
from sim.engine.move_digests import record_moves
from sim.engine.simulation import RowBatches
from sim.errors import IllegalMove
from sim.execution.runner import BotError
from sim.job import Job
from sim.players.bots import what_went_wrong
from sim.players.lineup import players_by_seat
from sim.players.spec import Player
from variants.interactive.protocol import Playable
from variants.interactive.stepper import Stepper
from variants.interactive.view import View

_JOB = column_numbers(Job)
_PROGRESS = [int(column) for column in (_JOB.seed, _JOB.unit, _JOB.stop, _JOB.seating, _JOB.round_number)]
_BATCH_ROUNDS = 256
_ONE_THREAD = threading.RLock()  # The generators are global.


class Forfeit(Exception):
    """Another program gave no answer that can be used. The message says which, and what it did."""


@dataclass(frozen=True)
class Remote:
    """Is given in place of a bot's class. `relay(stepper, seat)` makes a bot that asks another program."""

    relay: Callable[[Stepper, int], Any]


def remote_seats(players: Sequence[Player]) -> list[int]:
    """Return the seats that other programs have in the first seating of these players."""
    seated = enumerate(players_by_seat(players))
    return [seat for seat, player in seated if player.bot and isinstance(player.bot.given, Remote)]


def _swap_generators(states: list[Any]) -> None:
    """Exchange the states of the global random generators with these."""
    python, numpy = states
    states[:] = random.getstate(), np.random.get_state()  # noqa: NPY002
    random.setstate(python)
    np.random.set_state(numpy)  # noqa: NPY002


@contextmanager
def _isolated(states: list[Any]) -> Iterator[None]:
    """Send what bots print to stderr, and give them their own states of the global random generators."""
    with _ONE_THREAD, redirect_stdout(sys.stderr):
        _swap_generators(states)
        try:
            yield
        finally:
            _swap_generators(states)


def _play_round(stepper: Stepper, bots: dict[int, Any], seed: int, game: int, seating: int) -> None:
    simulation = stepper.batches.simulation
    seated, started = players_by_seat(simulation.players, seating), set[int]()
    watching: list[int] = []  # the seats whose bots have `after_turn`

    def failure(what: str) -> BotError:
        unit = "match" if simulation.matches else "game"
        return BotError(f"At seed {seed}, {unit} {game}, {what}", game)

    def guarded(seat: int, call: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return call(*arguments)
        except Forfeit as error:
            raise failure(str(error)) from None
        except (Exception, SystemExit) as error:
            raise failure(f"{seated[seat].name} in seat {seat} raised {what_went_wrong(error)}") from error

    def choose(seat: int, view: View) -> Any:
        if seat not in bots and (bot := seated[seat].bot):
            bots[seat] = bot.given.relay(stepper, seat) if isinstance(bot.given, Remote) else bot.make()
        # Not any earlier, since a view of another bot's ban would show that it holds one.
        if seat not in started:
            started.add(seat)
            if hasattr(bots[seat], "after_turn"):
                watching.append(seat)
                stepper.pause_after_turn()
            if hasattr(bots[seat], "start_game"):
                bots[seat].start_game(view)
        return bots[seat].choose(view)

    def show_turn() -> None:
        for seat in watching:
            guarded(seat, bots[seat].after_turn, stepper.view_after_turn(seat))

    stepper.open_round()
    while (seat := stepper.seat) is not None:
        if watching and stepper.turn_is_over:
            show_turn()
            stepper.pause_after_turn()
            stepper.play_on()
            continue
        move = guarded(seat, choose, seat, stepper.view(seat))
        try:
            if move is None:
                raise IllegalMove("It returned None. To pass, return 'pass'.")
            stepper.answer(move)
        except IllegalMove as error:
            raise failure(f"{seated[seat].name} in seat {seat} made an illegal move: {error}") from None
        record_moves(game, stepper.last_answer)
    show_turn()
    record_moves(game, stepper.batches.rows.tobytes())
    for seat in sorted(started):
        if hasattr(bots[seat], "end_game"):
            guarded(seat, bots[seat].end_game, stepper.view(seat).history + stepper.closing_events())


def run_bots(variant: Playable, batches: RowBatches, one_by_one: bool) -> Iterator[Integers]:
    """Play a range of games in which bots sit, and yield their rows in batches.

    Each seat gets a new bot for each game or match, and the global generators get a seed, so runs repeat.
    """
    stepper, job = Stepper(variant, batches), batches.job_memory
    bots: dict[int, Any] = {}
    generators = [random.getstate(), np.random.get_state()]  # noqa: NPY002
    while job[_PROGRESS[1]] < job[_PROGRESS[2]]:
        rows: list[Integers] = []
        with _isolated(generators):  # A match may go on in the next batch.
            while len(rows) < _BATCH_ROUNDS and not (rows and one_by_one):
                seed, game, stop, seating, round_number = job[_PROGRESS].tolist()
                if game >= stop or not has_room_for_round(batches.job, len(batches.turns)):
                    break
                if round_number == 0:
                    bots.clear()
                    random.seed((seed << 64 | game) << 8 | seating)
                    np.random.seed(random.getrandbits(32))  # noqa: NPY002
                _play_round(stepper, bots, seed, game, seating)
                rows.append(batches.rows.copy())
        yield np.concatenate(rows)
