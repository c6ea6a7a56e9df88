"""The value of each move under perfect play, in a round of two sides where every hand is known."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from sim import cards as c
from sim.cards.notation import base_cards, read_cards
from sim.compiled.memory import room_for
from sim.compiled.records import as_records
from sim.engine.solver import MAX_DEPTH, UNBOUNDED, Search
from variants.interactive.actions import Play
from variants.interactive.game import Game
from variants.interactive.protocol import Event
from variants.interactive.view import View

MOST_CARDS = 36  # in all hands, beyond which it is not even tried
_EFFORT = 100_000_000  # a few seconds


class Solution(NamedTuple):
    """A value is the mean payoff of the mover's side. Other cards than the listed ones count if better."""

    values: dict[Play, float]
    of_choice: float
    line: list[Event]  # what happens if every seat plays perfectly


class _GaveUp(Exception):
    pass


def is_solvable(game: Game) -> bool:
    """Say whether the round has two sides and no chance left, and every attachment is listed."""
    views, functions = _views(game), game.variant.function_cards
    held = [[functions[card] for card in view.hand if card in functions.numbers] for view in views]
    rows = (
        {card.row for card in cards if card.timing == "with_play" and not card.has("paint")} for cards in held
    )
    may_draw = views[0].stock_size and game.variant.options.draw != "none"
    may_draw = may_draw or any(card.has("draw") for cards in held for card in cards)
    return len(set(views[0].sides)) == 2 and not may_draw and max(map(len, rows)) <= 1


def solve(game: Game, choice: Play, compiling: Callable[[], None] = lambda: None) -> Solution | None:
    """Solve a round that `is_solvable`, or return None if that would take too long. The game is unchanged."""
    if sum(game.view().sizes) > MOST_CARDS:
        return None
    if not game.variant.stepping.solve.is_compiled:
        compiling()
    with suppress(_GaveUp):
        return _Solver(game).solution(choice)
    return None


def _views(game: Game) -> list[View]:
    return [game.view(seat) for seat in range(len(game.variant.sides()))]


def _alike(view: View, has_colours: bool) -> Iterator[tuple[int, int]]:
    """Yield each base card of a hand with those of its rank and wildness, or alone if its suit may matter."""
    variant, wilds = view.variant, read_cards(view.wilds)
    names = [card for card in view.hand if card not in variant.function_cards.numbers]
    cards = set(read_cards(names))
    has_flush = any(play.kind == "straight_flush" for play in variant.hands.possible_leads(names, view.wilds))
    for card in cards:
        same = (o for o in cards if c.rank_of(o) == c.rank_of(card) and (o in wilds) == (card in wilds))
        yield card, 1 << card if has_colours or has_flush else sum(1 << other for other in same)


class _Solver:
    def __init__(self, game: Game) -> None:
        self._game, views, variant = game, _views(game), game.variant
        view, state = game.view(), game._stepper.batches.workspace.state
        self._side = [seat for seat, side in enumerate(view.sides) if side == view.sides[view.seat]]
        self._search = search = as_records(room_for(Search), Search)[0]
        search.side, search.effort = sum(1 << seat for seat in self._side), _EFFORT
        search.wild = c.distinct(base_cards(read_cards(view.wilds)))
        for kind, row in enumerate(variant.kinds.patterns):
            is_set = row.most == 1 and not (row.singles or row.pairs)
            search.of_one_rank |= (is_set or variant.kind_names[kind] == "bomb") << kind
        has_colours = any(
            each.banned or each.demand or set(each.hand) & set(variant.function_cards.numbers)
            for each in views
        )
        for each in views:
            for card, alike in _alike(each, has_colours):
                search.alike[each.seat].cards[card] = alike
        self._states = np.zeros(MAX_DEPTH, state.dtype).view(np.recarray)
        rules = game._stepper.batches.simulation.rules
        self._kernel = variant.stepping.solve.bound(search, self._states, rules)

    def _run(self, game: Game, move: Play | None, goal: int = 0) -> int:
        search, self._states[0] = self._search, game._stepper.batches.workspace.state
        search.goal, search.has_first = goal, move is not None
        if move:
            search.first = game.variant.codec.slot(move)
        found = self._kernel()
        if search.effort < 0:
            raise _GaveUp
        return found

    def _moves(self, game: Game) -> list[Play]:
        return [
            game.variant.codec.decode(slot.tobytes()) for slot in self._search.moves[: self._run(game, None)]
        ]

    def _value(self, game: Game, move: Play) -> int:
        """Narrow a move's value from both sides. Each search starts from what the last ones found."""
        least, most, guess = -UNBOUNDED, UNBOUNDED, 0
        while least < most:
            goal = max(guess, least + 1)
            guess = self._run(game, move, goal)
            least, most = (guess, most) if guess >= goal else (least, guess)
        return least

    def solution(self, choice: Play) -> Solution:
        game = self._game.copy()
        values = {move: self._value(game, move) for move in game.legal_actions()}
        for move in self._moves(game):
            listed = (value for other, value in values.items() if is_like(other, move))
            if (value := self._value(game, move)) > max(listed):
                values[move] = value
        of_choice = self._value(game, choice) / len(self._side)
        move = max(values, key=values.__getitem__)
        before, value, round_number = len(game.history), values[move], game.view().round_number
        game.apply(move)
        while not game.is_over and game.view().round_number == round_number:
            game.apply(next(move for move in self._moves(game) if self._keeps(game, move, value)))
        events = game.history[before:]
        line = events[: [event["event"] for event in events].index("result") + 1]
        return Solution({move: value / len(self._side) for move, value in values.items()}, of_choice, line)

    def _keeps(self, game: Game, move: Play, value: int) -> bool:
        """Say whether a move is as good for its seat as the position's value."""
        if game.seat in self._side:
            return self._run(game, move, value) >= value
        return self._run(game, move, value + 1) <= value


def is_like(move: Play, other: Play) -> bool:
    """Say whether two moves are the same, or are plays that differ only in their choice of cards."""
    first, second = (replace(m, cards=("",) * m.size, palette=m.palette and ("", "")) for m in (move, other))
    return first == second if move.rank else move == other
