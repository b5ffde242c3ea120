"""The secret rule that divides a deck into equal classes, for Half in the Bag.

rule  = class; class; ...      one class alone is set against the rest of the 52 cards
class = group, group, ...      apart by commas or "and": the cards of any of them
group = word word ...          the cards that every word fits, as in "even reds"
"""

import re
from collections import Counter
from dataclasses import dataclass

from rifflelab.models.card import RANKS, RANKS_BY_WORD, SUITS, Card, Deck, card_named
from rifflelab.models.refusal import Refusal

NAMED_RULES = {
    "terrible": "reds",
    "terrible-2": "evens, black kings",
    "weak": "even reds, odd blacks",
    "weak-2": "low reds, high blacks",
    # The article's strong rule balances only if a seven counts as both high and low.
    "strong": "even reds, high clubs, low spades, 7S",
    "hard": "even diamonds, high hearts, odd spades, low clubs",
    "three": "A-4, KS; 5-8, KH; 9-Q, KC",
    "three-jokers": "A-4, black kings; 5-8, red kings; 9-Q, jokers",
}
"""The first six are from the article "Half In The Bag", which gives none for three classes."""

_PACK = tuple(rank + suit for suit in SUITS for rank in RANKS)
_JOKERS = ("JK1", "JK2")
_SUITS_BY_WORD = {
    "red": "HD",
    "black": "SC",
    "spade": "S",
    "heart": "H",
    "diamond": "D",
    "club": "C",
}
_RANKS_BY_WORD: dict[str, tuple[str, ...]] = {
    "odd": RANKS[::2],
    "even": RANKS[1::2],
    "low": RANKS[:6],
    "high": RANKS[6:],
    "court": RANKS[10:],
    "face": RANKS[10:],
    **{word: (rank,) for word, rank in RANKS_BY_WORD.items()},
}
_PADDING = {"all", "the", "of", "card", "cards", "are", "ruly"}
_RANK_RANGE = re.compile(r"(10|[2-9ATJQK])(?:(?:-|\.\.)(10|[2-9ATJQK]))?")


@dataclass(frozen=True)
class ClassRule:
    text: str
    classes: tuple[Deck, ...]
    """Of two, the first is called ruly and the second unruly."""

    def __str__(self) -> str:
        return self.text if ";" in self.text else f"{self.text}; and the rest"

    @property
    def cards(self) -> int:
        return sum(map(len, self.classes))

    @property
    def left_out(self) -> list[Card]:
        return [card for card in _PACK if not any(card in each for each in self.classes)]

    def class_of(self, card: Card) -> int:
        return next(index for index, each in enumerate(self.classes) if card in each)

    def check_size(self, cards: int) -> None:
        if cards != self.cards:
            raise Refusal(
                f"The rule {self.text!r} divides {self.cards} cards, not {cards}. Leave out "
                "--cards, or list every class of the deck in --rule, apart by semicolons."
            )


def choose_rule(text: str | None, classes: int | None, cards: int | None = None) -> ClassRule:
    """The rule as given; else the usual one for that many classes and cards."""
    if classes not in (None, 2, 3):
        raise Refusal(f"Half in the Bag has 2 or 3 classes, not {classes}. Correct --classes.")
    if text is None:
        has_jokers = cards == len(_PACK) + len(_JOKERS)
        text = "hard" if classes != 3 else "three-jokers" if has_jokers else "three"
    rule = read_rule(text)
    if classes not in (None, len(rule.classes)):
        raise Refusal(
            f"The rule {rule.text!r} makes {len(rule.classes)} classes, not {classes}. Leave out "
            f"--classes, or list each class, as in {NAMED_RULES['three']!r}."
        )
    return rule


def read_rule(text: str) -> ClassRule:
    """A named rule, or one in words."""
    text = NAMED_RULES.get(text.strip().lower(), " ".join(text.split()).strip(".;"))
    try:
        classes = [_class_of(part) for part in text.split(";")]
        if len(classes) == 1:
            classes.append(tuple(card for card in _PACK if card not in classes[0]))
        _check_balance(classes)
    except Refusal as refusal:
        raise Refusal(f"In the rule {text[:200]!r}: {refusal}") from None
    return ClassRule(text, tuple(classes))


def _check_balance(classes: list[Deck]) -> None:
    if len(classes) > 3:
        raise Refusal(f"there are {len(classes)} classes. List two or three.")
    listed = Counter(card for each in classes for card in each)
    if shared := [card for card, times in listed.items() if times > 1]:
        raise Refusal(f"{shared[0]} is in two classes. Leave it in only one.")
    sizes = [len(each) for each in classes]
    if len(set(sizes)) > 1:
        raise Refusal(
            f"it is unbalanced, with classes of {' and '.join(map(str, sizes))} cards. They must "
            "be equal to lie in strict turn. A suit has 7 odd cards and 6 even, 7 high (7 to king) "
            "and 6 low. Change a group, or add single cards such as 7S, as `--rule strong` does."
        )


def _class_of(text: str) -> Deck:
    groups = [
        words
        for group in re.split(r",|\+|\band\b|\bor\b", text.lower())
        if (words := [word for word in group.split() if word not in _PADDING])
    ]
    if not groups:
        raise Refusal("a class is empty. Say which cards it has, as in 'even reds, odd blacks'.")
    members = set().union(*map(_group_of, groups))
    return tuple(card for card in (*_PACK, *_JOKERS) if card in members)


def _group_of(words: list[str]) -> set[Card]:
    fits = [_cards_fitting(word) for word in words]
    if all(len(cards) == 1 for cards in fits):  # a list of single cards
        return set().union(*fits)
    if not (members := set.intersection(*fits)):
        raise Refusal(f"no card is {' '.join(words)!r}. Put a comma between separate groups.")
    return members


def _cards_fitting(word: str) -> set[Card]:
    singular = "six" if word == "sixes" else word.removesuffix("s")
    if singular == "joker":
        return set(_JOKERS)
    if singular in _SUITS_BY_WORD:
        return {card for card in _PACK if card[-1] in _SUITS_BY_WORD[singular]}
    if ranks := _RANKS_BY_WORD.get(singular) or _ranks_in(word):
        return {card for card in _PACK if card[:-1] in ranks}
    if (card := card_named(word)) and card in (*_PACK, *_JOKERS):
        return {card}
    raise Refusal(
        f"{word[:20]!r} is no kind of card. Use red, black, a suit, odd, even, low, high, court, "
        "a rank (kings, 7, A-4), a card (7S) or jokers; or name a rule: "
        f"{', '.join(NAMED_RULES)}."
    )


def _ranks_in(word: str) -> tuple[str, ...]:
    if not (found := _RANK_RANGE.fullmatch(word.upper())):
        return ()
    first, last = (RANKS.index(end.replace("T", "10")) for end in found.groups(found[1]))
    return RANKS[first : last + 1]
