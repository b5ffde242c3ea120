"""Gilbert-Shannon-Reeds: the model behind "seven shuffles"."""

from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.table import EvenTable


class Gsr(RiffleModel):
    """A binomial cut, then drops in proportion to the halves: all 2^n patterns equally likely."""

    name = "gsr"
    summary = "the textbook riffle"

    def table(self, cards: int) -> EvenTable:
        table = super().table(cards)
        return EvenTable(table.start, table.switch, table.machine)
