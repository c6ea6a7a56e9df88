"""A folder that holds earlier results, and files of the user's own."""

import os
from pathlib import Path

import pytest

from cardlab import load, read_result
from experiments.render.html import Picture
from experiments.reports import saving
from tests.support import ROOT

SEARCH = "design gandengyan --players greedy --budget 12k --jobs 1 --out out"
# The first sorts last by its name, and has more finalists.
FIRST = f"{SEARCH} --vary hand_size=3,4,5,6 --minimize turns"
SECOND = f"{SEARCH} --vary hand_size=7,8 --maximize plays"


@pytest.fixture(autouse=True)
def _empty_plots(monkeypatch):
    def draw(path, *_):
        path.parent.mkdir(parents=True, exist_ok=True)
        for ending in saving.PLOT_ENDINGS:
            Path(f"{path}.{ending}").touch()
        return Picture(b"<svg></svg>", "")

    monkeypatch.setattr(saving, "_draw", draw)


def files(folder="out"):
    found = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    return {path for path in found if path.parts[0] != ".checkpoints"}


def hand_sizes(folder="out"):
    return {path.name: load(path).options.hand_size for path in Path(folder).glob("*.toml")}


def test_the_variant_files_at_the_top_are_the_latest_searchs_and_each_keeps_its_own(cardlab):
    latest = {"best.toml": 7, "finalist-2.toml": 8}
    assert (cardlab(f"{FIRST} --lang zh").code, cardlab(SECOND).code) == (0, 0)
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


def test_variant_files_that_the_user_changed_are_never_lost(cardlab):
    cardlab(FIRST)
    own = {
        name: Path("out", name).read_text("utf-8") + "# Mine\n" for name in ("best.toml", "finalist-4.toml")
    }
    for name, text in own.items():
        Path("out", name).write_text(text, "utf-8")
    cardlab("report out --jobs 1")
    assert Path("out/best.toml").read_text("utf-8") == own["best.toml"]
    assert "is kept as best-kept-1.toml" in cardlab(SECOND).err
    assert sorted(hand_sizes()) == ["best-kept-1.toml", "best.toml", "finalist-2.toml", "finalist-4.toml"]
    assert [Path("out", name).read_text("utf-8") for name in ("best-kept-1.toml", "finalist-4.toml")] == [
        *own.values()
    ]
    assert hand_sizes()["best.toml"] == 7


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (f"{FIRST} --require plays<99", f"{SEARCH} --vary hand_size=7,8 --minimize turns"),
        (
            "compare gandengyan --games 20 --players greedy --jobs 1 --out out",
            "compare gandengyan --games 20 --players greedy --jobs 1 --metric turns --out out",
        ),
    ],
)
def test_a_result_that_is_replaced_leaves_nothing_of_its_own(cardlab, first, second):
    cardlab(first)
    before, (inside,) = files(), (path.stem for path in Path("out").glob("*.json"))
    own = {Path("notes.md"), Path(inside, "mine.png")}
    for path in own:
        Path("out", path).touch()
    assert cardlab(second).code == cardlab(second.replace("--out out", "--out fresh")).code == 0
    assert files() == files("fresh") | own
    assert before - files()


def test_the_files_of_the_full_reproduction_are_known(tmp_path):
    result = read_result(ROOT / "figures" / "result.json")
    saving.save_result(result, tmp_path, 1)
    assert set(saving.files_of(result, "result")) == files(tmp_path)
