"""Cards as text: written for machines, shown to people, and read as people type them."""

import re
from collections.abc import Iterable
from functools import reduce

from sim import cards as c
from sim.errors import InputError
from sim.typed import match_name, tidy

RANK_NAMES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "JOKER_S", "JOKER_B")
SUIT_LETTERS = "SHDC"
SUIT_SYMBOLS = "♠♥♦♣"
SUIT_NAMES = ("spades", "hearts", "diamonds", "clubs")
COLOUR_NAMES = ("black", "red", "yellow", "blue", "green")
BARE = 128  # and a rank: a card that was typed without its suit

_NAMED = {
    c.SMALL_JOKER_CARD: "JOKER_S",
    c.BIG_JOKER_CARD: "JOKER_B",
    **{c.FUNCTION + c.BAN + i: f"BAN_{COLOUR_NAMES[i].upper()}" for i in range(c.RED, c.GREEN + 1)},
    **{c.FUNCTION + c.REVERSE + i: f"REVERSE_{COLOUR_NAMES[i].upper()}" for i in range(c.RED, c.GREEN)},
    c.FUNCTION + c.PALETTE: "PALETTE",
}
_WORDS = {
    **{name: card for card, name in _NAMED.items()},
    **dict.fromkeys(("小王", "小鬼", "SB"), c.SMALL_JOKER_CARD),
    **dict.fromkeys(("大王", "大鬼", "HR"), c.BIG_JOKER_CARD),
    **{f"{colour}禁止": c.FUNCTION + c.BAN + i for i, colour in enumerate("红黄蓝绿", c.RED)},
    **{f"{colour}反转": c.FUNCTION + c.REVERSE + i for i, colour in enumerate("红黄蓝", c.RED)},
    "调色盘": c.FUNCTION + c.PALETTE,
}
_SUITS = {
    spelling: suit
    for suit, spellings in enumerate(("S ♠ ♤ 黑桃", "H ♥ ♡ 红桃 红心", "D ♦ ♢ 方块 方片", "C ♣ ♧ 梅花 草花"))
    for spelling in spellings.split()
}
_RANKS = {name: rank for rank, name in enumerate(RANK_NAMES[: c.RANKS])} | {"T": c.TEN, "1": c.ACE}
_RANK, _SUIT = "10|[1-9TJQKA]", "|".join(_SUITS)
_PIECE = re.compile(
    f"(?P<word>{'|'.join(_WORDS)})|(?P<suit>{_SUIT})(?P<run>(?:{_RANK})+)|(?P<rank>{_RANK})(?P<after>{_SUIT})"
    f"|(?P<bare>(?:{_RANK})+)(?=$|{'|'.join(word for word in _WORDS if not word.isascii())})"
)


def card_name(card: int) -> str:
    return _NAMED.get(card) or SUIT_LETTERS[c.suit_of(card)] + RANK_NAMES[c.rank_of(card)]


def card_names(cards: c.Cards) -> list[str]:
    return [card_name(card) for card in c.listed(cards)]


def shown(name: str) -> tuple[str, str]:
    """A card's name for people, and its colour."""
    (card,) = read_cards(name)
    if card < c.FUNCTION:
        suit = c.suit_of(card)
        return _NAMED.get(card) or SUIT_SYMBOLS[suit] + name[1:], COLOUR_NAMES[suit]
    return name, name.partition("_")[2].lower() or COLOUR_NAMES[c.BLACK]


def read_rank(given: object) -> int:
    spelling = tidy(str(given)).upper()
    return _RANKS[spelling] if spelling in _RANKS else RANK_NAMES.index(match_name("rank", given, RANK_NAMES))


def read_cards(given: str | Iterable[str]) -> list[int]:
    """Read cards such as `S2 HQ`, `2s Qh`, `♠34567`, `红桃8、大王`, `BAN_RED` or `KKK`."""
    if not isinstance(given, Iterable):
        raise InputError(f"Cards are given as text, such as 'S10 HQ', not as {given!r}.")
    text = tidy(given if isinstance(given, str) else " ".join(map(str, given))).upper()
    text = text.replace("\ufe0f", "").replace("\ufe0e", "")
    return [card for token in re.findall(r"[^\s,;、+\-]+", text) for card in _read_token(token)]


def _read_token(token: str) -> list[int]:
    if token == "BJ":
        raise InputError("'BJ' could be the big or the black joker. Write JOKER_B or 大王, JOKER_S or 小王.")
    found: list[int] = []
    position = 0
    while position < len(token):
        piece = _PIECE.match(token, position)
        if piece is None or (
            piece["bare"] and found and found[-1] < c.FUNCTION and token[position - 1].isascii()
        ):
            raise InputError(
                f"Cannot read {token[:40]!r} as cards. Write them as S10, ♥Q, 黑桃8, ♠34567 or KKK."
            )
        if (piece["run"] or piece["bare"]) in ("11", "12", "13"):
            raise InputError(f"{token[:40]!r} could be a court card or two cards. Write J, Q, K and A.")
        if piece["word"]:
            found.append(_WORDS[piece["word"]])
        elif piece["bare"]:
            found += [BARE + _RANKS[rank] for rank in re.findall(_RANK, piece["bare"])]
        else:
            suit = _SUITS[piece["suit"] or piece["after"]]
            found += [c.card_of(_RANKS[r], suit) for r in re.findall(_RANK, piece["run"] or piece["rank"])]
        position = piece.end()
    return found


def base_cards(hand: Iterable[int]) -> c.Cards:
    return reduce(c.plus, (c.one_card(card) for card in hand if card < c.FUNCTION), c.NO_CARDS)
