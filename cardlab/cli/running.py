"""Runs an experiment for a command: with a progress bar and checkpoints, then printing and saving it."""

import sys
from collections.abc import Callable, Sequence
from contextlib import nullcontext, redirect_stdout
from pathlib import Path
from typing import Any

from experiments.core.backends import interactive_runs, is_gpu, read_jobs
from experiments.core.estimates import Estimates
from experiments.core.experiment import Interrupted
from experiments.core.folder import OutputFolder, locked_folder
from experiments.core.marks import N_
from experiments.render import terminal
from experiments.render.i18n import paragraph, read_language, tr, translate, use_language
from experiments.render.markup import csv_text
from experiments.render.progress import ProgressBar
from experiments.reports.pages import page_of
from sim.errors import InputError, RunError
from sim.execution.checkpoints import Checkpoints
from sim.parsing import find_name, match_name
from variants import Variant, load
from variants.options import read_changes
from variants.registry import preset_options

_GOES_ON = N_("The work so far is saved, and the same command goes on from there.")


def variant_from(name: str, changes: Sequence[str] | None) -> Variant[Any]:
    return load(name, **read_changes(changes or (), may_repeat=False))


def variants_from(names: Sequence[str], changes: Sequence[str] | None) -> list[Variant[Any]]:
    """Each change goes to all the variants that have its option."""
    variants, changed = [load(name) for name in names], read_changes(changes or (), may_repeat=False)
    options = [list(variant.options.model_dump()) for variant in variants]
    for option in changed:
        match_name(
            "option", option.partition(".")[0], dict.fromkeys(name for some in options for name in some)
        )
    return [
        variant.with_options(
            **{o: value for o, value in changed.items() if find_name(o.partition(".")[0], own)}
        )
        for variant, own in zip(variants, options, strict=True)
    ]


def run_and_show(
    call: Callable[[], Estimates],
    style: str,
    out: Path | None,
    lang: str,
    restart: bool,
    jobs: str | None,
    device: str = "cpu",
    *,
    keeps_own_checkpoint: bool = False,
) -> None:
    """Make a call to a function of `api`, print its result, and save it in `out` if that is given."""
    stdout = sys.stdout
    if restart and not out:
        raise InputError("--restart discards the checkpoint in an output folder, so it needs --out.")
    with use_language(read_language(lang)), locked_folder(out) if out else nullcontext() as folder:
        checkpoints = Checkpoints(folder.private, restart, preset_options()) if folder else None
        try:
            with ProgressBar(on_gpu=is_gpu(device)) as progress, interactive_runs(progress, checkpoints):
                result = call()
                if folder and checkpoints:
                    from experiments.reports.saving import save_result

                    progress.advance("plotting", 0)
                    with folder.staged() as stage:
                        page = folder.out / save_result(result, stage, read_jobs(jobs))
                    checkpoints.finish()
        except (RunError, OSError) as error:
            if checkpoints and checkpoints.can_resume:
                raise RunError(f"{str(error).rstrip('.')}. {translate(_GOES_ON)}") from None
            raise
        except KeyboardInterrupt as stop:
            if isinstance(stop, Interrupted) and (so_far := stop.so_far()):
                with redirect_stdout(stdout):  # An abandoned bot may still have it redirected.
                    _show(so_far, style, out)
            advice = _GOES_ON if keeps_own_checkpoint else _how_to_go_on(checkpoints)
            print(paragraph(N_("Stopped. Any figures shown are partial."), advice), file=sys.stderr)
            raise
        _show(result, style, out)
        if out:
            announce(page)


def _how_to_go_on(checkpoints: Checkpoints | None) -> str:
    if checkpoints is None:
        return N_("With --out, a run can go on later.")
    return _GOES_ON if checkpoints.can_resume or checkpoints.trained.exists() else ""


def refuse_foreign_index(out: Path) -> None:
    """`reproduce` writes a README.md, which must not replace one of the user's own."""
    OutputFolder(out, out).refuse_foreign_index()


def _show(result: Estimates, style: str, out: Path | None) -> None:
    if style == "json":
        sys.stdout.write(result.to_json())
    elif style == "csv":
        sys.stdout.write(csv_text(result.table))
    elif style == "table":
        page = page_of(result)
        terminal.show_screen(page.brief, limited=page.one_screen, has_report=out is not None)
    else:
        terminal.show(page_of(result).whole, style)


def announce(page: Path) -> None:
    print(tr("The report is {path}, with tables and plots beside it.", path=page), file=sys.stderr)
