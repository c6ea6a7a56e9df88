"""Lays out a result of `reproduce`. A section is shown if the result has the study that it rests on.

A sentence of this report states figures. Any word that judges them is chosen by a verdict or by an interval.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.paper.claims import FAILS, HOLDS, IN_PART, UNDECIDED, overall
from experiments.render.document import Document, Page
from experiments.render.i18n import paragraph, player_text, tr
from experiments.render.numbers import HOW_TO_READ, POINTS, trained_notes
from experiments.reports import simulation
from experiments.reports.comparison.page import VALUE_METHOD
from experiments.reports.paper import claims, games, printed, readings, restrictions, tactics
from experiments.reports.paper.result import MEANINGS, RANGE, AcrossPlayers, PaperResult, rounded

_SECTIONS = {
    printed.section: "paper",
    restrictions.reverses: "turns",
    restrictions.kinds: "turns",
    restrictions.bans: "turns",
    restrictions.compound: "turns",
    tactics.yields: "turns",
    tactics.endgame: "turns",
    claims.section: "paper",
    tactics.card_worth: "evidence",
    tactics.bluffing: "bluffing",
    readings.section: "readings",
    readings.retrained: "retrained readings",
    games.bombs: "deals",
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
_JUDGED = {
    HOLDS: N_("Right: {text}"),
    FAILS: N_("Wrong: {text}"),
    IN_PART: N_("Partly right: {text}"),
    UNDECIDED: N_("Not settled: {text}"),
}
_WHY_REBUILT = N_(
    "The paper's printed numbers are not available, so its tables are rebuilt from the method that it states."
)
_METHOD = (*simulation.METHOD, HOW_TO_READ, MEANINGS, RANGE, tactics.BOTH_WAYS, claims.RULE, VALUE_METHOD)


def _judged(result: PaperResult, text: str, *numbers: int) -> str:
    verdicts = [claims.verdict_of(result, number) for number in numbers]
    return tr(_JUDGED[IN_PART if IN_PART in verdicts else overall(verdicts, True)], text=text)


def _headlines(result: PaperResult) -> dict[str, AcrossPlayers]:
    gains = {"ban": tactics.LATE_BAN.figure(result), "answer": tactics.ANSWER.figure(result)}
    return (
        result.reverse_risks() | result.ban_risks() | gains | {"lock": result.turns("locked_of_restricted")}
    )


def _findings_of_play(result: PaperResult) -> Iterator[str]:
    figures = {name: figure.brief for name, figure in _headlines(result).items()}
    wording = N_(
        "by Table 2's method, {formula} of players cannot answer a single under a yellow reverse. In play it "
        "is {found}."
    )
    yield _judged(result, tr(wording, formula=rounded(result.table_2()), **figures), 4)
    yield tr(
        "Missed: hand size matters. With over 20 cards {many} cannot answer, and with five or fewer {few}. "
        "Of the answers lost to that reverse, {lock} are lost with yellow also banned.",
        **figures,
    )
    wording = N_(
        "by the ban formula, four rounds of a ban stop {formula} of players. In play they stop {restricted}, "
        "though {unable} are at some point unable to play."
    )
    yield _judged(result, tr(wording, formula=rounded(result.ban_formula()), **figures), 5)
    wording = N_(
        "function cards change the chance of winning. An endgame ban adds {ban}, and not having to give "
        "up the lead {answer}."
    )
    yield _judged(result, tr(wording, **figures), 8, 11)


def _basis(result: PaperResult) -> str:
    """Give the players, samples and intervals that the findings about play leave out."""
    if not (rows := [figure.main for figure in _headlines(result).values() if figure.main]):
        return ""
    return tr(
        "Figures of play are from {low:,} to {high:,} games by the planner, a scripted player, with 95% "
        "intervals within ±{reach:.1f} points. 'By strategy' adds these players: {others}.",
        others=map(player_text, result.players[1:]),
        low=min(row.n or 0 for row in rows),
        high=max(row.n or 0 for row in rows),
        reach=100 * max(max(row.estimate - (row.low or 0), (row.high or 1) - row.estimate) for row in rows),
    )


def page(estimates: Estimates) -> Page:
    result = PaperResult(estimates)
    sections = [make(result) for make, study in _SECTIONS.items() if result.has(study)]
    tables, summary = [*games.side_by_side(result), games.ladder(result)], []
    if result.has("turns"):
        drawn, summary = {"reverse-risk": restrictions.steps_plot}, list(_findings_of_play(result))
    else:  # These are otherwise in the sections on turns.
        drawn = {"table-2-in-full": printed.table_2_plot, "bans-in-full": printed.bans_plot}
        tables[:0] = (
            printed.table_2_in_full(result),
            printed.ban_formula(result),
            printed.bans_in_full(result),
        )
    drawn |= {"table-1": printed.table_1_plot} | (
        {"ladder": games.ladder_plot} if result.has("ladder") else {}
    )
    plots = {name: partial(draw, result) for name, draw in drawn.items()}
    parts = {f"{game}-{unit}": result.parts[f"{game} {unit}"] for game in result.games for unit in _MAIN}
    for name, part in parts.items():
        metrics = [metric for metric in _MAIN[part.run["unit"]] if metric in part.run["metrics"]]
        plots[name] = partial(simulation.plot, part, metrics, 2)
    wording = N_("deals hardly change, with {uno} natural bombs a hand against {plain} in Guandan.")
    summary.append(_judged(result, tr(wording, **games.natural_bombs(result)), 1))
    title = N_("UNO-Guandan: the paper's odds, checked by simulation")
    whole = Document(
        title, [paragraph(_basis(result), POINTS, _WHY_REBUILT)], tables, sections, summary=summary
    )
    brief = replace(whole, sections=[], tables=sections[0].tables)
    networks = trained_notes([each for part in result.parts.values() for each in part.run.get("trained", ())])
    method = [_WHY_REBUILT, *_METHOD, *networks]
    return Page(whole, brief, method, lead=next(iter(plots)), other_plots=plots, parts=parts)
