"""How the planner rates each play, given the cards that it has not seen.

A play *holds* if no opponent answers it in kind. Its *doubt* is the chance that it does not, which
is zero only if no answer in kind is left among the unseen cards, or no opponent has cards enough.
"""

from math import comb, exp, factorial, log
from typing import Annotated, Final

import numpy as np

from sim.bits import bit_count, cards_of_ranks, count_at, has_bit, lowest_rank, only, ranks_above, ranks_among
from sim.cards import (
    ACE,
    BIG_JOKER,
    MAX_DECKS,
    SMALL_JOKER,
    SUITS,
    Cards,
    cards_in,
    counts_of,
    distinct,
    size_of,
    within,
    without,
)
from sim.cards.kinds import length_at, sequences
from sim.cards.plays import Shape
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.players.probability import NAT, SURE, survival, times
from variants.guandan.players.weights import Weights
from variants.guandan.rules.params import MAX_TEAM, TEAMS, RoundRules, team_of
from variants.guandan.rules.plays import (
    BOMB,
    FULL_HOUSE,
    JOKER_BOMB,
    PAIR,
    SINGLE,
    SMALLEST_BOMB,
    STRAIGHT_FLUSH,
    THREE_JOKERS,
    TRIPLE,
    is_bomb,
    is_sequence,
    pattern,
)
from variants.guandan.rules.round import PublicState

ALL_RANKS: Final = BIG_JOKER + 1
_SHARES: Final = 16  # an opponent's share of the unseen cards is rounded to sixteenths
_LANE: Final = 16  # bits; one word holds the hazards of a single, a pair, a triple and a bomb
_LANE_MASK: Final = (1 << _LANE) - 1
_DOUBT_BITS: Final = 16
_MANY: Final = 7  # cards: more than most plays
_MOST_STEPS: Final = 6  # by which a bomb is worth more than the smallest
_WILD_USE: Final = 0.25  # how often a wild that could complete an answer is spent on it


def _hazards(wilds: int, share: float, copies: int) -> int:
    """Return the hazards that a hand has 1, 2, 3 and 4 cards of a rank, packed into one word.

    The hand has this share of the unseen cards, among which the rank has so many copies.
    """
    holds = [comb(copies, n) * share**n * (1 - share) ** (copies - n) for n in range(copies + 1)] + [0] * 4
    word, has_wild = 0, 1 - (1 - share) ** wilds
    for size in range(1, SMALLEST_BOMB + 1):
        wild_use = 1 if size == SMALLEST_BOMB else _WILD_USE
        helped = holds[size - 1] * has_wild * wild_use if size > 1 else 0
        chance = min(sum(holds[size:]) + helped, 0.98)
        word |= (max(1, round(-NAT * log(1 - chance))) if chance else 0) << _LANE * (size - 1)
    return word


_HAZARDS: Final = np.array(
    [
        [
            [_hazards(wilds, share / _SHARES, copies) for copies in range(SUITS * MAX_DECKS + 1)]
            for share in range(_SHARES + 1)
        ]
        for wilds in range(MAX_DECKS + 1)
    ]
)


MOST_PADDING: Final = 16
# The Poisson chance of 0 to 7 such cards in a hand, by the number of quarters expected.
_PADDED: Final = np.array(
    [
        [round(SURE * exp(-q / 4) * (q / 4) ** k / factorial(k)) for k in range(8)]
        for q in range(MOST_PADDING + 1)
    ]
)


class BySize(Record):
    at: Annotated[list[int], ALL_RANKS + 1]


class Above(Record):
    """The hazards from all stronger ranks, for each rival. At a table of four, the third has no cards."""

    first: int
    second: int
    third: int


class Evaluation(Record):
    padding: int  # the cards that form no plays, expected in another hand, in quarters
    total: int  # of the unseen cards
    unseen_counts: int
    rated: int  # the ranks whose entries are current
    unseen_wilds: int
    rivals: int
    rival_sizes: Annotated[list[int], MAX_TEAM]
    rival_shares: Annotated[list[int], MAX_TEAM]
    rival_passes: Annotated[list[int], MAX_TEAM]  # kinds
    bomb_hazard: int
    above: Annotated[list[Above], ALL_RANKS + 1]  # and a spare
    heights: Annotated[list[int], ALL_RANKS + 1]  # the share of the unseen cards that a rank outranks
    sets: Annotated[list[BySize], SMALLEST_BOMB]  # entries for 0 to 3 cards of each rank


@rule
def entry(worth: int, doubt: int) -> int:
    """Pack a worth and a doubt into one number, so that adding entries adds both."""
    return (worth << _DOUBT_BITS) + doubt


@rule
def worth_in(entries: int) -> int:
    return entries >> _DOUBT_BITS


@rule
def doubt_in(entries: int) -> int:
    return entries & ((1 << _DOUBT_BITS) - 1)


@rule
def unseen_cards(hand: Cards, table: PublicState) -> Cards:
    return without(without(cards_in(table.deck), cards_in(table.played)), hand)


@rule
def likely_size(size: int, evaluation: Evaluation) -> int:
    """Estimate how many of the cards in another hand of this size can form plays."""
    return max(min(size, 1), size - (evaluation.padding + 2) // 4)


@hot_rule
def fewest_of_rivals(evaluation: Evaluation, if_out: int) -> int:
    """Return the fewest cards that a rival holds, counting one that is out as holding `if_out`."""
    sizes = evaluation.rival_sizes
    fewest = min(sizes[0] or if_out, sizes[1] or if_out)
    return min(fewest, sizes[2] or if_out) if evaluation.rivals > 2 else fewest


@rule
def chance_of_exactly(cards: int, size: int, evaluation: Evaluation) -> int:
    """Return the chance that another hand of this size has exactly so many cards that form plays."""
    return int(_PADDED[evaluation.padding, size - cards]) if 0 <= size - cards < 8 else 0


@rule
def _readiness(evaluation: Evaluation, rival: int, kind: int, size: int, weights: Weights) -> int:
    """Return how much of a rival's hazard counts, in 64ths."""
    held, has_passed = evaluation.rival_sizes[rival], has_bit(evaluation.rival_passes[rival], kind)
    after_a_pass = 1 + weights.caution * weights.after_a_pass // NAT
    usual = weights.caution + has_passed * (after_a_pass - weights.caution)
    return (held == size) * NAT + (held > size) * usual


@hot_rule
def _all_readiness(
    evaluation: Evaluation, kind: int, has_third: bool, weights: Weights
) -> tuple[int, int, int]:
    third = _readiness(evaluation, 2, kind, kind + 1, weights) if has_third else 0
    return (
        _readiness(evaluation, 0, kind, kind + 1, weights),
        _readiness(evaluation, 1, kind, kind + 1, weights),
        third,
    )


@hot_rule
def _rate_sets(evaluation: Evaluation, ranks: int, has_third: bool, weights: Weights) -> None:
    """Work out the entries of these ranks."""
    ready = (
        _all_readiness(evaluation, SINGLE, has_third, weights),
        _all_readiness(evaluation, PAIR, has_third, weights),
        _all_readiness(evaluation, TRIPLE, has_third, weights),
    )
    costs, control = (weights.single_cost, weights.set_cost, weights.set_cost), weights.control
    while ranks:
        rank = lowest_rank(ranks)
        above, height = evaluation.above[rank], evaluation.heights[rank]
        first, second = above.first, above.second
        for_height = times(weights.height, times(height, height))
        for kind in range(TRIPLE + 1):
            hazard = ((first >> _LANE * kind) & _LANE_MASK) * ready[kind][0]
            hazard += ((second >> _LANE * kind) & _LANE_MASK) * ready[kind][1]
            if has_third:
                hazard += ((above.third >> _LANE * kind) & _LANE_MASK) * ready[kind][2]
            hold = survival((hazard + NAT - 1) >> 6)
            evaluation.sets[kind + 1].at[rank] = entry(
                for_height + times(control, hold) - costs[kind], SURE - hold
            )
        ranks &= ranks - 1


@hot_rule
def _count_unseen(evaluation: Evaluation, unseen: Cards, rivals: int, rules: RoundRules) -> None:
    counts, total = counts_of(unseen), max(1, size_of(unseen))
    evaluation.total, evaluation.unseen_wilds = total, size_of(within(unseen, rules.wild))
    evaluation.unseen_counts = counts
    each = (SURE << 8) // total  # one card's share, in 256ths of a 256th
    for rival in range(rivals):
        share = likely_size(evaluation.rival_sizes[rival], evaluation) * each * _SHARES
        evaluation.rival_shares[rival] = min(_SHARES, (share + (SURE << 8) - 1) >> 16)
    by_share, shares = _HAZARDS[evaluation.unseen_wilds], evaluation.rival_shares
    of_first, of_second, of_third = by_share[shares[0]], by_share[shares[1]], by_share[shares[2]]
    # From the strongest rank down. The level follows the jokers, and its own place goes to the spare.
    first = second = third = 0
    below, plain = total * each, counts & ~cards_of_ranks(only(rules.level))
    for place in range(BIG_JOKER + 1, -1, -1):
        rank = place - 1 if place > SMALL_JOKER else rules.level if place == SMALL_JOKER else place
        copies = count_at(counts if place == SMALL_JOKER else plain, rank)
        below -= copies * each
        slot = ALL_RANKS if place == rules.level else rank
        above, evaluation.heights[slot] = evaluation.above[slot], below >> 8
        above.first, above.second, above.third = first, second, third
        first, second, third = (
            first + of_first[copies],
            second + of_second[copies],
            third + of_third[copies] * (rivals > 2),
        )
    evaluation.bomb_hazard = (first >> _LANE * 3) * (evaluation.rival_sizes[0] >= SMALLEST_BOMB)
    evaluation.bomb_hazard += (second >> _LANE * 3) * (evaluation.rival_sizes[1] >= SMALLEST_BOMB)
    evaluation.bomb_hazard += (third >> _LANE * 3) * (evaluation.rival_sizes[2] >= SMALLEST_BOMB)
    if not has_bit(rules.play.in_play, BOMB):
        evaluation.bomb_hazard = 0


@rule
def evaluate_table(
    evaluation: Evaluation, seat: int, hand: Cards, table: PublicState, rules: RoundRules, weights: Weights
) -> None:
    """Rate the ranks of the hand, the level and the play on the table.

    While all rivals hold many cards the ratings move slowly, so they are kept until a good share
    of the unseen cards has fallen.
    """
    if rules.play.seats == TEAMS * MAX_TEAM:  # Each table is compiled apart, with its loops unrolled.
        _evaluate(evaluation, seat, hand, table, MAX_TEAM, rules, weights)
    else:
        _evaluate(evaluation, seat, hand, table, MAX_TEAM - 1, rules, weights)


@hot_rule
def _evaluate(
    evaluation: Evaluation,
    seat: int,
    hand: Cards,
    table: PublicState,
    rivals: int,
    rules: RoundRules,
    weights: Weights,
) -> None:
    unseen, fewest, evaluation.rivals = unseen_cards(hand, table), _MANY, rivals
    for rival in range(rivals):
        at = team_of(seat + 1) + TEAMS * rival
        evaluation.rival_sizes[rival], evaluation.rival_passes[rival] = (
            table.sizes[at],
            table.clues[at].passed_on,
        )
        fewest = min(fewest, table.sizes[at] or _MANY)
    if fewest < _MANY or not 0 <= evaluation.total - size_of(unseen) < evaluation.total >> 2:
        _count_unseen(evaluation, unseen, rivals, rules)
        evaluation.rated = 0
    wanted = (ranks_among(distinct(hand)) | only(rules.level) | only(table.top.rank)) & ~evaluation.rated
    if wanted:
        _rate_sets(evaluation, wanted, rivals > 2, weights)
        evaluation.rated |= wanted


@rule
def bomb_steps(kind: int, size: int, rules: RoundRules) -> int:
    if kind == JOKER_BOMB:
        beaten = rules.play.three_jokers_beat + 1 - SMALLEST_BOMB
        return min(beaten, _MOST_STEPS) if size == THREE_JOKERS else _MOST_STEPS
    return size - SMALLEST_BOMB if kind == BOMB else 2


@hot_rule
def hold_of(shape: Shape, evaluation: Evaluation, rules: RoundRules, weights: Weights) -> int:
    """Return the chance that no opponent answers a play in kind, or a bomb with a greater one."""
    if shape.kind <= TRIPLE:
        return SURE - doubt_in(evaluation.sets[shape.size].at[shape.rank])
    return _hold_of_long(shape, evaluation, rules, weights)


@rule
def _hold_of_long(shape: Shape, evaluation: Evaluation, rules: RoundRules, weights: Weights) -> int:
    kind, sizes = shape.kind, evaluation.rival_sizes
    if is_bomb(kind):
        if kind == JOKER_BOMB and shape.size != THREE_JOKERS:
            return SURE
        return survival(evaluation.bomb_hazard >> (1 + bomb_steps(kind, shape.size, rules)))
    if max(sizes[0], sizes[1], sizes[2]) < shape.size:
        return SURE
    if kind == FULL_HOUSE:
        return SURE - doubt_in(evaluation.sets[3].at[shape.rank])
    row = pattern(kind, rules)
    if row.most == 1:
        if row.each >= SMALLEST_BOMB:
            return survival(evaluation.bomb_hazard >> 1)
        return SURE - doubt_in(evaluation.sets[row.each].at[shape.rank])
    length, hazard = length_at(row, shape.size), 0
    unseen = sequences(evaluation.unseen_counts, min(evaluation.unseen_wilds, 1), length, row.each)
    for rival in range(evaluation.rivals):
        hazard += _readiness(evaluation, rival, kind, shape.size, weights) * (
            sizes[rival] + evaluation.rival_shares[rival]
        )
    # A rival is about half as likely to hold a given sequence for every two cards more in it.
    halvings = 5 + min(length * row.each, 24) // 2
    return survival((bit_count(unseen & ranks_above(shape.rank)) * hazard + SURE - 1) >> halvings)


@hot_rule
def height_of(shape: Shape, evaluation: Evaluation, rules: RoundRules) -> int:
    if shape.kind <= FULL_HOUSE:
        return evaluation.heights[shape.rank]
    if is_bomb(shape.kind):
        return SURE
    return (
        shape.rank * SURE // SMALL_JOKER if is_sequence(shape.kind, rules) else evaluation.heights[shape.rank]
    )


@rule
def planned_worth(kind: int, top: int, weights: Weights) -> int:
    """Return the worth of a play that a plan names. It ignores the position, so a plan stays good."""
    if kind == STRAIGHT_FLUSH:
        return weights.bomb + 2 * weights.bomb_step
    return weights.height * top * top // (ACE * ACE) - weights.sequence_cost
