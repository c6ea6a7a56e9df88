"""Keeps each game that a person plays in a JSON file of its own, which is replaced after every move.

`base`, `title`, `options` and `rules_version` are the rules, with each option named as after `--set`. `seed`,
`number` and `is_match` pick the game. If it began as a transcript or a record, the seed may be null, `deals`
has the cards of its first rounds, and `guessed` has each seat's that were dealt at random.

`seat` is the person's, and `players` are those who began. Each of `take_overs` has the number of decisions
before it and the players after it. Each of `decisions` has the fields of a transcript's `play`, or the kind
`pass`, `ban`, `give` or `discard`. Declining a card before a turn is a `pass` too.

`variant`, `round` and `is_over` serve the list of games, and `digest` covers all the rest, to show damage.
"""

import json
import os
import re
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

from cardlab.web.display import Json
from cardlab.web.playing import PlayedGame
from experiments.render.i18n import tr, variant_text
from experiments.render.messages import error_text
from experiments.replay.record import GameRecord, TakeOver
from sim import writing
from sim.cards.notation import card_name, read_cards
from sim.errors import InputError
from variants import Play
from variants.interactive.actions import play_in
from variants.interactive.protocol import GivenDeal
from variants.registry import from_parts

FORMAT = 1
MOST_FINISHED = 3
_LISTED = ("is_match", "round", "is_over")
_OF_A_PLAY = ("kind", "rank", "cards", "reverse", "demand", "attached")
_NAME = re.compile("[0-9a-f]{1,32}")


class KeptGames:
    def __init__(self) -> None:
        own = os.environ.get("CARDLAB_GAMES")
        self.folder = Path(own) if own else user_data_path("cardlab", appauthor=False) / "games"

    def __contains__(self, name: str) -> bool:
        return bool(_NAME.fullmatch(name)) and os.path.isfile(self._path(name))

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    def write(self, name: str, table: PlayedGame) -> None:
        record, variant, functions = table.record, table.record.variant, table.record.variant.function_cards
        # Cards that were declined since the last move may still be played, so they are asked for again.
        taken = len(record.decisions)
        while taken and record.decisions[taken - 1].is_silent:
            taken -= 1
        kept = {
            "format": FORMAT,
            "variant": variant.name,
            "base": variant.preset,
            "title": variant.title,
            "options": variant.options.settings(),
            "rules_version": variant.rules_version,
            "seed": record.seed,
            "number": record.number,
            "is_match": record.is_match,
            "deals": [_with_cards(d._asdict(), lambda c: card_name(c, functions)) for d in record.deals],
            "guessed": record.guessed,
            "players": record.players,
            "take_overs": record.take_overs,
            "seat": table.seat,
            "round": sum(each.ends_round for each in record.decisions) - table.shows_result,
            "is_over": record.game.is_over,
            "decisions": [_fields(each.action) for each in record.decisions[:taken]],
        }
        with suppress(OSError):  # Writing then says what is wrong.
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        writing.write_whole(self._path(name), json.dumps(kept | {"digest": _digest(kept)}).encode())

    def read(self, name: str) -> tuple[GameRecord, int]:
        """Make a game's decisions again, and return it with the person's seat."""
        kept = self._load(name)
        variant = from_parts(kept["base"], kept["title"], kept["options"])
        if kept["rules_version"] != variant.rules_version:
            raise InputError(tr("This game was played under another version of the rules."))
        functions = variant.function_cards
        deals = [GivenDeal(**_with_cards(d, lambda c: read_cards(c, functions)[0])) for d in kept["deals"]]
        start = {name: kept[name] for name in ("seed", "number", "is_match", "players", "guessed")}
        record = GameRecord(variant, deals=deals, **start)
        record.take_overs = [TakeOver(*each) for each in kept["take_overs"]]
        for fields in kept["decisions"]:
            record.take(play_in(fields))
        return record, kept["seat"]

    def listed(self) -> list[Json]:
        """Describe each game, the latest first. One that cannot be read has its `error`."""
        found: list[Json] = []
        for path in self.folder.glob("*.json"):
            with suppress(OSError):  # Another cardlab may have deleted it.
                if path.stem in self:
                    found.append({"id": path.stem, "time": path.stat().st_mtime, **self._about(path.stem)})
        return sorted(found, key=lambda game: -game["time"])

    def delete(self, name: str) -> None:
        if name in self:
            writing.remove(self._path(name))

    def prune(self) -> None:
        """Delete all but the latest games that are over."""
        for game in [game for game in self.listed() if game.get("is_over")][MOST_FINISHED:]:
            self.delete(game["id"])

    def _about(self, name: str) -> Json:
        try:
            kept = self._load(name)
        except InputError as error:
            return {"error": error_text(error)}
        return {"title": variant_text(kept["variant"]), **{key: kept[key] for key in _LISTED}}

    def _load(self, name: str) -> Json:
        why = tr("This game's file is damaged.")
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            kept: Json = json.loads(self._path(name).read_bytes())
            if kept["format"] > FORMAT:
                why = tr("This game is in a newer format. Upgrade cardlab to open it.")
            elif kept.pop("digest") == _digest(kept):
                return kept
        raise InputError(why)


def _digest(kept: Json) -> str:
    return sha256(json.dumps(kept).encode()).hexdigest()[:16]


def _with_cards(deal: Json, convert: Callable[[Any], object]) -> Json:
    """Return a deal's fields, with each card's number turned into its name, or back."""
    piles = {name: list(map(convert, deal[name])) for name in ("stock", "turned", "shown")}
    lists = {name: [list(map(convert, cards)) for cards in deal[name]] for name in ("hands", "draws")}
    return deal | piles | lists


@lru_cache(4096)
def _fields(action: Play) -> Json:
    """Write an action as a transcript's `play` is written."""
    fields = {name: getattr(action, name) for name in _OF_A_PLAY}
    fields["palette"] = action.palette and dict(zip(("card", "colour"), action.palette, strict=True))
    return {name: value for name, value in fields.items() if value}
