"""The training loop: play a batch of rounds, follow the gradient, and repeat.

A batch is a fixed number of shards, whose gradients are added in order, so threads do not change the result.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from experiments.training.optimizer import Floats, Soap
from sim.compiled.records import aligned_array, blank, dtype_of, width_of
from sim.engine.simulation import RowBatches, Simulation
from sim.learning.experience import MOST_ROUNDS, Counts
from sim.learning.files import PARAMETERS, Origin, Trained
from sim.learning.gradients import Model, Objective, Scratch, add_gradients
from sim.learning.network import LARGEST_WEIGHT, Network, quantize
from sim.parsing import MAX_COUNT, MAX_SEED
from sim.players.kinds import KINDS
from sim.players.spec import Player
from variants import Variant

_SHARDS = 16  # in a batch
_MATCH_SHARDS = 4  # These play the first rounds of matches, where there are tribute and other levels.
_RATES = {"policy": 0.01, "critic": 0.006}  # for a short training; a long one takes smaller steps
_SHORT = 1000  # steps
_CRITIC_FIRST = 20  # steps in which only a new critic learns
_WEIGHT_DECAY = 0.005
_FOR_WINNING = 0.6  # The rest of the reward for an average result goes by its size.
_MOST_REWARD = 3.0
_DECAY = 0.93
_ENTROPY = 0.006
_ROW_BLOCK = 32


def as_player(trained: Trained, name: str) -> Player:
    return Player(name, KINDS["learned"], trained=trained)


def _untrained(seed: int) -> Floats:
    """Return networks whose outputs are zero, and that ignore every input until they have met it."""
    rng, parameters = np.random.default_rng(seed), np.zeros(PARAMETERS, np.float32)
    for network in parameters.view(dtype_of(Model))[0]:
        network["first_bias"] = rng.normal(0.2, 0.2, network["first_bias"].shape)
        network["second"] = rng.normal(0, 0.15, network["second"].shape)
    return parameters


def _model() -> tuple[Any, Floats]:
    """Return a blank `Model`, and the same memory as a flat array."""
    models = aligned_array(Model, 1)
    return models[0], models.view(np.ndarray).view(np.float32)


class _Shard:
    """Plays a few rounds with the learner in slot 0, and finds their gradient."""

    def __init__(self, simulation: Simulation, seed: int) -> None:
        unreached = range(MAX_COUNT, MAX_SEED)  # No run has so many games.
        self._batches = RowBatches(
            simulation, seed, unreached, integers=MOST_ROUNDS * width_of(simulation.row)
        )
        learning = self._batches.learning
        learning.explores[0] = 1
        self._networks = learning.networks
        self._experience: Any = learning.experience
        self._first_job = self._batches.job_memory.copy()
        self._play = self._batches.bound_kernel()
        self._gradient, self.gradient = _model()

    def play(self, network: Network, first: int) -> None:
        self._networks[0], self._experience["counts"] = network, (0,) * width_of(Counts)
        self._batches.job_memory[:] = self._first_job
        self._batches.job.unit += first
        self._batches.rows.fill(0)
        self._play()
        self._batches.check()

    @property
    def payoffs(self) -> NDArray[np.int64]:
        return np.array(self._experience["rounds"]["payoffs"][:, : self._batches.job.seats])

    def aim_for(self, objective: Objective, model: Model) -> None:
        scratch = aligned_array(Scratch, 1)[0]
        self._add_gradients = add_gradients.bound(model, self._gradient, self._experience, objective, scratch)

    def learn(self, network: Network, first: int) -> None:
        self.play(network, first)
        self.gradient.fill(0)
        self._add_gradients()


class Trainer:
    """Trains a network for a variant, one step at a time.

    Args:
        variant: The rules to learn.
        games: The number of rounds to play, which is rounded up to whole steps.
        seed: It settles the deals, the exploring and the first weights.
        start: The network to go on from. Without one, the learner starts by following the planner's scores.
        against: A compiled player for the other side. Without one, the learner plays every seat.
    """

    games_a_step = _SHARDS * MOST_ROUNDS

    def __init__(
        self,
        variant: Variant[Any],
        games: int,
        seed: int,
        start: Trained | None = None,
        against: Player | None = None,
    ) -> None:
        self.steps, self.done = -(-games // self.games_a_step), 0
        self._variant, self._seed, self._against = variant, seed, against
        self._is_new = start is None
        self._start = start or Trained(self._origin(0), _untrained(seed))
        self._model, self._parameters = _model()
        self._parameters[:] = self._start.parameters
        self._network = blank(Network)
        self._optimizers: dict[str, Soap] = {}
        self._libraries = ThreadpoolController()
        players = [as_player(self._start, "The first network"), *([against] if against else [])]
        self._rounds = replace(variant.play_simulation(players, False), trains=True)
        self._matches = replace(variant.for_matches().play_simulation(players, True), trains=True)

    @property
    def is_compiled(self) -> bool:
        return self._rounds.is_compiled and add_gradients.is_compiled

    def trained(self) -> Trained:
        """Return a copy of the network as it stands."""
        return Trained(
            self._origin(self._start.origin.games + self.done * self.games_a_step), self._parameters.copy()
        )

    def state(self) -> dict[str, NDArray[Any]]:
        """Return all that `restore` needs, to go on as if training had never stopped."""
        state: dict[str, NDArray[Any]] = {"done": np.array(self.done), "parameters": self._parameters.copy()}
        for layer, optimizer in self._optimizers.items():
            state |= {f"{layer}:{name}": array.copy() for name, array in vars(optimizer).items()}
        return state

    def restore(self, state: Mapping[str, NDArray[Any]]) -> None:
        self.done, self._parameters[:] = int(state["done"]), state["parameters"]
        layers: dict[str, dict[str, Any]] = {}
        for key in state:
            if ":" in key:
                layer, name = key.split(":")
                layers.setdefault(layer, {})[name] = np.array(state[key])
        self._optimizers = {layer: Soap(**arrays) for layer, arrays in layers.items()}

    def step(self, each: Callable[..., Iterable[object]] = map) -> None:
        """Play one batch and learn from it. `each` may be the `map` of a pool of threads."""
        shards = self._shards
        quantize(self._model["policy"], self._network)
        firsts = range(self.done * self.games_a_step, (self.done + 1) * self.games_a_step, MOST_ROUNDS)
        list(each(lambda shard, first: shard.learn(self._network, first), shards, firsts))
        total = shards[0].gradient
        for shard in shards[1:]:
            total += shard.gradient
        gradient = total.view(dtype_of(Model))[0]
        with self._libraries.limit(limits=1):  # Their own threads would change the rounding.
            list(each(lambda network: self._update(network, gradient[network]), _RATES))
        self.done += 1

    def _origin(self, games: int) -> Origin:
        against = self._against.name if self._against else None
        return Origin(
            game=self._variant.game, rules=self._variant.spec, games=games, seed=self._seed, against=against
        )

    @cached_property
    def _shards(self) -> list[_Shard]:
        """The rewards are scaled by the payoffs of a batch that the first network plays."""
        shards = [
            _Shard(self._matches if n < _MATCH_SHARDS else self._rounds, self._seed) for n in range(_SHARDS)
        ]
        quantize(self._start.model["policy"], self._network)
        for number, shard in enumerate(shards):
            shard.play(self._network, number * MOST_ROUNDS)
        usual = max(1.0, float(np.sqrt(np.mean([shard.payoffs.astype(float) ** 2 for shard in shards]))))
        seats = len(self._variant.sides())
        objective = Objective(seats, _FOR_WINNING, (1 - _FOR_WINNING) / usual, _MOST_REWARD, _DECAY, _ENTROPY)
        for shard in shards:
            shard.aim_for(objective, self._model)
        return shards

    def _rate(self, network: str) -> float:
        """The rate falls in a straight line to nothing. A trained network takes smaller steps at first."""
        length = self.steps + self._start.origin.games / self.games_a_step
        left = min(1.0, 1.25 * (1 - self.done / self.steps))
        rate = _RATES[network] * min(1.0, (_SHORT / length) ** 0.3) * left
        if not self._is_new:
            return float(rate * min(1.0, (self.done + 1) / _CRITIC_FIRST))
        return 0.0 if network == "policy" and self.done < min(_CRITIC_FIRST, self.steps // 4) else float(rate)

    def _update(self, network: str, gradient: Any) -> None:
        rate = self._rate(network)
        for layer in gradient.dtype.names if rate else ():
            slopes, weights, key = gradient[layer], self._model[network][layer], f"{network}.{layer}"
            # A game leaves the last inputs unused, and the optimizer's cost grows fast with their number.
            rows = int(np.flatnonzero(slopes.any(axis=1)).max(initial=0)) + 1
            if key not in self._optimizers or len(self._optimizers[key].mean) < rows:
                self._optimizers[key] = Soap.fresh(*slopes[: -(-rows // _ROW_BLOCK) * _ROW_BLOCK].shape)
            step = self._optimizers[key].step(slopes[: len(self._optimizers[key].mean)])
            weights *= 1 - rate * _WEIGHT_DECAY
            weights[: len(step)] -= rate * step
            np.clip(weights, -LARGEST_WEIGHT, LARGEST_WEIGHT, out=weights)
