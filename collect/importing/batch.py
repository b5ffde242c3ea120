"""A file's rows as entries: each is accepted, a start or a bad row, never silently dropped."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import groupby

from rifflelab.collect.choices import DateOrder
from rifflelab.collect.entry import Entry, reading_from_json, validating
from rifflelab.collect.importing.chains import Chain, WrongEnd
from rifflelab.collect.importing.reconcile import FileEntry, key_for
from rifflelab.collect.notation.detect import Draft, commonest_size, draft_of
from rifflelab.collect.notation.orders import OrderDraft
from rifflelab.collect.notation.repairs import Misread
from rifflelab.collect.notation.sizes import SizesDraft
from rifflelab.collect.options import EntryOptions, whole_number
from rifflelab.collect.readers.dates import checked_past, read_date
from rifflelab.collect.readers.rows import InFile, Row
from rifflelab.collect.store.remembered import Remembered
from rifflelab.models.recording import SeenShuffle, name_key
from rifflelab.models.refusal import Either, Give, Message, Refusal
from rifflelab.models.shuffles import RIFFLE, is_a_way_to_riffle

TO_THE_NAME_ABOVE = Give("fill_down", True, then="to give such rows to the name above")

_BAD_ROWS_WITH_REPAIRS = 20
_PLACES_TO_NAME = 10
_REPAIRS_TO_NAME = 4
_MOST_EDITS = 10**9
_OPTION_WINS = ("cards", "notation")
_OPTION_CELLS = frozenset(EntryOptions.model_fields)


@dataclass(frozen=True, slots=True)
class BadRow:
    place: InFile
    fault: Message
    repairs: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Drafted:
    """`draft` is None for a row that only names a starting order."""

    index: int
    number: int
    options: EntryOptions
    draft: Draft | None


def shufflers_named(rows: Sequence[Row]) -> list[str]:
    names = {row.cells["shuffler"]: None for row in rows if "shuffler" in row.cells}
    return list({name_key(name): name for name in names}.values())


class ImportBatch:
    """Rows are drafted first, because the deck's size and cards are judged from all of them.

    `starts` are the places of rows that only open a chain. `wrong_end` if a whole chain was typed
    from the other end. `guessed_sizes` came from lengths alone.

    `shuffler` has the rows with no name and, if it `renames`, all those of a file with one name.
    """

    def __init__(
        self,
        rows: Sequence[Row],
        options: EntryOptions,
        shuffler: str | None,
        remembered_of: Callable[[str], Remembered],
        dates: DateOrder | None = None,
        *,
        renames: bool = True,
    ) -> None:
        self._rows = rows
        self._given = options
        self._shuffler = shuffler
        names = shufflers_named(rows)
        self._has_names = bool(names)
        self._one_name_for_all = renames and shuffler is not None and len(names) < 2
        self._remembered_of = cache(remembered_of)
        self._dates = dates
        self._options = lru_cache(maxsize=4096)(self._options_with)
        self._sitting = lru_cache(maxsize=4096)(EntryOptions.sitting)
        self._outcomes: list[FileEntry | BadRow | None] = [None] * len(rows)
        self.starts: list[InFile] = []
        self.wrong_end = False
        self.guessed_sizes: set[int] = set()
        self._bad_so_far = 0
        self._read()
        self.file_entries = [each for each in self._outcomes if isinstance(each, FileEntry)]
        self.bad_rows = [each for each in self._outcomes if isinstance(each, BadRow)]

    def _read(self) -> None:
        for name, drafted in self._drafts_by_shuffler().items():
            self._read_riffles(name, drafted)
            chains = defaultdict(list)
            for item in drafted:
                if item.draft is None or isinstance(item.draft, OrderDraft | SizesDraft):
                    chains[item.options.deck, item.options.cards].append(item)
            for chain in chains.values():
                self._read_chain(name, chain)

    def _drafts_by_shuffler(self) -> dict[str, list[_Drafted]]:
        drafted = defaultdict(list)
        spelling: dict[str, str] = {}
        # Rows are numbered under the file's own names, so that no option changes their keys.
        numbers: Counter[str | None] = Counter()
        for index, row in enumerate(self._rows):
            name = None if self._one_name_for_all else row.cells.get("shuffler")
            name = name or self._shuffler or ""
            name = spelling.setdefault(name_key(name), name)
            in_file = _key_of(row.cells.get("shuffler"))
            numbers[in_file] += 1
            with self._noting_fault(index):
                if row.fault:
                    raise Refusal(row.fault)
                if not name and self._has_names:
                    raise Refusal("Its name is blank.", Either(("fill it in", TO_THE_NAME_ABOVE)))
                if not name:
                    raise Refusal("Whose riffle is this?", Give("shuffler"))
                options = self._options(*(c for c in row.cells.items() if c[0] in _OPTION_CELLS))
                if options.date and "key" not in row.cells:  # an export always opens
                    checked_past(options.date)
                draft = None
                if row.text or "start" not in row.cells:
                    draft = draft_of(row.text, options, self._remembered_of(name).habits)
                drafted[name].append(_Drafted(index, numbers[in_file], options, draft))
        return drafted

    def _options_with(self, *cells: tuple[str, str]) -> EntryOptions:
        """A cell wins over an option, except for the deck's size and the notation."""
        said: dict[str, object] = dict(cells)
        if "date" in said:
            said["date"] = read_date(str(said["date"]), self._dates)
        if is_a_way_to_riffle(str(said.get("shuffle"))):
            said["shuffle"] = RIFFLE
        if "shuffle" in said and not EntryOptions().but(shuffle=said["shuffle"]).is_of_riffles:
            said.setdefault("riffles", 1)  # the option counts the file's riffles alone
        return self._given.but(
            **said | {name: getattr(self._given, name) or said.get(name) for name in _OPTION_WINS}
        )

    def _read_riffles(self, name: str, drafted: list[_Drafted]) -> None:
        remembered = self._remembered_of(name)
        lengths = [item.draft.length for item in drafted if item.draft and not item.options.cards]
        usual = cache(lambda: commonest_size(lengths))
        for item in drafted:
            if item.draft and not isinstance(item.draft, OrderDraft):
                with self._noting_fault(item.index):
                    known = item.options.cards or remembered.cards_of(item.options.deck)
                    self._accept(name, item, item.draft.entry(known or usual()))
                    if not known:
                        self.guessed_sizes.add(usual())

    def _read_chain(self, name: str, items: list[_Drafted]) -> None:
        orders = [item.draft for item in items if isinstance(item.draft, OrderDraft)]
        chain = Chain(orders, self._given.start)
        for item in items:
            row, entry = self._rows[item.index], None
            if row.opens_chain:
                chain.start_afresh()
            if own_start := "start" in row.cells:
                chain.start_from(row.cells["start"])
            if isinstance(item.draft, SizesDraft):
                read = self._outcomes[item.index]
                seen = read.entry.observation if isinstance(read, FileEntry) else None
                chain.pass_through(seen.order if isinstance(seen, SeenShuffle) else None)
                continue
            with self._noting_fault(item.index):
                if isinstance(item.draft, OrderDraft):
                    entry = chain.step_to(item.draft, item.options, own_start=own_start)
                if entry:
                    self._accept(name, item, entry)
                else:
                    self.starts.append(row.place)

    def _accept(self, name: str, item: _Drafted, entry: Entry) -> None:
        assert item.draft is not None
        row = self._rows[item.index]
        details = self._sitting(item.options, name, entry.observation.cards)
        key, is_distinctive = key_for(
            item.draft.content, entry.observation, item.number, details.date
        )
        top_hand = item.options.top_hand(entry.reading)
        entry = replace(entry, note=row.cells.get("note"), key=row.cells.get("key", key))
        if exported := "key" in row.cells:
            read_as = row.cells.get("reading")
            reading = reading_from_json(read_as) if read_as else entry.reading
            entry = replace(entry, typed=row.cells.get("typed", entry.typed), reading=reading)
        self._outcomes[item.index] = FileEntry(
            row.place,
            details,
            row.cells.get("sitting"),
            top_hand,
            entry,
            is_distinctive,
            _key_of(name) or "",
            _key_of(row.cells.get("shuffler")),
            exported,
            _edits_in(row) if exported else 0,
        )

    @contextmanager
    def _noting_fault(self, index: int) -> Iterator[None]:
        try:
            with validating():
                yield
        except Refusal as refusal:
            self.wrong_end |= isinstance(refusal, WrongEnd)
            fault, repairs = refusal.message, []
            if isinstance(refusal, Misread):
                is_worth_a_search = refusal.is_a_slip and self._bad_so_far < _BAD_ROWS_WITH_REPAIRS
                repairs = refusal.repairs if is_worth_a_search else []
                fault = Message(refusal.in_file(), *(each.option for each in repairs))
            self._bad_so_far += 1
            described = tuple(repair.description for repair in repairs)
            self._outcomes[index] = BadRow(self._rows[index].place, fault, described)


@lru_cache(maxsize=4096)
def _key_of(name: str | None) -> str | None:
    return name_key(name).encode(errors="replace").decode() if name else None


def _edits_in(row: Row) -> int:
    edits = whole_number(row.cells.get("edits", 0))
    if not 0 <= edits <= _MOST_EDITS:
        raise Refusal("Its rifflelab_edits is not a count of edits.", "Export the file again.")
    return edits


def by_fault(bad_rows: Sequence[BadRow], most: int) -> list[str]:
    """One message a fault, so that a question about the whole file is asked once."""
    places = defaultdict(list)
    for row in bad_rows:
        places[row.fault, row.repairs].append(row.place)
    messages: list[str] = []
    for (fault, repairs), where in list(places.items())[:most]:
        fitting = "; or ".join(repairs[:_REPAIRS_TO_NAME])
        fitting += f"; or {len(repairs) - _REPAIRS_TO_NAME} more" * (
            len(repairs) > _REPAIRS_TO_NAME
        )
        runs = runs_of(where)
        more = f" and {len(runs) - _PLACES_TO_NAME:,} more" * (len(runs) > _PLACES_TO_NAME)
        between = "; " if any(run.sheet or run.column for run in runs) else ", "
        place = between.join(map(str, runs[:_PLACES_TO_NAME])) + more
        mends = (*fault.mends, fitting and f"Repairs that fit: {fitting}.")
        messages.append(Message(fault.cause, *mends, place=(place, *fault.place)))
    return messages + [f"and {len(places) - most:,} more."] * (len(places) > most)


def runs_of(places: Sequence[InFile]) -> list[InFile]:
    """Three or more rows in a run are named by their ends."""

    def run_of(item: tuple[int, InFile]) -> InFile:
        index, place = item
        return place._replace(number=place.number - index)

    named = []
    for _, group in groupby(enumerate(places), run_of):
        run = [place for _, place in group]
        named += [run[0].through(run[-1])] if len(run) > 2 else run
    return named
