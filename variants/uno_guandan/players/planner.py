"""The planner of UNO-Guandan: Guandan's, which also weighs yielding, the palette and reverses.

Every move, however it had to be fitted together, is scored by what it does to the plan. So breaking
up the hand competes with yielding, and the palette is spent only where it gains more than it is worth.
"""

from typing import Final

from sim.bits import has_bit, lowest_bit, only
from sim.cards import NO_CARD, distinct, size_of, within
from sim.cards.functions import MAX_FUNCTIONS
from sim.cards.plays import NOTHING, PASS, Shape
from sim.compiled import rare_rule, rule
from sim.minds import first_suit
from sim.players.candidates import (
    WORST,
    Candidate,
    add_candidate,
    add_scored,
    best_candidate,
    play_of,
)
from sim.players.probability import SURE, times
from variants.guandan.players import planner as guandan
from variants.guandan.players.evaluation import hold_of, likely_size, unseen_cards
from variants.guandan.players.planner import GOING_OUT, Planner, closeness, score_of, value_after
from variants.guandan.rules.params import RoundRules, team_of
from variants.guandan.rules.plays import holding_of, is_bomb, playable, weakest_of_kind
from variants.guandan.rules.round import seat_after, top_of
from variants.uno_guandan.players.effects import aim_with_move, effects_worth, padding_of, reverse_gain
from variants.uno_guandan.players.greedy import (
    cheapest_answer,
    other_cards,
    palette_might_help,
    reverse_gains,
)
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules.cards import first_function
from variants.uno_guandan.rules.moves import (
    Hand,
    Move,
    attaching,
    can_paint,
    demandable,
    demanding,
    is_limited,
    is_play,
    may_carry,
    showing,
    with_painter,
)
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.selection import Constraint, constraint_of, fit
from variants.uno_guandan.rules.state import UnoPublicState, limits_of

_COLOUR_BITS: Final = 3
_WORTH_TRYING: Final = 200  # how much a card may seem to lose, and still be a candidate
_MOST_FITS: Final = 6
_SHEDDING_PLAYS: Final = 4  # where every card must be shed, function cards become a burden from here


@rule
def add_move(planner: Planner, move: Move, score: int) -> None:
    """The rest of a move is packed into the candidate's detail, above the cards that are attached."""
    extra = move.demand + 1 | (move.paint + 1) << _COLOUR_BITS | (move.painted + 1) << 2 * _COLOUR_BITS
    add_scored(planner.candidates, move.play, move.attached | extra << MAX_FUNCTIONS, score)


@rule
def move_of(candidate: Candidate) -> Move:
    """A detail of zero is no attachment."""
    attached, extra = candidate.detail & ((1 << MAX_FUNCTIONS) - 1), candidate.detail >> MAX_FUNCTIONS
    demand, paint = extra & ((1 << _COLOUR_BITS) - 1), extra >> _COLOUR_BITS & ((1 << _COLOUR_BITS) - 1)
    return Move(play_of(candidate), attached, demand - 1, (extra >> 2 * _COLOUR_BITS) - 1, paint - 1)


@rule
def worth_kept(weight: int, plays: int, uno: UnoRules) -> int:
    """What a function card is worth unspent."""
    return weight * (plays - 1 - _SHEDDING_PLAYS * uno.must_shed_all)


@rule
def worth_of_yield(table: UnoPublicState, weights: Weights) -> int:
    goes_to_opponent = team_of(seat_after(table, table.seat, table.direction)) != team_of(table.seat)
    return -weights.yield_cost if goes_to_opponent else weights.yield_cost


@rule
def add_fits(
    planner: Planner,
    hand: Hand,
    constraint: Constraint,
    table: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
) -> None:
    """Add moves that meet the constraint: of the kind on the table, and the cheapest that breaks no bomb."""
    top, ranks = top_of(table), 0
    if (
        top.kind != NOTHING
        and not is_bomb(top.kind)
        and constraint.wanted | constraint.banned | constraint.kinds
    ):
        ranks = playable(holding_of(hand.cards, rules.wild), top.kind, top.size, top, rules)
    for attempt in range(_MOST_FITS):
        if attempt == 0:
            move = cheapest_answer(hand, top, constraint, rules, uno)
        elif ranks:
            shape = Shape(top.kind, weakest_of_kind(ranks, top.kind, rules), top.size)
            ranks ^= only(shape.rank)
            move = fit(hand.cards, shape, constraint, rules, uno)
        else:
            return
        if is_play(move):
            guandan.evaluate_hand(planner, hand.cards, table, rules)
            cost = worth_kept(weights.palette_keep, planner.plays, uno) * constraint.palette
            score = score_of(move.play, table, planner, rules) - cost
            add_move(planner, with_painter(move, hand, table.cards, uno), score)


@rule
def _add_reverse(
    planner: Planner,
    move: Move,
    score: int,
    hand: Hand,
    table: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
) -> None:
    """Add the move again, with the reverse that is likeliest to force a yield."""
    pressed = seat_after(table, table.seat, -table.direction)
    gainer = seat_after(table, pressed, -table.direction)
    unseen = within(unseen_cards(hand.cards, table), ~table.clues[pressed].barred)
    cards, best, highest = table.cards, move, WORST
    reverses, banned = hand.functions & cards.pressing, table.banned_for[team_of(pressed)]
    while reverses:
        number = first_function(reverses, cards, planner.suit_order)
        reverses ^= 1 << number
        added = Move(move.play, move.attached | 1 << number, move.demand, move.painted, move.paint)
        demands = demandable(added, cards, uno)
        while demands:
            demand = first_suit(demands, planner.suit_order)
            demands ^= 1 << demand
            # An answer has about one chance in each card of showing the colour, and none if it is banned.
            shown = size_of(within(unseen, showing(1 << demand & ~banned, uno))) * SURE
            blocks = SURE - min(SURE * 3 // 4, 2 * shown // max(1, size_of(unseen)))
            gain = times(weights.reverse_gain, blocks) + weights.revealed * has_bit(
                table.yielded_to_demand[pressed], demand
            )
            if gain > highest:
                best, highest = demanding(added, demand), gain
    if highest == WORST:
        return
    after = value_after(planner, move.play.cards, rules)
    hold = hold_of(move.play.shape, planner.evaluation, rules, planner.weights)
    gain = times(highest, SURE - hold if after.plays else SURE) - worth_kept(
        weights.reverse_keep, after.plays + 1, uno
    )
    if gainer != table.seat and after.plays:  # The partner would lead, even if this play held.
        gain += times(weights.reverse_runner, closeness(likely_size(table.sizes[gainer], planner.evaluation)))
        gain -= times(planner.weights.way_out, times(hold, after.way_out))
    extra = best.attached & ~move.attached & (cards.colour_bans | cards.kind_bans | cards.skips | cards.draws)
    if extra:  # It does more than the paper's reverse.
        aim, padding = aim_with_move(table, best, hold), planner.evaluation.padding
        gain += effects_worth(lowest_bit(extra), table.seat, aim, padding, table, weights) // 2
    add_move(planner, best, score + gain)


@rule
def add_attached(
    planner: Planner,
    hand: Hand,
    painted: Constraint,
    table: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
) -> None:
    """Add the best play again with a reverse that demands, and with paint if that must be shed."""
    best = planner.candidates.slots[best_candidate(planner.candidates)]
    move, score = move_of(best), best.score
    if not is_play(move) or not may_carry(move.play.shape.kind, uno):
        return
    if uno.must_shed_all and can_paint(hand, uno) and move.painted == NO_CARD:
        spending = fit(move.play.cards, move.play.shape, painted, rules, uno)
        gain = -worth_kept(weights.palette_keep, value_after(planner, move.play.cards, rules).plays + 1, uno)
        if is_play(spending) and gain > 0:
            move, score = with_painter(spending, hand, table.cards, uno), score + gain
            add_move(planner, move, score)
    if hand.functions & table.cards.pressing and (
        reverse_gains(table) or (uno.must_shed_all and score >= GOING_OUT)
    ):
        _add_reverse(planner, move, score, hand, table, rules, uno, weights)


@rare_rule
def add_others(
    planner: Planner, hand: Hand, table: UnoPublicState, rules: RoundRules, uno: UnoRules, weights: Weights
) -> None:
    """Add the best move again with each further card that gains more now than it is worth kept."""
    cards, best = table.cards, planner.candidates.slots[best_candidate(planner.candidates)]
    move, score = move_of(best), best.score
    others = other_cards(move, hand, cards, uno)
    if not others or not (is_play(move) or (table.top.kind != NOTHING and distinct(hand.cards))):
        return
    guandan.evaluate_hand(planner, hand.cards, table, rules)
    plays = value_after(planner, move.play.cards, rules).plays + 1 if is_play(move) else planner.plays
    hold = hold_of(
        move.play.shape if is_play(move) else top_of(table), planner.evaluation, rules, planner.weights
    )
    while others:
        number = first_function(others, cards, planner.suit_order)
        others &= ~cards.details[number].of_row
        added = attaching(move, 1 << number, cards, uno, planner.suit_order)
        aim = aim_with_move(table, added, hold)
        gain = effects_worth(number, table.seat, aim, planner.evaluation.padding, table, weights)
        if has_bit(cards.reverses, number):
            gain += times(weights.turn_order, reverse_gain(table, table.seat, table.seat, aim.direction))
        gain -= worth_kept(weights.effect_keep, plays, uno)
        if added.attached != move.attached and gain > -_WORTH_TRYING:
            add_move(planner, added, score + gain)
            if gain > 0 and is_play(move) and not has_bit(cards.reverses | cards.skips, number):
                move, score = added, score + gain


@rare_rule
def drop_banned_kinds(planner: Planner, kinds: int) -> None:
    candidates, kept = planner.candidates, 0
    for place in range(candidates.length):
        kind = candidates.slots[place].play.declared.kind
        if kind == NOTHING or not has_bit(kinds, kind):
            candidates.slots[kept] = candidates.slots[place]
            kept += 1
    candidates.length = kept


@rule
def score_candidates(
    planner: Planner,
    hand: Hand,
    table: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
) -> None:
    candidates, limits, top = planner.candidates, limits_of(table), top_of(table)
    planner.evaluation.padding = padding_of(hand, table, uno)
    plain = constraint_of(limits, False, planner.suit_order)
    painted = constraint_of(limits, True, planner.suit_order)
    if limits.demanded or not distinct(hand.cards):
        candidates.length = planner.plays = 0
        add_candidate(candidates, PASS, 0)
        if not distinct(hand.cards):
            return
        add_fits(planner, hand, plain, table, rules, uno, weights)
    else:
        guandan.score_candidates(planner, hand.cards, ~showing(limits.banned, uno), table, rules)
        if limits.kinds:
            drop_banned_kinds(planner, limits.kinds)
            add_fits(planner, hand, plain, table, rules, uno, weights)
    if can_paint(hand, uno) and palette_might_help(hand, limits, rules):
        add_fits(planner, hand, painted, table, rules, uno, weights)
    if candidates.length == 0:
        add_candidate(candidates, PASS, 0)
    elif limits.demanded or (top.kind != NOTHING and is_limited(limits) and uno.any_pass_yields):
        candidates.slots[0].score = worth_of_yield(table, weights)
    cards = table.cards
    if hand.functions & (cards.pressing | cards.paints * uno.must_shed_all):
        add_attached(planner, hand, painted, table, rules, uno, weights)
    if hand.functions & cards.others:
        add_others(planner, hand, table, rules, uno, weights)


@rule
def choose(
    planner: Planner,
    hand: Hand,
    table: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
) -> Move:
    score_candidates(planner, hand, table, rules, uno, weights)
    return move_of(planner.candidates.slots[best_candidate(planner.candidates)])
