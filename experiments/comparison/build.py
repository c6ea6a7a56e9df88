"""Checks the arguments of `compare` and `sweep`, and makes their experiments."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import prod
from typing import Any

from experiments import defaults
from experiments.comparison import card_value
from experiments.comparison.distributions import DISTRIBUTIONS
from experiments.comparison.experiment import AfterTraining, Comparison
from experiments.comparison.measures import SELF_PLAY
from experiments.comparison.scorecard import scorecard_for
from experiments.comparison.vary import settings_of, values_to_try
from experiments.core.arguments import VariantLike, as_variant
from experiments.core.commands import (
    CompareArguments,
    RetrainingArguments,
    ScorecardArguments,
    SweepArguments,
)
from experiments.core.experiment import Runnable
from experiments.simulation.experiment import MetricExperiment
from experiments.simulation.precision import PrecisionExperiment, read_precision, refuse_count
from sim.errors import InputError
from sim.parsing import match_name, split_list, whole_number
from sim.players.spec import Player, distinct_players, read_lineup
from variants import Variant

MOST_VARIANTS = 100


def compare_experiment(asked: CompareArguments) -> Runnable:
    experiment = comparison(asked.variants, asked)
    return _runnable(experiment, asked, training_size(experiment.variants, asked))


def _runnable(experiment: Comparison, asked: ScorecardArguments, retraining: int | None = None) -> Runnable:
    _to_precision(experiment, asked)  # Its arguments are checked before any training.
    return AfterTraining(experiment, retraining, partial(_to_precision, asked=asked))


def players_for(variants: Sequence[Variant[Any]], given: object) -> list[Player]:
    """By default, the best player that all these games have."""
    usual = min(variants, key=lambda variant: bool(variant.networks)).default_player
    return distinct_players(read_lineup(usual if given is None else given))


def comparison(variants: Sequence[VariantLike], asked: ScorecardArguments) -> Comparison:
    if not 1 <= len(variants) <= MOST_VARIANTS:
        raise InputError(f"Give from 1 to {MOST_VARIANTS} variants to compare, not {len(variants)}.")
    compared = [as_variant(variant) for variant in variants]
    lineup = players_for(compared, asked.players)
    searching = [player.kind.is_slow for player in lineup]
    usual = defaults.SEARCH_GAMES if all(searching) else defaults.COMPARED_GAMES
    count = whole_number("The number of games", usual if asked.games is None else asked.games)
    search_games = asked.search_games
    if search_games is not None and not any(searching):
        raise InputError("A number of games for search needs search among the players.")
    if search_games is None and any(searching) and not all(searching):
        search_games = min(count, defaults.SEARCH_GAMES)
    if search_games is not None:
        search_games = whole_number("The number of games for search", search_games)
    measures = scorecard_for(compared)
    known = dict.fromkeys([*(measure.name for measure in measures), *card_value.METRICS, *DISTRIBUTIONS])
    only = list(dict.fromkeys(match_name("metric", name, known) for name in split_list(asked.metrics)))
    return Comparison(
        compared,
        lineup,
        count,
        [measure for measure in measures if measure.name in (only or known)],
        search_games,
        asked.independent,
        with_card_values=any(name in card_value.METRICS for name in only or known),
        only=only,
        distributions=[name for name in DISTRIBUTIONS if name in (only or known)],
    )


def sweep_experiment(asked: SweepArguments) -> Runnable:
    base = as_variant(asked.variant)
    vary = values_to_try(base, asked.vary)
    if not 1 <= len(vary) <= 2:
        raise InputError(f"Vary one option or two, as in ban_turns=2,4,8,16, not {len(vary)}.")
    if (count := prod(map(len, vary.values()))) > MOST_VARIANTS:
        raise InputError(f"A sweep takes at most {MOST_VARIANTS} settings, not {count}.")
    variants = [
        replace(base.with_options(**setting), changes=tuple((dict(base.changes) | setting).items()))
        for setting in settings_of(vary)
    ]
    return _runnable(replace(comparison(variants, asked), swept=base, vary=vary), asked)


def _to_precision(experiment: Comparison, asked: ScorecardArguments) -> Runnable:
    """Size the comparison for a precision of `leader_win_rate`, if one is given."""
    if asked.precision is None:
        return experiment
    refuse_count(asked.games)
    if experiment.only and "leader_win_rate" not in experiment.only:
        raise InputError("A precision is that of leader_win_rate, so that must be among the metrics.")
    sized = [
        player for player in experiment.players if not player.kind.is_slow or not experiment.search_games
    ]
    if not sized:
        raise InputError("Give a precision or a number of games for search, not both.")
    matchup = experiment.placed(SELF_PLAY)
    pilots = [
        MetricExperiment(
            "simulate", variant, [variant.play_simulation([seated], matchup.matches)], 1, matchup.unit
        )
        for place, own in enumerate(experiment.variants)
        for variant in [own.for_matches() if matchup.matches else own]
        for seated in (experiment.in_variant(player, place) for player in sized)
    ]
    return PrecisionExperiment(
        lambda units: replace(experiment, games=units * matchup.divisor),
        pilots,
        read_precision(asked.precision),
    )


def training_size(variants: Sequence[Variant[Any]], asked: RetrainingArguments) -> int | None:
    """Return the games of each training, if any is asked for. A game that cannot be learned is refused."""
    given = asked.training_games
    if not asked.retrain:
        if given is not None:
            raise InputError("A number of training games needs --retrain.")
        return None
    for variant in variants:
        variant.shipped_networks()
    usual = defaults.RETRAINING_GAMES
    return whole_number("The number of training games", usual if given is None else given)
