"""Everything that is found about one pair of hands, for the browser and for `report`."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from numpy.linalg import matrix_power

from rifflelab.comparison.engine.uncertainty import riffle_model_of
from rifflelab.comparison.mixing.one_card import Landings
from rifflelab.comparison.tricks.premo import Premo
from rifflelab.models.options import ShuffleOptions
from rifflelab.models.refusal import Refusal
from rifflelab.workflows.analysis.compare import REFERENCES
from rifflelab.workflows.analysis.fit import PersonFit
from rifflelab.workflows.analysis.history import History, history
from rifflelab.workflows.analysis.mix import MixAnswer, MixResult, ask_mix
from rifflelab.workflows.analysis.trick import TrickAnswer, ask_trick
from rifflelab.workflows.context.budget import Budget
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.resolve import replay_of, resolve
from rifflelab.workflows.context.series import series_asked

_STEPS_OF_REFERENCES, _STEPS_OF_TRICKS = 16, 9
"""Roughly, for the progress bar."""


@dataclass(frozen=True)
class Portrait:
    fit: PersonFit
    history: History
    premo: TrickAnswer
    """Under the best model, a replay if there are recordings enough, GSR and the dealer."""
    premo_by_fit: TrickAnswer
    """Under each model that was fitted."""
    mix: MixAnswer
    """Under the best model, with advice; then under GSR and the dealer."""
    landings: dict[int, Landings]
    """By riffles, under the best model as fitted."""

    @property
    def own(self) -> MixResult:
        return self.mix.results[0]


def portrait(
    who: str,
    lab: Lab,
    early: Callable[[PersonFit, MixResult], None] | None = None,
    budget: Budget | None = None,
) -> Portrait:
    """`early` is given what the verdict rests on, which is known long before the rest."""
    fit = lab.fit(who)
    own, references = fit.estimate(), [resolve(name) for name in REFERENCES]
    lab, riffles = replace(lab, cards=fit.cards), series_asked(ShuffleOptions())

    with lab.progress.with_more_to_come(_STEPS_OF_TRICKS):
        with lab.progress.with_more_to_come(_STEPS_OF_REFERENCES):
            advised = ask_mix(
                [own], riffles, lab, with_advice=True, budget=budget, with_earlier_proofs=True
            )
        if early:
            early(fit, advised.results[0])
        beside = ask_mix(references, advised.series, lab, with_earlier_proofs=True)
    mix = replace(
        advised, estimates=[own, *references], results=[*advised.results, *beside.results]
    )

    replays = []
    with suppress(Refusal):  # too few recordings
        replays.append(replay_of(who, lab))
    premo = ask_trick(Premo(), [own, *replays, *references], riffles, lab)
    fitted = [fit.estimate(each.name) for each in fit.models if each.name != "gsr"]
    by_fit = ask_trick(Premo(), [*fitted, references[0]], riffles, lab)

    once = riffle_model_of(own).table(fit.cards).one_card_moves()
    most = advised.results[0].headline.mixing.count + 1
    landings = {count: Landings(matrix_power(once, count)[None]) for count in range(1, most + 1)}
    return Portrait(fit, history(who, lab), premo, by_fit, mix, landings)
