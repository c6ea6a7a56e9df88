"""Card-game rules in numbers. This module is the whole public interface, which `docs/python.md` describes.

Example:
    >>> import cardlab
    >>> guandan = cardlab.load("guandan", wilds=False)
    >>> cardlab.simulate(guandan, games=100, players="greedy", jobs=1).run["count"]
    100
"""

from experiments import Result, compare, design, hand, odds, read_result, simulate, sweep, train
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
    "hand",
    "load",
    "odds",
    "read_result",
    "simulate",
    "sweep",
    "train",
]
