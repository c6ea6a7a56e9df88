"""The training loop: play a batch of rounds, follow the gradient, and repeat.

A batch is a fixed number of shards, whose gradients are added in order, so threads do not change the result.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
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
from sim.learning.inputs import ONE
from sim.learning.network import LARGEST_WEIGHT, SCREENED, Network, in_eighths, quantize, show_rules
from sim.parsing import MAX_COUNT, MAX_SEED
from sim.players.kinds import KINDS
from sim.players.spec import Player
from variants import Variant

_SHARDS = 8  # in a batch
_MATCHES_EVERY = 4  # shards. They play the first rounds of matches, with their tribute and other levels.
_RATES = {
    "policy": 0.01,
    "critic": 0.006,
    "screen": 0.03,
}  # for a short training; a long one takes smaller steps
_SHORT = 1000  # steps
_CRITIC_FIRST = 20  # steps in which only a new critic learns
_WEIGHT_DECAY = 0.005
_DECAY = 0.93
_ENTROPY = 0.006
_Prepared = tuple[RowBatches, NDArray[Any], Callable[[], int], Callable[[], int]]


def as_player(name: str, *networks: Trained) -> Player:
    return Player(name, KINDS["learned"], networks=networks)


def _untrained(seed: int) -> Floats:
    """Return networks whose outputs are zero, and that ignore every input until they have met it."""
    rng, parameters = np.random.default_rng(seed), np.zeros(PARAMETERS, np.float32)
    for name in ("policy", "critic"):
        network = parameters.view(dtype_of(Model))[0][name]
        network["first_bias"] = rng.normal(0.2, 0.2, network["first_bias"].shape)
        network["second"] = rng.normal(0, 0.15, network["second"].shape)
    return parameters


def _model() -> tuple[Any, Floats]:
    """Return a blank `Model`, and the same memory as a flat array."""
    models = aligned_array(Model, 1)
    return models[0], models.view(np.ndarray).view(np.float32)


class _Shard:
    """Plays a few rounds with the learner in slot 0, and finds their gradient."""

    def __init__(self, simulations: Sequence[Simulation], seed: int, model: Any) -> None:
        self._simulations, self._seed, self._model = simulations, seed, model
        self._learning = RowBatches(simulations[0], seed, range(0)).learning
        self._learning.networks[0] = self._learning.explores[0] = 1
        self._experience: Any = self._learning.experience
        self._policies: Any = self._learning.slots[0].policies
        self._gradient, self.gradient = _model()
        self._scratch = aligned_array(Scratch, 1)[0]
        self._prepared: dict[int, _Prepared] = {}  # for the last simulation only

    def _prepare(self, number: int) -> _Prepared:
        simulation, unreached = self._simulations[number], range(MAX_COUNT, MAX_SEED)  # No run gets so far.
        integers = MOST_ROUNDS * width_of(simulation.row)
        batches = RowBatches(simulation, self._seed, unreached, integers=integers, learning=self._learning)
        self._learning.usual_payoff = simulation.usual_payoff
        objective = Objective(int(batches.job.seats), _DECAY, _ENTROPY)
        add = add_gradients.bound(self._model, self._gradient, self._experience, objective, self._scratch)
        return batches, batches.job_memory.copy(), batches.bound_kernel(), add

    def learn(self, number: int, network: Network, games: range) -> None:
        """Play these games of the simulation of this number."""
        self._prepared = {number: self._prepared.get(number) or self._prepare(number)}
        batches, first_job, play, add = self._prepared[number]
        rule_inputs, names = batches.simulation.rule_inputs, self._model.dtype.names
        shown = in_eighths(rule_inputs).astype(np.float32) / ONE
        self._policies[0] = network
        show_rules(self._model["policy"], self._policies[0], rule_inputs)
        for name in names:
            self._scratch[name] = self._model[name]["first_bias"] + shown @ self._model[name]["rules"]
        self.gradient.fill(0)
        for first in games[::MOST_ROUNDS]:
            self._experience["counts"] = (0,) * width_of(Counts)
            batches.job_memory[:] = first_job
            batches.job.unit += first
            batches.rows.fill(0)
            play()
            batches.check()
            add()
        for name in names:
            self._gradient[name]["rules"] = np.outer(shown, self._gradient[name]["first_bias"])


class Trainer:
    """Trains a network, one step at a time.

    Args:
        variants: The rules to learn, all of one game. They take turns.
        games: The number of rounds to play, which is rounded up to whole steps.
        seed: It settles the deals, the exploring and the first weights.
        start: The network to go on from. Without one, the learner starts by following the planner's scores.
        against: A compiled player for the other side. Without one, the learner plays every seat.
        games_a_step: A multiple of 128.
    """

    def __init__(
        self,
        variants: Sequence[Variant[Any]],
        games: int,
        seed: int,
        start: Trained | None = None,
        against: Player | None = None,
        games_a_step: int = 256,
    ) -> None:
        self.steps, self.done, self.games_a_step = -(-games // games_a_step), 0, games_a_step
        self._variants, self._seed, self._against = variants, seed, against
        self._is_new = start is None
        self._start = start or Trained(self._origin(0), _untrained(seed))
        self._model, self._parameters = _model()
        self._parameters[:] = self._start.parameters
        self._network = blank(Network)
        self._optimizers: dict[str, Soap] = {}
        self._libraries = ThreadpoolController()
        simulation = lru_cache(maxsize=None)(self._simulation)
        in_turn = variants if len(variants) > 1 else [*variants] * _MATCHES_EVERY
        self._simulations = [simulation(each, n % _MATCHES_EVERY == 0) for n, each in enumerate(in_turn)]

    def _simulation(self, variant: Variant[Any], matches: bool) -> Simulation:
        """The learner is seated without a network, since each step gives it another."""
        players = [as_player("The first network", self._start), *filter(None, [self._against])]
        simulation = (variant.for_matches() if matches else variant).play_simulation(players, matches)
        learner, *others = simulation.players
        return replace(simulation, players=[replace(learner, networks=()), *others], metrics=(), trains=True)

    @property
    def is_compiled(self) -> bool:
        return self._simulations[0].is_compiled and add_gradients.is_compiled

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
        shards, share = self._shards, self.games_a_step // _SHARDS
        quantize(self._model["policy"], self._network)
        if not (screen := self._model["screen"])["last"].any():  # Blank, it could never begin to learn.
            screen["first_bias"], screen["last"] = np.linspace(0.05, 0.4, SCREENED), [1, -1] * (SCREENED // 2)

        def learn(shard: _Shard, turn: int) -> None:
            shard.learn(turn % len(self._simulations), self._network, range(turn * share, (turn + 1) * share))

        with self._libraries.limit(limits=1):  # Their own threads would change the rounding.
            list(each(learn, shards, range(self.done * _SHARDS, (self.done + 1) * _SHARDS)))
            total = shards[0].gradient
            for shard in shards[1:]:
                total += shard.gradient
            gradient = total.view(dtype_of(Model))[0]
            list(each(lambda network: self._update(network, gradient[network]), _RATES))
        self.done += 1

    def _origin(self, games: int) -> Origin:
        (first, *others), against = self._variants, self._against.name if self._against else None
        rules = None if others else first.spec
        return Origin(game=first.game, rules=rules, games=games, seed=self._seed, against=against)

    @cached_property
    def _shards(self) -> list[_Shard]:
        return [_Shard(self._simulations, self._seed, self._model) for _ in range(_SHARDS)]

    def _rate(self, network: str) -> float:
        """The rate falls in a straight line to nothing. A screen, or a trained network, starts slowly."""
        length = self.steps + self._start.origin.games / self.games_a_step
        left = min(1.0, 1.25 * (1 - self.done / self.steps))
        rate = _RATES[network] * min(1.0, (_SHORT / length) ** 0.3) * left
        if network == "screen" or not self._is_new:
            return float(rate * min(1.0, (self.done + 1) / _CRITIC_FIRST))
        return 0.0 if network == "policy" and self.done < min(_CRITIC_FIRST, self.steps // 4) else float(rate)

    def _update(self, network: str, gradient: Any) -> None:
        rate = self._rate(network)
        for layer in gradient.dtype.names if rate else ():
            if layer == "rules" and len(self._variants) == 1:  # The bias can learn all that they could.
                continue
            slopes, weights, key = gradient[layer], self._model[network][layer], f"{network}.{layer}"
            if key not in self._optimizers:
                self._optimizers[key] = Soap.fresh(slopes.shape[1])
            step, rows = self._optimizers[key].step(slopes), self._optimizers[key].rows
            moved = weights[rows] * (1 - rate * _WEIGHT_DECAY) - rate * step
            weights[rows] = moved.clip(-LARGEST_WEIGHT, LARGEST_WEIGHT)
