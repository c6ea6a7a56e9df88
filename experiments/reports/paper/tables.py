"""The paper's tables beside what happens in play, the games side by side, and the readings of the rules."""

from collections.abc import Mapping, Sequence

from experiments.core.estimates import Estimates, Method, ResultRow
from experiments.core.marks import N_
from experiments.paper import formulas
from experiments.paper.evidence import READINGS
from experiments.paper.experiment import PLAYERS
from experiments.render.document import Cell, Table, TableColumn, Term, plain_columns
from experiments.render.i18n import (
    listing,
    paragraph,
    pgettext,
    player_text,
    term,
    titled,
    tr,
    translate,
    variant_text,
)
from experiments.render.numbers import METHOD_NAMES, count_text, figure_text, sample_text, samples_text
from experiments.reports.comparison import survival
from experiments.reports.comparison.result import ComparisonResult
from experiments.reports.comparison.tables import variants_across, variants_down
from experiments.reports.paper.result import PaperResult, Readings
from experiments.training.runner import RETRAINED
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
LADDER_METHOD = N_(
    "Each deal is played in every seating, and intervals are over deals. In Gandengyan the first "
    "player has one seat, and the second has all the others."
)


def _trials(row: ResultRow | None) -> Cell:
    return row.trials if row else None


def table_1(result: PaperResult) -> Table:
    lines: list[list[Cell]] = [
        [
            SUIT_NAMES[COLOUR_NAMES.index(colour)],
            colour,
            result.paper.find("colour_cards", colour, "exact"),
            result.paper.find("colour_share", colour, "exact"),
        ]
        for colour in formulas.COLOURS
    ]
    note = N_("The big jokers count as red and the small ones as black. No function card names black.")
    title = N_("Table 1. The base cards by suit and colour (rebuilt from the paper's method)")
    return Table(title, plain_columns(N_("Suit"), N_("Colour"), N_("Cards"), N_("Share")), lines, [note])


def table_2(result: PaperResult) -> Table:
    lines: list[list[Cell]] = [
        [
            Term(kind),
            k,
            *(result.paper.find("draw_lacks_colour", f"{k}/{c}", "formula") for c in formulas.COLOURS),
        ]
        for kind, k in formulas.KIND_SIZES.items()
    ]
    columns = [
        *plain_columns(N_("Kind")),
        TableColumn("k", "k"),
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


def table_2_in_full(result: PaperResult) -> Table:
    games, turns = result.games[formulas.VARIANT], result.parts.get(f"turns {PLAYERS[0]}")
    columns = [
        *plain_columns(N_("Kind"), N_("Colour")),
        TableColumn("k", "k"),
        TableColumn(
            "formula", N_("A Formula"), N_("Do k cards drawn blind lack the colour? The paper's (1 − p)^k.")
        ),
        TableColumn(
            "hypergeometric", N_("B Exact draw"), N_("The same question, exactly: drawn without replacement.")
        ),
        TableColumn("draw", N_("C Simulated draw"), N_("The same question, by Monte Carlo.")),
        TableColumn(
            "hand",
            N_("D Dealt hand"),
            N_("Does a dealt hand have no play of this kind that shows the colour?"),
        ),
        TableColumn(
            "hand_given_kind",
            N_("E Hand with kind"),
            N_("Does a dealt hand that holds this kind have none that shows the colour?"),
        ),
        TableColumn(
            "restricted",
            N_("F Restricted"),
            N_("In play, with this kind on the table, did a reverse's demand take away every legal play?"),
        ),
        TableColumn(
            "voluntary",
            N_("G Chose to yield"),
            N_("On the same turns, did the seat yield though it could play?"),
        ),
        TableColumn("turns", N_("Turns"), N_("How many turns F and G rest on.")),
        TableColumn(
            "unable", N_("H Unable"), N_("In play, did the seat have no legal play, whatever the reason?")
        ),
    ]
    lines: list[list[Cell]] = []
    for kind, k in [*formulas.KIND_SIZES.items(), ("any_play", None)]:
        for colour in formulas.COLOURS:
            draw, key = f"{k}/{colour}", f"{kind}/{colour}"
            restricted = games.find("demand_restricted", key)
            figures = [
                result.paper.find("draw_lacks_colour", draw, "formula"),
                result.paper.find("draw_lacks_colour", draw, "exact"),
                result.draws.find("draw_lacks_colour", draw),
                result.colours.find("no_play_with_colour", key),
                result.colours.find("no_play_with_colour_given_kind", key),
                restricted,
                games.find("demand_declined", key),
            ]
            unable = result.across("turns", "reverse_unable", key)
            if any(figures):
                lines.append([Term(kind), colour, k, *figures, _trials(restricted), unable.main])
    notes = [
        tr(
            "Column A is rebuilt from the paper's method. C: {draws}. D and E: {hands}; wilds count as red, "
            "the palette is not used, and a bomb may be of any size. F and G: {games}.",
            draws=sample_text(result.draws.run),
            hands=sample_text(result.colours.run),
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


def ban_formula(result: PaperResult) -> Table:
    lines: list[list[Cell]] = [
        [
            tr("Formula, n = {n}", n=n),
            *(result.paper.find("ban_formula", f"{n}/{c}", "formula") for c in formulas.BAN_COLOURS),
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
    for turns, games in result.by_ban_turns.items():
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


def bans_in_full(result: PaperResult) -> Table:
    columns = [TableColumn("table", N_("On the table")), TableColumn("colour", N_("Colour"))]
    for turns in result.by_ban_turns:
        columns += [
            TableColumn(
                f"restricted_{turns}",
                tr("Restricted ({turns})", turns=turns),
                tr("Did a ban of {turns} turns leave no legal play?", turns=turns),
            ),
            TableColumn(
                f"voluntary_{turns}",
                tr("Chose not to play ({turns})", turns=turns),
                N_("Did it pass or yield though it could play?"),
            ),
            TableColumn(f"turns_{turns}", tr("Turns ({turns})", turns=turns)),
        ]
    lines: list[list[Cell]] = []
    for table in ("lead", *formulas.KIND_SIZES, "any_play"):
        for colour in formulas.BAN_COLOURS:
            cells: list[Cell] = []
            for games in result.by_ban_turns.values():
                restricted = games.find("ban_restricted", f"{table}/{colour}")
                cells += [restricted, games.find("ban_declined", f"{table}/{colour}"), _trials(restricted)]
            if any(cells):
                lines.append([Term(table), colour, *cells])
    notes = [
        samples_text(*result.by_ban_turns.values()),
        _RESTRICTED,
        N_(
            "'Any play' pools all kinds and leaves out leads. Under bans alone, choosing not to play is a "
            "pass."
        ),
    ]
    return Table(N_("Turns under a ban, by what is on the table"), columns, lines, notes)


def _side_by_side(
    title: str,
    results: Mapping[str, Estimates],
    metrics: Mapping[str, str],
    methods: Sequence[Method] = ("simulated",),
) -> Table:
    """A column for each game and method. A distribution gives its mean, and other metrics every key."""
    sources = [(game, method) for game in results for method in methods]
    lines: list[list[Cell]] = []
    for metric, wording in metrics.items():
        found = dict.fromkeys(row.key for part in results.values() for row in part.rows_of(metric))
        axis = next((r.run["metrics"][metric]["axis"] for r in results.values() if r.rows_of(metric)), "")
        sizes = sorted(filter(lambda key: str(key).isdigit(), found), key=lambda key: int(str(key)))
        for key in [None] if None in found else dict.fromkeys([*sizes, *found]):
            cells = [results[game].find(metric, key, method) for game, method in sources]
            name = count_text(int(str(key)), "cards") if key in sizes else key and term(pgettext(axis, key))
            lines.append([translate(wording, key=name), *cells])
    columns = [
        TableColumn(
            f"{game}_exact" if method == "exact" else game,
            listing([variant_text(game), translate(METHOD_NAMES[method])])
            if len(methods) > 1
            else variant_text(game),
        )
        for game, method in sources
    ]
    return Table(title, [*plain_columns(N_("Figure")), *columns], lines, [samples_text(*results.values())])


def _with(results: Mapping[str, Estimates], metric: str) -> dict[str, Estimates]:
    return {game: part for game, part in results.items() if metric in part.run["metrics"]}


def bombs_dealt(result: PaperResult) -> Table:
    metrics = {
        "natural_bombs": N_("Natural bombs a hand"),
        "table_bombs": N_("Natural bombs at the table"),
        "rank_bombs_with_wilds": N_("Bombs a hand, with wilds"),
        "natural_bombs_by_size": N_("Natural bombs a hand, of {key}"),
        "bomb_of_size": N_("Can form a bomb of {key}, with wilds"),
        "straight_flush_natural": N_("Natural straight flush"),
        "straight_flush_with_wilds": N_("Straight flush, with wilds"),
        "four_jokers": N_("Four jokers"),
    }
    return _side_by_side(
        N_("Bombs dealt"), _with(result.deals, "natural_bombs"), metrics, ("exact", "simulated")
    )


def opening_hands(result: PaperResult) -> Table:
    metrics = {
        "wilds": N_("Wilds a hand"),
        "twos": N_("Natural 2s a hand"),
        "pairs": N_("Natural pairs a hand"),
        "bombs": N_("Natural bombs a hand"),
        "can_form_natural": N_("Holds a natural {key}"),
        "can_form_with_wilds": N_("Can form a {key}, with wilds"),
    }
    return _side_by_side(
        N_("Gandengyan's opening hands"), _with(result.deals, "twos"), metrics, ("exact", "simulated")
    )


def bombs_played(result: PaperResult) -> Table:
    metrics = {"bombs_played": N_("All bombs"), "bombs_played_by_size": N_("{key}")}
    return _side_by_side(N_("Bombs played a game, by size"), _with(result.games, "bombs_played"), metrics)


def play(result: PaperResult) -> Table:
    metrics = {
        "leader_win_rate": N_("The first leader's side wins"),
        "turns": N_("Turns a game"),
        "plays": N_("Plays a game"),
        "finish": N_("Finish {key}"),
        "bans": N_("Bans a game"),
        "reverses": N_("Reverses a game"),
        "palettes": N_("Palettes a game"),
        "harvests": N_("Harvests a game"),
        "yields": N_("Yields a game"),
        "payment": N_("Points that a loser pays"),
        "spring_rate": N_("Springs"),
        "blocked_rate": N_("Blocked games"),
    }
    return _side_by_side(N_("Single games"), result.games, metrics)


def matches(result: PaperResult) -> Table:
    metrics = {
        "match_length": N_("Rounds a match"),
        "tribute": N_("Tribute: {key}"),
        "match_turns": N_("Turns a match"),
        "match_total": N_("The winner's total"),
        "match_tie_rate": N_("Shared wins"),
    }
    return _side_by_side(N_("Whole matches"), result.matches, metrics)


def _first(part: Estimates, metric: str) -> ResultRow | None:
    """The first player's figure."""
    return next(iter(part.rows_of(metric)), None)


def ladder(result: PaperResult) -> Table:
    columns = [
        *plain_columns(N_("Game"), N_("Player"), N_("Against"), N_("Deals")),
        TableColumn("win_rate", N_("Wins"), N_("The share of games that the player wins.")),
        TableColumn("even", N_("Even"), N_("What that would be between equals.")),
        TableColumn("levels", N_("Levels"), N_("Levels won a round, less those lost.")),
        TableColumn("payment", N_("Points"), N_("Points won a game, less those paid.")),
    ]
    lines: list[list[Cell]] = [
        [
            variant_text(game),
            *map(player_text, str(part.run["players"]).split(",")),
            part.run["count"],
            _first(part, "player_win_rate"),
            f"{1 / part.run['seatings']:.0%}",
            _first(part, "player_levels"),
            _first(part, "player_payment"),
        ]
        for game, results in result.ladders.items()
        for part in results
    ]
    return Table(
        N_("The ladder of players"),
        columns,
        lines,
        [paragraph(LADDER_METHOD, tr("Seed {seed}.", seed=result.seed))],
    )


def _by_reading(part: Readings, title: str) -> Table:
    full = variants_down(part, title, part.lines)
    meanings = (titled(name, translate(text)) for name, text in READINGS.items())
    lines = [[line[0], *line[2:]] for line in full.lines]
    columns = [TableColumn("reading", N_("Reading")), *full.columns[2:]]
    return Table(full.title, columns, lines, [*meanings, *full.notes])


def readings(result: PaperResult) -> Table:
    return _by_reading(result.readings, N_("Headline results under each reading of the paper"))


def retrained_readings(result: PaperResult) -> Table:
    return _by_reading(result.retrained, N_("Headline results under each reading, after retraining"))


def edges(result: PaperResult) -> Table:
    before, after = (
        part.rows_of("skill_edge") for part in (result.parts["shipped readings"], result.retrained)
    )
    lines: list[list[Cell]] = [
        [result.readings.label(old.variant), old, new] for old, new in zip(before, after, strict=True)
    ]
    columns = [
        TableColumn("reading", N_("Reading")),
        *(TableColumn(name, player_text(name)) for name in ("learned", RETRAINED)),
    ]
    note = paragraph(
        N_("The edge is the share of wins above 50%. The learned player was trained under the default only."),
        tr("Samples: {samples}.", samples=count_text(after[0].n, after[0].unit)),
    )
    return Table(N_("The edge over the planner under each reading"), columns, lines, [note])


def after_retraining(result: PaperResult) -> Table:
    return survival.table(result.readings, result.retrained, result.conclusions)


def worth(metric: str, result: PaperResult) -> Table:
    part = ComparisonResult.of(result.evidence)
    lines = [line for line in part.lines if line.metric == metric and part.figures(line)]
    return variants_across(part, lines[0].about["title"] if lines else "", lines)
