"""Cards as people write them, and the one name that each is stored under.

A card is its rank and suit (`AS`, `10H`), a joker (`JK`, `JK1`, `JK2`) or a number (`17`).
"""

import re
from collections.abc import Sequence
from functools import lru_cache

from rifflelab.models.threads import Order

Card = str
Deck = tuple[Card, ...]

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("S", "H", "D", "C")
PACK = tuple(rank + suit for suit in SUITS for rank in RANKS)
_RANK_WORDS = "ace two three four five six seven eight nine ten jack queen king"
RANKS_BY_WORD = dict(zip(_RANK_WORDS.split(), RANKS, strict=True))

_RANK_SPELLINGS = {rank: rank for rank in RANKS} | {"T": "10", "0": "10", "1": "A"}
# German, French, Dutch, Danish, Italian, Polish, Swedish and Russian, with the English for each.
_COURT_LETTERS = (
    {"B": "J", "D": "Q"},
    {"V": "J", "D": "Q", "R": "K"},
    {"B": "J", "V": "Q", "H": "K"},
    {"B": "J", "D": "Q", "E": "A"},
    {"F": "J", "D": "Q", "R": "K"},
    {"W": "J", "D": "Q"},
    {"KN": "J", "D": "Q", "E": "A"},
    {"\u0412": "J", "\u0414": "Q", "\u041a": "K", "\u0422": "A"},
)
_JOKER = re.compile(r"(?:JOKER|JKR|JK|JO|X|\*|🃏)([1-9]?)")
_JOKERS_BY_COLOUR = {"RJ": "JK1", "JR": "JK1", "BJ": "JK2", "JB": "JK2"}
# An emoji suit is the filled suit followed by an invisible variation selector.
_PLAIN_SUITS = str.maketrans("♠♤♥♡❤♦♢♣♧", "SSHHHDDCC", "\ufe0e\ufe0f")
# Unicode has a knight between jack and queen, and a joker at the end of three suits.
_PICTURES = {
    0x1F0A1 + 16 * row + column + (column > 10): f" {rank}{suit} "
    for row, suit in enumerate(SUITS)
    for column, rank in enumerate(RANKS)
} | {0x1F0BF: " JK1 ", 0x1F0CF: " JK ", 0x1F0DF: " JK2 "}
_BETWEEN_CARDS = re.compile(r"""[\s,;|/\[\]()'"-]+""")
_CARD_IN_WORDS = re.compile(r"\b(\w{1,5}) +OF +(SPADE|HEART|DIAMOND|CLUB)S?\b")
_SUIT_SET_APART = re.compile(r"\b(10|[0-9ATJQK]) ([SHDC])\b")
_RANK_THEN_SUIT = re.compile(r"(?:10|[02-9ATJQK])[SHDC]")


@lru_cache(maxsize=4096)
def card_named(word: str) -> Card | None:
    word = word.translate(_PLAIN_SUITS).upper()
    if re.fullmatch("[0-9]{1,3}", word):
        return str(int(word))
    if joker := _JOKER.fullmatch(word):
        return f"JK{joker[1]}"
    for rank, suit in ((word[:-1], word[-1:]), (word[1:], word[:1])):
        if rank in _RANK_SPELLINGS and suit in SUITS:
            return _RANK_SPELLINGS[rank] + suit
    return _JOKERS_BY_COLOUR.get(word)


def card_words(text: str) -> list[str]:
    """Split a typed order into one word a card. Cards with suits may be run together."""
    text = (text if text.isascii() else text.translate(_PLAIN_SUITS | _PICTURES)).upper()
    if " OF " in text:
        text = _CARD_IN_WORDS.sub(lambda c: RANKS_BY_WORD.get(c[1].lower(), c[1]) + c[2][0], text)
    text = _SUIT_SET_APART.sub(r"\1\2", text)
    words = []
    for word in _BETWEEN_CARDS.split(text.replace("RED JOKER", "RJ").replace("BLACK JOKER", "BJ")):
        if len(word) > 3 and not _RANK_THEN_SUIT.sub("", word):
            words += _RANK_THEN_SUIT.findall(word)
        elif word := word.rstrip("."):
            words.append(word)
    return (
        _in_english(words)
        if any(len(word) == 2 and not card_named(word) for word in words)
        else words
    )


def _in_english(words: list[str]) -> list[str]:
    """A language is used only if it reads most of the words that English cannot."""

    def translated(word: str, letters: dict[str, str]) -> str:
        if card_named(word):
            return word
        pairs = ((letters.get(word[:-1]), word[-1]), (letters.get(word[1:]), word[0]))
        return next((rank + suit for rank, suit in pairs if rank and suit in SUITS), word)

    def unread(words: list[str]) -> int:
        return sum(not card_named(word) for word in words)

    ranks = {card[:-1] for card in map(card_named, words) if card}
    unmixed = (letters for letters in _COURT_LETTERS if ranks.isdisjoint(letters.values()))
    best = min(
        ([translated(word, each) for word in words] for each in unmixed), key=unread, default=words
    )
    return best if 2 * unread(best) < unread(words) else words


def starting_positions(start: Sequence[Card], end: Sequence[Card]) -> Order:
    """Where in `start` each card of `end` was."""
    position = {card: place for place, card in enumerate(start)}
    return tuple(position[card] for card in end)


def is_joker(card: Card) -> bool:
    return card.startswith("JK")
