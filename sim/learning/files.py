"""Trained networks, and the `.npz` files that hold them. A file holds only numbers and text."""

import hashlib
import json
import os
import zipfile
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import resources
from pathlib import Path
from typing import IO, Any, Final

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field

from sim import migrations
from sim.compiled.records import blank, dtype_of
from sim.errors import InputError
from sim.learning.gradients import Model
from sim.learning.network import LARGEST_WEIGHT, Network, Screen, quantize, show_rules

FORMAT: Final = 2
PARAMETERS: Final = dtype_of(Model).itemsize // 4
_MOST_BYTES: Final = 4_000_000  # unpacked
_DAMAGE: Final = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, MemoryError),
    *(ValueError, LookupError, TypeError, AttributeError),
)


class Origin(BaseModel, frozen=True):
    """How a network was trained."""

    game: str = Field(max_length=100)
    rules: str | None = Field(max_length=20_000)  # as `load` reads them, or None if they were drawn at random
    games: int  # in all, with those of the network that it started from
    seed: int
    against: str | None = Field(None, max_length=1000)  # None for self-play


@dataclass(frozen=True, eq=False)
class Trained:
    origin: Origin
    parameters: NDArray[np.float32]  # a `Model`, flat
    stored_digest: str = ""  # of the file that it was read from, whatever its format
    resource: tuple[str, str] | None = None  # the package and name of a shipped one

    @property
    def model(self) -> Any:
        return self.parameters.view(dtype_of(Model))[0]

    @cached_property
    def digest(self) -> str:
        return self.stored_digest or _digest(self.parameters)

    @cached_property
    def _integers(self) -> dict[str, Any]:
        networks = {"policy": blank(Network), "critic": blank(Network), "screen": blank(Screen)}
        for name, network in networks.items():
            quantize(self.model[name], network)
        return networks

    def copy_to(self, networks: Any, place: int, name: str, rule_inputs: Sequence[float]) -> None:
        """Put the policy, the critic or the screen at a place among some networks, ready for these rules."""
        networks[place] = self._integers[name]
        show_rules(self.model[name], networks[place], rule_inputs)

    def __reduce__(self) -> tuple[Any, ...]:
        """Workers have the shipped networks already."""
        if self.resource:
            return shipped, self.resource
        return Trained, (self.origin, self.parameters, self.stored_digest)


def _digest(parameters: NDArray[Any]) -> str:
    return hashlib.sha256(parameters.tobytes()).hexdigest()[:16]


@cache
def shipped(package: str, name: str) -> Trained:
    trained = read_trained(str(resources.files(package) / name))
    return Trained(trained.origin, trained.parameters, trained.digest, (package, name))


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
            origin, digest = Origin(**about), _digest(stored["parameters"])
            parameters = migrations.network(stored["parameters"], about["format"])
            is_whole = parameters.dtype == np.float32 and parameters.shape == (PARAMETERS,)
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(
            f"There is no file '{path}'. "
            "Make one with `cardlab train VARIANT --save FILE.npz`, or use the player learned."
        ) from None
    except (PermissionError, IsADirectoryError) as error:
        raise InputError(f"Cannot read '{path}': {error.strerror}.") from None
    except _DAMAGE:
        raise damaged from None
    if not (is_whole and np.all(np.abs(parameters) <= np.float32(LARGEST_WEIGHT))):
        raise damaged
    return Trained(origin, parameters, digest)
