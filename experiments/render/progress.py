"""A progress bar on standard error."""

from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from experiments.core.marks import N_
from experiments.render.i18n import tr, variant_text
from sim.execution import runner

_COMPILING = N_("Compiling the rules, which can take a minute. Later runs skip this.")
_COMPILING_FOR_GPU = N_("Compiling the rules for the GPU, which can take two minutes in every run.")


class ProgressBar(runner.Progress):
    """Shows a run's progress. When standard error is no terminal, it writes only notices."""

    def __init__(self, *, on_gpu: bool = False) -> None:
        console = Console(stderr=True)
        stage = TextColumn("{task.description}", markup=False)
        columns = BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), stage
        self._bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
        self._task = self._bar.add_task("starting", total=1)
        self._warning = _COMPILING_FOR_GPU if on_gpu else _COMPILING

    def __enter__(self) -> Self:
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def compiling(self) -> None:
        if self._warning:
            self._say(tr(self._warning))
        self._warning = ""
        self.advance("compiling", 0)

    def resuming(self, share: float) -> None:
        self._say(tr("Going on from a checkpoint, with {share:.0%} of the work done.", share=share))

    def found_changes(self) -> None:
        self._say(
            tr("Some work in the checkpoint is now played or measured differently, so it starts afresh.")
        )

    def found_no_moves(self) -> None:
        self._say(tr("The checkpoint has no record of the bot's moves, so its games start afresh."))

    def rewriting(self, units: int) -> None:
        self._say(tr("Some saved games are damaged or missing. Playing {count:,} again.", count=units))

    def training(self, variant: str, games: int) -> None:
        self._say(tr("Training for {variant}: {games:,} games.", variant=variant_text(variant), games=games))
        self.begin_again()

    def trying(self, variant: str) -> None:
        wording = N_("Checking that the learned player has mastered {variant}. Later runs skip this.")
        self._say(tr(wording, variant=variant_text(variant)))
        self.begin_again()

    def begin_again(self) -> None:
        self._bar.reset(self._task)

    def _say(self, notice: str) -> None:
        self._bar.console.print(notice, soft_wrap=True, markup=False, highlight=False, emoji=False)

    def advance(self, label: str, share: float) -> None:
        self._bar.update(self._task, advance=share, description=label)
