"""The work of the commands that run no experiment."""

import sys
from collections.abc import Iterable
from typing import Any

from cardlab.cli import catalogue, commands
from cardlab.cli.commands import Changes, Printing, ReplayArguments
from cardlab.cli.printing import Printer
from cardlab.cli.running import announce, changed
from experiments.core import storage
from experiments.core.arguments import read_seed
from experiments.core.backends import read_jobs
from experiments.core.experiment import describe_trained
from experiments.core.folder import locked_folder
from experiments.render import terminal
from experiments.render.i18n import read_language, tr, use_language
from experiments.render.numbers import trained_notes
from experiments.render.progress import ProgressBar
from experiments.render.transcript import GUESSED, print_transcript
from experiments.replay.transcript import Transcript, header_of, json_lines, read_if_transcript
from sim.errors import InputError
from sim.parsing import MAX_COUNT, whole_number
from sim.players.lineup import players_by_seat, read_seated
from variants import Variant, files
from variants.interactive.protocol import Event
from variants.registry import presets

_LAST_PORT = 65_535


def play(asked: commands.PlayArguments, changes: Changes) -> None:
    from cardlab.web.lobby import Lobby
    from cardlab.web.server import serve
    from cardlab.web.watching import WatchedGame
    from experiments.core.loopback import listen

    name, language = asked.variant, None if asked.lang is None else read_language(asked.lang)
    if name is None and changes.changes:
        raise InputError("--set needs a variant, as in `cardlab play guandan --set level=7`.")
    port = None if asked.port is None else whole_number("The port", asked.port, 0, _LAST_PORT)
    with use_language(language or "en"):
        saved = None if name is None else _saved_game(name)
        if saved and changes.changes:
            raise InputError("A transcript holds its own rules, so it takes no --set.")
        lobby = Lobby(None if saved or name is None else changed([name], changes)[0], asked.players, language)
        if saved:
            lobby.first = lobby.add(WatchedGame(saved.records, saved.notes))
            if "guessed" in saved.header:
                print(tr(GUESSED), file=sys.stderr)
        with listen(port) as listening:
            serve(lobby, listening, not asked.no_browser)


def replay(asked: ReplayArguments, changes: Changes, printing: Printing) -> None:
    printer = Printer(printing)
    with use_language(printer.language):
        saved = _saved_game(asked.variant)
        if saved is None:
            _replay_of_run(asked, changed([asked.variant], changes)[0], printer)
            return
        if asked != ReplayArguments(asked.variant) or changes.changes:
            raise InputError(
                "A transcript holds its own game, so it takes only --format, --write and --lang."
            )
        _print_game(printer, saved.header, saved.events, map(tr, saved.notes))
        if not saved.records[-1].game.is_over:
            print(tr("The transcript stops before the game is over."), file=sys.stderr)


def _saved_game(name: str) -> Transcript | None:
    """Read the transcript that is named, unless a preset or a variant file is."""
    return None if name in presets() else read_if_transcript(name, ProgressBar().compiling)


def _replay_of_run(asked: ReplayArguments, variant: Variant[Any], printer: Printer) -> None:
    if (asked.game is None) == (asked.match is None):
        raise InputError("Say which to replay with either --game or --match, as in --game 0.")
    is_match, seed = asked.match is not None, read_seed(asked.seed)
    unit, given = ("match", asked.match) if is_match else ("game", asked.game)
    number = whole_number(f"The {unit}'s number", given, 0, MAX_COUNT - 1)
    seated = read_seated(asked.players, asked.lineup, len(variant.sides()), variant.default_player)
    names = [player.name for player in (players_by_seat(seated) if asked.lineup else seated)]
    trained = describe_trained((variant, player) for player in seated)
    header = header_of(variant, seed, number, is_match) | {"players": ",".join(names)}
    header |= {**({"lineup": names} if asked.lineup else {}), **trained}
    if not variant.play_simulation(seated, is_match).is_compiled:
        ProgressBar().compiling()
    events = variant.stepping.replay(seated, seed, number, is_match)
    _print_game(printer, header, events, trained_notes(trained.get("trained", ())))


def _print_game(printer: Printer, header: Event, events: Iterable[Event], notes: Iterable[str] = ()) -> None:
    with printer.printing():
        if printer.style in ("json", "jsonl"):
            for line in json_lines(header, events):
                print(line)
        else:
            print_transcript(header, events, notes, one_screen=printer.style == "table")


def variants(asked: commands.VariantsArguments, changes: Changes, printing: Printing) -> None:
    printer = Printer(printing)
    as_toml = asked.toml or printer.style == "toml"
    if asked.variant is None and (changes.changes or as_toml or asked.columns):
        flag = "--toml" if as_toml else "--columns" if asked.columns else "--set"
        raise InputError(f"{flag} needs a variant, as in `cardlab variants guandan --toml`.")
    variant = None if asked.variant is None else changed([asked.variant], changes)[0]
    with use_language(printer.language), printer.printing():
        if variant is None:
            printer.document(catalogue.of_presets())
        elif as_toml:
            sys.stdout.write(files.template(variant, tr))
        elif printer.style == "table":
            terminal.show_screen(catalogue.in_brief(variant, asked.columns))
        else:
            printer.document((catalogue.of_columns if asked.columns else catalogue.of_variant)(variant))


def report(asked: commands.ReportArguments) -> None:
    from experiments.reports.replacing import redraw

    jobs, language = read_jobs(asked.jobs), read_language(asked.lang)
    results = {path: storage.read_estimates(path) for path in storage.results_in(asked.folder)}
    with use_language(language):
        with locked_folder(asked.out or next(iter(results)).parent) as folder:
            reports = redraw(results, folder, jobs)
        for each in reports:
            announce(each)


def bench(_: commands.BenchArguments, printing: Printing) -> None:
    from cardlab import benchmark

    printer = Printer(printing)
    with use_language(printer.language):
        with ProgressBar() as progress:
            document = benchmark.measure(progress, is_brief=printer.style == "table")
        with printer.printing():
            printer.document(document)
