"""Seats players written in Python at the table of a run."""

import random
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any

import numpy as np

from sim.bots import what_went_wrong
from sim.errors import GameError, IllegalMove
from sim.hands import Integers
from sim.job import Job
from sim.move_digests import record_moves
from sim.records import columns
from sim.survey import Blocks
from variants.host import Host

if TYPE_CHECKING:
    from variants.base import Variant

_JOB = columns(Job)
_PLACE = [int(column) for column in (_JOB.seed, _JOB.unit, _JOB.stop, _JOB.seating, _JOB.round_number)]
_BLOCK_ROUNDS = 256
_ONE_THREAD = threading.RLock()  # The generators are global.


@contextmanager
def _apart() -> Iterator[None]:
    """What bots print does not mix with results, and the caller gets its random generators back."""
    with _ONE_THREAD, redirect_stdout(sys.stderr):
        states = random.getstate(), np.random.get_state()  # noqa: NPY002
        try:
            yield
        finally:
            random.setstate(states[0])
            np.random.set_state(states[1])  # noqa: NPY002


def _play_round(host: Host, bots: dict[int, Any], seed: int, game: int, seating: int) -> None:
    players, seated = host.blocks.survey.players, host.variant.seated(seating)
    host.open_round()
    while (seat := host.seat) is not None:
        view = host.view(seat)
        try:
            if seat not in bots:
                bot = players[seated[seat] % len(players)].bot
                bots[seat] = bot and bot.make()
            move = bots[seat].choose(view)
        except (Exception, SystemExit) as error:
            raise _stopped(host, seat, f"raised {what_went_wrong(error)}", seed, game, seating) from error
        try:
            if move is None:
                raise IllegalMove("It returned None. To pass, return 'pass'.")
            host.answer(move)
        except IllegalMove as error:
            raise _stopped(host, seat, f"made an illegal move: {error}", seed, game, seating) from None
        record_moves(game, host.last_answer)
    record_moves(game, host.blocks.rows.tobytes())


def _stopped(host: Host, seat: int, what: str, seed: int, game: int, seating: int) -> GameError:
    survey = host.blocks.survey
    name = survey.players[host.variant.seated(seating)[seat] % len(survey.players)].name
    return GameError(
        f"At seed {seed}, {'match' if survey.matches else 'game'} {game}, {name} in seat {seat} {what}"
    )


def host_bots(variant: "Variant[Any]", blocks: Blocks, one_by_one: bool) -> Iterator[Integers]:
    """Each seat gets a new bot for each game or match, and the global generators a seed, so runs repeat."""
    host, job = Host(variant, blocks), blocks.job_memory
    bots: dict[int, Any] = {}
    while job[_PLACE[1]] < job[_PLACE[2]]:
        rows: list[Integers] = []
        with _apart():
            while len(rows) < _BLOCK_ROUNDS and not (rows and one_by_one):
                seed, game, stop, seating, round_number = job[_PLACE].tolist()
                if game == stop:
                    break
                if round_number == 0:
                    bots.clear()
                    random.seed((seed << 64 | game) << 8 | seating)
                    np.random.seed(random.getrandbits(32))  # noqa: NPY002
                _play_round(host, bots, seed, game, seating)
                rows.append(blocks.rows.copy())
        yield np.concatenate(rows)
