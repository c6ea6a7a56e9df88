"""Trains the networks that `learned` plays with: `python -m cardlab.tools.networks [RECIPE [GAMES]]`.

Each network has a seed and rule sets of its own. Two recipes go on from the networks of another, so they are
trained in this order. With a number of games, a recipe's shipped networks go on for so many more.
"""

from argparse import ArgumentParser
from dataclasses import replace
from importlib import resources
from pathlib import Path
from random import Random
from typing import NamedTuple

from joblib import Parallel, delayed

from experiments.paper.evidence import READINGS
from experiments.training.random_rules import random_variant
from experiments.training.runner import save_trained
from experiments.training.trainer import Trainer
from sim.learning.files import read_trained
from sim.learning.policy import NETWORKS
from variants import load

_RULE_SETS = 1201  # for each network
_AS_THEY_ARE = 0.45  # the share of them that are presets
_GAMES_A_STEP = 512


class Recipe(NamedTuple):
    games: int
    presets: dict[str, int]  # perhaps with changes, and how often each is drawn
    start: str | None = None  # the preset whose networks it goes on from


# The studies in figures/ play these. Some of them call for much other play.
_STUDIED = {f"uno-guandan {reading}": 1 for reading in READINGS} | {
    "uno-guandan ban_turns=16": 6,
    "uno-guandan yield_when=any_pass": 3,
    "uno-guandan function_cards_shown=true": 2,
    "uno-guandan-plus ban_timing=after_own_turn going_out=all_cards": 4,
}
RECIPES = {
    "guandan": Recipe(1_300_000, {"guandan": 16, "guandan-club": 1, "guandan-six": 2}),
    "gandengyan": Recipe(3_000_000, {"gandengyan": 3, "gandengyan-classic": 4}),
    "uno-guandan": Recipe(1_400_000, {"uno-guandan": 14, "uno-guandan-plus": 3, **_STUDIED}, "guandan"),
    "doudizhu": Recipe(1_000_000, {"doudizhu": 9, "doudizhu decks=2": 2, "paodekuai": 4}, "gandengyan"),
}


def _path(preset: str, number: int) -> Path:
    return Path(str(resources.files(load(preset).networks) / f"{number}.npz"))


def train_network(preset: str, number: int, more_games: int | None = None) -> None:
    games, shares, earlier = RECIPES[preset]
    if more_games:
        games, earlier = more_games, preset
    seed = 10 * list(RECIPES).index(preset) + number
    if start := read_trained(_path(earlier, number)) if earlier else None:
        start = replace(start, origin=start.origin.model_copy(update={"game": load(preset).game}))
        seed += 100 * start.origin.games
    rng = Random(seed)
    presets = rng.choices([*map(load, shares)], [*shares.values()], k=_RULE_SETS)
    variants = [each if rng.random() < _AS_THEY_ARE else random_variant(each, rng) for each in presets]
    trainer = Trainer(variants, games, seed, start, games_a_step=_GAMES_A_STEP)
    while trainer.done < trainer.steps:
        trainer.step()
    save_trained(trainer.trained(), _path(preset, number))
    print(f"Trained network {number} of {preset}.", flush=True)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("recipe", nargs="?", choices=RECIPES)
    parser.add_argument("games", nargs="?", type=int)
    given = parser.parse_args()
    for name in [given.recipe] if given.recipe else RECIPES:
        Parallel(n_jobs=-1)(delayed(train_network)(name, n + 1, given.games) for n in range(NETWORKS))
