"""Imitates Windows, which neither replaces nor deletes a file that another program has open."""

import errno
from math import inf
from pathlib import Path

from sim import writing


def hold_open(monkeypatch, pattern, tries=inf):
    """Refuse so many tries to change files whose names match, and return the list of refusals."""
    refused, replace, unlink = [], Path.replace, Path.unlink

    def check(path):
        if path.match(pattern) and len(refused) < tries:
            refused.append(path)
            error = PermissionError(errno.EACCES, "Access is denied")
            error.winerror = 5
            raise error

    monkeypatch.setattr(Path, "replace", lambda new, path: check(path) or replace(new, path))
    monkeypatch.setattr(Path, "unlink", lambda path, **rest: check(path) or unlink(path, **rest))
    monkeypatch.setattr(writing, "PATIENCE", 0)
    return refused
