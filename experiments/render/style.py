"""What all plots share. Colours are Okabe and Ito's, and never the only thing that tells series apart."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from math import ceil
from typing import Any, cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator
from rich.cells import cell_len

from experiments.core.distributions import Bin
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.fonts import CHINESE, legible
from experiments.render.i18n import term, tr, translate
from sim.errors import InputError
from sim.stats.metrics import Scale

SKY, BLUE, ORANGE, GREEN, VERMILION, PURPLE = "#56B4E9", "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"
SERIES = ((BLUE, "o"), (ORANGE, "s"), (GREEN, "^"), (PURPLE, "v"))
CARD_COLOURS = {
    "red": (VERMILION, "o"),
    "yellow": (ORANGE, "s"),
    "blue": (BLUE, "^"),
    "black": ("#444444", "v"),
}
EXACT: dict[str, Any] = {
    "marker": "D",
    "linestyle": "",
    "color": "black",
    "markerfacecolor": "none",
    "zorder": 5,
}
_LEGEND_LETTERS = 52  # that fit in one line at the usual size
EVEN: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1}
INTERVALS = N_("Intervals are 95%, and may be too short to see.")
BOUNDS = N_("An arrow starts at the upper bound of an event never seen.")

PANEL = (6.4, 4.0)  # inches
HEADER = 0.3
_MARGINS = (1.0, 0.2, 0.72, 0.48)  # left, right, below, above
_CAPTION_LINE = 0.17
_CAPTION_LETTERS = 15  # an inch
_HEAD_LETTERS = 8
_LONGEST_LABEL = 36
_TITLE_LETTERS = 10.5  # an inch
_given_axes: ContextVar[Axes | None] = ContextVar("given_axes", default=None)


@contextmanager
def drawing_on(axes: Axes | None) -> Iterator[None]:
    """Make plots in this block use the caller's own axes, if there are any, in place of a new figure."""
    token = _given_axes.set(axes)
    try:
        yield
    finally:
        _given_axes.reset(token)


def has_given_axes() -> bool:
    return _given_axes.get() is not None


def _on_given_axes(axes: Axes, panels: int, captions: Iterable[str]) -> tuple[Figure, list[Axes]]:
    if panels > 1:
        raise InputError(
            f"This plot has {panels} panels, and ax= holds one. Name one metric, or leave out ax=."
        )
    text = "\n".join(_caption_lines(captions, _inches(axes)))
    place: Any = ("axes fraction", axes.xaxis.label)
    axes.annotate(text, (0, 0), (0, -4), xycoords=place, textcoords="offset points", va="top", fontsize=7)
    return cast(Figure, axes.get_figure(root=True)), [axes]


def _inches(axes: Axes) -> float:
    return axes.bbox.width / axes.figure.dpi


def _caption_lines(captions: Iterable[str], width: float) -> list[str]:
    letters = max(10, int(width * _CAPTION_LETTERS))
    return [line for caption in captions for line in wrapped(legible(translate(caption)), letters)]


def _title_lines(title: str, width: float) -> str:
    lines = wrapped(legible(translate(title)), max(10, int(width * _TITLE_LETTERS)))
    return "\n".join(lines[:2]) + "…" if lines[2:] and not has_given_axes() else "\n".join(lines)


def new_figure(
    panels: int, across: int, captions: Iterable[str], panel: tuple[float, float] = PANEL, header: float = 0
) -> tuple[Figure, list[Axes]]:
    """A grid of panels, above captions that say what the figures rest on."""
    if given := _given_axes.get():
        return _on_given_axes(given, panels, captions)
    across = min(across, panels)
    down, width = ceil(panels / across), panel[0] * across
    lines = _caption_lines(captions, width)
    footer = _CAPTION_LINE * len(lines) + 0.08
    height = header + panel[1] * down + footer
    figure = Figure(figsize=(width, height))
    corner = 0.1 / width, 0.07 / height
    figure.text(*corner, "\n".join(lines), fontsize=8, linespacing=1.4, color="#444444", va="bottom")
    # Fixed margins: a layout engine would double the time that a plot takes.
    left, right, below, above = _MARGINS
    size = (panel[0] - left - right) / width, (panel[1] - below - above) / height
    corners = (divmod(place, across) for place in range(panels))
    axes = [
        figure.add_axes(
            ((x * panel[0] + left) / width, (footer + (down - 1 - y) * panel[1] + below) / height, *size)
        )
        for y, x in corners
    ]
    for panel_axes in axes:
        panel_axes.spines[["top", "right"]].set_visible(False)
        panel_axes.set_axisbelow(True)
        panel_axes.grid(axis="y", color="#E4E4E4")
    return figure, axes


def head(figure: Figure, text: str) -> None:
    """Write a heading over all the panels, for which `HEADER` leaves room."""
    if has_given_axes():
        return
    width, height = figure.get_size_inches()
    line, *rest = wrapped(legible(text), int(width * _HEAD_LETTERS))
    place = 0.1 / width, 1 - 0.12 / height
    figure.text(*place, line + "…" if rest else line, fontsize=13, color=BLUE, va="top")


def wrapped(text: str, width: int) -> list[str]:
    """Lines of at most so many letters, where a Chinese one counts as two and may end a line."""
    lines = [""]
    for word in re.findall(
        rf"(?:{CHINESE.pattern}|(?:(?!{CHINESE.pattern})\S){{1,{width}}})[，。：；、）]*\s*", text
    ):
        if lines[-1] and cell_len((lines[-1] + word).rstrip()) > width:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


def tick_text(scale: Scale) -> FuncFormatter:
    factor = 100 if scale in ("share", "gap") else 1
    sign = "%" if scale == "share" else ""
    return FuncFormatter(lambda tick, _: f"{round(factor * tick, 7) + 0:.7f}".rstrip("0").rstrip(".") + sign)


def label(axes: Axes, title: str, x: str, y: str, *, percent: bool) -> None:
    axes.set_title(_title_lines(title, _inches(axes) + 0.6), loc="left", fontsize=10.5, y=1.02)
    y = tr("{title} (log scale)", title=translate(y)) if axes.get_yscale() == "log" else translate(y)
    axes.set(xlabel=legible(translate(x)), ylabel=legible(y))
    axes.yaxis.set_major_formatter(tick_text("share" if percent else "count"))
    axes.minorticks_off()


def label_keys(axes: Axes, keys: Sequence[str]) -> None:
    names = [legible(term(key)) for key in keys]
    is_crowded = len(names) * max(map(cell_len, names)) > 60
    axes.set_xticks(range(len(names)), [name.replace(" ", "\n") if is_crowded else name for name in names])
    axes.tick_params(axis="x", labelsize=8 if is_crowded else 10)
    axes.set_xlim(-0.6, len(names) - 0.4)


def errors(rows: Sequence[ResultRow]) -> Any:
    """The distances from estimates to the ends of their intervals."""
    below = [row.estimate - row.low if row.low is not None else np.nan for row in rows]
    above = [row.high - row.estimate if row.high is not None else np.nan for row in rows]
    return np.maximum([below, above], 0)


def draw_points(
    axes: Axes, xs: Sequence[float], rows: Sequence[ResultRow], name: str, colour: str, marker: str
) -> None:
    """Draw estimates with intervals. On a log scale, an event never seen is an arrow down from its bound."""
    is_log = axes.get_yscale() == "log"
    seen = [i for i, row in enumerate(rows) if row.estimate or not is_log]
    kept = [rows[i] for i in seen]
    style: dict[str, Any] = {"color": colour, "capsize": 2, "markersize": 4.5, "linewidth": 1}
    axes.errorbar(
        [xs[i] for i in seen],
        [r.estimate for r in kept],
        errors(kept),
        fmt=marker,
        label=legible(translate(name)),
        **style,
    )
    for i, row in enumerate(rows):
        if i not in seen and row.high:
            axes.errorbar([xs[i]], [row.high], [row.high * 0.5], uplims=True, fmt="_", **style)


def draw_across(axes: Axes, ys: Sequence[float], rows: Sequence[ResultRow], name: str, series: int) -> None:
    colour, marker = SERIES[series % len(SERIES)]
    estimates = [row.estimate for row in rows]
    axes.errorbar(
        estimates,
        ys,
        xerr=errors(rows),
        fmt=marker,
        color=colour,
        capsize=2,
        markersize=4.5,
        linewidth=1,
        label=legible(name),
    )


def label_across(axes: Axes, title: str, x: str, names: Sequence[str], scale: Scale) -> None:
    """Label a plot whose values lie along the x axis, with a name for each line."""
    names = ["\n".join(wrapped(legible(name), _LONGEST_LABEL)[:3]) for name in names]
    longest = max(cell_len(line) for name in names for line in name.split("\n"))
    width, start = _inches(axes), 0.0
    if not has_given_axes():
        # The names get room at the left, and a legend gets a line under the title.
        box = axes.get_position()
        across, down = (pixels / axes.figure.dpi for pixels in axes.figure.bbox.size)
        taken = max(0.0, 0.068 * longest + 0.25 - _MARGINS[0])
        axes.set_position(
            (box.x0 + taken / across, box.y0, box.width - taken / across, box.height - 0.2 / down)
        )
        width, start = width + _MARGINS[0], -(taken + _MARGINS[0] - 0.1) / (width - taken)
    axes.set_title(_title_lines(title, width), loc="left", fontsize=10.5, x=start, y=1, pad=20)
    axes.set_yticks(range(len(names)), names, fontsize=8.5)
    axes.set(xlabel=legible(translate(x)), ylim=(len(names) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(tick_text(scale))
    axes.locator_params(axis="x", nbins=6)


def legend_above(axes: Axes) -> None:
    """Put the legend in the line that `label_across` leaves under the title."""
    spacing: dict[str, Any] = {"borderaxespad": 0, "columnspacing": 0.6, "handletextpad": 0}
    letters = sum(map(len, axes.get_legend_handles_labels()[1][:4]))
    size = 8.5 if letters <= _LEGEND_LETTERS else max(6, 8.5 * _LEGEND_LETTERS / letters)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4, frameon=False, fontsize=size, **spacing)


def label_bins(axes: Axes, bins: Sequence[Bin], axis: str) -> str:
    """Set up the x axis for bins, and return its title."""
    widths = {each.stop - each.start for each in bins}
    if len(widths) > 1:
        axes.set_xscale("symlog", base=2, linthresh=1, linscale=0.5)
        axes.set_xticks([each.start for each in bins])
        axes.xaxis.set_major_formatter(tick_text("count"))
        axis = tr("{title} (log scale)", title=translate(axis))
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
        if (width := widths.pop()) > 1:
            axis = tr("{title}, in bins of {width}", title=translate(axis), width=width)
    if str(bins[0].row.key).startswith("≤"):
        axis = tr("{title}; the first bin is {key}", title=translate(axis), key=bins[0].row.key)
    if str(bins[-1].row.key).endswith("+"):
        axis = tr("{title}; the last bin is {key}", title=translate(axis), key=bins[-1].row.key)
    return axis
