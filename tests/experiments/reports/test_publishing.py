"""What an author takes into a paper: plots as PDF, their captions, the method and the citation."""

import re
import tomllib
from dataclasses import replace

import pytest
from matplotlib.text import Text

from experiments import read_result, sweep
from experiments.render import style
from experiments.render.i18n import use_language
from experiments.reports import saving
from experiments.reports.pages import page_of
from tests.support import ROOT


@pytest.fixture(scope="module")
def compared():
    return read_result(next((ROOT / "figures" / "six-seats").glob("*.json")))


@pytest.mark.parametrize(
    ("language", "words"),
    [("en", "Turns a game"), pytest.param("zh", "每局回合数", marks=pytest.mark.slow)],
)
def test_a_pdf_has_real_text_and_its_caption_beside_it(compared, tmp_path, language, words):
    with use_language(language):
        page = page_of(compared)
        one = replace(
            page, whole=replace(page.whole, sections=[]), other_plots={"turns": page.plots["turns"]}
        )
        saving.save_plots(compared, one, tmp_path, 1)
    pdf = (tmp_path / "turns.pdf").read_bytes()
    assert [mark in pdf for mark in (b"/FontFile2", b"/ToUnicode", b"/Type3")] == [True, True, False]
    caption = (tmp_path / "turns.caption.txt").read_text("utf-8")
    assert (caption.startswith(words), "95%" in caption, "_" in caption) == (True, True, False)


def test_titles_move_from_the_plot_to_its_caption():
    figure, panels = style.new_figure(2, 2, "From 5 games.", head="guandan")
    for axes, title in zip(panels, ("Short", "Long " * 50), strict=True):
        style.label(axes, title.strip(), "Across", "Up")
    assert style.take_caption(figure) == f"(a) Short. (b) {('Long ' * 50).strip()}. guandan. From 5 games."
    left = {text.get_text().strip() for text in figure.findobj(Text)}
    assert {text for text in left if re.search("[a-z]", text)} == {"(a)", "(b)", "Across", "Up"}


def test_the_method_gives_all_that_repeats_a_run(compared):
    method, run = page_of(compared).method[0], compared.run
    parts = "guandan; guandan-six", f"{run['count']:,} games", "95%", "Holm", "seed 1", run["product"]
    assert [part for part in (*parts, *run["players"].split(",")) if f" {part}" not in method] == []
    assert method.endswith(run["repeat"])


def test_the_method_says_where_another_set_of_networks_plays(compared):
    swept = sweep("gandengyan follow=any_higher", "hand_size=5,6,10", games=8, metrics="turns", jobs=1)
    first, _, last = (each["variant"] for each in swept.run["variants"])
    assert f"played {last} are another set than those that played {first}, so" in page_of(swept).method[0]
    same = [each | {"digest": "1"} for each in swept.run["trained"]]  # as before there were two sets
    for result in (compared, replace(swept, run=swept.run | {"trained": same})):
        assert "another set" not in page_of(result).method[0]


def test_the_citation_is_of_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
