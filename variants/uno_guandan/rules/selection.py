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
    copies_of,
    counts_of,
    distinct,
    minus,
    one_card,
    plus,
    size_of,
    suit_of,
    within,
)
from sim.cards.kinds import body_ranks, cheapest_attached, has_attachments, length_at, sequences
from sim.cards.plays import Play, Shape
from sim.cards.ranks import weakest
from sim.compiled import rule
from sim.minds import PLAIN_SUIT_ORDER, first_card, first_suit
from sim.players.selection import gather
from variants.guandan.rules.legal import has_play, kinds_to_try, sizes_to_try
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import (
    BOMB,
    FLUSH_SIZE,
    STRAIGHT_FLUSH,
    TRIPLE,
    Holding,
    allowance_of,
    bomb_tier,
    flush_tops,
    formable,
    holding_of,
    pattern,
    playable,
    weakest_of_kind,
)
from variants.guandan.rules.selection import needs_of, take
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

EVERY_KIND = -1


class Constraint(NamedTuple):
    """What is asked of a play besides its shape."""

    banned: int
    wanted: int  # up to two colours that it must show
    kinds: int  # that it must not be
    palette: bool  # whether one of its cards is to be painted. The caller attaches the card that paints.
    suit_order: int


class Outline(NamedTuple):
    """A shape, with what is settled about its cards."""

    shape: Shape
    suits: int  # of a straight flush
    attachable: int  # the ranks that may be attached, if it has attachments


@rule
def constraint_of(limits: Limits, palette: bool, suit_order: int) -> Constraint:
    return Constraint(limits.banned, limits.demanded, limits.kinds, palette, suit_order)


@rule
def _next_pin(cards: int, wild: int, suit_order: int) -> int:
    """Natural cards are tried before a wild."""
    among = cards & ~wild if cards & ~wild else cards
    return first_card(among, lowest_rank(among), suit_order)


@rule
def _needs_around(pinned: int, others: Cards, outline: Outline, rules: RoundRules) -> int:
    """Return the counts that a play calls for, if it is to hold these natural cards, or 0 if it cannot."""
    kind, top, size = outline.shape
    if not outline.attachable:
        return needs_of(others, outline.shape, rules)
    row = pattern(kind, rules)
    length, counts = length_at(row, size), counts_of(within(others, ~rules.wild)) + pinned
    required = pinned & cards_of_ranks(outline.attachable)
    attached = cheapest_attached(
        counts, row, length, outline.attachable, required, rules.level, allowance_of(rules.play)
    )
    return row.each * body_ranks(top, length) + attached if attached else 0


@rule
def _complete(pins: Cards, others: Cards, outline: Outline, rules: RoundRules, suit_order: int) -> Cards:
    """The pinned cards and enough of the others to make the play, or none."""
    wild = rules.wild
    naturals, wilds = within(pins, ~wild), within(pins, wild)
    pinned = counts_of(naturals)
    needs = _needs_around(pinned, others, outline, rules)
    if not needs or at_least(pinned, 2) & ~at_least(needs, 2):
        return NO_CARDS
    if needs == pinned:
        return NO_CARDS if distinct(wilds) else pins
    rest = gather(plus(others, wilds), needs - pinned, wild, suit_order)
    if not distinct(rest):
        return NO_CARDS
    # A pinned wild that filled no gap takes the place of a natural card.
    for used in range(size_of(within(rest, wild)), size_of(wilds)):
        spare = distinct(rest) & ~wild & ~JOKER_CARDS
        if not spare:
            return NO_CARDS
        displaced = one_card(first_card(spare, highest_rank(spare), suit_order))
        rest = plus(within(minus(rest, displaced), ~wild), copies_of(wild, used + 1))
    return plus(naturals, rest)


@rule
def _around(pins: Cards, others: Cards, outline: Outline, rules: RoundRules, suit_order: int) -> Cards:
    """As `_complete`. A pinned wild cannot take a joker's place, so attached jokers are held back for it."""
    while True:
        cards = _complete(pins, others, outline, rules, suit_order)
        jokers = distinct(others) & JOKER_CARDS & cards_of_ranks(outline.attachable)
        if distinct(cards) or not (jokers and distinct(pins) & rules.wild):
            return cards
        others = minus(others, one_card(lowest_bit(jokers & ~distinct(pins) or jokers)))


@rule
def _around_first(
    first: int,
    wanted: int,
    others: Cards,
    outline: Outline,
    constraint: Constraint,
    rules: RoundRules,
    uno: UnoRules,
) -> Cards:
    """Cards around a first pin, with a second if one more colour is wanted."""
    if not wanted:
        return _around(one_card(first), others, outline, rules, constraint.suit_order)
    seconds = distinct(others) & showing(wanted, uno) if bit_count(wanted) == 1 else 0
    while seconds:
        second = _next_pin(seconds, rules.wild, constraint.suit_order)
        pins = plus(one_card(first), one_card(second))
        cards = _around(pins, minus(others, one_card(second)), outline, rules, constraint.suit_order)
        if distinct(cards):
            return cards
        seconds ^= 1 << second
    return NO_CARDS


@rule
def _fit_outline(
    pool: Cards, outline: Outline, constraint: Constraint, rules: RoundRules, uno: UnoRules
) -> Move:
    shape, suits, attachable = outline
    body = (
        body_ranks(shape.rank, length_at(pattern(shape.kind, rules), shape.size))
        if attachable
        else ranks_among(needs_of(pool, shape, rules))
    )
    of_ranks = cards_of_ranks(body | attachable) | rules.wild
    fitting = of_ranks & (cards_of_suits(suits) | rules.wild)
    free = fitting & ~showing(constraint.banned, uno)
    if constraint.palette:
        firsts = distinct(pool) & (of_ranks if uno.palette_makes_flush else fitting)
    else:
        firsts = distinct(pool) & free & showing(constraint.wanted, uno)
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
                first, constraint.wanted & ~(1 << paint), others, outline, constraint, rules, uno
            )
            if distinct(cards) & ~rules.wild or (
                distinct(cards) and shape.kind <= TRIPLE and shape.rank == rules.level
            ):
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
        if formable(holding_of(free, rules.wild), shape.kind, shape.size, rules) & only(shape.rank):
            return bare(take(free, shape, rules, constraint.suit_order))
        return NO_MOVE
    holding = holding_of(pool, rules.wild)
    if shape.kind == STRAIGHT_FLUSH:
        suits = count_at(flush_tops(holding.suited, holding.wilds + constraint.palette), shape.rank)
        while suits:
            suit = 1 << first_suit(suits, constraint.suit_order)
            move = _fit_outline(pool, Outline(shape, suit, 0), constraint, rules, uno)
            if is_play(move):
                return move
            suits ^= suit
        return NO_MOVE
    row = pattern(shape.kind, rules)
    if not has_attachments(row):
        return _fit_outline(pool, Outline(shape, NIBBLE, 0), constraint, rules, uno)
    # The ranks that may be attached grow, from the weakest of those that need no wild.
    length, attachable = length_at(row, shape.size), 0
    whole = at_least(holding.counts, 2 if row.pairs else 1)
    choices = (whole | PLAIN_RANKS if holding.wilds else whole) & ~body_ranks(shape.rank, length)
    while choices:
        choice = only(weakest(choices & whole or choices, rules.level))
        attachable = attachable | choice if (row.singles + row.pairs) * length > 1 else choice
        move = _fit_outline(pool, Outline(shape, NIBBLE, attachable), constraint, rules, uno)
        if is_play(move):
            return move
        choices ^= choice
    return NO_MOVE


@rule
def ranks_to_try(holding: Holding, kind: int, size: int, top: Shape, repaint: bool, rules: RoundRules) -> int:
    """The playable ranks. If a card may be repainted, a straight flush may lack one more."""
    if kind == STRAIGHT_FLUSH and repaint:
        holding_one_more = Holding(holding.counts, holding.suited, holding.wilds + 1)
        straights = sequences(holding.counts, holding.wilds, FLUSH_SIZE, 1)
        return straights & playable(holding_one_more, kind, size, top, rules)
    return playable(holding, kind, size, top, rules)


@rule
def cheapest_fit(
    pool: Cards, kinds: int, top: Shape, constraint: Constraint, rules: RoundRules, uno: UnoRules
) -> Move:
    """The weakest move on `top`, of one of these kinds, that meets the constraint."""
    free = holding_of(within(pool, ~showing(constraint.banned, uno)), rules.wild)
    holding = holding_of(pool, rules.wild) if constraint.palette else free
    # A short cut: cards of one rank show a wanted colour only if that rank has it, or with help.
    shown = distinct(pool) & showing(constraint.wanted, uno)
    alike = (
        ranks_among(shown)
        if constraint.wanted and not (constraint.palette or shown & rules.wild)
        else EVERY_RANK
    )
    kinds &= kinds_to_try(holding, top, rules) & ~constraint.kinds
    best, best_tier, repaint = NO_MOVE, 0, constraint.palette and uno.palette_makes_flush
    while kinds:
        kind, kinds = lowest_bit(kinds), kinds & (kinds - 1)
        size, last, step = sizes_to_try(holding, kind, top, rules)
        while size <= last and not (is_play(best) and bomb_tier(kind, size, rules) >= best_tier):
            ranks = ranks_to_try(holding, kind, size, top, repaint, rules)
            if kind <= TRIPLE or kind == BOMB:
                ranks &= alike
            if kind == BOMB:
                ranks &= ~at_least(free.counts, size + 1)  # Where part of a bomb would do, so does all of it.
            while ranks:
                rank = weakest_of_kind(ranks, kind, rules)
                move = fit(pool, Shape(kind, rank, size), constraint, rules, uno)
                if is_play(move):
                    best, best_tier = move, bomb_tier(kind, size, rules)
                    break
                ranks ^= only(rank)
            size += step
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
        if is_play(cheapest_fit(hand.cards, EVERY_KIND, top, constraint, rules, uno)):
            return True
    return False
