"""What Guandan's network is shown of counting cards: who could still answer what, and what nobody can."""

from typing import Final

from sim.bits import (
    EVERY_RANK,
    at_least,
    bit_count,
    by_size,
    has_bit,
    lowest_bit,
    only,
    ranks_above,
    ranks_among,
    sets_of_size,
)
from sim.cards import JOKER_CARDS, QUEEN, SEVEN, cards_in, distinct
from sim.cards.plays import Shape
from sim.cards.ranks import stronger_ranks, strongest
from sim.compiled import hot_rule, rule
from sim.learning.inputs import Inputs, add_inputs, amount, category, count, flag
from variants.guandan.players.evaluation import unseen_cards
from variants.guandan.players.learned.inputs import seat_in_role
from variants.guandan.players.learned.summary import ROLES, Left, Outlook
from variants.guandan.rules.params import TEAMS, RoundRules
from variants.guandan.rules.plays import BOMB, FULL_HOUSE, SMALLEST_BOMB, holding_of
from variants.guandan.rules.round import PublicState, seat_at

_TABLE, _PLAY = 640, 720  # the first row of each part
_LONG_BOMB: Final = 7  # cards


@hot_rule
def unanswerable(theirs: int, level: int) -> int:
    """Return the ranks at which nobody can beat a set in kind, given the ranks of others' such sets."""
    best = strongest(theirs, level) if theirs else 0
    return stronger_ranks(best, level) | only(best) if theirs else EVERY_RANK


@hot_rule
def count_cards(own: Outlook, seat: int, table: PublicState, rules: RoundRules) -> None:
    """Fill in what the descriptions of a decision share."""
    unseen, sure = holding_of(unseen_cards(cards_in(own.hand), table), rules.wild).counts, 0
    for size in range(1, 4):
        sure |= unanswerable(at_least(unseen, size), rules.level) << size - 1
    own.unseen, own.sure_sets = unseen, sure
    for role in range(1, ROLES):
        own.roles[role] = seat_in_role(table, seat, role)


@hot_rule
def _sure_sets(loose: int, own: Outlook) -> int:
    return bit_count(by_size(loose) & own.sure_sets)


@rule
def describe_seats(inputs: Inputs, seat: int, own: Outlook, table: PublicState, rules: RoundRules) -> None:
    """Describe what the other seats have played, and the sets of the seat's own plan."""
    row, level, bombs = _TABLE, rules.level, at_least(own.unseen, SMALLEST_BOMB)
    for role in range(1, ROLES):
        other = own.roles[role]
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
        sets = sets_of_size(own.loose, size)
        bands = (
            count(bit_count(sets & ~middle)),
            count(bit_count(sets & middle & ~high)),
            count(bit_count(sets & high)),
        )
        row = add_inputs(inputs, row, bands)
    row = add_inputs(inputs, row, (category(own.plays - own.bombs - _sure_sets(own.loose, own), 8),))
    for role in range(TEAMS, ROLES if table.seats > ROLES else 0):  # The two seats that have no role.
        near = seat_at(table, seat, role)
        size = table.sizes[seat_at(table, seat, role + TEAMS) if near == own.roles[role] else near]
        row = add_inputs(inputs, row, (amount(size, 16), flag(size == 0), flag(0 < size <= 6)))


@rule
def describe_answers(
    inputs: Inputs, shape: Shape, after: Left, own: Outlook, table: PublicState, rules: RoundRules
) -> None:
    """Describe how each other seat might answer a set or a bomb, and the doubtful plays that it leaves."""
    doubtful = after.plays - after.bombs - _sure_sets(after.loose, own)
    row = add_inputs(inputs, _PLAY, (category(doubtful, 5), category(doubtful - after.bombs + 1, 5)))
    size, is_set = min(shape.size, _LONG_BOMB if shape.kind == BOMB else 3), shape.kind <= FULL_HOUSE
    answers = at_least(own.unseen, size) & stronger_ranks(shape.rank, rules.level)
    answers = answers * is_set if shape.kind != BOMB else answers | at_least(own.unseen, size + 1)
    for role in range(1, ROLES):
        other = own.roles[role]
        clues = table.clues[other]
        unlikely = ranks_among(clues.played_by_rank) | (clues.avoided >> size - 1 & EVERY_RANK) * is_set
        likely = bit_count(answers & ~unlikely) * (table.sizes[other] >= shape.size)
        row = add_inputs(
            inputs, row, (amount(likely, 4), flag(likely == 0), flag(has_bit(clues.led, shape.kind)))
        )
