"""What each command does: check all input, then work, then present."""

import json
import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from experiments.api import Answer
from experiments.cli import catalogue
from experiments.core import storage
from experiments.core.backends import open_backend, read_jobs
from experiments.core.experiment import Interrupted, describe, read_seed, run_experiment
from experiments.output.folder import holding
from experiments.output.pages import page_of
from experiments.paper.experiment import Reproducing
from experiments.questions import Names
from experiments.render import terminal, transcript
from experiments.render.i18n import paragraph, read_language, tr, use_language
from experiments.render.markup import csv_text
from experiments.render.progress import ProgressBar
from experiments.result import Result
from sim.errors import InputError, RunError
from sim.execution.checkpoints import Checkpoints
from sim.parsing import MAX_COUNT, find_name, match_name, whole_number
from sim.players.spec import read_players
from variants import Variant, files, load
from variants.options import read_changes
from variants.registry import with_default_options

_GOES_ON = "The work so far is saved, and the same command goes on from there."


class RunOptions(NamedTuple):
    """The flags of every command that runs, as they were typed."""

    seed: str
    jobs: str | None
    style: str
    out: Path | None
    lang: str
    restart: bool = False
    scheduler: str | None = None
    device: str = "cpu"


def variant_from(name: str, changes: Sequence[str] | None) -> Variant[Any]:
    return load(name, **read_changes(changes or (), may_repeat=False))


def variants_from(names: Sequence[str], changes: Sequence[str] | None) -> list[Variant[Any]]:
    """Each change goes to all the variants that have its option."""
    variants, changed = [load(name) for name in names], read_changes(changes or (), may_repeat=False)
    options = [list(variant.options.model_dump()) for variant in variants]
    for option in changed:
        match_name("option", option, dict.fromkeys(name for some in options for name in some))
    return [
        variant.with_options(**{option: value for option, value in changed.items() if find_name(option, own)})
        for variant, own in zip(variants, options, strict=True)
    ]


def give(answer: Answer, run_options: RunOptions) -> None:
    seed, out, stdout = read_seed(run_options.seed), run_options.out, sys.stdout
    if run_options.restart and not out:
        raise InputError("--restart discards the checkpoint in an output folder, so it needs --out.")
    with use_language(read_language(run_options.lang)), holding(out) if out else nullcontext() as held:
        kept = held and Checkpoints(held.private, run_options.restart, with_default_options)
        try:
            with (
                open_backend(run_options.jobs, run_options.scheduler, run_options.device) as backend,
                ProgressBar(on_gpu=backend.device is not None) as progress,
            ):
                result = answer(seed, replace(backend, progress=progress, checkpoints=kept, is_prompt=True))
                if held and kept:
                    from experiments.output.saving import save_result

                    progress.advance("plotting", 0)
                    with held.staged() as folder:
                        page = held.out / save_result(result, folder, backend.jobs)
                    kept.finish()
        except (RunError, OSError) as error:
            if kept and kept.can_resume:
                raise RunError(f"{str(error).rstrip('.')}. {tr(_GOES_ON)}") from None
            raise
        except KeyboardInterrupt as stop:
            if isinstance(stop, Interrupted) and (so_far := stop.so_far()):
                with redirect_stdout(stdout):  # An abandoned bot may still have it turned aside.
                    _show(so_far, run_options.style)
            advice = (
                _GOES_ON if kept and kept.can_resume else "" if kept else "With --out, a run can go on later."
            )
            print(paragraph("Stopped. Any figures shown are partial.", advice), file=sys.stderr)
            raise
        _show(result, run_options.style)
        if out:
            _announce(page)


def reproduce(size: str, run_options: RunOptions) -> None:
    index = os.path.expanduser(run_options.out / "README.md") if run_options.out else ""
    if os.path.isfile(index) and b"(result.json)" not in Path(index).read_bytes():
        raise InputError(f"This would replace '{index}', which cardlab did not write. Use another folder.")
    give(partial(run_experiment, Reproducing(size)), run_options)


def _show(result: Result, style: str) -> None:
    if style == "json":
        sys.stdout.write(result.to_json())
    elif style == "csv":
        sys.stdout.write(csv_text(result.table))
    else:
        page = page_of(result)
        terminal.show(page.brief if style == "table" else page.whole, style)


def _announce(page: Path) -> None:
    print(tr("The report is {path}, with tables and plots beside it.", path=page), file=sys.stderr)


def report(place: Path, out: Path | None, jobs: str | None, lang: str) -> None:
    from experiments.output.saving import save_result

    workers, language = read_jobs(jobs), read_language(lang)
    results = {path: storage.read_result(path) for path in storage.results_in(place)}
    out = out or next(iter(results)).parent
    with use_language(language):
        with holding(out) as held, held.staged() as folder:
            pages = []
            for path, result in results.items():
                with storage.blamed_on(path):
                    pages.append(save_result(result, folder, workers))
        for page in pages:
            _announce(out / page)


def replay(
    variant: Variant[Any], game: object, is_match: bool, players: Names, seed: str, as_json: bool, lang: str
) -> None:
    unit, language = "match" if is_match else "game", read_language(lang)
    number, seated = whole_number(f"The {unit}'s number", game, 0, MAX_COUNT - 1), read_players(players)
    header: dict[str, Any] = {"event": "run"} | describe("replay", variant, read_seed(seed))
    header |= {unit: number, "players": ",".join(player.name for player in seated)}
    if not variant.play_simulation(seated, is_match).kernel.is_compiled:
        ProgressBar().compiling()
    events = variant.events(seated, header["seed"], number, is_match)
    if as_json:
        print(json.dumps(header, ensure_ascii=False))
        for event in events:
            print(json.dumps(event))
    else:
        with use_language(language):
            transcript.tell(header, events)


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
