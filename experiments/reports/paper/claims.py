"""The paper's claims: its own words, the verdicts with their figures, and sentences to put in their place."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.paper.claims import CLAIMS, FAILS, FOUND, HOLDS, IN_PART, REFERENCE, UNDECIDED, UNTESTABLE
from experiments.paper.experiment import PLAYERS
from experiments.paper.restrictions import HAND_SIZES
from experiments.render.document import Cell, Section, Table, TableColumn, plain_columns
from experiments.render.i18n import Verbatim, language, listing, paragraph, term, tr, translate
from experiments.render.numbers import POINTS, basis_text, count_text, figure_text
from experiments.reports.paper.quotes import QUOTES
from experiments.reports.paper.result import (
    RANGE,
    Across,
    Named,
    PaperResult,
    with_range,
)
from experiments.reports.paper.turn_tables import ban_risk

RULE = N_(
    "An approximation or an 'unchanged' holds when the whole interval of the difference lies within the "
    "margin, fails when it lies wholly outside, and is otherwise undecided. A claim of direction is judged "
    "by the side of zero on which the interval lies. A claim holds only if all its parts do. It fails if "
    "any part does, unless its parts are separate statements and another holds. Verdicts go by the "
    "planner's play."
)
_TESTS = {"below": N_("below 0"), "above": N_("above 0"), "apart": N_("other than 0"), UNTESTABLE: "–"}
_FEW_PARTS = 4


class JudgedPart(NamedTuple):
    found: Across
    reference: ResultRow
    difference: ResultRow

    @property
    def name(self) -> str:
        pieces = str(self.difference.key).split("/")
        return listing(map(_piece_text, pieces))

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
        name = self.name if "=" in self.name else self.name[0].upper() + self.name[1:]
        if self.reference.estimate == 0 and self.reference.method != "simulated":
            return tr("{part}: {found}.", part=name, found=self.found)
        reference = figure_text(self.reference)
        return tr("{part}: {found} against {reference}.", part=name, found=self.found, reference=reference)


def _piece_text(piece: str) -> str:
    if piece.isdigit():
        return count_text(int(piece), "cards")
    return Verbatim(piece) if "=" in piece else term(piece)


def parts_of_claim(result: PaperResult, name: str) -> list[JudgedPart]:
    def found(main: ResultRow) -> Across:
        rows = {p: result.claims[p].find(main.metric, main.key) for p in PLAYERS[1:]}
        return Across([main, *(row if row and row.players == p else None for p, row in rows.items())])

    columns = (result.claims[PLAYERS[0]].rows_of(name + end) for end in (FOUND, REFERENCE, ""))
    return [JudgedPart(found(main), *rest) for main, *rest in zip(*columns, strict=True)]


def verdict_of(result: PaperResult, number: int) -> str:
    return str(result.claims[PLAYERS[0]].run["claims"][f"claim_{number}"]["verdict"])


def heading(result: PaperResult, number: int) -> str:
    verdict = verdict_of(result, number)
    predicate = {UNDECIDED: N_("is undecided"), UNTESTABLE: N_("is not testable")}.get(verdict, verdict)
    claim = translate(CLAIMS[f"claim_{number}"].text).rstrip(".。")
    return tr("Claim {number} ({claim}) {verdict}.", number=number, verdict=translate(predicate), claim=claim)


def _figures(parts: Sequence[JudgedPart]) -> str:
    if not parts:
        return tr("This stored result does not measure it.")
    if len(parts) <= _FEW_PARTS:
        return paragraph(*(part.text for part in parts))
    return tr(
        "{held} of {count} figures are close enough. Furthest off – {part}",
        count=len(parts),
        held=sum(part.verdict == HOLDS for part in parts),
        part=max(parts, key=lambda part: part.excess).text,
    )


def verdicts(result: PaperResult) -> Table:
    is_translated = language() != "zh"
    lines: list[list[Cell]] = []
    for number, name in enumerate(CLAIMS, 1):
        section, words, translation = QUOTES[name]
        texts = [f"{words} ({translate(section)})", *([translation] if is_translated else [])]
        figures = _figures(parts_of_claim(result, name))
        lines.append([number, verdict_of(result, number), *map(Verbatim, texts), figures])
    columns = [
        *plain_columns(N_("Claim"), N_("Verdict")),
        TableColumn("words", N_("The paper's words")),
        *([TableColumn("translation", "Translation (not the paper's)")] if is_translated else []),
        *plain_columns(N_("Figures")),
    ]
    notes = [
        N_("The table of the claims part by part gives each figure's sample, and what it must be to hold."),
        N_(
            "For bans, claim 2 contradicts the paper's own ban formula, which grows with a colour's share. "
            "Claim 5 speaks of a suit that is required, but a ban forbids one, and is judged so."
        ),
        N_("Claim 7 goes by players that were retrained with function cards hidden, and with them shown.")
        if result.has("bluffing")
        else N_(
            "Scripted players neither bluff nor take fright, so claim 7 is tested only by "
            "`reproduce --full`, which trains players for it."
        ),
    ]
    return Table(N_("The paper's claims in its own words, with verdicts"), columns, lines, notes)


def _how_often(part: JudgedPart) -> str:
    """Compare red with the other colours, by the verdict on its restricting less."""
    words = {HOLDS: N_("less often than"), FAILS: N_("more often than"), UNDECIDED: N_("about as often as")}
    return translate(words[part.verdict])


def _red_corrected(result: PaperResult) -> str:
    reverse, ban, *_ = parts_of_claim(result, "claim_2")
    return tr(
        "Red has slightly more cards. A red reverse restricts a player {reverse} a yellow or blue one "
        "({a} against {b}). A red ban restricts a player {ban} a yellow or blue one ({c} against {d}).",
        reverse=_how_often(reverse),
        ban=_how_often(ban),
        a=reverse.found,
        b=figure_text(reverse.reference),
        c=ban.found,
        d=figure_text(ban.reference),
    )


def _table_2_corrected(result: PaperResult) -> str:
    few, *_, many = (result.across("turns", "in_play_unable", band) for band in HAND_SIZES)
    return tr(
        "Table 2 is the chance that k cards drawn at random lack a colour, not the risk of being unable to "
        "answer a reverse. For a single and yellow, that risk in simulated play is {all}: {many} with over "
        "20 cards in hand, and {few} with five or fewer. The corrected Table 2 gives the other kinds of "
        "play.",
        all=result.across("turns", "in_play_unable"),
        many=many,
        few=few,
    )


def _ban_formula_corrected(result: PaperResult) -> str:
    return tr(
        "1 − (1 − p)^(4n) is the chance that 4n cards drawn at random include the colour. In four rounds of "
        "a yellow ban, a player has no legal play at least once in {unable} of cases, and that ban is the "
        "cause at least once in {restricted}.",
        unable=ban_risk(result, "unable"),
        restricted=ban_risk(result, "restricted"),
    )


def ban_against_reverse(result: PaperResult) -> str:
    short, long = parts_of_claim(result, "claim_12")
    return tr(
        "A reverse takes away the next player's every play in {reverse} of cases. A ban does so to a given "
        "player in {short} if it lasts four turns in all, and in {long} if it lasts four rounds.",
        reverse=result.across("turns", "reverse_stops"),
        short=short.found,
        long=long.found,
    )


_CORRECTIONS: dict[int, Callable[[PaperResult], str]] = {
    2: _red_corrected,
    4: _table_2_corrected,
    5: _ban_formula_corrected,
    12: ban_against_reverse,
}


def corrections(result: PaperResult) -> Table:
    """A claim that has no sentence of its own is corrected by its figures."""
    lines: list[list[Cell]] = [
        [
            number,
            _CORRECTIONS[number](result)
            if number in _CORRECTIONS
            else _figures(parts_of_claim(result, name)),
        ]
        for number, name in enumerate(CLAIMS, 1)
        if verdict_of(result, number) in (FAILS, IN_PART)
    ]
    columns = plain_columns(N_("Claim"), N_("Corrected sentence"))
    note = N_("The table of the claims part by part gives each figure's sample, and what it must be to hold.")
    return Table(N_("Sentences that the author could use instead"), columns, lines, [note])


def table(result: PaperResult) -> Table:
    lines: list[list[Cell]] = [
        [
            number,
            part.name,
            *part.found.cells,
            part.reference,
            part.difference,
            part.criterion,
            part.verdict,
            basis_text(part.difference),
        ]
        for number, name in enumerate(CLAIMS, 1)
        for part in parts_of_claim(result, name)
    ]
    columns = [
        *plain_columns(N_("Claim"), N_("Part")),
        *with_range("measured", N_("Measured")),
        *plain_columns(N_("Set against"), N_("Difference"), N_("Should be"), N_("Verdict"), N_("Sample")),
    ]
    notes = [paragraph(RULE, RANGE, POINTS), *(heading(result, number + 1) for number in range(len(CLAIMS)))]
    return Table(N_("The paper's claims, part by part"), columns, lines, notes)


def section(result: PaperResult, named: Named) -> Section:
    found = Counter(verdict_of(result, number + 1) for number in range(len(CLAIMS)))
    answer = tr(
        "Of {count} claims, the figures support {held} wholly and {partly} in part, contradict {failed}, "
        "and leave {open} open.",
        count=len(CLAIMS),
        held=found[HOLDS],
        partly=found[IN_PART],
        failed=found[FAILS],
        open=found[UNDECIDED] + found[UNTESTABLE],
    )
    question = tr("Which of the paper's claims hold?")
    return Section(question, answer=answer, tables=named("verdicts", "corrections"), details=named("claims"))
