"""The setting of a question: which database, which recordings, which seed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from rifflelab.comparison.engine.runner import Stream
from rifflelab.models.estimate import Estimate, checked_seed
from rifflelab.models.pattern import STANDARD_DECK, checked_size
from rifflelab.models.refusal import Give, Refusal
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.workflows.analysis.fit import PersonFit, fit_of
from rifflelab.workflows.context.cache import keep, recall
from rifflelab.workflows.context.progress import Progress
from rifflelab.workflows.context.selection import Filters, Selection, select, split_filter
from rifflelab.workflows.context.shift import HabitShift, as_one_way, shift_in
from rifflelab.workflows.recording.browsing import recordings_of, shuffler_names


@dataclass(frozen=True)
class Lab:
    database: Path | None = None
    filters: Filters = field(default_factory=Filters)
    cards: int | None = None
    """The deck size asked about. Recordings of that size are preferred, but not required."""
    seed: int = 0
    progress: Progress = field(default_factory=Progress)
    reads_files: bool = True
    """Whether a MODEL may name a path. One that came in a request may not."""

    def __post_init__(self) -> None:
        checked_seed(self.seed)

    @property
    def stream(self) -> Stream:
        return Stream(self.seed)

    def deck_size(self, estimates: Sequence[Estimate]) -> int:
        """As asked; else that of the first recorded hands; else 52."""
        if not estimates:
            raise Refusal("No model was given.", "Name at least one, such as gsr.")
        if self.cards is not None:
            return checked_size(self.cards)
        fitted_first = sorted(estimates, key=lambda each: each.uncertainty is None)
        recorded = (each.cards for each in fitted_first if each.uncertainty or each.riffles)
        return next(filter(None, recorded), STANDARD_DECK)

    def shufflers(self) -> list[str]:
        return shuffler_names(self.database) if self.database else []

    def select(self, who: str) -> Selection:
        """`who` may carry filters of its own, as in `me:since=2026-01-31`."""
        if self.database is None:
            raise Refusal(
                f"{who!r} is no built-in model.",
                Give("database", "PATH", when="For a shuffler", then="to name their recordings"),
            )
        name, *own_filters = who.split(":")
        filters = self.filters.narrowed(**dict(map(split_filter, own_filters)))
        self.progress.has_read(recordings := recordings_of(self.database, name))
        selection = select(name, recordings, filters, self.cards)
        return replace(selection, who=":".join([selection.who, *own_filters]))

    def shift(self, who: str) -> HabitShift | None:
        """The latest clear change in their way of shuffling. No model is fitted to find it."""
        return shift_in(self.select(who))

    def fit(self, who: str, extra_models: Sequence[type[RiffleModel]] = ()) -> PersonFit:
        return self.fit_to(as_one_way(self.select(who)), extra_models)

    def present(self, who: str) -> PersonFit:
        """Like `fit`, but of the sittings since the latest shift, if there is one.

        A new way of shuffling is not told from the old until it has FEWEST_RIFFLES riffles. So a
        shift never takes away the count of riffles needed: until then, all the sittings are used.
        """
        selection = self.select(who)
        shift = shift_in(selection)
        return self.fit_to(shift.since if shift else selection)

    def fit_to(
        self, selection: Selection, extra_models: Sequence[type[RiffleModel]] = ()
    ) -> PersonFit:
        self.progress.expect(1)
        self.progress.begin(f"Fitting {selection.who}")
        observations = [recording.observation for recording in selection.recordings]
        key = f"fit {self.seed} {observations}"
        # A user's class may be edited between two calls, so a fit that has one is never kept.
        if extra_models:
            fit = fit_of(observations, self.stream, extra_models)
        elif kept := recall(key, PersonFit):
            fit = kept
        else:
            keep(key, fit := fit_of(observations, self.stream))
        return replace(
            fit,
            name=selection.who,
            technique=selection.technique,
            simulated=selection.simulated,
            selection_cautions=selection.cautions,
            places=selection.ids,
        )
