"""The draw that the paper's Table 2 describes: k cards, blind, from the 108 base cards."""

from collections.abc import Sequence
from typing import Annotated, Final

from sim.bits import has_bit
from sim.cards import SUITS, suit_of
from sim.compiled import Kernel
from sim.dealer import Dealer, shuffle
from sim.job import Job, RowStart, advance, is_running, job_key
from sim.metrics import family
from sim.notation import COLOUR_NAMES
from sim.records import Record, columns
from sim.streams import DEAL
from sim.survey import Survey
from variants.guandan.plays import SIZES
from variants.guandan.sitting import build_pack

MOST_DRAWN: Final = max(SIZES)


class Drawn(Record):
    lacks: Annotated[list[int], SUITS]


class Row(Record):
    start: RowStart
    first: Annotated[list[Drawn], MOST_DRAWN + 1]  # by the number of cards drawn


@Kernel
def draw_cards(job: Job, dealer: Dealer, _rules: tuple[()], rows: Sequence[Row]) -> int:
    build_pack(dealer, 0)
    filled = 0
    while filled < len(rows) and is_running(job):
        shuffle(dealer, job_key(job, DEAL))
        seen = 0
        for drawn in range(1, MOST_DRAWN + 1):
            seen |= 1 << suit_of(dealer.deck[drawn - 1])
            for colour in range(SUITS):
                rows[filled].first[drawn].lacks[colour] = not has_bit(seen, colour)
        advance(job, rows[filled].start, False)
        filled += 1
    return filled


def draw_survey() -> Survey:
    c = columns(Row)
    ratios = {
        f"{drawn}/{COLOUR_NAMES[colour]}": (c.first[drawn].lacks[colour], c.start.one)
        for drawn in range(1, MOST_DRAWN + 1)
        for colour in range(SUITS)
    }
    metric = family(
        "draw_lacks_colour", "Cards drawn blind include none of a colour", "Cards / colour", ratios
    )
    return Survey(draw_cards, (), Dealer, Row, [metric], 500_000)
