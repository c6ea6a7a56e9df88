"""The planner's split of a hand into few and strong plays.

A plan names the sequences, straight flushes included. The rest is played by rank: its wilds go where
they gain most, and its triples carry off its weakest pairs.
"""

from typing import Annotated, Final, NamedTuple

from sim.bits import (
    EVERY_RANK,
    at_least,
    bit_count,
    cards_of_ranks,
    cards_of_suits,
    count_at,
    exactly,
    lowest_bit,
    lowest_rank,
    only,
    ranks_among,
)
from sim.cards import (
    JOKER_CARDS,
    PLAIN_RANKS,
    Cards,
    Pile,
    cards_in,
    holds,
    minus,
    put,
    rank_of,
    suit_of,
    within,
)
from sim.cards.plays import Play, PlaySlot, Shape, put_play, shape_in
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from variants.guandan.players.evaluation import (
    ALL_RANKS,
    Evaluation,
    bomb_steps,
    entry,
    sequence_worth,
    worth_in,
)
from variants.guandan.players.weights import Weights
from variants.guandan.rules.params import RoundRules, allows
from variants.guandan.rules.plays import (
    BOMB,
    FULL_HOUSE,
    JOKER_BOMB,
    PAIR,
    SMALLEST_BOMB,
    STRAIGHT_FLUSH,
    TRIPLE,
    flush_tops,
    has_four_jokers,
    holding_of,
    sequences,
    usual_size,
    weakest,
)
from variants.guandan.rules.selection import take
from variants.guandan.rules.sequences import flush_cards, run_of, runs_allowed, runs_in, without_run

MAX_SEQUENCES: Final = 7
_SLACK: Final = 80  # points that one sequence may lose and still be tried with others
_STEP_BITS, _IS_FLUSH = 8, 64  # a step of a path is a run or a flush's top card, plus one


class Plan(Record):
    hand: Pile  # that it was made for
    rest: Pile
    length: int
    worth: int  # of the sequences
    flushes: int  # among them
    sequences: Annotated[list[PlaySlot], MAX_SEQUENCES]


class Node(Record):
    """A step of the search for a plan."""

    cards: Pile  # the natural ones, kept up only while flushes are being taken
    counts: int
    wilds: int
    gained: int  # by the sequences so far
    worth: int  # with the rest
    path: int
    flushes: int  # still to try
    runs: int


class Nodes(Record):
    at: Annotated[list[Node], MAX_SEQUENCES + 1]


class Rest(NamedTuple):
    """The cards outside a plan's sequences, which are played by rank."""

    entries: int
    bombs: int
    others: int  # plays that are not bombs
    loose: int  # the counts of those, without the pairs that are carried off


@rule
def sequence_at(plan: Plan, place: int) -> Play:
    return Play(shape_in(plan.sequences[place].declared), cards_in(plan.sequences[place].cards))


@rule
def _count_in(plan: Plan, sequence: Shape, sign: int, weights: Weights) -> None:
    plan.length += sign
    plan.worth += sign * sequence_worth(sequence.kind, sequence.rank, weights)
    plan.flushes += sign * (sequence.kind == STRAIGHT_FLUSH)


@rule
def _gain(evaluation: Evaluation, counts: int, rank: int) -> int:
    held = min(count_at(counts, rank), 2)
    return evaluation.sets[held + 1].at[rank] - evaluation.sets[held].at[rank]


@hot_rule
def with_wilds(counts: int, wilds: int, evaluation: Evaluation, rules: RoundRules) -> int:
    """Return the counts with each wild placed in a bomb, or else on the weakest single or the level."""
    while wilds:
        triples, pairs = exactly(counts, 3), exactly(counts, 2) & PLAIN_RANKS
        singles, rank = exactly(counts, 1) & PLAIN_RANKS if allows(rules, PAIR) else 0, rules.level
        if allows(rules, BOMB) and (triples or (pairs and wilds == 2)):
            rank = weakest(triples or pairs, rules.level)
        elif singles and _gain(evaluation, counts, weakest(singles, rank)) > _gain(evaluation, counts, rank):
            rank = weakest(singles, rank)
        counts += only(rank) * (count_at(counts, rank) < 8)
        wilds -= 1
    return counts


@hot_rule
def _sum_entries(counts: int, evaluation: Evaluation) -> int:
    entries = 0
    for rank in range(ALL_RANKS):
        entries += evaluation.sets[(counts >> 4 * rank) & 3].at[rank]
    return entries


@rule
def _break_up(triples: int, pairs: int, evaluation: Evaluation, rules: RoundRules) -> tuple[int, int]:
    """Take a single off each of these sets that is barred. Return the entries and plays that this adds."""
    entries = plays = 0
    triples = 0 if allows(rules, TRIPLE) else triples
    pairs = 0 if allows(rules, PAIR) else pairs | triples
    for size, ranks in ((3, triples), (2, pairs)):
        while ranks:
            rank, sets = lowest_rank(ranks), evaluation.sets
            entries += sets[1].at[rank] + sets[size - 1].at[rank] - sets[size].at[rank]
            plays, ranks = plays + 1, ranks & (ranks - 1)
    return entries, plays


@hot_rule
def by_rank(counts: int, wilds: int, evaluation: Evaluation, rules: RoundRules, weights: Weights) -> Rest:
    counts = with_wilds(counts, wilds, evaluation, rules)
    long = at_least(counts, SMALLEST_BOMB)
    loose, bombs, steps, others = counts & ~cards_of_ranks(long), 0, 0, 0
    if allows(rules, BOMB):
        bombs, steps = bit_count(long), bit_count(at_least(counts, 5)) + bit_count(at_least(counts, 6))
    else:  # Each is a triple, and about one play more.
        loose, others = loose + 3 * long, bit_count(long)
    if has_four_jokers(counts) and allows(rules, JOKER_BOMB):
        loose, bombs, steps = loose & ~JOKER_CARDS, bombs + 1, steps + bomb_steps(JOKER_BOMB, 4)
    entries = entry(bombs * weights.bomb + steps * weights.bomb_step - others * weights.set_cost, 0)
    triples, pairs = exactly(loose, 3), exactly(loose, 2)
    while triples and pairs and allows(rules, FULL_HOUSE):
        pair = weakest(pairs, rules.level)
        if worth_in(evaluation.sets[2].at[pair]) > 0 and pairs & (pairs - 1):
            break
        triples, pairs, loose = triples & (triples - 1), pairs ^ only(pair), loose - 2 * only(pair)
    if not (allows(rules, PAIR) and allows(rules, TRIPLE)):
        more_entries, more_plays = _break_up(triples, pairs, evaluation, rules)
        entries, others = entries + more_entries, others + more_plays
    return Rest(
        entries + _sum_entries(loose, evaluation), bombs, others + bit_count(ranks_among(loose)), loose
    )


@hot_rule
def _expand(node: Node, runs_from: int, flushes_from: int, rules: RoundRules) -> None:
    """List what may be taken next. Taking sequences in one order only, each set is reached once."""
    # A wild that can make a bomb of a triple is not tried in a run, nor two such in one flush.
    bombs = allows(rules, BOMB)
    spare = max(0, node.wilds - bit_count(exactly(node.counts, 3)) * bombs)
    # Nor does a run break a bomb, and a straight must clear at least one single.
    free = node.counts - SMALLEST_BOMB * at_least(node.counts, SMALLEST_BOMB) * bombs
    useful = ~EVERY_RANK | sequences(exactly(free, 1), 4, 5, 1) if allows(rules, PAIR) else -1
    node.runs = runs_in(free, min(spare, 1)) & useful & -runs_from & runs_allowed(rules.barred)
    node.flushes = (
        flush_tops(node.cards.once, min(node.wilds, spare + 1)) & -flushes_from
        if allows(rules, STRAIGHT_FLUSH) and flushes_from
        else 0
    )


@rule
def _best_path(hand: Cards, nodes: Nodes, evaluation: Evaluation, rules: RoundRules, weights: Weights) -> int:
    root, holding = nodes.at[0], holding_of(hand, rules.wild)
    put(root.cards, within(hand, ~rules.wild))
    root.counts, root.wilds, root.gained, root.path = holding.counts, holding.wilds, 0, 0
    _expand(root, 1, 1, rules)
    if not (root.runs | root.flushes):
        return 0
    best = root.worth = worth_in(by_rank(root.counts, root.wilds, evaluation, rules, weights).entries)
    best_path = depth = 0
    while depth >= 0:
        node, child = nodes.at[depth], nodes.at[depth + 1]
        if node.flushes:
            bit = node.flushes & -node.flushes
            node.flushes ^= bit
            kind, top, step = STRAIGHT_FLUSH, rank_of(lowest_bit(bit)), _IS_FLUSH + lowest_bit(bit)
            suited = node.cards.once & flush_cards(lowest_bit(bit))
            put(child.cards, minus(cards_in(node.cards), Cards(suited, 0)))
            child.counts, child.wilds = node.counts - ranks_among(suited), node.wilds - 5 + bit_count(suited)
            runs_from, flushes_from = 1, bit
        elif node.runs:
            bit = node.runs & -node.runs
            node.runs ^= bit
            step = lowest_bit(bit)
            kind, top = run_of(step)
            child.counts, spent = without_run(node.counts, step)
            child.wilds, runs_from, flushes_from = node.wilds - spent, bit, 0
        else:
            depth -= 1
            continue
        child.gained, child.path = (
            node.gained + sequence_worth(kind, top, weights),
            node.path << _STEP_BITS | step + 1,
        )
        child.worth = child.gained + worth_in(
            by_rank(child.counts, child.wilds, evaluation, rules, weights).entries
        )
        if child.worth > best:
            best, best_path = child.worth, child.path
        if child.worth > node.worth - _SLACK and depth + 1 < MAX_SEQUENCES:
            _expand(child, runs_from, flushes_from, rules)
            depth += 1
    return best_path


@rule
def make_plan(
    plan: Plan,
    hand: Cards,
    nodes: Nodes,
    evaluation: Evaluation,
    rules: RoundRules,
    weights: Weights,
    suit_order: int,
) -> None:
    path, rest = _best_path(hand, nodes, evaluation, rules, weights), hand
    plan.length = plan.worth = plan.flushes = 0
    for depth in range(MAX_SEQUENCES - 1, -1, -1):
        step = (path >> _STEP_BITS * depth) % (1 << _STEP_BITS) - 1
        if step >= 0:
            kind, top = (STRAIGHT_FLUSH, rank_of(step - _IS_FLUSH)) if step >= _IS_FLUSH else run_of(step)
            pool = (
                within(rest, cards_of_suits(1 << suit_of(step)) | rules.wild) if step >= _IS_FLUSH else rest
            )
            play = take(pool, Shape(kind, top, usual_size(kind)), rules, suit_order)
            put_play(plan.sequences[plan.length], play)
            _count_in(plan, play.shape, 1, weights)
            rest = minus(rest, play.cards)
    put(plan.hand, hand)
    put(plan.rest, rest)


@rule
def sequence_of(plan: Plan, cards: Cards) -> int:
    """Return the place in the plan of the sequence that is made of these cards, or -1."""
    for place in range(plan.length):
        if cards_in(plan.sequences[place].cards) == cards:
            return place
    return -1


@rule
def carry_on(plan: Plan, hand: Cards, weights: Weights) -> bool:
    """Bring a plan up to date if the last play broke none of its sequences, and say whether so."""
    planned, rest = cards_in(plan.hand), cards_in(plan.rest)
    if planned == hand:
        return True
    if not holds(planned, hand):
        return False
    gone = minus(planned, hand)
    place = sequence_of(plan, gone)
    if place >= 0:
        _count_in(plan, sequence_at(plan, place).shape, -1, weights)
        put_play(plan.sequences[place], sequence_at(plan, plan.length))
    elif holds(rest, gone):
        put(plan.rest, minus(rest, gone))
    else:
        return False
    put(plan.hand, hand)
    return True
