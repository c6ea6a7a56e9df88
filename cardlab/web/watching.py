"""A game that has been played, and the moments of it at which the page can stop."""

from collections.abc import Sequence
from threading import Lock
from typing import NamedTuple

from cardlab.web.display import Json
from cardlab.web.requests import ViewRequest
from experiments.render.i18n import tr
from experiments.render.transcript import GUESSED
from experiments.replay.record import PERSON, GameRecord
from sim.errors import InputError


class Moment(NamedTuple):
    taken: int  # the number of decisions
    shows_result: bool  # of the round that the last of them ended, in place of the next deal


def moments_of(record: GameRecord) -> list[Moment]:
    """List the deals, and the moments after each move that the table sees."""
    moments = [Moment(0, False)]
    for count, decision in enumerate(record.decisions, 1):
        if not decision.is_silent:
            moments.append(Moment(count, decision.ends_round))
        if decision.ends_round and count < len(record.decisions):
            moments.append(Moment(count, False))
    return moments


def own_seat(record: GameRecord) -> int | None:
    """Return the person's seat, if a game ends with one person among programs."""
    return record.seated.index(PERSON) if record.seated.count(PERSON) == 1 else None


class WatchedGame:
    """The records of one game, one for each seating.

    `notes` say how a written record was understood. `table` is the id of a game in play that they are of.
    """

    def __init__(
        self, records: Sequence[GameRecord], notes: Sequence[str] = (), table: str | None = None
    ) -> None:
        self.records, self.table, self.lock = records, table, Lock()
        self.notes = [*notes, GUESSED] if any(records[0].guessed) else notes
        self._moments = [moments_of(record) for record in records]

    def opening(self) -> Json:
        """Say where to begin: at the start, but a person's unfinished game at its end, from their seat."""
        record = self.records[0]
        if (seat := own_seat(record)) is None:
            return {}
        where = {} if record.game.is_over else {"stop": len(self._moments[0]) - 1, "open": False}
        return {"seat": seat, **where}

    def at(self, asked: ViewRequest) -> tuple[GameRecord, list[Moment], int]:
        """Return a seating's record and moments, and the nearest stop that it has."""
        if asked.seating >= len(self.records) or asked.seat >= len(self.records[0].players):
            raise InputError(tr("That cannot be done in this game."))
        record, moments = self.records[asked.seating], self._moments[asked.seating]
        return record, moments, min(asked.stop, len(moments) - 1)
