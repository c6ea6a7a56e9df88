"""A result of `compare` or `sweep`: its tables, and which plots it gets."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from experiments.comparison import conclusions
from experiments.comparison.card_value import FEWEST_GAMES
from experiments.comparison.lookup import Line, Scores, is_small
from experiments.comparison.scorecard import FAIRNESS
from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render.document import NOT_APPLICABLE, Cell, Column, Document, Page, Table, plain_columns
from experiments.render.i18n import Verbatim, listing, player_text, players_text, tr, translate, variant_text
from experiments.render.numbers import HOW_TO_READ, POINTS, basis_text, count_text
from experiments.simulation import page as simulation_page

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    pass

REAL = N_(
    "A difference is called real if it passes Holm's correction for all {count} comparisons here, which "
    "keeps the chance of any false one below 5%. It is small if under one percentage point, or 2% of a mean."
)
VALUE_METHOD = N_(
    "A card's worth is its slope in a regression of winning on the hand that a seat was dealt, with errors "
    "clustered by deal. What using a card is worth is another question: it is the edge over the same player "
    "with that use forbidden."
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


def plot(result: Estimates, metrics: list[str]) -> "Figure":
    from experiments.comparison.plots import plot_scores

    return plot_scores(Scores(result), metrics)


def _title(scores: Scores) -> str:
    if swept := scores.run["swept"]:
        return tr(
            "{variant}, by {options}",
            variant=variant_text(swept),
            options=listing(scores.run["vary"]),
        )
    return tr("Scorecard of {names}", names=listing(map(variant_text, scores.variants)))


def page(result: Estimates) -> Page:
    scores = Scores(result)
    layout = variants_down if scores.run["vary"] or len(scores.variants) > _MOST_COLUMNS else variants_across
    tables = {
        re.sub(r"\W+", "-", title.lower()): layout(scores, title, lines)
        for title, lines in scores.sections().items()
    }
    cards, notes = list(tables.values()), [translate(HOW_TO_READ), translate(POINTS)]
    if (compared := differences(scores)).lines:
        tables["differences"] = compared
        notes.append(translate(REAL, count=len(compared.lines)))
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
    whole = Document(_title(scores), notes, list(tables.values()), conclusions.findings(scores))
    plotted = dict.fromkeys(line.metric for line in scores.lines if scores.found(line))
    brief = replace(whole, tables=cards) if scores.run["vary"] else whole
    return Page(whole, brief, {name: partial(plot, result, [name]) for name in plotted}, _METHOD, tables)
