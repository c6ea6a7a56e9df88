"""Lays out a result of `hand`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from experiments.core.estimates import Estimates
from experiments.core.marks import N_
from experiments.render.document import MOST_FINDINGS, CardRow, Diagram, Document, Page, Section
from experiments.render.i18n import paragraph, tr, translate, variant_text
from experiments.render.numbers import HOW_TO_READ
from experiments.render.titles import CardTitles
from experiments.reports.advice import tables
from experiments.reports.advice.findings import findings, plays_needed, situation
from experiments.reports.advice.plots import plots
from experiments.reports.simulation.page import METHOD

_PLAYED_OUT = N_(
    "Unknown cards are dealt at random, and the scripted players play the game out, each seeing only its own "
    "hand. So a chance is theirs, not that of perfect play."
)


def _cards_of(result: Estimates, seat: int) -> CardRow:
    hand, size = result.run["hands"][seat], result.run["sizes"][seat]
    return CardRow(tr("Seat {seat}", seat=seat), hand, size - len(hand), CardTitles(result.run))


def _sections(result: Estimates, points: Sequence[str]) -> Iterator[Section]:
    seats = Diagram([_cards_of(result, seat) for seat, size in enumerate(result.run["sizes"]) if size])
    yield Section(tr("What is the position?"), positions=[seats])
    if moves := list(tables.moves(result)):
        yield Section(tr("Which move is best?"), tables=moves)
    yield Section(tr("How does the hand split into plays?"), points, details=list(tables.plays(result)))
    if rank := list(tables.rank(result)):
        yield Section(tr("How good is the hand?"), plots=["rank"], details=rank)
    if others := list(tables.others(result)):
        yield Section(tr("What the others hold"), plots=["others"], details=others)


def page(result: Estimates) -> Page:
    run, points, drawn = result.run, findings(result), plots(result)
    notes = [paragraph(*situation(result)), *map(tr, run["notes"])]
    if result.rows_of("win_rate"):
        notes += [translate(_PLAYED_OUT), translate(HOW_TO_READ)]
    heading = tr("The hand of seat {seat}", seat=run["seat"])
    title = tr("{subject}: {text}", subject=variant_text(run["variant"]), text=heading)
    hand, needed = Diagram([_cards_of(result, run["seat"])]), list(plays_needed(result))
    shown = [*tables.moves(result), *tables.plays(result, brief=True), *tables.rank(result)]
    brief = Document(
        title, notes, [*shown, *tables.others(result)], summary=points[:MOST_FINDINGS], position=hand
    )
    further = [point for place, point in enumerate(points) if place >= MOST_FINDINGS or point in needed]
    whole = replace(brief, tables=[], sections=list(_sections(result, further)))
    return Page(whole, brief, drawn, [_PLAYED_OUT, *METHOD], lead=next(iter(drawn), None))
