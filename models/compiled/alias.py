"""Walker's alias method: one look-up draws from a law, however many outcomes it has.

The law is shared among columns of equal chance, each of which holds at most two outcomes: its own,
and an alias. To draw, choose a column, and take its own outcome if 32 random bits are below its
share.
"""

import numpy as np

from rifflelab.models.arrays import Floats, Ints
from rifflelab.models.compiled.kernels import inlined
from rifflelab.models.compiled.lanes import at

SHARE_BITS = 32
_FULL = 2**SHARE_BITS


@inlined
def alias_table(chances: Floats) -> tuple[Ints, Ints]:
    """Each column's share and its alias, by Vose (1991). A full column is its own alias.

    Chances are rounded to 2^-32 of a column, and then all is in whole numbers, so 0 and 1 stay so.
    """
    rows = np.empty((4, len(chances)), dtype=np.int64)
    shares, aliases, short, tall = rows[0], rows[1], rows[2], rows[3]
    scale, running = len(chances) * _FULL / chances.sum(), 0.0
    given = shorts = talls = 0
    for own in range(len(chances)):
        running += chances[own]
        shares[own] = int(running * scale + 0.5) - given
        given += shares[own]
        # Put it on both stacks and keep one, since a branch here would often be guessed wrong.
        aliases[own] = short[at(shorts)] = tall[at(talls)] = own
        is_short = shares[own] < _FULL
        shorts, talls = shorts + is_short, talls + 1 - is_short
    while shorts:
        own, alias = short[at(shorts - 1)], tall[at(talls - 1)]
        aliases[at(own)] = short[at(shorts - 1)] = alias
        shares[at(alias)] -= _FULL - shares[at(own)]
        is_short = shares[at(alias)] < _FULL
        shorts, talls = shorts - 1 + is_short, talls - is_short
    for own in range(len(chances)):
        shares[own] %= _FULL
    return shares, aliases
