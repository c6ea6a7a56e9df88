"""The main job: every study behind the paper's tables and each game's distributions."""

from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from experiments import defaults, paper
from experiments.ladder import ladder_studies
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
    "quick": Sizes(100_000, 10_000, 10_000, 4_000, 300),
    "standard": Sizes(10_000_000, 1_000_000, 300_000, 100_000, 5_000),
    "full": Sizes(10_000_000, 2_000_000, 2_000_000, 1_000_000, 50_000),
}
_SIDE_SHARE = 5  # the standard run gives the classic Gandengyan and the blind draws this much less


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
    ladders: dict[str, list[Result]]  # in the full run only

    @property
    def by_ban_turns(self) -> dict[int, Result]:
        both = self.games[paper.VARIANT], self.long_bans
        return {result.run["options"]["ban_turns"]: result for result in both}

    def whole(self) -> Result:
        by_game = (*self.deals.values(), *self.games.values(), *self.matches.values())
        run = stamp("reproduce") | {"size": self.size, "seed": self.seed}
        return joined(
            run,
            [self.paper, self.draws, self.colours, self.long_bans, *by_game, *chain(*self.ladders.values())],
        )


def reproduce(size: str, seed: int, jobs: int, watcher: Watcher | None = None) -> Reproduction:
    sizes, uno = SIZES[size], load(paper.VARIANT)
    by_colour = [metric.name for metric in colour_metrics()]
    long_bans = uno.with_options(ban_turns=paper.BAN_TURNS[-1])
    less = _SIDE_SHARE if size == "standard" else 1
    shares = dict.fromkeys(GAMES, 1) | {GAMES[-1]: less}
    deals = [deal_study(game, sizes.deals // shares[game]).only(None) for game in GAMES]
    ladders = {game: ladder_studies(load(game)) for game in GAMES} if size == "full" else {}
    studies = [
        # The slowest kernel to compile goes first, so that the others compile beside it.
        play_study(long_bans, sizes.long_ban_games, None, defaults.PLAYER),
        Study("odds", uno, [draw_survey()], sizes.deals // less, "draws"),
        deal_study(uno, sizes.colour_deals).only(by_colour),
        *(study.only(name for name in study.metrics if name not in by_colour) for study in deals),
        *(play_study(game, sizes.games // shares[game], None, defaults.PLAYER) for game in GAMES),
        *(play_study(game, None, sizes.matches, defaults.PLAYER) for game in GAMES),
        *chain(*ladders.values()),
    ]
    results = iter(conduct(studies, seed, jobs, watcher))
    under_long_bans, draws, colours = next(results), next(results), next(results)
    by_game = [{game: next(results) for game in GAMES} for _ in ("deals", "games", "matches")]
    rungs = {game: [next(results) for _ in ladder] for game, ladder in ladders.items()}
    dealt, played, matched = by_game
    figures = paper.paper_figures()
    return Reproduction(size, seed, figures, draws, colours, under_long_bans, dealt, played, matched, rungs)
