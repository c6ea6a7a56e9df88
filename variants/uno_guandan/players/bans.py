"""When the planner bans: when the opponent about to move may be blocked, and so yield the lead."""

from sim.bits import bit_count, cards_of_ranks, has_bit, total_count
from sim.cards import GREEN, NO_CARDS, size_of, within
from sim.cards.plays import NOTHING, ShapeSlot
from sim.compiled import hot_rule, rule
from sim.players.probability import NAT, SURE, survival, times
from sim.players.state import first_suit
from variants.guandan.players.evaluation import MOST_PADDING, unseen_cards
from variants.guandan.players.planner import closeness
from variants.guandan.rules.params import SEATS, team_of
from variants.guandan.rules.plays import FULL_HOUSE, SINGLE, stronger_ranks
from variants.guandan.rules.round import seat_after
from variants.uno_guandan.players.greedy import ban_to_shed
from variants.uno_guandan.players.weights import Weights
from variants.uno_guandan.rules.moves import NEVER, NO_COLOUR, Hand, bans_held, showing
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.round import UnoPublicState


@rule
def padding_of(hand: Hand, table: UnoPublicState) -> int:
    """The function cards to expect in each other hand, in quarters."""
    return min(MOST_PADDING, 4 * total_count(table.unspent - hand.functions) // (SEATS - 1))


@rule
def chance_of_none(cards: int, size: int, unseen: int) -> int:
    """That a hand of this size, from so many unseen cards, has none of so many."""
    return survival(cards * size * NAT // max(1, unseen - (size + cards) // 2))


@rule
def _rough_hold(top: ShapeSlot, level: int) -> int:
    """The chance that a play of several cards gets no answer in kind, from its rank alone."""
    if top.kind > FULL_HOUSE:
        return SURE * 3 // 4
    return SURE >> min(bit_count(stronger_ranks(top.rank, level)) // 3, 3)


@rule
def is_patient(weights: Weights, uno: UnoRules) -> bool:
    """Whether nothing can make up for spending a ban on a seat that is far from out."""
    least_cost = min(weights.ban_wasted, weights.ban_spoils, weights.ban_self)
    if least_cost < 0 or uno.any_pass_yields or uno.must_shed_all:
        return False
    return max(weights.ban_runner, 0) + max(weights.revealed, 0) <= weights.ban_keep


@hot_rule
def is_far_from_out(table: UnoPublicState) -> bool:
    """Whether the seat to move is, whoever guesses at its function cards."""
    return closeness(table.sizes[table.seat] - padding_of(Hand(NO_CARDS, 0), table) // 4) == 0


@rule
def _best_ban(
    colours: int,
    seat: int,
    hand: Hand,
    table: UnoPublicState,
    uno: UnoRules,
    weights: Weights,
    suit_order: int,
) -> int:
    mover, top, own = table.seat, table.top, size_of(hand.cards)
    size = max(1, table.sizes[mover] - padding_of(hand, table) // 4)
    unseen = unseen_cards(hand.cards, table)
    answers = within(unseen, ~table.clues[mover].barred & ~showing(table.banned, uno))
    if top.kind == SINGLE:
        answers = within(answers, cards_of_ranks(stronger_ranks(top.rank, table.level)))
    total, best, highest = size_of(unseen), NO_COLOUR, 0
    has_none = chance_of_none(size_of(answers), size, total)
    stake = times(weights.ban_threat, closeness(size)) - weights.ban_keep
    if top.kind != NOTHING:
        holds = has_none if top.kind == SINGLE else _rough_hold(top, table.level)
        if team_of(table.maker) == team_of(seat):
            stake -= times(weights.ban_wasted + weights.ban_spoils, holds)
        else:
            # Where any pass yields, a ban takes the lead from just the plays that would have held.
            stake += times(weights.ban_wasted, holds) * (1 if uno.any_pass_yields else -1)
            stake += times(weights.ban_runner, closeness(table.sizes[table.maker]))
    while colours:
        colour = first_suit(colours, suit_order)
        of_colour = showing(1 << colour, uno)
        score = stake - weights.ban_self * size_of(within(hand.cards, of_colour)) // own
        score += weights.revealed * has_bit(table.yielded_to_ban[mover], colour)
        if top.kind <= SINGLE:
            blocked = chance_of_none(size_of(within(answers, ~of_colour)), size, total) - has_none
            score += times(times(weights.ban_block, closeness(size)), blocked)
        if score > highest:
            best, highest = colour, score
        colours ^= 1 << colour
    return best


@hot_rule
def choose(
    seat: int,
    hand: Hand,
    table: UnoPublicState,
    uno: UnoRules,
    weights: Weights,
    suit_order: int,
) -> int:
    colours = bans_held(hand) & ~(1 << GREEN)
    if not colours and not uno.must_shed_all:
        return NEVER
    if team_of(table.seat) == team_of(seat):
        return NO_COLOUR
    spare = ban_to_shed(hand, uno, suit_order)
    if spare != NO_COLOUR:
        return spare
    colours &= ~table.banned
    if not colours or team_of(seat_after(table, table.seat, table.direction)) != team_of(seat):
        return NO_COLOUR  # A yield would not give this side the lead.
    return _best_ban(colours, seat, hand, table, uno, weights, suit_order)
