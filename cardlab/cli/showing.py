"""The work of the commands that run no experiment: `report`, `replay`, `variants` and `bench`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from cardlab.cli import catalogue
from cardlab.cli.running import announce
from experiments import defaults
from experiments.core import storage
from experiments.core.arguments import Names, read_seed
from experiments.core.backends import read_jobs
from experiments.core.experiment import describe_trained
from experiments.core.folder import locked_folder
from experiments.render import terminal, transcript
from experiments.render.i18n import read_language, tr, use_language
from experiments.render.numbers import trained_notes
from experiments.render.progress import ProgressBar
from experiments.replay.transcript import Transcript, header_of, json_lines, read_if_transcript
from sim.parsing import MAX_COUNT, whole_number
from sim.players.lineup import players_by_seat, read_seated
from variants import Variant, files
from variants.interactive.protocol import Event
from variants.registry import presets


def report(place: Path, out: Path | None, jobs: str | None, lang: str) -> None:
    from experiments.reports.saving import save_result

    workers, language = read_jobs(jobs), read_language(lang)
    results = {path: storage.read_estimates(path) for path in storage.results_in(place)}
    out = out or next(iter(results)).parent
    with use_language(language):
        with locked_folder(out) as held, held.staged() as folder:
            pages = []
            for path, result in results.items():
                with storage.errors_as_damage(path):
                    pages.append(save_result(result, folder, workers))
        for page in pages:
            announce(out / page)


def replay(
    variant: Variant[Any],
    game: object,
    is_match: bool,
    players: Names | None,
    lineup: Names | None,
    seed: str,
    as_json: bool,
    lang: str,
) -> None:
    unit, language = "match" if is_match else "game", read_language(lang)
    number = whole_number(f"The {unit}'s number", game, 0, MAX_COUNT - 1)
    seated = read_seated(players, lineup, len(variant.sides()), defaults.PLAYER)
    names = [player.name for player in (players_by_seat(seated) if lineup else seated)]
    header = header_of(variant, read_seed(seed), number, is_match)
    header |= {"players": ",".join(names)} | ({"lineup": names} if lineup else {})
    trained = describe_trained((variant, player) for player in seated)
    header |= trained
    if not variant.play_simulation(seated, is_match).build(recording=True).is_compiled:
        ProgressBar().compiling()
    with use_language(language):
        notes = trained_notes(trained.get("trained", ()))
    _print_game(header, variant.events(seated, header["seed"], number, is_match), as_json, language, notes)


def saved_game(name: str, lang: str) -> Transcript | None:
    """Read the transcript that is named, unless a preset or a variant file is."""
    with use_language(read_language(lang)):
        return None if name in presets() else read_if_transcript(name, ProgressBar().compiling)


def replay_saved(saved: Transcript, as_json: bool, lang: str) -> None:
    _print_game(saved.header, saved.events, as_json, read_language(lang))
    if not saved.records[-1].game.is_over:
        with use_language(read_language(lang)):
            print(tr("The transcript stops before the game is over."), file=sys.stderr)


def _print_game(
    header: Event, events: Iterable[Event], as_json: bool, language: str, notes: Iterable[str] = ()
) -> None:
    if as_json:
        for line in json_lines(header, events):
            print(line)
    else:
        with use_language(language):
            transcript.print_transcript(header, events, notes)


def explain(variant: Variant[Any] | None, style: str, columns: bool, lang: str) -> None:
    with use_language(read_language(lang)):
        if variant and style == "toml":
            sys.stdout.write(files.template(variant, tr))
        elif variant and columns:
            terminal.show(catalogue.of_columns(variant), style)
        else:
            terminal.show(catalogue.of_presets() if variant is None else catalogue.of_variant(variant), style)


def bench(style: str) -> None:
    from cardlab import benchmark

    with ProgressBar() as progress:
        speeds, checks = benchmark.measure_speeds(progress), benchmark.measure_scaling(progress)
    terminal.show(catalogue.of_speeds(speeds, checks), style)
