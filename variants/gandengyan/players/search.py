"""The search player: it plays out the planner's best few moves on the same random deals of the unseen cards.

The planner plays every seat of a playout, seeing only that seat's hand. Playouts are scored in points paid.
"""

from typing import Final

from sim.bits import cards_of_ranks, lowest_bit
from sim.cards import Cards, distinct, minus, one_card, plus, put, size_of
from sim.cards.plays import Play
from sim.compiled import rule
from sim.compiled.kernel import hot_rule
from sim.compiled.records import Record
from sim.minds import Mind
from sim.players.candidates import Shortlist, add_playout, best_candidate, make_shortlist, play_of
from sim.players.decision import LEGAL, Ruling, play_action
from sim.players.determinize import Sample, deal_unseen
from sim.rng import below
from variants.gandengyan.players import planner as planning
from variants.gandengyan.players.evaluation import PlayCounts
from variants.gandengyan.players.planner import Planner
from variants.gandengyan.players.restrictions import or_forced, own_rules
from variants.gandengyan.rules import step
from variants.gandengyan.rules.decks import stored
from variants.gandengyan.rules.params import NOBODY, REFILL, Rules
from variants.gandengyan.rules.plays import TWOS
from variants.gandengyan.rules.round import PublicState, State, hand_of

_TOO_EARLY: Final = 16  # cards in a stock that refills hands; playouts from there are mostly noise
_MARGIN: Final = 600  # how far below the planner's best, in its points, a move is still tried
_POINT: Final = 25  # a point paid, in those points
_STAKE: Final = 150  # the same where a loser pays a stake, however many cards it holds
_PRIOR: Final = 12  # playouts that the planner's opinion counts for


class Search(Record):
    """The state of the playouts. Nothing here comes from the real hands of others, or the real stock."""

    shortlist: Shortlist
    sample: Sample
    dealt: State
    state: State


@rule
def _determinize(search: Search, hand: Cards, table: PublicState, rules: Rules, player: Mind) -> None:
    """Deal the other hands and the stock. Turned cards stay where they are known to be."""
    sample, dealt, unseen = search.sample, search.dealt, planning.unseen_cards(hand, table, rules)
    dealt.table = table
    bottom = min(table.turned_count, table.stock_size)
    for place in range(bottom):
        dealt.stock[place] = table.turned[table.turned_count - 1 - place]
        unseen = minus(unseen, one_card(dealt.stock[place]))
    for seat in range(rules.seats):
        is_other, known = seat != table.seat, stored(table.known[seat], rules)
        sample.holders[seat].room = (table.sizes[seat] - size_of(known)) * is_other
        sample.holders[seat].barred = table.barred[seat] * is_other
        if is_other:
            unseen = minus(unseen, known)
    stock = sample.holders[rules.seats]
    sample.count, stock.room, stock.barred = rules.seats + 1, table.stock_size - bottom, 0
    # Hands that have been refilled many times have kept their 2s and wilds.
    played = size_of(stored(table.played, rules))
    stock.unlikely = (table.wild | cards_of_ranks(TWOS)) * (played >= _TOO_EARLY and rules.draw != NOBODY)
    deal_unseen(sample, unseen, player.stream)
    for seat in range(rules.seats):
        guessed = plus(stored(sample.holders[seat].cards, rules), stored(table.known[seat], rules))
        put(dealt.hands[seat], hand if seat == table.seat else guessed)
    cards = stored(stock.cards, rules)
    for place in range(bottom, table.stock_size):
        other = bottom + below(player.stream, place - bottom + 1)
        dealt.stock[place] = dealt.stock[other]
        dealt.stock[other] = lowest_bit(distinct(cards))
        cards = minus(cards, one_card(dealt.stock[other]))


@hot_rule
def _take_turn(state: State, play: Play, rules: Rules) -> None:
    step.apply(state, step.next_decision(state), play_action(play), Ruling(LEGAL), rules, False)


@rule
def choose(
    search: Search,
    planner: Planner,
    known: PlayCounts,
    hand: Cards,
    table: PublicState,
    rules: Rules,
    player: Mind,
) -> Play:
    shortlist, state, own = search.shortlist, search.state, own_rules(rules, player.forbidden)
    planning.score_candidates(planner, known, hand, table, own)
    point = _STAKE if rules.pays_stake else _POINT
    is_early = rules.draw == REFILL and table.stock_size >= _TOO_EARLY
    make_shortlist(shortlist, planner.candidates, -1 if is_early else _MARGIN, _PRIOR, player.effort)
    for _ in range(player.effort if shortlist.length > 1 else 0):
        _determinize(search, hand, table, rules, player)
        for place in range(shortlist.length):
            search.state = search.dealt
            _take_turn(state, play_of(shortlist.slots[place]), rules)
            while not step.is_over(state):
                mover = state.table.seat
                held = hand_of(state, mover, rules)
                play = planning.choose(
                    planner, known, held, state.table, own if mover == table.seat else rules
                )
                _take_turn(state, or_forced(play, held, state.table, rules), rules)
            add_playout(shortlist.slots[place], point * step.payoff(state, table.seat, rules), 0)
    return play_of(shortlist.slots[best_candidate(shortlist)])
