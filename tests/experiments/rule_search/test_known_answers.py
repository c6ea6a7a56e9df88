"""Whole searches on synthetic measures, whose true values are known. No card is dealt."""

import html
import re
import zlib
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binom

from experiments.comparison.measures import Matchup
from experiments.core.commands import DesignArguments
from experiments.render.markup import markdown
from experiments.reports.pages import page_of
from experiments.reports.rule_search.result import DesignResult
from experiments.rule_search import sampling
from experiments.rule_search.build import design_search
from experiments.rule_search.sampling import JointRun
from sim.execution.runner import Backend
from sim.players.spec import read_players
from tests.support import sized


def option(rules, name="payment_cap"):
    found = re.search(rf"{name}=(\d+)", rules)
    return int(found[1]) if found else 0


@pytest.fixture
def synthetic(monkeypatch):
    """Makes a search in which `truth(rules, player)` gives the one-sided rate and the mean of the turns."""

    built, build = {}, Matchup.simulation

    def simulation(matchup, players, variant):
        """It is never run, so one serves for all the rule sets."""
        if players[0].name not in built:
            built[players[0].name] = build(matchup, players, variant)
        return built[players[0].name]

    def make(truth, vary, **arguments):
        def tally(run, seed, units):
            deals = [seed, run.arms[0].seed_shift, units.start]
            shared, lines = np.random.default_rng(deals).random(len(units)), []
            for arm, rules in zip(run.arms, run.rules, strict=True):
                own = np.random.default_rng([*deals, zlib.crc32(rules.encode())])
                rate, turns = truth(rules, arm.simulation.players[0].name)
                luck = np.where(own.random(len(units)) < 0.5, shared, own.random(len(units)))
                drawn = {"one_sided": luck < rate, "turns": own.poisson(turns, len(units))}
                first_out = np.searchsorted([0.3, 0.6, 0.8], luck)  # The spread between seats is 0.1.
                drawn |= {f"first_out {seat}": first_out == seat for seat in range(4)}
                lines += [drawn.get(name, np.ones(len(units))) for name in arm.shared]
            return run.totals_of(np.array(lines, np.int64))

        monkeypatch.setattr(JointRun, "tally", tally)
        monkeypatch.setattr(Matchup, "simulation", simulation)
        monkeypatch.setattr(JointRun, "warmups", lambda _: {})
        search = design_search(
            DesignArguments(
                "gandengyan", vary, **{"minimize": "one_sided_rate", "players": "planner"} | arguments
            )
        )
        return lambda seed=1: search.run(seed, Backend())

    return make


def caps(count):
    return {"payment_cap": range(1, count + 1)}


def winner(result):
    return result.run["finalists"][0]


def text_of(result):
    return html.unescape(markdown(page_of(result).brief))


@pytest.mark.slow
def test_among_identical_candidates_intervals_cover_and_none_is_called_better(synthetic):
    """Figures of the race would fail this, since its winners are the luckiest."""
    search, runs = synthetic(lambda *_: (0.4, 50), caps(20), budget=12_000), sized(100, 200)
    covered, errors, called_better, called_gain = [], [], 0, 0
    for seed in range(runs):
        result = search(seed)
        rows = [row for row in result.rows if row.players == "planner"]
        (own,) = (r for r in rows if (r.variant, r.metric) == (winner(result)["variant"], "one_sided_rate"))
        covered.append(own.low <= 0.4 <= own.high)
        errors.append(own.estimate - 0.4)
        called_better += not all(finalist["is_tied"] for finalist in result.run["finalists"])
        called_gain += any(row.more.get("real") for row in rows)
    assert binom.ppf(0.005, runs, 0.95) <= sum(covered) <= binom.ppf(0.999, runs, 0.96)
    assert abs(np.mean(errors)) < 3 * np.std(errors) / runs**0.5
    assert max(called_better, called_gain) <= 0.05 * runs


@pytest.mark.slow
def test_every_kind_of_figure_covers_its_true_value(synthetic):
    def truth(rules, _=None):
        return 0.3 + 0.004 * option(rules), 60 - 0.3 * option(rules)

    search = synthetic(truth, caps(12), require="turns < 0.98 * base_turns", budget=30_000)
    covered = {}
    for seed in range(40):
        for row in search(seed).rows:
            place = row.metric.startswith("turns")
            true = truth(row.variant)[place] - (truth(row.more["against"])[place] if row.more else 0)
            covered.setdefault(row.metric, []).append(row.low <= true <= row.high)
    assert len(covered) == 6
    assert {metric: 0.91 < np.mean(hits) < 0.99 for metric, hits in covered.items()} == dict.fromkeys(
        covered, True
    )


def test_it_finds_the_best_that_meets_the_requirement_and_drops_the_worse_early(synthetic):
    """A higher cap is less one-sided but longer, and 40 is the highest that is short enough."""
    search = synthetic(
        lambda rules, _: (0.8 - 0.01 * option(rules), 50 + option(rules)),
        caps(60),
        require="turns <= base_turns + 40.5",
        budget=600_000,
    )
    for seed in range(sized(1, 3)):
        result = search(seed)
        assert winner(result)["changes"] == {"payment_cap": "40"}
        first, second, *_ = result.run["rounds"]
        assert (first["candidates"], second["candidates"] <= 30) == (60, True)
        assert 0.999 * 600_000 <= result.run["count"] <= 600_000
    assert "clearly better than every other" in text_of(result)


def test_the_largest_of_several_gaps_makes_no_identical_candidate_better(synthetic):
    search = synthetic(lambda *_: (0.4, 50), caps(2), minimize="seat_spread", budget=10_000)
    runs = sized(40, 100)
    assert sum(not search(seed).run["finalists"][1]["is_tied"] for seed in range(runs)) <= 0.05 * runs


def test_a_requirement_on_the_edge_is_rarely_called_met_for_any_finalist(synthetic):
    """Each of the five has a chance of its own, so uncorrected one search in eight would claim it."""
    search, runs = (
        synthetic(lambda *_: (0.4, 50), caps(5), require="turns <= 50", budget=10_000),
        sized(80, 120),
    )
    claims = sum(
        any(finalist["is_met"] for finalist in search(seed).run["finalists"]) for seed in range(runs)
    )
    assert claims <= binom.ppf(0.99, runs, 0.025)


def test_of_finalists_that_cannot_be_told_apart_the_simplest_wins(synthetic):
    vary = {"payment_cap": [0, 7], "match_games": [10, 11, 12], "hand_size": [4, 5, 6]}
    search = synthetic(lambda rules, _: (0.2 if option(rules) else 0.4, 50), vary, budget=40_000)
    results = [search(seed) for seed in range(10)]
    simplest = [result for result in results if winner(result)["changes"] == {"payment_cap": "7"}]
    assert len(simplest) >= 9
    assert "None is simpler" in text_of(simplest[0])
    assert "payment_cap=0" in page_of(simplest[0]).exports["options"].texts()[0]


def test_when_nothing_meets_the_requirements_the_nearest_is_shown(synthetic):
    truth = lambda rules, _: (0.1 + 0.02 * option(rules), 52 + abs(option(rules) - 9))  # noqa: E731
    result = synthetic(truth, caps(20), require="turns < 50", budget=50_000)()
    assert (winner(result)["changes"], winner(result)["is_met"]) == ({"payment_cap": "9"}, False)
    assert "No rule set was shown to meet" in text_of(result)
    assert "fails “Turns a game under 50”" in text_of(result)
    assert page_of(result).files["best.toml"].startswith("# These rules were NOT shown")


def test_several_aims_give_the_trade_off_and_its_middle(synthetic):
    front = {1: (0.2, 90), 2: (0.3, 60), 3: (0.6, 50)}
    search = synthetic(
        lambda rules, _: front.get(option(rules), (0.65, 95)),
        caps(20),
        minimize="one_sided_rate,turns",
        budget=60_000,
    )
    finalists = search().run["finalists"]
    assert [f["changes"]["payment_cap"] for f in finalists if not f["is_beaten"]] == ["2", "1", "3"]
    assert "trade one aim against another" in text_of(search())


def test_maximizing(synthetic):
    search = synthetic(
        lambda rules, _: (0.05 * option(rules) + 0.1, 50),
        caps(12),
        minimize=None,
        maximize="one_sided_rate",
        budget=50_000,
    )
    assert winner(search())["changes"] == {"payment_cap": "12"}
    assert "| better |" in text_of(search())


@pytest.mark.parametrize(
    ("with_greedy", "merit"),
    [((0.2, 50), "holds"), ((0.45, 50), "shrinks"), ((0.5, 50), "vanishes"), ((0.2, 70), "vanishes")],
)
def test_the_second_player_shows_whether_a_merit_holds(synthetic, with_greedy, merit):
    def truth(rules, player):
        return (0.5, 50) if option(rules) != 1 else with_greedy if player == "greedy" else (0.2, 50)

    result = synthetic(truth, caps(2), require="turns < 60", budget=200_000)()
    assert winner(result)["merit"] == {"greedy": merit}


@pytest.mark.parametrize(("exploited", "is_flagged"), [(1, True), (2, False)])
def test_retraining_flags_a_merit_that_vanishes_and_changes_no_choice(
    synthetic, monkeypatch, exploited, is_flagged
):
    def truth(rules, player):
        is_lost = (player, option(rules)) == ("retrained", exploited)
        return 0.5 if is_lost or not option(rules) else 0.1 + 0.1 * option(rules), 50

    monkeypatch.setattr(
        sampling, "retrained", lambda *_, **__: replace(*read_players("planner"), name="retrained")
    )
    plain = synthetic(truth, caps(2), budget=100_000)()
    result = synthetic(truth, caps(2), budget=100_000, retrain=True)()
    merits = [finalist["merit"] for finalist in result.run["finalists"]]
    assert merits.pop(exploited - 1) == {"greedy": "holds", "retrained": "vanishes"}
    assert merits == [{"greedy": "holds", "retrained": "holds"}]
    ours, theirs = ([row for row in each.rows if row.players == "planner"] for each in (result, plain))
    assert ours == theirs
    page = page_of(result)
    assert ("Beware" in page.whole.summary[0]) == ("Beware" in page.files["best.toml"]) == is_flagged
    assert ("Beware" in page.files["finalist-2.toml"]) != is_flagged
    assert ["retrained", f"Finalist {exploited}", "vanishes"] in [
        x[:3] for x in page.exports["checks"].texts()
    ]


def test_the_trade_off_shades_what_a_requirement_rules_out(synthetic):
    require = ["turns <= 1.1 * base_turns", "turns > 40", "turns * one_sided_rate > 99"]
    outcome = DesignResult.of(synthetic(lambda *_: (0.4, 50), caps(2), require=require, budget=20_000)())
    assert outcome.ruled_out("turns", [39, 41, 54, 56]) == [True, False, False, True]
    assert outcome.ruled_out("one_sided_rate", [0.1]) == [False]


@pytest.mark.parametrize(("sign", "is_met"), [("<=", True), ("<", False)])
def test_the_unchanged_rules_are_exactly_as_long_as_the_base(synthetic, sign, is_met):
    search = synthetic(
        lambda rules, _: (0.6, 40) if option(rules) else (0.3, 50),
        {"payment_cap": [0, 7]},
        require=f"turns {sign} base_turns",
        budget=20_000,
    )
    result = search()
    (unchanged,) = (finalist for finalist in result.run["finalists"] if not finalist["changes"])
    assert unchanged["is_met"] == (unchanged is winner(result)) == is_met
    assert "gain holds" not in text_of(result)


@pytest.mark.parametrize("count", [3, 20])
def test_the_nearest_is_not_the_noisiest(synthetic, count):
    """Long games vary more, so by their own interval they miss a bound far below them by less."""

    def nearest(require):
        search = synthetic(
            lambda rules, _: (0.4, 50 + 10 * option(rules)), caps(count), require=require, budget=50_000
        )
        return winner(search())["changes"]

    assert nearest("turns > 1000") == {"payment_cap": str(count)}
    assert nearest("turns < 1") == {"payment_cap": "1"}
    assert nearest("turns < -1000") == {"payment_cap": "1"}
