"""What the models gain on other people's riffles, with and without the priors that know people.

Import the recordings as docs/figures.md says, then run `python benchmarks/real_hands.py DATABASE`.
"""

import os
import sys
from math import log

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

import rifflelab
from rifflelab.fitting.evidence import lay_out
from rifflelab.fitting.modelled.model_selection import held_out_bits
from rifflelab.fitting.modelled.posterior import Posterior
from rifflelab.fitting.modelled.prior import Prior
from rifflelab.models.arrays import as_array
from rifflelab.models.recording import SeenPattern
from rifflelab.models.riffles.rhythm import Rhythm

FEW, SPLITS = 3, 40


def without_peoples_priors(patterns: list[str]) -> Posterior:
    evidence = lay_out(list(map(SeenPattern, patterns)), None, np.random.default_rng(0))
    return Posterior(Rhythm, evidence, Prior.wide(Rhythm))


def from_a_few(patterns: list[str], splits: int = SPLITS) -> dict[str, float]:
    """Fit three riffles drawn at random, and score the rest, in bits a riffle."""
    rng, cards, scores = np.random.default_rng(0), len(patterns[0]), []
    for _ in range(splits):
        few, rest = (part.tolist() for part in np.split(rng.permutation(patterns), [FEW]))
        fit = rifflelab.fit(few)
        models = {
            "best": fit.estimate().model,
            "hands": fit.estimate("hands").model,
            "rhythm under wide priors": without_peoples_priors(few).model,
        }
        rest = as_array(rest, cards)
        scores.append([model.table(cards).log_chances(rest).mean() for model in models.values()])
    return dict(zip(models, -np.mean(scores, axis=0) / log(2), strict=True))


def main(database: str) -> None:
    for (who, cards), rows in rifflelab.recordings(database=database).groupby(
        ["shuffler", "cards"]
    ):
        patterns = rows.pattern.tolist()
        fit = rifflelab.fit(patterns)
        bits = {each.name: each.bits for each in fit.models}
        bits["rhythm under wide priors"] = held_out_bits(without_peoples_priors(patterns)).mean()
        print(f"\n{who}, {len(patterns)} riffles of {cards} cards: {fit.best} is used")
        for title, figures in (("held out", bits), (f"from {FEW}", from_a_few(patterns))):
            print(f"{title}:", ", ".join(f"{name} {each:.2f}" for name, each in figures.items()))


if __name__ == "__main__":
    main(sys.argv[1])
