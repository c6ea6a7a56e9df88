"""A result of `compare` or `sweep`: its tables, and which plots it gets."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from experiments.comparison.card_value import FEWEST_GAMES
from experiments.comparison.distributions import DISTRIBUTIONS
from experiments.comparison.scorecard import FAIRNESS, GROUPS, MATCHES, PACE, SKILL, SWING
from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.render.document import (
    MOST_FINDINGS,
    Document,
    Page,
    Section,
    Table,
)
from experiments.render.i18n import (
    listing,
    paragraph,
    player_text,
    tr,
    translate,
    variant_text,
)
from experiments.render.numbers import HOW_TO_READ, POINTS
from experiments.reports.comparison import findings, tables
from experiments.reports.comparison.result import ComparisonResult, Line
from experiments.reports.comparison.survival import survival
from experiments.reports.simulation import page as simulation_page
from experiments.reports.simulation.findings import understated_notes
from sim.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

VALUE_METHOD = N_(
    "A card's worth is its slope in a regression of winning on the hand that a seat was dealt, with errors "
    "clustered by deal. A bomb's slope is an association, since hands with more bombs differ in other "
    "ways too. What using a card is worth is another question: it is the edge over the same "
    "player with that use forbidden."
)
_METHOD = (
    *simulation_page.METHOD,
    N_(
        "Variants with the same deck play the same deals, and their differences are paired by deal. An "
        "interval of a difference is for that one difference; only the verdicts are corrected."
    ),
    N_(
        "For the share that the deal explains, each deal is replayed four times with some turns played at "
        "random. The share is Fleiss's kappa of the winners, which is free of the replays' own sampling "
        "noise."
    ),
    VALUE_METHOD,
)
_MOST_COLUMNS = 5
DIFFERENCES = "differences"  # the name of their table, and of their plot
# Each group's question, and the plot that leads its section.
_QUESTIONS = {
    FAIRNESS: (N_("Is it fair?"), "leader_advantage"),
    SKILL: (N_("Does skill count?"), "skill_edge"),
    PACE: (N_("How long is a game, and how much choice is there?"), "turns_distribution"),
    SWING: (N_("How much does a game swing?"), "one_sided_rate"),
    MATCHES: (N_("How does a whole match go?"), "snowball"),
}


def plot(estimates: Estimates, metrics: list[str]) -> "Figure":
    from experiments.reports.comparison import overview, plots

    result = ComparisonResult.of(estimates)
    if not any(result.figures(line) for line in result.lines if line.metric in metrics):
        if kept := [m for m in metrics if m in DISTRIBUTIONS and result.distributions(m, result.quoted)]:
            return overview.plot_overlay(result, kept[0])
        if metrics == [DIFFERENCES]:
            if not result.compared:
                raise InputError("This result has no differences to plot.")
            return overview.plot_differences(result)
    return plots.plot_measures(result, metrics)


def _title(result: ComparisonResult) -> str:
    if swept := result.run["swept"]:
        return tr(
            "{variant}, by {options}",
            variant=variant_text(swept),
            options=listing(result.run["vary"]),
        )
    if result.others:
        others = listing(map(variant_text, result.others))
        return tr("{ours}, set against {theirs}", ours=others, theirs=variant_text(result.first))
    return tr("Scorecard of {names}", names=listing(map(variant_text, result.variants)))


def _notes(result: ComparisonResult) -> list[str]:
    notes = [*findings.match_note(result.run), paragraph(HOW_TO_READ, POINTS)]
    if result.run["vary"]:
        sample = listing([player_text(result.quoted), result.sample_text])
        notes.append(tr("The findings are from {sample}; some measures use fewer.", sample=sample))
    if result.run["metrics"].get("card_worth", {}).get("keys") and not result.rows_of("card_worth"):
        notes.append(tr("What a card is worth needs at least {count} games.", count=FEWEST_GAMES))
    if "precision" in result.run:
        precision = f"{100 * result.run['precision']:g}%"
        notes.append(
            tr(
                "It took {count:,} games to give the first leader's win rate within ±{precision}.",
                count=result.run["count"],
                precision=precision,
            )
        )
    return notes


def _groups(result: ComparisonResult) -> dict[str, list[Line]]:
    """Return the scorecard's lines by group, and then each other metric that has any figure on its own."""
    groups: dict[str, list[Line]] = {}
    for line in result.lines:
        if line.about["group"] in GROUPS:
            groups.setdefault(line.about["group"], []).append(line)
        elif result.figures(line):
            groups.setdefault(line.about["title"], []).append(line)
    return groups


def _section(
    result: ComparisonResult, title: str, lines: Sequence[Line], table: Table, plotted: Sequence[str]
) -> Section:
    metrics = list(dict.fromkeys(line.metric for line in lines if line.metric in plotted))
    if title not in _QUESTIONS:
        points = list(findings.value_points(result, lines[0].metric))
        return Section(translate(title), points, plots=metrics, details=[table])
    question, lead = _QUESTIONS[title]
    if lead in plotted:
        metrics = list(dict.fromkeys([lead, *metrics]))
    answer = "" if result.run["vary"] else findings.answer(result, title)
    return Section(
        translate(question), findings.points(result, lines), answer, plots=metrics, details=[table]
    )


def _lead(result: ComparisonResult, plotted: Sequence[str]) -> str | None:
    if DIFFERENCES in plotted:
        return DIFFERENCES
    return next(iter([*(line.metric for line in findings.foremost(result)), *plotted]), None)


def page(estimates: Estimates) -> Page:
    result = ComparisonResult.of(estimates)
    is_sweep = bool(result.run["vary"])
    kept = [metric for metric in DISTRIBUTIONS if result.distributions(metric, result.quoted)]
    plotted = [*dict.fromkeys(line.metric for line in result.lines if result.figures(line)), *kept]
    layout = (
        tables.variants_down if is_sweep or len(result.variants) > _MOST_COLUMNS else tables.variants_across
    )
    made, sections = {}, []
    if is_sweep and findings.foremost(result):
        best = made["best-settings"] = tables.best_settings_table(result)
        sections.append(Section(tr("Which setting is best?"), tables=[best]))
    for title, lines in _groups(result).items():
        table = made[re.sub(r"\W+", "-", title.lower())] = layout(result, title, lines)
        sections.append(_section(result, title, lines, table, plotted))
    if kept:
        made["quantiles"] = tables.quantiles(result, kept)
        unplaced = [metric for metric in kept if not any(metric in each.plots for each in sections)]
        sections.append(Section(tr("How much do games vary?"), plots=unplaced, details=[made["quantiles"]]))
    if result.compared:
        made[DIFFERENCES] = tables.differences(result)
        sections.append(Section(tr("Which differences are real?"), details=[made[DIFFERENCES]]))
        plotted += [] if is_sweep else [DIFFERENCES]
    notes, summary = [*_notes(result), *understated_notes(result)], findings.summary(result)
    if "training_games" in result.run and result.compared:
        found = survival(result)
        sections.insert(0, found.section)
        summary = [*found.summary, *summary][:MOST_FINDINGS]
        made = {"survival": found.table} | made if found.table.lines else made
    whole = Document(_title(result), notes, [], sections, summary=summary)
    verdicts = [Section(section.heading, answer=section.answer) for section in sections if section.answer]
    return Page(
        whole,
        replace(whole, sections=verdicts, tables=[table for table in made.values() if table.lines]),
        {name: partial(plot, result, [name]) for name in plotted},
        _METHOD,
        made,
        lead=_lead(result, plotted),
    )
