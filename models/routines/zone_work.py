"""One routine done to every zone of many shoes, though the zones differ in size."""

from itertools import takewhile
from math import ceil

import numpy as np

from rifflelab.models.arrays import Decks, Ints, new_decks
from rifflelab.models.compiled.lanes import WORD_BITS, Shorts
from rifflelab.models.compiled.weaving import Packed
from rifflelab.models.compiled.zones import sorted_by_size, work_through
from rifflelab.models.riffles.table import RiffleTable
from rifflelab.models.routines.routine import Routine, RoutineShuffle
from rifflelab.models.routines.sized_riffles import SizedRiffles
from rifflelab.models.routines.steps.packets import Strip
from rifflelab.models.routines.steps.step import Riffle

MOST_QUICK_STEPS = 8
"""What is drawn for each is held until the end, so the number must be bounded."""

_Batches = dict[int, slice]
"""The rows of each size. A zone of one card is in none, since nothing can be done to it."""


class ZoneWork:
    """The riffles and strips that it starts with are done to the cards themselves, which is quick.

    Any later steps are done to new decks, and the order that they make is copied.
    """

    def __init__(self, routine: Routine, riffles: SizedRiffles, draw: int | None) -> None:
        first = routine.steps[:MOST_QUICK_STEPS]
        quick = list(takewhile(lambda step: isinstance(step, Riffle | Strip), first))
        self._riffles = [step for step in quick if isinstance(step, Riffle)]
        self._strips = [step for step in quick if isinstance(step, Strip)]
        self._is_riffle = np.array([isinstance(step, Riffle) for step in quick], dtype=bool)
        self._hands, self._rest = riffles, Routine(routine.steps[len(quick) :])
        self._draw, self._rest_by_size = draw, dict[int, RoutineShuffle]()

    def apply(self, decks: Decks, grabs: Ints, rng: np.random.Generator) -> Decks:
        """`grabs` is [shoe, zone, source]."""
        rows, firsts, cuts = sorted_by_size(grabs, decks.shape[1])
        counts = np.diff(firsts)
        sizes = np.flatnonzero(counts).tolist()
        batches = {size: slice(firsts[size], firsts[size + 1]) for size in sizes if size > 1}
        return work_through(
            np.ascontiguousarray(decks, dtype=np.int16),
            grabs,
            rows,
            self._is_riffle,
            self._patterns(batches, cuts, rng),
            self._gaps(counts, rng),
            self._orders(batches, cuts, rng),
        )

    def _patterns(self, batches: _Batches, cuts: Ints, rng: np.random.Generator) -> Packed:
        words = ceil(max(batches, default=1) / WORD_BITS)
        patterns = np.zeros((len(self._riffles), words, len(cuts)), dtype=np.uint64)
        for size, rows in batches.items():
            for done, riffle in enumerate(self._riffles):
                table = self._hands.of(riffle, size)
                assert isinstance(table, RiffleTable)
                if done:
                    drawn = table.sample_packed(rows.stop - rows.start, rng)
                else:
                    drawn = table.sample_after(cuts[rows], rng)
                patterns[done, : len(drawn), rows] = drawn
        return patterns

    def _gaps(self, counts: Ints, rng: np.random.Generator) -> Shorts:
        """A strip of fewer packets than another begins with empty ones."""
        packets = max((strip.packets for strip in self._strips), default=0)
        gaps = np.zeros((len(self._strips), packets, counts.sum()), dtype=np.uint32)
        for own, strip in zip(gaps, self._strips, strict=True):
            own[-strip.packets :] = strip.draw_gaps(np.arange(len(counts)).repeat(counts), rng)
        return gaps

    def _orders(self, batches: _Batches, cuts: Ints, rng: np.random.Generator) -> Decks:
        if not (self._rest.steps and batches):
            return np.zeros((0, 0), dtype=np.int16)
        orders = np.zeros((len(cuts), max(batches)), dtype=np.int16)
        for size, rows in batches.items():
            if size not in self._rest_by_size:
                self._rest_by_size[size] = RoutineShuffle(self._rest, self._hands, size, self._draw)
            zones, halves = new_decks(len(cuts[rows]), size), None if self._riffles else cuts[rows]
            orders[rows, :size] = self._rest_by_size[size].apply(zones, rng, halves)
        return orders
