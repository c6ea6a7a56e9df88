"""Compiled code has lists of fixed lengths. None of them can fill up, or else filling it stops the run."""

from string import ascii_lowercase

import numpy as np
import pytest

from sim.cards import ONE_DECK, Cards
from sim.cards.notation import card_name
from sim.cards.plays import MAX_SHAPES, NO_SHAPE, Shapes
from sim.compiled.records import blank
from sim.engine.history import MAX_EVENTS, MAX_TURNS
from sim.engine.simulation import RowBatches
from sim.errors import InputError
from sim.players.decision import MAX_ACTIONS
from sim.players.spec import read_players
from tests.referees.uno_guandan.function_cards import PAPER_ROWS
from tests.support import random_cards
from variants import load
from variants.gandengyan.rules import legal as gandengyan
from variants.gandengyan.rules.plays import BOTH_JOKERS
from variants.gandengyan.rules.round import wild_cards
from variants.guandan.rules import legal as guandan
from variants.guandan.rules.params import round_rules
from variants.guandan.rules.plays import holding_of
from variants.uno_guandan.card_checks import MOST_DIFFERENT_CARDS

ALL_CARDS = Cards(0, ONE_DECK)
LONG_HANDS = "gandengyan hand_size=8 dealer_extra=1 pair_runs=true bombs=true"
NO_PAPER_CARDS = {name: {"copies": 0} for name in PAPER_ROWS}


def heaviest(rows, **options):
    """UNO-Guandan with as many different cards as are allowed, and their names."""
    names = [f"card_{letter}" for letter in ascii_lowercase[: len(rows)]]
    cards = {name: {"timing": "with_play", "copies": 2} | row for name, row in zip(names, rows, strict=True)}
    variant = load("uno-guandan", cards=NO_PAPER_CARDS | cards, **options)
    assert len(variant.function_cards.deck()) == MOST_DIFFERENT_CARDS
    return variant, [f"{name}_RED".upper() for name in names]


def slots_used(candidates):
    """A slot that was ever written has a kind, a size or a detail."""
    slots = np.ascontiguousarray(candidates.slots).view(np.int64).reshape(len(candidates.slots), -1)
    return int(slots.any(axis=1).sum()), len(slots)


def test_even_all_the_cards_form_fewer_shapes_than_there_is_room_for():
    shapes = blank(Shapes)
    long_runs = {name: {"ranks": [2, 13]} for name in ("straight", "tube", "plate")}
    crowded = load("guandan-six", kinds=long_runs | {"quads": {"each": 4, "ranks": [2, 9]}})
    rules = round_rules(0, crowded.options.guandan_rules())
    guandan.list_shapes(shapes, holding_of(Cards(ONE_DECK, ONE_DECK), rules.wild), NO_SHAPE, rules)
    assert 550 < shapes.length <= MAX_SHAPES
    with pytest.raises(InputError, match="too many lengths"):
        crowded.with_options(kinds={"plane": {"each": 3, "ranks": [2, 6], "singles": 1}})
    every_kind = load(LONG_HANDS, decks=2, ace_two_three=True, pair_of_twos=True, wild_as_two=True)
    gandengyan.list_shapes(shapes, ALL_CARDS, BOTH_JOKERS, NO_SHAPE, every_kind.options.game_rules())
    assert 200 < shapes.length <= MAX_SHAPES
    rows = {f"run_{each}": {"each": each, "ranks": [2, 9]} for each in (3, 4)}
    longest = every_kind.with_options(long_bombs=True, kinds=rows).options.game_rules()
    gandengyan.list_shapes(shapes, ALL_CARDS, wild_cards(5), NO_SHAPE, longest)
    assert 400 < shapes.length <= MAX_SHAPES


@pytest.mark.slow
def test_a_hand_with_too_many_ways_is_refused_and_never_cut_short():
    rows = {"wide": {"each": 1, "ranks": [2, 5], "singles": 2}}
    variant = load("gandengyan-classic", kinds=rows, decks=2)
    hand = [card_name(card) for card in variant.deck()]
    with pytest.raises(InputError, match=r"kinds\.wide\.ranks"):
        variant.legal_plays(hand)
    with pytest.raises(InputError, match=r"kinds\.wide\.ranks"):
        variant.new_game(hands=[hand, 5, 5, 5])
    assert variant.hands.fewest_split(hand, variant.hands.wilds()) is None


@pytest.mark.slow
def test_the_longest_hands_come_near_no_limit():
    variant = load(
        "doudizhu", decks=2, seats=2, hand_size=50, wilds="jokers_and_turned_rank", long_bombs=True
    )
    for players in ("learned,random", "planner,greedy"):
        batches = RowBatches(
            variant.play_simulation(read_players(players), False), 1, range(2), recording=True
        )
        for _ in batches:
            assert batches.workspace.history.length < MAX_EVENTS // 2
        used, room = slots_used(batches.workspace.seat_states[0].planner.candidates)
        assert 100 < used < room


def test_gandengyans_learned_player_weighs_every_play_of_a_long_hand():
    variant, hand = load(LONG_HANDS, draw="everyone", decks=2), "S3 D3 S4 D4 S5 D5 S6 S7 S8 S9 SJ 大王 小王"
    game = variant.new_game(hands=[hand, 8, 8, 8], wild_rank="K")
    game._stepper.advice(variant.prepared(read_players("learned")[0]))
    used, room = slots_used(game._stepper.batches.workspace.seat_states[0].planner.candidates)
    assert 48 < len(game.legal_actions()) <= used < room


def test_every_attachment_of_the_heaviest_hand_is_listed():
    demanding = {"demand": True, "colours": ["red"]}
    variant, names = heaviest([demanding | {"paint": True}] * 12 + [demanding] * 12, demand="carrier_suit")
    attachments = {(play.attached, play.demand) for play in variant.legal_plays(["S3", "H3", "D3", *names])}
    assert len({cards for cards, _ in attachments}) == 13 * 13
    assert len(attachments) * MAX_SHAPES <= MAX_ACTIONS


def test_the_heaviest_hand_leaves_room_among_the_candidates():
    variant, names = heaviest([{"demand": True, "colours": ["red"]}] * 24, demand="carrier_suit")
    game = variant.new_game(hands=[["S3", "H4", "D5", "C6", "S7", *names[:22]], 9, 9, 9])
    most = 0
    for player in ("planner", "learned"):
        game._stepper.advice(variant.prepared(read_players(player)[0]))
        used, room = slots_used(game._stepper.batches.workspace.seat_states[0].planner.candidates)
        most = max(most, used)
    assert 22 < most < room


@pytest.mark.parametrize("seed", range(0, 24, 8))
def test_full_tables_of_random_cards_come_near_no_limit(seed):
    variant = load("uno-guandan", cards=random_cards(seed), going_out="all_cards", seats=6, decks=3)
    batches = RowBatches(
        variant.play_simulation(read_players("learned,random"), False), seed, range(30), recording=True
    )
    for _ in batches:
        assert batches.workspace.state.table.turns < MAX_TURNS // 2
        assert batches.workspace.history.length < MAX_EVENTS // 2
    for seat in batches.workspace.seat_states:
        used, room = slots_used(seat.planner.candidates)
        assert 0 < used < room * 2 // 3
