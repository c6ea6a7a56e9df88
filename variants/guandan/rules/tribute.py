"""Tribute: the losers who finished behind all the winners, or else the last seat, pay their highest cards.

From high to low, the cards go to the winners in their order of finishing, and each returns a low one. All
payments come before any return. Where several seats pay or return, their cards are shown together.
"""

from sim.bits import bit_count, cards_of_ranks, has_bit, lowest_rank, only, ranks_above, ranks_among
from sim.cards import (
    BIG_JOKER_CARD,
    Cards,
    cards_in,
    distinct,
    minus,
    one_card,
    plus,
    put,
    rank_of,
    size_of,
    within,
)
from sim.cards.ranks import strength, stronger_ranks, strongest, weakest
from sim.compiled import rare_rule
from sim.compiled.kernel import rule
from sim.players.decision import RETURN_PHASE, TRIBUTE_PHASE, Decision
from variants.guandan.rules.match import Match
from variants.guandan.rules.params import NOBODY, TEAM, TEAMS, GameRules, RoundRules, round_rules, team_seats
from variants.guandan.rules.round import State, Tribute, hand_of, next_among


def tribute_names(seats: int) -> list[str]:
    """Name the cases: each number of payers, and then a refusal."""
    return [*("single", "double", "triple")[: seats // TEAMS], "refused"]


@rule
def big_jokers(cards: Cards) -> int:
    return size_of(within(cards, 1 << BIG_JOKER_CARD))


@rule
def may_refuse(match: Match, game: GameRules) -> int:
    """Return the seats, a bit each, that refuse tribute (抗贡) if they have all the big jokers."""
    if game.anti_tribute == NOBODY:
        return 0
    return team_seats(match.last) if game.anti_tribute == TEAM else match.payers


@rule
def is_refused(match: Match, state: State, game: GameRules) -> bool:
    held = 0
    for seat in range(game.play.seats):
        held += big_jokers(hand_of(state, seat)) * has_bit(may_refuse(match, game), seat)
    return held == game.play.decks


@rule
def never_held(paid: int, rules: RoundRules, game: GameRules) -> int:
    """Return the cards that a seat cannot hold, given that it paid this one as its highest."""
    higher = cards_of_ranks(stronger_ranks(rank_of(paid), rules.level)) & ~rules.wild
    return higher | (game.anti_tribute != NOBODY and game.play.decks == 2) << BIG_JOKER_CARD


@rule
def payable(hand: Cards, rules: RoundRules) -> int:
    """Return the cards of which a payer must give one: its highest, and a wild only if it has no other."""
    cards = distinct(hand) & ~rules.wild or distinct(hand)
    return cards & cards_of_ranks(only(strongest(ranks_among(cards), rules.level)))


@rule
def _highest_payer(payers: int, first: int, state: State, rules: RoundRules) -> int:
    """Return the payer of the highest card. Of equals, it is the nearest after the first seat out."""
    best, highest, seat = 0, -1, first
    while payers:
        seat = next_among(payers, seat, 1)
        height = strength(lowest_rank(payable(hand_of(state, seat), rules)), rules.level)
        if height > highest:
            best, highest = seat, height
        payers ^= 1 << seat
    return best


@rule
def returnable(hand: Cards, rules: RoundRules, game: GameRules) -> int:
    """Return the cards that a receiver may give back: low, but no level card, or else its lowest."""
    too_high = ranks_above(game.return_limit)
    barred = too_high if game.return_level_card else too_high | only(rules.level)
    cards = distinct(hand) & ~cards_of_ranks(barred)
    return (
        cards
        if cards
        else distinct(hand) & cards_of_ranks(only(weakest(ranks_among(distinct(hand)), rules.level)))
    )


@rare_rule
def call_for_tribute(state: State, match: Match, rules: RoundRules, game: GameRules) -> int:
    """Work out what is owed after the match's last round, give the leader the turn, and return the case."""
    table, tribute = state.table, state.tribute
    table.seat = match.first
    if is_refused(match, state, game):
        for seat in range(table.seats):
            table.clues[seat].barred = (not has_bit(may_refuse(match, game), seat)) << BIG_JOKER_CARD
        return table.seats // TEAMS
    payers, tribute.count = match.payers, bit_count(match.payers)
    for place in range(tribute.count):
        tribute.payers[place] = _highest_payer(payers, match.first, state, rules)
        tribute.receivers[place] = match.winners[place]
        payers ^= 1 << tribute.payers[place]
    tribute.due = 2 * tribute.count
    if game.payer_leads:
        table.seat = tribute.payers[0]
    return tribute.count - 1


@rule
def cards_face_down(tribute: Tribute) -> int:
    """Return how many payments, or returns, are chosen while another is not."""
    return (2 * tribute.count - tribute.due) % tribute.count if tribute.due else 0


@rule
def _gift(tribute: Tribute, place: int, is_payment: bool) -> tuple[Decision, int]:
    payer, winner = tribute.payers[place], tribute.receivers[place]
    return (Decision(payer, TRIBUTE_PHASE), winner) if is_payment else (Decision(winner, RETURN_PHASE), payer)


@rare_rule
def next_gift(tribute: Tribute) -> tuple[Decision, int]:
    """Return the next decision about a card that is due, and the seat that will receive the card."""
    return _gift(tribute, cards_face_down(tribute), tribute.due > tribute.count)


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
    chosen, is_payment = cards_face_down(tribute) + 1, tribute.due > tribute.count
    tribute.face_down[chosen - 1] = card
    tribute.due -= 1
    for place in range(chosen if chosen == tribute.count else 0):
        (seat, phase), receiver = _gift(tribute, place, is_payment)
        _hand_over(state, tribute.face_down[place], phase, seat, receiver, game)
