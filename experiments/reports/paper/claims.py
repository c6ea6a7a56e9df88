"""The paper's claims: its own words, the verdicts, and the figures behind them."""

from collections import Counter
from typing import NamedTuple

from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.paper.claims import CLAIMS, FAILS, FOUND, HOLDS, IN_PART, REFERENCE, UNDECIDED
from experiments.render.document import Cell, Heading, ReportTable, Section
from experiments.render.i18n import Verbatim, language, listing, paragraph, term, tr
from experiments.render.numbers import POINTS, basis_text, count_text, networks_text
from experiments.reports.paper.quotes import QUOTES
from experiments.reports.paper.result import PaperResult

RULE = N_(
    "An approximation or an 'unchanged' holds when the whole interval of the difference lies within the "
    "margin, fails when it lies wholly outside, and is otherwise undecided. A claim of direction is judged "
    "by the side of zero on which the interval lies. A claim holds only if all its parts do. It fails if "
    "any part does, unless its parts are separate statements and another holds."
)
_TESTS = {"below": N_("below 0"), "above": N_("above 0"), "apart": N_("other than 0")}
# A sentence for each claim, and the parts that it quotes. The first part's figure is a, and what that is set
# against is b. The second's are c and d.
_FOUND = (
    (N_("A hand holds {a} natural bombs with the function cards, and {b} without."), ["natural_bombs"]),
    (
        N_(
            "A red reverse restricts {a} of players, and a yellow or blue one {b}. A red ban restricts {c}, "
            "and a yellow or blue one {d}."
        ),
        ["reverse", "ban"],
    ),
    (N_("For six cards and yellow the formula gives {b}, and the exact chance is {a}."), ["6/yellow"]),
    (
        N_("For a single and yellow it gives {b}. In play {a} of players cannot answer."),
        ["single/yellow/unable"],
    ),
    (
        N_(
            "For yellow it gives {b}. In play the ban stops {a} of players, and {c} are at some point unable "
            "to play."
        ),
        ["yellow/stopped_by_the_ban", "yellow/unable"],
    ),
    (
        N_("Using them changes the chance of winning by {a}, and a spade for a diamond or club by {c}."),
        ["edge_from_using_function_cards", "worth_of_a_spade_over_a_diamond_or_club"],
    ),
    (
        N_("Hiding the function cards, so that a green ban can bluff, changes its worth by {gap}."),
        ["worth_of_a_green_ban_hidden_against_shown"],
    ),
    (
        N_("With an opponent nearly out, a ban changes the chance of winning by {a}, and a reverse by {c}."),
        ["ban", "reverse"],
    ),
    (
        N_("Where players choose to break up a hand, that is worth {a}. Where they choose to yield, {c}."),
        ["gain_from_breaking_up", "gain_from_yielding"],
    ),
    (
        N_("Under a reverse and a ban at once, {a} of players are stopped by both and by neither alone."),
        ["stopped_by_both_and_by_neither_alone"],
    ),
    (
        N_("Answering a reverse, rather than yielding, changes the chance of winning by {a}."),
        ["cost_of_a_yield"],
    ),
    (
        N_("A reverse stops {b} of players. A ban stops {a} if it lasts four turns, and {c} if four rounds."),
        ["ban_turns=4", "ban_turns=16"],
    ),
)
_NUMBERS = range(1, len(CLAIMS) + 1)


class JudgedPart(NamedTuple):
    found: ResultRow
    reference: ResultRow
    difference: ResultRow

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


def parts_of_claim(result: PaperResult, number: int) -> dict[str, JudgedPart]:
    columns = (result.claims.rows_of(f"claim_{number}{end}") for end in (FOUND, REFERENCE, ""))
    return {str(rows[0].key): JudgedPart(*rows) for rows in zip(*columns, strict=True)}


def _verdict(result: PaperResult, number: int) -> str:
    return str(result.claims.run["claims"][f"claim_{number}"]["verdict"])


def _sentence(result: PaperResult, number: int) -> str:
    (wording, keys), parts = _FOUND[number - 1], parts_of_claim(result, number)
    if not all(key in parts for key in keys):
        return tr("This stored result does not measure it.")
    first, last = parts[keys[0]], parts[keys[-1]]
    if "{gap}" in wording:  # It may be too small to round.
        return paragraph(tr(wording, gap=first.difference), networks_text(first.difference))
    said = result.say(wording, a=first.found, b=first.reference, c=last.found, d=last.reference)
    held = sum(part.verdict == HOLDS for part in parts.values())
    tally = tr("Parts that hold: {held} of {count}.", held=held, count=len(parts))
    return paragraph(said, tally if len(parts) > len(keys) else "")


def _quotes() -> ReportTable:
    translation = (
        [] if language() == "zh" else [Heading("translation", Verbatim("Translation (not the paper's)"))]
    )
    lines: list[list[Cell]] = [
        [number, Verbatim(f"{words} ({tr(section)})"), *(Verbatim(english) for _ in translation)]
        for number, (section, words, english) in enumerate(QUOTES, 1)
    ]
    return ReportTable(
        "The claims in the paper's own words",
        ["Claim", Heading("words", "The paper's words"), *translation],
        lines,
        "For bans, claim 2 contradicts the paper's own ban formula, which grows with a colour's share. "
        "Claim 5 speaks of a suit that is required, but a ban forbids one, and is judged so.",
    )


def _part_text(key: str) -> str:
    pieces = key.split("/")
    return listing(count_text(int(p), "cards") if p.isdigit() else p if "=" in p else term(p) for p in pieces)


def _part_by_part(result: PaperResult) -> ReportTable:
    lines = (
        (number, _part_text(key), *part, part.criterion, part.verdict, basis_text(part.difference))
        for number in _NUMBERS
        for key, part in parts_of_claim(result, number).items()
    )
    return ReportTable(
        "The paper's claims, part by part",
        ["Claim", "Part", "Measured", "Set against", "Difference", "Should be", "Verdict", "Sample"],
        lines,
        paragraph(RULE, POINTS),
    )


def section(result: PaperResult) -> Section:
    found = Counter(_verdict(result, number) for number in _NUMBERS)
    answer = tr(
        "Of {count} claims, the figures support {held} wholly and {partly} in part, contradict {failed}, "
        "and leave {open} open.",
        count=len(CLAIMS),
        held=found[HOLDS],
        partly=found[IN_PART],
        failed=found[FAILS],
        open=found[UNDECIDED],
    )
    verdicts = ReportTable(
        "The paper's claims, with verdicts",
        ["Claim", "Verdict", Heading("found", "What was found")],
        (
            (Verbatim(f"{n}. {tr(claim.text)}"), _verdict(result, n), _sentence(result, n))
            for n, claim in enumerate(CLAIMS.values(), 1)
        ),
        "The report's table of the claims part by part gives each figure's interval and sample.",
        file="verdicts",
    )
    details = [_quotes(), _part_by_part(result)]
    return Section("Which of the paper's claims hold?", answer=answer, tables=[verdicts], details=details)
