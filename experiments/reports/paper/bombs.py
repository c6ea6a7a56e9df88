"""How often bombs are dealt and played, without the UNO cards and with them."""

from collections.abc import Iterator, Mapping
from functools import partial

from experiments.core.estimates import Estimates, Method, computed
from experiments.core.marks import N_
from experiments.paper.formulas import GAMES
from experiments.render import style
from experiments.render.document import Cell, Heading, Plot, ReportTable, Section
from experiments.render.i18n import term, tr
from experiments.render.numbers import count_text
from experiments.reports.paper.drawing import WIDTH
from experiments.reports.paper.result import PaperResult
from variants import load

_NAMES = dict(zip(GAMES, (N_("Guandan"), N_("With UNO cards")), strict=True))
_DEALT = {
    "natural_bombs": N_("Natural bombs a hand"),
    "natural_bombs_by_size": N_("Natural bombs a hand, of {key}"),
    "rank_bombs_with_wilds": N_("Bombs a hand, with wilds"),
    "bomb_of_size": N_("Can form a bomb of {key}"),
    "straight_flush_natural": N_("Natural straight flush"),
    "straight_flush_with_wilds": N_("Straight flush, with wilds"),
    "four_jokers": N_("Four jokers"),
}
_PLAYED = {"bombs_played": N_("All bombs"), "bombs_played_by_size": N_("{key}")}
_BRIEF = {"straight_flush_with_wilds": N_("Straight flush"), "four_jokers": N_("Four jokers")}
COLUMNS = [Heading(game, name) for game, name in _NAMES.items()]
_MOST_PLOTTED = 4  # bombs in a hand


def _key_text(key: str | None) -> str | None:
    return key and (count_text(int(key), "cards") if key.isdigit() else term(key))


def in_brief() -> ReportTable:
    """Return the main exact odds, for a terminal. Nothing is simulated or compiled."""
    figures = {(metric, None): title for metric, title in _BRIEF.items()}
    shown = {("bomb_of_size", key): str(_key_text(key)) for key in "45678"} | figures
    lines: list[list[Cell]] = []
    for game, name in _NAMES.items():
        exact = load(game).odds.exact
        lines.append([name, *(computed(game, m, key, exact(m)[key], "exact", "share") for m, key in shown)])
    title = N_("The exact chance that a dealt hand can form each bomb, with wilds")
    return ReportTable(title, ["Game", *shown.values()], lines)


def _lines(
    parts: Mapping[str, Estimates], metrics: Mapping[str, str], method: Method
) -> Iterator[list[Cell]]:
    """A distribution gives its mean, and any other metric every key."""
    for metric, wording in metrics.items():
        keys = [row.key for row in parts[GAMES[0]].rows_of(metric, method)]
        for key in [None] if None in keys else keys:
            figures = (parts[game].find(metric, key, method) for game in GAMES)
            yield [tr(wording, key=_key_text(key)), *figures]


def _plot(result: PaperResult) -> Plot:
    figure, axes = style.new_plot("The chances are exact. A natural bomb uses no wild.", size=(WIDTH, 3.2))
    counts = [str(count) for count in range(_MOST_PLOTTED + 1)]
    for (game, name), shift, colour in zip(_NAMES.items(), (-0.2, 0.2), (style.SKY, style.BLUE), strict=True):
        rows = style.placed((result.deals[game].find("natural_bombs", key, "exact") for key in counts), shift)
        bars = axes.bar(*style.estimates(rows), 0.4, color=colour, label=tr(name))
        axes.bar_label(bars, fmt="{:.0%}", size=8)
    style.label_keys(axes, counts)
    style.label(axes, _means(result), "Natural bombs in a dealt hand", "Share of hands")
    axes.margins(y=0.1)
    axes.legend(frameon=False, fontsize=9)
    return figure


def _means(result: PaperResult) -> str:
    plain, uno = (result.deals[game].find("natural_bombs", None, "exact") for game in GAMES)
    return result.say(
        "A hand holds {uno} natural bombs with the UNO cards, and {plain} without.", uno=uno, plain=plain
    )


def section(result: PaperResult) -> Section:
    columns: list[Heading | str] = ["Figure", *COLUMNS]
    terms = N_("A bomb here is four or more cards of one rank. A natural one uses no wild.")
    exact, simulated = _lines(result.deals, _DEALT, "exact"), _lines(result.deals, _DEALT, "simulated")
    tables = [
        result.tabulate("Bombs dealt, exactly", columns, exact, terms, file="bombs-dealt"),
        result.tabulate("Bombs played a game", columns, _lines(result.games, _PLAYED, "simulated")),
    ]
    details = [result.tabulate("Bombs dealt, by simulation", columns, simulated)]
    plots = {"bombs": partial(_plot, result)}
    return Section("Bomb frequencies", [], _means(result), plots=plots, tables=tables, details=details)
