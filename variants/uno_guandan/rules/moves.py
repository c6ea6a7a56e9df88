"""A move of UNO-Guandan: a Guandan play, with a reverse or the palette attached, under restrictions.

A play may show no banned colour, and must show a demanded one. A wild shows its printed red. The
palette gives one card any colour, and neither makes nor unmakes a wild. A reverse's own colour
neither breaks a ban nor meets a demand.
"""

from typing import Final, NamedTuple

from sim.bits import cards_of_suits, count_at, has_bit, only, packed, ranks_among, suits_among, window
from sim.cards import (
    BAN,
    BLACK,
    FUNCTION,
    GREEN,
    NO_CARD,
    PALETTE,
    RED,
    REVERSE,
    SUITS,
    Cards,
    card_of,
    holds,
    minus,
    one_card,
    rank_of,
)
from sim.cards.plays import NOTHING, PASS, Play, Shape
from sim.compiled import hot_rule, rule
from sim.engine.decision import (
    BAN_ACTION,
    GAME_REASONS,
    LEGAL,
    NOT_HELD,
    NOT_PLAYABLE,
    PASS_ACTION,
    PLAY_ACTION,
    Action,
    card_action,
    play_action,
)
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import SINGLE, Holding, holding_of, may_declare
from variants.uno_guandan.rules.params import UnoRules

NO_COLOUR: Final = -1
NEVER: Final = -2  # a player's answer when asked for a ban, if it need not be asked again in this round
# Why a play is illegal.
SHOWS_BANNED, MISSES_DEMAND, CANNOT_CARRY, CANNOT_DEMAND = range(GAME_REASONS, GAME_REASONS + 4)
NO_REVERSE: Final = BLACK  # no function card is black
BAN_COUNTS: Final = window(BAN + RED, GREEN) * 0xF  # their nibbles in a count of function cards


class Hand(NamedTuple):
    cards: Cards
    functions: int  # counts by their number


class Limits(NamedTuple):
    """The restrictions on a turn, each a set of colours."""

    banned: int
    demanded: int


class Move(NamedTuple):
    play: Play
    reverse: int  # its colour
    demand: int  # the colour that it demands
    painted: int  # the card under the palette
    paint: int


NO_LIMITS: Final = Limits(0, 0)
NO_MOVE: Final = Move(PASS, NO_REVERSE, NO_COLOUR, NO_CARD, NO_COLOUR)


@rule
def bare(play: Play) -> Move:
    return Move(play, NO_REVERSE, NO_COLOUR, NO_CARD, NO_COLOUR)


@rule
def reversing(move: Move, reverse: int, demand: int) -> Move:
    return Move(move.play, reverse, demand, move.painted, move.paint)


@hot_rule
def move_action(move: Move) -> Action:
    what = PLAY_ACTION if is_play(move) else PASS_ACTION
    return Action(what, move.play, NO_CARD, move.reverse, move.demand, move.painted, move.paint)


@hot_rule
def ban_action(colour: int) -> Action:
    """Return the action that bans a colour, or else that declines to ban."""
    return card_action(BAN_ACTION, FUNCTION + BAN + colour) if colour > NO_COLOUR else play_action(PASS)


@hot_rule
def move_in(action: Action) -> Move:
    return Move(action.play, action.reverse, action.demand, action.painted, action.paint)


@rule
def is_play(move: Move) -> bool:
    return move.play.shape.kind != NOTHING


@rule
def has_palette(hand: Hand) -> bool:
    return count_at(hand.functions, PALETTE) > 0


@rule
def bans_held(hand: Hand) -> int:
    """The colours in which the hand has a ban."""
    return packed(ranks_among(hand.functions >> 4 * (BAN + RED)), GREEN) << RED


@rule
def reverses_held(hand: Hand) -> int:
    return packed(ranks_among(hand.functions >> 4 * (REVERSE + RED)), SUITS - RED) << RED


@rule
def may_ban(hand: Hand) -> bool:
    return hand.functions & BAN_COUNTS != 0 and hand.cards.once != 0


@rule
def functions_spent(move: Move) -> int:
    spent = only(PALETTE) if move.painted != NO_CARD else 0
    return spent + only(REVERSE + move.reverse) if move.reverse != NO_REVERSE else spent


@rule
def showing(colours: int, uno: UnoRules) -> int:
    """The base cards whose printed colour is one of these."""
    return cards_of_suits(colours) & uno.coloured


@rule
def colours_shown(move: Move, uno: UnoRules) -> int:
    if move.painted == NO_CARD:
        return suits_among(move.play.cards.once & uno.coloured)
    return suits_among(minus(move.play.cards, one_card(move.painted)).once & uno.coloured) | 1 << move.paint


@rule
def may_carry(kind: int, uno: UnoRules) -> bool:
    """Whether a reverse or the palette may be attached to a play of this kind."""
    return kind == SINGLE or not uno.singles_only


@rule
def changes_flush(card: int, rules: RoundRules, uno: UnoRules) -> bool:
    """Whether painting this card changes the straight flushes that it fits."""
    return uno.palette_makes_flush and not has_bit(rules.wild, card)


@rule
def _painted_reading(move: Move, rules: RoundRules, uno: UnoRules) -> Holding:
    reading = holding_of(move.play.cards, rules.wild)
    if move.painted == NO_CARD or not changes_flush(move.painted, rules, uno):
        return reading
    others = minus(move.play.cards, one_card(move.painted)).once & ~rules.wild
    return Holding(reading.counts, others | 1 << card_of(rank_of(move.painted), move.paint), reading.wilds)


@rule
def _check_attached(move: Move, hand: Hand, shown: int, uno: UnoRules) -> int:
    if move.painted != NO_CARD and not (has_palette(hand) and has_bit(move.play.cards.once, move.painted)):
        return NOT_HELD
    if move.reverse != NO_REVERSE and not has_bit(reverses_held(hand), move.reverse):
        return NOT_HELD
    if not may_carry(move.play.shape.kind, uno):
        return CANNOT_CARRY
    may_demand = shown if uno.carrier_demands else 1 << move.reverse
    return LEGAL if move.reverse == NO_REVERSE or has_bit(may_demand, move.demand) else CANNOT_DEMAND


@hot_rule
def check_move(move: Move, hand: Hand, top: Shape, limits: Limits, rules: RoundRules, uno: UnoRules) -> int:
    """Return `LEGAL`, or the reason why this play is not."""
    if not holds(hand.cards, move.play.cards):
        return NOT_HELD
    shown = colours_shown(move, uno)
    if shown & limits.banned:
        return SHOWS_BANNED
    if limits.demanded & ~shown:
        return MISSES_DEMAND
    reason = _check_attached(move, hand, shown, uno) if functions_spent(move) else LEGAL
    if reason != LEGAL:
        return reason
    return LEGAL if may_declare(move.play, _painted_reading(move, rules, uno), top, rules) else NOT_PLAYABLE
