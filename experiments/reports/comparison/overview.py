"""Plots of several variants at once: all their differences, and their distributions overlaid."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle, product

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from experiments.comparison.differences import is_real
from experiments.core.distributions import bin_edges, binned, quantile
from experiments.core.estimates import ResultRow
from experiments.render import style
from experiments.render.fonts import legible
from experiments.render.i18n import paragraph, player_text, tr, translate
from experiments.render.numbers import bases_text
from experiments.reports.comparison.result import ComparisonResult, Line

_MOST_IN_A_PANEL = 2  # variants
_WIDTH = 5.2  # inches, which a phone shows at about full size


def _comparable(result: ComparisonResult, line: Line, variant: str, player: str) -> ResultRow | None:
    """Return a difference for the common axis, on which a count's is a share of the first variant's mean."""
    row, first = result.difference(line, variant, player), result.figure(line, result.first, player)
    if not (row and first) or row.scale == "gap":
        return row
    if not first.estimate:
        return None
    low, high = (None if end is None else end / first.estimate for end in (row.low, row.high))
    return replace(row, estimate=row.estimate / first.estimate, low=low, high=high)


def _draw_differences(
    axes: Axes, result: ComparisonResult, lines: Sequence[Line], variants: Sequence[str]
) -> None:
    series = list(product(enumerate(variants), enumerate(result.players)))
    for place, ((number, variant), (kind, player)) in enumerate(series):
        colour, marker = (
            style.SERIES[number % len(style.SERIES)][0],
            style.SERIES[kind % len(style.SERIES)][1],
        )
        shift = (place - (len(series) - 1) / 2) * 0.75 / len(series)
        for y, line in enumerate(lines):
            if row := _comparable(result, line, variant, player):
                axes.errorbar(
                    [row.estimate],
                    [y + shift],
                    xerr=style.errors([row]),
                    fmt=marker,
                    color=colour,
                    markerfacecolor=colour if is_real(row) else "white",
                    markersize=3.5,
                    linewidth=1,
                )
        if kind == 0:
            axes.plot([], [], color=colour, linewidth=3, label=" " + legible(result.label(variant)))
    for player, (_, marker) in zip(result.players, cycle(style.SERIES)):
        axes.plot([], [], marker, color="#444444", markersize=4, label=legible(player_text(player)))
    tests = [
        [
            row
            for variant, player in product(variants, result.players)
            if (row := result.difference(line, variant, player))
        ]
        for line in lines
    ]
    title = tr(
        "Measures that clearly differ from {first}: {real} of {count}",
        first=result.label(result.first),
        real=sum(any(is_real(row) for row in rows) for rows in tests),
        count=sum(map(bool, tests)),
    )
    names = [
        translate(line.about["title"]) + (" (%)" if result.figures(line)[0].scale == "count" else "")
        for line in lines
    ]
    style.label_across(axes, title, tr("Points, or % of the mean"), names, "gap")
    axes.axvline(0, **style.EVEN)
    style.legend_above(axes)


def plot_differences(result: ComparisonResult) -> Figure:
    """Draw every difference from the first variant. More than two variants get a panel each."""
    lines, is_shared = result.compared, len(result.others) <= _MOST_IN_A_PANEL or style.has_given_axes()
    groups = [result.others] if is_shared else [[variant] for variant in result.others]
    caption = tr(
        "Lines are 95% intervals, and filled marks are real differences. "
        "The run is of {sample}; some measures use fewer.",
        sample=result.sample_text,
    )
    figure, panels = style.new_figure(len(groups), 2, [caption], (_WIDTH, 1.6 + 0.24 * max(len(lines), 3)))
    for axes, variants in zip(panels, groups, strict=True):
        _draw_differences(axes, result, lines, variants)
    return figure


def plot_overlay(result: ComparisonResult, metric: str) -> Figure:
    """Draw each variant's distribution, for the quoted player, in the same bins."""
    about, found = result.run["metrics"][metric], result.distributions(metric, result.quoted)
    edges, sample = bin_edges(found.values()), bases_text(next(iter(found.values()))[:1])
    caption = paragraph(sample, tr("Bands are 95% intervals."))
    figure, (axes,) = style.new_figure(1, 1, [caption])
    styles, steps = cycle(product(("-", "--", ":"), style.SERIES)), [edge - 0.5 for edge in edges]
    bins = {variant: binned(rows, edges) for variant, rows in found.items()}
    for (variant, own), (dashes, (colour, _)) in zip(bins.items(), styles, strict=False):
        lows, shares, highs = ([getattr(b.row, end) or 0 for b in own] for end in ("low", "estimate", "high"))
        axes.stairs(highs, steps, baseline=lows, fill=True, color=colour, alpha=0.2, linewidth=0)
        axes.stairs(
            shares, steps, color=colour, linestyle=dashes, linewidth=1.4, label=legible(result.label(variant))
        )
    medians = sorted(
        {quantile(rows, 0.5).value for rows in found.values()}, key=lambda key: int(key.rstrip("+"))
    )
    name = translate(about["title"])
    title = tr("{title}: the median is {median}", title=name, median=medians[0])
    if medians[1:]:
        title = tr("{title}: medians run from {low} to {high}", title=name, low=medians[0], high=medians[-1])
    widest = max(bins.values(), key=lambda own: str(own[-1].row.key).endswith("+"))
    style.label(axes, title, style.label_bins(axes, widest, about["axis"]), tr("Share"), percent=True)
    axes.legend(fontsize=8.5, frameon=False, ncols=1 + len(found) // 12)
    return figure
