"""The plays that the learned player chooses among: more than the planner's, and all of a short hand's."""

from typing import Final

from sim.cards import cards_in, size_of, within
from sim.cards.plays import NOTHING, Shapes, shape_in
from sim.compiled import rule
from sim.players.candidates import add_candidate, drop_repeats
from variants.guandan.players.candidates import (
    BOMBS,
    BOMBS_IF_NEEDED,
    EVERY_SET,
    HIGH_TOO,
    OFF_PLAN,
    add_candidates,
)
from variants.guandan.players.evaluation import fewest_of_rivals
from variants.guandan.players.planner import Planner
from variants.guandan.rules.legal import list_shapes
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import holding_of
from variants.guandan.rules.round import PublicState, partner_has_top, top_of
from variants.guandan.rules.selection import take

_SHORT_HAND: Final = 8  # cards
_MOST_SHAPES: Final = 80  # of such a hand that are weighed. Only many added kinds give it more.
_NEARLY_OUT: Final = 12  # Until a hand is this short, no play is tried that breaks the plan for its height.
_FEW_PLAYS: Final = 4  # With more, a bomb is neither led nor played on the partner.


@rule
def add_plays(planner: Planner, usable: int, table: PublicState, rules: RoundRules, shapes: Shapes) -> None:
    """Add legal plays of the usable cards to the planner's candidates. Its plan must be up to date."""
    candidates, top, order = planner.candidates, top_of(table), planner.suit_order
    free = within(cards_in(planner.plan.hand), usable)
    answers_rival = top.kind != NOTHING and not partner_has_top(table)
    fewest = min(size_of(free), fewest_of_rivals(planner.evaluation, size_of(free)))
    width = HIGH_TOO | EVERY_SET | OFF_PLAN * (fewest <= _NEARLY_OUT)
    width |= BOMBS * (answers_rival or planner.plays <= _FEW_PLAYS) | BOMBS_IF_NEEDED * (top.kind == NOTHING)
    add_candidates(candidates, planner.plan, usable, top, width, planner.evaluation, rules, order)
    if size_of(free) <= _SHORT_HAND:
        list_shapes(shapes, holding_of(free, rules.wild), top, rules)
        for place in range(min(shapes.length, _MOST_SHAPES)):
            add_candidate(candidates, take(free, shape_in(shapes.slots[place]), rules, order), 0)
        drop_repeats(candidates)
