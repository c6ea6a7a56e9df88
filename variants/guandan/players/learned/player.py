"""The learned player: a network chooses among candidates, from what the seat may see."""

from sim.bits import lowest_rank
from sim.cards import Cards, one_card
from sim.cards.plays import NOTHING, PASS, Play, Shapes
from sim.compiled import hot_rule, rare_rule, rule
from sim.learning.policy import Learning, begin_decision, begin_option, decide
from sim.minds import Mind, first_card
from sim.players.candidates import add_candidate, play_of
from variants.guandan.players.greedy import EVERY_CARD
from variants.guandan.players.learned.candidates import add_plays
from variants.guandan.players.learned.counting import describe_answers, describe_seats
from variants.guandan.players.learned.inputs import (
    describe_cards,
    describe_gift,
    describe_pass,
    describe_play,
    describe_table,
)
from variants.guandan.players.learned.summary import Summary, summarize
from variants.guandan.players.planner import Planner, leaves_to_partner, score_given, value_after
from variants.guandan.rules.legal import has_play
from variants.guandan.rules.params import RoundRules
from variants.guandan.rules.plays import holding_of
from variants.guandan.rules.round import PublicState, top_of


@hot_rule
def describe_turn(
    learning: Learning, seat: int, own: Summary, table: PublicState, planner: Planner, rules: RoundRules
) -> None:
    begin_decision(learning)
    describe_table(learning.inputs, seat, own, table, planner, rules)
    describe_cards(learning.inputs, own, table, planner, rules)
    describe_seats(learning.inputs, seat, own, table, rules)


@hot_rule
def add_option(
    learning: Learning,
    play: Play,
    bonus: int,
    own: Summary,
    table: PublicState,
    planner: Planner,
    rules: RoundRules,
) -> None:
    """Add a play or a pass, with the planner's score for it and a bonus."""
    if play.shape.kind == NOTHING:
        begin_option(learning, bonus)
        describe_pass(learning.inputs)
    else:
        after = value_after(planner, play.cards, rules)
        begin_option(learning, bonus + score_given(play, after, table, planner, rules))
        describe_play(learning.inputs, play, after, own, table, planner, rules)
        describe_answers(learning.inputs, play.shape, after, own, table, rules)


@rule
def choose(
    learning: Learning,
    own: Summary,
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
    describe_turn(learning, seat, own, table, planner, rules)
    for place in range(candidates.length):
        add_option(learning, play_of(candidates.slots[place]), 0, own, table, planner, rules)
    return play_of(candidates.slots[decide(learning, player.slot, seat, player.stream)])


@rare_rule
def card_to_give(
    learning: Learning,
    own: Summary,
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
    describe_turn(learning, seat, own, table, planner, rules)
    while allowed:
        card = first_card(allowed, lowest_rank(allowed), planner.suit_order)
        after = value_after(planner, one_card(card), rules)
        add_candidate(candidates, PASS, card)
        begin_option(learning, after.worth)
        describe_gift(learning.inputs, card, after, own, rules)
        allowed ^= 1 << card
    return candidates.slots[decide(learning, player.slot, seat, player.stream)].detail
