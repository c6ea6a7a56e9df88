"""Deals the cards that a seat cannot see, at random, within what is public about each holder."""

from typing import Annotated, Final

from sim.bits import cards_of_ranks, lowest_bit, ranks_among
from sim.cards import NO_CARDS, Cards, Pile, cards_in, layers, one_card, plus, put, size_of, within
from sim.cards.dealer import MAX_SEATS
from sim.cards.functions import add_copy, number_at
from sim.compiled import rule
from sim.compiled.records import Record
from sim.rng import Stream, below

MAX_HOLDERS: Final = MAX_SEATS + 1  # and a stock
ATTEMPTS: Final = 200
_LIKELY: Final = 4  # times the odds of an unlikely card


class Holder(Record):
    room: int  # how many unseen cards it has
    barred: int  # base cards that are not among them
    unlikely: int  # base cards that its play suggests are not
    left: int
    odds_so_far: int
    cards: Pile
    functions: int
    strangeness: int  # for a game that goes on to improve the deal


class Sample(Record):
    count: int
    clumps: int  # whether a card is half as likely again to join each card of its rank
    holders: Annotated[list[Holder], MAX_HOLDERS]


@rule
def _odds(holder: Holder, card: int, clumps: int) -> int:
    """Return a holder's odds of having a card, which is given as its bit, or as 0 for any card at all."""
    alike = size_of(within(cards_in(holder.cards), cards_of_ranks(ranks_among(card)))) * clumps
    return (
        holder.left * (holder.barred & card == 0) * (2 + alike) * (1 if holder.unlikely & card else _LIKELY)
    )


@rule
def _draw_holder(sample: Sample, card: int, stream: Stream) -> int:
    """Draw a holder that may have the card, or return -1 if none has room."""
    total = 0
    for holder in range(sample.count):
        total += _odds(sample.holders[holder], card, sample.clumps)
        sample.holders[holder].odds_so_far = total
    if total == 0:
        return -1
    place, chosen = below(stream, total), 0
    for holder in range(sample.count):
        chosen += place >= sample.holders[holder].odds_so_far
    sample.holders[chosen].left -= 1
    return chosen


@rule
def _deal_cards(sample: Sample, cards: int, heeded: int, stream: Stream) -> bool:
    while cards:
        holder = _draw_holder(sample, cards & -cards & heeded, stream)
        if holder < 0:
            return False
        pile = sample.holders[holder].cards
        put(pile, plus(cards_in(pile), one_card(lowest_bit(cards))))
        cards &= cards - 1
    return True


@rule
def deal_unseen(sample: Sample, unseen: Cards, stream: Stream) -> None:
    """Fill every holder. Cards that some holder cannot have go first, so a dead end is rare.

    With nothing barred, unlikely or clumped, every deal is equally likely. After many dead ends
    in a row, the bars are given up.
    """
    barred = 0
    for holder in range(sample.count):
        # A holder that can have no base card never takes one's place, so it needs no precedence.
        barred |= sample.holders[holder].barred if sample.holders[holder].barred != -1 else 0
    for attempt in range(ATTEMPTS + 1):
        for holder in range(sample.count):
            sample.holders[holder].left, sample.holders[holder].functions = sample.holders[holder].room, 0
            put(sample.holders[holder].cards, NO_CARDS)
        first, then, is_dealt = within(unseen, barred), within(unseen, ~barred), True
        for cards in layers(first) + layers(then):
            is_dealt = is_dealt and _deal_cards(sample, cards, -1 if attempt < ATTEMPTS else 0, stream)
        if is_dealt:
            break


@rule
def deal_functions(sample: Sample, copies: int, starts: int, stream: Stream) -> None:
    """Deal these copies of function cards into the room that `deal_unseen` has left."""
    while copies:
        holder = sample.holders[_draw_holder(sample, 0, stream)]
        holder.functions = add_copy(holder.functions, 1 << number_at(lowest_bit(copies), starts))
        copies &= copies - 1
