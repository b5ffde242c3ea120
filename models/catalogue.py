"""The riffle models that every fit tries, simplest first."""

from rifflelab.models.clump import Clump
from rifflelab.models.cut import Cut
from rifflelab.models.gsr import Gsr
from rifflelab.models.hands import Hands
from rifflelab.models.markov import Markov
from rifflelab.models.riffle_model import RiffleModel

MODELS: dict[str, type[RiffleModel]] = {
    model.name: model for model in (Gsr, Markov, Cut, Clump, Hands)
}
FULLEST: type[RiffleModel] = Hands
"""It weighs the ways to an ambiguous order, and lends its uncertainty to the best model."""
