"""Guandan: the teams' levels through a match."""

from tests.referees.cards import RANKS

FINISHES = ("1-2", "1-3", "1-4")


class Levels:
    def __init__(self, options):
        self.options = options
        self.levels = ["2", "2"]
        self.failures = [0, 0]
        self.last_winner = None
        self.champion = None

    def next_level(self):
        """The level at which the next round is played."""
        return "2" if self.last_winner is None else self.levels[self.last_winner]

    def record(self, winner, finish):
        at_own_ace = self.last_winner if self.next_level() == "A" else None
        if winner == at_own_ace and finish != "1-4":
            self.champion = winner
            return
        reached = RANKS.index(self.levels[winner]) + self.options["level_steps"][FINISHES.index(finish)]
        self.levels[winner] = RANKS[min(reached, RANKS.index("A"))]
        self.last_winner = winner
        if at_own_ace is not None:
            self.failures[at_own_ace] += 1
            if self.failures[at_own_ace] == self.options["ace_attempts"]:
                self.levels[at_own_ace], self.failures[at_own_ace] = "2", 0
