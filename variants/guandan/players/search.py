"""The search player: it plays out the planner's best few moves on the same random deals of the unseen cards.

The planner plays every seat of a playout, seeing only that seat's hand.
"""

from typing import Annotated, Final

from sim.cards import Cards, Pile, cards_in, plus, put
from sim.cards.plays import Play
from sim.compiled import rule
from sim.compiled.records import Record
from sim.engine.history import MAX_TURNS
from sim.players.candidates import Candidates, add_playout, best_candidate, make_shortlist, play_of, prune
from sim.players.determinize import Sample, deal_unseen
from sim.players.state import FORBID_BOMBS, PlayerState
from variants.guandan.players import planner as planning
from variants.guandan.players.determinize import GUESSES_A_DEAL, describe_hidden, make_likely
from variants.guandan.players.greedy import EVERY_CARD
from variants.guandan.players.plan import Plan
from variants.guandan.players.planner import Planner
from variants.guandan.rules.params import SEATS, RoundRules, partner_of, team_of, with_bombs
from variants.guandan.rules.round import (
    PARTNER_LAST,
    PublicState,
    State,
    finish_of,
    hand_of,
    is_over,
    make_play,
    winner_of,
)

# With more cards than the first number left in all hands, playouts are too long and too noisy to
# improve on the planner. From there to the second, ever more of its moves are tried.
_TOO_EARLY, _LATE = 88, 52
# In the planner's points: how far below its best a move is then still tried, and what a result is worth.
_MARGIN: Final = 900
_WIN: Final = 500
_LEVEL: Final = 500
_CARD: Final = 6
_PRIOR: Final = 36  # playouts that the planner's opinion counts for


class Search(Record):
    """Imagined games. Nothing here comes from the real hands of others."""

    shortlist: Candidates
    of_first: int  # the outcome of the first choice on this sample
    sample: Sample
    state: State
    hands: Annotated[list[Pile], SEATS]
    plans: Annotated[list[Plan], SEATS]
    planners: Annotated[list[Planner], SEATS]


@rule
def cards_left(table: PublicState) -> int:
    left = 0
    for seat in range(SEATS):
        left += table.sizes[seat]
    return left


@rule
def prepare(planner: Planner, table: PublicState) -> None:
    """Have the planner offer more moves, if they are going to be tried."""
    planner.looks_wide = cards_left(table) < _TOO_EARLY


@rule
def is_late(table: PublicState) -> bool:
    return cards_left(table) <= _LATE


@rule
def begin_search(search: Search, planner: Planner, table: PublicState, effort: int) -> None:
    """Make the shortlist."""
    lateness = min(_TOO_EARLY - cards_left(table), _TOO_EARLY - _LATE)
    margin = _MARGIN * lateness // (_TOO_EARLY - _LATE)
    make_shortlist(search.shortlist, planner.candidates, margin, _PRIOR, effort)
    for seat in range(SEATS):
        search.planners[seat].weights = planner.weights


@rule
def forbidden_to(seat: int, searcher: int, player: PlayerState) -> int:
    """Whatever is forbidden to the searcher is forbidden to its partner, and not to its opponents."""
    return player.forbidden if team_of(seat) == team_of(searcher) else 0


@rule
def rules_for(seat: int, searcher: int, rules: RoundRules, player: PlayerState) -> RoundRules:
    return with_bombs(rules, not forbidden_to(seat, searcher, player) & FORBID_BOMBS)


@rule
def determinize(
    search: Search, seat: int, hand: Cards, table: PublicState, rules: RoundRules, player: PlayerState
) -> None:
    """Hand out the sample, and plan each hand once for all the playouts on it."""
    for other in range(SEATS):
        cards = plus(cards_in(search.sample.holders[other].cards), cards_in(table.clues[other].known))
        put(search.hands[other], hand if other == seat else cards)
        planner = search.planners[other]
        planning.reset(planner, player.suit_order)
        planning.update_plan(
            planner, other, cards_in(search.hands[other]), table, rules_for(other, seat, rules, player)
        )
        search.plans[other] = planner.plan


@rule
def rewind(search: Search, table: PublicState) -> None:
    search.state.table = table
    for seat in range(SEATS):
        put(search.state.hands[seat], cards_in(search.hands[seat]))
        search.planners[seat].plan = search.plans[seat]
        search.planners[seat].evaluation.total = 0  # so that it counts the cards afresh


@rule
def is_settled(imagined: PublicState, real: PublicState) -> bool:
    """A playout stops once the round's winner is known, or if that is known already, at the end."""
    return is_over(imagined) or (imagined.outs > 0 and real.outs == 0) or imagined.turns >= MAX_TURNS


@rule
def _outcome(imagined: PublicState, seat: int) -> int:
    points = _WIN
    if is_over(imagined):
        points += _LEVEL * (PARTNER_LAST - finish_of(imagined))
    else:  # The fewer cards the winner's partner has beside the losers, the better its place will be.
        partner = imagined.sizes[partner_of(imagined.order[0])]
        points += _CARD * (cards_left(imagined) - 3 * partner) // 2
    return points if winner_of(imagined) == team_of(seat) else -points


@rule
def note_outcome(search: Search, place: int, seat: int) -> None:
    outcome = _outcome(search.state.table, seat)
    if place == 0:
        search.of_first = outcome
    add_playout(search.shortlist.slots[place], outcome, search.of_first)


@rule
def is_open(search: Search, playouts: int) -> bool:
    return prune(search.shortlist, playouts, 2 * _WIN + _LEVEL)


@rule
def choose(
    search: Search, planner: Planner, hand: Cards, table: PublicState, rules: RoundRules, player: PlayerState
) -> Play:
    prepare(planner, table)
    planning.score_candidates(planner, hand, EVERY_CARD, table, rules)
    shortlist, state, seat = search.shortlist, search.state, table.seat
    begin_search(search, planner, table, player.effort)
    unseen = describe_hidden(search.sample, seat, hand, table, rules.wild)
    for guess in range(player.effort if shortlist.length > 1 else 0):
        if guess % GUESSES_A_DEAL == 0:
            deal_unseen(search.sample, unseen, 0, player.stream)
        make_likely(search.sample, seat, table, rules, guess % GUESSES_A_DEAL == 0, player)
        determinize(search, seat, hand, table, rules, player)
        for place in range(shortlist.length):
            rewind(search, table)
            make_play(state, play_of(shortlist.slots[place]), rules, True)
            while not is_settled(state.table, table):
                mover = state.table.seat
                its_rules = rules_for(mover, seat, rules, player)
                make_play(
                    state,
                    planning.choose(search.planners[mover], hand_of(state, mover), state.table, its_rules),
                    rules,
                    True,
                )
            note_outcome(search, place, seat)
        if not is_open(search, guess + 1):
            break
    return play_of(shortlist.slots[best_candidate(shortlist)])
