"""Digests of the moves that bots make, which show whether a bot still plays as it did."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from contextvars import ContextVar
from hashlib import sha256
from typing import Any, TypeVar

_T = TypeVar("_T")

MoveDigests = Mapping[int, str]  # by the number of the game or match

# A change that alters one game in a hundred shows in so many games 95 times in a hundred.
_FEWEST_SAMPLED = 300
_HASHES: ContextVar[defaultdict[int, Any]] = ContextVar("hashes")


def with_move_digests(call: Callable[[], _T]) -> tuple[_T, MoveDigests]:
    """Make the call, and return with its result a digest of each game in which it had a bot play."""
    hashes: defaultdict[int, Any] = defaultdict(sha256)
    token = _HASHES.set(hashes)
    try:
        return call(), {game: hashed.hexdigest()[:16] for game, hashed in hashes.items()}
    finally:
        _HASHES.reset(token)


def record_moves(game: int, moves: bytes) -> None:
    """Add to the digest of a game, if digests are being taken."""
    if (hashes := _HASHES.get(None)) is not None:
        hashes[game].update(moves)


def even_sample(digests: MoveDigests, games: int) -> MoveDigests:
    """Keep evenly spaced games. The spacing only ever doubles, so no dropped game is wanted later."""
    spacing = 1
    while games >= 2 * spacing * _FEWEST_SAMPLED:
        spacing *= 2
    return {game: digest for game, digest in digests.items() if game % spacing == 0}
