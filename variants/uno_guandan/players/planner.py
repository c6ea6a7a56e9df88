"""The planner of UNO-Guandan: Guandan's, which also weighs yielding, the palette and reverses.

Every move, however it had to be fitted together, is scored by what it does to the plan. So breaking
up the hand competes with yielding, and the palette is spent only where it gains more than it is worth.
"""

from typing import Final

from sim.bits import has_bit, only
from sim.cards import NO_CARD, size_of, within
from sim.cards.plays import NOTHING, PASS, Shape
from sim.compiled import rule
from sim.players.candidates import WORST, Candidate, add_candidate, add_scored, best_candidate, play_of
from sim.players.probability import SURE, times
from sim.players.state import first_suit
from variants.guandan.players import planner as guandan
from variants.guandan.players.evaluation import hold_of, likely_size, unseen_cards
from variants.guandan.players.planner import GOING_OUT, Planner, closeness, score_of, value_after
from variants.guandan.rules.params import RoundRules, team_of
from variants.guandan.rules.plays import holding_of, is_bomb, playable, weakest_of_kind
from variants.guandan.rules.round import PublicState, seat_after, top_of
from variants.uno_guandan.players.bans import padding_of
from variants.uno_guandan.players.greedy import cheapest_answer, palette_might_help, reverse_gains
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules.moves import (
    BAN_COUNTS,
    Hand,
    Move,
    colours_shown,
    has_palette,
    is_play,
    may_carry,
    reverses_held,
    reversing,
    showing,
)
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.round import UnoPublicState, limits_of
from variants.uno_guandan.rules.selection import ColourConstraint, fit

_FIELD: Final = 8  # bits for each part of an attachment, in a choice's detail
_MOST_FITS: Final = 6
_SHEDDING_PLAYS: Final = 4  # where every card must be shed, function cards become a burden from here


@rule
def _add_move(planner: Planner, move: Move, score: int) -> None:
    detail = move.reverse | (move.demand + 1) << _FIELD | (move.painted + 1) << 2 * _FIELD
    add_scored(planner.candidates, move.play, detail | (move.paint + 1) << 3 * _FIELD, score)


@rule
def _part(detail: int, place: int) -> int:
    return (detail >> place * _FIELD) & ((1 << _FIELD) - 1)


@rule
def move_of(candidate: Candidate) -> Move:
    """A detail of zero is no attachment."""
    detail = candidate.detail
    return Move(
        play_of(candidate), _part(detail, 0), _part(detail, 1) - 1, _part(detail, 2) - 1, _part(detail, 3) - 1
    )


@rule
def _keep(weight: int, plays: int, uno: UnoRules) -> int:
    """What a function card is worth unspent."""
    return weight * (plays - 1 - _SHEDDING_PLAYS * uno.must_shed_all)


@rule
def _add_fits(
    planner: Planner,
    hand: Hand,
    constraint: ColourConstraint,
    table: PublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
) -> None:
    """Add moves that meet the wish: of the kind on the table, and the cheapest that breaks no bomb."""
    top, ranks = top_of(table), 0
    if top.kind != NOTHING and not is_bomb(top.kind) and constraint.wanted | constraint.banned:
        ranks = playable(holding_of(hand.cards, rules.wild), top.kind, top.size, top, rules)
    for attempt in range(_MOST_FITS):
        if attempt == 0:
            move = cheapest_answer(hand, top, constraint, rules, uno)
        elif ranks:
            shape = Shape(top.kind, weakest_of_kind(ranks, top.kind, rules.level), top.size)
            ranks ^= only(shape.rank)
            move = fit(hand.cards, shape, constraint, rules, uno)
        else:
            return
        if is_play(move):
            guandan.evaluate_hand(planner, hand.cards, table, rules)
            cost = _keep(weights.palette_keep, planner.plays, uno) * constraint.palette
            _add_move(planner, move, score_of(move.play, table, planner, rules) - cost)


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
    reverses, best, highest = reverses_held(hand), move, WORST
    while reverses:
        reverse = first_suit(reverses, planner.suit_order)
        reverses ^= 1 << reverse
        demands = colours_shown(move, uno) if uno.carrier_demands else 1 << reverse
        while demands:
            demand = first_suit(demands, planner.suit_order)
            demands ^= 1 << demand
            # An answer has about one chance in each card of showing the colour, and none if it is banned.
            shown = size_of(within(unseen, showing(1 << demand & ~table.banned, uno))) * SURE
            blocks = SURE - min(SURE * 3 // 4, 2 * shown // max(1, size_of(unseen)))
            gain = times(weights.reverse_gain, blocks) + weights.revealed * has_bit(
                table.yielded_to_demand[pressed], demand
            )
            if gain > highest:
                best, highest = reversing(move, reverse, demand), gain
    if highest == WORST:
        return
    after = value_after(planner, move.play.cards, rules)
    hold = hold_of(move.play.shape, planner.evaluation, planner.weights)
    gain = times(highest, SURE - hold if after.plays else SURE) - _keep(
        weights.reverse_keep, after.plays + 1, uno
    )
    if gainer != table.seat and after.plays:  # The partner would lead, even if this play held.
        gain += times(weights.reverse_runner, closeness(likely_size(table.sizes[gainer], planner.evaluation)))
        gain -= times(planner.weights.way_out, times(hold, after.way_out))
    _add_move(planner, best, score + gain)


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
    planner.evaluation.padding = padding_of(hand, table)
    plain = ColourConstraint(limits.banned, limits.demanded, False, planner.suit_order)
    painted = ColourConstraint(limits.banned, limits.demanded, True, planner.suit_order)
    if limits.demanded or not hand.cards.once:
        candidates.length = planner.plays = 0
        add_candidate(candidates, PASS, 0)
        if not hand.cards.once:
            return
        _add_fits(planner, hand, plain, table, rules, uno, weights)
    else:
        guandan.score_candidates(planner, hand.cards, ~showing(limits.banned, uno), table, rules)
    if has_palette(hand) and palette_might_help(hand, limits, rules):
        _add_fits(planner, hand, painted, table, rules, uno, weights)
    if candidates.length == 0:
        add_candidate(candidates, PASS, 0)
    elif top.kind != NOTHING and (limits.demanded or (limits.banned and uno.any_pass_yields)):
        goes_to_opponent = team_of(seat_after(table, table.seat, table.direction)) != team_of(table.seat)
        candidates.slots[0].score = -weights.yield_cost if goes_to_opponent else weights.yield_cost
    if not hand.functions & ~BAN_COUNTS:  # There is nothing to attach.
        return
    best = candidates.slots[best_candidate(candidates)]
    move, score = move_of(best), best.score
    if not is_play(move) or not may_carry(move.play.shape.kind, uno):
        return
    if uno.must_shed_all and has_palette(hand) and move.painted == NO_CARD:
        spending = fit(move.play.cards, move.play.shape, painted, rules, uno)
        gain = -_keep(weights.palette_keep, value_after(planner, move.play.cards, rules).plays + 1, uno)
        if is_play(spending) and gain > 0:
            move, score = spending, score + gain
            _add_move(planner, move, score)
    if reverses_held(hand) and (reverse_gains(table) or (uno.must_shed_all and score >= GOING_OUT)):
        _add_reverse(planner, move, score, hand, table, rules, uno, weights)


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
