"""Trains the networks that `learned` plays with: `python -m cardlab.tools.networks [GAME ...]`.

Each network has a seed and rule sets of its own, and starts from nothing. Only UNO-Guandan's go on from
Guandan's of the same number, whose inputs they begin with, so the games are trained in this order.
"""

import sys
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
    start: str | None = None  # the game whose networks it goes on from


# `reproduce` plays these as they are. Some of them call for much other play.
_STUDIED = {f"uno-guandan {reading}": 1 for reading in READINGS} | {
    "uno-guandan ban_turns=16": 6,
    "uno-guandan yield_when=any_pass": 3,
    "uno-guandan function_cards_shown=true": 2,
}
RECIPES = {
    "guandan": Recipe(1_300_000, {"guandan": 16, "guandan-club": 1, "guandan-six": 1}),
    "gandengyan": Recipe(
        1_500_000, {"gandengyan": 3, "gandengyan-classic": 4, "doudizhu": 1, "paodekuai": 1}
    ),
    "uno-guandan": Recipe(500_000, {"uno-guandan": 14, "uno-guandan-plus": 3, **_STUDIED}, "guandan"),
}


def _path(game: str, number: int) -> Path:
    return Path(str(resources.files(load(game).networks) / f"{number}.npz"))


def train_network(game: str, number: int) -> None:
    (games, shares, earlier), seed = RECIPES[game], 10 * list(RECIPES).index(game) + number
    rng = Random(seed)
    presets = rng.choices([*map(load, shares)], [*shares.values()], k=_RULE_SETS)
    variants = [each if rng.random() < _AS_THEY_ARE else random_variant(each, rng) for each in presets]
    if start := read_trained(_path(earlier, number)) if earlier else None:
        start = replace(start, origin=start.origin.model_copy(update={"game": game}))
    trainer = Trainer(variants, games, seed, start, games_a_step=_GAMES_A_STEP)
    while trainer.done < trainer.steps:
        trainer.step()
    save_trained(trainer.trained(), _path(game, number))
    print(f"Trained network {number} of {game}.", flush=True)


if __name__ == "__main__":
    for name in sys.argv[1:] or RECIPES:
        Parallel(n_jobs=-1)(delayed(train_network)(name, number + 1) for number in range(NETWORKS))
