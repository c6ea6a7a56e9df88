"""The games: one folder each, and a registry that turns a name into a variant."""

from sim.errors import GameError, IllegalMove, InputError
from variants.actions import PASS, Play
from variants.base import Variant
from variants.game import Game
from variants.registry import load
from variants.view import View

__all__ = ["PASS", "Game", "GameError", "IllegalMove", "InputError", "Play", "Variant", "View", "load"]
