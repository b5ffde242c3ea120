"""Importing a file: all of it or none of it, and nothing twice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlalchemy import Connection

from rifflelab.collect import store
from rifflelab.collect.answers import Answers
from rifflelab.collect.batch import Batch, read_batch, shufflers_named
from rifflelab.collect.choices import DateOrder, Labels
from rifflelab.collect.database import reading, writing
from rifflelab.collect.entry import checked_name
from rifflelab.collect.files import file_bytes, read_contents
from rifflelab.collect.leftovers import holders_of_copies, no_longer_in_file
from rifflelab.collect.past import Past, past_of, remember
from rifflelab.collect.placing import Placing, group_of, placing_of
from rifflelab.collect.problems import Problem, problem_lines
from rifflelab.collect.repeats import Arrival, Twin, matched_with
from rifflelab.collect.rows import Contents
from rifflelab.collect.store import Filing, add_entries
from rifflelab.models.names import name_key
from rifflelab.models.recording import Sitting
from rifflelab.models.refusal import Refusal

_PROBLEMS_TO_LIST = 20


@dataclass(frozen=True)
class Imported:
    """`new` was stored, or in a dry run would have been. `repeats` were in the store already.

    `corrected` are the ids of repeats that took a later edit from an export. `sitting_sizes` counts
    the recordings in use in each sitting that has a repeat.
    """

    file: str
    dry_run: bool
    new: list[Arrival]
    repeats: list[tuple[Arrival, Twin]]
    corrected: list[int]
    no_longer_in_file: list[Twin]
    holders_of_copies: list[str]
    sitting_sizes: Counter[int]
    skipped: list[Problem]
    passed_over: Contents
    names_in_file: list[str]
    new_names: list[str]
    guessed_sizes: set[int]


def import_file(
    database: Path,
    file: Path,
    answers: Answers,
    *,
    shuffler: str | None = None,
    column: str | None = None,
    dates: DateOrder | None = None,
    labels: Labels | None = None,
    dry_run: bool = False,
    skip_bad: bool = False,
    uploaded: bytes | None = None,
) -> Imported:
    """With `uploaded`, those are the file's bytes, and `file` is a name that is never opened."""
    try:
        data = file_bytes(file) if uploaded is None else uploaded
        contents = read_contents(data, answers, column, labels)
    except Refusal as refusal:
        raise Refusal(f"{file}: {refusal} Nothing was stored.") from None
    names_in_file = shufflers_named(contents.rows)
    pasts = _pasts(database, [*names_in_file, shuffler or ""])
    if shuffler is not None:
        shuffler = pasts(shuffler).name or checked_name(shuffler)
    batch = read_batch(contents.rows, answers, shuffler, pasts, dates)
    contents.rows.clear()
    _check_usable(file, batch, skip_bad)

    source = file.name.encode(errors="replace").decode()
    fingerprints = {store.fingerprint_in(str(arrival.entry.key)) for arrival in batch.arrivals}
    with (reading if dry_run else writing)(database) as connection:
        stored = list(map(Twin.of, store.sittings_sharing(connection, fingerprints, source)))
        matched = matched_with(batch.arrivals, stored)
        placing = placing_of(matched, lambda name: pasts(name).name is not None)
        repeats = [(arrival, twin) for arrival, twin in matched if twin]
        corrected = [(new, twin) for new, twin in repeats if new.edits > twin.filing.edits]
        if connection is not None and not dry_run:
            _correct(connection, corrected, source)
            _store(connection, placing, source)
    names = dict.fromkeys(arrival.details.shuffler for arrival in batch.arrivals)
    return Imported(
        file=str(file),
        dry_run=dry_run,
        new=placing.new,
        repeats=repeats,
        corrected=[twin.id for _, twin in corrected],
        no_longer_in_file=no_longer_in_file(matched, stored, source),
        holders_of_copies=holders_of_copies(matched, stored),
        sitting_sizes=Counter(twin.sitting.id for twin in stored if not twin.removed),
        skipped=batch.problems,
        passed_over=contents,
        names_in_file=names_in_file,
        new_names=[name for name in names if pasts(name).name is None],
        guessed_sizes=batch.guessed_sizes,
    )


def _pasts(database: Path, names: Sequence[str]) -> Callable[[str], Past]:
    """Fetched beforehand, so that the database is not held while a long file is read."""
    with reading(database) as connection:
        pasts = {name_key(name): past_of(connection, name) for name in names}
    return lambda name: pasts[name_key(name)]


def _check_usable(file: Path, batch: Batch, skip_bad: bool) -> None:
    arrivals, problems = batch.arrivals, batch.problems
    if not arrivals and not problems:
        raise Refusal(f"{file} holds no riffles. Put one on each line, such as TBBTTB...")
    if problems and not (skip_bad and arrivals):
        advice = f"Mend the file, or give --skip-bad to store the other {len(arrivals):,}."
        lines = [f"Nothing from {file} was stored.", *problem_lines(problems, _PROBLEMS_TO_LIST)]
        raise Refusal("\n".join([*lines, advice] if arrivals and not batch.wrong_end else lines))


def _correct(connection: Connection, corrected: list[tuple[Arrival, Twin]], source: str) -> None:
    """As with any edit, the recording keeps its id and its earlier text."""
    resized: dict[tuple[int, int], Sitting] = {}
    for arrival, twin in corrected:
        old = store.known_recording(connection, twin.id)
        sitting, cards = old.sitting, arrival.details.cards
        if cards != sitting.cards:
            if (sitting.id, cards) not in resized:
                details = store.details_of(sitting, cards=cards)
                resized[sitting.id, cards] = store.add_sitting(connection, details)
            sitting = resized[sitting.id, cards]
        if arrival.top_hand not in (None, sitting.top_hand):
            details = store.details_of(sitting, top_hand=arrival.top_hand)
            sitting = store.change_sitting(connection, sitting.id, details)
        filing = replace(old.filing, edits=arrival.edits)
        new = replace(old, sitting=sitting, entry=arrival.entry, filing=filing)
        store.correct(connection, old, new, f"corrected by {source}")


def _store(connection: Connection, placing: Placing, source: str) -> None:
    sittings = dict(placing.sittings)
    groups = defaultdict(list)
    for arrival in placing.new:
        groups[group_of(arrival)].append(arrival)
    for group, arrivals in groups.items():
        details = arrivals[0].details
        if group not in sittings:
            [(top_hand, _)] = Counter(arrival.top_hand for arrival in arrivals).most_common(1)
            details = details.model_copy(update={"top_hand": top_hand})
            sittings[group] = store.add_sitting(connection, details)
        [(usual, _)] = Counter(arrival.entry.reading for arrival in arrivals).most_common(1)
        remember(connection, details.shuffler, usual)
    entries = ((sittings[group_of(arrival)], arrival.entry) for arrival in placing.new)
    filings = (
        Filing(source, arrival.naming.names, arrival.edits, position)
        for arrival, position in zip(placing.new, placing.positions, strict=True)
    )
    add_entries(connection, entries, filings)
