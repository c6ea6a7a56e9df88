"""An output folder. One run holds it at a time, and writes its files all together or not at all."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sim.errors import InputError

PRIVATE = ".checkpoints"
# Some network drives have no locks, but can be written.
_NO_LOCKS = (errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP)


class Held(NamedTuple):
    out: Path
    private: Path  # for checkpoints, and for files on their way

    @contextmanager
    def staged(self) -> Iterator[Path]:
        """A folder to write in, whose files move to `out` if the block ends well. Others there are left."""
        stage = self.private / "stage"
        shutil.rmtree(stage, ignore_errors=True)  # A run that was killed may have left one.
        try:
            (stage / "new").mkdir(parents=True)
            yield stage / "new"
            _move_all(stage / "new", self.out, stage)
        finally:
            shutil.rmtree(stage, ignore_errors=True)


@contextmanager
def holding(out: Path) -> Iterator[Held]:
    """The system releases the lock however the process ends."""
    from filelock import FileLock, Timeout

    with ExitStack() as stack:
        try:
            out = Path(os.path.expanduser(out))
            private = out / PRIVATE
            made = [folder for folder in (private, *private.parents) if not folder.exists()]
            private.mkdir(parents=True, exist_ok=True)
            stack.callback(_remove_empty, made)  # only after the lock, which Windows cannot delete while open
            try:
                stack.enter_context(FileLock(private / "lock", blocking=False))
            except OSError as error:
                if error.errno not in _NO_LOCKS:
                    raise
            stack.callback(_tidy, private)
            (private / ".gitignore").write_text("*\n")
        except Timeout:
            raise InputError(
                f"Another run is using the folder '{out}'. Wait for it, or use another."
            ) from None
        except OSError as error:
            reason = "it is a file" if os.path.isfile(out) else error.strerror
            raise InputError(f"Cannot write to the folder '{out}': {reason}.") from None
        yield Held(out, private)


def _tidy(private: Path) -> None:
    """A run that has nothing to keep leaves nothing."""
    if not any(private.glob("*.json")):
        shutil.rmtree(private, ignore_errors=True)


def _remove_empty(made: list[Path]) -> None:
    for folder in made:
        with suppress(OSError):  # It goes only if it was left empty.
            folder.rmdir()


def _move_all(new: Path, out: Path, spare: Path) -> None:
    """Each file is replaced in one step, and if any fails, all are put back."""
    moved: list[tuple[Path, Path | None]] = []
    try:
        for number, file in enumerate(sorted(path for path in new.rglob("*") if path.is_file())):
            target = out / file.relative_to(new)
            target.parent.mkdir(parents=True, exist_ok=True)
            moved.append(
                (target, Path(shutil.copy2(target, spare / str(number))) if target.exists() else None)
            )
            file.replace(target)
    except BaseException:
        for target, earlier in moved:
            if earlier:
                earlier.replace(target)
            else:
                target.unlink(missing_ok=True)
        raise
