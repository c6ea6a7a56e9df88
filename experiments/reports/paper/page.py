"""What `reproduce` shows."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from experiments.comparison import card_value
from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.paper.experiment import Reproduction
from experiments.render.document import Document, Page, Section, Table
from experiments.render.i18n import paragraph, tr
from experiments.render.numbers import HOW_TO_READ, POINTS, trained_notes
from experiments.reports.comparison import page as comparison_page
from experiments.reports.comparison.result import ComparisonResult
from experiments.reports.comparison.tables import variants_across
from experiments.reports.paper import (
    across,
    claim_tables,
    findings,
    game_tables,
    ladder,
    paper_tables,
    readings,
    retraining,
    turn_tables,
)
from experiments.reports.simulation import page as simulation_page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_TABLES: dict[str, Callable[[Reproduction], Table]] = {
    "table-1": paper_tables.table_1,
    "table-2": paper_tables.table_2,
    "table-2-in-full": paper_tables.table_2_in_full,
    "ban-formula": paper_tables.ban_formula,
    "bans-in-full": paper_tables.bans_in_full,
    "verdicts": claim_tables.verdicts,
    "claims": claim_tables.table,
    "readings": lambda done: readings.table(done.readings),
    "readings-differences": lambda done: readings.differences(done.readings),
    "bombs-dealt": game_tables.bombs_dealt,
    "bombs-played": game_tables.bombs_played,
    "opening-hands": game_tables.opening_hands,
    "games": game_tables.play,
    "matches": game_tables.matches,
}
_TURN_TABLES: dict[str, Callable[[Reproduction], Table]] = {
    "corrections": claim_tables.corrections,
    "table-2-corrected": turn_tables.table_2_corrected,
    "reverse-risk": turn_tables.chain,
    "reverse-by-hand-size": turn_tables.by_hand_size,
    "turns-by-player": turn_tables.turns_by_player,
    "ban-by-round": turn_tables.ban_by_round,
    "compound": turn_tables.compound,
    "choices": turn_tables.effects,
}
# Each plot's module and function. They are named, since importing them loads matplotlib.
_PLOTS = {
    "table-1": "plots:table_1",
    "table-2": "plots:table_2_in_full",
    "ban-formula": "turn_plots:ban_formula",
    "bans-in-full": "plots:bans_in_full",
    "bombs": "plots:bombs",
}
_TURN_PLOTS = {
    "reverse-risk": "turn_plots:chain",
    "reverse-by-hand-size": "turn_plots:by_hand_size",
    "table-2": "turn_plots:by_kind",
    "table-2-in-full": "plots:table_2_in_full",
    "compound": "turn_plots:compound",
    "yields": "turn_plots:yields",
    "endgame": "turn_plots:endgame",
}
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
_METHOD = (
    paper_tables.WHY_REBUILT,
    *simulation_page.METHOD,
    HOW_TO_READ,
    across.MEANINGS,
    across.RANGE,
    turn_tables.BOTH_WAYS,
    claim_tables.RULE,
    comparison_page.VALUE_METHOD,
)


def _by_game(done: Reproduction) -> Iterator[tuple[str, Estimates]]:
    for game in done.games:
        for results in (done.deals, done.games, done.matches):
            yield f"{game}-{results[game].run['unit']}", results[game]


def _draw(function: str, done: Reproduction) -> "Figure":
    draw: Callable[[Reproduction], Figure] = resolve_name(f"{__package__}.{function}")
    return draw(done)


def _plots(done: Reproduction) -> dict[str, Callable[[], "Figure"]]:
    named = _TURN_PLOTS | _PLOTS | _TURN_PLOTS if done.has_turns else _PLOTS
    plots: dict[str, Callable[[], Figure]] = {
        name: partial(_draw, each, done) for name, each in named.items()
    }
    plots["readings"] = partial(readings.plot, done.readings)
    plots["card-worth"] = partial(comparison_page.plot, done.evidence, list(card_value.METRICS))
    plots["use-worth"] = partial(comparison_page.plot, done.evidence, ["use_worth"])
    if done.ladders:
        plots["ladder"] = partial(ladder.plot, done)
    for name, result in _by_game(done):
        metrics = [metric for metric in _MAIN[result.run["unit"]] if metric in result.run["metrics"]]
        plots[name] = partial(simulation_page.plot, result, metrics, 2)
    return plots


def _tables(done: Reproduction) -> dict[str, Table]:
    makers = _TABLES | _TURN_TABLES if done.has_turns else _TABLES
    tables, evidence = {name: make(done) for name, make in makers.items()}, ComparisonResult.of(done.evidence)
    for name, metric in _VALUE_TABLES.items():
        if lines := [line for line in evidence.lines if line.metric == metric and evidence.figures(line)]:
            tables[name] = variants_across(evidence, lines[0].about["title"], lines)
    if done.ladders:
        tables["ladder"] = ladder.table(done)
    if retrained := done.parts.get("retrained readings"):
        tables["readings-survival"] = retraining.survival_table(done, retrained)
        tables["readings-edges"] = retraining.edges(done.parts["shipped readings"], retrained)
        tables["readings-retrained"] = readings.table(
            retrained, N_("Headline results under each reading, after retraining")
        )
    return tables


def _sections(done: Reproduction, tables: Mapping[str, Table]) -> Iterator[Section]:
    def named(*names: str) -> list[Table]:
        return [tables[name] for name in names if name in tables]

    yield Section(tr("The paper's two tables"), tables=named("table-1", "table-2"))
    if done.has_turns:
        yield from findings.sections(done, tables)
    else:
        yield Section(
            tr("When can a reverse not be answered?"),
            plots=["ban-formula", "bans-in-full"],
            details=named("table-2-in-full", "ban-formula", "bans-in-full"),
        )
    yield claim_tables.section(done, named("verdicts", "corrections"), named("claims"))
    yield findings.card_worth(done, named(*_VALUE_TABLES))
    if bluffing := done.parts.get("bluffing"):
        yield retraining.bluffing_section(done, bluffing)
    yield readings.section(done.readings, named("readings", "readings-differences"))
    if retrained := done.parts.get("retrained readings"):
        yield retraining.readings_section(
            done, retrained, named("readings-survival", "readings-edges", "readings-retrained")
        )
    yield Section(
        tr("How many bombs are there?"),
        answer=tr(
            "A hand holds {uno} natural bombs, against {plain} in Guandan.", **findings.natural_bombs(done)
        ),
        plots=["bombs"],
        details=named("bombs-dealt", "bombs-played"),
    )


def page(result: Estimates) -> Page:
    done = Reproduction(result)
    tables = _tables(done)
    sections = list(_sections(done, tables))
    placed = [table for section in sections for table in (*section.tables, *section.details)]
    networks = [each for part in done.parts.values() for each in part.run.get("trained", ())]
    notes = [paragraph(findings.summary_basis(done), POINTS, paper_tables.WHY_REBUILT)]
    whole = Document(
        tr("UNO-Guandan: the paper's odds, checked by simulation"),
        notes,
        [table for table in tables.values() if table not in placed],
        sections,
        summary=findings.summary(done),
    )
    return Page(
        whole,
        replace(whole, sections=[], tables=sections[0].tables),
        _plots(done),
        [*_METHOD, *trained_notes(networks)],
        {**tables, **dict(_by_game(done))},
        lead="reverse-risk" if done.has_turns else "table-2",
    )
