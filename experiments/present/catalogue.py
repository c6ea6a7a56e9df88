"""Tables about cardlab itself: its presets, their options and metrics, and its speed."""

from collections.abc import Sequence
from typing import Any

from experiments import defaults
from experiments.benchmark import REPEATS, Speed
from experiments.present.language import Verbatim, tr, variant_text
from experiments.present.sheets import Cell, Document, Sheet, plain_columns
from experiments.questions import deal_study, play_study
from variants import Variant
from variants.options import option_text
from variants.registry import presets


def of_presets() -> Document:
    lines = [[Verbatim(name), description] for name, (description, _) in presets().items()]
    hint = "`cardlab variants NAME` explains a preset's options and metrics."
    return Document(tr("Variants"), [], [Sheet("Presets", plain_columns("Preset", "Game"), lines, [hint])])


def of_variant(variant: Variant[Any]) -> Document:
    options = variant.options
    settings = [
        [
            *map(Verbatim, (name, option_text(getattr(options, name)), options.allowed(name))),
            field.description,
        ]
        for name, field in type(options).model_fields.items()
    ]
    preset = variant.for_matches()
    studies = {
        "odds": deal_study(variant, 1),
        "simulate": play_study(variant, 1, None, defaults.PLAYER),
        "simulate --matches": play_study(preset, None, 1, defaults.PLAYER),
        "simulate --players A,B": play_study(variant, 1, None, [defaults.PLAYER] * 2),
        "simulate --matches --players A,B": play_study(preset, None, 1, [defaults.PLAYER] * 2),
    }
    metrics: dict[str, list[Cell]] = {}
    for command, study in studies.items():
        usual = study.only(None).metrics
        for name, metric in study.metrics.items():
            metrics.setdefault(
                name,
                [Verbatim(name), Verbatim(command if name in usual else f"{command} --metric"), metric.title],
            )
    hint = "Change one with --set OPTION=VALUE."
    return Document(
        variant_text(variant.name),
        [],
        [
            Sheet("Options", plain_columns("Option", "Value", "Allowed", "Meaning"), settings, [hint]),
            Sheet("Metrics", plain_columns("Metric", "Command", "Meaning"), list(metrics.values())),
        ],
    )


def of_speeds(speeds: Sequence[Speed]) -> Document:
    lines: list[list[Cell]] = [
        [s.work, round(s.per_second), s.multiple and float(f"{s.multiple:.3g}"), s.target] for s in speeds
    ]
    notes = [f"One core, processor time, best of {REPEATS}."]
    if speeds[0].multiple is None:
        notes.append("The yardstick needs OpenSpiel: pip install open-spiel")
    columns = plain_columns("Work", "Per second", "Times the yardstick", "Target")
    return Document("Benchmark", notes, [Sheet("Speed", columns, lines)])
