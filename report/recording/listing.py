"""What is stored, for `list` and `show`, and what a correction changed."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from rifflelab.collect.entry import Entry, patterns_and_cuts
from rifflelab.collect.options import EntryOptions
from rifflelab.collect.slips import slip_cautions
from rifflelab.collect.store.recordings import Correction, StoredRecording
from rifflelab.collect.store.shufflers import Totals
from rifflelab.models.packets.restacking import out_of_turn
from rifflelab.models.person import does, opening, whose
from rifflelab.models.recording import SeenCut, SeenPattern, SeenShuffle, Sitting, as_model
from rifflelab.models.refusal import Message, RunCommand
from rifflelab.report.blocks.page import (
    Note,
    Page,
    Picture,
    Spread,
    Table,
    caution_page,
    counted,
    listed,
)
from rifflelab.report.recording import echo
from rifflelab.report.recording.ruler import ruler
from rifflelab.workflows.recording.browsing import Listing
from rifflelab.workflows.recording.correcting import Edited
from rifflelab.workflows.recording.mending import Mendable

_ASKED_AGAIN = Note("You will be asked again which end and which half you type first.")


def everyone_page(everyone: Sequence[Totals]) -> Page:
    if not everyone:
        return ["Nothing is recorded yet. Start with: rifflelab record WHO"]
    rows = [
        (
            totals.name,
            ", ".join(map(str, sorted(totals.deck_sizes))),
            f"{totals.sittings:,}",
            f"{totals.riffles:,}"
            + (f" ({totals.simulated:,} simulated)" if totals.simulated else ""),
            f"{totals.cuts_alone:,}",
        )
        for totals in everyone
    ]
    others = [
        f"In all, {does(each.name, 'have')} {echo.held_in_all(each)}."
        for each in everyone
        if each.shuffles or 0 < each.mashes < each.riffles
    ]
    heading = "riffles or mashes" if any(each.mashes for each in everyone) else "riffles"
    return [
        f"{counted(len(everyone), 'shuffler')}. For the recordings, run `rifflelab list WHO`.",
        Table(("shuffler", "cards", "sittings", heading, "cuts alone"), rows, text_columns=2),
        *map(Note, others),
    ]


def editable_text(entry: Entry) -> str:
    """What is stored, top card first, in a notation that reads back with no questions."""
    match seen := entry.observation:
        case SeenCut(_, cut):
            return f"cut {cut}"
        case SeenPattern():
            return seen.pattern
    return entry.sizes or " ".join(entry.end)


def everyone_document(everyone: Sequence[Totals]) -> dict[str, object]:
    keys = ("name", "sittings", "recordings", "riffles", "simulated", "cuts_alone", "shuffles")
    return {"shufflers": [{key: getattr(each, key) for key in keys} for each in everyone]}


def listing_page(listing: Listing, last: int) -> Page:
    recordings = listing.recordings
    seen = [each.entry.observation for each in recordings]
    made_up = sum(
        one.riffles + isinstance(one, SeenShuffle)
        for one, each in zip(seen, recordings, strict=True)
        if each.sitting.simulated
    )
    simulated = f" ({made_up:,} simulated, not measured)" if made_up else ""
    technique = echo.shared_technique(each.sitting.technique for each in recordings)
    page: Page = [
        f"{opening(does(listing.shuffler, 'have'))} {'removed ' * listing.removed}"
        f"{echo.tally(seen, technique)}"
        f"{simulated} in {counted(len({each.sitting for each in recordings}), 'sitting')}."
    ]
    lines: dict[Sitting, list[str]] = defaultdict(list)
    for stored in recordings[-last:]:
        lines[stored.sitting] += _lines(stored)
    for sitting, theirs in lines.items():
        title = f"Sitting {sitting.id}: {echo.sitting_facts(sitting)}"
        page.append(Picture("\n".join([title, "    id  cut  top card first", *theirs])))
    if len(recordings) > last:
        page.append(Note(f"These are the last {last:,}. For all, give --last {len(recordings)}."))
    if listing.others and not listing.removed:
        who = as_model(listing.shuffler)
        see = RunCommand("list", (who,), {"removed": True}, when="To see which")
        page.append(Note(Message(f"{listing.others:,} removed.", see)))
    return page


def _lines(stored: StoredRecording) -> list[str]:
    seen = stored.entry.observation
    if isinstance(seen, SeenShuffle):
        packets = " ".join(map(str, seen.packets))
        shown = (
            f"packets off the top: {packets}"
            if packets
            else f"{' '.join(stored.entry.end[:8])} ..."
        )
        return [f"{stored.id:>6}    -  ({seen.shuffle}) {shown}"]
    blank = "(a cut alone)" if isinstance(seen, SeenCut) else "(not known: an ambiguous order)"
    remark = "  (separated halves)" if isinstance(seen, SeenPattern) and seen.separated else ""
    return [
        f"{stored.id:>6}  {'-' if cut is None else cut:>3}  {pattern or blank}{remark}"
        for pattern, cut in patterns_and_cuts(seen)
    ]


def _riffle_items(stored: StoredRecording) -> list[dict[str, object]]:
    sitting = stored.sitting
    return [
        {
            "recording": stored.id,
            "pattern": pattern,
            "cut": cut,
            "cards": sitting.cards,
            "sitting": sitting.id,
            "simulated": sitting.simulated,
        }
        for pattern, cut in patterns_and_cuts(stored.entry.observation)
    ]


def _shuffle_items(stored: StoredRecording) -> list[dict[str, object]]:
    """One, unless it is of riffles."""
    sitting, seen = stored.sitting, stored.entry.observation
    if not isinstance(seen, SeenShuffle):
        return []
    return [
        {
            "recording": stored.id,
            "shuffle": seen.shuffle,
            "packets": list(seen.packets) or None,
            "out_of_turn": len(out_of_turn(seen.order)) if seen.packets else None,
            "cards": sitting.cards,
            "sitting": sitting.id,
            "simulated": sitting.simulated,
        }
    ]


def listing_document(listing: Listing) -> dict[str, object]:
    sittings = dict.fromkeys(stored.sitting for stored in listing.recordings)
    return {
        "shuffler": listing.shuffler,
        "sittings": [asdict(sitting) for sitting in sittings],
        "riffles": [item for stored in listing.recordings for item in _riffle_items(stored)],
        "shuffles": [item for stored in listing.recordings for item in _shuffle_items(stored)],
    }


def recording_page(stored: StoredRecording, corrections: Sequence[Correction]) -> Page:
    entry = stored.entry
    page = echo.read_back(stored, "Removed recording" if stored.removed else "Recording")
    if entry.end:  # which is shown below, with its places
        page = [block for block in page if not isinstance(block, Spread)]
        riffles = enumerate(entry.observation.patterns, 1)
        page[1:1] = [
            echo.spread(entry.start, "The order before"),
            *(echo.interleave(pattern, f"riffle {number}") for number, pattern in riffles),
        ]
    if entry.observation.riffles or entry.end:
        shown = Mendable.of_entry(entry, EntryOptions()).places
        command = f"`rifflelab edit {stored.id}`"
        page.append(Picture(ruler(shown)))
        page.append(Note(f"To mend a card, run {command} with --insert, --delete or --change."))
    page.append(Note(f"Typed: {entry.typed}"))
    if entry.note:
        page.append(Note(f"Note: {entry.note}"))
    page.append(Note(f"Sitting {stored.sitting.id}: {echo.sitting_facts(stored.sitting)}"))
    for each in corrections:
        was = "" if each.typed_before == entry.typed else f" It was typed: {each.typed_before}"
        page.append(Note(f"Edited {each.date}: {each.change}.{was}"))
    return page


def recording_document(
    stored: StoredRecording, corrections: Sequence[Correction] = ()
) -> dict[str, object]:
    entry = stored.entry
    return {
        "recording": stored.id,
        "sitting": asdict(stored.sitting),
        "typed": entry.typed,
        "read_as": entry.reading.model_dump(mode="json"),
        "start": list(entry.start) or None,
        "order": list(entry.end) or None,
        "separated": isinstance(entry.observation, SeenPattern) and entry.observation.separated,
        "note": entry.note,
        "removed": stored.removed,
        "shuffle": entry.observation.shuffle,
        "riffles": _riffle_items(stored),
        "shuffles": _shuffle_items(stored),
        "corrections": [asdict(one) for one in corrections],
    }


def edited_page(edited: Edited) -> Page:
    if not edited.whole_sitting and not edited.changed:
        return ["Nothing changed: that is how it is stored already."]
    if not edited.whole_sitting:
        first, *others = edited.changed
        cautions = caution_page(slip_cautions(first.entry.observation))
        read_back = echo.read_back(first, "Edited recording")
        return [*read_back, *_consequences(edited, others), *cautions]
    sitting = edited.sitting
    facts = echo.sitting_facts(sitting)
    page: Page = [f"Edited {whose(sitting.shuffler)} sitting {sitting.id}: {facts}."]
    for first in edited.changed[:1]:
        page.append(
            f"{counted(len(edited.changed), 'recording')} changed. The first is now "
            + echo.describe(first.entry)
        )
        page += echo.pictures(first.entry)
    if edited.unturned:
        page.append(
            Note(
                f"{counted(edited.unturned, 'recording')} stayed the same: an order has no halves "
                "to swap, and a cut alone has no direction."
            )
        )
    if edited.forgot_habits:
        page.append(_ASKED_AGAIN)
    return page


def _consequences(edited: Edited, others: Sequence[StoredRecording]) -> Page:
    page: Page = [f"Recording {one.id} now starts from this order." for one in others]
    if edited.carried:
        ids = listed([str(one.id) for one in others])
        page = [f"The same cards are corrected in recording{'s' * (len(others) > 1)} {ids}."]
    if edited.cards_before:
        sizes = f"{edited.sitting.cards} cards, not {edited.cards_before}"
        page.append(f"Its deck is now taken to have {sizes}.")
    return [*page, _ASKED_AGAIN] if edited.forgot_habits else page


def edited_document(edited: Edited) -> dict[str, object]:
    return {
        "sitting": asdict(edited.sitting),
        "riffles": [item for stored in edited.changed for item in _riffle_items(stored)],
        "shuffles": [item for stored in edited.changed for item in _shuffle_items(stored)],
    }


def removed_page(ids: Sequence[int], sitting: int | None) -> Page:
    if not ids:
        return ["That was removed already."]
    which = " ".join(map(str, ids)) if sitting is None else f"--sitting {sitting}"
    return [f"Removed {counted(len(ids), 'recording')}. To undo: rifflelab restore {which}"]


def restored_page(ids: Sequence[int]) -> Page:
    return [f"Restored {counted(len(ids), 'recording')}." if ids else "That was not removed."]
