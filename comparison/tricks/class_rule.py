"""The secret rule that divides a deck into equal classes, for Half in the Bag.

rule  = class; class; ...      one class alone is set against the rest of the 52 cards
class = group, group, ...      apart by commas or "and": the cards of any of them
group = word word ...          the cards that every word fits, as in "even reds"
"""

import re
from collections import Counter
from dataclasses import dataclass

from rifflelab.models.card import PACK, RANKS, Card, Deck
from rifflelab.models.card_kinds import cards_of, kind_named
from rifflelab.models.options import RuleOptions
from rifflelab.models.refusal import Change, Either, Give, LeaveOut, Refusal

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

_WITH_JOKERS = (*PACK, "JK1", "JK2")
_ARTICLE_RANKS = {"odd": RANKS[::2], "even": RANKS[1::2], "low": RANKS[:6], "high": RANKS[6:]}
"""The article counts an ace as one. In a deal these words would mean something else."""
_PADDING = {"all", "the", "of", "card", "cards", "are", "ruly"}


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
        return [card for card in PACK if not any(card in each for each in self.classes)]

    def class_of(self, card: Card) -> int:
        return next(index for index, each in enumerate(self.classes) if card in each)

    def check_size(self, cards: int) -> None:
        if cards != self.cards:
            listing = Change("rule", then="to list every class of the deck, apart by semicolons")
            cause = f"The rule {self.text!r} divides {self.cards} cards, not {cards}."
            raise Refusal(cause, Either((LeaveOut("cards"), listing)))


def choose_rule(options: RuleOptions, cards: int | None = None) -> ClassRule:
    """The rule as given; else the usual one for that many classes and cards."""
    text, classes = options.rule, options.classes
    if classes not in (None, 2, 3):
        raise Refusal(f"Half in the Bag has 2 or 3 classes, not {classes}.", Change("classes"))
    if text is None:
        has_jokers = cards == len(_WITH_JOKERS)
        text = "hard" if classes != 3 else "three-jokers" if has_jokers else "three"
    rule = read_rule(text)
    if classes not in (None, len(rule.classes)):
        raise Refusal(
            f"The rule {rule.text!r} makes {len(rule.classes)} classes, not {classes}.",
            Either((LeaveOut("classes"), f"list each class, as in {NAMED_RULES['three']!r}")),
        )
    return rule


def read_rule(text: str) -> ClassRule:
    """A named rule, or one in words."""
    text = NAMED_RULES.get(text.strip().lower(), " ".join(text.split()).strip(".;"))
    try:
        classes = [_class_of(part) for part in text.split(";")]
        if len(classes) == 1:
            classes.append(tuple(card for card in PACK if card not in classes[0]))
        _check_balance(classes)
    except Refusal as refusal:
        raise refusal.at(f"the rule {text[:200]!r}") from None
    return ClassRule(text, tuple(classes))


def _check_balance(classes: list[Deck]) -> None:
    if len(classes) > 3:
        raise Refusal(f"there are {len(classes)} classes.", "List two or three.")
    listed = Counter(card for each in classes for card in each)
    if shared := [card for card, times in listed.items() if times > 1]:
        raise Refusal(f"{shared[0]} is in two classes.", "Leave it in only one.")
    sizes = [len(each) for each in classes]
    if len(set(sizes)) > 1:
        raise Refusal(
            f"it is unbalanced, with classes of {' and '.join(map(str, sizes))} cards. They must "
            "be equal to lie in strict turn. A suit has 7 odd cards and 6 even, 7 high (7 to king) "
            "and 6 low.",
            "Change a group, or add single cards such as 7S.",
            Give("rule", "strong", then="to see one that does"),
        )


def _class_of(text: str) -> Deck:
    groups = [
        words
        for group in re.split(r",|\+|\band\b|\bor\b", text.lower())
        if (words := [word for word in group.split() if word not in _PADDING])
    ]
    if not groups:
        raise Refusal("a class is empty.", "Give its cards, as in 'even reds, odd blacks'.")
    members = set().union(*map(_group_of, groups))
    return tuple(card for card in _WITH_JOKERS if card in members)


def _group_of(words: list[str]) -> set[Card]:
    fits = [_cards_fitting(word) for word in words]
    if all(len(cards) == 1 for cards in fits):  # a list of single cards
        return set().union(*fits)
    if not (members := set.intersection(*fits)):
        raise Refusal(f"no card is {' '.join(words)!r}.", "Put a comma between separate groups.")
    return members


def _cards_fitting(word: str) -> set[Card]:
    if ranks := _ARTICLE_RANKS.get(word.removesuffix("s")):
        return cards_of(ranks)
    if cards := kind_named(word).intersection(_WITH_JOKERS):
        return cards
    raise Refusal(
        f"{word[:20]!r} is no kind of card.",
        "Use red, black, a suit, odd, even, low, high, court, a rank (kings, 7, A-4), a card (7S) "
        f"or jokers; or name a rule: {', '.join(NAMED_RULES)}.",
    )
