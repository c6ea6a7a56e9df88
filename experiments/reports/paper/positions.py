"""The real positions that illustrate the tactics."""

from collections.abc import Mapping
from typing import Any

from experiments.core.marks import N_
from experiments.paper.experiment import Reproduction
from experiments.render.cards import cards_text
from experiments.render.document import CardRow, Position
from experiments.render.i18n import language, paragraph, tr, translate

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


def positions(done: Reproduction, *tactics: str) -> list[Position]:
    """Return the positions that the run found for these tactics."""
    found = done.parts["examples"].run["positions"]
    flag = "" if language() == "en" else f" --lang {language()}"
    return [
        Position(_rows(found[tactic]), _caption(tactic, found[tactic]), found[tactic]["repeat"] + flag)
        for tactic in tactics
        if tactic in found
    ]
