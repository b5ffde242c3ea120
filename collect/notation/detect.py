"""Telling the notations apart. A text becomes a draft, and a draft of the right size an entry.

Nothing here guesses: where two readings would both be valid riffles, it asks.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from rifflelab.collect.choices import Direction, Half, Notation
from rifflelab.collect.entry import MAX_TEXT_LENGTH, Entry, Reading, ReadingHabits
from rifflelab.collect.notation import packets
from rifflelab.collect.notation.orders import OrderDraft, draft_order
from rifflelab.collect.notation.repairs import Misread
from rifflelab.collect.notation.side_by_side import SideBySide, whole_or_pieces
from rifflelab.collect.notation.sizes import SizesDraft, draft_sizes, number_a_deck
from rifflelab.collect.notation.symbols import SymbolsDraft, bare_symbols, draft_symbols
from rifflelab.collect.options import EntryOptions
from rifflelab.models.card import card_named, card_words
from rifflelab.models.pattern import MIN_CARDS, STANDARD_DECK, checked_size
from rifflelab.models.recording import SeenCut
from rifflelab.models.refusal import Either, Give, LeaveOut, Refusal
from rifflelab.models.shuffles import PACKET_SHUFFLES

CUT_PREFIX = re.compile(r"cut\s*[:=]?\s*([0-9]{1,3})(?:\s*[:;,|]\s*|\s+|$)", re.IGNORECASE)
R_INDEX = re.compile(r"\[([0-9]+)\]\s+")
ASSIGNMENT = re.compile(r"(\w+) *(?:=|<-) *(?=[\w.]*[\[(])")

_CALL = re.compile(r"(?:(?:np\.)?array|c|tensor)\(")
_TYPED_NUMBER = re.compile(r"\b([0-9]+)L\b|np\.\w+\((.*?)\)")
# A dot may also part the groups of a pattern, as in 1101.0000.
_NO_DECIMALS = re.compile(
    r"(?<![0-9.])([0-9]{1,2}(?=\.00)|[0-9]+(?!\.00))\.0+(?![0-9.Ee:])|^([0-9]{1,3}),0+$"
)
_SMALL_EXPONENT = re.compile(r"(?<![\w.])[0-9]\.[0-9]+[Ee]\+0[0-2]\b")
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u2060\ufeff]")
_SCIENTIFIC = re.compile(r"[0-9](?:[.,][0-9]+E\+?|E\+)[0-9]+", re.IGNORECASE)
_ROUNDED_TO_15_DIGITS = re.compile(r"[1-9][0-9]{14,16}0{15,}")
_CUT_READING = Reading(notation=Notation.CUT)


@dataclass(frozen=True, slots=True)
class CutDraft:
    typed: str
    cut: int
    length = None  # a cut does not say how large the deck is

    @property
    def content(self) -> str:
        return f"cut {self.cut}"

    def entry(self, cards: int) -> Entry:
        return Entry(self.typed or self.content, SeenCut(cards, self.cut), _CUT_READING)


Draft = SymbolsDraft | packets.PacketsDraft | OrderDraft | CutDraft | SizesDraft | SideBySide


def tidied(text: str) -> str:
    """Full-width and invisible characters come from phones and pasted web pages."""
    if not text.isascii():
        text = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text))
    return text.strip()


def without_decimals(text: str) -> str:
    """A data frame writes 2 as 2.0 in any column that has an empty cell, and numpy as 2.0e+00."""
    if "+0" in text:
        text = _SMALL_EXPONENT.sub(lambda number: f"{float(number[0]):g}", text)
    return _NO_DECIMALS.sub(r"\1\2", text) if ".0" in text or ",0" in text else text


def as_listed(text: str) -> str:
    """A list as R or Python prints it, without what they print round it."""
    if text.startswith("[1] "):
        text = R_INDEX.sub("", text)
    if assigned := ASSIGNMENT.match(text):
        text = text[assigned.end() :]
    if call := _CALL.match(text):
        text = text[call.end() :].removesuffix(")")
    if call or "np." in text:
        text = _TYPED_NUMBER.sub(r"\1\2", text)
    return without_decimals(text)


def draft_of(typed: str, options: EntryOptions, habits: ReadingHabits) -> Draft:
    if len(typed) > MAX_TEXT_LENGTH:
        raise Refusal(f"That is {len(typed):,} characters. An entry may have {MAX_TEXT_LENGTH:,}.")
    text = as_listed(tidied(typed))
    if prefix := CUT_PREFIX.match(text):
        options, text = options.but(cut=prefix[1]), text[prefix.end() :]
    elif options.notation is Notation.CUT:
        options, text = options.but(cut=text or None), ""
    if not text and options.cut is None:
        raise Refusal("There is no riffle here.", "Give a pattern, packets, an order or a cut.")
    if not options.is_of_riffles:
        return _draft_of_another_shuffle(typed, text, options)
    if not text and options.cut is not None:
        if options.separated:
            raise Refusal("Halves that were separated beforehand say nothing of the cut.")
        return CutDraft(typed, options.cut)
    _check_not_a_rounded_number(text, options)
    if options.notation is Notation.OFF_THE_TOP:
        raise Refusal("Which shuffle are those packets of?", Give("shuffle", PACKET_SHUFFLES))
    notation = options.notation or _notation_of(text, options, habits)
    if notation is Notation.ORDER:
        return draft_order(typed, text, options)
    if (options.riffles or 1) > 1:
        raise Refusal("Only a deck order can show several riffles.", LeaveOut("riffles"))
    if notation is Notation.SYMBOLS:
        return whole_or_pieces(draft_symbols(typed, text, options, habits), text)
    return whole_or_pieces(packets.draft_packets(typed, text, options, habits), text)


def _draft_of_another_shuffle(typed: str, text: str, options: EntryOptions) -> Draft:
    if (options.riffles or 1) > 1:
        raise Refusal(
            "Only riffles can be read several from one order.",
            LeaveOut("riffles", when="For one shuffle"),
            Give("shuffle", how="another", when="For a whole routine", then="to name it"),
        )
    if text and is_order(text, options):
        return draft_order(typed, text, options)
    return draft_sizes(typed, text, options)


def commonest_size(lengths: Iterable[int | None]) -> int:
    """The last resort for a deck's size, since a dropped keystroke is a valid smaller deck."""
    counts = Counter(length for length in lengths if length)
    return checked_size(
        max(counts, key=lambda n: (counts[n], n == STANDARD_DECK, n), default=STANDARD_DECK)
    )


def is_order(text: str, options: EntryOptions) -> bool:
    """Whether `text` lists cards: with suits, or numbers that hardly repeat."""
    if options.notation:
        return options.notation is Notation.ORDER
    if len(set(text)) <= 3 or packets.names_its_halves(text):
        return False
    words = card_words(as_listed(text))
    cards = [card for card in map(card_named, words) if card]
    if len(set(cards)) < 3 or 2 * len(cards) < len(words):
        return False
    if 2 * sum(map(str.isdigit, cards)) < len(cards):
        return True
    if not options.is_of_riffles:
        return number_a_deck([int(card) for card in cards if card.isdigit()], options)
    if options.start or (options.riffles or 1) > 1:
        return True
    if sum(int(card) for card in cards if card.isdigit()) == (options.cards or STANDARD_DECK):
        return False
    says_packets = options.first or options.cut is not None or CUT_PREFIX.match(text)
    return not says_packets and len(cards) >= MIN_CARDS and len(set(cards)) > 0.8 * len(cards)


def _notation_of(text: str, options: EntryOptions, habits: ReadingHabits) -> Notation:
    if is_order(text, options):
        return Notation.ORDER
    symbols = bare_symbols(text)
    digits = sum(map(str.isdigit, symbols))
    if digits and len(set(symbols)) > 2 and packets.names_its_halves(text):
        return Notation.PACKETS
    only_digits = digits == len(symbols) or (len(set(symbols)) > 2 and digits > 0.75 * len(symbols))
    if not only_digits or (options.top or "").isdigit():
        return Notation.SYMBOLS
    if any(word.startswith("0") or "00" in word for word in packets.size_words(text)):
        return Notation.SYMBOLS if len(set(symbols)) == 2 else Notation.PACKETS
    if options.first or options.cut is not None:
        return Notation.PACKETS
    if len(text) < MIN_CARDS and text.isdigit():
        raise Misread(
            f"{text} is too short for a riffle. If it is a cut alone, write `cut {text}`.",
            in_file=Give("notation", Notation.CUT, when="If every row is one"),
        )
    if len(set(symbols)) != 2:
        return Notation.PACKETS
    if "0" in symbols or habits.top_of(set(symbols)):
        return Notation.SYMBOLS
    one, other = sorted(set(symbols))
    raise Misread(
        f"Are {one} and {other} hands, or packet sizes?",
        Give("top", (one, other), when="For hands", then="to name the one with the top half"),
        Either((Give("cut"), Give("first", tuple(Half))), when="For packet sizes"),
        Give("read", tuple(Direction), when="Either way", then="to say which end comes first"),
        in_sitting=lambda keys: f"For hands, type {keys}. For sizes, begin the line with {keys}.",
    )


def _check_not_a_rounded_number(text: str, options: EntryOptions) -> None:
    rounded = options.notation is None and _ROUNDED_TO_15_DIGITS.fullmatch(text)
    if rounded or _SCIENTIFIC.fullmatch(text):
        as_it_is = Give("notation", Notation.SYMBOLS, when="If it really ends in that many 0s")
        raise Misread(
            f"A spreadsheet turned this into the number {text[:60]} and lost the cards after the "
            "15th. Format the column as Text, or use letters, and type it again.",
            as_it_is if rounded else "",
            in_sitting=lambda _: "",
        )
