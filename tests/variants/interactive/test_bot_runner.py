"""What a bot can ask of its view, and what it is told when a game starts and ends."""

import copy
import gc
import weakref

import pytest

from sim.errors import GameError
from tests.support import GAMES, by_seating, random_options, short_matches, transcript
from variants import InputError, load


class Follower:
    def __init__(self, player):
        self.player = player

    def choose(self, view):
        view.suggest("random")
        return view.suggest(self.player)


@pytest.mark.slow
@pytest.mark.parametrize("name", GAMES)
@pytest.mark.parametrize("player", ["greedy", "planner:20%", "search:2"])
def test_a_bot_that_follows_suggestions_plays_that_players_games(name, player):
    for variant in (load(name), load(name, **random_options(name, 2))):
        followed, scripted = (transcript(variant, [one, "greedy"], 3) for one in (Follower(player), player))
        assert by_seating(followed) == by_seating(scripted)


@pytest.mark.parametrize("name", ["guandan", "uno-guandan ban_timing=after_own_turn", "gandengyan-classic"])
def test_a_suggestion_does_not_depend_on_hidden_cards(name):
    """The seed is the same, and so are the adviser's random numbers. Only the other hands change places."""
    variant = load(name)
    for seed in range(5):
        dealt = variant.new_game(seed)
        own, a, b, c = sorted((dealt.view(seat).hand for seat in range(4)), key=len, reverse=True)
        views = [variant.new_game(seed, hands=[own, *others]).view(0) for others in ([a, b, c], [b, c, a])]
        for player in ("random", "greedy", "planner", "search:8"):
            assert views[0].suggest(player) == views[1].suggest(player)


def test_only_the_view_of_an_open_decision_can_ask_the_game():
    game = load("guandan").new_game(hands=["S3 S9", 5, 5, 5])
    view, stepper = game.view(), weakref.ref(game._stepper)
    closed = [game.view(1), copy.deepcopy(view), view]
    assert game.copy().view().suggest() == view.suggest() == game.suggest()
    game.apply("S3")
    for each in closed:
        for ask in (each.suggest, lambda each=each: each.card_choices("S9")):
            with pytest.raises(InputError, match="seat that is to decide"):
                ask()
    del game
    gc.collect()
    assert (stepper(), view.hand) == (None, ("S3", "S9"))


@pytest.mark.parametrize("name", GAMES)
def test_a_bot_is_told_when_each_game_of_a_match_starts_and_ends(name):
    calls = {seat: [] for seat in range(4)}

    class Listener:
        def start_game(self, view):
            self.seat = view.seat
            calls[self.seat].append(("start", view.round_number))

        def choose(self, view):
            assert (calls[view.seat][-1], view.seat) == (("start", view.round_number), self.seat)
            assert view.history is not view.history
            return view.suggest("greedy")

        def end_game(self, history):
            calls[self.seat].append(history)

    rounds = []
    for event in transcript(short_matches(name), [Listener], 0, matches=True)[1:]:
        if event["event"] == "deal":
            rounds.append([])
        elif event["event"] != "draw":
            rounds[-1].append(event)
    assert len(rounds) > 1
    assert rounds[-1][-1]["event"] == "match_result"
    expected = [call for number, events in enumerate(rounds) for call in (("start", number), events)]
    assert list(calls.values()) == [expected] * 4


@pytest.mark.parametrize("method", ["start_game", "end_game"])
def test_an_error_at_the_start_or_the_end_names_the_game(method):
    bot = type("Faulty", (), {"choose": lambda _, view: view.legal_actions[0], method: lambda *_: 1 / 0})
    with pytest.raises(GameError, match=r"At seed 1, game 4, Faulty in seat \d raised ZeroDivisionError"):
        transcript(load("guandan"), [bot], 4)


@pytest.mark.parametrize("name", GAMES)
def test_a_bot_sees_each_turn_as_a_game_played_by_steps_shows_it(name):
    def seen(view):
        return view.hand, view.to_beat, view.sizes, view.out, view.history

    shown = []

    class Watcher(Follower):
        def after_turn(self, view):
            assert (view.to_move, view.legal_actions) == (None, [])
            shown.extend([seen(view)] * (view.seat == 0))

    variant = load(name)
    watched = by_seating(transcript(variant, [Watcher("greedy"), "greedy"], 2))[0]
    game, expected = variant.new_game(game=2), []
    while not game.is_over:
        is_turn = game.view().phase == "play"
        game.apply(game.suggest("greedy"))
        expected += [seen(game.view(0))] * is_turn
    assert watched == game.history
    assert shown[: len(expected)] == expected
    assert list(expected[-1][3]) == game.result.get("order", [game.result["winner"]])
