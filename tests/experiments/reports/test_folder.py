"""An output folder on a file system that has no locks."""

import errno

import pytest
from filelock import FileLock

from experiments.core.folder import locked_folder
from sim.errors import InputError


def fail_to_lock(monkeypatch, number):
    def acquire(*_, **__):
        raise OSError(number, "No luck")

    monkeypatch.setattr(FileLock, "acquire", acquire)


@pytest.mark.parametrize("number", [errno.ENOLCK, errno.ENOTSUP])
def test_a_folder_without_locks_is_still_written(monkeypatch, tmp_path, number):
    fail_to_lock(monkeypatch, number)
    with locked_folder(tmp_path / "out") as held, held.staged() as folder:
        (folder / "report.html").touch()
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["report.html"]


def test_any_other_failure_to_lock_is_reported_and_leaves_nothing(monkeypatch, tmp_path):
    fail_to_lock(monkeypatch, errno.EACCES)
    with pytest.raises(InputError, match="No luck"), locked_folder(tmp_path / "out"):
        pass
    assert list(tmp_path.iterdir()) == []
