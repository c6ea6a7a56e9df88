"""The PettingZoo environment."""

import numpy as np
import pytest
from pettingzoo.test import api_test, render_test, seed_test

from experiments import env
from experiments.environment import CardEnv
from tests.support import GAMES, REFEREES, by_seating, transcript
from variants import IllegalMove, InputError, load
from variants.interactive.actions import attached_to
from variants.registry import presets


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably")
@pytest.mark.parametrize("name", presets())
def test_pettingzoos_own_tests(name):
    api_test(env(name), num_cycles=150)
    seed_test(lambda: env(name, {1: "random"}), num_cycles=5)
    render_test(lambda render_mode: env(name, render_mode=render_mode))


def make(game, play):
    """Choose a move's parts. Those that were forced are already among the chosen."""
    parts = [f"{play.kind} {play.rank}".strip(), *attached_to(play, game.variant.function_cards)]
    parts += [*([f"demand {play.demand}"] if play.demand else []), "done", *play.cards, "done"]
    parts += [play.palette[0], f"paint {play.palette[1]}"] if play.palette else []
    game.step(game.action_names.index(parts[0]))
    while chosen := int(game.last()[0]["observation"][game.layout["chosen"]].sum()):
        game.step(game.action_names.index(parts[chosen]))


@pytest.mark.parametrize("name", GAMES)
def test_any_play_can_be_chosen_and_the_rewards_are_the_referees(name):
    game, rng, variant = env(name, {1: "greedy"}), np.random.default_rng(1), load(name)
    game.reset(seed=3)
    twin, rewards = variant.new_game(3), {}
    for agent in game.agent_iter():
        while twin.seat == 1:
            twin.apply(twin.suggest("greedy"))
        _, rewards[agent], is_over, _, _ = game.last()
        assert (is_over, game.view(agent).history) == (twin.is_over, twin.view(int(agent[-1])).history)
        if is_over:
            game.step(None)
        else:
            actions = twin.view().all_actions()
            make(game, play := actions[rng.integers(len(actions))])
            twin.apply(play)
    (judged,) = REFEREES[name].check(twin.history, variant.options.model_dump(mode="json"), False)
    levels = {"1-2": 3, "1-3": 2, "1-4": 1}.get(judged.get("finish"))
    payoffs = twin.result.get("scores") or [levels * (-1) ** (seat + judged["winner"]) for seat in range(4)]
    assert rewards == {f"player_{seat}": payoffs[seat] for seat in (0, 2, 3)}


def test_a_reset_without_a_seed_deals_the_runs_next_game():
    game = env("guandan")
    game.reset(seed=9)
    game.reset()
    hand = by_seating(transcript(load("guandan"), "greedy", 1, 9))[0][0]["hands"][2]
    cards = game.action_names[game.action_names.index("S2") :]
    counts = game.observe("player_2")["observation"][game.layout["hand"]]
    assert list(counts) == [hand.count(card) for card in cards[:54]]
    assert not game.observe("player_2")["action_mask"].any()
    for action in (game.action_names.index("pass"), -1, 10**6, None):
        with pytest.raises(IllegalMove, match="not in the mask"):
            game.step(action)


def test_an_observation_does_not_show_who_holds_a_ban():
    variant = load("uno-guandan")
    others = ["S3 S4", "D5 BAN_RED", "C6 C7"]
    games = [variant.new_game(hands=["SK SA", *hands]) for hands in (others, others[1:] + others[:1])]
    assert games[0].seat != games[1].seat
    first, second = (CardEnv(variant, {}, None)._blocks(game.view(0), []) for game in games)
    assert first == second


@pytest.mark.parametrize(
    ("players", "said"),
    [
        ("greedy", "by seat"),
        ({4: "greedy"}, "from 0 to 3"),
        (dict.fromkeys(range(4), "greedy"), "at least one seat"),
    ],
)
def test_wrong_players_are_refused(players, said):
    with pytest.raises(InputError, match=said):
        env("guandan", players)
