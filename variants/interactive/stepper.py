"""Passes each decision from a paused kernel to Python, and the answer back."""

import weakref
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any

from sim.cards import Cards
from sim.compiled.memory import room_for
from sim.compiled.records import as_records, column_numbers, offset_of, width_of
from sim.engine.history import EventRecord
from sim.engine.observation import NOBODY, Observation, ObservationBuffer
from sim.engine.simulation import RowBatches
from sim.errors import IllegalMove, InputError
from sim.job import ILLEGAL_MOVE, Job
from sim.players import decision
from sim.players.spec import Player, read_players
from variants.interactive import move_parser
from variants.interactive.actions import ACTION_BYTES, Actions, Play
from variants.interactive.card_choices import with_other_cards
from variants.interactive.move_parser import UNDECLARED, Declared, Move
from variants.interactive.protocol import Event, Playable
from variants.interactive.view import OBSERVATION_BYTES, OpenDecision, PublicHistory, View

# Plain integers and memoryviews, since a record's attributes would take most of a turn's time.
_JOB, _OBSERVATION = column_numbers(Job), column_numbers(Observation)
_STATE, _SEAT, _REASON = int(_JOB.decision.state), int(_JOB.decision.seat), int(_JOB.decision.reason)
_FAULT, _PAUSED, _PAUSE_AT = int(_JOB.fault), int(_JOB.is_paused), int(_JOB.pause)
_ANSWER = slice(8 * _JOB.decision.answer.what, 8 * _JOB.decision.answer.what + ACTION_BYTES)
_VIEWER, _EVENTS = int(_OBSERVATION.seat), int(_OBSERVATION.events)
_HAND, _WILD = slice(_OBSERVATION.hand.ones, _OBSERVATION.hand.twos + 1), int(_OBSERVATION.wild)
_ACTIONS = (offset_of(ObservationBuffer, "actions") + offset_of(decision.ActionList, "length")) // 8
_FIRST_ACTION = offset_of(ObservationBuffer, "actions") + offset_of(decision.ActionList, "slots")
_FIRST_EVENT, _EVENT_BYTES = offset_of(ObservationBuffer, "events"), 8 * width_of(EventRecord)


class Stepper:
    """Drives a kernel one decision at a time. Each round is written into the same single row."""

    def __init__(self, variant: Playable, batches: RowBatches) -> None:
        self.variant, self.batches = variant, batches
        buffer = room_for(ObservationBuffer)
        self._buffer, self._buffer_bytes = buffer.data, buffer.data.cast("B")
        self._job, self._job_bytes = batches.job_memory.data, batches.job_memory.data.cast("B")
        self._codec, self._play = variant.codec, batches.bound_kernel()
        self._arguments = *batches.arguments[:3], as_records(buffer, ObservationBuffer)[0]
        self._observe = variant.stepping.observe.bound(*self._arguments)
        self._histories: dict[int, PublicHistory] = defaultdict(PublicHistory)
        self._decision: weakref.ref[OpenDecision] | None = None
        self._advisers: dict[str, Player] = {}  # Reading one takes longer than its move does.
        self._advised: tuple[Play, list[Any]] | None = None  # the last suggestion, and the state after it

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
        self._job[_PAUSE_AT] = 0
        self.play_on()

    def play_on(self) -> None:
        self._play()
        self.batches.check()

    def pause_after_turn(self) -> None:
        """Have the game also pause when the turn that is now due is over, whoever takes it."""
        self._job[_PAUSE_AT] = int(self.batches.workspace.state.table.turns) + 1

    def view_after_turn(self, seat: int) -> View:
        """Show the game at such a pause. It does not say who decides next, which may be a secret."""
        self._job[_SEAT] = NOBODY
        return self.view(seat)

    @property
    def turn_is_over(self) -> bool:
        """Whether the game has reached the pause of `pause_after_turn`."""
        return not self._job[_PAUSE_AT]

    def view(self, seat: int) -> View:
        buffer, raw = self._buffer, self._buffer_bytes
        buffer[_VIEWER] = seat
        actions = raw[_FIRST_ACTION : _FIRST_ACTION + ACTION_BYTES * self._observe()].tobytes()
        events = raw[_FIRST_EVENT : _FIRST_EVENT + _EVENT_BYTES * buffer[_EVENTS]].tobytes()
        observation, link = raw[:OBSERVATION_BYTES].tobytes(), self._open_decision() if actions else None
        return View(self.variant, observation, actions, events, self._histories[seat], link)

    def _open_decision(self) -> OpenDecision:
        if not (link := self._decision and self._decision()):
            link = OpenDecision(self)
            self._decision = weakref.ref(link)
        return link

    def _close_decision(self) -> None:
        if link := self._decision and self._decision():
            link.game = None
        self._decision = self._advised = None

    def closing_events(self) -> list[Event]:
        """Return the result of the round that has just ended, and that of the match if it has too."""
        batches, simulation = self.batches, self.batches.simulation
        row = as_records(batches.rows, simulation.row)[0]
        return list(self.variant.stepping.closing_events(batches.workspace, row, simulation.matches))

    def memory(self) -> list[Any]:
        """Return the arrays that together hold the game's whole state."""
        return [self.batches.memory, self.batches.job_memory, self.batches.rows]

    def saved(self) -> list[Any]:
        return [array.copy() for array in self.memory()]

    def restore(self, saved: list[Any]) -> None:
        for array, earlier in zip(self.memory(), saved, strict=True):
            array[:] = earlier

    def take_state_of(self, other: "Stepper") -> None:
        self.restore(other.memory())
        self._advisers, self._advised = other._advisers, other._advised

    def _adviser(self, player: str) -> Player:
        players = read_players(player)
        if len(players) > 1 or players[0].bot:
            raise InputError(f"Ask one scripted player, such as planner or search:64, not '{player}'.")
        return self.variant.prepared(players[0])

    def suggest(self, player: str) -> Play:
        """Return the move of the scripted player that is named, and leave the game as it was."""
        if not (adviser := self._advisers.get(str(player))):
            adviser = self._advisers[str(player)] = self._adviser(player)
        before = self.saved()
        self._advised = self.advice(adviser), self.saved()
        self.restore(before)
        return self._advised[0]

    def advice(self, player: Player) -> Play:
        """Return a scripted player's choice. This changes that seat's plan and random stream."""
        self.batches.seat_adviser(player)
        self._job[_STATE] = decision.ADVISING
        self._play()
        return self._codec.decode(self.last_answer)

    def arrangement(self, seat: int) -> list[Play]:
        """Return a seat's base cards as the planner groups them, and leave the game as it was."""
        before = self.saved()
        plays = self.variant.stepping.arrangement(self.batches.workspace, seat)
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

    def _legal(self, plays: Iterable[Play]) -> list[Play]:
        """Return those of the actions that the rules allow, and leave the game as it was."""
        before, legal = self.saved(), []
        for play in plays:
            code = self._codec.encode(play)
            self.pause_after_turn()  # No other seat need play on.
            if self._try(code):
                legal.append(self._codec.decode(code))
                self.restore(before)
        self.restore(before)
        return legal

    @cached_property
    def _keep_legal(self) -> Callable[[], int]:
        return self.variant.stepping.keep_legal.bound(*self._arguments)

    def _legal_codes(self, codes: bytes) -> bytes:
        """Do as `_legal` does for thousands of actions, with a kernel that must first be compiled."""
        self._buffer_bytes[_FIRST_ACTION : _FIRST_ACTION + len(codes)] = codes
        self._buffer[_ACTIONS] = len(codes) // ACTION_BYTES
        return self._buffer_bytes[_FIRST_ACTION : _FIRST_ACTION + ACTION_BYTES * self._keep_legal()].tobytes()

    def with_other_cards(self, codes: bytes) -> Actions:
        """Return the legal actions that differ from any of these legal ones only in their cards."""
        self._buffer[_VIEWER] = self._job[_SEAT]
        self._observe()
        hand, wild = Cards(*self._buffer[_HAND]), self._buffer[_WILD]
        others = with_other_cards(self.variant.kinds, codes, hand, wild)
        return Actions(self._legal_codes(others), self._codec)

    def card_choices(self, move: Move) -> list[Play]:
        """Return the legal actions that differ from the move only in their cards."""
        if not (codes := self._legal_codes(self._codec.known_code(move) or b"")):
            view = self.view(self._job[_SEAT])
            if not (meant := self._legal(move_parser.read_move(view, move))):
                raise IllegalMove(f"Seat {view.seat} may not play {move or 'pass'} here.")
            codes = b"".join(map(self._codec.encode, move_parser.prefer_flushes(meant, self.variant.kinds)))
        return list(self.with_other_cards(codes))

    def readings(self, cards: Sequence[str]) -> list[Play]:
        """Return each legal action of exactly these cards, or raise if there is none. Nothing changes."""
        view = self.view(self._job[_SEAT])
        meant = move_parser.every_reading(view, cards)
        if legal := self._legal(meant):
            return legal
        self._try(self._codec.encode(meant[0]))
        raise IllegalMove(move_parser.why_illegal(self._job[_REASON], view, meant[0]))

    def answer(self, move: Move, declared: Declared = UNDECLARED) -> None:
        """Make the move, and play on to the next decision. An illegal one raises and changes nothing."""
        # An action that a kernel gave needs no reading.
        code = self._codec.known_code(move) if declared == UNDECLARED else None
        if code and self._advised and move is self._advised[0]:
            self.restore(self._advised[1])  # The adviser's plan and random stream carry on, as in a run.
        if not (code and self._try(code)):
            self._make(move, declared)
        self._close_decision()

    def _make(self, move: Move, declared: Declared) -> None:
        view = self.view(self._job[_SEAT])
        meant = move_parser.read_move(view, move, declared)
        if len(meant) > 1:
            if len(legal := move_parser.prefer_flushes(self._legal(meant), self.variant.kinds)) > 1:
                choices = move_parser.list_alternatives(legal)
                raise IllegalMove(f"These cards could be {choices}. Say which, with kind= and rank=.")
            meant = legal or meant
        if not self._try(self._codec.encode(meant[0])):
            reason = self._job[_REASON]
            raise IllegalMove(move_parser.why_illegal(reason, view, meant[0], declared.with_those_of(move)))
