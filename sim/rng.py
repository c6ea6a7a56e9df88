"""Counter-based randomness: every draw is a function of the seed, the game and its position.

A stream is a key. Its draw number i is SplitMix64's output function (Steele, Lea and Flood, 2014)
of key + i times an odd constant, so no state passes from one game to another.
"""

from typing import Final

import numpy as np

from sim.compiled import rule
from sim.compiled.records import Record

# What a stream is for: the shuffle, the draws before play (a random level, the first leader), and the
# players' choices. Seat s makes its choices on stream CHOICES + s.
DEAL, SETUP, CHOICES = range(3)

_GAMMA: Final = np.uint64(0x9E3779B97F4A7C15)
_FIRST: Final = np.uint64(0xBF58476D1CE4E5B9)
_SECOND: Final = np.uint64(0x94D049BB133111EB)


class Stream(Record):
    key: int
    drawn: int


@rule
def word_at(key: int, position: int) -> int:
    word = np.uint64(np.int64(key)) + np.uint64(position + 1) * _GAMMA
    word = (word ^ (word >> np.uint64(30))) * _FIRST
    word = (word ^ (word >> np.uint64(27))) * _SECOND
    return int(np.int64(word ^ (word >> np.uint64(31))))


@rule
def round_key(seed: int, game: int, round_number: int) -> int:
    return word_at(word_at(word_at(seed, 0), game), round_number)


@rule
def stream_key(seed: int, game: int, round_number: int, purpose: int) -> int:
    return word_at(round_key(seed, game, round_number), purpose)


@rule
def below_at(key: int, position: int, n: int) -> int:
    """Return a stream's draw at a position, as a number below n, which is at most 2**15.

    It scales 48 bits, so no chance is off by more than 2**-48.
    """
    return (((word_at(key, position) >> 16) & ((1 << 48) - 1)) * n) >> 48


@rule
def start_stream(stream: Stream, key: int) -> None:
    stream.key, stream.drawn = key, 0


@rule
def below(stream: Stream, n: int) -> int:
    """Draw the stream's next number below n."""
    stream.drawn += 1
    return below_at(stream.key, stream.drawn - 1, n)
