"""Plots of a scorecard: dots for a comparison, curves for one option, and heat maps for two."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render import style
from experiments.render.fonts import legible
from experiments.render.i18n import Verbatim, listing, paragraph, player_text, tr, translate, variant_text
from experiments.render.numbers import HOW_TO_READ, bases_text, figure_text, value_text
from experiments.reports.comparison import best_settings
from experiments.reports.comparison.result import ComparisonResult, Line, without_opponent

_AXIS = {"share": N_("Share"), "gap": N_("Percentage points")}
_MOST_MEANINGS = 2  # that a caption has room for
_MOST_CELLS = 48  # that have room for their figures


def plot_measures(result: ComparisonResult, metrics: Sequence[str]) -> Figure:
    lines = [line for line in result.lines if line.metric in metrics and result.figures(line)]
    if metrics == ["luck_share"]:
        lines.sort(key=lambda line: float(str(line.key).rstrip("%")))
    size = style.PANEL
    if len(result.run["vary"]) == 2 and style.has_given_axes():
        result = result.only(result.quoted)
    if len(result.run["vary"]) == 2:
        draws = [
            partial(_heat_map, line, player)
            for line in lines
            for player in result.players
            if result.figures(line, player)
        ]
    elif result.run["vary"]:
        draws = [partial(_curve, line) for line in lines]
    else:
        groups = [[line for line in lines if line.metric == metric] for metric in metrics]
        draws = [partial(_dots, group) for group in groups if group]
        most = max(
            (len({(r.variant, r.key) for line in group for r in result.figures(line)}) for group in groups),
            default=1,
        )
        size = size[0], max(2.8, 1.9 + 0.11 * (len(result.players) + 1) * most)
    across = 2 if len(draws) <= 6 or len(result.run["vary"]) == 2 else 3
    subject = result.run["swept"] or (None if result.others else result.first)
    caption = _caption(result, lines)
    figure, panels = style.new_figure(
        max(1, len(draws)), across, [caption], size, style.HEADER if subject else 0
    )
    if subject:
        style.head(figure, variant_text(subject))
    for axes, draw in zip(panels, draws, strict=False):
        draw(axes, result)
    return figure


def _caption(result: ComparisonResult, lines: Sequence[Line]) -> str:
    meanings = dict.fromkeys(line.about["meaning"] for line in lines)
    has_even = not result.run["vary"] and any(map(_is_win_rate, lines))
    return paragraph(
        *(meanings if len(meanings) <= _MOST_MEANINGS else ()),
        N_("A dashed line marks an even share.") if has_even else "",
        bases_text(
            (without_opponent(row) for line in lines for row in result.figures(line)), result.run["seed"]
        ),
        tr("Titles quote {player}.", player=player_text(result.quoted))
        if result.players[1:] and len(result.run["vary"]) < 2
        else "",
        HOW_TO_READ if len(result.run["vary"]) == 2 else style.INTERVALS,
    )


def _title(result: ComparisonResult, lines: Sequence[Line]) -> str:
    """State what the quoted player's figures show."""
    found = [(row, line) for line in lines for row in result.figures(line, result.quoted)]
    if len(lines) == 1 or not found:
        return best_settings.sentence(result, lines[0], is_title=True)
    low, high = (pick((row for row, _ in found), key=lambda row: row.estimate) for pick in (min, max))
    title = translate(lines[0].about["title"])
    return tr("{title}: from {low} to {high}", title=title, low=value_text(low), high=value_text(high))


def _is_win_rate(line: Line) -> bool:
    return line.metric.endswith("_win_rate")


def _dot_label(result: ComparisonResult, variant: str, line: Line) -> str:
    if not line.key:
        return result.label(variant)
    return listing([result.label(variant), line.key_text]) if result.others else line.key_text


def draw_by_player(axes: Axes, figures: Mapping[str, Sequence[ResultRow | None]]) -> None:
    """Draw each player's figures, one to a line of the plot, a little apart from the other players'."""
    for number, (player, rows) in enumerate(figures.items()):
        shift = (number - (len(figures) - 1) / 2) * 0.6 / len(figures)
        found = {y + shift: row for y, row in enumerate(rows) if row}
        style.draw_across(axes, list(found), list(found.values()), player_text(player), number)


def _dots(lines: Sequence[Line], axes: Axes, result: ComparisonResult) -> None:
    places = [
        (v, line)
        for v in result.variants
        for line in lines
        if any(r.variant == v for r in result.figures(line))
    ]
    names = [_dot_label(result, variant, line) for variant, line in places]
    draw_by_player(axes, {p: [result.figure(line, v, p) for v, line in places] for p in result.players})
    scale = result.figures(lines[0])[0].scale
    style.label_across(axes, _title(result, lines), _AXIS.get(scale, lines[0].about["title"]), names, scale)
    if scale == "gap":
        axes.axvline(0, **style.EVEN)
    elif _is_win_rate(lines[0]):
        for y, (variant, _) in enumerate(places):
            axes.plot([result.variants[variant]["even"]] * 2, [y - 0.5, y + 0.5], **style.EVEN)
    style.legend_above(axes)


def _curve(line: Line, axes: Axes, result: ComparisonResult) -> None:
    ((option, values),) = result.run["vary"].items()
    is_numeric = all(value.isdigit() for value in values) and not any(
        isinstance(variant["options"].get(option), str) for variant in result.variants.values()
    )
    xs = [int(value) for value in values] if is_numeric else list(range(len(values)))
    for number, player in enumerate(result.players):
        found = zip(xs, (result.figure(line, variant, player) for variant in result.variants), strict=True)
        rows = {x: row for x, row in sorted(found, key=lambda pair: pair[0]) if row}
        colour, marker = style.SERIES[number % len(style.SERIES)]
        # A little apart, so that no interval hides another.
        shift = (number - (len(result.players) - 1) / 2) * (
            0.012 * (max(xs) - min(xs)) if is_numeric else 0.1
        )
        shifted = [x + shift for x in rows]
        style.draw_points(
            axes,
            shifted,
            list(rows.values()),
            player_text(player),
            colour,
            f"{marker}-" if is_numeric else marker,
        )
    if not is_numeric:
        style.label_keys(axes, [Verbatim(value) for value in values])
    elif len(xs) <= 16:
        axes.set_xticks(xs)
    scale = result.figures(line)[0].scale
    style.label(
        axes, _title(result, [line]), Verbatim(option), _AXIS.get(scale, line.label), percent=scale == "share"
    )
    axes.yaxis.set_major_formatter(style.tick_text(scale))
    if scale == "gap":
        axes.axhline(0, **style.EVEN)
    axes.legend(fontsize=9)


def _cell_text(row: ResultRow) -> str:
    return legible(
        figure_text(row).replace(" ±", "\n±").replace(" [", "\n[").removesuffix(tr("{figure} pts", figure=""))
    )


def _heat_map(line: Line, player: str, axes: Axes, result: ComparisonResult) -> None:
    (down, lines), (across, columns) = result.run["vary"].items()
    rows = [result.figure(line, variant, player) for variant in result.variants]
    values = np.array([row.estimate if row else np.nan for row in rows]).reshape(len(lines), len(columns))
    # Colours span every player's intervals: panels compare, and noise does not pass for a pattern.
    ends = [
        end for row in result.figures(line) for end in (row.low, row.estimate, row.high) if end is not None
    ]
    low, high = min(ends), max(ends)
    image = axes.imshow(values, cmap="Blues", aspect="auto", vmin=low, vmax=high)
    has_room = len(rows) <= _MOST_CELLS and len(columns) <= 8
    for place, row in enumerate(rows):
        if row and has_room:
            ink = "white" if row.estimate > low + 0.62 * (high - low) else "black"
            y, x = divmod(place, len(columns))
            axes.text(
                x,
                y,
                _cell_text(row),
                ha="center",
                va="center",
                color=ink,
                fontsize=9 if len(columns) < 5 and len(lines) < 7 else 6,
            )
    scale = result.figures(line)[0].scale
    bar = axes.figure.colorbar(image, ax=axes, format=style.tick_text(scale), pad=0.02)
    bar.set_label(translate(_AXIS.get(scale, "")))
    style.label(
        axes,
        _title(result.only(player), [line]),
        Verbatim(f"{across} ({player_text(player)})"),
        Verbatim(down),
        percent=False,
    )
    axes.set_xticks(range(len(columns)), columns, fontsize=8)
    axes.set_yticks(
        range(len(lines)), lines, fontsize=8, rotation=60 if max(map(len, lines)) > 8 else 0, va="center"
    )
    axes.grid(visible=False)
