"""Guandan: tribute, its return, and who then leads."""

from tests.referees.cards import JOKERS, RANKS, base_cards, rank_of, spend
from tests.referees.guandan.plays import height, wild_card
from tests.referees.transcript import require, require_stated

CASES = {1: "single", 2: "double", 3: "triple"}


def payable(hand, level, options):
    """The cards that a hand may pay: any of its highest rank, wilds exempt unless it has nothing else."""
    cards = [card for card in base_cards(hand) if card != wild_card(level, options)] or base_cards(hand)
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


def debts(hands, level, last_round, options):
    """{payer: receiver}, from the highest card down; empty when tribute is refused."""
    payers, winners = last_round.payers(), last_round.team_of(last_round.order[0])
    holders = {"payers": payers, "team": last_round.team_of(payers[0]), "none": []}[options["anti_tribute"]]
    if sum(hands[seat].count("JOKER_B") for seat in holders) == options["decks"]:
        return {}
    # The sort is stable, so a tie leaves the payer nearest after the first seat in front.
    payers.sort(key=lambda seat: -height(rank_of(payable(hands[seat], level, options)[0]), level))
    return dict(zip(payers, (seat for seat in last_round.order if seat in winners), strict=False))


def follow_tribute(transcript, hands, level, last_round, options):
    """Move the cards between `hands`. Returns the kind of tribute and the seat that leads."""
    first = last_round.order[0]
    if not options["tribute"]:
        return "none", first
    owed = debts(hands, level, last_round, options)
    if not owed:
        transcript.take("tribute_refused")
        return "refused", first
    _follow_gifts(transcript, "tribute", owed, hands, lambda hand: payable(hand, level, options))
    back = {receiver: payer for payer, receiver in owed.items()}
    _follow_gifts(transcript, "return", back, hands, lambda hand: returnable(hand, level, options))
    leader = back[first] if options["tribute_leader"] == "payer" else first
    return CASES[len(owed)], leader


def _follow_gifts(transcript, name, owed, hands, allowed):
    for seat, receiver in owed.items():
        event = transcript.take(name)
        require_stated(event, seat=seat, to=receiver)
        card = event["card"]
        require(card in allowed(hands[seat]), f"the {name} must be one of {allowed(hands[seat])}")
        spend(hands[seat], [card])
        hands[receiver].append(card)
