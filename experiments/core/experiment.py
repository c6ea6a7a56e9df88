"""An inquiry is a question that has been checked and is ready to run."""

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import Any, Protocol

from experiments.core.shell import quoted_command
from experiments.result import Result, stamp
from sim.execution.runner import Backend, Stopped, Task, run_tasks
from sim.parsing import MAX_SEED, whole_number
from sim.players.spec import Player
from sim.stats.totals import TaskTotals
from variants import Variant

# Parts of a record that a longer run, or a later release, may change.
_NOT_IDENTITY = ("format", "product", "count", "repeat", "metrics", "tag", "notes", "not_applicable")


class Experiment(Protocol):
    def tasks(self) -> list[Task]: ...

    def record(self, seed: int) -> dict[str, Any]:
        """All that settles the result."""

    def summarize(self, seed: int, done: Sequence[TaskTotals]) -> Result:
        """The result, from what each task came to. A task may be unfinished, but has begun."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, with the means to make the estimates so far."""

    def __init__(self, experiment: Experiment, seed: int, stopped: Stopped) -> None:
        self._experiment, self._seed, self._stopped = experiment, seed, stopped

    def so_far(self) -> Result | None:
        if not all(tallied.units for tallied in self._stopped.done):
            return None
        result = self._experiment.summarize(self._seed, self._stopped.done)
        return replace(result, run=result.run | {"partial": self._stopped.share})


def _identity(record: Any) -> Any:
    if isinstance(record, list):
        return [_identity(item) for item in record]
    if not isinstance(record, dict):
        return record
    kept = {
        name: v if name == "options" else _identity(v)
        for name, v in record.items()
        if name not in _NOT_IDENTITY
    }
    return kept | ({"only": list(record["metrics"])} if record.get("is_narrowed") else {})


def run_experiment(experiment: Experiment, seed: int, backend: Backend) -> Result:
    try:
        done = run_tasks(
            experiment.tasks(),
            seed,
            backend,
            _identity(experiment.record(seed)) if backend.checkpoints else None,
        )
    except Stopped as stopped:
        raise Interrupted(experiment, seed, stopped) from None
    return experiment.summarize(seed, done)


def summarize_each(
    parts: Mapping[str, Experiment], seed: int, done: Sequence[TaskTotals], wanted: Container[str]
) -> dict[str, Result]:
    """For inquiries whose tasks were run as one list."""
    left = iter(done)
    shares = {name: list(islice(left, len(part.tasks()))) for name, part in parts.items()}
    return {name: part.summarize(seed, shares[name]) for name, part in parts.items() if name in wanted}


def read_seed(seed: object) -> int:
    return whole_number("The seed", seed, 0, MAX_SEED)


def describe_variant(variant: Variant[Any]) -> dict[str, Any]:
    return {
        "variant": variant.name,
        "base": variant.preset,
        "options": variant.options.model_dump(mode="json"),
        "rules_version": variant.rules_version,
        "players_version": variant.players_version,
    }


def describe(command: str, variant: Variant[Any], seed: int) -> dict[str, Any]:
    """What settles the games of a run, besides the players."""
    return stamp(command) | describe_variant(variant) | {"seed": seed}


def command_line(*words: object, **flags: object) -> str:
    """As it would be typed. A flag that is None or False is left out, and a list repeats its flag."""
    parts = ["cardlab", *map(str, words)]
    for name, given in flags.items():
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                parts += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return quoted_command(parts)


def bot_digests(players: Iterable[Player]) -> dict[str, Any]:
    """What tells one version of a user's player from another."""
    digests = {player.spec: player.bot.digest for player in players if player.bot and player.bot.file}
    return {"bots": digests} if digests else {}
