"""Whether a dealt hand could answer a demand at all: by kind of play and colour, a row for each hand."""

from collections.abc import Sequence
from typing import Annotated

from sim.cards import SUITS, Cards
from sim.compiled import Kernel, rule
from sim.dealer import Dealer, dealt_cards
from sim.job import Job, RowStart, close_hand, is_running
from sim.metrics import Metric, family
from sim.minds import PLAIN_SUIT_ORDER
from sim.notation import COLOUR_NAMES
from sim.records import Record, columns
from sim.shapes import NO_SHAPE
from variants.guandan.deals import next_deal
from variants.guandan.plays import BOMB, KIND_NAMES, KINDS, formable, holding_of, usual_size
from variants.guandan.rules import SEATS, Terms
from variants.guandan.sitting import build_pack
from variants.uno_guandan.fitting import Wish, cheapest_fit
from variants.uno_guandan.moves import is_play
from variants.uno_guandan.rules import GameRules, Rules

_BOMB_FORMS = 1 << BOMB | -1 << KINDS


class Kind(Record):
    held: int
    lacks: Annotated[list[int], SUITS]  # no play of this kind shows the colour
    held_but_lacks: Annotated[list[int], SUITS]


class Row(Record):
    start: RowStart
    kinds: Annotated[list[Kind], KINDS]


@rule
def _measure(row: Row, hand: Cards, terms: Terms, rules: Rules) -> None:
    holding = holding_of(hand, terms.wild)
    for kind in range(KINDS):
        counts, forms = row.kinds[kind], _BOMB_FORMS if kind == BOMB else 1 << kind
        held = formable(holding, kind, usual_size(kind), terms.level) != 0
        counts.held = held
        for colour in range(SUITS):
            wish = Wish(0, 1 << colour, False, PLAIN_SUIT_ORDER)
            lacks = not (held and is_play(cheapest_fit(hand, forms, NO_SHAPE, wish, terms, rules)))
            counts.lacks[colour], counts.held_but_lacks[colour] = lacks, held and lacks


@Kernel
def measure_colours(job: Job, dealer: Dealer, rules: GameRules, rows: Sequence[Row]) -> int:
    build_pack(dealer, rules.functions)
    filled = 0
    while filled + SEATS <= len(rows) and is_running(job):
        terms = next_deal(dealer, job, rules.plain)
        for seat in range(SEATS):
            _measure(rows[filled + seat], dealt_cards(dealer, seat), terms, rules.uno)
            close_hand(job, rows[filled + seat].start, seat == SEATS - 1)
        filled += SEATS
    return filled


def colour_metrics() -> list[Metric]:
    c = columns(Row)
    cells = [
        (f"{name}/{COLOUR_NAMES[i]}", c.kinds[k], i)
        for k, name in enumerate(KIND_NAMES)
        for i in range(SUITS)
    ]
    return [
        family(
            "no_play_with_colour",
            "A dealt hand has no play of a kind that shows a colour",
            "Kind of play / colour",
            {key: (kind.lacks[colour], c.start.one) for key, kind, colour in cells},
        ),
        family(
            "no_play_with_colour_given_kind",
            "A dealt hand that holds a kind of play has none that shows a colour",
            "Kind of play / colour",
            {key: (kind.held_but_lacks[colour], kind.held) for key, kind, colour in cells},
        ),
    ]
