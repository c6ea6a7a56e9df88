"""The arguments that only the command line has. `experiments.core.commands` has those of the experiments."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from experiments import defaults
from experiments.core.arguments import Count, Flag
from experiments.core.commands import MANY, Jobs, Lineup, Players

_GAME = "A preset or a TOML file, or a saved game: a transcript or a written record."
Format = StrEnum("Format", ["table", "full", "csv", "json", "markdown"])
ReplayFormat = StrEnum("ReplayFormat", ["table", "full", "json", "jsonl"])
Language = Annotated[str, Flag("en|zh", "The language of tables, plots and the report.")]


@dataclass(frozen=True)
class Changes:
    changes: Annotated[list[str] | None, Flag("OPTION=VALUE", "Change an option.", MANY, "set")] = None


@dataclass(frozen=True)
class Printing:
    style: Annotated[
        str | None,
        Flag("", "How to print it. table, the default, is one screen, and full is all.", Format, "format"),
    ] = None
    write: Annotated[
        Path | None,
        Flag("FILE", "Print it to this file, by default in the format that its name suggests.", Path),
    ] = None
    lang: Language = "en"


@dataclass(frozen=True)
class Saving:
    out: Annotated[Path | None, Flag("DIR", "Save a report, tables, plots and a checkpoint here.", Path)] = (
        None
    )
    restart: Annotated[bool, Flag("", "Discard the checkpoint in the output folder.", bool)] = False


@dataclass(frozen=True)
class AlwaysSaving(Saving):
    out: Annotated[Path, Flag("DIR", "Where to save the report, tables and plots.", Path)] = Path("results")


@dataclass(frozen=True)
class ReplayPrinting(Printing):
    style: Annotated[
        str | None,
        Flag("", "table is one screen, full is every move, and json is JSON Lines.", ReplayFormat, "format"),
    ] = None


@dataclass(frozen=True)
class PlayArguments:
    """Play, watch and review games in the browser, and try other rules."""

    variant: Annotated[str | None, Flag("[VARIANT|TRANSCRIPT]", _GAME, is_positional=True)] = None
    players: Annotated[
        list[str] | None,
        Flag(
            "A[,B]",
            f"Who takes the other seats: a built-in player, by default {defaults.PLAYER}, or a trained file. "
            "Of two, the first plays any partners of yours.",
            MANY,
        ),
    ] = None
    port: Annotated[
        str | None, Flag("N", f"0 takes any. By default {defaults.PORT}, or any if that is taken.")
    ] = None
    no_browser: Annotated[bool, Flag("", "Only print the page's address.", bool)] = False
    lang: Annotated[str | None, Flag("en|zh", "The page's language, by default the browser's.")] = None


@dataclass(frozen=True)
class ReplayArguments:
    """Show one game of a run, or a saved game, move by move."""

    variant: Annotated[str, Flag("VARIANT|TRANSCRIPT", _GAME, is_positional=True)]
    game: Annotated[str | None, Flag("I", "The game's number in its run, from 0.")] = None
    match: Annotated[str | None, Flag("I", "A match's number instead.")] = None
    players: Players = None
    lineup: Lineup = None
    seed: Annotated[Count, Flag("N", "The seed of its run.")] = defaults.SEED


@dataclass(frozen=True)
class VariantsArguments:
    """List the presets, or explain one's options, metrics and columns."""

    variant: Annotated[str | None, Flag("[VARIANT]", "A preset or file to explain.", is_positional=True)] = (
        None
    )
    toml: Annotated[bool, Flag("", "Print a commented variant file to start from.", bool)] = False
    columns: Annotated[bool, Flag("", "List the columns that events may name.", bool)] = False


@dataclass(frozen=True)
class ReportArguments:
    """Redraw a saved result's report, tables and plots, without simulating."""

    folder: Annotated[
        Path, Flag("DIR", "A folder written by --out, or one JSON file of it.", Path, is_positional=True)
    ]
    out: Annotated[Path | None, Flag("DIR", "Write there, and leave the folder as it is.", Path)] = None
    jobs: Jobs = None
    lang: Language = "en"


@dataclass(frozen=True)
class BenchArguments:
    """Measure speed, and with --format full also waits and scaling."""
