"""The planner of UNO-Guandan: Guandan's, which also weighs yielding, the palette and reverses.

Every move, however it had to be fitted together, is scored by what it does to the plan. So breaking
up the hand competes with yielding, and the palette is spent only where it gains more than it is worth.
"""

from typing import Final

from sim.bits import has_bit, only
from sim.cards import NO_CARD, size_of, within
from sim.chances import SURE, times
from sim.choices import WORST, Choice, add_choice, add_scored, best_choice, play_of
from sim.compiled import rule
from sim.minds import first_suit
from sim.shapes import NOTHING, PASS, Shape
from variants.guandan.players import planner as guandan
from variants.guandan.players.outlook import hold_of, likely_size, unseen_cards
from variants.guandan.players.planner import GOING_OUT, Planner, closeness, prospect_after, score_of
from variants.guandan.plays import holding_of, is_bomb, playable, weakest_of_kind
from variants.guandan.round import Table, seat_after, top_of
from variants.guandan.rules import Terms, team_of
from variants.uno_guandan.fitting import Wish, fit
from variants.uno_guandan.moves import (
    BANS,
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
from variants.uno_guandan.players.bans import padding_of
from variants.uno_guandan.players.greedy import cheapest_answer, palette_might_help, reverse_gains
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.round import Restrictions, limits_of
from variants.uno_guandan.rules import Rules

_FIELD: Final = 8  # bits for each part of an attachment, in a choice's detail
_MOST_FITS: Final = 6
_SHEDDING_PLAYS: Final = 4  # where every card must be shed, function cards become a burden from here


@rule
def _add_move(planner: Planner, move: Move, score: int) -> None:
    detail = move.reverse | (move.demand + 1) << _FIELD | (move.painted + 1) << 2 * _FIELD
    add_scored(planner.choices, move.play, detail | (move.paint + 1) << 3 * _FIELD, score)


@rule
def _part(detail: int, place: int) -> int:
    return (detail >> place * _FIELD) & ((1 << _FIELD) - 1)


@rule
def move_of(choice: Choice) -> Move:
    """A detail of zero is no attachment."""
    detail = choice.detail
    return Move(
        play_of(choice), _part(detail, 0), _part(detail, 1) - 1, _part(detail, 2) - 1, _part(detail, 3) - 1
    )


@rule
def _keep(weight: int, plays: int, rules: Rules) -> int:
    """What a function card is worth unspent."""
    return weight * (plays - 1 - _SHEDDING_PLAYS * rules.must_shed_all)


@rule
def _add_fits(
    planner: Planner, hand: Hand, wish: Wish, table: Table, terms: Terms, rules: Rules, weights: Weights
) -> None:
    """Add moves that meet the wish: of the kind on the table, and the cheapest that breaks no bomb."""
    top, ranks = top_of(table), 0
    if top.kind != NOTHING and not is_bomb(top.kind) and wish.wanted | wish.banned:
        ranks = playable(holding_of(hand.cards, terms.wild), top.kind, top.size, top, terms)
    for attempt in range(_MOST_FITS):
        if attempt == 0:
            move = cheapest_answer(hand, top, wish, terms, rules)
        elif ranks:
            shape = Shape(top.kind, weakest_of_kind(ranks, top.kind, terms.level), top.size)
            ranks ^= only(shape.rank)
            move = fit(hand.cards, shape, wish, terms, rules)
        else:
            return
        if is_play(move):
            guandan.see_how_it_stands(planner, hand.cards, table, terms)
            cost = _keep(weights.palette_keep, planner.plays, rules) * wish.palette
            _add_move(planner, move, score_of(move.play, table, planner, terms) - cost)


@rule
def _add_reverse(
    planner: Planner,
    move: Move,
    score: int,
    hand: Hand,
    table: Table,
    public: Restrictions,
    terms: Terms,
    rules: Rules,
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
        demands = colours_shown(move, rules) if rules.carrier_demands else 1 << reverse
        while demands:
            demand = first_suit(demands, planner.suit_order)
            demands ^= 1 << demand
            # An answer has about one chance in each card of showing the colour, and none if it is banned.
            shown = size_of(within(unseen, showing(1 << demand & ~public.banned, rules))) * SURE
            blocks = SURE - min(SURE * 3 // 4, 2 * shown // max(1, size_of(unseen)))
            gain = times(weights.reverse_gain, blocks) + weights.revealed * has_bit(
                public.yielded_to_demand[pressed], demand
            )
            if gain > highest:
                best, highest = reversing(move, reverse, demand), gain
    if highest == WORST:
        return
    after = prospect_after(planner, move.play.cards, terms)
    hold = hold_of(move.play.shape, planner.outlook, planner.weights)
    gain = times(highest, SURE - hold if after.plays else SURE) - _keep(
        weights.reverse_keep, after.plays + 1, rules
    )
    if gainer != table.seat and after.plays:  # The partner would lead, even if this play held.
        gain += times(weights.reverse_runner, closeness(likely_size(table.sizes[gainer], planner.outlook)))
        gain -= times(planner.weights.way_out, times(hold, after.way_out))
    _add_move(planner, best, score + gain)


@rule
def weigh(
    planner: Planner,
    hand: Hand,
    table: Table,
    public: Restrictions,
    terms: Terms,
    rules: Rules,
    weights: Weights,
) -> None:
    choices, limits, top = planner.choices, limits_of(public), top_of(table)
    planner.outlook.padding = padding_of(hand, public)
    plain = Wish(limits.banned, limits.demanded, False, planner.suit_order)
    painted = Wish(limits.banned, limits.demanded, True, planner.suit_order)
    if limits.demanded or not hand.cards.once:
        choices.length = planner.plays = 0
        add_choice(choices, PASS, 0)
        if not hand.cards.once:
            return
        _add_fits(planner, hand, plain, table, terms, rules, weights)
    else:
        guandan.weigh(planner, hand.cards, ~showing(limits.banned, rules), table, terms)
    if has_palette(hand) and palette_might_help(hand, limits, terms):
        _add_fits(planner, hand, painted, table, terms, rules, weights)
    if choices.length == 0:
        add_choice(choices, PASS, 0)
    elif top.kind != NOTHING and (limits.demanded or (limits.banned and rules.any_pass_yields)):
        goes_to_opponent = team_of(seat_after(table, table.seat, table.direction)) != team_of(table.seat)
        choices.slots[0].score = -weights.yield_cost if goes_to_opponent else weights.yield_cost
    if not hand.functions & ~BANS:  # There is nothing to attach.
        return
    best = choices.slots[best_choice(choices)]
    move, score = move_of(best), best.score
    if not is_play(move) or not may_carry(move.play.shape.kind, rules):
        return
    if rules.must_shed_all and has_palette(hand) and move.painted == NO_CARD:
        spending = fit(move.play.cards, move.play.shape, painted, terms, rules)
        gain = -_keep(weights.palette_keep, prospect_after(planner, move.play.cards, terms).plays + 1, rules)
        if is_play(spending) and gain > 0:
            move, score = spending, score + gain
            _add_move(planner, move, score)
    if reverses_held(hand) and (reverse_gains(table) or (rules.must_shed_all and score >= GOING_OUT)):
        _add_reverse(planner, move, score, hand, table, public, terms, rules, weights)


@rule
def choose(
    planner: Planner,
    hand: Hand,
    table: Table,
    public: Restrictions,
    terms: Terms,
    rules: Rules,
    weights: Weights,
) -> Move:
    weigh(planner, hand, table, public, terms, rules, weights)
    return move_of(planner.choices.slots[best_choice(planner.choices)])
