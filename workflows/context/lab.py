"""The setting of a question: which database, which recordings, which seed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from rifflelab.comparison.engine.runner import Stream
from rifflelab.models.estimate import Estimate, checked_seed
from rifflelab.models.pattern import STANDARD_DECK, checked_size
from rifflelab.models.recording import Recording, SeenShuffle, as_model, name_key, shuffler_of
from rifflelab.models.refusal import Give, Refusal, RunCommand
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.shuffles import (
    MIXED,
    PACKET_SHUFFLES,
    RIFFLE,
    a_shuffle,
    shuffle_named,
    usual_shuffle,
)
from rifflelab.workflows.analysis.fit import PersonFit, fit_of
from rifflelab.workflows.analysis.packets.fit import LawsOnDemand, PacketFit
from rifflelab.workflows.context.cache import cached
from rifflelab.workflows.context.progress import Progress
from rifflelab.workflows.context.selection import (
    Filters,
    Selection,
    kinds_among,
    passing,
    select_shuffles,
    split_filter,
)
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
        fitted_first = sorted(estimates, key=lambda each: not (each.uncertainty or each.laws))
        recorded = (
            each.cards for each in fitted_first if each.uncertainty or each.riffles or each.laws
        )
        return next(filter(None, recorded), STANDARD_DECK)

    def for_packs(self, decks: int | None) -> "Lab":
        """Sized for that many, such as a named routine's, unless a size was asked for."""
        return replace(self, cards=decks * STANDARD_DECK) if decks and self.cards is None else self

    def shufflers(self) -> list[str]:
        return shuffler_names(self.database) if self.database else []

    def has_shuffler(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.shufflers())

    def select(self, who: str) -> Selection:
        """Their riffles. `who` may carry filters of its own, as in `me:since=2026-01-31`."""
        return self.select_shuffles(who, RIFFLE)

    def select_shuffles(self, who: str, shuffle: str) -> Selection:
        name, colon, own_filters = who.partition(":")
        selection = select_shuffles(name, *self._recordings(who), self.cards, shuffle)
        return replace(selection, who=selection.who + colon + own_filters)

    def select_packet_shuffles(self, who: str, shuffle: str) -> Selection:
        return self.select_shuffles(who, checked_packet_shuffle(who, shuffle))

    def recordings(self, who: str) -> list[Recording]:
        """Of every kind and size, if they pass the filters."""
        return passing(*self._recordings(who))

    def shuffles_of(self, who: str) -> dict[str, int]:
        """Commonest first."""
        return kinds_among(self.recordings(who))

    def shuffle_meant(self, who: str, shuffle: str | None) -> str:
        """As asked; else the riffle, unless they have only others."""
        if shuffle is not None:
            return shuffle_named(shuffle)
        return RIFFLE if self.has_riffled(who) else usual_shuffle(self.shuffles_of(who))

    def has_riffled(self, who: str) -> bool:
        """Whatever the filters, which must never make a riffler pass for someone who is none."""
        return RIFFLE in kinds_among(self._recordings(who)[0])

    def _recordings(self, who: str) -> tuple[list[Recording], Filters]:
        if self.database is None:
            raise Refusal(
                f"{who!r} is no built-in model.",
                Give("database", "PATH", when="For a shuffler", then="to name their recordings"),
            )
        name, *own_filters = who.split(":")
        filters = self.filters.narrowed(**dict(map(split_filter, own_filters)))
        self.progress.has_read(recordings := recordings_of(self.database, name))
        return recordings, filters

    def shift(self, who: str) -> HabitShift | None:
        """The latest clear change in their way of shuffling. No model is fitted to find it."""
        return shift_in(self.select(who))

    def fit(self, who: str, extra_models: Sequence[type[RiffleModel]] = ()) -> PersonFit:
        """Of their riffles, with the laws of their packet shuffles."""
        selection = as_one_way(self.select(who))
        fit = self.fit_to(selection, extra_models)
        return replace(fit, laws=self.laws_in(selection.others, fit.cards))

    def fit_packets(self, who: str, shuffle: str) -> PacketFit:
        fit = self.fit_packets_to(self.select_packet_shuffles(who, shuffle))
        self.progress.step(f"Fitting {fit.name}: {fit.shuffle}")
        return fit

    def fit_packets_to(self, selection: Selection) -> PacketFit:
        observations = (recording.observation for recording in selection.recordings)
        seen = [one for one in observations if isinstance(one, SeenShuffle)]
        return PacketFit(selection.who, seen, self.stream, selection.simulated, selection.cautions)

    def laws_in(self, recordings: Sequence[Recording], cards: int | None) -> LawsOnDemand:
        """Of one person's packet shuffles, commonest first. The size asked about is preferred."""
        kinds = (kind for kind in kinds_among(recordings) if kind in PACKET_SHUFFLES)
        chosen = {
            kind: select_shuffles("", recordings, Filters(), self.cards or cards, kind)
            for kind in kinds
        }
        return LawsOnDemand({kind: self.fit_packets_to(one) for kind, one in chosen.items()})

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
        self.progress.step(f"Fitting {selection.who}")
        observations = [recording.observation for recording in selection.recordings]
        afresh = partial(fit_of, observations, self.stream, extra_models)
        key = f"fit {self.seed} {observations}"
        # A user's class may be edited between two calls, so a fit that has one is never kept.
        fit = afresh() if extra_models else cached(key, PersonFit, afresh)
        return replace(
            fit,
            name=selection.who,
            technique=selection.technique,
            simulated=selection.simulated,
            selection_cautions=selection.cautions,
            places=selection.ids,
        )


def checked_packet_shuffle(who: str, shuffle: str) -> str:
    if (shuffle := shuffle_named(shuffle)) == MIXED:
        raise Refusal("Each kind of shuffle has its own fit.", Give("shuffle", PACKET_SHUFFLES))
    if shuffle not in PACKET_SHUFFLES:
        audit = RunCommand(
            "audit",
            (as_model(shuffler_of(who)),),
            {"shuffle": shuffle},
            then="to test it without one",
        )
        raise Refusal(f"There is no law to fit to {a_shuffle(shuffle)}.", audit)
    return shuffle
