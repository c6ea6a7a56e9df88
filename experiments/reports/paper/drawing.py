"""What the report draws: bars that need no key and fit a phone, and positions from real games."""

from collections.abc import Mapping
from itertools import chain
from typing import Any

from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render import style
from experiments.render.cards import cards_text
from experiments.render.document import Diagram, Plot, ShownCards
from experiments.render.i18n import language, paragraph, tr
from experiments.reports.paper.result import PaperResult, rounded

WIDTH = 5.0  # inches
_LEFT = 0.2  # inches
_LINE, _FRAME = 0.25, 1.2  # inches: for a bar or its label, and for the title and the axis
_GREY = "#B5B5B5"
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
}


def bars(
    result: PaperResult, title: str, x: str, groups: Mapping[str, Mapping[str, ResultRow | None]]
) -> Plot:
    """Draw each group's bars under its label, and write each one's figure beside it. A formula's is grey."""
    rows = [row for row in chain(*(group.values() for group in groups.values())) if row]
    size = WIDTH, _FRAME + _LINE * (len(groups) + len(rows))
    figure, axes = style.new_plot(result.samples(*rows), style.INTERVALS, size=size)
    if not style.has_given_axes():
        box, left = axes.get_position(), _LEFT / WIDTH
        axes.set_position((left, box.y0, box.x1 - left, box.height))
    y = 0.0
    for label, group in groups.items():
        axes.text(0.005, y, style.shown(label), transform=axes.get_yaxis_transform(), va="center", size=10)
        for name, row in group.items():
            if row:
                y, colour = y + 1, style.BLUE if row.trials else _GREY
                axes.barh(
                    y, row.estimate, 0.8, color=colour, xerr=style.errors([row]) if row.trials else None
                )
                text = style.shown(tr(name, figure=rounded(row)) if name else rounded(row))
                end = max(row.high or row.estimate, 0), y
                axes.annotate(text, end, (4, 0), textcoords="offset points", va="center", size=10)
        y += 1.2
    style.label(axes, title, x, "")
    axes.grid(visible=False, axis="y")
    axes.spines["left"].set_visible(False)
    low, high = axes.get_xlim()
    axes.set(yticks=[], ylim=(y - 0.5, -0.6), xlim=(low, high + 0.35 * (high - low)))
    if rows[0].scale == "share":
        axes.set(xticks=[0, 0.25, 0.5, 0.75, 1])
    axes.xaxis.set_major_formatter(style.tick_text(rows[0].scale))
    return figure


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
    flags = " --format full" + ("" if language() == "en" else f" --lang {language()}")
    return Diagram(rows, caption, found["repeat"] + flags)


def positions(result: PaperResult, *tactics: str) -> list[Diagram]:
    """Return the positions that the run found for these tactics."""
    found = result.parts["examples"].run["positions"]
    return [_position(tactic, found[tactic]) for tactic in tactics if tactic in found]
