"""Digests of the moves that bots make, which show whether a bot still plays as it did."""

from collections import defaultdict
from collections.abc import Callable
from contextvars import ContextVar
from hashlib import sha256
from typing import Any, TypeVar

from sim.stats.totals import MoveDigests

_T = TypeVar("_T")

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
