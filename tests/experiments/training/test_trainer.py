"""The training loop gives the same network however it is run."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from experiments.training.trainer import Trainer
from sim.learning.network import in_eighths
from variants import load

pytestmark = pytest.mark.slow


def finished(trainer, each=map):
    while trainer.done < trainer.steps:
        trainer.step(each)
    return trainer.trained().digest


@pytest.mark.parametrize("game", ["guandan", "gandengyan"])
def test_threads_and_stops_change_nothing_but_the_seed_does(game):
    rule_sets = [load(game), load(game, hand_size=8)]
    whole, threaded, stopped, resumed, other = (Trainer(rule_sets, 1000, seed) for seed in (1, 1, 1, 1, 2))
    for _ in range(3):
        stopped.step()
    resumed.restore(stopped.state())
    with ThreadPoolExecutor(3) as threads:
        assert finished(whole) == finished(threaded, threads.map) == finished(resumed) != finished(other)


def test_a_training_on_several_rule_sets_learns_only_the_inputs_of_their_changes():
    rule_sets = [load("gandengyan"), load("gandengyan", seats=2)]
    trainer = Trainer(rule_sets, 2000, 1)
    finished(trainer)
    trained = trainer.trained()
    assert trained.origin.rules is None
    for network in ("policy", "critic"):
        assert list(trained.model[network]["rules"].any(axis=1)) == list(
            in_eighths(rule_sets[1].rule_inputs()) != 0
        )
