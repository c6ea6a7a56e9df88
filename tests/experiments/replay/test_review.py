"""A review finds a known blunder, and knows only what the seat could see."""

import numpy as np
import pytest

from experiments import defaults
from experiments.replay.record import GameRecord
from experiments.replay.review import _best_other, review
from sim.analysis.schema import Rounds
from sim.players.spec import read_players
from tests.support import GAMES, random_options, sized
from variants import PASS, load
from variants.interactive.playouts import play_out

(PLANNER,) = read_players("planner")


@pytest.fixture(autouse=True)
def _planner_reviews(monkeypatch):
    monkeypatch.setattr(defaults, "PLAYER", "planner")


def recorded(variant, **position):
    record = GameRecord(variant, 1, 0, False, ["greedy"] * 4)
    record.game = variant.new_game(**position)
    record._start = record._recent = 0, record.game.copy()
    return record


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_pass_in_place_of_going_out_is_the_costliest_move(game):
    record = recorded(load(game), hands=["S9", 1, 1, 1], to_beat="D8")
    record.take(PASS)
    while not record.game.is_over:
        record.take(record.game.suggest("greedy"))
    shares = []
    worst = review(record, 0, 0, shares.append).mistakes[0]
    assert (worst.place, worst.made.action, worst.better.action.cards) == (0, PASS, ("S9",))
    assert worst.better.payoff.low > max(0, worst.made.payoff.high)
    assert (worst.cost.low > 0, sum(shares)) == (True, pytest.approx(1))


def test_a_card_with_no_effect_is_never_the_better_move():
    """After the green ban the seat is asked again, so the planner's next ban would count for it."""
    variant = load("uno-guandan")
    game = variant.new_game(hands=["S3 S4 BAN_GREEN BAN_RED", 1, 5, 5])
    assert {move.cards for move in game.legal_actions()} == {(), ("BAN_GREEN",), ("BAN_RED",)}

    class LikesGreen:
        def payoffs(self, game, moves, deals):
            return np.array([[move.cards == ("BAN_GREEN",)] for move in moves])

    assert _best_other(game, PASS, LikesGreen()).cards == ("BAN_RED",)


def test_a_move_from_before_a_take_over_is_not_held_against_the_newcomer():
    record = recorded(load("gandengyan"), hands=["S9", 1, 1, 1], to_beat="D8")
    record.take(PASS)
    record.seat_players(["person", "greedy", "greedy", "greedy"])
    record.take(record.game.suggest("greedy"))
    assert review(record, 0, 0, lambda _: None) == (0, [])


def test_going_out_is_no_mistake():
    record = recorded(load("gandengyan"), hands=["S9", 1, 1, 1], to_beat="D8")
    record.take(record.game.suggest("greedy"))
    assert review(record, 0, 0, lambda _: None) == (1, [])


@pytest.mark.parametrize(
    ("game", "own", "others"),
    [
        ("guandan", "S3 D5 S9 D9 CK", ["SA DA C4 H2", "S4 S6 C6 DQ", "JOKER_B D7 C8 HJ"]),
        ("uno-guandan", "S3 S9 D9 BAN_RED", ["SA DA H2 BAN_BLUE", "S4 S6 C6 DQ", "D7 C8 HJ REVERSE_RED"]),
        ("gandengyan", "S3 D5 S9 D9 CK", ["SA DA C4 S2 C5", "S4 S6 C6 DQ D3", "JOKER_B D7 C8 HJ HQ"]),
    ],
)
def test_playouts_do_not_depend_on_who_holds_the_hidden_cards(game, own, others):
    """A suggestion is made on the real deal, so it is asked for too. Each seed gives another stock."""
    outcomes, more = [], {"wild_rank": "10", "to_beat": "C3"} if game == "gandengyan" else {}
    for seed in range(3):
        position = load(game).new_game(seed, hands=[own, *others[seed:], *others[:seed]], **more)
        moves = position.legal_actions()
        suggested = position.suggest("planner")
        moves.sort(key=lambda move: move != suggested)
        rows = play_out(position, moves, PLANNER, range(30))
        outcomes.append(dict(zip(map(str, moves), rows.tolist(), strict=True)))
    assert outcomes[0] == outcomes[1] == outcomes[2]
    assert len(np.unique(rows[0], axis=0)) > 1


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("seed", range(sized(1, 3)))
def test_a_round_can_be_played_out_from_any_turn_under_random_rules(game, seed):
    options = random_options(game, seed) | ({"decks": 1} if game == "gandengyan" else {})
    variant, turns = load(game, **options), 0
    position, schema = variant.new_game(seed), variant.schema()
    while not position.is_over:
        rows = play_out(position, position.legal_actions()[-1:], PLANNER, range(2))[0]
        assert Rounds(rows, schema)["turns"].min() >= turns
        turns += position.view().phase == "play"
        position.apply(position.suggest("random"))
