"""Kernels that deal hands without playing them, and that measure hands which were already dealt."""

from collections.abc import Sequence

from sim.cards import cards_in
from sim.compiled import Kernel
from sim.engine.dealt import Dealt, Opening, keep_hand
from sim.job import Job, advance, is_running, job_key
from sim.rng import DEAL
from variants.gandengyan.deals import sampled
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.round import build_pack, deal, hand_of


@Kernel
def deal_hands(job: Job, workspace: sampled.Workspace, rules: Rules, rows: Sequence[Opening]) -> int:
    state = workspace.state
    build_pack(workspace.dealer, rules)
    filled = 0
    while filled < len(rows) and is_running(job):
        deal(state, workspace.dealer, job_key(job, DEAL), 0, rules)
        for seat in range(rules.seats):
            keep_hand(rows[filled].dealt[seat], hand_of(state, seat, rules), 0, state.table.wild)
        advance(job, rows[filled].header, False)
        filled += 1
    return filled


@Kernel
def evaluate_hands(
    hands: Sequence[Dealt], _: sampled.Workspace, rules: Rules, rows: Sequence[sampled.HandRow]
) -> int:
    for i in range(len(hands)):
        sampled.note_hand(rows[i], cards_in(hands[i].cards), hands[i].setting, rules)
    return len(hands)
