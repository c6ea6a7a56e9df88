"""Finds the moves of one seat that cost the most, judged only on what that seat could see.

Each of its choices is played out by the default player, in every seat, on guessed deals of the unseen cards.
The best of many noisy means looks too good, so each stage has deals of its own, and the last is reported.
"""

from collections.abc import Callable, Sequence
from math import ceil, log2
from typing import Any, NamedTuple

import numpy as np

from experiments import defaults
from experiments.replay.record import GameRecord
from sim.analysis.schema import Rounds
from sim.compiled.records import Integers
from sim.errors import InputError
from sim.players.spec import read_players
from sim.stats.intervals import Estimate, Sums, estimate
from variants import Game, Play, Variant
from variants.interactive.playouts import play_out

_TO_FIND, _LEAST_DEALS = 1500, 8  # playouts to find the best other move of a turn, and deals for each move
_TO_RANK = range(100_000, 100_400)  # the deals that rank the turns
_TO_REPORT = range(200_000, 202_000)
_MOST_REPORTED = 5


class MoveOutcome(NamedTuple):
    """What a move leads to for the seat that makes it."""

    action: Play
    payoff: Estimate


class Mistake(NamedTuple):
    place: int  # among the decisions
    made: MoveOutcome
    better: MoveOutcome
    cost: Estimate  # in payoff, on the same deals
    deals: int


class Review(NamedTuple):
    judged: int  # the number of decisions
    mistakes: list[Mistake]  # the costliest first


def review(record: GameRecord, seat: int, round_number: int, advance: Callable[[float], None]) -> Review:
    """Review a seat's round, or its part since the seat was last taken over.

    `advance` is told of each further share of the work, and may raise to stop.
    """
    if record.guessed[seat]:
        raise InputError(f"The record lacks some cards of seat {seat}, so its moves cannot be reviewed.")
    scorer, counts, ranked = _Scorer(record.variant, seat), _choices(record, seat, round_number), []
    for count in counts:
        game, made = record.game_at(count), record.decisions[count].action
        if other := _best_other(game, made, scorer):
            payoffs = scorer.payoffs(game, [made, other], _TO_RANK)
            ranked.append((int((payoffs[1] - payoffs[0]).sum()), count, other))
        advance(0.7 / len(counts))
    worst = [each for each in sorted(ranked, key=lambda each: -each[0]) if each[0] > 0][:_MOST_REPORTED]
    mistakes = []
    for _, count, other in worst:
        moves = record.decisions[count].action, other
        payoffs = scorer.payoffs(record.game_at(count), moves, _TO_REPORT)
        first, second = (MoveOutcome(moves[i], _mean(payoffs[i])) for i in (0, 1))
        mistakes.append(Mistake(count, first, second, _mean(payoffs[1] - payoffs[0]), payoffs.shape[1]))
        advance(0.3 / len(worst))
    clear = [mistake for mistake in mistakes if mistake.cost.low > 0]
    return Review(len(counts), sorted(clear, key=lambda mistake: -mistake.cost.value))


class _Scorer:
    def __init__(self, variant: Variant[Any], seat: int) -> None:
        self._schema, self._seat, self._column = variant.schema(), seat, variant.payoff_column or "won"
        self._player = variant.prepared(read_players(defaults.PLAYER)[0])

    def payoffs(self, game: Game, moves: Sequence[Play], deals: range) -> Integers:
        """Return the seat's payoff, by move and by deal."""
        rows = play_out(game, moves, self._player, deals)
        rounds = Rounds(rows.reshape(-1, rows.shape[2]), self._schema)
        return np.asarray(rounds[self._column][self._seat], np.int64).reshape(rows.shape[:2])


def reviewed_player(record: GameRecord, seat: int, round_number: int) -> str:
    """Return who had the seat at the last decision of a round."""
    places = (count for count, each in enumerate(record.decisions) if each.round_number <= round_number)
    return record.players_at(max(places, default=0))[seat]


def _choices(record: GameRecord, seat: int, round_number: int) -> list[int]:
    """Return the places of the turns with a choice, and of the cards played or missed before a turn.

    A seat is asked for such a card before nearly every turn, so one counts as missed only where the default
    player would have played it.
    """
    player = reviewed_player(record, seat, round_number)
    return [
        count
        for count, decision in enumerate(record.decisions)
        if (decision.seat, decision.round_number) == (seat, round_number)
        and record.players_at(count)[seat] == player
        and decision.phase in ("play", "ban")
        and not decision.is_forced
        and not (decision.is_silent and record.game_at(count).suggest(defaults.PLAYER).kind == "pass")
    ]


def _best_other(game: Game, made: Play, scorer: _Scorer) -> Play | None:
    """Halve the other moves again and again, by their payoff. The advised one stays until the end."""
    planned = game.suggest(defaults.PLAYER)
    moves = [move for move in dict.fromkeys([planned, *game.legal_actions()]) if move != made]
    moves = [move for move in moves if move == planned or not _does_nothing(game, move)]
    totals, first, stages = dict.fromkeys(moves, 0), 0, ceil(log2(max(2, len(moves))))
    while len(moves) > 1:
        deals = range(first, first := first + max(_LEAST_DEALS, _TO_FIND // stages // len(moves)))
        for move, payoffs in zip(moves, scorer.payoffs(game, moves, deals), strict=True):
            totals[move] += int(payoffs.sum())
        kept = ceil(len(moves) / 2)
        moves.sort(key=lambda move: (kept > 1 and move == planned, totals[move]), reverse=True)
        del moves[kept:]
    return moves[0] if moves else None


def _does_nothing(game: Game, move: Play) -> bool:
    """Say whether a move is a card with no effect, played before a turn.

    The seat is then asked again, so the card would get the credit for whatever is played next.
    """
    if move.kind != "ban":
        return False
    card = game.variant.function_cards[move.cards[0]]
    return not (card.bans or card.effects)


def _mean(values: Integers) -> Estimate:
    n, total = len(values), int(values.sum())
    return estimate(Sums(n, total, n, int(values @ values), total, n), "signed")
