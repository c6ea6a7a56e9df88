"""Runs a training on all cores, with progress and checkpoints."""

import json
import re
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from math import ceil
from operator import call
from pathlib import Path
from typing import Any

from experiments.core.experiment import describe_variant
from experiments.training.checkpoint import TrainingCheckpoint
from experiments.training.trainer import Trainer
from sim.execution.interrupts import interruptible
from sim.execution.runner import Backend
from sim.learning.files import Trained, read_trained, write_trained
from sim.players.spec import Player
from sim.writing import remove, write_whole
from variants import Variant

_MOST_THREADS = 16
_SAVE_EVERY = 3.0  # seconds
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Training:
    """All that settles a training."""

    variant: Variant[Any]
    games: int
    seed: int
    start: Trained | None = None  # Without one, it starts as the planner.
    against: Player | None = None  # Without one, it plays itself.
    stages: int = 1  # The network is kept as it starts, and after each of so many equal parts of the games.

    @property
    def identity(self) -> dict[str, Any]:
        against = self.against and self.variant.prepared(self.against)
        rules = {name: value for name, value in describe_variant(self.variant).items() if name != "variant"}
        return rules | {
            "games": self.games,
            "seed": self.seed,
            "start": self.start and self.start.digest,
            "against": against and [against.name, against.digest or None],
            "stages": self.stages,
        }

    @property
    def stem(self) -> str:
        """A file name that no other training has."""
        readable = re.sub(r"[^\w=-]+", "-", self.variant.spec, flags=re.ASCII)[:_LONGEST_NAME]
        return f"{readable}-{sha256(json.dumps(self.identity).encode()).hexdigest()[:12]}"

    def checkpoint_in(self, folder: Path) -> TrainingCheckpoint:
        return TrainingCheckpoint.found(folder / f"{self.stem}.checkpoint", self.identity)

    def run(
        self, backend: Backend, folder: Path | None = None, restart: bool = False, quietly: bool = False
    ) -> dict[int, Trained]:
        """Train, and return the network at each stage, by the games played so far. The last is the result.

        With a folder, it goes on from a checkpoint there, and leaves one for the caller to delete.
        """
        trainer = Trainer([self.variant], self.games, self.seed, self.start, self.against)
        checkpoint, progress = folder and self.checkpoint_in(folder), backend.progress
        if checkpoint and (restart or checkpoint.is_outdated):
            checkpoint.delete()
            if not restart:
                progress.found_changes()
        snapshots = {0: trainer.trained()}
        if not quietly:
            progress.training(self.variant.name, trainer.steps * trainer.games_a_step)
        if checkpoint and checkpoint.path.exists():
            snapshots = checkpoint.restore(trainer)
            progress.resuming(trainer.done / trainer.steps)
        if not trainer.is_compiled:
            progress.compiling()
        progress.advance("training", trainer.done / trainer.steps)
        kept = {ceil(trainer.steps * stage / self.stages) for stage in range(1, self.stages + 1)}
        due = 0.0
        with ThreadPoolExecutor(min(backend.jobs, _MOST_THREADS)) as threads:
            while trainer.done < trainer.steps:
                if trainer.is_compiled:
                    trainer.step(threads.map)
                else:  # The pool would make Ctrl-C wait for the compiler.
                    (interruptible if backend.is_interruptible else call)(trainer.step)
                if trainer.done in kept:
                    snapshots[trainer.done * trainer.games_a_step] = trainer.trained()
                if checkpoint and (time.monotonic() >= due or trainer.done == trainer.steps):
                    checkpoint.save(trainer, snapshots)
                    due = time.monotonic() + _SAVE_EVERY
                progress.advance("training", 1 / trainer.steps)
        progress.begin_again()
        return snapshots

    def kept_in(self, folder: Path, backend: Backend, restart: bool = False) -> Trained:
        """Return the result, which is trained only if the folder does not hold it yet."""
        path = folder / f"{self.stem}.npz"
        if restart or not path.exists():
            remove(path)  # A stopped restart must not find it again.
            save_trained(last_of(self.run(backend, folder, restart)), path)
            self.checkpoint_in(folder).delete()
        return read_trained(path)


def last_of(snapshots: Mapping[int, Trained]) -> Trained:
    return snapshots[max(snapshots)]


def save_trained(trained: Trained, path: Path) -> None:
    write_trained(trained, data := BytesIO())
    write_whole(path, data.getvalue())
