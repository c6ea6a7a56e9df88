"""What `reproduce` prints and saves."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from experiments.present import game_sheets, ladder, paper_sheets, result_sheets
from experiments.present.numbers import HOW_TO_READ, sample_text
from experiments.present.saving import Drawing, save_plots, save_tables, write_text
from experiments.present.sheets import Document, Sheet
from experiments.reproduction import Reproduction
from experiments.result import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SHEETS: dict[str, Callable[[Reproduction], Sheet]] = {
    "table-1": paper_sheets.table_1,
    "table-2": paper_sheets.table_2,
    "table-2-in-full": paper_sheets.table_2_in_full,
    "ban-formula": paper_sheets.ban_formula,
    "bans-in-full": paper_sheets.bans_in_full,
    "bombs-dealt": game_sheets.bombs_dealt,
    "bombs-played": game_sheets.bombs_played,
    "opening-hands": game_sheets.opening_hands,
    "games": game_sheets.play,
    "matches": game_sheets.matches,
}
_HEADLINES = ("table-1", "table-2", "ban-formula", "bombs-dealt", "bombs-played", "games")
# File names, and the functions of `paper_plots` that draw them.
_PLOTS = {
    "table-1": "table_1",
    "table-2": "table_2",
    "ban-formula": "ban_formula",
    "bans-in-full": "bans_in_full",
    "bombs": "bombs",
}
# Each game's main distributions: those of these that it has.
_MAIN = {
    "deals": (
        *(
            "natural_bombs",
            "longest_with_wilds",
            "table_bombs",
            "twos",
            "pairs",
            "longest_straight_with_wilds",
        ),
        *("bombs", "can_form_with_wilds"),
    ),
    "games": ("turns", "plays_by_kind", "finish", "seat_win_rate", "payment", "bombs_played", "yields"),
    "matches": ("match_length", "tribute", "match_total", "seat_match_win_rate"),
}
_NOTES = (paper_sheets.WHY_REBUILT, HOW_TO_READ)


def headlines(done: Reproduction) -> Document:
    sheets = [_SHEETS[name](done) for name in _HEADLINES]
    sheets.insert(_HEADLINES.index("ban-formula"), paper_sheets.table_2_in_brief(done))
    sheets += [ladder.sheet(done)] if done.ladders else []
    return Document("The paper's tables, bombs and play", _NOTES, sheets)


def _by_game(done: Reproduction) -> Iterator[tuple[str, Result]]:
    for game in done.games:
        for results in (done.deals, done.games, done.matches):
            yield f"{game}-{results[game].run['unit']}", results[game]


def _paper_plot(name: str, done: Reproduction) -> "Figure":
    from experiments.present import paper_plots

    draw: Callable[[Reproduction], Figure] = getattr(paper_plots, name)
    return draw(done)


def _main_distributions(result: Result) -> "Figure":
    from experiments.present.plots import plot_result

    return plot_result(
        result, [name for name in _MAIN[result.run["unit"]] if name in result.run["metrics"]], 2
    )


def save_reproduction(done: Reproduction, folder: Path, jobs: int) -> None:
    drawings: list[Drawing] = [
        (folder / name, partial(_paper_plot, draw, done)) for name, draw in _PLOTS.items()
    ]
    drawings += [(folder / name, partial(_main_distributions, result)) for name, result in _by_game(done)]
    sheets = dict(_SHEETS)
    if done.ladders:
        sheets["ladder"] = ladder.sheet
        drawings.insert(len(_PLOTS), (folder / "ladder", partial(ladder.plot, done)))
    save_plots(drawings, jobs)
    titles = {}
    for name, make in sheets.items():
        sheet = make(done)
        save_tables(
            folder / name, sheet.frame(), Document(name.replace("-", " ").capitalize(), _NOTES, [sheet])
        )
        titles[name] = sheet.title
    for name, result in _by_game(done):
        save_tables(folder / name, result.table, result_sheets.document(result))
        titles[name] = f"Every metric of {sample_text(result.run)}"
    write_text(folder / "result.json", done.whole().to_json())
    write_text(folder / "README.md", _index(done, titles, [path.name for path, _ in drawings]))


def _index(done: Reproduction, titles: dict[str, str], plots: list[str]) -> str:
    flag = "" if done.size == "standard" else f" --{done.size}"
    lines = [
        "# Tables and plots\n",
        f"Written by `cardlab reproduce{flag} --seed {done.seed}`. {' '.join(_NOTES)}".replace("<", "&lt;"),
        "[result.json](result.json) holds every figure, with the options and versions behind it.\n",
        *(f"- [{title}]({name}.md) ([CSV]({name}.csv))" for name, title in titles.items()),
        *(f"\n![{name}]({name}.png)\n\n[SVG]({name}.svg)" for name in plots),
    ]
    return "\n".join(lines) + "\n"
