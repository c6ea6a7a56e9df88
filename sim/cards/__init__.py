"""Cards: their numbers, their names, the dealer, and plays."""

from sim.cards.core import *  # noqa: F403
