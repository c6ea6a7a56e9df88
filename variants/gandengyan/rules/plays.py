"""Gandengyan's plays: what a hand can form, and what answers what.

Ranks run 3 to A, then 2. A follower plays the same kind and length exactly one rank higher, a
single 2 on any other single, or a bomb where there are bombs. A wild stands for any rank, in a bomb
too, but for a 2 only where the options say so. A card of the wild rank is only a wild. Every play needs
a natural card, except two jokers as a bomb and a wild that answers a single.
"""

from typing import Final, NamedTuple

from sim.bits import (
    EVERY_RANK,
    at_least,
    bit_count,
    cards_of_ranks,
    count_at,
    lowest_rank,
    only,
    ranks_above,
    window,
    window_sums,
)
from sim.cards import (
    ACE,
    BIG_JOKER,
    FIVE,
    JOKER_CARDS,
    NO_CARDS,
    ONE_DECK,
    PLAIN_RANKS,
    SUITS,
    THREE,
    TWO,
    Cards,
    counts_of,
    distinct,
    holds,
    lowest_cards,
    size_of,
    within,
)
from sim.cards.plays import NOTHING, Play, Shape
from sim.compiled import hot_rule, rule
from sim.players.decision import GAME_REASONS, LEGAL, MUST_LEAD, NOT_HELD, NOT_PLAYABLE
from variants.gandengyan.rules.decks import MOST_DECKS, decks_of, joined, within_decks
from variants.gandengyan.rules.params import Rules

KIND_NAMES: Final = ("single", "pair", "straight", "pair_run", "bomb", "joker_bomb")
SINGLE, PAIR, STRAIGHT, PAIR_RUN, BOMB, JOKER_BOMB = range(6)
KINDS: Final = len(KIND_NAMES)
SMALLEST_BOMB, LARGEST_BOMB = 3, SUITS * MOST_DECKS
SHORTEST_STRAIGHT, LONGEST_RUN = 3, 12

TWOS: Final = only(TWO)
RUN_RANKS: Final = PLAIN_RANKS & ~TWOS
BOTH_JOKERS: Final = ONE_DECK & JOKER_CARDS
ACE_TWO_THREE: Final = only(ACE) | only(TWO) | only(THREE)
WILD_IN_LAST_PLAY, LONE_WILD = range(GAME_REASONS, GAME_REASONS + 2)  # why a play is illegal


class Holding(NamedTuple):
    """Cards that may be played, from a hand that may hold more."""

    counts: int  # of the natural cards
    wilds: int
    has_jokers: bool  # two or more
    hand_size: int


@hot_rule
def count_among(cards: Cards, among: int) -> int:
    return size_of(within(cards, among))


@hot_rule
def natural_counts(cards: Cards, wild: int) -> int:
    return counts_of(within(cards, ~wild))


@hot_rule
def has_two_jokers(cards: Cards) -> bool:
    return (distinct(cards) & BOTH_JOKERS == BOTH_JOKERS) | (cards.twos & BOTH_JOKERS != 0)


@hot_rule
def holding_of(cards: Cards, wild: int, hand_size: int) -> Holding:
    return Holding(natural_counts(cards, wild), count_among(cards, wild), has_two_jokers(cards), hand_size)


@rule
def largest_bomb(rules: Rules) -> int:
    return SUITS * decks_of(rules)


@rule
def sizes_of(kind: int, rules: Rules) -> tuple[int, int, int]:
    """Return the sizes in which a kind comes, as the arguments of `range`."""
    if kind == SINGLE or kind == PAIR:
        return kind + 1, kind + 2, 1
    if kind == STRAIGHT:
        return SHORTEST_STRAIGHT, LONGEST_RUN + 1, 1
    if kind == PAIR_RUN:
        return 4, (2 * LONGEST_RUN + 1) * rules.pair_runs, 2
    if kind == BOMB:
        return SMALLEST_BOMB, (largest_bomb(rules) + 1) * rules.bombs, 1
    return 2, 3 * rules.bombs, 1


@rule
def is_sized(shape: Shape, rules: Rules) -> bool:
    low, end, step = sizes_of(shape.kind, rules)
    return 0 <= shape.kind < KINDS and low <= shape.size < end and shape.size & (step - 1) == 0


@rule
def width_of(kind: int) -> int:
    """Return how many cards of each rank a run has."""
    return 2 if kind == PAIR_RUN else 1


@rule
def run_ranks(top: int, length: int) -> int:
    return ACE_TWO_THREE if top == THREE else window(top - length + 1, length)


@rule
def naturals_in_run(counts: int, ranks: int, width: int) -> int:
    return bit_count(at_least(counts, 1) & ranks) + (width - 1) * bit_count(at_least(counts, 2) & ranks)


@rule
def usable_wilds(holding: Holding, size: int, rules: Rules) -> int:
    return holding.wilds * (rules.wild_in_last_play | (size < holding.hand_size))


@rule
def wild_ranks(rules: Rules) -> int:
    """Return the ranks that a wild may stand for."""
    return PLAIN_RANKS if rules.wild_as_two else RUN_RANKS


@rule
def _runs(counts: int, wilds: int, kind: int, size: int, among: int, rules: Rules) -> int:
    width = width_of(kind)
    length, found = size >> (width - 1), 0
    # A short cut: only those tops are tried whose highest few ranks the wilds could fill.
    few, useful = min(length, 4), at_least(counts, 1) + (width - 1) * at_least(counts, 2)
    needed = few * width - wilds
    tops = at_least(window_sums(useful, few), needed) if needed > 0 else EVERY_RANK
    tops &= ranks_above(THREE + length - 2) & PLAIN_RANKS
    if rules.ace_two_three and size == SHORTEST_STRAIGHT and (rules.wild_as_two or count_at(counts, TWO)):
        tops |= only(THREE)
    tops &= among
    while tops:
        top = lowest_rank(tops)
        if naturals_in_run(counts, run_ranks(top, length), width) >= max(size - wilds, 1):
            found |= only(top)
        tops &= tops - 1
    return found


@hot_rule
def formable(holding: Holding, kind: int, size: int, among: int, rules: Rules) -> int:
    """Return the ranks in `among` at which the holding can form a play of a valid kind and size."""
    counts, wilds = holding.counts, usable_wilds(holding, size, rules)
    if kind == STRAIGHT or kind == PAIR_RUN:
        return _runs(counts, wilds, kind, size, among, rules)
    if kind == JOKER_BOMB:
        return only(BIG_JOKER) & among if holding.has_jokers and wilds else 0
    ranks = at_least(counts, max(size - wilds, 1)) & wild_ranks(rules) | at_least(counts, size) & TWOS
    return ranks & among if kind != PAIR or rules.pair_of_twos else ranks & among & RUN_RANKS


@rule
def bomb_tier(kind: int, size: int) -> int:
    return size if kind == BOMB else LARGEST_BOMB + 1 if kind == JOKER_BOMB else 0


@hot_rule
def answering(kind: int, size: int, top: Shape) -> int:
    """Return the ranks at which a play of this kind and size may be made on `top`."""
    if kind != top.kind or size != top.size:
        return (
            EVERY_RANK if top.kind == NOTHING or bomb_tier(kind, size) > bomb_tier(top.kind, top.size) else 0
        )
    if top.rank == TWO or kind == JOKER_BOMB:
        return 0
    if kind == BOMB:
        return ranks_above(top.rank) | TWOS
    if kind == STRAIGHT and top.rank == THREE:
        return only(FIVE)
    return only(top.rank + 1) & RUN_RANKS | (TWOS if kind <= PAIR else 0)


@hot_rule
def playable(holding: Holding, kind: int, size: int, top: Shape, rules: Rules) -> int:
    wanted = answering(kind, size, top)
    ranks = formable(holding, kind, size, wanted, rules)
    if kind == SINGLE and top.kind == SINGLE and rules.wild_single:
        return ranks | wanted & wild_ranks(rules) * (usable_wilds(holding, size, rules) > 0)
    return ranks


@rule
def can_lead(hand: Cards, wild: int, rules: Rules) -> bool:
    if distinct(hand) & ~wild:
        return True
    holding = holding_of(hand, wild, size_of(hand))
    return rules.bombs and formable(holding, JOKER_BOMB, 2, EVERY_RANK, rules) != 0


@hot_rule
def check_play(play: Play, hand: Cards, wild: int, top: Shape, rules: Rules) -> int:
    """Return `LEGAL`, or the reason why this play or pass is not."""
    shape, cards = play
    if shape.kind == NOTHING:
        return LEGAL if top.kind != NOTHING else MUST_LEAD
    if not holds(hand, cards):
        return NOT_HELD
    cards = within_decks(cards, rules)
    reading = holding_of(cards, wild, size_of(hand))
    if size_of(cards) != shape.size or not is_sized(shape, rules):
        is_playable = False
    elif shape.kind == SINGLE:  # Most plays are. Naming the kind lets the compiler drop all the others.
        has_rank = distinct(hand) & ~wild & cards_of_ranks(only(shape.rank)) != 0
        is_answer = playable(reading, SINGLE, 1, top, rules) & only(shape.rank) != 0
        is_playable = is_answer & ((distinct(cards) & wild == 0) | (not has_rank))
    else:
        is_playable = playable(reading, shape.kind, shape.size, top, rules) & only(shape.rank) != 0
    if is_playable:
        return LEGAL
    if usable_wilds(reading, shape.size, rules) < reading.wilds:
        return WILD_IN_LAST_PLAY
    return LONE_WILD if reading.wilds == shape.size == 1 else NOT_PLAYABLE


@hot_rule
def take(pool: Cards, wild: int, shape: Shape) -> Play:
    """Choose the cards for a shape that the pool can form: natural ones, then the wild rank, then jokers."""
    if shape.kind == SINGLE:  # Most plays are, so they get a short cut.
        choices = distinct(pool) & ~wild & cards_of_ranks(only(shape.rank)) or distinct(pool) & wild
        return Play(shape, Cards(choices & -choices, 0))
    if shape.kind == JOKER_BOMB:
        return Play(shape, lowest_cards(pool, BOTH_JOKERS, 2))
    ranks, each, cards = only(shape.rank), shape.size, NO_CARDS
    if shape.kind == STRAIGHT or shape.kind == PAIR_RUN:
        each = width_of(shape.kind)
        ranks = run_ranks(shape.rank, shape.size // each)
    while ranks:
        cards = joined(cards, lowest_cards(pool, cards_of_ranks(ranks & -ranks) & ~wild, each))
        ranks &= ranks - 1
    return Play(shape, joined(cards, lowest_cards(pool, wild, shape.size - size_of(cards))))
