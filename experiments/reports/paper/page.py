"""What `reproduce` shows. Each table, plot and section is drawn if the result has the study that it names."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from experiments.comparison import card_value
from experiments.core.estimates import Estimates
from experiments.render.document import Document, Page, Section, Table
from experiments.render.i18n import paragraph, tr
from experiments.render.numbers import HOW_TO_READ, POINTS, trained_notes
from experiments.reports.comparison import page as comparison_page
from experiments.reports.comparison.tables import differences
from experiments.reports.paper import claims, findings, tables, turn_findings, turn_tables
from experiments.reports.paper.result import MEANINGS, RANGE, Named, PaperResult
from experiments.reports.simulation import page as simulation_page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_ALWAYS, _TURNS, _RETRAINED = "paper", "turns", "retrained readings"
_TABLES: dict[str, tuple[str, Callable[[PaperResult], Table]]] = {
    "table-1": (_ALWAYS, tables.table_1),
    "table-2": (_ALWAYS, tables.table_2),
    "table-2-in-full": (_ALWAYS, tables.table_2_in_full),
    "ban-formula": (_ALWAYS, tables.ban_formula),
    "bans-in-full": (_ALWAYS, tables.bans_in_full),
    "verdicts": (_ALWAYS, claims.verdicts),
    "claims": (_ALWAYS, claims.table),
    "readings": (_ALWAYS, tables.readings),
    "readings-differences": (_ALWAYS, lambda result: differences(result.readings)),
    "bombs-dealt": (_ALWAYS, tables.bombs_dealt),
    "bombs-played": (_ALWAYS, tables.bombs_played),
    "opening-hands": (_ALWAYS, tables.opening_hands),
    "games": (_ALWAYS, tables.play),
    "matches": (_ALWAYS, tables.matches),
    "corrections": (_TURNS, claims.corrections),
    "table-2-corrected": (_TURNS, turn_tables.table_2_corrected),
    "reverse-risk": (_TURNS, turn_tables.chain),
    "reverse-by-hand-size": (_TURNS, turn_tables.by_hand_size),
    "turns-by-player": (_TURNS, turn_tables.turns_by_player),
    "ban-by-round": (_TURNS, turn_tables.ban_by_round),
    "compound": (_TURNS, turn_tables.compound),
    "choices": (_TURNS, turn_tables.effects),
    **{m.replace("_", "-"): (_ALWAYS, partial(tables.worth, m)) for m in (*card_value.METRICS, "use_worth")},
    "ladder": ("ladder", tables.ladder),
    "readings-survival": (_RETRAINED, tables.after_retraining),
    "readings-edges": (_RETRAINED, tables.edges),
    "readings-retrained": (_RETRAINED, tables.retrained_readings),
}
# The functions are named, since importing them loads matplotlib. The first plot leads the report.
_PLOTS = {
    "reverse-risk": (_TURNS, "turn_plots:chain"),
    "reverse-by-hand-size": (_TURNS, "turn_plots:by_hand_size"),
    "table-2": (_TURNS, "turn_plots:by_kind"),
    "table-2-in-full": (_ALWAYS, "plots:table_2_in_full"),
    "compound": (_TURNS, "turn_plots:compound"),
    "yields": (_TURNS, "turn_plots:yields"),
    "endgame": (_TURNS, "turn_plots:endgame"),
    "table-1": (_ALWAYS, "plots:table_1"),
    "ban-formula": (_TURNS, "turn_plots:ban_formula"),
    "bans-in-full": (_ALWAYS, "plots:bans_in_full"),
    "bombs": (_ALWAYS, "plots:bombs"),
    "readings": (_ALWAYS, "plots:readings"),
    "card-worth": (_ALWAYS, "plots:card_worth"),
    "use-worth": (_ALWAYS, "plots:use_worth"),
    "ladder": ("ladder", "plots:ladder"),
}
_SUMMARY = ((_TURNS, findings.in_play), (_ALWAYS, findings.deals_unchanged))
_SECTIONS: list[tuple[str, Callable[[PaperResult, Named], Section]]] = [
    (_ALWAYS, findings.printed_tables),
    (_TURNS, turn_findings.reverses),
    (_TURNS, turn_findings.kinds),
    (_TURNS, turn_findings.bans),
    (_TURNS, turn_findings.compound),
    (_TURNS, turn_findings.yields),
    (_TURNS, turn_findings.endgame),
    (_ALWAYS, claims.section),
    (_ALWAYS, findings.card_worth),
    ("bluffing", findings.bluffing),
    (_ALWAYS, findings.readings),
    (_RETRAINED, findings.retrained_readings),
    (_ALWAYS, findings.bombs),
]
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
    tables.WHY_REBUILT,
    *simulation_page.METHOD,
    HOW_TO_READ,
    MEANINGS,
    RANGE,
    turn_tables.BOTH_WAYS,
    claims.RULE,
    comparison_page.VALUE_METHOD,
)


def _draw(function: str, result: PaperResult) -> "Figure":
    draw: Callable[[PaperResult], Figure] = resolve_name(f"{__package__}.{function}")
    return draw(result)


def page(whole: Estimates) -> Page:
    result = PaperResult(whole)
    made = {name: make(result) for name, (study, make) in _TABLES.items() if result.has(study)}
    made = {name: table for name, table in made.items() if table.lines}
    plots = {
        name: partial(_draw, draw, result) for name, (study, draw) in _PLOTS.items() if result.has(study)
    }
    by_game = {f"{game}-{unit}": result.parts[f"{game} {unit}"] for game in result.games for unit in _MAIN}
    for name, part in by_game.items():
        metrics = [metric for metric in _MAIN[part.run["unit"]] if metric in part.run["metrics"]]
        plots[name] = partial(simulation_page.plot, part, metrics, 2)

    def named(*names: str) -> list[Table]:
        return [made[name] for name in names if name in made]

    sections = [make(result, named) for study, make in _SECTIONS if result.has(study)]
    placed = [table for section in sections for table in (*section.tables, *section.details)]
    document = Document(
        tr("UNO-Guandan: the paper's odds, checked by simulation"),
        [paragraph(findings.basis(result), POINTS, tables.WHY_REBUILT)],
        [table for table in made.values() if table not in placed],
        sections,
        summary=[point for study, find in _SUMMARY if result.has(study) for point in find(result)],
    )
    networks = [each for part in result.parts.values() for each in part.run.get("trained", ())]
    brief, method = (
        replace(document, sections=[], tables=sections[0].tables),
        [*_METHOD, *trained_notes(networks)],
    )
    return Page(document, brief, plots, method, {**made, **by_game}, lead=next(iter(plots)))
