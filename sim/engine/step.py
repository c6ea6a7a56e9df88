"""The step interface: the questions that are asked of any game's rules.

Each game answers them in its `rules/step.py`. The turn loop, the search player's playouts and play from
Python all go through that module, so that none of them has a rule of its own.

`state` is the game's record of one round, whose `table` holds what is public, `turns` among it.
`game` is the NamedTuple of its options.
"""

from typing import Any, Protocol

from sim.engine.decision import Action, ActionList, Decision
from sim.engine.observation import Observation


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
