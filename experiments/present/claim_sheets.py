"""The paper's claims with their verdicts, and how the results move under each reading of its rules."""

from collections.abc import Sequence
from typing import NamedTuple

from experiments.claims import FOUND, HOLDS, REFERENCE, UNTESTABLE
from experiments.present import comparison_page
from experiments.present.language import Verbatim, paragraph, term, tr
from experiments.present.numbers import POINTS, basis_text, figure_text
from experiments.present.scores import Scores
from experiments.present.sheets import Cell, Column, Finding, Sheet, plain_columns
from experiments.result import Result, Row, rows_of

RULE = (
    "An approximation or an 'unchanged' holds when the whole interval of the difference lies within the "
    "margin, fails when it lies wholly outside, and is otherwise undecided. A claim of direction is judged "
    "by the side of zero on which the interval lies. A claim holds only if all its parts do."
)
_TESTS = {"below": "below 0", "above": "above 0", "apart": "not 0", UNTESTABLE: "–"}
_FEW_PARTS = 3


class Part(NamedTuple):
    found: Row
    reference: Row
    difference: Row

    @property
    def criterion(self) -> str:
        row = self.difference
        if row.more["test"] != "near":
            return tr(_TESTS[row.more["test"]])
        margin = (
            tr("{figure} pts", figure=f"{100 * row.more['margin']:g}")
            if row.scale == "gap"
            else f"{row.more['margin']:.3g}"
        )
        return tr("within ±{margin}", margin=margin)


def _parts(claims: Result, name: str) -> list[Part]:
    return [
        Part(*rows)
        for rows in zip(*(rows_of(claims, name + end) for end in (FOUND, REFERENCE, "")), strict=True)
    ]


def _telling(parts: Sequence[Part]) -> Sequence[Part]:
    """All of a few parts, or else the one that is surest to lie furthest out."""

    def beyond(part: Part) -> float:
        row = part.difference
        return max(row.low or 0, -(row.high or 0)) / float(row.more["margin"] or 1)

    return parts if len(parts) <= _FEW_PARTS else [max(parts, key=beyond)]


def _part_text(part: Part) -> str:
    row = part.difference
    fields = {"part": term(str(row.key)), "found": figure_text(part.found), "basis": basis_text(part.found)}
    if row.more["test"] in ("near", "below"):
        fields |= {
            "reference": figure_text(part.reference),
            "difference": figure_text(row),
            "criterion": part.criterion,
        }
        return tr(
            "For {part}: {found} against {reference}, a difference of {difference}, which should be "
            "{criterion} ({basis}).",
            **fields,
        )
    return tr("For {part}: {found} ({basis}).", **fields)


def findings(claims: Result) -> Finding:
    points = []
    for number, (name, claim) in enumerate(claims.run["claims"].items(), 1):
        parts = _parts(claims, name)
        held = sum(part.difference.more["verdict"] == HOLDS for part in parts)
        count = tr("{held} of {count} parts hold; this one is furthest out.", held=held, count=len(parts))
        points.append(
            paragraph(
                tr(
                    "Claim {number}, {verdict}: “{claim}”",
                    number=number,
                    verdict=tr(claim["verdict"]),
                    claim=tr(claim["claim"]),
                ),
                tr("Measured: {found}.", found=tr(claim["found"])),
                count * (len(parts) > _FEW_PARTS),
                *map(_part_text, _telling(parts)),
                claim["reason"],
            )
        )
    verdicts = [claim["verdict"] for claim in claims.run["claims"].values()]
    by_verdict = {
        v: tr(", ").join(str(i) for i, other in enumerate(verdicts, 1) if other == v) for v in verdicts
    }
    lead = (
        tr("{title}: {figure}.", title=tr(v).capitalize(), figure=numbers)
        for v, numbers in by_verdict.items()
    )
    return Finding(tr("The paper's claims"), points, paragraph(*lead))


def sheet(claims: Result) -> Sheet:
    lines: list[list[Cell]] = []
    notes = [paragraph(RULE, POINTS)]
    for number, (name, claim) in enumerate(claims.run["claims"].items(), 1):
        lines += [
            [
                number,
                term(str(p.difference.key)),
                *p,
                p.criterion,
                p.difference.more["verdict"],
                basis_text(p.found),
            ]
            for p in _parts(claims, name)
        ]
        notes.append(
            paragraph(
                tr(
                    "Claim {number}, {verdict}: “{claim}”",
                    number=number,
                    verdict=tr(claim["verdict"]),
                    claim=tr(claim["claim"]),
                ),
                tr("Measured: {found}.", found=tr(claim["found"])),
                tr("Set against: {reference}.", reference=tr(claim["reference"])),
                claim["reason"],
            )
        )
    columns = plain_columns(
        "Claim", "Part", "Measured", "Set against", "Difference", "Should be", "Verdict", "Sample"
    )
    return Sheet("The paper's claims, part by part", columns, lines, notes)


class _Readings(Scores):
    def label(self, variant: str) -> str:
        return Verbatim(variant.partition(" ")[2]) or tr("the default")


def readings(result: Result) -> Sheet:
    scores = _Readings(result)
    laid = comparison_page.variants_down(
        scores, "Headline results under each reading of the paper", scores.lines
    )
    moved = (
        [
            line.label
            for line in scores.lines
            if (row := scores.difference(line, variant, scores.players[0])) and row.more["real"]
        ]
        for variant in scores.variants
    )
    lines = [
        [line[0], *line[2:], Verbatim(tr(", ").join(names)) or None]
        for line, names in zip(laid.lines, moved, strict=True)
    ]
    columns = [
        Column("reading", "Reading"),
        *laid.columns[2:],
        Column("moved", "Really moved", "Which figures differ from the default's, after Holm's correction."),
    ]
    return Sheet(laid.title, columns, lines, laid.notes)


def reading_differences(result: Result) -> Sheet:
    return comparison_page.differences(_Readings(result))
