"""Keeps each task's totals in a folder, so that a run can go on where it stopped. See `docs/formats.md`."""

import json
import os
import shutil
import time
from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np

from sim.errors import InputError, RunError
from sim.totals import Tallied

FORMAT = 1
_EVERY = 1.0  # seconds between saves, at least
_COST = 0.02  # of a run's time, at most
_RESTART = "Run its command again to finish it, use another folder, or add --restart to discard it."


class Outgrown(InputError):
    """The unfinished run has already done more than is asked for."""


def write_whole(path: Path, data: bytes) -> None:
    """The file is whole at every moment: it is written apart, flushed to the disk, and then renamed."""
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
    """The first thing in which two identities differ."""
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


class Checkpoints:
    """A folder that the caller has locked. It holds at most one unfinished run, and any finished ones."""

    def __init__(self, folder: Path, restart: bool = False) -> None:
        self._folder, self._restart = folder, restart
        self._open = folder / "unfinished.json"
        self._identity: Any = None
        self._due = 0.0

    @property
    def _finished(self) -> Path:
        return self._folder / f"{_digest(self._identity)}.json"

    @property
    def files(self) -> Path:
        """A folder for what else the unfinished run has written."""
        return self._folder / "files"

    @property
    def can_resume(self) -> bool:
        return self._identity is not None and self._open.exists()

    def load(self, identity: Mapping[str, Any], wanted: Sequence[int]) -> list[Tallied]:
        """What has been done of each task. The identity is all that settles a run but its size."""
        ours, is_open = json.loads(json.dumps(identity)), self._open.exists() and not self._restart
        stored = _read(self._open) if is_open else None
        if stored and (difference := _difference(stored["identity"], ours)):
            raise InputError(f"'{self._folder.parent}' holds an unfinished run with {difference}. {_RESTART}")
        if stored and any(
            task["units"] > units for task, units in zip(stored["tasks"], wanted, strict=False)
        ):
            raise Outgrown(f"'{self._folder.parent}' holds a larger unfinished run of this. {_RESTART}")
        self._identity, self._due = ours, time.monotonic() + _EVERY
        if self._restart:
            self._open.unlink(missing_ok=True)
            self._finished.unlink(missing_ok=True)
            self._restart = False
        if not is_open:
            shutil.rmtree(self.files, ignore_errors=True)
            stored = _read(self._finished) if self._finished.exists() else None
        done = [
            Tallied(
                t["units"],
                {name: np.array(a, object) for name, a in t["totals"].items()},
                t["sample"],
                t["check"],
            )
            for t in (stored["tasks"] if stored and len(stored["tasks"]) == len(wanted) else ())
        ]
        return [t if t.units <= units else Tallied() for t, units in zip(done, wanted, strict=False)] or [
            Tallied()
        ] * len(wanted)

    def save(self, done: Sequence[Tallied], *, if_due: bool = False) -> None:
        started = time.monotonic()
        if (if_due and started < self._due) or not any(tallied.units for tallied in done):
            return
        tasks = [vars(t) | {"totals": {name: a.tolist() for name, a in t.totals.items()}} for t in done]
        stored = {"format": FORMAT, "identity": self._identity, "tasks": tasks}
        try:
            write_whole(
                self._open, json.dumps(stored | {"digest": _digest(stored)}, separators=(",", ":")).encode()
            )
        except OSError as error:
            raise RunError(f"Cannot save a checkpoint in '{self._folder}': {error.strerror}.") from None
        self._due = time.monotonic() + max(_EVERY, (time.monotonic() - started) / _COST)

    def finish(self) -> None:
        """The run no longer holds the folder. Its totals are kept for a longer one, unless it had files."""
        if self.can_resume and self.files.exists():
            self._open.unlink()
            shutil.rmtree(self.files)
        elif self.can_resume and _units_in(self._finished) > _units_in(self._open):
            self._open.unlink()  # A quick look does not cost a long run its totals.
        elif self.can_resume:
            self._open.replace(self._finished)
