"""Tables about cardlab itself: its presets, and their options, metrics, measures and columns."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import groupby
from typing import Any

from experiments.comparison import card_value
from experiments.comparison.scorecard import scorecard_for
from experiments.core.experiment import describe_variant
from experiments.core.marks import N_
from experiments.render.document import Cell, Document, ReportTable
from experiments.render.i18n import Verbatim, titled, tr, variant_text
from experiments.render.titles import Titles
from experiments.simulation.build import deal_experiment, play_experiment
from experiments.simulation.events import columns_of
from experiments.simulation.experiment import MetricExperiment
from sim.analysis.schema import Column
from sim.analysis.tables import PREFIXES
from sim.errors import InputError
from variants import Variant
from variants.options import Options, change_text, option_text
from variants.registry import presets

_ALWAYS_SHOWN = ("each", "copies", "timing")
_TABLES = {
    "kinds": (
        N_("Rows of kinds of play"),
        N_("Keys of a kind of play"),
        N_("Each key is an option too, as in --set kinds.straight.ranks=5,12. A new name adds a kind."),
    ),
    "cards": (
        N_("Rows of function cards"),
        N_("Keys of a card"),
        N_("Each key is an option too, as in --set cards.ban.binds=opponents. A new name adds a card."),
    ),
}


def of_presets() -> Document:
    lines = [[Verbatim(name), description] for name, (description, _) in presets().items()]
    hint = N_("`cardlab variants NAME` explains a preset's options and metrics.")
    return Document("Variants", tables=[ReportTable("Presets", ["Preset", "Game"], lines, hint)])


def experiments_by_command(variant: Variant[Any]) -> dict[str, MetricExperiment]:
    """Return one experiment of each kind that the game allows, by the command that runs it."""
    preset, one, two = variant.for_matches(), variant.default_player, [variant.default_player] * 2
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


def _values(name: str, column: Column) -> str:
    if name == "player":
        return N_("a name")
    labels = Verbatim(" ".join(f"'{label}'" for label in column.labels))
    return labels or N_("true or false" if column.is_flag else "a number")


def of_columns(variant: Variant[Any]) -> Document:
    lines: dict[str, list[Cell]] = {}
    titles = Titles(describe_variant(variant))
    for command, experiment in experiments_by_command(variant).items():
        columns = columns_of(variant, experiment.simulations[0], per_turn=command != "odds")
        for name, column in columns.plain.items():
            where = Verbatim("simulate --per turn" if column.per == "turn" else command)
            meaning = titles.of_column(column.meaning)
            lines.setdefault(name, [Verbatim(name), where, _subject(column), _values(name, column), meaning])
    prefixes = [[Verbatim(p), meaning] for p, meaning in PREFIXES.items() if p + "jokers" in columns.named]
    hint = N_("`simulate` has the columns of `odds` too. Hands are as dealt, before any tribute or draw.")
    tables = [
        ReportTable("Columns", ["Column", "Command", "Of", "Values", "Meaning"], lines.values(), hint),
        ReportTable("Prefixes for a seat's columns", ["Prefix", "Meaning"], prefixes),
    ]
    return Document(variant_text(variant.name), tables=tables)


def _settings(options: Options, shown: Options, prefix: str = "") -> Iterator[list[Cell]]:
    """Yield the name, value, allowed values and meaning of each of the options, or of each key of a row."""
    for name, value in shown.settings().items():
        if "." not in name:
            values = options.values(prefix + name)
            yield [Verbatim(name), Verbatim(option_text(value)), Verbatim(values.allowed(tr)), values.meaning]


def _of_rows(options: Options) -> Iterator[ReportTable]:
    """Yield a table of the rows and one of their keys, for kinds of play and for any function cards."""
    for table, rows in options.rows_by_table().items():
        blank, lines = type(next(iter(rows.values())))(), []
        usual, (title, keys_title, hint) = blank.settings(), _TABLES[table]
        for name, row in rows.items():
            shown = {k: v for k, v in row.settings().items() if v != usual[k] or k in _ALWAYS_SHOWN}
            text = " ".join(change_text(key, option_text(value)) for key, value in shown.items())
            lines.append([Verbatim(f"{table}.{name}"), Verbatim(text)])
        yield ReportTable(title, ["Row", "Keys"], lines, hint)
        keys = _settings(options, blank, f"{table}.new.")
        yield ReportTable(keys_title, ["Key", "Default", "Allowed", "Meaning"], keys)


def _of_measures(variant: Variant[Any]) -> ReportTable:
    schema = variant.schema()
    meanings = {each.name: each.meaning for each in scorecard_for([variant]) if each.applies_to(schema)}
    for name, (_, meaning) in card_value.METRICS.items():
        if schema.valued and (name == "card_worth" or card_value.YARDSTICK in schema.valued):
            meanings[name] = meaning
    lines: list[list[Cell]] = [[Verbatim(name), meaning] for name, meaning in meanings.items()]
    return ReportTable("Measures of compare, sweep and design", ["Measure", "Meaning"], lines)


def of_variant(variant: Variant[Any]) -> Document:
    metrics: dict[str, list[Cell]] = {}
    options, titles = variant.options, Titles(describe_variant(variant))
    for command, experiment in experiments_by_command(variant).items():
        usual = experiment.only(None).metrics
        for name, metric in experiment.metrics.items():
            where = Verbatim(command if name in usual else f"{command} --metric")
            metrics.setdefault(name, [Verbatim(name), where, titles.of_measure(metric.title)])
    hint = N_(
        "Change one with --set OPTION=VALUE, or in a file from --toml. --columns lists what events name."
    )
    tables = [
        ReportTable("Options", ["Option", "Value", "Allowed", "Meaning"], _settings(options, options), hint),
        *_of_rows(options),
        ReportTable("Metrics", ["Metric", "Command", "Meaning"], metrics.values()),
        _of_measures(variant),
    ]
    return Document(variant_text(variant.name), tables=tables)


def _column_names(whole: Document) -> Iterator[tuple[str, str]]:
    """A family of columns, such as one for each kind of play, stands once."""
    columns, *prefixes = whole.tables
    for (command, _), lines in groupby(columns.texts(), lambda x: (x[1], re.split("[:：]", x[-1])[0])):
        first, *others = (line[0] for line in lines)
        stems = (first[: end + 1] for end in reversed(range(len(first))) if first[end] == "_")
        stem = next((each for each in stems if others[1:] and all(x.startswith(each) for x in others)), "")
        yield from ((command, name) for name in ([f"{stem}*"] if stem else [first, *others]))
    yield from ((table.title, line[0]) for table in prefixes for line in table.texts())


def _option_names(whole: Document, variant: Variant[Any]) -> Iterator[tuple[str, str]]:
    options, *_, metrics, measures = whole.tables
    yield from ((options.title, change_text(name, value)) for name, value, *_ in options.texts())
    for table, rows in variant.options.rows_by_table().items():
        yield from ((tr(_TABLES[table][0]), row) for row in rows)
    for name, command, _ in (line for line in metrics.texts() if "--players" not in line[1]):
        yield tr("Metrics of {command}", command=command.split()[0]), name
    yield from ((measures.title, name) for name, _ in measures.texts())


def in_brief(variant: Variant[Any], of_its_columns: bool) -> Document:
    """Give just the names that the whole tables explain."""
    whole, groups = (of_columns if of_its_columns else of_variant)(variant), dict[str, list[str]]()
    for group, name in _column_names(whole) if of_its_columns else _option_names(whole, variant):
        groups.setdefault(group, []).append(name)
    steps = {tr("For what each name means, add"): "--format full"}
    if not of_its_columns:
        steps[tr("To change an option in any command, add")] = "--set OPTION=VALUE"
        steps[tr("To start a variant file, add")] = "--toml --write ours.toml"
    about = presets().get(variant.preset)
    summary = [titled(group, " ".join(names)) for group, names in groups.items()]
    return Document(
        titled(whole.title, tr(about[0])) if about else whole.title, summary=summary, next_steps=steps
    )
