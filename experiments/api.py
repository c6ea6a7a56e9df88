"""The experiments as Python functions, each made from its record in `commands`."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from pkgutil import resolve_name
from textwrap import fill
from typing import Any, ParamSpec

from experiments.core import commands
from experiments.core.arguments import VariantLike, arguments_of, as_variant, command_name, read_seed
from experiments.core.backends import open_backend
from experiments.core.commands import RunArguments
from experiments.core.experiment import Runnable
from experiments.result import Result
from sim.errors import InputError
from sim.execution.runner import Backend, BotError
from sim.parsing import match_name

_P = ParamSpec("_P")

_BUILDERS: dict[Any, str] = {}  # by their names, so that a command imports only its own
_RAISES = """Raises:
    InputError: An argument is wrong. The message says which, and why.
    GameError: A player failed or made an illegal move, or a game would not end.
"""


def run(asked: RunArguments, backend: Backend | None = None) -> Result:
    """Check a command's arguments, and run its experiment. A back end may bring progress and checkpoints."""
    build: Callable[[RunArguments], Runnable] = resolve_name(_BUILDERS[type(asked)])
    experiment, seed = build(asked), read_seed(asked.seed)
    with open_backend(asked, backend or Backend()) as opened:
        try:
            return Result.of(experiment.run(seed, opened))
        except BotError as error:
            error.result = error.result and Result.of(error.result)
            raise


def _function(record: Callable[_P, RunArguments], build: str) -> Callable[_P, Result]:
    """Make a command's function, with the record's signature, and a docstring that lists its arguments."""
    _BUILDERS[record], arguments = build, list(arguments_of(record))
    parameters = {each.name: inspect.signature(record).parameters[each.name] for each in arguments}

    def function(*given: Any, **named: Any) -> Result:
        named = {match_name("argument", name, parameters): value for name, value in named.items()}
        return run(record(*given, **named))

    typed = [parameters[each.name].replace(annotation=each.annotation) for each in arguments]
    listed = (
        fill(f"{each.name}: {each.flag.help}", 100, initial_indent=" " * 4, subsequent_indent=" " * 8)
        for each in arguments
    )
    opening, returns, rest = (inspect.getdoc(record) or "").partition("\n\nReturns:")
    function.__doc__ = "\n".join([opening, "\nArgs:", *listed]) + returns + rest
    function.__doc__ = function.__doc__.replace("Example:", f"{_RAISES}\nExample:")
    function.__name__ = function.__qualname__ = command_name(record)
    function.__dict__["__signature__"] = inspect.Signature(typed, return_annotation=Result)
    return function


reproduce = _function(commands.ReproduceArguments, "experiments.paper.build:paper_experiment")
odds = _function(commands.OddsArguments, "experiments.simulation.build:odds_experiment")
simulate = _function(commands.SimulateArguments, "experiments.outside.build:with_outside_bots")
sweep = _function(commands.SweepArguments, "experiments.comparison.build:sweep_experiment")
design = _function(commands.DesignArguments, "experiments.rule_search.build:design_search")
hand = _function(commands.HandArguments, "experiments.advice.build:hand_experiment")
train = _function(commands.TrainArguments, "experiments.training.build:training_run")
_compare = _function(commands.CompareArguments, "experiments.comparison.build:compare_experiment")


def compare(*variants: VariantLike | Sequence[VariantLike], **named: Any) -> Result:
    listed: list[Any] = []
    for given in variants:  # They come singly or in lists.
        listed += given if isinstance(given, list | tuple) else [given]
    return _compare(listed, **named)


_first, *_rest = inspect.signature(_compare).parameters.values()
_parameters = [_first.replace(kind=_first.VAR_POSITIONAL, annotation=VariantLike), *_rest]
compare.__dict__["__signature__"] = inspect.signature(_compare).replace(parameters=_parameters)
compare.__doc__ = _compare.__doc__


def env(
    variant: VariantLike, players: Mapping[int, Any] | None = None, render_mode: str | None = None
) -> Any:
    """Make a PettingZoo AEC environment, in which an episode is one deal. It needs the extra `rl`.

    `reset(seed=S)` deals game 0 of that seed, and `reset()` the next game in which an agent has a decision,
    so give parallel environments different seeds. There is no tribute. The only reward comes at the end: the
    levels that the seat's team won or lost, or in Gandengyan the seat's points.

    An agent chooses a move in parts, a step for each, and `env.action_names` names the actions. After the
    first part, one with a single option is chosen for it. An action outside the mask raises `IllegalMove` and
    changes nothing. The parts are these:

    1. `pass`, a kind and rank such as `pair 9`, or in UNO-Guandan `ban` or `discard`.
    2. In UNO-Guandan, each attached card, any demand such as `demand red`, and then `done`.
    3. Each card from the 2 upward, such as `S9`, and then `done`.
    4. In UNO-Guandan, any card that is painted, and a colour such as `paint red`.

    An observation has an `action_mask`, and an `observation` that is made only of `env.view(agent)`. Cards
    are counted in the order of `action_names`, and seats upward from the agent's own. `env.layout` gives the
    slice of each of these blocks:

    - `hand`, `wilds`: the count of each card in its hand, and the cards that are wild.
    - `level`, `phase`: a 1 for the level's rank, and for what this seat is to decide, if anything.
    - `chosen`: the count of each action among the parts of this move so far.
    - `to_beat`: the kind, the rank and the cards of the play on the table.
    - `maker`, `passed`, `next_to_play`, `partners`: a 1 for the seat that made that play, those that have
      passed since, the one whose turn it is, and those of its side.
    - `sizes`, `played`, `shown`: each seat's hand size, its played cards, and any that it holds face up.
    - `banned`, `demand`: the turns left of the ban on each colour and kind, and the colour demanded.
    - `table`: the size of the stock, the turns about to be skipped, and a 1 if the order is reversed.

    Args:
        variant: A preset, a TOML file or a `Variant`.
        players: A built-in or trained player for each of some seats. The other seats are the agents.
        render_mode: With "human", `render` prints the view of the agent to move. With "ansi", it returns it.

    Returns:
        The environment.

    Raises:
        InputError: An argument is wrong, or PettingZoo is not installed.

    Example:
        >>> import cardlab
        >>> cardlab.env("guandan", players={1: "greedy", 3: "greedy"}).possible_agents
        ['player_0', 'player_2']
    """
    if not find_spec("pettingzoo"):
        raise InputError('An environment needs PettingZoo, which is cardlab\'s extra: pip install ".[rl]".')
    from pettingzoo.utils import OrderEnforcingWrapper

    from experiments.environment import CardEnv

    return OrderEnforcingWrapper(CardEnv(as_variant(variant), players or {}, render_mode))
