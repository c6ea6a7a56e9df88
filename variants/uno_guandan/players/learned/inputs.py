"""What UNO-Guandan's network is shown beyond Guandan's. A function card is described by its effects alone."""

from sim.bits import bit_count, cards_of_ranks, has_bit, lowest_bit, suits_among
from sim.cards import NO_CARD, SUITS, Cards, cards_in, distinct, minus, size_of, within
from sim.cards.plays import NOTHING
from sim.cards.ranks import stronger_ranks
from sim.compiled import hot_rule, rule
from sim.learning.inputs import Input, Inputs, add_inputs, amount, category, count, flag
from sim.players.probability import SURE
from variants.guandan.players.evaluation import unseen_cards
from variants.guandan.players.learned import inputs as guandan
from variants.guandan.players.learned.inputs import (
    kind_input,
    rank_input,
    role_of,
    seat_in_role,
    size_input,
)
from variants.guandan.players.learned.summary import ROLES, Summary
from variants.guandan.rules.params import RoundRules, team_of
from variants.guandan.rules.plays import BOMB_KINDS, FULL_HOUSE, PAIR, SINGLE, TRIPLE, is_bomb
from variants.guandan.rules.round import seat_after, top_of
from variants.uno_guandan.players.effects import Aim
from variants.uno_guandan.rules.cards import CardTable
from variants.uno_guandan.rules.moves import Hand, Move, showing
from variants.uno_guandan.rules.params import UnoRules
from variants.uno_guandan.rules.state import UnoPublicState

# The first row of each part.
_LIMITS, _MOVE, _EFFECTS, _AIM, _BEFORE_TURN = guandan.END, 404, 408, 436, 476
_RUNNING, _MORE_EFFECTS = 580, 610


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
            flag(table.kinds_for[theirs] & BOMB_KINDS),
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


@hot_rule
def _describe_kinds(inputs: Inputs, row: int, kinds: int) -> int:
    sets = flag(has_bit(kinds, SINGLE)), flag(has_bit(kinds, PAIR)), flag(has_bit(kinds, TRIPLE))
    return add_inputs(inputs, row, sets + (flag((kinds & ~BOMB_KINDS) >> FULL_HOUSE),))  # noqa: RUF005


@rule
def describe_running(inputs: Inputs, row: int, seat: int, table: UnoPublicState) -> None:
    """Describe how long the running bans last, and the kinds that they bar."""
    last_turn, running = 0, table.running
    while running:
        last_turn, running = max(last_turn, table.bans[lowest_bit(running)].last_turn), running & running - 1
    row = add_inputs(
        inputs, row, (amount(table.next_end - table.turns, 4), amount(last_turn - table.turns, 4))
    )
    row = add_inputs(inputs, row, (category(bit_count(table.banned_for[1 - team_of(seat)]), 4),))
    row = _describe_kinds(inputs, row, table.kinds_for[team_of(seat)])
    _describe_kinds(inputs, row, table.kinds_for[1 - team_of(seat)])


@rule
def describe_functions(inputs: Inputs, seat: int, hand: Hand, table: UnoPublicState, uno: UnoRules) -> None:
    """Describe the restrictions, and what is known of everyone's function cards."""
    cards, hidden = table.cards, bit_count(table.unspent) - bit_count(hand.functions)
    if table.running:
        describe_running(inputs, _RUNNING, seat, table)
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
            flag(table.banned and not distinct(hand.cards) & ~showing(table.banned, uno)),
            count(SUITS - bit_count(suits_among(distinct(hand.cards)))),
        ),
    )
    for role in range(1, ROLES):
        row = describe_held(inputs, row, table.shown[seat_in_role(table, seat, role)], cards)


@rule
def describe_before_turn(
    inputs: Inputs, seat: int, own: Summary, hand: Hand, table: UnoPublicState, rules: RoundRules
) -> None:
    """Describe the table briefly, since a seat may be asked for a card before every turn."""
    top, unseen = top_of(table), unseen_cards(hand.cards, table)
    has_top = top.kind != NOTHING
    higher = size_of(within(unseen, cards_of_ranks(stronger_ranks(top.rank, table.level))))
    add_inputs(
        inputs,
        _BEFORE_TURN,
        (
            category(role_of(table, seat, table.seat), ROLES),
            category(role_of(table, seat, table.maker) if has_top else ROLES, ROLES + 1),
            flag(has_top and has_bit(table.done, seat)),
            kind_input(top.kind, True, rules),
            rank_input(top, rules),
            category((higher + 1) // 2 if has_top and top.kind <= FULL_HOUSE else 5, 6),
            flag(has_top and table.sizes[table.seat] == top.size),
            flag(has_top and has_bit(table.clues[table.seat].passed_on, top.kind)),
            size_input(size_of(hand.cards)),
            category(own.plays - own.bombs, 7),
            count(own.bombs),
            amount(own.worth, 256),
            size_input(table.sizes[seat_in_role(table, seat, 2)]),
            size_input(table.sizes[seat_in_role(table, table.seat, 2)]),
            amount(size_of(unseen), 32),
            flag(table.outs > 0),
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
                and distinct(left) != 0
                and not distinct(left) & ~showing(table.banned, uno)
            ),
        ),
    )


@hot_rule
def describe_attaching(inputs: Inputs) -> None:
    add_inputs(inputs, _EFFECTS, (flag(True),))


@rule
def describe_effects(
    inputs: Inputs, played: int, demand: int, aim: Aim, hand: Hand, table: UnoPublicState, uno: UnoRules
) -> None:
    """Describe what some function cards would do. `hand` is what their owner has left."""
    cards, victim = table.cards, aim.victim
    row = add_inputs(
        inputs,
        _EFFECTS + 1,
        (
            flag(played & cards.before_turn),
            flag(played & cards.with_play),
            flag(played & cards.as_turn),
            flag(played & cards.blanks),
            flag(played & cards.reverses),
            flag(played & cards.paints),
            flag(played & cards.skips),
            flag(played & cards.bind_opponents),
        ),
    )
    banned = kinds = turns = draw = 0
    lasting = played & (cards.colour_bans | cards.kind_bans | cards.draws)
    while lasting:
        details = cards.details[lowest_bit(lasting)]
        banned |= 1 << details.colour if lasting & -lasting & cards.colour_bans else 0
        kinds, turns, draw = kinds | details.banned_kinds, max(turns, details.turns), draw + details.draw
        lasting &= lasting - 1
    running = table.banned_for[team_of(victim)]
    if banned:
        of_colour = showing(banned, uno)
        add_inputs(
            inputs,
            row,
            (
                flag(True),
                amount(turns, 4),
                flag(banned & running),
                flag(banned & table.demanded),
                flag(banned & table.yielded_to_ban[victim]),
                _share(hand.cards, of_colour),
                _share(unseen_cards(hand.cards, table), of_colour),
            ),
        )
        all_banned = _share(hand.cards, showing(banned | running, uno))
        add_inputs(inputs, _MORE_EFFECTS, (category(bit_count(banned | running) - 1, 3), all_banned))
    if kinds:
        _describe_kinds(inputs, _MORE_EFFECTS + 4, kinds & ~table.kinds_for[team_of(victim)])
    if kinds | draw:
        add_inputs(
            inputs,
            row + 7,
            (
                count(min(draw, size_of(cards_in(table.drawable)))),
                amount(turns if kinds else 0, 4),
                flag(aim.top_kind != NOTHING and has_bit(kinds, aim.top_kind)),
                flag(has_bit(kinds, SINGLE)),
                flag(kinds & BOMB_KINDS),
            ),
        )
    if played & cards.demands:
        add_inputs(
            inputs,
            row + 12,
            (
                flag(True),
                flag(has_bit(running | banned, demand)),
                flag(has_bit(table.yielded_to_demand[victim], demand)),
                flag(hand.functions & cards.colour_bans & cards.of_colour[demand]),
                _share(unseen_cards(hand.cards, table), showing(1 << demand, uno)),
            ),
        )


@hot_rule
def _share(cards: Cards, among: int) -> Input:
    return amount(size_of(within(cards, among)), max(1, size_of(cards) // 2))


@rule
def describe_aim(inputs: Inputs, aim: Aim, seat: int, table: UnoPublicState) -> None:
    """Describe the seat on which a card would fall, the seat that would lead if it yielded, and the table."""
    victim, gainer = aim.victim, seat_after(table, aim.victim, aim.direction)
    is_rival, has_top = team_of(victim) != team_of(seat), aim.top_kind != NOTHING
    is_ours = has_top and team_of(aim.maker) == team_of(seat)
    is_theirs = has_top and not is_ours
    add_inputs(
        inputs,
        _AIM,
        (
            flag(is_rival),
            flag(victim == seat),
            flag(team_of(gainer) == team_of(seat)),
            flag(gainer == seat),
            flag(is_rival and team_of(gainer) == team_of(seat)),
            size_input(table.sizes[victim]),
            size_input(table.sizes[gainer]),
            flag(is_ours),
            flag(is_theirs),
            amount(aim.hold * is_ours, SURE),
            amount(aim.hold * is_theirs, SURE),
            flag(is_bomb(aim.top_kind) and is_ours),
            flag(is_bomb(aim.top_kind) and is_theirs),
        ),
    )
