"""What is measured on the hands of Guandan as they are dealt: a row for each hand."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Final, NamedTuple

from sim.bits import (
    EVERY_RANK,
    at_least,
    bit_count,
    count_at,
    exactly,
    has_bit,
    largest_count,
    lowest_bit,
)
from sim.cards import (
    JOKER_CARDS,
    MAX_DECKS,
    ONE_DECK,
    RANKS,
    SUITS,
    Cards,
    counts_of,
    distinct,
    kinds,
    size_of,
)
from sim.cards.dealer import Dealer, deal_hands, dealt_cards, dealt_size
from sim.cards.plays import MAX_KINDS, NO_SHAPE
from sim.compiled import Kernel, hot_rule, rule
from sim.compiled.records import Record, column_numbers
from sim.job import Job, close_hand, is_running, job_key
from sim.rng import DEAL
from sim.stats.metrics import Metric, RowHeader, distribution, family, figure
from variants.guandan.rules.legal import sizes_to_try
from variants.guandan.rules.match import single_level
from variants.guandan.rules.params import GameRules, PlayRules, RoundRules, allows, round_rules, team_of
from variants.guandan.rules.plays import (
    BOMB,
    BOMB_KINDS,
    FULL_HOUSE,
    JOKER_BOMB,
    LARGEST_BOMB,
    PAIR,
    SINGLE,
    SMALLEST_BOMB,
    STRAIGHT_FLUSH,
    TRIPLE,
    Holding,
    allowance_of,
    flush_tops,
    formable,
    has_all_jokers,
    holding_of,
    largest_bomb,
    pattern,
)
from variants.guandan.rules.round import build_pack
from variants.guandan.rules.tribute import big_jokers

_NATURAL_SIZES: Final = SUITS * MAX_DECKS + 1 - SMALLEST_BOMB
_BOMB_SIZES: Final = LARGEST_BOMB + 1 - SMALLEST_BOMB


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
    all_jokers: int
    all_big_jokers: int
    team_has_big_jokers: int
    straight_flush_natural: int
    straight_flush_with_wilds: int
    function_cards: int


class KindRow(Record):
    header: RowHeader
    table_bombs: int  # on the last hand's row
    natural_bombs_by_size: Annotated[list[int], _NATURAL_SIZES]  # from the smallest
    bomb_of_size: Annotated[list[int], _BOMB_SIZES]
    can_form_natural: Annotated[list[int], MAX_KINDS]
    can_form_with_wilds: Annotated[list[int], MAX_KINDS]


@rule
def next_deal(dealer: Dealer, job: Job, game: GameRules) -> RoundRules:
    deal_hands(dealer, job_key(job, DEAL), game.play.seats, game.hand_size)
    return round_rules(single_level(job, game), game)


@hot_rule
def smallest_size(kind: int, rules: RoundRules) -> int:
    """Return the fewest cards in a play of a kind. A hand that has any play of it has one of this size."""
    return sizes_to_try(Holding(0, 0, 0), kind, NO_SHAPE, rules)[0]


@rule
def _bombs_at_once(holding: Holding) -> int:
    """Count the bombs that a hand can hold together. Wilds go to triples, and any left make one more."""
    counts = holding.counts & ~JOKER_CARDS
    filled = min(bit_count(exactly(counts, 3)), holding.wilds)
    left, short = holding.wilds - filled, ~at_least(counts, 3)
    from_fewer = (left > 1) & (at_least(counts, SMALLEST_BOMB - left) & short != 0)
    return bit_count(at_least(counts, SMALLEST_BOMB)) + filled + from_fewer


@hot_rule
def note_bombs(row: BombRow, hand: Cards, dealt: int, rules: RoundRules) -> None:
    counts, holding = counts_of(hand), holding_of(hand, rules.wild)
    row.natural_bombs = bit_count(at_least(counts, SMALLEST_BOMB))
    row.longest_natural = largest_count(counts & ~JOKER_CARDS)
    row.longest_with_wilds = largest_count(holding.counts & ~JOKER_CARDS) + holding.wilds
    row.rank_bombs_with_wilds = _bombs_at_once(holding)
    row.wilds = holding.wilds
    row.all_jokers = has_all_jokers(counts, rules.play)
    row.all_big_jokers = big_jokers(hand) == rules.play.decks
    row.straight_flush_natural = flush_tops(distinct(hand), 0) != 0
    row.straight_flush_with_wilds = flush_tops(holding.suited, holding.wilds) != 0
    row.function_cards = dealt - size_of(hand)
    if not allows(rules, BOMB):
        row.natural_bombs = row.rank_bombs_with_wilds = 0
    if not allows(rules, STRAIGHT_FLUSH):
        row.straight_flush_natural = row.straight_flush_with_wilds = 0


@Kernel
def measure_bombs(job: Job, dealer: Dealer, deal: DealRules, rows: Sequence[BombRow]) -> int:
    seats, decks = deal.plain.play.seats, deal.plain.play.decks
    build_pack(dealer, decks, deal.functions)
    filled = 0
    while filled + seats <= len(rows) and is_running(job):
        rules, by_team = next_deal(dealer, job, deal.plain), 0  # a nibble of big jokers for each
        for seat in range(seats):
            hand = dealt_cards(dealer, seat)
            note_bombs(rows[filled + seat], hand, dealt_size(dealer, seat), rules)
            by_team += big_jokers(hand) << 4 * team_of(seat)
        for seat in range(seats):
            rows[filled + seat].team_has_big_jokers = count_at(by_team, team_of(seat)) == decks
            close_hand(job, rows[filled + seat].header, seat == seats - 1)
        filled += seats
    return filled


@hot_rule
def _can_form_row(holding: Holding, kind: int, rules: RoundRules) -> bool:
    row = pattern(kind, rules)
    return (
        kinds.formable(holding.counts, holding.wilds, row, row.least, EVERY_RANK, allowance_of(rules.play))
        != 0
    )


@hot_rule
def _formable_kinds(holding: Holding, among: int, rules: RoundRules) -> int:
    """Return those of some kinds, a bit each, of which a holding can form a play."""
    found = 0
    for kind in (SINGLE, PAIR, TRIPLE):
        found |= (formable(holding, kind, kind + 1, rules) != 0) << kind
    for kind in (BOMB, STRAIGHT_FLUSH, JOKER_BOMB):
        found |= (formable(holding, kind, smallest_size(kind, rules), rules) != 0) << kind
    # A short cut for most hands.
    found |= ((at_least(holding.counts, 3) != 0) & (bit_count(at_least(holding.counts, 2)) > 1)) << FULL_HOUSE
    rows = among & ~found & ~BOMB_KINDS & -(1 << FULL_HOUSE)
    while rows:
        found |= (rows & -rows) * _can_form_row(holding, lowest_bit(rows), rules)
        rows &= rows - 1
    return found & among


@hot_rule
def note_kinds(row: KindRow, hand: Cards, rules: RoundRules) -> None:
    natural, holding = holding_of(hand, 0), holding_of(hand, rules.wild)
    if allows(rules, BOMB):
        longest = largest_count(holding.counts & ~JOKER_CARDS) + holding.wilds
        for place in range(_NATURAL_SIZES):
            row.natural_bombs_by_size[place] = bit_count(exactly(natural.counts, SMALLEST_BOMB + place))
        for place in range(_BOMB_SIZES):
            row.bomb_of_size[place] = longest >= SMALLEST_BOMB + place
    without = with_wilds = _formable_kinds(natural, rules.allowed, rules)
    if holding.wilds:
        with_wilds |= _formable_kinds(holding, rules.allowed & ~without, rules)
    for kind in range(MAX_KINDS):
        row.can_form_natural[kind] = has_bit(without, kind)
        row.can_form_with_wilds[kind] = has_bit(with_wilds, kind)


@Kernel
def measure_kinds(job: Job, dealer: Dealer, deal: DealRules, rows: Sequence[KindRow]) -> int:
    seats = deal.plain.play.seats
    build_pack(dealer, deal.plain.play.decks, deal.functions)
    filled = 0
    while filled + seats <= len(rows) and is_running(job):
        rules = next_deal(dealer, job, deal.plain)
        for seat in range(seats):
            hand, row = dealt_cards(dealer, seat), rows[filled + seat]
            note_kinds(row, hand, rules)
            if allows(rules, BOMB):
                rows[filled + seats - 1].table_bombs += bit_count(at_least(counts_of(hand), SMALLEST_BOMB))
            close_hand(job, row.header, seat == seats - 1)
        filled += seats
    return filled


def bomb_metrics(play: PlayRules, other_cards: int) -> list[Metric]:
    c = column_numbers(BombRow)
    hand, deck = c.header.one, play.decks * ONE_DECK.bit_count() + other_cards
    bombs = max(8, -(-deck // play.seats) // SMALLEST_BOMB)  # that have keys of their own

    def count(name: str, title: str, axis: str, top: int) -> Metric:
        return distribution(name, title, axis, getattr(c, name), hand, top)

    metrics = [
        count("natural_bombs", "Natural bombs in a dealt hand", "Ranks held four or more times", bombs),
        count(
            "longest_natural",
            "Longest rank in a dealt hand, wilds at face value",
            "Cards",
            SUITS * play.decks,
        ),
        count(
            "longest_with_wilds", "Longest rank in a dealt hand, with its wilds", "Cards", largest_bomb(play)
        ),
        count(
            "rank_bombs_with_wilds", "Bombs that a dealt hand can hold at once, with wilds", "Bombs", bombs
        ),
        count("wilds", "Wilds in a dealt hand", "Wilds", play.decks),
        figure("four_jokers", "A hand holds all the jokers", c.all_jokers, hand),
        figure("both_big_jokers_one_hand", "A hand holds all the big jokers", c.all_big_jokers, hand),
        figure("both_big_jokers_one_team", "A team holds all the big jokers", c.team_has_big_jokers, hand),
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


def kind_metrics(play: PlayRules, numbers: Mapping[str, int]) -> list[Metric]:
    """Describe the metrics of a `KindRow`, given the number of each kind by its name."""
    c = column_numbers(KindRow)
    hand, deal = c.header.one, c.header.ends_unit

    def by_size(sizes: Sequence[int], most: int) -> dict[str, tuple[int, int]]:
        return {str(size): (sizes[size - SMALLEST_BOMB], hand) for size in range(SMALLEST_BOMB, most + 1)}

    def by_kind(name: str, how: str) -> Metric:
        ratios = {kind: (getattr(c, name)[number], hand) for kind, number in numbers.items()}
        return family(name, f"A dealt hand can form each kind of play, {how}", "Kind of play", ratios)

    return [
        family(
            "natural_bombs_by_size",
            "Natural bombs a dealt hand, by size",
            "Cards in the bomb",
            by_size(c.natural_bombs_by_size, SUITS * play.decks),
            "count",
        ),
        family(
            "bomb_of_size",
            "A dealt hand can form a bomb of each size, wilds allowed",
            "Cards in the bomb",
            by_size(c.bomb_of_size, largest_bomb(play)),
        ),
        distribution(
            "table_bombs",
            "Natural bombs at the whole table",
            "Bombs",
            c.table_bombs,
            deal,
            RANKS * play.decks,
        ),
        by_kind("can_form_natural", "wilds at face value"),
        by_kind("can_form_with_wilds", "wilds allowed"),
    ]
