"""The paper's two tables and its ban formula, rebuilt, and each beside real play."""

from itertools import product

from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.paper.formulas import BAN_COLOURS, CARDS_A_TURN, COLOURS, FORMULA_TURNS, KIND_SIZES
from experiments.render.document import Cell, Heading, ReportTable, Section, Term
from experiments.render.i18n import Verbatim, listing, term, tr
from experiments.reports.paper.result import SHARES, WHY_REBUILT, PaperResult, table_2
from sim.cards.functions import COLOUR_NAMES
from sim.cards.notation import SUIT_NAMES

_HEADINGS = {"black": N_("Black"), "blue": N_("Blue"), "red": N_("Red"), "yellow": N_("Yellow")}
_K = Heading("k", Verbatim("k"))
_QUESTIONS = (
    Heading("formula", "Formula", "The paper's chance that k cards drawn blind lack the colour."),
    Heading("hypergeometric", "Exact draw", "The same chance, with no card put back."),
    Heading("draw", "Simulated draw", "The same chance, by Monte Carlo."),
    Heading("hand", "Dealt hand", "A whole dealt hand has no play of this kind that includes the colour."),
)


def _colour(paper: Estimates, colour: str) -> list[ResultRow]:
    """Return a colour's number of cards, and its share."""
    return [row for name in ("colour_cards", "colour_share") if (row := paper.find(name, colour, "exact"))]


def in_brief(paper: Estimates) -> ReportTable:
    """Return both tables as one, for a terminal. Kinds of play that have as many cards share a line."""
    counts = (_colour(paper, colour) for colour in COLOURS)
    lines: list[list[Cell]] = [
        [N_("Table 1: cards, and their share p"), *(f"{n.estimate:.0f}, {p.estimate:.1%}" for n, p in counts)]
    ]
    for k in sorted(set(KIND_SIZES.values())):
        kinds = [kind for kind, size in KIND_SIZES.items() if size == k]
        label = tr("Table 2, k = {k}: {kinds}", k=k, kinds=listing(map(term, kinds)))
        lines.append([label, *(table_2(paper, kinds[0], colour) for colour in COLOURS)])
    return ReportTable(
        "The paper's tables, rebuilt from its method: k cards lack a colour with chance (1 − p)^k",
        ["Figure", *(_HEADINGS[colour] for colour in COLOURS)],
        lines,
    )


def _in_full(result: PaperResult) -> ReportTable:
    def line(kind: str, colour: str) -> list[Cell]:
        draw = f"{KIND_SIZES[kind]}/{colour}"
        return [
            *(Term(kind), colour, table_2(result.paper, kind, colour)),
            result.paper.find("draw_lacks_colour", draw, "exact"),
            result.parts["draws"].find("draw_lacks_colour", draw),
            result.parts["colours"].find("no_play_with_colour", f"{kind}/{colour}"),
            *result.risks(kind, colour),
        ]

    return result.tabulate(
        "Every colour: the formula, simulated draws, dealt hands and play",
        ["Kind", "Colour", *_QUESTIONS, *SHARES],
        (line(kind, colour) for kind, colour in product(KIND_SIZES, COLOURS)),
        "In a dealt hand, wilds count as red and the palette is not used. A dash means that the case never "
        "arose: no reverse is black, and nothing beats four jokers.",
    )


def tables(result: PaperResult) -> Section:
    paper = result.paper
    first = ReportTable(
        "Table 1. The 108 ordinary cards by suit and colour",
        ["Suit", "Colour", "Cards", "Share"],
        ((SUIT_NAMES[COLOUR_NAMES.index(colour)], colour, *_colour(paper, colour)) for colour in COLOURS),
        "The big jokers count as red and the small ones as black. No function card names black.",
        file="table-1",
    )
    second = ReportTable(
        "Table 2. The chance that the k cards of a play lack a colour, (1 − p)^k",
        ["Kind", _K, *(_HEADINGS[colour] for colour in COLOURS)],
        ((Term(kind), k, *(table_2(paper, kind, c) for c in COLOURS)) for kind, k in KIND_SIZES.items()),
        "p is the colour's share in Table 1. A bomb is taken as four cards. A tube is three pairs in a row, "
        "and a plate two triples in a row.",
        "The formula makes no sense for the joker bomb, which is always two red cards and two black, nor for "
        "a straight flush, whose cards share one suit.",
        file="table-2",
    )
    in_play = result.tabulate(
        "The risk of a yellow reverse, by the paper and in play",
        [Heading("kind", "Play to beat"), Heading("formula", "The paper"), *SHARES],
        ((Term(kind), table_2(paper, kind), *result.risks(kind)) for kind in KIND_SIZES),
        "The paper offers its second table as the risk of being unable to answer a reverse. In play, an "
        "answer comes from a whole hand and must beat the table. Bombs and the palette count as answers.",
        file="table-2-in-play",
    )
    shown = [first, second, in_play]
    return Section("The paper's two tables", answer=WHY_REBUILT, tables=shown, details=[_in_full(result)])


def ban_formula(result: PaperResult) -> Section:
    def measured(share: str) -> list[ResultRow | None]:
        return [result.figure(f"player_{share}/{FORMULA_TURNS}/{colour}") for colour in BAN_COLOURS]

    def formula(n: int) -> list[ResultRow | None]:
        return [result.paper.find("ban_formula", f"{n}/{colour}", "formula") for colour in BAN_COLOURS]

    table = result.tabulate(
        "One player's risk in four rounds of a ban, by the formula and in play",
        ["Source", *(_HEADINGS[colour] for colour in BAN_COLOURS)],
        [
            (tr("Formula, n as in play"), *map(result.ban_formula, BAN_COLOURS)),
            (tr("In play: stopped by the ban"), *measured("restricted")),
            (tr("In play: unable to play"), *measured("unable")),
            *((tr("Formula, n = {n}", n=n), *formula(n)) for n in CARDS_A_TURN),
        ],
        tr(
            "The formula is 1 − (1 − p)^(4n), where n is the number of cards played a turn. In play that is "
            "{n}. A round is one turn for each player, so the ban lasts 16 turns here.",
            n=result.pace,
        ),
        "A player counts as unable to play if at least once it has no legal play, for whatever reason. It is "
        "stopped by the ban if it would then have had one without the ban.",
        file="ban-formula",
    )
    answer = result.say(
        "For yellow it gives {formula}. In play the ban stops {player_restricted/4/yellow} of players.",
        formula=result.ban_formula(),
    )
    return Section("The ban formula", answer=answer, tables=[table])
