"""The search player of UNO-Guandan: Guandan's, with the unseen function cards dealt too.

It searches over moves, and late in a round over bans too.
"""

from typing import Final

from sim.bits import lowest_rank, total_count
from sim.cards import GREEN, NO_CARD, size_of
from sim.cards.plays import PASS
from sim.compiled import rule
from sim.players.candidates import add_candidate, best_candidate
from sim.players.determinize import ATTEMPTS, Sample, deal_unseen
from sim.players.state import PlayerState, first_suit
from variants.guandan.players import search as guandan
from variants.guandan.players.determinize import GUESSES_A_DEAL, describe_hidden, make_likely
from variants.guandan.players.planner import Planner
from variants.guandan.players.search import Search, forbidden_to, rules_for
from variants.guandan.rules.params import SEATS, RoundRules, team_of
from variants.guandan.rules.round import PublicState, State, is_in, top_of
from variants.uno_guandan.players import bans
from variants.uno_guandan.players import planner as planning
from variants.uno_guandan.players.restrictions import allowed, or_forced_lead
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules.moves import NEVER, NO_COLOUR, Hand, Move, bans_held, is_play, may_ban
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.round import (
    Extras,
    UnoPublicState,
    decline,
    is_blocked,
    limits_of,
    make_move,
    play_ban,
    seat_asked,
    seats_asked,
    whole_hand,
    would_yield,
)

_PLANNED_BAN: Final = 100  # the lead that the planner's own choice starts with, in its points


@rule
def _deal_hidden(
    sample: Sample,
    searcher: int,
    hand: Hand,
    table: PublicState,
    public: UnoPublicState,
    wild: int,
    uno: UnoRules,
    player: PlayerState,
) -> bool:
    """Deal until every seat that is in has a base card, if that is what keeps it in."""
    unseen = describe_hidden(sample, searcher, hand.cards, table, wild)
    functions = public.unspent - hand.functions
    # One more holder takes the dead function cards of the seats that are out.
    dead = sample.holders[SEATS]
    sample.count, dead.room, dead.barred = SEATS + 1, size_of(unseen) + total_count(functions), -1
    for seat in range(SEATS):
        dead.room -= sample.holders[seat].room
    for _ in range(ATTEMPTS):
        deal_unseen(sample, unseen, functions, player.stream)
        is_possible = True
        for seat in range(SEATS):
            if seat != searcher and is_in(table, seat) and not uno.must_shed_all:
                is_possible = (
                    is_possible and sample.holders[seat].cards.once | table.clues[seat].known.once != 0
                )
        if is_possible:
            return True
    return False


@rule
def _take_turn(state: State, extras: Extras, move: Move, rules: RoundRules, uno: UnoRules) -> None:
    table = state.table
    if is_play(move):
        make_move(state, extras, move, rules, uno, True)
        return
    hand, top, limits = whole_hand(state, extras, table.seat), top_of(table), limits_of(extras.public)
    yields = would_yield(hand, top, limits, is_blocked(hand, top, limits, rules, uno), rules, uno)
    decline(
        table, extras, yields, NO_CARD if hand.cards.once else lowest_rank(hand.functions), rules, uno, True
    )


@rule
def _play_out(
    search: Search,
    extras: Extras,
    searcher: int,
    real: PublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
    player: PlayerState,
) -> None:
    """If the real turn is still to be taken, all its bans have been played."""
    state, table, public = search.state, search.state.table, extras.public
    while not guandan.is_settled(table, real):
        for place in range(seats_asked(table, uno) if table.turns > real.turns else 0):
            seat = seat_asked(place, table, public)
            while may_ban(whole_hand(state, extras, seat)):
                hand = allowed(whole_hand(state, extras, seat), forbidden_to(seat, searcher, player))
                colour = bans.choose(seat, hand, table, public, uno, weights, player.suit_order)
                if colour <= NO_COLOUR:
                    break
                play_ban(table, extras, seat, colour, uno)
        seat = table.seat
        whole, its_rules = whole_hand(state, extras, seat), rules_for(seat, searcher, rules, player)
        hand = allowed(whole, forbidden_to(seat, searcher, player))
        move = planning.choose(search.planners[seat], hand, table, public, its_rules, uno, weights)
        _take_turn(state, extras, or_forced_lead(move, whole, table, public, rules, uno), rules, uno)


@rule
def _best_tried(
    search: Search,
    extras: Extras,
    seat: int,
    are_bans: bool,
    hand: Hand,
    table: PublicState,
    public: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
    player: PlayerState,
) -> int:
    """The best place on the shortlist. The detail of a ban is its colour."""
    shortlist = search.shortlist
    for guess in range(player.effort if shortlist.length > 1 else 0):
        is_fresh = guess % GUESSES_A_DEAL == 0
        if is_fresh and not _deal_hidden(search.sample, seat, hand, table, public, rules.wild, uno, player):
            break
        make_likely(search.sample, seat, table, rules, is_fresh, player)
        guandan.determinize(search, seat, hand.cards, table, rules, player)
        for place in range(shortlist.length):
            candidate = shortlist.slots[place]
            guandan.rewind(search, table)
            extras.public = public
            for other in range(SEATS):
                extras.functions[other] = (
                    hand.functions if other == seat else search.sample.holders[other].functions
                )
            if not are_bans:
                _take_turn(search.state, extras, planning.move_of(candidate), rules, uno)
            elif candidate.detail != NO_COLOUR:
                play_ban(search.state.table, extras, seat, candidate.detail, uno)
            _play_out(search, extras, seat, table, rules, uno, weights, player)
            guandan.note_outcome(search, place, seat)
        if not guandan.is_open(search, guess + 1):
            break
    return best_candidate(shortlist)


@rule
def choose(
    search: Search,
    extras: Extras,
    planner: Planner,
    hand: Hand,
    table: PublicState,
    public: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
    player: PlayerState,
) -> Move:
    """`extras` is the search's own, to imagine in."""
    seat = table.seat
    guandan.prepare(planner, table)
    own = rules_for(seat, seat, rules, player)
    planning.score_candidates(planner, allowed(hand, player.forbidden), table, public, own, uno, weights)
    guandan.begin_search(search, planner, table, player.effort)
    best = _best_tried(search, extras, seat, False, hand, table, public, rules, uno, weights, player)
    return planning.move_of(search.shortlist.slots[best])


@rule
def choose_ban(
    search: Search,
    extras: Extras,
    planner: Planner,
    seat: int,
    hand: Hand,
    table: PublicState,
    public: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
    weights: Weights,
    player: PlayerState,
) -> int:
    own, candidates = allowed(hand, player.forbidden), planner.candidates
    planned = bans.choose(seat, own, table, public, uno, weights, player.suit_order)
    if (
        planned == NEVER
        or planned == GREEN
        or team_of(table.seat) == team_of(seat)
        or not guandan.is_late(table)
    ):
        return planned
    candidates.length = 0
    add_candidate(candidates, PASS, planned)
    candidates.slots[0].score = _PLANNED_BAN
    add_candidate(candidates, PASS, NO_COLOUR)
    colours = bans_held(own) & ~(public.banned | 1 << GREEN)
    while colours:
        add_candidate(candidates, PASS, first_suit(colours, player.suit_order))
        colours ^= 1 << first_suit(colours, player.suit_order)
    guandan.begin_search(search, planner, table, player.effort)
    best = _best_tried(search, extras, seat, True, hand, table, public, rules, uno, weights, player)
    return search.shortlist.slots[best].detail
