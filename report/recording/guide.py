"""The words of a guided sitting."""

import re

from rifflelab.collect.choices import Method
from rifflelab.collect.notation.changes import Verb
from rifflelab.collect.notation.keys import UPRIGHT, UPSIDE_DOWN, TypedKeys, read_keys
from rifflelab.collect.notation.order_faults import extra_and_missing
from rifflelab.collect.options import HANDS, LEFT, WHICH_END
from rifflelab.collect.slips import repeat_cautions, slip_cautions, spelling_cautions
from rifflelab.collect.store.recordings import StoredRecording
from rifflelab.fitting.counted.first_look import FirstLook
from rifflelab.models.card import card_named, card_words
from rifflelab.models.pattern import BOTTOM, TOP
from rifflelab.models.person import called, whose
from rifflelab.models.recording import riffle_noun, riffles_counted
from rifflelab.models.refusal import ByPlace, Message, Refusal, RunCommand
from rifflelab.models.shuffles import CUT, MIXED, PACKET_SHUFFLES, RIFFLE, a_shuffle, shuffle_noun
from rifflelab.models.stacks import stack_names
from rifflelab.report.blocks.page import Note, Page, Picture, caution_page, counted
from rifflelab.report.recording import echo
from rifflelab.report.recording.listing import recording_document
from rifflelab.report.recording.onward import to_the_answer
from rifflelab.report.recording.ruler import how_to_mend, ruler
from rifflelab.report.voices import TERMINAL
from rifflelab.workflows.recording.recorder import Recorder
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

_LESSONS = {
    Method.SPREAD: """\
1. Cut and riffle as usual, but push the halves only halfway in.
2. Spread the deck so that you see two rows, one from each hand.
3. From one end to the other, type the row that each card is in, then Enter.""",
    Method.SLEEVES: """\
1. Have every sleeve upright. Cut, and turn the top half end for end.
2. Mash as usual, and spread the deck.
3. From one end to the other, type how each card lies, then Enter.
4. Turn the sleeves upright again for the next mash.""",
    Method.ORDER: """\
1. {shuffle}, with no cut or other shuffle before or after.
2. Deal the cards off the top, face up, into one pile, typing each: AS 10H 7c ...
3. Press Enter, and turn the pile over. It is the start of the next order.""",
    Method.PHOTO: """\
1. {shuffle}, with no cut or other shuffle before or after.
2. Turn the deck face up and spread it to the right, so that every corner shows.
   For more rows, pick up the unspread cards and spread them below the last row.
3. Take a picture from above, and type its name or drag it here.
4. Close each row. Put row 2 on row 1, and so on, and turn the deck face down.""",
}
_SIZES = """
  {first}2113...   packet sizes, from the {side} first; past 9 write 9+3
  .          the rest of the deck is one packet
  x          {other} this time"""
_KEYS = {
    Method.SPREAD: "  l r, f j   one card from the left or the right"
    + _SIZES.format(first="l", side="left", other="the other hand had the top half"),
    Method.SLEEVES: "  u d        one card upright or upside down"
    + _SIZES.format(first="u", side="upright half", other="you turned the bottom half"),
    Method.ORDER: "  start NAME begin again from a named or typed order\n"
    "  start      begin again from the order that was just refused\n"
    "  shuffle X  the next orders come after X: riffle, overhand, cut, wash ...",
}
_CUT_ALONE = "\n  cut 24     a cut alone"
_OFF_THE_TOP = "\n  2 9 14 ... in place of an order: each packet's size, as they came off the top"
_DEPTH = "\n  24         in place of an order: how many cards were cut off"
_COMMANDS = """
  places     number the last entry's cards, to insert, delete or change one
  undo       take back the last entry (Backspace takes back a key)
  ? and q    this help, and finish"""
_ROW_LABELS = (
    {symbol: str(hand) for symbol, hand in HANDS.items()},
    {UPRIGHT: "upright", UPSIDE_DOWN: "upside down"},
    {TOP: "top half", BOTTOM: "bottom half"},
)
_QUESTIONS = {
    Question.HOW_MANY_CARDS: "How many cards are in the deck? ",
    Question.WHICH_END: f"{WHICH_END.cause} (y/n) ",
    Question.WHICH_HAND: "Which hand usually takes the top half of the deck? (l/r) ",
}


def opening_page(recorder: Recorder) -> Page:
    by_order = recorder.method is Method.ORDER
    size = f" with {recorder.cards} cards (for another deck, give --cards)"
    deck = "" if by_order or recorder.question else size
    one, several = (riffle_noun(recorder.technique, count) for count in (1, 2))
    if recorder.shuffle == MIXED:
        one, several = "shuffle", "shuffles"
    elif recorder.shuffle != RIFFLE:
        one, several = (shuffle_noun(recorder.shuffle, count) for count in (1, 2))
    page: Page = [
        f"Recording {whose(recorder.name)} {several}{deck}. Each {one} is saved as you finish it."
    ]
    page += _help_page(recorder) + caution_page(spelling_cautions(recorder.shuffle))
    if recorder.read and not recorder.by_photo:
        page.append(Note(f"You type the {echo.ENDS[recorder.read]}. To change that, give --read."))
    if recorder.top_hand and recorder.method is Method.SPREAD:
        hand = HANDS[recorder.top_hand]
        page.append(Note(f"Your {hand} hand takes the top half. To change that, give --top."))
    if recorder.start:
        page += reply_page(recorder, Started(recorder.start))
    elif by_order:
        last = ", or `last` to go on from your last order" if recorder.last_order else ""
        names = ", ".join(stack_names())
        how = "Give a picture of it" if recorder.by_photo else "Type its cards"
        page.append(f"What order is the deck in now? {how}, or one of {names}{last}.")
        if recorder.shuffle in PACKET_SHUFFLES:
            sizes = f"Sizes need no starting order, and are of {recorder.cards} cards."
            page.append(Note(f"{sizes} For another deck, give --cards."))
    return page


def _help_page(recorder: Recorder) -> Page:
    times = {1: "once", 2: "twice", 3: "three times"}[recorder.riffles_per_order]
    shuffle, figures = recorder.shuffle, _CUT_ALONE
    done = f"Riffle {times}" + ", overhand once or cut once" * (shuffle == MIXED)
    if shuffle not in (RIFFLE, MIXED):
        done = f"Do {a_shuffle(shuffle)}"
        figures = _DEPTH if shuffle == CUT else _OFF_THE_TOP * (shuffle in PACKET_SHUFFLES)
    lesson = _LESSONS[Method.PHOTO if recorder.by_photo else recorder.method].format(shuffle=done)
    return [Picture(lesson), Picture(_KEYS[recorder.method] + figures + _COMMANDS)]


def prompt_for(recorder: Recorder) -> str:
    if recorder.question:
        return _QUESTIONS[recorder.question]
    if recorder.method is not Method.ORDER:
        return f"{riffle_noun(recorder.technique)} {recorder.riffles + 1}> "
    what = "order" if recorder.shuffle in (RIFFLE, MIXED) else recorder.shuffle
    if recorder.start or (recorder.saved and what in PACKET_SHUFFLES):
        return f"{what} {len(recorder.saved) + 1}> "
    return "start or sizes> " if what in PACKET_SHUFFLES else "start> "


def progress(recorder: Recorder, line: str) -> str:
    """The count and picture of the line being typed, each line ending in a line break."""
    if recorder.question or recorder.by_photo or line.casefold().startswith((*Verb, "places")):
        return ""
    if recorder.method is Method.ORDER:
        return f"{_order_progress(recorder, line)}\n"
    try:
        keys = read_keys(line, recorder.cards) or TypedKeys("", by_packets=False, other_hand=False)
    except Refusal as refusal:
        return f"\n\n{TERMINAL.words(refusal.message)}\n"
    usual = UPRIGHT if recorder.method is Method.SLEEVES else LEFT
    labels = next(labels for labels in _ROW_LABELS if (keys.symbols or usual)[0] in labels)
    halves = ", ".join(f"{keys.symbols.count(key)} {label}" for key, label in labels.items())
    swapped = "; halves the other way round" if keys.other_hand else ""
    picture = echo.stripes(keys.symbols, labels)[-1]
    return f"{picture}\n{_count(len(keys.symbols), recorder.cards)} ({halves}{swapped})\n"


def _order_progress(recorder: Recorder, line: str) -> str:
    if recorder.are_sizes(line):
        return f"{sum(map(int, re.findall('[0-9]{1,3}', line)))} of {recorder.cards} cards"
    if recorder.start is None:
        return counted(sum(bool(card_named(word)) for word in card_words(line)), "card")
    extra, left = extra_and_missing(line, recorder.start)
    slips = [f"{card} twice" if card in recorder.start else f"{card}?" for card in extra]
    to_come = [f"to come: {' '.join(left)}"] if 0 < len(left) <= 5 else []
    count = _count(len(recorder.start) - len(left), len(recorder.start))
    return "   ".join([count, *slips[:5], *to_come])


def _count(typed: int, cards: int) -> str:
    state = ": press Enter" if typed == cards else ": too many" if typed > cards else ""
    return f"{typed} of {cards} cards{state}"


def reply_page(recorder: Recorder, reply: Reply) -> Page:
    match reply:
        case Saved(stored, look, before):
            first = _first_look_page(look, recorder.technique) if look else []
            undo = "If it was entered twice, type `undo`."
            repeats = repeat_cautions(stored.entry.observation, before, undo)
            return _stored_page("Saved as", stored) + caution_page(repeats) + first
        case Mended(stored, undone):
            return _stored_page("Took back the mend of" if undone else "Mended", stored)
        case ByPlace():
            return [Picture(f"{ruler(reply)}\n{how_to_mend(reply)}")]
        case Undone(stored):
            restore = RunCommand("restore", (stored.id,), when="To have it again", then="later")
            return [Message(f"Took back recording {stored.id}.", restore)]
        case Dropped(stored):
            again = f" `undo` again takes back recording {stored.id}." if stored else ""
            return [f"Dropped that line, which was not saved.{again}"]
        case Started(order):
            return [echo.spread(order, f"Check that the deck starts with these {len(order)} cards")]
        case Switched(shuffle):
            kind = "whichever each shows" if shuffle == MIXED else shuffle_noun(shuffle, 2)
            return [f"From here on: {kind}.", *caution_page(spelling_cautions(shuffle))]
        case Signal.HELP:
            return _help_page(recorder)
    return []


def _stored_page(verb: str, stored: StoredRecording) -> Page:
    entry = stored.entry
    return [
        f"{verb} recording {stored.id}: {echo.describe(entry)}",
        *echo.pictures(entry),
        *echo.doubts(entry, "If so, type `fewer`."),
        *([Note(echo.how_read(entry))] if entry.reading.repair else []),
        *caution_page(slip_cautions(entry.observation)),
    ]


def _first_look_page(look: FirstLook, technique: str | None) -> Page:
    if not look.riffles:
        return ["No first look yet: these orders are ambiguous, and need a fit to be read."]
    cut = "" if look.mean_cut is None else f" Your mean cut was {look.mean_cut:.1f} cards."
    left_out = f" It leaves out {look.unknown} in ambiguous orders." if look.unknown else ""
    return [
        f"A first look, from only {riffles_counted(look.riffles, technique)}: the bottom card "
        f"stayed put in {look.bottom_stayed} of them, and the top card in {look.top_stayed}. In "
        f"the textbook riffle each stays half the time. {look.singles} of your {look.packets} "
        f"packets ({look.singles / look.packets:.0%}) were single cards. The textbook riffle gives "
        f"{look.gsr_singles:.0%}.{cut}",
        Note(f"These are plain counts, and will move as you record. Aim for twenty.{left_out}"),
    ]


def closing_page(recorder: Recorder) -> Page:
    if not recorder.saved:
        return ["Nothing was saved."]
    return [
        *echo.name_warnings([recorder.name] if recorder.is_new else []),
        f"Saved {echo.tally(recorder.seen, recorder.technique)} for {called(recorder.name)}.",
        to_the_answer(recorder.readiness()),
    ]


def closing_document(recorder: Recorder) -> dict[str, object]:
    return {
        "shuffler": recorder.name,
        "recordings": [recording_document(stored) for stored in recorder.saved],
    }
