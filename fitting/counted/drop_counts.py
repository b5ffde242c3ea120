"""The free choices in recorded riffles, counted by the state that each was made in."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from rifflelab.fitting.evidence import Evidence
from rifflelab.models.arrays import Bools, Floats, Ints
from rifflelab.models.compiled.table_sums import drop_events
from rifflelab.models.riffles.base import Drop, log_ratio
from rifflelab.models.riffles.state import PACKET_SO_FAR, StateMachine


@dataclass(frozen=True, eq=False)
class DropCounts:
    """A choice is which half falls first, or whether to switch halves while both hold cards.

    The states are those of `drops`, then one for each of `cuts`. `counts` has a row for each row
    of the evidence, and two columns a state: no, then yes (a switch, or the bottom half first).
    However many riffles there are, a fit then works on a few thousand states.
    """

    drops: Drop
    cuts: Ints
    counts: csr_array

    @property
    def is_drop(self) -> Bools:
        return np.arange(self.counts.shape[1] // 2) < len(self.drops.packet)

    @property
    def gsr_log_odds(self) -> Floats:
        first = log_ratio(self.drops.cards - self.cuts, self.cuts)
        return np.concatenate([self.drops.gsr_log_odds, first])

    def tally(self, row_weights: Floats) -> tuple[Floats, Floats]:
        """For each state, how often the choice was yes and how often it was made."""
        no, yes = (self.counts.T @ row_weights).reshape(-1, 2).T
        return yes, yes + no


def count_drops(evidence: Evidence, machine: StateMachine = PACKET_SO_FAR) -> DropCounts:
    cards, shape = evidence.cards, machine.shape(evidence.cards)
    drop_states = int(np.prod(shape))
    first = (drop_states + evidence.cuts) * 2 + evidence.patterns[:, -1]
    events = np.column_stack([drop_events(machine, evidence.patterns), first])

    is_free = np.ones(drop_states + cards + 1, dtype=bool)
    by_state = is_free[:drop_states].reshape(shape)
    by_state[:, :, 0, :] = by_state[:, :, :, 0] = is_free[drop_states] = is_free[-1] = False
    counted = is_free[events // 2] & evidence.sees_drops[:, None]
    events = events[counted]

    is_seen = np.bincount(events // 2, minlength=len(is_free)) > 0
    states = np.flatnonzero(is_seen)
    columns = (np.cumsum(is_seen) - 1)[events // 2] * 2 + events % 2
    row_starts = np.concatenate([[0], np.cumsum(counted.sum(axis=1))])
    return DropCounts(
        drops=Drop.at(machine, cards, np.unravel_index(states[states < drop_states], shape)),
        cuts=states[states >= drop_states] - drop_states,
        counts=csr_array(
            (np.ones(len(columns)), columns, row_starts), shape=(len(counted), 2 * len(states))
        ),
    )
