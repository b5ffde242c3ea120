"""What is measured of a packet shuffle, alike in recordings, in simulations and exactly."""

from enum import StrEnum

import numpy as np

from rifflelab.models.arrays import Floats, Ints
from rifflelab.models.packets.table import Packets, PacketTable


class PacketFigure(StrEnum):
    """Each is of one shuffle, and is averaged over them. All but the first are in cards."""

    PACKETS = "packets_mean"
    UNEVENNESS = "unevenness"
    """How far a packet is from an equal share of the deck, on average."""
    DRIFT = "drift"
    """How much each packet but the two end ones outgrows the one before, by least squares."""
    FIRST = "first_packet"
    LAST = "last_packet"


PACKETS_SD, FIRST_SD = "packets_sd", "first_packet_sd"
LARGEST, SINGLES = "largest_packet", "singles"


def figures_of(packets: Packets, cards: int) -> Floats:
    """[figure, shuffle]"""
    terms = _terms(packets.numbers, np.repeat(packets.counts, packets.counts), packets.sizes, cards)
    return np.add.reduceat(terms, packets.firsts, axis=1)


def exact_figures(table: PacketTable) -> Floats:
    """The mean of each under a law."""
    sizes = np.arange(table.cards + 1)
    terms = _terms(table.packet[:, None], table.count[:, None], sizes, table.cards)
    return np.asarray(np.tensordot(terms, table.size_chances()))


def checked_figures(packets: Packets, cards: int) -> dict[str, float]:
    """With some that no coefficient is fitted to, which a wrong law would therefore miss."""
    means = figures_of(packets, cards).mean(axis=1).tolist()
    return dict(zip(map(str, PacketFigure), means, strict=True)) | {
        PACKETS_SD: float(packets.counts.std()),
        FIRST_SD: float(packets.sizes[packets.firsts].std()),
        LARGEST: float(np.maximum.reduceat(packets.sizes, packets.firsts).mean()),
        SINGLES: float(np.sum(packets.sizes == 1) / len(packets.counts)),
    }


def _terms(packet: Ints, count: Ints, size: Ints, cards: int) -> Floats:
    """What a packet of that size, number and count adds to each figure."""
    inner, is_first, is_last = count - 2, packet == 0, packet == count - 1
    slope = 12 * (packet - (count - 1) / 2) / np.maximum(inner * (inner**2 - 1), 1)
    terms = np.broadcast_arrays(
        1.0,
        np.abs(size - cards / count) / count,
        size * slope * ~(is_first | is_last),
        size * is_first,
        size * is_last,
    )
    return np.array(terms)
