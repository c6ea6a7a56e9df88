"""Gandengyan's columns, for questions about any deal or game."""

from collections.abc import Sequence

import numpy as np

from sim.analysis import columns
from sim.analysis.hands import HandEvaluator
from sim.analysis.schema import Pile, Piles, Schema, ValuedKind, stored
from sim.analysis.turn_columns import play_columns
from sim.bits import cards_of_ranks
from sim.cards import JOKER_CARDS
from sim.compiled.records import column_numbers
from variants.gandengyan import metrics as rows
from variants.gandengyan.deals import dealt, plays_needed, sampled
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import BOMB, JOKER_BOMB, TWOS, allows


def _fewest_plays(rules: Rules) -> HandEvaluator:
    terms = plays_needed.terms_of(rules)
    return HandEvaluator(
        plays_needed.evaluate_fewest, plays_needed.Workspace, terms, plays_needed.PlaysNeeded, is_slow=True
    )


def _piles(rules: Rules) -> dict[str, Piles]:
    twos = cards_of_ranks(TWOS)

    def bombs(wild: int) -> list[Pile]:
        return columns.scored_ranks(lambda held: held >= rules.smallest_bomb and allows(rules, BOMB), wild)

    def pairs(wild: int) -> list[Pile]:
        return columns.scored_ranks(lambda held: held >= 2, wild if rules.pair_of_twos else wild | twos)

    jokers = columns.scored(JOKER_CARDS, lambda held: held // 2 * allows(rules, JOKER_BOMB))
    piles: dict[str, Piles] = {
        "wilds": lambda wild: [Pile(wild)],
        "twos": lambda wild: [Pile(twos & ~wild)],
        "natural_bombs": bombs,
        "bombs": lambda wild: [*bombs(wild), jokers],
    }
    has_joker_pairs = rules.two_decks and not rules.wild_jokers
    return piles if has_joker_pairs else piles | {"pairs": pairs}


def of_gandengyan(rules: Rules, kinds: Sequence[str], sides: Sequence[int]) -> Schema:
    c, seats = column_numbers(rows.GameRow), range(rules.seats)
    evaluator = HandEvaluator(dealt.evaluate_hands, sampled.Workspace, rules, sampled.HandRow)
    hand_columns = columns.evaluated_columns(evaluator, sampled.hand_metrics(rules, kinds))
    metrics = rows.play_metrics(c, [], matches=True, rules=rules, kinds=kinds)
    points = [c.by_seat[seat].points for seat in seats]
    shares = [c.by_seat[seat].match_won for seat in seats]
    tied = "Several seats share the highest total, and each of them won the match"
    round_columns = [
        *columns.outcome_columns(c.leader, c.winner, c.winning_side),
        columns.stored_by_seat("points", points, "Points won, or paid if negative"),
        stored("blocked", c.blocked, "The game was blocked", is_flag=True),
        stored("one_sided", c.spring, "A spring", is_flag=True),
        *columns.count_columns(metrics),
        *columns.dynamics_columns(c.dynamics),
        columns.duel_column(c.first_player_won),
        *columns.match_columns(
            c,
            lambda rounds: np.sign(rounds.rows[:, shares].T),
            c.totals.by_seat[: rules.seats],
            "Points for the match",
        ),
        stored("match_tied", c.match_tied, tied, is_flag=True, of_match=True, known_in="matches"),
    ]
    valued: dict[str, ValuedKind] = {"wilds": "base cards", "twos": "base cards", "bombs": "bombs"}
    notable = {
        "wilds": "Wilds",
        "twos": "2s",
        "pairs": "Natural pairs",
        "can_form_with_wilds_straight": "A straight",
        "bombs": "Natural bombs",
    }
    turn_columns = play_columns(kinds, _fewest_plays(rules), 0)
    hand_columns = [*columns.with_piles(hand_columns, _piles(rules)), *columns.base_card_columns()]
    names = {column.name for column in hand_columns} - (set() if rules.wild_jokers else {"wilds"})
    valued = {name: valued[name] for name in valued if name in names}
    notable = {name: notable[name] for name in notable if name in names}
    return Schema(
        sides, hand_columns, round_columns, metrics, valued, notable, turn_columns, rules.dealer_alone
    )
