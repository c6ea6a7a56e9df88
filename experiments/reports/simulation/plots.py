"""The plots of a result of `odds` or `simulate`, which can show any metric."""

from collections.abc import Sequence
from itertools import cycle
from statistics import median

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from experiments.core.distributions import bin_edges, binned
from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render import style
from experiments.render.i18n import paragraph, pgettext, tr, translate, variant_text
from experiments.render.numbers import figure_text, samples_text
from experiments.reports.simulation.findings import finding, key_text, keyed_rows, whose_text

_SIMULATED = N_("Simulated")
_LOG_SPAN = 15  # of the largest figure over the median, beyond which bars would hide most of them


def plot_result(result: Estimates, metrics: Sequence[str], across: int = 3) -> Figure:
    logarithmic = (metric for metric in metrics if _spans_widely(result, metric))
    has_arrows = any(row.estimate == 0 for metric in logarithmic for row in keyed_rows(result, metric))
    caption = paragraph(samples_text(result), style.INTERVALS, style.BOUNDS if has_arrows else "")
    figure, panels = style.new_figure(len(metrics), across, [caption], header=style.HEADER)
    style.head(figure, variant_text(result.run["variant"]))
    for axes, metric in zip(panels, metrics, strict=True):
        draw_metric(axes, result, metric)
    return figure


def _spans_widely(result: Estimates, metric: str) -> bool:
    rows = keyed_rows(result, metric)
    seen = [row.estimate for row in rows if row.estimate > 0]
    is_family = result.run["metrics"][metric]["form"] == "family"
    return is_family and bool(seen) and rows[0].scale != "signed" and max(seen) > _LOG_SPAN * median(seen)


def draw_metric(axes: Axes, result: Estimates, metric: str) -> None:
    about, rows = result.run["metrics"][metric], keyed_rows(result, metric)
    overall, title = result.find(metric), finding(result, metric, is_title=True)
    axis = about["axis"]
    if _spans_widely(result, metric):
        axes.set_yscale("log")
    if not rows and not overall:
        axes.text(0.5, 0.5, tr("Nothing arose to measure"), ha="center", transform=axes.transAxes)
    elif about["form"] == "distribution":
        axis = _draw_distribution(axes, result, rows, axis)
    elif about["form"] == "quantiles":
        _draw_quantiles(axes, rows, axis)
        axis = N_("Quantile")
    elif rows and "/" in str(rows[0].key):
        _draw_by_colour(axes, rows)
    else:
        shown = rows or result.rows_of(metric, "simulated")
        _draw_values(axes, result, range(len(shown)), shown)
        names = (key_text(result, metric, row.key) if row.key else figure_text(row) for row in shown)
        style.label_keys(axes, [pgettext(axis, name) for name in names])
    is_share = all(row.scale == "share" for row in rows or result.rows_of(metric))
    measure = N_("Share") if is_share else N_("Total") if about["form"] == "quantiles" else N_("Mean")
    style.label(axes, title, axis, measure, percent=is_share)
    mean = tr("Mean {figure}", figure=figure_text(overall)) if rows and overall else None
    if mean or len(axes.get_legend_handles_labels()[0]) > 1:
        # Among points, a key without a frame would pass for one more.
        axes.legend(title=mean, frameon=not axes.patches, fontsize=9, title_fontsize=9, alignment="left")


def _draw_values(axes: Axes, result: Estimates, xs: Sequence[float], rows: Sequence[ResultRow]) -> None:
    if axes.get_yscale() == "log":
        style.draw_points(axes, xs, rows, _SIMULATED, *style.SERIES[0])
    else:
        heights = [row.estimate for row in rows]
        axes.bar(
            xs, heights, 0.7, yerr=style.errors(rows), color=style.SKY, capsize=2, label=translate(_SIMULATED)
        )
        axes.margins(x=0.05 if len(rows) > 1 else 2, y=0.3)
        if rows[0].scale == "share" and max(row.high or 0 for row in rows) > 0.75:
            axes.set_yticks([0, 0.2, 0.4, 0.6, 0.8, 1])  # The room above them is the legend's.
    exact = [(x, result.find(row.metric, row.key, "exact")) for x, row in zip(xs, rows, strict=True)]
    points = [(x, row.estimate) for x, row in exact if row and (row.estimate or axes.get_yscale() != "log")]
    if points:
        axes.plot(*zip(*points, strict=True), label=tr("Exact"), **style.EXACT)


def _draw_distribution(axes: Axes, result: Estimates, rows: Sequence[ResultRow], axis: str) -> str:
    """Draw a distribution, in bins if it is wide, and return the title of its axis."""
    bins = binned(rows, bin_edges([rows]))
    shown = [each.row for each in bins]
    if all(each.stop - each.start == 1 for each in bins):
        _draw_values(axes, result, [each.start for each in bins], shown)
    else:
        axes.bar(
            [(each.start + each.stop - 1) / 2 for each in bins],
            [row.estimate for row in shown],
            [each.stop - each.start for each in bins],
            yerr=style.errors(shown),
            color=style.SKY,
            edgecolor="white",
            capsize=2,
            label=translate(_SIMULATED),
        )
        axes.margins(y=0.2)
    return style.label_bins(axes, bins, axis)


def _draw_by_colour(axes: Axes, rows: Sequence[ResultRow]) -> None:
    """Draw keys such as `pair/red`, with a place for each group and a series for each colour."""
    groups = list(dict.fromkeys(str(row.key).partition("/")[0] for row in rows))
    for place, (colour, (ink, marker)) in enumerate(style.CARD_COLOURS.items()):
        series = [row for row in rows if str(row.key).endswith(f"/{colour}")]
        xs = [groups.index(str(row.key).partition("/")[0]) + 0.18 * (place - 1.5) for row in series]
        if series:
            style.draw_points(axes, xs, series, colour, ink, marker)
    style.label_keys(axes, groups)


def _draw_quantiles(axes: Axes, rows: Sequence[ResultRow], axis: str) -> None:
    """Draw keys such as `planner, 5%`, with a series for each seat or player."""
    series: dict[str, dict[str, ResultRow]] = {}
    for row in rows:
        whose, _, share = str(row.key).rpartition(", ")
        series.setdefault(whose, {})[share] = row
    for place, ((whose, by_share), marking) in enumerate(zip(series.items(), cycle(style.SERIES))):
        xs = [x + 0.12 * (place - (len(series) - 1) / 2) for x in range(len(by_share))]
        style.draw_points(
            axes, xs, list(by_share.values()), whose_text(axis, whose) if whose else _SIMULATED, *marking
        )
    style.label_keys(axes, list(by_share))
