"""The metrics that games have in common, each defined once.

`at` is `column_numbers` of a game's row, which has the fields that the metric names.
"""

from typing import Any, Literal

from sim.stats.metrics import Metric, distribution, figure

# What a game calls the play of one deal.
Noun = Literal["game", "round"]

# For each count: the title of its axis, and its own title in a game and in a round.
_COUNTS = {
    "turns": ("Turns", "Turns in a game, passes included", "Turns in a round, passes included"),
    "plays": ("Plays", "Plays in a game", "Plays in a round"),
    "tricks": ("Tricks", "Tricks in a game", "Tricks in a round"),
    "bombs_played": ("Bombs", "Bombs played in a game", "Bombs played in a round"),
}


def count_metric(name: str, at: Any, noun: Noun, top: int) -> Metric:
    """Describe the distribution of turns, plays, tricks or bombs played, with a bin for each up to `top`."""
    axis, in_game, in_round = _COUNTS[name]
    title = in_game if noun == "game" else in_round
    return distribution(name, title, axis, getattr(at, name), at.header.one, top)


def leader_win_rate(at: Any, has_teams: bool) -> Metric:
    title = "Rounds won by the first leader's side" if has_teams else "Games won by the dealer, who leads"
    return figure("leader_win_rate", title, at.leader_won, at.header.one)


def repeat_win_rate(at: Any) -> Metric:
    return figure("repeat_win_rate", "The last winner wins again", at.repeated, at.rematch)
