"""Plots of a search: the trade-off, the finalists with each player, and how much each option matters."""

from math import cos, radians, sin

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render import style
from experiments.render.fonts import legible
from experiments.render.i18n import paragraph, player_text, tr, translate
from experiments.render.numbers import bases_text, value_text
from experiments.reports.comparison.plots import draw_by_player
from experiments.reports.rule_search.result import DesignResult, clearest, setting_text
from experiments.rule_search.experiment import EFFECT

_SHADING_STEPS = 300
# Each verdict's label, and its place in `style.SERIES`.
_EFFECT_SERIES = {
    "met": (N_("Meets the requirements"), 0),
    "unclear": (N_("May fail"), 1),
    "failed": (N_("Fails"), 3),
}


def _new_plot(
    result: DesignResult, rows: list[ResultRow], note: str, height: float = style.PANEL[1]
) -> tuple[Figure, Axes]:
    caption = paragraph(note, bases_text(rows, result.run["seed"]), style.INTERVALS)
    figure, (axes,) = style.new_figure(1, 1, [caption], (style.PANEL[0], height))
    return figure, axes


def _axis(result: DesignResult, measure: str, row: ResultRow) -> str:
    title = result.title(measure)
    return tr("{title} (points)", title=title) if row.scale == "gap" else title


def _finding(result: DesignResult, measure: str, player: str | None = None) -> str:
    ours, theirs = (result.row(measure, name, player) for name in (result.winner["variant"], result.base))
    if not (ours and theirs):
        return result.title(measure)
    return tr(
        "{title}: {ours} with finalist 1, against {theirs} in the base",
        title=result.title(measure),
        ours=value_text(ours),
        theirs=value_text(theirs),
    )


def _trade(result: DesignResult, aim: str, other: str) -> str:
    if changes := result.differences([aim, other], value_text):
        return tr("Finalist 1 against the base: {changes}", changes=changes)
    return _finding(result, aim)


def _shade_ruled_out(axes: Axes, result: DesignResult, measure: str) -> None:
    xs = np.linspace(*axes.get_xlim(), _SHADING_STEPS)
    if any(is_out := result.ruled_out(measure, xs)):
        axes.set_xlim(xs[0], xs[-1])
        axes.fill_between(
            xs,
            0,
            1,
            where=is_out,
            transform=axes.get_xaxis_transform(),
            color=style.VERMILION,
            alpha=0.08,
            linewidth=0,
            label=legible(tr("Ruled out by a requirement")),
        )


def plot_trade_off(result: DesignResult, aim: str, other: str) -> Figure:
    """The winner's neighbours are placed by their differences from it."""
    points = {
        name: (x, y)
        for name in result.variants
        if (x := result.row(other, name)) and (y := result.row(aim, name))
    }
    rows = [row for point in points.values() for row in point]
    figure, axes = _new_plot(
        result, rows, tr("Numbers are those of the finalists. Grey points are rougher, and have no bars.")
    )
    winner, *others = result.run["finalists"]
    series = (
        (result.label(result.base), [result.base], "black", "D"),
        (result.label(winner["variant"]), [winner["variant"]], style.VERMILION, "*"),
        (tr("Other finalists"), [f["variant"] for f in others if f["is_met"]], style.BLUE, "o"),
        (tr("Not shown to qualify"), [f["variant"] for f in others if not f["is_met"]], style.ORANGE, "s"),
    )
    for label, names, colour, marker in series:
        if found := [points[name] for name in names if name in points]:
            xs, ys = zip(*found, strict=True)
            axes.errorbar(
                [x.estimate for x in xs],
                [y.estimate for y in ys],
                style.errors(ys),
                style.errors(xs),
                fmt=marker,
                color=colour,
                markersize=11 if marker == "*" else 5,
                linewidth=1,
                zorder=4 if marker in "D*" else 3,
                label=legible(label),
            )
    for number, name in enumerate(result.variants):
        if number and name in points:
            x, y = points[name]
            angle = radians(135 * number - 112.5)  # This keeps eight numbers apart, and off the bars.
            offset, place = (10 * cos(angle), 10 * sin(angle)), (x.estimate, y.estimate)
            axes.annotate(
                str(number), place, offset, textcoords="offset points", fontsize=8, ha="center", va="center"
            )
    if winner["variant"] in points:
        x, y = points[winner["variant"]]
        near = [
            (x.estimate + across.estimate, y.estimate + up.estimate)
            for up in result.effects(aim)
            if (across := result.row(other + EFFECT, up.variant))
        ]
        label = legible(tr("Finalist 1 with one option changed"))
        axes.plot([x for x, _ in near], [y for _, y in near], ".", color="#999999", label=label)
    axes.margins(y=0.1)
    _shade_ruled_out(axes, result, other)
    x, y = rows[:2]
    style.label(
        axes, _trade(result, aim, other), _axis(result, other, x), _axis(result, aim, y), percent=False
    )
    axes.xaxis.set_major_formatter(style.tick_text(x.scale))
    axes.yaxis.set_major_formatter(style.tick_text(y.scale))
    axes.legend(fontsize=8)
    return figure


def plot_finalists(result: DesignResult, measure: str) -> Figure:
    by_player = {p: [result.row(measure, name, p) for name in result.variants] for p in result.players}
    rows = [row for found in by_player.values() for row in found if row]
    height = max(2.8, 1.9 + 0.11 * (len(by_player) + 1) * len(result.variants))
    note = tr("Titles quote {player}.", player=player_text(result.players[0]))
    figure, axes = _new_plot(result, rows, note, height)
    draw_by_player(axes, by_player)
    names, axis = list(map(result.label, result.variants)), _axis(result, measure, rows[0])
    style.label_across(axes, _finding(result, measure), axis, names, rows[0].scale)
    style.legend_above(axes)
    return figure


def plot_effects(result: DesignResult, measure: str) -> Figure:
    rows = result.effects(measure)
    note = tr("Each line is finalist 1 with one option changed, on deals that had no part in choosing it.")
    figure, axes = _new_plot(result, rows, note, max(2.8, 1.7 + 0.2 * len(rows)))
    for verdict, (label, number) in _EFFECT_SERIES.items():
        if found := {y: row for y, row in enumerate(rows) if row.more["verdict"] == verdict}:
            style.draw_across(axes, list(found), list(found.values()), translate(label), number)
    axes.axvline(0, **style.EVEN)
    if most := clearest(rows):
        title = tr(
            "{title}: {setting} changes it most, by {change}",
            title=result.title(measure),
            setting=setting_text(most),
            change=value_text(most),
        )
    else:
        title = tr("{title}: no one option clearly changes it", title=result.title(measure))
    axis = tr("Change from finalist 1")
    axis = tr("{title} (points)", title=axis) if rows[0].scale == "gap" else axis
    style.label_across(axes, title, axis, list(map(setting_text, rows)), rows[0].scale)
    if result.run["require"]:
        style.legend_above(axes)
    return figure
