"""When a reverse bites, and what the function cards and the choices that they bring are worth."""

from functools import partial

from experiments.core.marks import N_
from experiments.paper.choices import CHOSEN, OTHER
from experiments.paper.evidence import FORBIDDEN
from experiments.paper.formulas import KIND_SIZES
from experiments.paper.restrictions import HAND_SIZES
from experiments.paper.turn_shares import GAIN
from experiments.render import style
from experiments.render.document import Heading, Plot, Section
from experiments.render.i18n import term, tr
from experiments.render.numbers import POINTS
from experiments.reports.paper import drawing
from experiments.reports.paper.result import SHARES, PaperResult, table_2

# Each choice's label, by the figure of its gain.
CHOICES = {
    "endgame_ban_gain": N_("Banning an opponent who is nearly out"),
    "endgame_reverse_gain": N_("Reversing while an opponent is nearly out"),
    "answer_gain": N_("Answering a reverse, rather than yielding"),
    "answer_gain/breaking_up": N_("Breaking up the hand to answer, rather than yielding"),
    "yield_gain": N_("Yielding by choice, rather than making the cheapest answer"),
}
BOTH_WAYS = N_(
    "Each game is played on twice from the same position, with the same hidden cards, so a gain is an effect "
    "of the choice. The other way to a ban or a reverse is to use none from then on. Only turns before "
    "anyone is out count."
)


def _kinds_plot(result: PaperResult) -> Plot:
    paper, play = [table_2(result.paper, k) for k in KIND_SIZES], [result.risks(k)[0] for k in KIND_SIZES]
    figure, axes = style.new_plot(result.samples(*play), style.INTERVALS, size=(drawing.WIDTH, 4))
    series, names = {tr("The paper"): paper, tr("In play"): play}, [term(kind) for kind in KIND_SIZES]
    title = N_("Who cannot answer a yellow reverse, by the play to beat")
    style.dot_plot(axes, title, "Share of players", names, series)
    return figure


def reverses(result: PaperResult) -> Section:
    answer = result.say(
        "With over 20 cards in hand, {in_play_unable/21+} cannot answer a single under a yellow reverse. "
        "With five or fewer it is {in_play_unable/1-5}."
    )
    points = [
        N_(
            "If the colour that a reverse demands is also banned, no hand has an answer. The paper does not "
            "mention this lock."
        ),
        result.say(
            "Of the yellow reverses on a single, {locked} are a lock. Under the others, {unlocked_unable} of "
            "players cannot answer."
        ),
        N_("Hand size need not be the cause: a short hand also comes late in a game, and meets other plays."),
    ]
    bands = {band: tr("{count} cards in hand", count=band.replace("-", "–")) for band in reversed(HAND_SIZES)}
    labels = {f"in_play_{{}}/{band}": label for band, label in bands.items()}
    labels |= {"in_play_{}": N_("All hands"), "unlocked_{}": N_("All hands, with no lock")}
    table = result.tabulate(
        "A single under a yellow reverse, by the size of the hand",
        ["Hand", *SHARES],
        ((label, *(result.figure(name.format(s.name)) for s in SHARES)) for name, label in labels.items()),
        "Function cards are not counted in a hand.",
    )
    groups = {label: {"": result.figure(f"in_play_unable/{band}")} for band, label in bands.items()}
    title = N_("Who cannot answer a single under a yellow reverse, by the size of the hand")
    plots = {
        "reverse-by-hand-size": partial(drawing.bars, result, title, N_("Share of players"), groups),
        "table-2": partial(_kinds_plot, result),
    }
    question, positions = N_("When can a reverse not be answered?"), drawing.positions(result, "lock")
    return Section(question, points, answer, plots=plots, positions=positions, details=[table])


def worth(result: PaperResult) -> Section:
    edges = {label: result.parts["evidence"].find("use_worth", name) for name, label in FORBIDDEN.items()}
    answer = result.say(
        "Using them changes a side's chance of winning by {edge}.", edge=next(iter(edges.values()))
    )
    cards = result.tabulate(
        "What using each card is worth",
        [Heading("card", "Card"), "Gain"],
        edges.items(),
        "A side that may play the card meets one that may not. The gain is its share of wins above half.",
        POINTS,
    )
    choices = result.tabulate(
        "What each choice is worth",
        ["Choice", "Gain", "Wins as played", "Wins the other way"],
        (
            (label, *(result.figure(name.replace(GAIN, ending)) for ending in (GAIN, CHOSEN, OTHER)))
            for name, label in CHOICES.items()
        ),
        "A player is nearly out with five cards or fewer. To yield is to give up the turn under a reverse or "
        "a ban, so that the next player leads freely.",
        BOTH_WAYS,
        file="choices",
    )
    groups = {label: {"": result.figure(name)} for name, label in CHOICES.items()}
    axis, question = N_("Gain in the chance of winning, in points"), N_("What are the function cards worth?")
    plots = {"choices": partial(drawing.bars, result, choices.title, axis, groups)}
    positions = drawing.positions(result, "endgame", "breaking_up")
    return Section(question, [], answer, plots=plots, positions=positions, tables=[choices, cards])
