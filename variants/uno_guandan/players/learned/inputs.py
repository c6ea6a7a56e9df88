"""What UNO-Guandan's network is shown beyond Guandan's. A function card is described by its effects alone."""

from sim.bits import bit_count, has_bit, lowest_bit, suits_among
from sim.cards import NO_CARD, SUITS, cards_in, minus, size_of, within
from sim.cards.plays import NOTHING
from sim.compiled import hot_rule, rule
from sim.learning.inputs import Inputs, add_inputs, amount, count, flag
from sim.players.probability import SURE
from variants.guandan.players.evaluation import unseen_cards
from variants.guandan.players.learned import inputs as guandan
from variants.guandan.players.learned.inputs import seat_at, size_input
from variants.guandan.rules.params import SEATS, team_of
from variants.guandan.rules.plays import BOMB, SINGLE
from variants.guandan.rules.round import seat_after
from variants.uno_guandan.players.effects import Aim
from variants.uno_guandan.rules.cards import CardTable, colours_among
from variants.uno_guandan.rules.moves import Hand, Move, showing
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.state import UnoPublicState

TURN, BEFORE_TURN, ATTACHING = range(3)  # what is being decided
# The first row of each part.
_LIMITS, _STAGE, _MOVE, _CARDS = guandan.END, 440, 465, 475


@hot_rule
def describe_held(inputs: Inputs, row: int, functions: int, cards: CardTable) -> int:
    """Describe the function cards of a hand, or those that are not yet played."""
    if not functions:
        return row + 11
    held = functions & cards.starts
    return add_inputs(
        inputs,
        row,
        (
            count(bit_count(functions)),
            count(2 * bit_count(held & cards.before_turn & ~cards.blanks)),
            count(2 * bit_count(held & cards.as_turn)),
            count(2 * bit_count(held & cards.colour_bans)),
            count(2 * bit_count(held & cards.kind_bans)),
            count(2 * bit_count(held & cards.reverses)),
            count(2 * bit_count(held & cards.demands)),
            count(2 * bit_count(held & cards.paints)),
            count(2 * bit_count(held & cards.skips)),
            count(2 * bit_count(held & cards.draws)),
            count(2 * bit_count(held & cards.blanks)),
        ),
    )


@hot_rule
def describe_bans(inputs: Inputs, row: int, seat: int, table: UnoPublicState, uno: UnoRules) -> int:
    """Describe the restrictions that are in force."""
    ours, theirs, top = team_of(seat), 1 - team_of(seat), table.top.kind
    is_limited = table.banned | table.banned_kinds != 0
    return add_inputs(
        inputs,
        row,
        (
            count(2 * bit_count(table.banned_for[ours])),
            count(2 * bit_count(table.banned_for[theirs])),
            flag(table.kinds_for[ours]),
            flag(table.kinds_for[theirs]),
            flag(table.kinds_for[theirs] >> BOMB),
            flag(top != NOTHING and has_bit(table.banned_kinds, top)),
            flag(table.running and table.next_end == table.turns),
            flag(table.running and table.next_end == table.turns + 1),
            flag(table.running and table.next_end == table.turns + 2),
            flag(table.demanded),
            flag(table.demanded & table.banned),
            flag(is_limited and uno.any_pass_yields),
            flag(table.skips),
        ),
    )


@rule
def describe_functions(inputs: Inputs, seat: int, hand: Hand, table: UnoPublicState, uno: UnoRules) -> None:
    """Describe the restrictions, and what is known of everyone's function cards."""
    cards, hidden = table.cards, bit_count(table.unspent) - bit_count(hand.functions)
    row = describe_bans(inputs, _LIMITS, seat, table, uno)
    row = describe_held(inputs, row, hand.functions, cards)
    row = add_inputs(
        inputs,
        row,
        (
            amount(hidden, 6),
            amount(bit_count(table.unspent & cards.before_turn & ~cards.blanks), 3),
            amount(bit_count(table.unspent & cards.with_play & ~hand.functions), 3),
            amount(size_of(within(hand.cards, showing(table.banned_for[team_of(seat)], uno))), 4),
            flag(table.banned and not hand.cards.once & ~showing(table.banned, uno)),
            count(SUITS - bit_count(suits_among(hand.cards.once))),
        ),
    )
    for steps in range(1, SEATS):
        row = describe_held(inputs, row, table.shown[seat_at(table, seat, steps)], cards)


@hot_rule
def describe_stage(inputs: Inputs, stage: int, seat: int, table: UnoPublicState) -> None:
    """Say what is being decided, and before a turn whose turn it is. A turn itself needs no input."""
    steps = ((table.seat - seat) * table.direction) & (SEATS - 1)
    is_early, has_top = stage == BEFORE_TURN, table.top.kind != NOTHING
    add_inputs(
        inputs,
        _STAGE,
        (
            flag(stage == ATTACHING),
            flag(is_early and steps == 0),
            flag(is_early and steps == 1),
            flag(is_early and steps == 2),
            flag(is_early and steps == 3),
            flag(is_early and has_top and table.maker == seat),
            flag(is_early and has_top and has_bit(table.done, seat)),
        ),
    )


@hot_rule
def describe_move(
    inputs: Inputs, move: Move, yields: bool, hand: Hand, table: UnoPublicState, uno: UnoRules
) -> None:
    left, is_pass = minus(hand.cards, move.play.cards), move.play.shape.kind == NOTHING
    add_inputs(
        inputs,
        _MOVE,
        (
            flag(move.painted != NO_CARD),
            flag(is_pass and yields),
            flag(
                not is_pass
                and table.banned != 0
                and left.once != 0
                and not left.once & ~showing(table.banned, uno)
            ),
        ),
    )


@hot_rule
def describe_no_card(inputs: Inputs) -> None:
    add_inputs(inputs, _CARDS, (flag(True),))


@rule
def describe_cards(
    inputs: Inputs,
    played: int,
    demand: int,
    aim: Aim,
    seat: int,
    hand: Hand,
    table: UnoPublicState,
    uno: UnoRules,
) -> None:
    """Describe what some function cards would do, and to whom. `hand` is what their owner has left."""
    cards, victim = table.cards, aim.victim
    kinds = turns = draw = 0
    lasting = played & (cards.colour_bans | cards.kind_bans | cards.draws)
    while lasting:
        details = cards.details[lowest_bit(lasting)]
        kinds, turns, draw = kinds | details.banned_kinds, max(turns, details.turns), draw + details.draw
        lasting &= lasting - 1
    banned = colours_among(played & cards.colour_bans, cards)
    demanded = 1 << demand if played & cards.demands else 0
    unseen, running = unseen_cards(hand.cards, table), table.banned_for[team_of(victim)]
    of_banned, total = showing(banned, uno), max(1, size_of(unseen))
    gainer, is_rival = seat_after(table, victim, aim.direction), team_of(victim) != team_of(seat)
    has_top, top_is_ours = aim.top_kind != NOTHING, team_of(aim.maker) == team_of(seat)
    row = add_inputs(
        inputs,
        _CARDS + 1,
        (
            flag(played & cards.before_turn),
            flag(played & cards.with_play),
            flag(played & cards.as_turn),
            flag(played & cards.blanks),
            flag(played & cards.reverses),
            flag(played & cards.paints),
            flag(played & cards.skips),
            flag(played & cards.bind_opponents),
            count(min(draw, size_of(cards_in(table.drawable)))),
            amount(turns if banned | kinds else 0, 4),
            flag(banned),
            flag(banned & running),
            flag(banned & table.demanded),
            flag(banned & table.yielded_to_ban[victim]),
            amount(size_of(within(hand.cards, of_banned)) * 16 // max(1, size_of(hand.cards)), 6),
            amount(size_of(within(unseen, of_banned)) * 16 // total, 4),
            flag(kinds),
            flag(has_top and has_bit(kinds, aim.top_kind)),
            flag(has_bit(kinds, SINGLE)),
            flag(kinds >> BOMB),
            flag(demanded),
            flag(demanded & (running | banned)),
            flag(demanded & table.yielded_to_demand[victim]),
            flag(demanded & colours_among(hand.functions & cards.colour_bans, cards)),
            amount(size_of(within(unseen, showing(demanded, uno))) * 16 // total, 4),
        ),
    )
    add_inputs(
        inputs,
        row,
        (
            flag(table.demanded and victim == table.seat),
            flag(is_rival),
            flag(victim == seat),
            flag(team_of(gainer) == team_of(seat)),
            flag(gainer == seat),
            flag(is_rival and team_of(gainer) == team_of(seat)),
            size_input(table.sizes[victim]),
            size_input(table.sizes[gainer]),
            flag(not has_top),
            flag(has_top and top_is_ours),
            flag(has_top and not top_is_ours),
            amount(aim.hold * (has_top and top_is_ours), SURE),
            amount(aim.hold * (has_top and not top_is_ours), SURE),
            flag(aim.top_kind >= BOMB and top_is_ours),
            flag(aim.top_kind >= BOMB and not top_is_ours),
        ),
    )
