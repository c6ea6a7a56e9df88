"""How often reverses and bans leave a player with no play, alone and together."""

from collections.abc import Mapping
from functools import partial

from experiments.core.marks import N_
from experiments.paper.formulas import FORMULA_TURNS, KIND_SIZES, colour_share
from experiments.paper.restrictions import COLOUR, HAND_SIZES, KIND
from experiments.render import style
from experiments.render.document import Cell, Heading, Plot, ReportTable, Section, Term
from experiments.render.i18n import Verbatim, paragraph, player_text, term, titled, tr
from experiments.render.numbers import samples_text
from experiments.reports.paper import drawing, printed
from experiments.reports.paper.claims import corrected, heading
from experiments.reports.paper.result import LONG_BANS, MEANINGS, RANGE, SHARES, AcrossPlayers, PaperResult

# The steps from Table 2 to real play that are plotted, and those that only the tables have.
_STEPS = {
    "every_single": N_("If every single carried a yellow reverse, with bans lifted"),
    "with_bans": N_("The same turns, with the bans that were running"),
    "in_play": N_("Real yellow reverses, as the players time them"),
}
_ALL_STEPS = _STEPS | {
    "no_ban": N_("If every single carried one, on the turns with no ban running"),
    "unlocked": N_("Real yellow reverses, when yellow is not also banned"),
}
_COMPOUND = {
    "stopped_by_demand": N_("The reverse's demand alone would stop the player"),
    "stopped_by_bans": N_("The bans alone would"),
    "stopped_by_both": N_("Together they do"),
    "stopped_only_by_both": N_("Together they do, and neither would alone"),
}
_LEGENDS = N_("Unable: no legal play"), N_("Restricted: would have had one")
_SHARE_COLUMNS = [column for name, text in SHARES.items() for column in AcrossPlayers.columns(name, text)]
_ROUNDS = range(1, FORMULA_TURNS + 1)
_QUARTERS = [0, 0.25, 0.5, 0.75, 1]


def _cells(result: PaperResult, step: str, key: str = "") -> list[Cell]:
    """Fill the columns of the shares that are unable and restricted."""
    return [cell for figure in result.shares(step, key) for cell in figure.cells]


def _before_play(result: PaperResult) -> dict[str, AcrossPlayers]:
    """Return the first two steps from Table 2 to real play, which depend on no player."""
    dealt = result.colours.find("no_play_with_colour", f"{KIND}/{COLOUR}")
    return {
        N_("Table 2: one card drawn blind is not yellow"): AcrossPlayers([result.table_2()]),
        N_("A dealt hand has no yellow single"): AcrossPlayers([dealt]),
    }


def steps_plot(result: PaperResult) -> Plot:
    before, colours = _before_play(result), [colour for colour, _ in drawing.MARKS]
    groups = {label: [(figure, "#9A9A9A")] for label, figure in before.items()}
    groups |= {label: list(zip(result.shares(step), colours, strict=True)) for step, label in _STEPS.items()}
    title = result.say(
        "A single under a yellow reverse cannot be answered {in_play_unable:value} of the time; Table 2 says "
        "{table_2:value}",
        table_2=result.table_2(),
    )
    figure, axes = drawing.bars(groups, title, "", result.samples_note("turns"))
    for colour, name in zip(colours, _LEGENDS, strict=True):
        axes.plot([], [], color=colour, linewidth=7, label=tr(name))
    axes.set_xlim(0, 1)
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.085), ncols=2, frameon=False, fontsize=9)
    return figure


def _steps_table(result: PaperResult) -> ReportTable:
    before = ((label, figure.main, None, None, None) for label, figure in _before_play(result).items())
    return ReportTable(
        "From Table 2 to real play: a single under a yellow reverse",
        ["Question", *_SHARE_COLUMNS],
        [*before, *((label, *_cells(result, step)) for step, label in _ALL_STEPS.items())],
        MEANINGS,
        "The lines with 'if' ask of the player who moves next after any single whether it could have met a "
        "demand for yellow. A real reverse would fall on the other opponent. Bombs and the palette count as "
        "answers.",
        paragraph(result.samples_note("turns"), samples_text(result.colours)),
        file="reverse-risk",
    )


def _hand_size_plot(result: PaperResult) -> Plot:
    points = {band: result.shares("in_play", band) for band in reversed(HAND_SIZES)}
    caption = N_("The play to beat is a single under a yellow reverse."), result.samples_note("turns")
    figure, axes = drawing.curves(points, [1 - colour_share(COLOUR)] * len(points), *caption)
    title = result.say(
        "{in_play_unable/21+:value} cannot answer a reverse with over 20 cards in hand, and "
        "{in_play_unable/1-5:value} with five or fewer"
    )
    style.label(axes, title, "Base cards in hand", "Share of turns")
    axes.legend(loc="lower right", **drawing.LEGEND)
    return figure


def _hand_size_table(result: PaperResult) -> ReportTable:
    steps = {"in_play": N_("Real reverses"), "every_single": N_("If every single carried one")}
    return ReportTable(
        "A single under a yellow reverse, by the size of the hand",
        ["Question", "Base cards in hand", *_SHARE_COLUMNS],
        ((steps[step], band, *_cells(result, step, band)) for step in steps for band in HAND_SIZES),
        MEANINGS,
        paragraph(result.samples_note("turns"), RANGE),
        file="reverse-by-hand-size",
    )


def _by_player(
    result: PaperResult, title: str, labels: Mapping[str, str], note: str, file: str
) -> ReportTable:
    lines = ((label, *result.figure(metric).rows) for metric, label in labels.items())
    players = (Heading(player, player_text(player)) for player in result.players)
    return ReportTable(title, ["Question", *players], lines, note, result.samples_note("turns"), file=file)


def _every_figure(result: PaperResult) -> ReportTable:
    steps = _ALL_STEPS | {"reverse": N_("Any reverse on any play"), "ban": N_("Any turn under bans")}
    labels = {f"{step}_{share}": titled(tr(steps[step]), tr(share)) for step in steps for share in SHARES} | {
        "locked": N_("Real yellow reverses on a single that are a lock"),
        "locked_of_restricted": N_("Locks, among those reverses that restrict"),
        "reverse_declined": N_("Turns under a reverse on which the player could answer but yields"),
    }
    title = N_("Each player's figures under reverses and bans")
    return _by_player(result, title, labels, MEANINGS, "turns-by-player")


def reverses(result: PaperResult) -> Section:
    _, dealt = _before_play(result).values()
    points = result.points(
        "Table 2 asks about one card drawn blind. A player chooses from a whole hand, and only {dealt} of "
        "dealt hands have no yellow single.",
        "An answer must also beat the table. Had every single carried a yellow reverse, it would have "
        "restricted {every_single_restricted} of the next players with bans lifted, and "
        "{with_bans_restricted} with the bans kept.",
        "Players pick their moment. Their real reverses restrict {in_play_restricted}, and "
        "{locked_of_restricted} of those turns are a lock: yellow is demanded and banned at once.",
        "Counting players who had no answer anyway, {in_play_unable} are unable to play.",
        "The curve is an association: a short hand also comes late in a game, and meets other plays and "
        "bans.",
        dealt=dealt.main,
    )
    answer = result.say(
        "The risk is {in_play_unable/21+} with over 20 cards in hand, and {in_play_unable/1-5} with five or "
        "fewer."
    )
    return Section(
        "When can a reverse not be answered?",
        points,
        answer,
        plots={"reverse-by-hand-size": partial(_hand_size_plot, result)},
        details=[_steps_table(result), _hand_size_table(result), _every_figure(result)],
    )


def _by_kind(result: PaperResult) -> dict[str, list[AcrossPlayers]]:
    found = {kind: result.shares("reverse", f"{kind}/{COLOUR}") for kind in KIND_SIZES}
    return {kind: shares for kind, shares in found.items() if shares[0].main}


def _kinds_by_side(result: PaperResult) -> tuple[list[str], list[str]]:
    """Return the kinds of play whose share unable is clearly above Table 2's figure, and clearly below."""
    above, below = [], []
    for kind, (unable, _) in _by_kind(result).items():
        row, formula = unable.main, result.table_2(kind)
        if row and formula and row.low is not None and row.high is not None:
            above += [term(kind)] if row.low > formula.estimate else []
            below += [term(kind)] if row.high < formula.estimate else []
    return above, below


def _kinds_plot(result: PaperResult) -> Plot:
    found, (above, below) = _by_kind(result), _kinds_by_side(result)
    formula = [(1 - colour_share(COLOUR)) ** KIND_SIZES[kind] for kind in found]
    figure, axes = drawing.curves(found, formula, result.samples_note("turns"), joined=False)
    wording = N_(
        "Under a yellow reverse, Table 2 is too low for {above} of {count} kinds of play, and too high for "
        "{below}"
    )
    axes.set_xticklabels([term(kind) for kind in found], rotation=30, ha="right", fontsize=8.5)
    style.label(axes, tr(wording, above=len(above), below=len(below), count=len(found)), "", "Share of turns")
    axes.set(ylim=(0, 1.15), yticks=_QUARTERS)
    axes.legend(loc="upper center", ncols=3, frameon=False, fontsize=8.5, columnspacing=0.8, borderaxespad=0)
    return figure


def kinds(result: PaperResult) -> Section:
    above, below = _kinds_by_side(result)
    points = [
        tr("Table 2 understates the risk for: {kinds}.", kinds=above) if above else "",
        tr("It overstates the risk for: {kinds}.", kinds=below) if below else "",
        result.say(
            "Over all plays and colours, {reverse_unable} of the players under a reverse are unable to play, "
            "and {reverse_restricted} are restricted."
        ),
    ]
    table = ReportTable(
        "Table 2. The risk under a yellow reverse in simulated play (corrected)",
        ["On the table", Heading("formula", Verbatim("(1 − p)^k")), *_SHARE_COLUMNS],
        ((Term(k), result.table_2(k), *_cells(result, "reverse", f"{k}/{COLOUR}")) for k in _by_kind(result)),
        MEANINGS,
        result.samples_note("turns"),
        file="table-2-corrected",
    )
    plots = {
        "table-2": partial(_kinds_plot, result),
        "table-2-in-full": partial(printed.table_2_plot, result),
    }
    question, in_full = N_("Does Table 2 fit any kind of play?"), printed.table_2_in_full(result)
    return Section(question, points, heading(result, 4), plots=plots, tables=[table], details=[in_full])


def _rounds_plot(result: PaperResult) -> Plot:
    points = {str(count): result.shares("player", f"{count}/{COLOUR}") for count in _ROUNDS}
    formula = [result.ban_formula(count).estimate for count in _ROUNDS]
    figure, axes = drawing.curves(points, formula, result.samples_note(LONG_BANS))
    title = result.say(
        "In four rounds, a yellow ban stops {player_restricted/4/yellow:value} of players; the formula says "
        "{formula:value}",
        formula=result.ban_formula(),
    )
    style.label(axes, title, "Rounds of the ban", "Players, at least once so far")
    axes.legend(loc="upper left", **drawing.LEGEND)
    return figure


def bans(result: PaperResult) -> Section:
    risk = result.say(
        "The formula gives {formula} for yellow. In a ban of four rounds, {player_unable/4/yellow} of "
        "players have no legal play at least once, and for {player_restricted/4/yellow} that ban is the "
        "cause at least once.",
        formula=result.ban_formula(),
    )
    by_round = ReportTable(
        "One player's risk under a yellow ban, round by round",
        ["Rounds", "Formula", *_SHARE_COLUMNS],
        ((n, result.ban_formula(n), *_cells(result, "player", f"{n}/{COLOUR}")) for n in _ROUNDS),
        "A ban lasts 16 turns here, and a round is four of them. Each player with a turn under the ban is "
        "one case. It is unable if it had no legal play at least once, and restricted if lifting this ban "
        "would then have given it one. The formula takes n from the first player's play.",
        result.samples_note(LONG_BANS),
        file="ban-by-round",
    )
    return Section(
        "How often does a ban stop a player?",
        [risk, heading(result, 12), corrected(result, 12)],
        heading(result, 5),
        plots={
            "ban-formula": partial(_rounds_plot, result),
            "bans-in-full": partial(printed.bans_plot, result),
        },
        positions=drawing.positions(result, "lasting_ban"),
        details=[by_round, printed.ban_formula(result), printed.bans_in_full(result)],
    )


def _compound_plot(result: PaperResult) -> Plot:
    groups = {label: [(result.figure(metric), style.SKY)] for metric, label in _COMPOUND.items()}
    title = result.say(
        "A reverse and a ban together stop {stopped_by_both:value} of players; the reverse alone would stop "
        "{stopped_by_demand:value}"
    )
    x = N_("Turns under both, where the player had a play")
    figure, axes = drawing.bars(groups, title, x, result.samples_note("turns"))
    axes.set(xlim=(0, 1.2), xticks=_QUARTERS)
    return figure


def compound(result: PaperResult) -> Section:
    points = result.points(
        "{reverse_under_ban} of reverses meet a running ban.",
        "Of the players who then had a play, {stopped_by_both} lose it. For {stopped_only_by_both}, neither "
        "restriction would have done that alone. These are the same positions with each one lifted, so this "
        "is an effect.",
        "If the demanded colour is itself banned, the rules leave no answer at all. This lock, which the "
        "paper does not mention, makes up {locked} of yellow reverses on a single.",
    )
    note = N_(
        "Shares are of the turns under both a demand and a ban on which the player would otherwise have had "
        "a play. Every line is about the same turns."
    )
    return Section(
        "What if a reverse meets a ban?",
        points,
        heading(result, 10),
        plots={"compound": partial(_compound_plot, result)},
        positions=drawing.positions(result, "lock"),
        details=[_by_player(result, N_("A reverse and a ban together"), _COMPOUND, note, "compound")],
    )
