"""The training loop gives the same network however it is run."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from experiments.training.trainer import Trainer
from variants import load

pytestmark = pytest.mark.slow


def finished(trainer, each=map):
    while trainer.done < trainer.steps:
        trainer.step(each)
    return trainer.trained().digest


@pytest.mark.parametrize("game", ["guandan", "gandengyan"])
def test_threads_and_stops_change_nothing_but_the_seed_does(game):
    whole, threaded, stopped, resumed, other = (Trainer(load(game), 1000, seed) for seed in (1, 1, 1, 1, 2))
    for _ in range(3):
        stopped.step()
    resumed.restore(stopped.state())
    with ThreadPoolExecutor(3) as threads:
        assert finished(whole) == finished(threaded, threads.map) == finished(resumed) != finished(other)
