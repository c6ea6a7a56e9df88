"""The planner.

It scores a few candidate plays, and passing, which scores nothing. A play's score is what it does to
the worth of the hand's plan, plus what it does at the table: the weights name each consideration.
"""

from typing import Final, NamedTuple

from sim.bits import has_bit, lowest_bit, lowest_rank, only, sets_of_size
from sim.cards import JACK, NO_CARDS, Cards, cards_in, distinct, holds, one_card, put, size_of, without
from sim.cards.plays import NOTHING, PASS, Play, Shape
from sim.cards.ranks import strongest, weakest
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.minds import first_card
from sim.players.candidates import WORST, Candidates, add_candidate, best_candidate, play_of
from sim.players.probability import NAT, SURE, survival, times
from variants.guandan.players.candidates import BOMBS, BOMBS_IF_NEEDED, HIGH_TOO, OFF_PLAN, add_candidates
from variants.guandan.players.evaluation import (
    ALL_RANKS,
    Evaluation,
    chance_of_exactly,
    doubt_in,
    evaluate_table,
    fewest_of_rivals,
    height_of,
    hold_of,
    likely_size,
    planned_worth,
    worth_in,
)
from variants.guandan.players.greedy import EVERY_CARD
from variants.guandan.players.plan import Nodes, Plan, by_rank, carry_on, make_plan, sequence_at, sequence_of
from variants.guandan.players.weights import Weights
from variants.guandan.rules.legal import has_play
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import FULL_HOUSE, SINGLE, TRIPLE, holding_of, is_bomb
from variants.guandan.rules.round import (
    PublicState,
    is_in,
    next_partner,
    partner_has_top,
    partners_in,
    seat_after,
    top_of,
)

GOING_OUT: Final = 100_000
_NEARLY_OUT: Final = 12  # cards, from which a seat begins to look like going out
_ENDGAME: Final = 5  # plays
_HOPELESS: Final = 9 * SURE // 4  # doubts that leave no way out worth counting
_LAST_PLAY: Final = 6  # cards


class Planner(Record):
    weights: Weights
    suit_order: int
    plan: Plan
    worth: int  # of the hand as it stands on this turn
    plays: int  # and the plays that it needs, or 0 until they are counted
    spare: Plan  # for what a play off the plan would leave
    nodes: Nodes
    evaluation: Evaluation
    candidates: Candidates


class HandValue(NamedTuple):
    """What a hand is worth under a plan."""

    worth: int
    plays: int
    way_out: int  # the chance of going out, once on lead, without being stopped
    loose: int
    bombs: int
    doubt: int  # of all its plays but sequences, added up


@rule
def reset(planner: Planner, suit_order: int) -> None:
    planner.suit_order, planner.evaluation.padding, planner.evaluation.total = suit_order, 0, 0
    put(planner.plan.hand, NO_CARDS)


@rule
def update_plan(planner: Planner, seat: int, hand: Cards, table: PublicState, rules: RoundRules) -> None:
    """Count the cards, and see that the plan fits the hand."""
    evaluate_table(planner.evaluation, seat, hand, table, rules, planner.weights)
    put(planner.spare.hand, NO_CARDS)  # It was made with another evaluation.
    if not carry_on(planner.plan, hand, planner.weights):
        make_plan(
            planner.plan, hand, planner.nodes, planner.evaluation, rules, planner.weights, planner.suit_order
        )


@hot_rule
def _hand_value(
    planner: Planner, plan: Plan, rest: Cards, left_out: int, with_way_out: bool, rules: RoundRules
) -> HandValue:
    """Value a hand that consists of this rest and the plan's sequences, except the one at `left_out`."""
    evaluation, weights, holding = planner.evaluation, planner.weights, holding_of(rest, rules.wild)
    entries, bombs, others, loose = by_rank(holding.counts, holding.wilds, evaluation, rules, weights)
    worth, sequences, flushes = worth_in(entries) + plan.worth, plan.length, plan.flushes
    if left_out >= 0:
        declared = plan.sequences[left_out].declared
        worth -= planned_worth(declared.kind, declared.rank, weights)
        sequences, flushes = sequences - 1, flushes - is_bomb(declared.kind)
    bombs, others = bombs + flushes, others + sequences - flushes
    # Every play but the weakest, which goes last, must hold or be made up for by a bomb.
    doubt, worst, cover = doubt_in(entries), 0, bombs * weights.bomb_cover
    if not with_way_out or doubt + sequences * SURE // 2 > cover + _HOPELESS:
        return HandValue(worth, bombs + others, 0, loose, bombs, doubt_in(entries))
    for size in range(1, 4):
        rank = weakest(sets_of_size(loose, size) | only(ALL_RANKS), rules.level)  # The spare has no doubt.
        worst = max(worst, doubt_in(evaluation.sets[size].at[rank]))
    for place in range(plan.length if sequences > flushes else 0):
        shape = sequence_at(plan, place).shape
        if place != left_out and not is_bomb(shape.kind):
            its_doubt = SURE - hold_of(shape, evaluation, rules, weights)
            doubt, worst = doubt + its_doubt, max(worst, its_doubt)
    exposed = max(0, doubt - worst - cover)
    bombed = min(evaluation.bomb_hazard, NAT) * max(0, bombs + others - 1) // 4
    return HandValue(worth, bombs + others, survival(exposed // 2 + bombed), loose, bombs, doubt_in(entries))


@hot_rule
def value_now(planner: Planner, seat: int, hand: Cards, table: PublicState, rules: RoundRules) -> HandValue:
    update_plan(planner, seat, hand, table, rules)
    now = _hand_value(planner, planner.plan, cards_in(planner.plan.rest), -1, False, rules)
    planner.worth, planner.plays = now.worth, now.plays
    return now


@rule
def evaluate_hand(planner: Planner, hand: Cards, table: PublicState, rules: RoundRules) -> None:
    """Rate the table and the hand for this turn, unless that has been done."""
    if not planner.plays:
        value_now(planner, table.seat, hand, table, rules)


@rule
def value_after(planner: Planner, cards: Cards, rules: RoundRules) -> HandValue:
    """Value the hand that is left when these cards are played."""
    plan, spare = planner.plan, planner.spare
    rest = cards_in(plan.rest)
    if holds(rest, cards):
        return _hand_value(planner, plan, without(rest, cards), -1, True, rules)
    place = sequence_of(plan, cards)
    if place >= 0:
        return _hand_value(planner, plan, rest, place, True, rules)
    left = without(cards_in(plan.hand), cards)
    if left != cards_in(spare.hand) or not distinct(left):
        make_plan(spare, left, planner.nodes, planner.evaluation, rules, planner.weights, planner.suit_order)
    return _hand_value(planner, spare, cards_in(spare.rest), -1, True, rules)


@rule
def closeness(size: int) -> int:
    """Return how near a seat with so many cards is to going out, as a chance."""
    return max(0, _NEARLY_OUT - size) * SURE // _NEARLY_OUT


@rule
def _running(seat: int, table: PublicState, evaluation: Evaluation) -> int:
    return closeness(likely_size(table.sizes[seat], evaluation))


@rule
def _cost_of_feeding(shape: Shape, size: int, evaluation: Evaluation, weights: Weights) -> int:
    """Return the expected loss if an opponent with so many cards can answer this play."""
    cost = weights.starve_single if shape.kind == SINGLE else weights.starve_other * (not is_bomb(shape.kind))
    return times(cost, chance_of_exactly(shape.size, size, evaluation))


@rule
def _as_lead(
    shape: Shape, hold: int, after: HandValue, table: PublicState, planner: Planner, rules: RoundRules
) -> int:
    evaluation, weights, partners = planner.evaluation, planner.weights, partners_in(table, table.seat)
    lowness = SURE - height_of(shape, evaluation, rules)
    score = weights.lead_length * shape.size + times(weights.lead_low, lowness)
    if shape.kind <= FULL_HOUSE:
        size = min(shape.size, 3)
        others = sets_of_size(after.loose, size)
        if others:
            score += times(
                weights.retake, SURE - doubt_in(evaluation.sets[size].at[strongest(others, rules.level)])
            )
    while partners:
        partner, partners = lowest_bit(partners), partners & (partners - 1)
        score -= weights.partner_passed * has_bit(table.clues[partner].passed_on, shape.kind)
        score += times(
            times(weights.feed, lowness), chance_of_exactly(shape.size, table.sizes[partner], evaluation)
        )
    at_risk = _cost_of_feeding(shape, evaluation.rival_sizes[0], evaluation, weights)
    for rival in range(1, evaluation.rivals):
        at_risk = max(at_risk, _cost_of_feeding(shape, evaluation.rival_sizes[rival], evaluation, weights))
    return score - times(at_risk, SURE - hold)


@rule
def _as_answer(
    shape: Shape, hold: int, after: HandValue, table: PublicState, planner: Planner, rules: RoundRules
) -> int:
    evaluation, weights, partners = planner.evaluation, planner.weights, partners_in(table, table.seat)
    top, following = top_of(table), seat_after(table, table.seat, table.direction)
    score = 0
    if table.sizes[following] <= top.size + evaluation.padding and not has_bit(
        table.done | partners, following
    ):
        at_risk = _cost_of_feeding(top, table.sizes[following], evaluation, weights)
        score = times(at_risk, hold - hold_of(top, evaluation, rules, weights))
    if partner_has_top(table):
        top_hold = SURE if is_bomb(shape.kind) else hold_of(top, evaluation, rules, weights)
        score -= weights.overtake + times(weights.overtake_control, top_hold)
        partner = table.maker if table.maker != table.seat else next_partner(table, table.seat)
        return score - times(weights.overtake_runner, _running(partner, table, evaluation))
    # A maker that is out leaves the lead to its partner.
    runner = _running(
        table.maker if is_in(table, table.maker) else next_partner(table, table.maker), table, evaluation
    )
    partners &= ~table.done
    if not partners:
        score += weights.last_word
    while partners:
        size, partners = table.sizes[lowest_bit(partners)], partners & (partners - 1)
        if size <= top.size + evaluation.padding:
            in_the_way = times(
                weights.feed, height_of(shape, evaluation, rules) - height_of(top, evaluation, rules)
            )
            score -= times(in_the_way, chance_of_exactly(top.size, size, evaluation))
    if is_bomb(shape.kind):
        score += weights.bomb_now - weights.bomb_patience * after.plays + times(weights.bomb_threat, runner)
        score += weights.bomb_plenty * after.bombs * (rules.play.decks - 2)
        return score + times(weights.bomb_height, height_of(top, evaluation, rules))
    return (
        score
        + weights.follow
        + times(weights.lead, hold)
        + times(times(weights.threat, runner), (SURE + hold) // 2)
    )


@rule
def score_of(play: Play, table: PublicState, planner: Planner, rules: RoundRules) -> int:
    hold = hold_of(play.shape, planner.evaluation, rules, planner.weights)
    return score_given(play.shape, hold, value_after(planner, play.cards, rules), table, planner, rules)


@hot_rule
def score_given(
    shape: Shape, hold: int, after: HandValue, table: PublicState, planner: Planner, rules: RoundRules
) -> int:
    """Score a play, given its chance to hold and the value of the hand that it leaves."""
    if after.plays == 0:
        return GOING_OUT
    score = after.worth - planner.worth + times(planner.weights.way_out, times(hold, after.way_out))
    if table.top.kind == NOTHING:
        return score + _as_lead(shape, hold, after, table, planner, rules)
    return score + _as_answer(shape, hold, after, table, planner, rules)


@hot_rule
def leaves_to_partner(hand: Cards, table: PublicState, rules: RoundRules) -> bool:
    """Early on, only a low set of the partner's is worth going over."""
    top, is_partners = table.top, partner_has_top(table) and size_of(hand) > _NEARLY_OUT
    return is_partners and (top.kind > TRIPLE or top.rank > JACK or top.rank == rules.level)


@rule
def score_candidates(
    planner: Planner, hand: Cards, usable: int, table: PublicState, rules: RoundRules
) -> None:
    """Score the candidates among the usable cards, and passing if there is a play to pass on."""
    candidates, evaluation, top = planner.candidates, planner.evaluation, top_of(table)
    candidates.length = planner.plays = 0
    if top.kind != NOTHING:
        add_candidate(candidates, PASS, 0)
        if leaves_to_partner(hand, table, rules) or not has_play(holding_of(hand, rules.wild), top, rules):
            return
    evaluate_hand(planner, hand, table, rules)
    first = candidates.length
    fewest = likely_size(fewest_of_rivals(evaluation, _NEARLY_OUT), evaluation)
    is_endgame = planner.plays <= _ENDGAME
    if top.kind == NOTHING:
        someone_is_short, partners = fewest <= 3, partners_in(table, table.seat)
        while partners:
            someone_is_short |= likely_size(table.sizes[lowest_bit(partners)], evaluation) <= 3
            partners &= partners - 1
        width = HIGH_TOO | OFF_PLAN if someone_is_short else HIGH_TOO * (is_endgame or fewest <= _LAST_PLAY)
        width |= BOMBS if planner.plays <= 3 else BOMBS_IF_NEEDED
    elif partner_has_top(table):
        width = HIGH_TOO * (is_endgame or fewest == top.size) | BOMBS * (planner.plays <= 2)
    else:
        width = HIGH_TOO | OFF_PLAN * (fewest <= _LAST_PLAY)
        width |= BOMBS if is_endgame or fewest < _NEARLY_OUT else BOMBS_IF_NEEDED
    add_candidates(candidates, planner.plan, usable, top, width, evaluation, rules, planner.suit_order)
    for place in range(first, candidates.length):
        candidates.slots[place].score = score_of(play_of(candidates.slots[place]), table, planner, rules)


@rule
def choose(planner: Planner, hand: Cards, table: PublicState, rules: RoundRules) -> Play:
    score_candidates(planner, hand, EVERY_CARD, table, rules)
    return play_of(planner.candidates.slots[best_candidate(planner.candidates)])


@rule
def card_to_give(
    planner: Planner, seat: int, hand: Cards, allowed: int, table: PublicState, rules: RoundRules
) -> int:
    """Choose a tribute or its return: the card whose loss harms the plan least."""
    update_plan(planner, seat, hand, table, rules)
    best, highest = 0, WORST
    while allowed:
        card = first_card(allowed, lowest_rank(allowed), planner.suit_order)
        worth = value_after(planner, one_card(card), rules).worth
        if worth > highest:
            best, highest = card, worth
        allowed ^= 1 << card
    return best
