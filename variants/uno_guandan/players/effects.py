"""What a function card would do to the seats that move next, judged from its effects alone."""

from typing import NamedTuple

from sim.bits import bit_count, has_bit
from sim.cards import cards_in, size_of
from sim.cards.plays import NOTHING
from sim.compiled import rare_rule
from sim.compiled.kernel import rule
from sim.players.probability import SURE, times
from variants.guandan.players.evaluation import MOST_PADDING
from variants.guandan.players.planner import closeness
from variants.guandan.rules.params import team_of
from variants.guandan.rules.plays import BOMB_KINDS, SINGLE
from variants.guandan.rules.round import is_in, next_partner, seat_after
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules.moves import Hand, Move, is_play
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.round import direction_after
from variants.uno_guandan.rules.state import UnoPublicState, counts_functions


class Aim(NamedTuple):
    """How things will stand when a card takes effect."""

    victim: int  # the seat whose turn it then is
    direction: int
    top_kind: int  # of the play that it must beat
    maker: int
    hold: int  # the chance that the maker's opponents have no answer in kind


@rule
def padding_of(hand: Hand, table: UnoPublicState, uno: UnoRules) -> int:
    """Return how many function cards to expect among each other hand's `sizes`, in quarters."""
    hidden = bit_count(table.unspent) - bit_count(hand.functions)
    quarters = 4 * hidden // (table.seats - 1)
    if table.undealt:  # Many of them are out of play.
        held = max(1, table.sizes[table.seat]) * (table.seats - 1)
        quarters = quarters * held // (held + table.undealt)
    return min(MOST_PADDING, quarters) if counts_functions(uno) else 0


@rule
def aim_before_turn(table: UnoPublicState, cards: int, hold: int) -> Aim:
    return Aim(table.seat, direction_after(table, cards), table.top.kind, table.maker, hold)


@rule
def aim_with_move(table: UnoPublicState, move: Move, hold: int) -> Aim:
    """`hold` is that of the move's play or, for a pass, of the play on the table."""
    direction, maker = direction_after(table, move.attached), table.maker
    following = seat_after(table, table.seat, direction)
    if is_play(move):
        return Aim(following, direction, move.play.shape.kind, table.seat, hold)
    if table.seats_in & ~(table.done | 1 << table.seat):
        return Aim(following, direction, table.top.kind, maker, hold)
    return Aim(maker if is_in(table, maker) else next_partner(table, maker), direction, NOTHING, maker, 0)


@rule
def _side(seat: int, owner: int) -> int:
    return 1 if team_of(seat) == team_of(owner) else -1


@rule
def reverse_gain(table: UnoPublicState, owner: int, after: int, direction: int) -> int:
    """Return how much better it is that play goes on from a seat in this direction than in the other.

    A seat that is nearly out gains most from moving early in a trick, while the table is low.
    """
    now, otherwise = seat_after(table, after, direction), seat_after(table, after, -direction)
    gain = _side(now, owner) * closeness(table.sizes[now])
    return gain - _side(otherwise, owner) * closeness(table.sizes[otherwise])


@rule
def _hindrance(owner: int, aim: Aim, near: int, table: UnoPublicState, weights: Weights) -> int:
    """Return what it is worth if an opponent cannot play on its turn, though the table stays as it is."""
    threat = times(weights.hinder_threat, near)
    if aim.top_kind == NOTHING:
        return (weights.lead_taken + threat) * (
            _side(seat_after(table, aim.victim, aim.direction), owner) > 0
        )
    if _side(aim.maker, owner) < 0:
        return threat // 4
    # It matters most for a play that one opponent might answer, but not both.
    return times(weights.hinder_guard, times(4 * aim.hold, SURE - aim.hold)) + times(threat, SURE - aim.hold)


@rule
def _forced_yield(owner: int, aim: Aim, near: int, table: UnoPublicState, weights: Weights) -> int:
    """Return what it is worth if an opponent yields, which gives the lead to the seat after it."""
    gain = weights.lead_taken + times(weights.hinder_threat, near)
    if _side(seat_after(table, aim.victim, aim.direction), owner) < 0:
        return -gain
    is_ours = aim.top_kind != NOTHING and _side(aim.maker, owner) > 0
    return times(gain, SURE - 2 * aim.hold if is_ours else SURE)


@rare_rule
def effects_worth(
    number: int, owner: int, aim: Aim, padding: int, table: UnoPublicState, weights: Weights
) -> int:
    """Return what a card's ban, draw, skip and demand would gain for its owner, in the planner's points."""
    cards, details = table.cards, table.cards.details[number]
    if _side(aim.victim, owner) > 0:
        return 0 if has_bit(cards.blanks, number) else -weights.lead_taken
    size = max(1, table.sizes[aim.victim] - padding // 4)
    near, team = closeness(size), team_of(aim.victim)
    hindrance, forced = (
        _hindrance(owner, aim, near, table, weights),
        _forced_yield(owner, aim, near, table, weights),
    )
    worth = min(details.draw, size_of(cards_in(table.drawable))) * (
        weights.draw_card + times(weights.draw_threat, near)
    )
    kinds = details.banned_kinds & ~table.kinds_for[team]
    if kinds & (1 << SINGLE if aim.top_kind == NOTHING else 1 << aim.top_kind):
        worth += hindrance // 2 if aim.top_kind == NOTHING else hindrance
    elif kinds and (aim.top_kind == NOTHING or (kinds & BOMB_KINDS and _side(aim.maker, owner) > 0)):
        worth += times(weights.hinder_threat, near) // 3
    if has_bit(cards.colour_bans, number) and not has_bit(table.banned_for[team], details.colour):
        worth += forced // (2 + size) + times(weights.hinder_threat, near) // 4
    if has_bit(cards.skips, number):
        worth += 0 if table.skips else hindrance
    elif has_bit(cards.demands, number) and not (
        table.skips or (table.demanded and aim.victim == table.seat)
    ):
        worth += forced // (1 + size) if aim.top_kind == NOTHING else forced * 2 // 3
    return worth
