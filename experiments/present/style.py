"""What all plots share. Colours are Okabe and Ito's, and never the only thing that tells series apart."""

import textwrap
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

from experiments.result import Row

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

_PANEL = (6.4, 4.0)  # inches
_MARGINS = (1.0, 0.2, 0.72, 0.48)  # left, right, below, above
_CAPTION_LINE = 0.17
_CAPTION_LETTERS = 15  # an inch
_MANY_POINTS = 60


def new_figure(
    panels: int, across: int, captions: Iterable[str], panel: tuple[float, float] = _PANEL, header: float = 0
) -> tuple[Figure, list[Axes]]:
    """A grid of panels, above captions that say what the figures rest on."""
    across = min(across, panels)
    down, width = -(-panels // across), panel[0] * across
    lines = [
        line
        for caption in captions
        for line in textwrap.wrap(caption, int(width * _CAPTION_LETTERS), break_on_hyphens=False)
    ]
    footer = _CAPTION_LINE * len(lines) + 0.08
    height = header + panel[1] * down + footer
    figure = Figure(figsize=(width, height))
    figure.text(0.1 / width, 0.07 / height, "\n".join(lines), fontsize=8, color="#444444", va="bottom")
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


def label(axes: Axes, title: str, x: str, y: str, *, percent: bool) -> None:
    axes.set_title(textwrap.fill(title, 64), loc="left", fontsize=11, y=1.02)
    axes.set(xlabel=x, ylabel=y + (" (log scale)" if axes.get_yscale() == "log" else ""))
    factor, sign = (100, "%") if percent else (1, "")
    axes.yaxis.set_major_formatter(
        FuncFormatter(lambda tick, _: f"{factor * tick:.7f}".rstrip("0").rstrip(".") + sign)
    )
    axes.minorticks_off()


def label_keys(axes: Axes, keys: Sequence[str]) -> None:
    names = [key.replace("_", " ") for key in keys]
    is_crowded = len(names) * max(map(len, names)) > 60
    axes.set_xticks(range(len(names)), [name.replace(" ", "\n") if is_crowded else name for name in names])
    axes.tick_params(axis="x", labelsize=8 if is_crowded else 10)
    axes.set_xlim(-0.6, len(names) - 0.4)


def errors(rows: Sequence[Row]) -> Any:
    """The distances from estimates to the ends of their intervals."""
    below = [row.estimate - row.low if row.low is not None else np.nan for row in rows]
    above = [row.high - row.estimate if row.high is not None else np.nan for row in rows]
    return np.maximum([below, above], 0)


def draw_points(
    axes: Axes, xs: Sequence[float], rows: Sequence[Row], name: str, colour: str, marker: str
) -> None:
    """Estimates with intervals. On a log scale, an event never seen is an arrow down from its bound."""
    is_log = axes.get_yscale() == "log"
    seen = [i for i, row in enumerate(rows) if row.estimate or not is_log]
    kept = [rows[i] for i in seen]
    style: dict[str, Any] = {"color": colour, "capsize": 2, "markersize": 4.5, "linewidth": 1}
    if len(rows) > _MANY_POINTS:  # Their intervals would hide them.
        style |= {"ecolor": SKY, "capsize": 0}
    axes.errorbar(
        [xs[i] for i in seen], [r.estimate for r in kept], errors(kept), fmt=marker, label=name, **style
    )
    for i, row in enumerate(rows):
        if i not in seen and row.high:
            axes.errorbar([xs[i]], [row.high], [row.high * 0.5], uplims=True, fmt="_", **style)


def save(figure: Figure, path: Path) -> None:
    """As PNG and SVG. The same figure always gives the same bytes."""
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(f"{path}.png", dpi=150)
    with matplotlib.rc_context({"svg.hashsalt": "cardlab"}):
        figure.savefig(f"{path}.svg", metadata={"Date": None})
