"""Any result of `odds` or `simulate` as tables: exact and simulated figures side by side."""

from experiments.present.numbers import HOW_TO_READ, sample_text
from experiments.present.sheets import Cell, Column, Document, Sheet, plain_columns
from experiments.result import Method, Result, find, rows_of

_BRIEF_LINES = 14


def document(result: Result, *, brief: bool = False) -> Document:
    """If brief, long distributions show only their means."""
    metrics = result.run["metrics"]
    methods: list[Method] = ["exact", "simulated"] if result.run["command"] == "odds" else ["simulated"]
    figures = plain_columns(*(method.title() for method in methods))

    def cells(name: str, key: str | None) -> list[Cell]:
        return [find(result, name, key, method) for method in methods]

    singles, sheets, cut = [], [], []
    for name, about in metrics.items():
        keys = [row.key for row in rows_of(result, name, "simulated")]
        if brief and len(keys) > _BRIEF_LINES:
            cut.append(name)
            keys = [key for key in keys if key is None]
        if keys == [None]:
            title = about["title"] + (" (mean)" if about["form"] == "distribution" else "")
            singles.append([title, name, *cells(name, None)])
        elif keys:
            lines = [[key or "mean", *cells(name, key)] for key in keys]
            sheets.append(
                Sheet(f"{about['title']} ({name})", [Column("key", about["axis"]), *figures], lines)
            )
    if singles:
        sheets.insert(0, Sheet("Single figures", [*plain_columns("Figure", "Metric"), *figures], singles))
    notes = [HOW_TO_READ]
    if cut:
        notes.append(
            f"Too long to show here, but in full with --metric NAME, --format or --out: {', '.join(cut)}."
        )
    if unmeasured := [name for name in metrics if not rows_of(result, name)]:
        notes.append(f"Nothing arose to measure for: {', '.join(unmeasured)}.")
    return Document(sample_text(result.run), notes, sheets)
