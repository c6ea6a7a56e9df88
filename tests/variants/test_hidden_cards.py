"""No player can see hidden cards: a game is paused, they are reshuffled, and the decision is the same."""

from functools import cache, lru_cache
from itertools import takewhile
from random import Random

import numpy as np
import pytest

from sim.cards import card_numbers, cards_in, put
from sim.cards.notation import base_cards
from sim.engine.history import logged
from sim.engine.simulation import RowBatches
from sim.players.spec import read_players
from tests.support import GAMES, match_options, random_cards
from variants import load
from variants.gandengyan.session import HOLDS
from variants.uno_guandan.session import DRAWN, EARLY

pytestmark = pytest.mark.slow

TWO_DECKS = "gandengyan decks=2"


@cache
def variant_of(game, options_seed):
    """`cards` stands for UNO-Guandan with a random table of function cards."""
    if game == TWO_DECKS:
        return variant_of("gandengyan", options_seed).with_options(decks=2)
    if game == "cards":
        return load("uno-guandan", cards=random_cards(options_seed or 0))
    options = {} if options_seed is None else match_options(game, options_seed)
    options |= {"match_games": 2} if game == "gandengyan" else {}
    return load(game, **options | ({"function_cards_shown": False} if game == "uno-guandan" else {}))


@lru_cache(maxsize=2)
def simulation_of(variant, player):
    return variant.play_simulation(read_players(player), True)


class Paused:
    """Game 0 of a seed, stopped before a turn of its second round, so that tribute has been paid."""

    def __init__(self, game, player, seed, turn):
        self.game, self.variant = game.split()[0], variant_of(game, seed if seed % 2 else None)
        self.simulation = simulation_of(self.variant, player)
        batches = self.batches = RowBatches(self.simulation, seed, range(1), recording=True)
        self.job, self.session = batches.job, batches.workspace
        self.table = self.session.state.table
        for pause in (0, turn):
            self.run_to(pause)

    def run_to(self, pause):
        self.job.pause = pause
        self.batches.rows.fill(0)
        self.batches.bound_kernel()()
        assert not self.job.fault

    def next_turn(self):
        before = self.session.history.length
        self.run_to(self.table.turns + 1)
        return logged(self.session.history)[before:]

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
        others = [seat for seat in range(self.simulation.rules.seats) if seat != viewer]
        cards = [card for seat in others for card in card_numbers(cards_in(state.hands[seat]))]
        cards += state.stock[:stock_size].tolist()
        rng.shuffle(cards)
        for seat in others:
            put(state.hands[seat], base_cards([cards.pop() for _ in range(self.table.sizes[seat])]))
        state.stock[:stock_size] = cards

    def _reshuffle_guandan(self, viewer, rng):
        hands = self.session.state.hands
        functions = self.session.state.functions if self.game != "guandan" else np.zeros(4, int)
        others = [seat for seat in range(4) if seat != viewer and self.table.sizes[seat]]
        cards = [card for seat in others for card in card_numbers(cards_in(hands[seat]))]
        table = self.variant.function_cards
        cards += [card for seat in others for card in table.unpacked(functions[seat])]
        rng.shuffle(cards)
        for seat in others:
            hand = [cards.pop() for _ in range(self.table.sizes[seat])]
            put(hands[seat], base_cards(hand))
            functions[seat] = table.packed(hand)


def both_ways(game, player, seed, viewer_of):
    """The viewer, and the events of one turn with the true hidden cards and with reshuffled ones."""
    rng = Random(seed)
    turn = rng.randint(1, 25 if game.startswith("gandengyan") else 70)
    true, shuffled = (Paused(game, player, seed, turn) for _ in range(2))
    viewer = int(viewer_of(true))
    if true.job.is_paused and shuffled.reshuffle(viewer, rng):
        return viewer, true.next_turn(), shuffled.next_turn()
    return None


@pytest.mark.parametrize("game", [*GAMES, "cards", TWO_DECKS])
@pytest.mark.parametrize("player", ["random", "greedy", "planner", "search:2", "learned"])
def test_moves_do_not_depend_on_hidden_cards(game, player):
    compared = 0
    for seed in range(70):
        if found := both_ways(game, player, seed, lambda paused: paused.table.seat):
            viewer, *turns = found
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
    bans = 0
    for seed in range(200):
        if found := both_ways("uno-guandan", player, seed, lambda paused: paused.table.last_mover):
            viewer, *turns = found
            true, shuffled = (
                list(takewhile(lambda e, v=viewer: e[:2] == (EARLY, v), turn)) for turn in turns
            )
            assert true == shuffled
            bans += len(true)
    assert bans >= 3
