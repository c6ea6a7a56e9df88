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
from experiments.render.numbers import basis_text, value_text
from experiments.reports.rule_search.lookup import Outcome, clearest, setting_text
from experiments.rule_search.experiment import EFFECT

_SHADING_STEPS = 300
# Each verdict's label, and its place in `style.SERIES`.
_EFFECT_SERIES = {
    "met": (N_("Meets the requirements"), 0),
    "unclear": (N_("May fail"), 1),
    "failed": (N_("Fails"), 3),
}


def _new_plot(
    outcome: Outcome, rows: list[ResultRow], note: str, height: float = style.PANEL[1]
) -> tuple[Figure, Axes]:
    samples = tr("; ").join(
        [*dict.fromkeys(map(basis_text, rows)), tr("seed {seed}", seed=outcome.run["seed"])]
    )
    caption = paragraph(note, tr("Samples: {samples}.", samples=samples), style.INTERVALS)
    figure, (axes,) = style.new_figure(1, 1, [caption], (style.PANEL[0], height))
    return figure, axes


def _axis(outcome: Outcome, measure: str, row: ResultRow) -> str:
    title = outcome.title(measure)
    return tr("{title} (points)", title=title) if row.scale == "gap" else title


def _finding(outcome: Outcome, measure: str, player: str | None = None) -> str:
    ours, theirs = (outcome.row(measure, name, player) for name in (outcome.winner["variant"], outcome.base))
    if not (ours and theirs):
        return outcome.title(measure)
    return tr(
        "{title}: {ours} with finalist 1, against {theirs} in the base",
        title=outcome.title(measure),
        ours=value_text(ours),
        theirs=value_text(theirs),
    )


def _trade(outcome: Outcome, aim: str, other: str) -> str:
    if changes := outcome.differences([aim, other], value_text):
        return tr("Finalist 1 against the base: {changes}", changes=changes)
    return _finding(outcome, aim)


def _shade_ruled_out(axes: Axes, outcome: Outcome, measure: str) -> None:
    xs = np.linspace(*axes.get_xlim(), _SHADING_STEPS)
    if any(is_out := outcome.ruled_out(measure, xs)):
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


def plot_trade_off(outcome: Outcome, aim: str, other: str) -> Figure:
    """The winner's neighbours are placed by their differences from it."""
    points = {
        name: (x, y)
        for name in outcome.variants
        if (x := outcome.row(other, name)) and (y := outcome.row(aim, name))
    }
    rows = [row for point in points.values() for row in point]
    figure, axes = _new_plot(
        outcome, rows, tr("Numbers are those of the finalists. Grey points are rougher, and have no bars.")
    )
    winner, *others = outcome.finalists
    series = (
        (outcome.label(outcome.base), [outcome.base], "black", "D"),
        (outcome.label(winner["variant"]), [winner["variant"]], style.VERMILION, "*"),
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
    for number, name in enumerate(outcome.variants):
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
            for up in outcome.effects(aim)
            if (across := outcome.row(other + EFFECT, up.variant))
        ]
        label = legible(tr("Finalist 1 with one option changed"))
        axes.plot([x for x, _ in near], [y for _, y in near], ".", color="#999999", label=label)
    axes.margins(y=0.1)
    _shade_ruled_out(axes, outcome, other)
    x, y = rows[:2]
    style.label(
        axes, _trade(outcome, aim, other), _axis(outcome, other, x), _axis(outcome, aim, y), percent=False
    )
    axes.xaxis.set_major_formatter(style.tick_text(x.scale))
    axes.yaxis.set_major_formatter(style.tick_text(y.scale))
    axes.legend(fontsize=8)
    return figure


def plot_finalists(outcome: Outcome, measure: str) -> Figure:
    by_player = {
        player: {
            y: row for y, name in enumerate(outcome.variants) if (row := outcome.row(measure, name, player))
        }
        for player in outcome.players
    }
    rows = [row for found in by_player.values() for row in found.values()]
    height = max(2.8, 1.9 + 0.11 * (len(by_player) + 1) * len(outcome.variants))
    note = tr("Titles quote {player}.", player=player_text(outcome.players[0]))
    figure, axes = _new_plot(outcome, rows, note, height)
    for number, (player, found) in enumerate(by_player.items()):
        shift = (number - (len(by_player) - 1) / 2) * 0.6 / len(by_player)
        style.draw_across(axes, [y + shift for y in found], list(found.values()), player_text(player), number)
    names, axis = list(map(outcome.label, outcome.variants)), _axis(outcome, measure, rows[0])
    style.label_across(axes, _finding(outcome, measure), axis, names, rows[0].scale)
    style.legend_above(axes)
    return figure


def plot_effects(outcome: Outcome, measure: str) -> Figure:
    rows = outcome.effects(measure)
    note = tr("Each line is finalist 1 with one option changed, on deals that had no part in choosing it.")
    figure, axes = _new_plot(outcome, rows, note, max(2.8, 1.7 + 0.2 * len(rows)))
    for verdict, (label, number) in _EFFECT_SERIES.items():
        if found := {y: row for y, row in enumerate(rows) if row.more["verdict"] == verdict}:
            style.draw_across(axes, list(found), list(found.values()), translate(label), number)
    axes.axvline(0, **style.EVEN)
    if most := clearest(rows):
        title = tr(
            "{title}: {setting} changes it most, by {change}",
            title=outcome.title(measure),
            setting=setting_text(most),
            change=value_text(most),
        )
    else:
        title = tr("{title}: no one option clearly changes it", title=outcome.title(measure))
    axis = tr("Change from finalist 1")
    axis = tr("{title} (points)", title=axis) if rows[0].scale == "gap" else axis
    style.label_across(axes, title, axis, list(map(setting_text, rows)), rows[0].scale)
    if outcome.run["require"]:
        style.legend_above(axes)
    return figure
