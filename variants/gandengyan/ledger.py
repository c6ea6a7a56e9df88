"""Gandengyan's columns, for questions about any deal or game."""

from collections.abc import Sequence

from sim.cards import Cards
from sim.compiled import Kernel
from sim.hands import Dealt, Gauge, keep_hand, plain_hand_columns
from sim.job import Job, advance, is_running, job_key
from sim.ledger import (
    Field,
    Ledger,
    Opening,
    Prize,
    course_fields,
    match_fields,
    metric_fields,
    outcome_fields,
    player_fields,
)
from sim.records import columns
from sim.streams import DEAL
from variants.gandengyan import deals, rows
from variants.gandengyan.round import build_pack, deal
from variants.gandengyan.rules import Rules


@Kernel
def deal_hands(job: Job, workspace: deals.Workspace, rules: Rules, rows: Sequence[Opening]) -> int:
    state = workspace.state
    build_pack(workspace.dealer)
    filled = 0
    while filled < len(rows) and is_running(job):
        deal(state, workspace.dealer, job_key(job, DEAL), 0, rules)
        for seat in range(rules.seats):
            keep_hand(rows[filled].dealt[seat], Cards(state.hands[seat], 0), 0, state.table.wild)
        advance(job, rows[filled].start, False)
        filled += 1
    return filled


@Kernel
def gauge_hands(hands: Sequence[Dealt], _: deals.Workspace, rules: Rules, rows: Sequence[deals.Row]) -> int:
    for i in range(len(hands)):
        deals.note_hand(rows[i], hands[i].cards.once, hands[i].setting, rules)
    return len(hands)


def of_gandengyan(rules: Rules) -> Ledger:
    c, seats = columns(rows.Row), range(rules.seats)
    gauge = Gauge(gauge_hands, deals.Workspace, rules, deals.Row)
    fields = {
        **outcome_fields(c.leader, c.winner, c.winner),
        "points": Field("Points won, or paid if negative", [c.by_seat[seat].points for seat in seats]),
        "blocked": Field("The game was blocked", c.blocked, is_flag=True),
        "one_sided": Field("A spring", c.spring, is_flag=True),
        **metric_fields(rows.play_metrics(c, [], False, rules)),
        **course_fields(c.course),
        **player_fields(c.by_player[0].won),
        **match_fields(c.ends_match, c.rematch, c.repeated),
    }
    hand_columns = gauge.columns(deals.hand_metrics(rules)) | plain_hand_columns()
    prized: dict[str, Prize] = {"wilds": "base cards", "twos": "base cards"}
    if rules.bombs:
        prized["bombs"] = "bombs"
    notable = {
        "wilds": "Wilds",
        "twos": "2s",
        "pairs": "Natural pairs",
        "can_form_with_wilds_straight": "A straight",
    }
    return Ledger(
        seats, fields, hand_columns, prized, notable | ({"bombs": "Natural bombs"} if rules.bombs else {})
    )
