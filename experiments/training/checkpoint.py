"""The file from which a stopped training goes on. It holds only numbers and text. See `docs/formats.md`."""

import json
import zipfile
import zlib
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import Any, Final, NamedTuple

import numpy as np

from experiments.training.trainer import Trainer
from sim import migrations
from sim.errors import InputError
from sim.execution.checkpoints import PATIENCE
from sim.learning.files import Origin, Trained
from sim.writing import remove, write_whole
from variants.registry import preset_options

FORMAT: Final = 2
_STATE, _SNAPSHOT = "state ", "snapshot "
_VERSIONS = "rules_version", "players_version"
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, TypeError)


class TrainingCheckpoint(NamedTuple):
    path: Path
    identity: dict[str, Any]  # all that settles the training

    @classmethod
    def found(cls, usual: Path, identity: dict[str, Any]) -> "TrainingCheckpoint":
        """Find a training's file by what it holds, or else give it the usual path."""
        for path in () if usual.exists() else sorted(usual.parent.glob(f"*{usual.suffix}")):
            if _identity_in(path) | {name: identity[name] for name in _VERSIONS} == identity:
                return cls(path, identity)
        return cls(usual, identity)

    @property
    def is_outdated(self) -> bool:
        """Whether it was saved under other versions of the rules or players, so that it cannot go on."""
        return _identity_in(self.path) not in ({}, self.identity)

    def save(self, trainer: Trainer, snapshots: dict[int, Trained]) -> None:
        """Write the trainer's state, and the networks that it had after some numbers of games."""
        origins = {games: each.origin.model_dump() for games, each in snapshots.items()}
        about = {"format": FORMAT, "identity": self.identity, "snapshots": origins}
        arrays: dict[str, Any] = {_STATE + name: array for name, array in trainer.state().items()}
        arrays |= {f"{_SNAPSHOT}{games}": each.parameters for games, each in snapshots.items()}
        np.savez(data := BytesIO(), about=np.array(json.dumps(about)), **arrays)
        write_whole(self.path, data.getvalue(), PATIENCE)

    def delete(self) -> None:
        remove(self.path, PATIENCE)

    def restore(self, trainer: Trainer) -> dict[int, Trained]:
        """Put the trainer back as it was saved, and return the snapshots."""
        try:
            with self.path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
                about = json.loads(str(stored["about"]))
                if about["format"] <= FORMAT:
                    about, arrays = migrations.training_checkpoint(about, dict(stored), preset_options())
                    trainer.restore(
                        {n.removeprefix(_STATE): a for n, a in arrays.items() if n.startswith(_STATE)}
                    )
                    return {
                        int(games): Trained(Origin(**origin), arrays[_SNAPSHOT + games])
                        for games, origin in about["snapshots"].items()
                    }
            fault = "is from a newer cardlab. Upgrade, or add"
        except _DAMAGE:
            fault = "is damaged. Add"
        raise InputError(f"The checkpoint '{self.path}' {fault} --restart to discard it.")


def _identity_in(path: Path) -> dict[str, Any]:
    """Return nothing for a file that is missing, damaged or newer."""
    with suppress(OSError, *_DAMAGE), path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
        if (about := json.loads(str(stored["about"])))["format"] <= FORMAT:
            return dict(migrations.training_checkpoint(about, {}, preset_options())[0]["identity"])
    return {}
