"""Which of the models that tie as predictors is used."""

from collections.abc import Callable, Sequence

from rifflelab.fitting import measures
from rifflelab.fitting.results import FittedModel, HypothesisTest
from rifflelab.models.cut import Cut
from rifflelab.models.gsr import Gsr


def best_of_tied(
    ranked: Sequence[FittedModel], is_gsr: HypothesisTest, passes: Callable[[FittedModel], bool]
) -> FittedModel:
    """The simplest that the recordings do not rule out.

    With few riffles nearly everything ties, although a test aimed at one feature may already
    reject the simple models. So those come last, after any that merely fail a check.
    """
    tied = sorted((each for each in ranked if each.tied), key=lambda each: len(each.model.priors))
    rejected = {Gsr.name} if is_gsr.rejected else set()
    if any(found.measure not in measures.IN_CARDS for found in is_gsr.differences):
        rejected.add(Cut.name)  # its drops are GSR's
    standing = [each for each in tied if each.name not in rejected] or tied
    return next(filter(passes, standing), standing[0])
