"""The experiments as Python functions. The command line calls these too."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

from experiments import defaults
from experiments.advice.build import hand_experiment
from experiments.comparison import build as comparisons
from experiments.core.arguments import Count, Expressions, Names, VariantLike, read_seed
from experiments.core.backends import open_backend
from experiments.core.experiment import Runnable
from experiments.result import Result, as_result
from experiments.rule_search.build import Vary, design_search
from experiments.simulation.build import deal_experiment, measuring, play_experiment
from experiments.simulation.precision import refuse_count
from experiments.training.build import training_run
from variants.interactive.protocol import Hand


def odds(
    variant: VariantLike,
    deals: Count = defaults.DEALS,
    *,
    event: Expressions | None = None,
    given: Expressions | None = None,
    by: Names | None = None,
    save_games: str | PathLike[str] | None = None,
    metrics: Names | None = None,
    seed: Count = defaults.SEED,
    jobs: Count | None = None,
    scheduler: str | None = None,
    device: str = "cpu",
) -> Result:
    """Estimate what dealt hands hold, by Monte Carlo and, wherever it is practical, by exact counting.

    Args:
        variant: A `Variant`, a preset's name or the path of a TOML file.
        deals: The number of deals, such as 10_000, 1e6 or "1M".
        event: An expression whose chance is wanted, such as "wilds >= 2", or a list of them.
            `docs/events.md` describes expressions.
        given: A condition under which to count the event. Of a list, all must hold.
        by: The columns by whose values to break the result down.
        save_games: A `.parquet` file to which to write a row for each deal or game.
        metrics: The only metrics to measure. `cardlab variants NAME` lists them.
        seed: The same seed always gives the same result.
        jobs: The number of processes, by default one for each core. It does not change the result.
        scheduler: The address of a dask cluster to run on.
        device: "cpu", or "cuda" for a GPU.

    Returns:
        The built-in metrics of the deal, or the chance of each event.

    Raises:
        InputError: An argument is wrong. The message says which, and why.

    Example:
        >>> import cardlab
        >>> result = cardlab.odds("guandan", deals=1000, event="base_cards = 27", jobs=1)
        >>> result.table.select("metric", "estimate", "n").rows()
        [('event', 1.0, 1000)]
    """
    experiment = measuring(deal_experiment(variant, deals), metrics, event, given, by, save_games)
    return _run(experiment, seed, jobs, scheduler, device)


def simulate(
    variant: VariantLike,
    games: Count | None = None,
    *,
    matches: Count | None = None,
    precision: float | str | None = None,
    players: Any = None,
    lineup: Any = None,
    per: str | None = None,
    event: Expressions | None = None,
    given: Expressions | None = None,
    by: Names | None = None,
    save_games: str | PathLike[str] | None = None,
    metrics: Names | None = None,
    seed: Count = defaults.SEED,
    jobs: Count | None = None,
    scheduler: str | None = None,
    device: str = "cpu",
) -> Result:
    """Estimate what happens in single games, or in whole matches.

    Args:
        variant: A `Variant`, a preset's name or the path of a TOML file.
        games: The number of single games, by default 100,000.
        matches: A number of whole matches to play instead.
        precision: In place of a count, play enough games for a win rate within this much, such as 0.01.
        players: One player for all seats, or two, who play each deal in every seating. A player is a name,
            such as "greedy" or "learned", a trained `.npz` file, or a class with a method `choose(view)`.
            The default is "planner".
        lineup: In place of `players`, a player for each seat, such as "planner,greedy,random,greedy". Each
            deal is played again with every player one seat on, until all are back in place.
        per: What events, conditions, breakdowns and saved rows are about: each "game", "turn" or "match".
            By default it is each game, but a figure that names only columns of matches counts matches.
        event: An expression whose chance is wanted, such as "wilds >= 2", or a list of them.
            `docs/events.md` describes expressions.
        given: A condition under which to count the event. Of a list, all must hold.
        by: The columns by whose values to break the result down.
        save_games: A `.parquet` file to which to write a row for each deal or game.
        metrics: The only metrics to measure. `cardlab variants NAME` lists them.
        seed: The same seed always gives the same result.
        jobs: The number of processes, by default one for each core. It does not change the result.
        scheduler: The address of a dask cluster to run on.
        device: "cpu", or "cuda" for a GPU.

    Returns:
        The built-in metrics of play, or the chance of each event.

    Raises:
        InputError: An argument is wrong. The message says which, and why.
        GameError: A player failed or made an illegal move, or a game would not end.

    Example:
        >>> import cardlab
        >>> result = cardlab.simulate("guandan", games=100, players="greedy", metrics="finish", jobs=1)
        >>> result.table["key"].to_list()
        ['1-2', '1-3', '1-4']
    """
    if precision is not None:
        refuse_count(games, matches)
    base = play_experiment(variant, games, matches, players, lineup)
    experiment = measuring(base, metrics, event, given, by, save_games, precision, per)
    return _run(experiment, seed, jobs, scheduler, device)


def compare(
    *variants: VariantLike | Sequence[VariantLike],
    games: Count | None = None,
    precision: float | str | None = None,
    players: Names = defaults.LINEUP,
    search_games: Count | None = None,
    independent: bool = False,
    retrain: bool = False,
    training_games: Count | None = None,
    metrics: Names | None = None,
    seed: Count = defaults.SEED,
    jobs: Count | None = None,
    scheduler: str | None = None,
) -> Result:
    """Score variants on fairness, swing, length and skill, and test how each differs from the first.

    Args:
        *variants: Variants, presets or TOML files, singly or in a list. A name may be followed by changes,
            as in "guandan wilds=false".
        games: The number of games for each variant and player.
        precision: In place of a count, play enough games for a win rate within this much, such as 0.01.
        players: The players, each of whom gets a scorecard.
        search_games: The number of games for `search`, which is slow.
        independent: Whether each variant gets its own seed, in place of the same deals.
        retrain: Whether to add the player `retrained`, which is `learned` trained further for each variant,
            and to say which conclusions survive its play.
        training_games: The games that each variant's training gets. The default is that of `train`.
        metrics: The only measures to report. `docs/comparing.md` lists them.
        seed: The same seed always gives the same result.
        jobs: The number of processes, by default one for each core. It does not change the result.
        scheduler: The address of a dask cluster to run on.

    Returns:
        Each variant's scorecard. A metric that ends in `_difference` is a difference from the first variant.

    Raises:
        InputError: An argument is wrong. The message says which, and why.
        GameError: A player failed or made an illegal move, or a game would not end.

    Example:
        >>> import cardlab
        >>> both = ["guandan", "guandan wilds=false"]
        >>> result = cardlab.compare(both, games=100, players="greedy", metrics="turns", jobs=1)
        >>> result.table["metric"].to_list()
        ['turns', 'turns', 'turns_difference']
    """
    flat: list[Any] = []
    for given in variants:
        flat += given if isinstance(given, list | tuple) else [given]
    experiment = comparisons.comparison(flat, games, players, metrics, search_games, independent)
    return _run(
        comparisons.retraining(experiment, games, precision, retrain, training_games), seed, jobs, scheduler
    )


def sweep(
    variant: VariantLike,
    vary: Mapping[str, Iterable[object] | str],
    *,
    games: Count | None = None,
    precision: float | str | None = None,
    players: Names = defaults.LINEUP,
    search_games: Count | None = None,
    independent: bool = False,
    metrics: Names | None = None,
    seed: Count = defaults.SEED,
    jobs: Count | None = None,
    scheduler: str | None = None,
) -> Result:
    """Compare a variant with itself, across the values of one or two options.

    Args:
        variant: A `Variant`, a preset's name or the path of a TOML file.
        vary: The values of each option. With two options, every combination is played.
        games: The number of games for each variant and player.
        precision: In place of a count, play enough games for a win rate within this much, such as 0.01.
        players: The players, each of whom gets a scorecard.
        search_games: The number of games for `search`, which is slow.
        independent: Whether each variant gets its own seed, in place of the same deals.
        metrics: The only measures to report. `docs/comparing.md` lists them.
        seed: The same seed always gives the same result.
        jobs: The number of processes, by default one for each core. It does not change the result.
        scheduler: The address of a dask cluster to run on.

    Returns:
        The scorecard of `compare`, with a column for each option.

    Raises:
        InputError: An argument is wrong. The message says which, and why.
        GameError: A player failed or made an illegal move, or a game would not end.

    Example:
        >>> import cardlab
        >>> vary = {"wilds": [True, False]}
        >>> result = cardlab.sweep("guandan", vary, games=100, players="greedy", metrics="turns", jobs=1)
        >>> result.table.filter(metric="turns")["wilds"].to_list()
        [True, False]
    """
    experiment = comparisons.sweep(variant, vary, games, players, metrics, search_games, independent)
    return _run(comparisons.to_precision(experiment, games, precision), seed, jobs, scheduler)


def design(
    variant: VariantLike,
    vary: Vary,
    *,
    minimize: Names | None = None,
    maximize: Names | None = None,
    require: Expressions | None = None,
    against: VariantLike | None = None,
    budget: Count | None = None,
    players: Names = defaults.DESIGN_PLAYERS,
    retrain: bool = False,
    training_games: Count | None = None,
    seed: Count = defaults.SEED,
    jobs: Count | None = None,
    scheduler: str | None = None,
) -> Result:
    """Search the values of some options for the rules that best meet some aims and requirements.

    Args:
        variant: A `Variant`, a preset's name or the path of a TOML file.
        vary: The values of each option, where None is all that it allows. Or a list of texts such as
            "ban_timing" and "ban_turns=2,4,8".
        minimize: The measures to make small. `docs/design.md` says which there are.
        maximize: The measures to make large.
        require: What must hold, such as "turns <= 1.05 * base_turns", or a list of such conditions.
        against: The base, whose measures begin with `base_`. By default it is the unchanged variant.
        budget: The number of games to play in all. The default takes about three minutes on two cores.
        players: The player of the search, and then those that check the finalists.
        retrain: Whether to train a player for the base and for each finalist, and check with those too.
        training_games: The games that each of those trainings gets. The default is that of `train`.
        seed: The same seed always gives the same result.
        jobs: The number of processes, by default one for each core. It does not change the result.
        scheduler: The address of a dask cluster to run on.

    Returns:
        The figures of the base and the finalists, from fresh deals. `run["finalists"]` lists the finalists,
        with the winner first, and `load` takes the `spec` of each.

    Raises:
        InputError: An argument is wrong. The message says which, and why.
        GameError: A player failed or made an illegal move, or a game would not end.

    Example:
        >>> import cardlab
        >>> found = cardlab.design("gandengyan", "seats=2,6", maximize="leader_win_rate", budget="9k", jobs=1)
        >>> found.run["finalists"][0]["spec"]
        'gandengyan seats=2'
    """
    search = design_search(
        variant, vary, minimize, maximize, require, against, budget, players, retrain, training_games
    )
    return _run(search, seed, jobs, scheduler)


def hand(
    cards: Hand,
    variant: VariantLike = defaults.HAND_VARIANT,
    *,
    others: Sequence[Hand | int | None] | str = (),
    games: Count | None = None,
    players: Names = defaults.PLAYER,
    seed: Count = defaults.SEED,
    jobs: Count | None = None,
    scheduler: str | None = None,
    **position: Any,
) -> Result:
    """List a hand's plays, and estimate its chances or, in an endgame, those of each move.

    Args:
        cards: The hand of seat 0, such as "S3 99 A".
        variant: A `Variant`, a preset's name or the path of a TOML file.
        others: The next seats' hands, which make it an endgame. Each is cards, a number of unknown cards,
            or None if nothing is known.
        games: The number of times to play the position out, for each move.
        players: The one built-in or trained player who takes every seat.
        seed: The same seed always gives the same result.
        jobs: The number of processes, by default one for each core. It does not change the result.
        scheduler: The address of a dask cluster to run on.
        **position: `to_beat`, `turn`, `maker` and `played`; in UNO-Guandan `banned`, `demand` and
            `direction`; in Gandengyan `wild_rank` and `stock`. `docs/hands.md` describes them.

    Returns:
        The legal plays, the bombs, the best split and the planner's choice, with the chances of winning.

    Raises:
        InputError: An argument is wrong. The message says which, and why.

    Example:
        >>> import cardlab
        >>> result = cardlab.hand("S3 S9 SA", others=["KK", 3, "7"], to_beat="8", games=50, jobs=1)
        >>> result.table.filter(metric="legal_plays", kind="single")["cards"].to_list()
        ['S9', 'SA']
    """
    return _run(hand_experiment(cards, variant, others, games, players, **position), seed, jobs, scheduler)


def train(
    variant: VariantLike,
    save: str | PathLike[str],
    *,
    games: Count | None = None,
    start: str | PathLike[str] = defaults.PLAYER,
    against: str | PathLike[str] | None = None,
    restart: bool = False,
    seed: Count = defaults.SEED,
    jobs: Count | None = None,
) -> Result:
    """Train a player for a variant, save it, and measure it on deals that it never saw.

    Until it ends, it keeps a checkpoint beside the file, from which the same call goes on.

    Args:
        variant: A `Variant`, a preset's name or the path of a TOML file.
        save: The `.npz` file to write. Its path then works wherever a player's name does.
        games: The number of games to learn from. The default takes under five minutes on two cores.
        start: What it starts as: "planner", "learned" or a trained file.
        against: A player to learn to beat, in place of self-play. The result then says what the learner
            does differently. For changed rules a second learner is trained under the preset, as a yardstick.
        restart: Whether to discard the checkpoint of a stopped training.
        seed: The same seed always gives the same result.
        jobs: The number of cores, by default all. It does not change the result.

    Returns:
        Its strength against the planner and any opponent, and its learning curve.

    Raises:
        InputError: An argument is wrong, or the file cannot be written. The message says which, and why.
        GameError: A game would not end.

    Example:
        >>> import cardlab
        >>> result = cardlab.train("gandengyan", "mine.npz", games=1000, jobs=1)
        >>> result.table.filter(metric="win_rate")["players"].to_list()
        ['mine.npz,planner']
        >>> cardlab.simulate("gandengyan", 100, players="mine.npz", jobs=1).run["trained"][0]["rules"]
        'gandengyan'
    """
    return _run(training_run(variant, save, games, start, against, restart), seed, jobs, None)


def reproduce(size: str, *, seed: Count, jobs: Count | None, scheduler: str | None) -> Result:
    """Run all the experiments behind the paper's tables, at the size "quick", "standard" or "full"."""
    from experiments.paper.experiment import PaperExperiment

    return _run(PaperExperiment(size), seed, jobs, scheduler)


def _run(
    experiment: Runnable, seed: object, jobs: object, scheduler: str | None, device: str = "cpu"
) -> Result:
    number = read_seed(seed)
    with open_backend(jobs, scheduler, device) as backend:
        return as_result(experiment.run(number, backend))
