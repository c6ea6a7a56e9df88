"""What a search found, in words: the winning rules, what they gain and cost, and how sure that is."""

from collections.abc import Iterator

from experiments.comparison.differences import DIFFERENCE, is_real
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.render import i18n
from experiments.render.document import Heading, ReportTable
from experiments.render.i18n import Verbatim, ngettext, paragraph, player_text, term, tr, variant_text
from experiments.render.numbers import count_text, rough_texts
from experiments.reports.comparison.findings import verdict_text
from experiments.reports.comparison.result import meanings
from experiments.reports.comparison.survival import retraining_note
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
    opening = paragraph(_opening(result), _first_aim(result), retraining_warning(result.winner))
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


def both(result: DesignResult, measure: str) -> list[ResultRow | None]:
    """Return the base's figure and the winner's."""
    return [result.row(measure, name) for name in result.variants[:2]]


def against_base(result: DesignResult, measure: str) -> str:
    theirs, ours = rough_texts(both(result, measure))
    base = result.run["against"]["variant"]
    wording = N_(
        "{title}: {ours}, against {theirs} before"
        if base == result.run["variant"]
        else "{title}: {ours}, against {theirs} in {base}"
    )
    return tr(wording, title=result.title(measure), ours=ours, theirs=theirs, base=variant_text(base))


def _first_aim(result: DesignResult) -> str:
    aim = result.measures[0]
    return (
        i18n.sentence(against_base(result, aim))
        if result.winner["changes"] and all(both(result, aim))
        else ""
    )


def _word(result: DesignResult, measure: str) -> str:
    """Only in an aim is a difference better or worse."""
    if not (row := result.row(measure + DIFFERENCE, result.best)):
        return N_("not like with like") if all(both(result, measure)) else ""
    if not is_real(row):
        return verdict_text(row)
    if measure in result.aims:
        return N_("better" if is_gain(row, result.aims[measure]) else "worse")
    return N_("higher" if row.estimate > 0 else "lower")


def glance(result: DesignResult) -> ReportTable:
    lines = ([result.title(m), *rough_texts(both(result, m)), _word(result, m)] for m in result.measures)
    columns: list[Heading | str] = [
        "Measure",
        Heading("base", result.label(result.base)),
        N_("Best rules" if result.winner["is_met"] else "Nearest"),
        "",
    ]
    aim = meanings([result.about(result.measures[0])])
    checks = (_check(result, player) for player in result.players[1:])
    return ReportTable("", columns, lines, *aim, _requirements(result), *checks)


def unmet(result: DesignResult, finalist: Finalist, player: str) -> str:
    """Name each requirement that a finalist fails, or does not surely meet."""
    wording = {"failed": N_("fails {requirement}"), "unclear": N_("may fail {requirement}")}
    verdicts = zip(result.run["require"], finalist["requirements"][player], strict=True)
    missed = (tr(wording[verdict], requirement=text) for text, verdict in verdicts if verdict != "met")
    return i18n.clauses(missed)


def _requirements(result: DesignResult) -> str:
    if missed := unmet(result, result.winner, result.players[0]):
        is_open = "failed" not in result.winner["requirements"][result.players[0]]
        advice = tr("The intervals are too wide to tell, and a larger --budget narrows them.")
        return paragraph(tr("This rule set {verdicts}.", verdicts=missed), advice if is_open else "")
    required = result.run["require"]
    return (
        tr("This rule set meets every requirement: {names}.", names=i18n.clauses(required))
        if required
        else ""
    )


def _numbers(result: DesignResult, mark: str, is_marked: bool = True) -> list[str]:
    return [str(n) for n, f in enumerate(result.run["finalists"], 1) if f["is_met"] and f[mark] == is_marked]


def standing(result: DesignResult) -> Iterator[str]:
    """Say how the winner stands among the finalists that meet the requirements."""
    tied, front = _numbers(result, "is_tied"), _numbers(result, "is_beaten", False)
    if len(result.aims) > 1 and len(front) > len(tied):
        yield tr(
            "Finalists {numbers} trade one aim against another, and the first is the best balance.",
            numbers=front,
        )
    elif len(tied) == 1 and len(_numbers(result, "is_met")) > 1:
        yield tr("The best is clearly better than every other finalist that qualifies.")
    if len(tied) > 1:
        yield tr("Others that did as well: {count}. None is simpler.", count=len(tied) - 1)


def _check(result: DesignResult, player: str) -> str:
    """Say what a checking player makes of the winner."""
    merit, missed = result.winner["merit"][player], unmet(result, result.winner, player)
    gains = (is_gain(result.row(aim + DIFFERENCE, result.best), sign) for aim, sign in result.aims.items())
    if missed:
        finding = tr("this rule set {verdicts}", verdicts=missed)
    elif merit == "holds" and not any(gains):
        finding = tr("this rule set meets every requirement")
    else:
        finding = tr(_WITH_OTHER_PLAYER.get(merit, ""))
    return finding and tr("With {player} players, {finding}.", player=player_text(player), finding=finding)


def search_points(result: DesignResult) -> Iterator[str]:
    run, wording = result.run, N_("The search compared {count:,} rule sets, and played {games} in all.")
    yield tr(wording, count=run["candidates"], games=count_text(run["count"], "games"))
    if "training_games" in run:
        yield retraining_note(run)
    if run["skipped"]:
        skipped = tr("Impossible combinations that were skipped: {count:,}.", count=run["skipped"])
        yield paragraph(skipped, tr("For one: {reason}", reason=Verbatim(run["notes"][0])))
