"""Card-game rules in numbers. This module is the whole public interface, which `docs/python.md` describes.

Example:
    >>> import cardlab
    >>> guandan = cardlab.load("guandan", wilds=False)
    >>> cardlab.simulate(guandan, games=100, players="greedy", jobs=1).run["count"]
    100
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from cardlab.runtime import explaining_missing_runtime

if TYPE_CHECKING:
    from experiments import Result, compare, design, env, hand, odds, read_result, simulate, sweep, train
    from variants import PASS, Game, GameError, IllegalMove, InputError, Play, Variant, View, load

__all__ = [
    "PASS",
    "Game",
    "GameError",
    "IllegalMove",
    "InputError",
    "Play",
    "Result",
    "Variant",
    "View",
    "compare",
    "design",
    "env",
    "hand",
    "load",
    "odds",
    "read_result",
    "simulate",
    "sweep",
    "train",
]


def __getattr__(name: str) -> Any:
    """Import on first use, so that `cardlab --help` does not wait for numba."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    with explaining_missing_runtime():
        variants = import_module("variants")
        return getattr(variants if name in variants.__all__ else import_module("experiments"), name)


def __dir__() -> list[str]:
    return __all__
