"""Deal odds and play statistics."""

from collections.abc import Iterable
from typing import Any

from experiments import defaults
from experiments.result import Result
from experiments.study import Study, conduct, read_jobs, read_seed
from sim.errors import InputError
from sim.players import read_players
from sim.typed import whole_number
from variants import Variant, load

Count = int | float | str
Names = str | Iterable[str]


def odds(
    variant: Variant[Any] | str,
    deals: Count = defaults.DEALS,
    *,
    metrics: Names | None = None,
    seed: int = defaults.SEED,
    jobs: int | None = None,
) -> Result:
    """What dealt hands hold, by Monte Carlo and, wherever it is practical, by counting."""
    return conduct([deal_study(variant, deals).only(metrics)], read_seed(seed), read_jobs(jobs))[0]


def simulate(
    variant: Variant[Any] | str,
    games: Count | None = None,
    *,
    matches: Count | None = None,
    players: Names = defaults.PLAYER,
    metrics: Names | None = None,
    seed: int = defaults.SEED,
    jobs: int | None = None,
) -> Result:
    """What happens in single games, or in whole matches. Two players play each deal in every seating."""
    study = play_study(variant, games, matches, players).only(metrics)
    return conduct([study], read_seed(seed), read_jobs(jobs))[0]


def deal_study(variant: Variant[Any] | str, deals: Count) -> Study:
    game = _loaded(variant)
    count = whole_number("The number of deals", deals)
    return Study("odds", game, game.deal_surveys(), count, "deals", with_exact=True)


def play_study(
    variant: Variant[Any] | str, games: Count | None, matches: Count | None, players: Names
) -> Study:
    if games is not None and matches is not None:
        raise InputError("Give a number of games or of matches, not both.")
    game = _loaded(variant)
    unit, given = (
        ("games", defaults.GAMES if games is None else games) if matches is None else ("matches", matches)
    )
    survey = game.play_survey(read_players(players), matches is not None)
    return Study("simulate", game, [survey], whole_number(f"The number of {unit}", given), unit)


def _loaded(variant: Variant[Any] | str) -> Variant[Any]:
    return variant if isinstance(variant, Variant) else load(variant)
