"""What Guandan's network is shown of counting cards: who could still answer what, and what nobody can."""

from typing import Final

from sim.bits import (
    EVERY_RANK,
    at_least,
    bit_count,
    exactly,
    has_bit,
    lowest_bit,
    only,
    ranks_above,
    ranks_among,
)
from sim.cards import JOKER_CARDS, QUEEN, SEVEN, distinct
from sim.cards.plays import Shape
from sim.cards.ranks import stronger_ranks, strongest
from sim.compiled import hot_rule, rule
from sim.learning.inputs import Inputs, add_inputs, amount, category, count, flag
from variants.guandan.players.learned.inputs import ROLES, seat_in_role
from variants.guandan.players.learned.summary import Summary
from variants.guandan.players.planner import HandValue
from variants.guandan.rules.params import TEAMS, RoundRules
from variants.guandan.rules.plays import BOMB, FULL_HOUSE, SMALLEST_BOMB
from variants.guandan.rules.round import PublicState, seat_at

_TABLE, _PLAY = 640, 720  # the first row of each part
_LONG_BOMB: Final = 7  # cards


@hot_rule
def unanswered(loose: int, theirs: int, size: int, level: int) -> int:
    """Count a hand's sets of a size that nobody can beat in kind, given the ranks of others' such sets."""
    best = strongest(theirs, level) if theirs else 0
    return bit_count(exactly(loose, size) & (stronger_ranks(best, level) | only(best) if theirs else -1))


@hot_rule
def _sure_sets(loose: int, unseen: int, level: int) -> int:
    sure = 0
    for size in range(1, 4):
        sure += unanswered(loose, at_least(unseen, size), size, level)
    return sure


@rule
def describe_seats(inputs: Inputs, seat: int, own: Summary, table: PublicState, rules: RoundRules) -> None:
    """Describe what the other seats have played, and the sets of the seat's own plan."""
    row, level, bombs = _TABLE, rules.level, at_least(own.unseen, SMALLEST_BOMB)
    for role in range(1, ROLES):
        other = seat_in_role(table, seat, role)
        clues, played = table.clues[other], table.clues[other].played_by_rank
        row = add_inputs(
            inputs,
            row,
            (
                count(clues.bombs),
                amount(clues.plays, 6),
                amount(bit_count(bombs & ~ranks_among(played)) * (table.sizes[other] >= SMALLEST_BOMB), 4),
                count(bit_count(played & JOKER_CARDS)),
                flag(played & rules.wild),
                flag(distinct(clues.known) & JOKER_CARDS),
                category(lowest_bit(clues.led) + 1 if clues.led else 0, 6),
            ),
        )
    high, middle = ranks_above(QUEEN) | only(level), ranks_above(SEVEN) | only(level)
    for size in range(1, 4):
        sets = exactly(own.loose, size)
        bands = (
            count(bit_count(sets & ~middle)),
            count(bit_count(sets & middle & ~high)),
            count(bit_count(sets & high)),
        )
        row = add_inputs(inputs, row, bands)
    row = add_inputs(
        inputs, row, (category(own.plays - own.bombs - _sure_sets(own.loose, own.unseen, level), 8),)
    )
    for role in range(TEAMS, ROLES if table.seats > ROLES else 0):  # The two seats that have no role.
        near = seat_at(table, seat, role)
        size = table.sizes[
            seat_at(table, seat, role + TEAMS) if near == seat_in_role(table, seat, role) else near
        ]
        row = add_inputs(inputs, row, (amount(size, 16), flag(size == 0), flag(0 < size <= 6)))


@rule
def describe_answers(
    inputs: Inputs, shape: Shape, after: HandValue, own: Summary, table: PublicState, rules: RoundRules
) -> None:
    """Describe how each other seat might answer a set or a bomb, and the doubtful plays that it leaves."""
    doubtful = after.plays - after.bombs - _sure_sets(after.loose, own.unseen, rules.level)
    row = add_inputs(inputs, _PLAY, (category(doubtful, 5), category(doubtful - after.bombs + 1, 5)))
    size, is_set = min(shape.size, _LONG_BOMB if shape.kind == BOMB else 3), shape.kind <= FULL_HOUSE
    answers = at_least(own.unseen, size) & stronger_ranks(shape.rank, rules.level)
    answers = answers * is_set if shape.kind != BOMB else answers | at_least(own.unseen, size + 1)
    for role in range(1, ROLES):
        other = seat_in_role(table, table.seat, role)
        clues = table.clues[other]
        unlikely = ranks_among(clues.played_by_rank) | (clues.avoided >> size - 1 & EVERY_RANK) * is_set
        likely = bit_count(answers & ~unlikely) * (table.sizes[other] >= shape.size)
        row = add_inputs(
            inputs, row, (amount(likely, 4), flag(likely == 0), flag(has_bit(clues.led, shape.kind)))
        )
