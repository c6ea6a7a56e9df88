"""Keeps each task's totals in a folder, so that a run can go on where it stopped. See `docs/formats.md`."""

import json
import os
import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from sim.errors import InputError, RunError
from sim.stats.totals import TaskTotals

FORMAT = 1
_EVERY = 1.0  # seconds between saves, at least
_COST = 0.02  # the largest share of a run's time that saving may take
_RESTART = "Run its command again to finish it, use another folder, or add --restart to discard it."


class Outgrown(InputError):
    """The unfinished run has already done more than is asked for."""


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


def _units_in(path: Path) -> int:
    try:
        return sum(task["units"] for task in _read(path)["tasks"])
    except (InputError, OSError):
        return 0


def _from_stored(task: Mapping[str, Any]) -> TaskTotals:
    totals = {name: np.array(values, object) for name, values in task["totals"].items()}
    moves = {int(unit): digest for unit, digest in task.get("moves", {}).items()}
    return TaskTotals(task["units"], totals, task["sample"], task["check"], moves)


def _to_stored(so_far: TaskTotals) -> dict[str, Any]:
    totals = {name: array.tolist() for name, array in so_far.totals.items()}
    task = {"units": so_far.units, "totals": totals, "sample": so_far.sample, "check": so_far.check}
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
        self._due = 0.0

    def _identity_in(self, stored: Mapping[str, Any]) -> Any:
        return json.loads(json.dumps(stored["identity"]), object_hook=self._complete)

    def _finished_file(self) -> Path:
        """Find this run's file. It may have been named by an earlier release, which had fewer options."""
        named = self._folder / f"{_digest(self._identity)}.json"
        if named.exists():
            return named
        for path in sorted(set(self._folder.glob("*.json")) - {self._unfinished}):
            with suppress(InputError, OSError):  # Another run's damage is not this one's concern.
                if self._identity_in(_read(path)) == self._identity:
                    return path
        return named

    @property
    def files(self) -> Path:
        """A folder for what else the unfinished run has written."""
        return self._folder / "files"

    @property
    def can_resume(self) -> bool:
        return self._identity is not None and self._unfinished.exists()

    def load(
        self, identity: Mapping[str, Any], wanted: Sequence[int], *, is_reusable: bool = True
    ) -> list[TaskTotals]:
        """Return what has been done of each task. The identity is all that settles a run but its size.

        A run that is not reusable goes on only from an unfinished run, and is not kept once it is finished.
        """
        ours, is_resuming = json.loads(json.dumps(identity)), self._unfinished.exists() and not self._restart
        stored = _read(self._unfinished) if is_resuming else None
        if stored and (difference := _difference(self._identity_in(stored), ours)):
            raise InputError(f"'{self._folder.parent}' holds an unfinished run with {difference}. {_RESTART}")
        if stored and any(
            task["units"] > units for task, units in zip(stored["tasks"], wanted, strict=False)
        ):
            raise Outgrown(f"'{self._folder.parent}' holds a larger unfinished run of this. {_RESTART}")
        self._identity, self._due = ours, time.monotonic() + _EVERY
        self._finished = self._finished_file() if is_reusable else None
        if self._restart:
            self._unfinished.unlink(missing_ok=True)
            if self._finished:
                self._finished.unlink(missing_ok=True)
            self._restart = False
        if not is_resuming:
            shutil.rmtree(self.files, ignore_errors=True)
            stored = _read(self._finished) if self._finished and self._finished.exists() else None
        if not stored or len(stored["tasks"]) != len(wanted):
            return [TaskTotals()] * len(wanted)
        done = zip(map(_from_stored, stored["tasks"]), wanted, strict=True)
        return [so_far if so_far.units <= units else TaskTotals() for so_far, units in done]

    def save(self, done: Sequence[TaskTotals], *, if_due: bool = False) -> None:
        """Write the totals so far. With `if_due`, do nothing if the last save was too recent."""
        started = time.monotonic()
        if if_due and started < self._due:
            return
        if not any(so_far.units for so_far in done):
            self._unfinished.unlink(missing_ok=True)
            return
        stored = {"format": FORMAT, "identity": self._identity, "tasks": list(map(_to_stored, done))}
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
        elif _units_in(self._finished) > _units_in(self._unfinished):
            self._unfinished.unlink()  # A short run must not replace the totals of a longer one.
        else:
            self._unfinished.replace(self._finished)
