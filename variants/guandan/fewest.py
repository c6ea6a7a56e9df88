"""The fewest plays that shed a hand (手数), exactly.

Every set of sequences that the hand can form is tried. A straight flush is just a straight here,
and a wild is needed only where a natural card is missing. What is left is played by rank, for which
there is a formula.
"""

from collections.abc import Sequence
from typing import Annotated, Final

from sim.bits import bit_count, count_at, exactly, lowest_bit, only, total_count
from sim.cards import JOKER_CARDS, JOKER_RANKS, Cards, size_of
from sim.compiled import Kernel, rule
from sim.dealer import Dealer, dealt_cards
from sim.job import Job, RowStart, close_hand, is_running
from sim.metrics import Metric, distribution
from sim.records import Record, columns
from variants.guandan.deals import MOST_OF_A_RANK, DealRules, next_deal
from variants.guandan.plays import LARGEST_BOMB, has_four_jokers, holding_of
from variants.guandan.rules import SEATS
from variants.guandan.runs import runs_in, without_run
from variants.guandan.sitting import build_pack

_MOST_SEQUENCES: Final = 7


class Step(Record):
    counts: int
    wilds: int
    runs: int  # still to try


class Workspace(Record):
    dealer: Dealer
    steps: Annotated[list[Step], _MOST_SEQUENCES + 1]


class Row(Record):
    start: RowStart
    fewest_plays: int


@rule
def _by_rank(lengths: int, joker_singles: int, joker_pairs: int) -> int:
    """The plays for ranks of these lengths, given as a count of ranks for each length.

    Each rank is one play, and a triple carries off a pair. A bomb is worth breaking only if all of
    it can join full houses: into pairs for spare triples, or into triples for spare pairs.
    """
    pairs, triples = count_at(lengths, 2) + joker_pairs, count_at(lengths, 3)
    plays = total_count(lengths) + joker_singles + joker_pairs - min(pairs, triples)
    spare, piece = abs(triples - pairs), 2 if triples > pairs else 3
    pieces = 2
    while pieces <= spare and pieces * piece <= LARGEST_BOMB:  # The shortest bombs take fewest.
        broken = min(count_at(lengths, pieces * piece), spare // pieces)
        plays, spare, pieces = plays - broken, spare - broken * pieces, pieces + 1
    return plays


@rule
def _lengthened(lengths: int, length: int) -> int:
    """One more card for a rank of this length. Length 0 starts a new rank."""
    return lengths + only(length + 1) - (only(length) if length else 0)


@rule
def _without_sequences(counts: int, wilds: int, to_beat: int) -> int:
    """The fewest plays by rank, trying each wild on a rank of each length, if fewer than `to_beat`."""
    plain, lengths, best = counts & ~JOKER_CARDS, 0, to_beat
    for length in range(1, MOST_OF_A_RANK + 1):
        lengths += bit_count(exactly(plain, length)) * only(length)
    singles, pairs = bit_count(exactly(counts, 1) & JOKER_RANKS), bit_count(exactly(counts, 2) & JOKER_RANKS)
    # Four jokers are two pairs, or else one play.
    for as_bomb in range(1 + has_four_jokers(counts)):
        odd, even = (1, 0) if as_bomb else (singles, pairs)
        if wilds == 0:
            best = min(best, _by_rank(lengths, odd, even))
        for first in range(MOST_OF_A_RANK + 1 if wilds else 0):
            if first == 0 or count_at(lengths, first):
                once = _lengthened(lengths, first)
                if wilds == 1:
                    best = min(best, _by_rank(once, odd, even))
                for second in range(first + 2 if wilds == 2 else 0):
                    if second == 0 or count_at(once, second):
                        best = min(best, _by_rank(_lengthened(once, second), odd, even))
    return best


@rule
def fewest_plays(hand: Cards, wild: int, workspace: Workspace) -> int:
    holding, root = holding_of(hand, wild), workspace.steps[0]
    root.counts, root.wilds, root.runs = holding.counts, holding.wilds, runs_in(holding.counts, holding.wilds)
    best, depth = _without_sequences(root.counts, root.wilds, size_of(hand)), 0
    while depth >= 0:
        step = workspace.steps[depth]
        if not step.runs or depth + 1 >= best:
            depth -= 1
            continue
        run, after = step.runs & -step.runs, workspace.steps[depth + 1]
        step.runs ^= run
        after.counts, spent = without_run(step.counts, lowest_bit(run))
        after.wilds = step.wilds - spent
        after.runs = runs_in(after.counts, after.wilds) & -run  # in one order only
        depth += 1
        best = depth + _without_sequences(after.counts, after.wilds, best - depth)
    return best


@Kernel
def measure_fewest(job: Job, workspace: Workspace, rules: DealRules, rows: Sequence[Row]) -> int:
    build_pack(workspace.dealer, rules.functions)
    filled = 0
    while filled + SEATS <= len(rows) and is_running(job):
        wild = next_deal(workspace.dealer, job, rules.plain).wild
        for seat in range(SEATS):
            row = rows[filled + seat]
            row.fewest_plays = fewest_plays(dealt_cards(workspace.dealer, seat), wild, workspace)
            close_hand(job, row.start, seat == SEATS - 1)
        filled += SEATS
    return filled


def fewest_metric() -> Metric:
    c = columns(Row)
    title = "Fewest plays that shed a dealt hand"
    return distribution("fewest_plays", title, "Plays", c.fewest_plays, c.start.one, 20)
