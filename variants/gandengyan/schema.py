"""Gandengyan's columns, for questions about any deal or game."""

import numpy as np

from sim.analysis import columns
from sim.analysis.hands import HandEvaluator
from sim.analysis.schema import Schema, ValuedKind, stored
from sim.analysis.turn_columns import play_columns
from sim.compiled.records import column_numbers
from variants.gandengyan import metrics as rows
from variants.gandengyan.deals import dealt, plays_needed, sampled
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import KIND_NAMES


def _fewest_plays(rules: Rules) -> HandEvaluator:
    """Plays are found in no special order, so each may hold wilds, and the last play is checked apart."""
    in_any_order = rules._replace(wild_in_last_play=True), rules.wild_in_last_play
    return HandEvaluator(
        plays_needed.evaluate_fewest,
        plays_needed.Workspace,
        in_any_order,
        plays_needed.PlaysNeeded,
        is_slow=True,
    )


def of_gandengyan(rules: Rules) -> Schema:
    c, seats = column_numbers(rows.GameRow), range(rules.seats)
    evaluator = HandEvaluator(dealt.evaluate_hands, sampled.Workspace, rules, sampled.HandRow)
    hand_columns = columns.evaluated_columns(evaluator, sampled.hand_metrics(rules))
    metrics = rows.play_metrics(c, [], matches=True, rules=rules)
    points = [c.by_seat[seat].points for seat in seats]
    shares = [c.by_seat[seat].match_won for seat in seats]
    tied = "Several seats share the highest total, and each of them won the match"
    round_columns = [
        *columns.outcome_columns(c.leader, c.winner, c.winner),
        columns.stored_by_seat("points", points, "Points won, or paid if negative"),
        stored("blocked", c.blocked, "The game was blocked", is_flag=True),
        stored("one_sided", c.spring, "A spring", is_flag=True),
        *columns.count_columns(metrics),
        *columns.dynamics_columns(c.dynamics),
        columns.duel_column(c.by_player[0].won),
        *columns.match_columns(
            c,
            lambda rounds: np.sign(rounds.rows[:, shares].T),
            c.totals.by_seat[: rules.seats],
            "Points for the match",
        ),
        stored("match_tied", c.match_tied, tied, is_flag=True, of_match=True, known_in="matches"),
    ]
    valued: dict[str, ValuedKind] = {"wilds": "base cards", "twos": "base cards"}
    notable = {
        "wilds": "Wilds",
        "twos": "2s",
        "pairs": "Natural pairs",
        "can_form_with_wilds_straight": "A straight",
    }
    if rules.bombs:
        valued["bombs"], notable["bombs"] = "bombs", "Natural bombs"
    turn_columns = play_columns(KIND_NAMES, _fewest_plays(rules), 0)
    hand_columns += columns.base_card_columns()
    return Schema(seats, hand_columns, round_columns, metrics, valued, notable, turn_columns)
