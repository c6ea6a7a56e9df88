"""The planner's arrangement of a hand is made of legal plays, and is the one that it plays by."""

from collections import Counter

import pytest

from sim.cards import counts_of, distinct, size_of, within
from sim.cards.notation import base_cards as as_pile
from sim.cards.notation import read_cards
from tests.referees.cards import base_cards
from tests.support import GAMES, played_out, shapes, sized, varied
from variants import load
from variants.gandengyan.players.evaluation import count_plays
from variants.registry import presets

TWO_DECKS = ["gandengyan decks=2 hand_size=8", "gandengyan-classic decks=2 hand_size=8"]


def described(plays):
    return sorted((play.kind, play.rank, play.size) for play in plays)


@pytest.mark.slow
@pytest.mark.parametrize(
    "variant",
    [
        *map(load, [*presets(), "gandengyan hand_size=8 pair_runs=true", "guandan level=9", *TWO_DECKS]),
        *(varied(game, seed) for game in GAMES for seed in range(sized(4, 20))),
    ],
    ids=lambda variant: variant.preset,
)
def test_every_base_card_is_in_one_legal_play(variant):
    for number in range(sized(4, 25)):
        game = variant.new_game(game=number)
        for seat in range(len(variant.sides())):
            view, plays = game.view(seat), game.arrangement(seat)
            assert Counter(card for play in plays for card in play.cards) == Counter(base_cards(view.hand))
            for play in plays:
                if play.kind == "spare_wilds":
                    assert set(play.cards) <= set(view.wilds)
                else:
                    assert shapes([play]) <= shapes(variant.hands.plays_made_of(play.cards, view.wilds)), play


def test_guandans_planner_counts_as_many_plays_when_it_leads():
    for number in range(100):
        game = load("guandan").new_game(game=number)
        plays = game.arrangement()
        game.apply(game.suggest("planner"))
        assert len(plays) == game._stepper.batches.workspace.seat_states[0].planner.plays


@pytest.mark.slow
@pytest.mark.parametrize("name", ["gandengyan hand_size=8", "gandengyan-classic hand_size=8", *TWO_DECKS])
def test_gandengyans_planner_counts_as_many_plays(name):
    variant = load(name)
    for number in range(sized(80, 200)):
        game = variant.new_game(game=number)
        loose = [play for play in game.arrangement() if "bomb" not in play.kind]
        cards = as_pile(read_cards([card for play in loose for card in play.cards]))
        wild = distinct(as_pile(read_cards(game.view().wilds)))
        counts, wilds = counts_of(within(cards, ~wild)), size_of(within(cards, wild))
        needed = count_plays(counts, wilds, variant.options.game_rules())
        assert sum(play.kind != "spare_wilds" for play in loose) == needed


@pytest.mark.parametrize("name", ["guandan", "uno-guandan"])
def test_a_bomb_is_kept_where_breaking_it_would_save_a_play(name):
    game = load(name).new_game(hands=["S3 H3 D3 S7 H7 D7 SK HK DK CK"])
    assert described(game.arrangement(0)) == [("bomb", "K", 4), ("triple", "3", 3), ("triple", "7", 3)]


def test_asking_changes_nothing():
    game, twin = (load("guandan").new_game(4) for _ in range(2))
    while not game.is_over:
        game.arrangement(game.seat ^ 1)
        game.apply(game.suggest("planner"))
    assert game.history == played_out(twin, "planner")
