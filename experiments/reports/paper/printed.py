"""The paper's two tables and its ban formula, rebuilt, and each in full beside dealt hands and real play."""

from itertools import product

from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.paper.formulas import BAN_COLOURS, CARDS_A_TURN, COLOURS, KIND_SIZES, VARIANT
from experiments.render import style
from experiments.render.document import Cell, Heading, Plot, ReportTable, Section, Term
from experiments.render.i18n import Verbatim, paragraph, titled, tr
from experiments.render.numbers import sample_text, samples_text
from experiments.reports.paper.result import PaperResult
from experiments.reports.simulation import ShownMetric
from sim.cards.functions import COLOUR_NAMES
from sim.cards.notation import SUIT_NAMES

_RESTRICTED = N_(
    "Restricted: the seat had a legal play without this restriction and none with it, bombs and the palette "
    "included and other restrictions kept. Shares are of the turns under it that had such a play."
)
_COLOUR_HEADINGS = {"black": N_("Black"), "blue": N_("Blue"), "red": N_("Red"), "yellow": N_("Yellow")}
_K = Heading("k", Verbatim("k"))
_QUESTIONS = (
    Heading("formula", "A Formula", "Do k cards drawn blind lack the colour? The paper's (1 − p)^k."),
    Heading("hypergeometric", "B Exact draw", "The same question, exactly: drawn without replacement."),
    Heading("draw", "C Simulated draw", "The same question, by Monte Carlo."),
    Heading("hand", "D Dealt hand", "Does a dealt hand have no play of this kind that shows the colour?"),
    Heading(
        "hand_given_kind",
        "E Hand with kind",
        "Does a dealt hand that holds this kind have none that shows the colour?",
    ),
    Heading(
        "restricted",
        "F Restricted",
        "In play, with this kind on the table, did a reverse's demand take away every legal play?",
    ),
    Heading("voluntary", "G Chose to yield", "On the same turns, did the seat yield though it could play?"),
    Heading("turns", "Turns", "How many turns F and G rest on."),
    Heading("unable", "H Unable", "In play, did the seat have no legal play, whatever the reason?"),
)


def _colours(result: PaperResult) -> dict[str, list[ResultRow]]:
    """Return each colour's number of cards, and its share."""
    rows = [*result.paper.rows_of("colour_cards"), *result.paper.rows_of("colour_share")]
    return {colour: [row for row in rows if row.key == colour] for colour in COLOURS}


def section(result: PaperResult) -> Section:
    table_1 = ReportTable(
        "Table 1. The base cards by suit and colour (rebuilt from the paper's method)",
        ["Suit", "Colour", "Cards", "Share"],
        (
            (SUIT_NAMES[COLOUR_NAMES.index(colour)], colour, *rows)
            for colour, rows in _colours(result).items()
        ),
        "The big jokers count as red and the small ones as black. No function card names black.",
        file="table-1",
    )
    table_2 = ReportTable(
        "Table 2. The chance that k cards include none of a colour, (1 − p)^k "
        "(rebuilt from the paper's method)",
        ["Kind", _K, *(_COLOUR_HEADINGS[colour] for colour in COLOURS)],
        ((Term(kind), k, *(result.table_2(kind, c) for c in COLOURS)) for kind, k in KIND_SIZES.items()),
        "p is the colour's share in Table 1. A bomb is taken as four cards.",
        "The formula makes no sense for four jokers, which are always two red cards and two black, nor for a "
        "straight flush, whose cards share one suit.",
        file="table-2",
    )
    return Section("The paper's two tables", tables=[table_1, table_2])


def table_1_plot(result: PaperResult) -> Plot:
    figure, axes = style.new_plot(
        "Exact, and rebuilt from the paper's method. Big jokers are red, small jokers black."
    )
    found = [(cards.estimate, share.estimate) for cards, share in _colours(result).values()]
    cards, shares = zip(*found, strict=True)
    bars = axes.bar(range(len(shares)), shares, 0.6, color=[style.CARD_COLOURS[c][0] for c in COLOURS])
    labels = [tr("{count:.0f} cards, {share:.1%}", count=count, share=share) for count, share in found]
    axes.bar_label(bars, labels, padding=3, fontsize=9)
    axes.margins(y=0.1)
    style.label_keys(axes, COLOURS)
    title = tr(
        "Table 1: each colour has {low:.0f} to {high:.0f} of the base cards", low=min(cards), high=max(cards)
    )
    style.label(axes, title, "Colour", "Share of the base cards")
    return figure


def _answers(result: PaperResult, kind: str, colour: str) -> dict[str, ResultRow | None]:
    """Return the figures of one cell of Table 2, by the letters of the questions that they answer."""
    games, draw, key = result.games[VARIANT], f"{KIND_SIZES.get(kind)}/{colour}", f"{kind}/{colour}"
    return {
        "A": result.paper.find("draw_lacks_colour", draw, "formula"),
        "B": result.paper.find("draw_lacks_colour", draw, "exact"),
        "C": result.draws.find("draw_lacks_colour", draw),
        "D": result.colours.find("no_play_with_colour", key),
        "E": result.colours.find("no_play_with_colour_given_kind", key),
        "F": games.find("demand_restricted", key),
        "G": games.find("demand_declined", key),
    }


def table_2_in_full(result: PaperResult) -> ReportTable:
    lines, turns = [], result.parts.get(f"turns {result.main}")
    for kind, colour in product([*KIND_SIZES, "any_play"], COLOURS):
        found, unable = (
            _answers(result, kind, colour),
            result.figure(f"reverse_unable/{kind}/{colour}").main,
        )
        if any(found.values()):
            trials = found["F"].trials if found["F"] else None
            lines.append((Term(kind), colour, KIND_SIZES.get(kind), *found.values(), trials, unable))
    sources = N_(
        "Column A is rebuilt from the paper's method. C: {draws}. D and E: {hands}; wilds count as red, "
        "the palette is not used, and a bomb may be of any size. F and G: {games}."
    )
    draws, hands, games = (
        sample_text(part.run) for part in (result.draws, result.colours, result.games[VARIANT])
    )
    return ReportTable(
        "Table 2 in full. Three different questions about lacking a colour",
        ["Kind", "Colour", _K, *_QUESTIONS],
        lines,
        tr(sources, draws=draws, hands=hands, games=games),
        titled("H", samples_text(turns)) if turns else "",
        _RESTRICTED,
        "A demand always falls on a follower, so there are no leads here. A dash means that the case never "
        "arose: no reverse is black, nothing beats four jokers, and players put no reverse on some kinds.",
        file="table-2-in-full",
    )


def table_2_plot(result: PaperResult) -> Plot:
    samples = samples_text(result.draws, result.colours, result.games[VARIANT])
    caption = N_("The formula is rebuilt from the paper's method."), samples, style.INTERVALS
    figure, panels = style.new_figure(len(BAN_COLOURS), 1, *caption, size=(8.5, 3.1), room=0.65)
    simulated = {
        "C": tr("k cards lack it: simulated"),
        "E": tr("A dealt hand holds the kind, but none in this colour"),
        "F": tr("In play, a demand for this colour left no legal play"),
    }
    for axes, colour in zip(panels, BAN_COLOURS, strict=True):
        cells = [_answers(result, kind, colour) for kind in KIND_SIZES]
        shifts = {"A": 0, "B": -0.22, "C": -0.22, "E": 0, "F": 0.22}
        found = {name: style.placed((cell[name] for cell in cells), shift) for name, shift in shifts.items()}
        axes.bar(
            *style.estimates(found["A"]),
            0.75,
            color="#D9D9D9",
            label=tr("k cards lack it: the paper's formula"),
        )
        axes.plot(*style.estimates(found["B"]), label=tr("k cards lack it: exact"), **style.EXACT)
        for (letter, name), mark in zip(simulated.items(), style.SERIES, strict=False):
            style.draw_points(axes, found[letter], name, mark)
        axes.set_ylim(-0.03, 1.03)
        style.label_keys(axes, list(KIND_SIZES))
        title = tr("Table 2 beside dealt hands and real play: {colour}", colour=tr(colour))
        style.label(axes, title, "Kind of play (k cards)" if axes is panels[-1] else "", "Chance")
    figure.legend(*axes.get_legend_handles_labels(), loc="upper center", ncols=2, frameon=False, fontsize=9)
    return figure


def ban_formula(result: PaperResult) -> ReportTable:
    lines, notes = [], []
    for n in CARDS_A_TURN:
        rows = [result.paper.find("ban_formula", f"{n}/{colour}", "formula") for colour in BAN_COLOURS]
        lines.append((tr("Formula, n = {n}", n=n), *rows))
    for turns, games in result.by_ban_turns.items():
        rows = [games.find("ban_restricted_any_turn", colour) for colour in BAN_COLOURS]
        lines.append((tr("Measured, ban_turns = {turns}", turns=turns), *rows))
        pace = tr("Cards a turn (n): {figure}.", figure=games.find("cards_per_turn"))
        notes.append(paragraph(samples_text(games), pace))
    return ReportTable(
        "The ban formula, 1 − (1 − p)^(4n) (rebuilt from the paper's method), beside play",
        ["Source", *(_COLOUR_HEADINGS[colour] for colour in BAN_COLOURS)],
        lines,
        "The formula is the chance that 4n cards drawn blind include the colour, for n cards a turn. "
        "'Measured' is the share of bans that restricted any seat on any of their turns. The paper's claim "
        "is about one player, whose risk is in the table by rounds.",
        *notes,
        file="ban-formula",
    )


def bans_in_full(result: PaperResult) -> ReportTable:
    columns, lines = [], []
    for turns in result.by_ban_turns:
        stopped = tr("Did a ban of {turns} turns leave no legal play?", turns=turns)
        declined = tr("Chose not to play ({turns})", turns=turns)
        columns += [
            Heading(f"restricted_{turns}", tr("Restricted ({turns})", turns=turns), stopped),
            Heading(f"voluntary_{turns}", declined, "Did it pass or yield though it could play?"),
            Heading(f"turns_{turns}", tr("Turns ({turns})", turns=turns)),
        ]
    for table, colour in product(("lead", *KIND_SIZES, "any_play"), BAN_COLOURS):
        cells: list[Cell] = []
        for games in result.by_ban_turns.values():
            row = games.find("ban_restricted", f"{table}/{colour}")
            cells += [row, games.find("ban_declined", f"{table}/{colour}"), row and row.trials]
        if any(cells):
            lines.append((Term(table), colour, *cells))
    return ReportTable(
        "Turns under a ban, by what is on the table",
        [Heading("table", "On the table"), "Colour", *columns],
        lines,
        samples_text(*result.by_ban_turns.values()),
        _RESTRICTED,
        "'Any play' pools all kinds and leaves out leads. Under bans alone, choosing not to play is a pass.",
        file="bans-in-full",
    )


def bans_plot(result: PaperResult) -> Plot:
    parts, title = (
        result.by_ban_turns,
        N_("Turns on which a ban took away every legal play, ban_turns = {turns}"),
    )
    figure, panels = style.new_figure(
        len(parts), 1, samples_text(*parts.values()), style.INTERVALS, size=(8.5, 3.4)
    )
    for axes, (turns, games) in zip(panels, parts.items(), strict=True):
        ShownMetric(games, "ban_restricted").draw(axes)
        axes.set(xlabel=tr("On the table"), ylim=(-0.03, 1.03))
        axes.set_title(tr(title, turns=turns), loc="left", fontsize=11)
    return figure
