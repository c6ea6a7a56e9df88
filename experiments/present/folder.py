"""Writes a run's files all together or not at all."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sim.errors import InputError


@contextmanager
def staged(out: Path) -> Iterator[Path]:
    """A folder to write in, whose files move to `out` if the block ends well. Others there are left."""
    try:
        out = out.expanduser()
        made = [folder for folder in (out, *out.parents) if not folder.exists()]
        out.mkdir(parents=True, exist_ok=True)
        stage = Path(tempfile.mkdtemp(prefix=".cardlab-", dir=out))
    except (OSError, RuntimeError) as error:
        reason = "it is a file" if os.path.isfile(out) else getattr(error, "strerror", error)
        raise InputError(f"Cannot write to the folder '{out}': {reason}.") from None
    try:
        new = stage / "new"
        new.mkdir()
        yield new
        _move_all(new, out, stage)
    finally:
        shutil.rmtree(stage, ignore_errors=True)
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
