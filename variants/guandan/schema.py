"""Guandan's columns, for questions about any deal or round."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from sim.analysis import columns
from sim.analysis.hands import HandEvaluator
from sim.analysis.schema import Column, Pile, Piles, Rounds, RunKind, Schema, stored
from sim.analysis.turn_columns import play_columns
from sim.bits import has_bit
from sim.cards import JOKER_CARDS, RANKS
from sim.cards.dealer import Dealer
from sim.cards.notation import RANK_NAMES
from sim.compiled import Kernel
from sim.compiled.records import Integers, Record, column_numbers
from sim.stats.metrics import Metric
from variants.guandan import metrics as rows
from variants.guandan.deals import dealt, fewest, sampled
from variants.guandan.options import GuandanOptions
from variants.guandan.rules.params import GameRules, team_of
from variants.guandan.rules.plays import BOMB, LARGEST_BOMB, SMALLEST_BOMB
from variants.guandan.rules.round import finish_names


def _fewest(game: GameRules, bombs_free: bool) -> HandEvaluator:
    rules = fewest.fewest_rules(sampled.DealRules(game, 0), bombs_free)
    return HandEvaluator(
        fewest.evaluate_fewest, fewest.FewestWorkspace, rules, fewest.FewestRow, is_slow=True
    )


def _hand_columns(game: GameRules, kinds: Mapping[str, int]) -> list[Column]:
    def evaluated(kernel: Kernel, row: type[Record], metrics: list[Metric]) -> list[Column]:
        return columns.evaluated_columns(HandEvaluator(kernel, Dealer, game, row), metrics)

    def plays_needed(bombs_free: bool) -> list[Column]:
        return columns.evaluated_columns(_fewest(game, bombs_free), [fewest.fewest_metric(bombs_free)])

    of_one_hand = [
        each for each in sampled.bomb_metrics(game.play, 0) if not each.name.startswith("both_big")
    ]
    found = [
        *evaluated(dealt.evaluate_bombs, sampled.BombRow, of_one_hand),
        *evaluated(dealt.evaluate_kinds, sampled.KindRow, sampled.kind_metrics(game.play, kinds)),
        *plays_needed(bombs_free=False),
        *plays_needed(bombs_free=True),
        *columns.base_card_columns(),
    ]

    def bombs(*sizes: int) -> Piles:
        is_allowed = has_bit(game.play.in_play, BOMB)
        return lambda _: columns.scored_ranks(lambda held: is_allowed and held in sizes)

    sizes = range(SMALLEST_BOMB, LARGEST_BOMB + 1)
    piles: dict[str, Piles] = {
        "wilds": lambda wild: [Pile(wild)],
        "four_jokers": lambda _: [columns.scored(JOKER_CARDS, lambda held: held == 2 * game.play.decks)],
        "natural_bombs": bombs(*sizes),
        **{f"natural_bombs_by_size_{size}": bombs(size) for size in sizes},
    }
    return columns.with_piles(found, piles)


def _level(name: str, position: int, meaning: str, known_in: RunKind = "matches", **details: Any) -> Column:
    """In arithmetic a level is its face value, from 2 to 14 for A."""
    labels = RANK_NAMES[:RANKS]
    return stored(name, position, meaning, labels=labels, first_number=2, known_in=known_in, **details)


def of_guandan(options: GuandanOptions) -> Schema:
    kinds = tuple(options.kind_numbers().items())
    return _schema(options.guandan_rules(), options.numbered_kinds().names, kinds)


@lru_cache(maxsize=64)
def _schema(game: GameRules, kind_names: tuple[str, ...], kinds: tuple[tuple[str, int], ...]) -> Schema:
    """Rule sets that differ only in their function cards share these columns. A search holds thousands."""
    c, seats = column_numbers(rows.RoundRow), game.play.seats
    metrics = rows.round_metrics(c, [], game.play, kind_names) + rows.match_metrics(
        c, [], seats, tribute=True, limit=0
    )
    sides = [team_of(seat) for seat in range(seats)]
    of_match: dict[str, Any] = {"of_match": True, "known_in": "matches"}

    def won_match(rounds: Rounds) -> Integers:
        return np.equal.outer(sides, rounds.rows[:, c.match_winner]) * rounds["ends_match"]

    round_columns = [
        _level("level", c.dealt[0].setting, "The level of the round", known_in="deals", is_watched=True),
        *columns.outcome_columns(c.leader, c.first_out, c.winner),
        stored("finish", c.finish, "Places of the winning side", labels=finish_names(seats)),
        columns.stored_by_seat(
            "levels", c.levels[:seats], "Levels won by this seat's team, or lost to the other"
        ),
        stored(
            "one_sided", c.one_sided, "A sweep (双下): the winners take all the first places", is_flag=True
        ),
        *columns.count_columns(metrics),
        *columns.dynamics_columns(c.dynamics),
        columns.duel_column(c.player_won[0]),
        *columns.match_columns(
            c, won_match, c.totals.by_seat[:seats], "Levels ahead at the end of the match"
        ),
        stored("match_length", c.match_length, "Rounds in a match", **of_match),
        stored("match_drawn", c.match_drawn, "The match ended in a draw", is_flag=True, **of_match),
        _level("side0_level", c.levels_before[0], "The level of seat 0's team as the round begins"),
        _level("side1_level", c.levels_before[1], "The level of seat 1's team as the round begins"),
        _level("side0_level_after", c.levels_after[0], "The level of seat 0's team after the round"),
        _level("side1_level_after", c.levels_after[1], "The level of seat 1's team after the round"),
        stored("tribute_refused", c.tribute_refused, "Tribute was refused", is_flag=True, known_in="matches"),
    ]
    return Schema(
        sides,
        _hand_columns(game, dict(kinds)),
        round_columns,
        metrics,
        valued={"natural_bombs": "bombs", "wilds": "base cards", "big_jokers": "base cards"},
        notable={
            "fewest_plays": "Plays needed to shed it",
            "fewest_plays_bombs_free": "Plays needed, not counting bombs",
            "natural_bombs": "Natural bombs",
            "rank_bombs_with_wilds": "Bombs at once, with wilds",
            "bomb_of_size_6": "A bomb of six or more",
            "straight_flush_with_wilds": "A straight flush",
            "wilds": "Wilds",
            "big_jokers": "Big jokers",
        },
        turn_columns=play_columns(
            kind_names,
            _fewest(game, bombs_free=False),
            column_numbers(fewest.FewestRow).fewest_plays,
        ),
    )
