"""What Gandengyan's network is shown of the table, the seat's own hand and each candidate."""

from sim.bits import at_least, bit_count, cards_of_ranks, count_at, exactly, has_bit, lowest_rank
from sim.cards import (
    ACE,
    EIGHT,
    FIVE,
    FOUR,
    JACK,
    KING,
    NINE,
    QUEEN,
    RANKS,
    SEVEN,
    SIX,
    TEN,
    THREE,
    TWO,
    Cards,
    distinct,
    size_of,
)
from sim.cards.plays import NOTHING, Play
from sim.compiled import hot_rule, rule
from sim.learning.inputs import Input, Inputs, add_inputs, amount, category, count, flag
from sim.learning.policy import FIRST_ROW
from sim.players.probability import SURE
from variants.gandengyan.players.planner import Evaluation, hold_of
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import BOTH_JOKERS, RUN_RANKS, count_among, natural_counts
from variants.gandengyan.rules.round import PublicState, seat_after

KINDS = 6
_TABLE, _SEATS, _PLAY, _HAND = FIRST_ROW, 100, 170, 230  # the first row of each part


@hot_rule
def stock_input(table: PublicState) -> Input:
    size = table.stock_size
    return category(size if size < 9 else 9 + (size > 10) + (size > 13) + (size > 17) + (size > 23), 14)


@hot_rule
def describe_top(inputs: Inputs, row: int, table: PublicState) -> int:
    top = table.top
    return add_inputs(
        inputs,
        row,
        (
            category(top.kind + 1, KINDS + 1),
            category(top.rank if top.kind != NOTHING else RANKS, RANKS + 1),
            count(top.card_count),
            stock_input(table),
            amount(table.stock_size, 16),
            count(table.bombs),
        ),
    )


@rule
def describe_table(
    inputs: Inputs, hand: Cards, table: PublicState, evaluation: Evaluation, rules: Rules
) -> None:
    """Describe the play to beat, the unseen cards, and the other seats in the order of play."""
    row, seat = describe_top(inputs, _TABLE, table), table.seat
    row = add_inputs(
        inputs,
        row,
        (
            category(size_of(hand), 9),
            category(evaluation.fewest, 7),
            category(count_among(hand, table.wild), 4),
            count(count_among(evaluation.unseen, table.wild)),
            category(lowest_rank(table.wild | BOTH_JOKERS), RANKS + 1),
            flag(not has_bit(table.have_played, seat)),
        ),
    )
    for rank in range(RANKS):
        row = add_inputs(inputs, row, (amount(count_at(evaluation.unseen_naturals, rank), 3),))
    row = _SEATS
    for _ in range(rules.seats - 1):
        seat = seat_after(seat, rules)
        row = add_inputs(
            inputs,
            row,
            (
                category(table.sizes[seat], 8),
                flag(table.top.kind != NOTHING and table.maker == seat),
                flag(has_bit(table.passed, seat)),
                flag(not has_bit(table.have_played, seat)),
                flag(distinct(table.known[seat])),
            ),
        )


@hot_rule
def describe_hand(inputs: Inputs, row: int, hand: Cards, plays: int, wild: int) -> int:
    counts = natural_counts(hand, wild)
    held = at_least(counts, 1) & RUN_RANKS
    return add_inputs(
        inputs,
        row,
        (
            category(size_of(hand), 8),
            category(plays, 7),
            category(count_among(hand, wild), 4),
            category(count_at(counts, TWO), 3),
            count(bit_count(exactly(counts, 1) & RUN_RANKS)),
            count(2 * bit_count(exactly(counts, 2) & RUN_RANKS)),
            count(2 * bit_count(at_least(counts, 3))),
            count(bit_count(held & held >> 4)),
            count(bit_count(held & held >> 8)),
            count(2 * bit_count(held & held >> 4 & held >> 8)),
            count(count_at(counts, THREE)),
            count(count_at(counts, FOUR)),
            count(count_at(counts, FIVE)),
            count(count_at(counts, SIX)),
            count(count_at(counts, SEVEN)),
            count(count_at(counts, EIGHT)),
            count(count_at(counts, NINE)),
            count(count_at(counts, TEN)),
            count(count_at(counts, JACK)),
            count(count_at(counts, QUEEN)),
            count(count_at(counts, KING)),
            count(count_at(counts, ACE)),
        ),
    )


@rule
def describe_play(
    inputs: Inputs,
    play: Play,
    left: Cards,
    plays: int,
    table: PublicState,
    evaluation: Evaluation,
    rules: Rules,
) -> None:
    """Describe a play or a pass, and the hand that it leaves, which needs so many plays."""
    shape, counts, unseen = play.shape, natural_counts(left, table.wild), evaluation.unseen_naturals
    describe_hand(inputs, _HAND, left, plays, table.wild)
    is_play = shape.kind != NOTHING
    can_rise = is_play and shape.rank != TWO and shape.rank < ACE
    above = shape.rank + 1 if can_rise else RANKS
    below = at_least(counts, 1) >> 4 & RUN_RANKS
    add_inputs(
        inputs,
        _PLAY,
        (
            category(shape.kind + 1, KINDS + 1),
            category(shape.rank if is_play else RANKS + 1, RANKS + 2),
            count(shape.size),
            count(2 * count_among(play.cards, table.wild)),
            amount(hold_of(shape, table, evaluation, rules) if is_play else 0, SURE // 2),
            flag(is_play and evaluation.fewest == shape.size),
            flag(is_play and count_at(counts, shape.rank) > 0),
            category(count_at(unseen, above) + 1 if can_rise else 0, 6),
            flag(can_rise and count_at(counts, above) > 0),
            flag(can_rise and count_at(counts, above + 1) > 0),
            flag(can_rise and above < ACE and count_at(counts, above + 2) > 0),
            category(min(shape.size, table.stock_size), 5),
            flag(is_play and 0 < table.stock_size <= shape.size),
            amount(count_among(evaluation.unseen, cards_of_ranks(below) & ~table.wild), 6),
            count(bit_count(at_least(counts, 1) & RUN_RANKS & ~(at_least(unseen, 1) >> 4))),
            count(bit_count(at_least(counts, 1) & RUN_RANKS & ~(at_least(unseen, 1) << 4))),
        ),
    )
