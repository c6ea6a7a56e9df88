"""Says how a round ended, to one seat: the levels and the A in Guandan, and each payment in Gandengyan."""

from collections.abc import Iterator, Sequence
from math import prod

from experiments.core.marks import N_
from experiments.render.i18n import listing, ngettext, tr
from experiments.render.numbers import count_text
from experiments.render.titles import Titles
from sim.cards.notation import RANK_NAMES
from variants import View
from variants.interactive.actions import play_in
from variants.interactive.protocol import Event


def _team(view: View, side: int) -> dict[str, str]:
    """Return the words for a side, as the seat of a view would say them."""
    if side == view.sides[view.seat]:
        return {"we": tr("We"), "our": tr("our")}
    return {"we": tr("They"), "our": tr("their")}


def level_text(view: View, owner: int | None) -> str:
    """Name a round's level. It belongs to the side that won the round before, if there was one."""
    return str(view.level) if owner is None else tr("{our} {level}", level=view.level, **_team(view, owner))


def levels_won(events: Sequence[Event], view: View, owner: int | None) -> Iterator[str]:
    """`view` is from before the last move, and `owner` is the side whose level was played."""
    result, ending = _results(events)
    options, winner, levels = view.variant.options, result["winner"], result.get("levels")
    finish, winners = options.finishes.index(result["finish"]), _team(view, winner)
    if not levels:
        yield tr("{we} win {levels}.", levels=_levels(options.level_steps[finish]), **winners)
        return
    was_own_ace = view.level == "A" and owner == winner
    if was_own_ace and finish <= options.guandan_rules().passing_finish:
        yield tr("{we} pass A, and take the match.", **winners)
        return
    before, after = str(view.standings[winner]), levels[winner]
    if was_own_ace:
        yield tr("{we} win, but not well enough to pass A.", **winners)
    elif before == "A":
        yield tr("{we} win, but this round was not played at {our} A.", **winners)
    elif gained := RANK_NAMES.index(after) - RANK_NAMES.index(before):
        yield tr("{we} go up {levels}, to {level}.", levels=_levels(gained), level=after, **winners)
    else:
        yield tr("{we} win, but stay at {level}.", level=after, **winners)
    if view.level == "A" and owner is not None and levels[owner] != "A":
        yield tr("{we} have no attempts at A left, and drop to 2.", **_team(view, owner))
    elif view.level == "A" and owner == 1 - winner:
        yield tr("{we} fail to pass A.", **_team(view, 1 - winner))
    yield _how_the_match_stands(view, ending, after, winner)


def _how_the_match_stands(view: View, ending: Event | None, level: str, winner: int) -> str:
    if ending and ending["winner"] is None:
        return tr("That was the last round, and equal levels draw the match.")
    team = _team(view, ending["winner"] if ending else winner)
    if ending:
        return tr("That was the last round, and {our} higher level takes the match.", **team)
    if level != "A":
        return ""
    if view.variant.options.pass_ace == "partner_second":
        return tr("The match goes on at {our} A. Passing it takes all the first places.", **team)
    return tr("The match goes on at {our} A. Passing it takes a win with no partner last.", **team)


def _levels(count: int) -> str:
    return ngettext("one level", "{count} levels", count)


def _results(events: Sequence[Event]) -> tuple[Event, Event | None]:
    """Return the result of the round, and that of the match if the round ended it."""
    return (events[-2], events[-1]) if events[-1]["event"] == "match_result" else (events[-1], None)


def payments(
    events: Sequence[Event], view: View, hands: Sequence[Sequence[str]], is_match: bool, titles: Titles
) -> Iterator[str]:
    (result, ending), seat_name = _results(events), titles.of_seat
    winner, scores = result["winner"], result["scores"]
    winners = result.get("winners", [winner])
    if winner is None:
        yield tr("Blocked: no seat can lead, and nobody pays.")
    elif "winners" in result:
        yield tr("{seat} goes out. {we} win.", seat=seat_name(winner), **_team(view, view.sides[winner]))
    else:
        yield tr("{seat} goes out, and wins {points}.", seat=seat_name(winner), points=scores[winner])
    wording = N_("{seat} pays {paid} to each: {why}.") if winners[1:] else N_("{seat} pays {paid}: {why}.")
    for seat, hand in enumerate(hands):
        if winner is not None and seat not in winners:
            paid = -scores[seat] // len(winners)
            yield tr(wording, seat=seat_name(seat), paid=paid, why=listing(_parts(paid, hand, events, view)))
    if ending:
        seats, total = list(map(seat_name, ending["winners"])), max(ending["totals"])
        yield tr("The match goes to {seats}, with a total of {total}.", seats=seats, total=total)
    elif is_match:
        rounds = view.variant.options.match_games
        yield tr("That was round {number} of {rounds}.", number=view.round_number + 1, rounds=rounds)


def _parts(paid: int, hand: Sequence[str], events: Sequence[Event], view: View) -> Iterator[str]:
    """What the other factors leave unexplained is a spring, or the cap."""
    plays = [play_in(event) for event in events if event["event"] == "play"]
    plain, found = view.variant.stepping.payment_factors(hand, view.wilds, plays)
    if not plain:
        yield tr("a last card is free")
        return
    factors = {tr(what): factor for what, factor in found.items()}
    factors[tr("a spring (春天)")] = 2 if paid > plain * prod(found.values()) else 1
    yield tr("a stake of 1") if view.variant.options.payment == "stake" else count_text(len(hand), "cards")
    yield from (tr("×{factor} for {what}", factor=n, what=what) for what, n in factors.items() if n > 1)
    if paid < plain * prod(factors.values()):
        yield tr("cut to the cap")
