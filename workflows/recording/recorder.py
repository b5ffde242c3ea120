"""A guided sitting, as a dialogue: a line goes in and a reply comes out. It draws nothing."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from rifflelab.collect.choices import Direction, Method, Notation
from rifflelab.collect.entry import Entry, Reading, checked_name, validating
from rifflelab.collect.notation.changes import Verb, changes_in_words
from rifflelab.collect.notation.detect import CUT_PREFIX, is_order, tidied
from rifflelab.collect.notation.keys import (
    OTHER_HALF,
    REST,
    UPRIGHT,
    UPSIDE_DOWN,
    TypedKeys,
    read_keys,
)
from rifflelab.collect.notation.order_faults import looks_reversed
from rifflelab.collect.notation.orders import check_start_size, order_as_typed, read_start
from rifflelab.collect.notation.repairs import Misread
from rifflelab.collect.options import HANDS, EntryOptions, symbol_for
from rifflelab.collect.store.database import check_writable, reading, writing
from rifflelab.collect.store.recordings import (
    StoredRecording,
    add_entry,
    known_sitting,
    recording_before,
    sitting_for,
)
from rifflelab.collect.store.remembered import remember, remembered_of
from rifflelab.fitting.counted.first_look import first_look
from rifflelab.models.card import Deck, starting_positions
from rifflelab.models.pattern import BOTTOM, STANDARD_DECK, TOP, checked_size
from rifflelab.models.recording import MAX_RIFFLES_PER_ORDER, Observation, Sitting, Technique
from rifflelab.models.refusal import ByPlace, Either, Give, LeaveOut, Message, Refusal
from rifflelab.models.shuffles import MIXED, PACKET_SHUFFLES, RIFFLE
from rifflelab.workflows.recording import correcting
from rifflelab.workflows.recording.mending import Mendable
from rifflelab.workflows.recording.readiness import Readiness, readiness_of
from rifflelab.workflows.recording.replies import (
    Dropped,
    Mended,
    Question,
    Reply,
    Saved,
    Signal,
    Started,
    Switched,
    Undone,
)

RIFFLES_FOR_A_FIRST_LOOK = 5

_ENDS = {"y": Direction.DROP_ORDER, "n": Direction.TOP_FIRST}
_FIGURES = re.compile(r"(?:cut )?[0-9][0-9\s,;+]*", re.IGNORECASE)
_AN_OPTION = re.compile("--[a-z]+(=.*)?")
_KEYS = {Method.SPREAD: set(HANDS), Method.SLEEVES: {UPRIGHT, UPSIDE_DOWN}}


class _Subject(Enum):
    """What the cards that wait to be mended will be, once they fit."""

    NEW_RECORDING = auto()
    LAST_RECORDING = auto()
    START = auto()


class Recorder:
    """Each riffle is committed as it is finished, and the database is not held in between."""

    def __init__(
        self, database: Path, who: str, options: EntryOptions, method: Method | None
    ) -> None:
        check_writable(database)
        with reading(database) as connection:
            remembered = remembered_of(connection, who, options.deck, options.date)
        self.name = remembered.name or checked_name(who)
        self.is_new = remembered.name is None
        self.method = method or _method_implied_by(options)
        self.by_photo = method is Method.PHOTO
        self.shuffle = options.shuffle or RIFFLE
        if self.method in _KEYS and self.shuffle != RIFFLE:
            raise Refusal(f"The {method} method is for riffles alone.", LeaveOut("method"))
        if self.by_photo:  # a picture costs the same after one riffle as after three
            self.method = Method.ORDER
            usual = MAX_RIFFLES_PER_ORDER if options.is_of_riffles else None
            options = options.but(riffles=options.riffles or usual)
        if taps := remembered.habits.of_taps(_KEYS.get(self.method, ())):
            remembered = replace(remembered, habits=remembered.habits.after(taps))
        self.cards = options.cards or remembered.cards_of(options.deck) or STANDARD_DECK
        self.saved: list[StoredRecording] = []
        self.question: Question | None = None
        self.unsaved = ""
        self.finished = False
        self._lines_given_up = 0
        self._just_refused = False
        self._starts_left: list[Deck | None] = []
        self.start: Deck | None = None
        self._database = database
        self._remembered = remembered
        self._sitting: Sitting | None = None
        self._mendable: Mendable | None = None
        self._subject = _Subject.NEW_RECORDING
        self._before_mends: dict[int, list[Entry]] = defaultdict(list)
        self._looked = False
        self._options = options.model_copy(update={"start": None})
        if self.method is Method.SLEEVES:
            self._options = self._options.but(technique=options.technique or Technique.MASH)
            # Sleeved decks come in every size, so a deck that was riffled is no guide.
            known = options.cards or remembered.known_size(options.deck) or remembered.mashed_cards
            self.cards = known or self.cards
            self.question = None if known else Question.HOW_MANY_CARDS
        if options.start:
            self._start_from(options.start)
            self._starts_left.clear()

    @property
    def seen(self) -> list[Observation]:
        return [stored.entry.observation for stored in self.saved]

    @property
    def riffles(self) -> int:
        return sum(one.riffles for one in self.seen)

    @property
    def technique(self) -> Technique | None:
        return self._options.technique

    def readiness(self) -> Readiness:
        """Once something is saved."""
        return readiness_of(self._database, self.saved)

    @property
    def refused(self) -> int:
        """Lines that were not saved, and not mended or taken up by `start`."""
        return self._lines_given_up + bool(self.unsaved)

    @property
    def stopped_at_a_question(self) -> bool:
        return self.question is not None and self._just_refused

    @property
    def riffles_per_order(self) -> int:
        return (self._options.riffles or 1) if self.shuffle in (RIFFLE, MIXED) else 1

    @property
    def read(self) -> Direction | None:
        if self.method is Method.ORDER:
            return self._options.read or Direction.TOP_FIRST
        return self._options.read or self._remembered.habits.read

    @property
    def top_hand(self) -> str | None:
        """L or R, if known."""
        said = (self._options.top or "").upper()
        return said if said in HANDS else self._remembered.habits.top_of(set(HANDS))

    @property
    def last_order(self) -> Deck | None:
        return self._remembered.order

    def take(self, line: str) -> Reply:
        """A Refusal leaves the sitting as it was, with the line in `unsaved`."""
        line = tidied(line)
        word, _, rest = line.casefold().partition(" ")
        if word in ("q", "quit", "done"):
            self.finished = True
            return Signal.NOTHING
        if word in ("?", "help"):
            return Signal.HELP
        if not line or line.startswith("# "):
            return Signal.NOTHING
        if word == "undo":
            return self._undo()
        with self.counting_refusals():
            return self._act_on(line, word, rest)

    @contextmanager
    def counting_refusals(self) -> Iterator[None]:
        """Around the work on one line, so that `undo` after a refusal takes back nothing saved."""
        unsaved, self._just_refused = self.unsaved, False
        try:
            yield
        except Refusal:
            self._just_refused = True
            self._lines_given_up += not (unsaved or self.unsaved or self.question)
            raise

    def _act_on(self, line: str, word: str, rest: str) -> Reply:
        if self.question is Question.HOW_MANY_CARDS:
            return self._take_size(line)
        if self.question:
            return self._answer(word)
        if _AN_OPTION.fullmatch(word) and len(set(word)) > 2:  # a pattern may be in - and a letter
            mend = f"Type q, and run `record` again with {line[:60]}."
            raise Refusal("An option is given when you begin.", mend)
        if word == "fix":
            return self._fix(rest)
        if word == "places" or (word in tuple(Verb) and not rest):
            return replace(self._to_mend()[1].places, in_sitting=True)
        if word in tuple(Verb):
            return self._mend(line)
        if word == "fewer":
            return self._one_riffle_fewer()
        if word in ("start", "start:") and self.method is Method.ORDER:
            return self._start_from(rest) if rest else self._start_from_refused_order()
        if word in ("shuffle", "shuffle:") and self.method is Method.ORDER:
            self.shuffle = EntryOptions().but(shuffle=rest or None).shuffle or self.shuffle
            return Switched(self.shuffle)
        self._lines_given_up += bool(self.unsaved)
        self.unsaved, self._mendable, self._subject = line, None, _Subject.NEW_RECORDING
        if self.method is Method.ORDER and self.start is None and not self.are_sizes(line):
            return self._start_from(line)
        return self._enter(line)

    def are_sizes(self, line: str) -> bool:
        if self.shuffle not in PACKET_SHUFFLES or not _FIGURES.fullmatch(line):
            return False
        return not is_order(line, EntryOptions(shuffle=self.shuffle, cards=self.cards))

    def _enter(self, line: str) -> Reply:
        text = line
        options = self._options.but(shuffle=self.shuffle, riffles=self.riffles_per_order)
        if self.are_sizes(line):
            options = options.but(notation=Notation.OFF_THE_TOP)
        elif self.method is Method.ORDER and not CUT_PREFIX.fullmatch(line):
            options = options.but(notation=Notation.ORDER)
        elif keys := read_keys(line, self.cards):
            self.question = self._question_for(keys)
            if self.question:
                return self.question
            text, options = keys.text, options.but(top=self._top_symbol(keys))
        remembered = replace(
            self._remembered, cards=self.cards, order=self.start, order_is_old=False, deck_sizes={}
        )
        try:
            mendable = Mendable.of_text(text, options, remembered)
        except Misread as misread:
            raise self._offer(misread) from None
        return self._try(mendable)

    def _try(self, mendable: Mendable, repair: int | None = None) -> Saved | Mended:
        """If it is refused, it stays as it is now, to be mended further."""
        self._mendable = mendable
        try:
            entry = mendable.entry(repair)
        except Misread as misread:
            shown = [mendable.places] if misread.is_a_slip or mendable.done else []
            raise self._offer(misread, *(replace(one, in_sitting=True) for one in shown)) from None
        if self._subject is _Subject.NEW_RECORDING:
            return self._save(entry)
        before = self.saved[-1]
        mended = self._replace_last(entry, "mended by place")
        self._before_mends[before.id].append(before.entry)
        return Mended(mended)

    def _offer(self, misread: Misread, *places: ByPlace) -> Refusal:
        how = "If one of these is what happened, type `fix N`."
        letters = "u or d" if self.method is Method.SLEEVES else "l or r"
        settings = (each.option for each in misread.repairs if isinstance(each.option, Give))
        at_the_start = (replace(each, then="when you begin") for each in settings)
        fault = Message(misread.in_sitting(letters), *at_the_start)
        if self._subject is _Subject.LAST_RECORDING:
            fault = Message(f"Recording {self.saved[-1].id} is not changed yet.", fault)
        return misread.offer(fault, how, *places)

    def _to_mend(self) -> tuple[_Subject, Mendable]:
        """The line that was just refused, or else the last cards that were shown."""
        if self._mendable:
            return self._subject, self._mendable
        if self.unsaved:
            raise Refusal("That line could not be read as cards.", "Type it again.")
        if self.start and (self._starts_left or not self.saved):
            as_typed = order_as_typed(self.start, self.read)
            return _Subject.START, Mendable.of_start(as_typed, self.read)
        if not self.saved:
            raise Refusal("There is no riffle to mend yet.")
        return _Subject.LAST_RECORDING, Mendable.of_entry(self.saved[-1].entry, EntryOptions())

    def _mend(self, line: str) -> Saved | Mended | Started:
        subject, mendable = self._to_mend()
        mendable = mendable.changed(changes_in_words(line))
        if subject is _Subject.START:
            return self._start_from(mendable.draft.content)
        self.unsaved, self._subject = self.unsaved or line, subject
        return self._try(mendable)

    def _replace_last(self, entry: Entry, why: str) -> StoredRecording:
        old = self.saved[-1]
        self.saved[-1] = correcting.replace_entry(self._database, old, entry, why)
        self.start = entry.end if self.start == old.entry.end else self.start
        self.unsaved, self._mendable = "", None
        return self.saved[-1]

    def _take_size(self, line: str) -> Reply:
        """A whole riffle of the expected size answers too, unless `.` made it add up."""
        if re.fullmatch("[0-9]{1,4}", line):
            self.cards, self.question = checked_size(int(line)), None
            return Signal.NOTHING
        keys = read_keys(line, self.cards)
        if not keys or REST in line or len(keys.symbols) != self.cards:
            raise _no_answer("with the number of cards in the deck", "cards", "N")
        self.question, self.unsaved = None, line
        return self._enter(line)

    def _question_for(self, keys: TypedKeys) -> Question | None:
        """Asked after the first riffle, while the cards are still there to look at."""
        if keys.symbols[0] in (TOP, BOTTOM):
            return None
        if self.read is None:
            return Question.WHICH_END
        return Question.WHICH_HAND if keys.symbols[0] in HANDS and not self.top_hand else None

    def _top_symbol(self, keys: TypedKeys) -> str:
        tops = {TOP: TOP, BOTTOM: TOP, UPRIGHT: UPSIDE_DOWN, UPSIDE_DOWN: UPSIDE_DOWN}
        usual = tops.get(keys.symbols[0]) or str(self.top_hand)
        return OTHER_HALF[usual] if keys.other_hand else usual

    def _answer(self, word: str) -> Reply:
        if self.question is Question.WHICH_END:
            if word not in ("y", "yes", "n", "no"):
                raise _no_answer("y or n", "read", tuple(Direction))
            habits = self._remembered.habits.model_copy(update={"read": _ENDS[word[0]]})
        else:
            hand = symbol_for(word).upper()
            if hand not in HANDS:
                raise _no_answer("l or r", "top", ("left", "right"))
            known = (*self._remembered.habits.symbols, hand + OTHER_HALF[hand])
            habits = self._remembered.habits.model_copy(update={"symbols": known})
        self._remembered = replace(self._remembered, habits=habits)
        return self._enter(self.unsaved)

    def _save(self, entry: Entry) -> Saved:
        with validating():
            entry = replace(entry, typed=self.unsaved)
        usual = self._usual(entry.reading)
        details = self._options.sitting_now(self.name, entry.observation.cards, usual)
        tapped = set(usual.symbols or ()) == _KEYS.get(self.method)
        with writing(self._database) as connection:
            current = None
            if self._sitting and self._sitting.cards == details.cards:
                current = known_sitting(connection, self._sitting.id)
            sitting = sitting_for(connection, current, details)
            stored = add_entry(connection, sitting, entry)
            remember(connection, sitting.shuffler, usual, tapped=tapped)
            last = recording_before(connection, stored)
        self._sitting, self.unsaved, self._mendable = sitting, "", None
        self.start = entry.end or self.start
        self.saved.append(stored)
        self._starts_left.clear()
        look = None
        if not self._looked and self.riffles >= RIFFLES_FOR_A_FIRST_LOOK:
            self._looked = True
            look = first_look([one for one in self.seen if one.shuffle == RIFFLE])
        return Saved(stored, look, last.entry.observation if last else None)

    def _usual(self, reading: Reading) -> Reading:
        """What to remember: the key for "the other hand this time" is for this time only."""
        for top in filter(None, (self.top_hand, UPSIDE_DOWN)):
            if reading.symbols == OTHER_HALF[top] + top:
                return reading.model_copy(update={"symbols": top + OTHER_HALF[top]})
        return reading

    def _fix(self, number: str) -> Saved | Mended:
        is_number = re.fullmatch("[0-9]{1,3}", number.strip())
        if not (self._mendable and is_number) or self._subject is _Subject.START:
            raise Refusal("`fix N` takes the number of a repair that was just offered.")
        return self._try(self._mendable, int(number))

    def _undo(self) -> Reply:
        """Takes back the last thing typed, which need not be the last thing saved."""
        if self.unsaved or self._just_refused:
            if self.unsaved:
                self._lines_given_up += not self.question
                self.question = None
            self.unsaved, self._mendable, self._just_refused = "", None, False
            return Dropped(self.saved[-1] if self.saved and not self._starts_left else None)
        if self._starts_left:
            self.start = self._starts_left.pop()
            self.cards = len(self.start or ()) or self.cards
            return Started(self.start) if self.start else Signal.NOTHING
        if not self.saved:
            raise Refusal("Nothing has been saved in this sitting, so there is nothing to undo.")
        if earlier := self._before_mends[self.saved[-1].id]:
            stored = self._replace_last(earlier[-1], "a mend undone")
            earlier.pop()
            return Mended(stored, undone=True)
        correcting.remove(self._database, [self.saved[-1].id])
        stored = self.saved.pop()
        self.start = stored.entry.start or self.start
        return Undone(stored)

    def _one_riffle_fewer(self) -> Saved:
        riffles = self.saved[-1].entry.observation.riffles if self.saved else 0
        if riffles < 2 or self.unsaved:
            raise Refusal("`fewer` is for an order just saved as two or three riffles.")
        change = correcting.Edit(EntryOptions(riffles=riffles - 1))
        [self.saved[-1]] = correcting.edit(self._database, self.saved[-1].id, None, change).changed
        return Saved(self.saved[-1])

    def _start_from_refused_order(self) -> Started:
        """Going on from a reversed order would store the mirror image of every later riffle."""
        text = self.unsaved
        if self._mendable and (self._mendable.done or self._subject is _Subject.START):
            text = self._mendable.draft.content
        order = read_start(text, self._options, self.cards)
        if (
            self.start
            and set(order) == set(self.start)
            and looks_reversed(
                starting_positions(self.start, order), self.riffles_per_order, self.shuffle
            )
        ):
            other_way = (self.read or Direction.TOP_FIRST).opposite
            raise Refusal(
                "That order seems to be typed from the other end.",
                Either(("type it again", Give("read", other_way, then="when you begin"))),
                "If the deck itself was reversed, type `start` and its cards.",
            )
        return self._start_from(text)

    def _start_from(self, text: str) -> Started:
        last = self.last_order if text.casefold() == "last" else None
        try:
            start = last or read_start(text, self._options, self.cards)
            check_start_size(start, self._options)
        except Refusal as refusal:
            if not is_order(text, EntryOptions()):
                raise
            self._subject, self._mendable = _Subject.START, Mendable.of_start(text, self.read)
            self.unsaved = f"start {text}"
            places = replace(self._mendable.places, in_sitting=True)
            raise Refusal(refusal.message, places) from None
        self._starts_left.append(self.start)
        self.start, self.cards, self.unsaved, self._mendable = start, len(start), "", None
        return Started(start)


def _no_answer(answers: str, option: str, value: object) -> Refusal:
    mend = Either((f"answer {answers}", Give(option, value, then="when you begin")))
    return Refusal("That does not answer the question.", mend)


def _method_implied_by(options: EntryOptions) -> Method:
    if options.start or (options.riffles or 1) > 1 or options.shuffle not in (None, RIFFLE):
        return Method.ORDER
    return Method.SLEEVES if options.technique is Technique.MASH else Method.SPREAD
