"""The questions, as Python functions. The command line asks the same ones."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import Any, NamedTuple

from experiments import defaults, questions
from experiments.advice import situation
from experiments.comparison.experiment import Comparison
from experiments.core.backends import open_backend
from experiments.core.experiment import read_seed, run_experiment
from experiments.questions import Count, Named, Names
from experiments.result import Result
from experiments.simulation.events import asking
from experiments.simulation.experiment import MetricExperiment
from experiments.simulation.game_log import keeping, read_target
from experiments.simulation.precision import read_precision, target_of, to_precision
from sim.errors import InputError
from sim.execution.runner import Backend
from sim.parsing import split_list
from variants.base import Hand

Answer = Callable[[int, Backend], Result]  # given a seed


class Wish(NamedTuple):
    """What is wanted of a run of deals or games."""

    metrics: Names | None = None
    event: str | Sequence[str] | None = None
    given: str | Sequence[str] | None = None
    by: Names | None = None
    save_games: str | PathLike[str] | None = None

    @property
    def is_own(self) -> bool:
        """Whether it is the user's own question, in place of the built-in metrics."""
        return any(part not in (None, [], ()) for part in (self.event, self.given, self.by))

    def of(self, study: MetricExperiment) -> Answer:
        if self.is_own and self.metrics:
            raise InputError("Ask for built-in metrics or for an event of your own, not both.")
        experiment = (
            asking(study, self.event, self.given, self.by) if self.is_own else study.only(self.metrics)
        )
        if self.save_games is None:
            return partial(run_experiment, experiment)
        return partial(keeping, experiment, read_target(self.save_games))


def odds(
    variant: Named,
    deals: Count = defaults.DEALS,
    *,
    event: str | Sequence[str] | None = None,
    given: str | Sequence[str] | None = None,
    by: Names | None = None,
    save_games: str | PathLike[str] | None = None,
    metrics: Names | None = None,
    seed: int = defaults.SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    device: str = "cpu",
) -> Result:
    """What dealt hands hold, by Monte Carlo and, wherever it is practical, by counting."""
    return _answered(
        asking_odds(variant, deals, Wish(metrics, event, given, by, save_games)),
        seed,
        jobs,
        scheduler,
        device,
    )


def simulate(
    variant: Named,
    games: Count | None = None,
    *,
    matches: Count | None = None,
    precision: float | str | None = None,
    players: Any = defaults.PLAYER,
    event: str | Sequence[str] | None = None,
    given: str | Sequence[str] | None = None,
    by: Names | None = None,
    save_games: str | PathLike[str] | None = None,
    metrics: Names | None = None,
    seed: int = defaults.SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    device: str = "cpu",
) -> Result:
    """What happens in single games, or in whole matches. Two players play each deal in every seating."""
    wish = Wish(metrics, event, given, by, save_games)
    return _answered(
        asking_play(variant, games, matches, precision, players, wish), seed, jobs, scheduler, device
    )


def compare(
    *variants: Named | Sequence[Named],
    games: Count | None = None,
    precision: float | str | None = None,
    players: Names = defaults.LINEUP,
    search_games: Count | None = None,
    independent: bool = False,
    metrics: Names | None = None,
    seed: int = defaults.SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Result:
    """A scorecard of variants, given singly or in a list, with each one's differences from the first."""
    flat: list[Any] = [
        v for given in variants for v in (given if isinstance(given, list | tuple) else [given])
    ]
    experiment = questions.comparison(flat, games, players, metrics, search_games, independent)
    return _answered(asking_comparison(experiment, games, precision), seed, jobs, scheduler)


def sweep(
    variant: Named,
    vary: Mapping[str, Iterable[object] | str],
    *,
    games: Count | None = None,
    precision: float | str | None = None,
    players: Names = defaults.LINEUP,
    search_games: Count | None = None,
    independent: bool = False,
    metrics: Names | None = None,
    seed: int = defaults.SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Result:
    """The scorecard across the values of one or two options: `vary={"ban_turns": [2, 4, 8]}`."""
    experiment = questions.sweeping(variant, vary, games, players, metrics, search_games, independent)
    return _answered(asking_comparison(experiment, games, precision), seed, jobs, scheduler)


def hand(
    cards: Hand,
    variant: Named = defaults.HAND_VARIANT,
    *,
    others: Sequence[Hand | int | None] | str = (),
    games: Count | None = None,
    players: Names = defaults.PLAYER,
    seed: int = defaults.SEED,
    jobs: int | None = None,
    scheduler: str | None = None,
    **position: Any,
) -> Result:
    """A hand's plays and chances. With the other seats' hands, each move's. `docs/hands.md` has the rest."""
    return _answered(
        situation.advice(cards, variant, others, games, players, **position).give, seed, jobs, scheduler
    )


def _answered(
    answer: Answer, seed: object, jobs: object, scheduler: str | None, device: str = "cpu"
) -> Result:
    number = read_seed(seed)
    with open_backend(jobs, scheduler, device) as backend:
        return answer(number, backend)


def asking_odds(variant: Named, deals: Count, wish: Wish) -> Answer:
    return wish.of(questions.deal_study(variant, deals))


def asking_play(
    variant: Named,
    games: Count | None,
    matches: Count | None,
    precision: object,
    players: Names,
    wish: Wish,
) -> Answer:
    study = questions.play_study(variant, games, matches, players)
    if precision is None:
        return wish.of(study)
    if wish.is_own or wish.save_games is not None:
        raise InputError(
            "A precision is that of a win rate. For an event or saved games, give a number of games."
        )
    _refuse_both(games, matches)
    wanted = split_list(wish.metrics)
    shown = study.only(wanted and [*wanted, target_of(study)])
    return partial(to_precision, lambda n: replace(shown, count=n), [study], read_precision(precision))


def asking_comparison(experiment: Comparison, games: Count | None, precision: object) -> Answer:
    if precision is None:
        return partial(run_experiment, experiment)
    _refuse_both(games)
    if experiment.only and "leader_win_rate" not in experiment.only:
        raise InputError("A precision is that of leader_win_rate, so that must be among the metrics.")
    sized = [
        player for player in experiment.players if not player.kind.is_slow or not experiment.search_games
    ]
    if not sized:
        raise InputError("Give a precision or a number of games for search, not both.")
    pilots = [
        MetricExperiment("simulate", variant, [variant.play_simulation([player], False)], 1, "games")
        for variant in experiment.variants
        for player in sized
    ]
    return partial(to_precision, lambda n: replace(experiment, games=n), pilots, read_precision(precision))


def _refuse_both(*counts: object) -> None:
    if any(count is not None for count in counts):
        raise InputError("Give a precision or a number of games or matches, not both.")
