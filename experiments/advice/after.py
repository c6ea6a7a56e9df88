"""The experiment of `hand --after`, which advises where a record stops."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from experiments.advice.experiment import HandExperiment, Means
from experiments.replay.record import GameRecord
from sim.analysis.query import Query
from sim.cards.notation import RANK_NAMES, read_cards
from sim.cards.plays import NO_SHAPE, Shape
from sim.cards.suits import Typed
from sim.compiled.records import Integers, width_of
from sim.errors import InputError
from sim.parsing import MAX_SEED
from sim.players.position import StartPosition
from sim.players.spec import Player
from sim.stats.totals import Totals
from variants import PASS, Game, Play
from variants.interactive.playouts import play_out
from variants.interactive.protocol import CheckedPosition, Position

_CHUNK = 1_000  # playouts, each of which is started from Python


def _known(record: GameRecord) -> dict[int, list[int]]:
    hands = (
        Counter(record.game.view(seat).hand) - Counter(cards) for seat, cards in enumerate(record.guessed)
    )
    return dict(enumerate(read_cards(list(hand.elements()), record.variant.function_cards) for hand in hands))


def position_after(record: GameRecord) -> CheckedPosition:
    """Describe the next turn. No seat plays a further card before it."""
    game, variant = record.game, record.variant
    while game.view().phase == "ban":
        record.take(PASS)
    view, known = game.view(), _known(record)
    if view.phase != "play":
        raise InputError("The record must stop before a turn, and not in tribute or at the game's end.")
    if len(known[view.seat]) < len(view.hand):
        raise InputError(
            f"The record stops at the turn of seat {view.seat}, whose cards are not all known. "
            f"If it has passed, add the line {view.seat}: pass."
        )
    hands = [Typed(known[seat] if size else [], []) for seat, size in enumerate(view.sizes)]
    kind, rank, size = view.to_beat or ("", "", 0)
    top = Shape(variant.kind_names.index(kind), RANK_NAMES.index(rank), size) if size else NO_SHAPE
    unused = np.zeros(width_of(StartPosition), np.int64)
    return CheckedPosition(Position([]), unused, hands, view.sizes, [], top, view.seat, view.maker or 0, [])


def _rows(record: GameRecord, move: Play, player: Player, seed: int, deals: range) -> Integers:
    known = {seat: cards for seat, cards in _known(record).items() if seat != record.game.seat}
    seeds = ((seed << 40) + deal & MAX_SEED for deal in deals)
    return np.asarray(play_out(record.game, [move], player, seeds, known)[0])


@dataclass(frozen=True)
class _PlayedOn(Query):
    """Plays on from a record after a move. The unknown cards are dealt as the plays and passes suggest."""

    _: KW_ONLY
    after: GameRecord
    move: Play

    @property
    def chunk(self) -> int:
        return min(super().chunk, _CHUNK)

    def tally_together(self, seed: int, units: range) -> Totals:
        (player,) = self.columns.simulation.players
        return self.add_up(units, [_rows(self.after, self.move, player, seed, units)])


@dataclass(frozen=True)
class AfterExperiment(HandExperiment):
    after: GameRecord

    def _deals(self, seed: int) -> Iterator[Game]:
        return iter([self.after.game])

    def _worth_playing_out(self, legal: Sequence[Play], choice: Play, seed: int) -> Sequence[Play]:
        return self._best_few(legal, choice, seed)

    def _rows_after(self, move: Play, seed: int, deals: range) -> Iterable[Integers]:
        return [_rows(self.after, move, self._simulation.players[0], seed, deals)]

    def _to_estimate(self) -> Iterator[Means]:
        for move in self.moves.played_out:
            means, query, units = self._after(move, "move_")
            played_on = _PlayedOn(query.columns, query.events, query.given, after=self.after, move=move)
            yield Means(means, played_on, units)
