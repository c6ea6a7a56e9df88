"""The few plays that the planner thinks worth weighing: mostly the lowest and highest of a kind."""

from sim.bits import at_least, cards_of_ranks, exactly, lowest_rank, only, sets_of_size
from sim.cards import Cards, cards_in, distinct, size_of, within
from sim.cards.plays import NO_SHAPE, NOTHING, Play, Shape
from sim.cards.ranks import strongest, weakest
from sim.compiled import hot_rule, rule
from sim.players.candidates import Candidates, add_candidate, drop_repeats
from variants.guandan.players import greedy
from variants.guandan.players.evaluation import Evaluation
from variants.guandan.players.plan import Plan, sequence_at, with_wilds
from variants.guandan.rules.params import RoundRules, allows
from variants.guandan.rules.plays import (
    BOMB,
    FULL_HOUSE,
    FULL_HOUSE_SIZE,
    PAIR,
    SINGLE,
    SMALLEST_BOMB,
    TRIPLE,
    beating,
    holding_of,
    in_joker_bombs,
    is_bomb,
    is_row_size,
    joker_bomb,
    largest_bomb,
    largest_set,
    playable,
    weakest_of_kind,
)
from variants.guandan.rules.selection import take

# How widely to look, a bit each. With none, it is the weakest planned play of each kind.
HIGH_TOO, EVERY_SET, OFF_PLAN, BOMBS, BOMBS_IF_NEEDED = 1, 2, 4, 8, 16


@rule
def _add(candidates: Candidates, pool: Cards, shape: Shape, rules: RoundRules, suit_order: int) -> None:
    play = take(pool, shape, rules, suit_order)
    if distinct(play.cards):
        add_candidate(candidates, play, 0)


@hot_rule
def _weakest_of(ranks: int, level: int) -> int:
    return only(weakest(ranks, level)) if ranks else 0


@hot_rule
def _worth_leading(ranks: int, width: int, level: int) -> int:
    if width & EVERY_SET or not ranks:
        return ranks
    return only(weakest(ranks, level)) | only(strongest(ranks, level)) * (width & HIGH_TOO != 0)


@rule
def _add_sets(
    candidates: Candidates, rest: Cards, ranks: int, size: int, rules: RoundRules, suit_order: int
) -> None:
    while ranks:
        shape, whole = (
            Shape(SINGLE + size - 1, lowest_rank(ranks), size),
            within(rest, cards_of_ranks(ranks & -ranks)),
        )
        if size_of(whole) == size:
            add_candidate(candidates, Play(shape, whole), 0)
        else:
            _add(candidates, rest, shape, rules, suit_order)
        ranks &= ranks - 1


@rule
def _add_houses(
    candidates: Candidates, rest: Cards, loose: int, triples: int, rules: RoundRules, suit_order: int
) -> None:
    while triples:
        triple = triples & -triples
        pairs = sets_of_size(loose, 2) or at_least(loose, 2) & ~triple
        if pairs:
            pool = within(rest, cards_of_ranks(triple | only(weakest(pairs, rules.level))) | rules.wild)
            shape = Shape(FULL_HOUSE, lowest_rank(triple), FULL_HOUSE_SIZE)
            _add(candidates, pool, shape, rules, suit_order)
        triples ^= triple


@rule
def _add_bombs(
    candidates: Candidates,
    rest: Cards,
    counts: int,
    top: Shape,
    all_sizes: bool,
    rules: RoundRules,
    suit_order: int,
) -> None:
    """Add the weakest planned bomb of a rank, or the weakest of each size."""
    size, found = SMALLEST_BOMB, False
    while at_least(counts, size) and (all_sizes or not found):
        ranks = exactly(counts, size) & beating(BOMB, size, top, rules)
        if ranks:
            _add(candidates, rest, Shape(BOMB, weakest(ranks, rules.level), size), rules, suit_order)
            found = True
        size += 1
    jokers = in_joker_bombs(counts, rules)
    if jokers:
        shape = joker_bomb(jokers, rules)
        if beating(shape.kind, shape.size, top, rules) & only(shape.rank):
            _add(candidates, rest, shape, rules, suit_order)


@hot_rule
def _add_planned(
    candidates: Candidates, plan: Plan, usable: int, top: Shape, bombs: bool, rules: RoundRules
) -> None:
    for place in range(plan.length if (plan.flushes if bombs else plan.length - plan.flushes) else 0):
        play = sequence_at(plan, place)
        kind, rank, size = play.shape
        is_free = is_bomb(kind) == bombs and not distinct(play.cards) & ~usable
        if is_free and beating(kind, size, top, rules) & only(rank):
            add_candidate(candidates, play, 0)


@rule
def _add_last_play(
    candidates: Candidates, hand: Cards, top: Shape, rules: RoundRules, suit_order: int
) -> bool:
    """Add the play that takes the whole hand, if there is one."""
    shape = greedy.all_at_once(hand, rules)
    if shape.kind != NOTHING and not beating(shape.kind, shape.size, top, rules) & only(shape.rank):
        ranks = playable(holding_of(hand, rules.wild), top.kind, top.size, top, rules)
        shape = (
            Shape(top.kind, lowest_rank(ranks), top.size) if ranks and top.size == shape.size else NO_SHAPE
        )
    if shape.kind != NOTHING:
        _add(candidates, hand, shape, rules, suit_order)
    return shape.kind != NOTHING


@rule
def _without_bombs(counts: int, rules: RoundRules) -> int:
    """Take the bombs out of the counts. Where they are barred, a long rank counts as a triple."""
    long = at_least(counts, SMALLEST_BOMB)
    loose = counts & ~cards_of_ranks(long | in_joker_bombs(counts, rules))
    return loose if allows(rules, BOMB) else loose | 3 * long


@hot_rule
def _played_as(loose: int, size: int, rules: RoundRules) -> int:
    """Return the ranks that are played in sets of this size: those of that size, and any too long to play."""
    ranks = sets_of_size(loose, size)
    if not (allows(rules, PAIR) and allows(rules, TRIPLE)):
        for held in range(size + 1, 4):
            if largest_set(held, rules) == size:
                ranks |= sets_of_size(loose, held)
    return ranks


@rule
def add_candidates(
    candidates: Candidates,
    plan: Plan,
    usable: int,
    top: Shape,
    width: int,
    evaluation: Evaluation,
    rules: RoundRules,
    suit_order: int,
) -> None:
    """Add legal plays on `top` of the usable cards. On lead there is one if any card is usable."""
    hand, level = cards_in(plan.hand), rules.level
    free, rest = within(hand, usable), within(cards_in(plan.rest), usable)
    if (
        (size_of(hand) <= largest_bomb(rules.play) or is_row_size(size_of(hand), rules))
        and free == hand
        and _add_last_play(candidates, hand, top, rules, suit_order)
    ):
        return
    holding = holding_of(rest, rules.wild)
    counts = with_wilds(holding.counts, holding.wilds, evaluation, rules)
    loose, before = _without_bombs(counts, rules), candidates.length
    beyond_bombs = holding.counts if width & EVERY_SET else 0  # Long bombs have cards to spare.
    if top.kind == NOTHING:
        for size in range(1, 4):
            ranks = _worth_leading(_played_as(loose, size, rules), width, level)
            ranks |= _weakest_of(at_least(loose, size), level) if width & OFF_PLAN else 0
            ranks |= at_least(beyond_bombs, SMALLEST_BOMB + size)
            _add_sets(candidates, rest, ranks * allows(rules, SINGLE + size - 1), size, rules, suit_order)
        if allows(rules, FULL_HOUSE):
            triples = _worth_leading(sets_of_size(loose, 3), width, level)
            _add_houses(candidates, rest, loose, triples, rules, suit_order)
    elif top.kind <= FULL_HOUSE:
        wanted, size = beating(top.kind, top.size, top, rules), min(top.size, 3)
        whole = sets_of_size(loose, 3) if top.kind == FULL_HOUSE else _played_as(loose, size, rules)
        ranks = whole & wanted if width & EVERY_SET else _weakest_of(whole & wanted, level)
        any_set = at_least(loose, size) & wanted
        if width & HIGH_TOO and any_set:  # The strongest, and out of a larger set if there is no whole one.
            ranks = (ranks or _weakest_of(any_set, level)) | only(strongest(any_set, level))
        if top.kind == FULL_HOUSE:
            _add_houses(candidates, rest, loose, ranks, rules, suit_order)
        else:
            ranks |= at_least(beyond_bombs, SMALLEST_BOMB + size) & wanted
            _add_sets(candidates, rest, ranks, size, rules, suit_order)
    if top.kind == NOTHING or top.kind >= FULL_HOUSE:
        _add_planned(candidates, plan, usable, top, False, rules)
    lacks_sequence = width & HIGH_TOO != 0 and top.kind > FULL_HOUSE and candidates.length == before
    if top.kind != NOTHING and not is_bomb(top.kind) and (width & OFF_PLAN or lacks_sequence):
        # Off the plan: a sequence that it did not mean to make, or any answer at all if need be.
        pool = free if width & OFF_PLAN else within(greedy.outside_rank_bombs(free, rules), ~rules.wild)
        ranks = playable(holding_of(pool, rules.wild), top.kind, top.size, top, rules)
        if ranks:
            rank = (
                weakest_of_kind(ranks, top.kind, rules) if top.kind > FULL_HOUSE else strongest(ranks, level)
            )
            _add(candidates, pool, Shape(top.kind, rank, top.size), rules, suit_order)
            drop_repeats(candidates)
    if width & BOMBS or (width & BOMBS_IF_NEEDED and candidates.length == before):
        _add_planned(candidates, plan, usable, top, True, rules)
        _add_bombs(candidates, rest, counts, top, width & OFF_PLAN != 0, rules, suit_order)
    if candidates.length == before and (top.kind == NOTHING or (width & OFF_PLAN and width & BOMBS)):
        if top.kind == NOTHING:
            play = greedy.lead(hand, usable, rules, suit_order)
        else:
            play = greedy.cheapest_bomb(free, top, rules, suit_order)
        if distinct(play.cards):
            add_candidate(candidates, play, 0)
