"""A riffle written card by card, in any two symbols."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache

from rifflelab.collect.choices import Direction, Half, Notation
from rifflelab.collect.entry import Entry, Reading, ReadingHabits
from rifflelab.collect.notation.repairs import Misread, miscount
from rifflelab.collect.options import WHICH_END, EntryOptions
from rifflelab.models.pattern import BOTTOM, TOP, Pattern
from rifflelab.models.recording import SeenPattern
from rifflelab.models.refusal import Change, Either, Give, InOption, Message, Refusal

_WITHOUT_SEPARATORS = str.maketrans("", "", ",;|-_/.[]'\"")
_STRAY = "?"
_MOST_KEYS_IN_A_SLIP = 5
"""Further out, it is another deck or half a line, and numbering its cards would not help."""
_shared_reading = lru_cache(maxsize=64)(Reading)


@dataclass(frozen=True, slots=True)
class SymbolsDraft:
    typed: str
    content: str
    reading: Reading
    options: EntryOptions

    @property
    def length(self) -> int:
        return len(self.content)

    @property
    def symbols(self) -> str:
        return self.reading.symbols or TOP + BOTTOM

    @property
    def pattern(self) -> Pattern:
        """With a question mark for any stray symbol."""
        top, bottom = self.symbols[0], self.symbols[1]
        if self.content.count(top) + self.content.count(bottom) == self.length:
            pattern = self.content.translate(str.maketrans(self.symbols, TOP + BOTTOM))
        else:
            pattern = "".join({top: TOP, bottom: BOTTOM}.get(one, _STRAY) for one in self.content)
        return pattern[::-1] if self.reading.read is Direction.DROP_ORDER else pattern

    def with_pattern(self, pattern: Pattern) -> "SymbolsDraft":
        as_typed = pattern[::-1] if self.reading.read is Direction.DROP_ORDER else pattern
        # Any stray that is left must stay one, even where a question mark is one of the symbols.
        stray = "?" if "?" not in self.symbols else "\ufffd"
        written = str.maketrans(TOP + BOTTOM + _STRAY, self.symbols + stray)
        return replace(self, content=as_typed.translate(written))

    def entry(self, cards: int) -> Entry:
        if _STRAY in (pattern := self.pattern):
            raise StraySymbol(self)
        if self.length != cards:
            is_near = abs(self.length - cards) <= _MOST_KEYS_IN_A_SLIP
            raise Misread(miscount(self.length, cards), is_a_slip=is_near)
        if self.options.cut not in (None, pattern.count(TOP)):
            raise Misread(
                f"{pattern.count(TOP)} cards come from the top half, but the cut is given as "
                f"{self.options.cut}.",
                Either(("correct one of them", Change("top"))),
                is_a_slip=True,
            )
        return Entry(self.typed, SeenPattern(pattern, self.options.separated), self.reading)


class StraySymbol(Misread):
    """It is known how the other cards are read, so `draft` can be mended by place."""

    def __init__(self, draft: SymbolsDraft) -> None:
        fault = _stray(draft.content, draft.symbols, draft.reading.read)
        super().__init__(fault, is_a_slip=True)
        self.draft = draft


def bare_symbols(text: str) -> str:
    """Without spacing, punctuation or letter case, except where those are the two symbols."""
    symbols = "".join(text.replace("\ufe0f", "").split())
    for tidy in (str.upper, lambda text: text.translate(_WITHOUT_SEPARATORS)):
        if len(set(symbols)) != 2 or len(set(tidy(symbols))) == 2:
            symbols = tidy(symbols)
    return symbols


def draft_symbols(
    typed: str, text: str, options: EntryOptions, habits: ReadingHabits
) -> SymbolsDraft:
    symbols = bare_symbols(text)
    if len(set(symbols)) != 2:
        pair = _commonest_pair(symbols, text)
        rest = "".join(symbol for symbol in symbols if symbol in pair)
        try:
            reading = symbol_reading(rest, options, habits, Notation.SYMBOLS)
        except Refusal:
            raise Refusal(_stray(symbols, pair)) from None
        raise StraySymbol(SymbolsDraft(typed, symbols, reading, options))
    reading = symbol_reading(symbols, options, habits, Notation.SYMBOLS)
    return SymbolsDraft(typed, symbols, reading, options)


def symbol_reading(
    symbols: str, options: EntryOptions, habits: ReadingHabits, notation: Notation
) -> Reading:
    """Settle which of the two symbols is the top half, and which end was typed first."""
    pair = set(symbols)
    top = _top_symbol(symbols, options, habits)
    if top is None:
        one, other = sorted(pair)
        unusable = f"{options.top} is not one of the symbols. " if options.top else ""
        raise Refusal(
            f"{unusable}Which symbol is the top half, {one} or {other}?",
            Give("top", (one, other)),
            "" if options.read or habits.read else WHICH_END,
            place=InOption("top") if options.top else (),
        )
    first = options.first_half(habits)
    if first and (first is Half.TOP) != (symbols[0] == top):
        cause = f"It begins with {symbols[0]}, which is not the {first} half."
        raise Refusal(cause, Either((Change("first"), Change("top"))))
    read = options.direction(habits, has_default=pair == {TOP, BOTTOM})
    return _shared_reading(notation=notation, read=read, symbols=top + (pair - {top}).pop())


def _top_symbol(symbols: str, options: EntryOptions, habits: ReadingHabits) -> str | None:
    pair = set(symbols)
    said = options.top
    if said and (said in pair or said.upper() in pair):
        return said if said in pair else said.upper()
    if pair == {TOP, BOTTOM}:
        return TOP
    if said:
        return None
    if isinstance(options.first, Half):
        return symbols[0] if options.first is Half.TOP else (pair - {symbols[0]}).pop()
    as_many_as_the_cut = [symbol for symbol in pair if symbols.count(symbol) == options.cut]
    return habits.top_of(pair) or (as_many_as_the_cut[0] if len(as_many_as_the_cut) == 1 else None)


def _commonest_pair(symbols: str, text: str) -> str:
    counts = Counter(symbols)
    if len(counts) < 2:
        raise Refusal("A riffle needs cards from both halves, so two symbols, as in TBBTTB.")
    usual = dict(counts.most_common(2))
    if sum(usual.values()) < 0.75 * len(symbols):
        raise Refusal(
            f"{text[:40]!r} is not a pattern (TBBT...), packet sizes (2 1 1 3 ...), "
            "a deck order (AS 2S ...) or a cut (cut 24)."
        )
    return "".join(usual)


def _stray(symbols: str, pair: str, read: Direction | None = None) -> Message:
    place, stray = next((n, symbol) for n, symbol in enumerate(symbols, 1) if symbol not in pair)
    from_top = f" (place {len(symbols) + 1 - place} from the top)" * (read is Direction.DROP_ORDER)
    return Message(
        f"Card {place}{from_top} is {stray!r}, but the other cards are "
        f"{' and '.join(sorted(pair))}.",
        "Correct it or take it out.",
    )
