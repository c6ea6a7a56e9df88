"""What a search found, in words: the winning rules, what they gain and cost, and how sure that is."""

from collections.abc import Iterator

from experiments.comparison.differences import DIFFERENCE, is_real
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render import i18n
from experiments.render.document import Heading, ReportTable
from experiments.render.i18n import Verbatim, ngettext, paragraph, player_text, term, tr, variant_text
from experiments.render.numbers import count_text, rough_basis, rough_texts, spelt
from experiments.reports.comparison.findings import verdict_text
from experiments.reports.comparison.result import meanings
from experiments.reports.comparison.survival import retraining_note
from experiments.reports.rule_search.requirements import in_words, unmet
from experiments.reports.rule_search.result import DesignResult, Finalist
from experiments.rule_search.verdicts import is_gain
from experiments.training.adapting import RETRAINED

_TRUTHS = {"true": N_("yes"), "false": N_("no")}
_WITH_OTHER_PLAYER = {
    "holds": N_("the gain holds"),
    "unclear": N_("it is unclear whether the gain holds"),
    "shrinks": N_("less than half of the gain is left"),
    "vanishes": N_("the gain does not hold"),
}
_CHANGE = N_("{meaning}: {old} → {value} ({option})")


def summary(result: DesignResult) -> list[str]:
    """The first point is the whole answer in brief, with a warning if retraining takes its merit away."""
    aim = result.measures[0]
    gain = i18n.sentence(finding(result, aim)) if result.winner["changes"] and all(_both(result, aim)) else ""
    opening = paragraph(_opening(result), gain, retraining_warning(result.winner))
    return [opening, *(change_text(result, *change) for change in result.winner["changes"].items())]


def retraining_warning(finalist: Finalist) -> str:
    if finalist["merit"].get(RETRAINED) != "vanishes":
        return ""
    return tr("Beware: the merit of these rules vanishes with a player that is trained for them.")


def _opening(result: DesignResult) -> str:
    count = len(result.winner["changes"])
    changes = ngettext("1 change", "{count:,} changes", count) if count else tr("no change")
    if lacking := [result.title(aim) for aim in result.aims if not result.row(aim, result.best)]:
        return tr("There is no answer, since the games had nothing to measure for: {titles}.", titles=lacking)
    wording = N_(
        "The best rules found make {changes}."
        if result.winner["is_met"]
        else "No rule set was shown to meet the requirements. The nearest makes {changes}."
    )
    return tr(wording, changes=changes)


def _value_text(result: DesignResult, value: str) -> str:
    return i18n.listing(
        result.titles.own_kind(word) or term(i18n.pgettext("value", _TRUTHS.get(word, word)))
        for word in value.split(",")
    )


def change_text(result: DesignResult, option: str, value: str, wording: str = _CHANGE) -> str:
    about = result.run["varied"][option]
    meaning = i18n.gist(about["meaning"])
    if "." in option:
        table, row, _ = option.split(".")
        title = result.titles.of_kind(row) if table == "kinds" else result.titles.of_row(row)
        meaning = (
            tr("{card} cards", card=title) if option.endswith(".copies") else i18n.listing([title, meaning])
        )
    new, old = (_value_text(result, each) for each in (value, about["start"]))
    return tr(wording, meaning=meaning, value=new, old=old, option=option)


def _both(result: DesignResult, measure: str) -> list[ResultRow | None]:
    """Return the base's figure and the winner's."""
    return [result.row(measure, name) for name in result.variants[:2]]


def _amounts(result: DesignResult, measure: str) -> list[str]:
    """Write those two as amounts, since a plus sign would pass for a change."""
    return [spelt(text.removeprefix("+")) for text in rough_texts(_both(result, measure))]


def finding(result: DesignResult, measure: str) -> str:
    """Say how the winner's figure stands to the base's, if both have one."""
    if not all(_both(result, measure)):
        return result.title(measure)
    (theirs, ours), base = _amounts(result, measure), result.run["against"]["variant"]
    if base != result.run["variant"]:
        theirs = tr("{figure} in {base}", figure=theirs, base=variant_text(base))
    said = i18n.titled(result.title(measure), ours)
    if result.about(measure)["of"] == "seat_spread":
        said = tr("The best seat goes out first {figure} more often than the worst", figure=ours)
    wording, change = N_("{finding}, where it was {theirs}"), result.row(measure + DIFFERENCE, result.best)
    if change and is_real(change):
        wording = N_(
            "{finding}, up from {theirs}" if change.estimate > 0 else "{finding}, down from {theirs}"
        )
    return tr(wording, finding=said, theirs=theirs)


def _word(result: DesignResult, measure: str) -> str:
    """Only in an aim is a difference better or worse."""
    if not (row := result.row(measure + DIFFERENCE, result.best)):
        return N_("not like with like") if all(_both(result, measure)) else ""
    if not is_real(row):
        return verdict_text(row)
    if measure in result.aims:
        return N_("better" if is_gain(row, result.aims[measure]) else "worse")
    return N_("higher" if row.estimate > 0 else "lower")


def glance(result: DesignResult) -> ReportTable:
    lines = ([result.title(m), *_amounts(result, m), _word(result, m)] for m in result.measures)
    base = Heading("base", result.label(result.base))
    best = N_("Best rules" if result.winner["is_met"] else "Nearest")
    aim, checks = result.about(result.measures[0]), (_check(result, each) for each in result.players[1:])
    notes = *meanings([aim]), _requirements(result), *checks
    return ReportTable("", ["Measure", base, best, ""], lines, *notes)


def basis(result: DesignResult) -> str:
    changes = {result.title(m): result.row(m + DIFFERENCE, result.best) for m in result.measures}
    real = ((title, row) for title, row in changes.items() if row and is_real(row))
    return rough_basis((row for measure in result.measures for row in _both(result, measure)), real)


def _requirements(result: DesignResult) -> str:
    if missed := unmet(result, result.winner, result.players[0]):
        is_open = "failed" not in result.winner["requirements"][result.players[0]]
        advice = tr("The intervals are too wide to tell, and a larger --budget narrows them.")
        return paragraph(tr("This rule set {verdicts}.", verdicts=missed), advice if is_open else "")
    names = i18n.clauses(in_words(result, typed) for typed in result.run["require"])
    return names and tr("This rule set meets every requirement: {names}.", names=names)


def _numbers(result: DesignResult, mark: str, is_marked: bool = True) -> list[str]:
    return [str(n) for n, f in enumerate(result.run["finalists"], 1) if f["is_met"] and f[mark] == is_marked]


def standing(result: DesignResult) -> Iterator[str]:
    """Say how the winner stands among the finalists that meet the requirements."""
    tied, front = _numbers(result, "is_tied"), _numbers(result, "is_beaten", False)
    if len(result.aims) > 1 and len(front) > len(tied):
        wording = N_("Finalists {numbers} trade one aim against another, and the first is the best balance.")
        yield tr(wording, numbers=front)
    elif len(tied) == 1 and len(_numbers(result, "is_met")) > 1:
        yield tr("The best is clearly better than every other finalist that qualifies.")
    if len(tied) > 1:
        yield tr("Others that did as well: {count}. None is simpler.", count=len(tied) - 1)


def _check(result: DesignResult, player: str) -> str:
    """Say what a checking player makes of the winner."""
    merit, missed = result.winner["merit"][player], unmet(result, result.winner, player)
    gains = (is_gain(result.row(aim + DIFFERENCE, result.best), sign) for aim, sign in result.aims.items())
    if missed:
        said = tr("this rule set {verdicts}", verdicts=missed)
    elif merit == "holds" and not any(gains):
        said = tr("this rule set meets every requirement")
    else:
        said = tr(_WITH_OTHER_PLAYER.get(merit, ""))
    return said and tr("With {player} players, {finding}.", player=player_text(player), finding=said)


def search_points(result: DesignResult) -> Iterator[str]:
    run, wording = result.run, N_("The search compared {count:,} rule sets, and played {games} in all.")
    yield tr(wording, count=run["candidates"], games=count_text(run["count"], "games"))
    if "training_games" in run:
        yield retraining_note(run)
    if run["skipped"]:
        skipped = tr("Impossible combinations that were skipped: {count:,}.", count=run["skipped"])
        yield paragraph(skipped, tr("For one: {reason}", reason=Verbatim(run["notes"][0])))
