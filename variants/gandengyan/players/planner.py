"""The planner.

It scores every legal play, and passing, by the worth of the hand that is left and by what the play
does at the table. A hand's worth counts the plays that it needs, its 2s and wilds as means of
winning, and the same cards as what it would have to pay for.
Where any higher play answers, `racing` scores instead.
"""

from typing import Annotated, Final, NamedTuple

from sim.bits import at_least, cards_of_ranks, count_at, has_bit
from sim.cards import ACE, TWO, Cards, distinct, size_of
from sim.cards.kinds import length_at, pattern_of
from sim.cards.plays import MAX_SHAPES, NOTHING, PASS, Play, Shape, Shapes, shape_in
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.players.candidates import WORST, Candidate, Candidates, add_candidate, best_candidate, play_of
from sim.players.probability import NAT, SURE, survival, times
from variants.gandengyan.players.control import survey
from variants.gandengyan.players.evaluation import PlayCounts, plays_needed
from variants.gandengyan.players.greedy import loose_cards
from variants.gandengyan.players.plan import Plan, make_plan, spare_attached
from variants.gandengyan.players.racing import bombs_in, score_move, teamwork
from variants.gandengyan.players.weights import Weights
from variants.gandengyan.rules.decks import all_cards, stored, without
from variants.gandengyan.rules.legal import has_choice_of_ranks, list_shapes, may_pass
from variants.gandengyan.rules.params import NEVER, NOBODY, REFILL, Rules, as_common, is_common
from variants.gandengyan.rules.payments import penalty
from variants.gandengyan.rules.plays import (
    BOTH_JOKERS,
    PAIR,
    RUN_RANKS,
    SINGLE,
    TWOS,
    count_among,
    is_bomb,
    natural_counts,
    take,
    take_attached,
)
from variants.gandengyan.rules.round import PublicState, is_partners_play, team_of

GOING_OUT: Final = 100_000
_DEEP_STOCK: Final = 12  # cards
_NEARLY_OUT: Final = 5
_HIGH_CARDS: Final = cards_of_ranks(TWOS) | BOTH_JOKERS
_FEW_PLAYS: Final = 3
_MOST_PENALTY: Final = 64


class AllPlays(Candidates):
    """Room for a pass, and for every shape twice: with a spare wild, or with other cards attached."""

    slots: Annotated[list[Candidate], 2 * MAX_SHAPES]


class Planner(Record):
    weights: Weights
    shapes: Shapes
    candidates: AllPlays
    plan: Plan


class Evaluation(NamedTuple):
    unseen: Cards
    unseen_naturals: int  # counts
    early: int  # how far the early weights apply, as a chance
    danger: int  # that an opponent goes out soon
    fewest: int  # cards that an opponent holds
    answering: int  # cards held by the opponents that could answer this turn's play
    # Weights, between their early and late values.
    two: int
    wild: int
    play_cost: int
    lead: int


@hot_rule
def unseen_cards(hand: Cards, table: PublicState, rules: Rules) -> Cards:
    return without(without(all_cards(rules), hand), stored(table.played, rules))


@hot_rule
def evaluate_table(hand: Cards, table: PublicState, rules: Rules, weights: Weights) -> Evaluation:
    team = team_of(table, table.seat, rules)
    fewest, answering, silent = _NEARLY_OUT + 1, 0, team | table.passed * rules.pass_is_final
    for seat in range(rules.seats):
        fewest = min(fewest, table.sizes[seat] + _NEARLY_OUT * (team >> seat & 1))
        answering += table.sizes[seat] * (1 - (silent >> seat & 1))
    early = min(table.stock_size, _DEEP_STOCK) * SURE // _DEEP_STOCK * (rules.draw == REFILL)
    danger = times((_NEARLY_OUT + 1 - fewest) * SURE // _NEARLY_OUT, SURE - early)
    unseen = unseen_cards(hand, table, rules)
    return Evaluation(
        unseen,
        natural_counts(unseen, table.wild),
        early,
        danger,
        fewest,
        answering,
        _blend(weights.two, weights.early_two, early),
        _blend(weights.wild, weights.early_wild, early),
        _blend(weights.play_cost, weights.early_play_cost, early),
        _blend(weights.lead, weights.early_lead, early),
    )


@rule
def _blend(late: int, early: int, how_early: int) -> int:
    return late + times(early - late, how_early)


@hot_rule
def evaluate_hand(
    hand: Cards, table: PublicState, evaluation: Evaluation, rules: Rules, weights: Weights, known: PlayCounts
) -> tuple[int, int]:
    """Return a hand's worth, and the number of plays that it needs."""
    wild, loose = table.wild, loose_cards(hand, table.wild, rules)
    counts, wilds = natural_counts(loose, wild), count_among(loose, wild)
    bombs = bombs_in(without(hand, loose))
    plays = plays_needed(counts, wilds, known, rules) + bombs
    worth = weights.bomb * bombs
    if (distinct(hand) & wild != 0) & (plays + rules.wild_in_last_play <= 1):
        plays += 1
        worth -= times(weights.lone_wilds, SURE - evaluation.early) * (count_among(hand, ~wild) <= 1)
    worth += (
        evaluation.two * count_among(loose, _HIGH_CARDS & ~wild)
        + evaluation.wild * wilds
        - evaluation.play_cost * plays
    )
    below = cards_of_ranks(at_least(counts, 1) >> 4 & RUN_RANKS) & ~wild
    worth += weights.answers * count_among(evaluation.unseen, below)
    if evaluation.danger:
        worth -= times(
            weights.penalty * min(penalty(hand, wild, rules), rules.payment_cap, _MOST_PENALTY),
            evaluation.danger,
        )
    return worth, plays


@hot_rule
def hold_of(shape: Shape, table: PublicState, evaluation: Evaluation, rules: Rules) -> int:
    """Return the chance that nobody answers in kind. Runs and bombs count as never answered."""
    if shape.kind > PAIR:
        return SURE
    counts, total = evaluation.unseen_naturals, size_of(evaluation.unseen)
    wilds = count_among(evaluation.unseen, table.wild) * ((shape.rank < ACE) | rules.wild_as_two)
    higher, twos = count_at(counts, shape.rank + 1), count_at(counts, TWO)
    if shape.kind == SINGLE:
        cards = (higher + twos + wilds * (rules.wild_single != NEVER)) * (TWO < shape.rank <= ACE)
        return survival(
            cards * evaluation.answering * NAT // max(1, total - (cards + evaluation.answering) // 2)
        )
    pairs = higher * (higher - 1) // 2 + higher * wilds
    if rules.pair_of_twos:
        pairs += twos * (twos - 1) // 2 + twos * wilds * rules.wild_as_two
    each = evaluation.answering // (rules.seats - 1)
    return survival(
        (TWO < shape.rank <= ACE) * pairs * evaluation.answering * each * NAT // max(1, total * total)
    )


@hot_rule
def _effect_of(
    shape: Shape, plays: int, table: PublicState, evaluation: Evaluation, rules: Rules, weights: Weights
) -> int:
    """Score what a play does at the table, if the hand that it leaves needs so many plays."""
    hold, is_late = hold_of(shape, table, evaluation, rules), rules.draw != REFILL or table.stock_size == 0
    score, prize = weights.follow, evaluation.lead
    if is_late:
        must_draw = table.stock_size != 0 and rules.draw != NOBODY
        prize += (weights.way_out_drawing if must_draw else weights.way_out) // (plays * plays)
        score -= times(weights.starve, SURE - hold) * (evaluation.fewest == shape.size)
    if is_bomb(shape.kind) and rules.bomb_factors:
        score += weights.stakes * (min(evaluation.fewest, _FEW_PLAYS) - plays)
    return score + weights.first_play * (not has_bit(table.have_played, table.seat)) + times(prize, hold)


@hot_rule
def _score_of(
    play: Play,
    hand: Cards,
    table: PublicState,
    evaluation: Evaluation,
    rules: Rules,
    weights: Weights,
    known: PlayCounts,
) -> int:
    left = without(hand, play.cards)
    if not distinct(left):
        return GOING_OUT + is_bomb(play.shape.kind)
    score, plays = evaluate_hand(left, table, evaluation, rules, weights, known)
    return score + _effect_of(play.shape, plays, table, evaluation, rules, weights)


@hot_rule
def list_candidates(planner: Planner, hand: Cards, table: PublicState, rules: Rules) -> None:
    """Make candidates of any pass and the listed shapes. Those with attachments may also take spare cards."""
    shapes, candidates, plan, wild = planner.shapes, planner.candidates, planner.plan, table.wild
    candidates.length = 0
    if shapes.length == 0 or may_pass(shape_in(table.top), True, rules):
        add_candidate(candidates, PASS, 0)
    if rules.any_higher and shapes.length:
        survey(plan.control, unseen_cards(hand, table, rules), table, rules, planner.weights)
    if (
        rules.carriers
        and shapes.length
        and (table.top.kind == NOTHING or has_bit(rules.carriers, table.top.kind))
    ):
        loose = loose_cards(hand, wild, rules)
        make_plan(plan, natural_counts(loose, wild), count_among(loose, wild), rules)
    for place in range(shapes.length - 1, -1, -1):  # Of plays that tie, the longest is taken.
        shape = shape_in(shapes.slots[place])
        play = take(hand, wild, shape, rules)
        if has_choice_of_ranks(shape, hand, rules):
            pattern = pattern_of(rules.kinds, shape.kind)
            attached = spare_attached(plan.spare, pattern, length_at(pattern, shape.size), shape.rank, rules)
            other = take_attached(hand, wild, shape, attached, rules) if attached else play
            if other != play:
                add_candidate(candidates, other, 0)
        add_candidate(candidates, play, 0)


@hot_rule
def rate_candidates(
    planner: Planner, known: PlayCounts, hand: Cards, table: PublicState, rules: Rules
) -> Evaluation:
    """Give each candidate its score, and as its detail the number of plays that it leaves."""
    weights, evaluation = planner.weights, evaluate_table(hand, table, rules, planner.weights)
    for place in range(planner.candidates.length):
        candidate = planner.candidates.slots[place]
        shape, cards = play_of(candidate)
        left, unseen = without(hand, cards), evaluation.unseen
        if rules.any_higher:
            score, plays = score_move(shape, left, planner.plan, unseen, table, rules, weights)
        else:
            score, plays = evaluate_hand(left, table, evaluation, rules, weights, known)
            if shape.kind != NOTHING and distinct(left):
                score += _effect_of(shape, plays, table, evaluation, rules, weights)
            elif is_partners_play(table, rules):
                score += weights.follow + evaluation.lead
        if rules.dealer_alone and shape.kind != NOTHING:
            score += teamwork(shape, unseen, table, rules, weights)
        candidate.score, candidate.detail = (
            score if distinct(left) else GOING_OUT + is_bomb(shape.kind),
            plays,
        )
    return evaluation


@rule
def score_candidates(
    planner: Planner, known: PlayCounts, hand: Cards, table: PublicState, rules: Rules
) -> None:
    list_shapes(planner.shapes, hand, table.wild, shape_in(table.top), rules)
    list_candidates(planner, hand, table, rules)
    if planner.candidates.length > 1:
        rate_candidates(planner, known, hand, table, rules)


@rule
def _best_candidate(
    planner: Planner, known: PlayCounts, hand: Cards, table: PublicState, rules: Rules
) -> Play:
    score_candidates(planner, known, hand, table, rules)
    return play_of(planner.candidates.slots[best_candidate(planner.candidates)])


@hot_rule
def _best_shape(planner: Planner, known: PlayCounts, hand: Cards, table: PublicState, rules: Rules) -> Play:
    """Return the play that `_best_candidate` would, but without keeping the others."""
    shapes, weights = planner.shapes, planner.weights
    list_shapes(shapes, hand, table.wild, shape_in(table.top), rules)
    if shapes.length == 0:  # as on half of all turns
        return PASS
    if shapes.length == 1 and table.top.kind == NOTHING:  # A leader may not pass.
        return take(hand, table.wild, shape_in(shapes.slots[0]), rules)
    evaluation = evaluate_table(hand, table, rules, weights)
    best, highest = -1, WORST
    if table.top.kind != NOTHING:
        highest = evaluate_hand(hand, table, evaluation, rules, weights, known)[0]
    for place in range(shapes.length - 1, -1, -1):
        shape = shape_in(shapes.slots[place])
        if shape.kind == SINGLE:  # Most are. Naming the kind lets the compiler drop all the others.
            play = take(hand, table.wild, Shape(SINGLE, shape.rank, 1), rules)
            score = _score_of(play, hand, table, evaluation, rules, weights, known)
        else:
            play = take(hand, table.wild, shape, rules)
            score = _score_of(play, hand, table, evaluation, rules, weights, known)
        best, highest = (place, score) if score > highest else (best, highest)
    return PASS if best < 0 else take(hand, table.wild, shape_in(shapes.slots[best]), rules)


@hot_rule
def choose(planner: Planner, known: PlayCounts, hand: Cards, table: PublicState, rules: Rules) -> Play:
    if is_common(rules):
        return _best_shape(planner, known, Cards(hand.ones, 0), table, as_common(rules))
    return _best_candidate(planner, known, hand, table, rules)
