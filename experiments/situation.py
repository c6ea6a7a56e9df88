"""Checks a hand or an endgame as it was typed, and makes `Advice` of it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from hashlib import sha256
from typing import Any

from experiments import defaults
from experiments.advice import Advice
from experiments.inquiry import command_line
from experiments.questions import Count, Named, loaded
from sim import minds
from sim.errors import InputError
from sim.players import read_players, recipes
from sim.typed import tidy, whole_number
from variants.base import Hand
from variants.position import Position, lay_out, named_parts


def _text(given: object) -> str:
    if isinstance(given, Mapping):
        return " ".join(f"{name}:{value}" for name, value in given.items())
    return (
        " ".join(map(str, given))
        if isinstance(given, Iterable) and not isinstance(given, str)
        else str(given)
    )


def _hands(cards: Hand, others: Sequence[Hand | int | None] | str) -> list[str | None]:
    """A slash also parts hands, and a lone question mark is a hand of which nothing is known."""
    each = [cards, *([others] if isinstance(others, str) else others)]
    texts = ("?" if hand is None else f"?{hand}" if isinstance(hand, int) else _text(hand) for hand in each)
    return [
        None if part.strip() == "?" else part.strip()
        for text in texts
        for part in re.split("[/|]", tidy(text))
    ]


def advice(
    cards: Hand,
    variant: Named,
    others: Sequence[Hand | int | None] | str,
    games: Count | None,
    players: Any,
    **position: Any,
) -> Advice:
    game, hands, lineup = loaded(variant), _hands(cards, others), read_players(players)
    if len(lineup) > 1 or lineup[0].bot:
        raise InputError("A hand is played out by one scripted player in every seat.")
    if hands == [""]:
        raise InputError('Give the hand\'s cards, as in "♠34567 红桃2 KKK 大王".')
    usual = defaults.HAND_SEARCH_GAMES if lineup[0].level == minds.SEARCH else defaults.HAND_GAMES
    count = whole_number("The number of games", usual if games is None else games)
    position = named_parts(position)
    given = {name: value for name, value in position.items() if value not in (None, getattr(Position, name))}
    whole = Position(hands, **given)
    laid = lay_out(game, whole)
    known = [seat for seat in (laid.turn, 0) if 0 < laid.sizes[seat] == len(laid.hands[seat].cards)]
    if not known:
        raise InputError("Give all the cards of the first hand, or of the seat whose turn it is.")
    notes = [game.suit_note(hand) for hand in laid.hands] + game.position_notes(whole, laid)
    flags = {name: _text(value) for name, value in given.items()}
    if laid.top.size and not laid.on_table:
        flags["to_beat"] = f"{game.kind_names[laid.top.kind]} {laid.top_rank} {laid.top.size}"
    typed = " / ".join("?" if hand is None else hand or "out" for hand in hands)
    repeat = command_line("hand", typed, variant=game.recipe, **flags, games=count, players=recipes(lineup))
    record = {
        "repeat": repeat,
        "tag": "hand-" + sha256(repr((typed, flags)).encode()).hexdigest()[:6],
        "notes": list(dict.fromkeys(filter(None, notes))),
    }
    is_endgame = len(hands) > 1 or not given.keys().isdisjoint(["played", "stock"])
    return Advice(game, laid, known[0], game.wilds(whole.wild_rank), is_endgame, lineup[0], count, record)
