"""An output folder. One run holds it at a time, and writes its files all together or not at all."""

import os
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from experiments.core import staging
from sim.errors import InputError

PRIVATE = ".checkpoints"


class OutputFolder(NamedTuple):
    out: Path
    private: Path  # for checkpoints, and for files on their way

    def staged(self) -> AbstractContextManager[Path]:
        """Give a folder to write in, whose files move to `out` if the block ends well."""
        return staging.staged(self.out, self.private / "stage")


@contextmanager
def locked_folder(out: Path) -> Iterator[OutputFolder]:
    """Create and lock an output folder. The system releases the lock however the process ends."""
    from filelock import Timeout

    with ExitStack() as stack:
        try:
            out = Path(os.path.expanduser(out))
            private = out / PRIVATE
            made = [folder for folder in (private, *private.parents) if not folder.exists()]
            private.mkdir(parents=True, exist_ok=True)
            stack.callback(_remove_empty, made)  # only after the lock, which Windows cannot delete while open
            stack.enter_context(staging.locked(private))
            stack.callback(_tidy, private)
            (private / ".gitignore").write_text("*\n")
        except Timeout:
            raise InputError(
                f"Another run is using the folder '{out}'. Wait for it, or use another."
            ) from None
        except OSError as error:
            reason = "it is a file" if os.path.isfile(out) else error.strerror
            raise InputError(f"Cannot write to the folder '{out}': {reason}.") from None
        yield OutputFolder(out, private)


def _tidy(private: Path) -> None:
    """A run that has nothing to keep leaves nothing."""
    if not any(private.glob("*.json")):
        shutil.rmtree(private, ignore_errors=True)


def _remove_empty(made: list[Path]) -> None:
    for folder in made:
        with suppress(OSError):  # It goes only if it was left empty.
            folder.rmdir()
