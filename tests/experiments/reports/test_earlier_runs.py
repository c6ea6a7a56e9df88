"""A folder that holds earlier results, and files of the user's own."""

import os
from functools import cache, partial
from pathlib import Path

import pytest

from cardlab import compare, design, load, read_result
from experiments.core.folder import locked_folder
from experiments.render.html import Picture
from experiments.render.i18n import use_language
from experiments.reports import saving
from experiments.reports.replacing import save_run
from tests.support import ROOT

search = cache(partial(design, "gandengyan", players="greedy", budget="7k", jobs=1))
scorecard = partial(compare, "gandengyan", games=20, players="greedy", jobs=1)
# The first sorts last by its name, and has more finalists.
FIRST = partial(search, "hand_size=3,4,5,6", minimize="turns", require="plays < 99")
SECOND = partial(search, "hand_size=7,8", maximize="plays")


@pytest.fixture(autouse=True)
def _empty_plots(monkeypatch, no_embedded_font):
    def draw(path, *_):
        path.parent.mkdir(parents=True, exist_ok=True)
        for ending in saving.PLOT_ENDINGS:
            Path(f"{path}.{ending}").touch()
        return Picture(b"<svg></svg>", "")

    monkeypatch.setattr(saving, "_draw", draw)


def save(question, out="out", language="en"):
    with use_language(language), locked_folder(Path(out)) as folder:
        save_run(question(), folder, 1)


def files(folder="out"):
    found = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    return {path for path in found if path.parts[0] != ".checkpoints"}


def hand_sizes(folder="out"):
    return {path.name: load(path).options.hand_size for path in Path(folder).glob("*.toml")}


def test_the_variant_files_at_the_top_are_the_latest_searchs_and_each_keeps_its_own(cardlab):
    latest = {"best.toml": 7, "finalist-2.toml": 8}
    save(FIRST, language="zh")
    save(SECOND)
    assert hand_sizes() == hand_sizes("out/design-gandengyan-plays") == latest
    assert sorted(hand_sizes("out/design-gandengyan-turns").values()) == [3, 4, 5, 6]
    first = "out/design-gandengyan-turns.json"
    for line in ("report out", f"report {first}", "report out --out copy"):
        assert cardlab(f"{line} --jobs 1").code == 0
        assert hand_sizes() == latest
    assert hand_sizes("copy") == latest
    for path in Path("out").glob("*.toml"):
        path.unlink()
    os.utime(first, (0, 0))
    cardlab("report out --jobs 1")
    assert hand_sizes() == latest


def test_variant_files_that_the_user_changed_are_never_lost(cardlab, capsys):
    save(FIRST)
    own = {
        name: Path("out", name).read_text("utf-8") + "# Mine\n" for name in ("best.toml", "finalist-4.toml")
    }
    for name, text in own.items():
        Path("out", name).write_text(text, "utf-8")
    cardlab("report out --jobs 1")
    assert Path("out/best.toml").read_text("utf-8") == own["best.toml"]
    save(SECOND)
    assert "is kept as best-kept-1.toml" in capsys.readouterr().err
    assert sorted(hand_sizes()) == ["best-kept-1.toml", "best.toml", "finalist-2.toml", "finalist-4.toml"]
    assert [Path("out", name).read_text("utf-8") for name in ("best-kept-1.toml", "finalist-4.toml")] == [
        *own.values()
    ]
    assert hand_sizes()["best.toml"] == 7


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (FIRST, partial(search, "hand_size=7,8", minimize="turns")),
        (partial(scorecard, metrics="turns,seat_spread"), partial(scorecard, metrics="turns")),
    ],
)
def test_a_result_that_is_replaced_leaves_nothing_of_its_own(cardlab, first, second):
    save(first)
    before, (inside,) = files(), (path.stem for path in Path("out").glob("*.json"))
    own = {Path("notes.md"), Path(inside, "mine.png")}
    for path in own:
        Path("out", path).touch()
    save(second)
    save(second, "fresh")
    assert files() == files("fresh") | own
    assert before - files()


def test_the_files_of_the_full_reproduction_are_known(tmp_path):
    result = read_result(ROOT / "figures" / "result.json")
    saving.save_result(result, tmp_path, 1)
    assert set(saving.files_of(result, "result")) == files(tmp_path)
