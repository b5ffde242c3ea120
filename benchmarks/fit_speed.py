"""How the time to fit grows with the riffles, as ratios within one run.

Run `python benchmarks/fit_speed.py` on an idle machine.
"""

import os
from time import perf_counter

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np

import rifflelab
from rifflelab.models.arrays import as_text

SIZES = (100, 1_000, 10_000, 100_000)


def main() -> None:
    table = rifflelab.load("amateur").model.table(52)
    patterns = as_text(table.sample(max(SIZES), np.random.default_rng(0)))
    rifflelab.fit(patterns[:10])  # imports and compiles
    previous = None
    for size in SIZES:
        start = perf_counter()
        fit = rifflelab.fit(patterns[:size])
        seconds = perf_counter() - start
        ratio = f", {seconds / previous:.1f} times the last" if previous else ""
        print(f"{size:>7,} riffles: {seconds:.1f} s{ratio}", *fit.cautions, flush=True)
        previous = seconds


if __name__ == "__main__":
    main()
