"""The questions, as Python functions. The command line asks the same ones."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from experiments import defaults, questions
from experiments.comparison import Comparison
from experiments.inquiry import conduct, read_jobs, read_seed
from experiments.precision import read_precision, target_of, to_precision
from experiments.questions import Count, Named, Names
from experiments.result import Result
from sim import minds
from sim.errors import InputError
from sim.runner import Crew
from sim.typed import listed

Answer = Callable[[int, Crew], Result]  # given a seed


def odds(
    variant: Named,
    deals: Count = defaults.DEALS,
    *,
    metrics: Names | None = None,
    seed: int = defaults.SEED,
    jobs: int | None = None,
) -> Result:
    """What dealt hands hold, by Monte Carlo and, wherever it is practical, by counting."""
    return _answered(asking_odds(variant, deals, metrics), seed, jobs)


def simulate(
    variant: Named,
    games: Count | None = None,
    *,
    matches: Count | None = None,
    precision: float | str | None = None,
    players: Names = defaults.PLAYER,
    metrics: Names | None = None,
    seed: int = defaults.SEED,
    jobs: int | None = None,
) -> Result:
    """What happens in single games, or in whole matches. Two players play each deal in every seating."""
    return _answered(asking_play(variant, games, matches, precision, players, metrics), seed, jobs)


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
) -> Result:
    """A scorecard of variants, given singly or in a list, with each one's differences from the first."""
    flat: list[Any] = [
        v for given in variants for v in (given if isinstance(given, list | tuple) else [given])
    ]
    inquiry = questions.comparison(flat, games, players, metrics, search_games, independent)
    return _answered(asking_comparison(inquiry, games, precision), seed, jobs)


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
) -> Result:
    """The scorecard across the values of one or two options: `vary={"ban_turns": [2, 4, 8]}`."""
    inquiry = questions.sweeping(variant, vary, games, players, metrics, search_games, independent)
    return _answered(asking_comparison(inquiry, games, precision), seed, jobs)


def _answered(answer: Answer, seed: object, jobs: object) -> Result:
    return answer(read_seed(seed), Crew(read_jobs(jobs)))


def asking_odds(variant: Named, deals: Count, metrics: Names | None) -> Answer:
    return partial(conduct, questions.deal_study(variant, deals).only(metrics))


def asking_play(
    variant: Named,
    games: Count | None,
    matches: Count | None,
    precision: object,
    players: Names,
    metrics: Names | None,
) -> Answer:
    study = questions.play_study(variant, games, matches, players)
    if precision is None:
        return partial(conduct, study.only(metrics))
    _refuse_both(games, matches)
    wanted = listed(metrics)
    shown = study.only(wanted and [*wanted, target_of(study)])
    return partial(to_precision, lambda n: replace(shown, count=n), [study], read_precision(precision))


def asking_comparison(inquiry: Comparison, games: Count | None, precision: object) -> Answer:
    if precision is None:
        return partial(conduct, inquiry)
    _refuse_both(games)
    if inquiry.only and "leader_win_rate" not in inquiry.only:
        raise InputError("A precision is that of leader_win_rate, so that must be among the metrics.")
    sized = [player for player in inquiry.players if player.level != minds.SEARCH or not inquiry.search_games]
    if not sized:
        raise InputError("Give a precision or a number of games for search, not both.")
    pilots = [
        questions.play_study(v, 1, None, player.recipe or (player.bot.given if player.bot else player.name))
        for v in inquiry.variants
        for player in sized
    ]
    return partial(to_precision, lambda n: replace(inquiry, games=n), pilots, read_precision(precision))


def _refuse_both(*counts: object) -> None:
    if any(count is not None for count in counts):
        raise InputError("Give a precision or a number of games or matches, not both.")
