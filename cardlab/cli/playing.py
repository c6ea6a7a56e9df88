"""The work of `play`: it reads what the command names, and then serves the page."""

from collections.abc import Sequence

from cardlab.cli.running import variant_from
from cardlab.cli.showing import saved_game
from cardlab.web.lobby import Lobby
from cardlab.web.server import listen, serve
from cardlab.web.watching import Watched
from experiments.render.i18n import read_language, use_language
from sim.errors import InputError
from sim.parsing import whole_number

_LAST_PORT = 65_535


def play(
    name: str | None,
    changes: Sequence[str] | None,
    players: Sequence[str] | None,
    port: str | None,
    opens_browser: bool,
    lang: str | None,
) -> None:
    language = None if lang is None else read_language(lang)
    number = None if port is None else whole_number("The port", port, 0, _LAST_PORT)
    saved = None if name is None else saved_game(name, language or "en")
    if saved and changes:
        raise InputError("A transcript holds its own rules, so it takes no --set.")
    lobby = Lobby(None if saved or name is None else variant_from(name, changes), players, language)
    if saved:
        lobby.first = lobby.add(Watched(saved.records))
    with listen(number) as listening, use_language(language or "en"):
        serve(lobby, listening, opens_browser)
