"""Tables of no model's making, for the kernels to be held to."""

import numpy as np

from rifflelab.models.riffles.state import remembering
from rifflelab.models.riffles.table import RiffleTable


def any_table(cards, memories, certain=0.0, parts=2):
    """Every entry differs, so no wrong index goes unseen. Some share of them is 0 or 1."""
    rng = np.random.default_rng(0)
    machine = remembering((0,), lambda was, switched: ((2 * was[0] + switched) % memories,))
    start, switch = rng.random((parts, cards + 1, 2)), rng.random((parts, *machine.shape(cards)))
    switch = np.where(rng.random(switch.shape) < certain, switch.round(), switch)
    start[rng.random(start.shape) < certain] = start[:, 0, 0] = start[:, cards, 1] = 0
    switch[:, 0, :, :, 0] = switch[:, 1, :, 0, :] = 0.0
    switch[:, 0, :, 0, :] = switch[:, 1, :, :, 0] = 1.0
    return RiffleTable(start / start.sum(), switch, machine)
