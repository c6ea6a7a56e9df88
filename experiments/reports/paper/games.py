"""Whole games side by side: with the UNO cards and without, under other readings, and with other players."""

from itertools import pairwise

from experiments.comparison.differences import DIFFERENCE, is_real
from experiments.comparison.scorecard import SCORECARD
from experiments.core.estimates import ResultRow
from experiments.core.marks import N_
from experiments.paper.evidence import OF_READINGS, READINGS
from experiments.paper.experiment import COMPARED
from experiments.paper.formulas import GAMES, VARIANT
from experiments.paper.ladder import LADDER, RATED
from experiments.render.document import Cell, Heading, ReportTable, Section
from experiments.render.i18n import Verbatim, keyed, player_text, players_text, titled, tr, variant_text
from experiments.reports.paper.bombs import COLUMNS
from experiments.reports.paper.result import SHARES, PaperResult
from experiments.reports.paper.tactics import CHOICES
from experiments.simulation.ratings import RATING, SCALE

_BY_PLAYER = {
    "in_play_unable": N_("Cannot answer a single under a yellow reverse"),
    "locked": N_("Such reverses that are a lock"),
    "player_restricted/4/yellow": N_("Stopped by a yellow ban in four rounds"),
    **{name: CHOICES[name] for name in ("endgame_ban_gain", "answer_gain")},
}
_PLAYERS = N_(
    "Learned players are small networks that were trained by playing each other. The planner and greedy "
    "follow written rules, and search looks ahead from the learned player's moves. People may play otherwise."
)


def comparison(result: PaperResult) -> Section:
    part, lines, changed = result.parts["comparison"], list[list[Cell]](), 0
    measures = [each for name in COMPARED for each in SCORECARD if each.name == name and each.phrases]
    for each in measures:
        figures = (part.find(each.name, each.key, variant=game, player=result.main) for game in GAMES)
        if gap := part.find(each.name + DIFFERENCE, each.key, variant=VARIANT, player=result.main):
            changed += is_real(gap)
            word = N_("no clear change" if not is_real(gap) else "lower" if gap.estimate < 0 else "higher")
            lines.append([keyed(tr(each.title), each.key) if each.key else each.title, *figures, word])
    table = result.tabulate(
        "Guandan without the UNO cards and with them",
        ["Measure", *COLUMNS, "Change"],
        lines,
        *(titled(tr(each.title), tr(each.meaning)) for each in measures),
    )
    answer = tr("They clearly change {changed} of these {count} measures.", changed=changed, count=len(lines))
    return Section("What do the UNO cards change?", answer=answer, tables=[table])


def readings(result: PaperResult) -> Section:
    part, lines = result.parts["readings"], []
    for option, text in {"": N_("The rules as this report reads them."), **READINGS}.items():
        figures = (part.find(each.name, variant=f"{VARIANT} {option}".strip()) for each in OF_READINGS)
        lines.append((text, *figures, Verbatim(option)))
    table = result.tabulate(
        "Each reading of the paper's rules",
        ["Reading", *(Heading(each.name, each.title) for each in OF_READINGS), "Option"],
        lines,
        titled(tr(SHARES[1].text), tr(SHARES[1].meaning)),
    )
    low, *_, high = sorted(part.rows_of("reverse_restricted"), key=lambda row: row.estimate)
    answer = result.say("A reverse then restricts from {low} to {high} of players.", low=low, high=high)
    return Section("What if the paper's rules are read another way?", answer=answer, tables=[table])


def _strength(result: PaperResult) -> list[ReportTable]:
    rows = [row for name, part in result.parts.items() if " ladder " in name for row in part.rows]
    if not rows:
        return []

    def in_each_game(metric: str, key: str) -> list[ResultRow | None]:
        """A pair's first row is the first player's."""
        found = [row for row in rows if row.metric == metric and key in (row.key, row.players)]
        return [next((row for row in found if row.variant == game), None) for game in RATED]

    games, pairs = [Heading(game, variant_text(game)) for game in RATED], map(",".join, pairwise(LADDER))
    wins = [(players_text(pair), *in_each_game("player_win_rate", pair)) for pair in pairs]
    ratings = [(player_text(name), *each) for name in LADDER if any(each := in_each_game(RATING, name))]
    sizes = sorted(row.n or 0 for row in rows)
    sample = tr(
        "A pair plays {low:,} to {high:,} deals, each in every seating, and search plays the fewest; seed "
        "{seed}. In Gandengyan one player faces three, so an even share is 25%.",
        low=sizes[0],
        high=sizes[-1],
        seed=result.seed,
    )
    return [
        ReportTable("Games that each player wins against the next weaker", ["Players", *games], wins, sample),
        ReportTable("Ratings", ["Player", *games], ratings, SCALE, sample),
    ]


def players(result: PaperResult) -> Section:
    table = result.tabulate(
        "The main figures with each player",
        ["Figure", *(Heading(player, player_text(player)) for player in result.players)],
        ((label, *(result.figure(name, p) for p in result.players)) for name, label in _BY_PLAYER.items()),
        _PLAYERS,
    )
    risks = (row for player in result.players if (row := result.figure("in_play_unable", player)))
    ends = sorted(risks, key=lambda row: row.estimate)
    answer = result.say(
        "From {low} to {high} cannot answer a single under a yellow reverse, depending on who plays.",
        low=ends[0],
        high=ends[-1],
    )
    return Section("How much depends on the players?", answer=answer, tables=[table, *_strength(result)])
