"""The experiments. Each answers a question about a game's rules, and returns a `Result`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from experiments.api import compare, design, env, hand, odds, simulate, sweep, train
    from experiments.result import Result, read_result

__all__ = ["Result", "compare", "design", "env", "hand", "odds", "read_result", "simulate", "sweep", "train"]

_HOMES = dict.fromkeys(__all__, "api") | {"Result": "result", "read_result": "result"}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `cardlab --help` does not wait for numba."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
