"""Finds how a result is shown, by the command that made it."""

import json
import warnings
from dataclasses import replace
from typing import TYPE_CHECKING

from experiments.core.estimates import Estimates, parts_of
from experiments.render.document import Document, Page, Table
from experiments.render.i18n import read_language, tr, translate, use_language
from experiments.render.numbers import HOW_TO_READ, sample_text, trained_notes
from experiments.reports.advice import page as hand_page
from experiments.reports.comparison import page as comparison_page
from experiments.reports.paper import page as paper_page
from experiments.reports.rule_search import page as design_page
from experiments.reports.simulation import page as simulation_page
from experiments.reports.training import page as training_page
from sim.errors import InputError
from sim.parsing import match_name

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_LAYOUTS = {
    "odds": simulation_page,
    "simulate": simulation_page,
    "compare": comparison_page,
    "sweep": comparison_page,
    "design": design_page,
    "hand": hand_page,
    "train": training_page,
    "reproduce": paper_page,
}


def _of_parts(result: Estimates) -> Page:
    """Show each part's single figures, for a run that stopped before its own tables could be made."""
    firsts = (
        (part, simulation_page.document(part, brief=True).tables[0]) for part in parts_of(result).values()
    )
    tables = [Table(sample_text(part.run), first.columns, first.lines) for part, first in firsts]
    whole = Document(result.run["repeat"], [translate(HOW_TO_READ)], tables)
    return Page(whole, whole, {}, [], one_screen=False)


def _of_command(result: Estimates) -> Page:
    """Whatever the command, the notes begin with the rules that any learned players were trained under."""
    page, notes = _LAYOUTS[result.run["command"]].page(result), trained_notes(result.run.get("trained", ()))
    whole, brief = (replace(each, notes=[*notes, *each.notes]) for each in (page.whole, page.brief))
    return replace(page, whole=whole, brief=brief)


def page_of(result: Estimates) -> Page:
    if "partial" not in result.run:
        return _of_command(result)
    page = _of_parts(result) if "parts" in result.run else _of_command(result)
    title = tr(
        "PARTIAL, stopped at {share:.0%} of the work. {title}",
        share=result.run["partial"],
        title=page.whole.title,
    )
    return replace(page, whole=replace(page.whole, title=title), brief=replace(page.brief, title=title))


def own_text(result: Estimates) -> str:
    """Return all of the user's own text that the result's plots may show, for choosing fonts."""
    return json.dumps(result.run, ensure_ascii=False)


def plot(result: Estimates, metric: str | None, language: str, axes: "Axes | None" = None) -> "Figure":
    from experiments.render import fonts, style

    with use_language(read_language(language)):
        if fonts.needs_chinese(own_text(result)) and not fonts.chinese_font():
            warnings.warn(fonts.NO_FONT, stacklevel=3)
        with fonts.lettering(own_text(result)), style.drawing_on(axes):
            return _plot(result, metric)


def _plot(result: Estimates, metric: str | None) -> "Figure":
    """A simulation or a comparison plots any of its metrics, and another result one of its page's plots."""
    layout, names = _LAYOUTS[result.run["command"]], list(result.run.get("metrics", ()))
    if layout is simulation_page:
        return simulation_page.plot(
            result, names if metric is None else [match_name("metric", metric, names)]
        )
    if layout is comparison_page:
        known = [*names, comparison_page.DIFFERENCES]
        return comparison_page.plot(
            result, names if metric is None else [match_name("metric", metric, known)]
        )
    if not (plots := page_of(result).plots):
        raise InputError("There is nothing to plot: give a full hand or an endgame.")
    return plots[next(iter(plots)) if metric is None else match_name("plot", metric, plots)]()
