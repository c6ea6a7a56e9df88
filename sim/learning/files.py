"""Trained networks, and the `.npz` files that hold them. A file holds only numbers and text."""

import hashlib
import json
import os
import zipfile
import zlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Final

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from sim.compiled.records import dtype_of
from sim.errors import InputError
from sim.learning.gradients import Model
from sim.learning.network import LARGEST_WEIGHT

FORMAT: Final = 1
PARAMETERS: Final = dtype_of(Model).itemsize // 4
_MOST_BYTES: Final = 4_000_000  # unpacked
_DAMAGE: Final = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(ValueError, KeyError, TypeError, AttributeError),
)


class Origin(BaseModel, frozen=True):
    """How a network was trained."""

    game: str = Field(max_length=100)
    rules: str = Field(max_length=20_000)  # as `load` reads them
    games: int  # in all, with those of the network that it started from
    seed: int
    against: str | None = Field(None, max_length=1000)  # None for self-play


@dataclass(frozen=True, eq=False)
class Trained:
    origin: Origin
    parameters: NDArray[np.float32]  # a `Model`, flat

    @property
    def model(self) -> Any:
        return self.parameters.view(dtype_of(Model))[0]

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(self.parameters.tobytes()).hexdigest()[:16]


def write_trained(trained: Trained, file: IO[bytes]) -> None:
    about = json.dumps({"format": FORMAT} | trained.origin.model_dump(), ensure_ascii=False)
    np.savez_compressed(file, about=np.array(about), parameters=trained.parameters)


def read_trained(path: str | Path) -> Trained:
    """Read a trained player, and refuse a file that is damaged or in a newer format."""
    damaged = InputError(f"'{path}' is damaged, or is not a player that cardlab train saved.")
    try:
        with open(os.path.expanduser(path), "rb") as file, np.lib.npyio.NpzFile(file) as stored:
            if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > _MOST_BYTES:
                raise damaged
            about = json.loads(str(stored["about"]))
            if about["format"] > FORMAT:
                raise InputError(
                    f"'{path}' is in format {about['format']}. "
                    f"This cardlab reads up to format {FORMAT}: upgrade it to use the file."
                )
            origin, parameters = Origin(**about), stored["parameters"]
            is_whole = parameters.dtype == np.float32 and parameters.shape == (PARAMETERS,)
    except InputError:
        raise
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise InputError(f"Cannot read '{path}': {error.strerror}.") from None
    except _DAMAGE:
        raise damaged from None
    if not (is_whole and np.all(np.abs(parameters) <= np.float32(LARGEST_WEIGHT))):
        raise damaged
    return Trained(origin, parameters)
