"""Writes files all together or not at all, and one run at a time."""

import errno
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

# Some network drives have no locks, but can be written.
_NO_LOCKS = (errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP)


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of a folder, or raise filelock's `Timeout` if one is there."""
    from filelock import FileLock

    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(folder / "lock", blocking=False))
        except OSError as error:
            if error.errno not in _NO_LOCKS:
                raise
        yield


@contextmanager
def staged(out: Path, scratch: Path) -> Iterator[Path]:
    """Yield a folder to write in, whose files move to `out` if the block ends well.

    Other files in `out` are left. `scratch` must be on the same disk, and is emptied first and removed last.
    """
    shutil.rmtree(scratch, ignore_errors=True)  # A run that was killed may have left files there.
    try:
        (scratch / "new").mkdir(parents=True)
        yield scratch / "new"
        _move_all(scratch / "new", out, scratch)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def _move_all(new: Path, out: Path, spare: Path) -> None:
    """Each file is replaced in one step, and if any fails, all are put back."""
    files = sorted(path for path in new.rglob("*") if path.is_file())
    if len(files) == 1 and files[0].parent == new:  # One step cannot half fail, so needs no copy.
        files[0].replace(out / files[0].name)
        return
    moved: list[tuple[Path, Path | None]] = []
    try:
        for number, file in enumerate(files):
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
