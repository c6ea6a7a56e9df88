"""The networks in plain numpy and double precision, for the tests to compare with."""

import numpy as np

from experiments.training.trainer import as_player
from sim.engine.simulation import RowBatches
from sim.learning.files import Trained
from sim.learning.inputs import INPUTS, ONE
from sim.learning.network import in_eighths


def dense(listed, *spans):
    values = np.zeros(INPUTS)
    for start, end in spans:
        np.add.at(values, listed[start:end, 0], listed[start:end, 1] / ONE)
    return values


def layers_of(parameters, rule_inputs=()):
    """Return the layers, with these rules' rows added to the first bias."""
    layers = {name: np.array(parameters[name], float) for name in parameters.dtype.names}
    return layers | {"first_bias": layers["first_bias"] + in_eighths(rule_inputs) / ONE @ layers["rules"]}


def layers_in(batches, name="policy"):
    simulation = batches.simulation
    return layers_of(simulation.players[0].networks[0].model[name], simulation.rule_inputs)


def outputs(layers, inputs):
    first = np.maximum(inputs @ layers["first"] + layers["first_bias"], 0)
    last = np.maximum(first @ layers["second"] + layers["second_bias"], 0) if "second" in layers else first
    return last @ layers["last"].T


def unscreened(trained):
    """Return a copy whose screen drops nothing."""
    copy = Trained(trained.origin, trained.parameters.copy())
    copy.model["screen"]["last"] = 0
    return copy


def explored(variant, games, seed=3):
    """Play with one network as training does, and return the batches that hold the experience."""
    player = as_player("first", variant.shipped_networks()[0])
    batches = RowBatches(variant.play_simulation([player], False), seed, range(games), recording=True)
    batches.learning.explores[0] = 1
    assert sum(len(rows) for rows in batches) == games
    return batches
