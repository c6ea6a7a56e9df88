"""Variants side by side. Each is measured on the same game numbers, and set against the first."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, NamedTuple

from experiments.comparison import card_value
from experiments.comparison.differences import DIFFERENCE, difference_row, has_same_deals, incomparable
from experiments.comparison.distributions import DISTRIBUTION, DISTRIBUTIONS
from experiments.comparison.measures import (
    SELF_PLAY,
    ChangedRules,
    Matchup,
    Measure,
    changed_rules,
    even_share,
    has_landlord,
)
from experiments.core.estimates import Basis, Estimates, ResultRow, Run, if_any, stamp, with_verdicts
from experiments.core.experiment import (
    Experiment,
    Runnable,
    bot_digests,
    command_line,
    describe_trained,
    describe_variant,
    vary_flags,
)
from experiments.core.marks import N_
from experiments.core.networks import over_networks
from experiments.simulation.card_use import CARDS_USED, understated
from experiments.training.adapting import RETRAINED, mastered, retrained
from sim.analysis.paired import FIRST, THIS, Arm, PairedRun
from sim.analysis.schema import ONE, Schema
from sim.execution.runner import Backend, Task
from sim.parsing import MAX_SEED
from sim.players.spec import Player, specs
from sim.stats.inference import judge
from sim.stats.totals import TaskTotals
from variants import Variant
from variants.options import option_text

# The key of a measure that is taken in matches, where it is taken in single games too.
ALSO_IN_MATCHES = N_("in_matches")


def lacking_name(metric: str, key: str | None) -> str:
    """Name a figure that a variant lacks. A row of cards gets a prefix, as it may be named like a metric."""
    if metric == CARDS_USED:
        return f"{metric}_{key}"
    return metric if key in (None, ALSO_IN_MATCHES) else str(key)


class Condition(NamedTuple):
    """One player in one matchup, played in every variant that allows it."""

    matchup: Matchup
    player: Player
    places: Sequence[int]  # of those variants
    run: PairedRun


@dataclass(frozen=True)
class Comparison(Experiment):
    """Each rule is measured where it acts: in matches, if the variants differ in a rule of matches.

    If they also differ in a rule of single games, each measure that has no key is taken in both.
    """

    variants: Sequence[Variant[Any]]
    players: Sequence[Player]
    games: int
    measures: Sequence[Measure]
    search_games: int | None = None  # for search, in place of `games`
    independent: bool = False  # whether each variant gets its own seed
    with_card_values: bool = False
    only: Sequence[str] = ()  # the metrics that were asked for by name
    # Of a sweep: what was changed, and the values of each option, whose product the variants are.
    swept: Variant[Any] | None = None
    vary: Mapping[str, Sequence[str]] = field(default_factory=dict)
    distributions: Sequence[str] = ()  # names in `DISTRIBUTIONS`
    adapted: Mapping[str, Sequence[Player]] = field(default_factory=dict)  # by name, a player in each variant
    training_games: int | None = None  # With these, the last player is the retrained one.

    @cached_property
    def names(self) -> list[str]:
        names = [variant.name for variant in self.variants]
        return [
            f"{name} ({place + 1})" if name in names[:place] else name for place, name in enumerate(names)
        ]

    @cached_property
    def _schemas(self) -> list[Schema]:
        return [variant.schema() for variant in self.variants]

    @cached_property
    def _incomparable(self) -> list[list[str]]:
        return [incomparable(variant, self.variants[0]) for variant in self.variants]

    @cached_property
    def _changed(self) -> ChangedRules:
        return changed_rules(self.variants)

    def _suits_matches(self, matchup: Matchup) -> bool:
        """Against a landlord, two players can take each other's side only in single games."""
        return not (matchup.against and any(map(has_landlord, self._schemas)))

    def placed(self, matchup: Matchup) -> Matchup:
        """Return the matchup that is played for one of the scorecard."""
        is_moved = self._changed.of_matches and (matchup.matches or not self._changed.of_single_games)
        return matchup.in_matches() if is_moved and self._suits_matches(matchup) else matchup

    @cached_property
    def _scorecard(self) -> list[Measure]:
        measures = [replace(measure, matchup=self.placed(measure.matchup)) for measure in self.measures]
        left = [m for m in measures if self._changed.of_matches and not (m.matchup.matches or m.key)]
        again = (replace(m.in_matches(), key=ALSO_IN_MATCHES) for m in left if self._suits_matches(m.matchup))
        return [*measures, *again]

    def _measures(self, matchup: Matchup, place: int) -> list[Measure]:
        return [m for m in self._scorecard if m.matchup == matchup and m.applies_to(self._schemas[place])]

    def in_variant(self, player: Player, place: int) -> Player:
        return self.adapted[player.name][place] if player.name in self.adapted else player

    def _arm(self, matchup: Matchup, player: Player, place: int) -> Arm | None:
        variant, schema, measures = self.variants[place], self._schemas[place], self._measures(matchup, place)
        if not (players := matchup.players(self.in_variant(player, place), variant)):
            return None
        with_card_values = self.with_card_values and matchup == self.placed(SELF_PLAY)
        names = (name for name in self.distributions if self.placed(DISTRIBUTIONS[name].matchup) == matchup)
        kept = [name.removesuffix(DISTRIBUTION) for name in names]
        simulation = matchup.simulation(players, variant, kept)
        if not (measures or with_card_values or simulation.metrics):
            return None
        # An arm needs at least one feature.
        columns = [column for measure in measures for column in measure.columns(schema)] or [ONE]
        return Arm(
            simulation,
            schema,
            {column.name: column.read for column in columns},
            {name: derive for measure in measures for name, derive in measure.derived(schema).items()},
            card_value.features(schema, matchup.matches) if with_card_values else {},
            list(schema.valued) if with_card_values else [],
            place if self.independent else 0,
            simulation.metrics,
        )

    @cached_property
    def _conditions(self) -> list[Condition]:
        conditions = []
        matchups = [
            self.placed(SELF_PLAY),
            *(measure.matchup for measure in self._scorecard),
            *(self.placed(DISTRIBUTIONS[name].matchup) for name in self.distributions),
        ]
        for player in self.players:
            for matchup in dict.fromkeys(matchups):
                arms = {i: p for i in range(len(self.variants)) if (p := self._arm(matchup, player, i))}
                if arms:
                    conditions.append(Condition(matchup, player, list(arms), PairedRun(list(arms.values()))))
        return conditions

    def tasks(self, seed: int) -> list[Task]:
        def games(player: Player) -> int:
            return self.search_games if self.search_games and player.kind.is_slow else self.games

        return [
            Task(s.run, s.matchup.units(games(s.player)), f"{s.player.name}, {s.matchup.name}")
            for s in self._conditions
        ]

    def summarize(self, seed: int, totals: Sequence[TaskTotals]) -> Estimates:
        run, rows = self.record(seed), []
        for condition, done in zip(self._conditions, totals, strict=True):
            for number in range(len(condition.places)):
                rows += over_networks(partial(self._rows, condition, number), done)
        order = {name + end: i for i, name in enumerate(run["metrics"]) for end in ("", DIFFERENCE)}
        rows = sorted((row for row in rows if row.metric in order), key=lambda row: order[row.metric])
        by_variant = ([row for row in rows if row.variant == name] for name in self.names)
        run |= understated(zip(self.variants, by_variant, strict=True))
        return Estimates(run | if_any(match_rules=self._changed.of_matches), with_verdicts(rows))

    @cached_property
    def _varied(self) -> dict[str, list[Any]]:
        """Each varied option's value in each variant. They have one type, so that a column can hold them."""
        columns: dict[str, list[Any]] = {}
        for name in self.vary:
            values = [variant.options.settings()[name] for variant in self.variants]
            if len(set(map(type, values))) > 1:
                columns[name] = list(map(option_text, values))
            else:
                columns[name] = [str(list(value)) if isinstance(value, tuple) else value for value in values]
        return columns

    def _has_difference(self, measure: Measure, place: int) -> bool:
        is_alike = measure.name not in self._incomparable[place] and measure.applies_to(self._schemas[0])
        return bool(measure.phrases) and is_alike

    def _rows(self, condition: Condition, number: int, done: TaskTotals) -> Iterator[ResultRow]:
        place, moments = condition.places[number], condition.run.shared(number, done)
        schema, arm = self._schemas[place], condition.run.arms[number]
        players = ",".join(player.name for player in arm.simulation.players)
        sample = Basis(self.names[place], done.units, condition.matchup.unit, players)
        setting = {name: values[place] for name, values in self._varied.items()}
        for measure in self._measures(condition.matchup, place):
            if not (own := measure.estimated(moments, THIS, schema)):
                continue
            yield (ours := sample.row(measure.name, measure.key, own, measure.scale).adding(**setting))
            if not (place and condition.places[0] == 0 and self._has_difference(measure, place)):
                continue
            if first := measure.linearised(moments, FIRST, self._schemas[0]):
                theirs = replace(ours, variant=self.names[0], estimate=max(each.value for each in first))
                test = judge(moments, measure.linearised(moments, THIS, schema), first)
                is_same = condition.run.plays_the_same(number, done)
                yield difference_row(
                    ours, theirs, test, is_same and measure.is_equal(moments, THIS, FIRST, schema)
                )
        for kept in arm.metrics:
            for key, found, trials in condition.run.tally_of(number, done).figures(kept):
                if key is not None:
                    yield sample.row(kept.name + DISTRIBUTION, key, found, "share", trials).adding(**setting)
        if arm.private:
            moments, cards = condition.run.private(number, done), self.variants[place].function_cards
            for metric, key, found in card_value.estimates(moments, schema, cards):
                yield sample.row(metric, key, found, "gap").adding(**setting)

    def _about(self, place: int) -> dict[str, Any]:
        variant, schema = self.variants[place], self._schemas[place]
        allowed = (m for m in self._scorecard if any(m.matchup.players(p, variant) for p in self.players))
        measured = [measure for measure in allowed if measure.applies_to(schema)]
        lacking = [
            lacking_name(measure.name, measure.key) for measure in self._scorecard if measure not in measured
        ]
        lacking += [key for other in self._schemas for key in other.valued if key not in schema.valued]
        return {
            **describe_variant(variant),
            "variant": self.names[place],
            "setting": {name: option_text(variant.options.settings()[name]) for name in self.vary},
            "even": even_share(schema),
            "paired": has_same_deals(variant, self.variants[0]) and not self.independent,
            "not_applicable": list(dict.fromkeys(lacking)),  # metrics, or keys of one
            "incomparable": self._incomparable[place],  # with the first variant
        }

    def record(self, seed: int) -> Run:
        command, players = "sweep" if self.swept else "compare", ",".join(p.name for p in self.players)
        metrics: dict[str, dict[str, Any]] = {}
        for m in self._scorecard:
            about = metrics.setdefault(
                m.name, {"title": m.title, "meaning": m.meaning, "group": m.group, "keys": []}
            )
            about["keys"].append(m.key)
            about |= {"phrases": list(m.phrases)} if m.phrases else {}
        if self.with_card_values:
            keys = list(dict.fromkeys(key for schema in self._schemas for key in schema.valued))
            for name, (title, meaning) in card_value.METRICS.items():
                metrics[name] = {"title": title, "meaning": meaning, "group": card_value.GROUP, "keys": keys}
        for name in self.distributions:
            title, axis, _ = DISTRIBUTIONS[name]
            metrics[name] = {"title": title, "form": "distribution", "axis": axis, "keys": []}
        return stamp(command) | {
            "variants": [self._about(place) for place in range(len(self.variants))],
            "swept": self.swept.name if self.swept else None,
            "vary": {name: list(values) for name, values in self.vary.items()},
            "seed": seed,
            "independent": self.independent,
            "is_narrowed": bool(self.only),
            "count": self.games,
            "unit": "games",
            "players": players,
            **bot_digests(self.players),
            **describe_trained(
                (variant, self.in_variant(player, place))
                for player in self.players
                for place, variant in enumerate(self.variants)
            ),
            **if_any(training_games=self.training_games),
            "repeat": command_line(
                command,
                *(variant.spec for variant in ([self.swept] if self.swept else self.variants)),
                vary=vary_flags(self.vary),
                games=self.games,
                players=specs(self.players[:-1] if self.training_games else self.players),
                retrain=bool(self.training_games),
                training_games=self.training_games,
                search_games=self.search_games,
                independent=self.independent,
                metric=list(self.only),
                seed=seed,
            ),
            "metrics": {name: about for name, about in metrics.items() if name in (self.only or metrics)},
        }


@dataclass(frozen=True)
class AfterTraining:
    """Runs a comparison once its players have mastered each variant. `--retrain` adds `retrained` to them."""

    comparison: Comparison
    games: int | None  # of retraining, for each network
    sized: Callable[[Comparison], Runnable]  # which applies any precision

    def run(self, seed: int, backend: Backend) -> Estimates:
        before, players = self.comparison, list(self.comparison.players)
        before.tasks(seed)  # A player that cannot play some variant is refused before the long work.
        adapted = {p.name: [mastered(variant, p, backend) for variant in before.variants] for p in players}
        if self.games:
            adapted[RETRAINED] = [
                retrained(variant, self.games, (seed + place * before.independent) & MAX_SEED, backend)
                for place, variant in enumerate(before.variants)
            ]
            players.append(adapted[RETRAINED][0])
        after = replace(before, players=players, adapted=adapted, training_games=self.games)
        return self.sized(after).run(seed, backend)
