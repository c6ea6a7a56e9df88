"""Lays out a result of `reproduce`. A section is shown if the result has the study that it rests on.

A sentence of this report states figures. Any word that judges them is chosen by a verdict or by an interval.
"""

from collections.abc import Sequence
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
from experiments.reports.paper.result import MEANINGS, RANGE, PaperResult, fields_of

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
    readings.by_skill: "bluffing",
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
# The findings about play, by the claims that each bears on.
_FINDINGS = {
    (4,): N_(
        "by Table 2's method, {table_2:value} of players cannot answer a single under a yellow reverse. In "
        "play it is {in_play_unable:brief}."
    ),
    (): N_(
        "Missed: hand size matters. With over 20 cards {in_play_unable/21+:brief} cannot answer, and with "
        "five or fewer {in_play_unable/1-5:brief}. Of the answers lost to that reverse, "
        "{locked_of_restricted:brief} are lost with yellow also banned."
    ),
    (5,): N_(
        "by the ban formula, four rounds of a ban stop {formula:value} of players. In play they stop "
        "{player_restricted/4/yellow:brief}, though {player_unable/4/yellow:brief} are at some point unable "
        "to play."
    ),
    (8, 11): N_(
        "function cards change the chance of winning. An endgame ban adds {endgame_ban_gain:brief}, and not "
        "having to give up the lead {answer_gain:brief}."
    ),
}
_WHY_REBUILT = N_(
    "The paper's printed numbers are not available, so its tables are rebuilt from the method that it states."
)
_METHOD = (*simulation.METHOD, HOW_TO_READ, MEANINGS, RANGE, tactics.BOTH_WAYS, claims.RULE, VALUE_METHOD)


def _judged(result: PaperResult, text: str, numbers: Sequence[int]) -> str:
    verdicts = [claims.verdict_of(result, number) for number in numbers]
    return (
        tr(_JUDGED[IN_PART if IN_PART in verdicts else overall(verdicts, True)], text=text)
        if verdicts
        else text
    )


def _basis(result: PaperResult) -> str:
    """Give the players, samples and intervals that the findings about play leave out."""
    names = (name for text in _FINDINGS.values() for name in fields_of(text))
    if not (rows := [row for name in names if (row := result.figure(name).main)]):
        return ""
    return tr(
        "Figures of play are from {low:,} to {high:,} games by {player} players, with 95% "
        "intervals within ±{reach:.1f} points. 'By strategy' adds these players: {others}.",
        player=player_text(result.main),
        others=map(player_text, result.players[1:]),
        low=min(row.n or 0 for row in rows),
        high=max(row.n or 0 for row in rows),
        reach=100 * max(max(row.estimate - (row.low or 0), (row.high or 1) - row.estimate) for row in rows),
    )


def page(estimates: Estimates) -> Page:
    result = PaperResult(estimates)
    sections = [make(result) for make, study in _SECTIONS.items() if result.has(study)]
    tables, summary = [*games.side_by_side(result), games.ratings(result), games.ladder(result)], []
    if result.has("turns"):
        drawn = {"reverse-risk": restrictions.steps_plot}
        texts = result.points(*_FINDINGS.values(), table_2=result.table_2(), formula=result.ban_formula())
        summary = [_judged(result, text, numbers) for text, numbers in zip(texts, _FINDINGS, strict=True)]
    else:  # These are otherwise in the sections on turns.
        drawn = {"table-2-in-full": printed.table_2_plot, "bans-in-full": printed.bans_plot}
        tables += printed.table_2_in_full(result), printed.ban_formula(result), printed.bans_in_full(result)
    drawn["table-1"] = printed.table_1_plot
    if result.has("ladder"):
        drawn |= games.ladder_plots(result)
    plots = {name: partial(draw, result) for name, draw in drawn.items()}
    parts = {f"{game}-{unit}": result.parts[f"{game} {unit}"] for game in result.games for unit in _MAIN}
    for name, part in parts.items():
        metrics = [metric for metric in _MAIN[part.run["unit"]] if metric in part.run["metrics"]]
        plots[name] = partial(simulation.plot, part, metrics, 2)
    wording = N_("deals hardly change, with {uno} natural bombs a hand against {plain} in Guandan.")
    summary.append(_judged(result, tr(wording, **games.natural_bombs(result)), [1]))
    title = N_("UNO-Guandan: the paper's odds, checked by simulation")
    notes = [paragraph(_basis(result), POINTS, _WHY_REBUILT)]
    whole = Document(title, notes, tables, sections, summary=summary)
    brief = replace(whole, sections=[], tables=sections[0].tables)
    networks = trained_notes([each for part in result.parts.values() for each in part.run.get("trained", ())])
    method = [_WHY_REBUILT, *_METHOD, *networks]
    return Page(whole, brief, method, lead=next(iter(plots)), other_plots=plots, parts=parts)
