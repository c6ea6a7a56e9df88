"""Writes files all together or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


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
