"""Tribute: the losers of a round pay their highest cards to its winners, who each return a low one.

All payments come before any return. Where two seats pay or return, both cards are shown together.
"""

from typing import Final

from sim.bits import cards_of_ranks, has_bit, lowest_bit, only, ranks_above, ranks_among
from sim.cards import BIG_JOKER_CARD, NO_CARDS, Cards, cards_in, minus, one_card, plus, put, rank_of
from sim.compiled import rare_rule
from sim.compiled.kernel import rule
from sim.players.decision import RETURN_PHASE, TRIBUTE_PHASE, Decision
from variants.guandan.rules.match import Match
from variants.guandan.rules.params import NOBODY, SEATS, TEAM, GameRules, RoundRules, partner_of, round_rules
from variants.guandan.rules.plays import stronger_ranks, strongest, weakest
from variants.guandan.rules.round import PARTNER_SECOND, State, Tribute, hand_of

TRIBUTE_NAMES: Final = ("single", "double", "refused")
SINGLE_TRIBUTE, DOUBLE_TRIBUTE, REFUSED = range(3)


@rule
def is_double(match: Match) -> bool:
    """Say whether both losers owe tribute."""
    return match.finish == PARTNER_SECOND


@rule
def has_both_big_jokers(cards: Cards) -> bool:
    return cards.twice & 1 << BIG_JOKER_CARD != 0


@rule
def may_refuse(match: Match, game: GameRules) -> int:
    """Return the seats, a bit each, that refuse tribute (抗贡) if they hold both big jokers between them."""
    with_partner = is_double(match) or game.anti_tribute == TEAM
    return 0 if game.anti_tribute == NOBODY else 1 << match.last | with_partner << partner_of(match.last)


@rule
def is_refused(match: Match, state: State, game: GameRules) -> bool:
    cards = NO_CARDS
    for seat in range(SEATS):
        if has_bit(may_refuse(match, game), seat):
            cards = plus(cards, hand_of(state, seat))
    return has_both_big_jokers(cards)


@rule
def never_held(paid: int, rules: RoundRules, game: GameRules) -> int:
    """Return the cards that a seat cannot hold, given that it paid this one as its highest."""
    higher = cards_of_ranks(stronger_ranks(rank_of(paid), rules.level)) & ~rules.wild
    return higher | (game.anti_tribute != NOBODY) << BIG_JOKER_CARD


@rule
def payable(hand: Cards, rules: RoundRules) -> int:
    """Return the cards of which a payer must give one: its highest, apart from wilds."""
    cards = hand.once & ~rules.wild
    return cards & cards_of_ranks(only(strongest(ranks_among(cards), rules.level)))


@rule
def payer_of_first(match: Match, state: State, rules: RoundRules) -> int:
    """Return who pays the first seat out: the payer of the higher card, or on a tie the seat after it."""
    if not is_double(match):
        return match.last
    after = (match.first + 1) % SEATS
    rank = rank_of(lowest_bit(payable(hand_of(state, after), rules)))
    outranked = payable(hand_of(state, partner_of(after)), rules) & cards_of_ranks(
        stronger_ranks(rank, rules.level)
    )
    return partner_of(after) if outranked else after


@rule
def returnable(hand: Cards, rules: RoundRules, game: GameRules) -> int:
    """Return the cards that a receiver may give back: low, but no level card, or else its lowest."""
    too_high = ranks_above(game.return_limit)
    barred = too_high if game.return_level_card else too_high | only(rules.level)
    cards = hand.once & ~cards_of_ranks(barred)
    return cards if cards else hand.once & cards_of_ranks(only(weakest(ranks_among(hand.once), rules.level)))


@rare_rule
def call_for_tribute(state: State, match: Match, rules: RoundRules, game: GameRules) -> int:
    """Work out what is owed after the match's last round, give the leader the turn, and return the case."""
    table, tribute = state.table, state.tribute
    table.seat = match.first
    if is_refused(match, state, game):
        for seat in range(SEATS):
            table.clues[seat].barred = (not has_bit(may_refuse(match, game), seat)) << BIG_JOKER_CARD
        return REFUSED
    tribute.first, tribute.payer = match.first, payer_of_first(match, state, rules)
    tribute.payers = 2 if is_double(match) else 1
    tribute.due = 2 * tribute.payers
    if game.payer_leads:
        table.seat = tribute.payer
    return DOUBLE_TRIBUTE if is_double(match) else SINGLE_TRIBUTE


@rule
def has_card_face_down(tribute: Tribute) -> bool:
    """Say whether the first of two payments or returns is chosen, and the second is not."""
    return tribute.payers == 2 and tribute.due % 2 == 1


@rule
def next_gift(tribute: Tribute) -> tuple[Decision, int]:
    """Return the next decision about a card that is due, and the seat that will receive the card."""
    payer, winner = tribute.payer, tribute.first
    if has_card_face_down(tribute):
        payer, winner = partner_of(payer), partner_of(winner)
    if tribute.due > tribute.payers:
        return Decision(payer, TRIBUTE_PHASE), winner
    return Decision(winner, RETURN_PHASE), payer


@rule
def allowed_gifts(state: State, decision: Decision, game: GameRules) -> int:
    hand, rules = hand_of(state, decision.seat), round_rules(state.table.level, game)
    return returnable(hand, rules, game) if decision.phase == RETURN_PHASE else payable(hand, rules)


@rule
def _hand_over(state: State, card: int, phase: int, seat: int, receiver: int, game: GameRules) -> None:
    clues = state.table.clues
    put(state.hands[seat], minus(hand_of(state, seat), one_card(card)))
    put(state.hands[receiver], plus(hand_of(state, receiver), one_card(card)))
    put(clues[seat].known, minus(cards_in(clues[seat].known), one_card(card)))
    put(clues[receiver].known, plus(cards_in(clues[receiver].known), one_card(card)))
    if phase == TRIBUTE_PHASE:
        clues[seat].barred = never_held(card, round_rules(state.table.level, game), game)


@rare_rule
def give(state: State, card: int, game: GameRules) -> None:
    """Pay or return the next card that is due."""
    tribute = state.tribute
    (seat, phase), receiver = next_gift(tribute)
    tribute.due -= 1
    if has_card_face_down(tribute):
        tribute.face_down = card
        return
    if tribute.payers == 2:
        _hand_over(state, tribute.face_down, phase, partner_of(seat), partner_of(receiver), game)
    _hand_over(state, card, phase, seat, receiver, game)
