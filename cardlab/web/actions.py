"""What each of the page's requests does. A function's name is its address, under /api/."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from cardlab.web.comparing import comparison
from cardlab.web.faces import Faces, Json, Titles
from cardlab.web.form import form_of
from cardlab.web.frames import frame, table_frame
from cardlab.web.lobby import Lobby
from cardlab.web.requests import CompareRequest, Look, Move, NewGame, OfGame, OfJob, Request, Rules, Turn
from cardlab.web.reviewing import Reviewed
from cardlab.web.table import Table
from cardlab.web.watching import Watched
from experiments.core.marks import N_
from experiments.render import i18n
from experiments.render.i18n import player_text, tr, translate, variant_text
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
_Game = TypeVar("_Game", Table, Watched)
ACTIONS: dict[str, Callable[[Lobby, Any], Json]] = {}


def _action(function: Callable[[Lobby, Any], Json]) -> Callable[[Lobby, Any], Json]:
    """Offer a function to the page. Its parameter `asked` says what the request must hold."""
    ACTIONS[function.__name__] = function
    return function


@contextmanager
def _held(lobby: Lobby, asked: OfGame, kind: type[_Game]) -> Iterator[_Game]:
    game = lobby[asked.id]
    if not isinstance(game, kind):
        raise InputError(tr("That cannot be done in this game."))
    with game.lock:
        yield game


def _about(player: Player) -> str:
    if player.trained:
        return tr("Your own network, trained for {count:,} games.", count=player.trained.origin.games)
    return translate(_PLAYERS.get(player.kind.name, ""))


def _choice(lobby: Lobby, variant: Variant[Any], description: str = "") -> Json:
    """Describe a game that can be chosen, with a few of its cards to know it by."""
    faces = Faces(variant)
    own = [cards[place % len(cards)] for place, cards in enumerate(faces.of_rows().values())]
    plain = _TEAM_CARDS if len(set(variant.sides())) < len(variant.sides()) else _OTHER_CARDS
    return {
        "sample": [*map(faces.card, plain), *own][-len(plain) :],
        "rows": faces.of_rows(),
        "title": variant_text(variant.name),
        "description": translate(description),
        "rules": Rules.of(variant).model_dump(),
        "sides": list(variant.sides()),
        "players": lobby.usual_players(variant),
        "listed": [
            {"name": name, "title": player_text(name), "about": _about(player)}
            for name, player in lobby.players_of(variant).items()
        ],
        "suits_given_players": lobby.suits_given_players(variant),
    }


@_action
def welcome(lobby: Lobby, asked: Request) -> Json:
    return {
        "texts": i18n.catalogue(),
        "language": lobby.language,
        "presets": [_choice(lobby, variant, description) for description, variant in presets().values()],
        "given": lobby.variant and _choice(lobby, lobby.variant),
        "first": lobby.first,
    }


@_action
def start(lobby: Lobby, asked: NewGame) -> Json:
    return {"id": lobby.add(lobby.start(asked))}


@_action
def look(lobby: Lobby, asked: Look) -> Json:
    game = lobby[asked.id]
    with game.lock:
        if isinstance(game, Table):
            return table_frame(game)
        record, moments, stop = game.at(asked)
        watch = {"stop": stop, "stops": len(moments), "seatings": len(game.records)}
        return frame(record, moments[stop], asked.seat, asked.open) | {"watch": watch}


@_action
def step(lobby: Lobby, asked: Turn) -> Json:
    with _held(lobby, asked, Table) as table:
        if asked.at == table.version:
            table.step()
        return table_frame(table)


@_action
def undo(lobby: Lobby, asked: Turn) -> Json:
    with _held(lobby, asked, Table) as table:
        if asked.at == table.version:
            table.undo()
        return table_frame(table)


@_action
def move(lobby: Lobby, asked: Move) -> Json:
    with _held(lobby, asked, Table) as table:
        variant = table.record.variant
        try:
            ways = table.play(asked.cards, asked.choice) if asked.at == table.version else []
        except IllegalMove as error:
            raise IllegalMove(error_text(error, Titles(variant))) from None
        faces = Faces(variant, table.record.game.view(table.seat))
        return {"ways": [faces.action(way) for way in ways]} if ways else table_frame(table)


@_action
def hint(lobby: Lobby, asked: OfGame) -> Json:
    with _held(lobby, asked, Table) as table:
        action, faces = table.hint(), Faces(table.record.variant, table.record.game.view(table.seat))
        return {"hint": action and faces.action(action) | {"text": faces.in_full(action)}}


@_action
def replay(lobby: Lobby, asked: OfGame) -> Json:
    """Open a table's finished rounds for watching. A round that goes on would give away the other hands."""
    with _held(lobby, asked, Table) as table:
        if not (count := table.record.finished_rounds()):
            raise InputError(tr("No round is finished yet."))
        return {"id": lobby.add(Watched([table.record.up_to(count)]))}


@_action
def save(lobby: Lobby, asked: Look) -> Json:
    game = lobby[asked.id]
    with game.lock:
        if isinstance(game, Watched):
            record = game.at(asked)[0]
        elif count := game.record.finished_rounds():
            record = game.record.up_to(count)
        else:
            raise InputError(tr("No round is finished yet."))
        return {
            "file": f"{record.variant.preset}-{record.seed}-{record.number}.jsonl",
            "text": transcript.text_of(record),
        }


@_action
def take_over(lobby: Lobby, asked: Look) -> Json:
    with _held(lobby, asked, Watched) as watched:
        record, moments, stop = watched.at(asked)
        if moments[stop].taken == len(record.decisions) and record.game.is_over:
            raise InputError(tr("The game is over."))
        return {"id": lobby.add(lobby.take_over(record, moments[stop].taken, asked.seat))}


@_action
def review(lobby: Lobby, asked: Look) -> Json:
    """Review the round that is being looked at."""
    with _held(lobby, asked, Watched) as watched:
        record, moments, stop = watched.at(asked)
        taken, shows_result = moments[stop]
        number = sum(decision.ends_round for decision in record.decisions[:taken]) - shows_result
        own = record.up_to(len(record.decisions))
    return {"id": lobby.jobs.start(partial(Reviewed, own, asked, number))}


@_action
def form(lobby: Lobby, asked: Rules) -> Json:
    return form_of(asked.variant())


@_action
def check(lobby: Lobby, asked: Rules) -> Json:
    variant = asked.variant()
    return _choice(lobby, variant) | {
        "file": f"{variant.title or 'house-rules'}.toml",
        "text": files.template(variant, tr),
    }


@_action
def compare(lobby: Lobby, asked: CompareRequest) -> Json:
    return {"id": lobby.jobs.start(comparison(asked.rules.variant(), asked.games))}


@_action
def progress(lobby: Lobby, asked: OfJob) -> Json:
    job = lobby.jobs[asked.id]
    state = job.state
    shown = job.result.shown() if state == "done" and isinstance(job.result, Reviewed) else None
    return {"state": state, "stage": job.stage, "share": job.share, "error": job.error, "review": shown}


@_action
def stop(lobby: Lobby, asked: OfJob) -> Json:
    lobby.jobs[asked.id].stop()
    return {}


@_action
def upload(lobby: Lobby, asked: bytes) -> Json:
    """Open a transcript for watching, or read a variant file."""
    if transcript.is_transcript(asked):
        return {"id": lobby.add(Watched(transcript.read(asked).records))}
    return {"choice": _choice(lobby, from_parts(*files.read_text(files.decoded(asked), tr("Our rules"))))}
