"""How search guesses the hidden hands.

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
    ranks_among,
    window_sums,
)
from sim.cards import (
    JOKER_CARDS,
    Cards,
    cards_in,
    counts_of,
    minus,
    one_card,
    plus,
    put,
    size_of,
    within,
)
from sim.chances import NAT, SURE, survival
from sim.compiled import hot_rule, rule
from sim.minds import Mind, any_bit
from sim.sampling import Sample
from sim.streams import below
from variants.guandan.players.outlook import unseen_cards
from variants.guandan.plays import sequences
from variants.guandan.round import Table
from variants.guandan.rules import SEATS

_SWAPS: Final = 120
# How much less likely a hand is, as a hazard: for each play that it needs, by whether it is short, and
# for each card of a rank already played. These are round figures from the planner's own games.
_SHORT: Final = 13
_A_PLAY_IF_SHORT, _A_PLAY, _A_PLAYED_RANK = 7 * NAT // 4, 3 * NAT // 4, 3 * NAT // 2


@rule
def describe_hidden(sample: Sample, seat: int, hand: Cards, table: Table, wild: int) -> Cards:
    """Say what is public about each other hand, and return the cards that could be anywhere."""
    unseen = unseen_cards(hand, table)
    sample.count, sample.clumps = SEATS, True
    for other in range(SEATS):
        holder, known = sample.holders[other], cards_in(table.known[other])
        holder.room = holder.barred = 0
        holder.unlikely = cards_of_ranks(ranks_among(table.played_by_rank[other] & ~wild))
        if other != seat:
            holder.room, holder.barred = table.sizes[other] - size_of(known), table.barred[other]
            unseen = minus(unseen, known)
    return unseen


@hot_rule
def _rough_plays(counts: int) -> int:
    """A play for each rank, less what the best straight, a tube and full houses would save."""
    pairs, straights = exactly(counts, 2), sequences(counts, 0, 5, 1)
    plays = bit_count(at_least(counts, 1)) - min(bit_count(pairs), bit_count(exactly(counts, 3)))
    if straights:
        singles = window_sums((exactly(counts, 1) & ~JOKER_CARDS) << 4, 5) << 4 * 3
        plays -= max(0, largest_count(singles & cards_of_ranks(straights)) - 1)
    return plays - 2 * (pairs & pairs >> 4 & pairs >> 8 != 0)


@rule
def _strangeness(cards: Cards, unlikely: int, wild: int) -> int:
    a_play = _A_PLAY_IF_SHORT if size_of(cards) <= _SHORT else _A_PLAY
    plays = _rough_plays(counts_of(within(cards, ~wild)))
    return a_play * plays + _A_PLAYED_RANK * size_of(within(cards, unlikely))


@rule
def make_likely(sample: Sample, seat: int, table: Table, wild: int, mind: Mind) -> None:
    """Swap cards between the other seats, never against what is public."""
    for other in range(SEATS):
        holder = sample.holders[other]
        holder.strangeness = _strangeness(
            plus(cards_in(holder.cards), cards_in(table.known[other])), holder.unlikely, wild
        )
    for swap in range(_SWAPS):
        one, two = (seat + 1 + swap % 3) % SEATS, (seat + 1 + (swap + 1) % 3) % SEATS
        first, second = sample.holders[one], sample.holders[two]
        givable, takable = first.cards.once & ~second.barred, second.cards.once & ~first.barred
        if givable and takable:
            given, taken = one_card(any_bit(mind, givable)), one_card(any_bit(mind, takable))
            firsts = plus(minus(cards_in(first.cards), given), taken)
            seconds = plus(minus(cards_in(second.cards), taken), given)
            of_first = _strangeness(plus(firsts, cards_in(table.known[one])), first.unlikely, wild)
            of_second = _strangeness(plus(seconds, cards_in(table.known[two])), second.unlikely, wild)
            stranger = of_first + of_second - first.strangeness - second.strangeness
            if below(mind.stream, SURE) < survival(max(0, stranger)):
                put(first.cards, firsts)
                put(second.cards, seconds)
                first.strangeness, second.strangeness = of_first, of_second
