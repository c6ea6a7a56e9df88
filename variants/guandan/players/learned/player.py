"""The learned player: a network chooses among candidates, from what the seat may see."""

from sim.bits import lowest_rank
from sim.cards import Cards, one_card
from sim.cards.plays import NOTHING, PASS, Play, Shapes
from sim.compiled import hot_rule, rare_rule, rule
from sim.learning.policy import Learning, begin_decision, begin_option, decide, make_shortlist
from sim.minds import Mind, first_card
from sim.players.candidates import add_candidate, play_of
from variants.guandan.players.evaluation import hold_of
from variants.guandan.players.greedy import EVERY_CARD
from variants.guandan.players.learned.brief import sketch_pass, sketch_play, sketch_turn
from variants.guandan.players.learned.candidates import add_plays
from variants.guandan.players.learned.counting import count_cards, describe_answers, describe_seats
from variants.guandan.players.learned.inputs import (
    describe_cards,
    describe_gift,
    describe_pass,
    describe_play,
    describe_table,
)
from variants.guandan.players.learned.summary import Outlook, summarize
from variants.guandan.players.planner import Planner, leaves_to_partner, score_given, value_after
from variants.guandan.rules.legal import has_play
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import holding_of
from variants.guandan.rules.round import PublicState, top_of


@hot_rule
def describe_turn(
    learning: Learning, seat: int, own: Outlook, table: PublicState, planner: Planner, rules: RoundRules
) -> None:
    count_cards(own, seat, table, rules)
    describe_table(learning.inputs, seat, own, table, planner, rules)
    describe_cards(learning.inputs, own, table, planner, rules)
    describe_seats(learning.inputs, seat, own, table, rules)


@hot_rule
def sketch_option(
    learning: Learning, place: int, own: Outlook, table: PublicState, planner: Planner, rules: RoundRules
) -> None:
    """Add the planner's score to a candidate's own, and describe it briefly."""
    candidate, left = planner.candidates.slots[place], own.left[place]
    play = play_of(candidate)
    if play.shape.kind == NOTHING:
        begin_option(learning, candidate.score)
        sketch_pass(learning.inputs)
    else:
        after, left.hold = (
            value_after(planner, play.cards, rules),
            hold_of(play.shape, planner.evaluation, rules, planner.weights),
        )
        left.worth, left.plays, left.way_out, left.loose, left.bombs, left.doubt = after
        candidate.score += score_given(play.shape, left.hold, after, table, planner, rules)
        begin_option(learning, candidate.score)
        sketch_play(learning.inputs, play, left, own, rules)


@hot_rule
def describe_option(
    learning: Learning, place: int, own: Outlook, table: PublicState, planner: Planner, rules: RoundRules
) -> None:
    play, after = play_of(planner.candidates.slots[place]), own.left[place]
    begin_option(learning, planner.candidates.slots[place].score)
    if play.shape.kind == NOTHING:
        describe_pass(learning.inputs)
    else:
        describe_play(learning.inputs, play, after, own, table, planner, rules)
        describe_answers(learning.inputs, play.shape, after, own, table, rules)


@rule
def choose(
    learning: Learning,
    own: Outlook,
    planner: Planner,
    hand: Cards,
    table: PublicState,
    rules: RoundRules,
    player: Mind,
    shapes: Shapes,
) -> Play:
    candidates, seat = planner.candidates, table.seat
    candidates.length = 0
    if table.top.kind != NOTHING:
        if leaves_to_partner(hand, table, rules) or not has_play(
            holding_of(hand, rules.wild), top_of(table), rules
        ):
            return PASS
        add_candidate(candidates, PASS, 0)
    summarize(own, planner, seat, hand, table, rules)
    add_plays(planner, EVERY_CARD, table, rules, shapes)
    if candidates.length == 1:
        return play_of(candidates.slots[0])
    begin_decision(learning)
    sketch_turn(learning.inputs, own, table, rules)
    for place in range(candidates.length):
        sketch_option(learning, place, own, table, planner, rules)
    listed, chosen = make_shortlist(learning, player.slot), 0
    if listed > 1:
        describe_turn(learning, seat, own, table, planner, rules)
        for option in range(listed):
            describe_option(learning, learning.shortlist[option], own, table, planner, rules)
        chosen = decide(learning, player.slot, seat, player.stream)
    return play_of(candidates.slots[learning.shortlist[chosen]])


@rare_rule
def card_to_give(
    learning: Learning,
    own: Outlook,
    planner: Planner,
    seat: int,
    hand: Cards,
    allowed: int,
    table: PublicState,
    rules: RoundRules,
    player: Mind,
) -> int:
    """Choose a tribute or its return."""
    candidates = planner.candidates
    candidates.length = 0
    summarize(own, planner, seat, hand, table, rules)
    begin_decision(learning)
    describe_turn(learning, seat, own, table, planner, rules)
    while allowed:
        card = first_card(allowed, lowest_rank(allowed), planner.suit_order)
        after = value_after(planner, one_card(card), rules)
        add_candidate(candidates, PASS, card)
        begin_option(learning, after.worth)
        describe_gift(learning.inputs, card, after, own, rules)
        allowed ^= 1 << card
    return candidates.slots[decide(learning, player.slot, seat, player.stream)].detail
