"""A section for each question about reverses, bans and tactics, with real positions to illustrate them."""

from collections.abc import Mapping
from typing import Any

from experiments.core.marks import N_
from experiments.paper import formulas
from experiments.paper.restrictions import HAND_SIZES, RESTRICTED, UNABLE
from experiments.render.cards import cards_text
from experiments.render.document import CardRow, Diagram, Section
from experiments.render.i18n import language, listing, paragraph, term, tr, translate
from experiments.render.numbers import figure_text
from experiments.reports.paper import claims, turn_tables
from experiments.reports.paper.claims import heading
from experiments.reports.paper.result import (
    Named,
    PaperResult,
)
from experiments.reports.paper.turn_tables import ban_risk, shares

# Each is true of any turn that meets its condition in `experiments.paper.examples.TACTICS`.
_STORIES = {
    "endgame": N_(
        "Seat {seat} is nearly out and has a play, but a ban on yellow is played just before its turn. It "
        "must yield."
    ),
    "breaking_up": N_(
        "Seat {seat} must show {demand} or yield. It answers with {play}, though its hand then needs at "
        "least as many plays as before."
    ),
    "lock": N_(
        "Seat {seat} could beat the single, but yellow is both demanded and banned. No hand can answer that, "
        "so it yields."
    ),
    "yield": N_("Seat {seat} could beat the single, but not with {demand}. It must yield."),
    "lasting_ban": N_(
        "A ban on yellow from an earlier turn is still running. Seat {seat} could beat the pair only with "
        "yellow, so it must yield."
    ),
}


def _rows(found: Mapping[str, Any]) -> list[CardRow]:
    rows = []
    if play := found["to_beat"]:
        attached = [play.get("reverse"), "PALETTE" if "palette" in play else None]
        rows.append(
            CardRow(tr("Seat {seat} played", seat=play["seat"]), [*play["cards"], *filter(None, attached)])
        )
    rows += [CardRow(tr("Seat {seat} banned", seat=ban["seat"]), [ban["card"]]) for ban in found["bans"]]
    return [*rows, CardRow(tr("Seat {seat} holds", seat=found["seat"]), found["hand"])]


def _caption(tactic: str, found: Mapping[str, Any]) -> str:
    move, *following = found["moves"]
    story = translate(
        _STORIES[tactic],
        seat=found["seat"],
        demand=translate((found["to_beat"] or {}).get("demand", "")),
        play=cards_text(move.get("cards", ())).plain,
    )
    leads = (
        tr("Seat {seat} then leads {play}.", seat=lead["seat"], play=cards_text(lead["cards"]).plain)
        for lead in following
        if move["event"] == "yield" and lead["event"] == "play"
    )
    return paragraph(tr("Game {game}, turn {turn}, at level {level}.", **found), story, *leads)


def _positions(result: PaperResult, *tactics: str) -> list[Diagram]:
    """Return the positions that the run found for these tactics."""
    found = result.parts["examples"].run["positions"]
    flag = "" if language() == "en" else f" --lang {language()}"
    return [
        Diagram(_rows(found[tactic]), _caption(tactic, found[tactic]), found[tactic]["repeat"] + flag)
        for tactic in tactics
        if tactic in found
    ]


def reverses(result: PaperResult, named: Named) -> Section:
    lifted, with_bans, in_play = (shares(result, step) for step in turn_tables.STEPS)
    few, *_, many = (result.across("turns", "in_play_unable", band) for band in HAND_SIZES)
    points = [
        tr(
            "Table 2 asks about one card drawn blind. A player chooses from a whole hand, and only {dealt} "
            "of dealt hands have no yellow single.",
            dealt=turn_tables.dealt_lacking(result),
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
            lock=result.across("turns", "locked_of_restricted"),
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
        details=named("reverse-risk", "reverse-by-hand-size", "turns-by-player"),
    )


def kinds(result: PaperResult, named: Named) -> Section:
    wordings = N_("Table 2 understates the risk for: {kinds}."), N_("It overstates the risk for: {kinds}.")
    points = [
        translate(wording, kinds=listing(map(term, kinds)))
        for wording, kinds in zip(wordings, turn_tables.kinds_by_side(result), strict=True)
        if kinds
    ]
    overall_risk = tr(
        "Over all plays and colours, {unable} of the players under a reverse are unable to play, and "
        "{restricted} are restricted.",
        **dict(zip((UNABLE, RESTRICTED), shares(result, "reverse"), strict=True)),
    )
    return Section(
        tr("Does Table 2 fit any kind of play?"),
        [*points, overall_risk],
        heading(result, 4),
        plots=["table-2", "table-2-in-full"],
        tables=named("table-2-corrected"),
        details=named("table-2-in-full"),
    )


def bans(result: PaperResult, named: Named) -> Section:
    risk = tr(
        "The formula gives {formula} for yellow. In a ban of four rounds, {unable} of players have no legal "
        "play at least once, and for {restricted} that ban is the cause at least once.",
        formula=figure_text(turn_tables.ban_formula_for(result, formulas.FORMULA_TURNS)),
        unable=ban_risk(result, UNABLE),
        restricted=ban_risk(result, RESTRICTED),
    )
    return Section(
        tr("How often does a ban stop a player?"),
        [risk, heading(result, 12), claims.ban_against_reverse(result)],
        heading(result, 5),
        plots=["ban-formula", "bans-in-full"],
        positions=_positions(result, "lasting_ban"),
        details=named("ban-by-round", "ban-formula", "bans-in-full"),
    )


def compound(result: PaperResult, named: Named) -> Section:
    points = [
        tr("{share} of reverses meet a running ban.", share=result.across("turns", "reverse_under_ban")),
        tr(
            "Of the players who then had a play, {both} lose it. For {only}, neither restriction would have "
            "done that alone. These are the same positions with each one lifted, so this is an effect.",
            both=result.across("turns", "stopped_by_both"),
            only=result.across("turns", "stopped_only_by_both"),
        ),
        tr(
            "If the demanded colour is itself banned, the rules leave no answer at all. This lock, which the "
            "paper does not mention, makes up {share} of yellow reverses on a single.",
            share=result.across("turns", "locked"),
        ),
    ]
    return Section(
        tr("What if a reverse meets a ban?"),
        points,
        heading(result, 10),
        plots=["compound"],
        positions=_positions(result, "lock"),
        details=named("compound"),
    )


def yields(result: PaperResult, named: Named) -> Section:
    points = [
        tr(
            "A side's chance of winning changes by {gain} when it answers a reverse and does not yield. That "
            "is what a forced yield costs.",
            gain=turn_tables.ANSWER.figure(result),
        ),
        heading(result, 9),
        tr(
            "Of the players who can answer, {breaking} break up their hand to do so, and {yielding} yield.",
            breaking=result.across("choices", "answers_breaking_up"),
            yielding=result.across("choices", "yields_by_choice"),
        ),
        tr(
            "Where they break it up, that is worth {breaking} against yielding. Where they yield, that is "
            "worth {yielding} against the cheapest answer.",
            breaking=turn_tables.BREAKING_UP.figure(result),
            yielding=turn_tables.YIELDING.figure(result),
        ),
        tr("These are effects: each position was played out both ways, with the same hidden cards."),
    ]
    return Section(
        tr("What does a yield cost, and is it better to break up a hand?"),
        points,
        heading(result, 11),
        plots=["yields"],
        positions=_positions(result, "yield", "breaking_up"),
        details=named("choices"),
    )


def endgame(result: PaperResult, named: Named) -> Section:
    points = [
        tr(
            "Against an opponent with five cards or fewer, banning changes a side's chance of winning by "
            "{ban}, and reversing by {reverse}.",
            ban=turn_tables.LATE_BAN.figure(result),
            reverse=turn_tables.LATE_REVERSE.figure(result),
        ),
        tr("These are effects: each position was played out again with that card forbidden from then on."),
        tr(
            "Players with five base cards or fewer take {turns} of all turns, and {bans} of those that a new "
            "ban comes just before.",
            turns=result.across("turns", "turns_in_endgame"),
            bans=result.across("turns", "bans_in_endgame"),
        ),
    ]
    return Section(
        tr("Do function cards control the endgame?"),
        points,
        heading(result, 8),
        plots=["endgame"],
        positions=_positions(result, "endgame"),
    )
