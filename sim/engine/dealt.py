"""Where a row of a round keeps the hands as they were dealt."""

from typing import Annotated

from sim import cards as c
from sim.cards.dealer import MAX_SEATS
from sim.compiled import rule
from sim.compiled.records import Record
from sim.stats.metrics import RowHeader


class Dealt(Record):
    """One seat's hand as it was dealt, before any tribute."""

    cards: c.Pile
    functions: int
    setting: int  # whatever else the deal settled: Guandan's level, or Gandengyan's wilds


class Opening(Record):
    """The fields with which every row of a round begins. A game may keep fewer hands."""

    header: RowHeader
    dealt: Annotated[list[Dealt], MAX_SEATS]


@rule
def keep_hand(dealt: Dealt, cards: c.Cards, functions: int, setting: int) -> None:
    c.put(dealt.cards, cards)
    dealt.functions, dealt.setting = functions, setting
