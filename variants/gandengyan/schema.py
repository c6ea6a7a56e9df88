"""Gandengyan's columns, for questions about any deal or game."""

from collections.abc import Sequence

from sim.analysis.hands import HandEvaluator, plain_hand_columns
from sim.analysis.schema import (
    Field,
    Prize,
    Schema,
    dynamics_fields,
    match_fields,
    metric_fields,
    outcome_fields,
    player_fields,
)
from sim.cards import Cards
from sim.compiled import Kernel
from sim.compiled.records import column_numbers
from sim.engine.dealt import Dealt, Opening, keep_hand
from sim.engine.job import Job, advance, is_running, job_key
from sim.rng import DEAL
from variants.gandengyan import metrics as rows
from variants.gandengyan.deals import sampled
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.round import build_pack, deal


@Kernel
def deal_hands(job: Job, workspace: sampled.Workspace, rules: Rules, rows: Sequence[Opening]) -> int:
    state = workspace.state
    build_pack(workspace.dealer)
    filled = 0
    while filled < len(rows) and is_running(job):
        deal(state, workspace.dealer, job_key(job, DEAL), 0, rules)
        for seat in range(rules.seats):
            keep_hand(rows[filled].dealt[seat], Cards(state.hands[seat], 0), 0, state.table.wild)
        advance(job, rows[filled].header, False)
        filled += 1
    return filled


@Kernel
def evaluate_hands(
    hands: Sequence[Dealt], _: sampled.Workspace, rules: Rules, rows: Sequence[sampled.HandRow]
) -> int:
    for i in range(len(hands)):
        sampled.note_hand(rows[i], hands[i].cards.once, hands[i].setting, rules)
    return len(hands)


def of_gandengyan(rules: Rules) -> Schema:
    c, seats = column_numbers(rows.GameRow), range(rules.seats)
    evaluate = HandEvaluator(evaluate_hands, sampled.Workspace, rules, sampled.HandRow)
    fields = {
        **outcome_fields(c.leader, c.winner, c.winner),
        "points": Field("Points won, or paid if negative", [c.by_seat[seat].points for seat in seats]),
        "blocked": Field("The game was blocked", c.blocked, is_flag=True),
        "one_sided": Field("A spring", c.spring, is_flag=True),
        **metric_fields(rows.play_metrics(c, [], False, rules)),
        **dynamics_fields(c.dynamics),
        **player_fields(c.by_player[0].won),
        **match_fields(c.ends_match, c.rematch, c.repeated),
    }
    hand_columns = evaluate.columns(sampled.hand_metrics(rules)) | plain_hand_columns()
    valued: dict[str, Prize] = {"wilds": "base cards", "twos": "base cards"}
    if rules.bombs:
        valued["bombs"] = "bombs"
    notable = {
        "wilds": "Wilds",
        "twos": "2s",
        "pairs": "Natural pairs",
        "can_form_with_wilds_straight": "A straight",
    }
    return Schema(
        seats, fields, hand_columns, valued, notable | ({"bombs": "Natural bombs"} if rules.bombs else {})
    )
