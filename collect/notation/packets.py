"""A riffle written as packet sizes: `2 1 1 3`, or with each half named, `T2 B1 T1 B3`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rifflelab.collect.choices import Direction, Half, Notation
from rifflelab.collect.entry import Entry, Reading, ReadingHabits
from rifflelab.collect.notation.repairs import EntryRepair, Misread, miscount
from rifflelab.collect.notation.symbols import symbol_reading
from rifflelab.collect.options import WHICH_END, EntryOptions
from rifflelab.models.pattern import BOTTOM, MAX_CARDS, TOP, Pattern, packets_of
from rifflelab.models.recording import SeenPattern
from rifflelab.models.refusal import Give, Refusal

_BETWEEN_SIZES = re.compile(r"""[\s,;|/+\[\]()'"]+|(?<=[0-9])-(?=[0-9])""")
_NAMED_PACKETS = re.compile(r"(?:[TBLRUD] ?[0-9]+ ?)+|(?:[0-9]+ ?[TBLRUD] ?)+")


@dataclass(frozen=True, slots=True)
class PacketsDraft:
    """Packets alternate between the halves. `first` is the half of the first one typed."""

    typed: str
    sizes: tuple[int, ...]
    first: Half | None
    cut: int | None
    reading: Reading
    separated: bool

    @property
    def content(self) -> str:
        return " ".join(map(str, self.sizes))

    @property
    def length(self) -> int:
        return sum(self.sizes)

    def entry(self, cards: int) -> Entry:
        if self.length != cards:
            cause = miscount(self.length, cards, self._half_at_fault(cards))
            raise Misread(cause, search=lambda: self._resized(cards))
        fitting = self._first_halves_that_fit()
        if not fitting:
            raise Misread(
                f"The 1st, 3rd, 5th ... packets add up to {self._top_half(Half.TOP)} and the rest "
                f"to {self._top_half(Half.BOTTOM)}, which does not fit a cut of {self.cut}"
                + (f" with the {self.first} half first." if self.first else "."),
                search=self._other_cuts,
            )
        if len(fitting) > 1:
            raise Misread(
                f"Both halves have {self.cut} cards. Which one did the first packet you typed "
                "come from?",
                Give("first", tuple(Half)),
                in_sitting=lambda keys: f"Begin the line with {keys}, and leave out the cut.",
            )
        return self._entry(fitting[0])

    def pattern(self, first: Half) -> Pattern:
        halves = (TOP, BOTTOM) if first is Half.TOP else (BOTTOM, TOP)
        pattern = "".join(halves[index % 2] * size for index, size in enumerate(self.sizes))
        return pattern[::-1] if self.reading.read is Direction.DROP_ORDER else pattern

    def with_pattern(self, pattern: Pattern) -> "PacketsDraft":
        as_typed = pattern[::-1] if self.reading.read is Direction.DROP_ORDER else pattern
        first = Half.TOP if as_typed[0] == TOP else Half.BOTTOM
        return replace(self, sizes=tuple(packets_of(as_typed)), first=first)

    def _entry(self, first: Half) -> Entry:
        return Entry(self.typed, SeenPattern(self.pattern(first), self.separated), self.reading)

    def _top_half(self, first: Half) -> int:
        return sum(self.sizes[0 if first is Half.TOP else 1 :: 2])

    def _first_halves_that_fit(self) -> list[Half]:
        halves = [self.first] if self.first else list(Half)
        return [half for half in halves if self.cut in (None, self._top_half(half))]

    def _half_at_fault(self, cards: int) -> str:
        if self.cut is None:
            return ""
        halves = {self.cut: "top", cards - self.cut: "bottom"}
        odd, even = self._top_half(Half.TOP), self._top_half(Half.BOTTOM)
        for right, wrong, which in ((even, odd, "1st, 3rd"), (odd, even, "2nd, 4th")):
            if right in halves and wrong not in halves:
                return f"The {which} ... packets add up to {wrong}, not {cards - right}."
        return f"The halves add up to {odd} and {even}, not {self.cut} and {cards - self.cut}."

    def _resized(self, cards: int) -> Iterator[EntryRepair]:
        """One packet miscounted, one typed twice, or the last one left out."""
        sizes, short = self.sizes, cards - self.length
        changes = [
            (f"packet {n + 1} is {size + short}, not {size}", (*sizes[:n], size + short, *rest))
            for n, size in enumerate(sizes)
            for rest in [sizes[n + 1 :]]
            if size + short > 0
        ]
        changes += [
            (f"packet {n + 1} (a {sizes[n]}) was typed twice", sizes[:n] + sizes[n + 1 :])
            for n in range(1, len(sizes))
            if sizes[n - 1] == sizes[n] == -short and sizes[n + 1 : n + 2] != (-short,)
        ]
        if short > 0:
            changes.append((f"a last packet of {short} was left out", (*sizes, short)))
        for description, changed in changes:
            repaired = replace(self, sizes=changed)
            halves = repaired._first_halves_that_fit() if len(changed) > 1 else []
            for half in halves:
                which = f", and the {half} half is first" if len(halves) > 1 else ""
                yield EntryRepair(description + which, repaired._entry(half))

    def _other_cuts(self) -> Iterator[EntryRepair]:
        for half in Half:
            if self.first in (None, half) or self._top_half(half) == self.cut:
                description = f"the cut was {self._top_half(half)}, {half} half first"
                yield EntryRepair(description, self._entry(half))


def size_words(text: str) -> list[str]:
    return [word for word in _BETWEEN_SIZES.split(text) if word]


def names_its_halves(text: str) -> bool:
    """D is the upside-down half only beside U. Without it, `D2` is a diamond."""
    text = text.upper()
    is_named = bool(_NAMED_PACKETS.fullmatch(" ".join(size_words(text))))
    return is_named and ("U" in text or "D" not in text)


def draft_packets(
    typed: str, text: str, options: EntryOptions, habits: ReadingHabits
) -> PacketsDraft:
    first: Half | None
    if names_its_halves(text):
        sizes = _riffle_sizes(re.findall("[0-9]+", text))
        halves = _alternating("".join(re.findall("[TBLRUD]", text.upper())))
        cards = "".join(half * size for half, size in zip(halves, sizes, strict=True))
        reading = symbol_reading(cards, options, habits, Notation.PACKETS)
        first = Half.TOP if str(reading.symbols)[0] == halves[0] else Half.BOTTOM
    else:
        words = size_words(text)
        sizes = _riffle_sizes(list(words[0]) if len(words) == 1 else words)
        first = options.first_half(habits)
        if first is None and options.cut is None:
            raise Misread(
                "Packet sizes do not say which half is which.",
                Give("cut", when="If you know how many cards were in the top half"),
                Give("first", tuple(Half), when="Otherwise", then="for the first packet's half"),
                "" if options.read or habits.read else WHICH_END,
                Give("shuffle", how="another", when="If it was an overhand or a strip"),
                in_sitting=lambda keys: f"Begin the line with {keys}, for the first packet.",
            )
        read = options.direction(habits, has_default=False)
        reading = Reading(notation=Notation.PACKETS, read=read)
    return PacketsDraft(typed, sizes, first, options.cut, reading, options.separated)


def sizes_from(words: list[str]) -> tuple[int, ...]:
    for place, word in enumerate(words, 1):
        if not re.fullmatch("[0-9]{1,3}", word) or not 0 < int(word) < MAX_CARDS:
            raise Refusal(
                f"Packet {place} is {word[:20]!r}, which is not a packet's size.",
                "Sizes are whole numbers from 1, with a space between them if any is past 9.",
            )
    return tuple(map(int, words))


def _riffle_sizes(words: list[str]) -> tuple[int, ...]:
    sizes = sizes_from(words)
    if not 2 <= len(sizes) <= 2 * MAX_CARDS:
        raise Refusal(f"A riffle has 2 to {MAX_CARDS} packets, not {len(sizes):,}.")
    return sizes


def _alternating(halves: str) -> str:
    for index in range(1, len(halves)):
        if halves[index] == halves[index - 1] or halves[index] != halves[index % 2]:
            raise Refusal(
                f"Packet {index + 1} is from {halves[index]}, but the two halves must alternate.",
                "Add the packet that is missing, or join the two.",
            )
    return halves
