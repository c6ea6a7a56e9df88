"""Lays out a result of `compare` or `sweep`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from experiments import defaults
from experiments.comparison.card_value import FEWEST_GAMES
from experiments.comparison.distributions import DISTRIBUTIONS
from experiments.comparison.scorecard import FAIRNESS, GROUPS, MATCHES, PACE, SKILL, SWING
from experiments.core.estimates import Estimates
from experiments.core.experiment import command_line
from experiments.core.marks import N_
from experiments.render.document import Document, Page, Plots, Section
from experiments.render.i18n import some_of, tr, variant_text
from experiments.reports import simulation
from experiments.reports.comparison import findings, survival, tables
from experiments.reports.comparison.plots import DIFFERENCES, plot
from experiments.reports.comparison.result import ComparisonResult, Line
from variants.registry import presets

_METHOD = (
    *simulation.METHOD,
    N_(
        "Variants with the same deck, seats and hand sizes play the same deals, and their differences are "
        "paired by deal. An interval of a difference is for that one difference; only the verdicts are "
        "corrected."
    ),
    N_(
        "For the share that the deal explains, each deal is replayed four times with some turns played at "
        "random. The share is Fleiss's kappa of the winners, which is free of the replays' own sampling "
        "noise."
    ),
    N_(
        "A card's worth is its slope in a regression of winning on the hand that a seat was dealt, with "
        "errors clustered by deal. A bomb's slope is an association, since hands with more bombs differ in "
        "other ways too. What using a card is worth is another question: it is the edge over the same "
        "player with that use forbidden."
    ),
)
_MOST_COLUMNS = 5
# Each group's question, and the plot that leads its section.
_QUESTIONS = {
    FAIRNESS: (N_("Is it fair?"), "leader_advantage"),
    SKILL: (N_("Does skill count?"), "skill_edge"),
    PACE: (N_("How long is a game, and how much choice is there?"), "turns_distribution"),
    SWING: (N_("How much does a game swing?"), "one_sided_rate"),
    MATCHES: (N_("How does a whole match go?"), "snowball"),
}


def _title(result: ComparisonResult) -> str:
    first, *others = map(result.label, result.variants)
    if swept := result.run["swept"]:
        return tr("{variant}, by {options}", variant=variant_text(swept), options=list(result.run["vary"]))
    if others:
        return tr("{ours}, set against {theirs}", ours=some_of(others), theirs=first)
    return tr("Scorecard of {names}", names=first)


def _notes(result: ComparisonResult) -> Iterator[str]:
    run = result.run
    yield from (*findings.match_note(run), *result.full_names, findings.basis(result))
    if run["metrics"].get("card_worth", {}).get("keys") and not result.rows_of("card_worth"):
        yield tr("What a card is worth needs at least {count} games.", count=FEWEST_GAMES)
    if "precision" in run:
        wording = N_("It took {count:,} games to cut the luck in the leader's win rate to ±{precision}.")
        yield tr(wording, count=run["count"], precision=f"{100 * run['precision']:g}%")
    yield from simulation.understated_notes(result, result.label)


def _next_steps(result: ComparisonResult) -> Iterator[tuple[str, str]]:
    if result.compared and not any(map(findings.is_firm, result.rows)):
        yield tr("To look for smaller differences, run it with"), f"--games {4 * result.run['count']}"
    elif result.compared and result.players == [defaults.PLAYER]:
        both = f"{defaults.PLAYER},{defaults.SCRIPTED}"
        yield tr("To see if other players agree, run it with"), f"--players {both}"
    name = list(result.variants)[-1]
    if not result.run["vary"] and result.label(name) == variant_text(name) and name.split()[0] in presets():
        yield tr("To play it yourself"), command_line("play", name)


def _groups(result: ComparisonResult) -> dict[str, list[Line]]:
    """Return the scorecard's lines by group, and then each other metric that has any figure on its own."""
    groups: dict[str, list[Line]] = {}
    for line in result.lines:
        if line.about["group"] in GROUPS:
            groups.setdefault(line.about["group"], []).append(line)
        elif result.figures(line):
            groups.setdefault(line.about["title"], []).append(line)
    return groups


def _section(result: ComparisonResult, title: str, lines: Sequence[Line], plots: Plots) -> Section:
    is_long = result.run["vary"] or len(result.variants) > _MOST_COLUMNS
    table = (tables.variants_down if is_long else tables.variants_across)(result, title, lines)
    question, lead = _QUESTIONS.get(title, (title, ""))
    own = {name: plots[name] for name in (lead, *(line.metric for line in lines)) if name in plots}
    shown, folded = ([], [table]) if is_long else ([table], [])
    return Section(question, [], findings.answer(result, title), plots=own, tables=shown, details=folded)


def page(estimates: Estimates) -> Page:
    result = ComparisonResult.of(estimates)
    is_sweep = result.run["vary"]
    foremost = findings.foremost(result)
    summary = list(findings.summary(result))
    kept = [metric for metric in DISTRIBUTIONS if result.distributions(metric, result.quoted)]
    overview = [DIFFERENCES] if result.compared and not is_sweep else []
    plotted = [*(line.metric for line in result.lines if result.figures(line)), *kept, *overview]
    plots = {name: partial(plot, result, [name]) for name in plotted}
    sections = [_section(result, title, lines, plots) for title, lines in _groups(result).items()]
    if is_sweep and foremost:
        best = tables.best(result)
        sections.insert(0, Section("Which setting is best?", [] if best.lines else best.notes, tables=[best]))
    if kept:
        own = {name: plots[name] for name in kept if not any(name in each.plots for each in sections)}
        table = tables.quantiles(result, kept)
        sections.append(Section("How much do games vary?", plots=own, details=[table]))
    if result.compared:
        sections.append(Section("Which differences are real?", details=[tables.differences(result)]))
    if result.compared and "training_games" in result.run:
        sections.insert(0, survival.section(result))
        summary.insert(0, sections[0].answer)
    glance, steps = findings.glance(result), dict(_next_steps(result))
    brief = Document(_title(result), list(_notes(result)), summary=summary, glance=glance, next_steps=steps)
    whole = replace(brief, sections=sections).with_legend()
    if not (glance or summary):
        brief = replace(brief, tables=whole.all_tables).with_legend()
    lead = next(iter([*overview, *(line.metric for line in foremost), *plots]), None)
    return Page(whole, brief, _METHOD, lead=lead, other_plots=plots, label=result.label)
