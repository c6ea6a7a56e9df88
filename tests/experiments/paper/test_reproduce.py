"""The main job, run once, against figures worked out by hand."""

import json
import re
from dataclasses import replace
from math import prod

import polars as pl
import pytest

from experiments import read_result, simulate
from experiments.core.estimates import Estimates, joined, parts_of
from experiments.paper.claims import overall, verdict
from experiments.paper.evidence import READINGS
from experiments.paper.examples import TACTICS
from experiments.render.i18n import use_language
from experiments.render.terminal import SCREEN_LINES
from experiments.reports.pages import page_of
from tests.experiments.render.texts import misses
from tests.support import GAMES, sized
from variants import load

CARDS = {"red": 28, "yellow": 26, "blue": 26, "black": 28}
KINDS = {"single": 1, "pair": 2, "triple": 3, "full_house": 5, "straight": 5, "tube": 6, "plate": 6}
KINDS |= {"bomb": 4, "straight_flush": 5, "joker_bomb": 4}


def check_printed(text):
    """One screen holds the findings and the two tables."""
    assert len(text.splitlines()) <= SCREEN_LINES
    assert "rebuilt from the paper's method" in text
    for figure in (
        "25.926%",
        "75.926%",
        "1.3708",
        "1.3821",
        "Wrong: by Table 2",
        "four jokers",
        "full house",
    ):
        assert figure in text


def check_files(folder):
    linked = set(re.findall(r"\]\((.+?)\)", (folder / "README.md").read_text("utf-8")))
    tables = [name.removesuffix(".csv") for name in linked if name.endswith(".csv")]
    plots = [name.removesuffix(".png") for name in linked if name.endswith(".png")]
    others = {f"{name}.{form}" for name in tables for form in ("parquet", "tex")}
    others |= {f"{name}.svg" for name in plots} | {"README.md", "report.html", ".checkpoints"}
    assert linked == {path.name for path in folder.iterdir()} - others
    assert all((folder / name).exists() for name in others)
    for name in ("claims", "readings", "card-worth", "card-worth-over-green-ban", "use-worth"):
        assert linked | others >= {f"{name}.{suffix}" for suffix in ("csv", "md", "parquet", "tex")}
    for name in (
        "table-1",
        "table-2",
        "ban-formula",
        *(f"{g}-{u}" for g in GAMES for u in ("deals", "games")),
    ):
        assert linked | others >= {f"{name}.{suffix}" for suffix in ("csv", "md", "png", "svg")}


def check_formulas(table):
    assert table("table-1")["colour", "cards", "share"].rows() == [(c, n, n / 108) for c, n in CARDS.items()]
    assert dict(table("table-2")["kind", "k"].rows()) == KINDS
    for colour, cards in CARDS.items():
        expected = [((108 - cards) / 108) ** k for k in KINDS.values()]
        assert table("table-2")[colour].to_list() == pytest.approx(expected)
        if colour != "black":
            expected = [1 - ((108 - cards) / 108) ** (4 * n) for n in range(1, 7)]
            assert table("ban-formula")[colour].to_list()[:6] == pytest.approx(expected)


def check_draws(table):
    lines = table("table-2-in-full").drop_nulls("k")
    assert len(lines) == len(KINDS) * len(CARDS)
    for line in lines.to_dicts():
        others, k = 108 - CARDS[line["colour"]], KINDS[line["kind"]]
        exact = prod((others - i) / (108 - i) for i in range(k))
        assert (line["formula"], line["hypergeometric"]) == pytest.approx(((others / 108) ** k, exact))
        assert abs(line["draw"] - exact) < line["draw_high"] - line["draw_low"]
        assert line["hand"] >= line["hand_given_kind"] or line["hand_given_kind"] == 1


def check_play(table, parts):
    """Each column of measured figures is the run that its heading names."""
    for turns in (4, 16):
        played = (part for part in parts if part["command"] == "simulate" and part["unit"] == "games")
        (run,) = (part for part in played if part["options"].get("ban_turns") == turns)
        again = simulate(load("uno-guandan", ban_turns=turns), run["count"], players=run["players"], jobs=1)
        found = {
            (metric, key): value for metric, key, value in again.table["metric", "key", "estimate"].rows()
        }
        measured = table("ban-formula").filter(source=f"Measured, ban_turns = {turns}")
        assert measured["red"].item() == found["ban_restricted_any_turn", "red"]
        line = table("bans-in-full").filter(table="pair", colour="blue")
        assert line[f"restricted_{turns}"].item() == found["ban_restricted", "pair/blue"]
        assert line[f"voluntary_{turns}"].item() == found["ban_declined", "pair/blue"]
        if turns == 4:
            line = table("table-2-in-full").filter(kind="single", colour="yellow")
            assert line["restricted"].item() == found["demand_restricted", "single/yellow"]
            assert line["voluntary"].item() == found["demand_declined", "single/yellow"]


def check_claims(table, report):
    claims = table("claims")
    assert claims["claim"].unique(maintain_order=True).to_list() == list(range(1, 13))
    assert claims["difference"].to_list() == pytest.approx(list(claims["measured"] - claims["set_against"]))
    for part in claims.filter(should_be="within ±1.0 pts").to_dicts():
        low, high = (part[f"difference_{end}"] or part["difference"] for end in ("low", "high"))
        is_within, is_outside = low >= -0.01 and high <= 0.01, low > 0.01 or high < -0.01
        assert part["verdict"] == ("holds" if is_within else "fails" if is_outside else "undecided")
    # These lie so far from their margins that a quick run settles them.
    verdicts = dict(table("verdicts")["claim", "verdict"].rows())
    settled = {1: "holds", 2: "holds in part", 3: "holds", 4: "fails", 5: "fails", 7: "not testable"}
    for number, expected in (settled | {8: "holds", 10: "holds", 11: "holds", 12: "holds in part"}).items():
        assert verdicts[number] == expected
        assert re.search(rf"Claim {number} \([^)]+\) {expected.replace('not', 'is not')}\.", report)
    assert table("corrections")["claim"].to_list() == [2, 4, 5, 12]


def check_turns(table, report):
    """The chain's last step and its range are those of runs that a user could make."""
    line = table("reverse-risk").filter(pl.col("question").str.contains("as the players time them"))
    given = "demand = 'yellow' AND to_beat = 'single'"
    found = [
        simulate("uno-guandan", games, players=player, per="turn", event="NOT can_play", given=given, jobs=1)
        .table["estimate"]
        .first()
        for player, games in (("learned", 2_000), ("planner", 1_000), ("greedy", 1_000), ("random", 1_000))
    ]
    spread = f"{100 * min(found):.0f}–{max(found):.0%}"
    assert line["unable", "unable_range"].row(0) == (found[0], spread)
    assert f"In play it is {found[0]:.0%} ({spread} by strategy)" in report.split("</header>")[0]
    assert "66.768%" in report
    assert report.count("cardlab replay uno-guandan --game") == len(TACTICS)


def with_parts(result, change):
    parts = {name: changed for name, part in parts_of(result).items() if (changed := change(name, part))}
    return joined(result.run, parts)


def check_wording_follows_figures(result):
    def with_harmless_yields(name, part):
        rows = [
            replace(row, estimate=-0.05, low=-0.06, high=-0.04) if row.metric.endswith("_gain") else row
            for row in part.rows
        ]
        return Estimates(part.run, rows)

    before, after = (
        page_of(each).whole.summary[3] for each in (result, with_parts(result, with_harmless_yields))
    )
    assert before.startswith("Right: ")
    assert after.startswith("Wrong: ")
    assert "-5 pts" in after


def check_a_result_without_turns_is_shown(result):
    newer = ("turns ", "bans ", "choices ", "examples")
    older = with_parts(result, lambda name, part: None if name.startswith(newer) else part)
    page = page_of(older)
    assert [point[:25] for point in page.whole.summary] == ["Right: deals hardly chang"]
    assert {"table-2-in-full", "ban-formula", "claims"} <= page.exports.keys()
    assert (page.lead, "reverse-risk" in page.exports) == ("table-2-in-full", False)
    assert page.plots[page.lead]().axes
    check_chinese(older)


def check_readings(table):
    readings = table("readings")
    assert readings["reading"].to_list() == ["the default", *READINGS]
    yields = dict(readings["reading", "yields"].rows())
    assert yields["ban_turns=16"] > yields["yield_when=any_pass"] > yields["the default"]


def check_chinese(result):
    with use_language("zh"), misses() as missed:
        for table in page_of(result).whole.all_tables:
            table.frame()
    assert missed == set()


@pytest.mark.slow
def test_reproduce_quick(cardlab, tmp_path):
    """One test, since xdist would run a shared fixture once in each worker."""
    code, printed, err = cardlab(f"reproduce --quick --jobs {sized(1, 2)}")
    assert code == 0, err
    folder = tmp_path / "results"

    def table(name):
        return pl.read_csv(folder / f"{name}.csv", infer_schema_length=None)

    check_printed(printed)
    check_files(folder)
    check_formulas(table)
    check_draws(table)
    check_play(table, json.loads((folder / "result.json").read_text("utf-8"))["run"]["parts"])
    report, result = (folder / "report.html").read_text("utf-8"), read_result(folder / "result.json")
    check_claims(table, report)
    check_turns(table, report)
    check_wording_follows_figures(result)
    check_a_result_without_turns_is_shown(result)
    check_readings(table)
    check_chinese(result)


@pytest.mark.parametrize(
    ("low", "high", "test", "expected"),
    [
        (-0.01, 0.01, "near", "holds"),
        (0.005, 0.015, "near", "undecided"),
        (-0.02, 0.02, "near", "undecided"),
        (0.011, 0.02, "near", "fails"),
        (-0.02, -0.011, "near", "fails"),
        (None, None, "near", "undecided"),
        (-0.002, -0.001, "below", "holds"),
        (-0.002, 0.001, "below", "undecided"),
        (0.001, 0.002, "below", "fails"),
        (0.001, 0.002, "above", "holds"),
        (-0.002, -0.001, "above", "fails"),
        (-0.002, -0.001, "apart", "holds"),
        (-0.002, 0.001, "apart", "undecided"),
    ],
)
def test_a_verdict_follows_the_interval(low, high, test, expected):
    assert verdict(low, high, test, 0.01) == expected


def test_a_claim_is_as_good_as_its_worst_part():
    assert overall(["holds", "holds"]) == "holds"
    assert overall(["holds", "undecided"]) == "undecided"
    assert overall(["holds", "fails", "undecided"]) == "fails"
    assert overall([]) == "undecided"
