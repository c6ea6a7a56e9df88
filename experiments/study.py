"""A study is a question that has been checked and is ready to run. Several can share the workers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from experiments.result import Result, Row, bound, computed, stamp
from sim.metrics import Metric
from sim.runner import Survey, Task, Watcher, run
from sim.tally import Tally
from sim.typed import MAX_SEED, match_name, whole_number
from variants import Variant

MAX_JOBS = 1024


@dataclass(frozen=True)
class Study:
    command: str
    variant: Variant[Any]
    surveys: Sequence[Survey]
    count: int
    unit: str  # what is counted, and independent: deals, games or matches
    with_exact: bool = False

    @property
    def metrics(self) -> dict[str, Metric]:
        return {metric.name: metric for survey in self.surveys for metric in survey.metrics}

    @property
    def players(self) -> str | None:
        return ",".join(player.name for player in self.surveys[0].players) or None

    def only(self, names: str | Iterable[str] | None) -> "Study":
        """The study of some of its metrics. With none named, all but the optional ones."""
        listed = [] if names is None else [names] if isinstance(names, str) else list(names)
        if not listed:
            return replace(self, surveys=[survey for survey in self.surveys if not survey.optional])
        wanted = {match_name("metric", name, self.metrics) for text in listed for name in text.split(",")}
        kept = (replace(s, metrics=[m for m in s.metrics if m.name in wanted]) for s in self.surveys)
        return replace(self, surveys=[survey for survey in kept if survey.metrics])


def read_seed(seed: object) -> int:
    return whole_number("The seed", seed, 0, MAX_SEED)


def read_jobs(jobs: object) -> int:
    """The number of processes. None, or joblib's -1, is one for each core."""
    from joblib import cpu_count

    if jobs is None or str(jobs).strip() == "-1":
        return int(cpu_count())
    return whole_number("The number of jobs", jobs, 1, MAX_JOBS)


def conduct(studies: Sequence[Study], seed: int, jobs: int, watcher: Watcher | None = None) -> list[Result]:
    tasks = [Task(survey, s.count, f"{s.variant.name} {s.unit}") for s in studies for survey in s.surveys]
    tallies = iter(run(tasks, seed, jobs, watcher))
    results = []
    for study in studies:
        tallied = [(survey, next(tallies)) for survey in study.surveys]
        rows = [row for survey, tally in tallied for m in survey.metrics for row in _rows(study, m, tally)]
        results.append(Result(_record(study, seed), rows))
    return results


def _rows(study: Study, metric: Metric, tally: Tally) -> Iterator[Row]:
    exact = study.variant.exact_odds(metric.name) if study.with_exact else {}
    name = study.variant.name
    for key, (value, low, high), trials in tally.figures(metric, also=exact):
        scale = "share" if metric.histogram and key is not None else metric.scale
        if key in exact:
            yield computed(name, metric.name, key, exact[key], "exact", scale)
        ends = bound(low), bound(high)
        yield Row(
            name,
            metric.name,
            key,
            value,
            *ends,
            study.count,
            "simulated",
            scale,
            study.unit,
            trials,
            study.players,
        )


def describe(command: str, variant: Variant[Any], seed: int) -> dict[str, Any]:
    """What settles the games of a run, besides the players."""
    return stamp(command) | {
        "variant": variant.name,
        "options": variant.options.model_dump(mode="json"),
        "rules_version": variant.rules_version,
        "players_version": variant.players_version,
        "seed": seed,
    }


def _record(study: Study, seed: int) -> dict[str, Any]:
    return describe(study.command, study.variant, seed) | {
        "count": study.count,
        "unit": study.unit,
        "players": study.players,
        "seatings": study.surveys[0].seatings,
        "metrics": {
            m.name: {"title": m.title, "form": m.form, "axis": m.axis} for m in study.metrics.values()
        },
    }
