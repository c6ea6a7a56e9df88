"""Finds how a result is shown, by the command that made it."""

import json
import warnings
from collections.abc import Callable
from dataclasses import replace
from pkgutil import resolve_name

from experiments.core.estimates import Estimates, parts_of
from experiments.render import style
from experiments.render.document import Document, Page, Plot
from experiments.render.i18n import read_language, tr, use_language
from experiments.render.numbers import sample_text, trained_notes
from experiments.reports import method, simulation
from sim.errors import InputError
from sim.parsing import match_name

# The module that has each command's `page`. Only the one that is needed is imported.
_PAGES = {
    "odds": "simulation",
    "simulate": "simulation",
    "compare": "comparison.page",
    "sweep": "comparison.page",
    "design": "rule_search.page",
    "hand": "advice",
    "train": "training",
    "reproduce": "paper.page",
}


def _of_parts(result: Estimates) -> Page:
    """Show each part's single figures, for a run that stopped before its own tables could be made."""
    tables = [simulation.overview(part, sample_text(part.run)) for part in parts_of(result).values()]
    whole = Document(result.run["repeat"], [], tables).with_legend()
    return Page(whole, whole)


def page_of(result: Estimates) -> Page:
    """Whatever the command, the notes begin with the rules that any learned players were trained under."""
    run = result.run
    lay_out: Callable[[Estimates], Page] = resolve_name(f"{__package__}.{_PAGES[run['command']]}:page")
    page = (_of_parts if "partial" in run and "parts" in run else lay_out)(result)
    learner = run["players"] if "training" in run else None
    others = [each for each in run.get("trained", ()) if each["player"] != learner]
    title, notes = page.whole.title, trained_notes(others, page.label)
    if "partial" in run:
        title = tr("PARTIAL, stopped at {share:.0%} of the work. {title}", share=run["partial"], title=title)
    whole, brief = (
        replace(each, title=title, notes=[*notes, *each.notes]) for each in (page.whole, page.brief)
    )
    return replace(page, whole=whole, brief=brief, method=[method.paragraph_of(result), *page.method])


def own_text(result: Estimates) -> str:
    """Return all of the user's own text that the result's plots may show, for choosing fonts."""
    return json.dumps(result.run, ensure_ascii=False)


def plot(result: Estimates, metric: str | None, language: str, axes: "style.Panel | None" = None) -> Plot:
    from experiments.render import fonts

    with use_language(read_language(language)):
        if fonts.needs_chinese(own_text(result)) and not fonts.chinese_font():
            warnings.warn(fonts.NO_FONT, stacklevel=3)
        with fonts.lettering(own_text(result)), style.drawing_on(axes):
            return _plot(result, metric)


def _plot(result: Estimates, metric: str | None) -> Plot:
    """A simulation or a comparison plots any of its metrics, and another result one of its page's plots."""
    from experiments.reports.comparison import plots as comparison_plots

    page, names = _PAGES[result.run["command"]], list(result.run.get("metrics", ()))
    if page == "simulation":
        return simulation.plot(result, names if metric is None else [match_name("metric", metric, names)])
    if page == "comparison.page":
        known = [*names, comparison_plots.DIFFERENCES]
        return comparison_plots.plot(
            result, names if metric is None else [match_name("metric", metric, known)]
        )
    if not (plots := page_of(result).plots):
        raise InputError("There is nothing to plot: give a full hand or an endgame.")
    return plots[next(iter(plots)) if metric is None else match_name("plot", metric, plots)]()
