"""The findings of the first screen, and the sections on cards, bombs and the readings of the rules.

A sentence here states figures. Any word that judges them is chosen by a verdict or by an interval.
"""

from operator import itemgetter

from experiments.comparison.differences import is_real
from experiments.core.marks import N_
from experiments.paper import formulas
from experiments.paper.claims import FAILS, HOLDS, IN_PART, UNDECIDED, overall
from experiments.paper.evidence import READINGS
from experiments.paper.restrictions import HAND_SIZES, RESTRICTED, UNABLE
from experiments.render.document import Section
from experiments.render.i18n import listing, paragraph, player_text, titled, tr, translate
from experiments.render.numbers import basis_text, count_text, figure_text
from experiments.reports.comparison import survival
from experiments.reports.paper import claims, turn_tables
from experiments.reports.paper.claims import heading, verdict_of
from experiments.reports.paper.result import Across, Named, PaperResult, Readings, rounded
from experiments.reports.paper.turn_tables import ban_risk

_JUDGED = {
    HOLDS: N_("Right: {text}"),
    FAILS: N_("Wrong: {text}"),
    IN_PART: N_("Partly right: {text}"),
    UNDECIDED: N_("Not settled: {text}"),
}
_BLUFF = {
    HOLDS: N_("A green ban is worth more when it can bluff: the difference is {figure} ({basis})."),
    FAILS: N_("A green ban is worth less when it can bluff: the difference is {figure} ({basis})."),
}
_NO_EFFECT = N_("No effect found: being able to bluff changes a green ban's worth by {figure} ({basis}).")


def _judged(result: PaperResult, text: str, *numbers: int) -> str:
    verdicts = [verdict_of(result, number) for number in numbers]
    return translate(_JUDGED[IN_PART if IN_PART in verdicts else overall(verdicts, True)], text=text)


def _natural_bombs(result: PaperResult) -> dict[str, str]:
    """Return the exact mean number of natural bombs in a hand, without function cards and with them."""
    games = {"plain": "guandan", "uno": formulas.VARIANT}
    return {
        name: figure_text(result.deals[g].find("natural_bombs", None, "exact")) for name, g in games.items()
    }


def _headlines(result: PaperResult) -> dict[str, Across]:
    few, *_, many = (result.across("turns", "in_play_unable", band) for band in HAND_SIZES)
    return {
        "found": result.across("turns", "in_play_unable"),
        "many": many,
        "few": few,
        "lock": result.across("turns", "locked_of_restricted"),
        "unable": ban_risk(result, UNABLE),
        "stopped": ban_risk(result, RESTRICTED),
        "ban": turn_tables.LATE_BAN.figure(result),
        "answer": turn_tables.ANSWER.figure(result),
    }


def deals_unchanged(result: PaperResult) -> list[str]:
    wording = N_("deals hardly change, with {uno} natural bombs a hand against {plain} in Guandan.")
    return [_judged(result, translate(wording, **_natural_bombs(result)), 1)]


def in_play(result: PaperResult) -> list[str]:
    figures = {name: figure.brief for name, figure in _headlines(result).items()}
    table_2 = tr(
        "by Table 2's method, {formula} of players cannot answer a single under a yellow reverse. In play it "
        "is {found}.",
        formula=turn_tables.formula_for(result).value,
        **figures,
    )
    missed = tr(
        "Missed: hand size matters. With over 20 cards {many} cannot answer, and with five or fewer {few}. "
        "Of the answers lost to that reverse, {lock} are lost with yellow also banned.",
        **figures,
    )
    ban = tr(
        "by the ban formula, four rounds of a ban stop {formula} of players. In play they stop {stopped}, "
        "though {unable} are at some point unable to play.",
        formula=rounded(turn_tables.ban_formula_for(result, formulas.FORMULA_TURNS)),
        **figures,
    )
    tactics = tr(
        "function cards change the chance of winning. An endgame ban adds {ban}, and not having to give "
        "up the lead {answer}.",
        **figures,
    )
    return [_judged(result, table_2, 4), missed, _judged(result, ban, 5), _judged(result, tactics, 8, 11)]


def basis(result: PaperResult) -> str:
    """Give the players, samples and intervals that the findings about play leave out."""
    rows = [figure.main for figure in _headlines(result).values() if figure.main]
    if not rows:
        return ""
    counts = [row.n or 0 for row in rows]
    return tr(
        "Figures of play are from {low:,} to {high:,} games by the planner, a scripted player, with 95% "
        "intervals within ±{reach:.1f} points. 'By strategy' adds these players: {others}.",
        others=listing(map(player_text, result.players[1:])),
        low=min(counts),
        high=max(counts),
        reach=100 * max(max(row.estimate - (row.low or 0), (row.high or 1) - row.estimate) for row in rows),
    )


def printed_tables(result: PaperResult, named: Named) -> Section:
    return Section(tr("The paper's two tables"), tables=named("table-1", "table-2"))


def card_worth(result: PaperResult, named: Named) -> Section:
    (yields, edge, spade), (green,) = (claims.parts_of_claim(result, f"claim_{n}") for n in (6, 7))
    untested = [
        heading(result, 7),
        paragraph(green.text, N_("That is against an average base card, with nobody deterred.")),
    ]
    points = [
        paragraph(edge.text, N_("That is an effect: the other side is forbidden to play them.")),
        yields.text,
        spade.text,
        *([] if result.has("bluffing") else untested),
        tr("Only the planner was measured here. The tables give each figure's sample."),
    ]
    return Section(
        tr("What is each card worth?"),
        points,
        heading(result, 6),
        plots=["use-worth", "card-worth"],
        details=named("card-worth", "card-worth-over-green-ban", "use-worth"),
    )


def bluffing(result: PaperResult, named: Named) -> Section:
    (part,) = claims.parts_of_claim(result, "claim_7")
    wording = _BLUFF.get(part.verdict, _NO_EFFECT)
    points = [
        translate(wording, figure=figure_text(part.difference), basis=basis_text(part.difference)),
        tr(
            "In place of a base card, it changes the chance of winning by {hidden} with function cards "
            "hidden, and by {shown} with them face up, where nothing can bluff. The deals are the same.",
            hidden=part.found,
            shown=figure_text(part.reference),
        ),
        tr(
            "For each of the two rules, the learned player had a further {games} of self-play. "
            "A longer training might learn more, and people may take fright where it does not.",
            games=count_text(result.parts["bluffing"].run["training_games"], "games"),
        ),
        translate(survival.ONE_TRAINING),
    ]
    return Section(tr("Does the green ban deter?"), points, heading(result, 7))


def _largest_change(part: Readings, variant: str) -> tuple[float, str]:
    """Say what a reading is and which figure it moves most, and give that move in margins."""
    (player,), reading = part.players, part.label(variant)
    meaning = titled(reading, translate(READINGS.get(reading, "")))
    changes = [
        (abs(row.estimate) / (row.more["margin"] or 1), line)
        for line in part.lines
        if (row := part.difference(line, variant, player)) and is_real(row)
    ]
    if not changes:
        return 0, paragraph(meaning, N_("No headline figure clearly moves."))
    size, line = max(changes, key=itemgetter(0))
    before, after = (figure_text(part.figure(line, each, player)) for each in (part.first, variant))
    change = tr("{measure}: {after}, against {before}.", measure=line.label, before=before, after=after)
    return size, paragraph(meaning, change)


def readings(result: PaperResult, named: Named) -> Section:
    part, details = result.readings, named("readings", "readings-differences")
    changes = sorted((_largest_change(part, variant) for variant in part.others), reverse=True)
    answer = tr(
        "{moved} of the {count} other readings clearly move a headline figure. Each one's largest change "
        "follows.",
        moved=sum(size > 0 for size, _ in changes),
        count=len(changes),
    )
    question = tr("What if the paper's rules are read another way?")
    return Section(question, [text for _, text in changes], answer, plots=["readings"], details=details)


def retrained_readings(result: PaperResult, named: Named) -> Section:
    before, found = result.readings, result.conclusions
    default, *others = result.retrained.rows_of("skill_edge")
    largest = max(others, key=lambda row: row.estimate)
    edge = tr(
        "Of the other readings, the retrained player's edge over the planner is largest under {reading}: "
        "{largest}, against {default} under the default ({sample}).",
        reading=before.label(largest.variant),
        largest=figure_text(largest),
        default=figure_text(default),
        sample=count_text(default.n, default.unit),
    )
    changed = [each for each in found if each.fate not in (survival.SURVIVES, survival.UNCONFIRMED)]
    return Section(
        tr("Do the readings matter as much to a player who has learned them?"),
        [edge, *(survival.conclusion_text(before, each) for each in changed)],
        survival.headline(before, found),
        details=named("readings-survival", "readings-edges", "readings-retrained"),
    )


def bombs(result: PaperResult, named: Named) -> Section:
    return Section(
        tr("How many bombs are there?"),
        answer=tr("A hand holds {uno} natural bombs, against {plain} in Guandan.", **_natural_bombs(result)),
        plots=["bombs"],
        details=named("bombs-dealt", "bombs-played"),
    )
