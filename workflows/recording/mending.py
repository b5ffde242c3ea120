"""An entry that can be mended, by a numbered repair or by place, before or after it is stored."""

from dataclasses import dataclass, replace
from typing import Self

from rifflelab.collect.choices import Direction, Half
from rifflelab.collect.entry import Entry, validating
from rifflelab.collect.notation.changes import Changes, changed_order, changed_pattern
from rifflelab.collect.notation.detect import Draft, draft_of
from rifflelab.collect.notation.orders import OrderDraft, draft_order
from rifflelab.collect.notation.packets import PacketsDraft
from rifflelab.collect.notation.repairs import Misread, repaired
from rifflelab.collect.notation.side_by_side import SideBySide
from rifflelab.collect.notation.symbols import StraySymbol, SymbolsDraft
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.store.remembered import Remembered, entry_of
from rifflelab.models.pattern import cut_of
from rifflelab.models.recording import SeenOrder, SeenPattern, SeenShuffle
from rifflelab.models.refusal import ByPlace, Either, Give, Message, Refusal

NO_CARDS_TO_MEND = Message(
    "A cut alone has no cards to mend, and nor have a packet shuffle's sizes.",
    "Type the numbers again.",
)


@dataclass(frozen=True)
class Mendable:
    """Cards that may not be a riffle yet. `done` says in words how they were changed so far."""

    draft: Draft
    options: EntryOptions
    remembered: Remembered
    done: tuple[str, ...] = ()

    @classmethod
    def of_text(cls, text: str, options: EntryOptions, remembered: Remembered) -> Self:
        try:
            with validating():
                return cls(draft_of(text, options, remembered.habits), options, remembered)
        except StraySymbol as stray:
            return cls(stray.draft, options, remembered)

    @classmethod
    def of_start(cls, text: str, read: Direction | None) -> Self:
        """A starting order has places to mend, though it makes no entry."""
        options = EntryOptions(read=read)
        return cls(draft_order(text, text, options), options, Remembered())

    @classmethod
    def of_entry(cls, entry: Entry, options: EntryOptions) -> Self:
        """It keeps its size, start, shuffle and number of riffles, unless `options` give others."""
        draft: Draft
        match seen := entry.observation:
            case SeenOrder() | SeenShuffle() if entry.end:
                riffles, shuffle = options.riffles or seen.riffles, options.shuffle or seen.shuffle
                draft = OrderDraft(entry.typed, entry.end, riffles or 1, entry.reading, shuffle)
            case SeenPattern(pattern, separated):
                said = options.but(separated=separated)
                draft = SymbolsDraft(entry.typed, "", entry.reading, said).with_pattern(pattern)
            case _:
                raise Refusal(NO_CARDS_TO_MEND)
        remembered = Remembered(cards=seen.cards, order=entry.start or None)
        return cls(draft, options, remembered)

    def changed(self, changes: Changes) -> Self:
        draft: Draft
        match old := self._cards:
            case OrderDraft():
                deck, done = changed_order(old.deck, changes)
                draft = replace(old, deck=deck)
            case SymbolsDraft():
                pattern, done = changed_pattern(old.pattern, changes, old.reading.symbols)
                draft = old.with_pattern(pattern)
            case PacketsDraft():
                draft, done = _changed_packets(old, changes)
            case _:
                raise Refusal(NO_CARDS_TO_MEND)
        return replace(self, draft=draft, done=(*self.done, done))

    def entry(self, repair: int | None = None) -> Entry:
        """A repair is applied only when it is chosen by its number."""
        try:
            entry = entry_of(self.draft, self.options, self.remembered)
        except Misread as misread:
            if repair is None:
                raise
            return misread.chosen(repair, *self.done)
        return repaired(entry, *self.done)

    @property
    def places(self) -> ByPlace:
        draft = self._cards
        if not isinstance(draft, OrderDraft | SymbolsDraft | PacketsDraft):
            raise Refusal(NO_CARDS_TO_MEND)
        shown = ByPlace(typed_from_bottom=draft.reading.read is Direction.DROP_ORDER)
        if isinstance(draft, OrderDraft):
            return replace(shown, order=draft.deck)
        if isinstance(draft, SymbolsDraft):
            return replace(shown, pattern=draft.pattern, symbols=draft.symbols)
        pattern = draft.pattern(draft.first or Half.TOP)
        symbols = draft.reading.symbols or (shown.symbols if draft.first else "")
        return replace(shown, pattern=pattern, symbols=symbols, in_packets=True)

    @property
    def _cards(self) -> Draft:
        return self.draft.joined if isinstance(self.draft, SideBySide) else self.draft


def read_or_repair(
    text: str,
    options: EntryOptions,
    remembered: Remembered,
    repair: int | None,
    changes: Changes = (),
) -> Entry:
    return mended(Mendable.of_text(text, options, remembered), repair, changes)


def mended(mendable: Mendable, repair: int | None, changes: Changes) -> Entry:
    """A refusal shows the places as they were before `changes`, which the next try repeats."""
    try:
        return (mendable.changed(changes) if changes else mendable).entry(repair)
    except Misread as misread:
        fault = Message(misread.message, *(each.option for each in misread.repairs))
        how = Give("repair", "N", when="If one of these is what happened")
        if changes:
            fault = Message("With those changes, and counted afresh, it does not fit.", fault)
        if not (changes or misread.is_a_slip):
            raise misread.offer(fault, how) from None
        places = replace(mendable.places, before_changes=bool(changes))
        raise misread.offer(fault, how, places) from None


def _changed_packets(draft: PacketsDraft, changes: Changes) -> tuple[PacketsDraft, str]:
    """Where only the cut says which half is which, that is settled once the cards add up."""
    fitting, refusals = [], []
    halves = [draft.first] if draft.first else list(Half)
    for first in halves:
        try:
            pattern, done = changed_pattern(draft.pattern(first), changes, draft.reading.symbols)
        except Refusal as refusal:
            refusals.append(refusal)
            continue
        if draft.first or cut_of(pattern) == draft.cut:
            fitting.append((draft.with_pattern(pattern), done))
    if len(fitting) == 1:
        return fitting[0]
    if len(refusals) == len(halves):
        raise refusals[0]
    which = Give("first", tuple(Half), then="for the half of the first packet that you typed")
    if fitting:
        raise Refusal(f"With those changes, either half could be the top {draft.cut}.", which)
    cause = f"With those changes, neither half has the cut's {draft.cut} cards."
    raise Refusal(cause, Either(("check the changes", which)))
