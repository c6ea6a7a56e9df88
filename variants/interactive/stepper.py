"""Passes each decision from a paused kernel to Python, and the answer back."""

from typing import Any

import numpy as np

from sim.compiled.features import features_named
from sim.compiled.records import as_records, column_numbers, width_of
from sim.engine import decision
from sim.engine.history import EventRecord
from sim.engine.job import ILLEGAL_MOVE, Job
from sim.engine.observation import ObservationBuffer
from sim.engine.simulation import RowBatches
from sim.errors import IllegalMove
from sim.players.spec import Player
from variants.interactive import move_parser
from variants.interactive.actions import ACTION_BYTES, Play, decode, encode
from variants.interactive.protocol import Playable
from variants.interactive.view import OBSERVATION_BYTES, View

# Plain integers and memoryviews, since a record's attributes would take most of a turn's time.
_JOB, _BUFFER = column_numbers(Job), column_numbers(ObservationBuffer)
_STATE, _SEAT, _REASON = int(_JOB.decision.state), int(_JOB.decision.seat), int(_JOB.decision.reason)
_FAULT, _PAUSED = int(_JOB.fault), int(_JOB.is_paused)
_ANSWER = slice(8 * _JOB.decision.answer.what, 8 * _JOB.decision.answer.what + ACTION_BYTES)
_VIEWER, _EVENTS = int(_BUFFER.observation.seat), int(_BUFFER.observation.events)
_FIRST_ACTION = 8 * int(_BUFFER.actions.slots[0].what)
_FIRST_EVENT, _EVENT_BYTES = 8 * int(_BUFFER.events[0].what), 8 * width_of(EventRecord)


class Stepper:
    """Drives a kernel one decision at a time. Each round is written into the same single row."""

    def __init__(self, variant: Playable, batches: RowBatches) -> None:
        self.variant, self.batches, simulation = variant, batches, batches.simulation
        buffer = np.zeros(width_of(ObservationBuffer), np.int64)
        self._buffer, self._buffer_bytes = buffer.data, buffer.data.cast("B")
        self._job, self._job_bytes = batches.job_memory.data, batches.job_memory.data.cast("B")
        self._features, self._functions = batches.features, variant.function_cards
        self._play = batches.bound_kernel(self._features)
        self._observe = variant.observation_kernel().bound(
            batches.job, batches.workspace, simulation.rules, as_records(buffer, ObservationBuffer)[0]
        )

    @property
    def seat(self) -> int | None:
        """The seat that is to decide, or None once the round is over."""
        return self._job[_SEAT] if self._job[_PAUSED] else None

    @property
    def last_answer(self) -> bytes:
        """The code of the move that was last made from Python."""
        return self._job_bytes[_ANSWER].tobytes()

    def open_round(self) -> None:
        """Start the next round, and play on to the first decision that is Python's."""
        self.batches.rows.fill(0)
        self._play()
        self.batches.check()

    def view(self, seat: int) -> View:
        buffer, raw = self._buffer, self._buffer_bytes
        buffer[_VIEWER] = seat
        actions = raw[_FIRST_ACTION : _FIRST_ACTION + ACTION_BYTES * self._observe()]
        events = raw[_FIRST_EVENT : _FIRST_EVENT + _EVENT_BYTES * buffer[_EVENTS]]
        return View(self.variant, raw[:OBSERVATION_BYTES].tobytes(), actions.tobytes(), events.tobytes())

    def memory(self) -> list[Any]:
        """Return the arrays that together hold the game's whole state."""
        return [self.batches.memory, self.batches.job_memory, self.batches.rows]

    def saved(self) -> list[Any]:
        return [array.copy() for array in self.memory()]

    def restore(self, saved: list[Any]) -> None:
        for array, earlier in zip(self.memory(), saved, strict=True):
            array[:] = earlier

    def advice(self, player: Player) -> Play:
        """Return a scripted player's choice. This changes that seat's plan and random stream."""
        if not set(player.kind.features) <= set(self._features.names):
            self._features = features_named([*self._features.names, *player.kind.features])
            self._play = self.batches.bound_kernel(self._features)
        player.describe_in(self.batches.job.decision.adviser)
        self._job[_STATE] = decision.ADVISING
        self._play()
        return decode(self._job_bytes[_ANSWER].tobytes(), self.variant.kind_names, self._functions)

    def arrangement(self, seat: int) -> list[Play]:
        """Return a seat's base cards as the planner groups them, and leave the game as it was."""
        before = self.saved()
        plays = self.variant.arrangement(self.batches.workspace, seat)
        self.restore(before)
        return plays

    def _try(self, code: bytes) -> bool:
        """Give the kernel an action, and say whether it was legal."""
        job = self._job
        self._job_bytes[_ANSWER], job[_STATE] = code, decision.ANSWERED
        self._play()
        if job[_FAULT]:
            if job[_FAULT] != ILLEGAL_MOVE:
                self.batches.check()
            job[_FAULT], job[_PAUSED] = 0, 1
            return False
        return True

    def answer(self, move: move_parser.Move, **declared: Any) -> None:
        """Make the move, and play on to the next decision. An illegal one raises and changes nothing."""
        if (
            type(move) is Play
            and move._functions is self._functions
            and not declared
            and self._try(move._code)
        ):
            return
        view, kinds = self.view(self._job[_SEAT]), self.variant.kind_names
        meant = move_parser.read_move(view, move, **declared)
        if len(meant) > 1:
            before, legal = self.saved(), []
            for play in meant:
                if self._try(encode(play, kinds, self._functions)):
                    legal.append(play)
                self.restore(before)
            if len(legal := move_parser.prefer_flushes(legal)) > 1:
                choices = move_parser.list_alternatives(legal)
                raise IllegalMove(f"These cards could be {choices}. Say which, with kind= and rank=.")
            meant = legal or meant
        if not self._try(encode(meant[0], kinds, self._functions)):
            kind, rank = (declared.get(name) or getattr(move, name, "") for name in ("kind", "rank"))
            raise IllegalMove(move_parser.why_illegal(self._job[_REASON], view, meant[0], kind, rank))
