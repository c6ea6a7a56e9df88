"""The work of the commands that run no experiment: `report`, `replay`, `variants` and `bench`."""

import json
import sys
from pathlib import Path
from typing import Any

from experiments import defaults
from experiments.cli import catalogue
from experiments.cli.running import announce
from experiments.core import storage
from experiments.core.arguments import Names, read_seed
from experiments.core.backends import read_jobs
from experiments.core.experiment import describe
from experiments.output.folder import locked_folder
from experiments.render import terminal, transcript
from experiments.render.i18n import read_language, tr, use_language
from experiments.render.progress import ProgressBar
from sim.parsing import MAX_COUNT, whole_number
from sim.players.lineup import players_by_seat, read_seated
from variants import Variant, files


def report(place: Path, out: Path | None, jobs: str | None, lang: str) -> None:
    from experiments.output.saving import save_result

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
    header: dict[str, Any] = {"event": "run", **describe("replay", variant, read_seed(seed))}
    header |= {unit: number, "players": ",".join(names)} | ({"lineup": names} if lineup else {})
    if not variant.play_simulation(seated, is_match).build(recording=True).is_compiled:
        ProgressBar().compiling()
    events = variant.events(seated, header["seed"], number, is_match)
    if as_json:
        print(json.dumps(header, ensure_ascii=False))
        for event in events:
            print(json.dumps(event))
    else:
        with use_language(language):
            transcript.print_transcript(header, events)


def explain(variant: Variant[Any] | None, style: str, columns: bool, lang: str) -> None:
    with use_language(read_language(lang)):
        if variant and style == "toml":
            sys.stdout.write(files.template(variant, tr))
        elif variant and columns:
            terminal.show(catalogue.of_columns(variant), style)
        else:
            terminal.show(catalogue.of_presets() if variant is None else catalogue.of_variant(variant), style)


def bench(style: str) -> None:
    from experiments import benchmark

    with ProgressBar() as progress:
        speeds, checks = benchmark.measure_speeds(progress), benchmark.measure_scaling(progress)
    terminal.show(catalogue.of_speeds(speeds, checks), style)
