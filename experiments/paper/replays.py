"""Plays a game of a run again, and may change one thing in it at a given turn."""

from dataclasses import replace
from typing import Any

from sim.compiled.records import Integers
from sim.engine.simulation import RowBatches, Simulation
from sim.players.decision import ADVISING, ANSWERED, PASS_ACTION, PLAY_PHASE
from sim.players.spec import Player
from variants import PASS, Variant
from variants.interactive.protocol import Event


class Replays:
    """Replays single games with one compiled player in every seat. The first turn cannot be changed."""

    def __init__(self, variant: Variant[Any], simulation: Simulation, seed: int) -> None:
        self._variant, (self._player,) = variant, simulation.players
        self._batches = RowBatches(replace(simulation, turn_details=None), seed, range(0), recording=True)
        self._play = self._batches.bound_kernel()
        self._job, self._seats = self._batches.job, self._batches.workspace.seat_states

    def events(self, game: int) -> list[Event]:
        """Return the transcript of a game as it was played."""
        self._play_until(game, None)
        return self._variant.stepping.round_events(self._batches.workspace)

    def with_yield(self, game: int, turn: int, seat: int) -> Integers:
        """Return the game's row if the mover, who is under a demand, does not play on that turn."""
        self._ask_mover(game, turn, seat)
        self._job.decision.answer = self._variant.codec.slot(PASS)
        return self._answer_and_finish(seat)

    def with_move_of(self, adviser: Player, game: int, turn: int, seat: int) -> Integers | None:
        """Return the game's row if another player makes that one play, or None if it would make none."""
        self._ask_mover(game, turn, seat)
        self._take_advice(adviser)
        is_play = self._job.decision.answer.what != PASS_ACTION
        row = self._answer_and_finish(seat)
        return row if is_play else None

    def with_restriction(self, restriction: str, game: int, turn: int, side: int) -> Integers:
        """Return the game's row if a side is forbidden something from the bans before that turn on."""
        self._play_until(game, turn)
        for seat, its_side in enumerate(self._variant.sides()):
            if its_side == side:
                self._seats[seat].player.forbidden = self._variant.restrictions()[restriction]
        return self._finish()

    def _play_until(self, game: int, turn: int | None) -> None:
        self._job.unit, self._job.stop, self._job.pause = game, game + 1, turn - 1 if turn else 0
        self._batches.rows.fill(0)
        self._play()

    def _ask_mover(self, game: int, turn: int, seat: int) -> None:
        """Stop where the mover is to choose its play. Asked first for a ban, it answers as before."""
        self._play_until(game, turn)
        self._seats[seat].player.in_python = True
        self._play()
        while self._job.decision.phase != PLAY_PHASE:
            self._take_advice(self._player)
            self._job.decision.state = ANSWERED
            self._play()

    def _take_advice(self, adviser: Player) -> None:
        self._batches.seat_adviser(adviser)
        self._job.decision.state = ADVISING
        self._play()

    def _answer_and_finish(self, seat: int) -> Integers:
        self._player.describe_in(self._seats[seat].player)
        self._job.decision.state = ANSWERED
        return self._finish()

    def _finish(self) -> Integers:
        self._play()
        self._batches.check()
        return self._batches.rows.copy()
