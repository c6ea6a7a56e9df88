"""Dou Dizhu without its two kinds of four with others has the legal plays of OpenSpiel's `dou_dizhu`.

OpenSpiel 2.0.2 departs from the game's rules in two ways, and only those are excused: it lets a bomb
beat the two jokers, and it lacks a sequence with nothing attached if the hand has four of its lowest rank.
"""

import os
import re
from collections import Counter
from importlib import import_module
from random import Random

import pytest

from tests.referees.cards import JOKERS, RANKS, SUITS, Play, rank_of
from tests.referees.gandengyan.plays import JOKER_BOMB, kinds_of
from variants import load

pyspiel = (import_module if os.environ.get("CI") else pytest.importorskip)("pyspiel")
pytestmark = pytest.mark.slow

RANK_NAMES = {"T": "10", "(BWJ)": "JOKER_S", "(CJ)": "JOKER_B"}
PASS = ((), ())


def ranks_in(text):
    return [RANK_NAMES.get(rank, rank) for rank in re.findall(r"\(\w+\)|\w", text)]


def parts(ranks, body):
    """The ranks of a play's body, and those attached to it."""
    return tuple(sorted(r for r in ranks if r in body)), tuple(sorted(r for r in ranks if r not in body))


def their_action(text):
    """Read `Pass`, `3TTT` or `JJJQQQ-66`. The body has the commonest ranks before any dash."""
    if text == "Pass":
        return PASS
    counts = Counter(ranks_in(text.partition("-")[0]))
    return parts(ranks_in(text), [rank for rank in counts if counts[rank] == max(counts.values())])


def our_action(action, forms):
    if action.kind == "pass":
        return PASS
    return parts(list(map(rank_of, action.cards)), forms[Play(action.kind, action.rank, action.size)].body)


def starts_at_four_of_a_kind(move, hand):
    body, attached = move
    if len(set(body) - set(JOKERS)) < 2 or attached:
        return False
    return list(map(rank_of, hand)).count(min(body, key=RANKS.index)) == 4


def dealt(rng):
    """A game in which the first bidder has become the landlord, and its hands from that seat on."""
    state = pyspiel.load_game("dou_dizhu").new_initial_state()
    while state.is_chance_node():
        state.apply_action(rng.choice(state.legal_actions()))
    state.apply_action(state.string_to_action("Bid 3"))
    suits, hands = {}, []
    for step in range(3):
        seen = state.observation_string((state.current_player() + step) % 3)
        ranks = ranks_in(re.match(r"My hand (\S+)", seen)[1])
        hands.append([r if r in JOKERS else next(suits.setdefault(r, iter(SUITS))) + r for r in ranks])
    return state, hands


@pytest.mark.parametrize("games", [60, pytest.param(3000, marks=pytest.mark.thorough)])
def test_legal_plays_are_openspiels_over_whole_random_games(games):
    variant = load("doudizhu", without_kinds=["four_with_singles", "four_with_pairs"])
    forms, offered = kinds_of(variant.options.model_dump(mode="json")).forms, set()
    for seed in range(games):
        rng = Random(seed)
        state, hands = dealt(rng)
        game, landlord = variant.new_game(hands=hands), state.current_player()
        while not state.is_terminal():
            assert game.seat == (state.current_player() - landlord) % 3
            theirs = {
                their_action(state.action_to_string(action)): action for action in state.legal_actions()
            }
            ours = {our_action(action, forms): action for action in game.legal_actions()}
            assert (len(ours), len(theirs)) == (len(game.legal_actions()), len(state.legal_actions()))
            view = game.view()
            if view.to_beat == JOKER_BOMB:
                theirs = {move: action for move, action in theirs.items() if len(move[0]) != 4}
            assert theirs.keys() <= ours.keys(), seed
            assert all(starts_at_four_of_a_kind(move, view.hand) for move in ours.keys() - theirs.keys()), (
                seed
            )
            offered |= {action.kind for action in ours.values()}
            move = rng.choice(sorted(theirs))
            state.apply_action(theirs[move])
            game.apply(ours[move])
        assert game.is_over
        assert (game.history[-1]["scores"][0] > 0) == (state.returns()[landlord] > 0)
    assert offered == {"pass", *(play.kind for play in forms)}
