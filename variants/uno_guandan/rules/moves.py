"""A move of UNO-Guandan: a Guandan play or a pass, with any function cards, under restrictions.

A play may show no banned colour and be of no banned kind, and it must show a demanded colour. A wild
shows its printed red. A card that paints gives one base card any colour, and neither makes nor unmakes
a wild. A function card's own colour neither breaks a ban nor meets a demand.
"""

from typing import Final, NamedTuple

from sim.bits import (
    bit_count,
    cards_of_suits,
    has_bit,
    highest_bit,
    lowest_bit,
    suits_among,
)
from sim.cards import (
    FUNCTION,
    NO_CARD,
    Cards,
    card_of,
    distinct,
    holds,
    minus,
    one_card,
    rank_of,
)
from sim.cards.plays import NOTHING, PASS, Play, Shape
from sim.compiled import hot_rule, rare_rule, rule
from sim.minds import PLAIN_SUIT_ORDER, first_suit
from sim.players.decision import (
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
from variants.uno_guandan.rules.cards import NO_COLOUR, CardTable
from variants.uno_guandan.rules.params import UnoRules

NEVER: Final = (
    -2
)  # a player's answer when asked for a card before a turn, if it need not be asked again in this round
# Why a play is illegal.
SHOWS_BANNED, MISSES_DEMAND, CANNOT_CARRY, CANNOT_DEMAND, BANNED_KIND, CANNOT_ATTACH = range(
    GAME_REASONS, GAME_REASONS + 6
)


class Hand(NamedTuple):
    cards: Cards
    functions: int  # see `sim.cards.functions`


class Limits(NamedTuple):
    """The restrictions on a turn: two sets of colours, and a set of banned kinds."""

    banned: int
    demanded: int
    kinds: int


class Move(NamedTuple):
    play: Play
    attached: int  # the function cards that go with the play or the pass
    demand: int  # the colour that they demand
    painted: int  # the base card that one of them paints
    paint: int


NO_LIMITS: Final = Limits(0, 0, 0)
NO_MOVE: Final = Move(PASS, 0, NO_COLOUR, NO_CARD, NO_COLOUR)


@rule
def bare(play: Play) -> Move:
    return Move(play, 0, NO_COLOUR, NO_CARD, NO_COLOUR)


@hot_rule
def move_action(move: Move) -> Action:
    what = PLAY_ACTION if is_play(move) else PASS_ACTION
    return Action(what, move.play, NO_CARD, move.attached, move.demand, move.painted, move.paint)


@hot_rule
def early_action(number: int) -> Action:
    """Return the action that plays this card before a turn, or else that declines to play any."""
    return card_action(BAN_ACTION, FUNCTION + number) if number >= 0 else play_action(PASS)


@rule
def is_limited(limits: Limits) -> bool:
    return limits.banned | limits.demanded | limits.kinds != 0


@hot_rule
def move_in(action: Action) -> Move:
    return Move(action.play, action.attached, action.demand, action.painted, action.paint)


@rule
def is_play(move: Move) -> bool:
    return move.play.shape.kind != NOTHING


@rule
def can_paint(hand: Hand, uno: UnoRules) -> bool:
    return hand.functions & uno.paints != 0


@rule
def showing(colours: int, uno: UnoRules) -> int:
    """The base cards whose printed colour is one of these."""
    return cards_of_suits(colours) & uno.coloured


@rule
def colours_shown(move: Move, uno: UnoRules) -> int:
    if move.painted == NO_CARD:
        return suits_among(distinct(move.play.cards) & uno.coloured)
    return (
        suits_among(distinct(minus(move.play.cards, one_card(move.painted))) & uno.coloured) | 1 << move.paint
    )


@rule
def may_carry(kind: int, uno: UnoRules) -> bool:
    """Whether function cards may be attached to a play of this kind."""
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
    others = distinct(minus(move.play.cards, one_card(move.painted))) & ~rules.wild
    return Holding(reading.counts, others | 1 << card_of(rank_of(move.painted), move.paint), reading.wilds)


@rule
def demandable(move: Move, cards: CardTable, uno: UnoRules) -> int:
    """Return the colours that a move's cards may demand. Of several such cards, the last decides."""
    if uno.carrier_demands and is_play(move):
        return colours_shown(move, uno)
    return 1 << cards.details[highest_bit(move.attached & cards.demands)].colour


@rare_rule
def attaching(move: Move, more: int, cards: CardTable, uno: UnoRules, suit_order: int) -> Move:
    """Return the move with more cards and a demand to suit them, or as it was if they can demand nothing."""
    added = Move(move.play, move.attached | more, move.demand, move.painted, move.paint)
    if not more & cards.demands:
        return added
    colours = demandable(added, cards, uno)
    return demanding(added, first_suit(colours, suit_order)) if colours else move


@rule
def demanding(move: Move, colour: int) -> Move:
    return Move(move.play, move.attached, colour, move.painted, move.paint)


@hot_rule
def with_painter(move: Move, hand: Hand, cards: CardTable, uno: UnoRules) -> Move:
    """If a move has a painted card, attach the first of the hand's cards that paint."""
    if move.painted == NO_CARD or move.attached & uno.paints:
        return move
    return attaching(move, 1 << lowest_bit(hand.functions & uno.paints), cards, uno, PLAIN_SUIT_ORDER)


@rare_rule
def _check_attached(move: Move, hand: Hand, cards: CardTable, uno: UnoRules) -> int:
    attached, is_painted = move.attached, move.painted != NO_CARD
    if attached & ~hand.functions or (is_painted and not has_bit(distinct(move.play.cards), move.painted)):
        return NOT_HELD
    if attached & ~cards.with_play or bit_count(attached & cards.paints) != is_painted:
        return CANNOT_ATTACH
    while attached:
        number = lowest_bit(attached)
        if attached & cards.details[number].of_row != 1 << number:
            return CANNOT_ATTACH
        attached &= attached - 1
    if not may_carry(move.play.shape.kind, uno):
        return CANNOT_CARRY
    if move.attached & cards.demands and not (
        move.demand >= 0 and has_bit(demandable(move, cards, uno), move.demand)
    ):
        return CANNOT_DEMAND
    return LEGAL


@hot_rule
def check_move(
    move: Move, hand: Hand, top: Shape, limits: Limits, cards: CardTable, rules: RoundRules, uno: UnoRules
) -> int:
    """Return `LEGAL`, or the reason why this play is not."""
    if not holds(hand.cards, move.play.cards):
        return NOT_HELD
    shown = colours_shown(move, uno)
    if shown & limits.banned:
        return SHOWS_BANNED
    if limits.demanded & ~shown:
        return MISSES_DEMAND
    has_functions = move.attached != 0 or move.painted != NO_CARD
    reason = _check_attached(move, hand, cards, uno) if has_functions else LEGAL
    if reason != LEGAL:
        return reason
    if not may_declare(move.play, _painted_reading(move, rules, uno), top, rules):
        return NOT_PLAYABLE
    return BANNED_KIND if has_bit(limits.kinds, move.play.shape.kind) else LEGAL
