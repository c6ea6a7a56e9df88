"""What each of the page's requests does."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date
from functools import partial
from hashlib import sha256
from typing import Any, TypeVar

from cardlab.web import requests
from cardlab.web.comparing import comparison
from cardlab.web.display import CardDisplay, Json
from cardlab.web.form import form_of, summaries_of
from cardlab.web.frames import table_frame, watched_frame
from cardlab.web.lobby import Lobby
from cardlab.web.playing import PlayedGame
from cardlab.web.refusals import variant_of_form
from cardlab.web.reviewing import Reviewed
from cardlab.web.watching import WatchedGame, own_seat
from experiments.core.marks import N_
from experiments.render.i18n import catalogue, player_text, tr, variant_text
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


class Actions:
    """A method's name is its address under /api/, and the type of `asked` says what the request must hold."""

    def __init__(self, lobby: Lobby) -> None:
        self.lobby = lobby

    def welcome(self, asked: requests.PageRequest) -> Json:
        lobby = self.lobby
        return {
            "texts": catalogue(),
            "language": lobby.language,
            "presets": [self._choice(variant, description) for description, variant in presets().values()],
            "given": lobby.variant and self._choice(lobby.variant),
            "first": lobby.first and self._opening(lobby.first),
        }

    def games(self, asked: requests.PageRequest) -> Json:
        with suppress(RunError):
            self.lobby.kept.prune()
        return {"games": self.lobby.kept.listed()}

    def delete(self, asked: requests.IdRequest) -> None:
        self.lobby.delete(asked.id)

    def start(self, asked: requests.StartRequest) -> Json:
        return {"id": self.lobby.add(self.lobby.start(asked))}

    def view(self, asked: requests.ViewRequest) -> Json:
        with (game := self.lobby[asked.id]).lock:
            if isinstance(game, WatchedGame):
                return watched_frame(game, asked)
            return table_frame(game) if asked.id in self.lobby.kept else self._kept_frame(asked.id, game)

    def step(self, asked: requests.TurnRequest) -> Json:
        with self._held(asked, PlayedGame) as table:
            if asked.at == table.version:
                table.step()
            return self._kept_frame(asked.id, table)

    def undo(self, asked: requests.TurnRequest) -> Json:
        with self._held(asked, PlayedGame) as table:
            if asked.at == table.version:
                table.undo()
            return self._kept_frame(asked.id, table)

    def move(self, asked: requests.MoveRequest) -> Json:
        with self._held(asked, PlayedGame) as table:
            try:
                readings = table.play(asked.cards, asked.choice) if asked.at == table.version else []
            except IllegalMove as error:
                raise IllegalMove(error_text(error, table.display.titles)) from None
            if readings:
                return {"readings": list(map(table.display.action, readings))}
            return self._kept_frame(asked.id, table)

    def hint(self, asked: requests.HintRequest) -> Json:
        """Give a hint, with the `choice` that plays its cards as they are meant."""
        with self._held(asked, PlayedGame) as table:
            if not (hints := table.hints()):
                return {"hint": None}
            action, display = hints[number := asked.number % len(hints)], table.display
            readings = table.readings(display.cards_used(action))
        choice = readings.index(action) if action in readings else None
        about = {"text": display.in_full(action), "choice": choice, "number": number, "count": len(hints)}
        return {"hint": display.action(action) | about}

    def flushes(self, asked: requests.IdRequest) -> Json:
        with self._held(asked, PlayedGame) as table:
            return {"flushes": list(map(table.display.action, table.straight_flushes()))}

    def replay(self, asked: requests.IdRequest) -> Json:
        with self._held(asked, PlayedGame) as table:
            return {"id": self.lobby.add(WatchedGame([table.finished_rounds()], table=asked.id))}

    def save(self, asked: requests.ViewRequest) -> Json:
        with (game := self.lobby[asked.id]).lock:
            record = game.at(asked)[0] if isinstance(game, WatchedGame) else game.record
            text, title = transcript.text_of(record), record.variant.title or record.variant.preset
        name = f"{title}-{date.today()}-{sha256(text.encode()).hexdigest()[:6]}"
        return {"file": re.sub(r"\W+", "-", name) + ".jsonl", "text": text}

    def take_over(self, asked: requests.ViewRequest) -> Json:
        with self._held(asked, WatchedGame) as watched:
            record, moments, stop = watched.at(asked)
            record = record.up_to(moments[stop].taken)
        if record.game.is_over:
            raise InputError(tr("The game is over."))
        is_own = own_seat(record) == asked.seat
        if is_own and watched.table and stop == len(moments) - 1:
            return {"id": watched.table}
        if not (is_own or record.game.view().sizes[asked.seat]):
            raise InputError(tr("That seat is out. Go back to a move at which it still had cards."))
        return {"id": self.lobby.add(self.lobby.take_over(record, asked.seat))}

    def review(self, asked: requests.ViewRequest) -> Json:
        """Review the round that is being looked at."""
        with self._held(asked, WatchedGame) as watched:
            record, moments, stop = watched.at(asked)
            own = record.up_to(len(record.decisions))
        taken, shows_result = moments[stop]
        number = sum(decision.ends_round for decision in own.decisions[:taken]) - shows_result
        return {"id": self.lobby.jobs.start(partial(Reviewed, own, asked, number))}

    def form(self, asked: requests.RulesRequest) -> Json:
        return form_of(asked.variant())

    def check(self, asked: requests.RulesRequest) -> Json:
        variant = variant_of_form(asked)
        return self._choice(variant) | {
            "rows": summaries_of(variant),
            "settings": variant.options.settings(),
            "file": f"{variant.title or 'house-rules'}.toml",
            "text": files.template(variant, tr),
        }

    def compare(self, asked: requests.CompareRequest) -> Json:
        return {"id": self.lobby.jobs.start(comparison(asked.rules.variant(), asked.games))}

    def progress(self, asked: requests.IdRequest) -> Json:
        job = self.lobby.jobs[asked.id]
        state = job.state
        shown = job.result.shown() if state == "done" and isinstance(job.result, Reviewed) else None
        return {"state": state, "stage": job.stage, "share": job.share, "error": job.error, "review": shown}

    def stop(self, asked: requests.IdRequest) -> None:
        self.lobby.jobs[asked.id].stop()

    def open_game(self, asked: bytes) -> Json:
        if not _is_saved_game(asked):
            raise InputError(
                "This file is no saved game. To make one, press Save during a game, "
                "or run cardlab replay with --write game.jsonl. A variant file is opened under Rules."
            )
        saved = transcript.read(asked)
        return self._opening(self.lobby.add(WatchedGame(saved.records, saved.notes)))

    def open_rules(self, asked: bytes) -> Json:
        if _is_saved_game(asked):
            raise InputError(tr("This file is a saved game. Open it under New game."))
        if len(asked) > files.MAX_BYTES:
            raise InputError("It is over 1 MB, which no variant file needs.")
        return self._choice(from_parts(*files.read_text(files.decoded(asked), tr("Our rules"))))

    @contextmanager
    def _held(self, asked: requests.IdRequest, kind: type[_Game]) -> Iterator[_Game]:
        game = self.lobby[asked.id]
        if not isinstance(game, kind):
            raise InputError(tr("That cannot be done in this game."))
        with game.lock:
            yield game

    def _kept_frame(self, name: str, table: PlayedGame) -> Json:
        """Write a table to disk and show it. If the disk fails, the game goes on with a warning."""
        try:
            self.lobby.kept.write(name, table)
        except RunError as error:
            text = tr("This game is not being kept, so save it before you stop. {why}", why=error_text(error))
            return table_frame(table) | {"warning": text}
        return table_frame(table)

    def _opening(self, name: str) -> Json:
        game = self.lobby[name]
        return {"id": name, **(game.opening() if isinstance(game, WatchedGame) else {})}

    def _choice(self, variant: Variant[Any], description: str = "") -> Json:
        """Describe a game that can be chosen, with a few of its cards to know it by."""
        display, able = CardDisplay(variant), self.lobby.players_of(variant)
        own = [cards[place % len(cards)] for place, cards in enumerate(display.of_rows().values())]
        sides, options, rules = variant.sides(), variant.options, requests.RulesRequest.of(variant)
        plain, changed = _TEAM_CARDS if len(set(sides)) < len(sides) else _OTHER_CARDS, rules.options.keys()
        return {
            "sample": [*map(display.card, plain), *own][-len(plain) :],
            "title": variant_text(variant.name),
            "description": tr(description),
            "rules": rules.model_dump(),
            # A match is played, unless that would drop all the changes that say which is meant.
            "match": bool(changed & options.of_matches) or not changed & options.of_single_games,
            "sides": list(sides),
            "seats": list(map(display.titles.of_seat, range(len(sides)))),
            "players": self.lobby.usual_players(able, sides),
            "listed": [{"name": n, "title": player_text(n), "about": _about(p)} for n, p in able.items()],
            "suits_given_players": set(self.lobby.given) <= set(able),
        }


def _about(player: Player) -> str:
    if player.networks:
        return tr("Your own network, trained for {count:,} games.", count=player.networks[0].origin.games)
    return tr(_PLAYERS.get(player.kind.name, ""))


def _is_saved_game(data: bytes) -> bool:
    """A result is JSON too, but its first line names no event."""
    first = data.replace(b"\0", b"").lstrip().partition(b"\n")[0]
    return transcript.is_transcript(data) and (b'"event"' in first or not first.startswith(b"{"))
