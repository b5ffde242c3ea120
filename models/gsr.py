"""Gilbert-Shannon-Reeds: the model behind "seven shuffles"."""

from rifflelab.models.riffle_model import RiffleModel


class Gsr(RiffleModel):
    """A binomial cut, then drops in proportion to the halves: all 2^n patterns equally likely."""

    name = "gsr"
    summary = "the textbook riffle"
