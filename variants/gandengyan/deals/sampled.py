"""What is measured on Gandengyan's opening hands: a row for each hand."""

from collections.abc import Sequence
from typing import Annotated

from sim.bits import EVERY_RANK, at_least, bit_count, count_at, highest_bit, lowest_bit
from sim.cards import TWO, Cards
from sim.cards.dealer import Dealer
from sim.cards.kinds import Pattern, pattern_of, size_at
from sim.cards.plays import MAX_KINDS
from sim.compiled import Kernel, hot_rule
from sim.compiled.records import Record, column_numbers
from sim.job import Job, close_hand, is_running, job_key
from sim.rng import DEAL
from sim.stats.metrics import Metric, RowHeader, distribution, family
from variants.gandengyan.rules.decks import MOST_CARDS
from variants.gandengyan.rules.params import Rules, as_common
from variants.gandengyan.rules.plays import (
    ACE_TWO_THREE,
    BOMB,
    BOMB_KINDS,
    BOTH_JOKERS,
    JOKER_BOMB,
    PAIR,
    Holding,
    allows,
    count_among,
    formable,
    formable_row,
    holding_of,
    longer_rows,
)
from variants.gandengyan.rules.round import State, build_pack, deal, hand_of


class Workspace(Record):
    state: State
    dealer: Dealer


class CanForm(Record):
    natural: int
    with_wilds: int


class HandRow(Record):
    header: RowHeader
    wilds: int
    twos: int
    pairs: int
    longest_straight: int
    longest_straight_with_wilds: int
    bombs: int
    natural_bombs: int
    can_form: Annotated[list[CanForm], MAX_KINDS]


class CommonRow(HandRow):
    """A row for the usual kinds alone, which is quicker to clear and to tally."""

    can_form: Annotated[list[CanForm], JOKER_BOMB + 1]


@hot_rule
def _longest(holding: Holding, pattern: Pattern, most: int, rules: Rules) -> int:
    """Return the greatest length of a row, up to `most`, that the holding can form, or 0."""
    longest = 0
    for length in range(pattern.least, most + 1):
        if formable_row(holding, pattern, length, EVERY_RANK, rules):
            longest = length
        elif not (rules.ace_two_three and length < ACE_TWO_THREE):
            break
    return longest


@hot_rule
def is_straight(pattern: Pattern) -> bool:
    return pattern.most > 1 and size_at(pattern, 1) == 1


@hot_rule
def _kinds_formed(holding: Holding, rules: Rules) -> tuple[int, int]:
    """Return the kinds that the holding can form, a bit each, and the length of its longest straight."""
    formed = (formable(holding, PAIR, 2, EVERY_RANK, rules) != 0) << PAIR | holding.has_jokers << JOKER_BOMB
    formed |= (formable(holding, BOMB, rules.smallest_bomb, EVERY_RANK, rules) != 0) << BOMB
    kinds, straight = longer_rows(rules), 0
    while kinds:
        pattern = pattern_of(rules.kinds, lowest_bit(kinds))
        longest = _longest(holding, pattern, pattern.most if is_straight(pattern) else pattern.least, rules)
        formed, straight = (
            formed | (kinds & -kinds) * (longest > 0),
            max(straight, longest * is_straight(pattern)),
        )
        kinds &= kinds - 1
    return formed, straight


@hot_rule
def note_hand(row: HandRow, hand: Cards, wild: int, rules: Rules) -> None:
    holding = holding_of(hand, wild, MOST_CARDS)  # as if no play were the hand's last
    natural = Holding(holding.counts, holding.ranks, 0, holding.has_jokers, MOST_CARDS)
    row.wilds, row.twos = holding.wilds, count_at(holding.counts, TWO)
    row.pairs = bit_count(formable(natural, PAIR, 2, EVERY_RANK, rules))
    row.natural_bombs = bit_count(at_least(holding.counts, rules.smallest_bomb)) * allows(rules, BOMB)
    row.bombs = row.natural_bombs + count_among(hand, BOTH_JOKERS) // 2 * allows(rules, JOKER_BOMB)
    natural_kinds, row.longest_straight = found = _kinds_formed(natural, rules)
    with_wilds, row.longest_straight_with_wilds = _kinds_formed(holding, rules) if holding.wilds else found
    for kind in range(PAIR, highest_bit(rules.in_play) + 1):
        row.can_form[kind].natural, row.can_form[kind].with_wilds = (
            natural_kinds >> kind & 1,
            with_wilds >> kind & 1,
        )


@hot_rule
def _measure(job: Job, workspace: Workspace, rules: Rules, rows: Sequence[HandRow]) -> int:
    state = workspace.state
    build_pack(workspace.dealer, rules)
    filled = 0
    while filled + rules.seats <= len(rows) and is_running(job):
        deal(state, workspace.dealer, job_key(job, DEAL), 0, rules)
        for seat in range(rules.seats):
            note_hand(rows[filled + seat], hand_of(state, seat, rules), state.table.wild, rules)
            close_hand(job, rows[filled + seat].header, seat == rules.seats - 1)
        filled += rules.seats
    return filled


@Kernel
def measure_hands(job: Job, workspace: Workspace, rules: Rules, rows: Sequence[HandRow]) -> int:
    return _measure(job, workspace, rules, rows)


@Kernel
def measure_common_hands(job: Job, workspace: Workspace, rules: Rules, rows: Sequence[CommonRow]) -> int:
    return _measure(job, workspace, as_common(rules), rows)


def hand_metrics(rules: Rules, names: Sequence[str]) -> list[Metric]:
    c = column_numbers(HandRow)
    kinds = [kind for kind in range(PAIR, len(names)) if allows(rules, kind)]
    has_straights = any(is_straight(pattern_of(rules.kinds, kind)) for kind in kinds)
    top = 9 if rules.hand_size + rules.dealer_extra <= 9 else 15

    def count(name: str, title: str, axis: str, is_there: object = True) -> list[Metric]:
        return [distribution(name, title, axis, getattr(c, name), c.header.one, top)] if is_there else []

    def can_form(name: str, how: str) -> list[Metric]:
        ratios = {names[kind]: (getattr(c.can_form[kind], name), c.header.one) for kind in kinds}
        title = f"An opening hand can form each kind of play, {how}"
        return [family(f"can_form_{name}", title, "Kind of play", ratios)] if kinds else []

    return [
        *count("wilds", "Wilds in an opening hand", "Wilds"),
        *count("twos", "Natural 2s in an opening hand", "2s"),
        *count("pairs", "Natural pairs in an opening hand", "Ranks that make a pair", allows(rules, PAIR)),
        *count(
            "longest_straight",
            "Longest natural straight in an opening hand",
            "Cards (0: none)",
            has_straights,
        ),
        *count(
            "longest_straight_with_wilds",
            "Longest straight in an opening hand, with wilds",
            "Cards (0: none)",
            has_straights,
        ),
        *count(
            "bombs",
            "Natural bombs in an opening hand",
            "Bombs, both jokers included",
            rules.in_play & BOMB_KINDS,
        ),
        *count(
            "natural_bombs",
            "Natural bombs of one rank in an opening hand",
            "Ranks that make a bomb",
            allows(rules, BOMB),
        ),
        *can_form("natural", "without wilds"),
        *can_form("with_wilds", "wilds allowed"),
    ]
