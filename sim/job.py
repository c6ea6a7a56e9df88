"""The names that a new game's kernel imports to follow its job. See `docs/new-game.md`."""

from sim.engine.job import Job, is_running

__all__ = ["Job", "is_running"]
