"""The findings of the first screen, and a section for each question about reverses, bans and tactics.

A sentence here states figures. Any word that judges them is chosen by a verdict or by an interval.
"""

from collections.abc import Mapping, Sequence

from experiments.core.marks import N_
from experiments.paper import formulas
from experiments.paper.claims import FAILS, HOLDS, IN_PART, UNDECIDED, overall
from experiments.paper.experiment import Reproduction
from experiments.paper.restrictions import COLOUR, HAND_SIZES, KIND, RESTRICTED, UNABLE
from experiments.render.document import Section, Table
from experiments.render.i18n import listing, paragraph, player_text, term, tr, translate
from experiments.render.numbers import figure_text, samples_text
from experiments.reports.paper import claim_tables, turn_tables
from experiments.reports.paper.across import Across, across, rounded
from experiments.reports.paper.claim_tables import heading, verdict_of
from experiments.reports.paper.positions import positions
from experiments.reports.paper.turn_tables import ban_risk, shares

_JUDGED = {
    HOLDS: N_("Right: {text}"),
    FAILS: N_("Wrong: {text}"),
    IN_PART: N_("Partly right: {text}"),
    UNDECIDED: N_("Not settled: {text}"),
}


def _judged(done: Reproduction, text: str, *claims: int) -> str:
    verdicts = [verdict_of(done, number) for number in claims]
    return translate(_JUDGED[IN_PART if IN_PART in verdicts else overall(verdicts, True)], text=text)


def natural_bombs(done: Reproduction) -> dict[str, str]:
    """Return the exact mean number of natural bombs in a hand, without function cards and with them."""
    games = {"plain": "guandan", "uno": formulas.VARIANT}
    return {
        name: figure_text(done.deals[g].find("natural_bombs", None, "exact")) for name, g in games.items()
    }


def _headlines(done: Reproduction) -> dict[str, Across]:
    few, *_, many = (across(done, "turns", "in_play_unable", band) for band in HAND_SIZES)
    return {
        "found": across(done, "turns", "in_play_unable"),
        "many": many,
        "few": few,
        "lock": across(done, "turns", "locked_of_restricted"),
        "unable": ban_risk(done, UNABLE),
        "stopped": ban_risk(done, RESTRICTED),
        "ban": turn_tables.LATE_BAN.figure(done),
        "answer": turn_tables.ANSWER.figure(done),
    }


def summary(done: Reproduction) -> list[str]:
    formula = turn_tables.formula_for(done).value
    unchanged = tr(
        "deals hardly change, with {uno} natural bombs a hand against {plain} in Guandan.",
        **natural_bombs(done),
    )
    if not done.has_turns:
        table_2 = tr(
            "Table 2 gives a {formula} risk for a single under a yellow reverse. Of the planner's turns that "
            "had an answer, {found} lose it.",
            formula=formula,
            found=figure_text(done.games[formulas.VARIANT].find("demand_restricted", f"{KIND}/{COLOUR}")),
        )
        older = tr("This result was stored without the study of turns. Run `cardlab reproduce` to add it.")
        return [_judged(done, table_2, 4), _judged(done, unchanged, 1), older]
    figures = {name: figure.brief for name, figure in _headlines(done).items()}
    table_2 = tr(
        "by Table 2's method, {formula} of players cannot answer a single under a yellow reverse. In play it "
        "is {found}.",
        formula=formula,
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
        formula=rounded(turn_tables.ban_formula_for(done, formulas.FORMULA_TURNS)),
        **figures,
    )
    tactics = tr(
        "function cards change the chance of winning. An endgame ban adds {ban}, and not having to give "
        "up the lead {answer}.",
        **figures,
    )
    return [
        _judged(done, table_2, 4),
        missed,
        _judged(done, ban, 5),
        _judged(done, tactics, 8, 11),
        _judged(done, unchanged, 1),
    ]


def summary_basis(done: Reproduction) -> str:
    """Give the players, samples and intervals that the summary leaves out."""
    if not done.has_turns:
        return samples_text(done.games[formulas.VARIANT])
    rows = [figure.main for figure in _headlines(done).values() if figure.main]
    counts = [row.n or 0 for row in rows]
    return tr(
        "Figures of play are from {low:,} to {high:,} games by the planner, a scripted player, with 95% "
        "intervals within ±{reach:.1f} points. 'By strategy' adds these players: {others}.",
        others=listing(map(player_text, done.players[1:])),
        low=min(counts),
        high=max(counts),
        reach=100 * max(max(row.estimate - (row.low or 0), (row.high or 1) - row.estimate) for row in rows),
    )


def _reverses(done: Reproduction, tables: Mapping[str, Table]) -> Section:
    lifted, with_bans, in_play = (shares(done, step) for step in turn_tables.STEPS)
    few, *_, many = (across(done, "turns", "in_play_unable", band) for band in HAND_SIZES)
    points = [
        tr(
            "Table 2 asks about one card drawn blind. A player chooses from a whole hand, and only {dealt} "
            "of dealt hands have no yellow single.",
            dealt=turn_tables.dealt_lacking(done),
        ),
        tr(
            "An answer must also beat the table. Had every single carried a yellow reverse, it would have "
            "restricted {lifted} of the next players with bans lifted, and {with_bans} with the bans kept.",
            lifted=lifted[1],
            with_bans=with_bans[1],
        ),
        tr(
            "Players pick their moment. Their real reverses restrict {found}, and {lock} of those turns are "
            "a lock: yellow is demanded and banned at once.",
            found=in_play[1],
            lock=across(done, "turns", "locked_of_restricted"),
        ),
        tr("Counting players who had no answer anyway, {found} are unable to play.", found=in_play[0]),
        tr(
            "The curve is an association: a short hand also comes late in a game, and meets other plays and "
            "bans."
        ),
    ]
    return Section(
        tr("When can a reverse not be answered?"),
        points,
        tr(
            "The risk is {many} with over 20 cards in hand, and {few} with five or fewer.", many=many, few=few
        ),
        plots=["reverse-by-hand-size"],
        details=[tables[name] for name in ("reverse-risk", "reverse-by-hand-size", "turns-by-player")],
    )


def _kinds(done: Reproduction, tables: Mapping[str, Table]) -> Section:
    wordings = N_("Table 2 understates the risk for: {kinds}."), N_("It overstates the risk for: {kinds}.")
    points = [
        translate(wording, kinds=listing(map(term, kinds)))
        for wording, kinds in zip(wordings, turn_tables.kinds_by_side(done), strict=True)
        if kinds
    ]
    overall_risk = tr(
        "Over all plays and colours, {unable} of the players under a reverse are unable to play, and "
        "{restricted} are restricted.",
        **dict(zip((UNABLE, RESTRICTED), shares(done, "reverse"), strict=True)),
    )
    return Section(
        tr("Does Table 2 fit any kind of play?"),
        [*points, overall_risk],
        heading(done, 4),
        plots=["table-2", "table-2-in-full"],
        tables=[tables["table-2-corrected"]],
        details=[tables["table-2-in-full"]],
    )


def _bans(done: Reproduction, tables: Mapping[str, Table]) -> Section:
    risk = tr(
        "The formula gives {formula} for yellow. In a ban of four rounds, {unable} of players have no legal "
        "play at least once, and for {restricted} that ban is the cause at least once.",
        formula=figure_text(turn_tables.ban_formula_for(done, formulas.FORMULA_TURNS)),
        unable=ban_risk(done, UNABLE),
        restricted=ban_risk(done, RESTRICTED),
    )
    return Section(
        tr("How often does a ban stop a player?"),
        [risk, heading(done, 12), claim_tables.ban_against_reverse(done)],
        heading(done, 5),
        plots=["ban-formula", "bans-in-full"],
        positions=positions(done, "lasting_ban"),
        details=[tables[name] for name in ("ban-by-round", "ban-formula", "bans-in-full")],
    )


def _compound(done: Reproduction, tables: Mapping[str, Table]) -> Section:
    points = [
        tr("{share} of reverses meet a running ban.", share=across(done, "turns", "reverse_under_ban")),
        tr(
            "Of the players who then had a play, {both} lose it. For {only}, neither restriction would have "
            "done that alone. These are the same positions with each one lifted, so this is an effect.",
            both=across(done, "turns", "stopped_by_both"),
            only=across(done, "turns", "stopped_only_by_both"),
        ),
        tr(
            "If the demanded colour is itself banned, the rules leave no answer at all. This lock, which the "
            "paper does not mention, makes up {share} of yellow reverses on a single.",
            share=across(done, "turns", "locked"),
        ),
    ]
    return Section(
        tr("What if a reverse meets a ban?"),
        points,
        heading(done, 10),
        plots=["compound"],
        positions=positions(done, "lock"),
        details=[tables["compound"]],
    )


def _yields(done: Reproduction, tables: Mapping[str, Table]) -> Section:
    points = [
        tr(
            "A side's chance of winning changes by {gain} when it answers a reverse and does not yield. That "
            "is what a forced yield costs.",
            gain=turn_tables.ANSWER.figure(done),
        ),
        heading(done, 9),
        tr(
            "Of the players who can answer, {breaking} break up their hand to do so, and {yielding} yield.",
            breaking=across(done, "choices", "answers_breaking_up"),
            yielding=across(done, "choices", "yields_by_choice"),
        ),
        tr(
            "Where they break it up, that is worth {breaking} against yielding. Where they yield, that is "
            "worth {yielding} against the cheapest answer.",
            breaking=turn_tables.BREAKING_UP.figure(done),
            yielding=turn_tables.YIELDING.figure(done),
        ),
        tr("These are effects: each position was played out both ways, with the same hidden cards."),
    ]
    return Section(
        tr("What does a yield cost, and is it better to break up a hand?"),
        points,
        heading(done, 11),
        plots=["yields"],
        positions=positions(done, "yield", "breaking_up"),
        details=[tables["choices"]],
    )


def _endgame(done: Reproduction) -> Section:
    points = [
        tr(
            "Against an opponent with five cards or fewer, banning changes a side's chance of winning by "
            "{ban}, and reversing by {reverse}.",
            ban=turn_tables.LATE_BAN.figure(done),
            reverse=turn_tables.LATE_REVERSE.figure(done),
        ),
        tr("These are effects: each position was played out again with that card forbidden from then on."),
        tr(
            "Players with five base cards or fewer take {turns} of all turns, and {bans} of those that a new "
            "ban comes just before.",
            turns=across(done, "turns", "turns_in_endgame"),
            bans=across(done, "turns", "bans_in_endgame"),
        ),
    ]
    return Section(
        tr("Do function cards control the endgame?"),
        points,
        heading(done, 8),
        plots=["endgame"],
        positions=positions(done, "endgame"),
    )


def card_worth(done: Reproduction, details: Sequence[Table]) -> Section:
    (yields, edge, spade), (green,) = (claim_tables.parts_of_claim(done, f"claim_{n}") for n in (6, 7))
    untested = [
        heading(done, 7),
        paragraph(green.text, N_("That is against an average base card, with nobody deterred.")),
    ]
    points = [
        paragraph(edge.text, N_("That is an effect: the other side is forbidden to play them.")),
        yields.text,
        spade.text,
        *([] if "bluffing" in done.parts else untested),
        tr("Only the planner was measured here. The tables give each figure's sample."),
    ]
    return Section(
        tr("What is each card worth?"),
        points,
        heading(done, 6),
        plots=["use-worth", "card-worth"],
        details=details,
    )


def sections(done: Reproduction, tables: Mapping[str, Table]) -> list[Section]:
    questions = (_reverses, _kinds, _bans, _compound, _yields)
    return [*(question(done, tables) for question in questions), _endgame(done)]
