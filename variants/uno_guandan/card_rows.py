"""A function card as a row of data, and the four rows of the paper."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Literal

from pydantic import Field

from sim.errors import InputError, excerpt, unknown
from sim.parsing import find_name, tidy
from variants.guandan.rules.plays import KIND_NAMES
from variants.options import Options, subsets

COLOURS = ("red", "yellow", "blue", "black")
COLOURS_IN_CHINESE = dict(zip(COLOURS, "红黄蓝黑", strict=True))
EFFECTS = ("ban", "reverse", "demand", "paint", "skip", "draw")
LONGEST_TITLE = 24
_NOTHING = ("", "none", "false", "无")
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

    def settings(self) -> dict[str, object]:
        return super().settings() | {"turns": self.turns or _USUAL_TURNS}

    @classmethod
    def allowed(cls, name: str, translate: Callable[[str], str] = str) -> str:
        match name:
            case "title":
                return translate("one line of at most {count} characters").format(count=LONGEST_TITLE)
            case "colours":
                return translate("none, or any of {names}").format(names=", ".join(COLOURS))
            case "ban":
                return translate("none, colour, or any of {names}").format(names=", ".join(KIND_NAMES))
            case "turns":
                return translate("ban_turns, or from 1 to 16")
        return super().allowed(name, translate)

    @classmethod
    def choices(cls, name: str) -> Iterable[object]:
        match name:
            case "colours":
                return subsets(COLOURS)
            case "ban":
                return ["colour", *subsets(KIND_NAMES)]
            case "turns":
                return [_USUAL_TURNS, *range(1, 17)]
        return super().choices(name)

    @classmethod
    def read_key(cls, row_name: str, key: str, given: object) -> object:
        """Return a key's value from what was typed. A refusal names the row and the key."""
        option = f"cards.{row_name}.{key}"
        try:
            return getattr(cls.model_validate({key: cls._read_key(option, key, given)}), key)
        except InputError:
            raise
        except ValueError:
            raise InputError(f"Option {option} must be {cls.allowed(key)}, not '{excerpt(given)}'.") from None

    @classmethod
    def _read_key(cls, option: str, key: str, given: object) -> object:
        match key:
            case "title":
                return _title(given)
            case "colours":
                return _some_of(COLOURS, f"colour for {option}", _colours_in_english(_words(given)))
            case "ban":
                words = _words(given)
                if len(words) == 1 and find_name(words[0], ["colour", "颜色"]):
                    return "colour"
                if any(find_name(word, ["colour"]) for word in words):
                    raise InputError(f"Option {option} may be colour or some kinds of play, but not both.")
                return _some_of(KIND_NAMES, f"value for {option}", words, ["none", "colour"]) or "none"
            case "turns" if find_name(given, [_USUAL_TURNS]):
                return None
            case "turns" if given is not None:
                return cls._read(key, given, option) or 0  # What is no number must not pass for None.
        return cls._read(key, given, option)


def _title(given: object) -> str:
    if not isinstance(given, str) or not tidy(given).replace(_JOINER, "").isprintable():
        raise ValueError("A title is one line of text.")
    if len(title := " ".join(given.split())) > LONGEST_TITLE:
        raise ValueError("The title is too long.")
    return title


def _words(given: object) -> list[str]:
    text = " ".join(map(str, given)) if isinstance(given, list | tuple | set | frozenset) else str(given)
    words = re.findall(r"""[^\s,;、+\[\]()【】"'“”‘’]+""", tidy(text))
    return [] if find_name(" ".join(words), _NOTHING) is not None else words


def _colours_in_english(words: list[str]) -> list[str]:
    """Read 红, 红色 and 红黄蓝 too."""
    text = " ".join(words)
    for colour, letter in COLOURS_IN_CHINESE.items():
        text = re.sub(f"{letter}色?", f" {colour} ", text)
    return text.split()


def _some_of(
    known: Sequence[str], what: str, words: list[str], others: Sequence[str] = ()
) -> tuple[str, ...]:
    """Return the known names that the words give, in the order of `known`."""
    names = [find_name(word, known) for word in words]
    if None in names:
        raise unknown(what, words[names.index(None)], [*others, *known])
    return tuple(name for name in known if name in names)


PAPER_ROWS = {
    "ban": CardRow(copies=2, colours=COLOURS[:3], ban="colour"),
    "green_ban": CardRow(copies=2),
    "reverse": CardRow(colours=COLOURS[:3], timing="with_play", reverse=True, demand=True),
    "palette": CardRow(timing="with_play", paint=True),
}
# The option that holds the copies of each of those rows.
COPIES_OPTIONS = {
    "ban": "bans_per_colour",
    "green_ban": "green_bans",
    "reverse": "reverses_per_colour",
    "palette": "palettes",
}


def card_names(row_name: str, row: CardRow) -> list[str]:
    """Return the name of a row's card in each of its colours, or its one name if it has no colours."""
    if row.colours:
        return [f"{row_name}_{colour}".upper() for colour in row.colours]
    return ["BAN_GREEN" if row_name == "green_ban" else row_name.upper()]
