"""How often reverses and bans leave a player with no play, alone and together."""

from collections.abc import Mapping
from functools import partial

from experiments.core.marks import N_
from experiments.paper.formulas import FORMULA_TURNS, KIND_SIZES, colour_share
from experiments.paper.restrictions import COLOUR, HAND_SIZES, KIND
from experiments.render import style
from experiments.render.document import Heading, Plot, ReportTable, Section, Term
from experiments.render.i18n import Verbatim, paragraph, player_text, term, titled, tr
from experiments.render.numbers import samples_text
from experiments.reports.paper import drawing, printed
from experiments.reports.paper.claims import corrected, heading
from experiments.reports.paper.result import (
    LONG_BANS,
    MEANINGS,
    RANGE,
    SHARES,
    AcrossPlayers,
    PaperResult,
    range_columns,
    rounded,
    with_ranges,
)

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
_SHARE_COLUMNS, _QUARTERS = range_columns(SHARES), [0, 0.25, 0.5, 0.75, 1]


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
    wording = N_(
        "A single under a yellow reverse cannot be answered {found} of the time; Table 2 says {formula}"
    )
    title = tr(wording, found=result.turns("in_play_unable").value, formula=rounded(result.table_2()))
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
        [*before, *((label, *with_ranges(result.shares(step))) for step, label in _ALL_STEPS.items())],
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
    risks = {name: risk.value for name, risk in result.reverse_risks().items()}
    title = tr(
        "{many} cannot answer a reverse with over 20 cards in hand, and {few} with five or fewer", **risks
    )
    style.label(axes, title, "Base cards in hand", "Share of turns")
    axes.legend(loc="lower right", **drawing.LEGEND)
    return figure


def _hand_size_table(result: PaperResult) -> ReportTable:
    steps = {"in_play": N_("Real reverses"), "every_single": N_("If every single carried one")}
    return ReportTable(
        "A single under a yellow reverse, by the size of the hand",
        ["Question", "Base cards in hand", *_SHARE_COLUMNS],
        (
            (steps[step], band, *with_ranges(result.shares(step, band)))
            for step in steps
            for band in HAND_SIZES
        ),
        MEANINGS,
        paragraph(result.samples_note("turns"), RANGE),
        file="reverse-by-hand-size",
    )


def _by_player(
    result: PaperResult, title: str, labels: Mapping[str, str], note: str, file: str
) -> ReportTable:
    lines = ((label, *result.turns(metric).rows) for metric, label in labels.items())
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
    (_, dealt), lock = _before_play(result).values(), result.turns("locked_of_restricted")
    (_, lifted), (_, with_bans), (unable, restricted) = map(result.shares, _STEPS)
    points = [
        tr(
            "Table 2 asks about one card drawn blind. A player chooses from a whole hand, and only {dealt} "
            "of dealt hands have no yellow single.",
            dealt=dealt,
        ),
        tr(
            "An answer must also beat the table. Had every single carried a yellow reverse, it would have "
            "restricted {lifted} of the next players with bans lifted, and {with_bans} with the bans kept.",
            lifted=lifted,
            with_bans=with_bans,
        ),
        tr(
            "Players pick their moment. Their real reverses restrict {found}, and {lock} of those turns are "
            "a lock: yellow is demanded and banned at once.",
            found=restricted,
            lock=lock,
        ),
        tr("Counting players who had no answer anyway, {found} are unable to play.", found=unable),
        tr(
            "The curve is an association: a short hand also comes late in a game, and meets other plays and "
            "bans."
        ),
    ]
    answer = N_("The risk is {many} with over 20 cards in hand, and {few} with five or fewer.")
    return Section(
        "When can a reverse not be answered?",
        points,
        tr(answer, **result.reverse_risks()),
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
    (above, below), (unable, restricted) = _kinds_by_side(result), result.shares("reverse")
    overall = N_(
        "Over all plays and colours, {unable} of the players under a reverse are unable to play, and "
        "{restricted} are restricted."
    )
    points = [
        tr("Table 2 understates the risk for: {kinds}.", kinds=above) if above else "",
        tr("It overstates the risk for: {kinds}.", kinds=below) if below else "",
        tr(overall, unable=unable, restricted=restricted),
    ]
    table = ReportTable(
        "Table 2. The risk under a yellow reverse in simulated play (corrected)",
        ["On the table", Heading("formula", Verbatim("(1 − p)^k")), *_SHARE_COLUMNS],
        (
            (Term(kind), result.table_2(kind), *with_ranges(shares))
            for kind, shares in _by_kind(result).items()
        ),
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
    rounds = range(1, FORMULA_TURNS + 1)
    points = {str(count): list(result.ban_risks(count).values()) for count in rounds}
    formula = [result.ban_formula(count).estimate for count in rounds]
    figure, axes = drawing.curves(points, formula, result.samples_note(LONG_BANS))
    wording = N_("In four rounds, a yellow ban stops {found} of players; the formula says {formula}")
    title = tr(wording, found=result.ban_risks()["restricted"].value, formula=rounded(result.ban_formula()))
    style.label(axes, title, "Rounds of the ban", "Players, at least once so far")
    axes.legend(loc="upper left", **drawing.LEGEND)
    return figure


def bans(result: PaperResult) -> Section:
    risk = N_(
        "The formula gives {formula} for yellow. In a ban of four rounds, {unable} of players have no legal "
        "play at least once, and for {restricted} that ban is the cause at least once."
    )
    rounds = range(1, FORMULA_TURNS + 1)
    by_round = ReportTable(
        "One player's risk under a yellow ban, round by round",
        ["Rounds", "Formula", *_SHARE_COLUMNS],
        (
            (count, result.ban_formula(count), *with_ranges(result.ban_risks(count).values()))
            for count in rounds
        ),
        "A ban lasts 16 turns here, and a round is four of them. Each player with a turn under the ban is "
        "one case. It is unable if it had no legal play at least once, and restricted if lifting this ban "
        "would then have given it one. The formula takes n from the planner's play.",
        result.samples_note(LONG_BANS),
        file="ban-by-round",
    )
    return Section(
        "How often does a ban stop a player?",
        [
            tr(risk, formula=result.ban_formula(), **result.ban_risks()),
            heading(result, 12),
            corrected(result, 12),
        ],
        heading(result, 5),
        plots={
            "ban-formula": partial(_rounds_plot, result),
            "bans-in-full": partial(printed.bans_plot, result),
        },
        positions=drawing.positions(result, "lasting_ban"),
        details=[by_round, printed.ban_formula(result), printed.bans_in_full(result)],
    )


def _compound_plot(result: PaperResult) -> Plot:
    groups = {label: [(result.turns(metric), style.SKY)] for metric, label in _COMPOUND.items()}
    wording = N_("A reverse and a ban together stop {both} of players; the reverse alone would stop {alone}")
    title = tr(
        wording, both=result.turns("stopped_by_both").value, alone=result.turns("stopped_by_demand").value
    )
    x = N_("Turns under both, where the player had a play")
    figure, axes = drawing.bars(groups, title, x, result.samples_note("turns"))
    axes.set(xlim=(0, 1.2), xticks=_QUARTERS)
    return figure


def compound(result: PaperResult) -> Section:
    points = [
        tr("{share} of reverses meet a running ban.", share=result.turns("reverse_under_ban")),
        tr(
            "Of the players who then had a play, {both} lose it. For {only}, neither restriction would have "
            "done that alone. These are the same positions with each one lifted, so this is an effect.",
            both=result.turns("stopped_by_both"),
            only=result.turns("stopped_only_by_both"),
        ),
        tr(
            "If the demanded colour is itself banned, the rules leave no answer at all. This lock, which the "
            "paper does not mention, makes up {share} of yellow reverses on a single.",
            share=result.turns("locked"),
        ),
    ]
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
