"""Guandan's plays: what a hand can form, and what beats what.

Singles, pairs, triples, full houses and bombs rank 2 to A, then the level, then the jokers.
Sequences (straights, tubes of three pairs, plates of two triples) keep the natural order, with the
ace at either end, and are ranked by their top card. A wild stands for any card but a joker; with
no natural card beside them, wilds are level cards. Questions are answered with sets of ranks, all
at once, and `variants.guandan.rules.selection` then picks the cards.
"""

from typing import Final, NamedTuple

from sim.bits import (
    EVERY_RANK,
    NIBBLE,
    at_least,
    count_at,
    exactly,
    highest_rank,
    lowest_rank,
    only,
    ranks_above,
    ranks_among,
    runs_of_five,
    window,
    window_sums,
)
from sim.cards import (
    ACE,
    BIG_JOKER,
    FIVE,
    JOKER_CARDS,
    JOKER_RANKS,
    PLAIN_RANKS,
    SMALL_JOKER,
    Cards,
    counts_of,
    holds,
    size_of,
    within,
)
from sim.cards.plays import NOTHING, Play, Shape
from sim.compiled import hot_rule, rule
from sim.players.decision import LEGAL, MUST_LEAD, NOT_HELD, NOT_PLAYABLE
from variants.guandan.rules.params import RoundRules, allows

KIND_NAMES: Final = (
    *("single", "pair", "triple", "full_house", "straight", "tube", "plate"),
    *("bomb", "straight_flush", "joker_bomb"),
)
SINGLE, PAIR, TRIPLE, FULL_HOUSE, STRAIGHT, TUBE, PLATE, BOMB, STRAIGHT_FLUSH, JOKER_BOMB = range(10)
KINDS: Final = len(KIND_NAMES)
SIZES: Final = (1, 2, 3, 5, 5, 6, 6, 4, 5, 4)  # by kind; a bomb may be larger
SMALLEST_BOMB, LARGEST_BOMB = 4, 10
BOMB_KINDS: Final = 1 << BOMB | 1 << STRAIGHT_FLUSH | 1 << JOKER_BOMB

_SIZE_COUNTS: Final = sum(size * only(kind) for kind, size in enumerate(SIZES))
_FOUR_JOKERS: Final = 2 * JOKER_RANKS
_FLUSH_TOPS: Final = (ranks_above(FIVE - 1) & PLAIN_RANKS) * NIBBLE


class Holding(NamedTuple):
    """The cards that may be played, sorted into natural and wild."""

    counts: int  # of the natural cards
    suited: int  # which natural cards there are
    wilds: int


@hot_rule
def holding_of(cards: Cards, wild: int) -> Holding:
    naturals = within(cards, ~wild)
    return Holding(counts_of(naturals), naturals.once, size_of(within(cards, wild)))


@rule
def usual_size(kind: int) -> int:
    return count_at(_SIZE_COUNTS, kind)


@rule
def kinds_of_size(size: int) -> int:
    """Return the kinds of play that have this size, in the bit layout of a set of ranks."""
    return exactly(_SIZE_COUNTS, size) | only(BOMB) * (size > SMALLEST_BOMB) if size else 0


@rule
def is_bomb(kind: int) -> bool:
    return kind >= BOMB


@rule
def largest_set(held: int, rules: RoundRules) -> int:
    """Return the size of the largest single, pair or triple that may be played of so many cards of a rank."""
    if held >= 3 and allows(rules, TRIPLE):
        return 3
    return 2 if held >= 2 and allows(rules, PAIR) else 1


@rule
def is_sequence(kind: int) -> bool:
    return STRAIGHT <= kind <= PLATE or kind == STRAIGHT_FLUSH


@rule
def sequence_steps(kind: int) -> tuple[int, int]:
    """Return a sequence's number of ranks, and its number of cards of each."""
    return (3, 2) if kind == TUBE else (2, 3) if kind == PLATE else (5, 1)


@rule
def sequence_ranks(top: int, length: int) -> int:
    low = top - length + 1
    return window(low, length) if low >= 0 else window(0, length - 1) | only(ACE)


@rule
def _ladder(word: int) -> int:
    """Drop the jokers, and move every rank up one step to put a second ace below the 2."""
    return (word & ~JOKER_CARDS) << 4 | count_at(word, ACE)


@rule
def sets_of(counts: int, wilds: int, size: int, level: int) -> int:
    """Return the ranks of which the holding can play `size` cards together."""
    ranks = at_least(counts, size) | at_least(counts, max(size - wilds, 1)) & PLAIN_RANKS
    return ranks | only(level) if wilds >= size else ranks


@rule
def full_houses(counts: int, wilds: int, level: int) -> int:
    ranks = 0
    for in_triple in range(wilds + 1):
        triples = at_least(counts, 3 - in_triple) & PLAIN_RANKS
        pairs = sets_of(counts, wilds - in_triple, 2, level)
        if wilds - in_triple == 2 or pairs & (pairs - 1):
            ranks |= triples
        elif pairs:
            ranks |= triples & ~pairs
    return ranks


@hot_rule
def sequences(counts: int, wilds: int, length: int, width: int) -> int:
    """Return the top rank of each sequence for which wilds can supply all that is missing."""
    useful = at_least(counts, 1) + (width > 1) * at_least(counts, 2) + (width > 2) * at_least(counts, 3)
    tops = at_least(window_sums(_ladder(useful), length), length * width - wilds) >> 4
    return tops & PLAIN_RANKS & -only(length - 2)


@rule
def flush_tops(suited: int, wilds: int) -> int:
    """Return the top card of each straight flush that can be formed."""
    return runs_of_five(_ladder(suited), wilds) << 4 * FIVE & _FLUSH_TOPS


@rule
def has_four_jokers(counts: int) -> bool:
    return counts & JOKER_CARDS == _FOUR_JOKERS


@rule
def has_bomb(holding: Holding) -> bool:
    of_a_rank = at_least(holding.counts, SMALLEST_BOMB - holding.wilds) & PLAIN_RANKS
    return (of_a_rank | flush_tops(holding.suited, holding.wilds) | has_four_jokers(holding.counts)) != 0


@hot_rule
def formable(holding: Holding, kind: int, size: int, level: int) -> int:
    """Return the ranks at which a holding can form a play of this kind and size."""
    if kind <= TRIPLE or kind == BOMB:
        return sets_of(holding.counts, holding.wilds, size, level)
    if kind == FULL_HOUSE:
        return full_houses(holding.counts, holding.wilds, level)
    if kind == STRAIGHT_FLUSH:
        return ranks_among(flush_tops(holding.suited, holding.wilds))
    if kind == JOKER_BOMB:
        return only(BIG_JOKER) if has_four_jokers(holding.counts) else 0
    length, width = sequence_steps(kind)
    return sequences(holding.counts, holding.wilds, length, width)


@rule
def stronger_ranks(rank: int, level: int) -> int:
    """Return the ranks that beat this one, given that the level ranks above the ace."""
    if rank == level:
        return JOKER_RANKS
    return ranks_above(rank) | only(level) if rank < SMALL_JOKER else ranks_above(rank)


@rule
def weakest(ranks: int, level: int) -> int:
    below_level = ranks & PLAIN_RANKS & ~only(level)
    return lowest_rank(below_level if below_level else ranks)


@rule
def strongest(ranks: int, level: int) -> int:
    return level if ranks & only(level) and not ranks & JOKER_RANKS else highest_rank(ranks)


@rule
def weakest_of_kind(ranks: int, kind: int, level: int) -> int:
    return lowest_rank(ranks) if is_sequence(kind) else weakest(ranks, level)


@rule
def bomb_tier(kind: int, size: int, rules: RoundRules) -> int:
    """Return a play's tier. It beats any play of a lower tier, and all but bombs are tier 0."""
    if kind == BOMB:
        return 2 * size
    if kind == STRAIGHT_FLUSH:
        return 2 * rules.straight_flush_beats + 1
    return 2 * (LARGEST_BOMB + 1) if kind == JOKER_BOMB else 0


@hot_rule
def beating(kind: int, size: int, top: Shape, rules: RoundRules) -> int:
    """Return the ranks at which a play of this kind and size may be made on `top`."""
    if not allows(rules, kind):
        return 0
    if kind == top.kind and size == top.size:
        return ranks_above(top.rank) if is_sequence(kind) else stronger_ranks(top.rank, rules.level)
    if top.kind == NOTHING or bomb_tier(kind, size, rules) > bomb_tier(top.kind, top.size, rules):
        return EVERY_RANK
    club_plate = rules.plate_beats_more and kind == PLATE and (top.kind == FULL_HOUSE or top.kind == TUBE)
    return EVERY_RANK if club_plate else 0


@hot_rule
def playable(holding: Holding, kind: int, size: int, top: Shape, rules: RoundRules) -> int:
    return formable(holding, kind, size, rules.level) & beating(kind, size, top, rules)


@rule
def is_sized(shape: Shape) -> bool:
    """Say whether plays of this kind come in this size."""
    if shape.kind == BOMB:
        return SMALLEST_BOMB <= shape.size <= LARGEST_BOMB
    return 0 <= shape.kind < KINDS and shape.size == usual_size(shape.kind)


@hot_rule
def may_declare(play: Play, reading: Holding, top: Shape, rules: RoundRules) -> bool:
    """Say whether the play's cards, read as `reading`, exactly form its shape, and that beats `top`."""
    shape = play.shape
    if not is_sized(shape) or size_of(play.cards) != shape.size:
        return False
    if shape.kind == SINGLE:  # Most plays are. Naming the kind lets the compiler drop all the others.
        return playable(reading, SINGLE, 1, top, rules) & only(shape.rank) != 0
    return playable(reading, shape.kind, shape.size, top, rules) & only(shape.rank) != 0


@hot_rule
def check_play(play: Play, hand: Cards, top: Shape, rules: RoundRules) -> int:
    """Return `LEGAL`, or the reason why this play or pass is not."""
    if play.shape.kind == NOTHING:
        return LEGAL if top.kind != NOTHING else MUST_LEAD
    if not holds(hand, play.cards):
        return NOT_HELD
    if (play.shape.kind == SINGLE) & (play.cards.twice == 0):  # The compiler can then do half the counting.
        card = Cards(play.cards.once, 0)
        is_playable = may_declare(Play(play.shape, card), holding_of(card, rules.wild), top, rules)
    else:
        is_playable = may_declare(play, holding_of(play.cards, rules.wild), top, rules)
    return LEGAL if is_playable else NOT_PLAYABLE
