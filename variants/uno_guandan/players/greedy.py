"""The greedy player: Guandan's, with a purpose for each function card.

- A ban guards its own play against the opponent who moves next, or hinders an opponent who is
  nearly out. It names the colour of which it holds least.
- A green ban stays in hand to make it look longer, unless every card must be shed.
- A reverse goes on a play when an opponent must then answer it, or yield the lead to this side.
- The palette is spent when nothing else answers: on a banned card, a demand or a straight flush.
"""

from typing import Final

from sim.bits import has_bit
from sim.cards import GREEN, size_of, within
from sim.compiled import hot_rule, rule
from sim.minds import first_suit
from sim.shapes import NOTHING, Shape
from variants.guandan.listing import PLAIN_FORMS
from variants.guandan.players import greedy
from variants.guandan.plays import STRAIGHT_FLUSH, is_bomb
from variants.guandan.round import Table, partner_has_top, seat_after, top_of
from variants.guandan.rules import Terms, team_of
from variants.uno_guandan.fitting import Wish, cheapest_fit
from variants.uno_guandan.moves import (
    NO_COLOUR,
    NO_MOVE,
    Hand,
    Limits,
    Move,
    bans_held,
    bare,
    colours_shown,
    has_palette,
    is_play,
    may_carry,
    reverses_held,
    reversing,
    showing,
)
from variants.uno_guandan.round import Restrictions
from variants.uno_guandan.rules import Rules

NEARLY_OUT: Final = 6  # cards: one play may take them all


@rule
def scarcest(colours: int, hand: Hand, rules: Rules, suit_order: int) -> int:
    """The one of these colours of which the hand holds least."""
    best, least = NO_COLOUR, 0
    while colours:
        colour = first_suit(colours, suit_order)
        held = size_of(within(hand.cards, showing(1 << colour, rules)))
        if best == NO_COLOUR or held < least:
            best, least = colour, held
        colours ^= 1 << colour
    return best


@rule
def bans_to_shed(hand: Hand, rules: Rules) -> int:
    """Where every card must be shed: the green ones at once, and all before the last play."""
    if not rules.must_shed_all:
        return 0
    return bans_held(hand) if size_of(hand.cards) <= NEARLY_OUT else bans_held(hand) & 1 << GREEN


@hot_rule
def choose_ban(
    seat: int, hand: Hand, table: Table, public: Restrictions, rules: Rules, suit_order: int
) -> int:
    if team_of(table.seat) == team_of(seat):
        return NO_COLOUR
    spare = bans_to_shed(hand, rules)
    if spare:
        return GREEN if has_bit(spare, GREEN) else first_suit(spare, suit_order)
    just_played = public.last_mover == seat and table.maker == seat and table.top.kind != NOTHING
    guards = just_played and not is_bomb(table.top.kind)
    if public.banned or not (guards or table.sizes[table.seat] <= NEARLY_OUT):
        return NO_COLOUR
    return scarcest(bans_held(hand) & ~(1 << GREEN), hand, rules, suit_order)


@rule
def cheapest_answer(hand: Hand, top: Shape, wish: Wish, terms: Terms, rules: Rules) -> Move:
    """The cheapest move that meets the wish and breaks no bomb."""
    flushes = 1 << STRAIGHT_FLUSH
    for pool, forms in (
        (greedy.loose_cards(hand.cards, terms.wild, wish.suit_order), PLAIN_FORMS),
        (hand.cards, ~PLAIN_FORMS & ~flushes),
        (greedy.outside_rank_bombs(hand.cards, terms.wild), flushes),
    ):
        move = cheapest_fit(pool, forms, top, wish, terms, rules)
        if is_play(move):
            return move
    return NO_MOVE


@rule
def with_reverse(move: Move, hand: Hand, rules: Rules, suit_order: int) -> Move:
    """The move with one of the hand's reverses attached, if that is allowed."""
    reverses = reverses_held(hand)
    if not reverses or not may_carry(move.play.shape.kind, rules):
        return move
    reverse = first_suit(reverses, suit_order)
    demands = colours_shown(move, rules) if rules.carrier_demands else 1 << reverse
    return reversing(move, reverse, first_suit(demands, suit_order)) if demands else move


@rule
def reverse_gains(table: Table) -> bool:
    """Whether a reverse would fall on an opponent, whose yield would give this side the lead."""
    pressed = seat_after(table, table.seat, -table.direction)
    gainer = seat_after(table, pressed, -table.direction)
    return team_of(pressed) != team_of(table.seat) and team_of(gainer) == team_of(table.seat)


@hot_rule
def choose(hand: Hand, table: Table, limits: Limits, terms: Terms, rules: Rules, suit_order: int) -> Move:
    top = top_of(table)
    if limits.demanded:
        move = cheapest_answer(
            hand, top, Wish(limits.banned, limits.demanded, False, suit_order), terms, rules
        )
    elif partner_has_top(table):
        return NO_MOVE
    else:
        move = bare(greedy.choose(hand.cards, ~showing(limits.banned, rules), table, terms, suit_order))
    if not is_play(move) and has_palette(hand):
        wish = Wish(limits.banned, limits.demanded, True, suit_order)
        move = cheapest_answer(hand, top, wish, terms, rules)
        if not is_play(move) and top.kind == NOTHING:  # It must lead, even out of a bomb.
            move = cheapest_fit(hand.cards, PLAIN_FORMS, top, wish, terms, rules)
    if is_play(move) and reverses_held(hand) and not is_bomb(move.play.shape.kind) and reverse_gains(table):
        return with_reverse(move, hand, rules, suit_order)
    return move
