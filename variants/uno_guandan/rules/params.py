"""UNO-Guandan's options as compiled code reads them, at run time."""

from typing import NamedTuple

from variants.guandan.rules.params import GameRules


class UnoRules(NamedTuple):
    ban_turns: int
    ban_any_time: bool
    any_pass_yields: bool
    singles_only: bool  # what a reverse or the palette may be attached to
    carrier_demands: bool
    palette_makes_flush: bool
    coloured: int  # the base cards that have a colour
    must_shed_all: bool


class UnoGameRules(NamedTuple):
    guandan: GameRules
    functions: int  # the deck's function cards, as counts by their number
    uno: UnoRules
