"""The games: one folder each, and a registry that turns a name into a variant."""

from sim.errors import GameError, IllegalMove, InputError
from variants.base import Variant
from variants.interactive.actions import PASS, Play
from variants.interactive.game import Game
from variants.interactive.view import View
from variants.registry import load

__all__ = ["PASS", "Game", "GameError", "IllegalMove", "InputError", "Play", "Variant", "View", "load"]
