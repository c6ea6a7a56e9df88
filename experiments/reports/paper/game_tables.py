"""The games side by side: bombs, and the headline figures of play."""

from collections.abc import Mapping, Sequence

from experiments.core.estimates import Estimates, Method
from experiments.core.marks import N_
from experiments.paper.experiment import Reproduction
from experiments.render.document import Cell, Column, Table, plain_columns
from experiments.render.i18n import listing, pgettext, term, translate, variant_text
from experiments.render.numbers import METHOD_NAMES, count_text, samples_text


def _side_by_side(
    title: str,
    results: Mapping[str, Estimates],
    metrics: Mapping[str, str],
    methods: Sequence[Method] = ("simulated",),
) -> Table:
    """A column for each game and method. A distribution gives its mean, and other metrics every key."""
    sources = [(game, method) for game in results for method in methods]
    lines: list[list[Cell]] = []
    for metric, wording in metrics.items():
        found = dict.fromkeys(row.key for result in results.values() for row in result.rows_of(metric))
        axis = next((r.run["metrics"][metric]["axis"] for r in results.values() if r.rows_of(metric)), "")
        sizes = sorted(filter(lambda key: str(key).isdigit(), found), key=lambda key: int(str(key)))
        for key in [None] if None in found else dict.fromkeys([*sizes, *found]):
            cells = [results[game].find(metric, key, method) for game, method in sources]
            name = count_text(int(str(key)), "cards") if key in sizes else key and term(pgettext(axis, key))
            lines.append([translate(wording, key=name), *cells])
    columns = [
        Column(
            f"{game}_exact" if method == "exact" else game,
            listing([variant_text(game), translate(METHOD_NAMES[method])])
            if len(methods) > 1
            else variant_text(game),
        )
        for game, method in sources
    ]
    return Table(title, [*plain_columns(N_("Figure")), *columns], lines, [samples_text(*results.values())])


def _with(results: Mapping[str, Estimates], metric: str) -> dict[str, Estimates]:
    return {game: result for game, result in results.items() if metric in result.run["metrics"]}


def bombs_dealt(done: Reproduction) -> Table:
    metrics = {
        "natural_bombs": N_("Natural bombs a hand"),
        "table_bombs": N_("Natural bombs at the table"),
        "rank_bombs_with_wilds": N_("Bombs a hand, with wilds"),
        "natural_bombs_by_size": N_("Natural bombs a hand, of {key}"),
        "bomb_of_size": N_("Can form a bomb of {key}, with wilds"),
        "straight_flush_natural": N_("Natural straight flush"),
        "straight_flush_with_wilds": N_("Straight flush, with wilds"),
        "four_jokers": N_("Four jokers"),
    }
    return _side_by_side(
        N_("Bombs dealt"), _with(done.deals, "natural_bombs"), metrics, ("exact", "simulated")
    )


def opening_hands(done: Reproduction) -> Table:
    metrics = {
        "wilds": N_("Wilds a hand"),
        "twos": N_("Natural 2s a hand"),
        "pairs": N_("Natural pairs a hand"),
        "bombs": N_("Natural bombs a hand"),
        "can_form_natural": N_("Holds a natural {key}"),
        "can_form_with_wilds": N_("Can form a {key}, with wilds"),
    }
    return _side_by_side(
        N_("Gandengyan's opening hands"), _with(done.deals, "twos"), metrics, ("exact", "simulated")
    )


def bombs_played(done: Reproduction) -> Table:
    metrics = {"bombs_played": N_("All bombs"), "bombs_played_by_size": N_("{key}")}
    return _side_by_side(N_("Bombs played a game, by size"), _with(done.games, "bombs_played"), metrics)


def play(done: Reproduction) -> Table:
    metrics = {
        "leader_win_rate": N_("The first leader's side wins"),
        "turns": N_("Turns a game"),
        "plays": N_("Plays a game"),
        "finish": N_("Finish {key}"),
        "bans": N_("Bans a game"),
        "reverses": N_("Reverses a game"),
        "palettes": N_("Palettes a game"),
        "harvests": N_("Harvests a game"),
        "yields": N_("Yields a game"),
        "payment": N_("Points that a loser pays"),
        "spring_rate": N_("Springs"),
        "blocked_rate": N_("Blocked games"),
    }
    return _side_by_side(N_("Single games"), done.games, metrics)


def matches(done: Reproduction) -> Table:
    metrics = {
        "match_length": N_("Rounds a match"),
        "tribute": N_("Tribute: {key}"),
        "match_turns": N_("Turns a match"),
        "match_total": N_("The winner's total"),
        "match_tie_rate": N_("Shared wins"),
    }
    return _side_by_side(N_("Whole matches"), done.matches, metrics)
