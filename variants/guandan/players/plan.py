"""The planner's split of a hand into few and strong plays.

A plan names its sequences: straight flushes, *runs* of so many cards of each rank, and plays of any further
kinds, which mostly carry cards off. The rest is played by rank: its wilds go where they gain most, and its
triples carry off its weakest pairs.
"""

from typing import Annotated, Final, NamedTuple

import numpy as np

from sim.bits import (
    EVERY_RANK,
    NIBBLE,
    at_least,
    bit_count,
    capped,
    cards_of_ranks,
    cards_of_suits,
    count_at,
    exactly,
    highest_bit,
    lowest_bit,
    lowest_rank,
    only,
    ranks_among,
    sets_of_size,
    total_count,
    window_sums,
)
from sim.cards import (
    PLAIN_RANKS,
    RANKS,
    Cards,
    Pile,
    cards_in,
    distinct,
    holds,
    kinds,
    put,
    rank_of,
    suit_of,
    within,
    without,
)
from sim.cards.kinds import body_ranks, with_low_ace
from sim.cards.plays import Play, PlaySlot, Shape, put_play, shape_in
from sim.cards.ranks import weakest
from sim.compiled import hot_rule, rare_rule, rule
from sim.compiled.records import Record
from sim.players.selection import gather
from variants.guandan.players.evaluation import (
    ALL_RANKS,
    Evaluation,
    bomb_steps,
    entry,
    planned_worth,
    worth_in,
)
from variants.guandan.players.weights import Weights
from variants.guandan.rules.params import RoundRules, allows
from variants.guandan.rules.plays import (
    BOMB,
    FLUSH_SIZE,
    FULL_HOUSE,
    JOKER_BOMB,
    PAIR,
    SMALLEST_BOMB,
    STRAIGHT_FLUSH,
    TRIPLE,
    allowance_of,
    flush_cards,
    flush_tops,
    holding_of,
    in_joker_bombs,
    joker_bomb,
    pattern,
    run_lengths,
    run_shape,
    shortest_runs,
    weakest_of_kind,
)

MAX_SEQUENCES: Final = 7
_SLACK: Final = 80  # points that one sequence may lose and still be tried with others
# Only long hands under many kinds come near so many nodes. The best plan so far then stands.
_MOST_NODES: Final = 3000
_BODIES: Final = np.array(
    [
        [body_ranks(top, length) if 0 < length <= top + 2 else 0 for length in range(16)]
        for top in range(RANKS)
    ]
)


class Plan(Record):
    hand: Pile  # that it was made for
    rest: Pile
    length: int
    worth: int  # of the sequences
    flushes: int  # among them
    sequences: Annotated[list[PlaySlot], MAX_SEQUENCES]


class Step(Record):
    """A sequence that the search has taken."""

    kind: int  # or, for a run, minus its cards of each rank
    top: int
    needs: int
    suits: int


class Node(Record):
    """A hand in the search for a plan."""

    step: Step  # that led here
    cards: Pile  # the natural ones, kept up only while flushes are being taken
    counts: int
    wilds: int
    gained: int  # by the sequences so far
    worth: int  # with the rest
    free: int  # the counts that runs may use
    spare: int  # and the wilds
    # What is still to try, in this order:
    flushes: int
    lengths: int  # of `run`
    run: int
    runs: int  # a bit at 4 * the top rank + the cards of each rank - 1
    carriers: int  # kinds


class Nodes(Record):
    at: Annotated[list[Node], MAX_SEQUENCES + 1]
    best: Annotated[list[Step], MAX_SEQUENCES]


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
    plan.worth += sign * planned_worth(sequence.kind, sequence.rank, weights)
    plan.flushes += sign * (sequence.kind == STRAIGHT_FLUSH)


@rule
def _gain(evaluation: Evaluation, counts: int, rank: int) -> int:
    held = min(count_at(counts, rank), 2)
    return evaluation.sets[held + 1].at[rank] - evaluation.sets[held].at[rank]


@hot_rule
def with_wilds(counts: int, wilds: int, evaluation: Evaluation, rules: RoundRules) -> int:
    """Return the counts with each wild placed in a bomb, or else on the weakest single or the level."""
    while wilds:
        triples, pairs = exactly(counts, 3) & PLAIN_RANKS, exactly(counts, 2) & PLAIN_RANKS
        singles, rank = exactly(counts, 1) & PLAIN_RANKS if allows(rules, PAIR) else 0, rules.level
        if allows(rules, BOMB) and (triples or (pairs and wilds >= 2)):
            rank = weakest(triples or pairs, rules.level)
        elif singles and _gain(evaluation, counts, weakest(singles, rank)) > _gain(evaluation, counts, rank):
            rank = weakest(singles, rank)
        counts += only(rank)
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
    jokers = in_joker_bombs(counts, rules)
    if jokers:
        steps += bomb_steps(JOKER_BOMB, joker_bomb(jokers, rules).size, rules)
        loose, bombs = loose & ~cards_of_ranks(jokers), bombs + 1
    entries = entry(bombs * weights.bomb + steps * weights.bomb_step - others * weights.set_cost, 0)
    triples, pairs = sets_of_size(loose, 3), sets_of_size(loose, 2)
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
def _expand(node: Node, flushes_from: int, runs_from: int, carriers_from: int, rules: RoundRules) -> None:
    """List what may be taken next. Taking sequences in one order only, each set is reached once."""
    # A wild that can make a bomb of a triple is not tried in a run, nor two such in one flush.
    bombs = allows(rules, BOMB)
    spare = max(0, node.wilds - bit_count(exactly(node.counts, 3) & PLAIN_RANKS) * bombs)
    # Nor does a run break a bomb, and a straight must clear at least one single.
    keeps_bombs = bombs and not run_lengths(SMALLEST_BOMB, rules)
    free = node.free = node.counts - SMALLEST_BOMB * at_least(node.counts, SMALLEST_BOMB) * keeps_bombs
    node.spare, lengths = min(spare, 1), run_lengths(1, rules)
    useful = -1
    if lengths and allows(rules, PAIR):
        singles = window_sums(with_low_ace(exactly(free, 1)), highest_bit(lengths))
        useful = ~EVERY_RANK | at_least(singles, 1) >> 4
    node.runs, node.lengths = shortest_runs(free, node.spare, rules) & useful & -runs_from, 0
    node.carriers = rules.play.carriers & -carriers_from
    node.flushes = (
        flush_tops(distinct(node.cards), min(node.wilds, spare + 1)) & -flushes_from
        if allows(rules, STRAIGHT_FLUSH) and flushes_from
        else 0
    )


@hot_rule
def _take_step(child: Node, kind: int, top: int, needs: int, suits: int) -> None:
    child.step.kind, child.step.top, child.step.needs, child.step.suits = kind, top, needs, suits


@hot_rule
def _take_flush(node: Node, child: Node, top_card: int) -> None:
    suited, top = distinct(node.cards) & flush_cards(top_card), rank_of(top_card)
    put(child.cards, without(cards_in(node.cards), Cards(suited, 0)))
    child.counts, child.wilds = node.counts - ranks_among(suited), node.wilds - FLUSH_SIZE + bit_count(suited)
    _take_step(child, STRAIGHT_FLUSH, top, body_ranks(top, FLUSH_SIZE), 1 << suit_of(top_card))


@rare_rule
def _lacks(counts: int, each: int, body: int) -> int:
    return total_count(each * body - (capped(counts, each) & cards_of_ranks(body)))


@hot_rule
def _take_run(node: Node, child: Node, rules: RoundRules) -> bool:
    """Take the next run, or the same one at its next length. Say whether the cards reach."""
    is_longer = node.lengths != 0
    if not is_longer:
        node.run, node.runs = lowest_bit(node.runs), node.runs & (node.runs - 1)
        node.lengths = run_lengths((node.run & 3) + 1, rules) & (8 << (node.run >> 2)) - 1
    top, each, length = node.run >> 2, (node.run & 3) + 1, lowest_bit(node.lengths)
    node.lengths &= node.lengths - 1
    body = _BODIES[top, length]
    if (is_longer or length * each > NIBBLE) and _lacks(node.free, each, body) > node.spare:
        node.lengths = 0
        return False
    taken = capped(node.counts, each) & cards_of_ranks(body)
    child.counts, child.wilds = node.counts - taken, node.wilds - bit_count(each * body - taken)
    _take_step(child, -each, top, each * body, NIBBLE)
    return True


@rare_rule
def _take_carrier(node: Node, child: Node, kind: int, rules: RoundRules) -> bool:
    """Take the longest and then the weakest natural play of a kind. Say whether there is any."""
    row, allowance = pattern(kind, rules), allowance_of(rules.play)
    counts = node.counts if row.each == SMALLEST_BOMB else node.free
    for length in range(row.most, row.least - 1, -1):
        tops = kinds.formable(counts, 0, row, length, EVERY_RANK, allowance)
        if tops:
            top = weakest_of_kind(tops & exactly(counts, row.each) or tops, kind, rules)
            needs = kinds.needs_of(counts, row, length, top, rules.level, allowance)
            child.counts, child.wilds = node.counts - needs, node.wilds
            _take_step(child, kind, top, needs, NIBBLE)
            return True
    return False


@rule
def _search(hand: Cards, nodes: Nodes, evaluation: Evaluation, rules: RoundRules, weights: Weights) -> int:
    """Leave the best steps in `nodes`, and return how many they are."""
    root, holding = nodes.at[0], holding_of(hand, rules.wild)
    put(root.cards, within(hand, ~rules.wild))
    root.counts, root.wilds, root.gained = holding.counts, holding.wilds, 0
    _expand(root, 1, 1, 1, rules)
    if not (root.runs | root.flushes | root.carriers):
        return 0
    best = root.worth = worth_in(by_rank(root.counts, root.wilds, evaluation, rules, weights).entries)
    steps = depth = tried = 0
    while depth >= 0 and tried < _MOST_NODES:
        node, child = nodes.at[depth], nodes.at[depth + 1]
        flushes_from, runs_from, carriers_from = node.flushes & -node.flushes, 1, 1
        if flushes_from:
            node.flushes ^= flushes_from
            _take_flush(node, child, lowest_bit(flushes_from))
        elif node.runs | node.lengths:
            if not _take_run(node, child, rules):
                continue
            runs_from = 1 << node.run
        elif node.carriers:
            runs_from, carriers_from = 0, node.carriers & -node.carriers
            node.carriers ^= carriers_from
            if not _take_carrier(node, child, lowest_bit(carriers_from), rules):
                continue
        else:
            depth -= 1
            continue
        child.gained, tried = node.gained + planned_worth(child.step.kind, child.step.top, weights), tried + 1
        child.worth = child.gained + worth_in(
            by_rank(child.counts, child.wilds, evaluation, rules, weights).entries
        )
        if child.worth > best:
            best, steps = child.worth, depth + 1
            for place in range(steps):
                nodes.best[place] = nodes.at[place + 1].step
        if child.worth > node.worth - _SLACK and depth + 1 < MAX_SEQUENCES:
            _expand(child, flushes_from, runs_from, carriers_from, rules)
            depth += 1
    return steps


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
    rest = hand
    plan.length = plan.worth = plan.flushes = 0
    for place in range(_search(hand, nodes, evaluation, rules, weights)):
        step = nodes.best[place]
        pool = within(rest, cards_of_suits(step.suits) | rules.wild)
        if step.kind < 0:
            shape = run_shape(-step.kind, bit_count(ranks_among(step.needs)), step.top, rules)
        else:
            shape = Shape(step.kind, step.top, total_count(step.needs))
        cards = gather(pool, step.needs, rules.wild, suit_order)
        put_play(plan.sequences[plan.length], Play(shape, cards))
        _count_in(plan, shape, 1, weights)
        rest = without(rest, cards)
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
    gone = without(planned, hand)
    place = sequence_of(plan, gone)
    if place >= 0:
        _count_in(plan, sequence_at(plan, place).shape, -1, weights)
        put_play(plan.sequences[place], sequence_at(plan, plan.length))
    elif holds(rest, gone):
        put(plan.rest, without(rest, gone))
    else:
        return False
    put(plan.hand, hand)
    return True
