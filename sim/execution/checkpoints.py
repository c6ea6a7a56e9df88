"""Keeps each task's totals in a folder, so that a run can go on where it stopped. See `docs/formats.md`."""

import json
import shutil
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sim import migrations
from sim.errors import InputError
from sim.migrations import Json, PresetOptions
from sim.stats.totals import TaskTotals
from sim.writing import move, remove, write_whole

FORMAT = 2
PATIENCE = 60.0  # seconds to wait for a program that has a checkpoint open, such as a backup
_EVERY, _LEAST_OFTEN = 1.0, 300.0  # the fewest and most seconds between saves
_COST = 0.02  # the largest share of a run's time that saving may take
_RESTART = "Run its command again to finish it, use another folder, or add --restart to discard it."
_SET_BY_THE_RELEASE = ("parts", "rules_version", "players_version")


class Outgrown(InputError):
    """The unfinished run has already done more than is asked for."""


class TaskName(NamedTuple):
    """What a task is found by in a checkpoint. Tasks of one name are told apart by their order."""

    part: str = ""  # its key in the identity's `parts`, if the run has those
    name: str = ""


class Checkpoints:
    """A folder that the caller has locked. It holds at most one unfinished run, and any finished ones."""

    def __init__(self, folder: Path, restart: bool = False, presets: PresetOptions | None = None) -> None:
        self.files = folder / "files"  # for what else the unfinished run has written
        self.trained = folder.parent / "trained"  # for the players that runs train, which users may want
        self.is_restarting = restart
        self.has_left_out = False  # whether `load` found work that this release cannot go on from
        self.at_finish: list[Callable[[], None]] = []  # They delete checkpoints that are kept elsewhere.
        self._folder, self._presets = folder, presets or {}
        self._unfinished = folder / "unfinished.json"
        self._finished: Path | None = None  # where this run's totals are kept afterwards, if they are
        self._identity: Json = {}
        self._names: Sequence[TaskName] = ()
        self._other_stages: list[Json] = []  # stored tasks that are saved again as they are
        self._due = 0.0

    @property
    def can_resume(self) -> bool:
        return bool(self._identity) and self._unfinished.exists()

    def load(
        self,
        identity: Mapping[str, Any],
        names: Sequence[TaskName],
        wanted: Sequence[int],
        *,
        is_reusable: bool = True,
        is_stage: bool = False,
    ) -> list[TaskTotals]:
        """Return what has been done of each task. The identity is all that settles a run but its size.

        A run that is not reusable goes on only from an unfinished run, and is not kept once it is finished.
        A run in stages loads each stage's tasks in turn, and the other stages' tasks stay in the checkpoint.
        """
        is_discarding = self.is_restarting and not self._identity
        self._identity, self._names = json.loads(json.dumps(identity)), names
        self._finished = self._finished_file() if is_reusable else None
        self._due = time.monotonic() + _EVERY
        for path in filter(None, (self._unfinished, self._finished)) if is_discarding else ():
            remove(path, PATIENCE)
        try:
            stored = self._stored(wanted)
        except InputError:
            self._identity = {}  # What is there is another run's, so this one cannot go on from it.
            raise
        is_ours = _without_parts(stored["identity"]) == _without_parts(self._identity)
        others = [task for task in stored["tasks"] if is_stage and is_ours and _name_of(task) not in names]
        matched = self._matched(stored)
        usable = [
            totals if totals.units <= units else TaskTotals()
            for totals, units in zip(matched, wanted, strict=True)
        ]
        # Asking for fewer games than a finished run has is the user's choice, and needs no notice.
        kept = sum(totals.units for totals in (usable if "parts" in self._identity else matched))
        self.has_left_out = kept + _units(others) < _units(stored["tasks"])
        self._other_stages = others
        return usable

    def save(self, totals: Sequence[TaskTotals], *, if_due: bool = False) -> None:
        """Write the totals so far. With `if_due`, do nothing if the last save was too recent."""
        if if_due and time.monotonic() < self._due:
            return
        started = time.monotonic()
        tasks = [*self._other_stages, *map(_to_stored, totals, self._names)]
        if not _units(tasks):
            remove(self._unfinished, PATIENCE)
            return
        stored = {"format": FORMAT, "identity": self._identity, "tasks": tasks}
        text = json.dumps(stored | {"digest": _digest(stored)}, separators=(",", ":"))
        write_whole(self._unfinished, text.encode(), PATIENCE)
        self._due = time.monotonic() + min(max(_EVERY, (time.monotonic() - started) / _COST), _LEAST_OFTEN)

    def finish(self) -> None:
        """Free the folder for another run. If it is reusable and had no files, its totals are kept."""
        for delete in self.at_finish:
            delete()
        if not self.can_resume:
            return
        if self._finished and not self.files.exists() and not self._is_outdone_by(self._finished):
            move(self._unfinished, self._finished, PATIENCE)
        else:
            remove(self._unfinished, PATIENCE)
            shutil.rmtree(self.files, ignore_errors=True)

    def _is_outdone_by(self, finished: Path) -> bool:
        """A short run must not replace the totals of a longer one, unless the release sets its size."""
        with suppress(InputError, OSError):
            theirs = sum(totals.units for totals in self._matched(self._read(finished)))
            return "parts" not in self._identity and theirs > _units(self._read(self._unfinished)["tasks"])
        return False

    def _stored(self, wanted: Sequence[int]) -> Json:
        """Read the unfinished run, which must be this one, or else this one's finished file."""
        if not self._unfinished.exists():
            shutil.rmtree(self.files, ignore_errors=True)
            if self._finished and self._finished.exists():
                return self._read(self._finished)
            return {"identity": self._identity, "tasks": []}
        stored, out = self._read(self._unfinished), self._folder.parent
        if difference := _difference(_question(stored["identity"]), _question(self._identity)):
            raise InputError(f"'{out}' holds an unfinished run with {difference}. {_RESTART}")
        pairs = zip(self._matched(stored), wanted, strict=True)
        if "parts" not in self._identity and any(totals.units > units for totals, units in pairs):
            raise Outgrown(f"'{out}' holds a larger unfinished run of this. {_RESTART}")
        return stored

    def _finished_file(self) -> Path:
        """Find this run's file by the question that it holds, or else name a new one."""
        named = self._folder / f"{_digest(self._identity)}.json"
        for path in () if named.exists() else sorted(set(self._folder.glob("*.json")) - {self._unfinished}):
            with suppress(InputError, OSError):  # Another run's damage is not this one's concern.
                if _question(self._read(path)["identity"]) == _question(self._identity):
                    return path
        return named

    def _matched(self, stored: Json) -> list[TaskTotals]:
        """Return each task's stored totals. They are empty if it is new, or was played by other versions."""
        found = defaultdict(list)
        for task in stored["tasks"]:
            if _of_part(stored["identity"], task["part"]) == _of_part(self._identity, task["part"]):
                found[_name_of(task)].append(_from_stored(task))
        counts = Counter(self._names)
        usable = {name: iter(tasks) for name, tasks in found.items() if len(tasks) == counts[name]}
        return [next(usable[name]) if name in usable else TaskTotals() for name in self._names]

    def _read(self, path: Path) -> Json:
        fault = "is damaged. Add"
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            stored = json.loads(path.read_bytes())
            if stored["format"] > FORMAT:
                fault = "is from a newer cardlab. Upgrade, or add"
            elif stored.pop("digest") == _digest(stored):
                return migrations.checkpoint(stored, self._presets, self._names)
        raise InputError(f"The checkpoint '{path}' {fault} --restart to discard it.")


def _digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def _question(identity: Any) -> Any:
    """Return what the user chose: not the versions, the networks that cardlab supplies, or a run's parts."""
    if isinstance(identity, list):
        return [_question(item) for item in identity]
    if not isinstance(identity, dict):
        return identity
    chosen = {name: _question(value) for name, value in identity.items() if name not in _SET_BY_THE_RELEASE}
    if isinstance(chosen.get("trained"), list):
        chosen["trained"] = [each for each in chosen["trained"] if ".npz" in each["player"].lower()]
    return chosen


def _without_parts(identity: Json) -> Json:
    return {name: value for name, value in identity.items() if name != "parts"}


def _of_part(identity: Json, part: str) -> tuple[Json, Any]:
    return _without_parts(identity), identity.get("parts", {}).get(part)


def _difference(theirs: Any, ours: Any, name: str = "question") -> str | None:
    """Describe the first thing in which two identities differ, or return None."""
    if isinstance(theirs, dict) and isinstance(ours, dict):
        pairs = [(theirs.get(key), ours.get(key), key) for key in {**ours, **theirs}]
        pairs.sort(key=lambda pair: pair[2] == "variant")  # A name only repeats what its options say.
    elif isinstance(theirs, list) and isinstance(ours, list) and len(theirs) == len(ours):
        pairs = [(*pair, name) for pair in zip(theirs, ours, strict=True)]
    else:
        return None if theirs == ours else f"{name} {json.dumps(theirs)[:60]}, not {json.dumps(ours)[:60]}"
    return next(filter(None, (_difference(*pair) for pair in pairs)), None)


def _name_of(task: Json) -> TaskName:
    return TaskName(task["part"], task["name"])


def _units(tasks: Sequence[Json]) -> int:
    return sum(task["units"] for task in tasks)


def _from_stored(task: Json) -> TaskTotals:
    totals = {name: np.array(values, object) for name, values in task["totals"].items()}
    moves = {int(unit): digest for unit, digest in task.get("moves", {}).items()}
    return TaskTotals(task["units"], totals, task["sample"], task["check"], moves)


def _to_stored(totals: TaskTotals, name: TaskName) -> Json:
    arrays = {name: array.tolist() for name, array in totals.totals.items()}
    task = name._asdict() | {"units": totals.units, "totals": arrays}
    moves = {"moves": {str(unit): digest for unit, digest in totals.moves.items()}} if totals.moves else {}
    return task | {"sample": totals.sample, "check": totals.check} | moves
