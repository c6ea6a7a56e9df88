"""What the studies of turns draw: bars and curves that a phone can show, and positions from real games."""

from collections.abc import Mapping, Sequence
from typing import Any

from experiments.core.marks import N_
from experiments.render import style
from experiments.render.cards import cards_text
from experiments.render.document import Diagram, Plot, ShownCards
from experiments.render.i18n import language, paragraph, tr
from experiments.reports.paper.result import SHARES, AcrossPlayers, PaperResult
from sim.stats.metrics import Scale

MARKS = ((style.ORANGE, "s"), (style.BLUE, "o"))  # of the shares unable and restricted
LEGEND: dict[str, Any] = {"frameon": False, "fontsize": 8.5, "handlelength": 1.4, "borderaxespad": 0.1}
_WIDTH, _LEFT = 5.0, 0.25  # inches
_LINE, _FRAME = 0.185, 1.35  # inches: for a bar or its label, and for the title, the legend and the axis
# Each is true of any turn that meets its condition in `experiments.paper.examples.TACTICS`.
_STORIES = {
    "endgame": N_(
        "Seat {seat} is nearly out and has a play, but a ban on yellow is played just before its turn. It "
        "must yield."
    ),
    "breaking_up": N_(
        "Seat {seat} must show {demand} or yield. It answers with {play}, though its hand then needs at "
        "least as many plays as before."
    ),
    "lock": N_(
        "Seat {seat} could beat the single, but yellow is both demanded and banned. No hand can answer that, "
        "so it yields."
    ),
    "yield": N_("Seat {seat} could beat the single, but not with {demand}. It must yield."),
    "lasting_ban": N_(
        "A ban on yellow from an earlier turn is still running. Seat {seat} could beat the pair only with "
        "yellow, so it must yield."
    ),
}

Bars = Mapping[str, Sequence[tuple[AcrossPlayers, str]]]  # the figure and colour of each bar under a label


def _draw_bar(axes: style.Panel, y: float, figure: AcrossPlayers, colour: str) -> None:
    if not (row := figure.main):
        return
    axes.barh(y, row.estimate, 0.82, color=colour)
    text, reach = f"{figure:value}", max(row.high or row.estimate, 0)
    if figure.ends:
        axes.plot(figure.ends, [y + 0.2] * 2, color="#555555", alpha=0.6, lw=2.5, solid_capstyle="butt")
        text, reach = tr("{title} ({key})", title=text, key=figure.range_text), max(reach, figure.ends[1])
    if row.method == "simulated":
        axes.errorbar([row.estimate], [y - 0.15], xerr=style.errors([row]), color="black", linewidth=1)
    axes.annotate(style.shown(text), (reach, y), (4, 0), textcoords="offset points", va="center", fontsize=9)


def bars(groups: Bars, title: str, x: str, caption: str, scale: Scale = "share") -> tuple[Plot, style.Panel]:
    """Draw bars with their labels above them, which leaves the whole width to the bars."""
    size = _WIDTH, _FRAME + _LINE * sum(1.2 + len(group) for group in groups.values())
    key = N_("Black lines are 95% intervals, and grey ones the range by strategy.")
    figure, axes = style.new_plot(key, caption, size=size)
    if not style.has_given_axes():
        box, left, height = axes.get_position(), _LEFT / _WIDTH, figure.get_figheight()
        axes.set_position((left, box.y0 - 0.2 / height, box.x1 - left, box.height + 0.1 / height))
    y, place = 0.0, axes.get_yaxis_transform()
    for label, group in groups.items():
        axes.text(0.005, y + 0.1, style.shown(label), transform=place, va="center", fontsize=9.5)
        for line, (found, colour) in enumerate(group, 1):
            _draw_bar(axes, y + line, found, colour)
        y += 1.2 + len(group)
    style.label(axes, title, x, "")
    axes.grid(visible=False, axis="y")
    axes.spines["left"].set_visible(False)
    axes.set(yticks=[], ylim=(y - 0.4, -0.6))
    axes.xaxis.set_major_formatter(style.tick_text(scale))
    return figure, axes


def curves(
    points: Mapping[str, Sequence[AcrossPlayers]],
    formula: Sequence[float],
    *caption: str,
    joined: bool = True,
) -> tuple[Plot, style.Panel]:
    """Draw the shares unable and restricted at each named point, on one axis with the paper's formula."""
    key = N_(
        "An unable player has no legal play. A restricted one would have had one but for the card. "
        "Lines are 95% intervals, and bands the range by strategy."
    )
    figure, axes = style.new_plot(key, *caption, size=(_WIDTH, 3.9))
    axes.plot(formula, label=tr("The paper's formula"), **(style.EVEN if joined else style.EXACT))
    series, shifts = zip(*points.values(), strict=True), style.shifts(2, 0.2 if joined else 0.44)
    for figures, shift, (colour, marker), name in zip(series, shifts, MARKS, SHARES.values(), strict=False):
        for x, found in enumerate(figures):
            if found.ends:
                axes.plot([x + shift] * 2, found.ends, color=colour, alpha=0.25, lw=8, solid_capstyle="butt")
        if rows := style.placed((found.main for found in figures), shift):
            style.draw_points(axes, rows, name, (colour, marker))
        if joined:
            axes.plot(*style.estimates(rows), color=colour, linewidth=1)
    axes.set_ylim(0, 1.03)
    style.label_keys(axes, list(points))
    return figure, axes


def _position(tactic: str, found: Mapping[str, Any]) -> Diagram:
    rows, (move, *following), play = [], found["moves"], found["to_beat"] or {}
    if play:
        attached = filter(None, [play.get("reverse"), "PALETTE" if "palette" in play else None])
        rows.append(ShownCards(tr("Seat {seat} played", **play), [*play["cards"], *attached]))
    rows += [ShownCards(tr("Seat {seat} banned", **ban), [ban["card"]]) for ban in found["bans"]]
    rows.append(ShownCards(tr("Seat {seat} holds", **found), found["hand"]))
    demand, answer = tr(play.get("demand", "")), cards_text(move.get("cards", ())).plain
    story = tr(_STORIES[tactic], seat=found["seat"], demand=demand, play=answer)
    leads = (
        tr("Seat {seat} then leads {play}.", seat=lead["seat"], play=cards_text(lead["cards"]).plain)
        for lead in following
        if move["event"] == "yield" and lead["event"] == "play"
    )
    caption = paragraph(tr("Game {game}, turn {turn}, at level {level}.", **found), story, *leads)
    return Diagram(rows, caption, found["repeat"] + ("" if language() == "en" else f" --lang {language()}"))


def positions(result: PaperResult, *tactics: str) -> list[Diagram]:
    """Return the positions that the run found for these tactics."""
    found = result.parts["examples"].run["positions"]
    return [_position(tactic, found[tactic]) for tactic in tactics if tactic in found]
