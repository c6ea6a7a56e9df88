"""The measures that aims and requirements may name: the scorecard's, and the means and shares of play."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from experiments.comparison import card_value
from experiments.comparison.measures import IN_MATCHES, SELF_PLAY, Measure, OfMetric
from experiments.comparison.scorecard import scorecard_for
from sim.analysis.schema import Column, Schema, stored
from sim.players.spec import read_players
from sim.stats.intervals import Estimate
from sim.stats.metrics import Metric
from sim.stats.moments import Means
from variants import Variant

_WORTH = "card_worth"


@dataclass(frozen=True, kw_only=True)
class PlayFigure(OfMetric):
    """One figure of a metric of `simulate`: its mean, one member of a family, or one outcome's share."""

    def columns(self, schema: Schema) -> Sequence[Column]:
        metric = {metric.name: metric for metric in schema.metrics}[self.name]
        if self.key not in _keys(metric):
            raise KeyError(self.key)
        if not metric.histogram or self.key in metric.ratios:
            return [stored(f"row[{at}]", at) for at in metric.ratios[self.key]]
        ((at, per),), value = metric.histogram.sources, metric.histogram.keys.index(self.key)
        is_value = Column(f"row[{at}] {value}", lambda r: (r.rows[:, at] == value) * r.rows[:, per])
        return [is_value, stored(f"row[{per}]", per)]


@dataclass(frozen=True, kw_only=True)
class Distance(Measure):
    """How far another measure is from zero, on either side."""

    of: Measure

    def columns(self, schema: Schema) -> Sequence[Column]:
        return self.of.columns(schema)

    def figures(self, mean: Means, schema: Schema, units: int) -> Sequence[complex]:
        return [side * figure for figure in self.of.figures(mean, schema, units) for side in (1, -1)]

    def in_matches(self) -> Self:
        return replace(super().in_matches(), of=self.of.in_matches())

    def bounded(self, found: Estimate) -> Estimate:
        return Estimate(found.value, max(0.0, found.low), found.high)


@dataclass(frozen=True)
class CardWorth(Measure):
    """What one more of the cards that its key names is worth: see `card_value`."""

    def columns(self, schema: Schema) -> Sequence[Column]:
        if self.key not in schema.valued:
            raise KeyError(self.key)
        features = card_value.features(schema, self.matchup.matches)
        return [Column(str(pair), read, is_watched=True) for pair, read in features.items()]

    def figures(self, mean: Means, schema: Schema, units: int) -> Sequence[complex]:
        def of_pair(pair: object) -> complex:
            return mean(str(pair))

        if not card_value.has_enough_games(of_pair, units, schema):
            return []
        return [worth for key, worth in card_value.worths(of_pair, schema).items() if key == self.key]


def _keys(metric: Metric) -> Sequence[str | None]:
    return metric.histogram.keys if metric.histogram and metric.form == "categories" else list(metric.ratios)


def _typed_name(measure: Measure) -> str:
    """A key becomes part of the name, as in `finish_1_2`, unless it is the one that `compare` judges by."""
    if measure.key is None or measure.phrases:
        return measure.name
    return re.sub(r"\W+", "_", f"{measure.name}_{measure.key}").rstrip("_")


def measures_of(variant: Variant[Any]) -> dict[str, Measure]:
    """Return each measure that a variant has, by the name that users type."""
    schema = variant.schema()
    in_games = {m.name for m in variant.play_simulation(read_players(variant.default_player), False).metrics}
    found = {_typed_name(m): m for m in scorecard_for([variant]) if m.applies_to(schema)}
    worths = (CardWorth(_WORTH, *card_value.METRICS[_WORTH], key=key, scale="gap") for key in schema.valued)
    found |= {_typed_name(worth): worth for worth in worths}
    for metric in schema.metrics:
        matchup = SELF_PLAY if metric.name in in_games else IN_MATCHES
        for key in _keys(metric):
            figure = PlayFigure(metric.name, metric.title, "", key=key, scale=metric.scale, matchup=matchup)
            found.setdefault(_typed_name(figure), figure)
    return found


def distance_of(measure: Measure) -> Measure:
    """Return a measure's absolute value. One that cannot be negative is returned as it is."""
    if measure.scale in ("share", "count") or type(measure).bounded is not Measure.bounded:
        return measure
    return Distance(**{field.name: getattr(measure, field.name) for field in fields(Measure)}, of=measure)
