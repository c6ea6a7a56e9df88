"""A function card as a row of data, and the four rows of the paper."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field, field_validator

from sim.errors import InputError
from sim.parsing import find_name, tidy
from variants.guandan.rules.plays import KIND_NAMES
from variants.options import Options
from variants.values import Number, SomeOf, Translate, Values, words_in

COLOURS = ("red", "yellow", "blue", "black")
COLOURS_IN_CHINESE = dict(zip(COLOURS, "红黄蓝黑", strict=True))
EFFECTS = ("ban", "reverse", "demand", "paint", "skip", "draw")
LONGEST_TITLE = 24
_USUAL_TURNS = "ban_turns"
_JOINER = "\u200d"  # part of some emoji


class CardRow(Options):
    """One kind of function card. It is one card for each of its colours, or one card if it has none."""

    title: str = Field(default="", description="What people are shown and may type, besides the card's name")
    copies: int = Field(default=1, ge=0, le=4, description="Copies in the deck, of each colour if it has any")
    colours: tuple[str, ...] = Field(default=(), description="There is one card for each of these colours")
    timing: Literal["before_turn", "with_play", "as_turn"] = Field(
        default="before_turn",
        description="It is played alone before a turn, attached to a play, or alone in place of a pass",
    )
    ban: Literal["none", "colour"] | tuple[str, ...] = Field(
        default="none", description="It bars plays that show the card's colour, or these kinds of play"
    )
    turns: Annotated[int, Field(ge=1, le=16)] | None = Field(
        default=None, description="Turns that its ban lasts, counting those of every seat"
    )
    binds: Literal["all", "opponents"] = Field(
        default="all", description="Its ban binds every seat, or the opponents of the seat that played it"
    )
    reverse: bool = Field(default=False, description="It flips the order of play")
    demand: bool = Field(default=False, description="The next seat's play must show the card's colour")
    paint: bool = Field(default=False, description="It gives one card of its play any colour")
    skip: bool = Field(default=False, description="The next seat loses its turn")
    draw: int = Field(
        default=0, ge=0, le=4, description="Cards that the next seat takes from those of earlier tricks"
    )

    @classmethod
    def values(cls, name: str) -> Values:
        kind = _OWN_VALUES.get(name)
        return kind({"description": cls.model_fields[name].description}) if kind else super().values(name)

    def settings(self) -> dict[str, object]:
        return super().settings() | {"turns": self.turns or _USUAL_TURNS}

    @field_validator("turns", mode="before")
    @classmethod
    def _usual_turns(cls, given: object) -> object:
        return None if given == _USUAL_TURNS else given


class Title(Values):
    def allowed(self, translate: Translate = str) -> str:
        return translate("one line of at most {count} characters").format(count=LONGEST_TITLE)

    def every(self) -> Iterable[object]:
        return ()

    def _read(self, option: str, given: object) -> str:
        if not isinstance(given, str) or not tidy(given).replace(_JOINER, "").isprintable():
            raise ValueError
        if len(title := " ".join(given.split())) > LONGEST_TITLE:
            raise ValueError
        return title


class Colours(SomeOf):
    names = COLOURS

    def _read(self, option: str, given: object) -> tuple[str, ...] | str:
        """Read 红, 红色 and 红黄蓝 too."""
        text = " ".join(words_in(given))
        for colour, letter in COLOURS_IN_CHINESE.items():
            text = re.sub(f"{letter}色?", f" {colour} ", text)
        return super()._read(option, text)


class Ban(SomeOf):
    names = ("colour", *KIND_NAMES)

    def allowed(self, translate: Translate = str) -> str:
        return translate("none, colour, or any of {names}").format(names=", ".join(KIND_NAMES))

    def every(self) -> Iterable[object]:
        return ["colour", *SomeOf({"items": {"enum": KIND_NAMES}}).every()]

    def _read(self, option: str, given: object) -> tuple[str, ...] | str:
        names = super()._read(option, ["colour" if word == "颜色" else word for word in words_in(given)])
        if "colour" in names and len(names) > 1:
            raise InputError(f"Option {option} may be colour or some kinds of play, but not both.")
        return "colour" if "colour" in names else names or "none"


class Turns(Number):
    bounds = 1, 16

    def allowed(self, translate: Translate = str) -> str:
        return translate("ban_turns, or from 1 to 16")

    def every(self) -> Iterable[object]:
        return [_USUAL_TURNS, *super().every()]

    def _read(self, option: str, given: object) -> object:
        return (
            _USUAL_TURNS
            if given is None or find_name(given, [_USUAL_TURNS])
            else super()._read(option, given)
        )


_OWN_VALUES: dict[str, type[Values]] = {"title": Title, "colours": Colours, "ban": Ban, "turns": Turns}
PAPER_ROWS = {
    "ban": CardRow(copies=2, colours=COLOURS[:3], ban="colour"),
    "green_ban": CardRow(copies=2),
    "reverse": CardRow(colours=COLOURS[:3], timing="with_play", reverse=True, demand=True),
    "palette": CardRow(timing="with_play", paint=True),
}


def card_names(row_name: str, row: CardRow) -> list[str]:
    """Return the name of a row's card in each of its colours, or its one name if it has no colours."""
    if row.colours:
        return [f"{row_name}_{colour}".upper() for colour in row.colours]
    return ["BAN_GREEN" if row_name == "green_ban" else row_name.upper()]
