"""The main job: every study behind the paper's tables and each game's distributions."""

from dataclasses import dataclass
from typing import NamedTuple

from experiments import defaults, paper
from experiments.questions import deal_study, play_study
from experiments.result import Result, joined, stamp
from experiments.study import Study, conduct
from sim.runner import Watcher
from variants import load
from variants.uno_guandan.colours import colour_metrics
from variants.uno_guandan.draws import draw_survey

GAMES = ("guandan", "uno-guandan", "gandengyan", "gandengyan-classic")


class Sizes(NamedTuple):
    deals: int
    games: int
    colour_deals: int  # for Table 2's dealt hands, which cost far more than other deals
    long_ban_games: int
    matches: int


SIZES = {
    "quick": Sizes(200_000, 20_000, 20_000, 10_000, 1_000),
    "standard": Sizes(10_000_000, 1_000_000, 500_000, 200_000, 20_000),
    "full": Sizes(20_000_000, 2_000_000, 2_000_000, 2_000_000, 100_000),
}


@dataclass(frozen=True)
class Reproduction:
    size: str
    seed: int
    paper: Result
    draws: Result
    colours: Result
    long_bans: Result
    deals: dict[str, Result]
    games: dict[str, Result]
    matches: dict[str, Result]

    @property
    def by_ban_turns(self) -> dict[int, Result]:
        both = self.games[paper.VARIANT], self.long_bans
        return {result.run["options"]["ban_turns"]: result for result in both}

    def whole(self) -> Result:
        by_game = (*self.deals.values(), *self.games.values(), *self.matches.values())
        run = stamp("reproduce") | {"size": self.size, "seed": self.seed}
        return joined(run, [self.paper, self.draws, self.colours, self.long_bans, *by_game])


def reproduce(size: str, seed: int, jobs: int, watcher: Watcher | None = None) -> Reproduction:
    sizes, uno = SIZES[size], load(paper.VARIANT)
    by_colour = [metric.name for metric in colour_metrics()]
    long_bans = uno.with_options(ban_turns=paper.BAN_TURNS[-1])
    deals = [deal_study(game, sizes.deals) for game in GAMES]
    studies = [
        # The slowest kernel to compile goes first, so that the others compile beside it.
        play_study(long_bans, sizes.long_ban_games, None, defaults.PLAYER),
        Study("odds", uno, [draw_survey()], sizes.deals, "draws"),
        deal_study(uno, sizes.colour_deals).only(by_colour),
        *(study.only(name for name in study.metrics if name not in by_colour) for study in deals),
        *(play_study(game, sizes.games, None, defaults.PLAYER) for game in GAMES),
        *(play_study(game, None, sizes.matches, defaults.PLAYER) for game in GAMES),
    ]
    results = iter(conduct(studies, seed, jobs, watcher))
    under_long_bans, draws, colours = next(results), next(results), next(results)
    by_game = [{game: next(results) for game in GAMES} for _ in ("deals", "games", "matches")]
    return Reproduction(size, seed, paper.paper_figures(), draws, colours, under_long_bans, *by_game)
