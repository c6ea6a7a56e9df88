"""The networks in plain numpy and double precision, for the tests to compare with."""

import numpy as np

from sim.engine.simulation import RowBatches
from sim.learning.inputs import INPUTS, ONE
from sim.players.spec import read_players


def dense(listed, *spans):
    values = np.zeros(INPUTS)
    for start, end in spans:
        np.add.at(values, listed[start:end, 0], listed[start:end, 1] / ONE)
    return values


def layers_of(parameters):
    return {name: np.array(parameters[name], float) for name in parameters.dtype.names}


def outputs(layers, inputs):
    first = np.maximum(inputs @ layers["first"] + layers["first_bias"], 0)
    return np.maximum(first @ layers["second"] + layers["second_bias"], 0) @ layers["last"].T


def explored(variant, games, seed=3):
    """Play as training does, and return the batches that hold the experience."""
    batches = RowBatches(
        variant.play_simulation(read_players("learned"), False), seed, range(games), recording=True
    )
    batches.learning.explores[0] = 1
    assert sum(len(rows) for rows in batches) == games
    return batches
