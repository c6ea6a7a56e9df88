"""Keeps each task's totals in a folder, so that a run can go on where it stopped. See `docs/formats.md`."""

import json
import os
import shutil
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from sim.errors import InputError, RunError
from sim.stats.totals import TaskTotals

FORMAT = 1
_EVERY = 1.0  # seconds between saves, at least
_COST = 0.02  # the largest share of a run's time that saving may take
_RESTART = "Run its command again to finish it, use another folder, or add --restart to discard it."


class Outgrown(InputError):
    """The unfinished run has already done more than is asked for."""


class TaskName(NamedTuple):
    """What a task is found by in a checkpoint. Tasks of one name are told apart by their order."""

    part: str = ""  # its key in the identity's `parts`, if the run has those
    name: str = ""


def write_whole(path: Path, data: bytes) -> None:
    """Write a file so that it is never half written: under another name, to the disk, and then renamed."""
    new = path.with_suffix(".new")
    try:
        with new.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        new.replace(path)
    finally:
        new.unlink(missing_ok=True)


def _digest(value: object) -> str:
    return sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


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


def _question(identity: Mapping[str, Any]) -> dict[str, Any]:
    """Return what the user chose. The parts of a run and their sizes are the release's choice."""
    return {name: value for name, value in identity.items() if name != "parts"}


def _read(path: Path) -> dict[str, Any]:
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] > FORMAT:
            raise InputError(
                f"The checkpoint '{path}' is from a newer cardlab. Upgrade, or add --restart to discard it."
            )
        if stored.pop("digest") == _digest(stored):
            return dict(stored)
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, RecursionError):
        pass
    raise InputError(f"The checkpoint '{path}' is damaged. Add --restart to discard it.")


def _units_of(stored: Mapping[str, Any]) -> int:
    return sum(task["units"] for task in stored["tasks"])


def _units_in(path: Path) -> int:
    try:
        return _units_of(_read(path))
    except (InputError, OSError):
        return 0


def _from_stored(task: Mapping[str, Any]) -> TaskTotals:
    totals = {name: np.array(values, object) for name, values in task["totals"].items()}
    moves = {int(unit): digest for unit, digest in task.get("moves", {}).items()}
    return TaskTotals(task["units"], totals, task["sample"], task["check"], moves)


def _stored_names(stored: Mapping[str, Any], ours: Sequence[TaskName]) -> list[TaskName]:
    """Return the names of the stored tasks, or none if they cannot be known.

    cardlab 0.1.0 stored no names. Its tasks are read as today's tasks of its parts, if they are as many.
    """
    if all("name" in task for task in stored["tasks"]):
        return [TaskName(task["part"], task["name"]) for task in stored["tasks"]]
    names = [name for part in stored["identity"].get("parts", [""]) for name in ours if name.part == part]
    return names if len(names) == len(stored["tasks"]) else []


def _to_stored(so_far: TaskTotals, name: TaskName) -> dict[str, Any]:
    totals = {name: array.tolist() for name, array in so_far.totals.items()}
    task = name._asdict()
    task |= {"units": so_far.units, "totals": totals, "sample": so_far.sample, "check": so_far.check}
    if so_far.moves:
        task["moves"] = {str(unit): digest for unit, digest in so_far.moves.items()}
    return task


class Checkpoints:
    """A folder that the caller has locked. It holds at most one unfinished run, and any finished ones.

    `complete` is given each object within a stored identity, and adds what an earlier release left out.
    """

    def __init__(
        self, folder: Path, restart: bool = False, complete: Callable[[dict[str, Any]], Any] = dict
    ) -> None:
        self._folder, self._restart, self._complete = folder, restart, complete
        self._unfinished = folder / "unfinished.json"
        self._finished: Path | None = None  # where this run's totals are kept afterwards, if they are
        self._identity: Any = None
        self._names: Sequence[TaskName] = ()
        self._other_stages: list[dict[str, Any]] = []  # stored tasks that are saved again as they are
        self._due = 0.0
        self.is_restarting = restart  # It stays so for the whole run, which may train after its first load.
        self.has_left_out = False  # whether `load` found work that this release cannot go on from

    def _identity_in(self, stored: Mapping[str, Any]) -> Any:
        return json.loads(json.dumps(stored["identity"]), object_hook=self._complete)

    def _finished_file(self) -> Path:
        """Find this run's file. It may have been named by an earlier release, with other options or parts."""
        named = self._folder / f"{_digest(self._identity)}.json"
        if named.exists():
            return named
        for path in sorted(set(self._folder.glob("*.json")) - {self._unfinished}):
            with suppress(InputError, OSError):  # Another run's damage is not this one's concern.
                if _question(self._identity_in(_read(path))) == _question(self._identity):
                    return path
        return named

    def _matched(self, stored: Mapping[str, Any], ours: Any, names: Sequence[TaskName]) -> list[TaskTotals]:
        """Return the stored totals of each named task. They are empty if it is new, or its part changed."""
        their_parts, our_parts = self._identity_in(stored).get("parts", {}), ours.get("parts", {})
        found = defaultdict(list)
        for name, task in zip(_stored_names(stored, names), stored["tasks"], strict=False):
            if their_parts.get(name.part) == our_parts.get(name.part):
                found[name].append(_from_stored(task))
        counts = Counter(names)
        usable = {name: iter(tasks) for name, tasks in found.items() if len(tasks) == counts[name]}
        return [next(usable[name]) if name in usable else TaskTotals() for name in names]

    @property
    def files(self) -> Path:
        """A folder for what else the unfinished run has written."""
        return self._folder / "files"

    @property
    def trained(self) -> Path:
        """A folder for the players that runs train. It is beside this one, since users may want them."""
        return self._folder.parent / "trained"

    @property
    def can_resume(self) -> bool:
        return self._identity is not None and self._unfinished.exists()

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
        ours, is_resuming = json.loads(json.dumps(identity)), self._unfinished.exists() and not self._restart
        stored = _read(self._unfinished) if is_resuming else None
        if stored and (difference := _difference(_question(self._identity_in(stored)), _question(ours))):
            raise InputError(f"'{self._folder.parent}' holds an unfinished run with {difference}. {_RESTART}")
        has_own_sizes = "parts" in ours
        if (
            stored
            and not has_own_sizes
            and any(
                so_far.units > units
                for so_far, units in zip(self._matched(stored, ours, names), wanted, strict=True)
            )
        ):
            raise Outgrown(f"'{self._folder.parent}' holds a larger unfinished run of this. {_RESTART}")
        self._identity, self._names, self._due = ours, names, time.monotonic() + _EVERY
        self._finished = self._finished_file() if is_reusable else None
        if self._restart:
            self._unfinished.unlink(missing_ok=True)
            if self._finished:
                self._finished.unlink(missing_ok=True)
            self._restart = False
        if not is_resuming:
            shutil.rmtree(self.files, ignore_errors=True)
            stored = _read(self._finished) if self._finished and self._finished.exists() else None
        self._other_stages = []
        if stored and is_stage:
            own = set(names)
            self._other_stages = [t for t in stored["tasks"] if (t["part"], t["name"]) not in own]
            stored["tasks"] = [t for t in stored["tasks"] if (t["part"], t["name"]) in own]
        if not stored:
            self.has_left_out = False
            return [TaskTotals()] * len(wanted)
        matched = self._matched(stored, ours, names)
        done = [
            so_far if so_far.units <= units else TaskTotals()
            for so_far, units in zip(matched, wanted, strict=True)
        ]
        # Asking for fewer games than a finished run has is the user's choice, and needs no notice.
        self.has_left_out = sum(so_far.units for so_far in (done if has_own_sizes else matched)) < _units_of(
            stored
        )
        return done

    def save(self, done: Sequence[TaskTotals], *, if_due: bool = False) -> None:
        """Write the totals so far. With `if_due`, do nothing if the last save was too recent."""
        started = time.monotonic()
        if if_due and started < self._due:
            return
        if not (self._other_stages or any(so_far.units for so_far in done)):
            self._unfinished.unlink(missing_ok=True)
            return
        stored = {
            "format": FORMAT,
            "identity": self._identity,
            "tasks": [*self._other_stages, *map(_to_stored, done, self._names)],
        }
        try:
            write_whole(
                self._unfinished,
                json.dumps(stored | {"digest": _digest(stored)}, separators=(",", ":")).encode(),
            )
        except OSError as error:
            raise RunError(f"Cannot save a checkpoint in '{self._folder}': {error.strerror}.") from None
        self._due = time.monotonic() + max(_EVERY, (time.monotonic() - started) / _COST)

    def finish(self) -> None:
        """Free the folder for another run. If it is reusable and had no files, its totals are kept."""
        if not self.can_resume:
            return
        if self._finished is None or self.files.exists():
            self._unfinished.unlink()
            shutil.rmtree(self.files, ignore_errors=True)
        elif "parts" not in self._identity and _units_in(self._finished) > _units_in(self._unfinished):
            self._unfinished.unlink()  # A short run must not replace the totals of a longer one.
        else:
            self._unfinished.replace(self._finished)
