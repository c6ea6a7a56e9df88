"""What a user's function card is worth, how often it is used, and when its figures may understate it."""

from dataclasses import replace

import pytest

from experiments import compare, read_result, simulate, sweep
from experiments.render.i18n import use_language
from experiments.reports.pages import page_of
from experiments.simulation.card_use import understated
from variants import load

# This is of use only on a plate, which is a rare play.
IDLE = {"title": "Idle {0}", "timing": "with_play", "ban": ["plate"], "turns": 1, "copies": 4}
STRONG = {
    "ban": ["single", "pair", "triple", "full_house", "bomb"],
    "binds": "opponents",
    "turns": 16,
    "copies": 4,
}
VARIANT = load("uno-guandan", cards={"idle": IDLE, "strong": STRONG})


def flagged(result):
    return {(each["row"], each["metric"]) for each in result.run.get("understated", ())}


def notes(result):
    return " ".join(page_of(result).brief.notes)


@pytest.fixture(scope="module")
def compared():
    metrics = "turns,card_worth,use_worth,cards_used"
    return compare("uno-guandan", VARIANT, games=800, players="planner", metrics=metrics, jobs=1)


def test_simulate_names_only_the_card_that_is_almost_never_played():
    result = simulate(VARIANT, 200, players="planner", jobs=1)
    assert result.find("cards_used", "idle").high < 0.4 < 2 < result.find("cards_used", "strong").low
    assert flagged(result) == {("idle", "cards_used")}
    assert "The figures for Idle {0} may understate it" in notes(result)
    assert "for strong" not in notes(result)
    assert "understated" not in simulate("uno-guandan", 20, jobs=1).run


def test_compare_measures_each_row(compared):
    assert compared.find("card_worth", "strong_cards")
    assert compared.find("use_worth", "no-strong").players == "planner,planner:no-strong"
    alone = simulate(VARIANT, 800, players="planner", metrics="cards_used", jobs=1)
    assert {row.key: row.estimate for row in compared.rows_of("cards_used")} == {
        row: pytest.approx(alone.find("cards_used", row).estimate) for row in ("idle", "strong")
    }


def test_compare_stores_which_rows_it_may_understate(compared, tmp_path):
    (tmp_path / "result.json").write_text(compared.to_json(), "utf-8")
    stored = read_result(tmp_path / "result.json")
    assert stored.find("use_worth", "no-strong").low > 0
    assert flagged(stored) == {
        ("idle", "cards_used"),
        ("idle", "use_worth"),
    }
    assert "The figures for Idle {0} may understate it" in notes(stored)
    with use_language("zh"):
        assert "可能低估了Idle {0}" in notes(stored)


def test_each_figure_is_shown_with_its_own_sample(compared):
    lines = page_of(compared).exports["edge-over-a-restricted-player"].texts()
    assert [line[2] for line in lines if line[0] == "without strong"] == ["80 deals"]


def test_the_papers_unchanged_cards_get_no_such_note(compared):
    costless = replace(compared.find("use_worth", "no-idle"), key="no-palette", low=-0.1)
    assert understated([(VARIANT, [costless])]) == {}


def test_a_sweep_measures_a_row_where_it_has_copies():
    result = sweep(VARIANT, {"cards.idle.copies": [0, 2]}, games=40, players="planner", jobs=1)
    for metric, key in (("cards_used", "idle"), ("use_worth", "no-idle")):
        assert [r.more["cards.idle.copies"] for r in result.rows_of(metric) if r.key == key] == [2]
    assert ("idle", "cards_used") in flagged(result)
    assert result.plot("cards_used").axes


def test_a_green_ban_with_an_effect_is_no_yardstick():
    changed = load("uno-guandan", cards={"green_ban": {"skip": True}})
    metrics = "card_worth_over_green_ban"
    result = compare("uno-guandan", changed, games=500, players="planner", metrics=metrics, jobs=1)
    assert {row.variant for row in result.rows_of(metrics)} == {"uno-guandan"}
