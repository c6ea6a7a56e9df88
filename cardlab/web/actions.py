"""What each of the page's requests does. A function's name is its address, under /api/."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from hashlib import sha256
from typing import Any, TypeVar

from cardlab.web import requests
from cardlab.web.comparing import comparison
from cardlab.web.display import CardDisplay, Json
from cardlab.web.form import form_of, summaries_of
from cardlab.web.frames import frame, table_frame
from cardlab.web.lobby import Lobby
from cardlab.web.playing import PlayedGame
from cardlab.web.refusals import variant_of_form
from cardlab.web.reviewing import Reviewed
from cardlab.web.watching import WatchedGame, own_seat
from experiments.core.marks import N_
from experiments.render import i18n
from experiments.render.i18n import player_text, tr, variant_text
from experiments.render.messages import error_text
from experiments.replay import transcript
from sim.errors import IllegalMove, InputError, RunError
from sim.players.spec import Player
from variants import Variant, files
from variants.registry import from_parts, presets

_TEAM_CARDS, _OTHER_CARDS = ("SA", "HA", "DA", "CA"), ("C3", "D4", "S5", "JOKER_B")
_PLAYERS = {
    "random": N_("It makes any legal move, at random."),
    "greedy": N_("It plays its cheapest cards, and never plans."),
    "planner": N_("It plans its hand, and counts the cards."),
    "search": N_("The slowest. It guesses the hidden cards, and tries the network's best moves on them."),
    "learned": N_("A network that was trained by playing chooses its moves."),
}
_Game = TypeVar("_Game", PlayedGame, WatchedGame)
ACTIONS: dict[str, Callable[[Lobby, Any], Json]] = {}


def _action(function: Callable[[Lobby, Any], Json]) -> Callable[[Lobby, Any], Json]:
    """Offer a function to the page. Its parameter `asked` says what the request must hold."""
    ACTIONS[function.__name__] = function
    return function


@contextmanager
def _held(lobby: Lobby, asked: requests.IdRequest, kind: type[_Game]) -> Iterator[_Game]:
    game = lobby[asked.id]
    if not isinstance(game, kind):
        raise InputError(tr("That cannot be done in this game."))
    with game.lock:
        yield game


def _kept_frame(lobby: Lobby, name: str, table: PlayedGame) -> Json:
    """Write a table to disk and show it. If the disk fails, the game goes on with a warning."""
    try:
        lobby.kept.write(name, table)
    except RunError as error:
        warning = tr("This game is not being kept, so save it before you stop. {why}", why=error_text(error))
        return table_frame(table) | {"warning": warning}
    return table_frame(table)


def _is_for_matches(variant: Variant[Any]) -> bool:
    """A match is played, unless that would drop all the changes that say which is meant."""
    changed = variant.options.changes_since(from_parts(variant.preset, "", {}).options).keys()
    return changed.isdisjoint(variant.options.of_single_games) or not changed.isdisjoint(
        variant.options.of_matches
    )


def _about(player: Player) -> str:
    if player.networks:
        return tr("Your own network, trained for {count:,} games.", count=player.networks[0].origin.games)
    return tr(_PLAYERS.get(player.kind.name, ""))


def _choice(lobby: Lobby, variant: Variant[Any], description: str = "") -> Json:
    """Describe a game that can be chosen, with a few of its cards to know it by."""
    display = CardDisplay(variant)
    own = [cards[place % len(cards)] for place, cards in enumerate(display.of_rows().values())]
    plain = _TEAM_CARDS if len(set(variant.sides())) < len(variant.sides()) else _OTHER_CARDS
    return {
        "sample": [*map(display.card, plain), *own][-len(plain) :],
        "title": variant_text(variant.name),
        "description": tr(description),
        "rules": requests.RulesRequest.of(variant).model_dump(),
        "match": _is_for_matches(variant),
        "sides": list(variant.sides()),
        "seats": list(map(display.titles.of_seat, range(len(variant.sides())))),
        "players": lobby.usual_players(variant),
        "listed": [
            {"name": name, "title": player_text(name), "about": _about(player)}
            for name, player in lobby.players_of(variant).items()
        ],
        "suits_given_players": lobby.suits_given_players(variant),
    }


def _opening(lobby: Lobby, name: str) -> Json:
    game = lobby[name]
    return {"id": name, **(game.opening() if isinstance(game, WatchedGame) else {})}


@_action
def welcome(lobby: Lobby, asked: requests.PageRequest) -> Json:
    return {
        "texts": i18n.catalogue(),
        "language": lobby.language,
        "presets": [_choice(lobby, variant, description) for description, variant in presets().values()],
        "given": lobby.variant and _choice(lobby, lobby.variant),
        "first": lobby.first and _opening(lobby, lobby.first),
    }


@_action
def games(lobby: Lobby, asked: requests.PageRequest) -> Json:
    with suppress(RunError):
        lobby.kept.prune()
    return {"games": lobby.kept.listed()}


@_action
def delete(lobby: Lobby, asked: requests.IdRequest) -> Json:
    lobby.delete(asked.id)
    return {}


@_action
def start(lobby: Lobby, asked: requests.StartRequest) -> Json:
    return {"id": lobby.add(lobby.start(asked))}


@_action
def view(lobby: Lobby, asked: requests.ViewRequest) -> Json:
    with (game := lobby[asked.id]).lock:
        if isinstance(game, PlayedGame):
            return table_frame(game) if asked.id in lobby.kept else _kept_frame(lobby, asked.id, game)
        record, moments, stop = game.at(asked)
        is_cut = stop == len(moments) - 1 and not record.game.is_over
        goes_on = is_cut and own_seat(record) == asked.seat
        watch: Json = {"stop": stop, "stops": len(moments), "seatings": len(game.records)}
        watch |= {"is_cut": is_cut, "goes_on": goes_on, "notes": list(map(tr, game.notes))}
        return frame(record, moments[stop], asked.seat, asked.open) | {"watch": watch}


@_action
def step(lobby: Lobby, asked: requests.TurnRequest) -> Json:
    with _held(lobby, asked, PlayedGame) as table:
        if asked.at == table.version:
            table.step()
        return _kept_frame(lobby, asked.id, table)


@_action
def undo(lobby: Lobby, asked: requests.TurnRequest) -> Json:
    with _held(lobby, asked, PlayedGame) as table:
        if asked.at == table.version:
            table.undo()
        return _kept_frame(lobby, asked.id, table)


@_action
def move(lobby: Lobby, asked: requests.MoveRequest) -> Json:
    with _held(lobby, asked, PlayedGame) as table:
        try:
            readings = table.play(asked.cards, asked.choice) if asked.at == table.version else []
        except IllegalMove as error:
            raise IllegalMove(error_text(error, table.display.titles)) from None
        if readings:
            return {"readings": list(map(table.display.action, readings))}
        return _kept_frame(lobby, asked.id, table)


@_action
def hint(lobby: Lobby, asked: requests.HintRequest) -> Json:
    """Give a hint, with the `choice` that plays its cards as they are meant."""
    with _held(lobby, asked, PlayedGame) as table:
        if not (hints := table.hints()):
            return {"hint": None}
        action, display = hints[number := asked.number % len(hints)], table.display
        readings = table.readings(display.cards_used(action))
        choice = readings.index(action) if action in readings else None
        about = {"text": display.in_full(action), "choice": choice, "number": number, "count": len(hints)}
        return {"hint": display.action(action) | about}


@_action
def flushes(lobby: Lobby, asked: requests.IdRequest) -> Json:
    with _held(lobby, asked, PlayedGame) as table:
        return {"flushes": list(map(table.display.action, table.straight_flushes()))}


@_action
def replay(lobby: Lobby, asked: requests.IdRequest) -> Json:
    with _held(lobby, asked, PlayedGame) as table:
        return {"id": lobby.add(WatchedGame([table.finished_rounds()], table=asked.id))}


@_action
def save(lobby: Lobby, asked: requests.ViewRequest) -> Json:
    with (game := lobby[asked.id]).lock:
        record = game.at(asked)[0] if isinstance(game, WatchedGame) else game.record
        text, title = transcript.text_of(record), record.variant.title or record.variant.preset
        name = f"{title}-{date.today()}-{sha256(text.encode()).hexdigest()[:6]}"
        return {"file": re.sub(r"\W+", "-", name) + ".jsonl", "text": text}


@_action
def take_over(lobby: Lobby, asked: requests.ViewRequest) -> Json:
    with _held(lobby, asked, WatchedGame) as watched:
        record, moments, stop = watched.at(asked)
        record = record.up_to(moments[stop].taken)
        if record.game.is_over:
            raise InputError(tr("The game is over."))
        is_own = own_seat(record) == asked.seat
        if is_own and watched.table and stop == len(moments) - 1:
            return {"id": watched.table}
        if not (is_own or record.game.view().sizes[asked.seat]):
            raise InputError(tr("That seat is out. Go back to a move at which it still had cards."))
        return {"id": lobby.add(lobby.take_over(record, asked.seat))}


@_action
def review(lobby: Lobby, asked: requests.ViewRequest) -> Json:
    """Review the round that is being looked at."""
    with _held(lobby, asked, WatchedGame) as watched:
        record, moments, stop = watched.at(asked)
        taken, shows_result = moments[stop]
        number = sum(decision.ends_round for decision in record.decisions[:taken]) - shows_result
        own = record.up_to(len(record.decisions))
    return {"id": lobby.jobs.start(partial(Reviewed, own, asked, number))}


@_action
def form(lobby: Lobby, asked: requests.RulesRequest) -> Json:
    return form_of(asked.variant())


@_action
def check(lobby: Lobby, asked: requests.RulesRequest) -> Json:
    variant = variant_of_form(asked)
    return _choice(lobby, variant) | {
        "rows": summaries_of(variant),
        "settings": variant.options.settings(),
        "file": f"{variant.title or 'house-rules'}.toml",
        "text": files.template(variant, tr),
    }


@_action
def compare(lobby: Lobby, asked: requests.CompareRequest) -> Json:
    return {"id": lobby.jobs.start(comparison(asked.rules.variant(), asked.games))}


@_action
def progress(lobby: Lobby, asked: requests.IdRequest) -> Json:
    job = lobby.jobs[asked.id]
    state = job.state
    shown = job.result.shown() if state == "done" and isinstance(job.result, Reviewed) else None
    return {"state": state, "stage": job.stage, "share": job.share, "error": job.error, "review": shown}


@_action
def stop(lobby: Lobby, asked: requests.IdRequest) -> Json:
    lobby.jobs[asked.id].stop()
    return {}


@_action
def open_game(lobby: Lobby, asked: bytes) -> Json:
    if not _is_saved_game(asked):
        raise InputError(
            tr(
                "This file is no saved game. To make one, press Save during a game, "
                "or run cardlab replay with --write game.jsonl. A variant file is opened under Rules."
            )
        )
    saved = transcript.read(asked)
    return _opening(lobby, lobby.add(WatchedGame(saved.records, saved.notes)))


@_action
def open_rules(lobby: Lobby, asked: bytes) -> Json:
    if _is_saved_game(asked):
        raise InputError(tr("This file is a saved game. Open it under New game."))
    if len(asked) > files.MAX_BYTES:
        raise InputError("It is over 1 MB, which no variant file needs.")
    return _choice(lobby, from_parts(*files.read_text(files.decoded(asked), tr("Our rules"))))


def _is_saved_game(data: bytes) -> bool:
    """A result is JSON too, but its first line names no event."""
    first = data.replace(b"\0", b"").lstrip().partition(b"\n")[0]
    return transcript.is_transcript(data) and (b'"event"' in first or not first.startswith(b"{"))
