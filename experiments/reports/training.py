"""The report of `train`: the player's strength, its learning curve and any exploit that it found."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from experiments.core.estimates import Estimates, ResultRow
from experiments.core.experiment import command_line, variant_of
from experiments.core.marks import N_
from experiments.render import style
from experiments.render.document import Cell, Diagram, Document, Heading, Page, Plot, ReportTable, Section
from experiments.render.i18n import Verbatim, player_text, tr, variant_text
from experiments.render.numbers import count_text, rough_text, rough_texts, size_text
from experiments.render.titles import Titles
from experiments.reports import simulation
from experiments.training.experiment import TITLES
from experiments.training.habits import ACTIONS, DIFFERENCE, HABIT, LEADS, SITUATIONS, USES

_CLEARLY_MORE = 0.02  # The difference of the gains must surely exceed this, since two trainings also differ.
_ONE_TRAINING = N_(
    "Intervals cover the sampling of deals only. Another seed trains another network, whose strength differs "
    "a little."
)
_METHOD = N_(
    "A small network scores each candidate move from what its seat may see, and learns by policy gradient. "
    "Training uses game numbers that no other run can reach, so it has seen none of these deals. Each is "
    "played in every seating."
)


class ComparedHabit(NamedTuple):
    """One habit of the learner and of its opponent."""

    situation: str
    action: str
    ours: ResultRow
    theirs: ResultRow
    difference: ResultRow

    @property
    def label(self) -> str:
        return tr("{situation}, {action}", situation=self.situation, action=self.action)


def _action_text(action: str, titles: Titles) -> str:
    if action.startswith(USES):
        return tr("plays a {card} card", card=titles.of_row(action.removeprefix(USES)))
    if action.startswith(LEADS):
        return tr("plays a {kind}", kind=titles.of_kind(action.removeprefix(LEADS)))
    return tr(ACTIONS[action])


def _habits(result: Estimates) -> dict[str, ComparedHabit]:
    shares, titles, found = result.rows_of(HABIT), Titles(result.run), {}
    for rows in zip(shares[::2], shares[1::2], result.rows_of(DIFFERENCE), strict=True):
        key = str(rows[0].key)
        situation, _, action = key.partition("/")
        found[key] = ComparedHabit(tr(SITUATIONS[situation]), _action_text(action, titles), *rows)
    return found


def _opponent(result: Estimates) -> str:
    return player_text(result.run["training"]["against"] or "")


def _habits_plot(result: Estimates) -> Plot:
    habits = _habits(result)
    first, *_ = shown = [habits[each["key"]] for each in result.run["habits"]]
    caption = tr("Each player takes every seat in {sample}.", sample=size_text(first.ours))
    figure, axes = style.new_plot(caption, style.INTERVALS, size=(6.0, 1.7 + 0.5 * len(shown)))
    wording = N_("{habit}: {ours:.0%} of the time, against {theirs:.0%}")
    title = tr(wording, habit=first.label, ours=first.ours.estimate, theirs=first.theirs.estimate)
    series = {tr("Learner"): [h.ours for h in shown], _opponent(result): [h.theirs for h in shown]}
    style.dot_plot(axes, title, "Share of turns", [habit.label for habit in shown], series)
    return figure


def _habits_table(result: Estimates) -> ReportTable:
    lines: list[list[Cell]] = []
    for habit in sorted(_habits(result).values(), key=lambda habit: -abs(habit.difference.estimate)):
        verdict = N_("real" if habit.difference.more["real"] else "no clear difference")
        typed = (Verbatim(habit.difference.more[flag]) for flag in ("given", "event"))
        lines.append([habit.label, habit.ours, habit.theirs, habit.difference, verdict, *typed])
    opponent = Heading("opponent", _opponent(result))
    return ReportTable(
        "Every habit that was compared",
        ["Habit", "Learner", opponent, "Difference", "Verdict", "Condition", "Event"],
        lines,
        "For habits, each player takes every seat on the same deals, and shares are of the turns in a "
        "situation. Plays and passes count only where there is a legal play. A card that is played before a "
        "turn counts if any seat of the side plays it. The two reach different positions, so a difference "
        "describes their play, and does not show that the habit is what wins. Differences are called real "
        "after Holm's correction.",
        "`cardlab simulate --per turn` takes each condition as --given, and each event as --event.",
        file="habits",
    )


def _habits_section(result: Estimates) -> Section:
    """Describe the habits that differ most."""
    habits, tested, points, examples = _habits(result), result.rows_of(DIFFERENCE), [], []
    for each in result.run["habits"]:
        habit, example = habits[each["key"]], each["example"]
        wording = N_("{situation}, the learner {action} {ours} of the time, and {opponent} {theirs}.")
        ours, theirs = rough_texts([habit.ours, habit.theirs])
        fields = habit._asdict() | {"ours": ours, "theirs": theirs}
        points.append(tr(wording, opponent=player_text(str(habit.theirs.players)), **fields))
        wording = N_(
            "{habit}: for an example, see turn {turn} of game {game}."
            if habit.difference.estimate > 0
            else "{habit}: for a case in which the learner does not, see turn {turn} of game {game}."
        )
        if example:
            caption = tr(wording, habit=habit.label, **example)
            examples.append(Diagram([], caption, f"{example['repeat']} --format full"))
    answer, plots = tr("No habit clearly differs by much."), {}
    if points:
        plots["habits"] = partial(_habits_plot, result)
        answer = tr(
            "{real} of {count} habits clearly differ, over {sample} of each player against itself. "
            "The largest differences follow.",
            real=sum(row.more["real"] for row in tested),
            count=len(tested),
            sample=size_text(tested[0]),
        )
    question = N_("What does the learner do differently?")
    return Section(question, points, answer, plots=plots, positions=examples, details=[_habits_table(result)])


def _strength(result: Estimates) -> ReportTable:
    metrics = [metric for metric in ("win_rate", "levels", "payment") if result.rows_of(metric)]
    rows, columns = result.rows_of("win_rate"), (Heading(metric, TITLES[metric]) for metric in metrics)
    lines = ([player_text(str(row.key)), *(result.find(m, row.key) for m in metrics)] for row in rows)
    note = tr("From {sample} that it never saw.", sample=size_text(rows[0]))
    return ReportTable("", ["Against", *columns], lines, note)


def _exploit(result: Estimates) -> Iterator[str]:
    """Set the learner's gain beside that of a learner under the base preset, and judge the difference."""
    ours, theirs = result.find("gain", "variant"), result.find("gain", "base")
    if not (ours and theirs):
        yield tr("Any learner gains something. To ask whether a rule opens an exploit, change it with --set.")
        return
    if not (difference := result.find("gain_difference")):
        wording = N_("The two have different seats, so the gains get no verdict.")
    elif difference.low is not None and difference.low > _CLEARLY_MORE:
        wording = N_(
            "These rules open an exploit of {opponent}, so do not judge them by that player. Compare them "
            "with --retrain, or change the rule that the habits below make use of."
        )
    elif difference.high is not None and difference.high <= _CLEARLY_MORE:
        wording = N_("This budget found no exploit that the change opens.")
    else:
        wording = N_("Whether the change opens an exploit is not settled. More --games may settle it.")
    yield tr(wording, opponent=_opponent(result))
    wording = N_(
        "It gains {ours} over an even share, and a learner with the same budget under {base} gains {theirs}."
    )
    yield tr(wording, ours=ours, theirs=theirs, base=variant_text(result.run["training"]["base"]))


def _curve_plot(result: Estimates) -> Plot:
    rows = result.rows_of("curve")
    stages = {float(str(row.key)): row for row in rows}
    wording = N_(
        "Every stage plays the same {sample}, which training never saw. The dashed line is an even share."
    )
    figure, axes = style.new_plot(tr(wording, sample=size_text(rows[0])), style.INTERVALS, size=(5.4, 3.6))
    axes.plot(*style.estimates(stages), color=style.BLUE, linewidth=1)
    style.draw_points(axes, stages, "", style.mark(0))
    axes.axhline(result.run["training"]["even"], **style.EVEN)
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.locator_params(axis="x", nbins=5)
    wording = N_("Wins against {opponent} go from {first:.0%} to {last:.0%}")
    opponent = player_text(str(rows[0].players).rpartition(",")[2])
    title = tr(wording, opponent=opponent, first=rows[0].estimate, last=rows[-1].estimate)
    style.label(axes, title, "Games of training", "Games won")
    return figure


def page(result: Estimates) -> Page:
    run, training = result.run, result.run["training"]
    stages = ((int(str(row.key)), row, row.n) for row in result.rows_of("curve"))
    note = N_("Every stage plays the same deals.")
    curve = ReportTable(
        "The learning curve", ["Games of training", "Wins", "Deals"], stages, note, file="curve"
    )
    first = result.rows_of("win_rate")[0]
    wording = N_("It wins {figure} of games against {opponent}, where {even:.0%} is even.")
    summary = [
        tr(wording, figure=rough_text(first), opponent=player_text(str(first.key)), even=training["even"])
    ]
    sections, variant = [Section("How did it improve?", tables=[curve])], variant_of(run)
    spec = variant.spec if variant else run["variant"]
    steps = {tr("To play against it"): command_line("play", spec, players=training["save"])}
    wording = N_("It started as {start}, learned from {games} of self-play, and is saved as {path}.")
    if training["against"]:
        sections.insert(0, habits := _habits_section(result))
        summary = [*_exploit(result), *summary, *habits.points[:1]]
        if example := run["habits"] and run["habits"][0]["example"]:
            steps[tr("To see that habit, at turn {turn}", **example)] = habits.positions[0].command
        wording = N_(
            "It started as {start}, learned from {games} against {opponent}, and is saved as {path}."
        )
    start, games = player_text(training["start"]), count_text(run["count"], "games")
    origin = tr(wording, start=start, games=games, opponent=_opponent(result), path=training["save"])
    title = tr("{player}, trained for {variant}", player=run["players"], variant=variant_text(run["variant"]))
    brief = Document(title, [origin], summary=summary, glance=_strength(result), next_steps=steps)
    whole = replace(brief, sections=sections).with_legend()
    method, plots = [_METHOD, _ONE_TRAINING, *simulation.METHOD], {"curve": partial(_curve_plot, result)}
    return Page(whole, brief.with_legend(), method, lead="curve", other_plots=plots)
