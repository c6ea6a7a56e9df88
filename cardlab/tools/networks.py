"""Trains the networks that `learned` plays with: `python -m cardlab.tools.networks [PRESET ...]`.

Some presets start from another's network, so with no preset named they are trained in this order.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import NamedTuple

from experiments.core.backends import read_jobs
from experiments.training.runner import save_trained
from experiments.training.trainer import Trainer
from sim.learning.files import Trained, read_trained
from variants import load


class Recipe(NamedTuple):
    games: int
    start: str | None = None  # the preset whose network it goes on from


RECIPES = {
    "guandan": Recipe(6_000_000),
    "guandan-club": Recipe(200_000, "guandan"),
    "uno-guandan": Recipe(1_200_000, "guandan"),  # Its inputs begin with Guandan's.
    "uno-guandan-plus": Recipe(300_000, "uno-guandan"),
    "gandengyan": Recipe(1_000_000),
    "gandengyan-classic": Recipe(1_000_000),
}


def _start_for(preset: str) -> Trained | None:
    earlier = RECIPES[preset].start
    if earlier is None:
        return None
    trained = read_trained(load(earlier).shipped_network)
    return replace(trained, origin=trained.origin.model_copy(update={"game": load(preset).game}))


def train_preset(preset: str) -> None:
    variant = load(preset)
    trainer = Trainer(variant, RECIPES[preset].games, list(RECIPES).index(preset) + 1, _start_for(preset))
    with ThreadPoolExecutor(read_jobs(None)) as threads:
        while trainer.done < trainer.steps:
            trainer.step(threads.map)
    save_trained(trainer.trained(), variant.shipped_network.with_stem(preset))
    print(f"Trained {preset}.")


if __name__ == "__main__":
    for name in sys.argv[1:] or RECIPES:
        train_preset(name)
