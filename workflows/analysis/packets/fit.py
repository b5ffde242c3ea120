"""`fit` for a packet shuffle: what was found, under the shuffler's name and with its cautions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from rifflelab.comparison.engine.runner import Stream
from rifflelab.comparison.engine.uncertainty import DRAWS
from rifflelab.fitting.packets import figures
from rifflelab.fitting.packets.figures import PacketFigure
from rifflelab.fitting.packets.fit import (
    HeldOutBits,
    PacketFindings,
    assumed_figures,
    fit_packets,
    held_out_bits,
)
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import flattened
from rifflelab.models.packets.law import LearntLaw
from rifflelab.models.packets.restacking import SELDOM_SO_MANY_STRAY
from rifflelab.models.person import does, opening, whose
from rifflelab.models.recording import SeenShuffle, shuffler_of
from rifflelab.models.refusal import Message
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.shuffles import shuffle_noun, shuffles_counted
from rifflelab.workflows.analysis.answer import Tabular
from rifflelab.workflows.context.cache import cached, keep, recall

ENOUGH_SHUFFLES = 10
"""Below this, answers carry a request for more."""
CHECKED = {
    PacketFigure.PACKETS: "packets a shuffle",
    figures.PACKETS_SD: "how much their number varies",
    PacketFigure.UNEVENNESS: "how uneven the packets are",
    PacketFigure.DRIFT: "how they grow or shrink",
    PacketFigure.FIRST: "the first packet's size",
    figures.FIRST_SD: "how much the first packet varies",
    PacketFigure.LAST: "the last packet's size",
    figures.LARGEST: "the largest packet's size",
    figures.SINGLES: "single cards a shuffle",
}


@dataclass(frozen=True)
class PacketFit(Tabular):
    """One person's overhands, strips, boxes or cuts. `to_frame()` has one row, as in the JSON.

    Attributes:
        name: Whose they are.
    """

    name: str
    seen: Sequence[SeenShuffle] = field(repr=False)
    stream: Stream = field(repr=False)
    simulated: bool = False
    selection_cautions: tuple[str, ...] = ()

    @property
    def shuffle(self) -> str:
        """Which kind they are."""
        return self.seen[0].shuffle

    @cached_property
    def findings(self) -> PacketFindings:
        """The measured figures with their intervals, the law, and its checks."""
        key, rng = f"packet fit {self.stream} {self.seen}", self.stream.at("fit").rng()
        return cached(key, PacketFindings, lambda: fit_packets(self.seen, rng))

    @cached_property
    def learnt(self) -> LearntLaw:
        """The law that a routine uses, with its uncertainty."""
        found = self.findings
        law, *draws = found.laws
        return LearntLaw(law, tuple(draws[:DRAWS]), found.cards, found.shuffles, self.cautions)

    def estimate(self) -> Estimate:
        """Hands that do this one shuffle so, for `trick`, `mix`, `deal` or `save`."""
        laws = {self.shuffle: self.learnt}
        return Estimate(
            self.name, Gsr(), cards=self.findings.cards, laws=laws, riffle_is_assumed=True
        )

    @cached_property
    def bits(self) -> HeldOutBits | None:
        """Of this law and of the assumed one. None for a single shuffle."""
        if not (bits := recall(key := f"packet bits {self.stream} {self.seen}", HeldOutBits)):
            keep(key, bits := held_out_bits(self.seen, self.stream.at("held out").rng()))
        return bits

    @cached_property
    def assumed(self) -> dict[PacketFigure, float]:
        """The same figures under the assumed law, simulated."""
        return assumed_figures(self.shuffle, self.findings.cards, self.stream.at("assumed").rng())

    @property
    def cautions(self) -> tuple[str, ...]:
        """Reasons to trust the fit less than its intervals suggest."""
        who, count, cautions = shuffler_of(self.name), len(self.seen), self.selection_cautions
        if count < ENOUGH_SHUFFLES:
            few = f"{opening(does(who, 'have'))} only {shuffles_counted(count, self.shuffle)}"
            more = f"Record about {ENOUGH_SHUFFLES - count} more."
            cautions += (Message(f"{few}, so the answers are rough.", more),)
        if (strays := self.findings.stray_share) and strays.value >= SELDOM_SO_MANY_STRAY:
            cause = f"Many packets of {whose(who)} {shuffle_noun(self.shuffle, 2)} are out of turn."
            cautions += (Message(cause, "If some recordings are of several passes, remove them."),)
        if missed := [CHECKED[each.measure] for each in self.findings.checks if not each.passes]:
            cautions += (
                f"The law of {whose(who)} {shuffle_noun(self.shuffle, 2)} is wrong about "
                f"{'; '.join(missed)}. Results under it may be off by more than their intervals.",
            )
        return cautions

    def records(self) -> list[dict[str, object]]:
        """One row."""
        found = self.findings
        numbers = {str(name): figure for name, figure in found.figures.items()}
        return [
            {
                "shuffler": self.name,
                "shuffle": self.shuffle,
                "simulated": self.simulated,
                "cards": found.cards,
                "shuffles": found.shuffles,
                **flattened(numbers | {"packets_sd": found.packets_sd}),
                "out_of_turn": found.strays,
                **flattened({"out_of_turn_share": found.stray_share}),
            }
        ]


@dataclass(frozen=True, eq=False)
class LawsOnDemand(Mapping[str, LearntLaw]):
    """A law takes a second or more to fit, and most questions are about riffles alone."""

    fits: Mapping[str, PacketFit]

    def __getitem__(self, shuffle: str) -> LearntLaw:
        return self.fits[shuffle].learnt

    def __contains__(self, shuffle: object) -> bool:
        return shuffle in self.fits

    def __iter__(self) -> Iterator[str]:
        return iter(self.fits)

    def __len__(self) -> int:
        return len(self.fits)
