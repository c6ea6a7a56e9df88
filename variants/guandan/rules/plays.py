"""Guandan's plays: what a hand can form, and what beats what.

Every kind but the bombs is a row of data: see `sim.cards.kinds`. Plays of one rank go 2 to A, then the level,
then the jokers. Sequences keep the natural order, with the ace at either end. A wild stands for any card but
a joker; with no natural card beside them, wilds are level cards. Questions are answered with sets of ranks,
all at once, and `variants.guandan.rules.selection` then picks the cards.
"""

from typing import Final, NamedTuple

from sim.bits import (
    EVERY_RANK,
    NIBBLE,
    at_least,
    bit_count,
    cards_of_ranks,
    cards_of_suits,
    has_bit,
    lowest_bit,
    lowest_rank,
    only,
    ranks_above,
    ranks_among,
    runs_of_five,
)
from sim.cards import (
    BIG_JOKER,
    FIVE,
    JOKER_CARDS,
    JOKER_RANKS,
    PLAIN_RANKS,
    SMALL_JOKER,
    Cards,
    counts_of,
    distinct,
    holds,
    kinds,
    rank_of,
    size_of,
    suit_of,
    within,
)
from sim.cards.kinds import (
    MOST_ALIKE,
    Allowance,
    Pattern,
    body_ranks,
    length_at,
    pattern_of,
    sequences,
    sets_of,
    with_low_ace,
)
from sim.cards.plays import MAX_KINDS, NOTHING, Play, Shape
from sim.cards.ranks import stronger_ranks, weakest
from sim.compiled import hot_rule, rule
from sim.players.decision import LEGAL, MUST_LEAD, NOT_HELD, NOT_PLAYABLE
from variants.guandan.rules.params import PlayRules, RoundRules, allows

# The first four kinds always have these shapes, whatever their rows are called. Any other row has any shape.
SINGLE, PAIR, TRIPLE, FULL_HOUSE = range(4)
BOMB, STRAIGHT_FLUSH, JOKER_BOMB = range(7, 10)
BOMB_KINDS: Final = 1 << BOMB | 1 << STRAIGHT_FLUSH | 1 << JOKER_BOMB
SMALLEST_BOMB, LARGEST_BOMB = 4, 15
FULL_HOUSE_SIZE, FLUSH_SIZE, THREE_JOKERS = 5, 5, 3

FULL_HOUSE_PATTERN: Final = Pattern(each=3, least=1, most=1, singles=0, pairs=1)
_USUAL_LENGTHS: Final = 1 << 5 | 1 << 16 + 3 | 1 << 32 + 2
_MAY_BOMB: Final = sum(
    1 << small + 16 * big for small in range(4) for big in range(4) if small * big >= 4 or 3 in (small, big)
)
_FLUSH_TOPS: Final = (ranks_above(FIVE - 1) & PLAIN_RANKS) * NIBBLE


class Holding(NamedTuple):
    """The cards that may be played, sorted into natural and wild."""

    counts: int  # of the natural cards
    suited: int  # which natural cards there are
    wilds: int


@hot_rule
def holding_of(cards: Cards, wild: int) -> Holding:
    naturals = within(cards, ~wild)
    return Holding(counts_of(naturals), distinct(naturals), size_of(within(cards, wild)))


@hot_rule
def is_bomb(kind: int) -> bool:
    return (kind >= BOMB) & (kind <= JOKER_BOMB)


@hot_rule
def is_sequence(kind: int, rules: RoundRules) -> bool:
    return has_bit(rules.play.sequences << 1, kind - NOTHING)


@hot_rule
def pattern(kind: int, rules: RoundRules) -> Pattern:
    return pattern_of(rules.play.kinds, kind)


@hot_rule
def allowance_of(play: PlayRules) -> Allowance:
    if not has_bit(play.in_play, JOKER_BOMB):
        return Allowance(PLAIN_RANKS, MOST_ALIKE, 2 * play.decks)
    return Allowance(PLAIN_RANKS, MOST_ALIKE - (play.three_jokers_beat > 0), 2 * play.decks - 1)


@rule
def largest_bomb(play: PlayRules) -> int:
    """Four suits and a wild from each deck."""
    return 5 * play.decks


@hot_rule
def is_row_size(size: int, rules: RoundRules) -> bool:
    """Say whether a kind from the full house on, that is no bomb, has plays of this size."""
    return has_bit(rules.play.sizes, min(size, 63))


@hot_rule
def run_lengths(each: int, rules: RoundRules) -> int:
    """Return the lengths, a bit each, of the sequences with so many cards of each rank and none attached."""
    return rules.play.run_lengths >> 16 * (each - 1) & 0xFFFF


@hot_rule
def _shortest_runs(counts: int, wilds: int, each: int, all_lengths: int) -> int:
    lengths = all_lengths >> 16 * (each - 1) & 0xFFFF
    return sequences(counts, wilds, lowest_bit(lengths), each) << each - 1 if lengths else 0


@hot_rule
def _runs_of_lengths(counts: int, wilds: int, lengths: int) -> int:
    runs = _shortest_runs(counts, wilds, 1, lengths) | _shortest_runs(counts, wilds, 2, lengths)
    return runs | _shortest_runs(counts, wilds, 3, lengths) | _shortest_runs(counts, wilds, 4, lengths)


@hot_rule
def shortest_runs(counts: int, wilds: int, rules: RoundRules) -> int:
    """Return the shortest such sequences that may be formed, as a bit at 4 * the top rank + each - 1."""
    if rules.play.run_lengths == _USUAL_LENGTHS:  # The compiler can then work most of it out.
        return _runs_of_lengths(counts, wilds, _USUAL_LENGTHS)
    return _runs_of_lengths(counts, wilds, rules.play.run_lengths)


@rule
def run_shape(each: int, length: int, top: int, rules: RoundRules) -> Shape:
    """Return such a sequence as a play of its kind."""
    runs = rules.play.sequences & ~rules.play.carriers
    while True:
        row = pattern(lowest_bit(runs), rules)
        if row.each == each and row.least <= length <= row.most:
            return Shape(lowest_bit(runs), top, each * length)
        runs &= runs - 1


@rule
def largest_set(held: int, rules: RoundRules) -> int:
    """Return the size of the largest single, pair or triple that may be played of so many cards of a rank."""
    if held >= 3 and allows(rules, TRIPLE):
        return 3
    return 2 if held >= 2 and allows(rules, PAIR) else 1


@rule
def flush_tops(suited: int, wilds: int) -> int:
    """Return the top card of each straight flush that can be formed."""
    return runs_of_five(with_low_ace(suited), wilds) << 4 * FIVE & _FLUSH_TOPS


@hot_rule
def flush_cards(top_card: int) -> int:
    """Return the five cards of the straight flush with this top card."""
    return cards_of_ranks(body_ranks(rank_of(top_card), FLUSH_SIZE)) & cards_of_suits(1 << suit_of(top_card))


@hot_rule
def has_all_jokers(counts: int, play: PlayRules) -> bool:
    return counts & JOKER_CARDS == play.decks * JOKER_RANKS


@hot_rule
def in_joker_bombs(counts: int, rules: RoundRules) -> int:
    """Return the ranks of those jokers that make a bomb."""
    if not has_bit(_MAY_BOMB, counts >> 4 * SMALL_JOKER):  # A short cut, since few hands have such jokers.
        return 0
    if rules.play.three_jokers_beat:
        return at_least(counts, THREE_JOKERS) & JOKER_RANKS * allows(rules, JOKER_BOMB)
    return JOKER_RANKS if has_all_jokers(counts, rules.play) and allows(rules, JOKER_BOMB) else 0


@rule
def joker_bomb(ranks: int, rules: RoundRules) -> Shape:
    """Return the bomb of all the jokers of these ranks."""
    return Shape(
        JOKER_BOMB,
        BIG_JOKER if ranks == JOKER_RANKS else lowest_rank(ranks),
        bit_count(ranks) * rules.play.decks,
    )


@hot_rule
def may_have_bomb(holding: Holding, rules: RoundRules) -> bool:
    """Say whether there is a bomb, if bombs of a rank and straight flushes are allowed."""
    of_a_rank = at_least(holding.counts, SMALLEST_BOMB - (holding.wilds & 3)) & PLAIN_RANKS
    return (
        of_a_rank | flush_tops(holding.suited, holding.wilds) | in_joker_bombs(holding.counts, rules)
    ) != 0


@hot_rule
def formable(holding: Holding, kind: int, size: int, rules: RoundRules) -> int:
    """Return the ranks at which a holding can form a play of a kind, in one of that kind's sizes."""
    if kind <= TRIPLE or kind == BOMB:
        ranks = sets_of(holding.counts, holding.wilds, size, PLAIN_RANKS)
        return ranks | only(rules.level) if holding.wilds >= size else ranks
    if kind == FULL_HOUSE:
        allowance = allowance_of(rules.play)
        return kinds.formable(holding.counts, holding.wilds, FULL_HOUSE_PATTERN, 1, EVERY_RANK, allowance)
    if kind == STRAIGHT_FLUSH:
        return ranks_among(flush_tops(holding.suited, holding.wilds))
    if kind == JOKER_BOMB:
        if size == THREE_JOKERS:
            return at_least(holding.counts, size) & JOKER_RANKS
        return only(BIG_JOKER) if has_all_jokers(holding.counts, rules.play) else 0
    return _formable_row(holding.counts, holding.wilds, pattern(kind, rules), size, allowance_of(rules.play))


@rule
def _formable_row(counts: int, wilds: int, row: Pattern, size: int, allowance: Allowance) -> int:
    return kinds.formable(counts, wilds, row, length_at(row, size), EVERY_RANK, allowance)


@rule
def weakest_of_kind(ranks: int, kind: int, rules: RoundRules) -> int:
    return lowest_rank(ranks) if is_sequence(kind, rules) else weakest(ranks, rules.level)


@rule
def bomb_tier(kind: int, size: int, rules: RoundRules) -> int:
    """Return a play's tier. It beats any play of a lower tier, and all but bombs are tier 0."""
    if kind == BOMB:
        return 4 * size
    if kind == STRAIGHT_FLUSH:
        return 4 * rules.play.straight_flush_beats + 2
    if kind == JOKER_BOMB:
        return 4 * rules.play.three_jokers_beat + 1 if size == THREE_JOKERS else 4 * (LARGEST_BOMB + 1)
    return 0


@hot_rule
def beating(kind: int, size: int, top: Shape, rules: RoundRules) -> int:
    """Return the ranks at which a play of this kind and size may be made on `top`."""
    if not allows(rules, kind):
        return 0
    if kind == top.kind and size == top.size:
        is_natural = kind > FULL_HOUSE and is_sequence(kind, rules)
        return ranks_above(top.rank) if is_natural else stronger_ranks(top.rank, rules.level)
    if top.kind == NOTHING or bomb_tier(kind, size, rules) > bomb_tier(top.kind, top.size, rules):
        return EVERY_RANK
    return EVERY_RANK if kind == rules.play.plate and has_bit(rules.play.plate_beats, top.kind) else 0


@hot_rule
def playable(holding: Holding, kind: int, size: int, top: Shape, rules: RoundRules) -> int:
    return formable(holding, kind, size, rules) & beating(kind, size, top, rules)


@hot_rule
def is_sized(kind: int, size: int, rules: RoundRules) -> bool:
    """Say whether plays of this kind come in this size."""
    if kind <= FULL_HOUSE:
        return (kind >= SINGLE) & (size == kind + 1 + (kind == FULL_HOUSE))
    if kind == BOMB:
        return SMALLEST_BOMB <= size <= largest_bomb(rules.play)
    if kind == STRAIGHT_FLUSH:
        return size == FLUSH_SIZE
    if kind == JOKER_BOMB:
        return size == 2 * rules.play.decks or (size == THREE_JOKERS and rules.play.three_jokers_beat > 0)
    return kind < MAX_KINDS and length_at(pattern(kind, rules), size) > 0


@hot_rule
def may_declare(play: Play, reading: Holding, top: Shape, rules: RoundRules) -> bool:
    """Say whether the play's cards, read as `reading`, exactly form its shape, and that beats `top`."""
    shape = play.shape
    if not is_sized(shape.kind, shape.size, rules) or size_of(play.cards) != shape.size:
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
    if (play.shape.kind == SINGLE) & (play.cards.twos == 0):  # The compiler can then do half the counting.
        card = Cards(play.cards.ones, 0)
        is_playable = may_declare(Play(play.shape, card), holding_of(card, rules.wild), top, rules)
    else:
        is_playable = may_declare(play, holding_of(play.cards, rules.wild), top, rules)
    return LEGAL if is_playable else NOT_PLAYABLE
