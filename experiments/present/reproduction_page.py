"""What `reproduce` shows."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from experiments import worth
from experiments.present import (
    claim_sheets,
    comparison_page,
    conclusions,
    game_sheets,
    ladder,
    paper_sheets,
    readings,
    study_page,
)
from experiments.present.language import tr
from experiments.present.numbers import HOW_TO_READ, POINTS
from experiments.present.scores import Scores
from experiments.present.sheets import Document, Page, Sheet
from experiments.reproduction import Reproduction
from experiments.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SHEETS: dict[str, Callable[[Reproduction], Sheet]] = {
    "table-1": paper_sheets.table_1,
    "table-2": paper_sheets.table_2,
    "table-2-in-full": paper_sheets.table_2_in_full,
    "ban-formula": paper_sheets.ban_formula,
    "bans-in-full": paper_sheets.bans_in_full,
    "claims": lambda done: claim_sheets.sheet(done.claims),
    "readings": lambda done: readings.sheet(done.readings),
    "readings-differences": lambda done: readings.differences(done.readings),
    "bombs-dealt": game_sheets.bombs_dealt,
    "bombs-played": game_sheets.bombs_played,
    "opening-hands": game_sheets.opening_hands,
    "games": game_sheets.play,
    "matches": game_sheets.matches,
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
_WORTH = {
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
_METHOD = (paper_sheets.WHY_REBUILT, *study_page.METHOD, claim_sheets.RULE, comparison_page.WORTH_METHOD)


def _by_game(done: Reproduction) -> Iterator[tuple[str, Result]]:
    for game in done.games:
        for results in (done.deals, done.games, done.matches):
            yield f"{game}-{results[game].run['unit']}", results[game]


def _paper_plot(name: str, done: Reproduction) -> "Figure":
    from experiments.present import paper_plots

    draw: Callable[[Reproduction], Figure] = getattr(paper_plots, name.replace("-", "_"))
    return draw(done)


def _plots(done: Reproduction) -> dict[str, Callable[[], "Figure"]]:
    plots: dict[str, Callable[[], Figure]] = {name: partial(_paper_plot, name, done) for name in _PLOTS}
    plots["card-worth"] = partial(comparison_page.plot, done.evidence, list(worth.METRICS))
    plots["use-worth"] = partial(comparison_page.plot, done.evidence, ["use_worth"])
    if done.ladders:
        plots["ladder"] = partial(ladder.plot, done)
    for name, result in _by_game(done):
        metrics = [metric for metric in _MAIN[result.run["unit"]] if metric in result.run["metrics"]]
        plots[name] = partial(study_page.plot, result, metrics, 2)
    return plots


def page(result: Result) -> Page:
    done = Reproduction(result)
    sheets, evidence = {name: make(done) for name, make in _SHEETS.items()}, Scores(done.evidence)
    for name, metric in _WORTH.items():
        if lines := [line for line in evidence.lines if line.metric == metric and evidence.found(line)]:
            sheets[name] = comparison_page.variants_across(evidence, lines[0].about["title"], lines)
    if done.ladders:
        sheets["ladder"] = ladder.sheet(done)
    findings = [
        *claim_sheets.findings(done.claims),
        readings.finding(done.readings),
        *conclusions.worths(evidence),
    ]
    title, notes = (
        tr("The paper's tables and claims, bombs and play"),
        [tr(paper_sheets.WHY_REBUILT), tr(HOW_TO_READ), tr(POINTS)],
    )
    in_brief = sheets | {"table-2-in-full": paper_sheets.table_2_in_brief(done)}
    return Page(
        Document(title, notes, list(sheets.values()), findings),
        Document(title, notes, [in_brief[name] for name in _HEADLINES if name in sheets], findings),
        _plots(done),
        _METHOD,
        {**sheets, **dict(_by_game(done))},
    )
