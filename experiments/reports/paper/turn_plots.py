"""The plots of the studies of turns. Each is narrow enough to be read on a phone."""

from collections.abc import Iterable, Sequence
from typing import Literal

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from experiments.core.marks import N_
from experiments.paper import formulas
from experiments.paper.restrictions import COLOUR, HAND_SIZES
from experiments.render import style
from experiments.render.fonts import legible
from experiments.render.i18n import paragraph, term, tr, translate
from experiments.reports.paper import turn_tables
from experiments.reports.paper.result import Across, PaperResult, rounded
from experiments.reports.paper.turn_tables import SHARES, Effect
from sim.stats.metrics import Scale

_WIDTH = 5.0  # inches
_LINE = 0.185  # inches, for a bar or its label
_FRAME = 1.35  # inches, for the title, the legend and the axis
_LEFT = 0.25  # inches
_GREY = "#9A9A9A"
_MARKS = ((style.ORANGE, "s"), (style.BLUE, "o"))  # of the shares unable and restricted
_LEGENDS = N_("Unable: no legal play"), N_("Restricted: would have had one")
_BARS = N_("Black lines are 95% intervals, and grey ones the range by strategy.")
_BANDS = N_(
    "An unable player has no legal play. A restricted one would have had one but for the card. "
    "Lines are 95% intervals, and bands the range by strategy."
)

Group = tuple[str, Sequence[tuple[Across, str]]]  # a label, and the figure and colour of each bar under it


def _draw_bar(axes: Axes, y: float, figure: Across, colour: str) -> None:
    if not (row := figure.main):
        return
    axes.barh(y, row.estimate, 0.82, color=colour)
    text, reach = figure.value, max(row.high or row.estimate, 0)
    if figure.ends:
        axes.plot(
            figure.ends, [y + 0.2] * 2, color="#555555", alpha=0.6, linewidth=2.5, solid_capstyle="butt"
        )
        text, reach = tr("{title} ({key})", title=text, key=figure.range_text), max(reach, figure.ends[1])
    if row.method == "simulated":
        axes.errorbar([row.estimate], [y - 0.15], xerr=style.errors([row]), color="black", linewidth=1)
    axes.annotate(legible(text), (reach, y), (4, 0), textcoords="offset points", va="center", fontsize=9)


def _bars(groups: Sequence[Group], title: str, x: str, caption: str, scale: Scale) -> tuple[Figure, Axes]:
    """Draw bars with their labels above them, which leaves the whole width to the bars."""
    lines = sum(1.2 + len(bars) for _, bars in groups)
    figure, (axes,) = style.new_figure(1, 1, [paragraph(_BARS, caption)], (_WIDTH, _FRAME + _LINE * lines))
    if not style.has_given_axes():
        box, left = axes.get_position(), _LEFT / _WIDTH
        height = figure.get_size_inches()[1]
        axes.set_position((left, box.y0 - 0.2 / height, box.x1 - left, box.height + 0.1 / height))
    y = 0.0
    for label, bars in groups:
        place = axes.get_yaxis_transform()
        axes.text(0.005, y + 0.1, legible(translate(label)), transform=place, va="center", fontsize=9.5)
        for line, (found, colour) in enumerate(bars, 1):
            _draw_bar(axes, y + line, found, colour)
        y += 1.2 + len(bars)
    style.label(axes, title, x, "", percent=False)
    axes.grid(visible=False, axis="y")
    axes.spines["left"].set_visible(False)
    axes.set(yticks=[], ylim=(y - 0.4, -0.6))
    axes.xaxis.set_major_formatter(style.tick_text(scale))
    return figure, axes


def _legend(axes: Axes, place: Literal["lower right", "upper left"]) -> None:
    axes.legend(loc=place, frameon=False, fontsize=8.5, handlelength=1.4, borderaxespad=0.1)


def chain(result: PaperResult) -> Figure:
    formula, colours = turn_tables.formula_for(result), [colour for colour, _ in _MARKS]
    groups: list[Group] = [
        (turn_tables.FORMULA_STEP, [(formula, _GREY)]),
        (turn_tables.DEALT_STEP, [(turn_tables.dealt_lacking(result), _GREY)]),
        *(
            (label, list(zip(turn_tables.shares(result, step), colours, strict=True)))
            for step, label in turn_tables.STEPS.items()
        ),
    ]
    title = tr(
        "A single under a yellow reverse cannot be answered {found} of the time; Table 2 says {formula}",
        found=result.across("turns", "in_play_unable").value,
        formula=formula.value,
    )
    figure, axes = _bars(groups, title, "", result.samples_note("turns"), "share")
    for colour, name in zip(colours, _LEGENDS, strict=True):
        axes.plot([], [], color=colour, linewidth=7, label=legible(translate(name)))
    axes.set_xlim(0, 1)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.085), ncols=2, frameon=False, fontsize=9)
    return figure


def compound(result: PaperResult) -> Figure:
    found = {metric: result.across("turns", metric) for metric in turn_tables.COMPOUND}
    groups: list[Group] = [(label, [(found[m], style.SKY)]) for m, label in turn_tables.COMPOUND.items()]
    title = tr(
        "A reverse and a ban together stop {both} of players; the reverse alone would stop {alone}",
        both=found["stopped_by_both"].value,
        alone=found["stopped_by_demand"].value,
    )
    x = N_("Turns under both, where the player had a play")
    figure, axes = _bars(groups, title, x, result.samples_note("turns"), "share")
    axes.set(xlim=(0, 1.2), xticks=[0, 0.25, 0.5, 0.75, 1])
    return figure


def _effects(result: PaperResult, effects: Iterable[Effect], title: str) -> Figure:
    groups: list[Group] = [(effect.label, [(effect.figure(result), style.SKY)]) for effect in effects]
    x = N_("Gain in the side's chance of winning, in points")
    figure, axes = _bars(groups, title, x, result.samples_note("choices"), "gap")
    low, high = axes.get_xlim()
    axes.set_xlim(low, high + 0.7 * (high - low))
    return figure


def yields(result: PaperResult) -> Figure:
    gain = turn_tables.ANSWER.figure(result).value
    title = tr("Answering a reverse, rather than yielding, is worth {gain}", gain=gain)
    return _effects(result, turn_tables.YIELD_EFFECTS, title)


def endgame(result: PaperResult) -> Figure:
    ban, reverse = (effect.figure(result).value for effect in turn_tables.ENDGAME_EFFECTS[:2])
    title = tr("In the endgame a ban is worth {ban}, and a reverse {reverse}", ban=ban, reverse=reverse)
    return _effects(result, turn_tables.ENDGAME_EFFECTS, title)


def _curves(
    points: Sequence[Sequence[Across]], formula: Sequence[float], caption: str, is_joined: bool = True
) -> tuple[Figure, Axes]:
    """Draw the shares unable and restricted at each point, on one axis with the paper's formula."""
    figure, (axes,) = style.new_figure(1, 1, [paragraph(_BANDS, caption)], (_WIDTH, 3.9))
    line = {"linestyle": "--", "linewidth": 1, "color": "black"} if is_joined else style.EXACT
    axes.plot(formula, label=legible(tr("The paper's formula")), **line)
    for series, ((colour, marker), name) in enumerate(zip(_MARKS, SHARES.values(), strict=True)):
        shift = 0.2 * series - 0.1 if is_joined else 0.44 * series - 0.22
        figures = {x + shift: shares[series] for x, shares in enumerate(points)}
        rows = {x: found.main for x, found in figures.items() if found.main}
        for x, found in figures.items():
            if found.ends:
                axes.plot([x, x], found.ends, color=colour, alpha=0.25, linewidth=8, solid_capstyle="butt")
        if rows:
            style.draw_points(axes, list(rows), list(rows.values()), name, colour, marker)
        if is_joined:
            axes.plot(list(rows), [row.estimate for row in rows.values()], color=colour, linewidth=1)
    axes.set_ylim(0, 1.03)
    return figure, axes


def by_hand_size(result: PaperResult) -> Figure:
    bands = list(reversed(HAND_SIZES))
    points, formula = (
        [turn_tables.shares(result, "in_play", band) for band in bands],
        formulas.colour_share(COLOUR),
    )
    caption = paragraph(
        N_("The play to beat is a single under a yellow reverse."), result.samples_note("turns")
    )
    figure, axes = _curves(points, [1 - formula] * len(bands), caption)
    title = tr(
        "{many} cannot answer a reverse with over 20 cards in hand, and {few} with five or fewer",
        many=points[0][0].value,
        few=points[-1][0].value,
    )
    style.label_keys(axes, bands)
    style.label(axes, title, N_("Base cards in hand"), N_("Share of turns"), percent=True)
    _legend(axes, "lower right")
    return figure


def by_kind(result: PaperResult) -> Figure:
    found = {kind: turn_tables.shares(result, "reverse", f"{kind}/{COLOUR}") for kind in formulas.KIND_SIZES}
    kinds = [kind for kind, (unable, _) in found.items() if unable.main]
    formula = [(1 - formulas.colour_share(COLOUR)) ** formulas.KIND_SIZES[kind] for kind in kinds]
    figure, axes = _curves([found[kind] for kind in kinds], formula, result.samples_note("turns"), False)
    above, below = turn_tables.kinds_by_side(result)
    title = tr(
        "Under a yellow reverse, Table 2 is too low for {above} of {count} kinds of play, and too high for "
        "{below}",
        above=len(above),
        below=len(below),
        count=len(kinds),
    )
    style.label_keys(axes, kinds)
    axes.set_xticklabels([legible(term(kind)) for kind in kinds], rotation=30, ha="right", fontsize=8.5)
    style.label(axes, title, "", N_("Share of turns"), percent=True)
    axes.set(ylim=(0, 1.15), yticks=[0, 0.25, 0.5, 0.75, 1])
    axes.legend(loc="upper center", ncols=3, frameon=False, fontsize=8.5, columnspacing=0.8, borderaxespad=0)
    return figure


def ban_formula(result: PaperResult) -> Figure:
    rounds = range(1, formulas.FORMULA_TURNS + 1)
    points = [[turn_tables.ban_risk(result, share, count) for share in SHARES] for count in rounds]
    formula = [turn_tables.ban_formula_for(result, count) for count in rounds]
    caption = result.samples_note(f"bans {formulas.BAN_TURNS[-1]}")
    figure, axes = _curves(points, [row.estimate for row in formula], caption)
    title = tr(
        "In four rounds, a yellow ban stops {found} of players; the formula says {formula}",
        found=points[-1][1].value,
        formula=rounded(formula[-1]),
    )
    style.label_keys(axes, [str(count) for count in rounds])
    style.label(axes, title, N_("Rounds of the ban"), N_("Players, at least once so far"), percent=True)
    _legend(axes, "upper left")
    return figure
