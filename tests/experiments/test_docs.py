"""The docs' commands and code run, and their links lead somewhere."""

import re
import shlex
from pathlib import Path

import pytest

from tests.support import GAMES, ROOT, sized
from variants import Game, View, load

pytestmark = pytest.mark.slow


def sections(page):
    """The text under each of a page's main headings."""
    return dict(part.split("\n", 1) for part in (ROOT / "docs" / page).read_text("utf-8").split("\n## ")[1:])


RECIPES = list(sections("cookbook.md").values())


@pytest.fixture(autouse=True)
def _one_job(monkeypatch, quick_hands):
    """Workers take longer to start than these examples take to run."""
    monkeypatch.setattr("sim.execution.runner._WORTH_WORKERS", 1e9)


def smaller(code):
    """The same example with a small sample."""
    small = re.sub(r"(games|matches)([ =])(\d[\d_]{2,}|\d+k)\b", r"\1\g<2>60", code)
    return sized(small, code.replace("--games 100k", "--games 500"))


def batches(text):
    """Each block's file name, if it is one, its language and its code."""
    return re.findall(r"(?:`(\S+)`:\s+)?```(\w+)\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("number", range(len(RECIPES)))
def test_a_recipe_of_the_cookbook(cardlab, capsys, blank_plots, number):
    ((_, language, code),) = batches(RECIPES[number])
    if language == "sh":
        status, out, err = cardlab("", *shlex.split(smaller(code))[1:])
        assert (status, bool(re.search(r"\d", out))) == (0, True), err
    else:
        exec(code, found := {})
        turns = sum(event["event"] in ("play", "pass") for event in found["game"].history)
        assert capsys.readouterr().out.startswith(f"{turns} turns")


def printed_by(heading, cardlab):
    """Follow a guide with small samples, and return what each of its commands prints."""
    printed = []
    for name, _, code in batches(sections("variants.md")[heading]):
        if name:
            Path(name).write_text(code, "utf-8")
            continue
        for line in smaller(code).splitlines():
            status, out, err = cardlab("", *shlex.split(line)[1:])
            assert status == 0, err
            printed.append(out)
    return printed


def test_the_guide_to_inventing_a_kind(cardlab):
    hand, odds, played, compared, swept = printed_by("Inventing a kind of play", cardlab)
    assert all("四带二" in out for out in (hand, odds, played))
    assert "loose" in compared
    assert "kinds.tube.ranks=4" in swept


def test_the_guide_to_inventing_a_card(cardlab, blank_plots):
    replay, _, worth, swept, by_cards = printed_by("Inventing a card", cardlab)
    assert "FREEZE" in replay
    assert "Freeze" in next(Path("results").glob("*.html")).read_text("utf-8")
    assert "without Freeze" in worth
    assert "cards.freeze.turns=8" in swept
    assert "Freeze cards" in by_cards


def test_the_pettingzoo_example(capsys):
    ((_, _, code),) = batches(sections("python.md")["PettingZoo"])
    exec(code, {})
    assert re.fullmatch(r"player_\d (-?\d)\nplayer_\d \1\n", capsys.readouterr().out)


def test_the_python_page(capsys):
    names = {}
    for heading in ("Questions", "Legal plays", "A step at a time", "Your own player"):
        for _, _, code in batches(sections("python.md")[heading]):
            exec(smaller(code), names)
    assert "can follow a pair of rank 8" in capsys.readouterr().out
    assert names["trial"].history[-1]["cards"] == ["H9", "D9"]
    assert "<table" in names["result"]._repr_html_()


def test_the_members_that_the_python_page_names_exist():
    text = sections("python.md")["A step at a time"]
    of_game, of_view = re.search(r"(?s)A `Game` also has(.*?)\. .*?\|---\|(.*?)\n\n", text).groups()
    for owner, listed in (Game, of_game), (View, of_view):
        names = re.findall(r"`(\w+)[`(]", listed)
        assert len(names) > 5
        assert [name for name in names if not hasattr(owner, name)] == []


def test_the_listed_rules_of_matches_are_the_games_own():
    text = (ROOT / "docs" / "comparing.md").read_text("utf-8")
    listed = re.findall(r"`(\w+)`", text.split("act only in matches:")[1].split(".")[0])
    assert set(listed) == {name for game in GAMES for name in load(game).options.of_matches}


def test_every_page_is_in_both_readmes_and_every_page_that_the_code_names_exists():
    pages = {page.name for page in ROOT.glob("docs/*.md")}

    def named_in(paths):
        return {name for path in paths for name in re.findall(r"docs/([\w-]+\.md)", path.read_text("utf-8"))}

    assert all(named_in([readme]) == pages for readme in ROOT.glob("README*.md"))
    packages = ("cardlab", "experiments", "variants", "sim")
    assert named_in(path for package in packages for path in (ROOT / package).rglob("*.py")) <= pages


@pytest.mark.parametrize(
    "page", sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]), ids=lambda page: page.name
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
