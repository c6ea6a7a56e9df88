"""A function card as a row of data, and the four rows of the paper."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import chain
from typing import Annotated, Literal

from pydantic import Field, field_validator

from sim.errors import InputError, nearest
from sim.parsing import find_name
from variants.tables import Keys, Row, is_slip
from variants.values import Number, SomeOf, Title, Translate, words_in

COLOURS = ("red", "yellow", "blue", "black")
COLOURS_IN_CHINESE = dict(zip(COLOURS, "红黄蓝黑", strict=True))
EFFECTS = ("ban", "reverse", "demand", "paint", "skip", "draw")
_USUAL_TURNS = "ban_turns"
MOST_ROWS = 50


class Colours(SomeOf):
    names = COLOURS

    def _read(self, option: str, given: object) -> tuple[str, ...] | str:
        """Read 红, 红色 and 红黄蓝 too."""
        text = " ".join(words_in(given))
        for colour, letter in COLOURS_IN_CHINESE.items():
            text = re.sub(f"{letter}色?", f" {colour} ", text)
        return super()._read(option, text)


class Ban(SomeOf):
    """Its schema has the variant's `kinds`."""

    @property
    def names(self) -> Sequence[str]:
        return ["colour", *self.schema["kinds"]]

    def allowed(self, translate: Translate = str) -> str:
        return translate("none, colour, or any of {names}").format(names=", ".join(self.schema["kinds"]))

    def every(self) -> Iterable[object]:
        return chain(["colour"], SomeOf({"items": {"enum": self.schema["kinds"]}}).every())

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


class CardRow(Row):
    """One kind of function card. It is one card for each of its colours, or one card if it has none."""

    new_example, change_example = "draw_two", "cards.ban.binds=opponents"
    own_values = {"title": Title, "colours": Colours, "ban": Ban, "turns": Turns}  # noqa: RUF012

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
    def check_new(cls, changed: Mapping[str, Keys], old: Sequence[str], whole: Collection[str]) -> None:
        new = [name for name in changed if name not in old]
        if len(old) + len(new) > MOST_ROWS:
            raise InputError(f"There may be at most {MOST_ROWS} rows of cards, not {len(old) + len(new):,}.")
        for place, name in enumerate(new):
            # A table gives all of its row at once, so a later one cannot be meant as more of it.
            _check_new_row(name, changed[name], old if name in whole else [*old, *new[:place]], name in whole)

    def keys_to_state(self) -> Sequence[str]:
        is_blank = all(getattr(self, effect) == getattr(CardRow(), effect) for effect in EFFECTS)
        return ["timing", "ban"] if is_blank else ["timing"]

    def settings(self) -> dict[str, object]:
        return super().settings() | {"turns": self.turns or _USUAL_TURNS}

    @field_validator("turns", mode="before")
    @classmethod
    def _usual_turns(cls, given: object) -> object:
        return None if given == _USUAL_TURNS else given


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


def _check_new_row(name: str, keys: Mapping[str, object], rows: Collection[str], is_table: bool) -> None:
    """Refuse a new row that may be a misspelling of one of `rows`, unless it is plainly a card of its own.

    Single options must say more than a table need, since they are mostly used to change a row.
    """
    # `ban = none` is how a card with no effect is written out. Any other effect that is off says nothing.
    has_timing, has_effect = "timing" in keys, any(keys.get(effect) for effect in EFFECTS)
    turns_off = not has_effect and any(effect in keys for effect in EFFECTS)
    near = nearest(name, [row for row in rows if not is_table or turns_off or is_slip(name, row)])
    if (has_timing and has_effect) if near else (is_table or has_timing or has_effect):
        return
    hint = f" Did you mean '{near}'?" if near else ""
    raise InputError(
        f"There is no row cards.{name}.{hint} The rows are: {', '.join(rows)}. To add a card, give its "
        f"timing and an effect, as in cards.{name}.timing=with_play cards.{name}.skip=true."
    )
