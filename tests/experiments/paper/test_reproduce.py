"""The main job, run once, against figures worked out by hand."""

import re
from math import prod

import polars as pl
import pytest

from experiments import read_result, simulate
from experiments.core import experiment
from experiments.paper.evidence import READINGS
from experiments.paper.examples import TACTICS
from experiments.paper.experiment import SIZES, Sizes
from experiments.render.terminal import SCREEN_LINES, SCREEN_WIDTH
from experiments.reports.pages import page_of
from tests.experiments.paper.test_report import check_chinese, check_headlines
from tests.support import sized

CARDS = {"red": 28, "yellow": 26, "blue": 26, "black": 28}
KINDS = {"single": 1, "pair": 2, "triple": 3, "full_house": 5, "straight": 5, "tube": 6, "plate": 6}
KINDS |= {"bomb": 4, "straight_flush": 5, "joker_bomb": 4}


def check_files(folder):
    linked = set(re.findall(r"\]\((.+?)\)", (folder / "README.md").read_text("utf-8")))
    tracked = {path.name for path in folder.iterdir() if path.suffix in (".json", ".md", ".csv", ".png")}
    assert linked == tracked - {"README.md"}
    assert linked >= {"report.md", "table-1.csv", "table-2.csv", "verdicts.md", "findings.png"}


def check_formulas(table):
    assert table("Table 1")["colour", "cards", "share"].rows() == [(c, n, n / 108) for c, n in CARDS.items()]
    assert dict(table("Table 2")["kind", "k"].rows()) == KINDS
    for colour, cards in CARDS.items():
        expected = [((108 - cards) / 108) ** k for k in KINDS.values()]
        assert table("Table 2")[colour].to_list() == pytest.approx(expected)
        if colour != "black":
            expected = [1 - ((108 - cards) / 108) ** (4 * n) for n in range(1, 7)]
            assert table("One player's risk")[colour].to_list()[-6:] == pytest.approx(expected)


def check_draws(table):
    lines = table("Every colour")
    assert len(lines) == len(KINDS) * len(CARDS)
    for line in lines.to_dicts():
        others, k = 108 - CARDS[line["colour"]], KINDS[line["kind"]]
        exact = prod((others - i) / (108 - i) for i in range(k))
        assert (line["formula"], line["hypergeometric"]) == pytest.approx(((others / 108) ** k, exact))
        assert abs(line["draw"] - exact) < line["draw_high"] - line["draw_low"]


def check_play(table):
    """The figures under a reverse are those of runs that a user could make."""
    games, given = SIZES["quick"].games, "demand = 'yellow' AND to_beat = 'single'"
    asked = (
        simulate("uno-guandan", games, per="turn", event="NOT can_play", given=each, jobs=1)
        for each in (given, f"{given} AND could_play_without_demand")
    )
    line = table("The risk of a yellow reverse").filter(kind="single")
    assert line["unable", "restricted"].row(0) == tuple(each.rows[0].estimate for each in asked)


def check_claims(table):
    claims = table("The paper's claims, part by part")
    assert claims["claim"].unique(maintain_order=True).to_list() == list(range(1, 13))
    assert claims["difference"].to_list() == pytest.approx(list(claims["measured"] - claims["set_against"]))
    for part in claims.filter(should_be="within ±1.0 pts").to_dicts():
        low, high = (part[f"difference_{end}"] or part["difference"] for end in ("low", "high"))
        is_within, is_outside = low >= -0.01 and high <= 0.01, low > 0.01 or high < -0.01
        assert part["verdict"] == ("holds" if is_within else "fails" if is_outside else "undecided")
    verdicts = table("The paper's claims, with verdicts")
    # These lie so far from their margins that a quick run settles them.
    settled = {1: "holds", 3: "holds", 4: "fails", 5: "fails", 10: "holds"}
    assert {number: verdicts["verdict"][number - 1] for number in settled} == settled
    assert verdicts.filter(~pl.col("found").str.contains(r"\d")).is_empty()
    assert "networks give from" in verdicts["found"][6]


def check_readings(table):
    yields = dict(table("Each reading")["option", "yields"].rows())
    assert list(yields) == ["", *READINGS]
    assert min(yields["ban_turns=16"], yields["yield_when=any_pass"]) > yields[""]


@pytest.mark.slow
def test_reproduce_quick(cardlab, tmp_path, monkeypatch, no_embedded_font):
    """One test, since xdist would run a shared fixture once in each worker."""
    monkeypatch.setitem(SIZES, "quick", sized(Sizes(20_000, 320, ["greedy"]), SIZES["quick"]))
    code, printed, err = cardlab(f"reproduce --quick --jobs {sized(1, 2)}")
    assert code == 0, err
    assert len(printed.splitlines()) <= SCREEN_LINES
    assert max(map(len, printed.splitlines())) <= SCREEN_WIDTH
    assert printed.count("40.644%") == 2  # for red and black, in one table
    assert "Wrong: Table 2 says that 76%" in printed
    folder = tmp_path / "results"
    result, report = read_result(folder / "result.json"), (folder / "report.html").read_text("utf-8")
    tables = page_of(result).whole.all_tables

    def table(start):
        (found,) = (each for each in tables if each.title.startswith(start))
        return found.frame()

    check_files(folder)
    for check in (check_formulas, check_draws, check_play, check_claims, check_readings):
        check(table)
    assert report.count("cardlab replay uno-guandan --game") == len(TACTICS)
    assert all(f' id="{target}"' in report for target in re.findall(r'href="#(.+?)"', report))
    check_headlines(result)
    check_chinese(result)


def test_the_exact_tables_are_printed_before_any_work(cardlab, monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("experiments.paper.experiment.compile_ahead", stop)
    monkeypatch.setattr(experiment, "run_tasks", lambda *_: pytest.fail("work began"))
    printed = cardlab("reproduce").out
    assert all(figure in printed for figure in ("28, 25.9%", "75.926%", "91.612%", "0.33361%"))
    assert cardlab("reproduce --format json").out == ""
