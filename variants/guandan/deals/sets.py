"""The fewest singles, pairs, triples and bombs that shed some cards, with full houses in the usual game.

Which rank is which does not matter here. Cards are described by their *lengths*: a word that has the number
of plain ranks of each length from 0 to 12, and then the counts of the two jokers.
"""

from typing import Final, NamedTuple

from sim.bits import at_least, bit_count, cards_of_ranks, count_at, has_bit, only, total_count
from sim.cards import BIG_JOKER, JOKER_CARDS, MAX_DECKS, RANKS, SMALL_JOKER
from sim.cards.kinds import has_attachments, length_at, pattern_of
from sim.cards.plays import MAX_KINDS
from sim.compiled import hot_rule
from variants.guandan.rules.params import PlayRules, RoundRules
from variants.guandan.rules.plays import (
    BOMB,
    BOMB_KINDS,
    FLUSH_SIZE,
    FULL_HOUSE,
    LARGEST_BOMB,
    PAIR,
    SMALLEST_BOMB,
    STRAIGHT_FLUSH,
    TRIPLE,
    in_joker_bombs,
)

NEVER: Final = 200  # more plays than there are cards
_LONGER: Final = only(1) - only(0)  # moves a rank to the next length


class Shedding(NamedTuple):
    """How a game's cards can be shed. A set of kinds or of sizes has a bit for each."""

    rules: RoundRules  # of no level
    bombs_free: bool  # whether no bomb of any kind counts as a play
    has_formula: bool  # whether there are pairs, triples, full houses and bombs
    of_one_rank: int  # a nibble for each number of cards from 1: the plays that shed them
    carriers: int  # the kinds of one rank with attachments, but for the formula's full house
    sequences: int  # the kinds of several ranks, but for the straight flush
    suits_matter: bool  # whether a straight flush does what no straight does
    odd_sizes: int  # of plays that wilds alone could fill, though there is no pair or triple of that size


def shedding_of(play: PlayRules, bombs_free: bool) -> Shedding:
    kinds = [kind for kind in range(MAX_KINDS) if has_bit(play.in_play & ~BOMB_KINDS, kind)]
    rows = {kind: pattern_of(play.kinds, kind) for kind in kinds}
    bare = [row for row in rows.values() if not has_attachments(row)]
    sets = {row.each for row in bare if row.most == 1}
    plays = [0]
    for cards in range(1, LARGEST_BOMB + 1):
        is_bomb = cards >= SMALLEST_BOMB and has_bit(play.in_play, BOMB)
        plays.append(int(not bombs_free) if is_bomb else 1 + min(plays[-n] for n in sets if n <= cards))
    has_formula = all(has_bit(play.in_play, kind) for kind in (PAIR, TRIPLE, FULL_HOUSE, BOMB))
    carriers = sum(1 << kind for kind, row in rows.items() if row.most == 1 and has_attachments(row))
    has_straight = any(row.each == 1 and length_at(row, FLUSH_SIZE) for row in bare)
    small = {size for row in rows.values() for size in range(2, MAX_DECKS + 1) if length_at(row, size)}
    return Shedding(
        rules=RoundRules(0, 0, play.in_play, play),
        bombs_free=bombs_free,
        has_formula=has_formula,
        of_one_rank=sum(count * only(place) for place, count in enumerate(plays[1:])),
        carriers=carriers & ~(has_formula << FULL_HOUSE),
        sequences=sum(1 << kind for kind, row in rows.items() if row.most > 1),
        suits_matter=has_bit(play.in_play, STRAIGHT_FLUSH) and (bombs_free or not has_straight),
        odd_sizes=sum(1 << size for size in small - sets),
    )


@hot_rule
def lengths_of(counts: int) -> int:
    lengths = counts & JOKER_CARDS
    for rank in range(RANKS):
        lengths += only(count_at(counts, rank))
    return lengths


@hot_rule
def _without_wilds(ranks: int, shedding: Shedding) -> int:
    """Count the plays, given the number of ranks of each length up to 15.

    In the formula each rank is one play, and a triple carries off a pair. A bomb is worth breaking only if
    all of it can join full houses: into pairs for spare triples, or into triples for spare pairs.
    A free bomb never is.
    """
    if not shedding.has_formula:
        plays = 0
        for length in range(1, LARGEST_BOMB + 1):
            plays += count_at(ranks, length) * count_at(shedding.of_one_rank, length - 1)
        return plays
    pairs, triples = count_at(ranks, 2), count_at(ranks, 3)
    if shedding.bombs_free:
        return count_at(ranks, 1) + max(pairs, triples)
    plays = total_count(ranks >> 4) - min(pairs, triples)
    spare, piece = abs(triples - pairs), 2 if triples > pairs else 3
    pieces = 2
    while pieces <= spare and pieces * piece <= LARGEST_BOMB:  # The shortest bombs take fewest.
        broken = min(count_at(ranks, pieces * piece), spare // pieces)
        plays, spare, pieces = plays - broken, spare - broken * pieces, pieces + 1
    return plays


@hot_rule
def _with_wilds(lengths: int, wilds: int, shedding: Shedding) -> int:
    """Try each of up to three wilds on each length of rank, the longer ranks first."""
    best, plain = NEVER, lengths & ~JOKER_CARDS
    jokers = only(count_at(lengths, SMALL_JOKER)) + only(count_at(lengths, BIG_JOKER))
    firsts = at_least(plain, 1) if wilds > 0 else 0
    for _ in range(max(1, bit_count(firsts))):
        first, firsts = firsts & -firsts, firsts & (firsts - 1)
        once = plain + _LONGER * first
        seconds = at_least(once, 1) & ((first << 5) - 1) if wilds > 1 else 0
        for _ in range(max(1, bit_count(seconds))):
            second, seconds = seconds & -seconds, seconds & (seconds - 1)
            twice = once + _LONGER * second
            thirds = at_least(twice, 1) & ((second << 5) - 1) if wilds > 2 else 0
            for _ in range(max(1, bit_count(thirds))):
                best = min(best, _without_wilds(twice + _LONGER * (thirds & -thirds) + jokers, shedding))
                thirds &= thirds - 1
    return best


@hot_rule
def fewest_sets(lengths: int, wilds: int, shedding: Shedding) -> int:
    best, bombs = _with_wilds(lengths, wilds, shedding), in_joker_bombs(lengths, shedding.rules)
    if not bombs:
        return best
    others = _with_wilds(lengths & ~cards_of_ranks(bombs), wilds, shedding)
    return min(best, others if shedding.bombs_free else 1 + others)
