"""`verdict` on a packet shuffle: how many are shown to be too few, and what they leave."""

from dataclasses import dataclass

from rifflelab.comparison.mixing.deck_verdict import DeckVerdict, usual_count, verdict_of
from rifflelab.comparison.mixing.exact.formulas import gsr_riffles_needed
from rifflelab.comparison.mixing.measures.old_order import neighbours
from rifflelab.comparison.mixing.study import MixingStudy
from rifflelab.comparison.verdict.needed import Certainty, RifflesNeeded
from rifflelab.models.estimate import Estimate
from rifflelab.models.interval import Interval
from rifflelab.models.routines.routine import Routine
from rifflelab.models.routines.steps.packets import ASSUMED
from rifflelab.workflows.analysis.answer import Answer
from rifflelab.workflows.context.cache import cached
from rifflelab.workflows.context.duration import announcing_after, mixing_moves
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.series import Series

USUAL_SHUFFLES_BEFORE_A_DEAL = 10


@dataclass(frozen=True)
class PacketVerdict(Answer):
    """The series is of USUAL_SHUFFLES_BEFORE_A_DEAL, after which so many `neighbours` are left."""

    verdict: DeckVerdict
    neighbours: Interval

    @property
    def estimate(self) -> Estimate:
        return self.estimates[0]

    @property
    def shuffle(self) -> str:
        return str(self.series.unit)

    @property
    def textbook(self) -> int:
        return gsr_riffles_needed(self.cards)

    def records(self) -> list[dict[str, object]]:
        """With the keys of a verdict on riffles, though it has no count of those."""
        return [
            {"model": self.estimate.name, "cards": self.cards, **dict.fromkeys(RifflesNeeded.KEYS)}
            | {"shuffle": self.shuffle, "standing": Certainty.BOUND.value}
            | {"at_least": self.verdict.at_least, "enough": self.verdict.enough}
        ]


def packet_verdict(estimate: Estimate, shuffle: str, lab: Lab) -> PacketVerdict:
    learnt = estimate.laws.get(shuffle)
    cards = learnt.cards if learnt and lab.cards is None else lab.deck_size([estimate])
    series = Series(Routine((ASSUMED[shuffle],)), [USUAL_SHUFFLES_BEFORE_A_DEAL])

    def search() -> tuple[DeckVerdict, Interval]:
        study = MixingStudy(estimate, cards, lab.stream, series.unit)
        moves = mixing_moves(study, [usual_count(study)], 0, 0)
        with announcing_after(moves, lab.progress, "A smaller deck would be quicker."):
            lab.progress.step(f"{estimate.name}: how many are too few")
            pairs = neighbours(study, USUAL_SHUFFLES_BEFORE_A_DEAL)["neighbours"].interval
            pairs = Interval(pairs.value, max(pairs.low, 0), min(pairs.high, cards - 1))
            return verdict_of(study), pairs

    key = f"packet verdict {lab.seed} {shuffle} {cards} {learnt and learnt.draws}"
    return PacketVerdict([estimate], cards, series, *cached(key, tuple, search))
