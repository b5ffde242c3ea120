"""A database from Python: `add` stores recordings, and `recordings` gives them as a table."""

import datetime
import warnings
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

import pandas as pd

from rifflelab.collect.choices import MendingOptions, Notation
from rifflelab.collect.entry import patterns_and_cuts
from rifflelab.collect.notation.changes import changes_in_options
from rifflelab.collect.notation.detect import is_order, tidied
from rifflelab.collect.options import EntryOptions, whole_number
from rifflelab.collect.photo.checking import Photographed
from rifflelab.collect.photo.limits import is_picture
from rifflelab.collect.store.recordings import StoredRecording
from rifflelab.models.pattern import is_missing
from rifflelab.models.recording import Hand, SeenCut, SeenOrder, SeenPattern, SeenShuffle, Technique
from rifflelab.models.refusal import InOption, Refusal
from rifflelab.models.shuffles import CUT, usual_shuffle_in
from rifflelab.values import (
    HOLDS,
    Database,
    check_is_one_entry,
    checked_who,
    day_of,
    is_list,
    items_of,
    path_of,
    texts_of,
)
from rifflelab.workflows.recording.adding_many import Submission, add_many
from rifflelab.workflows.recording.browsing import check_exists, in_use

Places = int | str | Iterable[int | str] | None

_KINDS = {SeenPattern: "pattern", SeenOrder: "order", SeenCut: "cut", SeenShuffle: "packets"}
_COLUMNS: dict[str, str | pd.CategoricalDtype] = {
    "recording": "int64",
    "shuffler": "string",
    "kind": pd.CategoricalDtype(list(_KINDS.values())),
    "cards": "int64",
    "riffles": "int64",
    "pattern": "string",
    "cut": "Int64",
    "separated": "bool",
    "start": "string",
    "order": "string",
    "patterns": "object",
    "note": "string",
    "sitting": "int64",
    "date": "datetime64[s]",
    "deck": "string",
    "technique": pd.CategoricalDtype([each.value for each in Technique]),
    "top_hand": pd.CategoricalDtype([each.value for each in Hand]),
    "sitting_note": "string",
    "simulated": "bool",
    "typed_as": "string",
    "shuffle": "string",
    "packets": "object",
}
_IF_EACH_BEGAN_AFRESH = (
    "Each order goes on from the one before. If the deck was put back in order each time, give a "
    "list with a start for each, as in start=['new-deck'] * len(orders)."
)


def recordings(who: str | None = None, *, database: Database) -> pd.DataFrame:
    """What is stored, one row a recording, in the order recorded. Removed ones are left out.

    Args:
        who: A shuffler's name. Without it, everyone.
        database: The file that holds the recordings. Reading never makes one.

    Returns:
        A table with each `recording`'s id, its `shuffler`, `kind` ("pattern", "order" or "cut"),
        `cards` and number of `riffles`. `pattern` is T and B, top card first, however it was typed;
        it is missing for a cut alone, and for an order that shows no single riffle. `patterns` is a
        tuple of every riffle that is known. Then come `cut`, `separated`, an order's `start` and
        `order`, the `note`, the `sitting` with its `date`, `deck`, `technique`, `top_hand`,
        `sitting_note` and `simulated`, and the text as it was typed, `typed_as`. `shuffle` is the
        kind of shuffle, and `packets` a tuple of a packet shuffle's sizes. One that was entered as
        those has the `kind` "packets".

    Example:
        >>> _ = rifflelab.add("me", ["TBBTTB", "cut 2"], database="riffles.db")
        >>> rifflelab.recordings("me", database="riffles.db").cut.tolist()
        [3, 2]
    """
    check_exists(path := path_of(database))
    return _table(in_use(path, None if who is None else checked_who(who)))


def add(
    who: str,
    entries: str | Iterable[object] | None = None,
    *,
    database: Database,
    top: str | int | None = None,
    read: str | None = None,
    first: str | Iterable[str | None] | None = None,
    cut: int | Iterable[int | None] | None = None,
    cards: int | None = None,
    start: str | Iterable[object] | None = None,
    riffles: int | Iterable[object] | None = None,
    notation: str | None = None,
    separated: bool = False,
    repair: int | None = None,
    insert: Places = None,
    delete: Places = None,
    change: Places = None,
    date: str | datetime.date | None = None,
    deck: str | None = None,
    technique: str | None = None,
    note: str | Iterable[str | None] | None = None,
    simulated: bool = False,
    shuffle: str | Iterable[str | None] | None = None,
) -> pd.DataFrame:
    """Store riffles, deck orders or cuts: all of them or, if one is refused, none.

    They are read as the command `add` reads them, one after another, and what is left unsaid is
    taken from the shuffler's earlier recordings. A likely slip is stored, with a `UserWarning`.
    Adding the same riffles again stores them again.

    Args:
        who: Whose riffles. A new name makes a new shuffler.
        entries: One entry, or a list, array or column of them. An entry is text, such as "TBBT",
            "2 1 1 3", "AH KD ..." or "cut 24", or a list of its symbols, packet sizes or cards.
        database: The file to store them in, which is made if there is none.
        top: The symbol of the top half, or "left" or "right".
        read: "top-first", or "drop-order" if the bottom card comes first.
        first: The half of the first packet: "top", "bottom", "left" or "right". Or one an entry.
        cut: The number of cards in the top half, or one an entry. With no entries, cuts alone.
        cards: The size of the deck. Without it, the shuffler's last, else the commonest length.
        start: The order before the first order, each of which starts the next: a name such as
            "new-deck", or its cards. Or one an entry, if each began afresh.
        riffles: How many riffles lie between one order and the next, 1 to 3. Riffles themselves
            that are given here are taken as `entries`.
        notation: "symbols", "packets", "order" or "cut", if that is unclear.
        separated: Whether the halves were prepared beforehand, and not cut.
        repair: For one entry, the number of a repair that its refusal offered.
        insert: For one entry, cards to put above places, from 1 at the top: "17:top" or "17:7H".
        delete: For one entry, the places of cards to take out.
        change: For one entry, places whose card is from the other half, or is another: "17:7H".
        date: The day of the riffles. Without it, today.
        deck: Your name for the deck.
        technique: "table", "in-hands" or "mash".
        note: Anything worth remembering, or one an entry.
        simulated: Whether a model made them, as `Estimate.sample` does. Every answer then says so.
        shuffle: "riffle", "overhand", "strip", "box", "cut", or any other name. Or one an entry.
            All but a riffle are entered as orders or, with packets, as their sizes off the top.

    Returns:
        The new rows of `recordings`, with their ids and what each was read as.

    Example:
        >>> rifflelab.add("me", [[1, 2, 1], [1, 1, 2]], first="top", read="top-first",
        ...               database="riffles.db").pattern.tolist()
        ['TBBT', 'TBTT']
    """
    path, who, count = path_of(database), checked_who(who), riffles
    is_a_name = isinstance(entries, str | PurePath) and is_picture(PurePath(entries))
    if is_a_name or isinstance(entries, Photographed):
        mend = "Check what `rifflelab.scan` reads in it, and pass that reading's `order`."
        raise Refusal("A picture is not stored unchecked.", mend)
    if entries is None and isinstance(riffles, Iterable):
        entries, count = riffles, None
    shared = EntryOptions().but(
        top=top if top is None else str(int(top) if isinstance(top, bool) else top),
        read=read,
        cards=cards,
        riffles=count,
        notation=notation,
        separated=separated,
        date=day_of(date),
        deck=deck,
        technique=technique,
        simulated=simulated,
    )
    submissions = _submissions(entries, shared, first, cut, start, note, shuffle)
    added = add_many(path, who, _mended(submissions, repair, insert, delete, change))
    for caution in added.cautions:
        warnings.warn(caution, stacklevel=2)
    return _table(added.stored)


def _submissions(
    entries: object,
    shared: EntryOptions,
    first: object,
    cut: object,
    start: object,
    note: object,
    shuffle: object,
) -> list[Submission]:
    texts: str | list[tuple[str, str]] = ""
    if entries is not None:
        is_a_cut = isinstance(shuffle, str) and usual_shuffle_in(shuffle) == CUT
        are_cuts = is_a_cut or shared.notation is Notation.CUT
        texts = texts_of(entries, "entries", numbers_are_cuts=are_cuts)
    elif is_list(cut):
        texts, cut = texts_of(cut, "cut", numbers_are_cuts=True), None
        shared = shared.but(notation=Notation.CUT)
    placed = [(None, texts)] if isinstance(texts, str) else texts
    typed = None if start is None else texts_of(start, "start")
    starts = [text for _, text in typed] if isinstance(typed, list) else typed
    own = zip(
        _one_each("first", first, len(placed)),
        _one_each("cut", cut, len(placed)),
        _one_each("start", starts, len(placed)),
        _one_each("note", note, len(placed)),
        _one_each("shuffle", shuffle, len(placed)),
        strict=True,
    )
    submissions, is_chained = [], False
    for (place, text), (half, top_cards, before, remark, kind) in zip(placed, own, strict=True):
        try:
            options = shared.but(first=half, cut=top_cards, start=before, shuffle=kind)
        except Refusal as refusal:
            raise refusal.at(place) if place else refusal from None
        check_is_one_entry(text, place or "The text", options)
        advice = ""
        is_a_step = not options.is_of_riffles or is_order(tidied(text), options)
        if is_a_step and not isinstance(starts, list):
            if is_chained:
                options, advice = options.model_copy(update={"start": None}), _IF_EACH_BEGAN_AFRESH
            is_chained = True
        remark = None if remark is None else str(remark)
        submissions.append(Submission(text, options, place, remark, if_refused=advice))
    return submissions


def _one_each(option: str, given: object, count: int) -> list[object]:
    if not is_list(given):
        return [given] * count
    values = [None if is_missing(value) else value for _, value in items_of(given, option)]
    if len(values) != count:
        cause = f"the list has {len(values):,}, and the entries number {count:,}."
        raise Refusal(cause, "Give one for all, or one for each.", place=InOption(option))
    return values


def _mended(
    submissions: list[Submission], repair: int | None, *by_place: Places
) -> list[Submission]:
    changes = changes_in_options(MendingOptions(*map(_places, by_place)), ())
    if repair is None and not changes:
        return submissions
    if len(submissions) != 1:
        raise Refusal(
            "`repair`, `insert`, `delete` and `change` each mend one entry, and these are several.",
            "Add the one that needs mending by itself.",
        )
    number = None if repair is None else whole_number(repair)
    return [replace(submissions[0], repair=number, changes=changes)]


def _places(given: Places) -> list[str]:
    if isinstance(given, Iterable) and is_list(given):
        return list(map(str, given))
    return [] if given is None else [str(given)]


def _table(stored: Sequence[StoredRecording]) -> pd.DataFrame:
    rows = list(map(_row, stored))
    table = pd.DataFrame(
        {
            name: pd.Series([row[name] for row in rows], dtype=kind)
            for name, kind in _COLUMNS.items()
        }
    )
    if held := [name for name in ("simulated", "separated") if table[name].any()]:
        table.attrs[HOLDS] = held
    return table


def _row(stored: StoredRecording) -> dict[str, object]:
    sitting, entry, seen = stored.sitting, stored.entry, stored.entry.observation
    each = patterns_and_cuts(seen)
    pattern, cut = each[0] if len(each) == 1 else (None, None)
    return {
        "recording": stored.id,
        "shuffler": sitting.shuffler,
        "kind": _KINDS[SeenOrder if entry.end else type(seen)],
        "cards": sitting.cards,
        "riffles": seen.riffles,
        "pattern": pattern,
        "cut": cut,
        "separated": isinstance(seen, SeenPattern) and seen.separated,
        "start": " ".join(entry.start) or None,
        "order": " ".join(entry.end) or None,
        "patterns": seen.patterns,
        "note": entry.note,
        "sitting": sitting.id,
        "date": sitting.date,
        "deck": sitting.deck,
        "technique": sitting.technique and sitting.technique.value,
        "top_hand": sitting.top_hand and sitting.top_hand.value,
        "sitting_note": sitting.notes,
        "simulated": sitting.simulated,
        "typed_as": entry.typed,
        "shuffle": seen.shuffle,
        "packets": seen.packets if isinstance(seen, SeenShuffle) else (),
    }
