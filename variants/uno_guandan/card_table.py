"""Turns the rows of a variant's function cards into the table that kernels read."""

from collections.abc import Callable
from functools import lru_cache
from operator import methodcaller

import numpy as np

from sim.cards import FUNCTION, JOKER_CARDS, ONE_DECK, SUITS
from sim.cards.functions import COLOUR_NAMES, PAPER_TITLES, FunctionCard, FunctionCards
from sim.compiled.records import Integers, as_records, width_of
from variants.kinds import Kinds
from variants.uno_guandan.card_rows import EFFECTS, CardRow, card_names
from variants.uno_guandan.options import UnoOptions
from variants.uno_guandan.rules.cards import NO_COLOUR, CardTable
from variants.uno_guandan.rules.params import UnoGameRules, UnoRules

_PLAIN_EFFECTS = [effect for effect in EFFECTS if effect != "ban"]  # Each is on or off, or an amount.


def _cards_of_row(name: str, row: CardRow, ban_turns: int) -> list[FunctionCard]:
    return [
        FunctionCard(
            card,
            name,
            tuple(filter(None, (row.title, PAPER_TITLES.get(name)))),
            colour,
            row.copies,
            row.timing,
            bans_colour=row.ban == "colour",
            banned_kinds=() if isinstance(row.ban, str) else row.ban,
            turns=row.turns or ban_turns,
            binds_opponents=row.binds == "opponents",
            effects={effect: getattr(row, effect) for effect in _PLAIN_EFFECTS if getattr(row, effect)},
        )
        for card, colour in zip(card_names(name, row), row.colours or [None], strict=True)
    ]


def function_cards(options: UnoOptions) -> FunctionCards:
    """Variants with the same cards share them, and so whatever is cached for those cards."""
    return _cards_of_rows(tuple(options.card_rows().items()), options.ban_turns)


@lru_cache(maxsize=256)
def _cards_of_rows(rows: tuple[tuple[str, CardRow], ...], ban_turns: int) -> FunctionCards:
    return FunctionCards([card for name, row in rows for card in _cards_of_row(name, row, ban_turns)])


def cards_where(functions: FunctionCards, has: Callable[[FunctionCard], object]) -> int:
    return sum(1 << number - FUNCTION for number, card in functions.in_deck.items() if has(card))


@lru_cache(maxsize=256)
def card_table(functions: FunctionCards, kinds: Kinds) -> Integers:
    """Return the integers of a `CardTable`."""

    def where(has: Callable[[FunctionCard], object]) -> int:
        return cards_where(functions, has)

    memory = np.zeros(width_of(CardTable), np.int64)
    table: CardTable = as_records(memory, CardTable)[0]
    table.starts = functions.starts
    table.before_turn = where(lambda card: card.timing == "before_turn")
    table.with_play = where(lambda card: card.timing == "with_play")
    table.as_turn = where(lambda card: card.timing == "as_turn")
    table.colour_bans = where(lambda card: card.bans_colour)
    table.kind_bans = where(lambda card: card.banned_kinds)
    table.bind_opponents = where(lambda card: card.bans and card.binds_opponents)
    for effect in _PLAIN_EFFECTS:  # `skip` fills in `table.skips`, and so on.
        setattr(table, f"{effect}s", where(methodcaller("has", effect)))
    table.blanks = where(lambda card: card.only_bans and not card.bans)
    table.plain_bans = where(lambda card: card.only_bans and card.bans_colour)
    table.pressing = table.with_play & table.reverses & table.demands & ~table.paints
    table.others = (table.with_play | table.as_turn) & ~(table.pressing | table.paints)
    for number, card in functions.in_deck.items():
        details = table.details[number - FUNCTION]
        details.colour = COLOUR_NAMES[:SUITS].index(card.colour) if card.colour else NO_COLOUR
        details.row, details.of_row = (
            functions.rows.index(card.row),
            functions.of_rows(card.row) & table.starts,
        )
        details.banned_kinds = kinds.bits(card.banned_kinds)
        details.turns, details.draw = card.turns, card.effects.get("draw", 0)
        if card.colour:
            table.of_colour[details.colour] |= 1 << number - FUNCTION
    return memory


def game_rules(options: UnoOptions) -> UnoGameRules:
    functions = function_cards(options)
    uno = UnoRules(
        ban_any_time=options.ban_timing == "any_time",
        any_pass_yields=options.yield_when == "any_pass",
        singles_only=options.bundle == "single",
        carrier_demands=options.demand == "carrier_suit",
        palette_makes_flush=options.palette_makes_flush,
        coloured=ONE_DECK & ~JOKER_CARDS if options.joker_colours == "none" else ONE_DECK,
        must_shed_all=options.going_out == "all_cards",
        shown=options.function_cards_shown,
        paints=cards_where(functions, lambda card: card.has("paint")),
    )
    return UnoGameRules(options.guandan_rules(), functions.starts, uno)
