from math import sqrt

import rifflelab

NOISE = 4 * sqrt(0.25 / 100_000)
"""Four standard errors of a simulated chance, at worst."""


def rates(*arguments, **settings):
    return [row["value"] for row in rifflelab.trick(*arguments, **settings).records()]
