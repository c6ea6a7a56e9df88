"""The docs' commands and code run, and their links lead somewhere."""

import json
import re
import shlex
from pathlib import Path

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.slow

SPECS = (ROOT / "docs" / "cookbook.md").read_text("utf-8").split("\n## ")[1:]
# For some recipes, the key of a figure and how the text quotes it.
QUOTED = {
    11: ("5%", "loses {loss:.0f} points"),
    12: ("7", "seven {share:.1%}"),
    13: (None, "match {share:.1%}"),
}


@pytest.fixture(autouse=True)
def _one_job(monkeypatch):
    """Workers take longer to start than these examples take to run."""
    monkeypatch.setattr("sim.execution.runner._WORTH_WORKERS", 1e9)


def batches(text):
    """Each block's file name, if it is one, its language and its code."""
    return re.findall(r"(?:`(\S+)`:\s+)?```(\w+)\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("number", range(1, len(SPECS) + 1))
def test_a_recipe_of_the_cookbook(cardlab, capsys, number):
    ran = 0
    for name, language, code in batches(SPECS[number - 1]):
        if name:
            Path(name).write_text(code, "utf-8")
        elif number in QUOTED:
            key, quoted = QUOTED[number]
            rows = json.loads(cardlab("", *shlex.split(code)[1:], "--format", "json").out)["rows"]
            (estimate,) = (row["estimate"] for row in rows if row["key"] == key and row["metric"] != "given")
            assert quoted.format(loss=-estimate, share=estimate) in SPECS[number - 1]
            ran += 1
        elif language == "sh":
            status, out, err = cardlab("", *shlex.split(code)[1:])
            assert (status, "±" in out) == (0, True), err
            ran += 1
        else:
            exec(code, found := {})
            turns = sum(event["event"] in ("play", "pass") for event in found["game"].history)
            assert capsys.readouterr().out.startswith(f"{turns} turns")
            ran += 1
    assert ran == 1


def printed_by(page, cardlab):
    """Follow a page with small samples, and return what each of its commands prints."""
    printed = []
    for name, _, code in batches((ROOT / "docs" / page).read_text("utf-8")):
        if name:
            Path(name).write_text(code, "utf-8")
            continue
        for line in code.replace("100k", "500").splitlines():
            status, out, err = cardlab("", *shlex.split(line)[1:])
            assert status == 0, err
            printed.append(out)
    return printed


def test_the_guide_to_inventing_a_kind(cardlab):
    hand, odds, played, compared, swept = printed_by("new-kind.md", cardlab)
    assert all("四带二" in out for out in (hand, odds, played))
    assert "loose" in compared
    assert "kinds.tube.ranks=4" in swept


def test_the_guide_to_inventing_a_card(cardlab, blank_plots):
    replay, _, worth, swept, by_cards = printed_by("new-card.md", cardlab)
    assert "FREEZE" in replay
    assert "Freeze" in next(Path("results").glob("*.html")).read_text("utf-8")
    assert "without Freeze" in worth
    assert "cards.freeze.turns=8" in swept
    assert "freeze_cards" in by_cards


def test_the_pettingzoo_example(capsys):
    (code,) = (
        code
        for _, language, code in batches((ROOT / "docs" / "bots.md").read_text("utf-8"))
        if language == "python"
    )
    exec(code, {})
    assert re.fullmatch(r"player_\d (-?\d)\nplayer_\d \1\n", capsys.readouterr().out)


def test_the_python_page(capsys):
    names = {}
    for _, _, code in batches((ROOT / "docs" / "python.md").read_text("utf-8")):
        exec(code, names)
    assert "can follow a pair of rank 8" in capsys.readouterr().out
    assert names["trial"].history[-1]["cards"] == ["H9", "D9"]
    assert "<table" in names["result"]._repr_html_()


@pytest.mark.parametrize(
    "page", sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]), ids=lambda page: page.name
)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8"))
            assert anchor in [
                re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings
            ]
