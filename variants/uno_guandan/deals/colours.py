"""Whether a dealt hand could answer a demand at all: by kind of play and colour, a row for each hand."""

from collections.abc import Mapping, Sequence
from typing import Annotated

from sim.bits import ranks_among
from sim.cards import SUITS, Cards
from sim.cards.dealer import Dealer, dealt_cards
from sim.cards.functions import COLOUR_NAMES
from sim.cards.plays import MAX_KINDS, NO_SHAPE
from sim.compiled import Kernel, rule
from sim.compiled.records import Record, column_numbers
from sim.job import Job, close_hand, is_running
from sim.minds import PLAIN_SUIT_ORDER
from sim.stats.metrics import Metric, RowHeader, family
from variants.guandan.deals.sampled import next_deal, smallest_size
from variants.guandan.rules.params import RoundRules, allows
from variants.guandan.rules.plays import STRAIGHT_FLUSH, formable, holding_of
from variants.guandan.rules.round import build_pack
from variants.uno_guandan.rules.moves import is_play, showing
from variants.uno_guandan.rules.params import UnoGameRules, UnoRules
from variants.uno_guandan.rules.selection import Constraint, cheapest_fit


class Kind(Record):
    held: int
    lacks: Annotated[list[int], SUITS]  # no play of this kind shows the colour
    held_but_lacks: Annotated[list[int], SUITS]


class ColourRow(Record):
    header: RowHeader
    kinds: Annotated[list[Kind], MAX_KINDS]


@rule
def _measure(row: ColourRow, hand: Cards, rules: RoundRules, uno: UnoRules) -> None:
    holding = holding_of(hand, rules.wild)
    for kind in range(MAX_KINDS):
        tops = formable(holding, kind, smallest_size(kind, rules), rules) if allows(rules, kind) else 0
        counts, held = row.kinds[kind], tops != 0
        counts.held = held
        for colour in range(SUITS):
            # A short cut: a play can take any natural card of its own rank, unless it is a straight flush.
            shown = ranks_among(holding.suited & showing(1 << colour, uno)) if kind != STRAIGHT_FLUSH else 0
            lacks = not tops & shown
            if held and lacks:
                constraint = Constraint(0, 1 << colour, 0, False, PLAIN_SUIT_ORDER)
                lacks = not is_play(cheapest_fit(hand, 1 << kind, NO_SHAPE, constraint, rules, uno))
            counts.lacks[colour], counts.held_but_lacks[colour] = lacks, held and lacks


@Kernel
def measure_colours(job: Job, dealer: Dealer, game: UnoGameRules, rows: Sequence[ColourRow]) -> int:
    seats = game.guandan.play.seats
    build_pack(dealer, game.guandan.play.decks, game.functions)
    filled = 0
    while filled + seats <= len(rows) and is_running(job):
        rules = next_deal(dealer, job, game.guandan)
        for seat in range(seats):
            _measure(rows[filled + seat], dealt_cards(dealer, seat), rules, game.uno)
            close_hand(job, rows[filled + seat].header, seat == seats - 1)
        filled += seats
    return filled


def colour_metrics(kinds: Mapping[str, int]) -> list[Metric]:
    """Describe the metrics of a `ColourRow`, given the number of each kind by its name."""
    c = column_numbers(ColourRow)
    cells = [(f"{name}/{COLOUR_NAMES[i]}", c.kinds[k], i) for name, k in kinds.items() for i in range(SUITS)]
    return [
        family(
            "no_play_with_colour",
            "A dealt hand has no play of a kind that shows a colour",
            "Kind of play / colour",
            {key: (kind.lacks[colour], c.header.one) for key, kind, colour in cells},
        ),
        family(
            "no_play_with_colour_given_kind",
            "A dealt hand that holds a kind of play has none that shows a colour",
            "Kind of play / colour",
            {key: (kind.held_but_lacks[colour], kind.held) for key, kind, colour in cells},
        ),
    ]
