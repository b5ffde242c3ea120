"""Importing a file: all of it or none of it, and nothing twice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection

from rifflelab.collect.answers import Answers
from rifflelab.collect.batch import Batch, read_batch, shufflers_named
from rifflelab.collect.choices import DateOrder
from rifflelab.collect.database import reading, writing
from rifflelab.collect.entry import SittingDetails, checked_name
from rifflelab.collect.files import file_bytes, read_contents
from rifflelab.collect.past import Past, past_of, remember
from rifflelab.collect.problems import Problem, problem_lines
from rifflelab.collect.repeats import Arrival, Twin, twins_of
from rifflelab.collect.rows import Contents
from rifflelab.collect.shufflers import find_shuffler
from rifflelab.collect.store import add_entries, add_sitting, recordings_by
from rifflelab.models.names import name_key
from rifflelab.models.recording import Sitting
from rifflelab.models.refusal import Refusal

_PROBLEMS_TO_LIST = 20

Matched = list[tuple[Arrival, Twin | None]]


@dataclass(frozen=True)
class Imported:
    """`new` was stored, or in a dry run would have been. `repeats` were in the store already."""

    file: str
    dry_run: bool
    new: list[Arrival]
    repeats: list[tuple[Arrival, Twin]]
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
    dry_run: bool = False,
    skip_bad: bool = False,
) -> Imported:
    try:
        contents = read_contents(file_bytes(file), answers, column)
    except Refusal as refusal:
        raise Refusal(f"{file}: {refusal} Nothing was stored.") from None
    names_in_file = shufflers_named(contents.rows)
    pasts = _pasts(database, [*names_in_file, shuffler or ""])
    if shuffler is not None:
        shuffler = pasts(shuffler).name or checked_name(shuffler)
    batch = read_batch(contents.rows, answers, shuffler, pasts, dates)
    contents.rows.clear()
    _check_usable(file, batch, skip_bad)

    if dry_run:
        with reading(database) as connection:
            matched = _matched(connection, batch.arrivals)
    else:
        with writing(database) as connection:
            matched = _matched(connection, batch.arrivals)
            _store(connection, matched)
    names = dict.fromkeys(arrival.details.shuffler for arrival in batch.arrivals)
    return Imported(
        file=str(file),
        dry_run=dry_run,
        new=[arrival for arrival, twin in matched if twin is None],
        repeats=[(arrival, twin) for arrival, twin in matched if twin],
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


def _matched(connection: Connection | None, arrivals: list[Arrival]) -> Matched:
    by_name = defaultdict(list)
    for arrival in arrivals:
        by_name[arrival.details.shuffler].append(arrival)
    twins = {}
    for name, theirs in by_name.items():
        shuffler = find_shuffler(connection, name)
        stored = recordings_by(connection, shuffler, with_removed=True) if shuffler else ()
        twins[name] = iter(twins_of(theirs, stored))
    return [(arrival, next(twins[arrival.details.shuffler])) for arrival in arrivals]


def _store(connection: Connection, matched: Matched) -> None:
    """The new rows of a file that has grown join the sitting that its old rows are in."""

    def group_of(arrival: Arrival) -> tuple[SittingDetails, str | None]:
        return arrival.details, arrival.sitting_label

    sittings: dict[tuple[SittingDetails, str | None], Sitting] = {
        group_of(arrival): twin.sitting
        for arrival, twin in matched
        if twin and twin.sitting.cards == arrival.details.cards
    }
    new = [arrival for arrival, twin in matched if twin is None]
    groups = defaultdict(list)
    for arrival in new:
        groups[group_of(arrival)].append(arrival)
    for group, arrivals in groups.items():
        details = arrivals[0].details
        if group not in sittings:
            [(top_hand, _)] = Counter(arrival.top_hand for arrival in arrivals).most_common(1)
            details = details.model_copy(update={"top_hand": top_hand})
            sittings[group] = add_sitting(connection, details)
        [(usual, _)] = Counter(arrival.entry.reading for arrival in arrivals).most_common(1)
        remember(connection, details.shuffler, usual)
    add_entries(connection, ((sittings[group_of(arrival)], arrival.entry) for arrival in new))
