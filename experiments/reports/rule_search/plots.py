"""Plots of a search: the trade-off, the finalists with each player, and how much each option matters."""

from itertools import cycle

import numpy as np

from experiments.comparison.differences import is_real
from experiments.core.estimates import ResultRow, with_verdicts
from experiments.core.marks import N_
from experiments.render import style
from experiments.render.document import Plot
from experiments.render.i18n import clauses, player_text, tr, wrapped
from experiments.render.numbers import bases_text, rough_text
from experiments.render.style import Panel
from experiments.reports.rule_search.findings import change_text, finding
from experiments.reports.rule_search.result import DesignResult, setting_text

_SHADING_STEPS, _LEGEND_LETTERS = 300, 95
_SETTING = N_("{meaning} = {value}")
_EFFECT_SERIES = {
    "met": (N_("Meets the requirements"), style.mark(0)),
    "unclear": (N_("May fail"), style.mark(1)),
    "failed": (N_("Fails"), style.mark(3)),
}


def _in_words(result: DesignResult, wording: str, changes: dict[str, str]) -> str:
    texts = (change_text(result, *change, _SETTING) for change in changes.items())
    return tr(wording, changes=clauses(texts)) if changes else ""


def _caption(result: DesignResult, rows: list[ResultRow]) -> tuple[str, ...]:
    shared = _in_words(result, N_("Every finalist also has: {changes}."), result.shared)
    return shared, bases_text(rows, result.run["seed"]), style.INTERVALS


def _axis(title: str, row: ResultRow) -> str:
    return tr("{title} (points)", title=title) if row.scale == "gap" else title


def _shade_ruled_out(axes: Panel, result: DesignResult, measure: str) -> None:
    xs = np.linspace(*axes.get_xlim(), _SHADING_STEPS)
    if any(is_out := result.ruled_out(measure, xs)):
        axes.set_xlim(xs[0], xs[-1])
        shade = axes.fill_between(xs, 0, 1, is_out, transform=axes.get_xaxis_transform(), linewidth=0)
        shade.set(color=style.VERMILION, alpha=0.08, label=tr("Ruled out by a requirement"))


def trade_off(result: DesignResult, aim: str, other: str) -> Plot:
    """Draw the base and the finalists by two measures. One that was not shown to qualify is hollow."""
    points = {v: (x, y) for v in result.variants if (x := result.row(other, v)) and (y := result.row(aim, v))}
    unmet = {finalist["variant"] for finalist in result.run["finalists"] if not finalist["is_met"]}
    names = {v: "\n".join(wrapped(style.shown(result.rules(v)), _LEGEND_LETTERS)) for v in points}
    note = N_("Hollow marks were not shown to meet the requirements.") if unmet else ""
    caption = _caption(result, [row for point in points.values() for row in point])
    room = 0.16 * sum(1 + name.count("\n") for name in names.values()) + 0.3  # for the legend
    figure, (axes,) = style.new_figure(1, 1, note, *caption, room=room)
    colours = cycle((style.INK, style.VERMILION, *(colour for colour, _ in style.SERIES)))
    for (name, (x, y)), marker, colour in zip(points.items(), cycle("D*osv^<>P"), colours):
        fill, size = "white" if name in unmet else colour, 11 if marker == "*" else 5
        data = [x.estimate], [y.estimate], style.errors([y]), style.errors([x])
        axes.errorbar(*data, fmt=marker, color=colour, mfc=fill, ms=size, lw=1, label=names[name])
    axes.margins(y=0.1)
    _shade_ruled_out(axes, result, other)
    across, up = points[result.best]
    titles = _axis(result.title(other), across), _axis(result.title(aim), up)
    style.label(axes, finding(result, aim), *titles, scale=up.scale)
    axes.xaxis.set_major_formatter(style.tick_text(across.scale))
    axes.legend(fontsize=7.5, frameon=False, loc="lower left", bbox_to_anchor=(-0.15, 1.17), labelspacing=0.3)
    return figure


def finalists(result: DesignResult, measure: str) -> Plot:
    series = {player_text(p): [result.row(measure, v, p) for v in result.variants] for p in result.players}
    rows = [row for each in series.values() for row in each if row]
    names = [*map(result.rules, result.variants)]
    quoted = tr("Quoted figures are those of {player}.", player=player_text(result.players[0]))
    note = quoted if result.players[1:] else ""
    figure, axes = style.new_plot(note, *_caption(result, rows), size=style.size_for_names(names))
    style.dot_plot(axes, finding(result, measure), _axis(result.title(measure), rows[0]), names, series)
    return figure


def effects(result: DesignResult, measure: str) -> Plot:
    """The title names the largest of the changes that pass Holm's correction."""
    rows, subject = result.effects(measure), result.title(measure)
    note = N_("Each line changes one option of the best rules, on deals that had no part in choosing them.")
    rules = _in_words(result, N_("The best rules have: {changes}."), result.winner["changes"])
    size = style.PANEL[0], max(2.8, 1.7 + 0.2 * len(rows))
    figure, axes = style.new_plot(note, rules, *_caption(result, rows)[1:], size=size)
    for verdict, (label, mark) in _EFFECT_SERIES.items():
        if found := style.placed(row if row.more["verdict"] == verdict else None for row in rows):
            style.draw_across(axes, found, label, mark)
    axes.axvline(0, **style.EVEN)
    title = tr("{title}: no one option clearly changes it", title=subject)
    if most := max(filter(is_real, with_verdicts(rows)), key=lambda row: abs(row.estimate), default=None):
        setting = change_text(result, most.more["option"], str(most.more["value"]), _SETTING)
        wording = N_("{title}: {setting} changes it most, by {change}")
        title = tr(wording, title=subject, setting=setting, change=rough_text(most))
    axis = _axis(tr("Change from the best rules"), rows[0])
    style.label_across(axes, title, axis, list(map(setting_text, rows)), scale=rows[0].scale)
    if result.run["require"]:
        style.legend_above(axes)
    return figure
