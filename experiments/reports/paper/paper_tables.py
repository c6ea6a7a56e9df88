"""The paper's tables, beside what is counted and what happens in play."""

from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.paper import formulas
from experiments.paper.experiment import PLAYERS, Reproduction
from experiments.render.document import Cell, Column, Table, Term, plain_columns
from experiments.render.i18n import paragraph, titled, tr
from experiments.render.numbers import figure_text, sample_text, samples_text
from experiments.reports.paper.across import across
from sim.cards.functions import COLOUR_NAMES
from sim.cards.notation import SUIT_NAMES

WHY_REBUILT = N_(
    "The paper's printed numbers are not available, so its tables are rebuilt from the method that it states."
)
WARNING = N_(
    "The formula makes no sense for four jokers, which are always two red cards and two black, nor for a "
    "straight flush, whose cards share one suit."
)
_RESTRICTED = N_(
    "Restricted: the seat had a legal play without this restriction and none with it, bombs and the palette "
    "included and other restrictions kept. Shares are of the turns under it that had such a play."
)
_COLOUR_HEADINGS = {"black": N_("Black"), "blue": N_("Blue"), "red": N_("Red"), "yellow": N_("Yellow")}


def _trials(row: ResultRow | None) -> Cell:
    return row.trials if row else None


def table_1(done: Reproduction) -> Table:
    lines: list[list[Cell]] = [
        [
            SUIT_NAMES[COLOUR_NAMES.index(colour)],
            colour,
            done.paper.find("colour_cards", colour, "exact"),
            done.paper.find("colour_share", colour, "exact"),
        ]
        for colour in formulas.COLOURS
    ]
    note = N_("The big jokers count as red and the small ones as black. No function card names black.")
    title = N_("Table 1. The base cards by suit and colour (rebuilt from the paper's method)")
    return Table(title, plain_columns(N_("Suit"), N_("Colour"), N_("Cards"), N_("Share")), lines, [note])


def table_2(done: Reproduction) -> Table:
    lines: list[list[Cell]] = [
        [
            Term(kind),
            k,
            *(done.paper.find("draw_lacks_colour", f"{k}/{c}", "formula") for c in formulas.COLOURS),
        ]
        for kind, k in formulas.KIND_SIZES.items()
    ]
    columns = [
        *plain_columns(N_("Kind")),
        Column("k", "k"),
        *plain_columns(*(_COLOUR_HEADINGS[colour] for colour in formulas.COLOURS)),
    ]
    title = N_(
        "Table 2. The chance that k cards include none of a colour, (1 − p)^k "
        "(rebuilt from the paper's method)"
    )
    return Table(
        title,
        columns,
        lines,
        [N_("p is the colour's share in Table 1. A bomb is taken as four cards."), WARNING],
    )


def table_2_in_full(done: Reproduction) -> Table:
    games, turns = done.games[formulas.VARIANT], done.parts.get(f"turns {PLAYERS[0]}")
    columns = [
        *plain_columns(N_("Kind"), N_("Colour")),
        Column("k", "k"),
        Column(
            "formula", N_("A Formula"), N_("Do k cards drawn blind lack the colour? The paper's (1 − p)^k.")
        ),
        Column(
            "hypergeometric", N_("B Exact draw"), N_("The same question, exactly: drawn without replacement.")
        ),
        Column("draw", N_("C Simulated draw"), N_("The same question, by Monte Carlo.")),
        Column(
            "hand",
            N_("D Dealt hand"),
            N_("Does a dealt hand have no play of this kind that shows the colour?"),
        ),
        Column(
            "hand_given_kind",
            N_("E Hand with kind"),
            N_("Does a dealt hand that holds this kind have none that shows the colour?"),
        ),
        Column(
            "restricted",
            N_("F Restricted"),
            N_("In play, with this kind on the table, did a reverse's demand take away every legal play?"),
        ),
        Column(
            "voluntary",
            N_("G Chose to yield"),
            N_("On the same turns, did the seat yield though it could play?"),
        ),
        Column("turns", N_("Turns"), N_("How many turns F and G rest on.")),
        Column(
            "unable", N_("H Unable"), N_("In play, did the seat have no legal play, whatever the reason?")
        ),
    ]
    lines: list[list[Cell]] = []
    for kind, k in [*formulas.KIND_SIZES.items(), ("any_play", None)]:
        for colour in formulas.COLOURS:
            draw, key = f"{k}/{colour}", f"{kind}/{colour}"
            restricted = games.find("demand_restricted", key)
            figures = [
                done.paper.find("draw_lacks_colour", draw, "formula"),
                done.paper.find("draw_lacks_colour", draw, "exact"),
                done.draws.find("draw_lacks_colour", draw),
                done.colours.find("no_play_with_colour", key),
                done.colours.find("no_play_with_colour_given_kind", key),
                restricted,
                games.find("demand_declined", key),
            ]
            unable = across(done, "turns", "reverse_unable", key)
            if any(figures):
                lines.append([Term(kind), colour, k, *figures, _trials(restricted), unable.main])
    notes = [
        tr(
            "Column A is rebuilt from the paper's method. C: {draws}. D and E: {hands}; wilds count as red, "
            "the palette is not used, and a bomb may be of any size. F and G: {games}.",
            draws=sample_text(done.draws.run),
            hands=sample_text(done.colours.run),
            games=sample_text(games.run),
        ),
        *([titled("H", samples_text(turns))] if turns else []),
        _RESTRICTED,
        N_(
            "A demand always falls on a follower, so there are no leads here. A dash means that the case "
            "never arose: no reverse is black, nothing beats four jokers, and players put no reverse on some "
            "kinds."
        ),
    ]
    return Table(
        N_("Table 2 in full. Three different questions about lacking a colour"), columns, lines, notes
    )


def ban_formula(done: Reproduction) -> Table:
    lines: list[list[Cell]] = [
        [
            tr("Formula, n = {n}", n=n),
            *(done.paper.find("ban_formula", f"{n}/{c}", "formula") for c in formulas.BAN_COLOURS),
        ]
        for n in formulas.CARDS_A_TURN
    ]
    notes = [
        N_(
            "The formula is the chance that 4n cards drawn blind include the colour, for n cards a turn. "
            "'Measured' is the share of bans that restricted any seat on any of their turns. The paper's "
            "claim is about one player, whose risk is in the table by rounds."
        )
    ]
    for turns, games in done.by_ban_turns.items():
        measured = (games.find("ban_restricted_any_turn", colour) for colour in formulas.BAN_COLOURS)
        lines.append([tr("Measured, ban_turns = {turns}", turns=turns), *measured])
        notes.append(
            paragraph(
                samples_text(games),
                tr("Cards a turn (n): {figure}.", figure=figure_text(games.find("cards_per_turn"))),
            )
        )
    columns = plain_columns(N_("Source"), *(_COLOUR_HEADINGS[colour] for colour in formulas.BAN_COLOURS))
    return Table(
        N_("The ban formula, 1 − (1 − p)^(4n) (rebuilt from the paper's method), beside play"),
        columns,
        lines,
        notes,
    )


def bans_in_full(done: Reproduction) -> Table:
    columns = [Column("table", N_("On the table")), Column("colour", N_("Colour"))]
    for turns in done.by_ban_turns:
        columns += [
            Column(
                f"restricted_{turns}",
                tr("Restricted ({turns})", turns=turns),
                tr("Did a ban of {turns} turns leave no legal play?", turns=turns),
            ),
            Column(
                f"voluntary_{turns}",
                tr("Chose not to play ({turns})", turns=turns),
                N_("Did it pass or yield though it could play?"),
            ),
            Column(f"turns_{turns}", tr("Turns ({turns})", turns=turns)),
        ]
    lines: list[list[Cell]] = []
    for table in ("lead", *formulas.KIND_SIZES, "any_play"):
        for colour in formulas.BAN_COLOURS:
            cells: list[Cell] = []
            for games in done.by_ban_turns.values():
                restricted = games.find("ban_restricted", f"{table}/{colour}")
                cells += [restricted, games.find("ban_declined", f"{table}/{colour}"), _trials(restricted)]
            if any(cells):
                lines.append([Term(table), colour, *cells])
    notes = [
        samples_text(*done.by_ban_turns.values()),
        _RESTRICTED,
        N_(
            "'Any play' pools all kinds and leaves out leads. Under bans alone, choosing not to play is a "
            "pass."
        ),
    ]
    return Table(N_("Turns under a ban, by what is on the table"), columns, lines, notes)
