"""Refuses a table of function cards that cannot work, naming the row and the key."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from sim.cards.functions import PAPER_TITLES
from sim.cards.notation import read_cards
from sim.errors import InputError, excerpt, nearest
from sim.parsing import folded
from sim.players.spec import RESTRICTIONS
from variants.interactive.move_parser import PASSING
from variants.messages import Message, message, refusal
from variants.uno_guandan.card_rows import COLOURS_IN_CHINESE, EFFECTS, PAPER_ROWS, CardRow, card_names

MOST_DIFFERENT_CARDS, MOST_IN_DECK, MOST_ROWS = 24, 48, 50
LONGEST_NAME = 24
_NAME = re.compile("[a-z][a-z0-9]*(_[a-z0-9]+)*")
_COLUMNS = ("base", "function", "rival")  # Each of these has a column such as base_cards already.
_PARTS_OF_CARDS = (*"SHDC♠♥♦♣", "BJ", "joker", "黑桃", "红桃", "红心", "方块", "方片", "梅花", "草花")


def read_row_name(given: object) -> str:
    name = folded(str(given))
    if not _NAME.fullmatch(name) or len(name) > LONGEST_NAME:
        raise InputError(
            f"The row cards.{excerpt(given)} needs a name such as draw_two: an English letter, then "
            f"letters, digits and underscores, {LONGEST_NAME} at most. Any other text can be its title."
        )
    return name


def check_new_rows(
    changed: Mapping[str, Mapping[str, object]], old: Sequence[str], tables: Collection[str]
) -> None:
    """Check the rows that changes add. `tables` are those that were given whole, and not key by key."""
    new = [name for name in changed if name not in old]
    if len(old) + len(new) > MOST_ROWS:
        raise InputError(f"There may be at most {MOST_ROWS} rows of cards, not {len(old) + len(new):,}.")
    for place, name in enumerate(new):
        # A table gives all of its row at once, so a later one cannot be meant as more of it.
        _check_new_row(name, changed[name], old if name in tables else [*old, *new[:place]], name in tables)


def _check_new_row(name: str, keys: Mapping[str, object], rows: Collection[str], is_table: bool) -> None:
    """Refuse a new row that may be a misspelling of one of `rows`, unless it is plainly a card of its own.

    Single options must say more than a table need, since they are mostly used to change a row.
    """
    # `ban = none` is how a card with no effect is written out. Any other effect that is off says nothing.
    has_timing, has_effect = "timing" in keys, any(keys.get(effect) for effect in EFFECTS)
    turns_off = not has_effect and any(effect in keys for effect in EFFECTS)
    near = nearest(name, [row for row in rows if not is_table or turns_off or _is_slip(name, row)])
    if (has_timing and has_effect) if near else (is_table or has_timing or has_effect):
        return
    hint = f" Did you mean '{near}'?" if near else ""
    raise InputError(
        f"There is no row cards.{name}.{hint} The rows are: {', '.join(rows)}. To add a card, give its "
        f"timing and an effect, as in cards.{name}.timing=with_play cards.{name}.skip=true."
    )


def _is_slip(typed: str, name: str) -> bool:
    """Say whether two names differ by a letter, or by two if the name is long."""
    shared = sum(block.size for block in SequenceMatcher(None, typed, name).get_matching_blocks())
    return max(len(typed), len(name)) - shared <= (1 if len(name) < 6 else 2)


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
