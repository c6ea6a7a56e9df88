"""Checks a hand or an endgame as it was typed, and makes its experiment."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from hashlib import sha256
from typing import Any

from experiments import defaults
from experiments.advice.after import AfterExperiment, position_after
from experiments.advice.experiment import HandExperiment
from experiments.core.arguments import as_variant
from experiments.core.commands import HandArguments
from experiments.core.estimates import Run
from experiments.core.experiment import command_line
from experiments.core.marks import N_
from experiments.replay.transcript import read_if_transcript, text_of
from sim.cards.notation import RANK_NAMES
from sim.errors import InputError
from sim.parsing import tidy, whole_number
from sim.players.spec import Player, read_players, specs
from variants.interactive.position import check_position
from variants.interactive.protocol import Hand, Position

_AS_SUGGESTED = N_("Deals of the unknown cards follow what the earlier plays and passes showed.")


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


def _games(asked: HandArguments, player: Player, usual: int) -> int:
    usual = defaults.HAND_SEARCH_GAMES if player.kind.is_slow else usual
    return whole_number("The number of games", usual if asked.games is None else asked.games)


def _after_experiment(asked: HandArguments, player: Player) -> HandExperiment:
    if not (saved := read_if_transcript(str(asked.after))):
        raise InputError(f"'{asked.after}' is no file that holds a record or a transcript.")
    after, count = saved.records[-1], _games(asked, player, defaults.HAND_AFTER_GAMES)
    checked, view, game = position_after(after), after.game.view(), after.variant
    if view.level and view.level != game.options.level:  # as in a match
        game = game.with_options(level=view.level)
    record: Run = {
        "repeat": command_line("hand", after=asked.after, games=count, players=specs([player])),
        "tag": "hand-" + sha256(text_of(after).encode()).hexdigest()[:6],
        "notes": [*saved.notes, *([_AS_SUGGESTED] if any(after.guessed) else [])],
    }
    if landlord := min(range(len(view.sides)), key=lambda seat: view.sides.count(view.sides[seat])):
        record["landlord"] = landlord
    return AfterExperiment(game, checked, view.seat, view.wilds, True, player, count, record, after)


def hand_experiment(asked: HandArguments) -> HandExperiment:
    game, hands = as_variant(asked.variant), _hands(asked.cards, asked.others)
    lineup = read_players(asked.players)
    if len(lineup) > 1 or lineup[0].bot:
        raise InputError("A hand is played out by one built-in or trained player in every seat.")
    position = {field.name: getattr(asked, field.name) for field in fields(Position)[1:]}
    given = {name: value for name, value in position.items() if value not in (None, getattr(Position, name))}
    if asked.after is not None:
        if hands != [""] or given or game.spec != defaults.HAND_VARIANT:
            raise InputError("A record holds its own rules and position, so give neither with --after.")
        return _after_experiment(asked, lineup[0])
    if hands == [""]:
        raise InputError('Give the hand\'s cards, as in "♠34567 红桃2 KKK 大王".')
    count = _games(asked, lineup[0], defaults.HAND_GAMES)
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
