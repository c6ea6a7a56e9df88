"""The paper's claims: its own words, the verdicts with their figures, and sentences to put in their place."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.paper.claims import CLAIMS, FAILS, FOUND, HOLDS, IN_PART, REFERENCE, UNDECIDED, UNTESTABLE
from experiments.render.document import Cell, Heading, ReportTable, Section
from experiments.render.i18n import Verbatim, language, listing, paragraph, term, tr
from experiments.render.numbers import POINTS, basis_text, count_text
from experiments.reports.paper.quotes import QUOTES
from experiments.reports.paper.result import RANGE, AcrossPlayers, PaperResult

RULE = N_(
    "An approximation or an 'unchanged' holds when the whole interval of the difference lies within the "
    "margin, fails when it lies wholly outside, and is otherwise undecided. A claim of direction is judged "
    "by the side of zero on which the interval lies. A claim holds only if all its parts do. It fails if "
    "any part does, unless its parts are separate statements and another holds. Verdicts go by the "
    "play of the first player named."
)
_TESTS = {"below": N_("below 0"), "above": N_("above 0"), "apart": N_("other than 0"), UNTESTABLE: "–"}
_TRANSLATION = Heading("translation", Verbatim("Translation (not the paper's)"))
_CORRECTED = {
    4: N_(
        "Table 2 is the chance that k cards drawn at random lack a colour, not the risk of being unable to "
        "answer a reverse. For a single and yellow, that risk in simulated play is {in_play_unable}: "
        "{in_play_unable/21+} with over 20 cards in hand, and {in_play_unable/1-5} with five or fewer. The "
        "corrected Table 2 gives the other kinds of play."
    ),
    5: N_(
        "1 − (1 − p)^(4n) is the chance that 4n cards drawn at random include the colour. In four rounds of "
        "a yellow ban, a player has no legal play at least once in {player_unable/4/yellow} of cases, and "
        "that ban is the cause at least once in {player_restricted/4/yellow}."
    ),
}
_FEW_PARTS = 4
_NUMBERS = range(1, len(CLAIMS) + 1)
_SEE_PARTS = N_(
    "The table of the claims part by part gives each figure's sample, and what it must be to hold."
)


class JudgedPart(NamedTuple):
    found: AcrossPlayers
    reference: ResultRow
    difference: ResultRow

    @property
    def name(self) -> str:
        return listing(map(_piece_text, str(self.difference.key).split("/")))

    @property
    def verdict(self) -> str:
        return str(self.difference.more["verdict"])

    @property
    def criterion(self) -> str:
        row = self.difference
        if row.more["test"] != "near":
            return tr(_TESTS[row.more["test"]])
        margin = row.more["margin"]
        text = tr("{figure} pts", figure=f"{100 * margin:.1f}") if row.scale == "gap" else f"{margin:.3g}"
        return tr("within ±{margin}", margin=text)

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
        return tr(
            "{part}: {found} against {reference}.", part=name, found=self.found, reference=self.reference
        )


def _piece_text(piece: str) -> str:
    if piece.isdigit():
        return count_text(int(piece), "cards")
    return Verbatim(piece) if "=" in piece else term(piece)


def parts_of_claim(result: PaperResult, number: int) -> list[JudgedPart]:
    def found(main: ResultRow) -> AcrossPlayers:
        rows = {p: result.claims[p].find(main.metric, main.key) for p in result.players[1:]}
        return AcrossPlayers([main, *(row if row and row.players == p else None for p, row in rows.items())])

    columns = (result.claims[result.main].rows_of(f"claim_{number}{end}") for end in (FOUND, REFERENCE, ""))
    return [JudgedPart(found(main), *rest) for main, *rest in zip(*columns, strict=True)]


def verdict_of(result: PaperResult, number: int) -> str:
    return str(result.claims[result.main].run["claims"][f"claim_{number}"]["verdict"])


def heading(result: PaperResult, number: int) -> str:
    verdict = verdict_of(result, number)
    predicate = {UNDECIDED: N_("is undecided"), UNTESTABLE: N_("is not testable")}.get(verdict, verdict)
    claim = tr(CLAIMS[f"claim_{number}"].text).rstrip(".。")
    return tr("Claim {number} ({claim}) {verdict}.", number=number, verdict=tr(predicate), claim=claim)


def _figures(parts: Sequence[JudgedPart]) -> str:
    if not parts:
        return tr("This stored result does not measure it.")
    if len(parts) <= _FEW_PARTS:
        return paragraph(*(part.text for part in parts))
    held, worst = sum(part.verdict == HOLDS for part in parts), max(parts, key=lambda part: part.excess)
    wording = N_("{held} of {count} figures are close enough. Furthest off – {part}")
    return tr(wording, held=held, count=len(parts), part=worst.text)


def _verdicts(result: PaperResult) -> ReportTable:
    translated = [] if language() == "zh" else [_TRANSLATION]
    lines: list[list[Cell]] = []
    for number, (section, words, translation) in enumerate(QUOTES, 1):
        texts = map(Verbatim, [f"{words} ({tr(section)})", *([translation] if translated else [])])
        lines.append([number, verdict_of(result, number), *texts, _figures(parts_of_claim(result, number))])
    return ReportTable(
        "The paper's claims in its own words, with verdicts",
        ["Claim", "Verdict", Heading("words", "The paper's words"), *translated, "Figures"],
        lines,
        _SEE_PARTS,
        "For bans, claim 2 contradicts the paper's own ban formula, which grows with a colour's share. "
        "Claim 5 speaks of a suit that is required, but a ban forbids one, and is judged so.",
        "Claim 7 goes by learned players, with function cards hidden and with them shown."
        if result.has("bluffing")
        else "Claim 7 takes many games, so it is tested only by `reproduce --full`.",
        file="verdicts",
    )


def _red_corrected(reverse: JudgedPart, ban: JudgedPart) -> str:
    """Compare red with the other colours, by the verdicts on its restricting less."""
    words = {HOLDS: tr("less often than"), FAILS: tr("more often than"), UNDECIDED: tr("about as often as")}
    wording = N_(
        "Red has slightly more cards. A red reverse restricts a player {reverse} a yellow or blue one "
        "({a} against {b}). A red ban restricts a player {ban} a yellow or blue one ({c} against {d})."
    )
    figures = {"a": reverse.found, "b": reverse.reference, "c": ban.found, "d": ban.reference}
    return tr(wording, reverse=words[reverse.verdict], ban=words[ban.verdict], **figures)


def corrected(result: PaperResult, number: int) -> str:
    """Return a sentence to put in a claim's place. Most claims are corrected by their figures alone."""
    parts = parts_of_claim(result, number)
    if number == 2:
        return _red_corrected(*parts[:2])
    if number == 12:
        wording = N_(
            "A reverse takes away the next player's every play in {reverse} of cases. A ban does so to a "
            "given player in {short} if it lasts four turns in all, and in {long} if it lasts four rounds."
        )
        return tr(wording, reverse=result.figure("reverse_stops"), short=parts[0].found, long=parts[1].found)
    return result.say(_CORRECTED[number]) if number in _CORRECTED else _figures(parts)


def _corrections(result: PaperResult) -> ReportTable:
    wrong = (n for n in _NUMBERS if verdict_of(result, n) in (FAILS, IN_PART) and result.has("turns"))
    title, lines = (
        N_("Sentences that the author could use instead"),
        ((n, corrected(result, n)) for n in wrong),
    )
    return ReportTable(title, ["Claim", "Corrected sentence"], lines, _SEE_PARTS, file="corrections")


def _part_by_part(result: PaperResult) -> ReportTable:
    lines, measured = [], AcrossPlayers.columns("measured", N_("Measured"))
    for number in _NUMBERS:
        for part in parts_of_claim(result, number):
            figures = *part.found.cells, part.reference, part.difference
            lines.append(
                (number, part.name, *figures, part.criterion, part.verdict, basis_text(part.difference))
            )
    return ReportTable(
        "The paper's claims, part by part",
        ["Claim", "Part", *measured, "Set against", "Difference", "Should be", "Verdict", "Sample"],
        lines,
        paragraph(RULE, RANGE, POINTS),
        *(heading(result, number) for number in _NUMBERS),
        file="claims",
    )


def section(result: PaperResult) -> Section:
    found = Counter(verdict_of(result, number) for number in _NUMBERS)
    wording = N_(
        "Of {count} claims, the figures support {held} wholly and {partly} in part, contradict {failed}, "
        "and leave {open} open."
    )
    decided = {"held": found[HOLDS], "partly": found[IN_PART], "failed": found[FAILS]}
    answer = tr(wording, count=len(CLAIMS), open=found[UNDECIDED] + found[UNTESTABLE], **decided)
    tables, details = [_verdicts(result), _corrections(result)], [_part_by_part(result)]
    return Section("Which of the paper's claims hold?", answer=answer, tables=tables, details=details)
