"""What all plots share. Colours are Okabe and Ito's, and never the only thing that tells series apart.

A plot is drawn with its titles and a caption. For print, `take_caption` removes them and returns their words.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import cycle
from math import ceil
from string import ascii_lowercase
from typing import TYPE_CHECKING, Any, TypeAlias, cast

import numpy as np
from rich.cells import cell_len

from experiments.core.distributions import Bin
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render.document import Plot
from experiments.render.i18n import CHINESE, Verbatim, paragraph, sentence, term, tr, wrapped
from experiments.render.numbers import factor_of
from sim.errors import InputError
from sim.stats.metrics import Scale

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.ticker import Formatter

Panel: TypeAlias = "Axes"
Mark = tuple[str, str]  # a colour and a marker
Series = Mapping[str, Sequence[ResultRow | None]]  # by name, each with a figure or None for each place

SKY, BLUE, ORANGE, GREEN, VERMILION, PURPLE = "#56B4E9", "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"
SERIES = ((BLUE, "o"), (ORANGE, "s"), (GREEN, "^"), (PURPLE, "v"))
INK = "#444444"
CARD_COLOURS = {"red": (VERMILION, "o"), "yellow": (ORANGE, "s"), "blue": (BLUE, "^"), "black": (INK, "v")}
EXACT: dict[str, Any] = {"marker": "D", "ls": "", "color": "black", "markerfacecolor": "none", "zorder": 5}
EVEN: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1}
_POINTS: dict[str, Any] = {"capsize": 2, "markersize": 4.5, "linewidth": 1}
INTERVALS = N_("Intervals are 95%, and may be too short to see.")
BOUNDS = N_("An arrow starts at the upper bound of an event never seen.")

PANEL = (6.4, 4.0)  # inches
_HEADER = 0.3
_LEGEND_LETTERS = 52  # that fit in one line at the usual size
_MARGINS = (1.0, 0.2, 0.72, 0.48)  # left, right, below, above
_CAPTION_LINE = 0.17
_CAPTION_LETTERS = 15  # an inch
_HEAD_LETTERS = 8
_LONGEST_LABEL = 36
_LABEL_LINE, _MOST_LABEL_LINES = 0.15, 8
_TITLE_LETTERS = 10.5  # an inch
_given_axes: ContextVar["Axes | None"] = ContextVar("given_axes", default=None)


@contextmanager
def drawing_on(axes: "Axes | None") -> Iterator[None]:
    """Make plots in this block use the caller's own axes, if there are any, in place of a new figure."""
    token = _given_axes.set(axes)
    try:
        yield
    finally:
        _given_axes.reset(token)


def has_given_axes() -> bool:
    return _given_axes.get() is not None


def shown(text: str) -> str:
    """Translate a text, and replace the letters that the fonts lack."""
    from experiments.render.fonts import legible

    return legible(tr(text))


def _inches(axes: Panel) -> float:
    return axes.bbox.width / axes.figure.dpi


def _lines(text: str, letters: float, most: int | None = None) -> list[str]:
    """Wrap a text. If it takes more than the most lines, an ellipsis stands for the rest."""
    lines = wrapped(shown(text), max(10, int(letters)))
    return [*lines[: most - 1], f"{lines[most - 1]} …"] if most and lines[most:] else lines


def _set_title(axes: Panel, title: str, width: float, **place: Any) -> None:
    lines = _lines(title, width * _TITLE_LETTERS, None if has_given_axes() else 2)
    axes.set_title("\n".join(lines), loc="left", fontsize=10.5, **place)
    axes.set_label(tr(title))


def take_caption(figure: Plot) -> str:
    """Strip a plot of its titles and its caption, and return them as one. Several panels get letters."""
    panels, titles = [axes for axes in figure.axes if axes.get_title("left")], []
    for letter, axes in zip(cycle(ascii_lowercase), panels):
        mark, title = f"({letter}) " * (len(panels) > 1), axes.get_label() or axes.get_title("left")
        titles.append(mark + sentence(str(title).replace("\n", " ").rstrip(".。")))
        axes.set_title(mark, loc="left")
    for text in list(figure.texts):
        text.remove()
    return paragraph(*map(Verbatim, [*titles, str(figure.get_label())]))


def _on_given_axes(axes: Panel, panels: int, caption: str) -> tuple[Plot, list[Panel]]:
    if panels > 1:
        raise InputError(
            f"This plot has {panels} panels, and ax= holds one. Name one metric, or leave out ax=."
        )
    text = "\n".join(_lines(caption, _inches(axes) * _CAPTION_LETTERS))
    place: Any = ("axes fraction", axes.xaxis.label)
    axes.annotate(text, (0, 0), (0, -4), xycoords=place, textcoords="offset points", va="top", fontsize=7)
    return cast(Plot, axes.get_figure(root=True)), [axes]


def new_figure(
    panels: int,
    across: int,
    *caption: str,
    size: tuple[float, float] = PANEL,
    head: str = "",
    room: float = 0,
) -> tuple[Plot, list[Panel]]:
    """Make a grid of panels of this size, above sentences that say what the figures rest on.

    Over the panels goes a `head`, or else so many inches of `room` are left there.
    """
    from matplotlib.figure import Figure

    if given := _given_axes.get():
        return _on_given_axes(given, panels, paragraph(*caption))
    across = min(across, panels)
    down, width = ceil(panels / across), size[0] * across
    lines = _lines(paragraph(*caption), width * _CAPTION_LETTERS)
    footer = _CAPTION_LINE * len(lines) + 0.08
    height = (_HEADER if head else room) + size[1] * down + footer
    figure = Figure(figsize=(width, height))
    figure.set_label(paragraph(sentence(head) if head not in paragraph(*caption) else "", *caption))
    figure.text(0.1 / width, 0.07 / height, "\n".join(lines), size=8, linespacing=1.4, c=INK, va="bottom")
    if head:
        (line,) = _lines(head, width * _HEAD_LETTERS, 1)
        figure.text(0.1 / width, 1 - 0.12 / height, line, size=13, c=BLUE, va="top")
    # Fixed margins: a layout engine would double the time that a plot takes.
    left, right, below, above = _MARGINS
    inner = (size[0] - left - right) / width, (size[1] - below - above) / height
    for y, x in (divmod(place, across) for place in range(panels)):
        corner = (x * size[0] + left) / width, (footer + (down - 1 - y) * size[1] + below) / height
        axes = figure.add_axes((*corner, *inner), axisbelow=True)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="y", color="#E4E4E4")
    return figure, figure.axes


def new_plot(*caption: str, size: tuple[float, float] = PANEL) -> tuple[Plot, Panel]:
    figure, (axes,) = new_figure(1, 1, *caption, size=size)
    return figure, axes


def tick_text(scale: Scale) -> "Formatter":
    from matplotlib.ticker import FuncFormatter

    factor, sign = factor_of(scale), "%" if scale == "share" else ""
    return FuncFormatter(lambda tick, _: f"{round(factor * tick, 7) + 0:.7f}".rstrip("0").rstrip(".") + sign)


def label(axes: Panel, title: str, x: str, y: str, *, scale: Scale = "share") -> None:
    _set_title(axes, title, _inches(axes) + 0.6, y=1.02)
    y = tr("{title} (log scale)", title=tr(y)) if axes.get_yscale() == "log" else y
    axes.set(xlabel=shown(x), ylabel=shown(y))
    axes.yaxis.set_major_formatter(tick_text(scale))
    axes.minorticks_off()


def _in_lines(name: str, count: int) -> str:
    """Break one of so many crowded labels. Chinese has no spaces to break at."""
    lines = wrapped(name, max(4, 80 // count)) if CHINESE.search(name) else re.split(" (?!a )", name)
    return "\n".join(lines)


def label_keys(axes: Panel, keys: Sequence[str]) -> None:
    names = [shown(term(key)) for key in keys]
    is_crowded = len(names) * max(map(cell_len, names)) > 60
    axes.set_xticks(range(len(keys)), [_in_lines(name, len(keys)) if is_crowded else name for name in names])
    axes.tick_params(axis="x", labelsize=8 if is_crowded else 10)
    axes.set_xlim(-0.6, len(names) - 0.4)


def errors(rows: Sequence[ResultRow]) -> Any:
    """The distances from estimates to the ends of their intervals."""
    below = [row.estimate - row.low if row.low is not None else np.nan for row in rows]
    above = [row.high - row.estimate if row.high is not None else np.nan for row in rows]
    return np.maximum([below, above], 0)


def mark(series: int) -> Mark:
    return SERIES[series % len(SERIES)]


def shifts(count: int, step: float) -> list[float]:
    """Return offsets that set so many series a little apart, so that no interval hides another."""
    return [step * (place - (count - 1) / 2) for place in range(count)]


def placed(rows: Iterable[ResultRow | None], shift: float = 0) -> dict[float, ResultRow]:
    """Return the figures that there are, each by its number plus the shift."""
    return {place + shift: row for place, row in enumerate(rows) if row}


def estimates(rows: Mapping[float, ResultRow]) -> tuple[list[float], list[float]]:
    return list(rows), [row.estimate for row in rows.values()]


def draw_points(axes: Panel, rows: Mapping[float, ResultRow], name: str, mark: Mark) -> None:
    """Draw estimates with intervals. On a log scale, an event never seen is an arrow down from its bound."""
    (colour, marker), is_log = mark, axes.get_yscale() == "log"
    seen = {x: row for x, row in rows.items() if row.estimate or not is_log}
    spans = errors(list(seen.values()))
    axes.errorbar(*estimates(seen), spans, fmt=marker, color=colour, label=shown(name), **_POINTS)
    for x, row in rows.items():
        if x not in seen and row.high:
            axes.errorbar([x], [row.high], [row.high * 0.5], uplims=True, fmt="_", color=colour, **_POINTS)


def draw_across(axes: Panel, rows: Mapping[float, ResultRow], name: str, mark: Mark) -> None:
    (ys, xs), (colour, marker), spans = estimates(rows), mark, errors(list(rows.values()))
    axes.errorbar(xs, ys, xerr=spans, fmt=marker, color=colour, label=shown(name), **_POINTS)


def dot_plot(axes: Panel, title: str, x: str, names: Sequence[str], series: Series) -> None:
    """Draw a line for each name, with each series' figure on it. Series that have names get a legend."""
    for number, (name, shift) in enumerate(zip(series, shifts(len(series), 0.6 / len(series)), strict=True)):
        draw_across(axes, placed(series[name], shift), name, mark(number))
    scale = next(row.scale for rows in series.values() for row in rows if row)
    label_across(axes, title, x, names, scale=scale)
    if any(series):
        legend_above(axes)


def dots_size(lines: int, series: int) -> tuple[float, float]:
    """Return the size of a dot plot that has room for so many lines and series."""
    return PANEL[0], max(2.8, 1.9 + 0.11 * (series + 1) * lines)


def size_for_names(names: Sequence[str]) -> tuple[float, float]:
    """Return the size of a dot plot whose lines are far enough apart to show long names whole."""
    lines = max(3, *(len(_lines(name, _LONGEST_LABEL, _MOST_LABEL_LINES)) for name in names))
    return PANEL[0], max(2.8, 1.9 + _LABEL_LINE * lines * len(names))


def label_across(axes: Panel, title: str, x: str, names: Sequence[str], *, scale: Scale) -> None:
    """Label a plot whose values lie along the x axis, with a name for each line."""
    fitting = max(3, int(axes.bbox.height / axes.figure.dpi / len(names) / _LABEL_LINE))
    names = ["\n".join(_lines(name, _LONGEST_LABEL, min(fitting, _MOST_LABEL_LINES))) for name in names]
    longest = max(cell_len(line) for name in names for line in name.split("\n"))
    width, start = _inches(axes), 0.0
    if not has_given_axes():
        # The names get room at the left, and a legend gets a line under the title.
        box = axes.get_position()
        across, down = (pixels / axes.figure.dpi for pixels in axes.figure.bbox.size)
        taken = max(0.0, 0.068 * longest + 0.25 - _MARGINS[0])
        axes.set_position(box.from_extents(box.x0 + taken / across, box.y0, box.x1, box.y1 - 0.2 / down))
        width, start = width + _MARGINS[0], -(taken + _MARGINS[0] - 0.1) / (width - taken)
    _set_title(axes, title, width, x=start, y=1, pad=20)
    axes.set_yticks(range(len(names)), names, fontsize=8.5)
    axes.set(xlabel=shown(x), ylim=(len(names) - 0.5, -0.5))
    axes.xaxis.set_major_formatter(tick_text(scale))
    axes.locator_params(axis="x", nbins=6)


def legend_above(axes: Panel) -> None:
    """Put the legend in the line that `label_across` leaves under the title."""
    spacing: dict[str, Any] = {"borderaxespad": 0, "columnspacing": 0.6, "handletextpad": 0}
    letters = sum(map(len, axes.get_legend_handles_labels()[1][:4]))
    size = 8.5 if letters <= _LEGEND_LETTERS else max(6, 8.5 * _LEGEND_LETTERS / letters)
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=4, frameon=False, fontsize=size, **spacing)


def label_bins(axes: Panel, bins: Sequence[Bin], axis: str) -> str:
    """Set up the x axis for bins, and return its title."""
    widths = {each.stop - each.start for each in bins}
    if len(widths) > 1:
        axes.set_xscale("symlog", base=2, linthresh=1, linscale=0.5)
        axes.set_xticks([each.start for each in bins])
        axes.xaxis.set_major_formatter(tick_text("count"))
        axis = tr("{title} (log scale)", title=tr(axis))
    else:
        axes.locator_params(axis="x", nbins=10, integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])
        if (width := widths.pop()) > 1:
            axis = tr("{title}, in bins of {width}", title=tr(axis), width=width)
    if str(bins[0].row.key).startswith("≤"):
        axis = tr("{title}; the first bin is {key}", title=tr(axis), key=bins[0].row.key)
    if str(bins[-1].row.key).endswith("+"):
        axis = tr("{title}; the last bin is {key}", title=tr(axis), key=bins[-1].row.key)
    return axis
