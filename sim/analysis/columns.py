"""The columns that games have in common, from which each game puts its schema together."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from operator import methodcaller
from typing import Any

import numpy as np

from sim import cards as c
from sim.analysis.hands import HandEvaluator, Hands
from sim.analysis.schema import ONE, Column, Pile, Piles, Rounds, stored
from sim.bits import cards_of_ranks, cards_of_suits, only
from sim.cards.functions import COLOUR_NAMES, PAPER_TITLES, FunctionCards
from sim.cards.notation import RANK_NAMES, SUIT_NAMES
from sim.compiled.records import Integers
from sim.engine.dynamics import Dynamics
from sim.stats.metrics import Metric

# Columns of a round. The arguments are places in the game's row.


def stored_by_seat(name: str, positions: Sequence[int], meaning: str) -> Column:
    """Describe a number that the kernel writes once for each seat, at these places in its row."""
    return Column(name, lambda rounds: rounds.rows[:, positions].T, meaning, per="seat")


def outcome_columns(leader: int, first_out: int, winning_side: int) -> list[Column]:
    """Describe the columns that every game must have. The last two hold -1 where nobody won."""
    return [
        stored("leader", leader, "The seat that led first"),
        stored("first_out", first_out, "The first seat out, or -1 if there was none"),
        stored("winning_side", winning_side, "The side that won, or -1. A team is named by its lowest seat"),
    ]


def dynamics_columns(dynamics: Dynamics) -> list[Column]:
    columns = [
        stored("decisions", dynamics.decisions, "Turns with more than one legal choice"),
        stored("later_tricks", dynamics.later_tricks, "Tricks after the first"),
        stored("lead_changes", dynamics.lead_changes, "Tricks led by another side than the trick before"),
        stored("comeback", dynamics.comeback, "The winner trailed after half the plays", is_flag=True),
    ]
    return [replace(column, is_watched=True) for column in columns]


def duel_column(first_player_won: int) -> Column:
    meaning = "The player that was named first won, in any of its seats"
    return stored("first_player_won", first_player_won, meaning, is_flag=True, known_in="duels")


def match_column(name: str, read: Callable[[Rounds], Integers], meaning: str, **details: Any) -> Column:
    """Describe a column of a whole match. `read` need only be right in the match's last round."""
    return Column(name, read, meaning, of_match=True, known_in="matches", **details)


def _earlier_in_match(rounds: Rounds, values: Integers) -> Integers:
    """Add up the values of each round's earlier rounds."""
    earlier = np.cumsum(values, axis=-1) - values
    return np.asarray(earlier - earlier[..., np.arange(len(rounds)) - rounds.number])


def _rounds_behind(rounds: Rounds) -> Integers:
    wins, sides = _earlier_in_match(rounds, rounds["won"]), np.array(rounds.schema.match_sides)
    return np.asarray([wins[sides != side].max(axis=0) - wins[seat] for seat, side in enumerate(sides)])


def _most_rounds_behind(rounds: Rounds) -> Integers:
    is_first = rounds.number == 0
    most = np.maximum.reduceat(rounds["rounds_behind"], np.flatnonzero(is_first), axis=1)
    return most[:, np.cumsum(is_first) - 1]


def _match_turns(rounds: Rounds) -> Integers:
    return _earlier_in_match(rounds, rounds["turns"]) + rounds["turns"]


def match_columns(
    row: Any, won: Callable[[Rounds], Integers], total: Sequence[int], meaning: str
) -> list[Column]:
    """Describe what every game's matches have, given who won, and the places and meaning of the totals."""
    flags = [
        ("ends_match", row.ends_match, "The last round of a match"),
        ("rematch", row.rematch, "In a match, this round and the one before both had a winner"),
        ("repeated", row.repeated, "The last winner won again"),
    ]
    behind = "How many more rounds the best other side had won as this round began"
    most_behind = "The most rounds by which this seat's side was behind as any round began"
    return [
        *(stored(*flag, is_flag=True, known_in="matches") for flag in flags),
        Column("rounds_behind", _rounds_behind, behind, per="seat", known_in="matches"),
        match_column("won_match", won, "This seat's side won the match", per="seat", is_flag=True),
        match_column("total", lambda rounds: rounds.rows[:, total].T, meaning, per="seat"),
        match_column("most_rounds_behind", _most_rounds_behind, most_behind, per="seat"),
        match_column("match_turns", _match_turns, "Turns in a match"),
    ]


def count_columns(metrics: Iterable[Metric]) -> list[Column]:
    """Offer as a column each count that these metrics average over rounds, so that it is declared once."""
    return [
        stored(name, position, meaning)
        for metric in metrics
        if metric.scale == "count"
        for name, position, meaning in _averaged(metric)
    ]


def _averaged(metric: Metric) -> Iterator[tuple[str, int, str]]:
    """Yield the name, place and meaning of each number that the metric averages over all rows."""
    for key, (position, per) in metric.ratios.items():
        if per != ONE.position:
            continue
        if key:
            yield f"{metric.name}_{key}", position, f"{metric.title}: {key}"
        else:
            yield metric.name, position, metric.title


# Columns of a dealt hand.


def hand_column(name: str, count: Callable[[Hands], Integers], meaning: str, **details: Any) -> Column:
    """Describe a column of each seat, given a function that returns a number for each of many hands."""

    def read(rounds: Rounds) -> Integers:
        return count(rounds.hands).reshape(-1, rounds.seats).T

    return Column(name, read, meaning, per="seat", known_in="deals", is_watched=True, **details)


def evaluated_columns(evaluator: HandEvaluator, metrics: Iterable[Metric]) -> list[Column]:
    """Offer as a column each number of the evaluator's row that these metrics average over hands."""

    def reader(position: int) -> Callable[[Hands], Integers]:
        return lambda hands: hands.evaluated(evaluator)[:, position]

    return [
        hand_column(name, reader(position), meaning, is_flag=metric.scale == "share", evaluator=evaluator)
        for metric in metrics
        for name, position, meaning in _averaged(metric)
    ]


def with_piles(columns: Iterable[Column], piles: Mapping[str, Piles]) -> list[Column]:
    """Say what the named columns add up, so that they can be counted exactly."""
    return [replace(column, piles=piles.get(column.name, column.piles)) for column in columns]


def scored(cards: int, score: Callable[[int], int]) -> Pile:
    return Pile(cards, tuple(int(score(held)) for held in range(c.SUITS * c.MAX_DECKS + 1)))


def scored_ranks(score: Callable[[int], int], without: int = 0) -> list[Pile]:
    """Make a pile of each of the thirteen ranks, without some cards."""
    return [scored(cards_of_ranks(only(rank)) & ~without, score) for rank in range(c.RANKS)]


def base_card_columns() -> list[Column]:
    """Describe what can be counted in a hand of any game. Wilds count at their face value."""

    def held(name: str, meaning: str, cards: int) -> Column:
        return hand_column(name, methodcaller("holding", cards), meaning, piles=lambda _: [Pile(cards)])

    return [
        held("base_cards", "Cards, without function cards", c.ONE_DECK),
        held("big_jokers", "Big jokers", 1 << c.BIG_JOKER_CARD),
        held("small_jokers", "Small jokers", 1 << c.SMALL_JOKER_CARD),
        held("jokers", "Jokers of either size", c.JOKER_CARDS),
        *(
            held(name, f"{name.title()}, without jokers", cards_of_suits(1 << suit) & ~c.JOKER_CARDS)
            for suit, name in enumerate(SUIT_NAMES)
        ),
        *(
            held(f"rank_{name.lower()}", f"Cards of rank {name}", cards_of_ranks(only(rank)))
            for rank, name in enumerate(RANK_NAMES[: c.RANKS])
        ),
    ]


def _holding(name: str, meaning: str, copies: int) -> Column:
    piles = [Pile(copies << c.FUNCTION)]
    return hand_column(name, methodcaller("functions", copies), meaning, piles=lambda _: piles)


def added_row_columns(functions: FunctionCards) -> list[Column]:
    """Describe the count of a hand's cards of each row that a variant adds to the paper's."""
    added = (row for row in functions.rows if row not in PAPER_TITLES)
    return [_holding(f"{row}_cards", f"Cards of this row: {row}", functions.of_rows(row)) for row in added]


def function_card_columns(functions: FunctionCards) -> list[Column]:
    """Describe the counts of a hand's function cards: in all, by the paper's rows, and by row and colour."""

    def by_colour(row: str) -> Iterator[Column]:
        for colour in COLOUR_NAMES[c.RED : c.GREEN]:
            copies = functions.every_copy(card for card in cards if (card.row, card.colour) == (row, colour))
            yield _holding(f"{colour}_{row}s", f"{colour.title()} {row}s", copies)

    cards = list(functions.by_number.values())
    columns = [
        _holding("function_cards", "Function cards", functions.every_copy(cards)),
        _holding("ban_cards", "Bans, green ones too", functions.of_rows("ban", "green_ban")),
        _holding("reverse_cards", "Reverses", functions.of_rows("reverse")),
        _holding("palette_cards", "Palettes", functions.of_rows("palette")),
        *by_colour("ban"),
        _holding("green_bans", "Green bans", functions.of_rows("green_ban")),
        *by_colour("reverse"),
    ]
    for card in cards:
        if card.colour == "black" or (card.colour and card.row not in PAPER_TITLES):
            name, meaning = f"{card.colour}_{card.row}_cards", f"Copies of this card: {card.name}"
            columns.append(_holding(name, meaning, functions.every_copy([card])))
    return columns
