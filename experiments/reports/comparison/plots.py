"""Plots of a scorecard: dots for a comparison, curves for one option and heat maps for two, and overviews."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import cycle, product

import numpy as np

from experiments.comparison.distributions import DISTRIBUTIONS
from experiments.core.distributions import bin_edges, binned, quantile
from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render import style
from experiments.render.document import Plot
from experiments.render.i18n import Verbatim, listing, paragraph, player_text, titled, tr, variant_text
from experiments.render.numbers import bases_text, figure_text, legend, rough_text, sizes_text
from experiments.render.style import Panel
from experiments.reports.comparison import best_settings
from experiments.reports.comparison.findings import is_firm
from experiments.reports.comparison.result import ComparisonResult, Line
from experiments.simulation.card_use import USE_WORTH
from sim.errors import InputError

DIFFERENCES = "differences"  # the name of their plot, and of their table
_AXIS = {"share": N_("Share"), "gap": N_("Percentage points")}
_MOST_MEANINGS = 2  # that a caption has room for
_MOST_CELLS = 48  # that have room for their figures
_MOST_IN_A_PANEL = 2  # variants
_PHONE_WIDTH = 5.2  # inches, which a phone shows at about full size


def plot(estimates: Estimates, metrics: Sequence[str]) -> Plot:
    """Plot some measures, or else a distribution or the differences."""
    result = ComparisonResult.of(estimates)
    if lines := [line for line in result.lines if line.metric in metrics and result.figures(line)]:
        return _measures(result, metrics, lines)
    if kept := [m for m in metrics if m in DISTRIBUTIONS and result.distributions(m, result.quoted)]:
        return _overlay(result, kept[0])
    return _differences(result) if metrics == [DIFFERENCES] else _measures(result, metrics, [])


def _measures(result: ComparisonResult, metrics: Sequence[str], lines: list[Line]) -> Plot:
    if metrics == ["luck_share"]:
        lines.sort(key=lambda line: float(str(line.key).rstrip("%")))
    size, options = style.PANEL, len(result.run["vary"])
    if options == 2:
        result = result.only(result.quoted) if style.has_given_axes() else result
        draws = [partial(_heat_map, x, p) for x in lines for p in result.players if result.figures(x, p)]
    elif options:
        draws = [partial(_curve, line) for line in lines]
    else:
        groups = [[line for line in lines if line.metric == metric] for metric in metrics]
        draws = [partial(_dots, group) for group in groups if group]
        size = style.dots_size(max((len(_places(result, g)) for g in groups), default=1), len(result.players))
    meanings = dict.fromkeys(line.about["meaning"] for line in lines)
    quoted = tr("Quoted figures are those of {player}.", player=player_text(result.quoted))
    subject = result.run["swept"] or ("" if result.others else result.first)
    rows = [row for line in lines for row in result.figures(line)]
    # The key of a card's use already names the opponent.
    samples = (replace(row, players=row.player) if row.metric == USE_WORTH else row for row in rows)
    figure, panels = style.new_figure(
        max(1, len(draws)),
        2 if len(draws) <= 6 or options == 2 else 3,
        *(meanings if len(meanings) <= _MOST_MEANINGS else ()),
        "A dashed line marks an even share." if not options and any(map(_is_win_rate, lines)) else "",
        bases_text(samples, result.run["seed"]),
        quoted if result.players[1:] and options < 2 else "",
        legend(rows) if options == 2 else style.INTERVALS,
        size=size,
        head=variant_text(subject),
    )
    for axes, draw in zip(panels, draws, strict=False):
        draw(axes, result)
    return figure


def _title(result: ComparisonResult, lines: Sequence[Line]) -> str:
    """State what the quoted player's figures show."""
    rows = [row for line in lines for row in result.figures(line, result.quoted)]
    if not rows or (len(lines) == 1 and (not result.run["vary"] or best_settings.is_flat(result, lines[0]))):
        return best_settings.finding(result, lines[0])
    low, high = (rough_text(pick(rows, key=lambda row: row.estimate)) for pick in (min, max))
    title = tr(lines[0].about["title"]) if lines[1:] else lines[0].label
    return tr("{title}: from {low} to {high}", title=title, low=low, high=high)


def _is_win_rate(line: Line) -> bool:
    return line.metric.endswith("_win_rate")


def _places(result: ComparisonResult, lines: Sequence[Line]) -> list[tuple[str, Line]]:
    """Return the variant and the line of each row of a dot plot."""
    pairs = product(result.variants, lines)
    return [(v, line) for v, line in pairs if any(row.variant == v for row in result.figures(line))]


def _dots(lines: Sequence[Line], axes: Panel, result: ComparisonResult) -> None:
    places, scale = _places(result, lines), result.figures(lines[0])[0].scale
    names = [
        listing(filter(None, [result.label(v) if result.others or not line.key else "", line.key_text]))
        for v, line in places
    ]
    series = {player_text(p): [result.figure(line, v, p) for v, line in places] for p in result.players}
    style.dot_plot(axes, _title(result, lines), _AXIS.get(scale, lines[0].about["title"]), names, series)
    if scale == "gap":
        axes.axvline(0, **style.EVEN)
    elif _is_win_rate(lines[0]):
        for y, (variant, _) in enumerate(places):
            axes.plot([result.variants[variant]["even"]] * 2, [y - 0.5, y + 0.5], **style.EVEN)


def _curve(line: Line, axes: Panel, result: ComparisonResult) -> None:
    ((option, values),), scale = result.run["vary"].items(), result.figures(line)[0].scale
    is_named = any(isinstance(variant["options"].get(option), str) for variant in result.variants.values())
    is_numeric = all(value.isdigit() for value in values) and not is_named
    xs = [int(value) for value in values] if is_numeric else list(range(len(values)))
    places = sorted(zip(xs, result.variants, strict=True))
    shifts = style.shifts(len(result.players), 0.012 * (max(xs) - min(xs)) if is_numeric else 0.1)
    for player, shift, (colour, marker) in zip(result.players, shifts, cycle(style.SERIES)):
        rows = {x + shift: row for x, variant in places if (row := result.figure(line, variant, player))}
        style.draw_points(axes, rows, player_text(player), (colour, f"{marker}-" if is_numeric else marker))
    if not is_numeric:
        style.label_keys(axes, [Verbatim(value) for value in values])
    elif len(xs) <= 16:
        axes.set_xticks(xs)
    title = _title(result, [line])
    style.label(axes, title, result.option_text(option), _AXIS.get(scale, line.label), scale=scale)
    if scale == "gap":
        axes.axhline(0, **style.EVEN)
    axes.legend(fontsize=9)


def _heat_map(line: Line, player: str, axes: Panel, result: ComparisonResult) -> None:
    (down, lines), (across, columns) = result.run["vary"].items()
    rows, every = [result.figure(line, variant, player) for variant in result.variants], result.figures(line)
    values = np.array([row.estimate if row else np.nan for row in rows]).reshape(len(lines), len(columns))
    # Colours span every player's intervals: panels compare, and noise does not pass for a pattern.
    ends = [end for row in every for end in (row.low, row.estimate, row.high) if end is not None]
    low, high = min(ends), max(ends)
    image = axes.imshow(values, cmap="Blues", aspect="auto", vmin=low, vmax=high)
    size, unit = 9 if len(columns) < 5 and len(lines) < 7 else 6, tr("{figure} pts", figure="")
    for (y, x), row in zip(np.ndindex(values.shape), rows, strict=True):
        if row and len(rows) <= _MOST_CELLS and len(columns) <= 8:
            ink = "white" if row.estimate > low + 0.62 * (high - low) else "black"
            text = figure_text(row).replace(" ±", "\n±").replace(" [", "\n[").removesuffix(unit)
            axes.text(x, y, style.shown(Verbatim(text)), ha="center", va="center", color=ink, fontsize=size)
    bar = axes.figure.colorbar(image, ax=axes, format=style.tick_text(every[0].scale), pad=0.02)
    bar.set_label(tr(_AXIS.get(every[0].scale, "")))
    title = _title(result.only(player), [line])
    title = titled(player_text(player), title) if result.players[1:] else title
    style.label(axes, title, result.option_text(across), result.option_text(down), scale="count")
    axes.set_xticks(range(len(columns)), columns, fontsize=8)
    slant = 60 if max(map(len, lines)) > 8 else 0
    axes.set_yticks(range(len(lines)), lines, fontsize=8, rotation=slant, va="center")
    axes.grid(visible=False)


def _comparable(result: ComparisonResult, line: Line, variant: str, player: str) -> ResultRow | None:
    """Return a difference for the common axis, on which a count's is a share of the first variant's mean."""
    row, first = result.difference(line, variant, player), result.figure(line, result.first, player)
    if not (row and first) or row.scale == "gap":
        return row
    if not first.estimate:
        return None
    low, high = (None if end is None else end / first.estimate for end in (row.low, row.high))
    return replace(row, estimate=row.estimate / first.estimate, low=low, high=high)


def _draw_differences(axes: Panel, result: ComparisonResult, variants: Sequence[str]) -> None:
    """A colour is a variant, and a marker is a player."""
    lines, count = result.compared, len(variants) * len(result.players)
    shifts, markers = iter(style.shifts(count, 0.75 / count)), [*zip(result.players, cycle(style.SERIES))]
    for variant, (colour, _) in zip(variants, cycle(style.SERIES)):
        axes.plot([], [], color=colour, linewidth=3, label=" " + style.shown(result.label(variant)))
        for player, (_, marker) in markers:
            rows = style.placed((_comparable(result, line, variant, player) for line in lines), next(shifts))
            for y, row in rows.items():
                spans, fill = style.errors([row]), colour if is_firm(row) else "white"
                axes.errorbar([row.estimate], [y], xerr=spans, fmt=marker, c=colour, mfc=fill, ms=3.5, lw=1)
    for player, (_, marker) in markers:
        axes.plot([], [], marker, color=style.INK, markersize=4, label=style.shown(player_text(player)))
    tests = [[row for v in variants for row in result.differences(line, v).values()] for line in lines]
    real, tested = sum(any(map(is_firm, rows)) for rows in tests), sum(map(bool, tests))
    wording = N_("Large, clear differences from {first}: {real} of {count} measures")
    title = tr(wording, first=result.label(result.first), real=real, count=tested)
    names = [tr(x.about["title"]) + (" (%)" if result.figures(x)[0].scale == "count" else "") for x in lines]
    style.label_across(axes, title, tr("Points, or % of the mean"), names, scale="gap")
    axes.axvline(0, **style.EVEN)
    style.legend_above(axes)


def _differences(result: ComparisonResult) -> Plot:
    """Draw every difference from the first variant. More than two variants get a panel each."""
    if not result.compared:
        raise InputError("This result has no differences to plot.")
    is_shared = len(result.others) <= _MOST_IN_A_PANEL or style.has_given_axes()
    groups = [result.others] if is_shared else [[variant] for variant in result.others]
    rows = (row for line in result.compared for row in result.figures(line))
    caption = paragraph(
        "Lines are 95% intervals, and filled marks are differences that are real and not small.",
        tr("Samples: {samples}.", samples=sizes_text(rows)),
    )
    size = _PHONE_WIDTH, 1.6 + 0.24 * max(len(result.compared), 3)
    figure, panels = style.new_figure(len(groups), 2, caption, size=size)
    for axes, variants in zip(panels, groups, strict=True):
        _draw_differences(axes, result, variants)
    return figure


def _overlay(result: ComparisonResult, metric: str) -> Plot:
    """Draw each variant's distribution, for the quoted player, in the same bins."""
    about, found = result.run["metrics"][metric], result.distributions(metric, result.quoted)
    figure, axes = style.new_plot(bases_text(next(iter(found.values()))[:1]), "Bands are 95% intervals.")
    edges = bin_edges(found.values())
    bins, steps = {v: binned(rows, edges) for v, rows in found.items()}, [edge - 0.5 for edge in edges]
    looks = cycle(product(("-", "--", ":"), style.SERIES))
    for (variant, own), (dashes, (colour, _)) in zip(bins.items(), looks, strict=False):
        lows, shares, highs = ([getattr(b.row, end) or 0 for b in own] for end in ("low", "estimate", "high"))
        axes.stairs(highs, steps, baseline=lows, fill=True, color=colour, alpha=0.2, linewidth=0)
        axes.stairs(shares, steps, color=colour, ls=dashes, lw=1.4, label=style.shown(result.label(variant)))
    medians = sorted({quantile(rows, 0.5).value for rows in found.values()}, key=lambda m: int(m.rstrip("+")))
    wording = N_(
        "{title}: medians run from {low} to {high}" if medians[1:] else "{title}: the median is {median}"
    )
    title = tr(wording, title=tr(about["title"]), median=medians[0], low=medians[0], high=medians[-1])
    widest = max(bins.values(), key=lambda own: str(own[-1].row.key).endswith("+"))
    style.label(axes, title, style.label_bins(axes, widest, about["axis"]), "Share")
    axes.legend(fontsize=8.5, frameon=False, ncols=1 + len(found) // 12)
    return figure
