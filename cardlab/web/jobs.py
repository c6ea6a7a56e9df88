"""Long work, done in a thread while the page shows its progress. One job runs at a time."""

import secrets
from collections.abc import Callable
from contextvars import copy_context
from threading import Lock, Thread
from typing import Any

from experiments.render.i18n import tr
from experiments.render.messages import error_text
from sim.errors import GameError, InputError, RunError
from sim.execution.runner import Progress

_MOST_KEPT = 8


class _Cancelled(Exception):
    pass


class BackgroundJob(Progress):
    """Its `state` goes from running to done, stopped or failed."""

    def __init__(self) -> None:
        self.state, self.stage, self.share, self.error = "running", "starting", 0.0, ""
        self.result: Any = None

    def advance(self, label: str, share: float) -> None:
        """Note a further share of the work. If the job has been stopped, this ends it."""
        if self.state == "stopped":
            raise _Cancelled
        self.stage, self.share = label, min(1.0, self.share + share)

    def compiling(self) -> None:
        self.advance("compiling", 0)

    def begin_again(self) -> None:
        self.share = 0.0

    def stop(self) -> None:
        if self.state == "running":
            self.state = "stopped"


class BackgroundJobs:
    def __init__(self) -> None:
        self._jobs: dict[str, BackgroundJob] = {}
        self._listing, self._working = Lock(), Lock()

    def start(self, work: Callable[[BackgroundJob], object]) -> str:
        """Stop any other job, start this one in the current language, and return its id."""
        name, job = secrets.token_urlsafe(9), BackgroundJob()
        with self._listing:
            for other in self._jobs.values():
                other.stop()
            self._jobs = dict([*self._jobs.items(), (name, job)][-_MOST_KEPT:])
        Thread(target=copy_context().run, args=(self._run, job, work), daemon=True).start()
        return name

    def __getitem__(self, name: str) -> BackgroundJob:
        if (job := self._jobs.get(name)) is None:
            raise InputError(tr("That result is no longer kept."))
        return job

    def _run(self, job: BackgroundJob, work: Callable[[BackgroundJob], object]) -> None:
        try:
            with self._working:
                job.advance("starting", 0)
                job.result = work(job)
                job.advance("done", 1)
            job.state = "done"
        except _Cancelled:
            pass
        except Exception as error:
            job.error, job.state = error_text(error), "failed"
            if not isinstance(error, InputError | GameError | RunError):
                raise
