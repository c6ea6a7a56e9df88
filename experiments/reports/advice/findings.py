"""What a result of `hand` says, in sentences."""

from collections.abc import Iterator, Sequence

from experiments.advice.experiment import BOMB_KINDS, TITLES
from experiments.core.estimates import Estimates, ResultRow
from experiments.core.marks import N_
from experiments.render import transcript
from experiments.render.cards import cards_text
from experiments.render.i18n import Verbatim, listing, paragraph, term, tr, translate
from experiments.render.numbers import basis_text, figure_text
from experiments.render.titles import NO_TITLES, CardTitles


def _cards_text(names: Sequence[str], titles: CardTitles = NO_TITLES) -> str:
    return Verbatim(cards_text(names, titles).plain)


def play_text(result: Estimates, row: ResultRow) -> str:
    more, titles = row.more, CardTitles(result.run)
    cards, attached = more["cards"].split(), (more.get("attached") or "").split()
    if more["kind"] == "pass" and cards:
        return tr("{card} in place of a pass", card=_cards_text(cards, titles))
    if not more["rank"]:
        return Verbatim(" ".join([term(more["kind"]), *filter(None, [_cards_text(cards, titles)])]))
    if len(cards) == 1 and not (more.get("palette") or more.get("reverse") or attached):
        return _cards_text(cards)
    painted = more.get("palette") and dict(zip(("card", "colour"), more["palette"].split(), strict=True))
    event = {**more, "cards": cards, "palette": painted, "attached": attached}
    return Verbatim(transcript.play_text(event, titles).plain)


def column_text(result: Estimates, row: ResultRow) -> str:
    return CardTitles(result.run).of_measure(result.run["columns"][str(row.key)])


def sample_note(rows: Sequence[ResultRow]) -> str:
    return tr("Samples: {samples}.", samples=basis_text(rows[0]))


def _hand_text(known: Sequence[str], size: int, titles: CardTitles) -> str:
    if not known:
        return tr("holds {count}", count=size)
    text = _cards_text(known, titles)
    return f"{text} ?{size - len(known)}" if size > len(known) else text


def situation(result: Estimates) -> Iterator[str]:
    run = result.run
    if run["wilds"]:
        yield tr("Wild: {cards}.", cards=_cards_text(run["wilds"]))
    others = (
        tr("seat {seat} {what}", seat=seat, what=_hand_text(hand, size, CardTitles(run)))
        for seat, (hand, size) in enumerate(zip(run["hands"], run["sizes"], strict=True))
        if seat != run["seat"]
    )
    yield tr("The other hands are taken to be: {hands}.", hands=listing(others))
    if run["to_beat"]:
        kind, rank, size = run["to_beat"]
        wording = (
            N_("Seat {turn} is to beat seat {maker}'s {rank}.")
            if size == 1
            else N_("Seat {turn} is to beat seat {maker}'s {size}-card {kind} ({rank}).")
        )
        yield translate(
            wording, turn=run["turn"], maker=run["maker"], kind=term(kind), rank=term(rank), size=size
        )
    else:
        yield tr("Seat {turn} leads.", turn=run["turn"])


def ranked_moves(result: Estimates) -> list[ResultRow]:
    """Return the moves, the likeliest to win first, and among equals the one that gains most."""
    gains = {row.key: row.estimate for row in result.rows_of("move_payment")}
    return sorted(result.rows_of("move_win_rate"), key=lambda row: (-row.estimate, -gains.get(row.key, 0)))


def is_clearly_above(row: ResultRow | None, other: ResultRow | None) -> bool:
    """Whether both figures are there, and the first one's interval lies wholly above the other's."""
    if row is None or other is None or row.low is None or other.high is None:
        return False
    return row.low > other.high


def _gain(result: Estimates, move: ResultRow) -> ResultRow | None:
    return result.find("move_payment", move.key)


def _against_next(result: Estimates, best: ResultRow, second: ResultRow) -> str:
    gain, its_gain, play = _gain(result, best), _gain(result, second), play_text(result, second)
    if best.estimate == second.estimate and is_clearly_above(gain, its_gain):
        wording = N_("The next best, {play}, wins as often but gains less: {figure}, against {best}.")
        return translate(wording, play=play, figure=figure_text(its_gain), best=figure_text(gain))
    wording = (
        N_("The next best is {play}, at {figure}.")
        if is_clearly_above(best, second)
        else N_("This sample cannot tell it from the next best, {play}, at {figure}.")
    )
    return translate(wording, play=play, figure=figure_text(second))


def _best_move(result: Estimates) -> Iterator[str]:
    if not (moves := ranked_moves(result)):
        return
    best, *others = moves
    wording = (
        N_("Best move: {play}, with a chance of winning of {figure} ({basis}).")
        if others
        else N_("The only move: {play}, with a chance of winning of {figure} ({basis}).")
    )
    yield paragraph(
        translate(wording, play=play_text(result, best), figure=figure_text(best), basis=basis_text(best)),
        _against_next(result, best, others[0]) if others else "",
    )
    richest = max(result.rows_of("move_payment"), key=lambda row: row.estimate, default=None)
    if richest and is_clearly_above(richest, _gain(result, best)):
        yield tr(
            "Another move wins less often but gains more: {play}, at {figure}, against {best}.",
            play=play_text(result, richest),
            figure=figure_text(richest),
            best=figure_text(_gain(result, best)),
        )


def _planners_move(result: Estimates) -> Iterator[str]:
    moves = ranked_moves(result)
    for row in result.rows_of("choice"):
        chance = result.find("choice_win_rate", row.key) or result.find("move_win_rate", row.key)
        if chance is None:
            yield tr("The planner's choice: {play}.", play=play_text(result, row))
        elif row.key != moves[0].key:
            wording = N_("The planner's choice: {play}, with a chance of winning of {figure}.")
            yield translate(wording, play=play_text(result, row), figure=figure_text(chance))
        elif len(moves) > 1:
            yield tr("That is the planner's choice too.")


def _chances(result: Estimates) -> Iterator[str]:
    wording = (
        N_("{title}, if this move too is left to the scripted player: {figure} ({basis}).")
        if ranked_moves(result)
        else N_("{title}: {figure} ({basis}).")
    )
    for row in (*result.rows_of("win_rate"), *result.rows_of("payment")):
        yield translate(
            wording, title=translate(TITLES[row.metric]), figure=figure_text(row), basis=basis_text(row)
        )


def plays_needed(result: Estimates) -> Iterator[str]:
    split, free = result.rows_of("split"), result.find("fewest_plays_bombs_free", None, "exact")
    if not split:
        yield tr("No split into plays was found.")
    elif free and result.rows_of("bombs"):
        wording = N_("Fewest plays to shed it: {free} if bombs are free, or {count} if each bomb is a play.")
        yield translate(wording, free=figure_text(free), count=len(split))
    else:
        yield tr("Fewest plays to shed it: {count}.", count=len(split))
    kinds = [row.more["kind"] for row in result.rows_of("arrangement") if row.more["rank"]]
    if bombs := sum(kind in BOMB_KINDS for kind in kinds):
        wording = N_("Bombs in the planner's arrangement: {bombs}. Other plays: {others}.")
        yield translate(wording, bombs=bombs, others=len(kinds) - bombs)
    if not result.rows_of("bombs"):
        yield tr("It has no bomb.")


def findings(result: Estimates) -> list[str]:
    """Return every finding, the most useful first."""
    is_its_turn = result.run["seat"] == result.run["turn"]
    is_stuck = is_its_turn and all(row.more["kind"] == "pass" for row in result.rows_of("legal_plays"))
    stuck = [tr("The hand has no legal play.")] if is_stuck else []
    return [*_best_move(result), *_planners_move(result), *stuck, *_chances(result), *plays_needed(result)]
