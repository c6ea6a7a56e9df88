"""The learned player: a network chooses among every legal play, from what the seat may see.

The planner spends a wild only where it must. This player may also spend one in place of a natural card.
"""

from sim.bits import has_bit, lowest_bit
from sim.cards import Cards, distinct, one_card, plus
from sim.cards.plays import PASS, Play, shape_in
from sim.compiled import hot_rule, rule
from sim.learning.policy import Learning, begin_decision, begin_option, decide, make_shortlist
from sim.minds import Mind
from sim.players.candidates import Candidates, add_candidate, play_of
from sim.players.decision import LEGAL
from variants.gandengyan.players.evaluation import PlayCounts
from variants.gandengyan.players.learned.inputs import (
    describe_any_play,
    describe_play,
    describe_table,
    sketch_play,
    sketch_table,
)
from variants.gandengyan.players.planner import Evaluation, Planner, list_candidates, rate_candidates
from variants.gandengyan.rules.decks import without
from variants.gandengyan.rules.legal import check_play, list_shapes
from variants.gandengyan.rules.params import Rules, as_common, is_common
from variants.gandengyan.rules.round import PublicState


@rule
def _add_with_wilds(candidates: Candidates, hand: Cards, table: PublicState, rules: Rules) -> None:
    """Add each longer play that carries nothing again, with a spare wild for its lowest natural card."""
    for place in range(candidates.length):
        shape, cards = play_of(candidates.slots[place])
        spare, naturals = distinct(without(hand, cards)) & table.wild, distinct(cards) & ~table.wild
        if shape.size > 1 and spare and naturals and not has_bit(rules.carriers, shape.kind):
            other = Play(
                shape, plus(without(cards, one_card(lowest_bit(naturals))), one_card(lowest_bit(spare)))
            )
            if check_play(other, hand, table.wild, shape_in(table.top), rules) == LEGAL:
                add_candidate(candidates, other, 0)


@hot_rule
def _rate(planner: Planner, known: PlayCounts, hand: Cards, table: PublicState, rules: Rules) -> Evaluation:
    list_candidates(planner, hand, table, rules)
    if distinct(hand) & table.wild:
        _add_with_wilds(planner.candidates, hand, table, rules)
    return rate_candidates(planner, known, hand, table, rules)


@rule
def _weigh(
    learning: Learning,
    planner: Planner,
    known: PlayCounts,
    hand: Cards,
    table: PublicState,
    rules: Rules,
    player: Mind,
) -> Play:
    if is_common(rules):
        evaluation = _rate(planner, known, Cards(hand.ones, 0), table, as_common(rules))
    else:
        evaluation = _rate(planner, known, hand, table, rules)
    candidates = planner.candidates
    if candidates.length == 1:
        return play_of(candidates.slots[0])
    begin_decision(learning)
    sketch_table(learning.inputs, hand, table, evaluation, rules)
    for place in range(candidates.length):
        candidate, play = candidates.slots[place], play_of(candidates.slots[place])
        begin_option(learning, candidate.score)
        sketch_play(learning.inputs, play, without(hand, play.cards), candidate.detail, table, rules)
    listed = make_shortlist(learning, player.slot)
    if listed == 1:
        return play_of(candidates.slots[learning.shortlist[0]])
    describe_table(learning.inputs, hand, table, evaluation, rules)
    for option in range(listed):
        candidate = candidates.slots[learning.shortlist[option]]
        play = play_of(candidate)
        left = without(hand, play.cards)
        begin_option(learning, candidate.score)
        describe_play(learning.inputs, play, left, candidate.detail, table, evaluation, rules)
        if not rules.is_usual:
            describe_any_play(learning.inputs, play, left, candidate.detail, planner.plan.control, rules)
    return play_of(
        candidates.slots[learning.shortlist[decide(learning, player.slot, table.seat, player.stream)]]
    )


@hot_rule
def choose(
    learning: Learning,
    planner: Planner,
    known: PlayCounts,
    hand: Cards,
    table: PublicState,
    rules: Rules,
    player: Mind,
) -> Play:
    if is_common(rules):
        list_shapes(planner.shapes, Cards(hand.ones, 0), table.wild, shape_in(table.top), as_common(rules))
    else:
        list_shapes(planner.shapes, hand, table.wild, shape_in(table.top), rules)
    return _weigh(learning, planner, known, hand, table, rules, player) if planner.shapes.length else PASS
