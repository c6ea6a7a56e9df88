"""The names that a new game's players import. See `docs/new-game.md`."""

from sim.players.kinds import GREEDY, PLANNER, RANDOM, SEARCH
from sim.players.state import PlayerState as Mind
from sim.players.state import any_bit
from sim.players.state import kind_this_turn as level_this_turn

__all__ = ["GREEDY", "PLANNER", "RANDOM", "SEARCH", "Mind", "any_bit", "level_this_turn"]
