"""The games: one folder each, and a registry that turns a name into a variant."""

from sim.errors import InputError
from variants.base import Play, Variant
from variants.registry import load

__all__ = ["InputError", "Play", "Variant", "load"]
