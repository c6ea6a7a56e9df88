"""What is measured on Gandengyan's opening hands: a row for each hand."""

from collections.abc import Sequence
from typing import Annotated

from sim.bits import EVERY_RANK, at_least, bit_count, count_at
from sim.cards import TWO, Cards, within
from sim.cards.dealer import Dealer
from sim.compiled import Kernel, rule
from sim.compiled.records import Record, column_numbers
from sim.job import Job, close_hand, is_running, job_key
from sim.rng import DEAL
from sim.stats.metrics import Metric, RowHeader, distribution, family
from variants.gandengyan.rules.decks import MOST_CARDS
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import (
    BOTH_JOKERS,
    JOKER_BOMB,
    KIND_NAMES,
    KINDS,
    LONGEST_RUN,
    PAIR,
    SHORTEST_STRAIGHT,
    SMALLEST_BOMB,
    STRAIGHT,
    Holding,
    count_among,
    formable,
    holding_of,
    sizes_of,
)
from variants.gandengyan.rules.round import State, build_pack, deal, hand_of


class Workspace(Record):
    state: State
    dealer: Dealer


class HandRow(Record):
    header: RowHeader
    wilds: int
    twos: int
    pairs: int
    longest_straight: int
    longest_straight_with_wilds: int
    bombs: int
    can_form_natural: Annotated[list[int], KINDS]
    can_form_with_wilds: Annotated[list[int], KINDS]


@rule
def _can_form(holding: Holding, kind: int, rules: Rules) -> bool:
    smallest, end, _ = sizes_of(kind, rules)
    return smallest < end and formable(holding, kind, smallest, EVERY_RANK, rules) != 0


@rule
def _longest_straight(holding: Holding, rules: Rules) -> int:
    longest = 0
    for size in range(SHORTEST_STRAIGHT, LONGEST_RUN + 1):
        if not formable(holding, STRAIGHT, size, EVERY_RANK, rules):
            break
        longest = size
    return longest


@rule
def note_hand(row: HandRow, hand: Cards, wild: int, rules: Rules) -> None:
    holding = holding_of(hand, wild, MOST_CARDS)  # as if no play were the hand's last
    natural = holding_of(within(hand, ~wild), wild, MOST_CARDS)
    row.wilds, row.twos = holding.wilds, count_at(holding.counts, TWO)
    row.pairs = bit_count(formable(natural, PAIR, 2, EVERY_RANK, rules))
    row.longest_straight = _longest_straight(natural, rules)
    row.longest_straight_with_wilds = _longest_straight(holding, rules)
    row.bombs = bit_count(at_least(holding.counts, SMALLEST_BOMB)) + count_among(hand, BOTH_JOKERS) // 2
    for kind in range(PAIR, KINDS):
        row.can_form_natural[kind] = _can_form(holding if kind == JOKER_BOMB else natural, kind, rules)
        row.can_form_with_wilds[kind] = _can_form(holding, kind, rules)


@Kernel
def measure_hands(job: Job, workspace: Workspace, rules: Rules, rows: Sequence[HandRow]) -> int:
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


def hand_metrics(rules: Rules) -> list[Metric]:
    c = column_numbers(HandRow)
    kinds = [kind for kind in range(PAIR, KINDS) if range(*sizes_of(kind, rules))]

    def count(name: str, title: str, axis: str) -> Metric:
        return distribution(name, title, axis, getattr(c, name), c.header.one, 9)

    def can_form(name: str, how: str) -> Metric:
        ratios = {KIND_NAMES[kind]: (getattr(c, name)[kind], c.header.one) for kind in kinds}
        return family(name, f"An opening hand can form each kind of play, {how}", "Kind of play", ratios)

    return [
        count("wilds", "Wilds in an opening hand", "Wilds"),
        count("twos", "Natural 2s in an opening hand", "2s"),
        count("pairs", "Natural pairs in an opening hand", "Ranks that make a pair"),
        count("longest_straight", "Longest natural straight in an opening hand", "Cards (0: none)"),
        count(
            "longest_straight_with_wilds",
            "Longest straight in an opening hand, with wilds",
            "Cards (0: none)",
        ),
        *([count("bombs", "Natural bombs in an opening hand", "Bombs, both jokers included")] * rules.bombs),
        can_form("can_form_natural", "without wilds"),
        can_form("can_form_with_wilds", "wilds allowed"),
    ]
