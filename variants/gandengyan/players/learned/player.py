"""The learned player: a network chooses among every legal play, from what the seat may see.

The planner spends a wild only where it must. This player may also spend one in place of a natural card.
"""

from sim.bits import lowest_bit
from sim.cards import Cards, distinct, minus, one_card, plus
from sim.cards.plays import NOTHING, PASS, Play, shape_in
from sim.compiled import hot_rule, rule
from sim.learning.policy import Learning, begin_decision, begin_option, decide
from sim.minds import Mind
from sim.players.candidates import Candidates, add_candidate, play_of
from sim.players.decision import LEGAL
from variants.gandengyan.players.evaluation import PlayCounts
from variants.gandengyan.players.learned.inputs import describe_play, describe_table
from variants.gandengyan.players.planner import Planner, evaluate_hand, evaluate_table, score_of
from variants.gandengyan.rules.legal import check_play, list_shapes, may_pass
from variants.gandengyan.rules.params import Rules
from variants.gandengyan.rules.plays import take
from variants.gandengyan.rules.round import PublicState


@rule
def _add_with_wilds(candidates: Candidates, hand: Cards, table: PublicState, rules: Rules) -> None:
    """Add each longer play again, with a spare wild in place of its lowest natural card."""
    for place in range(candidates.length):
        shape, cards = play_of(candidates.slots[place])
        spare, naturals = distinct(minus(hand, cards)) & table.wild, distinct(cards) & ~table.wild
        if shape.size > 1 and spare and naturals:
            other = Play(
                shape, plus(minus(cards, one_card(lowest_bit(naturals))), one_card(lowest_bit(spare)))
            )
            if check_play(other, hand, table.wild, shape_in(table.top), rules) == LEGAL:
                add_candidate(candidates, other, 0)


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
    candidates, shapes, weights = planner.candidates, planner.shapes, planner.weights
    candidates.length = 0
    if may_pass(shape_in(table.top), True, rules):
        add_candidate(candidates, PASS, 0)
    for place in range(shapes.length - 1, -1, -1):
        add_candidate(candidates, take(hand, table.wild, shape_in(shapes.slots[place]), rules), 0)
    if distinct(hand) & table.wild:
        _add_with_wilds(candidates, hand, table, rules)
    evaluation = evaluate_table(hand, table, rules, weights)
    begin_decision(learning)
    describe_table(learning.inputs, hand, table, evaluation, rules)
    for place in range(candidates.length):
        play = play_of(candidates.slots[place])
        left = minus(hand, play.cards)
        score, plays = evaluate_hand(left, table, evaluation, rules, weights, known)
        if play.shape.kind != NOTHING:
            score = score_of(play, hand, table, evaluation, rules, weights, known)
        begin_option(learning, score)
        describe_play(learning.inputs, play, left, plays, table, evaluation, rules)
    return play_of(candidates.slots[decide(learning, player.slot, table.seat, player.stream)])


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
    list_shapes(planner.shapes, hand, table.wild, shape_in(table.top), rules)
    return _weigh(learning, planner, known, hand, table, rules, player) if planner.shapes.length else PASS
