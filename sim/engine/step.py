"""What the turn loop asks of a game: the step interface of its rules, and the hooks of its session.

Each game answers the first in its `rules/step.py`. The turn loop, the search player's playouts and play from
Python all go through that module, so that none of them has a rule of its own.

`state` is the game's record of one round, whose `table` holds what is public, `turns` among it.
`game` is the NamedTuple of its options.
"""

from collections.abc import Callable
from typing import Any, Protocol

from sim.engine.observation import Observation, ObservationBuffer
from sim.engine.turns import Turn
from sim.job import Job
from sim.learning.inputs import Inputs
from sim.learning.policy import Learning
from sim.minds import Mind
from sim.players.decision import Action, ActionList, Decision

# describe_turn(turn, session, row, action, ruling, game, details) fills in a turn that is about to be taken.
DescribeTurn = Callable[[Turn, Any, Any, Action, Any, Any, int], None]


class Step(Protocol):
    def settle_options(self, state: Any, game: Any) -> Any:
        """Return the options with what this round's deal settled, such as its level. The rest take these."""

    def next_decision(self, state: Any) -> Decision:
        """Return who is to act next, and on what. The round must not be over."""

    def legal_actions(self, state: Any, decision: Decision, game: Any, actions: ActionList) -> None:
        """Add one action for each distinct choice, with any pass last."""

    def check(self, state: Any, decision: Decision, action: Action, game: Any) -> Any:
        """Return a `Ruling`, whose reason is `LEGAL` or says which rule the action breaks."""

    def apply(
        self, state: Any, decision: Decision, action: Action, ruling: Any, game: Any, with_clues: bool
    ) -> None:
        """Take a legal action. With clues, also note what it shows of the seat's hand."""

    def observe(self, state: Any, seat: int, game: Any, observation: Observation) -> None:
        """Fill in what a seat may see."""

    def is_over(self, state: Any) -> bool:
        """Say whether the round has ended."""

    def payoff(self, state: Any, seat: int, game: Any) -> int:
        """Return what a seat wins in a finished round, which is negative if it loses."""


class Hooks(Protocol):
    """A game's `session.py`: all that is not a rule.

    `session` is its workspace, whose `state` is the round and whose `seat_states` hold the players. `kinds`
    are the kinds of player that may be asked, a bit each, so that nothing is kept for the others.
    """

    @property
    def CLUE_READERS(self) -> int:
        """The kinds of player that read what plays and passes have shown."""

    def prepare(self, session: Any, game: Any) -> None:
        """Build the pack."""

    def open_round(self, session: Any, job: Job, row: Any, game: Any, kinds: int) -> None:
        """Deal, and seat the players."""

    def player(self, kind: int) -> Callable[[Any, Decision, Any, Learning], Action]:
        """Return the rule by which a kind of player decides. It is shown only its own hand and the table."""

    def may_be_random(self, session: Any, decision: Decision) -> bool:
        """Say whether a noisy player may take this decision at random."""

    def amend_answer(self, session: Any, decision: Decision, action: Action) -> Action:
        """Complete an action that came from Python."""

    def count(
        self, session: Any, row: Any, decision: Decision, action: Action, ruling: Any, game: Any
    ) -> None:
        """Count an action in the row, before it is taken."""

    def watch(
        self, session: Any, job: Job, row: Any, decision: Decision, action: Action, ruling: Any, game: Any
    ) -> None:
        """Before that, in a job that is not plain, add it to the history and the dynamics."""

    def after_action(self, session: Any, game: Any, kinds: int) -> None:
        """Do whatever must follow an action."""

    def close_round(self, session: Any, job: Job, row: Any, game: Any) -> None:
        """Finish the row, and move the job on."""

    def redeal(self, session: Any, decision: Decision, game: Any, player: Mind) -> bool:
        """Deal afresh, from the player's stream, all that the deciding seat cannot see. Say if it could."""

    def forget_hands(self, session: Any, game: Any) -> None:
        """Clear what the players and the critic remember of the hands."""

    def describe_position(self, session: Any, game: Any, inputs: Inputs) -> int:
        """List the critic's inputs, and return the direction in which they count the seats from the mover."""

    def observe_session(self, session: Any, game: Any, buffer: ObservationBuffer) -> None:
        """Show what is kept outside the round's state: the history and the standings."""
