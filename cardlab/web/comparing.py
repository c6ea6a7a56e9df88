"""Compares changed rules with their base game, and makes the usual report."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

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


class Report(NamedTuple):
    html: str


def comparison(variant: Variant[Any], games: int) -> Callable[[BackgroundJob], Report]:
    """Check that there is something to compare, and return the work."""
    base = from_parts(variant.preset, "", {})
    if variant.options == base.options:
        raise InputError(tr("These are the base game's rules. Change one to compare."))
    if variant.name == base.name:
        variant = replace(variant, title="", changes=variant.file_changes, file_changes=())
    return partial(_compare, base, variant, games)


def _compare(base: Variant[Any], variant: Variant[Any], games: int, job: BackgroundJob) -> Report:
    asked = CompareArguments([base, variant], games=games)
    result = api.run(asked, Backend(progress=job, is_interruptible=True))
    job.advance("plotting", 0)
    page = page_of(result)
    return Report(html(result, page, save_plots(result, page, None, 1)))
