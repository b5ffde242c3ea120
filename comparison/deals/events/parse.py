"""Reading an event. Nothing that the user types is ever run.

event  = all, all, ...             apart by "or"
all    = term, term, ...           apart by "and"
term   = "not" term | (event) | READY | amount cards ["in a row"] [place] | pair [place]
pair   = ["a"] cards NEAR ["a"] cards | "two equal ranks side by side"
cards  = kind, kind, ...           apart by "or", commas or slashes
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches
from typing import NoReturn

import numpy as np

from rifflelab.comparison.deals.card_text import BETWEEN_KINDS, MARK_LANDS, required_kind, take_kind
from rifflelab.comparison.deals.dealing import WHOLE_DECK, WHOLE_HAND
from rifflelab.comparison.deals.events import bridge
from rifflelab.comparison.deals.events.amount_text import NUMBER, number_of, take_amount, take_place
from rifflelab.comparison.deals.events.catalogue import CARD_GAME_EVENTS, LAND_EVENTS, OTHER_NAMES
from rifflelab.comparison.deals.events.counts import Amount, Count, LongestRun
from rifflelab.comparison.deals.events.event import Event, Joined, Not
from rifflelab.comparison.deals.events.neighbours import AlikeTogether, Near
from rifflelab.comparison.deals.events.poker import PokerHand
from rifflelab.comparison.deals.starting_deck import StartingDeck
from rifflelab.models.arrays import Bools
from rifflelab.models.refusal import Either, Give, LeaveOut, Refusal
from rifflelab.models.scanner import WORD_END, Scanner

MAX_NESTING = 20

_NAMES = [*CARD_GAME_EVENTS, *LAND_EVENTS]
# Longest first, or `straight` would be read out of `straight flush`.
_ANY_NAME = "|".join(
    name.replace(" ", "[ _-]") for name in sorted([*_NAMES, *OTHER_NAMES], key=len, reverse=True)
)
_ANY_LAND_EVENT = "land[ _-](?:screw|flood|run|clump)"
_READY = f"(at least )?(?:an? )?({_ANY_NAME})(?: hand)?( or better)?"
_SHAPE = r"(?:an? )?(\d\d?(?:-\d\d?){3}|\d\d?(?:=\d\d?){3}|\d{4}(?! [a-z]+s\b))(?: shape| hand)?"
_POINTS = "(?:high[- ]card )?points?|hcp"
_NO_AS_NOT = (
    rf"no(?= (?:{_ANY_NAME}){WORD_END}| {NUMBER} [a-z]+ (?:in a row|together|side by side))"
)
_NARROWED = re.compile(r"(?:red|black) (?!cards?$)|.* of ", re.IGNORECASE)
_NEAR = (
    r"(?:right )?(?:next to|beside|touching)|(?:right |just |directly |straight )(after|before)"
    rf"|(followed by)|within {NUMBER}(?: cards?| places?)? (after|before|of)"
)
_TOGETHER = "side by side|next to each other|together|in a row"
_ALIKE = (
    r"(no )?(?:two |2 )?(?:(?:equal|matching|identical) (rank|suit|card|name)s"
    rf"|(?:cards )?of (?:the same|one|equal) (rank|suit|name)|copies(?: of (?:a|one) card)?)"
    rf" (?:{_TOGETHER})"
)


def read_event(text: str, deck: StartingDeck) -> Event:
    return _Reader(text, deck).whole()


class _Reader(Scanner):
    def __init__(self, text: str, deck: StartingDeck) -> None:
        super().__init__(text, "the event")
        self.deck = deck
        self.unplaced: dict[Event, int] = {}
        """Counts that name no place, and where each begins."""
        self.unplaced_pairs: dict[Event, int] = {}
        """Likewise for neighbours."""

    def whole(self) -> Event:
        event = self._event(0)
        if self.text.startswith(")", self.at):
            self.refuse(self.at, "this bracket was never opened.", "Remove it.")
        if not self.is_done:
            self.refuse(
                self.at,
                "cannot read on from here.",
                "Join conditions with `and` or `or`, and write a place like `in 7 cards` or "
                "`in the top 10`. Neighbours read like `a queen next to a five`, or `9D within 8 "
                "cards after 8D`.",
            )
        return event

    @contextmanager
    def _looking_ahead(self) -> Iterator[None]:
        """What is taken inside is put back."""
        start = self.at
        yield
        self.at = start

    def _event(self, depth: int) -> Event:
        return self._joined("or", lambda: self._joined("and", lambda: self._term(depth)))

    def _joined(self, word: str, read_part: Callable[[], Event]) -> Event:
        parts = [read_part()]
        while self.take(f"(?:, ?)?{word}"):
            parts.append(read_part())
        last = parts[-1].conditions[-1]
        if last not in self.unplaced and last.place not in (WHOLE_HAND, WHOLE_DECK):
            for start in (self.unplaced[each] for each in parts[:-1] if each in self.unplaced):
                cause = f"does '{str(last.place).strip()}' go with the first part too?"
                self.refuse(start, cause, "Give each part its own place, such as `in my hand`.")
        self._check_beside_pairs(parts, word)
        return parts[0] if len(parts) == 1 else Joined(tuple(parts), needs_all=word == "and")

    def _check_beside_pairs(self, parts: list[Event], word: str) -> None:
        pairs = [each for each in parts if isinstance(each, Near)]
        if pairs and pairs[-1].place != WHOLE_DECK:
            for start in (self.unplaced_pairs[one] for one in pairs if one in self.unplaced_pairs):
                cause = f"does '{str(pairs[-1].place).strip()}' go with the first pair too?"
                self.refuse(start, cause, "Give each pair its own place, such as `anywhere`.")
        for part in parts if pairs and word == "or" else ():
            if isinstance(part, Count) and part.amount == Amount(1) and part in self.unplaced:
                self.refuse(
                    self.unplaced[part],
                    "is this one of the neighbours, or a card in the hand?",
                    "Write 'a queen next to a five or king', or add `in my hand`.",
                )

    def _term(self, depth: int) -> Event:
        start = self.at
        if depth > MAX_NESTING:
            self.refuse(start, f"this is nested more than {MAX_NESTING} deep.", "Write it flatter.")
        if neighbours := self._alike() or self._near():
            return neighbours
        if self.take(f"not|{_NO_AS_NOT}"):
            return Not(self._term(depth + 1))
        if self.take_sign(r"\("):
            event = self._event(depth + 1)
            if not self.take_sign(r"\)"):
                self.refuse(start, "this bracket is never closed.", "Add a ) after its last word.")
            return event
        if not self._own_card_is_next() and (found := self.take(_READY)):
            return self._ready(found)
        if found := self.take(_SHAPE):
            return self._shape(found)
        return self._count()

    def _alike(self) -> Event | None:
        if not (found := self.take(_ALIKE)):
            return None
        what = (found[2] or found[3] or "card").lower()
        if what in ("rank", "suit"):
            self._need_suits(found.start())
            kinds = self.deck.ranks if what == "rank" else self.deck.suits
            words = f"two equal {what}s side by side"
        else:
            kinds = np.unique(self.deck.cards, return_inverse=True)[1]
            words = "two copies of one card side by side"
        event = AlikeTogether(words, take_place(self) or WHOLE_DECK, kinds)
        return Not(event) if found[1] else event

    def _near(self) -> Event | None:
        """It takes nothing unless some cards come next, and then a word such as `next to`."""
        start = self.at
        if not re.search(_NEAR, self.text[start:], re.IGNORECASE):
            return None
        for opening in ("no|an?|any|the", None):  # a card's own name may begin with `the`
            self.at = start
            article = self.take(opening) if opening else None
            words_start = self.at
            if self._passes_cards() and self.take(_NEAR):
                self.at, is_none = words_start, article is not None and article[0].lower() == "no"
                event = self._pair(words_start if is_none else start)
                return Not(event) if is_none else event
        self.at = start
        return None

    def _pair(self, start: int) -> Near:
        first, found = np.any(self._kinds(), axis=0), self.take(_NEAR)
        if found is None:
            self.refuse(start, "which cards are to be neighbours?", "Put each part in brackets.")
        before = self.at
        if not self.take("an?|any|the|another") or not self._cards_are_next():
            self.at = before
        second = np.any(self._kinds(end_a_pair=True), axis=0)
        way, within = (found[1] or found[2] or found[4] or "of").lower(), number_of(found[3] or "1")
        if not within or (first | second).sum() < 2:
            self.refuse(
                start, "that takes two cards, in two places.", "Name two, or allow more room."
            )
        earlier, later = (second, first) if way == "after" else (first, second)
        words = self.since(start)
        place = take_place(self)
        pair = Near(words, place or WHOLE_DECK, earlier, later, within, way == "of")
        if place is None:
            self.unplaced_pairs[pair] = start
        return pair

    def _passes_cards(self) -> bool:
        """Moves past some cards, and any that are joined to them."""
        while take_kind(self, self.deck) is not None:
            if not self.take_sign(BETWEEN_KINDS):
                return True
        return False

    def _pair_is_next(self) -> bool:
        """`or` may begin another, as in `QS next to 5S or 8D next to QH`."""
        with self._looking_ahead():
            return take_kind(self, self.deck) is not None and bool(self.take(_NEAR))

    def _cards_are_next(self) -> bool:
        with self._looking_ahead():
            return take_kind(self, self.deck) is not None

    def _own_card_is_next(self) -> bool:
        """A card called `natural order` is no blackjack."""
        rest = re.sub("^an? ", "", self.text[self.at :].lower())
        return not self.deck.has_suits and any(
            rest.startswith(name) and not re.match(_ANY_LAND_EVENT, rest)
            for name in self.deck.names
        )

    def _ready(self, found: re.Match[str]) -> Event:
        name = re.sub("[_-]", " ", found[2].lower())
        name, or_better = OTHER_NAMES.get(name, name), bool(found[1] or found[3])
        if name in LAND_EVENTS:
            event = self._of_lands(LAND_EVENTS[name], found.start())
        else:
            self._need_suits(found.start())
            event = CARD_GAME_EVENTS[name](self.deck)
        if isinstance(event, PokerHand):
            if self.take("of"):
                self.refuse(found.start(), "count the cards instead, as in 'at least 2 aces'.")
            return replace(event, or_better=or_better, place=take_place(self) or WHOLE_HAND)
        if or_better:
            self.refuse(found.start(), "only poker hands are ranked.", f"Write {name} by itself.")
        return event

    def _of_lands(self, meaning: str, start: int) -> Event:
        try:
            return read_event(meaning, self.deck)
        except Refusal:
            cause = f"this means {meaning}, and the deck has too few lands."
            if self.deck.groups:
                self.refuse(start, cause, "Only basic lands are known by name.", MARK_LANDS)
            size = Give("cards", 60, when="For a usual trading-card deck")
            self.refuse(start, cause, size, Give("lands", 24, then="with it"))

    def _shape(self, found: re.Match[str]) -> Event:
        self._need_suits(found.start())
        typed = found[1]
        shape = tuple(map(int, typed if typed.isdecimal() else re.split("[-=]", typed)))
        if sum(shape) != bridge.BRIDGE_HAND:
            mend = f"Make them {bridge.BRIDGE_HAND}, as in 4-3-3-3."
            self.refuse(found.start(), f"these suits add up to {sum(shape)} cards.", mend)
        if "=" in typed:
            return bridge.suit_by_suit(self.deck, shape)
        return bridge.in_any_suits(self.deck, f"a {'-'.join(map(str, shape))} bridge hand", shape)

    def _count(self) -> Event:
        start, amount = self.at, take_amount(self)
        if amount is None:
            self._refuse_unknown()
        noun_start = self.at
        kind: type[Count]
        if self.deck.has_suits and self.take(_POINTS):
            kind, noun, worth = bridge.Points, "high-card points", bridge.points_of(self.deck)
        else:
            kinds = self._kinds()
            worth, noun = np.any(kinds, axis=0).astype(np.int64), self.since(noun_start)
            kind = LongestRun if self.take(_TOGETHER) else Count
            if len(kinds) > 1 and amount not in (Amount(1), Amount(0, 0)):
                noun += " (counted together)"
        if kind is LongestRun and self.text[start:noun_start].strip().lower() == "no":
            amount = Amount(0, 1)
        if isinstance(amount, int):
            if kind is not LongestRun and amount:
                self.refuse(start, f"say which is meant: at least {amount}, or exactly {amount}.")
            amount = Amount(amount) if amount else Amount(0, 0)
        if amount.most is not None and amount.most < amount.least:
            self.refuse(start, "no count fits this.", "Write the smaller first, as in 2 to 4.")
        if amount.least > worth.sum():
            self.refuse(start, f"the deck holds only {worth.sum()}.", "Ask for that many or fewer.")
        place = take_place(self)
        count = kind(
            amount, noun, worth, place or (WHOLE_DECK if kind is LongestRun else WHOLE_HAND)
        )
        if place is None and kind is not LongestRun:
            self.unplaced[count] = start
        return count

    def _kinds(self, *, end_a_pair: bool = False) -> list[Bools]:
        start, kinds, is_narrowed = self.at, [], set()
        while True:
            kind_start = self.at
            kinds.append(required_kind(self, self.deck))
            if self.deck.has_suits and (kinds[-1].sum() > 1 or " " in self.since(kind_start)):
                is_narrowed.add(bool(_NARROWED.match(self.since(kind_start))))
            before = self.at
            is_joined = self.take_sign(BETWEEN_KINDS) and not self._term_is_next()
            if not is_joined or (end_a_pair and self._pair_is_next()):
                self.at = before
                break
        if len(is_narrowed) > 1:
            self.refuse(
                start,
                "does the colour or suit go with every card here?",
                "Repeat it, as in 'a red ace or red king', or part them, as in 'a red ace or any "
                "king'.",
            )
        return kinds

    def _term_is_next(self) -> bool:
        """Tells `an ace or ten` from `an ace or ten hearts in a row`."""
        start = self.at
        with self._looking_ahead():
            if self.take_sign(r"\(") or self.take(f"and|not|{_READY}|{_SHAPE}"):
                return True
            if (amount := take_amount(self)) is None:
                return False
            could_be_cards = self.since(start).isalnum() or "-" in self.since(start)
            return (
                not could_be_cards
                or amount == Amount(0, 0)
                or bool(self.take(_POINTS))
                or self._cards_are_next()
            )

    def _need_suits(self, start: int) -> None:
        if not self.deck.has_suits:
            self.refuse(
                start,
                f"this needs playing cards, and these {len(self.deck)} have no suits.",
                Either(tuple(map(LeaveOut, ("cards", "lands", "holding")))),
                Give("without", "2..6", when="For a short pack"),
            )

    def _refuse_unknown(self) -> NoReturn:
        names = [name.replace(" ", "-") for name in _NAMES]
        close = get_close_matches(self.text[self.at :].lower(), names, n=1, cutoff=0.7)
        mend = f"Did you mean {close[0]}?" if close else f"Choose from: {', '.join(names)}."
        own = "Or state your own, like 'at least 1 ace', '4-3-3-3' or '4 lands in a row'."
        self.refuse(self.at, "unknown event.", mend, own)
