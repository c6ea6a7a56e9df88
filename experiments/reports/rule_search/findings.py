"""What a search found, in words: the winning rules, what they gain and cost, and how sure that is."""

from collections.abc import Iterator

from experiments.comparison.differences import DIFFERENCE, is_of_same_games, is_real
from experiments.core.marks import N_
from experiments.render import i18n
from experiments.render.i18n import Verbatim, ngettext, paragraph, player_text, term, titled, tr, variant_text
from experiments.render.numbers import count_text, figure_text
from experiments.reports.comparison.survival import retraining_note
from experiments.reports.rule_search.result import DesignResult, Finalist
from experiments.rule_search.verdicts import is_gain
from experiments.training.adapting import RETRAINED

_TRUTHS = {"true": N_("yes"), "false": N_("no")}
_WITH_OTHER_PLAYER = {
    "holds": N_("Its merit holds."),
    "unclear": N_("Whether its merit holds is unclear."),
    "shrinks": N_("Less than half of its gain is left."),
    "vanishes": N_("Its merit does not hold."),
}


def summary(result: DesignResult) -> list[str]:
    """The first point is the whole answer in brief, with a warning if retraining takes its merit away."""
    aim, *others = (_against_base(result, measure) for measure in result.measures)
    return [
        paragraph(_opening(result), aim, retraining_warning(result.winner)),
        *(_change(result, option, value) for option, value in result.winner["changes"].items()),
        *others,
        paragraph(_requirements(result), *_standing(result)),
        *(_check(result, player) for player in result.players[1:]),
    ]


def retraining_warning(finalist: Finalist) -> str:
    if finalist["merit"].get(RETRAINED) != "vanishes":
        return ""
    return tr("Beware: the merit of these rules vanishes with a player that is trained for them.")


def _opening(result: DesignResult) -> str:
    count, start = len(result.winner["changes"]), variant_text(result.run["variant"])
    changes = ngettext("1 change", "{count:,} changes", count) if count else tr("no change")
    if lacking := [result.title(aim) for aim in result.aims if not result.row(aim, result.best)]:
        return tr("There is no answer, since the games had nothing to measure for: {titles}.", titles=lacking)
    if result.winner["is_met"]:
        return tr("The best rules found are {variant} with {changes}.", variant=start, changes=changes)
    wording = N_("No rule set was shown to meet the requirements. The nearest is {variant} with {changes}.")
    return tr(wording, variant=start, changes=changes)


def _value_text(result: DesignResult, value: str) -> str:
    return i18n.listing(
        result.titles.own_kind(word) or term(i18n.pgettext("value", _TRUTHS.get(word, word)))
        for word in value.split(",")
    )


def _change(result: DesignResult, option: str, value: str) -> str:
    about = result.run["varied"][option]
    meaning = tr(about["meaning"])
    if "." in option:
        table, row, key = option.split(".")
        title = result.titles.of_kind(row) if table == "kinds" else result.titles.of_row(row)
        if (key, value) == ("copies", "0"):
            return tr("{card} is left out ({option}).", card=title, option=option)
        meaning = tr("{card}. {meaning}", card=title, meaning=meaning)
    wording = N_("{meaning}. This becomes “{value}”, in place of “{old}” ({option}).")
    new, old = (_value_text(result, each) for each in (value, about["start"]))
    return tr(wording, meaning=meaning, value=new, old=old, option=option)


def _against_base(result: DesignResult, measure: str) -> str:
    """Set the winner's figure beside the base's. Only in an aim is a difference a gain or a cost."""
    name, title = result.best, result.title(measure)
    ours, theirs = result.row(measure, name), result.row(measure, result.base)
    if not (ours and theirs):
        return i18n.sentence(titled(title, ours)) if ours else ""
    if not (difference := result.row(measure + DIFFERENCE, name)):
        verdict = N_("These are not like with like.")
    elif is_of_same_games(difference):
        verdict = N_("These are the very same games, so there is no verdict.")
    elif not is_real(difference):
        verdict = N_("There is no clear difference.")
    elif measure not in result.aims:
        verdict = N_("The difference is {difference}.")
    elif is_gain(difference, result.aims[measure]):
        verdict = N_("That is a gain ({difference}).")
    else:
        verdict = N_("That is a cost ({difference}).")
    base = variant_text(result.run["against"]["variant"])
    figures = tr(
        "{title}: {ours}, against {theirs} in {base}.", title=title, ours=ours, theirs=theirs, base=base
    )
    return paragraph(figures, tr(verdict, difference=difference))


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
        return paragraph(tr("It {verdicts}.", verdicts=missed), advice if is_open else "")
    return tr("It meets every requirement.") if result.run["require"] else ""


def _numbers(result: DesignResult, mark: str, is_marked: bool = True) -> list[str]:
    return [str(n) for n, f in enumerate(result.run["finalists"], 1) if f["is_met"] and f[mark] == is_marked]


def _standing(result: DesignResult) -> Iterator[str]:
    """Say how the winner stands among the finalists that meet the requirements."""
    tied, front = _numbers(result, "is_tied"), _numbers(result, "is_beaten", False)
    if len(result.aims) > 1 and len(front) > len(tied):
        yield tr(
            "Finalists {numbers} trade one aim against another, and it is the best balance.", numbers=front
        )
    elif len(tied) == 1 and len(_numbers(result, "is_met")) > 1:
        yield tr("It is clearly better than every other finalist that qualifies.")
    if len(tied) > 1:
        yield tr(
            "Finalists {numbers} cannot be told apart, and none of them has fewer changes.", numbers=tied
        )


def _check(result: DesignResult, player: str) -> str:
    found = paragraph(*_robustness(result, player))
    return found and tr("Checked with {player}: {findings}", player=player_text(player), findings=found)


def _robustness(result: DesignResult, player: str) -> Iterator[str]:
    """Say what a checking player makes of the winner, and which other finalists lose their merit."""
    first, *others = (finalist["merit"][player] for finalist in result.run["finalists"])
    missed = unmet(result, result.winner, player)
    gains = (is_gain(result.row(aim + DIFFERENCE, result.best), sign) for aim, sign in result.aims.items())
    if first and (first != "holds" or any(gains)):
        yield tr(_WITH_OTHER_PLAYER[first])
    elif first and not missed:
        yield tr("It meets every requirement.")
    if found := result.differences(result.aims, figure_text, player):
        yield tr("Against the base it has: {differences}.", differences=found)
    if missed:
        yield tr("It {verdicts}.", verdicts=missed)
    if lost := [str(number) for number, merit in enumerate(others, 2) if merit == "vanishes"]:
        yield tr("Other finalists whose merit vanishes: {numbers}.", numbers=lost)


def search_points(result: DesignResult) -> Iterator[str]:
    run, wording = result.run, N_("The search compared {count:,} rule sets, and played {games} in all.")
    yield tr(wording, count=run["candidates"], games=count_text(run["count"], "games"))
    if "training_games" in run:
        yield retraining_note(run)
    if run["skipped"]:
        skipped = tr("Impossible combinations that were skipped: {count:,}.", count=run["skipped"])
        yield paragraph(skipped, tr("For one: {reason}", reason=Verbatim(run["notes"][0])))
