"""A shuffler's recordings, parted where their way of shuffling clearly changed."""

from dataclasses import dataclass, replace
from itertools import pairwise

from rifflelab.fitting.results import ChangePoint, HabitChange
from rifflelab.models.person import opening, whose
from rifflelab.models.recording import FEWEST_RIFFLES, as_model
from rifflelab.models.refusal import Message, NarrowOne
from rifflelab.workflows.context.cache import cached
from rifflelab.workflows.context.selection import Selection


@dataclass(frozen=True)
class HabitShift:
    changes: tuple[HabitChange, ...]
    """A sticky end card first. There is at least one."""
    before: Selection
    """Back to the `earlier` shift, if there was one."""
    since: Selection
    earlier: "HabitShift | None"

    @property
    def when(self) -> str:
        """`sitting 3 (2026-01-31)`: the first of the new way."""
        first = self.since.sittings[0]
        return f"sitting {first.id}{f' ({first.date})' if first.date else ''}"

    @property
    def present(self) -> NarrowOne:
        """The filter that keeps the sittings since: a date, if that is enough to tell them."""
        first, sittings = self.since.sittings[0], self.since.sittings
        oldest = self
        while oldest.earlier:
            oldest = oldest.earlier
        name, colon, filters = self.since.who.partition(":")
        model, when = f"{as_model(name)}{colon}{filters}", "For the present way alone"
        if oldest.before.sittings[0].date and self.before.sittings[-1].date != first.date:
            return NarrowOne("since", str(first.date), model=model, when=when)
        ids = ",".join(str(sitting.id) for sitting in sittings)
        return NarrowOne("sitting", ids, model=model, when=when)

    @property
    def caution(self) -> Message:
        """For an answer that pools the sittings on both sides."""
        return Message(
            f"{opening(whose(self.since.shuffler))} shuffling clearly changed at {self.when}, and "
            "this answer blends the old way with the new.",
            self.present,
        )


def shift_in(selection: Selection) -> HabitShift | None:
    """The latest."""
    sittings = selection.sittings
    if len(sittings) < 2:
        return None
    found = _change_points(selection)
    starts = [0, *(change_point.first_since for change_point in found), len(sittings)]
    stretches = [selection.of(sittings[start:end]) for start, end in pairwise(starts)]
    shift = None
    for change_point, (before, since) in zip(found, pairwise(stretches), strict=True):
        shift = HabitShift(change_point.changes, before, since, shift)
    return shift


def as_one_way(selection: Selection) -> Selection:
    """For work that takes all the riffles to be alike: with a caution if they clearly are not."""
    if shift := shift_in(selection):
        return replace(selection, cautions=(*selection.cautions, shift.caution))
    return selection


def _change_points(selection: Selection) -> tuple[ChangePoint, ...]:
    seen = list(selection.by_sitting().values())

    def search() -> tuple[ChangePoint, ...]:
        from rifflelab.fitting.counted.shifts import change_points  # scipy.stats is slow to import

        return change_points(seen, FEWEST_RIFFLES)

    return cached(f"change points {seen}", tuple, search)
