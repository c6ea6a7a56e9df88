"""Every distinct play of a hand, and whether a given one is legal."""

from sim.bits import EVERY_RANK, at_least, cards_of_ranks, has_bit, lowest_bit, only
from sim.cards import BIG_JOKER, TWO, Cards, distinct, holds, size_of
from sim.cards.attachments import NO_CHOICE, next_attached
from sim.cards.kinds import length_at, pattern_of, size_at
from sim.cards.plays import MAX_KINDS, NO_SHAPE, NOTHING, Play, Shape, Shapes, add_shapes, shape_in
from sim.cards.ranks import weakest
from sim.compiled import hot_rule
from sim.compiled.kernel import Kernel, rule
from sim.players.decision import (
    GAME_REASONS,
    LEGAL,
    MAX_ACTIONS,
    MUST_LEAD,
    NOT_HELD,
    NOT_PLAYABLE,
    ActionList,
    add_action,
    play_action,
)
from variants.gandengyan.rules.decks import within_decks
from variants.gandengyan.rules.params import ALWAYS, Rules
from variants.gandengyan.rules.plays import (
    ACE_TWO_THREE,
    BOMB,
    BOMB_KINDS,
    JOKER_BOMB,
    PAIR,
    SINGLE,
    Holding,
    allowance_of,
    allows,
    answering,
    formable,
    formable_row,
    holding_of,
    is_bomb,
    is_sized,
    playable,
    rows_within_reach,
    short_plays,
    take,
    take_attached,
    usable_wilds,
)

WILD_IN_LAST_PLAY, LONE_WILD, MUST_BEAT = range(GAME_REASONS, GAME_REASONS + 3)  # why a move is illegal


@hot_rule
def _add_leads(shapes: Shapes, holding: Holding, kind: int, rules: Rules) -> None:
    """Add a row's shapes, up to the first length that cannot be formed, since only A-2-3 then can."""
    pattern = pattern_of(rules.kinds, kind)
    may_be_short = rules.short_last_play and has_bit(rules.carriers, kind)
    short, length = short_plays(holding, pattern, rules) if may_be_short else 0, pattern.least
    while length <= pattern.most and size_at(pattern, length) <= holding.hand_size:
        ranks, size = formable_row(holding, pattern, length, EVERY_RANK, rules), size_at(pattern, length)
        if not ranks and not (rules.ace_two_three and length < ACE_TWO_THREE):
            break
        add_shapes(shapes, kind, ranks & ~short if size == holding.hand_size else ranks, size)
        length += 1
    add_shapes(shapes, kind, short, holding.hand_size)


@hot_rule
def _add_bombs(shapes: Shapes, holding: Holding, top: Shape, rules: Rules) -> None:
    size = rules.smallest_bomb
    while allows(rules, BOMB) and size <= rules.largest_bomb:
        ranks = formable(holding, BOMB, size, EVERY_RANK, rules)
        if not ranks:
            break
        add_shapes(shapes, BOMB, ranks & answering(BOMB, size, top, rules), size)
        size += 1
    if holding.has_jokers and allows(rules, JOKER_BOMB):
        add_shapes(shapes, JOKER_BOMB, playable(holding, JOKER_BOMB, 2, top, rules), 2)


@hot_rule
def list_shapes(shapes: Shapes, hand: Cards, wild: int, top: Shape, rules: Rules) -> None:
    """List the shapes that may be played. Naming a kind lets the compiler drop all the others."""
    holding = holding_of(hand, wild, size_of(hand))
    shapes.length = 0
    if top.kind == SINGLE:
        add_shapes(shapes, SINGLE, playable(holding, SINGLE, 1, Shape(SINGLE, top.rank, 1), rules), 1)
    elif top.kind == NOTHING:
        add_shapes(shapes, SINGLE, playable(holding, SINGLE, 1, NO_SHAPE, rules), 1)
        add_shapes(shapes, PAIR, formable(holding, PAIR, 2, EVERY_RANK * allows(rules, PAIR), rules), 2)
        kinds = rows_within_reach(holding, rules)
        while kinds:
            _add_leads(shapes, holding, lowest_bit(kinds), rules)
            kinds &= kinds - 1
    elif not is_bomb(top.kind) and top.size <= holding.hand_size:
        add_shapes(shapes, top.kind, playable(holding, top.kind, top.size, top, rules), top.size)
    may_bomb = holding.wilds | holding.has_jokers | at_least(holding.counts, rules.smallest_bomb)
    if rules.in_play & BOMB_KINDS and may_bomb:
        _add_bombs(shapes, holding, top, rules)


@rule
def first_shape(hand: Cards, wild: int, top: Shape, rules: Rules) -> Shape:
    """Return the weakest single to lead or answer in kind, or else the smallest bomb, or else `NO_SHAPE`."""
    holding = holding_of(hand, wild, size_of(hand))
    kind, size = (SINGLE, 1) if top.kind == NOTHING else (top.kind, top.size)
    ranks = 0 if is_bomb(kind) else playable(holding, kind, size, top, rules)
    if ranks:
        return Shape(kind, weakest(ranks, TWO), size)
    for size in range(rules.smallest_bomb, (rules.largest_bomb + 1) * allows(rules, BOMB)):
        ranks = playable(holding, BOMB, size, top, rules)
        if ranks:
            return Shape(BOMB, weakest(ranks, TWO), size)
    has_jokers = allows(rules, JOKER_BOMB) and playable(holding, JOKER_BOMB, 2, top, rules) != 0
    return Shape(JOKER_BOMB, BIG_JOKER, 2) if has_jokers else NO_SHAPE


@hot_rule
def can_lead(hand: Cards, wild: int, rules: Rules) -> bool:
    return distinct(hand) & ~wild != 0 or first_shape(hand, wild, NO_SHAPE, rules).kind != NOTHING


@hot_rule
def may_pass(top: Shape, can_play: bool, rules: Rules) -> bool:
    return top.kind != NOTHING and not (rules.must_beat and can_play)


@hot_rule
def has_choice_of_ranks(shape: Shape, hand: Cards, rules: Rules) -> bool:
    return has_bit(rules.carriers, shape.kind) and shape.size < size_of(hand)


@rule
def next_choice(attached: int, hand: Cards, wild: int, shape: Shape, rules: Rules) -> int:
    """Step through the natural cards that a listed shape may have attached, from and to `NO_CHOICE`."""
    if not has_choice_of_ranks(shape, hand, rules):
        return 0 if attached == NO_CHOICE else NO_CHOICE
    holding, pattern = holding_of(hand, wild, size_of(hand)), pattern_of(rules.kinds, shape.kind)
    length, allowance = length_at(pattern, shape.size), allowance_of(rules)
    return next_attached(attached, holding.counts, holding.wilds, pattern, length, shape.rank, allowance)


@rule
def chosen_play(hand: Cards, wild: int, shape: Shape, attached: int, rules: Rules) -> Play:
    if has_choice_of_ranks(shape, hand, rules):
        return take_attached(hand, wild, shape, attached, rules)
    return take(hand, wild, shape, rules)


@rule
def add_plays(actions: ActionList, hand: Cards, wild: int, top: Shape, rules: Rules) -> None:
    """Add every play. Hands that might have too many are refused before they come here."""
    list_shapes(actions.shapes, hand, wild, top, rules)
    for i in range(actions.shapes.length):
        shape = shape_in(actions.shapes.slots[i])
        attached = next_choice(NO_CHOICE, hand, wild, shape, rules)
        while attached != NO_CHOICE and actions.length < MAX_ACTIONS - 1:
            add_action(actions, play_action(chosen_play(hand, wild, shape, attached, rules)))
            attached = next_choice(attached, hand, wild, shape, rules)


@Kernel
def list_plays(hand: Cards, wild: int, top: Shape, rules: Rules, actions: ActionList) -> int:
    add_plays(actions, hand, wild, top, rules)
    return actions.length


@hot_rule
def is_longer_play(reading: Holding, shape: Shape, top: Shape, rules: Rules) -> bool:
    """Say whether all the cards of a holding are a legal play of a shape that is no single."""
    kind, rank, size = shape
    if not 0 <= kind < MAX_KINDS:
        return False
    if is_sized(shape, rules) and playable(reading, kind, size, top, rules) & only(rank):
        return True
    if rules.short_last_play and top.kind == NOTHING and size == reading.hand_size:
        is_carrier = has_bit(rules.carriers & rules.in_play, kind)
        return is_carrier and short_plays(reading, pattern_of(rules.kinds, kind), rules) & only(rank) != 0
    return False


@hot_rule
def check_play(play: Play, hand: Cards, wild: int, top: Shape, rules: Rules) -> int:
    """Return `LEGAL`, or the reason why this play or pass is not."""
    shape, cards = play
    if shape.kind == NOTHING:
        if top.kind == NOTHING:
            return MUST_LEAD
        return MUST_BEAT if rules.must_beat and first_shape(hand, wild, top, rules).kind != NOTHING else LEGAL
    if not holds(hand, cards):
        return NOT_HELD
    cards = within_decks(cards, rules)
    reading = holding_of(cards, wild, size_of(hand))
    if size_of(cards) != shape.size:
        is_playable = False
    elif shape.kind == SINGLE:  # Most plays are. Naming the kind lets the compiler drop all the others.
        has_rank = distinct(hand) & ~wild & cards_of_ranks(only(shape.rank)) != 0
        is_answer = (shape.size == 1) & (playable(reading, SINGLE, 1, top, rules) & only(shape.rank) != 0)
        is_playable = is_answer & (
            (distinct(cards) & wild == 0) | (not has_rank) | (rules.wild_single == ALWAYS)
        )
    else:
        is_playable = is_longer_play(reading, shape, top, rules)
    if is_playable:
        return LEGAL
    if usable_wilds(reading, shape.size, rules) < reading.wilds:
        return WILD_IN_LAST_PLAY
    return LONE_WILD if reading.wilds == shape.size == 1 and rules.wild_single != ALWAYS else NOT_PLAYABLE
