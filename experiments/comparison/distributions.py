"""The distributions that a comparison keeps of each variant, beside its means."""

from typing import NamedTuple

from experiments.comparison.measures import IN_MATCHES, SELF_PLAY, Matchup
from experiments.core.marks import N_

DISTRIBUTION = "_distribution"  # added to the name of a metric of `simulate`


class Distribution(NamedTuple):
    title: str
    axis: str
    matchup: Matchup


DISTRIBUTIONS = {
    "turns_distribution": Distribution(N_("Turns a game"), N_("Turns"), SELF_PLAY),
    "plays_distribution": Distribution(N_("Plays in a game"), N_("Plays"), SELF_PLAY),
    "tricks_distribution": Distribution(N_("Tricks in a game"), N_("Tricks"), SELF_PLAY),
    "bombs_played_distribution": Distribution(N_("Bombs a game"), N_("Bombs"), SELF_PLAY),
    "payment_distribution": Distribution(N_("What a loser pays"), N_("Points"), SELF_PLAY),
    "match_length_distribution": Distribution(N_("Rounds a match"), N_("Rounds"), IN_MATCHES),
}
