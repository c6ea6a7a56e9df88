"""How search and the review guess the hidden hands.

A blind deal of the unseen cards gives ragged hands. Real ones are what is left after sensible play:
they need few plays, and seldom hold a rank that their seat has played. So a deal that keeps to what
is public is then improved by random swaps, accepted by Metropolis's rule.
"""

from typing import Final

from sim.bits import (
    at_least,
    bit_count,
    cards_of_ranks,
    exactly,
    largest_count,
    only,
    ranks_among,
    window_sums,
)
from sim.cards import (
    JOKER_CARDS,
    TEN,
    Cards,
    cards_in,
    counts_of,
    distinct,
    minus,
    one_card,
    plus,
    put,
    size_of,
    within,
    without,
)
from sim.cards.kinds import sequences
from sim.cards.ranks import stronger_ranks
from sim.compiled import hot_rule, rule
from sim.minds import Mind, any_bit
from sim.players.determinize import Sample
from sim.players.probability import NAT, SURE, survival
from sim.rng import below
from variants.guandan.players.evaluation import unseen_cards
from variants.guandan.rules.clues import Clues
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import PAIR, SMALLEST_BOMB, TRIPLE
from variants.guandan.rules.round import PublicState, State

_SWAPS: Final = 300
# How much less likely a hand is for each thing in it, as a hazard. These are round figures from a
# logistic regression of the planner's real hands against the same hands with a card swapped.
_LAST_CARDS, _FEW_CARDS, _SHORT = 3, 7, 13
_A_PLAY_IF_SHORT, _A_PLAY = 3 * NAT // 2, 5 * NAT // 8
_A_PLAYED_RANK: Final = 11 * NAT // 8
_AN_AVOIDED_SET_AT_LAST, _AN_AVOIDED_SET = 2 * NAT, 3 * NAT // 4
_A_SPARED_BOMB: Final = 2 * NAT
_A_HIGH_CARD_AT_LAST, _A_HIGH_CARD_IF_MANY = -NAT, NAT // 2


@rule
def describe_hidden(sample: Sample, seat: int, hand: Cards, table: PublicState, wild: int) -> Cards:
    """Say what is public about each other hand, and return the cards that could be anywhere."""
    unseen = unseen_cards(hand, table)
    undealt = sample.holders[table.seats]
    sample.count, sample.clumps, undealt.room = table.seats + 1, True, table.undealt
    undealt.barred, undealt.unlikely = 0 if table.undealt else -1, 0
    for other in range(table.seats):
        holder, known = sample.holders[other], cards_in(table.clues[other].known)
        holder.room = holder.barred = 0
        holder.unlikely = cards_of_ranks(ranks_among(table.clues[other].played_by_rank & ~wild))
        if other != seat:
            holder.room, holder.barred = table.sizes[other] - size_of(known), table.clues[other].barred
            unseen = minus(unseen, known)
    return unseen


@hot_rule
def _rough_plays(counts: int) -> int:
    """Estimate a hand's plays: one for each rank, less what a straight, a tube and full houses save."""
    pairs, straights = exactly(counts, 2), sequences(counts, 0, 5, 1)
    plays = bit_count(at_least(counts, 1)) - min(bit_count(pairs), bit_count(exactly(counts, 3)))
    if straights:
        singles = window_sums(exactly(counts, 1) & ~JOKER_CARDS, 5) & -only(3)
        plays -= max(0, largest_count(singles & cards_of_ranks(straights)) - 1)
    return plays - 2 * (pairs & pairs >> 4 & pairs >> 8 != 0)


@rule
def _strangeness(guessed: Cards, unlikely: int, clues: Clues, rules: RoundRules) -> int:
    cards = plus(guessed, cards_in(clues.known))
    size, counts = size_of(cards), counts_of(within(cards, ~rules.wild))
    sets = exactly(counts, 1) | exactly(counts, 2) << PAIR | exactly(counts, 3) << TRIPLE
    high = size_of(within(cards, cards_of_ranks(stronger_ranks(TEN, rules.level)) & ~rules.wild))
    return (
        _rough_plays(counts) * (_A_PLAY_IF_SHORT if size <= _SHORT else _A_PLAY)
        + size_of(within(cards, unlikely)) * _A_PLAYED_RANK
        + bit_count(sets & clues.avoided)
        * (_AN_AVOIDED_SET_AT_LAST if size <= _LAST_CARDS else _AN_AVOIDED_SET)
        + (at_least(counts, SMALLEST_BOMB) != 0) * clues.spared_bomb * _A_SPARED_BOMB
        + high * (_A_HIGH_CARD_AT_LAST if size <= _LAST_CARDS else _A_HIGH_CARD_IF_MANY * (size > _FEW_CARDS))
    )


@rule
def hand_out(sample: Sample, seat: int, state: State, rules: RoundRules, player: Mind) -> None:
    """Swap a blind deal's cards between the other seats, never against what is public, and hand them out."""
    table = state.table
    for other in range(table.seats):
        holder = sample.holders[other]
        holder.strangeness = _strangeness(cards_in(holder.cards), holder.unlikely, table.clues[other], rules)
    two = (seat + 1) % table.seats
    for _ in range(_SWAPS):
        one, two = two, (two + 1) % table.seats
        two = (two + 1) % table.seats if two == seat else two
        first, second = sample.holders[one], sample.holders[two]
        givable, takable = distinct(first.cards) & ~second.barred, distinct(second.cards) & ~first.barred
        if givable and takable:
            given, taken = one_card(any_bit(player, givable)), one_card(any_bit(player, takable))
            firsts = plus(without(cards_in(first.cards), given), taken)
            seconds = plus(without(cards_in(second.cards), taken), given)
            of_first = _strangeness(firsts, first.unlikely, table.clues[one], rules)
            of_second = _strangeness(seconds, second.unlikely, table.clues[two], rules)
            stranger = of_first + of_second - first.strangeness - second.strangeness
            if below(player.stream, SURE) < survival(max(0, stranger)):
                put(first.cards, firsts)
                put(second.cards, seconds)
                first.strangeness, second.strangeness = of_first, of_second
    for other in range(table.seats):
        if other != seat:
            guessed, known = sample.holders[other].cards, table.clues[other].known
            put(state.hands[other], plus(cards_in(guessed), cards_in(known)))
