"""How search and the review guess the hidden hands and the stock."""

from typing import Final

from sim.bits import cards_of_ranks, lowest_bit
from sim.cards import distinct, minus, one_card, plus, put, size_of
from sim.compiled import rule
from sim.minds import Mind
from sim.players.determinize import Sample, deal_unseen
from sim.rng import below
from variants.gandengyan.players.planner import unseen_cards
from variants.gandengyan.rules.decks import stored
from variants.gandengyan.rules.params import NOBODY, Rules
from variants.gandengyan.rules.plays import TWOS
from variants.gandengyan.rules.round import State, hand_of

_MANY_PLAYED: Final = 16  # cards


@rule
def deal_afresh(sample: Sample, state: State, rules: Rules, player: Mind) -> None:
    """Deal the other hands and the stock. Turned cards stay where they are known to be."""
    table, hand = state.table, hand_of(state, state.table.seat, rules)
    unseen = unseen_cards(hand, table, rules)
    bottom = min(table.turned_count, table.stock_size)
    for place in range(bottom):
        state.stock[place] = table.turned[table.turned_count - 1 - place]
        unseen = minus(unseen, one_card(state.stock[place]))
    for seat in range(rules.seats):
        is_other, known = seat != table.seat, stored(table.known[seat], rules)
        sample.holders[seat].room = (table.sizes[seat] - size_of(known)) * is_other
        sample.holders[seat].barred = table.barred[seat] * is_other
        if is_other:
            unseen = minus(unseen, known)
    stock = sample.holders[rules.seats]
    sample.count, stock.room, stock.barred = rules.seats + 1, table.stock_size - bottom, 0
    # Hands that have been refilled many times have kept their 2s and wilds.
    played = size_of(stored(table.played, rules))
    stock.unlikely = (table.wild | cards_of_ranks(TWOS)) * (played >= _MANY_PLAYED and rules.draw != NOBODY)
    deal_unseen(sample, unseen, player.stream)
    for seat in range(rules.seats):
        guessed = plus(stored(sample.holders[seat].cards, rules), stored(table.known[seat], rules))
        put(state.hands[seat], hand if seat == table.seat else guessed)
    cards = stored(stock.cards, rules)
    for place in range(bottom, table.stock_size):
        other = bottom + below(player.stream, place - bottom + 1)
        state.stock[place] = state.stock[other]
        state.stock[other] = lowest_bit(distinct(cards))
        cards = minus(cards, one_card(state.stock[other]))
