"""Refuses a table of function cards that cannot work, naming the row and the key."""

import re
from collections.abc import Iterator, Mapping

from sim.cards.functions import PAPER_TITLES
from sim.cards.notation import read_cards
from sim.errors import InputError
from sim.parsing import folded
from sim.players.spec import RESTRICTIONS
from variants.interactive.move_parser import PASSING
from variants.messages import Message, message, refusal
from variants.uno_guandan.card_rows import COLOURS_IN_CHINESE, PAPER_ROWS, CardRow, card_names

MOST_DIFFERENT_CARDS, MOST_IN_DECK = 24, 48
_COLUMNS = ("base", "function", "rival")  # Each of these has a column such as base_cards already.
_PARTS_OF_CARDS = (*"SHDC♠♥♦♣", "BJ", "joker", "黑桃", "红桃", "红心", "方块", "方片", "梅花", "草花")


def check_table(rows: Mapping[str, CardRow], *, carrier_demands: bool) -> None:
    for name, row in rows.items():
        _check_effects(name, row, carrier_demands)
    _check_size(rows)
    _check_spellings(rows)


def _check_effects(name: str, row: CardRow, carrier_demands: bool) -> None:
    at, is_attached = f"cards.{name}", row.timing == "with_play"
    if row.ban == "colour" and not row.colours:
        raise refusal("Option {at}.ban is colour, so the card needs a colour. Give {at}.colours.", at=at)
    if row.demand and not row.colours and not (is_attached and carrier_demands):
        other = message(", or set demand=carrier_suit") if is_attached else ""
        raise refusal(
            "Option {at}.demand needs a colour to demand. Give {at}.colours{other}.", at=at, other=other
        )
    if row.paint and not is_attached:
        raise refusal("Option {at}.paint needs a play to paint, so {at}.timing must be with_play.", at=at)
    for key in ("turns", "binds"):
        if row.ban == "none" and name not in PAPER_ROWS and getattr(row, key) != getattr(CardRow(), key):
            raise refusal(
                "Option {at}.{key} describes a ban, but the card has none. Give {at}.ban.", at=at, key=key
            )


def _check_size(rows: Mapping[str, CardRow]) -> None:
    copies: list[int] = []
    for name, row in rows.items():
        copies += [row.copies for _ in card_names(name, row) if row.copies]
        if len(copies) > MOST_DIFFERENT_CARDS or sum(copies) > MOST_IN_DECK:
            raise refusal(
                "With cards.{name}.copies={copies} the deck has {total} function cards, "
                "{different} of them different. It may have at most {most}, "
                "and {most_different} different ones. Each colour is a different card.",
                name=name,
                copies=row.copies,
                total=sum(copies),
                different=len(copies),
                most=MOST_IN_DECK,
                most_different=MOST_DIFFERENT_CARDS,
            )


def _check_spellings(rows: Mapping[str, CardRow]) -> None:
    """Whatever is typed for a card must mean that card and nothing else."""
    owners = {
        _plain(text): name
        for name, row in PAPER_ROWS.items()
        for text in (name, *card_names(name, row), *_with_colours(PAPER_TITLES[name], row))
    }
    for name, row in rows.items():
        if name in _COLUMNS:
            raise InputError(f"The name of cards.{name} is taken by the column {name}_cards. Choose another.")
        subjects = dict.fromkeys(
            [name, *card_names(name, row)], message("The name of cards.{name}", name=name)
        )
        for text in _with_colours(row.title, row) if row.title else ():
            subjects[text] = message("Option cards.{name}.title", name=name)
        for text, subject in subjects.items():
            owner = owners.get(_plain(text))
            clash = message("a card of the row {row}", row=owner) if owner else _other_meaning(text)
            if clash and owner != name:
                raise refusal(
                    "{subject} cannot be used: '{text}' reads as {clash}. Choose another.",
                    subject=subject,
                    text=text,
                    clash=clash,
                )
            owners[_plain(text)] = name


def _with_colours(title: str, row: CardRow) -> Iterator[str]:
    yield title
    for colour in row.colours:
        yield from (f"{title} {colour}", f"{colour} {title}", COLOURS_IN_CHINESE[colour] + title)


def _plain(text: str) -> str:
    return re.sub(r"[\s_]", "", folded(text))


def _other_meaning(text: str) -> Message | None:
    if re.search(r"\+\d$", _plain(text)) and _plain(text)[:-2] in ("", *COLOURS_IN_CHINESE.values()):
        return None  # UNO's own +2 and +4. Straight after a rank, as in 333+2, the sign still joins cards.
    for restriction in RESTRICTIONS:
        if _plain(text) == _plain(restriction.removeprefix("no-")):
            return message("what the restriction {name} forbids", name=restriction)
    if _plain(text).rstrip(".。!") in PASSING:
        return message("a pass")
    if _plain(text) not in map(_plain, _PARTS_OF_CARDS):
        try:
            if not read_cards(text):
                return message("mere punctuation")
        except InputError:
            return None
    return message("an ordinary card, a rank, a suit or a wild")
