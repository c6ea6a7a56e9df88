"""A rule is measured where it acts, and the very same games get no verdict."""

from contextlib import suppress
from functools import cache
from itertools import islice

import pytest

from experiments import compare, design, simulate, sweep
from experiments.reports.pages import page_of
from sim.errors import InputError
from tests.support import GAMES, played_rows, sized
from variants import load

ASKED = {"players": "greedy", "jobs": 1}
NO_TRIBUTE = "guandan-club tribute=false"


def answers(result):
    return {section.heading: section.answer for section in page_of(result).whole.sections if section.answer}


@pytest.mark.parametrize("game", ["guandan", "gandengyan"])
def test_the_options_of_matches_are_those_that_change_matches_and_no_single_game(game):
    # Some options act only where another is set, so they are tried under each of these.
    settings = {
        "guandan": [{"start_level": "5"}, {"straight_flush_beats": 4, "start_level": "Q", "decks": 3}],
        "gandengyan": [
            {"bombs": True, "hand_size": 8, "draw": "everyone"},
            {"bombs": True, "hand_size": 12, "draw": "none", "follow": "any_higher", "sides": "dealer_alone"}
            | {"wild_in_last_play": True, "kinds": {"pair_with_two": {"each": 2, "singles": 2}}},
        ],
    }[game]
    options = type(load(game).options)

    def neighbours(start, name):
        for value in [(1, 1, 1)] if name == "level_steps" else islice(start.options.values(name).every(), 3):
            if value != getattr(start.options, name):
                with suppress(InputError):
                    yield start.with_options(**{name: value})

    @cache
    def played(variant, count, matches):
        rows = played_rows(variant, "random", count, 1, matches)
        return [rows[field].tolist() for field in fields]

    def changes(name, matches):
        """Most options show in the first few games."""
        starts = [load(game, **setting) for setting in settings]
        return any(
            played(start, count, matches) != played(changed, count, matches)
            for count in ([30] if matches else [50, sized(700, 2000)])
            for start in starts
            for changed in neighbours(start, name)
        )

    fields = ["turns", "winner", *(["winnings"] if game == "gandengyan" else [])]
    untried = ("kinds", "leave_out", "extra_shown")  # Two list no values, and random players ignore the last.
    idle = [name for name in options.model_fields if name not in untried and not changes(name, False)]
    assert sorted(idle) == sorted(options.of_matches)
    assert [name for name in idle if not changes(name, True)] == []


@pytest.mark.parametrize("game", GAMES)
def test_the_options_of_single_games_are_those_that_matches_drop(game):
    variant = load(game, **({} if game == "gandengyan" else {"level": "7"}))
    assert variant.for_matches().options == load(game).options


def test_tribute_is_judged_in_matches():
    matches, percents = sized((300, pytest.approx([66.6, 55.5], abs=2)), (2000, [66.6, 55.5]))
    metrics = "leader_win_rate,leader_advantage"
    result = compare(
        "guandan-club", NO_TRIBUTE, games=10 * matches, players="planner", metrics=metrics, jobs=1
    )
    rates = result.rows_of("leader_win_rate")
    assert [round(100 * row.estimate, 1) for row in rates] == percents
    assert {(row.n, row.unit) for row in rates} == {(matches, "matches")}
    assert answers(result) == {"Is it fair?": f"{NO_TRIBUTE} against guandan-club: fairer."}
    assert "within whole matches: tribute." in page_of(result).whole.notes[0]


@pytest.mark.parametrize(
    ("game", "option", "values"),
    [
        ("guandan", "level_steps", [(3, 2, 1), (1, 1, 1)]),
        ("gandengyan-classic", "dealer", ["winner", "rotates"]),
    ],
)
def test_a_sweep_and_a_search_give_the_figures_of_matches(game, option, values):
    swept = sweep(game, {option: values}, games=600, **ASKED)
    searched = design(game, {option: values}, minimize="turns", budget=8000, **ASKED)
    changed = load(game, **{option: values[1]})
    for result in (swept, searched):
        row = result.find("turns", variant=changed.name, player="greedy")
        alone = simulate(changed, matches=row.n, metrics="turns", **ASKED).find("turns")
        assert (row.unit, row.estimate, row.low) == ("matches", alone.estimate, pytest.approx(alone.low))
        assert result.run["match_rules"] == [option]
    assert {row.metric for row in swept.rows if row.unit != "matches"} == {
        "luck_share",
        "luck_share_difference",
    }
    assert swept.rows_of("card_worth")
    assert swept.rows_of("turns_distribution")


def test_a_cards_worth_in_matches_includes_what_tribute_does_to_it():
    """The loser's best card is paid away, so being dealt a big joker is worth less."""
    result = compare("guandan", "guandan tribute=false", metrics="card_worth", games=10_000, **ASKED)
    paid, kept = (row for row in result.rows_of("card_worth") if row.key == "big_jokers")
    assert (paid.unit, paid.estimate != kept.estimate, paid.low > 0) == ("matches", True, True)


def test_rules_of_both_kinds_are_measured_in_both_or_refused():
    other = "guandan level=7 tribute=false"
    result = compare("guandan", other, games=300, **ASKED)
    single, whole = result.rows_of("turns", variant=other)
    assert (single.key, single.unit, whole.key, whole.unit) == (None, "games", "in_matches", "matches")
    assert single.estimate == played_rows(load(other), "greedy", 300).turns.mean()
    assert "Turns a game (in matches)" in [
        line[0] for line in page_of(result).exports["pace-and-choice"].lines
    ]
    with pytest.raises(InputError, match="level acts only in single rounds, and tribute only in matches"):
        design("guandan", ["level=2,7", "tribute"], minimize="turns")


def test_a_precision_is_reached_in_matches():
    result = compare("guandan", "guandan tribute=false", metrics="leader_win_rate", precision=0.02, **ASKED)
    assert all(row.unit == "matches" and 0.013 < (row.high - row.low) / 2 <= 0.02 for row in result.rows)


def test_the_very_same_games_get_no_verdict():
    """Greedy's play does not depend on the payments."""
    same = "gandengyan against Variant 1: the very same games, so no verdict."
    result = compare("gandengyan payment_cap=1000000", "gandengyan", games=300, **ASKED)
    assert set(answers(result).values()) == {same}
    assert page_of(result).whole.summary[0].endswith("so there is no verdict.")
    result = compare("gandengyan payment_cap=2", "gandengyan", games=300, **ASKED)
    assert answers(result)["Is it fair?"].endswith("so no verdict.")
    assert answers(result)["How much does a game swing?"].endswith("swingier.")
    assert [row.metric for row in result.rows if "p_value" in row.more] == ["payment_spread_difference"]


def test_an_equal_figure_from_other_games_is_tested():
    """Who leads after a seat is out cannot change who was out first."""
    result = compare("guandan", "guandan partner_leads=false", metrics="leader_advantage", games=300, **ASKED)
    (row,) = result.rows_of("leader_advantage_difference")
    assert (row.estimate, row.more["p_value"], "same_games" in row.more) == (0, 1, False)


def test_a_sweep_and_a_search_say_that_the_games_are_the_same():
    swept = sweep("gandengyan", {"spring": ["table", "none"]}, metrics="turns", games=100, **ASKED)
    assert page_of(swept).whole.summary[0].endswith("so there is no verdict.")
    searched = design("gandengyan", "spring", minimize="turns", budget=8000, **ASKED)
    assert page_of(searched).whole.glance.texts()[0][-1] == "the very same games, so no verdict"
