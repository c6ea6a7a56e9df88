"""What Guandan's network is shown of the table, the seat's own hand and each candidate.

Other seats are counted in the order of play, and ranks in the order of their strength. At a table of six,
the network is shown three of the other five seats: see `seat_in_role`.
"""

from typing import Final

from sim.bits import EVERY_RANK, at_least, bit_count, cards_of_ranks, count_at, has_bit, only, sets_of_size
from sim.cards import (
    ACE,
    BIG_JOKER,
    JOKER_CARDS,
    SMALL_JOKER,
    cards_in,
    distinct,
    rank_of,
    size_of,
    within,
    without,
)
from sim.cards.plays import NOTHING, Play, Shape
from sim.cards.ranks import strength, stronger_ranks, strongest, weakest
from sim.compiled import hot_rule, rule
from sim.learning.inputs import ONE, Input, Inputs, add_inputs, amount, category, count, flag
from sim.learning.policy import FIRST_ROW
from sim.players.probability import NAT, SURE, times
from variants.guandan.players.evaluation import ALL_RANKS, doubt_in, height_of, hold_of, unseen_cards
from variants.guandan.players.learned.summary import ROLES, Left, Outlook
from variants.guandan.players.planner import HandValue, Planner
from variants.guandan.rules.params import TEAMS, RoundRules, team_of
from variants.guandan.rules.plays import (
    FULL_HOUSE,
    PAIR,
    SINGLE,
    SMALLEST_BOMB,
    TRIPLE,
    holding_of,
    is_bomb,
    is_sequence,
    pattern,
)
from variants.guandan.rules.round import PublicState, seat_at, top_of

_SORTS: Final = 10  # of play: the first four kinds, sequences of 1, 2 and more cards a rank, and the bombs
# The first row of each part.
_TABLE, _CARDS, _PLAY, _GIFT, END = FIRST_ROW, 160, 205, 305, 340


@hot_rule
def _by_strength(counts: int, level: int) -> int:
    below = only(level) - 1
    above = counts & ~JOKER_CARDS & -only(level + 1)
    return counts & (below | JOKER_CARDS) | above >> 4 | count_at(counts, level) * only(ACE)


@hot_rule
def chance(of_sure: int) -> Input:
    """An `amount` from 0 to `SURE`, which needs no limit."""
    eighths = times(ONE, of_sure)
    return 1, 0, eighths, eighths != 0


@hot_rule
def size_input(size: int) -> Input:
    """Tell small hands apart exactly, and larger ones roughly."""
    return category(size if size < 9 else 9 + (size > 10) + (size > 14) + (size > 20), 13)


@hot_rule
def kind_input(kind: int, may_be_nothing: bool, rules: RoundRules) -> Input:
    """Tell kinds apart by their shapes. A play of one rank with any attachments counts as a full house."""
    if kind > FULL_HOUSE and not is_bomb(kind):
        kind = FULL_HOUSE + min(pattern(kind, rules).each, 3) * is_sequence(kind, rules)
    return category(kind + may_be_nothing, _SORTS + may_be_nothing)


@hot_rule
def rank_input(shape: Shape, rules: RoundRules) -> Input:
    """Plays with no rank that matters here share the last row."""
    has_rank = shape.kind != NOTHING and not is_bomb(shape.kind)
    rank = shape.rank if is_sequence(shape.kind, rules) else strength(shape.rank, rules.level)
    return category(rank if has_rank else ALL_RANKS, ALL_RANKS + 1)


@hot_rule
def seat_in_role(table: PublicState, seat: int, role: int) -> int:
    """Of two seats in a role, return the one that made the play to beat, or else has fewer cards."""
    near = seat_at(table, seat, role)
    if table.seats == ROLES or role < TEAMS:
        return near
    far = seat_at(table, seat, role + TEAMS)
    if table.top.kind != NOTHING and (table.maker == near or table.maker == far):
        return table.maker
    return far if not table.sizes[near] or 0 < table.sizes[far] < table.sizes[near] else near


@hot_rule
def role_of(table: PublicState, seat: int, other: int) -> int:
    steps = (other - seat) * table.direction
    steps += table.seats * (steps < 0)
    return steps if steps < ROLES else steps - TEAMS


@rule
def describe_table(
    inputs: Inputs, seat: int, own: Outlook, table: PublicState, planner: Planner, rules: RoundRules
) -> None:
    """Describe the other seats, the play to beat, and the seat's hand as a whole."""
    top, row = top_of(table), _TABLE
    has_top = top.kind != NOTHING
    for role in range(1, ROLES):
        other = own.roles[role]
        size, clues = table.sizes[other], table.clues[other]
        row = add_inputs(
            inputs,
            row,
            (
                size_input(size),
                amount(size, 16),
                flag(has_top & (table.maker == other)),
                flag(has_top & has_bit(table.done, other)),
                flag(has_top & (size == top.size)),
                flag(has_bit(clues.passed_on, SINGLE)),
                flag(has_bit(clues.passed_on, PAIR)),
                flag(has_bit(clues.passed_on, TRIPLE)),
                flag(has_bit(clues.passed_on, FULL_HOUSE)),
                flag(clues.passed_on & rules.play.straights),
                flag(clues.spared_bomb),
                amount(bit_count(clues.avoided & EVERY_RANK << SINGLE), 16),
                amount(bit_count(clues.avoided & EVERY_RANK << PAIR), 16),
            ),
        )
    first_is_ours = team_of(table.order[0]) == team_of(seat)
    add_inputs(
        inputs,
        row,
        (
            kind_input(top.kind, True, rules),
            rank_input(top, rules),
            count(max(0, top.size - SMALLEST_BOMB) * is_bomb(top.kind)),
            amount(strength(top.rank, table.level) * is_bomb(top.kind), 16),
            chance(height_of(top, planner.evaluation, rules) if has_top else 0),
            chance(hold_of(top, planner.evaluation, rules, planner.weights) if has_top else 0),
            flag(table.outs > 0 and first_is_ours),
            flag(table.outs > 0 and not first_is_ours),
            size_input(size_of(cards_in(own.hand))),
            amount(size_of(cards_in(own.hand)), 16),
            amount(own.worth, 256),
            category(own.plays - own.bombs, 9),
            amount(own.plays, 8),
            category(own.bombs, 5),
            count(own.flushes),
            amount(own.doubt, 4 * SURE),
        ),
    )


@rule
def describe_cards(
    inputs: Inputs, own: Outlook, table: PublicState, planner: Planner, rules: RoundRules
) -> None:
    """Describe the seat's cards, and those that it has not seen, rank by rank."""
    hand = cards_in(own.hand)
    mine, unseen = holding_of(hand, rules.wild), holding_of(unseen_cards(hand, table), rules.wild)
    row = add_inputs(
        inputs,
        _CARDS,
        (
            count(2 * mine.wilds),
            count(unseen.wilds),
            count(bit_count(sets_of_size(own.loose, 1))),
            count(bit_count(sets_of_size(own.loose, 2))),
            count(bit_count(sets_of_size(own.loose, 3))),
            count(bit_count(at_least(mine.counts, 5))),
            amount(bit_count(at_least(unseen.counts, 4)), 6),
            amount(bit_count(at_least(unseen.counts, 6)), 4),
            amount(planner.evaluation.bomb_hazard, 2 * NAT),
        ),
    )
    held, hidden = _by_strength(mine.counts, rules.level), _by_strength(unseen.counts, rules.level)
    for rank in range(SMALL_JOKER):
        row = add_inputs(inputs, row, (amount(count_at(held, rank), 4), amount(count_at(hidden, rank), 8)))
    for rank in range(SMALL_JOKER, ALL_RANKS):
        row = add_inputs(inputs, row, (count(2 * count_at(held, rank)), count(count_at(hidden, rank))))


@hot_rule
def _height_of_weakest(ranks: int, planner: Planner, level: int) -> int:
    """Return the share of the unseen cards that outranks the weakest of these ranks, if there is any."""
    return SURE - planner.evaluation.heights[weakest(ranks, level)] if ranks else 0


@hot_rule
def _hold_of_strongest(loose: int, size: int, planner: Planner, level: int) -> int:
    ranks = sets_of_size(loose, size)
    return SURE - doubt_in(planner.evaluation.sets[size].at[strongest(ranks, level)]) if ranks else 0


@hot_rule
def describe_pass(inputs: Inputs) -> None:
    add_inputs(inputs, _PLAY, (flag(True),))


@rule
def describe_play(
    inputs: Inputs,
    play: Play,
    after: Left,
    own: Outlook,
    table: PublicState,
    planner: Planner,
    rules: RoundRules,
) -> None:
    """Describe a play, and the hand that it leaves."""
    shape, level, evaluation = play.shape, rules.level, planner.evaluation
    left, hold = without(cards_in(own.hand), play.cards), after.hold
    is_set, size = shape.kind <= FULL_HOUSE, min(shape.size, 3)
    singles, alike = sets_of_size(after.loose, 1), sets_of_size(after.loose, size) * is_set
    higher = alike & stronger_ranks(shape.rank, level)
    row = add_inputs(
        inputs,
        _PLAY + 1,
        (
            kind_input(shape.kind, False, rules),
            rank_input(shape, rules),
            amount(shape.size, 4),
            amount(strength(shape.rank, level) * is_bomb(shape.kind), 16),
            chance(height_of(shape, evaluation, rules)),
            chance(hold),
            flag(hold == SURE),
            count(2 * size_of(within(play.cards, rules.wild))),
            flag(is_set and distinct(left) & cards_of_ranks(only(shape.rank)) != 0),
            amount(after.worth - own.worth, 128),
            category(after.plays - own.plays + 1, 4),
            category(after.plays - after.bombs, 7),
            category(size_of(left), 8),
            amount(after.bombs - own.bombs, 1),
            amount(after.doubt - own.doubt, SURE),
            chance(after.way_out),
            amount(times(hold, after.way_out), SURE // 2),
            amount(bit_count(singles) - bit_count(sets_of_size(own.loose, 1)), 1),
            amount(bit_count(sets_of_size(after.loose, 2)) - bit_count(sets_of_size(own.loose, 2)), 1),
            count(bit_count(higher)),
            count(bit_count(alike & ~higher)),
            chance(_hold_of_strongest(after.loose, size, planner, level) * is_set),
            chance(_hold_of_strongest(after.loose, 1, planner, level)),
            chance(_height_of_weakest(singles, planner, level)),
            chance(
                _height_of_weakest(singles & ~only(weakest(singles | only(BIG_JOKER), level)), planner, level)
            ),
        ),
    )
    for role in range(1, ROLES):
        other = own.roles[role]
        row = add_inputs(
            inputs,
            row,
            (
                flag(table.sizes[other] == shape.size),
                flag(0 < table.sizes[other] < shape.size),
                flag(has_bit(table.clues[other].passed_on, shape.kind)),
                flag(is_set and has_bit(table.clues[other].avoided, 4 * ACE + size - 1)),
            ),
        )


@rule
def describe_gift(inputs: Inputs, card: int, after: HandValue, own: Outlook, rules: RoundRules) -> None:
    """Describe a card that is paid or returned, and the hand that it leaves."""
    held = count_at(holding_of(cards_in(own.hand), rules.wild).counts, rank_of(card))
    add_inputs(
        inputs,
        _GIFT,
        (
            category(strength(rank_of(card), rules.level), ALL_RANKS),
            category(held - 1, 6),
            category(count_at(own.loose, rank_of(card)), 4),
            amount(after.worth - own.worth, 128),
            category(after.plays - own.plays + 1, 4),
            amount(after.bombs - own.bombs, 1),
        ),
    )
