"""What is measured on the hands of Guandan as they are dealt: a row for each hand."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from sim.bits import at_least, bit_count, exactly, largest_count
from sim.cards import JOKER_CARDS, Cards, counts_of, distinct, plus, size_of
from sim.cards.dealer import Dealer, deal_all, dealt_cards, dealt_size
from sim.compiled import Kernel, hot_rule, rule
from sim.compiled.records import Record, column_numbers
from sim.job import Job, close_hand, is_running, job_key
from sim.rng import DEAL
from sim.stats.metrics import Metric, RowHeader, distribution, family, figure
from variants.guandan.deals.usual import KIND_NAMES, KINDS, SEATS, has_four_jokers, partner_of, usual_size
from variants.guandan.rules.match import single_level
from variants.guandan.rules.params import GameRules, RoundRules, allows, round_rules
from variants.guandan.rules.plays import (
    BOMB,
    LARGEST_BOMB,
    SMALLEST_BOMB,
    STRAIGHT_FLUSH,
    Holding,
    flush_tops,
    formable,
    holding_of,
)
from variants.guandan.rules.round import build_pack
from variants.guandan.rules.tribute import big_jokers

MOST_OF_A_RANK = 8


class DealRules(NamedTuple):
    plain: GameRules
    functions: int  # the `starts` of the function cards: see `sim.cards.functions`


class BombRow(Record):
    header: RowHeader
    natural_bombs: int
    longest_natural: int
    longest_with_wilds: int
    rank_bombs_with_wilds: int
    wilds: int
    four_jokers: int
    both_big_jokers: int
    team_has_big_jokers: int
    straight_flush_natural: int
    straight_flush_with_wilds: int
    function_cards: int


class KindRow(Record):
    header: RowHeader
    table_bombs: int  # on the last hand's row
    natural_bombs_by_size: Annotated[list[int], MOST_OF_A_RANK + 1]
    bomb_of_size: Annotated[list[int], LARGEST_BOMB + 1]
    can_form_natural: Annotated[list[int], KINDS]
    can_form_with_wilds: Annotated[list[int], KINDS]


@rule
def next_deal(dealer: Dealer, job: Job, game: GameRules) -> RoundRules:
    deal_all(dealer, job_key(job, DEAL), SEATS)
    return round_rules(single_level(job, game), game)


@rule
def _bombs_at_once(holding: Holding) -> int:
    """Count the bombs that a hand can hold together. Wilds go to triples first, or both to a pair."""
    counts = holding.counts & ~JOKER_CARDS
    triples = bit_count(exactly(counts, 3))
    from_a_pair = (holding.wilds == 2) & (triples == 0) & (exactly(counts, 2) != 0)
    return bit_count(at_least(counts, SMALLEST_BOMB)) + min(triples, holding.wilds) + from_a_pair


@hot_rule
def note_bombs(row: BombRow, hand: Cards, partner: Cards, dealt: int, rules: RoundRules) -> None:
    counts, holding = counts_of(hand), holding_of(hand, rules.wild)
    row.natural_bombs = bit_count(at_least(counts, SMALLEST_BOMB))
    row.longest_natural = largest_count(counts & ~JOKER_CARDS)
    row.longest_with_wilds = largest_count(holding.counts & ~JOKER_CARDS) + holding.wilds
    row.rank_bombs_with_wilds = _bombs_at_once(holding)
    row.wilds = holding.wilds
    row.four_jokers = has_four_jokers(counts)
    row.both_big_jokers = big_jokers(hand) == 2
    row.team_has_big_jokers = big_jokers(plus(hand, partner)) == 2
    row.straight_flush_natural = flush_tops(distinct(hand), 0) != 0
    row.straight_flush_with_wilds = flush_tops(holding.suited, holding.wilds) != 0
    row.function_cards = dealt - size_of(hand)
    if not allows(rules, BOMB):
        row.natural_bombs = row.rank_bombs_with_wilds = 0
    if not allows(rules, STRAIGHT_FLUSH):
        row.straight_flush_natural = row.straight_flush_with_wilds = 0


@Kernel
def measure_bombs(job: Job, dealer: Dealer, deal: DealRules, rows: Sequence[BombRow]) -> int:
    build_pack(dealer, 2, deal.functions)
    filled = 0
    while filled + SEATS <= len(rows) and is_running(job):
        rules = next_deal(dealer, job, deal.plain)
        hands = dealt_cards(dealer, 0), dealt_cards(dealer, 1), dealt_cards(dealer, 2), dealt_cards(dealer, 3)
        for seat in range(SEATS):
            row = rows[filled + seat]
            note_bombs(row, hands[seat], hands[partner_of(seat)], dealt_size(dealer, seat), rules)
            close_hand(job, row.header, seat == SEATS - 1)
        filled += SEATS
    return filled


@rule
def note_kinds(row: KindRow, hand: Cards, rules: RoundRules) -> None:
    natural, holding = holding_of(hand, 0), holding_of(hand, rules.wild)
    if allows(rules, BOMB):
        for size in range(SMALLEST_BOMB, MOST_OF_A_RANK + 1):
            row.natural_bombs_by_size[size] = bit_count(exactly(natural.counts, size))
        for size in range(SMALLEST_BOMB, LARGEST_BOMB + 1):
            row.bomb_of_size[size] = formable(holding, BOMB, size, rules) != 0
    for kind in range(KINDS):
        if allows(rules, kind):
            row.can_form_natural[kind] = formable(natural, kind, usual_size(kind), rules) != 0
            row.can_form_with_wilds[kind] = formable(holding, kind, usual_size(kind), rules) != 0


@Kernel
def measure_kinds(job: Job, dealer: Dealer, deal: DealRules, rows: Sequence[KindRow]) -> int:
    build_pack(dealer, 2, deal.functions)
    filled = 0
    while filled + SEATS <= len(rows) and is_running(job):
        rules = next_deal(dealer, job, deal.plain)
        for seat in range(SEATS):
            hand, row = dealt_cards(dealer, seat), rows[filled + seat]
            note_kinds(row, hand, rules)
            if allows(rules, BOMB):
                rows[filled + SEATS - 1].table_bombs += bit_count(at_least(counts_of(hand), SMALLEST_BOMB))
            close_hand(job, row.header, seat == SEATS - 1)
        filled += SEATS
    return filled


def bomb_metrics(other_cards: int) -> list[Metric]:
    c = column_numbers(BombRow)
    hand = c.header.one

    def count(name: str, title: str, axis: str, top: int) -> Metric:
        return distribution(name, title, axis, getattr(c, name), hand, top)

    metrics = [
        count("natural_bombs", "Natural bombs in a dealt hand", "Ranks held four or more times", 8),
        count("longest_natural", "Longest rank in a dealt hand, wilds at face value", "Cards", 8),
        count("longest_with_wilds", "Longest rank in a dealt hand, with its wilds", "Cards", 10),
        count("rank_bombs_with_wilds", "Bombs that a dealt hand can hold at once, with wilds", "Bombs", 8),
        count("wilds", "Wilds in a dealt hand", "Wilds", 2),
        figure("four_jokers", "A hand holds all four jokers", c.four_jokers, hand),
        figure("both_big_jokers_one_hand", "A hand holds both big jokers", c.both_big_jokers, hand),
        figure("both_big_jokers_one_team", "A team holds both big jokers", c.team_has_big_jokers, hand),
        figure(
            "straight_flush_natural", "A hand holds a natural straight flush", c.straight_flush_natural, hand
        ),
        figure(
            "straight_flush_with_wilds",
            "A hand can form a straight flush, wilds allowed",
            c.straight_flush_with_wilds,
            hand,
        ),
    ]
    if other_cards:
        metrics.append(
            count("function_cards", "Function cards in a dealt hand", "Function cards", other_cards)
        )
    return metrics


def kind_metrics() -> list[Metric]:
    c = column_numbers(KindRow)
    hand, deal = c.header.one, c.header.ends_unit

    def by_size(sizes: Sequence[int]) -> dict[str, tuple[int, int]]:
        return {str(size): (sizes[size], hand) for size in range(SMALLEST_BOMB, len(sizes))}

    def can_form(name: str, how: str) -> Metric:
        ratios = {kind: (column, hand) for kind, column in zip(KIND_NAMES, getattr(c, name), strict=True)}
        return family(name, f"A dealt hand can form each kind of play, {how}", "Kind of play", ratios)

    return [
        family(
            "natural_bombs_by_size",
            "Natural bombs a dealt hand, by size",
            "Cards in the bomb",
            by_size(c.natural_bombs_by_size),
            "count",
        ),
        family(
            "bomb_of_size",
            "A dealt hand can form a bomb of each size, wilds allowed",
            "Cards in the bomb",
            by_size(c.bomb_of_size),
        ),
        distribution("table_bombs", "Natural bombs at the whole table", "Bombs", c.table_bombs, deal, 26),
        can_form("can_form_natural", "wilds at face value"),
        can_form("can_form_with_wilds", "wilds allowed"),
    ]
