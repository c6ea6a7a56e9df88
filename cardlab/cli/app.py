"""The `cardlab` program: its list of commands, and how it starts and reports errors."""

import atexit
import gc
import os
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from cardlab.cli import commands
from cardlab.cli.commands import AlwaysSaving, Changes, Printing, ReplayPrinting, Saving
from cardlab.cli.flags import add_command
from cardlab.runtime import MissingRuntime, explaining_missing_runtime
from experiments.core.commands import COMMANDS, ReproduceArguments
from sim.errors import GameError, InputError, RunError
from sim.execution import interrupts

_GROUPS = {
    "Get the odds": ("odds", "simulate", "reproduce"),
    "Try other rules": ("variants", "compare", "sweep", "design"),
    "Play and study games": ("play", "hand", "replay", "train"),
    "Look after results and speed": ("report", "bench"),
}


class _Commands(TyperGroup):
    """Lists the commands by what users want to do, each with its whole line."""

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        listed = {name for names in _GROUPS.values() for name in names}
        formatter.width = min(100, shutil.get_terminal_size((100, 30)).columns)
        for purpose, names in (*_GROUPS.items(), ("Other", sorted(self.commands.keys() - listed))):
            if names:
                with formatter.section(purpose):
                    formatter.write_dl([(f"{name:9}", self.commands[name].help) for name in names])


app = typer.Typer(
    cls=_Commands,
    epilog='Try: cardlab compare guandan "guandan wilds=false". Each command has its own --help.',
    help="Card-game rules in numbers: Guandan (掼蛋), Gandengyan (干瞪眼) and their kin.",
    add_completion=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _lazily(module: str, name: str) -> Callable[..., None]:
    """The work is imported only once the flags are parsed, so that `--help` is quick."""
    return lambda *records: getattr(import_module(f"cardlab.cli.{module}"), name)(*records)


add_command(app, _lazily("running", "experiment"), ReproduceArguments, Printing, AlwaysSaving)
for _record in COMMANDS:
    add_command(app, _lazily("running", "experiment_of_variants"), _record, Changes, Printing, Saving)
add_command(app, _lazily("showing", "play"), commands.PlayArguments, Changes)
add_command(app, _lazily("showing", "replay"), commands.ReplayArguments, Changes, ReplayPrinting)
add_command(app, _lazily("showing", "variants"), commands.VariantsArguments, Changes, Printing)
add_command(app, _lazily("showing", "report"), commands.ReportArguments)
add_command(app, _lazily("showing", "bench"), commands.BenchArguments, Printing)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"cardlab {version('cardlab')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    pass


program = typer.main.get_command(app)


def _report(error: Exception | str) -> None:
    """Print an error in the language of `--lang`, even if the other flags could not be parsed."""
    if given := re.search(r"--lang[= ](\S+)", " ".join(sys.argv[1:])):
        with suppress(InputError, ImportError, OSError):  # The error may be about these very things.
            from experiments.render.i18n import read_language, use_language
            from experiments.render.messages import error_text

            with use_language(read_language(given[1])):
                error = error_text(error)
    print(f"cardlab: {error}", file=sys.stderr)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    # Exact counting multiplies small matrices, where threads only get in the workers' way.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make many objects and no garbage, and at the end none of them is worth collecting.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    try:
        with explaining_missing_runtime():
            status = program(sys.argv[1:] or ["--help"], prog_name="cardlab", standalone_mode=False)
    except KeyboardInterrupt:
        status = 130
    except (InputError, GameError, RunError, MissingRuntime, OSError) as error:
        _report(error)
        status = 2 if isinstance(error, InputError) else 1
    except typer.TyperException as error:
        _report(error.format_message())
        status = 2
    interrupts.let_exit()
    if interrupts.has_abandoned_call():
        # A call was abandoned in compiled code, under which an orderly exit could crash.
        sys.stdout.flush()
        os._exit(status or 0)
    sys.exit(status or 0)
