"""Kernels that deal hands without playing them, and that measure hands which were already dealt."""

from collections.abc import Sequence

from sim.cards import cards_in, size_of
from sim.cards.dealer import Dealer, dealt_cards, dealt_functions
from sim.compiled import Kernel
from sim.engine.dealt import Dealt, Opening, keep_hand
from sim.job import Job, advance, is_running
from variants.guandan.deals import sampled
from variants.guandan.rules.params import GameRules, round_rules
from variants.guandan.rules.round import build_pack


@Kernel
def deal_hands(job: Job, dealer: Dealer, deal: sampled.DealRules, rows: Sequence[Opening]) -> int:
    build_pack(dealer, deal.plain.play.decks, deal.functions)
    filled = 0
    while filled < len(rows) and is_running(job):
        level, row = sampled.next_deal(dealer, job, deal.plain).level, rows[filled]
        for seat in range(deal.plain.play.seats):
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
        sampled.note_bombs(rows[i], hand, size_of(hand), round_rules(hands[i].setting, game))
    return len(hands)


@Kernel
def evaluate_kinds(
    hands: Sequence[Dealt], _: Dealer, game: GameRules, rows: Sequence[sampled.KindRow]
) -> int:
    for i in range(len(hands)):
        sampled.note_kinds(rows[i], cards_in(hands[i].cards), round_rules(hands[i].setting, game))
    return len(hands)
