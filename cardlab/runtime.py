"""Explains the one system library that a fresh Windows may lack."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_ADVICE = (
    "This computer lacks the Microsoft Visual C++ Redistributable. "
    "Install it from https://aka.ms/vs/17/release/vc_redist.x64.exe, and try again."
)


class MissingRuntime(ImportError):
    """numba and matplotlib cannot load without the Visual C++ runtime, and do not say why."""


@contextmanager
def explaining_missing_runtime() -> Iterator[None]:
    try:
        yield
    except (ImportError, OSError):
        if sys.platform == "win32":
            try:
                ctypes.CDLL("msvcp140.dll")
            except OSError:
                raise MissingRuntime(_ADVICE) from None
        raise
