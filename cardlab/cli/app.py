"""The `cardlab` program: its list of commands, and how it starts and reports errors."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from cardlab.cli import balance_commands, experiment_commands, other_commands
from cardlab.cli.flags import StrictCommand
from cardlab.runtime import MissingRuntime, explaining_missing_runtime
from sim.errors import GameError, InputError, RunError
from sim.execution import interrupts

app = typer.Typer(
    help="Card-game rules in numbers: Guandan (掼蛋), UNO-Guandan and Gandengyan (干瞪眼).",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    experiment_commands.reproduce,
    experiment_commands.odds,
    experiment_commands.simulate,
    balance_commands.compare,
    balance_commands.sweep,
    balance_commands.design,
    experiment_commands.hand,
    balance_commands.train,
    other_commands.play,
    other_commands.replay,
    other_commands.variants,
    other_commands.report,
    other_commands.bench,
):
    app.command(cls=StrictCommand)(_command)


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
            status = app(sys.argv[1:] or ["--help"], prog_name="cardlab", standalone_mode=False)
    except KeyboardInterrupt:
        status = 130
    except (InputError, GameError, RunError, MissingRuntime, OSError) as error:
        print(f"cardlab: {error}", file=sys.stderr)
        status = 2 if isinstance(error, InputError) else 1
    except typer.TyperException as error:
        print(f"cardlab: {error.format_message()}", file=sys.stderr)
        status = 2
    interrupts.let_exit()
    if interrupts.has_abandoned_call():
        # A call was abandoned in compiled code, under which an orderly exit could crash.
        sys.stdout.flush()
        os._exit(status or 0)
    sys.exit(status or 0)
