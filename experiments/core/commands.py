"""The one declaration of each experiment's arguments, as a user gives them.

The command line and the Python function are both made from these records, and the question's module `build`
checks them. A docstring's first line is the command's help, and the whole is the function's.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Annotated, Any

from experiments import defaults
from experiments.core.arguments import Count, Expressions, FileName, Flag, Names, VariantLike

MANY = list[str]
_VARIANT = 'A preset (`cardlab variants` lists them) or a TOML file, perhaps with changes: "guandan level=7".'
_COUNT = "Write it as 1000000, 1_000_000, 1e6 or 1M."

Cards = str | Iterable[str]
Vary = Mapping[str, Iterable[object] | str | None] | Sequence[str] | str
OneVariant = Annotated[VariantLike, Flag("VARIANT", _VARIANT, is_positional=True)]
Seed = Annotated[Count, Flag("N", "The same seed always gives the same result.")]
Jobs = Annotated[
    Count | None, Flag("N", "The processes to use, by default one a core. It changes no figure.")
]
Games = Annotated[Count | None, Flag("N", f"Single games, by default {defaults.GAMES:,}. {_COUNT}")]
Precision = Annotated[
    float | str | None, Flag("E", "In place of a count, play enough for a win rate within ±E, as in 0.001.")
]
Metrics = Annotated[
    Names | None, Flag("NAME", "Only these metrics, which `cardlab variants NAME` lists.", MANY, "metric")
]
_PLAYERS = (
    "One player for all seats, or two, who play each deal in every seating: random, greedy, planner, learned "
    "(the default), search[:EFFORT] or a trained FILE.npz, each perhaps with a restriction such as :no-bombs "
    "or a share of random moves such as :5%. Or your own class with a method `choose(view)`, as in "
    "my_bot.py:MyBot."
)
_IN_SIMULATE = (
    "Or outside, for a bot that speaks the Guandan competition's protocol. Three or more are rated."
)
Players = Annotated[Any, Flag("A[,B]", _PLAYERS, MANY)]
Lineup = Annotated[
    Any,
    Flag("A,B,C,D", "In place of players: one for each seat. They move round the table for each deal.", MANY),
]


@dataclass(frozen=True, kw_only=True)
class RunArguments:
    """What every run takes."""

    seed: Seed = defaults.SEED
    jobs: Jobs = None


@dataclass(frozen=True, kw_only=True)
class ClusterArguments(RunArguments):
    scheduler: Annotated[str | None, Flag("ADDRESS", "Run on the dask cluster there.")] = None


@dataclass(frozen=True, kw_only=True)
class EventArguments(ClusterArguments):
    """What `odds` and `simulate` share."""

    event: Annotated[
        Expressions | None,
        Flag(
            "EXPR", 'Your own question, as in "natural_bombs >= 2 AND wilds = 0". See docs/events.md.', MANY
        ),
    ] = None
    given: Annotated[
        Expressions | None, Flag("EXPR", "Count the event only where this holds. Of several, all must.", MANY)
    ] = None
    by: Annotated[Names | None, Flag("COLUMN", "Break the figures down by these columns.", MANY)] = None
    save_games: Annotated[FileName | None, Flag("FILE.parquet", "Also save a row for each game.")] = None
    metrics: Metrics = None
    device: Annotated[str, Flag("cpu|cuda", "Run on the processor or on a GPU.")] = "cpu"


@dataclass(frozen=True, kw_only=True)
class ScorecardArguments(ClusterArguments):
    """What `compare` and `sweep` share."""

    games: Annotated[
        Count | None, Flag("N", f"Games of each variant, by default {defaults.COMPARED_GAMES:,}. {_COUNT}")
    ] = None
    precision: Precision = None
    players: Annotated[Names | None, Flag("A,B,...", "Each gets a scorecard. By default learned.", MANY)] = (
        None
    )
    search_games: Annotated[
        Count | None, Flag("N", f"Games for search, which is slow. By default {defaults.SEARCH_GAMES:,}.")
    ] = None
    independent: Annotated[bool, Flag("", "Give each variant its own seed, not the same deals.", bool)] = (
        False
    )
    metrics: Annotated[
        Names | None,
        Flag("NAME", "Only these measures, which `cardlab variants NAME` lists.", MANY, "metric"),
    ] = None


@dataclass(frozen=True, kw_only=True)
class RetrainingArguments(ClusterArguments):
    """What `compare` and `design` share."""

    retrain: Annotated[
        bool,
        Flag("", "Also train `learned` for each variant shown, and say which conclusions survive.", bool),
    ] = False
    training_games: Annotated[
        Count | None, Flag("N", f"Games for each of its networks, by default {defaults.RETRAINING_GAMES:,}.")
    ] = None


@dataclass(frozen=True)
class ReproduceArguments(ClusterArguments):
    """Check the UNO-Guandan paper's tables and claims."""

    quick: Annotated[bool, Flag("", "Small samples, for a first look.", bool)] = False
    full: Annotated[bool, Flag("", "Larger samples, and the players' strength, as in figures/.", bool)] = (
        False
    )


@dataclass(frozen=True)
class OddsArguments(EventArguments):
    """What dealt hands hold, counted exactly wherever that is practical.

    Returns:
        The built-in metrics of the deal, or the chance of each event.

    Example:
        >>> import cardlab
        >>> result = cardlab.odds("guandan", deals=1000, event="wilds = 2", jobs=1)
        >>> result.table.select("method", "fraction", "n").rows()
        [('exact', '13/214', None), ('simulated', None, 1000)]
    """

    variant: OneVariant
    deals: Annotated[Count, Flag("N", f"Deals to simulate. {_COUNT}")] = defaults.DEALS


@dataclass(frozen=True)
class SimulateArguments(EventArguments):
    """What happens in single games, or in whole matches.

    Returns:
        The built-in metrics of play, or the chance of each event.

    Example:
        >>> import cardlab
        >>> result = cardlab.simulate("guandan", games=100, players="greedy", metrics="finish", jobs=1)
        >>> result.table["key"].to_list()
        ['1-2', '1-3', '1-4']
    """

    variant: OneVariant
    games: Games = None
    _: KW_ONLY
    matches: Annotated[Count | None, Flag("N", "Whole matches instead.")] = None
    precision: Precision = None
    players: Annotated[Any, Flag("A[,B...]", f"{_PLAYERS} {_IN_SIMULATE}", MANY)] = None
    lineup: Lineup = None
    port: Annotated[
        Count | None,
        Flag("N", f"Where outside bots connect, by default {defaults.OUTSIDE_PORT}. 0 takes any."),
    ] = None
    per: Annotated[
        str | None,
        Flag(
            "game|turn|match",
            "What events and saved rows are about. By default it is each game, but a figure that names only "
            "columns of matches counts matches.",
        ),
    ] = None


@dataclass(frozen=True)
class CompareArguments(ScorecardArguments, RetrainingArguments):
    """Is each variant fairer, swingier, longer or more skilful than the first?

    Returns:
        Each variant's scorecard. A metric that ends in `_difference` is a difference from the first variant.

    Example:
        >>> import cardlab
        >>> both = ["guandan", "guandan wilds=false"]
        >>> result = cardlab.compare(both, games=100, players="greedy", metrics="turns", jobs=1)
        >>> result.table["metric"].to_list()
        ['turns', 'turns', 'turns_difference']
    """

    variants: Annotated[
        Sequence[VariantLike],
        Flag(
            "VARIANT...",
            'Presets or TOML files, perhaps with changes: "guandan wilds=false".',
            MANY,
            is_positional=True,
        ),
    ]


@dataclass(frozen=True)
class SweepArguments(ScorecardArguments):
    """The scorecard of `compare`, across the values of one or two options.

    Returns:
        The scorecard, with a column for each option. With two options, every combination is played.

    Example:
        >>> import cardlab
        >>> vary = {"wilds": [True, False]}
        >>> result = cardlab.sweep("guandan", vary, games=100, players="greedy", metrics="turns", jobs=1)
        >>> result.table.filter(metric="turns")["wilds"].to_list()
        [True, False]
    """

    variant: OneVariant
    vary: Annotated[
        Vary,
        Flag(
            "OPTION[=A,B,C]", "An option's values, a range such as 4-7, or else all. Give one or two.", MANY
        ),
    ]


@dataclass(frozen=True)
class DesignArguments(RetrainingArguments):
    """Which values of some options best meet your aims and requirements?

    `vary` maps each option to its values, or to None for all that it allows. Or it is a list of texts such as
    "ban_timing" and "ban_turns=2,4,8". `cardlab variants NAME` lists the measures.

    Returns:
        The figures of the base and the finalists, from fresh deals. `run["finalists"]` lists the finalists,
        with the winner first, and `load` takes the `spec` of each.

    Example:
        >>> import cardlab
        >>> found = cardlab.design("gandengyan", "seats=2,6", maximize="leader_win_rate", budget="9k", jobs=1)
        >>> found.run["finalists"][0]["spec"]
        'gandengyan seats=2'
    """

    variant: OneVariant
    vary: Annotated[
        Vary, Flag("OPTION[=A,B,C]", "An option's values, a range such as 4-7, or else all.", MANY)
    ]
    _: KW_ONLY
    minimize: Annotated[Names | None, Flag("MEASURE", "A measure to make small, such as turns.", MANY)] = None
    maximize: Annotated[Names | None, Flag("MEASURE", "A measure to make large.", MANY)] = None
    require: Annotated[
        Expressions | None, Flag("EXPR", 'What must hold, as in "turns <= 1.05 * base_turns".', MANY)
    ] = None
    against: Annotated[
        VariantLike | None, Flag("VARIANT", "The base to compare with, by default the unchanged variant.")
    ] = None
    budget: Annotated[Count | None, Flag("N", "Games to play in all, by default three minutes' worth.")] = (
        None
    )
    players: Annotated[
        Names | None,
        Flag("A[,B...]", "The first, by default learned, plays the search. Others check it.", MANY),
    ] = None


@dataclass(frozen=True)
class HandArguments(ClusterArguments):
    """A hand's plays, bombs, best split and best moves, or each move's value in an endgame.

    Each of `others` is cards, a number of unknown cards, or None if nothing is known. See `docs/hands.md`.

    Returns:
        The legal plays, the bombs, the best split and the best moves, with their chances or exact values.

    Example:
        >>> import cardlab
        >>> result = cardlab.hand("S3 S9 SA", others=["KK", 3, "7"], to_beat="8", games=50, jobs=1)
        >>> result.table.filter(metric="legal_plays", kind="single")["cards"].to_list()
        ['S9', 'SA']
    """

    cards: Annotated[
        Cards, Flag("[CARDS]", 'The hand of seat 0, as in "♠34567 红桃2 KKK 大王".', MANY, is_positional=True)
    ] = ()
    variant: Annotated[VariantLike, Flag("VARIANT", _VARIANT)] = defaults.HAND_VARIANT
    _: KW_ONLY
    after: Annotated[
        FileName | None, Flag("RECORD", "In place of cards: advise where this record or transcript stops.")
    ] = None
    to_beat: Annotated[Any, Flag("CARDS", "The play on the table.")] = None
    others: Annotated[
        Sequence[Cards | int | None] | str,
        Flag("HANDS", 'An endgame: the next seats, as in "KK 9 / ?4 / out". ?4 is four unknown cards.', MANY),
    ] = ()
    turn: Annotated[int | str, Flag("SEAT", "Whose turn it is.")] = 0
    maker: Annotated[int | str | None, Flag("SEAT", "Who made that play, by default the seat before.")] = None
    played: Annotated[Cards, Flag("CARDS", "Cards known to be gone.", MANY)] = ()
    banned: Annotated[
        Names | Mapping[str, int],
        Flag("BANS", "UNO-Guandan: colours or kinds, with the turns left, as in red,pair:2.", MANY),
    ] = ()
    demand: Annotated[str | None, Flag("COLOUR", "UNO-Guandan: a reverse's demand.")] = None
    direction: Annotated[int, Flag("1|-1", "UNO-Guandan: the order of play.", int)] = 1
    wild_rank: Annotated[str | int | None, Flag("RANK", "Gandengyan: the wild rank.")] = None
    stock: Annotated[int | str | None, Flag("N", "Gandengyan: cards left to draw.")] = None
    games: Annotated[
        Count | None,
        Flag(
            "N",
            f"Times to play it out for each move, by default {defaults.HAND_GAMES:,}, "
            f"or {defaults.HAND_AFTER_GAMES:,} after a record.",
        ),
    ] = None
    players: Annotated[Names, Flag("A", "The built-in or trained player in every seat.", MANY)] = (
        defaults.PLAYER
    )


@dataclass(frozen=True)
class TrainArguments(RunArguments):
    """Teach a player a variant by self-play, or look for an exploit in its rules.

    Until it ends, it keeps a checkpoint beside the file, from which the same call goes on.

    Returns:
        Its strength against the planner and any opponent, and its learning curve, on deals that it never saw.

    Example:
        >>> import cardlab
        >>> result = cardlab.train("gandengyan", "mine.npz", games=1000, jobs=1)
        >>> result.table.filter(metric="win_rate")["players"].to_list()
        ['mine.npz,planner']
        >>> cardlab.simulate("gandengyan", 100, players="mine.npz", jobs=1).run["trained"][0]["rules"]
        'gandengyan'
    """

    variant: OneVariant
    save: Annotated[
        FileName, Flag("FILE.npz", "The player's file, which then works as a player's name does.")
    ]
    _: KW_ONLY
    games: Annotated[
        Count | None, Flag("N", "Games to learn from. The default takes under five minutes on two cores.")
    ] = None
    start: Annotated[FileName, Flag("PLAYER", "What it starts as: planner, learned or a file.")] = (
        defaults.SCRIPTED
    )
    against: Annotated[
        FileName | None,
        Flag("PLAYER", "In place of self-play, learn to beat this player, and say what it does differently."),
    ] = None
    restart: Annotated[bool, Flag("", "Discard the checkpoint of a stopped training.", bool)] = False


# The commands that take a variant. The command line adds `--set` and its flags for output to each.
COMMANDS = (
    OddsArguments,
    SimulateArguments,
    CompareArguments,
    SweepArguments,
    DesignArguments,
    HandArguments,
    TrainArguments,
)
