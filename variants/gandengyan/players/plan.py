"""Splits a hand of any length into few plays of the variant's own kinds.

It takes the sequence that saves most, again and again, then does the same with the rows of one rank, and
leaves the rest as pairs and singles. A play costs `PLAY_COST`, less what its `Control` says it is worth.
"""

from typing import Annotated, Final, NamedTuple

from sim.bits import (
    EVERY_RANK,
    at_least,
    cards_of_ranks,
    count_at,
    lowest_bit,
    lowest_rank,
    only,
    ranks_among,
    total_count,
)
from sim.cards import JOKER_RANKS, TWO
from sim.cards.kinds import (
    Allowance,
    Pattern,
    body_ranks,
    cheapest_attached,
    has_attachments,
    pattern_of,
    size_at,
)
from sim.cards.plays import NO_SHAPE, NOTHING, Shape, ShapeSlot, put_shape, shape_in
from sim.cards.ranks import weakest
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from variants.gandengyan.players.control import Control, body_worth, hazard_of
from variants.gandengyan.rules.decks import MOST_CARDS
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import (
    PAIR,
    SINGLE,
    TWOS,
    Holding,
    allowance_of,
    allows,
    formable_row,
    holding_of_counts,
    longer_rows,
    short_plays,
)

PLAY_COST: Final = 100
_WILD_COST: Final = 40
_CARRIED: Final = 80  # what a set is expected to save by each single or pair that it carries
_TOO_GOOD: Final = cards_of_ranks(TWOS | JOKER_RANKS)  # to attach, if anything else will do


class Step(Record):
    declared: ShapeSlot
    naturals: int  # counts


class Plan(Record):
    control: Control
    length: int
    steps: Annotated[list[Step], MOST_CARDS]
    spare: int  # the counts that are in no body of more than a pair
    wilds: int  # that no step uses
    worth: int  # of all the steps


class _Choice(NamedTuple):
    shape: Shape
    body: int  # ranks
    naturals: int
    worth: int


@rule
def spare_attached(spare: int, pattern: Pattern, length: int, top: int, rules: Rules) -> int:
    """Choose cheap singles or pairs to attach from among these counts, or return 0 if they will not do."""
    spare &= ~(_TOO_GOOD | cards_of_ranks(body_ranks(top, length) | at_least(spare, 3)))
    no_wilds = Allowance(0, rules.loose_jokers, rules.loose_jokers)
    return cheapest_attached(spare, pattern, length, ranks_among(spare), 0, TWO, no_wilds)


@rule
def _set_sizes(rules: Rules) -> int:
    """For three and four alike: 0 if no row takes them, or else 1 more than the plays that it carries."""
    sizes, kinds = 0, longer_rows(rules) & ~rules.runs
    while kinds:
        pattern = pattern_of(rules.kinds, lowest_bit(kinds))
        more = 1 + pattern.singles + pattern.pairs - count_at(sizes, pattern.each)
        sizes, kinds = sizes + max(0, more) * only(pattern.each) * (pattern.each > 2), kinds & (kinds - 1)
    return sizes


@hot_rule
def _pairs_in(cards: int, rank: int, rules: Rules) -> int:
    return cards >> 1 if allows(rules, PAIR) and (rank != TWO or rules.pair_of_twos) else 0


@hot_rule
def _cost_of_rank(control: Control, rank: int, cards: int, sets: int, rules: Rules) -> int:
    alike, pairs = control.ranks[rank].alike, _pairs_in(cards, rank, rules)
    if count_at(sets, cards):
        return PLAY_COST - alike[cards].worth - _CARRIED * (count_at(sets, cards) - 1)
    return pairs * (PLAY_COST - alike[2].worth) + (cards - 2 * pairs) * (PLAY_COST - alike[1].worth)


@hot_rule
def _saving(control: Control, counts: int, needs: int, sets: int, rules: Rules) -> tuple[int, int]:
    """Return what it saves to be rid of the cards that a play needs, and the natural ones among them."""
    saving = naturals = 0
    while needs:
        rank = lowest_rank(needs)
        held, needed = count_at(counts, rank), count_at(needs, rank)
        used = min(held, needed)
        saving += _cost_of_rank(control, rank, held, sets, rules) - _WILD_COST * (needed - used)
        saving -= _cost_of_rank(control, rank, held - used, sets, rules)
        naturals, needs = naturals + used * only(rank), needs - needed * only(rank)
    return saving, naturals


@rule
def _best_step(control: Control, holding: Holding, kinds: int, sets: int, rules: Rules) -> _Choice:
    best, most, counts = _Choice(NO_SHAPE, 0, 0, 0), 0, holding.counts
    while kinds:
        kind = lowest_bit(kinds)
        pattern, kinds = pattern_of(rules.kinds, kind), kinds & (kinds - 1)
        for length in range(pattern.least, pattern.most + 1):
            tops = formable_row(holding, pattern, length, EVERY_RANK, rules)
            if not tops:
                break
            while tops:
                top, tops = lowest_rank(tops), tops & (tops - 1)
                body, worth = body_ranks(top, length), body_worth(control, pattern, length, top)
                saving, naturals = _saving(control, counts, pattern.each * body, sets * (length > 1), rules)
                if has_attachments(pattern):
                    attached = spare_attached(counts, pattern, length, top, rules) or cheapest_attached(
                        counts, pattern, length, EVERY_RANK & ~body, 0, TWO, allowance_of(rules)
                    )
                    more, carried = _saving(control, counts, attached, sets, rules)
                    saving, naturals = saving + more, naturals + carried
                if saving + worth - PLAY_COST > most:
                    most = saving + worth - PLAY_COST
                    best = _Choice(Shape(kind, top, size_at(pattern, length)), body, naturals, worth)
    return best


@hot_rule
def _add_step(plan: Plan, shape: Shape, naturals: int, worth: int) -> None:
    put_shape(plan.steps[plan.length].declared, shape)
    plan.steps[plan.length].naturals = naturals
    plan.length, plan.worth = plan.length + 1, plan.worth + worth


@rule
def _add_rest(plan: Plan, counts: int, rules: Rules) -> None:
    """Add what no row has taken: as one short last play, or as pairs and singles."""
    kinds, size = rules.carriers * rules.short_last_play, total_count(counts)
    while kinds and counts:
        ranks = short_plays(
            holding_of_counts(counts, 0, size), pattern_of(rules.kinds, lowest_bit(kinds)), rules
        )
        if ranks:
            _add_step(plan, Shape(lowest_bit(kinds), weakest(ranks, TWO), size), counts, 0)
            return
        kinds &= kinds - 1
    while counts:
        rank = lowest_rank(counts)
        size = 2 if _pairs_in(count_at(counts, rank), rank, rules) else 1
        shape, worth = (
            Shape(PAIR if size == 2 else SINGLE, rank, size),
            plan.control.ranks[rank].alike[size].worth,
        )
        _add_step(plan, shape, size * only(rank), worth)
        counts -= size * only(rank)


@rule
def make_plan(plan: Plan, counts: int, wilds: int, rules: Rules) -> None:
    """Plan these natural cards, from which any bombs have been set aside."""
    plan.length, plan.worth, plan.spare = 0, 0, counts
    sets = _set_sizes(rules)
    for kinds in (longer_rows(rules) & rules.runs, longer_rows(rules) & ~rules.runs):
        while counts:
            step = _best_step(plan.control, holding_of_counts(counts, wilds, MOST_CARDS), kinds, sets, rules)
            if step.shape.kind == NOTHING:
                break
            _add_step(plan, step.shape, step.naturals, step.worth)
            counts, wilds = counts - step.naturals, wilds - step.shape.size + total_count(step.naturals)
            plan.spare -= step.naturals & cards_of_ranks(step.body)
    plan.wilds = wilds
    _add_rest(plan, counts, rules)


@rule
def hazard_of_plan(plan: Plan, has_bomb: bool, rules: Rules) -> int:
    """Return the hazard of losing the lead before the weakest step is left. A bomb wins it back once."""
    total = worst = second = 0
    for place in range(plan.length):
        hazard = hazard_of(shape_in(plan.steps[place].declared), plan.control, rules)
        total, worst, second = total + hazard, max(worst, hazard), max(second, min(worst, hazard))
    return total - worst - second * has_bomb
