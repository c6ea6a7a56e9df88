"""The draw that the paper's Table 2 describes: k cards, blind, from the 108 base cards."""

from collections.abc import Sequence
from typing import Annotated, Final

from sim.bits import has_bit
from sim.cards import SUITS, suit_of
from sim.cards.dealer import Dealer, shuffle
from sim.cards.functions import COLOUR_NAMES
from sim.compiled import Kernel
from sim.compiled.records import Record, column_numbers
from sim.engine.simulation import Simulation
from sim.job import Job, advance, is_running, job_key
from sim.rng import DEAL
from sim.stats.metrics import RowHeader, family
from variants.guandan.rules.round import build_pack

MOST_DRAWN: Final = 6  # as in a tube or a plate


class Drawn(Record):
    lacks: Annotated[list[int], SUITS]


class DrawRow(Record):
    header: RowHeader
    first: Annotated[list[Drawn], MOST_DRAWN + 1]  # by the number of cards drawn


@Kernel
def draw_cards(job: Job, dealer: Dealer, _rules: tuple[()], rows: Sequence[DrawRow]) -> int:
    build_pack(dealer, 2, 0)
    filled = 0
    while filled < len(rows) and is_running(job):
        shuffle(dealer, job_key(job, DEAL))
        seen = 0
        for drawn in range(1, MOST_DRAWN + 1):
            seen |= 1 << suit_of(dealer.deck[drawn - 1])
            for colour in range(SUITS):
                rows[filled].first[drawn].lacks[colour] = not has_bit(seen, colour)
        advance(job, rows[filled].header, False)
        filled += 1
    return filled


def draw_simulation() -> Simulation:
    c = column_numbers(DrawRow)
    ratios = {
        f"{drawn}/{COLOUR_NAMES[colour]}": (c.first[drawn].lacks[colour], c.header.one)
        for drawn in range(1, MOST_DRAWN + 1)
        for colour in range(SUITS)
    }
    metric = family(
        "draw_lacks_colour", "Cards drawn blind include none of a colour", "Cards / colour", ratios
    )
    return Simulation(draw_cards, (), Dealer, DrawRow, [metric], 500_000)
