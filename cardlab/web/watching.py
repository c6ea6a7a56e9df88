"""A game that has been played, and the moments of it at which the page can stop."""

from collections.abc import Sequence
from threading import Lock
from typing import NamedTuple

from cardlab.web.requests import ViewRequest
from experiments.render.i18n import tr
from experiments.replay.record import GameRecord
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


class WatchedGame:
    """The records of one game, one for each seating."""

    def __init__(self, records: Sequence[GameRecord]) -> None:
        self.records, self.lock = records, Lock()

    def at(self, asked: ViewRequest) -> tuple[GameRecord, list[Moment], int]:
        """Return a seating's record and moments, and the nearest stop that it has."""
        if asked.seating >= len(self.records) or asked.seat >= len(self.records[0].players):
            raise InputError(tr("That cannot be done in this game."))
        record = self.records[asked.seating]
        moments = moments_of(record)
        return record, moments, min(asked.stop, len(moments) - 1)
