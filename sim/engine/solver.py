"""Solves a round of two sides in which every hand is known, through the step interface.

The search is alpha-beta with a null window and a table of the positions met. `legal_actions` lists one choice
of cards for each play, so the other choices are found by offering parts of the hand to `check`.
"""

from collections.abc import Callable
from typing import Annotated, Any, Final

from sim.bits import cards_of_ranks, has_bit, lowest_bit, only
from sim.cards import (
    FUNCTION,
    NO_CARD,
    NO_CARDS,
    SUITS,
    Cards,
    cards_in,
    distinct,
    lowest_cards,
    plus,
    size_of,
    within,
)
from sim.cards.dealer import MAX_SEATS
from sim.cards.plays import NOTHING, Play
from sim.compiled import hot_rule, rule
from sim.compiled.records import Record
from sim.engine.step import Step
from sim.players.decision import (
    LEGAL,
    PLAY_ACTION,
    Action,
    ActionList,
    ActionSlot,
    Decision,
    action_in,
    put_action,
)
from sim.rng import word_at

UNBOUNDED: Final = 1 << 62
MAX_DEPTH: Final = 1024  # decisions
_MAX_MOVES: Final = 1 << 16  # of all the positions along one line
_TABLE: Final = 1 << 21
_A_POSITION: Final = 10  # its effort, where a check of some cards takes 1


class Alike(Record):
    cards: Annotated[list[int], FUNCTION]  # for each card of a hand, those that would serve just as well


class Node(Record):
    key: int
    is_ours: int  # whether the side whose payoff is sought is to decide
    best: int
    tried: int  # the place of its next move
    end: int  # of its moves, which follow those of the position before


class Bounds(Record):
    key: int
    least: int
    most: int


class Search(Record):
    side: int  # the seats, a bit each, whose total payoff is sought
    goal: int
    has_first: int  # Without a first move, it only lists the moves.
    first: ActionSlot
    effort: int  # that is left. Once it is negative, the search has given up.
    wild: int  # cards
    of_one_rank: int  # kinds of play, a bit each
    alike: Annotated[list[Alike], MAX_SEATS]
    taken: Annotated[list[int], FUNCTION]  # scratch: how many cards of each group are chosen
    groups: Annotated[list[int], FUNCTION]
    listed: ActionList
    nodes: Annotated[list[Node], MAX_DEPTH]
    moves: Annotated[list[ActionSlot], _MAX_MOVES]
    table: Annotated[list[Bounds], _TABLE]


@hot_rule
def mixed(key: int, word: int) -> int:
    """Add a word to the hash of a position."""
    return word_at(key ^ word, 0)


@rule
def _groups_of(search: Search, seat: int, cards: int) -> int:
    """Sort some cards into groups of those that are alike, and count the groups."""
    count = 0
    while cards:
        search.groups[count], search.taken[count] = search.alike[seat].cards[lowest_bit(cards)], 0
        cards &= ~search.groups[count]
        count += 1
    return count


@rule
def _next_choice(search: Search, hand: Cards, groups: int, size: int, is_first: bool) -> Cards:
    """Step through the ways to take so many cards from the groups, and return no cards after the last."""
    spare, place = size, 0
    if not is_first:
        spare = 0
        while place < groups and not (
            spare and search.taken[place] < size_of(within(hand, search.groups[place]))
        ):
            spare, search.taken[place] = spare + search.taken[place], 0
            place += 1
        if place == groups:
            return NO_CARDS
        search.taken[place] += 1
        spare -= 1
    cards = NO_CARDS
    for group in range(groups):
        more = min(spare, size_of(within(hand, search.groups[group])) - search.taken[group])
        search.taken[group], spare = search.taken[group] + more, spare - more
        cards = plus(cards, lowest_cards(hand, search.groups[group], search.taken[group]))
    return cards


@rule
def _add_move(search: Search, node: Node, action: Action) -> None:
    """Keep the moves in order of size, so that those which shed most are tried first."""
    if node.end == _MAX_MOVES:
        search.effort = -1
        return
    place = node.end
    while place > node.tried and search.moves[place - 1].play.declared.card_count < action.play.shape.size:
        search.moves[place] = search.moves[place - 1]
        place -= 1
    put_action(search.moves[place], action)
    node.end += 1


def solver(step: Step, key_of: Callable[[Any], int]) -> Callable[[Search, list[Any], Any], int]:
    """Return a function that says whether the side reaches its goal after a first move in `states[0]`.

    It returns a payoff that the side is sure of if that is at least the goal, and otherwise one that it
    cannot exceed. `key_of(state)` is a hash of all that the rest of a round depends on.
    """

    @rule
    def add_if_legal(
        search: Search, node: Node, state: Any, decision: Decision, listed: Action, cards: Cards, game: Any
    ) -> None:
        """Add a listed play with other cards. Which of them is painted, and how, has no later effect."""
        play, paintable = Play(listed.play.shape, cards), distinct(cards)
        for painting in range(1 if listed.painted == NO_CARD else SUITS * FUNCTION):
            card, paint = (NO_CARD, NO_CARD) if listed.painted == NO_CARD else (painting >> 2, painting & 3)
            if card == NO_CARD or has_bit(paintable, card):
                action = Action(listed.what, play, listed.card, listed.attached, listed.demand, card, paint)
                search.effort -= 1
                if step.check(state, decision, action, game).reason == LEGAL:
                    _add_move(search, node, action)
                    return

    @rule
    def list_moves(search: Search, node: Node, state: Any, decision: Decision, game: Any) -> None:
        hand, actions = cards_in(state.hands[decision.seat]), search.listed
        actions.length = 0
        step.legal_actions(state, decision, game, actions)
        for place in range(actions.length):
            action = action_in(actions.slots[place])
            kind, rank, size = action.play.shape
            if action.what != PLAY_ACTION or kind == NOTHING:
                _add_move(search, node, action)
                continue
            before = action_in(actions.slots[max(0, place - 1)])
            is_repeat = before.play.shape == action.play.shape and before.attached == action.attached
            if place and is_repeat and before.demand == action.demand:
                continue
            usable = cards_of_ranks(only(rank)) | search.wild if has_bit(search.of_one_rank, kind) else -1
            groups = _groups_of(search, decision.seat, distinct(hand) & usable)
            cards = _next_choice(search, hand, groups, size, True)
            while distinct(cards) and search.effort >= 0:
                add_if_legal(search, node, state, decision, action, cards, game)
                cards = _next_choice(search, hand, groups, size, False)

    @rule
    def open_node(search: Search, depth: int, state: Any, game: Any) -> None:
        """List a position's moves. If it is over or known well enough, it gets its value and no moves."""
        node = search.nodes[depth]
        node.tried = node.end = search.nodes[depth - 1].end if depth else 0
        node.key = node.best = 0
        search.effort = search.effort - _A_POSITION if depth + 1 < MAX_DEPTH else -1
        if step.is_over(state):
            for seat in range(MAX_SEATS):
                node.best += step.payoff(state, seat, game) if has_bit(search.side, seat) else 0
            return
        key = key_of(state) | 1
        known = search.table[key >> 1 & _TABLE - 1]
        if search.has_first and known.key == key and not known.least < search.goal <= known.most:
            node.best = known.least if known.least >= search.goal else known.most
            return
        decision = step.next_decision(state)
        node.key, node.is_ours = key, has_bit(search.side, decision.seat)
        node.best = -UNBOUNDED if node.is_ours else UNBOUNDED
        list_moves(search, node, state, decision, game)

    @rule
    def take(state: Any, action: Action, game: Any) -> None:
        decision = step.next_decision(state)
        step.apply(state, decision, action, step.check(state, decision, action, game), game, False)

    def solve(search: Search, states: list[Any], options: Any) -> int:
        game, depth, is_new = step.settle_options(states[0], options), 0, True
        if search.has_first:
            take(states[0], action_in(search.first), game)
        while search.effort >= 0:
            node = search.nodes[depth]
            if is_new:
                open_node(search, depth, states[depth], game)
                if not search.has_first:
                    return node.end
            is_new = node.tried < node.end and (node.best >= search.goal) != (node.is_ours != 0)
            if is_new:
                states[depth + 1] = states[depth]
                take(states[depth + 1], action_in(search.moves[node.tried]), game)
                node.tried += 1
                depth += 1
                continue
            if node.key and search.effort >= 0:
                _remember(search, node)
            if depth == 0:
                return node.best
            depth -= 1
            parent = search.nodes[depth]
            parent.best = max(parent.best, node.best) if parent.is_ours else min(parent.best, node.best)
        return 0

    return solve


@rule
def _remember(search: Search, node: Node) -> None:
    known = search.table[node.key >> 1 & _TABLE - 1]
    if known.key != node.key:
        known.key, known.least, known.most = node.key, -UNBOUNDED, UNBOUNDED
    if node.best >= search.goal:
        known.least = max(known.least, node.best)
    else:
        known.most = min(known.most, node.best)
