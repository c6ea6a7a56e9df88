"""Guandan: tribute, its return, and who then leads."""

from tests.referees.cards import JOKERS, RANKS, base_cards, rank_of, spend
from tests.referees.guandan.plays import height, wild_card
from tests.referees.guandan.round import SEATS, partner
from tests.referees.transcript import require, require_stated


def payable(hand, level, options):
    """The cards that a hand may pay: any of its highest rank, wilds exempt."""
    cards = [card for card in base_cards(hand) if card != wild_card(level, options)]
    highest = max(map(rank_of, cards), key=lambda rank: height(rank, level))
    return [card for card in cards if rank_of(card) == highest]


def returnable(hand, level, options):
    """The cards that a hand may return."""
    cards = base_cards(hand)
    limit = options.get("return_limit", "10")
    low_enough = RANKS + JOKERS if limit == "any" else RANKS[: RANKS.index(limit) + 1]
    ranks = [rank for rank in low_enough if rank != level or options["return_level_card"]]
    lowest = min(map(rank_of, cards), key=lambda rank: height(rank, level))
    small_cards = [card for card in cards if rank_of(card) in ranks]
    return small_cards or [card for card in cards if rank_of(card) == lowest]


def debts(hands, level, last_order, options):
    """{payer: receiver}, the first seat's payer first; empty when tribute is refused."""
    first = last_order[0]
    # The last seat, or after a 1-2 finish both losers, starting with the seat after the first.
    payers = [seat for seat in ((first + step) % 4 for step in SEATS) if seat not in last_order]
    holders = {"payers": payers, "team": [payers[0], partner(payers[0])], "none": []}[options["anti_tribute"]]
    if sum(hands[seat].count("JOKER_B") for seat in holders) == 2:
        return {}
    # The sort is stable, so a tie leaves the seat after the first in front.
    payers.sort(key=lambda seat: -height(rank_of(payable(hands[seat], level, options)[0]), level))
    return dict(zip(payers, (first, partner(first)), strict=False))


def follow_tribute(transcript, hands, level, last_order, options):
    """Move the cards between `hands`. Returns the kind of tribute and the seat that leads."""
    first = last_order[0]
    if not options["tribute"]:
        return "none", first
    owed = debts(hands, level, last_order, options)
    if not owed:
        transcript.take("tribute_refused")
        return "refused", first
    _follow_gifts(transcript, "tribute", owed, hands, lambda hand: payable(hand, level, options))
    back = {receiver: payer for payer, receiver in owed.items()}
    _follow_gifts(transcript, "return", back, hands, lambda hand: returnable(hand, level, options))
    leader = back[first] if options["tribute_leader"] == "payer" else first
    return "single" if len(owed) == 1 else "double", leader


def _follow_gifts(transcript, name, owed, hands, allowed):
    owed = dict(owed)
    while owed:
        event = transcript.take(name)
        seat, card = event["seat"], event["card"]
        require(seat in owed, f"seat {seat} owes no {name}")
        require_stated(event, to=owed.pop(seat))
        require(card in allowed(hands[seat]), f"the {name} must be one of {allowed(hands[seat])}")
        spend(hands[seat], [card])
        hands[event["to"]].append(card)
