"""Finds cards for a shape that show the colours wanted and none that is banned.

At most two cards matter: one that is painted or shows a wanted colour, and one that shows another.
Each way to *pin* those is tried, and the rest is gathered as in Guandan, so no play is missed.
"""

from typing import NamedTuple

from sim.bits import (
    EVERY_RANK,
    NIBBLE,
    at_least,
    bit_count,
    cards_of_ranks,
    cards_of_suits,
    count_at,
    has_bit,
    highest_rank,
    lowest_bit,
    lowest_rank,
    only,
    ranks_among,
)
from sim.cards import (
    JOKER_CARDS,
    NO_CARDS,
    PLAIN_RANKS,
    Cards,
    counts_of,
    minus,
    one_card,
    plus,
    size_of,
    suit_of,
    within,
)
from sim.cards.plays import Play, Shape
from sim.compiled import rule
from sim.minds import PLAIN_SUIT_ORDER, first_card, first_suit
from variants.guandan.rules.legal import forms_to_try, has_play, kind_and_size
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import (
    BOMB,
    FULL_HOUSE,
    STRAIGHT,
    STRAIGHT_FLUSH,
    TRIPLE,
    Holding,
    bomb_tier,
    flush_tops,
    formable,
    holding_of,
    playable,
    weakest,
    weakest_of_kind,
)
from variants.guandan.rules.selection import gather, needs_of, some_wilds, take
from variants.uno_guandan.rules.cards import NO_COLOUR
from variants.uno_guandan.rules.moves import (
    NO_MOVE,
    Hand,
    Limits,
    Move,
    bare,
    can_paint,
    changes_flush,
    is_play,
    may_carry,
    showing,
)
from variants.uno_guandan.rules.params import UnoRules

EVERY_FORM = -1


class Constraint(NamedTuple):
    """What is asked of a play besides its shape."""

    banned: int
    wanted: int  # up to two colours that it must show
    kinds: int  # that it must not be
    palette: bool  # whether one of its cards is to be painted. The caller attaches the card that paints.
    suit_order: int


@rule
def constraint_of(limits: Limits, palette: bool, suit_order: int) -> Constraint:
    return Constraint(limits.banned, limits.demanded, limits.kinds, palette, suit_order)


@rule
def _next_pin(cards: int, wild: int, suit_order: int) -> int:
    """Natural cards are tried before a wild."""
    among = cards & ~wild if cards & ~wild else cards
    return first_card(among, lowest_rank(among), suit_order)


@rule
def _around(pins: Cards, others: Cards, needs: int, wild: int, suit_order: int) -> Cards:
    """The pinned cards and enough of the others to meet the needs, or none."""
    naturals, wilds = within(pins, ~wild), within(pins, wild)
    pinned = counts_of(naturals)
    if at_least(pinned, 2) & ~at_least(needs, 2):
        return NO_CARDS
    if needs == pinned:
        return NO_CARDS if wilds.once else pins
    rest = gather(plus(others, wilds), needs - pinned, wild, suit_order)
    if not rest.once:
        return NO_CARDS
    # A pinned wild that filled no gap takes the place of a natural card.
    for used in range(size_of(within(rest, wild)), size_of(wilds)):
        spare = rest.once & ~wild & ~JOKER_CARDS
        if not spare:
            return NO_CARDS
        displaced = one_card(first_card(spare, highest_rank(spare), suit_order))
        rest = plus(within(minus(rest, displaced), ~wild), some_wilds(used + 1, wild))
    return plus(naturals, rest)


@rule
def _around_first(
    first: int, wanted: int, others: Cards, needs: int, constraint: Constraint, wild: int, uno: UnoRules
) -> Cards:
    """Cards around a first pin, with a second if one more colour is wanted."""
    if not wanted:
        return _around(one_card(first), others, needs, wild, constraint.suit_order)
    seconds = others.once & showing(wanted, uno) if bit_count(wanted) == 1 else 0
    while seconds:
        second = _next_pin(seconds, wild, constraint.suit_order)
        pins = plus(one_card(first), one_card(second))
        cards = _around(pins, minus(others, one_card(second)), needs, wild, constraint.suit_order)
        if cards.once:
            return cards
        seconds ^= 1 << second
    return NO_CARDS


@rule
def _fit_needs(
    pool: Cards,
    shape: Shape,
    needs: int,
    suits: int,
    constraint: Constraint,
    rules: RoundRules,
    uno: UnoRules,
) -> Move:
    """As `fit`, with the ranks decided, and for a straight flush the suit."""
    of_ranks = cards_of_ranks(ranks_among(needs)) | rules.wild
    fitting = of_ranks & (cards_of_suits(suits) | rules.wild)
    free = fitting & ~showing(constraint.banned, uno)
    if constraint.palette:
        firsts = pool.once & (of_ranks if uno.palette_makes_flush else fitting)
    else:
        firsts = pool.once & free & showing(constraint.wanted, uno)
    while firsts:
        first = _next_pin(firsts, rules.wild, constraint.suit_order)
        firsts ^= 1 << first
        if not constraint.palette:
            paints = 1 << suit_of(first)
        elif shape.kind == STRAIGHT_FLUSH and changes_flush(first, rules, uno):
            paints = suits & ~constraint.banned
        else:
            paints = (
                constraint.wanted
                if constraint.wanted
                else ~constraint.banned & (constraint.banned + 1) & NIBBLE
            )
        others = within(minus(pool, one_card(first)), free)
        while paints:
            paint = lowest_bit(paints)
            cards = _around_first(
                first, constraint.wanted & ~(1 << paint), others, needs, constraint, rules.wild, uno
            )
            if cards.once & ~rules.wild or (cards.once and shape.rank == rules.level):
                if not constraint.palette:
                    return bare(Play(shape, cards))
                return Move(Play(shape, cards), 0, NO_COLOUR, first, paint)
            paints &= paints - 1
    return NO_MOVE


@rule
def fit(pool: Cards, shape: Shape, constraint: Constraint, rules: RoundRules, uno: UnoRules) -> Move:
    """A move of this shape from the pool that meets the constraint, if there is any."""
    if constraint.wanted & constraint.banned or (constraint.palette and not may_carry(shape.kind, uno)):
        return NO_MOVE
    if has_bit(constraint.kinds, shape.kind):
        return NO_MOVE
    if not (constraint.wanted or constraint.palette):
        free = within(pool, ~showing(constraint.banned, uno))
        if formable(holding_of(free, rules.wild), shape.kind, shape.size, rules.level) & only(shape.rank):
            return bare(take(free, shape, rules, constraint.suit_order))
        return NO_MOVE
    # What is still open: a full house's pair (a set of ranks), or a straight flush's suit.
    holding = holding_of(pool, rules.wild)
    pairs, suits = at_least(holding.counts, 2), NIBBLE
    choices = 1
    if shape.kind == STRAIGHT_FLUSH:
        choices = count_at(flush_tops(holding.suited, holding.wilds + constraint.palette), shape.rank)
    elif shape.kind == FULL_HOUSE:
        choices = (pairs | PLAIN_RANKS if holding.wilds else pairs) & ~only(shape.rank)
    while choices:
        pair_rank, choice = 0, 1
        if shape.kind == STRAIGHT_FLUSH:
            suits = choice = 1 << first_suit(choices, constraint.suit_order)
        elif shape.kind == FULL_HOUSE:
            pair_rank = weakest(choices & pairs if choices & pairs else choices, rules.level)
            choice = only(pair_rank)
        move = _fit_needs(pool, shape, needs_of(shape, pair_rank), suits, constraint, rules, uno)
        if is_play(move):
            return move
        choices ^= choice
    return NO_MOVE


@rule
def ranks_to_try(holding: Holding, kind: int, size: int, top: Shape, repaint: bool, rules: RoundRules) -> int:
    """The playable ranks. If a card may be repainted, a straight flush may lack one more."""
    if kind == STRAIGHT_FLUSH and repaint:
        holding_one_more = Holding(holding.counts, holding.suited, holding.wilds + 1)
        straights = formable(holding, STRAIGHT, size, rules.level)
        return straights & playable(holding_one_more, kind, size, top, rules)
    return playable(holding, kind, size, top, rules)


@rule
def cheapest_fit(
    pool: Cards, forms: int, top: Shape, constraint: Constraint, rules: RoundRules, uno: UnoRules
) -> Move:
    """The weakest move on `top`, of one of these forms, that meets the constraint."""
    free = holding_of(within(pool, ~showing(constraint.banned, uno)), rules.wild)
    holding = holding_of(pool, rules.wild) if constraint.palette else free
    # A short cut: cards of one rank show a wanted colour only if that rank has it, or with help.
    shown = pool.once & showing(constraint.wanted, uno)
    alike = (
        ranks_among(shown)
        if constraint.wanted and not (constraint.palette or shown & rules.wild)
        else EVERY_RANK
    )
    forms &= forms_to_try(holding, top, rules)
    best, best_tier = NO_MOVE, 0
    while forms:
        kind, size = kind_and_size(lowest_bit(forms))
        forms &= forms - 1
        tier = bomb_tier(kind, size, rules)
        if has_bit(constraint.kinds, kind) or (is_play(best) and tier >= best_tier):
            continue
        ranks = ranks_to_try(holding, kind, size, top, constraint.palette and uno.palette_makes_flush, rules)
        if kind <= TRIPLE or kind == BOMB:
            ranks &= alike
        if kind == BOMB:
            ranks &= ~at_least(free.counts, size + 1)  # Where part of a bomb would do, so does all of it.
        while ranks:
            rank = weakest_of_kind(ranks, kind, rules.level)
            move = fit(pool, Shape(kind, rank, size), constraint, rules, uno)
            if is_play(move):
                best, best_tier = move, tier
                break
            ranks ^= only(rank)
    return best


@rule
def has_move(hand: Hand, top: Shape, limits: Limits, rules: RoundRules, uno: UnoRules) -> bool:
    """Whether the hand has any legal play, with the palette or without."""
    free = holding_of(within(hand.cards, ~showing(limits.banned, uno)), rules.wild)
    is_simple = not (limits.demanded | limits.kinds)
    if is_simple and has_play(free, top, rules):
        return True
    for palette in range(1 if is_simple else 0, 1 + can_paint(hand, uno)):
        constraint = constraint_of(limits, palette == 1, PLAIN_SUIT_ORDER)
        if is_play(cheapest_fit(hand.cards, EVERY_FORM, top, constraint, rules, uno)):
            return True
    return False
