"""The search player of UNO-Guandan: Guandan's, with the unseen function cards dealt too.

It searches over moves, and late in a round over the cards played before a turn too.
"""

from typing import Final

from sim.bits import bit_count, has_bit, lowest_bit
from sim.cards import FUNCTION, NO_CARD, distinct, size_of
from sim.cards.plays import PASS
from sim.compiled import rule
from sim.compiled.kernel import hot_rule
from sim.minds import Mind
from sim.players.candidates import add_candidate, best_candidate
from sim.players.decision import BAN_PHASE, DISCARD_ACTION, PLAY_PHASE, Action, Decision, card_action
from sim.players.determinize import ATTEMPTS, Sample, deal_functions, deal_unseen
from sim.rng import below, start_stream, word_at
from variants.guandan.players import search as guandan
from variants.guandan.players.determinize import GUESSES_A_DEAL, describe_hidden, make_likely
from variants.guandan.players.planner import Planner
from variants.guandan.players.search import Search, forbidden_in_playout, rules_for
from variants.guandan.rules.params import rivals_of, rules_in_force, team_of
from variants.guandan.rules.round import is_in
from variants.uno_guandan.players import bans
from variants.uno_guandan.players import planner as planning
from variants.uno_guandan.players.restrictions import allowed, made_legal
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules import step
from variants.uno_guandan.rules.cards import first_function
from variants.uno_guandan.rules.moves import NEVER, NO_MOVE, Hand, Move, early_action, move_action
from variants.uno_guandan.rules.params import UnoGameRules, UnoRules
from variants.uno_guandan.rules.round import early_cards
from variants.uno_guandan.rules.state import UnoPublicState, UnoState, counts_functions, whole_hand

_KEYS: Final = 1 << 20
_PLANNED_BAN: Final = 100  # the lead that the planner's own choice starts with, in its points


class UnoSearch(Search):
    state: UnoState


@rule
def _deal_hidden(
    sample: Sample,
    searcher: int,
    hand: Hand,
    table: UnoPublicState,
    wild: int,
    uno: UnoRules,
    player: Mind,
) -> bool:
    """Deal until every seat that is in has a base card, if that is what keeps it in."""
    unseen = describe_hidden(sample, searcher, hand.cards, table, wild)
    functions = 0 if uno.shown else table.unspent & ~hand.functions
    for seat in range(table.seats):
        if uno.shown and counts_functions(uno) and seat != searcher:
            sample.holders[seat].room -= bit_count(table.shown[seat])
    # The holder of the undealt cards also takes the dead function cards of the seats that are out.
    dead = sample.holders[table.seats]
    dead.room = size_of(unseen) + bit_count(functions)
    for seat in range(table.seats):
        dead.room -= sample.holders[seat].room
    for _ in range(ATTEMPTS):
        deal_unseen(sample, unseen, player.stream)
        deal_functions(sample, functions, table.cards.starts, player.stream)
        is_possible = True
        for seat in range(table.seats):
            if seat != searcher and is_in(table, seat) and not uno.must_shed_all:
                is_possible = (
                    is_possible
                    and distinct(sample.holders[seat].cards) | distinct(table.clues[seat].known) != 0
                )
        if is_possible:
            return True
    return False


@hot_rule
def _take(state: UnoState, decision: Decision, action: Action, game: UnoGameRules) -> None:
    step.apply(state, decision, action, step.check(state, decision, action, game), game, True)


@rule
def _take_turn(state: UnoState, move: Move, game: UnoGameRules) -> None:
    seat, action = state.table.seat, move_action(move)
    if not (distinct(state.hands[seat]) or state.table.skips):
        action = card_action(DISCARD_ACTION, FUNCTION + lowest_bit(state.functions[seat]))
    _take(state, Decision(seat, PLAY_PHASE), action, game)


@rule
def _play_out(
    search: UnoSearch,
    searcher: int,
    real: UnoPublicState,
    game: UnoGameRules,
    weights: Weights,
    player: Mind,
) -> None:
    state, table, uno = search.state, search.state.table, game.uno
    rules = rules_in_force(game.guandan)
    while not guandan.is_settled(table, real):
        state.to_ask &= rivals_of(table.seat)  # The planner never bans before its own side's turn.
        seat, phase = step.next_decision(state)
        whole = whole_hand(state, seat)
        hand = allowed(whole, forbidden_in_playout(seat, searcher, player))
        if phase == BAN_PHASE:
            number = bans.choose(seat, hand, table, uno, weights, player.suit_order)
            _take(state, Decision(seat, BAN_PHASE), early_action(number), game)
        elif table.skips:
            _take_turn(state, NO_MOVE, game)
        else:
            its_rules = rules_for(seat, searcher, rules, player)
            move = planning.choose(search.planners[seat], hand, table, its_rules, uno, weights)
            _take_turn(state, made_legal(move, whole, table, rules, uno), game)


@rule
def _best_tried(
    search: UnoSearch,
    seat: int,
    are_bans: bool,
    hand: Hand,
    table: UnoPublicState,
    game: UnoGameRules,
    weights: Weights,
    player: Mind,
) -> int:
    """The best place on the shortlist. The detail of a card played before a turn is its number."""
    shortlist, state, uno = search.shortlist, search.state, game.uno
    rules = rules_in_force(game.guandan)
    for guess in range(player.effort if shortlist.length > 1 else 0):
        is_fresh = guess % GUESSES_A_DEAL == 0
        if is_fresh and not _deal_hidden(search.sample, seat, hand, table, rules.wild, uno, player):
            break
        make_likely(search.sample, seat, table, rules, is_fresh, player)
        guandan.determinize(search, seat, hand.cards, table, rules, player)
        key = below(player.stream, _KEYS) if table.cards.draws else 0  # Each candidate meets the same draws.
        for place in range(shortlist.length):
            candidate = shortlist.slots[place]
            guandan.rewind(search, table)
            start_stream(state.stream, word_at(key, 0))
            state.to_ask = 0  # Nobody else bans before the real turn.
            for other in range(table.seats):
                guessed = search.sample.holders[other].functions | table.shown[other]
                state.functions[other] = hand.functions if other == seat else guessed
            if are_bans:
                _take(state, Decision(seat, BAN_PHASE), early_action(candidate.detail), game)
            else:
                _take_turn(state, made_legal(planning.move_of(candidate), hand, table, rules, uno), game)
            _play_out(search, seat, table, game, weights, player)
            guandan.note_outcome(search, place, seat, game.guandan)
        if not guandan.is_open(search, guess + 1):
            break
    return best_candidate(shortlist)


@rule
def choose(
    search: UnoSearch,
    planner: Planner,
    hand: Hand,
    table: UnoPublicState,
    game: UnoGameRules,
    weights: Weights,
    player: Mind,
) -> Move:
    seat = table.seat
    guandan.prepare(planner, table)
    own = rules_for(seat, seat, rules_in_force(game.guandan), player)
    planning.score_candidates(planner, allowed(hand, player.forbidden), table, own, game.uno, weights)
    guandan.begin_search(search, planner, table, player.effort)
    best = _best_tried(search, seat, False, hand, table, game, weights, player)
    return planning.move_of(search.shortlist.slots[best])


@rule
def choose_early(
    search: UnoSearch,
    planner: Planner,
    seat: int,
    hand: Hand,
    table: UnoPublicState,
    game: UnoGameRules,
    weights: Weights,
    player: Mind,
) -> int:
    own, candidates = allowed(hand, player.forbidden), planner.candidates
    planned = bans.choose(seat, own, table, game.uno, weights, player.suit_order)
    if (
        planned == NEVER
        or (planned != NO_CARD and has_bit(table.cards.blanks, planned))
        or team_of(table.seat) == team_of(seat)
        or not guandan.is_late(table)
    ):
        return planned
    candidates.length = 0
    add_candidate(candidates, PASS, planned)
    candidates.slots[0].score = _PLANNED_BAN
    add_candidate(candidates, PASS, NO_CARD)
    held = bans.not_yet_banned(early_cards(own, table.cards) & ~table.cards.blanks, table)
    while held:
        number = first_function(held, table.cards, player.suit_order)
        add_candidate(candidates, PASS, number)
        held ^= 1 << number
    guandan.begin_search(search, planner, table, player.effort)
    best = _best_tried(search, seat, True, hand, table, game, weights, player)
    return search.shortlist.slots[best].detail
