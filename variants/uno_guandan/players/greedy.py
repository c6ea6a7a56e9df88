"""The greedy player: Guandan's, with a purpose for each function card.

- A ban guards its own play against the opponent who moves next, or hinders an opponent who is
  nearly out. It names the colour of which it holds least.
- A green ban stays in hand to make it look longer, unless every card must be shed: then it
  is played at once, and the other bans before the last play.
- A reverse goes on a play when an opponent must then answer it, or yield the lead to this side.
- The palette is spent when nothing else answers: on a banned card, a demand or a straight flush.
"""

from typing import Final

from sim.bits import NIBBLE, cards_of_ranks, has_bit, only
from sim.cards import BAN, GREEN, size_of, within
from sim.cards.plays import Shape
from sim.compiled import hot_rule, rule
from sim.players.state import first_suit
from variants.guandan.players import greedy
from variants.guandan.rules.legal import PLAIN_FORMS
from variants.guandan.rules.params import RoundRules, rivals_of, team_of
from variants.guandan.rules.plays import BOMB, SINGLE, STRAIGHT_FLUSH, flush_tops, holding_of, is_bomb
from variants.guandan.rules.round import PublicState, partner_has_top, seat_after, top_of
from variants.uno_guandan.rules.moves import (
    BAN_COUNTS,
    NEVER,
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
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.round import UnoPublicState
from variants.uno_guandan.rules.selection import ColourConstraint, cheapest_fit

NEARLY_OUT: Final = 6  # cards: one play may take them all
_GREEN_BANS: Final = cards_of_ranks(only(BAN + GREEN))


@rule
def scarcest(colours: int, hand: Hand, uno: UnoRules, suit_order: int) -> int:
    """The one of these colours of which the hand holds least."""
    best, least = NO_COLOUR, 0
    while colours:
        colour = first_suit(colours, suit_order)
        held = size_of(within(hand.cards, showing(1 << colour, uno)))
        if best == NO_COLOUR or held < least:
            best, least = colour, held
        colours ^= 1 << colour
    return best


@rule
def ban_to_shed(hand: Hand, uno: UnoRules, suit_order: int) -> int:
    """Where every card must be shed: a green ban at once, and the others before the last play."""
    if uno.must_shed_all and has_bit(bans_held(hand), GREEN):
        return GREEN
    is_due = uno.must_shed_all and bans_held(hand) != 0 and size_of(hand.cards) <= NEARLY_OUT
    return first_suit(bans_held(hand), suit_order) if is_due else NO_COLOUR


@hot_rule
def ready_to_ban(table: UnoPublicState) -> int:
    """The seats, a bit each, that would ban now if they could. Bitwise, since there are seldom any."""
    guards = (table.last_mover == table.maker) & (table.top.kind >= SINGLE) & (table.top.kind < BOMB)
    seats = guards << table.maker | NIBBLE * (table.sizes[table.seat] <= NEARLY_OUT)
    return (seats & rivals_of(table.seat)) * (table.banned == 0)


@hot_rule
def choose_ban(seat: int, hand: Hand, table: UnoPublicState, uno: UnoRules, suit_order: int) -> int:
    if uno.must_shed_all:
        spare = ban_to_shed(hand, uno, suit_order)
        if spare != NO_COLOUR and team_of(table.seat) != team_of(seat):
            return spare
    elif not hand.functions & BAN_COUNTS & ~_GREEN_BANS:
        return NEVER
    if table.banned:
        return NO_COLOUR
    if has_bit(ready_to_ban(table), seat):
        return scarcest(bans_held(hand) & ~(1 << GREEN), hand, uno, suit_order)
    return NO_COLOUR


@rule
def cheapest_answer(
    hand: Hand, top: Shape, constraint: ColourConstraint, rules: RoundRules, uno: UnoRules
) -> Move:
    """The cheapest move that meets the wish and breaks no bomb."""
    flushes = 1 << STRAIGHT_FLUSH
    for pool, forms in (
        (greedy.loose_cards(hand.cards, rules, constraint.suit_order), PLAIN_FORMS),
        (hand.cards, ~PLAIN_FORMS & ~flushes),
        (greedy.outside_rank_bombs(hand.cards, rules), flushes),
    ):
        move = cheapest_fit(pool, forms, top, constraint, rules, uno)
        if is_play(move):
            return move
    return NO_MOVE


@rule
def with_reverse(move: Move, hand: Hand, uno: UnoRules, suit_order: int) -> Move:
    """The move with one of the hand's reverses attached, if that is allowed."""
    reverses = reverses_held(hand)
    if not reverses or not may_carry(move.play.shape.kind, uno):
        return move
    reverse = first_suit(reverses, suit_order)
    demands = colours_shown(move, uno) if uno.carrier_demands else 1 << reverse
    return reversing(move, reverse, first_suit(demands, suit_order)) if demands else move


@rule
def reverse_gains(table: PublicState) -> bool:
    """Whether a reverse would fall on an opponent, whose yield would give this side the lead."""
    pressed = seat_after(table, table.seat, -table.direction)
    gainer = seat_after(table, pressed, -table.direction)
    return team_of(pressed) != team_of(table.seat) and team_of(gainer) == team_of(table.seat)


@rule
def palette_might_help(hand: Hand, limits: Limits, rules: RoundRules) -> bool:
    """With no restriction it can only complete a straight flush."""
    holding = holding_of(greedy.outside_rank_bombs(hand.cards, rules), rules.wild)
    return limits.banned | limits.demanded | flush_tops(holding.suited, holding.wilds + 1) != 0


@hot_rule
def choose(
    hand: Hand, table: PublicState, limits: Limits, rules: RoundRules, uno: UnoRules, suit_order: int
) -> Move:
    top = top_of(table)
    if limits.demanded:
        move = cheapest_answer(
            hand, top, ColourConstraint(limits.banned, limits.demanded, False, suit_order), rules, uno
        )
    elif partner_has_top(table):
        return NO_MOVE
    else:
        move = bare(greedy.choose(hand.cards, ~showing(limits.banned, uno), table, rules, suit_order))
    if not is_play(move) and has_palette(hand) and palette_might_help(hand, limits, rules):
        constraint = ColourConstraint(limits.banned, limits.demanded, True, suit_order)
        move = cheapest_answer(hand, top, constraint, rules, uno)
    if is_play(move) and reverses_held(hand) and not is_bomb(move.play.shape.kind) and reverse_gains(table):
        return with_reverse(move, hand, uno, suit_order)
    return move
