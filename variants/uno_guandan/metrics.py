"""What is recorded of each round of UNO-Guandan beyond Guandan's row, and the metrics made from it."""

from collections.abc import Sequence
from typing import Annotated

from sim.bits import bit_count, has_bit, lowest_bit
from sim.cards import GREEN, SUITS
from sim.cards.functions import COLOUR_NAMES, MAX_FUNCTIONS, MAX_ROWS, FunctionCards
from sim.cards.plays import MAX_KINDS, NOTHING, Shape
from sim.compiled import hot_rule, rare_rule, rule
from sim.compiled.records import Record
from sim.stats.metrics import Metric, distribution, family, figure
from variants.guandan import metrics as guandan
from variants.guandan.rules.params import RoundRules, team_of
from variants.guandan.rules.plays import JOKER_BOMB, THREE_JOKERS
from variants.uno_guandan.rules.cards import CardTable
from variants.uno_guandan.rules.moves import NO_LIMITS, Hand, Limits
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.selection import has_move
from variants.uno_guandan.rules.state import UnoPublicState, bans_ending, limits_of

# What is on the table: a kind of play, or else one of these.
LEAD, ANY_PLAY = MAX_KINDS, MAX_KINDS + 1


class Turns(Record):
    """Turns under one restriction."""

    open: int  # the seat would have a legal play without it, other restrictions kept
    restricted: int  # and has none with it
    declined: int  # or has one, and does not play


class ByTable(Record):
    on: Annotated[list[Turns], ANY_PLAY + 1]


class UnoRoundRow(guandan.RoundRow):
    bans: int
    reverses: int
    palettes: int
    harvests: int
    yields: int
    voluntary_yields: int
    jokers_cleared: int  # yields to all the jokers under bans alone
    cards_played: int
    cards_used: Annotated[list[int], MAX_ROWS]  # by the row of the table
    bans_by_colour: Annotated[list[int], GREEN + 1]
    bans_that_restricted: Annotated[list[int], SUITS]
    restricting: int  # which of the round's bans have, a bit each
    under_demand: Annotated[list[ByTable], SUITS]
    under_ban: Annotated[list[ByTable], SUITS]


@rare_rule
def count_cards(row: UnoRoundRow, cards: int, table: CardTable) -> None:
    """Count function cards by their effects. One that has none, and goes before a turn, is a green ban."""
    green = cards & table.blanks & table.before_turn
    row.bans += bit_count(green | cards & (table.colour_bans | table.kind_bans))
    row.bans_by_colour[GREEN] += bit_count(green)
    row.reverses += bit_count(cards & table.reverses)
    row.palettes += bit_count(cards & table.paints)
    while cards:
        details = table.details[lowest_bit(cards)]
        row.cards_used[details.row] += 1
        if cards & -cards & table.colour_bans:
            row.bans_by_colour[details.colour] += 1
        cards &= cards - 1


@hot_rule
def _count_turn(counts: Turns, restricted: bool, declined: bool) -> None:
    counts.open += 1
    counts.restricted += restricted
    counts.declined += declined


@hot_rule
def _count_open(turns: ByTable, top: Shape, restricted: bool, declined: bool) -> None:
    _count_turn(turns.on[LEAD if top.kind == NOTHING else top.kind], restricted, declined)
    if top.kind != NOTHING:
        _count_turn(turns.on[ANY_PLAY], restricted, declined)


@hot_rule
def _count_unblocked(row: UnoRoundRow, limits: Limits, top: Shape, declined: bool) -> None:
    if limits.demanded:
        _count_open(row.under_demand[lowest_bit(limits.demanded)], top, False, declined)
    banned = limits.banned
    while banned:
        _count_open(row.under_ban[lowest_bit(banned)], top, False, declined)
        banned &= banned - 1


@hot_rule
def count_move(row: UnoRoundRow, shape: Shape, top: Shape, table: UnoPublicState) -> None:
    """Count a play that is about to be made."""
    guandan.count_play(row, shape, table)
    row.cards_played += shape.size
    if table.running | table.demanded:
        row.harvests += bit_count(bans_ending(table))
        _count_unblocked(row, limits_of(table), top, False)


@rule
def _count_restricting(row: UnoRoundRow, table: UnoPublicState, colour: int) -> None:
    places = table.running & ~row.restricting
    while places:
        ban = table.bans[lowest_bit(places)]
        if has_bit(ban.colours, colour) and has_bit(ban.teams, team_of(table.seat)):
            row.restricting |= places & -places
            row.bans_that_restricted[colour] += 1
        places &= places - 1


@rule
def count_decline(
    row: UnoRoundRow,
    hand: Hand,
    top: Shape,
    blocked: bool,
    yields: bool,
    table: UnoPublicState,
    rules: RoundRules,
    uno: UnoRules,
) -> None:
    """Count a turn under restrictions on which the seat is not going to play."""
    limits = limits_of(table)
    row.yields += yields
    row.jokers_cleared += (
        yields and top.kind == JOKER_BOMB and top.size != THREE_JOKERS and not limits.demanded
    )
    if not blocked:
        row.voluntary_yields += yields
        _count_unblocked(row, limits, top, True)
    elif yields:  # A seat that a restriction blocks always yields.
        if limits.demanded and has_move(hand, top, Limits(limits.banned, 0, limits.kinds), rules, uno):
            _count_open(row.under_demand[lowest_bit(limits.demanded)], top, True, False)
        banned = limits.banned
        while banned:
            colour = lowest_bit(banned)
            lifted = Limits(limits.banned ^ 1 << colour, limits.demanded, limits.kinds)
            # With no other restriction, a seat that yields only when blocked is known to have had a play.
            is_known = lifted == NO_LIMITS and not uno.any_pass_yields
            if is_known or has_move(hand, top, lifted, rules, uno):
                _count_open(row.under_ban[colour], top, True, False)
                _count_restricting(row, table, colour)
            banned &= banned - 1


def function_metrics(c: UnoRoundRow, functions: FunctionCards, kind_names: Sequence[str]) -> list[Metric]:
    one, most = c.header.one, MAX_FUNCTIONS
    used = {row: (c.cards_used[place], one) for place, row in enumerate(functions.rows)}
    by_colour = {name: (c.bans_by_colour[i], one) for i, name in enumerate(COLOUR_NAMES)}
    restricting = {COLOUR_NAMES[i]: (c.bans_that_restricted[i], c.bans_by_colour[i]) for i in range(SUITS)}
    return [
        *([family("cards_used", "Function cards played a round", "Card", used, "count")] if used else []),
        distribution("bans", "Bans played in a round", "Bans", c.bans, one, most),
        family("bans_by_colour", "Bans played a round, by colour", "Colour", by_colour, "count"),
        distribution("reverses", "Reverses played in a round", "Reverses", c.reverses, one, most),
        distribution("palettes", "Palettes played in a round", "Palettes", c.palettes, one, most),
        distribution("harvests", "Harvests in a round", "Plays on a ban's last turn", c.harvests, one, most),
        distribution("yields", "Yields in a round", "Yields", c.yields, one, 220),
        figure(
            "voluntary_yield_rate", "Yields by a seat that had a legal play", c.voluntary_yields, c.yields
        ),
        figure("cards_per_turn", "Base cards played a turn", c.cards_played, c.turns, "count"),
        family("ban_restricted_any_turn", "Bans that restricted at least one turn", "Colour", restricting),
        *_turn_metrics("demand", c.under_demand, kind_names),
        *_turn_metrics("ban", c.under_ban, kind_names),
    ]


def _turn_metrics(source: str, by_colour: list[ByTable], kind_names: Sequence[str]) -> list[Metric]:
    def rate(what: str, title: str) -> Metric:
        ratios = {
            f"{table}/{COLOUR_NAMES[colour]}": (
                getattr(by_colour[colour].on[i], what),
                by_colour[colour].on[i].open,
            )
            for i, table in [*enumerate(kind_names), (LEAD, "lead"), (ANY_PLAY, "any_play")]
            for colour in range(SUITS)
        }
        return family(f"{source}_{what}", title, "On the table / colour", ratios)

    return [
        rate("restricted", f"Turns on which a {source} took away every legal play"),
        rate("declined", f"Turns under a {source} on which the seat could play but did not"),
    ]
