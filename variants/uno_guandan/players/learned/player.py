"""The learned player of UNO-Guandan.

On its turn it chooses a play or a pass, and then the function cards that go with it, one after another.
Before every turn on which the rules let it, it chooses among its cards and playing none.
"""

from typing import Final

from sim.bits import has_bit, lowest_bit
from sim.cards import NO_CARD, distinct, minus
from sim.cards.plays import NOTHING, PASS, Shapes
from sim.compiled import hot_rule, rule
from sim.learning.policy import (
    Learning,
    begin_decision,
    begin_option,
    build_on,
    decide,
    drop_options,
    make_shortlist,
)
from sim.minds import Mind, first_suit
from sim.players.candidates import add_candidate, add_scored, drop_repeats
from variants.guandan.players.evaluation import hold_of
from variants.guandan.players.learned.brief import sketch_turn
from variants.guandan.players.learned.candidates import add_plays
from variants.guandan.players.learned.player import describe_option, describe_turn, sketch_option
from variants.guandan.players.learned.summary import Outlook, keep_up, summarize
from variants.guandan.players.planner import Planner, leaves_to_partner
from variants.guandan.rules.legal import has_play
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import holding_of
from variants.guandan.rules.round import top_of
from variants.uno_guandan.players import bans
from variants.uno_guandan.players.effects import aim_before_turn, aim_with_move, padding_of
from variants.uno_guandan.players.greedy import palette_might_help
from variants.uno_guandan.players.learned.brief import sketch_before_turn, sketch_card, sketch_limits
from variants.uno_guandan.players.learned.inputs import (
    describe_aim,
    describe_attaching,
    describe_before_turn,
    describe_effects,
    describe_functions,
    describe_move,
)
from variants.uno_guandan.players.planner import (
    add_attached,
    add_fits,
    add_move,
    add_others,
    drop_banned_kinds,
    move_of,
    worth_kept,
    worth_of_yield,
)
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules.cards import first_function
from variants.uno_guandan.rules.moves import (
    NO_MOVE,
    Hand,
    Move,
    can_paint,
    demandable,
    demanding,
    is_limited,
    is_play,
    may_carry,
    showing,
)
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.round import early_cards
from variants.uno_guandan.rules.selection import constraint_of, fit
from variants.uno_guandan.rules.state import UnoPublicState, limits_of

# In the planner's points. These make its own choice the likely one, and have every other tried now and then.
_PLANNERS_CHOICE, _UNCONSIDERED, _UNCONSIDERED_EARLY = 60, -140, -200
_MOST_ATTACHED: Final = 4  # steps


@rule
def _list_moves(
    planner: Planner,
    hand: Hand,
    table: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
    shapes: Shapes,
) -> None:
    """List legal plays, painted ones among them, and not playing where that may be allowed."""
    limits, order = limits_of(table), planner.suit_order
    planner.candidates.length = 0
    if table.top.kind != NOTHING or limits.demanded or (is_limited(limits) and uno.any_pass_yields):
        add_candidate(planner.candidates, PASS, 0)
    if not limits.demanded:
        add_plays(planner, ~showing(limits.banned, uno), table, rules, shapes)
    if limits.kinds:
        drop_banned_kinds(planner, limits.kinds)
    if limits.demanded | limits.kinds:
        add_fits(planner, hand, constraint_of(limits, False, order), table, rules, uno, weights)
    if can_paint(hand, uno) and palette_might_help(hand, limits, rules):
        add_fits(planner, hand, constraint_of(limits, True, order), table, rules, uno, weights)
    if is_limited(limits):
        drop_repeats(planner.candidates)


@hot_rule
def _can_only_pass(hand: Hand, table: UnoPublicState, rules: RoundRules) -> bool:
    """Say quickly whether there is nothing to weigh."""
    cards = table.cards
    if not distinct(hand.cards) or hand.functions & (cards.paints | cards.as_turn):
        return not distinct(hand.cards)
    is_plain = not (hand.functions & cards.with_play or is_limited(limits_of(table)))
    if is_plain and leaves_to_partner(hand.cards, table, rules):
        return True
    return not has_play(holding_of(hand.cards, rules.wild), top_of(table), rules)


@rule
def _attachable(move: Move, hand: Hand, table: UnoPublicState, uno: UnoRules) -> int:
    """Return the cards that could still go with a move: one of each row, and one in place of a pass."""
    cards, attached = table.cards, move.attached
    if not is_play(move):
        return (
            0 if attached or table.top.kind == NOTHING or table.demanded else hand.functions & cards.as_turn
        )
    held = hand.functions & cards.with_play & ~(cards.paints if attached else 0)
    while attached:
        held &= ~cards.details[lowest_bit(attached)].of_row
        attached &= attached - 1
    return held if may_carry(move.play.shape.kind, uno) else 0


@rule
def _list_attachments(
    planner: Planner,
    move: Move,
    hand: Hand,
    table: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
) -> None:
    """List the move as it is, and then with each card of the hand and each demand that the card can make."""
    candidates, cards, order, held = planner.candidates, table.cards, planner.suit_order, hand.functions
    painted = constraint_of(limits_of(table), True, order)
    candidates.length = 0
    add_move(planner, move, 0)
    if held & (cards.pressing | cards.paints * uno.must_shed_all):
        add_attached(planner, hand, painted, table, rules, uno, weights)
    if held & cards.others and candidates.length == 1:
        add_others(planner, hand, table, rules, uno, weights)
    # A card that only paints gains nothing on a play that needs no paint, unless it must be shed.
    held &= (
        -1
        if uno.must_shed_all
        else ~cards.paints
        | cards.reverses
        | cards.colour_bans
        | cards.kind_bans
        | cards.demands
        | cards.skips
        | cards.draws
    )
    while held:
        number = first_function(held, cards, order)
        held ^= 1 << number
        base = (
            fit(move.play.cards, move.play.shape, painted, rules, uno)
            if has_bit(cards.paints, number)
            else move
        )
        added = Move(base.play, base.attached | 1 << number, base.demand, base.painted, base.paint)
        if is_play(base) != is_play(move):
            continue
        if not has_bit(cards.demands, number):
            add_move(planner, added, _UNCONSIDERED)
        demands = demandable(added, cards, uno) if has_bit(cards.demands, number) else 0
        while demands:
            demand = first_suit(demands, order)
            demands ^= 1 << demand
            add_move(planner, demanding(added, demand), _UNCONSIDERED)
    drop_repeats(candidates)


@rule
def _with_cards(
    learning: Learning,
    chosen: int,
    planner: Planner,
    hand: Hand,
    table: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
    player: Mind,
) -> Move:
    """Decide which cards go with the move that was chosen."""
    candidates, move = planner.candidates, move_of(planner.candidates.slots[learning.shortlist[chosen]])
    left = Hand(minus(hand.cards, move.play.cards), hand.functions)
    for step in range(_MOST_ATTACHED):
        held = _attachable(move, hand, table, uno)
        if not held:
            break
        _list_attachments(planner, move, Hand(hand.cards, held), table, rules, uno, weights)
        if candidates.length == 1:
            break
        if step == 0:
            build_on(learning, chosen)
            describe_attaching(learning.inputs)
        else:
            drop_options(learning)
        hold = hold_of(
            move.play.shape if is_play(move) else top_of(table), planner.evaluation, rules, planner.weights
        )
        for place in range(candidates.length):
            option = move_of(candidates.slots[place])
            begin_option(learning, candidates.slots[place].score)
            aim = aim_with_move(table, option, hold)
            describe_aim(learning.inputs, aim, table.seat, table)
            describe_effects(learning.inputs, option.attached, option.demand, aim, left, table, uno)
        chosen = decide(learning, player.slot, table.seat, player.stream)
        if chosen == 0:
            break
        move = move_of(candidates.slots[chosen])
    return move


@rule
def choose(
    learning: Learning,
    own: Outlook,
    planner: Planner,
    hand: Hand,
    table: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
    player: Mind,
    shapes: Shapes,
) -> Move:
    candidates, seat = planner.candidates, table.seat
    if _can_only_pass(hand, table, rules):
        return NO_MOVE
    planner.evaluation.padding = padding_of(hand, table, uno)
    summarize(own, planner, seat, hand.cards, table, rules)
    _list_moves(planner, hand, table, rules, uno, weights, shapes)
    if candidates.length == 0:
        return NO_MOVE
    if candidates.length == 1 and not _attachable(move_of(candidates.slots[0]), hand, table, uno):
        return move_of(candidates.slots[0])
    yields = table.demanded != 0 or (uno.any_pass_yields and is_limited(limits_of(table)))
    begin_decision(learning)
    sketch_turn(learning.inputs, own, table, rules)
    sketch_limits(learning.inputs, seat, hand, table, uno)
    for place in range(candidates.length):
        candidate, move = candidates.slots[place], move_of(candidates.slots[place])
        if move.painted != NO_CARD:
            candidate.score = -worth_kept(weights.palette_keep, planner.plays, uno)
        else:
            candidate.score = worth_of_yield(table, weights) * (yields and not is_play(move))
        sketch_option(learning, place, own, table, planner, rules)
        if yields or move.painted != NO_CARD:
            describe_move(learning.inputs, move, yields, hand, table, uno)
    listed, move = make_shortlist(learning, player.slot), move_of(candidates.slots[learning.shortlist[0]])
    if listed == 1 and not _attachable(move, hand, table, uno):
        return move
    describe_turn(learning, seat, own, table, planner, rules)
    describe_functions(learning.inputs, seat, hand, table, uno)
    for option in range(listed):
        place = learning.shortlist[option]
        describe_option(learning, place, own, table, planner, rules)
        describe_move(learning.inputs, move_of(candidates.slots[place]), yields, hand, table, uno)
    chosen = decide(learning, player.slot, seat, player.stream)
    return _with_cards(learning, chosen, planner, hand, table, rules, uno, weights, player)


@rule
def _describe_early(
    learning: Learning,
    listed: int,
    own: Outlook,
    planner: Planner,
    seat: int,
    hand: Hand,
    table: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
) -> None:
    aim = aim_before_turn(
        table, 0, bans.rough_hold(table.top, table.level) if table.top.kind != NOTHING else 0
    )
    describe_before_turn(learning.inputs, seat, own, hand, table, rules)
    describe_functions(learning.inputs, seat, hand, table, uno)
    describe_aim(learning.inputs, aim, seat, table)
    for option in range(listed):
        candidate = planner.candidates.slots[learning.shortlist[option]]
        begin_option(learning, candidate.score)
        if candidate.detail != NO_CARD:
            colour = table.cards.details[candidate.detail].colour
            describe_effects(learning.inputs, 1 << candidate.detail, colour, aim, hand, table, uno)


@rule
def choose_early(
    learning: Learning,
    own: Outlook,
    planner: Planner,
    seat: int,
    hand: Hand,
    table: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
    player: Mind,
) -> int:
    """Return the number of a card to play before this turn, or `NO_CARD`."""
    candidates, cards, held = planner.candidates, table.cards, early_cards(hand, table.cards)
    planners_choice = bans.choose(seat, hand, table, uno, weights, player.suit_order)
    begin_decision(learning)
    sketch_before_turn(learning.inputs, seat, hand, table, rules, uno)
    candidates.length = 0
    add_candidate(candidates, PASS, NO_CARD)
    begin_option(learning, 0)
    while held:
        number = first_function(held, cards, player.suit_order)
        held, score = (
            held ^ 1 << number,
            _PLANNERS_CHOICE if number == planners_choice else _UNCONSIDERED_EARLY,
        )
        add_scored(candidates, PASS, number, score)
        begin_option(learning, score)
        sketch_card(learning.inputs, number, hand, table, uno)
    listed, chosen = make_shortlist(learning, player.slot), 0
    if listed > 1:
        planner.evaluation.padding = padding_of(hand, table, uno)
        keep_up(own, planner, seat, hand.cards, table, rules)
        _describe_early(learning, listed, own, planner, seat, hand, table, rules, uno)
        chosen = decide(learning, player.slot, seat, player.stream)
    return candidates.slots[learning.shortlist[chosen]].detail
