"""The moves that a planner is weighing, each with its score."""

from typing import Annotated, Final

from sim.cards import cards_in
from sim.compiled import rule
from sim.records import Record
from sim.shapes import Play, PlaySlot, put_play, shape_in

MAX_CHOICES: Final = 48
SHORTLIST: Final = 5
WORST: Final = -(1 << 40)


class Choice(Record):
    play: PlaySlot
    score: int
    detail: int  # a game's own


class Choices(Record):
    length: int
    slots: Annotated[list[Choice], MAX_CHOICES]


@rule
def play_of(choice: Choice) -> Play:
    return Play(shape_in(choice.play.declared), cards_in(choice.play.cards))


@rule
def add_choice(choices: Choices, play: Play, detail: int) -> None:
    if choices.length < MAX_CHOICES:
        choice = choices.slots[choices.length]
        put_play(choice.play, play)
        choice.score, choice.detail = 0, detail
        choices.length += 1


@rule
def best_choice(choices: Choices) -> int:
    """The place of the first of the highest scores."""
    best, highest = 0, WORST
    for place in range(choices.length):
        score = choices.slots[place].score
        best, highest = (place, score) if score > highest else (best, highest)
    return best


@rule
def make_shortlist(shortlist: Choices, choices: Choices, margin: int, prior: int) -> None:
    """The best few different choices within a margin of the best, best first. It spoils the scores.

    Each starts with its score as if from `prior` playouts, so more effort outweighs the planner's opinion.
    """
    shortlist.length = 0
    for _ in range(choices.length):
        choice = choices.slots[best_choice(choices)]
        if shortlist.length == SHORTLIST or (
            shortlist.length and prior * (choice.score + margin) < shortlist.slots[0].score
        ):
            return
        is_new = True
        for place in range(shortlist.length):
            listed = shortlist.slots[place]
            is_new = is_new and (play_of(listed) != play_of(choice) or listed.detail != choice.detail)
        if is_new:
            add_choice(shortlist, play_of(choice), choice.detail)
            shortlist.slots[shortlist.length - 1].score = prior * choice.score
        choice.score = WORST
