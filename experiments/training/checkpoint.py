"""The file from which a stopped training goes on. It holds only numbers and text. See `docs/formats.md`."""

import json
import zipfile
import zlib
from io import BytesIO
from pathlib import Path
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

from experiments.training.trainer import Trainer
from sim.errors import InputError, RunError
from sim.execution.checkpoints import write_whole
from sim.learning.files import Origin, Trained

FORMAT: Final = 1
_STATE, _SNAPSHOT = "state ", "snapshot "
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, LookupError, TypeError)


class TrainingCheckpoint(NamedTuple):
    path: Path
    identity: dict[str, Any]  # all that settles the training

    def save(self, trainer: Trainer, snapshots: dict[int, Trained]) -> None:
        """Write the trainer's state, and the networks that it had after some numbers of games."""
        origins = {games: each.origin.model_dump() for games, each in snapshots.items()}
        about = {"format": FORMAT, "identity": self.identity, "snapshots": origins}
        arrays: dict[str, Any] = {_STATE + name: array for name, array in trainer.state().items()}
        arrays |= {f"{_SNAPSHOT}{games}": each.parameters for games, each in snapshots.items()}
        np.savez(data := BytesIO(), about=np.array(json.dumps(about)), **arrays)
        try:
            self.path.parent.mkdir(exist_ok=True)
            write_whole(self.path, data.getvalue())
        except OSError as error:
            raise RunError(f"Cannot save a checkpoint in '{self.path.parent}': {error.strerror}.") from None

    def restore(self, trainer: Trainer) -> dict[int, Trained]:
        """Put the trainer back as it was saved, and return the snapshots."""
        try:
            with self.path.open("rb") as file, np.lib.npyio.NpzFile(file) as stored:
                about = json.loads(str(stored["about"]))
                if about["format"] <= FORMAT:
                    arrays: dict[str, NDArray[Any]] = dict(stored)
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
