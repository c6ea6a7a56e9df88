"""Cards as text: written for machines, shown to people, and read as people type them."""

import re
from collections.abc import Iterable
from functools import lru_cache, reduce
from typing import NamedTuple

from sim import cards as c
from sim.cards.functions import COLOUR_NAMES as COLOUR_NAMES
from sim.cards.functions import NO_FUNCTION_CARDS, FunctionCards
from sim.errors import InputError, excerpt
from sim.parsing import CHINESE_DIGITS, DASHES, match_name, tidy

RANK_NAMES = ("2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "JOKER_S", "JOKER_B")
SUIT_LETTERS = "SHDC"
SUIT_SYMBOLS = "♠♥♦♣"
SUIT_NAMES = ("spades", "hearts", "diamonds", "clubs")
BARE = 192  # and a rank: a card that was typed without its suit
ANY_JOKER, ANY_WILD = 224, 225  # cards that depend on the game: see `suits.name_cards`
_MARK = 0xE000  # and a card's number: a private character that stands for a function card while text is read

_NAMED = {c.SMALL_JOKER_CARD: "JOKER_S", c.BIG_JOKER_CARD: "JOKER_B"}
_WORDS = {
    **{name: card for card, name in _NAMED.items()},
    **dict.fromkeys(("小王", "小鬼", "SB"), c.SMALL_JOKER_CARD),
    **dict.fromkeys(("大王", "大鬼", "HR", "RJ"), c.BIG_JOKER_CARD),
    **dict.fromkeys(("王", "鬼"), ANY_JOKER),
    **dict.fromkeys(("WILD", "逢人配", "百搭", "癞子", "赖子"), ANY_WILD),
}
_SUITS = {
    spelling: suit
    for suit, spellings in enumerate(
        ("S ♠ ♤ 黑桃", "H ♥ ♡ ❤ 红桃 红心", "D ♦ ♢ 方块 方片", "C ♣ ♧ 梅花 草花")
    )
    for spelling in spellings.split()
}
_RANKS = {name: rank for rank, name in enumerate(RANK_NAMES[: c.RANKS])} | {"T": c.TEN, "1": c.ACE}
_RANK, _SUIT = "10|[1-9TJQKA]", "|".join(_SUITS)
_MARKS = "[\ue000-\ue0ff]"
_WORD = "|".join([*_WORDS, _MARKS])
_CHINESE_WORD = "|".join([*(word for word in _WORDS if not word.isascii()), _MARKS])
_FOUR_JOKERS = "四王|四大天王|天王炸|[四4][个张][王鬼]"
_MANY = {"": 1, "十": 10, "10": 10} | CHINESE_DIGITS | {str(count): count for count in range(1, 10)}
_NUMERAL = "[一二两三四五六七八九十]"
_COUNTED = re.compile(
    f"(?P<many>{_NUMERAL}?(?=对)|(?:{_NUMERAL}|10|[1-9])(?=[个张]))(?P<unit>[对个张])"
    f"(?P<card>{_WORD}|(?:{_SUIT})?(?:{_RANK}))(?![0-9A-Z♠♥♦♣])"
)
_PIECE = re.compile(
    f"(?P<jokers>{_FOUR_JOKERS})|(?P<word>{_WORD})|(?P<suit>{_SUIT})(?P<run>(?:{_RANK})+|0)"
    f"|(?P<rank>{_RANK}|0)(?P<after>{_SUIT})"
    f"|(?P<bare>(?:{_RANK})+)(?=$|{_CHINESE_WORD}|{_NUMERAL}|(?<!^[1-9])对)"
)
_PARTING = r"""\s,;:、+\-~到至带。!\[\](){}【】「」"'“”‘’"""
_TOKEN = re.compile(f"(?<![{_PARTING}])([{_PARTING}]*+)([^{_PARTING}]+)")  # a gap, and what follows it
_CLOSING = " \t\r\n.。!,;、"
_DASH = re.compile(r"\s*(-+|[~到至])\s*")
_COMMA = re.compile(r" *[,、] *")
_NUMBERS = re.compile(r"(?a)(?P<bracket>[\[({【])?\s*\d{1,3}+(?P<more>[\s,;、]+\d{1,3}+)*[\s,]*[\])}】]?")
_TWO_DECKS = 108


class _Group(NamedTuple):
    """Cards that were typed with nothing between them, or a suit that stands alone."""

    gap: str  # what was typed before it
    text: str
    cards: list[int]

    @property
    def is_bare(self) -> bool:
        return re.fullmatch(f"({_RANK})+", self.text) is not None

    @property
    def suit(self) -> int | None:
        """The suit that the group ends with, if one was typed."""
        if not self.cards:
            return _SUITS[self.text]
        return c.suit_of(self.cards[-1]) if self.cards[-1] < c.SMALL_JOKER_CARD else None


def card_name(card: int, functions: FunctionCards = NO_FUNCTION_CARDS) -> str:
    if card >= c.FUNCTION:
        return functions.by_number[card].name
    return _NAMED.get(card) or SUIT_LETTERS[c.suit_of(card)] + RANK_NAMES[c.rank_of(card)]


def card_names(cards: c.Cards) -> list[str]:
    return [card_name(card) for card in c.card_numbers(cards)]


_BASE_CARDS = {card_name(card): card for card in c.card_numbers(c.Cards(c.ONE_DECK, 0))}


def shown(name: str) -> tuple[str, str]:
    """Return a card's name as people read it, and its colour."""
    if name in _BASE_CARDS:
        card = _BASE_CARDS[name]
        return _NAMED.get(card) or SUIT_SYMBOLS[c.suit_of(card)] + name[1:], COLOUR_NAMES[c.suit_of(card)]
    colour = name.rpartition("_")[2].lower()
    return name, colour if colour in COLOUR_NAMES else COLOUR_NAMES[c.BLACK]


def read_rank(given: object) -> int:
    spelling = tidy(str(given)).upper()
    return _RANKS[spelling] if spelling in _RANKS else RANK_NAMES.index(match_name("rank", given, RANK_NAMES))


@lru_cache(maxsize=64)
def _function_words(functions: FunctionCards) -> tuple[re.Pattern[str], dict[str, list[int]]]:
    """Return a pattern for the words that mean function cards. A short one must stand by itself."""
    words = {tidy(word).upper().translate(DASHES): cards for word, cards in functions.spellings().items()}

    def pattern(word: str) -> str:
        before = "(?<![A-Z0-9_])" if word[0].isascii() and len(word) < len("PALETTE") else ""
        return before + re.escape(word) + ("(?![A-Z0-9_])" if word[-1].isascii() and before else "(?!_)")

    return re.compile("|".join(map(pattern, sorted(words, key=len, reverse=True)))), words


def _with_functions_marked(text: str, functions: FunctionCards) -> str:
    pattern, words = _function_words(functions)

    def mark(found: re.Match[str]) -> str:
        cards = words[found[0]]
        if len(cards) > 1:
            names = ", ".join(card_name(card, functions) for card in cards)
            raise InputError(f"{found[0]!r} could be any of {names}. Write one of those.")
        return chr(_MARK + cards[0])

    return pattern.sub(mark, re.sub(_MARKS, "\ufffd", text))


def read_cards(given: str | Iterable[str], functions: FunctionCards = NO_FUNCTION_CARDS) -> list[int]:
    """Read cards such as `S2 HQ`, `2s Qh`, `♠34567`, `红桃10-J-Q`, `对3、大王`, `BAN_RED` or `KKK`."""
    if not isinstance(given, Iterable):
        raise InputError(f"Cards are given as text, such as 'S10 HQ', not as {excerpt(repr(given))}.")
    text = tidy(given if isinstance(given, str) else " ".join(map(str, given))).upper().translate(DASHES)
    text = re.sub("[\ufe0e\ufe0f\u200b\ufeff]", "", text).rstrip(_CLOSING)
    _refuse_card_numbers(text)
    tokens = _TOKEN.findall(_with_functions_marked(text, functions))
    try:
        groups = [_Group(gap, token, [] if token in _SUITS else _read_token(token)) for gap, token in tokens]
        _refuse_ranges(groups)
        return _with_suits_carried(groups)
    except InputError as error:  # It may quote a mark, which `repr` spells out.
        named = re.sub(r"\\u(e0\w\w)", lambda mark: _marked_name(mark, functions), str(error))
        raise InputError(named) from None


def _refuse_card_numbers(text: str) -> None:
    """Refuse a list such as `[26, 27, 4]`, since programs number the cards, each in its own way.

    Where there are no brackets, `33 44 55` is three pairs, as players write them.
    """
    if not (listed := _NUMBERS.fullmatch(text)) or max(map(int, re.findall(r"\d+", text))) > _TWO_DECKS:
        return
    for number in re.findall(r"\d\d+", text):
        if number != "10" and (listed["bracket"] or (listed["more"] and len(set(number)) > 1)):
            raise InputError(
                f"{excerpt(text)!r} could be cards by their numbers, or {number} could be several cards. "
                "Write each card by its rank and any suit, as in '2 6 S10 HQ'."
            )


def _marked_name(mark: re.Match[str], functions: FunctionCards) -> str:
    card = functions.by_number.get(int(mark[1], 16) - _MARK)
    return card.name if card else mark[0]


def _rank(card: int) -> int:
    return card - BARE if card >= BARE else c.rank_of(card)


def _spelt(ranks: Iterable[int], suit: int | None) -> str:
    letter = "" if suit is None else SUIT_LETTERS[suit]
    return " ".join(letter + RANK_NAMES[rank] for rank in ranks)


def _in_doubt(groups: list[_Group], one: str, other: str) -> InputError:
    typed = " ".join((groups[0].text + "".join(group.gap + group.text for group in groups[1:])).split())
    return InputError(f"{typed[:40]!r} could be '{one}' or '{other}'. Write one of those.")


def _refuse_ranges(groups: list[_Group]) -> None:
    """Refuse dashes with two readings: `3-7` may be a range, and the suit in `3-4-5♠` may be all three's."""
    chains: list[list[_Group]] = []
    for group in filter(lambda group: group.cards, groups):
        if not (chains and _DASH.fullmatch(group.gap)):
            chains.append([])
        chains[-1].append(group)
    for chain in chains:
        first, last = chain[0], chain[-1]
        ranks = [_rank(card) for group in chain for card in group.cards]
        if len(chain) == 1 or max(ranks) >= c.RANKS:
            continue
        suit, copies = last.suit if first.suit is None else first.suit, len(first.cards)
        is_two_ends = len(chain) == 2 and ranks == [ranks[0]] * copies + [ranks[-1]] * copies
        if is_two_ends and last.suit in (None, suit) and len(span := _span(ranks[0], ranks[-1])) > 2:
            whole = [rank for rank in span for _ in range(copies)]
            raise _in_doubt(chain, _spelt(ranks, suit), _spelt(whole, suit))
        ends_with_suit = last.text.endswith(tuple(_SUITS))
        if ends_with_suit and all(group.is_bare for group in chain[:-1]):
            alone = " ".join(group.text for group in chain)
            raise _in_doubt(chain, alone, _spelt(ranks, suit))


def _span(first: int, last: int) -> list[int]:
    """Return the ranks from one to another, with an ace at whichever end is nearer."""
    if min(first, last) < c.EIGHT:
        first, last = (-1 if rank == c.ACE else rank for rank in (first, last))
    step = 1 if first <= last else -1
    return [rank % c.RANKS for rank in range(first, last + step, step)]


def _with_suits_carried(groups: list[_Group]) -> list[int]:
    """Give a typed suit to the ranks that it covers.

    It covers single ranks that are joined to its card, or all the ranks after it if it stands alone.
    """
    found: list[int] = []
    leader, start = None, 0  # the group whose suit may carry on, and its place
    for place, group in enumerate(groups):
        if not group.cards and not any(after.is_bare for after in groups[place + 1 : place + 2]):
            raise InputError(f"The suit {group.text} needs ranks after it, as in '{group.text} 3 4 5'.")
        if leader is None or (suit := leader.suit) is None or not group.is_bare:
            leader, start = group, place
            found += group.cards
            continue
        ranks = [_rank(card) for card in group.cards]
        if leader.cards:
            carries = len(ranks) == 1 and bool(_DASH.fullmatch(group.gap) or _COMMA.fullmatch(group.gap))
            is_doubtful = len(leader.cards) > 1  # as in ♠34567,9
        else:
            carries = place == start + 1 or not set(group.gap) & set("+;。带")
            is_doubtful = place > start + 1 and len(ranks) > len(set(ranks))  # as in 红桃 2 KK
        if not carries:
            leader = None
            found += group.cards
        elif is_doubtful:
            so_far = sum(len(each.cards) for each in groups[start:place])
            before = " ".join(_typed_name(card) for card in found[-so_far:])
            suited = _spelt(ranks, suit)
            raise _in_doubt(groups[start : place + 1], f"{before} {suited}", f"{before} {group.text}")
        else:
            found += [c.card_of(rank, suit) for rank in ranks]
    return found


def _typed_name(card: int) -> str:
    if card < BARE:
        return card_name(card) if card < c.FUNCTION else repr(chr(_MARK + card))[1:-1]
    return {ANY_JOKER: "王", ANY_WILD: "wild"}.get(card) or RANK_NAMES[card - BARE]


def _read_token(token: str) -> list[int]:
    if token == "BJ":
        raise InputError("'BJ' could be the big or the black joker. Write JOKER_B or 大王, JOKER_S or 小王.")
    found: list[int] = []
    position = 0
    while position < len(token):
        piece = _PIECE.match(token, position)
        if piece is None and (counted := _COUNTED.match(token, position)):
            copies = _MANY[counted["many"]] * (2 if counted["unit"] == "对" else 1)
            found += _read_token(counted["card"]) * copies
            position = counted.end()
            continue
        if piece is None or (
            piece["bare"] and found and found[-1] < c.FUNCTION and token[position - 1].isascii()
        ):
            raise InputError(
                f"Cannot read {token[:40]!r} as cards. Write them as S10, ♥Q, 黑桃8, ♠34567 or KKK."
            )
        if re.fullmatch("1[1-9]", piece["run"] or piece["bare"] or ""):
            raise InputError(f"{token[:40]!r} could be a high card or two cards. Write J, Q, K and A.")
        if piece["jokers"]:
            found += [c.SMALL_JOKER_CARD, c.BIG_JOKER_CARD] * 2
        elif piece["word"]:
            found.append(_WORDS.get(piece["word"]) or ord(piece["word"]) - _MARK)
        elif piece["bare"]:
            found += [BARE + _RANKS[rank] for rank in re.findall(_RANK, piece["bare"])]
        else:
            suit = _SUITS[piece["suit"] or piece["after"]]
            ranks = re.findall(_RANK, piece["run"] or piece["rank"]) or ["10"]  # 0D is a ten.
            found += [c.card_of(_RANKS[rank], suit) for rank in ranks]
        position = piece.end()
    return found


def base_cards(hand: Iterable[int]) -> c.Cards:
    return reduce(c.plus, (c.one_card(card) for card in hand if card < c.FUNCTION), c.NO_CARDS)
