"""The columns of a turn, read from the records of `sim.engine.turns`."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from sim.analysis.hands import HandEvaluator, Hands
from sim.analysis.schema import Column, Rounds
from sim.cards import SUITS, Cards, minus
from sim.cards.functions import COLOUR_NAMES, FunctionCards
from sim.cards.notation import RANK_NAMES
from sim.cards.plays import NOTHING
from sim.compiled.records import Integers, column_numbers, width_of
from sim.engine.dealt import Dealt
from sim.engine.turns import COLOURS, HANDS, LEGALITY, PLAYS, TURN_ACTIONS, Turn

_AT = column_numbers(Turn)
_NONE = "none"


def _column(name: str, read: Callable[[Rounds], Any], meaning: str, **details: Any) -> Column:
    return Column(name, read, meaning, per="turn", known_in="turns", **details)


def _stored(name: str, position: int, meaning: str, **details: Any) -> Column:
    return _column(name, lambda rounds: rounds.turns[:, position], meaning, **details)


def _flag(name: str, position: int, meaning: str, details: int = 0, bits: int = -1) -> Column:
    """Describe whether a field has any of these bits."""

    def read(rounds: Rounds) -> Integers:
        return np.asarray(rounds.turns[:, position] & bits != 0, np.int64)

    return _column(name, read, meaning, is_flag=True, details=details)


def _flags(
    prefix: str, position: int, meaning: str, bits: Mapping[str, int], details: int = 0
) -> list[Column]:
    """Describe a flag for each colour, kind or row of cards, given the bits that stand for it."""
    return [_flag(prefix + key, position, f"{meaning}: {key}", details, own) for key, own in bits.items()]


def _kind(name: str, position: int, kinds: Sequence[str], meaning: str) -> Column:
    return _column(name, lambda rounds: rounds.turns[:, position] - NOTHING, meaning, labels=(_NONE, *kinds))


def _rank(name: str, kind: int, rank: int, meaning: str) -> Column:
    def read(rounds: Rounds) -> Integers:
        return np.where(rounds.turns[:, kind] == NOTHING, 0, rounds.turns[:, rank] + 1)

    return _column(name, read, meaning, labels=(_NONE, *RANK_NAMES))


def _answers_first(rounds: Rounds) -> Integers:
    follows_play = np.roll(rounds["action"] == PLAYS, 1) & (rounds["turn"] > 1)
    return np.asarray(follows_play & (rounds.turns[:, _AT.top_kind] != NOTHING), np.int64)


def _breaks_up(evaluator: HandEvaluator, position: int) -> Column:
    def read(rounds: Rounds) -> Integers:
        is_play = rounds["action"] == PLAYS
        turns, first = rounds.turns[is_play], _AT.held.cards.ones
        before = turns[:, first : first + width_of(Dealt)]
        held: Any = Cards(before[:, 0], before[:, 1])
        played: Any = Cards(turns[:, _AT.played.ones], turns[:, _AT.played.twos])
        after = np.column_stack([*minus(held, played), before[:, 2:]])
        # Most hands that a play leaves are the same seat's hand at its next play, so each is measured once.
        hands, places = np.unique(np.vstack([before, after]), axis=0, return_inverse=True)
        needed = Hands(hands).evaluated(evaluator)[places, position]
        found = np.zeros(len(is_play), np.int64)
        found[is_play] = needed[len(before) :] >= needed[: len(before)]
        return found

    meaning = "The play leaves the hand needing as many plays as before, or more"
    return _column("breaks_up", read, meaning, is_flag=True, evaluator=evaluator, details=HANDS)


def play_columns(kinds: Sequence[str], fewest_plays: HandEvaluator, position: int) -> list[Column]:
    """Describe the columns of any game's turn. The evaluator writes a hand's fewest plays at `position`."""
    return [
        _stored("turn", _AT.number, "The turn's number in its round, from 1"),
        _stored("hand_size", _AT.hand_size, "The mover's base cards before the turn"),
        _stored("rival_cards", _AT.rival_cards, "The fewest cards that an opponent still holds"),
        _kind("to_beat", _AT.top_kind, kinds, "The kind of play on the table"),
        _rank("to_beat_rank", _AT.top_kind, _AT.top_rank, "The rank of the play on the table"),
        _flag("against_rival", _AT.top_is_rivals, "An opponent made the play on the table"),
        _column("answers_first", _answers_first, "That play was made on the turn before", is_flag=True),
        _stored("action", _AT.action, "What the mover does", labels=TURN_ACTIONS),
        _kind("kind", _AT.kind, kinds, "The kind of play that it makes"),
        _rank("rank", _AT.kind, _AT.rank, "The rank of the play that it makes"),
        _stored("size", _AT.card_count, "The base cards that it plays"),
        _flag("can_play", _AT.can_play, "It has a legal play", LEGALITY),
        _flag("could_play", _AT.could_play, "It would have a legal play with no ban or demand", LEGALITY),
        _breaks_up(fewest_plays, position),
    ]


def _demand(rounds: Rounds) -> Integers:
    """Number the demanded colour from 1, by the length of its bit."""
    return np.frexp(rounds.turns[:, _AT.demanded])[1].astype(np.int64)


def restriction_columns(functions: FunctionCards, kinds: Sequence[str]) -> list[Column]:
    """Describe the columns of a turn that function cards add."""
    cards = functions.by_number.values()
    colours = {name: 1 << suit for suit, name in enumerate(COLOUR_NAMES[:SUITS])}
    bans_black = any(card.bans_colour and card.colour == "black" for card in cards)
    to_ban = {name: bit for name, bit in colours.items() if bans_black or name != "black"}
    kinds_to_ban = {
        kind: 1 << number for number, kind in enumerate(kinds) if any(kind in c.banned_kinds for c in cards)
    }
    rows = {card.row: functions.of_rows(card.row) for card in cards}
    early = {card.row: rows[card.row] for card in cards if card.timing == "before_turn"}
    faced = "An opponent of the mover plays a card of this row just before the turn"
    without_demand = "It would have a play without the demand"
    return [
        _column("demand", _demand, "The colour demanded", labels=(_NONE, *colours)),
        *_flags("ban_", _AT.banned, "This colour is banned", to_ban),
        *_flags("ban_", _AT.banned_kinds, "This kind is banned", kinds_to_ban),
        _stored("new_bans", _AT.new_bans, "Bans played just before this turn"),
        _flag("skipped", _AT.skipped, "The turn is lost to a skip"),
        *_flags("uses_", _AT.used, "A card of this row is played on the turn or just before it", rows),
        *_flags("faces_", _AT.faced, faced, early),
        _flag("with_reverse", _AT.reverse, "The play carries a reverse"),
        _flag("with_palette", _AT.palette, "The play carries the palette"),
        _flag("could_play_without_demand", _AT.without_demand, without_demand, LEGALITY),
        _flag("could_play_without_bans", _AT.without_bans, "It would have a play without the bans", LEGALITY),
        *_flags("stopped_by_", _AT.stopped_by, "This ban leaves it no play", to_ban, LEGALITY),
        *_flags("can_show_", _AT.can_show, "It could meet this demand", colours, COLOURS),
        *_flags("could_show_", _AT.could_show, "It could meet this demand with no ban", colours, COLOURS),
    ]
