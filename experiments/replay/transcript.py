"""Writes a game as the JSON Lines of `docs/formats.md`, and reads one back by playing every move again."""

import json
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, pairwise
from typing import Any, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from experiments.core.estimates import FORMAT
from experiments.core.experiment import describe
from experiments.replay import written
from experiments.replay.record import PERSON, GameRecord, TakeOver, deck_of
from sim import migrations
from sim.cards import RANKS
from sim.cards.functions import COLOUR_NAMES
from sim.cards.notation import RANK_NAMES, read_cards
from sim.errors import IllegalMove, InputError
from sim.parsing import MAX_COUNT, MAX_SEED
from variants import PASS, Play, Variant, files
from variants.interactive.actions import play_in
from variants.interactive.game import past_events, round_events
from variants.interactive.position import check_position
from variants.interactive.protocol import Event, GivenDeal, Position
from variants.messages import refusal
from variants.registry import from_parts, presets

_F = TypeVar("_F", bound=BaseModel)
_MOST_BYTES = 50_000_000
_MOST_TURNED = 5  # every joker, and one more card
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
    notes: Sequence[str] = ()  # on how a written record was understood


class _Fields(BaseModel):
    model_config = ConfigDict(strict=True)


class _TakeOver(_Fields):
    moves: int = Field(ge=0)
    players: list[str]


class _Header(_Fields):
    event: Literal["run"]
    base: str
    variant: str | None = None
    options: dict[str, Any] = {}
    rules_version: int | None = None
    seed: int | None = Field(None, ge=0, le=MAX_SEED)
    game: int | None = Field(None, ge=0, lt=MAX_COUNT)
    match: int | None = Field(None, ge=0, lt=MAX_COUNT)
    guessed: list[list[str]] = []
    take_overs: list[_TakeOver] = []


class _Deal(_Fields):
    hands: list[list[str]]
    level: str | None = None
    dealer: int = 0
    turned: list[str] = []
    wild_rank: str | None = None
    stock: list[str] | None = None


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


def header_of(variant: Variant[Any], seed: int | None, number: int, is_match: bool) -> Event:
    """Return a transcript's first line, but for its players."""
    about = describe("replay", variant, seed or 0)
    if seed is None:
        del about["seed"]
    return {"event": "run", **about, "match" if is_match else "game": number}


def json_lines(header: Event, events: Iterable[Event]) -> Iterator[str]:
    yield json.dumps(header, ensure_ascii=False)
    yield from map(json.dumps, events)


def _of_record(record: GameRecord) -> Transcript:
    """If the record stops between two rounds, the next deal is left out."""
    header = header_of(record.variant, record.seed, record.number, record.is_match)
    header |= {"players": ",".join(record.players), "lineup": record.players}
    header |= {"guessed": record.guessed} if any(record.guessed) else {}
    if record.take_overs:
        header["take_overs"] = [
            {"moves": sum(not each.is_silent for each in record.decisions[:taken]), "players": players}
            for taken, players in record.take_overs
        ]
    is_between = record.decisions and record.decisions[-1].ends_round
    events = [*past_events(record.game), *([] if is_between else round_events(record.game))]
    return Transcript(header, [record], [{"event": "seating", "players": record.players}, *events])


def text_of(record: GameRecord) -> str:
    transcript = _of_record(record)
    return "\n".join(json_lines(transcript.header, transcript.events)) + "\n"


def is_transcript(data: bytes) -> bool:
    """Tell a transcript or a written record from a variant file, which cannot begin with a brace."""
    with suppress(InputError):
        return _is_json(data) or written.is_record(files.decoded(data[: files.MAX_BYTES]))
    return False


def _is_json(data: bytes) -> bool:
    return data.lstrip(_BEFORE_TEXT + b"[").startswith(b"{")


def read_if_transcript(path: str, compiling: Callable[[], None] = lambda: None) -> Transcript | None:
    """Read the transcript or record that a path names, or return None if it names anything else."""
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
        raise refusal("{path}: {why}", path=path, why=error.args[0]) from None


def read(data: bytes, compiling: Callable[[], None] = lambda: None) -> Transcript:
    """Read a transcript or a written record, and refuse one that the rules do not allow. It may stop early.

    `compiling` is called if the rules must be compiled first.
    """

    def compile_rules(variant: Variant[Any]) -> None:
        if not variant.stepping.observe.is_compiled:
            compiling()

    if not _is_json(data):
        record, notes = written.read(files.decoded(data), compile_rules)
        return _of_record(record)._replace(notes=notes)
    lines, failures = _lines(files.decoded(data)), []
    if lines[0].event["event"] == "run":
        return _under(lines[0], lines[1:], compile_rules)
    for header in _likely_headers(lines):
        try:
            return _under(EventLine(0, header), lines, compile_rules)
        except InputError as error:
            failures.append(error)
    raise failures[0] if failures else _damaged(lines[0].number)


def _likely_headers(lines: Sequence[EventLine]) -> Iterator[Event]:
    """For events without their rules, yield a first line for each preset that could have had their deal."""
    deals = [_checked(_Deal, line) for line in lines if line.event["event"] == "deal"]
    is_match = len(deals) > 1 or any("levels" in line.event for line in lines)
    for _, variant in presets().values() if deals else ():
        cards, deck = Counter(chain(*deals[0].hands)), deck_of(variant)
        has_levels = hasattr(variant.options, "level")
        fits = len(deals[0].hands) == len(variant.sides()) and cards <= deck
        if fits and has_levels == bool(deals[0].level):
            level = {"start_level" if is_match else "level": deals[0].level} if has_levels else {}
            yield header_of(variant.with_options(**level), None, 0, is_match)


def _under(
    first: EventLine, lines: list[EventLine], compile_rules: Callable[[Variant[Any]], None]
) -> Transcript:
    if first.event.get("format") != FORMAT and type(first.event.get("format")) is int:
        raise InputError("This transcript is in a newer format. Upgrade cardlab to open it.")
    header = _checked(_Header, first)
    # A record gives a built-in row's changes from the game's own row, which the preset may have changed too.
    usual = from_parts(header.base, "", {}).options
    options = type(usual)().changed(usual.model_dump() | header.options)
    variant = from_parts(header.base, "", options.settings())
    if header.rules_version not in (None, variant.rules_version):
        raise InputError("This transcript was played under another version of the rules.")
    if not any(line.event["event"] == "deal" for line in lines):
        raise InputError("This transcript holds no game.")
    if header.variant not in (None, variant.name):
        title = files.checked_title(str(header.variant)[: files.LONGEST_TITLE])
        variant = replace(variant, title=title, file_changes=variant.changes, changes=())
    painters = [card.name for card in variant.function_cards.in_deck.values() if card.has("paint")]
    migrated = migrations.transcript([line.event for line in lines], painters)
    lines = [line._replace(event=event) for line, event in zip(lines, migrated, strict=True)]
    seats = len(variant.sides())
    if lines[0].event["event"] != "seating":
        lines.insert(0, EventLine(first.number, {"event": "seating", "players": [PERSON] * seats}))
    seatings = _split_at("seating", lines)
    if len(seatings) > seats:
        raise _damaged(seatings[-1][0].number)
    if len(header.guessed) not in (0, seats) or not set(chain(*header.guessed)) <= set(deck_of(variant)):
        raise _damaged(first.number)
    compile_rules(variant)
    is_match, number = header.match is not None, header.match or header.game or 0
    transcript = Transcript(first.event | {"variant": variant.name}, [], [])
    transcript.header["options"] = variant.options.model_dump(mode="json")
    for seating, *own in seatings:
        players = _checked(_Seating, seating).players
        _check_players(players, seats, seating)
        deals = [_given_deal(variant, of_round) for of_round in _split_at("deal", own)]
        record = GameRecord(variant, header.seed, number, is_match, players, deals, header.guessed)
        transcript.records.append(record)
        transcript.events.extend([{"event": "seating", "players": players}, *follow(record, own)])
        after_moves = [0, *(n for n, each in enumerate(record.decisions, 1) if not each.is_silent)]
        for each in header.take_overs:
            _check_players(each.players, seats, first)
            if each.moves < len(after_moves):
                record.take_overs.append(TakeOver(after_moves[each.moves], each.players))
    return transcript


def _check_players(players: Sequence[str], seats: int, line: EventLine) -> None:
    if len(players) != seats or not all(name.isprintable() for name in players):
        raise _damaged(line.number)


def _split_at(name: str, lines: Sequence[EventLine]) -> list[Sequence[EventLine]]:
    starts = [place for place, line in enumerate(lines) if line.event["event"] == name]
    return [lines[start:stop] for start, stop in pairwise([*starts, len(lines)])]


def _given_deal(variant: Variant[Any], lines: Sequence[EventLine]) -> GivenDeal:
    """Read the cards of a round from its events, the first of which is the deal."""
    deal, deck, functions = _checked(_Deal, lines[0]), deck_of(variant), variant.function_cards
    shown, draws, starts = (
        [_checked(_Move, line) for line in lines if line.event["event"] == name]
        for name in ("show", "draw", "start")
    )
    undealt = deck - Counter(chain(*deal.hands))
    stock = list(undealt.elements()) if deal.stock is None else deal.stock
    extra = shown[0].cards if shown else []
    is_possible = (
        len(deal.hands) == len(variant.sides())
        and Counter(chain(stock, *deal.hands)) <= deck
        and len(deal.turned) <= _MOST_TURNED
        and Counter(deal.turned) <= undealt
        and any(Counter(extra) <= Counter(hand) for hand in deal.hands)
        and all(set(draw.cards) <= set(deck) for draw in draws)
        and deal.level in (None, *RANK_NAMES[:RANKS])
    )
    if not is_possible:
        raise InputError(f"Line {lines[0].number}: These cards cannot be dealt under these rules.")
    leader = starts[0].seat if starts else deal.dealer
    at_level = variant.with_options(level=deal.level or "2") if hasattr(variant.options, "level") else variant
    size = None if deal.stock is None else len(stock)
    with written.on_line(lines[0].number):
        check_position(at_level, Position(deal.hands, turn=leader, wild_rank=deal.wild_rank, stock=size))
    hands = [read_cards(hand, functions) for hand in deal.hands]
    rest, turned, face_up = (read_cards(cards, functions) for cards in (stock, deal.turned, extra))
    drawn = [read_cards(draw.cards, functions) for draw in draws]
    return GivenDeal(hands, leader, deal.level or deal.wild_rank, rest, turned, face_up, drawn)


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
                where = {"line": line.number, "seat": move.seat, "move": action, "why": error.args[0]}
                raise refusal("Line {line}: seat {seat}'s move, {move}, is illegal. {why}", **where) from None
    return _matching(record, lines)


def _lines(text: str) -> list[EventLine]:
    """Read JSON Lines, or one JSON list, whose events are then numbered in place of lines."""
    is_list, (whole, _, last) = text.lstrip().startswith("["), text.rpartition("\n")
    if whole.strip() and not is_list and last.startswith("{"):
        try:
            _parsed(last, 0)
        except InputError:
            text = whole  # The file was cut within its last line.
    if is_list:
        lines = [EventLine(*each) for each in enumerate(_parsed(text, 1), 1)]
    else:
        lines = [EventLine(n, _parsed(line, n)) for n, line in enumerate(text.split("\n"), 1) if line.strip()]
    for number, event in lines:
        if not isinstance(event, dict) or not isinstance(event.get("event"), str):
            raise _damaged(number)
    return lines


def _parsed(text: str, line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise _damaged(line + getattr(error, "lineno", 1) - 1) from None


def _damaged(line: int) -> InputError:
    return InputError(f"Line {line} is damaged, or this is not a cardlab transcript.")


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
    deck = {None, *deck_of(variant)}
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
        raise IllegalMove("The game is over.")
    if game.seat != seat:
        raise IllegalMove(f"It is seat {game.seat}'s turn.")
    record.take(action)


def _matching(record: GameRecord, lines: Sequence[EventLine]) -> list[Event]:
    events = record.game.history
    for place, line in enumerate(lines):
        if place >= len(events) or _unordered(line.event) != _unordered(events[place]):
            raise InputError(f"Line {line.number} is not what happens with these rules, hands and moves.")
    return events[: len(lines)]


def _unordered(event: Event) -> Event:
    lists = (name for name in ("cards", "attached") if isinstance(event.get(name), list))
    return event | {name: sorted(map(str, event[name])) for name in lists}
