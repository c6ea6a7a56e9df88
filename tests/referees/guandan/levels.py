"""Guandan: the teams' levels through a match."""

from tests.referees.cards import RANKS


class Levels:
    def __init__(self, options):
        self.options = options
        self.levels = [options.get("start_level", "2")] * 2
        self.failures = [0, 0]
        self.last_winner = None
        self.champion = None  # The team that has passed A.
        self.rounds = 0

    def over(self):
        return self.champion is not None or 0 < self.options.get("match_rounds", 0) <= self.rounds

    def match_winner(self):
        """The team that takes a finished match, or None if it is drawn."""
        if self.champion is not None:
            return self.champion
        if self.levels[0] == self.levels[1]:
            return None
        return max((0, 1), key=lambda team: RANKS.index(self.levels[team]))

    def next_level(self):
        """The level at which the next round is played."""
        return self.levels[0] if self.last_winner is None else self.levels[self.last_winner]

    def record(self, winner, finish):
        at_own_ace = self.last_winner if self.next_level() == "A" else None
        self.rounds += 1
        seats, place = self.options["seats"], int(finish.removeprefix("1-"))
        sweep = seats // 2  # The last winner's best place.
        passes = place == sweep if self.options.get("pass_ace") == "partner_second" else place < seats
        if winner == at_own_ace and passes:
            self.champion = winner
            return
        reached = RANKS.index(self.levels[winner]) + self.options["level_steps"][place - sweep]
        self.levels[winner] = RANKS[min(reached, RANKS.index("A"))]
        self.last_winner = winner
        if at_own_ace is not None:
            self.failures[at_own_ace] += 1
            if self.failures[at_own_ace] == self.options["ace_attempts"]:
                self.levels[at_own_ace], self.failures[at_own_ace] = "2", 0
