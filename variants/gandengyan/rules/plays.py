"""Gandengyan's plays: what a hand can form, and what answers what.

Ranks run 3 to A, then 2, then any plain jokers. Each kind but the bombs is a row of `sim.cards.kinds`, and
sequences lie within 3 to A. A wild stands for any rank, in a bomb too, but for a 2 only where the options
say so. A card of the wild rank is only a wild. Every play needs a natural card, except two jokers as a bomb
and a wild that is played alone.
"""

from typing import Final, NamedTuple

from sim.bits import (
    EVERY_RANK,
    at_least,
    cards_of_ranks,
    has_bit,
    lowest_rank,
    only,
    ranks_above,
    ranks_among,
)
from sim.cards import (
    BIG_JOKER,
    FIVE,
    JOKER_CARDS,
    JOKER_RANKS,
    ONE_DECK,
    PLAIN_RANKS,
    SUITS,
    THREE,
    TWO,
    Cards,
    counts_of,
    distinct,
    lowest_cards,
    plus,
    size_of,
    within,
)
from sim.cards import kinds as rows
from sim.cards.attachments import is_short_play, natural_body
from sim.cards.kinds import (
    Allowance,
    Pattern,
    body_ranks,
    has_attachments,
    needs_of,
    pattern_of,
    sets_of,
    size_at,
)
from sim.cards.plays import NOTHING, Play, Shape
from sim.cards.ranks import stronger_ranks
from sim.compiled import hot_rule, rare_rule, rule
from sim.minds import PLAIN_SUIT_ORDER
from sim.players.selection import gather
from variants.gandengyan.rules.decks import MOST_DECKS
from variants.gandengyan.rules.params import ALWAYS, NEVER, Rules

# The kinds' numbers. The two that are missing here, and any after the bombs, may have any row.
SINGLE, PAIR, BOMB, JOKER_BOMB = 0, 1, 4, 5
BOMB_KINDS: Final = 1 << BOMB | 1 << JOKER_BOMB
MOST_WILDS: Final = (SUITS + 2) * MOST_DECKS
LARGEST_BOMB: Final = SUITS * MOST_DECKS + MOST_WILDS

TWOS: Final = only(TWO)
RUN_RANKS: Final = PLAIN_RANKS & ~TWOS
BOTH_JOKERS: Final = ONE_DECK & JOKER_CARDS
ACE_TWO_THREE: Final = 3  # its length


class Holding(NamedTuple):
    """Cards that may be played, from a hand that may hold more."""

    counts: int  # of the natural cards
    ranks: int  # of those, which is all that singles need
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
    counts, ranks = natural_counts(cards, wild), ranks_among(distinct(cards) & ~wild)
    return Holding(counts, ranks, count_among(cards, wild), has_two_jokers(cards), hand_size)


@hot_rule
def holding_of_counts(counts: int, wilds: int, hand_size: int) -> Holding:
    """Describe cards that are known only by their counts, and so hold no joker bomb."""
    return Holding(counts, ranks_among(counts), wilds, False, hand_size)


@hot_rule
def is_bomb(kind: int) -> bool:
    return (kind == BOMB) | (kind == JOKER_BOMB)


@hot_rule
def allows(rules: Rules, kind: int) -> bool:
    return has_bit(rules.in_play, kind)


@hot_rule
def longer_rows(rules: Rules) -> int:
    """Return the kinds in play besides singles, pairs and bombs."""
    return rules.in_play & ~(1 << SINGLE | 1 << PAIR | BOMB_KINDS)


@hot_rule
def rows_within_reach(holding: Holding, rules: Rules) -> int:
    """Return the longer rows, without those that need more cards alike than a holding with no wilds has."""
    threes = at_least(holding.counts, 3)
    lacking = rules.threes * (threes == 0) | rules.fours * (at_least(holding.counts, 4) == 0)
    lacking |= (rules.threes & rules.runs) * (threes & threes >> 4 == 0)
    return longer_rows(rules) & ~(0 if holding.wilds else lacking)


@hot_rule
def usable_wilds(holding: Holding, size: int, rules: Rules) -> int:
    return holding.wilds * (rules.wild_in_last_play | (size < holding.hand_size))


@hot_rule
def wild_ranks(rules: Rules) -> int:
    """Return the ranks that a wild may stand for."""
    return PLAIN_RANKS if rules.wild_as_two else RUN_RANKS


@hot_rule
def allowance_of(rules: Rules) -> Allowance:
    return Allowance(wild_ranks(rules), rules.loose_jokers, rules.loose_jokers)


@hot_rule
def length_of(pattern: Pattern, size: int) -> int:
    """Return the length of a play of a valid size. Straights are common, and are spared a division."""
    return size if size_at(pattern, 1) == 1 else size // size_at(pattern, 1)


@hot_rule
def tops_of(pattern: Pattern, length: int, rules: Rules) -> int:
    """Return the ranks that a body of this length may have."""
    if length == 1:
        return EVERY_RANK
    has_low_ace = rules.ace_two_three and length == size_at(pattern, length) == ACE_TWO_THREE
    return ranks_above(THREE + length - 2) & PLAIN_RANKS | only(THREE) * has_low_ace


@hot_rule
def formable_row(holding: Holding, pattern: Pattern, length: int, among: int, rules: Rules) -> int:
    wilds, tops = usable_wilds(holding, size_at(pattern, length), rules), tops_of(pattern, length, rules)
    has_no_twos = not (tops & (TWOS | only(THREE)) or has_attachments(pattern))  # which spares a test of each
    allowance = Allowance(PLAIN_RANKS, 0, 0) if has_no_twos else allowance_of(rules)
    return rows.formable(holding.counts, wilds, pattern, length, among & tops, allowance)


@hot_rule
def formable(holding: Holding, kind: int, size: int, among: int, rules: Rules) -> int:
    """Return the ranks in `among` at which the holding can form a play of a valid kind and size."""
    wilds = usable_wilds(holding, size, rules)
    if kind == SINGLE:
        return holding.ranks & among
    if kind == JOKER_BOMB:
        return only(BIG_JOKER) & among if holding.has_jokers and (wilds or not rules.wild_jokers) else 0
    if kind > PAIR and kind != BOMB:
        pattern = pattern_of(rules.kinds, kind)
        return formable_row(holding, pattern, length_of(pattern, size), among, rules)
    ranks = sets_of(holding.counts, wilds, size, wild_ranks(rules)) & among
    return ranks if kind != PAIR or rules.pair_of_twos else ranks & ~TWOS


@rare_rule
def short_plays(holding: Holding, pattern: Pattern, rules: Rules) -> int:
    """Return the ranks at which the whole holding is a lead with too few cards attached."""
    found = 0
    if usable_wilds(holding, holding.hand_size, rules) < holding.wilds:
        return 0
    for length in range(pattern.least, pattern.most + 1):
        if pattern.each * length <= holding.hand_size < size_at(pattern, length):
            tops = tops_of(pattern, length, rules)
            while tops:
                top = lowest_rank(tops)
                found |= only(top) * is_short_play(
                    holding.counts, holding.wilds, pattern, length, top, allowance_of(rules)
                )
                tops &= tops - 1
    return found


@hot_rule
def is_sized(shape: Shape, rules: Rules) -> bool:
    """Say whether a kind is in play, and comes in this size."""
    kind, _, size = shape
    if kind < 0 or not allows(rules, kind):
        return False
    if kind == BOMB:
        return rules.smallest_bomb <= size <= rules.largest_bomb
    if kind == PAIR or kind == JOKER_BOMB:
        return size == 2
    pattern = pattern_of(rules.kinds, kind)
    length = length_of(pattern, size)
    return pattern.least <= length <= pattern.most and size_at(pattern, length) == size


@hot_rule
def bomb_tier(kind: int, size: int, rules: Rules) -> int:
    return 2 * size if kind == BOMB else 2 * rules.joker_bomb_beats + 1 if kind == JOKER_BOMB else 0


@hot_rule
def answering(kind: int, size: int, top: Shape, rules: Rules) -> int:
    """Return the ranks at which a play of this kind and size may be made on `top`."""
    if kind != top.kind or size != top.size:
        outranks = bomb_tier(kind, size, rules) > bomb_tier(top.kind, top.size, rules)
        return EVERY_RANK if top.kind == NOTHING or outranks else 0
    higher = stronger_ranks(top.rank, TWO)
    if rules.any_higher or is_bomb(kind):
        return higher
    if kind > PAIR and has_bit(rules.runs, kind):
        return only(FIVE if top.rank == THREE else top.rank + 1)
    return higher & (only(top.rank + 1) | TWOS | JOKER_RANKS)


@hot_rule
def playable(holding: Holding, kind: int, size: int, top: Shape, rules: Rules) -> int:
    wanted = answering(kind, size, top, rules)
    ranks = formable(holding, kind, size, wanted, rules)
    if kind == SINGLE and (rules.wild_single != NEVER if top.kind == SINGLE else rules.wild_single == ALWAYS):
        return ranks | wanted & wild_ranks(rules) * (usable_wilds(holding, size, rules) > 0)
    return ranks


@hot_rule
def with_wilds(naturals: Cards, pool: Cards, wild: int, size: int) -> Cards:
    """Fill up a play with wilds: those of the wild rank, and then jokers."""
    lacking = size - size_of(naturals)
    return plus(naturals, lowest_cards(pool, wild, lacking)) if lacking else naturals


@rule
def take_counts(pool: Cards, wild: int, shape: Shape, counts: int) -> Play:
    """Choose the cards for a play that calls for these counts, with wilds for the rest."""
    return Play(shape, with_wilds(gather(pool, counts, wild, PLAIN_SUIT_ORDER), pool, wild, shape.size))


@rule
def take_attached(pool: Cards, wild: int, shape: Shape, attached: int, rules: Rules) -> Play:
    """Choose the cards for a play with these natural cards attached."""
    pattern = pattern_of(rules.kinds, shape.kind)
    body = natural_body(natural_counts(pool, wild), pattern, length_of(pattern, shape.size), shape.rank)
    return take_counts(pool, wild, shape, body + attached)


@rule
def _take_row(pool: Cards, wild: int, shape: Shape, pattern: Pattern, allowance: Allowance) -> Cards:
    if shape.size == size_of(pool):  # which may be a short last play
        return pool
    needs = needs_of(
        natural_counts(pool, wild), pattern, length_of(pattern, shape.size), shape.rank, TWO, allowance
    )
    return gather(pool, needs, wild, PLAIN_SUIT_ORDER)


@hot_rule
def _lowest_of_each_rank(cards: int) -> int:
    return cards & ~(
        cards << 1 & 14 * EVERY_RANK | cards << 2 & 12 * EVERY_RANK | cards << 3 & 8 * EVERY_RANK
    )


@hot_rule
def take(pool: Cards, wild: int, shape: Shape, rules: Rules) -> Play:
    """Choose the cards for a shape that the pool can form, with the fewest wilds and cheapest attachments."""
    of_rank = cards_of_ranks(only(shape.rank)) & ~wild
    if shape.kind == SINGLE:  # Most plays are, so they get a short cut.
        choices = distinct(pool) & of_rank or distinct(pool) & wild
        return Play(shape, Cards(choices & -choices, 0))
    if shape.kind == PAIR or is_bomb(shape.kind):
        naturals = lowest_cards(pool, BOTH_JOKERS if shape.kind == JOKER_BOMB else of_rank, shape.size)
    else:
        pattern = pattern_of(rules.kinds, shape.kind)
        if size_at(pattern, 1) > 1:
            return Play(shape, _take_row(pool, wild, shape, pattern, allowance_of(rules)))
        straight = cards_of_ranks(body_ranks(shape.rank, shape.size))  # So do straights.
        naturals = Cards(_lowest_of_each_rank(distinct(pool) & ~wild & straight), 0)
    return Play(shape, with_wilds(naturals, pool, wild, shape.size))
