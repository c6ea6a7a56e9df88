"""The fewest plays that shed a hand (手数), exactly.

Every set of sequences that the hand can form is tried. A straight flush is just a straight here,
and a wild is needed only where a natural card is missing. What is left is played by rank, for which
there is a formula.

Players count with bombs free, since a bomb takes the lead back. For that count every set of straight
flushes is taken out first, and then the rest is searched in the same way. So it is, too, in a game that
has straight flushes but no straights.
"""

from collections.abc import Sequence
from typing import Annotated, Final

from sim.bits import bit_count, count_at, exactly, has_bit, lowest_bit, only, total_count
from sim.cards import (
    JOKER_CARDS,
    JOKER_RANKS,
    Cards,
    Pile,
    cards_in,
    counts_of,
    distinct,
    minus,
    put,
    size_of,
    within,
)
from sim.cards.dealer import Dealer, dealt_cards
from sim.compiled import Kernel, rule
from sim.compiled.records import Record, column_numbers
from sim.job import Job, close_hand, is_running
from sim.stats.metrics import Metric, RowHeader, distribution
from variants.guandan.deals.sampled import MOST_OF_A_RANK, DealRules, next_deal
from variants.guandan.deals.sequences import flush_cards, runs_allowed, runs_in, without_run
from variants.guandan.deals.sets import SET_KINDS, KnownCounts, fewest_sets
from variants.guandan.deals.usual import SEATS, STRAIGHT, has_four_jokers
from variants.guandan.rules.params import RoundRules, allows
from variants.guandan.rules.plays import JOKER_BOMB, LARGEST_BOMB, STRAIGHT_FLUSH, flush_tops, holding_of
from variants.guandan.rules.round import build_pack

_MOST_SEQUENCES: Final = 108 // 5  # A hand can grow by drawing cards.


class Step(Record):
    counts: int
    wilds: int
    runs: int  # still to try


class FlushStep(Record):
    naturals: Pile
    wilds: int
    flushes: int  # still to try, by their top cards


class FewestWorkspace(Record):
    dealer: Dealer
    steps: Annotated[list[Step], _MOST_SEQUENCES + 1]
    flush_steps: Annotated[list[FlushStep], _MOST_SEQUENCES + 1]
    barred: int  # kinds, a bit each
    known: KnownCounts


class FewestRow(Record):
    header: RowHeader
    fewest_plays: int


@rule
def _by_rank(
    lengths: int, joker_singles: int, joker_pairs: int, bombs_free: bool, workspace: FewestWorkspace
) -> int:
    """Count the plays for ranks of these lengths, which are given as a number of ranks for each length.

    Each rank is one play, and a triple carries off a pair. A bomb is worth breaking only if all of
    it can join full houses: into pairs for spare triples, or into triples for spare pairs.
    A free bomb never is.
    """
    if workspace.barred & SET_KINDS:
        with_jokers = lengths + joker_pairs * only(2)
        return joker_singles + fewest_sets(with_jokers, workspace.barred, bombs_free, workspace.known)
    pairs, triples = count_at(lengths, 2) + joker_pairs, count_at(lengths, 3)
    if bombs_free:
        return count_at(lengths, 1) + joker_singles + max(pairs, triples)
    plays = total_count(lengths) + joker_singles + joker_pairs - min(pairs, triples)
    spare, piece = abs(triples - pairs), 2 if triples > pairs else 3
    pieces = 2
    while pieces <= spare and pieces * piece <= LARGEST_BOMB:  # The shortest bombs take fewest.
        broken = min(count_at(lengths, pieces * piece), spare // pieces)
        plays, spare, pieces = plays - broken, spare - broken * pieces, pieces + 1
    return plays


@rule
def _lengthened(lengths: int, length: int) -> int:
    """Add a card to one rank of this length. Length 0 starts a new rank."""
    return lengths + only(length + 1) - (only(length) if length else 0)


@rule
def _without_sequences(
    counts: int, wilds: int, to_beat: int, bombs_free: bool, workspace: FewestWorkspace
) -> int:
    """Count the fewest plays by rank, if fewer than `to_beat`, trying each wild on each length of rank."""
    plain, lengths, best = counts & ~JOKER_CARDS, 0, to_beat
    for length in range(1, MOST_OF_A_RANK + 1):
        lengths += bit_count(exactly(plain, length)) * only(length)
    singles, pairs = bit_count(exactly(counts, 1) & JOKER_RANKS), bit_count(exactly(counts, 2) & JOKER_RANKS)
    # Four jokers are two pairs, or else a bomb.
    for as_bomb in range(1 + (has_four_jokers(counts) and not has_bit(workspace.barred, JOKER_BOMB))):
        odd, even = (0 if bombs_free else 1, 0) if as_bomb else (singles, pairs)
        if wilds == 0:
            best = min(best, _by_rank(lengths, odd, even, bombs_free, workspace))
        for first in range(MOST_OF_A_RANK + 1 if wilds else 0):
            if first == 0 or count_at(lengths, first):
                once = _lengthened(lengths, first)
                if wilds == 1:
                    best = min(best, _by_rank(once, odd, even, bombs_free, workspace))
                for second in range(first + 2 if wilds == 2 else 0):
                    if second == 0 or count_at(once, second):
                        best = min(
                            best, _by_rank(_lengthened(once, second), odd, even, bombs_free, workspace)
                        )
    return best


@rule
def _with_sequences(
    counts: int, wilds: int, to_beat: int, bombs_free: bool, workspace: FewestWorkspace
) -> int:
    """Count the fewest plays whatever the suits, if they are fewer than `to_beat`."""
    root, allowed = workspace.steps[0], runs_allowed(workspace.barred)
    root.counts, root.wilds, root.runs = counts, wilds, runs_in(counts, wilds) & allowed
    best, depth = _without_sequences(counts, wilds, to_beat, bombs_free, workspace), 0
    while depth >= 0:
        step = workspace.steps[depth]
        if not step.runs or depth + 1 >= best:
            depth -= 1
            continue
        run, after = step.runs & -step.runs, workspace.steps[depth + 1]
        step.runs ^= run
        after.counts, spent = without_run(step.counts, lowest_bit(run))
        after.wilds = step.wilds - spent
        after.runs = runs_in(after.counts, after.wilds) & allowed & -run  # in one order only
        depth += 1
        best = depth + _without_sequences(after.counts, after.wilds, best - depth, bombs_free, workspace)
    return best


@rule
def count_plays(hand: Cards, rules: RoundRules, bombs_free: bool, workspace: FewestWorkspace) -> int:
    """Count the fewest plays. With `bombs_free`, no bomb of any kind counts as one."""
    holding, root = holding_of(hand, rules.wild), workspace.flush_steps[0]
    workspace.barred = ~rules.allowed
    put(root.naturals, within(hand, ~rules.wild))
    suits_matter = allows(rules, STRAIGHT_FLUSH) and (bombs_free or not allows(rules, STRAIGHT))
    root.wilds, root.flushes = holding.wilds, flush_tops(holding.suited, holding.wilds) if suits_matter else 0
    best, depth = _with_sequences(holding.counts, holding.wilds, size_of(hand), bombs_free, workspace), 0
    while depth >= 0:
        step = workspace.flush_steps[depth]
        if not step.flushes:
            depth -= 1
            continue
        flush, after = step.flushes & -step.flushes, workspace.flush_steps[depth + 1]
        step.flushes ^= flush
        taken = distinct(step.naturals) & flush_cards(lowest_bit(flush))
        left = minus(cards_in(step.naturals), Cards(taken, 0))
        put(after.naturals, left)
        after.wilds = step.wilds - bit_count(flush_cards(lowest_bit(flush)) & ~taken)
        after.flushes = flush_tops(distinct(left), after.wilds) & -flush  # in one order only
        depth += 1
        counted = 0 if bombs_free else depth
        best = counted + _with_sequences(counts_of(left), after.wilds, best - counted, bombs_free, workspace)
    return best


@rule
def _measure(
    job: Job, workspace: FewestWorkspace, deal: DealRules, rows: Sequence[FewestRow], bombs_free: bool
) -> int:
    build_pack(workspace.dealer, 2, deal.functions)
    filled = 0
    while filled + SEATS <= len(rows) and is_running(job):
        rules = next_deal(workspace.dealer, job, deal.plain)
        for seat in range(SEATS):
            row = rows[filled + seat]
            row.fewest_plays = count_plays(dealt_cards(workspace.dealer, seat), rules, bombs_free, workspace)
            close_hand(job, row.header, seat == SEATS - 1)
        filled += SEATS
    return filled


@Kernel
def measure_fewest(job: Job, workspace: FewestWorkspace, deal: DealRules, rows: Sequence[FewestRow]) -> int:
    return _measure(job, workspace, deal, rows, False)


@Kernel
def measure_bombs_free(
    job: Job, workspace: FewestWorkspace, deal: DealRules, rows: Sequence[FewestRow]
) -> int:
    return _measure(job, workspace, deal, rows, True)


def _metric(name: str, title: str) -> Metric:
    c = column_numbers(FewestRow)
    return distribution(name, title, "Plays", c.fewest_plays, c.header.one, 20)


def fewest_metric() -> Metric:
    return _metric("fewest_plays", "Fewest plays that shed a dealt hand")


def bombs_free_metric() -> Metric:
    return _metric("fewest_plays_bombs_free", "Fewest plays that shed a dealt hand, not counting bombs")
