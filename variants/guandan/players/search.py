"""The search player: it plays out the planner's best few moves on the same random deals of the unseen cards.

The planner plays every seat of a playout, seeing only that seat's hand.
"""

from typing import Annotated, Final

from sim.cards import Cards, Pile, cards_in, plus, put
from sim.cards.dealer import MAX_SEATS
from sim.cards.plays import Play
from sim.compiled import rule
from sim.compiled.kernel import hot_rule
from sim.compiled.records import Record
from sim.engine.history import MAX_TURNS
from sim.minds import FORBID_BOMBS, Mind
from sim.players.candidates import Shortlist, add_playout, best_candidate, make_shortlist, play_of, prune
from sim.players.decision import LEGAL, PLAY_PHASE, Decision, Ruling, play_action
from sim.players.determinize import Sample, deal_unseen
from variants.guandan.players import planner as planning
from variants.guandan.players.determinize import GUESSES_A_DEAL, describe_hidden, make_likely
from variants.guandan.players.greedy import EVERY_CARD
from variants.guandan.players.plan import Plan
from variants.guandan.players.planner import Planner
from variants.guandan.rules import step
from variants.guandan.rules.params import (
    SWEEP,
    TEAMS,
    GameRules,
    RoundRules,
    barring,
    rules_in_force,
    team_of,
)
from variants.guandan.rules.plays import BOMB_KINDS
from variants.guandan.rules.round import (
    PublicState,
    State,
    hand_of,
    has_ended,
    levels_won,
    winner_of,
)

# With more cards than the first number left in all hands, playouts are too long and too noisy to
# improve on the planner. From there to the second, ever more of its moves are tried.
_TOO_EARLY, _LATE = 88, 52
# In the planner's points: how far below its best a move is then still tried, and what a result is worth.
_MARGIN: Final = 900
_BEST_RESULT: Final = 1500
_CARD: Final = 6
_PRIOR: Final = 36  # playouts that the planner's opinion counts for


class Search(Record):
    """The state of the playouts. Nothing here comes from the real hands of others."""

    shortlist: Shortlist
    of_first: int  # the outcome of the first choice on this sample
    sample: Sample
    state: State
    hands: Annotated[list[Pile], MAX_SEATS]
    plans: Annotated[list[Plan], MAX_SEATS]
    planners: Annotated[list[Planner], MAX_SEATS]


@rule
def cards_left(table: PublicState) -> int:
    left = 0
    for seat in range(table.seats):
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
    """Shortlist the planner's best moves for playouts."""
    lateness = min(_TOO_EARLY - cards_left(table), _TOO_EARLY - _LATE)
    margin = _MARGIN * lateness // (_TOO_EARLY - _LATE)
    make_shortlist(search.shortlist, planner.candidates, margin, _PRIOR, effort)
    for seat in range(table.seats):
        search.planners[seat].weights = planner.weights


@rule
def forbidden_in_playout(seat: int, searcher: int, player: Mind) -> int:
    """Return a seat's restrictions in a playout. The searcher's apply to its partners, but not to rivals."""
    return player.forbidden if team_of(seat) == team_of(searcher) else 0


@rule
def rules_for(seat: int, searcher: int, rules: RoundRules, player: Mind) -> RoundRules:
    barred = BOMB_KINDS if forbidden_in_playout(seat, searcher, player) & FORBID_BOMBS else 0
    return barring(rules, barred)


@rule
def determinize(
    search: Search, seat: int, hand: Cards, table: PublicState, rules: RoundRules, player: Mind
) -> None:
    """Give each seat its sampled hand, and plan it once for all the playouts on that deal."""
    for other in range(table.seats):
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
    for seat in range(table.seats):
        put(search.state.hands[seat], cards_in(search.hands[seat]))
        search.planners[seat].plan = search.plans[seat]
        search.planners[seat].evaluation.total = 0  # so that it counts the cards afresh


@rule
def is_settled(imagined: PublicState, real: PublicState) -> bool:
    """Say whether a playout can stop: when it decides the winner, or at the end if that was known before."""
    return has_ended(imagined) or (imagined.outs > 0 and real.outs == 0) or imagined.turns >= MAX_TURNS


@rule
def _outcome(imagined: PublicState, seat: int, steps: tuple[int, int, int, int]) -> int:
    """Return the payoff of a playout in the planner's points, or an estimate if it has not ended."""
    most = max(steps[0], steps[1], steps[2], steps[3])
    if has_ended(imagined):
        return _BEST_RESULT * levels_won(imagined, seat, steps) // most
    # The fewer cards the winner's partners have beside the losers, the better the finish will be.
    team, lead = imagined.seats // TEAMS, 0
    for other in range(imagined.seats):
        lead += imagined.sizes[other] * (-team if team_of(other) == winner_of(imagined) else team - 1)
    lead, spread = _CARD * lead // (2 * (team - 1)), steps[SWEEP] - steps[team]
    points = _BEST_RESULT * steps[team] // most + lead * spread * 3 // (2 * most)
    return points if winner_of(imagined) == team_of(seat) else -points


@rule
def note_outcome(search: Search, place: int, seat: int, game: GameRules) -> None:
    outcome = _outcome(search.state.table, seat, game.level_steps)
    if place == 0:
        search.of_first = outcome
    add_playout(search.shortlist.slots[place], outcome, search.of_first)


@rule
def is_open(search: Search, playouts: int) -> bool:
    return prune(search.shortlist, playouts, _BEST_RESULT)


@hot_rule
def _take_turn(state: State, play: Play, game: GameRules) -> None:
    step.apply(state, Decision(state.table.seat, PLAY_PHASE), play_action(play), Ruling(LEGAL), game, True)


@rule
def choose(
    search: Search, planner: Planner, hand: Cards, table: PublicState, game: GameRules, player: Mind
) -> Play:
    rules = rules_for(table.seat, table.seat, rules_in_force(game), player)
    prepare(planner, table)
    planning.score_candidates(planner, hand, EVERY_CARD, table, rules)
    shortlist, state, seat = search.shortlist, search.state, table.seat
    begin_search(search, planner, table, player.effort)
    unseen = describe_hidden(search.sample, seat, hand, table, rules.wild)
    for guess in range(player.effort if shortlist.length > 1 else 0):
        if guess % GUESSES_A_DEAL == 0:
            deal_unseen(search.sample, unseen, player.stream)
        make_likely(search.sample, seat, table, rules, guess % GUESSES_A_DEAL == 0, player)
        determinize(search, seat, hand, table, rules, player)
        for place in range(shortlist.length):
            rewind(search, table)
            _take_turn(state, play_of(shortlist.slots[place]), game)
            while not is_settled(state.table, table):
                mover = state.table.seat
                its_rules = rules_for(mover, seat, rules, player)
                play = planning.choose(search.planners[mover], hand_of(state, mover), state.table, its_rules)
                _take_turn(state, play, game)
            note_outcome(search, place, seat, game)
        if not is_open(search, guess + 1):
            break
    return play_of(shortlist.slots[best_candidate(shortlist)])
