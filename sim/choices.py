"""The moves that a planner is weighing, each with its score."""

from typing import Annotated, Final

from sim.cards import cards_in
from sim.compiled import rule
from sim.records import Record
from sim.shapes import Play, PlaySlot, put_play, shape_in

MAX_CHOICES: Final = 48
SHORTLIST: Final = 8
WORST: Final = -(1 << 40)
_SIEVE_EVERY: Final = 8  # playouts


class Choice(Record):
    play: PlaySlot
    score: int
    detail: int  # a game's own
    # On a shortlist:
    opinion: int  # what the planner's own score adds to each playout
    scatter: int  # the sum of squares of its playouts' differences from the first choice's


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
def add_scored(choices: Choices, play: Play, detail: int, score: int) -> None:
    add_choice(choices, play, detail)
    choices.slots[choices.length - 1].score = score


@rule
def best_choice(choices: Choices) -> int:
    """The place of the first of the highest scores."""
    best, highest = 0, WORST
    for place in range(choices.length):
        score = choices.slots[place].score
        best, highest = (place, score) if score > highest else (best, highest)
    return best


@rule
def make_shortlist(shortlist: Choices, choices: Choices, margin: int, prior: int, effort: int) -> None:
    """The best few different choices within a margin of the best, best first. It spoils the scores.

    The planner's score counts for `prior` playouts in all, so more effort outweighs its opinion.
    """
    shortlist.length, highest = 0, choices.slots[best_choice(choices)].score
    for _ in range(choices.length):
        choice = choices.slots[best_choice(choices)]
        if shortlist.length == SHORTLIST or (shortlist.length and choice.score + margin < highest):
            return
        is_new = True
        for place in range(shortlist.length):
            listed = shortlist.slots[place]
            is_new = is_new and (play_of(listed) != play_of(choice) or listed.detail != choice.detail)
        if is_new:
            add_choice(shortlist, play_of(choice), choice.detail)
            added = shortlist.slots[shortlist.length - 1]
            added.opinion, added.scatter = prior * (choice.score - highest) // effort, 0
        choice.score = WORST


@rule
def add_playout(choice: Choice, outcome: int, of_first: int) -> None:
    choice.score += outcome + choice.opinion
    choice.scatter += (outcome - of_first) * (outcome - of_first)


@rule
def sieve(shortlist: Choices, playouts: int, swing: int) -> bool:
    """Now and then, drop the choices that trail the best by over a standard error. Say if several are left.

    `swing` is a difference that one playout might make though none has yet.
    """
    if playouts % _SIEVE_EVERY == 0:
        best = shortlist.slots[best_choice(shortlist)]
        highest, variance, kept = best.score, best.scatter + swing * swing, 0
        for place in range(shortlist.length):
            choice = shortlist.slots[place]
            if (highest - choice.score) * (highest - choice.score) <= 3 * (variance + choice.scatter) // 2:
                shortlist.slots[kept] = choice
                kept += 1
        shortlist.length = kept
    return shortlist.length > 1
