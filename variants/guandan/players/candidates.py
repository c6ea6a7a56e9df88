"""The few plays that the planner thinks worth weighing: mostly the lowest and highest of a kind."""

from sim.bits import at_least, cards_of_ranks, exactly, lowest_rank, only
from sim.cards import BIG_JOKER, JOKER_RANKS, Cards, cards_in, size_of, within
from sim.choices import Choices, add_choice
from sim.compiled import hot_rule, rule
from sim.shapes import NO_SHAPE, NOTHING, Play, Shape
from variants.guandan.players import greedy
from variants.guandan.players.outlook import Outlook
from variants.guandan.players.plan import Plan, sequence_at, with_wilds
from variants.guandan.plays import (
    BOMB,
    FULL_HOUSE,
    JOKER_BOMB,
    LARGEST_BOMB,
    SINGLE,
    SMALLEST_BOMB,
    beating,
    has_four_jokers,
    holding_of,
    is_bomb,
    is_sequence,
    playable,
    strongest,
    usual_size,
    weakest,
)
from variants.guandan.rules import Terms
from variants.guandan.taking import take

# How widely to look.
ON_PLAN, HIGH_TOO, ANYTHING = range(3)


@rule
def _add(choices: Choices, pool: Cards, shape: Shape, terms: Terms, suit_order: int) -> None:
    play = take(pool, shape, terms, suit_order)
    if play.cards.once:
        add_choice(choices, play, 0)


@rule
def _ends(ranks: int, high_too: bool, level: int) -> int:
    return only(weakest(ranks, level)) | high_too * only(strongest(ranks, level)) if ranks else 0


@rule
def _add_sets(choices: Choices, rest: Cards, ranks: int, size: int, terms: Terms, suit_order: int) -> None:
    while ranks:
        shape, whole = (
            Shape(SINGLE + size - 1, lowest_rank(ranks), size),
            within(rest, cards_of_ranks(ranks & -ranks)),
        )
        if size_of(whole) == size:
            add_choice(choices, Play(shape, whole), 0)
        else:
            _add(choices, rest, shape, terms, suit_order)
        ranks &= ranks - 1


@rule
def _add_houses(
    choices: Choices, rest: Cards, loose: int, triples: int, terms: Terms, suit_order: int
) -> None:
    while triples:
        triple = triples & -triples
        pairs = exactly(loose, 2) or at_least(loose, 2) & ~triple
        if pairs:
            pool = within(rest, cards_of_ranks(triple | only(weakest(pairs, terms.level))) | terms.wild)
            shape = Shape(FULL_HOUSE, lowest_rank(triple), usual_size(FULL_HOUSE))
            _add(choices, pool, shape, terms, suit_order)
        triples ^= triple


@rule
def _add_bombs(
    choices: Choices, rest: Cards, counts: int, top: Shape, all_sizes: bool, terms: Terms, suit_order: int
) -> None:
    """The weakest planned bomb of a rank, or the weakest of each size."""
    size, found = SMALLEST_BOMB, False
    while at_least(counts, size) and (all_sizes or not found):
        ranks = exactly(counts, size) & beating(BOMB, size, top, terms)
        if ranks:
            _add(choices, rest, Shape(BOMB, weakest(ranks, terms.level), size), terms, suit_order)
            found = True
        size += 1
    if has_four_jokers(counts) and terms.bombs:
        _add(choices, rest, Shape(JOKER_BOMB, BIG_JOKER, usual_size(JOKER_BOMB)), terms, suit_order)


@hot_rule
def _add_planned(choices: Choices, plan: Plan, usable: int, top: Shape, bombs: bool, terms: Terms) -> None:
    for place in range(plan.length if (plan.flushes if bombs else plan.length - plan.flushes) else 0):
        play = sequence_at(plan, place)
        kind, rank, size = play.shape
        is_free = is_bomb(kind) == bombs and not play.cards.once & ~usable
        if is_free and beating(kind, size, top, terms) & only(rank):
            add_choice(choices, play, 0)


@rule
def _add_last_play(choices: Choices, hand: Cards, top: Shape, terms: Terms, suit_order: int) -> bool:
    """Add the play that takes the whole hand, if there is one."""
    shape = greedy.all_at_once(hand, terms)
    if shape.kind != NOTHING and not beating(shape.kind, shape.size, top, terms) & only(shape.rank):
        ranks = playable(holding_of(hand, terms.wild), top.kind, top.size, top, terms)
        shape = (
            Shape(top.kind, lowest_rank(ranks), top.size) if ranks and top.size == shape.size else NO_SHAPE
        )
    if shape.kind != NOTHING:
        _add(choices, hand, shape, terms, suit_order)
    return shape.kind != NOTHING


@rule
def _without_bombs(counts: int, terms: Terms) -> int:
    if not terms.bombs:
        long = at_least(counts, SMALLEST_BOMB)
        return counts & ~cards_of_ranks(long) | 3 * long
    return counts & ~cards_of_ranks(at_least(counts, SMALLEST_BOMB) | has_four_jokers(counts) * JOKER_RANKS)


@rule
def add_candidates(
    choices: Choices,
    plan: Plan,
    usable: int,
    top: Shape,
    width: int,
    with_bombs: bool,
    or_bombs: bool,
    outlook: Outlook,
    terms: Terms,
    suit_order: int,
) -> None:
    """Add legal plays on `top` of the usable cards. On lead there is one if any card is usable.

    Bombs are among them `with_bombs`, and with `or_bombs` if there is nothing else.
    """
    hand, level = cards_in(plan.hand), terms.level
    free, rest = within(hand, usable), within(cards_in(plan.rest), usable)
    if (
        size_of(hand) <= LARGEST_BOMB
        and free == hand
        and _add_last_play(choices, hand, top, terms, suit_order)
    ):
        return
    holding = holding_of(rest, terms.wild)
    counts = with_wilds(holding.counts, holding.wilds, outlook, terms)
    loose, high_too, before = _without_bombs(counts, terms), width >= HIGH_TOO, choices.length
    if top.kind == NOTHING:
        for size in range(1, 4):
            split = _ends(at_least(loose, size), False, level) if width == ANYTHING else 0
            _add_sets(
                choices, rest, _ends(exactly(loose, size), high_too, level) | split, size, terms, suit_order
            )
        _add_houses(choices, rest, loose, _ends(exactly(loose, 3), high_too, level), terms, suit_order)
    elif top.kind <= FULL_HOUSE:
        wanted, size = beating(top.kind, top.size, top, terms), min(top.size, 3)
        ranks, any_set = _ends(exactly(loose, size) & wanted, False, level), at_least(loose, size) & wanted
        if high_too and any_set:  # The strongest, and out of a larger set if there is no whole one.
            ranks = (ranks or only(weakest(any_set, level))) | only(strongest(any_set, level))
        if top.kind == FULL_HOUSE:
            _add_houses(choices, rest, loose, ranks, terms, suit_order)
        else:
            _add_sets(choices, rest, ranks, size, terms, suit_order)
    if top.kind == NOTHING or top.kind >= FULL_HOUSE:
        _add_planned(choices, plan, usable, top, False, terms)
    lacks_sequence = high_too and is_sequence(top.kind) and choices.length == before
    if top.kind != NOTHING and not is_bomb(top.kind) and (width == ANYTHING or lacks_sequence):
        # Off the plan: a sequence that it did not mean to make, or any answer at all if need be.
        pool = free if width == ANYTHING else within(greedy.outside_rank_bombs(free, terms), ~terms.wild)
        ranks = playable(holding_of(pool, terms.wild), top.kind, top.size, top, terms)
        if ranks:
            rank = lowest_rank(ranks) if is_sequence(top.kind) else strongest(ranks, level)
            _add(choices, pool, Shape(top.kind, rank, top.size), terms, suit_order)
    if with_bombs or (or_bombs and choices.length == before):
        _add_planned(choices, plan, usable, top, True, terms)
        _add_bombs(choices, rest, counts, top, width == ANYTHING, terms, suit_order)
    if choices.length == before and (top.kind == NOTHING or (width == ANYTHING and with_bombs)):
        if top.kind == NOTHING:
            play = greedy.lead(hand, usable, terms, suit_order)
        else:
            play = greedy.cheapest_bomb(free, top, terms, suit_order)
        if play.cards.once:
            add_choice(choices, play, 0)
