"""Plots of any metric of any result."""

from collections.abc import Sequence
from statistics import median
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from experiments.present import style
from experiments.present.language import paragraph, tr
from experiments.present.numbers import figure_text, samples_text
from experiments.present.study_page import key_text, title_of
from experiments.result import Result, Row, find, rows_of

_SIMULATED = "Simulated"
_MOST_BARS = 30
_LOG_SPAN = 15  # of the largest figure over the median, beyond which bars would hide most of them


def plot_result(result: Result, metrics: Sequence[str], across: int = 3) -> Figure:
    logarithmic = (metric for metric in metrics if _spans_widely(result, metric))
    has_arrows = any(row.estimate == 0 for metric in logarithmic for row in _keyed(result, metric))
    caption = paragraph(samples_text(result), style.INTERVALS, style.BOUNDS * has_arrows)
    figure, panels = style.new_figure(len(metrics), across, [caption])
    for axes, metric in zip(panels, metrics, strict=True):
        draw_metric(axes, result, metric)
    return figure


def _keyed(result: Result, metric: str) -> list[Row]:
    return [row for row in rows_of(result, metric, "simulated") if row.key is not None]


def _spans_widely(result: Result, metric: str) -> bool:
    rows = _keyed(result, metric)
    seen = [row.estimate for row in rows if row.estimate > 0]
    is_family = result.run["metrics"][metric]["form"] == "family"
    return is_family and bool(seen) and rows[0].scale != "signed" and max(seen) > _LOG_SPAN * median(seen)


def draw_metric(axes: Axes, result: Result, metric: str) -> None:
    about, rows = result.run["metrics"][metric], _keyed(result, metric)
    overall, title = find(result, metric), title_of(result, metric)
    if _spans_widely(result, metric):
        axes.set_yscale("log")
    if not rows and not overall:
        axes.text(0.5, 0.5, tr("Nothing arose to measure"), ha="center", transform=axes.transAxes)
    elif about["form"] == "distribution":
        _draw_distribution(axes, result, rows)
    elif rows and "/" in str(rows[0].key):
        _draw_by_colour(axes, rows)
    else:
        shown = rows or rows_of(result, metric, "simulated")
        _draw_values(axes, result, range(len(shown)), shown)
        style.label_keys(
            axes, [key_text(result, metric, row.key) if row.key else figure_text(row) for row in shown]
        )
    is_share = all(row.scale == "share" for row in rows or rows_of(result, metric))
    style.label(axes, title, about["axis"], "Share" if is_share else "Mean", percent=is_share)
    if rows or overall:
        place: Literal["lower left", "best"] = "lower left" if axes.get_xscale() != "linear" else "best"
        mean = tr("Mean {figure}", figure=figure_text(overall)) if rows and overall else None
        # Among points, a key without a frame would pass for one more.
        axes.legend(
            title=mean, frameon=not axes.patches, loc=place, fontsize=9, title_fontsize=9, alignment="left"
        )


def _draw_values(axes: Axes, result: Result, xs: Sequence[float], rows: Sequence[Row]) -> None:
    if axes.get_yscale() == "log":
        style.draw_points(axes, xs, rows, _SIMULATED, *style.SERIES[0])
    else:
        heights = [row.estimate for row in rows]
        axes.bar(xs, heights, 0.7, yerr=style.errors(rows), color=style.SKY, capsize=2, label=tr(_SIMULATED))
        nears_all = rows[0].scale == "share" and max(row.high or 0 for row in rows) > 0.75
        axes.margins(x=0.05 if len(rows) > 1 else 2, y=0.05 if nears_all else 0.3)
    exact = [(x, find(result, row.metric, row.key, "exact")) for x, row in zip(xs, rows, strict=True)]
    points = [(x, row.estimate) for x, row in exact if row and (row.estimate or axes.get_yscale() != "log")]
    if points:
        axes.plot(*zip(*points, strict=True), label=tr("Exact"), **style.EXACT)


def _draw_distribution(axes: Axes, result: Result, rows: Sequence[Row]) -> None:
    # Values too rare to have been seen would only stretch the axis. The tables list them.
    seen = [place for place, row in enumerate(rows) if row.estimate]
    rows = rows[seen[0] : seen[-1] + 1]
    xs = [int(str(row.key).rstrip("+")) for row in rows]
    if len(xs) <= xs[-1] - xs[0] > _MOST_BARS:  # Scattered values, such as payments that keep doubling.
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.set(yscale="log", xlim=(0.8 * xs[0] - 0.1, 1.2 * xs[-1]))
        axes.xaxis.set_major_formatter("{x:g}")
        style.draw_points(axes, xs, rows, _SIMULATED, style.BLUE, ".")
        return
    if len(rows) <= _MOST_BARS:
        _draw_values(axes, result, xs, rows)
    else:
        lows, highs = [row.low or 0 for row in rows], [row.high or 0 for row in rows]
        axes.fill_between(xs, lows, highs, step="mid", color=style.SKY, linewidth=0, label=tr("95% interval"))
        axes.step(
            xs,
            [row.estimate for row in rows],
            where="mid",
            color=style.BLUE,
            linewidth=1,
            label=tr(_SIMULATED),
        )
        axes.set_ylim(bottom=0)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))


def _draw_by_colour(axes: Axes, rows: Sequence[Row]) -> None:
    """Keys such as `pair/red`: a place for each group, and a series for each colour."""
    groups = list(dict.fromkeys(str(row.key).partition("/")[0] for row in rows))
    for place, (colour, (ink, marker)) in enumerate(style.CARD_COLOURS.items()):
        series = [row for row in rows if str(row.key).endswith(f"/{colour}")]
        xs = [groups.index(str(row.key).partition("/")[0]) + 0.18 * (place - 1.5) for row in series]
        if series:
            style.draw_points(axes, xs, series, colour, ink, marker)
    style.label_keys(axes, groups)
