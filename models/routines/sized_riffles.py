"""One model's riffles at every size that a routine comes to hold."""

from dataclasses import dataclass, field, replace

from rifflelab.models.estimate import Shuffle, ShuffleModel
from rifflelab.models.pattern import MIN_CARDS
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.models.routines.steps.step import Riffle


@dataclass(frozen=True, eq=False)
class SizedRiffles:
    """Each is made when first needed: a shoe's zones have many sizes, and none is the shoe's."""

    model: ShuffleModel
    is_much_used: bool = False
    """Whether they are for a long run of zones."""
    _made: dict[tuple[Riffle, int], Shuffle] = field(default_factory=dict)

    def of(self, riffle: Riffle, cards: int) -> Shuffle:
        if (riffle, cards) not in self._made:
            hands = self._habitual(cards) if riffle == Riffle() else self.of(Riffle(), cards)
            self._made[riffle, cards] = riffle.by(hands)
        return self._made[riffle, cards]

    def _habitual(self, cards: int) -> Shuffle:
        """A shoe's last zone may have fewer cards than any deck."""
        if cards < MIN_CARDS and isinstance(self.model, RiffleModel):
            return self.model.table_of_any_size(cards)
        hands = self.model.shuffle(cards)
        if self.is_much_used and isinstance(hands, RiffleTable):
            return replace(hands, is_much_used=True)
        return hands
