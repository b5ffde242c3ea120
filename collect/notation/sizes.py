"""A packet shuffle written as its packets' sizes, as they came off the top: `2 9 14 6 21`.

The first off the top is also the first to drop, so the end that is read first changes nothing.
"""

from dataclasses import dataclass

from rifflelab.collect.choices import Notation
from rifflelab.collect.entry import Entry, Reading
from rifflelab.collect.notation.packets import size_words, sizes_from
from rifflelab.collect.notation.repairs import Misread, miscount
from rifflelab.collect.options import EntryOptions
from rifflelab.models.packets.restacking import restacked
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.recording import SeenShuffle
from rifflelab.models.refusal import Give, Refusal
from rifflelab.models.shuffles import CUT, PACKET_SHUFFLES, a_shuffle

_READING = Reading(notation=Notation.OFF_THE_TOP)
_MORE_THAN_SIZES_DIFFER = 12
"""So many different sizes would need a deck of 78 cards."""


@dataclass(frozen=True, slots=True)
class SizesDraft:
    """A cut may have only its first size, which leaves the deck's own open."""

    typed: str
    sizes: tuple[int, ...]
    shuffle: str

    @property
    def content(self) -> str:
        return " ".join(map(str, self.sizes))

    @property
    def length(self) -> int | None:
        return sum(self.sizes) if len(self.sizes) > 1 else None

    def entry(self, cards: int) -> Entry:
        sizes = self.sizes
        if self.length is None:
            if not 0 < sizes[0] < cards:
                cause = f"A cut of {cards} cards lifts 1 to {cards - 1} of them, not {sizes[0]}."
                raise Refusal(cause, Give("cards", when="For another deck"))
            sizes = (sizes[0], cards - sizes[0])
        elif self.length != cards:
            raise Misread(miscount(self.length, cards, "Give every packet's size, the last too."))
        seen = SeenShuffle(restacked(sizes), self.shuffle)
        return Entry(self.typed or self.content, seen, _READING)


def draft_sizes(typed: str, text: str, options: EntryOptions) -> SizesDraft:
    """`options.cut` is for a cut that was written as `cut 24`."""
    shuffle, words = str(options.shuffle), size_words(text)
    if shuffle not in PACKET_SHUFFLES:
        raise Refusal(
            f"That is no deck order, and {a_shuffle(shuffle)} is entered as the order that "
            "it made.",
            Give("shuffle", PACKET_SHUFFLES, when="If those are packet sizes"),
        )
    if options.separated or (options.cut is not None and words):
        cause = f"Only a riffle has halves or a cut of its own, and that is {a_shuffle(shuffle)}."
        raise Refusal(cause, "Enter a cut of the deck as a shuffle by itself.")
    if options.cut is not None:
        if shuffle != CUT:
            mend = Give("shuffle", CUT, when="If the deck was cut")
            raise Refusal(f"That is a cut, not {a_shuffle(shuffle)}.", mend)
        return SizesDraft(typed, (options.cut,), CUT)
    if not words or not all(word[0].isdigit() for word in words):
        how = "the number of cards cut off" if shuffle == CUT else "its packets' sizes, like 2 9 14"
        raise Refusal(
            f"That is not {a_shuffle(shuffle)}.",
            f"Give the deck's order after it, or {how}.",
            Give("shuffle", "riffle", when="If it is a riffle"),
        )
    if shuffle == CUT and len(words) > 2:
        mend = Give("shuffle", PACKET_SHUFFLES[:-1], when="If there were more")
        raise Refusal(f"A cut has two packets, not {len(words):,}.", mend)
    if shuffle != CUT and len(words) == 1:
        raise Refusal("That is one packet.", "Give every packet's size, with spaces between.")
    return SizesDraft(typed, sizes_from(words), shuffle)


def number_a_deck(numbers: list[int], options: EntryOptions) -> bool:
    """Whether these are the cards of a numbered deck, perhaps with a slip, and not sizes."""
    if sum(numbers) == (options.cards or STANDARD_DECK):
        return False
    count, different = len(numbers), len(set(numbers))
    is_whole = different == count and min(numbers) <= 1 and max(numbers) - min(numbers) < count
    is_nearly = different > 0.8 * count and different >= _MORE_THAN_SIZES_DIFFER
    return is_whole or is_nearly or (bool(options.start) and max(numbers) <= count + 2)
