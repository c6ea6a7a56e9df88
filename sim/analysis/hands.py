"""Dealt hands in bulk, and the columns that describe them."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from sim import cards as c
from sim.bits import cards_of_ranks, cards_of_suits, count_at, only
from sim.cards.notation import RANK_NAMES, SUIT_NAMES, base_cards, card_name
from sim.compiled import Kernel
from sim.compiled.records import Integers, Record, as_records, blank, column_numbers, width_of
from sim.engine.dealt import Dealt
from sim.stats.metrics import Metric, RowHeader


class Hands:
    """Many hands, from a row of integers for each that is laid out as `Dealt`."""

    def __init__(self, integers: Integers) -> None:
        self._integers = np.ascontiguousarray(integers).reshape(-1, width_of(Dealt))
        self._measured: dict[Kernel, Integers] = {}

    @cached_property
    def _fields(self) -> Integers:
        return np.ascontiguousarray(self._integers.T)

    def holding(self, cards: int) -> Integers:
        """How many of these base cards each hand has."""
        at = _AT.cards
        once, twice = (np.bitwise_count(self._fields[word] & cards) for word in (at.once, at.twice))
        return np.asarray(once + twice, np.int64)

    def functions(self, *numbers: int) -> Integers:
        counts: Any = self._fields[_AT.functions]
        return np.asarray(np.sum([count_at(counts, number) for number in numbers], axis=0))

    def measured(self, evaluate: "HandEvaluator") -> Integers:
        """A row for each hand."""
        if evaluate.kernel not in self._measured:
            rows = self._measured[evaluate.kernel] = np.zeros(
                (len(self._integers), width_of(evaluate.row)), np.int64
            )
            hands = as_records(self._integers, Dealt)
            evaluate.kernel(hands, blank(evaluate.workspace), evaluate.rules, as_records(rows, evaluate.row))
        return self._measured[evaluate.kernel]


_AT = column_numbers(Dealt)


def one_hand(cards: Sequence[int], setting: int) -> Hands:
    return Hands(np.array([*base_cards(cards), c.function_counts(Counter(cards)), setting], np.int64))


class HandColumn(NamedTuple):
    meaning: str
    of: Callable[[Hands], Integers]
    is_flag: bool = False
    evaluate: "HandEvaluator | None" = None


class HandEvaluator(NamedTuple):
    """A kernel that measures given hands: `kernel(hands, workspace, rules, rows)`."""

    kernel: Kernel
    workspace: type[Record]
    rules: Any
    row: type[Record]

    def warm_up(self) -> None:
        Hands(np.zeros(0, np.int64)).measured(self)

    def columns(self, metrics: Iterable[Metric]) -> dict[str, HandColumn]:
        """A column for each figure of these metrics that is taken over hands."""

        def reader(column: int) -> Callable[[Hands], Integers]:
            return lambda hands: hands.measured(self)[:, column]

        return {
            metric.name + f"_{key}" * bool(key): HandColumn(
                metric.title + f": {key}" * bool(key), reader(column), metric.scale == "share", self
            )
            for metric in metrics
            for key, (column, per) in metric.ratios.items()
            if per == column_numbers(RowHeader).one
        }


def counted(meaning: str, cards: int) -> HandColumn:
    return HandColumn(meaning, lambda hands: hands.holding(cards))


def plain_hand_columns() -> dict[str, HandColumn]:
    """What can be counted in any game. Wilds count at their face value."""
    suits = {
        name: counted(f"{name.title()}, without jokers", cards_of_suits(1 << suit) & ~c.JOKER_CARDS)
        for suit, name in enumerate(SUIT_NAMES)
    }
    ranks = {
        f"rank_{name.lower()}": counted(f"Cards of rank {name}", cards_of_ranks(only(rank)))
        for rank, name in enumerate(RANK_NAMES[: c.RANKS])
    }
    return {
        "base_cards": counted("Cards, without function cards", c.ONE_DECK),
        "big_jokers": counted("Big jokers", 1 << c.BIG_JOKER_CARD),
        "small_jokers": counted("Small jokers", 1 << c.SMALL_JOKER_CARD),
        "jokers": counted("Jokers of either size", c.JOKER_CARDS),
        **suits,
        **ranks,
    }


def function_columns() -> dict[str, HandColumn]:
    def held(meaning: str, *numbers: int) -> HandColumn:
        return HandColumn(meaning, lambda hands: hands.functions(*numbers))

    bans, reverses = range(c.BAN + c.RED, c.BAN + c.GREEN + 1), range(c.REVERSE + c.RED, c.REVERSE + c.GREEN)
    each = {}
    for number in (*bans, *reverses):
        kind, colour = card_name(c.FUNCTION + number).lower().split("_")
        each[f"{colour}_{kind}s"] = held(f"{colour.title()} {kind}s", number)
    return {
        "function_cards": held("Function cards", *bans, *reverses, c.PALETTE),
        "ban_cards": held("Bans, green ones too", *bans),
        "reverse_cards": held("Reverses", *reverses),
        "palette_cards": held("Palettes", c.PALETTE),
        **each,
    }
