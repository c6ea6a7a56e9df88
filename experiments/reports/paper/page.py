"""Lays out a result of `reproduce`. A section is shown if the result has the study that it rests on.

A sentence of this report states figures. Any word that judges them is chosen by a verdict or by an interval.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.core.networks import reach_of
from experiments.paper.claims import FAILS, HOLDS, IN_PART, UNDECIDED, overall
from experiments.paper.formulas import paper_figures
from experiments.render.document import Document, Page, Plot, ReportTable
from experiments.render.i18n import player_text, tr
from experiments.render.markup import latex, markdown
from experiments.reports import simulation
from experiments.reports.paper import bombs, claims, drawing, games, printed, tactics
from experiments.reports.paper.result import WHY_REBUILT, PaperResult, table_2

# Each section, and the start of the name of a part that it needs.
_SECTIONS = {
    printed.tables: "paper",
    printed.ban_formula: "paper",
    bombs.section: "paper",
    claims.section: "paper",
    tactics.reverses: "turns",
    tactics.worth: "turns",
    games.comparison: "comparison",
    games.readings: "readings",
    games.players: "turns",
}
_JUDGED = {
    HOLDS: N_("Right: {text}"),
    FAILS: N_("Wrong: {text}"),
    IN_PART: N_("Partly right: {text}"),
    UNDECIDED: N_("Not settled: {text}"),
}
_TERMS = N_(
    "The paper adds twelve UNO cards, its function cards, to Guandan. A reverse makes the next play include "
    "its colour, and a ban forbids a colour for a while. A natural bomb is four or more cards of one rank, "
    "with no wild."
)
_SIGNS = N_("Simulated figures carry 95% intervals; '< x' is the upper bound of an event never seen.")
_METHOD = (WHY_REBUILT, *simulation.METHOD, _SIGNS, tactics.BOTH_WAYS, claims.RULE)


class Finding(NamedTuple):
    claim: int
    parts: Sequence[str]  # of that claim, by which it is judged. The text quotes the first.
    table: str  # that has its figures
    text: str


_FINDINGS = (
    Finding(
        4,
        ["single/yellow/unable"],
        "table-2-in-play",
        N_("Table 2 says that {paper} cannot beat a single under a yellow reverse. In play it is {found}."),
    ),
    Finding(
        5,
        ["yellow/stopped_by_the_ban", "yellow/unable"],
        "ban-formula",
        N_(
            "the formula says that four rounds of a yellow ban stop {paper} of players. "
            "In play it is {found}."
        ),
    ),
    Finding(
        1,
        ["natural_bombs"],
        "bombs-dealt",
        N_(
            "the paper says that its UNO cards leave the odds of a deal alone. A hand holds {found} "
            "natural bombs with them, and {paper} without."
        ),
    ),
    Finding(
        8,
        ["ban"],
        "choices",
        N_(
            "the paper says that they control the endgame. Banning an opponent who is nearly out changes the "
            "chance of winning by {found}."
        ),
    ),
)


def exact_tables() -> list[ReportTable]:
    """Return what a terminal can show before anything is compiled or played."""
    return [printed.in_brief(paper_figures()), bombs.in_brief()]


def _plot(result: PaperResult) -> Plot:
    said, found = N_("{figure} says the paper"), N_("{figure} in play")
    reverse = {said: table_2(result.paper), found: result.figure("in_play_unable")}
    ban = {said: result.ban_formula(), found: result.figure("player_restricted/4/yellow")}
    groups = {
        N_("Cannot answer a single under a yellow reverse"): reverse,
        N_("Stopped by a yellow ban in four rounds"): ban,
    }
    title = N_("The paper's two risks, beside simulated play")
    return drawing.bars(result, title, N_("Share of players"), groups)


def page(estimates: Estimates) -> Page:
    result, summary, played = PaperResult(estimates), {}, []
    for claim, keys, table, wording in _FINDINGS:
        parts = claims.parts_of_claim(result, claim)
        if first := parts.get(keys[0]):
            verdict = overall([parts[key].verdict for key in keys], is_divisible=True)
            text = result.say(wording, found=first.found, paper=first.reference)
            summary[table] = tr(_JUDGED[verdict], text=text)
            played += [first.found] if first.found.n else []
    basis = played and tr(
        "Simulated in {low:,} to {high:,} games of {player} computer players; "
        "95% intervals within ±{reach:.1f} points.",
        player=player_text(result.main),
        low=min(row.n or 0 for row in played),
        high=max(row.n or 0 for row in played),
        reach=100 * max(map(reach_of, played)),
    )
    sections = [
        make(result) for make, part in _SECTIONS.items() if any(n.startswith(part) for n in result.parts)
    ]
    title, findings = N_("What the UNO-Guandan paper got right and wrong"), list(summary.values())
    steps = {tr("To try longer bans"): 'cardlab compare uno-guandan "uno-guandan ban_turns=16"'}
    notes, links = [_TERMS, basis or ""], list(summary)
    whole = Document(title, notes, [], sections, summary=findings, links=links, next_steps=steps)
    brief = Document(title, [basis or ""], exact_tables(), summary=findings)
    files = {"report.md": markdown(whole), "report.tex": latex(whole)}
    plots = {"findings": partial(_plot, result)} if played else {}
    return Page(whole, brief, _METHOD, lead=next(iter(plots), None), other_plots=plots, files=files)
