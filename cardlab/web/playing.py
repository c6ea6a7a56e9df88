"""A game in which a person has one seat and scripted players have the others."""

from collections.abc import Sequence
from threading import Lock

from cardlab.web.display import CardDisplay
from experiments import defaults
from experiments.render.i18n import tr
from experiments.replay.record import GameRecord
from sim.cards.notation import SUIT_LETTERS
from sim.errors import IllegalMove, InputError
from variants import PASS, Play


class PlayedGame:
    """The page asks for each move of the others, so the person has time to play a card before any turn.

    The rules ask for such a card before nearly every turn. The table declines for the person, but keeps
    the game as it was then, and goes back to it if a card is played before anything else has happened.
    """

    def __init__(
        self, record: GameRecord, seat: int, players: Sequence[str], shows_result: bool = False
    ) -> None:
        self.record, self.seat, self._players = record, seat, players
        self.lock, self.version = Lock(), 0
        self.shows_result = shows_result  # of the round that has just ended
        self._first = 0  # decision that may be undone
        for taken, names in record.take_overs:
            self._first = self._first if names[seat] == record.players_at(taken - 1)[seat] else taken
        self._chance: GameRecord | None = None
        self._settle(shows_result)

    @property
    def is_mine(self) -> bool:
        """Whether the game waits for the person."""
        return not self.shows_result and self.record.game.seat == self.seat

    @property
    def early_cards(self) -> list[str]:
        """The cards that the person may play now, before the turn."""
        actions = self._chance.game.legal_actions() if self._chance else []
        return [card for action in actions for card in action.cards]

    @property
    def display(self) -> CardDisplay:
        return CardDisplay(self.record.variant, self.record.game.view(self.seat))

    def finished_rounds(self) -> GameRecord:
        """Return the rounds that are over. One that goes on would give away the other hands."""
        if not (count := self.record.finished_rounds()):
            raise InputError(tr("No round is finished yet."))
        return self.record.up_to(count)

    def step(self) -> None:
        """Go on to the next round, or let a scripted player move."""
        game = self.record.game
        if game.seat is None or self.is_mine:
            return
        if self.shows_result:
            self._settle()
        else:
            self._take(game.suggest(self._players[game.seat]))

    def _record_for(self, cards: Sequence[str]) -> GameRecord:
        if self._chance and len(cards) == 1 and cards[0] in self.early_cards:
            return self._chance
        if not self.is_mine:
            raise IllegalMove(tr("It is not your turn."))
        return self.record

    def readings(self, cards: Sequence[str]) -> list[Play]:
        """List the ways in which the person may use these cards, from the strongest."""
        game = self._record_for(cards).game
        if not cards and game.legal_actions()[0].kind == "discard":
            raise IllegalMove(tr("Choose a card to discard."))
        return self.display.by_strength(game.readings(cards)[::-1])[::-1]

    def play(self, cards: Sequence[str], choice: int | None) -> list[Play]:
        """Play some cards, or pass with none. If it must be asked how they are meant, return the readings."""
        readings = self.readings(cards)
        if len(readings) > 1 and (choice is None or choice >= len(readings)):
            return readings
        self.record = self._record_for(cards)
        self._take(readings[choice if choice and len(readings) > 1 else 0])
        return []

    def hints(self) -> list[Play]:
        """List the default player's move, and then one play of each other kind, rank and size."""
        early = self._chance.game.suggest(defaults.PLAYER) if self._chance else PASS
        actions, game = [] if early == PASS else [early], self.record.game
        if self.is_mine:
            others = [action for action in game.legal_actions() if action.cards]
            actions += [game.suggest(defaults.PLAYER), *self.display.by_strength(others)]
        firsts: dict[object, Play] = {}
        for action in actions:
            firsts.setdefault((action.kind, action.rank, action.size) if action.rank else action, action)
        return list(firsts.values())

    def straight_flushes(self) -> list[Play]:
        """List those that the person's hand can form, in each suit, with those of fewest wilds first."""
        view, variant, found = self.record.game.view(self.seat), self.record.variant, []
        base = [card for card in view.hand if card not in variant.function_cards.numbers]
        for suit in SUIT_LETTERS:
            cards = [card for card in base if card[0] == suit or card in view.wilds]
            found += variant.hands.possible_leads(cards, view.wilds)
        flushes = (play for play in found if play.kind == "straight_flush")
        return sorted(flushes, key=lambda play: sum(card in view.wilds for card in play.cards))

    def undo(self) -> None:
        """Go back to before the person's last choice, and to any chance to play a card that came with it."""
        if (count := self.last_choice()) is not None:
            while count > self._first and self.record.decisions[count - 1].is_silent:
                count -= 1
            players, self.record = self.record.seated, self.record.up_to(count)
            self.record.seat_players(players)
            self._settle()

    def last_choice(self) -> int | None:
        """Return the place of the decision that would be undone, if there is one."""
        for count in reversed(range(self._first, len(self.record.decisions))):
            made = self.record.decisions[count]
            if made.seat == self.seat and not (made.is_silent or made.is_forced):
                return count
        return None

    def _take(self, action: Play) -> None:
        self.record.take(action)
        self._settle(shows_result=self.record.decisions[-1].ends_round)

    def _settle(self, shows_result: bool = False) -> None:
        """Get past the decisions that nobody sees, to the person's turn or to a move that will be seen."""
        self.shows_result, self._chance, self.version = shows_result, None, self.version + 1
        record, game = self.record, self.record.game
        while not shows_result and (view := game.view()).phase == "ban":
            if view.seat == self.seat:
                self._chance, action = record.up_to(len(record.decisions)), PASS
            elif (action := game.suggest(self._players[view.seat])) != PASS:
                return
            record.take(action)
