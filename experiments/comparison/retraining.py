"""`compare --retrain`: trains a player for each variant, and then compares with those players too."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from experiments.comparison.experiment import Comparison
from experiments.core.estimates import Estimates
from experiments.core.experiment import Experiment
from experiments.training.runner import retrained
from sim.execution.runner import Backend


def with_retrained(comparison: Comparison, games: int, seed: int, backend: Backend) -> Comparison:
    """Add the player `retrained`. In each variant it is `learned` after so many games of those rules."""
    players = [retrained(variant, games, seed, backend) for variant in comparison.variants]
    return replace(
        comparison, players=[*comparison.players, players[0]], retrained=players, training_games=games
    )


@dataclass(frozen=True)
class Retraining:
    comparison: Comparison
    games: int  # of training, for each variant
    sized: Callable[[Comparison], Experiment]  # which applies any precision

    def run(self, seed: int, backend: Backend) -> Estimates:
        return self.sized(with_retrained(self.comparison, self.games, seed, backend)).run(seed, backend)
