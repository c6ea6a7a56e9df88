"""What each command does: check all input, then work, then present."""

import json
import re
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from experiments import benchmark, reproduction
from experiments.present import catalogue, figures, result_sheets, saving, sheets, story
from experiments.present.folder import staged
from experiments.present.progress import ProgressBar
from experiments.result import Result
from experiments.study import Study, conduct, describe, read_jobs, read_seed
from sim.errors import InputError
from sim.players import read_players
from sim.typed import MAX_COUNT, tidy, whole_number
from variants import Variant, load

# One --set may hold several, as in level=7,wilds=false. A value may have commas too: level_steps=3,2,1.
_BETWEEN_CHANGES = re.compile(r"[\s,;、]+(?=[a-zA-Z][\w-]*\s*=)")


def variant_from(name: str, changes: Sequence[str] | None) -> Variant[Any]:
    options = {}
    for change in (part for text in changes or () for part in _BETWEEN_CHANGES.split(tidy(text))):
        option, equals, value = change.partition("=")
        if not equals:
            raise InputError(f"--set takes OPTION=VALUE, as in --set level=7, not '{change}'.")
        options[option] = value
    return load(name, **options)


def answer(
    study: Study, metrics: Sequence[str] | None, seed: str, jobs: str | None, style: str, out: Path | None
) -> None:
    study, number, workers = study.only(metrics), read_seed(seed), read_jobs(jobs)
    with staged(out) if out else nullcontext() as folder, ProgressBar() as progress:
        (result,) = conduct([study], number, workers, progress)
        if folder:
            progress.advance("plotting", 0)
            saving.save_result(result, folder, workers)
    _show(result, result_sheets.document(result, brief=style == "table" and not metrics), style, out)


def reproduce(size: str, seed: str, jobs: str | None, style: str, out: Path) -> None:
    number, workers = read_seed(seed), read_jobs(jobs)
    with staged(out) as folder, ProgressBar() as progress:
        done = reproduction.reproduce(size, number, workers, progress)
        progress.advance("plotting", 0)
        figures.save_reproduction(done, folder, workers)
    _show(done.whole(), figures.headlines(done), style, out)


def _show(result: Result, document: sheets.Document, style: str, out: Path | None) -> None:
    if style == "json":
        sys.stdout.write(result.to_json())
    elif style == "csv":
        sys.stdout.write(result.table.write_csv())
    else:
        sheets.show(document, style)
    if out:
        print(f"Tables and plots are in {out}", file=sys.stderr)


def replay(
    variant: Variant[Any], game: object, is_match: bool, players: str, seed: str, as_json: bool
) -> None:
    unit = "match" if is_match else "game"
    number, seated = whole_number(f"The {unit}'s number", game, 0, MAX_COUNT - 1), read_players(players)
    header: dict[str, Any] = {"event": "run"} | describe("replay", variant, read_seed(seed))
    header |= {unit: number, "players": ",".join(player.name for player in seated)}
    if not variant.play_survey(seated, is_match).kernel.is_compiled:
        ProgressBar().compiling()
    events = variant.events(seated, header["seed"], number, is_match)
    if as_json:
        print(json.dumps(header, ensure_ascii=False))
        for event in events:
            print(json.dumps(event))
    else:
        story.tell(header, events)


def explain(variant: Variant[Any] | None, style: str) -> None:
    sheets.show(catalogue.of_presets() if variant is None else catalogue.of_variant(variant), style)


def bench(style: str) -> None:
    with ProgressBar() as progress:
        speeds = benchmark.measure_speeds(progress)
    sheets.show(catalogue.of_speeds(speeds), style)
