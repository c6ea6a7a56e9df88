"""A result of `compare` or `sweep`: its tables, and which plots it gets."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from experiments.comparison.card_value import FEWEST_GAMES
from experiments.comparison.distributions import DISTRIBUTIONS
from experiments.comparison.scorecard import FAIRNESS, GROUPS, MATCHES, PACE, SKILL, SWING
from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render.document import (
    MOST_FINDINGS,
    NOT_APPLICABLE,
    Cell,
    Column,
    Document,
    Page,
    Section,
    Table,
    plain_columns,
)
from experiments.render.i18n import (
    Verbatim,
    listing,
    paragraph,
    player_text,
    players_text,
    tr,
    translate,
    variant_text,
)
from experiments.render.numbers import HOW_TO_READ, POINTS, basis_text, count_text
from experiments.reports.comparison import conclusions, extremes
from experiments.reports.comparison.lookup import Line, Scores, is_small
from experiments.reports.comparison.survival import survival
from experiments.reports.simulation import page as simulation_page
from experiments.reports.simulation.labels import understated_notes
from experiments.reports.simulation.spread import QUANTILE_COLUMNS, QUANTILE_NOTE, quantile_cells
from sim.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

REAL = N_(
    "A difference is called real if it passes Holm's correction for all {count} comparisons here, which "
    "keeps the chance of any false one below 5%. It is small if under one percentage point, or 2% of a mean."
)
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


def _cell(scores: Scores, line: Line, variant: str, player: str) -> Cell:
    return scores.figure(line, variant, player) if scores.applies(line, variant) else NOT_APPLICABLE


def _meanings(lines: Sequence[Line]) -> list[str]:
    texts = (
        tr("{subject}: {text}", subject=translate(line.about["title"]), text=translate(line.about["meaning"]))
        for line in lines
    )
    return list(dict.fromkeys(texts))


def variants_across(scores: Scores, title: str, lines: Sequence[Line]) -> Table:
    body: list[list[Cell]] = []
    for line in lines:
        for player in scores.players:
            cells = [_cell(scores, line, variant, player) for variant in scores.variants]
            if rows := scores.found(line, player):
                basis = players_text(str(rows[0].players)), count_text(rows[0].n, rows[0].unit)
                body.append([scores.short_label(line), *basis, *cells])
        if not scores.found(line):
            body.append([line.label, None, None, *(_cell(scores, line, v, "") for v in scores.variants)])
    notes = _meanings(lines)
    if title == FAIRNESS:
        evens = (f"{scores.label(name)} {variant['even']:.1%}" for name, variant in scores.variants.items())
        notes.append(tr("An even share of the wins: {shares}.", shares=listing(evens)))
    if unlike := [
        line.label for line in lines if line.about["group"] in GROUPS and not scores.is_alike(line)
    ]:
        notes.append(tr("Not like with like across these variants: {names}.", names=listing(unlike)))
    columns = [
        *plain_columns(N_("Measure"), N_("Players"), N_("Sample")),
        *(Column(v, scores.label(v)) for v in scores.variants),
    ]
    return Table(title, columns, body, notes)


def variants_down(scores: Scores, title: str, lines: Sequence[Line]) -> Table:
    kept = [line for line in lines if scores.found(line)]
    body: list[list[Cell]] = [
        [scores.label(variant), player_text(player), *(_cell(scores, line, variant, player) for line in kept)]
        for player in scores.players
        for variant in scores.variants
    ]
    columns = [Column(f"{line.metric} {line.key or ''}".strip(), scores.short_label(line)) for line in kept]
    bases = dict.fromkeys(basis_text(row) for line in kept for row in scores.found(line))
    notes = [*_meanings(kept), tr("Samples: {samples}.", samples=tr("; ").join(bases))]
    if lacking := [line.label for line in lines if line not in kept]:
        notes.append(tr("Not measured here: {names}.", names=listing(lacking)))
    return Table(title, [*plain_columns(N_("Variant"), N_("Players")), *columns], body, notes)


def verdict_text(row: ResultRow) -> str:
    return (
        N_("no clear difference")
        if not row.more["real"]
        else N_("real, but small")
        if is_small(row)
        else N_("real")
    )


def differences(scores: Scores) -> Table:
    body: list[list[Cell]] = []
    for variant in scores.others:
        for line in scores.lines:
            for player in scores.players:
                if row := scores.difference(line, variant, player):
                    p = Verbatim("< 0.001" if row.more["p_holm"] < 0.001 else f"{row.more['p_holm']:.3f}")
                    basis = players_text(str(row.players)), count_text(row.n, row.unit)
                    body.append([scores.label(variant), line.label, *basis, row, p, verdict_text(row)])
    columns = plain_columns(
        N_("Variant"),
        N_("Measure"),
        N_("Players"),
        N_("Sample"),
        N_("Difference"),
        N_("Corrected p"),
        N_("Verdict"),
    )
    notes = [translate(REAL, count=len(body))]
    if paired := [scores.label(name) for name in scores.others if scores.variants[name]["paired"]]:
        notes.append(tr("On the same deals: {names}.", names=listing(paired)))
    return Table(tr("Differences from {first}", first=scores.label(scores.first)), columns, body, notes)


def _best_settings(scores: Scores) -> Table:
    body: list[list[Cell]] = [
        [
            line.label,
            tr("best: {aim}", aim=translate(extreme.aim)) if extreme.is_best else extreme.aim,
            scores.label(extreme.row.variant),
            extreme.row,
            extremes.ties_text(scores, extreme) or None if scores.is_alike(line) else N_("no verdict"),
        ]
        for line in conclusions.foremost(scores)
        if "phrases" in line.about and not extremes.is_flat(scores, line)
        for extreme in extremes.extremes(scores, line)
    ]
    notes = [extremes.RULE]
    if flat := [line.label for line in conclusions.foremost(scores) if extremes.is_flat(scores, line)]:
        notes.insert(0, tr("The settings cannot be told apart in: {names}.", names=listing(flat)))
    headings = N_("Measure"), N_("Which"), N_("Setting"), N_("Figure"), N_("Too close to tell from")
    return Table(N_("Each measure's best setting"), plain_columns(*headings), body, notes)


def _quantiles(scores: Scores, metrics: Sequence[str]) -> Table:
    body: list[list[Cell]] = [
        [DISTRIBUTIONS[metric].title, scores.label(variant), basis_text(rows[0]), *quantile_cells(rows)]
        for metric in metrics
        for player in scores.players
        for variant, rows in scores.distributions(metric, player).items()
    ]
    columns = [*plain_columns(N_("Measure"), N_("Variant"), N_("Sample")), *QUANTILE_COLUMNS]
    return Table(N_("Quantiles"), columns, body, [QUANTILE_NOTE])


def plot(result: Estimates, metrics: list[str]) -> "Figure":
    from experiments.reports.comparison import overview, plots

    scores = Scores(result)
    if not any(scores.found(line) for line in scores.lines if line.metric in metrics):
        if kept := [m for m in metrics if m in DISTRIBUTIONS and scores.distributions(m, scores.quoted)]:
            return overview.plot_overlay(scores, kept[0])
        if metrics == [DIFFERENCES]:
            if not scores.compared:
                raise InputError("This result has no differences to plot.")
            return overview.plot_differences(scores)
    return plots.plot_scores(scores, metrics)


def _title(scores: Scores) -> str:
    if swept := scores.run["swept"]:
        return tr(
            "{variant}, by {options}",
            variant=variant_text(swept),
            options=listing(scores.run["vary"]),
        )
    if scores.others:
        others = listing(map(variant_text, scores.others))
        return tr("{ours}, set against {theirs}", ours=others, theirs=variant_text(scores.first))
    return tr("Scorecard of {names}", names=listing(map(variant_text, scores.variants)))


def _notes(scores: Scores) -> list[str]:
    notes = [paragraph(HOW_TO_READ, POINTS)]
    if scores.run["vary"]:
        sample = listing([player_text(scores.quoted), count_text(scores.run["count"], scores.run["unit"])])
        notes.append(tr("The findings are from {sample}; some measures use fewer.", sample=sample))
    if "card_worth" in scores.run["metrics"] and scores.run["count"] < FEWEST_GAMES:
        notes.append(tr("What a card is worth needs at least {count} games.", count=FEWEST_GAMES))
    if "precision" in scores.run:
        precision = f"{100 * scores.run['precision']:g}%"
        notes.append(
            tr(
                "It took {count:,} games to give the first leader's win rate within ±{precision}.",
                count=scores.run["count"],
                precision=precision,
            )
        )
    return notes


def _section(
    scores: Scores, title: str, lines: Sequence[Line], table: Table, plotted: Sequence[str]
) -> Section:
    metrics = list(dict.fromkeys(line.metric for line in lines if line.metric in plotted))
    if title not in _QUESTIONS:
        points = list(conclusions.value_points(scores, lines[0].metric))
        return Section(translate(title), points, plots=metrics, details=[table])
    question, lead = _QUESTIONS[title]
    if lead in plotted:
        metrics = list(dict.fromkeys([lead, *metrics]))
    answer = "" if scores.run["vary"] else conclusions.answer(scores, title)
    return Section(
        translate(question), conclusions.points(scores, lines), answer, plots=metrics, details=[table]
    )


def _lead(scores: Scores, plotted: Sequence[str]) -> str | None:
    if DIFFERENCES in plotted:
        return DIFFERENCES
    return next(iter([*(line.metric for line in conclusions.foremost(scores)), *plotted]), None)


def page(result: Estimates) -> Page:
    scores = Scores(result)
    is_sweep = bool(scores.run["vary"])
    kept = [metric for metric in DISTRIBUTIONS if scores.distributions(metric, scores.quoted)]
    plotted = [*dict.fromkeys(line.metric for line in scores.lines if scores.found(line)), *kept]
    layout = variants_down if is_sweep or len(scores.variants) > _MOST_COLUMNS else variants_across
    tables, sections = {}, []
    if is_sweep and conclusions.foremost(scores):
        best = tables["best-settings"] = _best_settings(scores)
        sections.append(Section(tr("Which setting is best?"), tables=[best]))
    for title, lines in scores.sections().items():
        table = tables[re.sub(r"\W+", "-", title.lower())] = layout(scores, title, lines)
        sections.append(_section(scores, title, lines, table, plotted))
    if kept:
        tables["quantiles"] = _quantiles(scores, kept)
        unplaced = [metric for metric in kept if not any(metric in each.plots for each in sections)]
        sections.append(Section(tr("How much do games vary?"), plots=unplaced, details=[tables["quantiles"]]))
    if scores.compared:
        tables[DIFFERENCES] = differences(scores)
        sections.append(Section(tr("Which differences are real?"), details=[tables[DIFFERENCES]]))
        plotted += [] if is_sweep else [DIFFERENCES]
    notes, summary = [*_notes(scores), *understated_notes(result)], conclusions.summary(scores)
    if "training_games" in scores.run and scores.compared:
        found = survival(scores)
        sections.insert(0, found.section)
        summary = [*found.summary, *summary][:MOST_FINDINGS]
        tables = {"survival": found.table} | tables if found.table.lines else tables
    whole = Document(_title(scores), notes, [], sections, summary=summary)
    verdicts = [Section(section.heading, answer=section.answer) for section in sections if section.answer]
    return Page(
        whole,
        replace(whole, sections=verdicts, tables=[table for table in tables.values() if table.lines]),
        {name: partial(plot, result, [name]) for name in plotted},
        _METHOD,
        tables,
        lead=_lead(scores, plotted),
    )
