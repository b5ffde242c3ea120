"""Several fits of one packet shuffle side by side: of people, or of one person's sittings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rifflelab.fitting.packets.figures import PacketFigure
from rifflelab.models.recording import Sitting
from rifflelab.models.refusal import Refusal, RunCommand
from rifflelab.models.shuffles import shuffle_noun
from rifflelab.workflows.analysis.packets.fit import PacketFit
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.selection import NoneOfThatKind


@dataclass(frozen=True)
class PacketFits:
    fits: Sequence[PacketFit]
    cautions: Sequence[str]
    sittings: Sequence[Sitting] = ()
    """One for each fit, if they are one person's."""


def by_person(names: Sequence[str], shuffle: str, lab: Lab) -> PacketFits:
    """Most packets first. Without names, everyone who has recorded that shuffle."""
    fits = []
    for name in dict.fromkeys(names) or lab.shufflers():
        try:
            fits.append(lab.fit_packets(name, shuffle))
        except NoneOfThatKind:
            if names:
                raise
    if not fits:
        record = RunCommand("record", ("WHO",), {"shuffle": shuffle}, then="to add some")
        raise Refusal(f"Nobody has recorded {shuffle_noun(shuffle, 2)}.", record)
    fits.sort(key=lambda fit: -fit.findings.figures[PacketFigure.PACKETS].value)
    return PacketFits(fits, [each for fit in fits for each in fit.selection_cautions])


def by_sitting(who: str, shuffle: str, lab: Lab) -> PacketFits:
    selection = lab.select_packet_shuffles(who, shuffle)
    parts = (replace(selection.of([one]), cautions=()) for one in selection.sittings)
    return PacketFits(list(map(lab.fit_packets_to, parts)), selection.cautions, selection.sittings)
