"""Checks a hand or an endgame as it was typed, and makes its experiment."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from hashlib import sha256
from typing import Any

from experiments import defaults
from experiments.advice.experiment import HandExperiment
from experiments.core.arguments import as_variant
from experiments.core.commands import HandArguments
from experiments.core.estimates import Run
from experiments.core.experiment import command_line
from sim.cards.notation import RANK_NAMES
from sim.errors import InputError
from sim.parsing import tidy, whole_number
from sim.players.spec import read_players, specs
from variants.interactive.position import check_position
from variants.interactive.protocol import Hand, Position


def _text(given: Any) -> str:
    if isinstance(given, Mapping):
        return " ".join(f"{name}:{value}" for name, value in given.items())
    is_list = isinstance(given, Iterable) and not isinstance(given, str)
    return " ".join(map(str, given)) if is_list else str(given)


def _hands(cards: Hand, others: Sequence[Hand | int | None] | str) -> list[str | None]:
    """A slash also parts hands, and a lone question mark is a hand of which nothing is known."""
    each = [cards, *([others] if isinstance(others, str) else others)]
    texts = ("?" if hand is None else f"?{hand}" if isinstance(hand, int) else _text(hand) for hand in each)
    parts = (part.strip() for text in texts for part in re.split("[/|]", tidy(text)))
    return [None if part == "?" else part for part in parts]


def hand_experiment(asked: HandArguments) -> HandExperiment:
    game, hands = as_variant(asked.variant), _hands(asked.cards, asked.others)
    lineup = read_players(asked.players)
    if len(lineup) > 1 or lineup[0].bot:
        raise InputError("A hand is played out by one built-in or trained player in every seat.")
    if hands == [""]:
        raise InputError('Give the hand\'s cards, as in "♠34567 红桃2 KKK 大王".')
    usual = defaults.HAND_SEARCH_GAMES if lineup[0].kind.is_slow else defaults.HAND_GAMES
    count = whole_number("The number of games", usual if asked.games is None else asked.games)
    position = {field.name: getattr(asked, field.name) for field in fields(Position)[1:]}
    given = {name: value for name, value in position.items() if value not in (None, getattr(Position, name))}
    whole = Position(hands, **given)
    checked = check_position(game, whole)
    known = [seat for seat in (checked.turn, 0) if 0 < checked.sizes[seat] == len(checked.hands[seat].cards)]
    if not known:
        raise InputError("Give all the cards of the first hand, or of the seat whose turn it is.")
    flags = {name: _text(value) for name, value in given.items()}
    if checked.top.size and not checked.on_table:
        kind, rank, size = checked.top
        flags["to_beat"] = f"{game.kind_names[kind]} {RANK_NAMES[rank]} {size}"
    typed = " / ".join("?" if hand is None else hand or "out" for hand in hands)
    repeat = command_line("hand", typed, variant=game.spec, **flags, games=count, players=specs(lineup))
    record: Run = {
        "repeat": repeat,
        "tag": "hand-" + sha256(repr((typed, flags)).encode()).hexdigest()[:6],
        "notes": checked.notes,
    }
    is_endgame = len(hands) > 1 or not given.keys().isdisjoint(["played", "stock"])
    return HandExperiment(
        game, checked, known[0], game.hands.wilds(whole.wild_rank), is_endgame, lineup[0], count, record
    )
