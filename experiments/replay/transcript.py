"""Writes a game as the JSON Lines of `docs/formats.md`, and reads one back by playing every move again."""

import json
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from experiments.core.estimates import FORMAT
from experiments.core.experiment import describe
from experiments.render.i18n import tr
from experiments.render.messages import error_text
from experiments.replay.record import GameRecord
from sim import migrations
from sim.cards.functions import COLOUR_NAMES
from sim.cards.notation import RANK_NAMES, card_name
from sim.errors import IllegalMove, InputError
from variants import PASS, Play, Variant, files
from variants.interactive.actions import play_in
from variants.interactive.protocol import Event
from variants.registry import from_parts

_F = TypeVar("_F", bound=BaseModel)
_MOST_BYTES = 50_000_000
_BEFORE_TEXT = b"\xef\xbb\xbf\xff\xfe\x00 \t\r\n"  # byte-order marks, UTF-16's zeros and spaces
# The action that each event of a seat's own making is, by the event's name.
_ACTIONS = {
    "play": "",
    "pass": "pass",
    "yield": "pass",
    "ban": "ban",
    "card": "ban",
    "discard": "discard",
    "tribute": "give",
    "return": "give",
}


class EventLine(NamedTuple):
    number: int
    event: Event


class Transcript(NamedTuple):
    header: Event
    records: list[GameRecord]  # one for each seating
    events: list[Event]  # all that follow the header, as the rules give them


class _Fields(BaseModel):
    model_config = ConfigDict(strict=True)


class _Header(_Fields):
    event: Literal["run"]
    variant: str
    base: str
    options: dict[str, Any]
    rules_version: int
    seed: int
    game: int | None = None
    match: int | None = None


class _Seating(_Fields):
    event: Literal["seating"]
    players: list[str]


class _Painting(_Fields):
    card: str
    colour: str


class _Move(_Fields):
    event: str
    seat: int
    kind: str = ""
    rank: str = ""
    cards: list[str] = []
    card: str | None = None
    reverse: str | None = None
    demand: str | None = None
    palette: _Painting | None = None
    attached: list[str] = []


def header_of(variant: Variant[Any], seed: int, number: int, is_match: bool) -> Event:
    """Return a transcript's first line, but for its players."""
    return {"event": "run", **describe("replay", variant, seed), "match" if is_match else "game": number}


def json_lines(header: Event, events: Iterable[Event]) -> Iterator[str]:
    yield json.dumps(header, ensure_ascii=False)
    yield from map(json.dumps, events)


def text_of(record: GameRecord) -> str:
    """Write a record. If it stops between two rounds, the next deal is left out."""
    header = header_of(record.variant, record.seed, record.number, record.is_match)
    header |= {"players": ",".join(record.players), "lineup": record.players}
    events = record.game.history
    if record.decisions and record.decisions[-1].ends_round:
        while not events[-1]["event"].endswith("result"):
            events.pop()
    return "\n".join(json_lines(header, [{"event": "seating", "players": record.players}, *events])) + "\n"


def is_transcript(data: bytes) -> bool:
    """Tell a transcript from a variant file, which cannot begin with a brace."""
    return data.lstrip(_BEFORE_TEXT).startswith(b"{")


def read_if_transcript(path: str, compiling: Callable[[], None]) -> Transcript | None:
    """Read the transcript that a path names, or return None if it names anything else."""
    if not os.path.isfile(os.path.expanduser(path)):
        return None
    try:
        with open(os.path.expanduser(path), "rb") as file:
            data = file.read(_MOST_BYTES)
    except OSError as error:
        raise InputError(f"{path}: Cannot read this file: {error.strerror}.") from None
    try:
        return read(data, compiling) if is_transcript(data) else None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def read(data: bytes, compiling: Callable[[], None] = lambda: None) -> Transcript:
    """Read a transcript, and refuse one that the rules and its seed would not give. It may stop early.

    `compiling` is called if the rules must be compiled first.
    """
    first, *lines = _lines(files.decoded(data))
    if first.event.get("format") != FORMAT and type(first.event.get("format")) is int:
        raise InputError(tr("This transcript is in a newer format. Upgrade cardlab to open it."))
    header = _checked(_Header, first)
    # A record gives a built-in row's changes from the game's own row, which the preset may have changed too.
    usual = from_parts(header.base, "", {}).options
    options = type(usual)().changed(usual.model_dump() | header.options)
    variant = from_parts(header.base, "", options.settings())
    if header.rules_version != variant.rules_version:
        raise InputError(tr("This transcript was played under another version of the rules."))
    number = header.game if header.match is None else header.match
    if number is None or not lines:
        raise InputError(tr("This transcript holds no game."))
    if header.variant != variant.name:
        title = files.checked_title(header.variant[: files.LONGEST_TITLE])
        variant = replace(variant, title=title, file_changes=variant.changes, changes=())
    painters = [card.name for card in variant.function_cards.in_deck.values() if card.has("paint")]
    migrated = migrations.transcript([line.event for line in lines], painters)
    lines = [line._replace(event=event) for line, event in zip(lines, migrated, strict=True)]
    starts = [0, *(place for place, line in enumerate(lines) if place and line.event["event"] == "seating")]
    if len(starts) > len(variant.sides()):
        raise _damaged(lines[starts[-1]].number)
    if not variant.stepping.observe.is_compiled:
        compiling()
    transcript = Transcript(first.event | {"variant": variant.name}, [], [])
    transcript.header["options"] = variant.options.model_dump(mode="json")
    for start, stop in zip(starts, [*starts[1:], len(lines)], strict=True):
        players = _checked(_Seating, lines[start]).players
        if len(players) != len(variant.sides()) or not all(name.isprintable() for name in players):
            raise _damaged(lines[start].number)
        record = GameRecord(variant, header.seed, number, header.match is not None, players)
        events = follow(record, lines[start + 1 : stop])
        transcript.records.append(record)
        transcript.events.extend([{"event": "seating", "players": players}, *events])
    return transcript


def follow(record: GameRecord, lines: Sequence[EventLine]) -> list[Event]:
    """Make the moves among some events, check every event against the game, and return the game's own."""
    for place, line in enumerate(lines):
        if line.event["event"] in _ACTIONS:
            move = _checked(_Move, line)
            action = _action(move, record.variant, line.number)
            try:
                _make(record, move.seat, action)
            except IllegalMove as error:
                _matching(record, lines[:place])  # An earlier difference, such as in the deal, is the cause.
                where = {"line": line.number, "seat": move.seat, "move": action, "why": error_text(error)}
                raise InputError(
                    tr("Line {line}: seat {seat}'s move, {move}, is illegal. {why}", **where)
                ) from None
    return _matching(record, lines)


def _lines(text: str) -> list[EventLine]:
    lines = []
    for number, written in enumerate(text.split("\n"), 1):
        if written.strip():
            try:
                event = json.loads(written)
            except (ValueError, RecursionError):
                raise _damaged(number) from None
            if not isinstance(event, dict) or not isinstance(event.get("event"), str):
                raise _damaged(number)
            lines.append(EventLine(number, event))
    if not lines:
        raise InputError(tr("This transcript holds no game."))
    return lines


def _damaged(line: int) -> InputError:
    return InputError(tr("Line {line} is damaged, or this is not a cardlab transcript.", line=line))


def _checked(model: type[_F], line: EventLine) -> _F:
    try:
        return model.model_validate(line.event)
    except ValidationError:
        raise _damaged(line.number) from None


def _action(move: _Move, variant: Variant[Any], line: int) -> Play:
    action = play_in(move.model_dump())
    if kind := _ACTIONS[move.event]:
        action = Play(kind, "", (move.card,) if move.card else ())
    elif move.kind not in variant.kind_names or move.rank not in RANK_NAMES:
        raise _damaged(line)
    deck = {None, *(card_name(card, variant.function_cards) for card in variant.deck())}
    painted, paint = action.palette or (None, None)
    cards_named, colours = {*action.cards, *action.attached, action.reverse, painted}, {action.demand, paint}
    if not (cards_named <= deck and colours <= {None, *COLOUR_NAMES}):
        raise _damaged(line)
    return action


def _make(record: GameRecord, seat: int, action: Play) -> None:
    """A transcript leaves out each seat that declined to play a card before a turn."""
    game = record.game
    while game.view().phase == "ban" and (game.seat, "ban") != (seat, action.kind):
        record.take(PASS)
    if game.is_over:
        raise IllegalMove(tr("The game is over."))
    if game.seat != seat:
        raise IllegalMove(tr("It is seat {seat}'s turn.", seat=game.seat))
    record.take(action)


def _matching(record: GameRecord, lines: Sequence[EventLine]) -> list[Event]:
    events = record.game.history
    for place, line in enumerate(lines):
        if place >= len(events) or _unordered(line.event) != _unordered(events[place]):
            raise InputError(
                tr(
                    "Line {line} is not what happens with these rules, this seed and these moves.",
                    line=line.number,
                )
            )
    return events[: len(lines)]


def _unordered(event: Event) -> Event:
    lists = (name for name in ("cards", "attached") if isinstance(event.get(name), list))
    return event | {name: sorted(map(str, event[name])) for name in lists}
