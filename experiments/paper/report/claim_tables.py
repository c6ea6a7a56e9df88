"""The paper's claims, with their figures and verdicts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from experiments.core.estimates import Estimates, ResultRow, rows_of
from experiments.core.marks import N_
from experiments.paper.claims import FAILS, FOUND, HOLDS, REFERENCE, UNDECIDED, UNTESTABLE
from experiments.render.document import Cell, Section, Table, plain_columns
from experiments.render.i18n import listing, paragraph, term, tr, translate
from experiments.render.numbers import POINTS, basis_text, count_text, figure_text

RULE = N_(
    "An approximation or an 'unchanged' holds when the whole interval of the difference lies within the "
    "margin, fails when it lies wholly outside, and is otherwise undecided. A claim of direction is judged "
    "by the side of zero on which the interval lies. A claim fails if any of its parts does, and holds only "
    "if all do."
)
_TESTS = {"below": N_("below 0"), "above": N_("above 0"), "apart": N_("other than 0"), UNTESTABLE: "–"}
_SUMMARIES = {
    HOLDS: N_("Claims that hold: {numbers}."),
    FAILS: N_("Claims that fail: {numbers}."),
    UNDECIDED: N_("Undecided at this sample size: {numbers}."),
    UNTESTABLE: N_("Not testable by simulation: {numbers}."),
}
_FEW_PARTS = 3


class Part(NamedTuple):
    found: ResultRow
    reference: ResultRow
    difference: ResultRow

    @property
    def name(self) -> str:
        pieces = str(self.difference.key).split("/")
        return listing(
            count_text(int(piece), "cards") if piece.isdigit() else term(piece) for piece in pieces
        )

    @property
    def verdict(self) -> str:
        return str(self.difference.more["verdict"])

    @property
    def criterion(self) -> str:
        row = self.difference
        if row.more["test"] != "near":
            return translate(_TESTS[row.more["test"]])
        points, margin = f"{100 * row.more['margin']:.1f}", f"{row.more['margin']:.3g}"
        if row.scale == "gap":
            margin = tr("{figure} pts", figure=points)
        return tr("within ±{margin}", margin=margin)

    @property
    def excess(self) -> float:
        """How many margins from zero the difference surely lies."""
        row = self.difference
        return max(row.low or 0, -(row.high or 0)) / float(row.more["margin"] or 1)

    @property
    def text(self) -> str:
        if self.verdict == UNTESTABLE:
            wording = N_("{part}: {found} ({basis}).")
        elif self.reference.estimate == 0 and self.reference.method != "simulated":
            wording = N_("{part}: {found} ({basis}). The claim needs it {criterion}, so this part {verdict}.")
        else:
            wording = N_(
                "{part}: {found} against {reference} ({basis}). The difference is {difference} and the "
                "claim needs it {criterion}, so this part {verdict}."
            )
        return translate(
            wording,
            part=self.name[0].upper() + self.name[1:],
            found=figure_text(self.found),
            reference=figure_text(self.reference),
            difference=figure_text(self.difference),
            basis=basis_text(self.found),
            criterion=self.criterion,
            verdict=_predicate(self.verdict),
        )


def _predicate(verdict: str) -> str:
    return translate({UNDECIDED: N_("is undecided"), UNTESTABLE: N_("is not testable")}.get(verdict, verdict))


def _parts(claims: Estimates, name: str) -> list[Part]:
    return [
        Part(*rows)
        for rows in zip(*(rows_of(claims, name + end) for end in (FOUND, REFERENCE, "")), strict=True)
    ]


def _heading(number: int, claim: Mapping[str, str]) -> str:
    return tr(
        "Claim {number} {verdict}: “{claim}”",
        number=number,
        verdict=_predicate(claim["verdict"]),
        claim=translate(claim["claim"]),
    )


def _figures(parts: Sequence[Part]) -> list[str]:
    if len(parts) <= _FEW_PARTS:
        return [part.text for part in parts]
    verdicts = Counter(part.verdict for part in parts)
    count = tr(
        "Of its {count} parts, {held} hold, {failed} fail and {undecided} are undecided. The furthest out:",
        count=len(parts),
        held=verdicts[HOLDS],
        failed=verdicts[FAILS],
        undecided=verdicts[UNDECIDED],
    )
    return [paragraph(count, max(parts, key=lambda part: part.excess).text)]


def findings(claims: Estimates) -> Iterator[Section]:
    """The verdicts, then each claim with its reason and figures."""
    numbered = dict(enumerate(claims.run["claims"].items(), 1))
    summaries = (
        translate(wording, numbers=numbers)
        for verdict, wording in _SUMMARIES.items()
        if (numbers := listing(str(n) for n, (_, claim) in numbered.items() if claim["verdict"] == verdict))
    )
    yield Section(tr("The paper's claims"), [], paragraph(*summaries))
    for number, (name, claim) in numbered.items():
        points = _figures(_parts(claims, name))
        yield Section(_heading(number, claim), points)


def table(claims: Estimates) -> Table:
    lines: list[list[Cell]] = []
    notes = [paragraph(RULE, POINTS)]
    for number, (name, claim) in enumerate(claims.run["claims"].items(), 1):
        lines += [
            [number, part.name, *part, part.criterion, part.verdict, basis_text(part.found)]
            for part in _parts(claims, name)
        ]
        notes.append(_heading(number, claim))
    columns = plain_columns(
        N_("Claim"),
        N_("Part"),
        N_("Measured"),
        N_("Set against"),
        N_("Difference"),
        N_("Should be"),
        N_("Verdict"),
        N_("Sample"),
    )
    return Table(N_("The paper's claims, part by part"), columns, lines, notes)
