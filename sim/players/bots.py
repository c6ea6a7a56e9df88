"""Players written in Python: any class with a method `choose(view)`."""

import copy
import hashlib
import importlib.util
import os
import sys
import traceback
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from sim.errors import InputError, unknown


@dataclass(frozen=True)
class Bot:
    """A player written in Python, given as a file and a class's name, or as the class or object itself."""

    file: Path | None
    given: Any
    code: bytes = b""  # of the file, as it was when the run began

    @property
    def digest(self) -> str:
        return hashlib.sha256(self.code).hexdigest()[:16]

    def make(self) -> Any:
        """Return a new instance of the bot, which remembers nothing."""
        source = self.given if self.file is None else getattr(_module(self.file, self.code), self.given)
        return source() if isinstance(source, type) else copy.deepcopy(source)


@cache
def _module(file: Path, code: bytes) -> Any:
    digest = Bot(file, None, code).digest
    spec = importlib.util.spec_from_loader(f"cardlab_bot_{digest}", None, origin=str(file))
    module: Any = spec and importlib.util.module_from_spec(spec)
    module.__file__, sys.modules[module.__name__] = str(file), module
    if str(file.parent) not in sys.path:
        sys.path.append(str(file.parent))  # for the files beside it
    with redirect_stdout(sys.stderr):
        exec(compile(code, file, "exec"), vars(module))
    return module


def what_went_wrong(error: BaseException) -> str:
    """Describe on one line an error in a user's code, with the last line of that code that ran."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not _is_ours(frame.filename)]
    place = f" at {Path(frames[-1].filename).name}, line {frames[-1].lineno}" if frames else ""
    return " ".join(f"{type(error).__name__}{place}: {error}".split())


def _is_ours(file: str) -> bool:
    root = Path(__file__).parents[2]
    return (
        any(Path(file).is_relative_to(root / folder) for folder in ("sim", "variants"))
        or "site-packages" in file
    )


def from_file(path: str, name: str) -> Bot:
    file = Path(os.path.expanduser(path)).absolute()
    try:
        code = file.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read the player's file '{path}': {error.strerror}.") from None
    try:
        names = vars(_module(file, code))
    except (Exception, SystemExit) as error:
        raise InputError(f"Cannot load '{path}': {what_went_wrong(error)}") from None
    players = [
        found for found, thing in names.items() if isinstance(thing, type) and hasattr(thing, "choose")
    ]
    if not players:
        raise InputError(f"'{path}' has no class with a method choose(view).")
    if name not in players and (name or len(players) > 1):
        raise unknown(f"player in {path}", name, players)
    return Bot(file, name or players[0], code)
