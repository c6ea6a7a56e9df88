"""UNO-Guandan's options as compiled code reads them, at run time."""

from typing import NamedTuple

from variants.guandan.rules.params import GameRules


class UnoRules(NamedTuple):
    ban_any_time: bool
    any_pass_yields: bool
    singles_only: bool  # what a card may be attached to
    carrier_demands: bool
    palette_makes_flush: bool
    coloured: int  # the base cards that have a colour
    must_shed_all: bool
    shown: bool  # whether function cards are held face up
    paints: int  # the cards that paint, as in the `CardTable`


class UnoGameRules(NamedTuple):
    guandan: GameRules
    functions: int  # the `starts` of the deck's function cards
    uno: UnoRules
