"""Plots of a search: the trade-off, the finalists with each player, and how much each option matters."""

from math import cos, radians, sin

import numpy as np

from experiments.comparison.differences import is_real
from experiments.core.estimates import ResultRow, with_verdicts
from experiments.core.marks import N_
from experiments.render import style
from experiments.render.document import Plot
from experiments.render.i18n import player_text, tr
from experiments.render.numbers import bases_text, value_text
from experiments.render.style import Panel
from experiments.reports.rule_search.result import DesignResult, setting_text
from experiments.rule_search.experiment import EFFECT

_SHADING_STEPS = 300
_EFFECT_SERIES = {
    "met": (N_("Meets the requirements"), style.mark(0)),
    "unclear": (N_("May fail"), style.mark(1)),
    "failed": (N_("Fails"), style.mark(3)),
}


def _basis(result: DesignResult, rows: list[ResultRow]) -> tuple[str, str]:
    return bases_text(rows, result.run["seed"]), style.INTERVALS


def _axis(title: str, row: ResultRow) -> str:
    return tr("{title} (points)", title=title) if row.scale == "gap" else title


def _finding(result: DesignResult, measure: str) -> str:
    title, ours, theirs = (
        result.title(measure),
        result.row(measure, result.best),
        result.row(measure, result.base),
    )
    wording = N_("{title}: {ours} with finalist 1, against {theirs} in the base")
    return (
        tr(wording, title=title, ours=value_text(ours), theirs=value_text(theirs))
        if ours and theirs
        else title
    )


def _shade_ruled_out(axes: Panel, result: DesignResult, measure: str) -> None:
    xs = np.linspace(*axes.get_xlim(), _SHADING_STEPS)
    if any(is_out := result.ruled_out(measure, xs)):
        axes.set_xlim(xs[0], xs[-1])
        shade = axes.fill_between(xs, 0, 1, is_out, transform=axes.get_xaxis_transform(), linewidth=0)
        shade.set(color=style.VERMILION, alpha=0.08, label=tr("Ruled out by a requirement"))


def trade_off(result: DesignResult, aim: str, other: str) -> Plot:
    """The winner's neighbours are placed by their differences from it."""
    points = {v: (x, y) for v in result.variants if (x := result.row(other, v)) and (y := result.row(aim, v))}
    note = N_("Numbers are those of the finalists. Grey points are rougher, and have no bars.")
    figure, axes = style.new_plot(note, *_basis(result, [row for point in points.values() for row in point]))
    others = result.run["finalists"][1:]
    series = (
        (result.label(result.base), [result.base], "black", "D"),
        (result.label(result.best), [result.best], style.VERMILION, "*"),
        (tr("Other finalists"), [f["variant"] for f in others if f["is_met"]], style.BLUE, "o"),
        (tr("Not shown to qualify"), [f["variant"] for f in others if not f["is_met"]], style.ORANGE, "s"),
    )
    for label, names, colour, marker in series:
        if found := [points[name] for name in names if name in points]:
            xs, ys = zip(*found, strict=True)
            data = [x.estimate for x in xs], [y.estimate for y in ys], style.errors(ys), style.errors(xs)
            size, layer = 11 if marker == "*" else 5, 4 if marker in "D*" else 3
            axes.errorbar(
                *data, fmt=marker, color=colour, ms=size, lw=1, zorder=layer, label=style.shown(label)
            )
    for number, name in enumerate(result.variants):
        if number and name in points:
            x, y = points[name]
            angle = radians(135 * number - 112.5)  # This keeps eight numbers apart, and off the bars.
            offset, at = (10 * cos(angle), 10 * sin(angle)), (x.estimate, y.estimate)
            axes.annotate(
                str(number), at, offset, textcoords="offset points", size=8, ha="center", va="center"
            )
    x, y = points[result.best]
    near = [(change, up) for up in result.effects(aim) if (change := result.row(other + EFFECT, up.variant))]
    places = (
        [x.estimate + across.estimate for across, _ in near],
        [y.estimate + up.estimate for _, up in near],
    )
    axes.plot(*places, ".", color="#999999", label=tr("Finalist 1 with one option changed"))
    axes.margins(y=0.1)
    _shade_ruled_out(axes, result, other)
    changes = result.differences([aim, other], value_text)
    title = (
        tr("Finalist 1 against the base: {changes}", changes=changes) if changes else _finding(result, aim)
    )
    style.label(axes, title, _axis(result.title(other), x), _axis(result.title(aim), y), scale=y.scale)
    axes.xaxis.set_major_formatter(style.tick_text(x.scale))
    axes.legend(fontsize=8)
    return figure


def finalists(result: DesignResult, measure: str) -> Plot:
    series = {player_text(p): [result.row(measure, v, p) for v in result.variants] for p in result.players}
    rows, names = (
        [row for each in series.values() for row in each if row],
        [*map(result.label, result.variants)],
    )
    note = tr("Titles quote {player}.", player=player_text(result.players[0]))
    figure, axes = style.new_plot(note, *_basis(result, rows), size=style.dots_size(len(names), len(series)))
    style.dot_plot(axes, _finding(result, measure), _axis(result.title(measure), rows[0]), names, series)
    return figure


def effects(result: DesignResult, measure: str) -> Plot:
    """The title names the largest of the changes that pass Holm's correction."""
    rows, subject = result.effects(measure), result.title(measure)
    note = tr("Each line is finalist 1 with one option changed, on deals that had no part in choosing it.")
    size = style.PANEL[0], max(2.8, 1.7 + 0.2 * len(rows))
    figure, axes = style.new_plot(note, *_basis(result, rows), size=size)
    for verdict, (label, mark) in _EFFECT_SERIES.items():
        if found := style.placed(row if row.more["verdict"] == verdict else None for row in rows):
            style.draw_across(axes, found, label, mark)
    axes.axvline(0, **style.EVEN)
    title = tr("{title}: no one option clearly changes it", title=subject)
    if most := max(filter(is_real, with_verdicts(rows)), key=lambda row: abs(row.estimate), default=None):
        wording = N_("{title}: {setting} changes it most, by {change}")
        title = tr(wording, title=subject, setting=setting_text(most), change=value_text(most))
    axis = _axis(tr("Change from finalist 1"), rows[0])
    style.label_across(axes, title, axis, list(map(setting_text, rows)), scale=rows[0].scale)
    if result.run["require"]:
        style.legend_above(axes)
    return figure
