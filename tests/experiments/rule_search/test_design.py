"""`design` on real games."""

import json
import shlex
from pathlib import Path

import pytest

from cardlab import compare, design, load, read_result, simulate
from cardlab.tools import design_check as proof
from experiments.core.commands import DesignArguments
from experiments.rule_search import sampling
from experiments.rule_search.build import design_search
from sim.execution.runner import Backend
from tests.experiments.training.test_train import kept_players

SEARCH = (
    "design gandengyan-classic --vary hand_size=4,5,6 --vary draw=refill,trick_winner,everyone "
    "--vary dealer_extra=0,1 --minimize seat_spread "
    "--require turns<=1.2*base_turns --players greedy --budget 40k --jobs 1"
)


def figures(result, variant, metric, key=None):
    rows = result.table.filter(variant=variant, metric=metric).rows(named=True)
    row = next(row for row in rows if row["key"] == key)
    return [round(row[name], 10) for name in ("estimate", "low", "high", "n")]


def test_the_finals_figures_are_those_of_compare_and_simulate():
    aims = "one_sided_rate,finish_1_4,plays_by_kind_pair,decision_rate,abs(leader_advantage)"
    result = design("guandan", "wilds", minimize=aims, budget=10_000, players="greedy", jobs=1)
    other, same = "guandan wilds=false", {"games": 2833, "players": "greedy", "jobs": 1}
    compared = compare("guandan", other, metrics="one_sided_rate,decision_rate,leader_advantage", **same)
    for metric in ("one_sided_rate", "decision_rate", "one_sided_rate_difference"):
        assert figures(result, other, metric) == figures(compared, other, metric)
    simulated = simulate(other, **same)
    assert figures(result, other, "finish_1_4") == figures(simulated, other, "finish", "1-4")
    assert figures(result, other, "plays_by_kind_pair") == figures(simulated, other, "plays_by_kind", "pair")
    advantage = figures(compared, other, "leader_advantage")[0]
    assert figures(result, other, "abs(leader_advantage)")[0] == pytest.approx(abs(advantage))
    assert result.run["variants"][0]["variant"] == "guandan (base)"


def test_a_cards_worth_is_that_of_compare():
    same = {"players": "greedy", "jobs": 1}
    aims = "card_worth_twos,abs(card_worth_wilds)"
    result = design("gandengyan", "hand_size=5,6", minimize=aims, budget=20_000, **same)
    other = "gandengyan hand_size=6"
    compared = compare(other, games=5666, metrics="card_worth", **same)
    twos, wilds = (figures(compared, other, "card_worth", key) for key in ("twos", "wilds"))
    assert figures(result, other, "card_worth_twos") == pytest.approx(twos)
    assert figures(result, other, "abs(card_worth_wilds)")[0] == pytest.approx(abs(wilds[0]))


def test_retraining_checks_each_finalist_with_its_own_player(cardlab, blank_plots):
    line = "design gandengyan --vary hand_size=7,8 --minimize turns --budget 8k --retrain"
    done = cardlab(f"{line} --training-games 200 --jobs 1 --format json --out out")
    result = read_result(next(Path("out").glob("*.json")))
    checked = result.table.filter(players="retrained", metric="turns")
    files = kept_players("out")
    assert (sorted(files), len(files)) == (sorted(checked["variant"]), 3)
    for rules, games, found in checked.select("variant", "n", "estimate").rows():
        alone = simulate(rules, games, players=[files[rules]], metrics="turns", jobs=1)
        assert figures(alone, rules, "turns")[0] == pytest.approx(found)
    again = cardlab(
        "", *shlex.split(result.run["repeat"])[1:], "--jobs", "1", "--format", "json", "--out", "out"
    )
    assert again.out == done.out


def test_only_what_is_named_is_measured_each_in_its_own_matchup():
    result = design(
        "gandengyan", "hand_size=4,5", maximize="skill_edge", require="snowball < 0.5", budget=16_000, jobs=1
    )
    found = result.table.filter(variant="gandengyan hand_size=4").select("metric", "unit", "players").rows()
    assert {row for row in found if "_difference" not in row[0] and "_effect" not in row[0]} == {
        ("skill_edge", "deals", "learned,learned:10%"),
        ("skill_edge", "deals", "planner,greedy"),
        ("snowball", "matches", "learned"),
        ("snowball", "matches", "planner"),
    }


@pytest.mark.parametrize(
    ("option", "count"),
    [
        ("ban_timing", 2),
        ("wilds", 2),
        ("bans_per_colour", 5),
        ("cards.ban.binds", 2),
        ("cards.ban.turns", 17),
        ("cards.green_ban.colours", 16),
    ],
)
def test_an_option_with_no_values_takes_all_that_it_allows(option, count):
    search = design_search(DesignArguments("uno-guandan", {option: None}, minimize="turns"))
    assert len(search.vary[option]) == len(search.candidates) + len(search.skipped) == count


def test_impossible_combinations_are_skipped_and_counted(cardlab):
    """A card that paints must be attached to a play."""
    line = "design uno-guandan --vary cards.palette.timing --vary cards.palette.paint --minimize turns"
    code, out, _ = cardlab(f"{line} --budget 9k --players greedy --jobs 1")
    assert code == 0
    assert "compared 4 rule sets" in out
    assert "skipped: 2." in out


def test_an_aim_that_never_arises_gives_no_answer(cardlab):
    """Without reverses nothing is ever demanded."""
    line = "design uno-guandan --set reverses_per_colour=0 --vary ban_timing --players greedy --budget 4k"
    code, out, _ = cardlab(f"{line} --minimize demand_restricted_single_red --jobs 1")
    assert (code, "There is no answer" in out, "Samples" in out) == (0, True, False)


def test_one_of_rule_sets_that_play_alike_reaches_the_final():
    """Payments change nothing that greedy does."""
    vary = ["hand_size=3,4,5", "spring", "held_doubles"]
    result = design("gandengyan", vary, minimize="plays", budget=20_000, players="greedy", jobs=1)
    assert sorted(f["spec"] for f in result.run["finalists"]) == [
        "gandengyan",
        "gandengyan hand_size=3",
        "gandengyan hand_size=4",
    ]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--vary ban_timing --minimize one_sided", "Did you mean 'one_sided_rate'?"),
        ("--vary ban_timing --minimize ban_declined_pair_rd", "Did you mean 'ban_declined_pair_red'?"),
        ("--vary ban_timing --minimize turns --require turn<3", "Unknown measure 'turn'"),
        ("--vary ban_timing --minimize turns --require base_turn<3", "Unknown measure 'turn'"),
        ("--vary ban_timing --minimize turns --require turns=80", "must compare with"),
        ("--vary ban_timing --minimize turns --require turns", "must compare with"),
        ("--vary ban_timing --minimize turns --require turns<", "missing or out of place"),
        ("--vary ban_timing --minimize turns --require one_sided_rate<45%", "45% is 0.45"),
        ("--vary ban_timing --minimize turns --require leader_advantage<=2", "2 pts write 0.02"),
        ("--vary ban_timing --minimize turns --require 1>abs(leader_advantage)", "write 0.01"),
        ("--vary ban_timing --minimize turns --require 1<2", "must name"),
        ("--vary ban_timing --minimize turns --require 1<turns<3", "chained"),
        ("--vary ban_timing --minimize bans --against guandan --require bans<base_bans", "no base_bans"),
        ("--vary ban_timing --minimize payment_spread", "Unknown measure"),
        ("--vary ban_timing", "at least one measure"),
        ("--vary ban_timing --minimize turns --maximize turns", "twice"),
        ("--vary ban_timing --vary Ban-Timing --minimize turns", "twice"),
        ("--vary ban_timin --minimize turns", "Did you mean 'ban_timing'?"),
        ("--vary ace_attempts --minimize turns", "too many values"),
        ("--vary cards --minimize turns", "cards.ban.binds"),
        ("--vary cards.ban.title --minimize turns", "does not change the game"),
        ("--vary without_kinds --vary level --vary ban_turns --minimize turns", "at most 10,000"),
        ("--vary cards.palette.timing=before_turn,as_turn --minimize turns", "None of the 2 combinations"),
        ("--vary ban_timing --minimize skill_edge --players random", "no skill_edge when random plays"),
        ("--vary ban_turns --vary ban_timing --minimize turns --budget 23k", "at least 24,000"),
        ("--vary ban_timing --minimize card_worth_wilds --budget 19k", "at least 20,000"),
        ("--vary ban_timing --minimize turns --training-games 100", "needs --retrain"),
        ("--minimize turns", "--vary"),
    ],
)
def test_refusals_come_before_any_work(cardlab, monkeypatch, flags, cause):
    monkeypatch.setattr(sampling, "run_tasks", None)
    code, out, err = cardlab(f"design uno-guandan {flags} --out results")
    assert (code, out, err.count("\n"), cause in err) == (2, "", 1, True), err
    assert len(err) < 800
    assert not Path("results").exists()


@pytest.mark.slow
def test_the_report_its_variant_files_and_its_command(cardlab, request, no_embedded_font):
    assert cardlab(f"{SEARCH} --out results --lang zh").code == 0
    request.getfixturevalue("blank_plots")
    (saved,) = Path("results").glob("*.json")
    run = read_result(saved).run
    files = ["best.toml", *(f"finalist-{number}.toml" for number in range(2, len(run["variants"])))]
    assert [load(Path("results", file)).options.model_dump(mode="json") for file in files] == [
        variant["options"] for variant in run["variants"][1:]
    ]
    chinese = saved.with_suffix(".html").read_text("utf-8")
    assert ("找到的最佳规则" in chinese, chinese.count("<img")) == (True, 5)
    assert cardlab("report results --out again --jobs 1").code == 0
    page = Path("again", saved.name).with_suffix(".html").read_text("utf-8")
    for option in run["finalists"][0]["changes"]:
        assert type(load("gandengyan").options).model_fields[option].description[:20] in page
    assert load("again/best.toml").options == load("results/best.toml").options
    assert cardlab("", *shlex.split(run["repeat"])[1:], "--format", "json", "--jobs", "1").out == (
        saved.read_text("utf-8")
    )


@pytest.mark.slow
def test_the_answer_is_the_same_for_any_jobs(cardlab, monkeypatch):
    monkeypatch.setattr("sim.execution.runner._WORTH_WORKERS", 0)
    line = f"{SEARCH} --format json"
    assert json.loads(cardlab(line).out) == json.loads(cardlab(line.replace("--jobs 1", "--jobs 2")).out)


def test_a_stopped_search_goes_on_to_the_same_answer(cardlab, monkeypatch, no_report):
    """It is stopped in the race, and in the final."""
    played, tally, stop = [], sampling.JointRun.tally, [None]

    def counted(run, seed, units):
        if len(played) == stop[0]:
            raise KeyboardInterrupt
        played.append(len(units) * len(run.arms))
        return tally(run, seed, units)

    monkeypatch.setattr(sampling.JointRun, "tally", counted)
    monkeypatch.setattr("sim.execution.runner._LARGEST_FIRST_CHUNK", 20)
    line = f"{SEARCH} --format json"
    whole, games = cardlab(line).out, sum(played)
    for chunks in (25, 57):
        played.clear()
        stop[0] = chunks
        code, out, err = cardlab(f"{line} --out {chunks}")
        assert (code, out, "the same command goes on" in err) == (130, "", True)
        before, stop[0] = sum(played), None
        assert "unfinished run with seed 1, not 2" in cardlab(f"{line} --out {chunks} --seed 2").err
        code, out, err = cardlab(f"{line} --out {chunks}")
        assert (code, out, err.count("Going on from a checkpoint")) == (0, whole, 1)
        assert sum(played) - games < before / 3


def test_every_rule_set_runs_on_one_compiled_kernel():
    search = design_search(
        DesignArguments(
            "uno-guandan-plus", ["ban_timing", "cards.skip.copies", "green_bans"], minimize="turns"
        )
    )
    kernels = {arm.simulation.kernel for each in search.candidates for arm in each.arms.values()}
    assert len(kernels) == 1


def test_the_proof_measures_what_simulate_does():
    search = design_search(
        DesignArguments(
            "gandengyan", "hand_size=3,4,8", minimize="plays", require="turns > 0", players="greedy"
        )
    )
    name = "gandengyan hand_size=4"
    expected = simulate(name, 500, players="greedy", metrics="plays", seed=0, jobs=1)
    assert proof.exhaustive(search, 500, Backend())[name] == pytest.approx(
        figures(expected, name, "plays")[0]
    )
