"""The plots of `train`."""

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.render import style
from experiments.render.i18n import paragraph, player_text, tr
from experiments.render.numbers import count_text
from experiments.reports.training.findings import shown_habits


def curve(result: Estimates) -> Figure:
    rows, training = result.rows_of("curve"), result.run["training"]
    games = [int(str(row.key)) for row in rows]
    caption = tr(
        "Every stage plays the same {sample}, which training never saw. The dashed line is an even share.",
        sample=count_text(rows[0].n, rows[0].unit),
    )
    figure, (axes,) = style.new_figure(1, 1, [paragraph(caption, style.INTERVALS)], (5.4, 3.6))
    axes.plot(games, [row.estimate for row in rows], color=style.BLUE, linewidth=1)
    style.draw_points(axes, games, rows, "", *style.SERIES[0])
    axes.axhline(training["even"], **style.EVEN)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.locator_params(axis="x", nbins=5)
    title = tr(
        "Wins against {opponent} go from {first:.0%} to {last:.0%}",
        opponent=player_text(str(rows[0].players).rpartition(",")[2]),
        first=rows[0].estimate,
        last=rows[-1].estimate,
    )
    style.label(axes, title, N_("Games of training"), N_("Games won"), percent=True)
    return figure


def habits(result: Estimates) -> Figure:
    shown = shown_habits(result)
    first, opponent = shown[0], player_text(result.run["training"]["against"])
    caption = tr(
        "Each player takes every seat in {sample}.", sample=count_text(first.ours.n, first.ours.unit)
    )
    figure, (axes,) = style.new_figure(
        1, 1, [paragraph(caption, style.INTERVALS)], (6.0, 1.7 + 0.5 * len(shown))
    )
    series = (tr("Learner"), [habit.ours for habit in shown]), (opponent, [habit.theirs for habit in shown])
    for place, (name, rows) in enumerate(series):
        style.draw_across(axes, [y + 0.24 * place - 0.12 for y in range(len(rows))], rows, name, place)
    title = tr(
        "{habit}: {ours:.0%} of the time, against {theirs:.0%}",
        habit=first.label,
        ours=first.ours.estimate,
        theirs=first.theirs.estimate,
    )
    style.label_across(axes, title, N_("Share of turns"), [habit.label for habit in shown], "share")
    style.legend_above(axes)
    return figure
