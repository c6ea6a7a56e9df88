"""Writes a result's report, tables and plots to a folder."""

import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from hashlib import sha256
from io import BytesIO
from math import ceil
from pathlib import Path
from typing import TYPE_CHECKING

from experiments.core.estimates import Estimates
from experiments.render import fonts, html, style
from experiments.render.document import Document, Page, Plot
from experiments.render.i18n import language, tr, use_language
from experiments.render.markup import csv_text, escaped, latex, markdown
from experiments.render.numbers import legend
from experiments.reports import simulation
from experiments.reports.pages import own_text, page_of
from sim.execution.workers import in_parallel

if TYPE_CHECKING:
    import polars as pl

PLOT_ENDINGS = ("png", "svg", "pdf", "caption.txt")
_METHOD = "method.txt"
_LONGEST_NAME = 80
_PLOTS_A_WORKER = 4  # which take about as long to draw as a worker takes to start


def stem_of(result: Estimates) -> str:
    """A file name that keeps the results of different variants, questions and players apart."""
    run = result.run
    if run["command"] == "reproduce":
        return "result"
    if run["command"] == "design":
        parts: list[str | None] = [run["command"], run["variant"], *run["minimize"], *run["maximize"]]
    elif run.get("vary"):
        parts = [run["command"], run["swept"], *run["vary"]]
    elif "variants" in run:
        parts = [run["command"], ",".join(variant["variant"] for variant in run["variants"])]
    else:
        parts = [run["variant"], run["unit"], run["players"], run.get("tag")]
    stem = "-".join(" ".join(filter(None, parts)).split()).replace(",", "+")
    stem = re.sub(r"^\W|[^\w+=-]", "_", stem)
    is_short = len(stem.encode()) <= _LONGEST_NAME
    return stem if is_short else f"{stem[:60]}-{sha256(stem.encode()).hexdigest()[:8]}"


def _write(path: Path, content: str | bytes) -> None:
    """The folder is a stage, so that `sim.writing` makes all these files take their places together."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def _save_tables(path: Path, frame: "pl.DataFrame", document: Document, *csv_only: "pl.Series") -> None:
    _write(Path(f"{path}.csv"), csv_text(frame.with_columns(csv_only), for_spreadsheets=True))
    _write(Path(f"{path}.md"), markdown(document))
    _write(Path(f"{path}.tex"), latex(document))
    frame.write_parquet(data := BytesIO())  # Written by polars, a full disk would be no OSError.
    _write(Path(f"{path}.parquet"), data.getvalue())


def _save_rows(path: Path, result: Estimates, document: Document) -> None:
    """The CSV also says what each metric is, for whoever opens it in a spreadsheet."""
    titles = {name: simulation.title_of(result, name) for name in result.run["metrics"]}
    named = result.table["metric"].str.replace("_(difference|effect)$", "").replace(titles).alias("title")
    _save_tables(path, result.table, document, named)


def _draw(path: Path | None, draw: Callable[[], Plot], lang: str, text: str) -> html.Picture:
    """Draw a plot, and save it if it has a path. The same figure always gives the same bytes."""
    with use_language(lang), fonts.lettering(text):
        figure = draw()
        titles = [axes.get_title("left").replace("\n", " ") for axes in figure.axes]
        figure.savefig(svg := BytesIO(), format="svg", metadata={"Date": None})
        if path:
            _write(Path(f"{path}.svg"), svg.getvalue())
            figure.savefig(f"{path}.png", dpi=150)
            _write(Path(f"{path}.caption.txt"), style.take_caption(figure) + "\n")
            figure.savefig(f"{path}.pdf", bbox_inches="tight", metadata={"CreationDate": None})
    return html.Picture(svg.getvalue(), "; ".join(filter(None, titles)))


def save_plots(result: Estimates, page: Page, folder: Path | None, jobs: int) -> dict[str, html.Picture]:
    text = own_text(result)
    if fonts.needs_chinese(text) and not fonts.chinese_font():
        print(f"cardlab: {tr(fonts.NO_FONT)}", file=sys.stderr)
    calls = ((folder and folder / name, draw, language(), text) for name, draw in page.plots.items())
    pictures = in_parallel(_draw, calls, min(jobs, ceil(len(page.plots) / _PLOTS_A_WORKER)) or 1)
    return dict(zip(page.plots, pictures, strict=True))


def save_result(result: Estimates, folder: Path, jobs: int) -> Path:
    """Write everything, and give the report's place in the folder."""
    page, stem, is_main = page_of(result), stem_of(result), result.run["command"] == "reproduce"
    inside, name = (folder, "report.html") if is_main else (folder / stem, f"{stem}.html")
    _write(folder / f"{stem}.json", result.to_json())
    for file, text in {**page.files, _METHOD: f"{page.method[0]}\n"}.items():
        _write(inside / file, text)
    for file, table in page.exports.items():
        _save_tables(inside / file, table.frame(), Document(page.whole.title, [legend(table.rows)], [table]))
    _write(folder / name, html.html(result, page, save_plots(result, page, inside, jobs)))
    if is_main:
        _write(folder / "README.md", "\n".join(_index(result, page)) + "\n")
    else:
        _save_rows(folder / stem, result, page.whole)
    return Path(name)


def files_of(result: Estimates, stem: str) -> Iterator[Path]:
    """Yield the place of each file that `save_result` writes for a result of this name."""
    page, is_main = page_of(result), result.run["command"] == "reproduce"
    inside, endings = Path("" if is_main else stem), ("csv", "md", "tex", "parquet")
    yield from (inside / name for name in (*page.files, _METHOD))
    yield from (inside / f"{name}.{ending}" for name in page.exports for ending in endings)
    yield from (inside / f"{name}.{ending}" for name in page.plots for ending in PLOT_ENDINGS)
    if is_main:
        yield from map(Path, (f"{stem}.json", "report.html", "README.md"))
    else:
        yield from (Path(f"{stem}.{ending}") for ending in ("json", "html", *endings))


def _index(result: Estimates, page: Page) -> Iterator[str]:
    """Give the findings, and link the formats that are worth keeping in version control."""
    whole, origin = page.whole, tr("Written by `{command}`.", command=result.run["repeat"])
    advice = tr(
        "[The whole report](report.md) has every table, and [result.json](result.json) every figure. From "
        "that, `cardlab report` on this folder writes `report.html`, each table as Parquet and LaTeX, and "
        "each plot as SVG and as PDF with its caption."
    )
    yield markdown(replace(whole, sections=[], notes=[*whole.notes, origin]))
    yield f"{advice}\n"
    yield from (f"- [{escaped(t.title)}]({name}.md) ([CSV]({name}.csv))" for name, t in page.exports.items())
    yield from (f"\n![{name}]({name}.png)" for name in page.plots)
