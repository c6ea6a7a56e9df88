"""The one way in which files are written: whole or not at all, and touching no other file."""

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import Final

from sim.errors import InputError, RunError

TEMPORARY: Final = ".cardlab-"  # begins the name of every temporary file and folder
LOCK: Final = "lock"
PATIENCE = 3.0  # seconds to wait for another program to close a file
_POLL = 0.05  # seconds
_IN_USE = (5, 32, 33)  # Windows' errors for a file that is open: denied, shared and locked
_NO_LOCKS = (errno.ENOLCK, errno.ENOTSUP, errno.EOPNOTSUPP)  # Some network drives can still be written.


def read_target(given: str | os.PathLike[str], fault: str, is_ours: Callable[[Path], bool]) -> Path:
    """Return the file that a user asks to have written. One that holds anything else is never replaced."""
    path = Path(os.path.expanduser(given))
    if os.path.exists(path) and not os.path.isfile(path):
        raise InputError(f"Cannot write '{path}': it is {'a folder' if path.is_dir() else 'not a file'}.")
    if os.path.isfile(path) and path.stat().st_size and not is_ours(path):
        raise InputError(f"This would replace '{path}', which {fault}. Use another name.")
    return path


def write_whole(path: Path, data: bytes, patience: float | None = None) -> None:
    """Write a file under a name of its own and to the disk, and then put it in its place in one step."""
    new = path.with_name(TEMPORARY + token_hex(6))
    try:
        with _reported(path):
            path.parent.mkdir(exist_ok=True)
            with new.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
        move(new, path, patience)
    finally:
        with suppress(OSError):
            new.unlink()


def move(source: Path, target: Path, patience: float | None = None) -> None:
    _when_closed(lambda: source.replace(target), target, patience)


def remove(path: Path, patience: float | None = None) -> None:
    _when_closed(lambda: path.unlink(missing_ok=True), path, patience)


def _when_closed(change: Callable[[], object], path: Path, patience: float | None) -> None:
    """Windows changes no file that another program has open, as a virus scanner does for a moment."""
    deadline = time.monotonic() + (PATIENCE if patience is None else patience)
    with _reported(path):
        while True:
            try:
                change()
                return
            except OSError as error:
                if not _is_in_use(error) or time.monotonic() > deadline:
                    raise
            time.sleep(_POLL)


def _is_in_use(error: OSError) -> bool:
    return getattr(error, "winerror", None) in _IN_USE


@contextmanager
def _reported(path: Path, kind: type[Exception] = RunError) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        in_use = "it is open in another program, such as Excel, or is read-only. Close it and try again"
        raise kind(f"Cannot write '{path}': {in_use if _is_in_use(error) else error.strerror}.") from None


@contextmanager
def staged(out: Path, scratch: Path) -> Iterator[Path]:
    """Yield an empty folder, whose files all move to `out` if the block ends well, or else none does.

    Other files in `out` are left. The folder is made in `scratch`, which must be on the same disk.
    """
    temporary = scratch / (TEMPORARY + token_hex(6))
    try:
        with _reported(out, InputError):
            (temporary / "new").mkdir(parents=True)
        yield temporary / "new"
        _move_all(temporary / "new", out, temporary)
    finally:
        shutil.rmtree(temporary, ignore_errors=True)


def _move_all(new: Path, out: Path, spare: Path) -> None:
    files = sorted(path for path in new.rglob("*") if path.is_file())
    with ExitStack() as undo:
        for number, file in enumerate(files):
            target, earlier = out / file.relative_to(new), spare / str(number)
            with _reported(target):
                target.parent.mkdir(parents=True, exist_ok=True)
                if target.exists() and file != files[-1]:  # Nothing can fail after the last.
                    shutil.copy2(target, earlier)
            move(file, target)
            if earlier.exists():
                undo.callback(move, earlier, target)
            elif file != files[-1]:
                undo.callback(remove, target)
        undo.pop_all()


@contextmanager
def locked(folder: Path, shown: Path) -> Iterator[None]:
    """Make a private folder and keep other runs out of it. Messages call it `shown`.

    The system releases the lock however the process ends. If nothing is left in the folder, it goes again,
    with any empty folders that were made for it.
    """
    from filelock import FileLock, Timeout

    made = [each for each in folder.parents if not os.path.exists(each)]
    with ExitStack() as stack:
        stack.callback(_remove_empty, [folder, *made])
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = stack.enter_context(ExitStack())
            try:
                lock.enter_context(FileLock(folder / LOCK, blocking=False))
            except OSError as error:
                if error.errno not in _NO_LOCKS:
                    raise
            stack.callback(_tidy, folder, lock)
            with suppress(FileExistsError), (folder / ".gitignore").open("x") as file:
                file.write("*\n")
        except Timeout:
            raise InputError(f"Another run is using '{shown}'. Wait for it, or use another name.") from None
        except OSError as error:
            is_file = any(os.path.isfile(each) for each in (folder, *folder.parents))
            reason = "it is a file, or is inside one" if is_file else error.strerror
            raise InputError(f"Cannot write to '{shown}': {reason}.") from None
        yield


def _tidy(folder: Path, lock: ExitStack) -> None:
    with suppress(OSError):
        for left in folder.glob(f"{TEMPORARY}*"):  # by a run that was killed
            shutil.rmtree(left) if left.is_dir() else left.unlink()
        if {each.name for each in folder.iterdir()} <= {LOCK, ".gitignore"}:
            lock.close()  # Windows cannot delete it while it is open.
            for name in (LOCK, ".gitignore"):
                (folder / name).unlink(missing_ok=True)


def _remove_empty(folders: list[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()
