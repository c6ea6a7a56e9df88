"""How many cards of each row of the table a dealt hand has: a row of results for each hand."""

from collections.abc import Sequence
from typing import Annotated, NamedTuple

from sim.bits import bit_count
from sim.cards.dealer import Dealer, dealt_functions
from sim.cards.functions import MAX_ROWS, PAPER_TITLES, FunctionCards
from sim.compiled.kernel import Kernel
from sim.compiled.records import Record, column_numbers
from sim.engine.simulation import Simulation
from sim.job import Job, close_hand, is_running
from sim.stats import counting
from sim.stats.counting import Draw, Figures
from sim.stats.metrics import RowHeader, distribution
from variants.guandan.deals import sampled
from variants.guandan.rules.round import build_pack


class RowRules(NamedTuple):
    deal: sampled.DealRules
    copies: tuple[int, ...]  # each row's, for `MAX_ROWS` rows


class HeldRow(Record):
    header: RowHeader
    held: Annotated[list[int], MAX_ROWS]


@Kernel
def measure_rows(job: Job, dealer: Dealer, rules: RowRules, rows: Sequence[HeldRow]) -> int:
    seats = rules.deal.plain.play.seats
    build_pack(dealer, rules.deal.plain.play.decks, rules.deal.functions)
    filled = 0
    while filled + seats <= len(rows) and is_running(job):
        sampled.next_deal(dealer, job, rules.deal.plain)
        for seat in range(seats):
            functions, row = dealt_functions(dealer, seat), rows[filled + seat]
            for place in range(MAX_ROWS):
                row.held[place] = bit_count(functions & rules.copies[place])
            close_hand(job, row.header, seat == seats - 1)
        filled += seats
    return filled


def _own_rows(functions: FunctionCards) -> dict[str, int]:
    """Return the copies of each row that the paper lacks, by the name of its metric."""
    return {f"{row}_cards": functions.of_rows(row) for row in functions.rows if row not in PAPER_TITLES}


def row_simulations(deal: sampled.DealRules, functions: FunctionCards) -> list[Simulation]:
    c, rows = column_numbers(HeldRow), _own_rows(functions)
    metrics = [
        distribution(
            name,
            f"Cards of this row: {name.removesuffix('_cards')}",
            "Cards",
            c.held[place],
            c.header.one,
            copies.bit_count(),
        )
        for place, (name, copies) in enumerate(rows.items())
    ]
    rules = RowRules(deal, (*rows.values(), *[0] * (MAX_ROWS - len(rows))))
    return [Simulation(measure_rows, rules, Dealer, HeldRow, metrics, 300_000)] if rows else []


def exact_row_odds(metric: str, functions: FunctionCards, hand: Draw) -> Figures:
    copies = _own_rows(functions).get(metric)
    if copies is None:
        return {}
    return counting.distribution(hand.odds(counting.pile(copies.bit_count())))
