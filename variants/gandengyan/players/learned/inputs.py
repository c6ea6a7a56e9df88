"""What Gandengyan's network is shown of the table, the seat's own hand and each candidate.

The inputs for other kinds, long hands and partners come last, and are all zero under the usual rules.
"""

from sim.bits import at_least, bit_count, cards_of_ranks, count_at, exactly, has_bit, lowest_rank
from sim.cards import (
    ACE,
    BIG_JOKER,
    BIG_JOKER_CARD,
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
    SMALL_JOKER,
    SMALL_JOKER_CARD,
    TEN,
    THREE,
    TWO,
    Cards,
    counts_of,
    distinct,
    size_of,
)
from sim.cards.kinds import NO_PATTERN, has_attachments, pattern_of
from sim.cards.plays import NOTHING, Play, Shape, shape_in
from sim.cards.ranks import strength
from sim.compiled import hot_rule, rule
from sim.learning.inputs import Input, Inputs, add_inputs, amount, category, count, flag
from sim.learning.policy import FIRST_ROW
from sim.players.probability import SURE, survival
from variants.gandengyan.players.control import Control, hazard_of
from variants.gandengyan.players.planner import Evaluation, hold_of
from variants.gandengyan.rules.params import PAIR_RUN, STRAIGHT, Rules
from variants.gandengyan.rules.plays import (
    BOTH_JOKERS,
    PAIR,
    RUN_RANKS,
    TWOS,
    count_among,
    is_bomb,
    natural_counts,
)
from variants.gandengyan.rules.round import PublicState, is_partners_play, seat_after, team_of

_KINDS = 6  # that the first inputs tell apart
_TABLE, _SEATS, _PLAY, _HAND = FIRST_ROW, 100, 170, 230  # the first row of each part
_ANY_TABLE, _ANY_PLAY = 280, 330


@hot_rule
def stock_input(table: PublicState) -> Input:
    size = table.stock_size
    return category(size if size < 9 else 9 + (size > 10) + (size > 13) + (size > 17) + (size > 23), 14)


@hot_rule
def _kind_input(kind: int, rules: Rules) -> Input:
    """A row goes by its shape. One that is no single, pair, straight or run of pairs has no such input."""
    if rules.is_usual or kind <= PAIR or is_bomb(kind):
        return category(kind + 1, _KINDS + 1)
    pattern = pattern_of(rules.kinds, kind)
    if pattern.most > 1 and pattern.each <= 2 and not has_attachments(pattern):
        return category((STRAIGHT if pattern.each == 1 else PAIR_RUN) + 1, _KINDS + 1)
    return _KINDS + 1, 0, 0, False


@rule
def describe_shape(inputs: Inputs, row: int, shape: Shape, rules: Rules) -> int:
    pattern = NO_PATTERN if shape.kind == NOTHING else pattern_of(rules.kinds, shape.kind)
    return add_inputs(
        inputs,
        row,
        (
            category(pattern.each, 5),
            flag(pattern.most > 1),
            count(pattern.singles),
            count(pattern.pairs),
            flag(shape.rank == SMALL_JOKER),
            flag(shape.rank == BIG_JOKER),
            amount(strength(shape.rank, TWO) * (shape.kind != NOTHING), 8),
        ),
    )


@hot_rule
def describe_long_hand(inputs: Inputs, row: int, hand: Cards, plays: int) -> int:
    return add_inputs(
        inputs,
        row,
        (
            amount(size_of(hand), 8),
            amount(plays, 4),
            count(2 * count_among(hand, 1 << SMALL_JOKER_CARD)),
            count(2 * count_among(hand, 1 << BIG_JOKER_CARD)),
            count(2 * bit_count(at_least(counts_of(hand), 4))),
        ),
    )


@rule
def _describe_any_table(inputs: Inputs, hand: Cards, unseen: Cards, table: PublicState, rules: Rules) -> None:
    row, seat = describe_shape(inputs, _ANY_TABLE, shape_in(table.top), rules), table.seat
    row = describe_long_hand(inputs, describe_long_hand(inputs, row, hand, 0), unseen, 0)
    row = add_inputs(inputs, row, (flag(seat == table.dealer), flag(is_partners_play(table, rules))))
    for _ in range(rules.seats - 1):
        seat = seat_after(seat, rules)
        is_partner = has_bit(team_of(table, table.seat, rules), seat)
        size = table.sizes[seat]
        row = add_inputs(
            inputs,
            row,
            (
                amount(size, 8),
                flag(is_partner),
                flag(is_partner and size == 1),
                flag(is_partner and size == 2),
            ),
        )


@rule
def describe_any_play(
    inputs: Inputs, play: Play, left: Cards, plays: int, control: Control, rules: Rules
) -> None:
    row = describe_long_hand(inputs, describe_shape(inputs, _ANY_PLAY, play.shape, rules), left, plays)
    hold = 0 if play.shape.kind == NOTHING else survival(hazard_of(play.shape, control, rules))
    add_inputs(inputs, row, (amount(hold, SURE // 2), count(count_among(play.cards, cards_of_ranks(TWOS)))))


@hot_rule
def describe_top(inputs: Inputs, row: int, table: PublicState, rules: Rules) -> int:
    top = table.top
    return add_inputs(
        inputs,
        row,
        (
            _kind_input(top.kind, rules),
            category(top.rank if top.kind != NOTHING else RANKS, RANKS + 1),
            count(top.card_count),
            stock_input(table),
            amount(table.stock_size, 16),
            count(table.bombs),
        ),
    )


@hot_rule
def sketch_table(
    inputs: Inputs, hand: Cards, table: PublicState, evaluation: Evaluation, rules: Rules
) -> None:
    """Describe the table briefly, for the screen."""
    row = add_inputs(
        inputs,
        describe_top(inputs, _TABLE, table, rules),
        (
            category(size_of(hand), 9),
            category(evaluation.fewest, 7),
            category(count_among(hand, table.wild), 4),
            category(has_bit(table.have_played, table.seat), 2),
        ),
    )
    if not rules.is_usual:
        roles = flag(table.seat == table.dealer), flag(is_partners_play(table, rules))
        add_inputs(inputs, add_inputs(inputs, row, roles), (amount(size_of(hand), 8),))


@hot_rule
def sketch_play(
    inputs: Inputs, play: Play, left: Cards, plays: int, table: PublicState, rules: Rules
) -> None:
    """Describe a play or a pass briefly, for the screen."""
    shape, counts = play.shape, natural_counts(left, table.wild)
    row = add_inputs(
        inputs,
        _PLAY,
        (
            _kind_input(shape.kind, rules),
            category(shape.rank if shape.kind != NOTHING else RANKS + 2, RANKS + 3),
            category(size_of(left), 8),
            category(plays, 7),
            category(count_among(play.cards, table.wild), 3),
            category(count_at(counts, shape.rank) * (shape.kind != NOTHING), 2),
        ),
    )
    if not rules.is_usual:
        add_inputs(inputs, row, (count(shape.size), amount(plays, 4)))


@rule
def describe_table(
    inputs: Inputs, hand: Cards, table: PublicState, evaluation: Evaluation, rules: Rules
) -> None:
    """Describe the play to beat, the unseen cards, and the other seats in the order of play."""
    row, seat = describe_top(inputs, _TABLE, table, rules), table.seat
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
    if not rules.is_usual:
        _describe_any_table(inputs, hand, evaluation.unseen, table, rules)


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
            _kind_input(shape.kind, rules),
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
