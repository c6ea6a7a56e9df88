"""The greedy player: Guandan's, with a purpose for each effect of a function card.

- A card played before a turn guards its own play against the opponent who moves next, or hinders an
  opponent who is nearly out. A ban names the colour of which it holds least.
- A card with no effect stays in hand to make it look longer, unless every card must be shed: then it
  is played at once, and the others that go before a turn are played before the last play.
- A reverse with a demand goes on a play when an opponent must then answer it, or yield the lead to this side.
- A card that paints is spent when nothing else answers: on a banned card, a demand or a straight flush.
- Any other card goes with a play or a pass when it falls on an opponent, and either of them is nearly out.
"""

from typing import Final

from sim.bits import has_bit, lowest_bit
from sim.cards import NO_CARD, distinct, size_of, within
from sim.cards.plays import NOTHING, Shape
from sim.compiled import hot_rule, rare_rule, rule
from sim.minds import first_suit
from variants.guandan.players import greedy
from variants.guandan.rules.legal import PLAIN_KINDS
from variants.guandan.rules.params import RoundRules, rivals_of, team_of
from variants.guandan.rules.plays import BOMB_KINDS, SINGLE, STRAIGHT_FLUSH, flush_tops, holding_of, is_bomb
from variants.guandan.rules.round import PublicState, partner_has_top, seat_after, top_of
from variants.uno_guandan.players.effects import Aim, aim_before_turn, aim_with_move, reverse_gain
from variants.uno_guandan.rules.cards import NO_COLOUR, CardTable, colours_among, first_function
from variants.uno_guandan.rules.moves import (
    NEVER,
    NO_MOVE,
    Hand,
    Limits,
    Move,
    attaching,
    bare,
    can_paint,
    is_play,
    may_carry,
    showing,
    with_painter,
)
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.selection import Constraint, cheapest_fit, constraint_of
from variants.uno_guandan.rules.state import UnoPublicState, limits_of

NEARLY_OUT: Final = 6  # cards: one play may take them all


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
def card_to_shed(hand: Hand, cards: CardTable, uno: UnoRules, suit_order: int) -> int:
    """Where every card must be shed, return one to play before a turn: a blank, or any near the end."""
    held = hand.functions & cards.before_turn if uno.must_shed_all else 0
    if held & cards.blanks:
        return lowest_bit(held & cards.blanks)
    return first_function(held, cards, suit_order) if held and size_of(hand.cards) <= NEARLY_OUT else NO_CARD


@rare_rule
def _has_purpose(number: int, owner: int, aim: Aim, table: UnoPublicState) -> bool:
    """Say whether a card would hinder an opponent, or else turn the order of play to this side's gain."""
    cards, details = table.cards, table.cards.details[number]
    if has_bit(cards.colour_bans | cards.kind_bans | cards.demands | cards.skips | cards.draws, number):
        bans_answer = details.banned_kinds != 0 and (
            aim.top_kind == NOTHING
            or has_bit(details.banned_kinds, aim.top_kind)
            or details.banned_kinds & BOMB_KINDS != 0
        )
        can_draw = details.draw > 0 and distinct(table.drawable) != 0
        is_felt = has_bit(cards.colour_bans | cards.demands | cards.skips, number) or bans_answer or can_draw
        return is_felt and team_of(aim.victim) != team_of(owner)
    return has_bit(cards.reverses, number) and reverse_gain(table, owner, table.seat, aim.direction) > 0


@hot_rule
def ready_to_ban(table: UnoPublicState) -> int:
    """The seats, a bit each, that would ban now if they could. Bitwise, since there are seldom any."""
    guards = (table.last_mover == table.maker) & (table.top.kind >= SINGLE) & (not is_bomb(table.top.kind))
    seats = guards << table.maker | table.seats_in * (table.sizes[table.seat] <= NEARLY_OUT)
    return (seats & rivals_of(table.seat)) * (table.banned | table.banned_kinds | table.skips == 0)


@hot_rule
def choose_early(seat: int, hand: Hand, table: UnoPublicState, uno: UnoRules, suit_order: int) -> int:
    """Return the number of a card to play before this turn, `NO_CARD` or `NEVER`."""
    cards = table.cards
    held = hand.functions & cards.before_turn & ~cards.blanks
    if uno.must_shed_all:
        spare = card_to_shed(hand, cards, uno, suit_order)
        if spare != NO_CARD and team_of(table.seat) != team_of(seat):
            return spare
    elif not held:
        return NEVER
    if not (held and has_bit(ready_to_ban(table), seat)):
        return NO_CARD
    if held & cards.colour_bans:
        colour = scarcest(colours_among(held & cards.colour_bans, cards), hand, uno, suit_order)
        return lowest_bit(held & cards.colour_bans & cards.of_colour[colour])
    held &= ~cards.demands if table.demanded else -1
    while held:
        number = first_function(held, cards, suit_order)
        if _has_purpose(number, seat, aim_before_turn(table, 1 << number, 0), table):
            return number
        held ^= 1 << number
    return NO_CARD


@rule
def cheapest_answer(hand: Hand, top: Shape, constraint: Constraint, rules: RoundRules, uno: UnoRules) -> Move:
    """The cheapest move that meets the constraint and breaks no bomb."""
    flushes = 1 << STRAIGHT_FLUSH
    for pool, kinds in (
        (greedy.loose_cards(hand.cards, rules, constraint.suit_order), PLAIN_KINDS),
        (hand.cards, ~PLAIN_KINDS & ~flushes),
        (greedy.outside_rank_bombs(hand.cards, rules), flushes),
    ):
        move = cheapest_fit(pool, kinds, top, constraint, rules, uno)
        if is_play(move):
            return move
    return NO_MOVE


@hot_rule
def other_cards(move: Move, hand: Hand, cards: CardTable, uno: UnoRules) -> int:
    """Return the hand's cards that might go with this move, but for those that paint or press."""
    if not is_play(move):
        return hand.functions & cards.as_turn
    others = hand.functions & cards.with_play & cards.others
    return others if may_carry(move.play.shape.kind, uno) else 0


@rare_rule
def _with_others(move: Move, hand: Hand, table: UnoPublicState, uno: UnoRules, suit_order: int) -> Move:
    others = other_cards(move, hand, table.cards, uno)
    is_late = size_of(hand.cards) - move.play.shape.size <= NEARLY_OUT
    while others:
        number = first_function(others, table.cards, suit_order)
        others &= ~table.cards.details[number].of_row
        added = attaching(move, 1 << number, table.cards, uno, suit_order)
        aim = aim_with_move(table, added, 0)
        is_due = is_late or table.sizes[aim.victim] <= NEARLY_OUT
        if (is_due and _has_purpose(number, table.seat, aim, table)) or (is_late and uno.must_shed_all):
            move = added
            if not is_play(move) or has_bit(table.cards.reverses | table.cards.skips, number):
                break
    return move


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
def choose(hand: Hand, table: UnoPublicState, rules: RoundRules, uno: UnoRules, suit_order: int) -> Move:
    top, limits, cards, move = top_of(table), limits_of(table), table.cards, NO_MOVE
    if limits.demanded or not partner_has_top(table):
        if limits.demanded | limits.kinds:
            move = cheapest_answer(hand, top, constraint_of(limits, False, suit_order), rules, uno)
        else:
            move = bare(greedy.choose(hand.cards, ~showing(limits.banned, uno), table, rules, suit_order))
        if not is_play(move) and can_paint(hand, uno) and palette_might_help(hand, limits, rules):
            move = cheapest_answer(hand, top, constraint_of(limits, True, suit_order), rules, uno)
            move = with_painter(move, hand, cards, uno)
    if is_play(move) and hand.functions & cards.pressing:
        kind = move.play.shape.kind
        if not is_bomb(kind) and reverse_gains(table) and may_carry(kind, uno):
            number = first_function(hand.functions & cards.pressing, cards, suit_order)
            return attaching(move, 1 << number, cards, uno, suit_order)
    return _with_others(move, hand, table, uno, suit_order) if hand.functions & cards.others else move
