"""Compares changed rules with their base game, and makes the usual report."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from cardlab.web.jobs import BackgroundJob
from experiments import api
from experiments.core.commands import CompareArguments
from experiments.render.html import html
from experiments.render.i18n import tr
from experiments.reports.pages import page_of
from experiments.reports.saving import save_plots
from sim.errors import InputError
from sim.execution.runner import Backend
from variants import Variant
from variants.registry import from_parts


def comparison(variant: Variant[Any], games: int) -> Callable[[BackgroundJob], str]:
    """Check that there is something to compare, and return the work that gives the report's HTML."""
    base = from_parts(variant.preset, "", {})
    if variant.options == base.options:
        raise InputError(tr("These are the base game's rules. Change one to compare."))
    if variant.name == base.name:
        variant = replace(variant, title="", changes=variant.file_changes, file_changes=())

    def work(job: BackgroundJob) -> str:
        backend = Backend(progress=job, is_interruptible=True)
        result = api.run(CompareArguments([base, variant], games=games), backend)
        job.advance("plotting", 0)
        page = page_of(result)
        return html(result, page, save_plots(result, page, None, 1))

    return work
