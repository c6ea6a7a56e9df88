"""What each of the page's requests does. A function's name is its address, under /api/."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from cardlab.web import requests
from cardlab.web.comparing import comparison
from cardlab.web.display import CardDisplay, Json
from cardlab.web.form import form_of, summaries_of
from cardlab.web.frames import frame, table_frame
from cardlab.web.lobby import Lobby
from cardlab.web.playing import PlayedGame
from cardlab.web.reviewing import Reviewed
from cardlab.web.watching import WatchedGame
from experiments.core.marks import N_
from experiments.render import i18n
from experiments.render.i18n import player_text, tr, variant_text
from experiments.render.messages import error_text
from experiments.replay import transcript
from sim.errors import IllegalMove, InputError
from sim.players.spec import Player
from variants import Variant, files
from variants.registry import from_parts, presets

_TEAM_CARDS, _OTHER_CARDS = ("SA", "HA", "DA", "CA"), ("C3", "D4", "S5", "JOKER_B")
_PLAYERS = {
    "random": N_("It makes any legal move, at random."),
    "greedy": N_("It plays its cheapest cards, and never plans."),
    "planner": N_("It plans its hand, and counts the cards."),
    "search": N_("It guesses the hidden cards, and plays its best few moves out."),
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


def _about(player: Player) -> str:
    if player.trained:
        return tr("Your own network, trained for {count:,} games.", count=player.trained.origin.games)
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
        "sides": list(variant.sides()),
        "players": lobby.usual_players(variant),
        "listed": [
            {"name": name, "title": player_text(name), "about": _about(player)}
            for name, player in lobby.players_of(variant).items()
        ],
        "suits_given_players": lobby.suits_given_players(variant),
    }


@_action
def welcome(lobby: Lobby, asked: requests.PageRequest) -> Json:
    return {
        "texts": i18n.catalogue(),
        "language": lobby.language,
        "presets": [_choice(lobby, variant, description) for description, variant in presets().values()],
        "given": lobby.variant and _choice(lobby, lobby.variant),
        "first": lobby.first,
    }


@_action
def start(lobby: Lobby, asked: requests.StartRequest) -> Json:
    return {"id": lobby.add(lobby.start(asked))}


@_action
def view(lobby: Lobby, asked: requests.ViewRequest) -> Json:
    with (game := lobby[asked.id]).lock:
        if isinstance(game, PlayedGame):
            return table_frame(game)
        record, moments, stop = game.at(asked)
        watch = {"stop": stop, "stops": len(moments), "seatings": len(game.records)}
        return frame(record, moments[stop], asked.seat, asked.open) | {"watch": watch}


@_action
def step(lobby: Lobby, asked: requests.TurnRequest) -> Json:
    with _held(lobby, asked, PlayedGame) as table:
        if asked.at == table.version:
            table.step()
        return table_frame(table)


@_action
def undo(lobby: Lobby, asked: requests.TurnRequest) -> Json:
    with _held(lobby, asked, PlayedGame) as table:
        if asked.at == table.version:
            table.undo()
        return table_frame(table)


@_action
def move(lobby: Lobby, asked: requests.MoveRequest) -> Json:
    with _held(lobby, asked, PlayedGame) as table:
        try:
            readings = table.play(asked.cards, asked.choice) if asked.at == table.version else []
        except IllegalMove as error:
            raise IllegalMove(error_text(error, table.display.titles)) from None
        return {"readings": list(map(table.display.action, readings))} if readings else table_frame(table)


@_action
def hint(lobby: Lobby, asked: requests.IdRequest) -> Json:
    with _held(lobby, asked, PlayedGame) as table:
        action, display = table.hint(), table.display
        return {"hint": action and display.action(action) | {"text": display.in_full(action)}}


@_action
def replay(lobby: Lobby, asked: requests.IdRequest) -> Json:
    with _held(lobby, asked, PlayedGame) as table:
        return {"id": lobby.add(WatchedGame([table.finished_rounds()]))}


@_action
def save(lobby: Lobby, asked: requests.ViewRequest) -> Json:
    with (game := lobby[asked.id]).lock:
        record = game.at(asked)[0] if isinstance(game, WatchedGame) else game.finished_rounds()
        name = f"{record.variant.preset}-{record.seed or 0}-{record.number}.jsonl"
        return {"file": name, "text": transcript.text_of(record)}


@_action
def take_over(lobby: Lobby, asked: requests.ViewRequest) -> Json:
    with _held(lobby, asked, WatchedGame) as watched:
        record, moments, stop = watched.at(asked)
        if moments[stop].taken == len(record.decisions) and record.game.is_over:
            raise InputError(tr("The game is over."))
        return {"id": lobby.add(lobby.take_over(record, moments[stop].taken, asked.seat))}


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
    variant = asked.variant()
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
def upload(lobby: Lobby, asked: bytes) -> Json:
    """Open a transcript for watching, or read a variant file."""
    if transcript.is_transcript(asked):
        return {"id": lobby.add(WatchedGame(transcript.read(asked).records))}
    return {"choice": _choice(lobby, from_parts(*files.read_text(files.decoded(asked), tr("Our rules"))))}
