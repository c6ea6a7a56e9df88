"""Turns a name into a variant."""

from importlib import import_module
from typing import Any

from sim.typed import match_name, tidy
from variants.base import Variant

# A game's folder has a module `variant`, whose PRESETS lists (a description, a variant).
GAMES = (
    "guandan",
    "uno_guandan",
    "gandengyan",
)
_IN_CHINESE = {"掼蛋": "guandan", "干瞪眼": "gandengyan"}


def presets() -> dict[str, tuple[str, Variant[Any]]]:
    """Each preset's description and variant, by name."""
    found = (preset for game in GAMES for preset in import_module(f"variants.{game}.variant").PRESETS)
    return {variant.name: (description, variant) for description, variant in found}


def load(name: str, /, **options: object) -> Variant[Any]:
    """A preset, with any options changed: `load("guandan", level="7")`."""
    known = presets()
    return known[match_name("variant", _IN_CHINESE.get(tidy(str(name)), name), known)][1].with_options(
        **options
    )
