"""Plots of any metric of any result."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from statistics import median
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from experiments.core.estimates import Estimates, ResultRow, find, rows_of
from experiments.core.marks import N_
from experiments.render import style
from experiments.render.i18n import paragraph, pgettext, tr, translate, variant_text
from experiments.render.numbers import figure_text, samples_text
from experiments.simulation.labels import key_text, title_of

_SIMULATED = N_("Simulated")
_MOST_BARS = 30
_MOST_SCATTERED = 60
_LOG_TICKS = [step * 10**power for power in range(9) for step in (1, 2, 5)]
_LOG_SPAN = 15  # of the largest figure over the median, beyond which bars would hide most of them


def plot_result(result: Estimates, metrics: Sequence[str], across: int = 3) -> Figure:
    logarithmic = (metric for metric in metrics if _spans_widely(result, metric))
    has_arrows = any(row.estimate == 0 for metric in logarithmic for row in _keyed(result, metric))
    caption = paragraph(samples_text(result), style.INTERVALS, style.BOUNDS if has_arrows else "")
    figure, panels = style.new_figure(len(metrics), across, [caption], header=style.HEADER)
    style.head(figure, variant_text(result.run["variant"]))
    for axes, metric in zip(panels, metrics, strict=True):
        draw_metric(axes, result, metric)
    return figure


def _keyed(result: Estimates, metric: str) -> list[ResultRow]:
    return [row for row in rows_of(result, metric, "simulated") if row.key is not None]


def _spans_widely(result: Estimates, metric: str) -> bool:
    rows = _keyed(result, metric)
    seen = [row.estimate for row in rows if row.estimate > 0]
    is_family = result.run["metrics"][metric]["form"] == "family"
    return is_family and bool(seen) and rows[0].scale != "signed" and max(seen) > _LOG_SPAN * median(seen)


def draw_metric(axes: Axes, result: Estimates, metric: str) -> None:
    about, rows = result.run["metrics"][metric], _keyed(result, metric)
    overall, title = find(result, metric), title_of(result, metric)
    axis = about["axis"]
    if _spans_widely(result, metric):
        axes.set_yscale("log")
    if not rows and not overall:
        axes.text(0.5, 0.5, tr("Nothing arose to measure"), ha="center", transform=axes.transAxes)
    elif about["form"] == "distribution":
        if _draw_distribution(axes, result, rows):
            axis = tr("{title} (the highest 0.1% are not shown)", title=translate(axis))
    elif rows and "/" in str(rows[0].key):
        _draw_by_colour(axes, rows)
    else:
        shown = rows or rows_of(result, metric, "simulated")
        _draw_values(axes, result, range(len(shown)), shown)
        names = (key_text(result, metric, row.key) if row.key else figure_text(row) for row in shown)
        style.label_keys(axes, [pgettext(axis, name) for name in names])
    is_share = all(row.scale == "share" for row in rows or rows_of(result, metric))
    style.label(axes, title, axis, N_("Share") if is_share else N_("Mean"), percent=is_share)
    mean = tr("Mean {figure}", figure=figure_text(overall)) if rows and overall else None
    if mean or len(axes.get_legend_handles_labels()[0]) > 1:
        place: Literal["lower left", "best"] = "lower left" if axes.get_xscale() != "linear" else "best"
        # Among points, a key without a frame would pass for one more.
        axes.legend(
            title=mean, frameon=not axes.patches, loc=place, fontsize=9, title_fontsize=9, alignment="left"
        )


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
    exact = [(x, find(result, row.metric, row.key, "exact")) for x, row in zip(xs, rows, strict=True)]
    points = [(x, row.estimate) for x, row in exact if row and (row.estimate or axes.get_yscale() != "log")]
    if points:
        axes.plot(*zip(*points, strict=True), label=tr("Exact"), **style.EXACT)


def _draw_distribution(axes: Axes, result: Estimates, rows: Sequence[ResultRow]) -> bool:
    """Draw a distribution, and return whether a long tail was left out."""
    # Values too rare to have been seen would only stretch the axis. The tables list them.
    seen = [place for place, row in enumerate(rows) if row.estimate]
    rows = rows[seen[0] : seen[-1] + 1]
    xs = [int(str(row.key).rstrip("+")) for row in rows]
    span = xs[-1] - xs[0]
    if len(xs) <= min(span, _MOST_SCATTERED) and span > _MOST_BARS:  # Such as payments that keep doubling.
        axes.set_xscale("symlog", linthresh=1, linscale=0.3)
        axes.set(yscale="log", xlim=(0.8 * xs[0] - 0.1, 1.2 * xs[-1]))
        axes.set_xticks([tick for tick in _LOG_TICKS[:: 1 if span < 1000 else 3] if xs[0] <= tick <= xs[-1]])
        axes.xaxis.set_major_formatter(style.tick_text("count"))
        style.draw_points(axes, xs, rows, _SIMULATED, style.BLUE, "o")
        return False
    is_cut = False
    if len(rows) <= _MOST_BARS:
        _draw_values(axes, result, xs, rows)
    else:
        is_cut = _draw_outline(axes, dict(zip(xs, rows, strict=True)))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
    return is_cut


def _draw_outline(axes: Axes, rows: Mapping[int, ResultRow]) -> bool:
    """Draw a distribution with too many values for bars, and return whether a long tail was left out."""
    first, last = min(rows), max(rows)
    totals = zip(rows, accumulate(row.estimate for row in rows.values()), strict=True)
    bulk = next((x for x, total in totals if total >= 0.999), last)
    is_cut = last - first > 1.5 * (bulk - first)
    shown = {x: row for x, row in rows.items() if x <= bulk or not is_cut}
    # A value that never arose has no row, and the outline drops to zero there.
    xs = sorted({x + step for x in shown for step in (-1, 0, 1)})
    lows, estimates, highs = (
        [getattr(shown.get(x), end, 0) or 0 for x in xs] for end in ("low", "estimate", "high")
    )
    axes.fill_between(xs, lows, highs, step="mid", color=style.SKY, linewidth=0, label=tr("95% interval"))
    axes.step(xs, estimates, where="mid", color=style.BLUE, linewidth=1, label=translate(_SIMULATED))
    axes.set_ylim(bottom=0)
    return is_cut


def _draw_by_colour(axes: Axes, rows: Sequence[ResultRow]) -> None:
    """Draw keys such as `pair/red`, with a place for each group and a series for each colour."""
    groups = list(dict.fromkeys(str(row.key).partition("/")[0] for row in rows))
    for place, (colour, (ink, marker)) in enumerate(style.CARD_COLOURS.items()):
        series = [row for row in rows if str(row.key).endswith(f"/{colour}")]
        xs = [groups.index(str(row.key).partition("/")[0]) + 0.18 * (place - 1.5) for row in series]
        if series:
            style.draw_points(axes, xs, series, colour, ink, marker)
    style.label_keys(axes, groups)
