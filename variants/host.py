"""Puts a paused kernel's question to Python, and the answer to the kernel."""

from typing import TYPE_CHECKING, Any

import numpy as np

from sim import desk
from sim.errors import IllegalMove
from sim.history import Event
from sim.job import ILLEGAL_MOVE, Job
from sim.players import Player
from sim.records import as_records, columns, width_of
from sim.sight import Sight
from sim.survey import Blocks
from variants import moving
from variants.actions import ACTION_BYTES, Play, decode, encode
from variants.view import SCENE_BYTES, View

if TYPE_CHECKING:
    from variants.base import Variant

# Plain integers and memoryviews, since a record's attributes would take most of a turn's time.
_JOB, _SIGHT = columns(Job), columns(Sight)
_STATE, _SEAT, _PHASE = int(_JOB.desk.state), int(_JOB.desk.seat), int(_JOB.desk.phase)
_FAULT, _PAUSED = int(_JOB.fault), int(_JOB.is_paused)
_ANSWER = slice(8 * _JOB.desk.answer.what, 8 * _JOB.desk.answer.what + ACTION_BYTES)
_VIEWER, _ACTIONS, _EVENTS = int(_SIGHT.scene.seat), int(_SIGHT.scene.actions), int(_SIGHT.scene.events)
_FIRST_EVENT, _EVENT_BYTES = 8 * int(_SIGHT.events[0].what), 8 * width_of(Event)
# What may be answered in each phase, by the first byte of its code.
_EXPECTED = {
    desk.TURN: (desk.PLAYS, desk.PASSES, desk.DISCARDS),
    desk.BANNING: (desk.BANS, desk.PASSES),
    desk.PAYING: (desk.GIVES,),
    desk.RETURNING: (desk.GIVES,),
}


class Host:
    """It plays one round at a time, into the one row of its blocks."""

    def __init__(self, variant: "Variant[Any]", blocks: Blocks) -> None:
        self.variant, self.blocks, survey = variant, blocks, blocks.survey
        sight = np.zeros(width_of(Sight), np.int64)
        self._sight, self._sight_bytes = sight.data, sight.data.cast("B")
        self._job, self._job_bytes = blocks.job_memory.data, blocks.job_memory.data.cast("B")
        self._play = survey.kernel.bound(
            blocks.job, blocks.workspace, survey.rules, as_records(blocks.rows, survey.row)
        )
        self._look = variant.look_kernel().bound(
            blocks.job, blocks.workspace, survey.rules, as_records(sight, Sight)[0]
        )

    @property
    def seat(self) -> int | None:
        """Who is to decide, until the round is over."""
        return self._job[_SEAT] if self._job[_PAUSED] else None

    @property
    def last_answer(self) -> bytes:
        """The code of the move that was last made from Python."""
        return self._job_bytes[_ANSWER].tobytes()

    def open_round(self) -> None:
        self.blocks.rows.fill(0)
        self._play()
        self.blocks.check()

    def view(self, seat: int) -> View:
        sight, raw = self._sight, self._sight_bytes
        sight[_VIEWER] = seat
        actions = raw[SCENE_BYTES : SCENE_BYTES + ACTION_BYTES * self._look()]
        events = raw[_FIRST_EVENT : _FIRST_EVENT + _EVENT_BYTES * sight[_EVENTS]]
        return View(self.variant, raw[:SCENE_BYTES].tobytes(), actions.tobytes(), events.tobytes())

    def memory(self) -> list[Any]:
        """All that the game's state is."""
        return [self.blocks.memory, self.blocks.job_memory, self.blocks.rows]

    def saved(self) -> list[Any]:
        return [array.copy() for array in self.memory()]

    def restore(self, saved: list[Any]) -> None:
        for array, earlier in zip(self.memory(), saved, strict=True):
            array[:] = earlier

    def advice(self, player: Player) -> Play:
        """A scripted player's choice. The seat keeps that player's thoughts."""
        player.describe_in(self.blocks.job.desk.adviser)
        self._job[_STATE] = desk.ADVISING
        self._play()
        return decode(self._job_bytes[_ANSWER].tobytes(), self.variant.kind_names)

    def arrangement(self, seat: int) -> list[Play]:
        """A seat's base cards as the planner groups them. It changes nothing."""
        before = self.saved()
        plays = self.variant.arrangement(self.blocks.workspace, seat)
        self.restore(before)
        return plays

    def _try(self, code: bytes) -> bool:
        job = self._job
        if code[0] not in _EXPECTED[job[_PHASE]]:
            return False
        self._job_bytes[_ANSWER], job[_STATE] = code, desk.ANSWERED
        self._play()
        if job[_FAULT]:
            if job[_FAULT] != ILLEGAL_MOVE:
                self.blocks.check()
            job[_FAULT], job[_PAUSED] = 0, 1
            return False
        return True

    def answer(self, move: moving.Move, **declared: Any) -> None:
        """Make the move, and play on to the next question. An illegal one changes nothing."""
        if type(move) is Play and move._code and not declared and self._try(move._code):
            return
        view, kinds = self.view(self._job[_SEAT]), self.variant.kind_names
        meant = moving.candidates(view, move, **declared)
        if len(meant) > 1:
            before, legal = self.saved(), []
            for play in meant:
                legal += [play] * self._try(encode(play, kinds))
                self.restore(before)
            if len(legal := moving.settled(legal)) > 1:
                raise IllegalMove(
                    f"These cards could be {moving.either(legal)}. Say which, with kind= and rank=."
                )
            meant = legal or meant
        if not self._try(encode(meant[0], kinds)):
            asked = {name: declared.get(name) or getattr(move, name, "") for name in ("kind", "rank")}
            is_play = meant[0].kind in kinds
            raise IllegalMove(
                moving.objection(view, moving.as_declared(meant[0], **asked) if is_play else meant[0])
            )
