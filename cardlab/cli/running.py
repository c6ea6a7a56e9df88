"""Runs an experiment for a command: with a progress bar and checkpoints, then printing and saving it."""

import sys
from collections.abc import Sequence
from contextlib import nullcontext, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from cardlab.cli.commands import Changes, Printing, Saving
from cardlab.cli.printing import Printer
from experiments import api
from experiments.core.arguments import VariantLike, as_variant, read_seed
from experiments.core.backends import is_on_gpu, read_jobs
from experiments.core.commands import CompareArguments, ReproduceArguments, RunArguments, TrainArguments
from experiments.core.estimates import Estimates
from experiments.core.experiment import Interrupted
from experiments.core.folder import OutputFolder, locked_folder
from experiments.core.marks import N_
from experiments.outside.build import has_outside
from experiments.render.i18n import paragraph, tr, use_language
from experiments.render.progress import ProgressBar
from sim.errors import InputError, RunError
from sim.execution.checkpoints import Checkpoints
from sim.execution.runner import Backend, BotError
from sim.parsing import find_name, match_name
from variants import Variant
from variants.options import read_changes
from variants.registry import preset_options

_GOES_ON = N_("The work so far is saved, and the same command goes on from there.")


def changed(names: Sequence[VariantLike], changes: Changes) -> list[Variant[Any]]:
    """Load variants. Each change of `--set` goes to all that have its option."""
    variants, values = list(map(as_variant, names)), read_changes(changes.changes or (), may_repeat=False)
    if len(variants) == 1:
        return [variants[0].with_options(**values)]
    options = [list(variant.options.model_dump()) for variant in variants]
    for option in values:
        match_name("option", option.partition(".")[0], dict.fromkeys(name for own in options for name in own))
    its_own = ({o: v for o, v in values.items() if find_name(o.partition(".")[0], own)} for own in options)
    return [variant.with_options(**own) for variant, own in zip(variants, its_own, strict=True)]


def experiment_of_variants(asked: Any, changes: Changes, printing: Printing, saving: Saving) -> None:
    if isinstance(asked, CompareArguments):
        experiment(replace(asked, variants=changed(asked.variants, changes)), printing, saving)
    else:
        experiment(replace(asked, variant=changed([asked.variant], changes)[0]), printing, saving)


def experiment(asked: RunArguments, printing: Printing, saving: Saving) -> None:
    """Run an experiment, print its result, and save it if there is an output folder."""
    printer, stdout, out = Printer(printing), sys.stdout, saving.out
    if saving.restart and not out:
        raise InputError("--restart discards the checkpoint in an output folder, so it needs --out.")
    with use_language(printer.language), locked_folder(out) if out else nullcontext() as folder:
        if folder and isinstance(asked, ReproduceArguments):
            _begin_reproduction(asked, folder, printer)
        checkpoints = Checkpoints(folder.private, saving.restart, preset_options()) if folder else None
        try:
            result, report = _run_and_save(asked, folder, checkpoints)
        except BotError as error:
            if error.result:
                printer.result(error.result, has_report=bool(out))
            _save_partial(error.result, folder)
            raise
        except (RunError, OSError) as error:
            if checkpoints and checkpoints.can_resume:
                raise RunError(f"{str(error).rstrip('.')}. {tr(_GOES_ON)}") from None
            raise
        except KeyboardInterrupt as stop:
            so_far = stop.so_far() if isinstance(stop, Interrupted) else None
            if so_far:
                with redirect_stdout(stdout):  # An abandoned bot may still have it redirected.
                    printer.result(so_far, has_report=bool(out))
            advice = _GOES_ON if isinstance(asked, TrainArguments) else _how_to_go_on(checkpoints)
            if has_outside(asked):  # Such a run cannot go on later.
                advice = ""
                _save_partial(so_far, folder)
            print(paragraph(N_("Stopped. Any figures shown are partial."), advice), file=sys.stderr)
            raise
        with printer.printing():
            printer.result(result, has_report=bool(out))
        if report:
            announce(report)


def _begin_reproduction(asked: ReproduceArguments, folder: OutputFolder, printer: Printer) -> None:
    """Show the exact tables at once, unless the run is going to be refused."""
    from experiments.paper.build import paper_experiment
    from experiments.reports.paper.page import exact_tables

    folder.refuse_foreign_index()
    paper_experiment(asked)
    read_seed(asked.seed)
    read_jobs(asked.jobs)
    printer.ahead(exact_tables())


def _run_and_save(
    asked: RunArguments, folder: OutputFolder | None, checkpoints: Checkpoints | None
) -> tuple[Estimates, Path | None]:
    with ProgressBar(on_gpu=is_on_gpu(asked)) as progress:
        result = api.run(asked, Backend(progress=progress, checkpoints=checkpoints, is_interruptible=True))
        if not (folder and checkpoints):
            return result, None
        from experiments.reports.replacing import save_run

        progress.advance("plotting", 0)
        report = save_run(result, folder, read_jobs(asked.jobs))
        checkpoints.finish()
    return result, report


def _save_partial(result: Estimates | None, folder: OutputFolder | None) -> None:
    """Save the games of a run that cannot go on, under a name that replaces no finished result."""
    from experiments.reports.replacing import save_run

    if result and folder and result.run["command"] == "simulate":
        tag = " ".join(filter(None, [result.run.get("tag"), "partial"]))
        announce(save_run(replace(result, run=result.run | {"tag": tag}), folder, 1))


def _how_to_go_on(checkpoints: Checkpoints | None) -> str:
    if checkpoints is None:
        return N_("With --out, a run can go on later.")
    return _GOES_ON if checkpoints.can_resume or checkpoints.trained.exists() else ""


def announce(report: Path) -> None:
    print(tr("The report is {path}, with tables and plots beside it.", path=report), file=sys.stderr)
