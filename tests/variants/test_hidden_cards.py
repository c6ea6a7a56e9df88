"""No player can see hidden cards: a game is paused, they are reshuffled, and the decision is the same."""

from contextlib import contextmanager
from functools import cache
from itertools import takewhile
from random import Random

import numpy as np
import pytest

from sim.cards import card_numbers, cards_in, minus, put
from sim.cards.notation import base_cards
from sim.engine.history import unpacked
from sim.engine.simulation import RowBatches
from sim.players.spec import read_players
from tests.support import GAMES, random_cards, sized, varied
from variants import load
from variants.gandengyan.session import HOLDS
from variants.uno_guandan.session import DRAWN, EARLY

pytestmark = pytest.mark.slow

TWO_DECKS = "gandengyan decks=2"


@cache
def variant_of(game, options_seed):
    """`cards` stands for UNO-Guandan with a random table of function cards."""
    if game == TWO_DECKS:
        return load("gandengyan-classic" if options_seed else "gandengyan", decks=2)
    if game == "cards":
        return load("uno-guandan", cards=random_cards(options_seed or 0))
    variant = load(game) if options_seed is None else varied(game, options_seed)
    shown = {"function_cards_shown": False} if game == "uno-guandan" else {}
    return variant.with_options(
        **{"match_games": 2} if game == "gandengyan" else {"match_rounds": 2}, **shown
    )


@cache
def simulation_of(variant, player):
    return variant.play_simulation(read_players(player), True)


class Paused:
    """Game 0 of a seed, stopped before a turn of its second round, so that tribute has been paid."""

    def __init__(self, game, player, seed, turn):
        self.game, self.variant = game.split()[0], variant_of(game, seed // 2 if seed % 2 else None)
        self.simulation = simulation_of(self.variant, player)
        batches = self.batches = RowBatches(self.simulation, seed, range(1), recording=True)
        self.job, self.session, self.play = batches.job, batches.workspace, batches.bound_kernel()
        self.table, self.seats = self.session.state.table, range(len(self.variant.sides()))
        for pause in (0, turn):
            self.run_to(pause)

    def run_to(self, pause):
        self.job.pause = pause
        self.batches.rows.fill(0)
        self.play()
        assert not self.job.fault

    def next_turn(self):
        history = self.session.history
        before = history.length
        self.run_to(self.table.turns + 1)
        return unpacked(history.events[before : history.length].tobytes())

    def imagined_at(self, turn, seat):
        """Return the deal that search last imagined, if that was for this seat on this turn."""
        state = self.batches.learning.dealt.state
        return state if (state.table.turns, state.table.seat) == (turn, seat) else None

    @contextmanager
    def undone(self):
        before = self.batches.memory.copy(), self.batches.job_memory.copy()
        yield
        self.batches.memory[:], self.batches.job_memory[:] = before

    def reshuffle(self, viewer, rng):
        """Say whether any card moved."""
        before = self.session.tobytes()
        if self.game == "gandengyan":
            self._reshuffle_gandengyan(viewer, rng)
        else:
            self._reshuffle_guandan(viewer, rng)
        moved = self.session.tobytes() != before
        self.session.dealer.deck[:] = 0
        return moved

    def _reshuffle_gandengyan(self, viewer, rng):
        state, stock_size = self.session.state, self.table.stock_size
        others = [seat for seat in self.seats if seat != viewer]
        cards = [card for seat in others for card in card_numbers(cards_in(state.hands[seat]))]
        cards += state.stock[:stock_size].tolist()
        rng.shuffle(cards)
        for seat in others:
            put(state.hands[seat], base_cards([cards.pop() for _ in range(self.table.sizes[seat])]))
        state.stock[:stock_size] = cards

    def _reshuffle_guandan(self, viewer, rng):
        hands = self.session.state.hands
        functions = self.session.state.functions if self.game != "guandan" else np.zeros(len(self.seats), int)
        others = [seat for seat in self.seats if seat != viewer and self.table.sizes[seat]]
        unseen = minus(minus(cards_in(self.table.deck), cards_in(self.table.played)), cards_in(hands[viewer]))
        cards = list(card_numbers(unseen))  # with those that were not dealt
        table = self.variant.function_cards
        cards += [card for seat in others for card in table.unpacked(functions[seat])]
        rng.shuffle(cards)
        for seat in others:
            hand = [cards.pop() for _ in range(self.table.sizes[seat])]
            put(hands[seat], base_cards(hand))
            functions[seat] = table.packed(hand)


def both_ways(game, player, games, viewer_of, gap, is_wanted=lambda viewer, events: True):
    """At some turns of each game: the viewer, and the events with the true hidden cards and with others."""
    for seed in range(games):
        rng = Random(seed)
        paused = Paused(game, player, seed, rng.randint(1, gap))
        while paused.job.is_paused:
            viewer = int(viewer_of(paused))
            with paused.undone():
                true = paused.next_turn()
            if is_wanted(viewer, true):
                with paused.undone():
                    if paused.reshuffle(viewer, rng):
                        yield viewer, true, paused.next_turn()
            paused.run_to(paused.table.turns + rng.randint(1, gap))


@pytest.mark.parametrize("game", [*GAMES, "cards", TWO_DECKS])
@pytest.mark.parametrize("player", ["random", "greedy", "planner", "search:2", "learned"])
def test_moves_do_not_depend_on_hidden_cards(game, player):
    compared, gap = 0, 4 if game.startswith("gandengyan") else 16
    for viewer, *turns in both_ways(game, player, sized(7, 70), lambda paused: paused.table.seat, gap):
        drawing = HOLDS if game.startswith("gandengyan") else DRAWN
        turns = [[event for event in events if event.what != drawing] for events in turns]
        # Another seat's ban comes from its own hand, and changes the position.
        if all(event.seat == viewer for events in turns for event in events):
            assert turns[0] == turns[1] != []
            compared += 1
    assert compared >= 30


@pytest.mark.parametrize("player", ["greedy", "planner", "learned"])
def test_bans_do_not_depend_on_hidden_cards(player):
    """The seat that moved last is asked first, before any other seat can change the position."""
    rng, bans = Random(player), 0

    def bans_of(viewer, events):
        return list(takewhile(lambda event: event[:2] == (EARLY, viewer), events))

    def is_wanted(viewer, events):
        return bans_of(viewer, events) or rng.random() < 0.2

    turns = both_ways("uno-guandan", player, sized(10, 60), lambda at: at.table.last_mover, 1, is_wanted)
    for viewer, true, shuffled in turns:
        assert bans_of(viewer, true) == bans_of(viewer, shuffled)
        bans += len(bans_of(viewer, true))
    assert bans >= 3
