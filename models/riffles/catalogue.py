"""The riffle models that every fit tries, simplest first."""

from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.clump import Clump
from rifflelab.models.riffles.cut import Cut
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.riffles.hands import Hands
from rifflelab.models.riffles.markov import Markov
from rifflelab.models.riffles.mash import Mash
from rifflelab.models.riffles.rhythm import Rhythm

MODELS: dict[str, type[RiffleModel]] = {
    model.name: model for model in (Gsr, Markov, Cut, Clump, Hands, Mash, Rhythm)
}
FULLEST: type[RiffleModel] = Rhythm
"""It weighs the ways to an ambiguous order, and lends its uncertainty to the best model."""
