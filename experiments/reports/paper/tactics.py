"""What the function cards, and the choices that they bring, are worth."""

from collections.abc import Mapping
from functools import partial

from experiments.comparison import card_value
from experiments.core.marks import N_
from experiments.paper.choices import CHOSEN, OTHER
from experiments.paper.claims import FAILS, HOLDS
from experiments.paper.turn_shares import GAIN
from experiments.render import style
from experiments.render.document import Plot, ReportTable, Section
from experiments.render.i18n import paragraph, player_text, tr
from experiments.render.numbers import basis_text, networks_text
from experiments.reports.comparison.plots import plot
from experiments.reports.comparison.result import ComparisonResult
from experiments.reports.comparison.tables import variants_across
from experiments.reports.paper import drawing
from experiments.reports.paper.claims import heading, parts_of_claim
from experiments.reports.paper.result import PaperResult

# Each choice's label, by the figure of its gain.
_UNDER_REVERSES = {
    "answer_gain": N_("Answering a reverse, rather than yielding"),
    "answer_gain/intact": N_("Answering with the hand left whole, rather than yielding"),
    "answer_gain/breaking_up": N_("Breaking up the hand to answer, rather than yielding"),
    "yield_gain": N_("Yielding by choice, rather than making the cheapest answer"),
}
_IN_ENDGAME = {
    "endgame_ban_gain": N_("A ban on an opponent with five cards or fewer"),
    "endgame_reverse_gain": N_("A reverse while an opponent has five cards or fewer"),
    "answer_gain/endgame": N_("Answering a reverse with five cards or fewer"),
}
BOTH_WAYS = N_(
    "Each game is played on twice from the same position, with the same hidden cards, so a gain is an effect "
    "of the choice. The other way to a ban or a reverse is to use none from then on. Only turns before "
    "anyone is out count."
)
_BLUFF = {
    HOLDS: N_("A green ban is worth more when it can bluff: the difference is {figure} ({basis})."),
    FAILS: N_("A green ban is worth less when it can bluff: the difference is {figure} ({basis})."),
}
_NO_EFFECT = N_("No effect found: being able to bluff changes a green ban's worth by {figure} ({basis}).")


def _gains_plot(result: PaperResult, choices: Mapping[str, str], title: str) -> Plot:
    groups = {label: [(result.figure(name), style.SKY)] for name, label in choices.items()}
    x = N_("Gain in the side's chance of winning, in points")
    figure, axes = drawing.bars(groups, result.say(title), x, result.samples_note("choices"), "gap")
    low, high = axes.get_xlim()
    axes.set_xlim(low, high + 0.7 * (high - low))
    return figure


def _gains_table(result: PaperResult) -> ReportTable:
    lines = []
    for name, label in (_UNDER_REVERSES | _IN_ENDGAME).items():
        columns = (result.figure(name.replace(GAIN, ending)).rows for ending in (CHOSEN, OTHER, GAIN))
        for chosen, other, gain in zip(*columns, strict=True):
            if gain:
                lines.append((label, player_text(str(gain.players)), gain.trials, chosen, other, gain))
    return ReportTable(
        "What each choice is worth",
        ["Choice", "Players", "Positions", "Wins as played", "Wins the other way", "Gain"],
        lines,
        BOTH_WAYS,
        result.samples_note("choices"),
        file="choices",
    )


def yields(result: PaperResult) -> Section:
    points = result.points(
        "A side's chance of winning changes by {answer_gain} when it answers a reverse and does not yield. "
        "That is what a forced yield costs.",
        heading(result, 9),
        "Of the players who can answer, {answers_breaking_up} break up their hand to do so, and "
        "{yields_by_choice} yield.",
        "Where they break it up, that is worth {answer_gain/breaking_up} against yielding. Where they yield, "
        "that is worth {yield_gain} against the cheapest answer.",
        "These are effects: each position was played out both ways, with the same hidden cards.",
    )
    title = N_("Answering a reverse, rather than yielding, is worth {answer_gain:value}")
    return Section(
        "What does a yield cost, and is it better to break up a hand?",
        points,
        heading(result, 11),
        plots={"yields": partial(_gains_plot, result, _UNDER_REVERSES, title)},
        positions=drawing.positions(result, "yield", "breaking_up"),
        details=[_gains_table(result)],
    )


def endgame(result: PaperResult) -> Section:
    points = result.points(
        "Against an opponent with five cards or fewer, banning changes a side's chance of winning by "
        "{endgame_ban_gain}, and reversing by {endgame_reverse_gain}.",
        "These are effects: each position was played out again with that card forbidden from then on.",
        "Players with five base cards or fewer take {turns_in_endgame} of all turns, and {bans_in_endgame} "
        "of those that a new ban comes just before.",
    )
    title = N_(
        "In the endgame a ban is worth {endgame_ban_gain:value}, and a reverse {endgame_reverse_gain:value}"
    )
    plots = {"endgame": partial(_gains_plot, result, _IN_ENDGAME, title)}
    question, positions = N_("Do function cards control the endgame?"), drawing.positions(result, "endgame")
    return Section(question, points, heading(result, 8), plots=plots, positions=positions)


def card_worth(result: PaperResult) -> Section:
    (yields, edge, spade), (green,) = parts_of_claim(result, 6), parts_of_claim(result, 7)
    untested = paragraph(green.text, "That is against an average base card, with nobody deterred.")
    points = [
        paragraph(edge.text, "That is an effect: the other side is forbidden to play them."),
        yields.text,
        spade.text,
        *([] if result.has("bluffing") else [heading(result, 7), untested]),
        tr("The tables give each figure's players and sample."),
    ]
    part, tables = ComparisonResult.of(result.parts["evidence"]), []
    for metric in (*card_value.METRICS, "use_worth"):
        if lines := [line for line in part.lines if line.metric == metric and part.figures(line)]:
            tables.append(variants_across(part, lines[0].about["title"], lines, metric.replace("_", "-")))
    plots = {
        "use-worth": partial(plot, part, ["use_worth"]),
        "card-worth": partial(plot, part, [*card_value.METRICS]),
    }
    return Section("What is each card worth?", points, heading(result, 6), plots=plots, details=tables)


def bluffing(result: PaperResult) -> Section:
    (part,) = parts_of_claim(result, 7)
    points = [
        tr(_BLUFF.get(part.verdict, _NO_EFFECT), figure=part.difference, basis=basis_text(part.difference)),
        tr(
            "In place of a base card, it changes the chance of winning by {hidden} with function cards "
            "hidden, and by {shown} with them face up, where nothing can bluff. The deals are the same.",
            hidden=part.found,
            shown=part.reference,
        ),
        networks_text(part.difference),
        tr("A longer training might learn to bluff, and people may take fright where a network does not."),
    ]
    return Section("Does the green ban deter?", points, heading(result, 7))
