"""The questions. Each returns a `Result`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from experiments.questions import odds, simulate
    from experiments.result import Result

__all__ = ["Result", "odds", "simulate"]

_HOMES = {"Result": "result", "odds": "questions", "simulate": "questions"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `cardlab --help` does not wait for numba."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
