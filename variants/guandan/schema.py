"""Guandan's columns, for questions about any deal or round."""

from collections.abc import Sequence

from sim.analysis.hands import HandEvaluator, plain_hand_columns
from sim.analysis.schema import (
    Field,
    Schema,
    dynamics_fields,
    match_fields,
    metric_fields,
    outcome_fields,
    player_fields,
)
from sim.cards import NO_CARDS, RANKS, cards_in, size_of
from sim.cards.dealer import Dealer, dealt_cards, dealt_functions
from sim.cards.notation import RANK_NAMES
from sim.compiled import Kernel, rule
from sim.compiled.records import column_numbers
from sim.engine.dealt import Dealt, Opening, keep_hand
from sim.engine.job import Job, advance, is_running
from variants.guandan import metrics as rows
from variants.guandan.deals import fewest, sampled
from variants.guandan.rules.params import SEATS, GameRules, round_rules, team_of
from variants.guandan.rules.round import FINISH_NAMES
from variants.guandan.session import build_pack


@Kernel
def deal_hands(job: Job, dealer: Dealer, deal: sampled.DealRules, rows: Sequence[Opening]) -> int:
    build_pack(dealer, deal.functions)
    filled = 0
    while filled < len(rows) and is_running(job):
        level, row = sampled.next_deal(dealer, job, deal.plain).level, rows[filled]
        for seat in range(SEATS):
            keep_hand(row.dealt[seat], dealt_cards(dealer, seat), dealt_functions(dealer, seat), level)
        advance(job, row.header, False)
        filled += 1
    return filled


@Kernel
def evaluate_bombs(
    hands: Sequence[Dealt], _: Dealer, game: GameRules, rows: Sequence[sampled.BombRow]
) -> int:
    for i in range(len(hands)):
        hand = cards_in(hands[i].cards)
        sampled.note_bombs(rows[i], hand, NO_CARDS, size_of(hand), round_rules(hands[i].setting, game).wild)
    return len(hands)


@Kernel
def evaluate_kinds(
    hands: Sequence[Dealt], _: Dealer, game: GameRules, rows: Sequence[sampled.KindRow]
) -> int:
    for i in range(len(hands)):
        sampled.note_kinds(rows[i], cards_in(hands[i].cards), round_rules(hands[i].setting, game))
    return len(hands)


@rule
def _evaluate_plays(
    hands: Sequence[Dealt],
    workspace: fewest.FewestWorkspace,
    game: GameRules,
    rows: Sequence[fewest.FewestRow],
    bombs_free: bool,
) -> int:
    for i in range(len(hands)):
        wild = round_rules(hands[i].setting, game).wild
        rows[i].fewest_plays = fewest.count_plays(cards_in(hands[i].cards), wild, bombs_free, workspace)
    return len(hands)


@Kernel
def evaluate_fewest(
    hands: Sequence[Dealt],
    workspace: fewest.FewestWorkspace,
    game: GameRules,
    rows: Sequence[fewest.FewestRow],
) -> int:
    return _evaluate_plays(hands, workspace, game, rows, False)


@Kernel
def evaluate_bombs_free(
    hands: Sequence[Dealt],
    workspace: fewest.FewestWorkspace,
    game: GameRules,
    rows: Sequence[fewest.FewestRow],
) -> int:
    return _evaluate_plays(hands, workspace, game, rows, True)


def of_guandan(deal: sampled.DealRules) -> Schema:
    c, plain = column_numbers(rows.RoundRow), deal.plain
    of_one_hand = [metric for metric in sampled.bomb_metrics(0) if not metric.name.startswith("both_big")]
    hand_columns = (
        HandEvaluator(evaluate_bombs, Dealer, plain, sampled.BombRow).columns(of_one_hand)
        | HandEvaluator(evaluate_kinds, Dealer, plain, sampled.KindRow).columns(sampled.kind_metrics())
        | HandEvaluator(evaluate_fewest, fewest.FewestWorkspace, plain, fewest.FewestRow).columns(
            [fewest.fewest_metric()]
        )
        | HandEvaluator(evaluate_bombs_free, fewest.FewestWorkspace, plain, fewest.FewestRow).columns(
            [fewest.bombs_free_metric()]
        )
        | plain_hand_columns()
    )
    fields = {
        "level": Field(
            "The level of the round", c.dealt[0].setting, labels=RANK_NAMES[:RANKS], known_in="deals"
        ),
        **outcome_fields(c.leader, c.first_out, c.winner),
        "finish": Field("Places of the winning side", c.finish, labels=FINISH_NAMES),
        "one_sided": Field("A 1-2 finish", c.one_sided, is_flag=True),
        **metric_fields(rows.round_metrics(c, [])),
        **dynamics_fields(c.dynamics),
        **player_fields(c.player_won[0]),
        **match_fields(c.ends_match, c.rematch, c.repeated),
        "match_length": Field("Rounds in the match, on its last round", c.match_length, known_in="matches"),
        "tribute_refused": Field("Tribute was refused", c.tribute_refused, True, known_in="matches"),
    }
    return Schema(
        [team_of(seat) for seat in range(SEATS)],
        fields,
        hand_columns,
        {"natural_bombs": "bombs", "wilds": "base cards", "big_jokers": "base cards"},
        {
            "fewest_plays": "Plays needed to shed it",
            "fewest_plays_bombs_free": "Plays needed, not counting bombs",
            "natural_bombs": "Natural bombs",
            "rank_bombs_with_wilds": "Bombs at once, with wilds",
            "bomb_of_size_6": "A bomb of six or more",
            "straight_flush_with_wilds": "A straight flush",
            "wilds": "Wilds",
            "big_jokers": "Big jokers",
        },
        ["fewest_plays", "fewest_plays_bombs_free"],
    )
