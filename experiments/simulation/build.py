"""Checks the arguments of `odds` and `simulate`, and makes their experiments."""

from collections.abc import Sequence
from dataclasses import replace

from experiments import defaults
from experiments.core.arguments import Count, Expressions, Names, VariantLike, as_variant
from experiments.core.backends import is_on_gpu
from experiments.core.commands import EventArguments, OddsArguments, SimulateArguments
from experiments.core.experiment import Runnable
from experiments.simulation.events import EventExperiment, columns_of
from experiments.simulation.experiment import MetricExperiment
from experiments.simulation.game_log import SavingExperiment, read_target
from experiments.simulation.precision import PrecisionExperiment, read_precision, refuse_count, target_of
from experiments.simulation.ratings import RATING, Pairs, RatingExperiment, pairings
from sim.analysis.query import Counted, Expression, Query, read_expression
from sim.analysis.tables import Columns, find_column
from sim.errors import InputError
from sim.parsing import match_name, split_list, whole_number
from sim.players.lineup import read_seated
from sim.players.spec import Player, distinct_players, read_lineup

_PER: dict[str, Counted] = {"game": "round", "round": "round", "match": "match", "turn": "turn"}


def deal_experiment(variant: VariantLike, deals: Count) -> MetricExperiment:
    game = as_variant(variant)
    count = whole_number("The number of deals", deals)
    return MetricExperiment("odds", game, game.odds.simulations, count, "deals", with_exact=True)


def play_experiment(
    variant: VariantLike,
    games: Count | None,
    matches: Count | None = None,
    players: Names | Sequence[Player] | None = None,
    lineup: Names | None = None,
) -> MetricExperiment:
    if games is not None and matches is not None:
        raise InputError("Give a number of games or of matches, not both.")
    game = as_variant(variant)
    unit, given = ("games", games) if matches is None else ("matches", matches)
    seated = read_seated(players, lineup, len(game.sides()), game.default_player)
    simulation = game.play_simulation(seated, matches is not None)
    count = whole_number(f"The number of {unit}", defaults.GAMES if given is None else given)
    return MetricExperiment("simulate", game, [simulation], count, unit, has_lineup=lineup is not None)


def odds_experiment(asked: OddsArguments) -> Runnable:
    return _measuring(deal_experiment(asked.variant, asked.deals), asked)


def _rating_experiment(asked: SimulateArguments, given: Sequence[Player]) -> RatingExperiment:
    if len(players := distinct_players(given)) < len(given):
        raise InputError("Name each player once to rate them. For a player in each seat, give a lineup.")
    others = asked.precision, asked.save_games, asked.per
    if _has_event(asked) or is_on_gpu(asked) or any(part is not None for part in others):
        raise InputError(
            "Three or more players are rated. "
            "For an event, a precision, saved games or a GPU, give one or two."
        )
    base = play_experiment(asked.variant, asked.games, asked.matches, players[:2], asked.lineup)
    pairs = Pairs.of(pairings(base.variant, players, base.unit == "matches"))
    known = [RATING, *(metric.name for metric in pairs.pairs[0].metrics)]
    only = [match_name("metric", name, known) for name in split_list(asked.metrics)]
    return RatingExperiment(base.variant, players, [(pairs, base.count)], base.unit, only)


def simulate_experiment(asked: SimulateArguments) -> Runnable:
    if asked.players is not None:
        asked = replace(asked, players=read_lineup(asked.players))
        if len(asked.players) > 2:
            return _rating_experiment(asked, asked.players)
    base = play_experiment(asked.variant, asked.games, asked.matches, asked.players, asked.lineup)
    per = None if asked.per is None else _PER[match_name("unit", asked.per, _PER)]
    if per == "match" and base.unit != "matches":
        raise InputError("A run per match needs a number of matches, as in --matches 2k.")
    if per == "turn":
        if not base.variant.schema().turn_columns:
            raise InputError(f"{base.variant.name} has no columns for turns.")
        if asked.metrics or asked.precision is not None:
            raise InputError(
                "A run per turn takes events, conditions and columns, but no metric or precision."
            )
        asked = asked if asked.event or asked.by else replace(asked, by="action")
    return _measuring(base, asked, per) if asked.precision is None else _to_precision(base, asked)


def _has_event(asked: EventArguments) -> bool:
    return any(part not in (None, [], ()) for part in (asked.event, asked.given, asked.by))


def _to_precision(base: MetricExperiment, asked: SimulateArguments) -> Runnable:
    refuse_count(asked.games, asked.matches)
    if _has_event(asked) or asked.save_games is not None:
        raise InputError(
            "A precision is that of a win rate. For an event or saved games, give a number of games."
        )
    names = split_list(asked.metrics)
    shown = base.only(names and [*names, target_of(base)])
    return PrecisionExperiment(lambda n: replace(shown, count=n), [base], read_precision(asked.precision))


def _measuring(base: MetricExperiment, asked: EventArguments, per: Counted | None = None) -> Runnable:
    """Return the experiment that measures what was asked for, on the deals or games of `base`."""
    if _has_event(asked) and asked.metrics:
        raise InputError("Ask for built-in metrics or for an event of your own, not both.")
    experiment = _event_experiment(base, asked, per) if _has_event(asked) else base.only(asked.metrics)
    if asked.save_games is None:
        return experiment
    return SavingExperiment(experiment, read_target(asked.save_games), per_match=per == "match")


def _read_each(what: str, texts: Expressions | None, columns: Columns) -> list[Expression]:
    listed = [] if texts is None else texts if isinstance(texts, list | tuple) else [texts]
    return [read_expression(what, text, columns) for text in listed]


def _all_of(conditions: Sequence[Expression], columns: Columns) -> Expression | None:
    if len(conditions) > 1:
        return read_expression("condition", " AND ".join(f"({each.text})" for each in conditions), columns)
    return conditions[0] if conditions else None


def _event_experiment(base: MetricExperiment, asked: EventArguments, per: Counted | None) -> EventExperiment:
    columns = columns_of(base.variant, base.simulations[0], per == "turn")
    events = _read_each("event", asked.event, columns)
    breakdown = list(dict.fromkeys(find_column(name, columns) for name in split_list(asked.by)))
    if not events and not breakdown:
        raise InputError("A condition needs an event to give the chance of, or a column to break down by.")
    condition = _all_of(_read_each("condition", asked.given, columns), columns)
    query = Query(columns, events, condition, breakdown)
    if per == "match" and (of_rounds := [name for name in query.names if not columns.named[name].of_match]):
        raise InputError(
            f"The column '{of_rounds[0]}' is about one round, so a run per match cannot use it. Leave out "
            "--per match: every round also has the columns of its match."
        )
    is_usual = per == "round" and query.counted == ["round"]
    return EventExperiment(base, query if is_usual else replace(query, per=per))
