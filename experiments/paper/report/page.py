"""What `reproduce` shows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from experiments.comparison import card_value, conclusions
from experiments.comparison import page as comparison_page
from experiments.comparison.lookup import Scores
from experiments.core.estimates import Estimates
from experiments.paper.experiment import Reproduction
from experiments.paper.report import claim_tables, game_tables, ladder, paper_tables, readings
from experiments.render.document import Document, Page, Table
from experiments.render.i18n import tr, translate
from experiments.render.numbers import HOW_TO_READ, POINTS
from experiments.simulation import page as simulation_page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TABLES: dict[str, Callable[[Reproduction], Table]] = {
    "table-1": paper_tables.table_1,
    "table-2": paper_tables.table_2,
    "table-2-in-full": paper_tables.table_2_in_full,
    "ban-formula": paper_tables.ban_formula,
    "bans-in-full": paper_tables.bans_in_full,
    "claims": lambda done: claim_tables.table(done.claims),
    "readings": lambda done: readings.table(done.readings),
    "readings-differences": lambda done: readings.differences(done.readings),
    "bombs-dealt": game_tables.bombs_dealt,
    "bombs-played": game_tables.bombs_played,
    "opening-hands": game_tables.opening_hands,
    "games": game_tables.play,
    "matches": game_tables.matches,
}
_HEADLINES = (
    "table-1",
    "table-2",
    "table-2-in-full",
    "ban-formula",
    "bombs-dealt",
    "bombs-played",
    "games",
    "ladder",
)
# Each is also the name of the function of `paper_plots` that draws it.
_PLOTS = ("table-1", "table-2", "ban-formula", "bans-in-full", "bombs")
_VALUE_TABLES = {
    "card-worth": "card_worth",
    "card-worth-over-green-ban": "card_worth_over_green_ban",
    "use-worth": "use_worth",
}
# Each game's main distributions: those of these that it has.
_MAIN = {
    "deals": (
        *("natural_bombs", "longest_with_wilds", "table_bombs", "twos", "pairs"),
        *("longest_straight_with_wilds", "bombs", "can_form_with_wilds"),
    ),
    "games": ("turns", "plays_by_kind", "finish", "seat_win_rate", "payment", "bombs_played", "yields"),
    "matches": ("match_length", "tribute", "match_total", "seat_match_win_rate"),
}
_METHOD = (paper_tables.WHY_REBUILT, *simulation_page.METHOD, claim_tables.RULE, comparison_page.VALUE_METHOD)


def _by_game(done: Reproduction) -> Iterator[tuple[str, Estimates]]:
    for game in done.games:
        for results in (done.deals, done.games, done.matches):
            yield f"{game}-{results[game].run['unit']}", results[game]


def _paper_plot(name: str, done: Reproduction) -> "Figure":
    from experiments.paper.report import plots as paper_plots

    draw: Callable[[Reproduction], Figure] = getattr(paper_plots, name.replace("-", "_"))
    return draw(done)


def _plots(done: Reproduction) -> dict[str, Callable[[], "Figure"]]:
    plots: dict[str, Callable[[], Figure]] = {name: partial(_paper_plot, name, done) for name in _PLOTS}
    plots["card-worth"] = partial(comparison_page.plot, done.evidence, list(card_value.METRICS))
    plots["use-worth"] = partial(comparison_page.plot, done.evidence, ["use_worth"])
    if done.ladders:
        plots["ladder"] = partial(ladder.plot, done)
    for name, result in _by_game(done):
        metrics = [metric for metric in _MAIN[result.run["unit"]] if metric in result.run["metrics"]]
        plots[name] = partial(simulation_page.plot, result, metrics, 2)
    return plots


def page(result: Estimates) -> Page:
    done = Reproduction(result)
    tables, evidence = {name: make(done) for name, make in _TABLES.items()}, Scores(done.evidence)
    for name, metric in _VALUE_TABLES.items():
        if lines := [line for line in evidence.lines if line.metric == metric and evidence.found(line)]:
            tables[name] = comparison_page.variants_across(evidence, lines[0].about["title"], lines)
    if done.ladders:
        tables["ladder"] = ladder.table(done)
    findings = [
        *claim_tables.findings(done.claims),
        readings.finding(done.readings),
        *conclusions.card_values(evidence),
    ]
    title, notes = (
        tr("The paper's tables and claims, bombs and play"),
        [translate(paper_tables.WHY_REBUILT), translate(HOW_TO_READ), translate(POINTS)],
    )
    in_brief = tables | {"table-2-in-full": paper_tables.table_2_in_brief(done)}
    return Page(
        Document(title, notes, list(tables.values()), findings),
        Document(title, notes, [in_brief[name] for name in _HEADLINES if name in tables], findings),
        _plots(done),
        _METHOD,
        {**tables, **dict(_by_game(done))},
        one_screen=False,
    )
