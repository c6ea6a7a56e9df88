"""Checks the arguments of `compare` and `sweep`, and makes their experiments."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice, product
from math import prod
from typing import Any

from experiments import defaults
from experiments.comparison import card_value
from experiments.comparison.distributions import DISTRIBUTIONS
from experiments.comparison.experiment import AfterTraining, Comparison
from experiments.comparison.measures import SELF_PLAY
from experiments.comparison.scorecard import scorecard_for
from experiments.core.arguments import VariantLike, as_variant
from experiments.core.commands import (
    CompareArguments,
    RetrainingArguments,
    ScorecardArguments,
    SweepArguments,
    Vary,
)
from experiments.core.experiment import Runnable
from experiments.simulation.experiment import MetricExperiment
from experiments.simulation.precision import PrecisionExperiment, read_precision, refuse_count
from sim.errors import InputError
from sim.parsing import match_name, split_list, tidy, whole_number
from sim.players.spec import Player, distinct_players, read_lineup
from variants import Variant
from variants.options import option_text, read_changes
from variants.values import Numbers, Values

MOST_VARIANTS = 100
_MOST_VALUES = 2_000


def compare_experiment(asked: CompareArguments) -> Runnable:
    experiment = comparison(asked.variants, asked)
    return _runnable(experiment, asked, training_size(experiment.variants, asked))


def _runnable(experiment: Comparison, asked: ScorecardArguments, retraining: int | None = None) -> Runnable:
    _to_precision(experiment, asked)  # Its arguments are checked before any training.
    return AfterTraining(experiment, retraining, partial(_to_precision, asked=asked))


def players_for(variants: Sequence[Variant[Any]], given: object) -> list[Player]:
    """By default, the best player that all these games have."""
    usual = defaults.PLAYER if all(variant.networks for variant in variants) else defaults.SCRIPTED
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
        search_games,
        asked.independent,
        [measure for measure in measures if measure.name in (only or known)],
        any(name in card_value.METRICS for name in only or known),
        only,
        distributions=[name for name in DISTRIBUTIONS if name in (only or known)],
    )


def sweep_experiment(asked: SweepArguments) -> Runnable:
    base = as_variant(asked.variant)
    vary = values_to_try(base, asked.vary)
    if not 1 <= len(vary) <= 2:
        raise InputError(f"Vary one option or two, as in ban_turns=2,4,8,16, not {len(vary)}.")
    if (count := prod(map(len, vary.values()))) > MOST_VARIANTS:
        raise InputError(f"A sweep takes at most {MOST_VARIANTS} settings, not {count}.")
    settings = [dict(zip(vary, setting, strict=True)) for setting in product(*vary.values())]
    variants = [
        replace(base.with_options(**s), changes=tuple((dict(base.changes) | s).items())) for s in settings
    ]
    return _runnable(replace(comparison(variants, asked), swept=base, vary=vary), asked)


def values_to_try(variant: Variant[Any], vary: Vary) -> dict[str, list[str]]:
    """Return the values of each option that is varied, as they are typed."""
    found: dict[str, list[str]] = {}
    for option, given in _typed_options(vary):
        name, values = _values_of(variant, option, given)
        if found.setdefault(name, values) is not values:
            raise InputError(f"Option {name} is varied twice.")
    return found


def _typed_options(vary: Vary) -> Iterator[tuple[str, Iterable[object] | str | None]]:
    if isinstance(vary, Mapping):
        yield from vary.items()
        return
    for text in [vary] if isinstance(vary, str) else vary:
        if "=" in tidy(text):
            yield from read_changes([text], may_repeat=False).items()
        else:
            yield from ((name, None) for name in split_list(text))


def _values_of(
    variant: Variant[Any], option: str, given: Iterable[object] | str | None
) -> tuple[str, list[str]]:
    """Return an option's name, and the values to try as they are typed. None is all that it allows."""
    name = variant.options.option_named(option)
    if name.endswith(".title"):
        raise InputError(f"Option {name} does not change the game, so it cannot be varied.")
    values = variant.options.values(name)
    if given is None:
        given = list(islice(values.every(), _MOST_VALUES + 1))
        if len(given) > _MOST_VALUES:
            raise _too_many(name, values)
    if isinstance(given, str):
        # Semicolons, slashes or brackets part values that are lists themselves.
        text, in_lists = tidy(given), r"\[\s*\]|[^;/\[\]()]*\w[^;/\[\]()]*"
        if "." in name:
            is_of_lists = ";" in text or len(re.findall(in_lists, text)) > 1
        elif isinstance(values, Numbers):
            is_of_lists = True
        else:  # As in none,tube,plate, each name may be a list of its own.
            is_list = isinstance(getattr(variant.options, name), tuple)
            is_of_lists = is_list and re.search(r"[;/\[(]", text) is not None
        words = re.findall(in_lists if is_of_lists else r"[^\s,;、\[\]()]+", text)
        given = [value for word in words for value in _spanned(name, values, word)]
    typed = given if isinstance(given, Iterable) else [given]
    texts = dict.fromkeys(option_text(values.read(name, value)) for value in typed)
    if len(texts) < 2:
        raise InputError(f"Give option {name} at least two different values. It may be {values.allowed()}.")
    return name, list(texts)


def _too_many(name: str, values: Values) -> InputError:
    return InputError(
        f"Option {name} allows too many values to try all. Give some: it may be {values.allowed()}."
    )


def _spanned(name: str, values: Values, word: str) -> Iterable[object]:
    """A word such as 4-7 is each number from 4 to 7, unless the option takes it as one value."""
    if not (span := re.fullmatch(r"(\d{1,9})(?:[-–~]|\.\.)(\d{1,9})", word)):
        return [word]
    with suppress(InputError):
        values.read(name, word)
        return [word]
    first, last = sorted(map(int, span.groups()))
    if last - first >= _MOST_VALUES:
        raise _too_many(name, values)
    return range(first, last + 1)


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
