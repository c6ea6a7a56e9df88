"""Tables about cardlab itself: its presets, and their options, metrics and columns."""

from contextlib import suppress
from functools import partial
from typing import Any

from experiments import defaults
from experiments.core.experiment import describe_variant
from experiments.core.marks import N_
from experiments.render.document import Cell, Document, Table, plain_columns
from experiments.render.i18n import Verbatim, term, tr, translate, variant_text
from experiments.render.titles import CardTitles
from experiments.simulation.build import deal_experiment, play_experiment
from experiments.simulation.events import columns_of
from experiments.simulation.experiment import MetricExperiment
from sim.analysis.schema import Column
from sim.analysis.tables import PREFIXES
from sim.errors import InputError
from variants import Variant
from variants.options import Options, change_text, option_text
from variants.registry import presets


def of_presets() -> Document:
    lines = [[Verbatim(name), description] for name, (description, _) in presets().items()]
    hint = N_("`cardlab variants NAME` explains a preset's options and metrics.")
    return Document(
        tr("Variants"), [], [Table(N_("Presets"), plain_columns(N_("Preset"), N_("Game")), lines, [hint])]
    )


def experiments_by_command(variant: Variant[Any]) -> dict[str, MetricExperiment]:
    """Return one experiment of each kind that the game allows, by the command that runs it."""
    preset, one, two = variant.for_matches(), defaults.PLAYER, [defaults.PLAYER] * 2
    kinds = {
        "odds": partial(deal_experiment, variant, 1),
        "simulate": partial(play_experiment, variant, 1, None, one),
        "simulate --matches": partial(play_experiment, preset, None, 1, one),
        "simulate --players A,B": partial(play_experiment, variant, 1, None, two),
        "simulate --matches --players A,B": partial(play_experiment, preset, None, 1, two),
    }
    experiments = {}
    for command, make in kinds.items():
        with suppress(InputError):
            experiments[command] = make()
    return experiments


def _subject(column: Column) -> str:
    if column.of_match and column.known_in == "matches":
        return N_("a seat's match") if column.by_seat else N_("the match")
    return {"round": N_("the game"), "seat": N_("a seat"), "turn": N_("a turn")}[column.per]


def of_columns(variant: Variant[Any]) -> Document:
    lines: dict[str, list[Cell]] = {}
    prefixes: list[list[Cell]] = []
    for command, experiment in experiments_by_command(variant).items():
        columns = columns_of(variant, experiment.simulations[0], per_turn=command != "odds")
        prefixes = [
            [Verbatim(p), meaning] for p, meaning in PREFIXES.items() if p + "jokers" in columns.named
        ]
        for name, column in columns.plain.items():
            values = (
                N_("true or false")
                if column.is_flag
                else N_("a name")
                if name == "player"
                else N_("a number")
            )
            labels = Verbatim(" ".join(f"'{label}'" for label in column.labels if name != "player"))
            title, _, key = column.meaning.partition(": ")
            meaning = tr("{subject}: {text}", subject=translate(title), text=term(key)) if key else title
            lines.setdefault(
                name,
                [
                    Verbatim(name),
                    Verbatim("simulate --per turn" if column.per == "turn" else command),
                    _subject(column),
                    labels or values,
                    meaning,
                ],
            )
    hint = N_("`simulate` has the columns of `odds` too. Hands are as dealt, before any tribute or draw.")
    return Document(
        variant_text(variant.name),
        [],
        [
            Table(
                N_("Columns"),
                plain_columns(N_("Column"), N_("Command"), N_("Of"), N_("Values"), N_("Meaning")),
                list(lines.values()),
                [hint],
            ),
            Table(N_("Prefixes for a seat's columns"), plain_columns(N_("Prefix"), N_("Meaning")), prefixes),
        ],
    )


def _allowed_and_meaning(options: Options, name: str) -> list[Cell]:
    return [Verbatim(options.values(name).allowed(tr)), options.values(name).meaning]


def _of_cards(options: Options) -> list[Table]:
    """Return a table of the rows of function cards and one of their keys, if the game has such rows."""
    rows = options.tables()
    if not rows:
        return []
    blank = type(next(iter(rows.values())))()
    usual = blank.settings()
    cards: list[list[Cell]] = []
    for heading, row in rows.items():
        shown = {k: v for k, v in row.settings().items() if v != usual[k] or k in ("copies", "timing")}
        text = " ".join(change_text(key, option_text(value)) for key, value in shown.items())
        cards.append([Verbatim(heading), Verbatim(text)])
    keys = [
        [Verbatim(key), Verbatim(option_text(value)), *_allowed_and_meaning(blank, key)]
        for key, value in usual.items()
    ]
    hint = N_("Each key is an option too, as in --set cards.ban.binds=opponents. A new name adds a card.")
    return [
        Table(N_("Rows of function cards"), plain_columns(N_("Row"), N_("Keys")), cards, [hint]),
        Table(
            N_("Keys of a card"), plain_columns(N_("Key"), N_("Default"), N_("Allowed"), N_("Meaning")), keys
        ),
    ]


def of_variant(variant: Variant[Any]) -> Document:
    options = variant.options
    settings = [
        [Verbatim(name), Verbatim(option_text(value)), *_allowed_and_meaning(options, name)]
        for name, value in options.settings().items()
        if "." not in name
    ]
    metrics: dict[str, list[Cell]] = {}
    titles = CardTitles(describe_variant(variant))
    for command, experiment in experiments_by_command(variant).items():
        usual = experiment.only(None).metrics
        for name, metric in experiment.metrics.items():
            metrics.setdefault(
                name,
                [
                    Verbatim(name),
                    Verbatim(command if name in usual else f"{command} --metric"),
                    titles.of_measure(metric.title),
                ],
            )
    hint = N_(
        "Change one with --set OPTION=VALUE, or in a file from --toml. --columns lists what events name."
    )
    return Document(
        variant_text(variant.name),
        [],
        [
            Table(
                N_("Options"),
                plain_columns(N_("Option"), N_("Value"), N_("Allowed"), N_("Meaning")),
                settings,
                [hint],
            ),
            *_of_cards(options),
            Table(
                N_("Metrics"),
                plain_columns(N_("Metric"), N_("Command"), N_("Meaning")),
                list(metrics.values()),
            ),
        ],
    )
