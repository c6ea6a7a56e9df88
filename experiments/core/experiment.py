"""What every experiment is, and the helpers that describe a run in its record."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from typing import Any, Protocol

from experiments.core.estimates import Estimates, Run, TrainedRecord, VariantRecord, if_any, stamp
from experiments.core.shell import quoted_command
from sim.errors import InputError
from sim.execution.runner import Backend, BotError, Stopped, Task, run_tasks
from sim.players.spec import Player
from sim.stats.totals import TaskTotals
from variants import Variant, load
from variants.registry import presets

# Parts of a record that a longer run, or a later release, may change.
_NOT_IDENTITY = {"format", "product", "count", "repeat", "metrics", "tag", "notes"}
_NOT_IDENTITY |= {"meaning", "not_applicable", "incomparable"}  # of each option or variant


class Runnable(Protocol):
    """An experiment, or something that must train players before it can make one."""

    def run(self, seed: int, backend: Backend) -> Estimates: ...


class Experiment(ABC):
    """A question whose arguments have been checked, and which is ready to run.

    Each folder of experiments has a module `build`, whose functions check what a user gave and make one.
    """

    @abstractmethod
    def tasks(self, seed: int) -> list[Task]:
        """Return the simulations to run, each with its number of deals, games or matches."""

    def record(self, seed: int) -> Run:
        """Return everything that determines the result. A part of another experiment may need none."""
        return {}

    @abstractmethod
    def summarize(self, seed: int, totals: Sequence[TaskTotals]) -> Estimates:
        """Turn each task's totals into figures. A task may be unfinished, but has begun."""

    def identity(self, seed: int) -> dict[str, Any]:
        """Return what a checkpoint must match for this run to go on from it."""
        return dict(identity_in(self.record(seed)))

    def run(self, seed: int, backend: Backend) -> Estimates:
        """Run the tasks and summarize them. Ctrl-C raises `Interrupted`, and a `BotError` gains a result."""
        identity = self.identity(seed) if backend.checkpoints else None
        try:
            return self.summarize(seed, run_tasks(self.tasks(seed), seed, backend, identity))
        except Stopped as stopped:
            raise Interrupted(partial(self._so_far, seed, stopped)) from None
        except BotError as error:
            error.result = error.stopped and self._so_far(seed, error.stopped)
            raise

    def _so_far(self, seed: int, stopped: Stopped) -> Estimates | None:
        if not all(each.units for each in stopped.done):
            return None
        result = self.summarize(seed, stopped.done)
        return replace(result, run=result.run | {"partial": stopped.share})


class Composite(Experiment):
    """Several experiments, whose tasks are run as one list."""

    @cached_property
    @abstractmethod
    def parts(self) -> Mapping[str, Experiment]: ...

    def tasks(self, seed: int) -> list[Task]:
        return [replace(task, part=name) for name, part in self.parts.items() for task in part.tasks(seed)]

    def results(
        self, seed: int, totals: Sequence[TaskTotals], only: Container[str] = ()
    ) -> dict[str, Estimates]:
        """Summarize each part, or only some."""
        left = iter(totals)
        shares = {name: list(islice(left, len(part.tasks(seed)))) for name, part in self.parts.items()}
        return {
            name: self.parts[name].summarize(seed, shares[name])
            for name in shares
            if name in (only or shares)
        }


class Interrupted(KeyboardInterrupt):
    """Raised on Ctrl-C. `so_far` gives the estimates from the work that was done, if every task had begun."""

    def __init__(self, so_far: Callable[[], Estimates | None]) -> None:
        self.so_far = so_far


def identity_in(record: Any) -> Any:
    """Return the parts of a record that a checkpoint must match."""
    if isinstance(record, list):
        return [identity_in(item) for item in record]
    if not isinstance(record, dict):
        return record
    kept = {
        name: v if name == "options" else identity_in(v)
        for name, v in record.items()
        if name not in _NOT_IDENTITY
    }
    for table in ("cards", "kinds"):
        if len(rows := rows_in(record, table)) > 1:
            kept[f"order of {table}"] = list(rows)  # It numbers them, and equal mappings may differ in it.
    return kept | ({"only": list(record["metrics"])} if record.get("is_narrowed") else {})


def describe_variant(variant: Variant[Any]) -> VariantRecord:
    return {
        "variant": variant.name,
        "base": variant.preset,
        "options": variant.options.model_dump(mode="json"),
        "rules_version": variant.rules_version,
        "players_version": variant.players_version,
    }


def describe(command: str, variant: Variant[Any], seed: int) -> Run:
    """Return what determines the games of a run, besides the players."""
    return {**stamp(command), **describe_variant(variant), "seed": seed}


def command_line(*words: object, **flags: object) -> str:
    """Write a command as it would be typed. None and False leave a flag out, and a list repeats it."""
    parts = ["cardlab", *map(str, words)]
    for name, given in flags.items():
        for value in given if isinstance(given, list) else [given]:
            if value is not None and value is not False:
                parts += [f"--{name.replace('_', '-')}", *([] if value is True else [str(value)])]
    return quoted_command(parts)


def vary_flags(vary: Mapping[str, Sequence[str]]) -> list[str]:
    """Write each option's values as they are typed after `--vary`. Semicolons part values that are lists."""
    return [
        f"{name}={(';' if any(',' in value for value in values) else ',').join(values)}"
        for name, values in vary.items()
    ]


def bot_digests(players: Iterable[Player]) -> Run:
    """Return the digests that tell one version of a user's player from another."""
    return if_any(bots={each.spec: each.bot.digest for each in players if each.bot and each.bot.file})


def rows_in(record: Mapping[str, Any], table: str) -> Mapping[str, Any]:
    """Return a record's rows of `cards` or `kinds`. In another game, such an option may be something else."""
    rows = record.get("options", {}).get(table)
    return rows if isinstance(rows, Mapping) else {}


def variants_in(run: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Return the record of each variant of a run, or of its parts, once."""
    records = (each for part in run.get("parts", [run]) for each in part.get("variants", [part]))
    return list({each["variant"]: each for each in records if "options" in each}.values())


def variant_of(record: Mapping[str, Any]) -> Variant[Any] | None:
    """Return the variant that a record describes, unless this cardlab cannot load it."""
    with suppress(InputError):
        if record["base"] in presets():  # A stored result must not make `load` open a file.
            return load(record["base"], **record["options"])
    return None


def _is_trained_for(variant: Variant[Any], rules: str) -> bool:
    """Options are compared, since the same rules can be written in several ways."""
    if rules.partition(" ")[0] not in presets():  # A trained file must not make `load` open another.
        return False
    try:
        return bool(load(rules).options == variant.options)
    except InputError:
        return False


def describe_trained(seated: Iterable[tuple[Variant[Any], Player]]) -> Run:
    """Say which networks each player has in its variant, and under which rules they were trained."""
    found: list[TrainedRecord] = []
    for variant, player in seated:
        ready = variant.prepared(player) if player.kind.has_networks else player
        if networks := ready.networks:
            origin = networks[0].origin
            record: TrainedRecord = {
                "player": player.name,
                "variant": variant.name,
                "rules": origin.rules,
                "has_other_rules": origin.rules is not None and not _is_trained_for(variant, origin.rules),
                "games": origin.games,
                "against": origin.against,
                "digest": ready.digest,
            }
            if networks[1:]:
                record["networks"] = len(networks)
            found += [] if record in found else [record]
    return if_any(trained=found)
