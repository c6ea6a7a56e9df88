"""Guandan's columns, for questions about any deal or round."""

from collections.abc import Sequence

from sim.cards import NO_CARDS, RANKS, cards_in, size_of
from sim.compiled import Kernel, rule
from sim.dealer import Dealer, dealt_cards, dealt_functions
from sim.hands import Dealt, Gauge, keep_hand, plain_hand_columns
from sim.job import Job, advance, is_running
from sim.ledger import (
    Field,
    Ledger,
    Opening,
    course_fields,
    match_fields,
    metric_fields,
    outcome_fields,
    player_fields,
)
from sim.notation import RANK_NAMES
from sim.records import columns
from variants.guandan import deals, fewest, rows
from variants.guandan.round import FINISH_NAMES
from variants.guandan.rules import SEATS, Rules, team_of, terms_at
from variants.guandan.sitting import build_pack


@Kernel
def deal_hands(job: Job, dealer: Dealer, rules: deals.DealRules, rows: Sequence[Opening]) -> int:
    build_pack(dealer, rules.functions)
    filled = 0
    while filled < len(rows) and is_running(job):
        level, row = deals.next_deal(dealer, job, rules.plain).level, rows[filled]
        for seat in range(SEATS):
            keep_hand(row.dealt[seat], dealt_cards(dealer, seat), dealt_functions(dealer, seat), level)
        advance(job, row.start, False)
        filled += 1
    return filled


@Kernel
def gauge_bombs(hands: Sequence[Dealt], _: Dealer, rules: Rules, rows: Sequence[deals.BombRow]) -> int:
    for i in range(len(hands)):
        hand = cards_in(hands[i].cards)
        deals.note_bombs(rows[i], hand, NO_CARDS, size_of(hand), terms_at(hands[i].setting, rules).wild)
    return len(hands)


@Kernel
def gauge_kinds(hands: Sequence[Dealt], _: Dealer, rules: Rules, rows: Sequence[deals.KindRow]) -> int:
    for i in range(len(hands)):
        deals.note_kinds(rows[i], cards_in(hands[i].cards), terms_at(hands[i].setting, rules))
    return len(hands)


@rule
def _gauge_plays(
    hands: Sequence[Dealt],
    workspace: fewest.Workspace,
    rules: Rules,
    rows: Sequence[fewest.Row],
    bombs_free: bool,
) -> int:
    for i in range(len(hands)):
        wild = terms_at(hands[i].setting, rules).wild
        rows[i].fewest_plays = fewest.count_plays(cards_in(hands[i].cards), wild, bombs_free, workspace)
    return len(hands)


@Kernel
def gauge_fewest(
    hands: Sequence[Dealt], workspace: fewest.Workspace, rules: Rules, rows: Sequence[fewest.Row]
) -> int:
    return _gauge_plays(hands, workspace, rules, rows, False)


@Kernel
def gauge_bombs_free(
    hands: Sequence[Dealt], workspace: fewest.Workspace, rules: Rules, rows: Sequence[fewest.Row]
) -> int:
    return _gauge_plays(hands, workspace, rules, rows, True)


def of_guandan(rules: deals.DealRules) -> Ledger:
    c, plain = columns(rows.Row), rules.plain
    of_one_hand = [metric for metric in deals.bomb_metrics(0) if not metric.name.startswith("both_big")]
    hand_columns = (
        Gauge(gauge_bombs, Dealer, plain, deals.BombRow).columns(of_one_hand)
        | Gauge(gauge_kinds, Dealer, plain, deals.KindRow).columns(deals.kind_metrics())
        | Gauge(gauge_fewest, fewest.Workspace, plain, fewest.Row).columns([fewest.fewest_metric()])
        | Gauge(gauge_bombs_free, fewest.Workspace, plain, fewest.Row).columns([fewest.bombs_free_metric()])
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
        **course_fields(c.course),
        **player_fields(c.player_won[0]),
        **match_fields(c.ends_match, c.rematch, c.repeated),
        "match_length": Field("Rounds in the match, on its last round", c.match_length, known_in="matches"),
        "tribute_refused": Field("Tribute was refused", c.tribute_refused, True, known_in="matches"),
    }
    return Ledger(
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
