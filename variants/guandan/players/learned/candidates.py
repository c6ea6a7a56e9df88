"""The plays that the learned player chooses among: the planner's widest choice, and more.

It adds every set of the plan, spare cards of long bombs, and every distinct play of a short hand.
"""

from typing import Final

from sim.bits import at_least, exactly
from sim.cards import cards_in, size_of, within
from sim.cards.plays import NOTHING, Shape, Shapes, shape_in
from sim.compiled import rule
from sim.players.candidates import add_candidate, drop_repeats
from variants.guandan.players.candidates import (
    ANYTHING,
    HIGH_TOO,
    add_candidates,
    add_houses,
    add_sets,
    played_as,
    without_bombs,
)
from variants.guandan.players.evaluation import fewest_of_rivals
from variants.guandan.players.plan import with_wilds
from variants.guandan.players.planner import Planner
from variants.guandan.rules.legal import list_shapes
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import FULL_HOUSE, SINGLE, SMALLEST_BOMB, beating, holding_of
from variants.guandan.rules.round import PublicState, partner_has_top, top_of
from variants.guandan.rules.selection import take

_SHORT_HAND: Final = 8  # cards
_MOST_SHAPES: Final = 80  # of such a hand that are weighed. Only many added kinds give it more.
_NEARLY_OUT: Final = 12  # Until a hand is this short, no play is tried that breaks the plan for its height.
_FEW_PLAYS: Final = 4  # With more, a bomb is neither led nor played on the partner.


@rule
def _add_planned_sets(planner: Planner, usable: int, top: Shape, rules: RoundRules) -> None:
    rest = within(cards_in(planner.plan.rest), usable)
    holding = holding_of(rest, rules.wild)
    loose = without_bombs(with_wilds(holding.counts, holding.wilds, planner.evaluation, rules), rules)
    for size in range(1, 4):
        wanted = beating(SINGLE + size - 1, size, top, rules)
        if wanted:
            ranks = played_as(loose, size, rules) | at_least(holding.counts, SMALLEST_BOMB + size)
            add_sets(planner.candidates, rest, ranks & wanted, size, rules, planner.suit_order)
    if top.kind == NOTHING or top.kind == FULL_HOUSE:
        triples = exactly(loose, 3) & beating(FULL_HOUSE, 5, top, rules)
        add_houses(planner.candidates, rest, loose, triples, rules, planner.suit_order)


@rule
def add_plays(planner: Planner, usable: int, table: PublicState, rules: RoundRules, shapes: Shapes) -> None:
    """Add legal plays of the usable cards to the planner's candidates. Its plan must be up to date."""
    candidates, top, order = planner.candidates, top_of(table), planner.suit_order
    free = within(cards_in(planner.plan.hand), usable)
    answers_rival = top.kind != NOTHING and not partner_has_top(table)
    fewest = min(size_of(free), fewest_of_rivals(planner.evaluation, size_of(free)))
    width = ANYTHING if fewest <= _NEARLY_OUT else HIGH_TOO
    with_bombs = answers_rival or planner.plays <= _FEW_PLAYS
    add_candidates(
        candidates,
        planner.plan,
        usable,
        top,
        width,
        with_bombs,
        top.kind == NOTHING,
        planner.evaluation,
        rules,
        order,
    )
    if size_of(free) <= _SHORT_HAND:
        list_shapes(shapes, holding_of(free, rules.wild), top, rules)
        for place in range(min(shapes.length, _MOST_SHAPES)):
            add_candidate(candidates, take(free, shape_in(shapes.slots[place]), rules, order), 0)
    elif top.kind <= FULL_HOUSE:
        _add_planned_sets(planner, usable, top, rules)
    drop_repeats(candidates)
