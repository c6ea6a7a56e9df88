"""What the planner plays before a turn: a ban that may block an opponent, or any other hindrance."""

from typing import Final

from sim.bits import bit_count, cards_of_ranks, has_bit
from sim.cards import NO_CARD, NO_CARDS, SUITS, size_of, within
from sim.cards.plays import NOTHING, ShapeSlot
from sim.cards.ranks import stronger_ranks
from sim.compiled import hot_rule, rare_rule, rule
from sim.players.probability import NAT, SURE, survival, times
from variants.guandan.players.evaluation import unseen_cards
from variants.guandan.players.planner import closeness
from variants.guandan.rules.params import team_of
from variants.guandan.rules.plays import FULL_HOUSE, SINGLE
from variants.guandan.rules.round import seat_after
from variants.uno_guandan.players.effects import aim_before_turn, effects_worth, padding_of, reverse_gain
from variants.uno_guandan.players.greedy import card_to_shed
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules.cards import CardTable, first_function
from variants.uno_guandan.rules.moves import NEVER, Hand, showing
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.state import UnoPublicState

_CARDS_A_PLAY: Final = 3  # roughly


@rule
def chance_of_none(cards: int, size: int, unseen: int) -> int:
    """That a hand of this size, from so many unseen cards, has none of so many."""
    return survival(cards * size * NAT // max(1, unseen - (size + cards) // 2))


@rule
def rough_hold(top: ShapeSlot, level: int) -> int:
    """The chance that a play of several cards gets no answer in kind, from its rank alone."""
    if top.kind > FULL_HOUSE:
        return SURE * 3 // 4
    return SURE >> min(bit_count(stronger_ranks(top.rank, level)) // 3, 3)


@rule
def is_patient(weights: Weights, cards: CardTable, uno: UnoRules) -> bool:
    """Whether nothing can make up for spending a ban on a seat that is far from out."""
    if cards.before_turn & (cards.bind_opponents | ~(cards.plain_bans | cards.blanks)):
        return False
    least_cost = min(weights.ban_wasted, weights.ban_spoils, weights.ban_self)
    if least_cost < 0 or uno.any_pass_yields or uno.must_shed_all:
        return False
    return max(weights.ban_runner, 0) + max(weights.revealed, 0) <= weights.ban_keep


@hot_rule
def is_far_from_out(table: UnoPublicState, uno: UnoRules) -> bool:
    """Whether the seat to move is, whoever guesses at its function cards."""
    return closeness(table.sizes[table.seat] - padding_of(Hand(NO_CARDS, 0), table, uno) // 4) == 0


@rule
def _best_ban(
    held: int,
    seat: int,
    hand: Hand,
    table: UnoPublicState,
    uno: UnoRules,
    weights: Weights,
    suit_order: int,
) -> int:
    mover, top, own = table.seat, table.top, size_of(hand.cards)
    size = max(1, table.sizes[mover] - padding_of(hand, table, uno) // 4)
    unseen = unseen_cards(hand.cards, table)
    answers = within(unseen, ~table.clues[mover].barred & ~showing(table.banned, uno))
    if top.kind == SINGLE:
        answers = within(answers, cards_of_ranks(stronger_ranks(top.rank, table.level)))
    total, best, highest = size_of(unseen), NO_CARD, 0
    has_none = chance_of_none(size_of(answers), size, total)
    stake = times(weights.ban_threat, closeness(size)) - weights.ban_keep
    if top.kind != NOTHING:
        holds = has_none if top.kind == SINGLE else rough_hold(top, table.level)
        if team_of(table.maker) == team_of(seat):
            stake -= times(weights.ban_wasted + weights.ban_spoils, holds)
        else:
            # Where any pass yields, a ban takes the lead from just the plays that would have held.
            stake += times(weights.ban_wasted, holds) * (1 if uno.any_pass_yields else -1)
            stake += times(weights.ban_runner, closeness(table.sizes[table.maker]))
    while held:
        number = first_function(held, table.cards, suit_order)
        colour = table.cards.details[number].colour
        of_colour, score = showing(1 << colour, uno), stake
        if not has_bit(table.cards.bind_opponents, number):
            score -= weights.ban_self * size_of(within(hand.cards, of_colour)) // own
        score += weights.revealed * has_bit(table.yielded_to_ban[mover], colour)
        if top.kind <= SINGLE:
            blocked = chance_of_none(size_of(within(answers, ~of_colour)), size, total) - has_none
            score += times(times(weights.ban_block, closeness(size)), blocked)
        if score > highest:
            best, highest = number, score
        held ^= 1 << number
    return best


@rare_rule
def _best_other(
    held: int, seat: int, hand: Hand, table: UnoPublicState, uno: UnoRules, weights: Weights, suit_order: int
) -> int:
    hold = rough_hold(table.top, table.level) if table.top.kind != NOTHING else 0
    best, highest = NO_CARD, weights.effect_keep * ((size_of(hand.cards) - 1) // _CARDS_A_PLAY)
    while held:
        number = first_function(held, table.cards, suit_order)
        aim = aim_before_turn(table, 1 << number, hold)
        score = effects_worth(number, seat, aim, padding_of(hand, table, uno), table, weights)
        if has_bit(table.cards.reverses, number):
            score += times(weights.turn_order, reverse_gain(table, seat, table.seat, aim.direction))
        if score > highest:
            best, highest = number, score
        held ^= 1 << number
    return best


@hot_rule
def not_yet_banned(held: int, table: UnoPublicState) -> int:
    """Leave out the cards that would only ban a colour that is already banned to the mover."""
    for colour in range(SUITS if table.banned else 0):
        held &= (
            ~(table.cards.plain_bans & table.cards.of_colour[colour]) if has_bit(table.banned, colour) else -1
        )
    return held


@hot_rule
def choose(
    seat: int, hand: Hand, table: UnoPublicState, uno: UnoRules, weights: Weights, suit_order: int
) -> int:
    """Return the number of a card to play now, `NO_CARD` or `NEVER`."""
    cards = table.cards
    held = hand.functions & cards.before_turn & ~cards.blanks
    if not held and not uno.must_shed_all:
        return NEVER
    if team_of(table.seat) == team_of(seat):
        return NO_CARD
    number = card_to_shed(hand, cards, uno, suit_order)
    if number == NO_CARD and held & ~cards.plain_bans:
        number = _best_other(held & ~cards.plain_bans, seat, hand, table, uno, weights, suit_order)
    held = not_yet_banned(held & cards.plain_bans, table)
    if number != NO_CARD or not held or table.skips:
        return number
    if team_of(seat_after(table, table.seat, table.direction)) != team_of(seat):
        return NO_CARD  # A yield would not give this side the lead.
    return _best_ban(held, seat, hand, table, uno, weights, suit_order)
