"""The fit of a packet shuffle in words, tables and JSON."""

from dataclasses import asdict

from rifflelab.fitting.packets.figures import PacketFigure
from rifflelab.fitting.packets.fit import HeldOutBits
from rifflelab.models.interval import flattened
from rifflelab.models.person import does, opening, whose
from rifflelab.models.recording import as_model, shuffler_of
from rifflelab.models.refusal import Message, RunCommand
from rifflelab.models.shuffles import CUT, shuffle_noun, shuffles_counted
from rifflelab.report.analysis.phrases import direction, measured
from rifflelab.report.blocks.numbers import UNKNOWN, cards_with_range, percent_with_range, range_of
from rifflelab.report.blocks.page import Note, Page, Table, caution_page, counted
from rifflelab.workflows.analysis.packets.fit import CHECKED, PacketFit

_FIGURES = {
    PacketFigure.PACKETS: "packets a shuffle",
    PacketFigure.FIRST: "cards in the first packet",
    PacketFigure.LAST: "cards in the last packet",
    PacketFigure.UNEVENNESS: "cards a packet is off the average size",
    PacketFigure.DRIFT: "cards more than the packet before",
}
_OF_A_CUT = {PacketFigure.FIRST: "cards cut off", PacketFigure.UNEVENNESS: "cards off the middle"}


def figure_names(shuffle: str) -> dict[PacketFigure, str]:
    return _OF_A_CUT if shuffle == CUT else _FIGURES


def packet_fit_page(fit: PacketFit, with_checks: bool = False) -> Page:
    who, passes = shuffler_of(fit.name), all(each.passes for each in fit.findings.checks)
    verdict = RunCommand(
        "verdict", (as_model(who),), {"shuffle": fit.shuffle}, then="to see how well they mix"
    )
    return [
        packet_fit_lines(fit),
        *caution_page(fit.cautions),
        _figures_table(fit),
        *([_checks_table(fit)] if with_checks else []),
        _bits_sentence(fit, fit.bits) + " Its check finds nothing amiss." * passes,
        Note(
            "The first packet is the first off the top. " * (fit.shuffle != CUT)
            + f"A routine uses this law for `{fit.shuffle}`, unless the step has a setting."
        ),
        *[Note(Message("", verdict))] * (fit.shuffle != CUT),
    ]


def packet_fit_lines(fit: PacketFit) -> str:
    found, who = fit.findings, shuffler_of(fit.name)
    figures, kind = found.figures, measured(fit.simulated)
    first, last = figures[PacketFigure.FIRST], figures[PacketFigure.LAST]
    basis = f"{kind} in {shuffles_counted(found.shuffles, fit.shuffle)}"
    if fit.shuffle == CUT:
        off = figures[PacketFigure.UNEVENNESS].value
        return (
            f"{opening(does(who, 'cut'))} off {first.value:.1f} of {found.cards} cards on average "
            f"({basis}; {range_of(first, 1, 1)}).\n"
            f"A cut misses the middle by {off:.1f} cards on average ({kind})."
        )
    packets, drift = figures[PacketFigure.PACKETS], figures[PacketFigure.DRIFT]
    between = "show no clear drift in size"
    if 0 not in drift:
        between = "grow" if drift.value > 0 else "shrink"
    strays = f"{counted(found.strays, 'packet')} landed out of turn, which is allowed for."
    return (
        f"{opening(does(who, 'break'))} {found.cards} cards into {packets.value:.1f} packets on "
        f"average ({basis}; {range_of(packets, 1, 1)}). The assumed {shuffle_noun(fit.shuffle)} "
        f"has {fit.assumed[PacketFigure.PACKETS]:.1f}.\n"
        f"The first off the top holds {first.value:.1f} cards, and the last {last.value:.1f} "
        f"({kind}). Those between {between}.\n"
        f"{strays if found.strays else 'Every packet landed in turn.'}"
    )


def packet_fit_document(fit: PacketFit) -> dict[str, object]:
    bits = fit.bits
    laws = [("own", bits and bits.own), ("assumed", bits and bits.assumed)]
    is_behind = bool(bits and bits.lead and bits.lead.value < 0)
    return fit.records()[0] | {
        "assumed": fit.assumed,
        "models": [{"name": name, "bits": each} for name, each in laws[:: -1 if is_behind else 1]],
        **flattened({"bits_saved": bits.lead if bits else None}),
        "impossible_if_assumed": bits and bits.impossible,
        "law": asdict(fit.findings.laws[0]),
        "checks": [
            {"measure": each.measure, "observed": each.observed, "passes": each.passes}
            | flattened({"predicted": each.predicted})
            for each in fit.findings.checks
        ],
        "cautions": fit.cautions,
    }


def _figures_table(fit: PacketFit) -> Table:
    found = fit.findings
    rows = [
        [words, cards_with_range(found.figures[name], 1), f"{round(fit.assumed[name], 1) + 0:.1f}"]
        for name, words in figure_names(fit.shuffle).items()
    ]
    if fit.shuffle != CUT:
        rows.insert(
            1, ["its standard deviation (fitted)", cards_with_range(found.packets_sd, 1), UNKNOWN]
        )
    if found.stray_share:
        rows.append(["packets that land out of turn", percent_with_range(found.stray_share), "0%"])
    title = "Means, with 95% intervals. The assumed law's are simulated"
    return Table(["", shuffler_of(fit.name), "assumed"], rows, title)


def _checks_table(fit: PacketFit) -> Table:
    rows = [
        [
            CHECKED[each.measure],
            f"{each.observed:.1f}",
            range_of(each.predicted, 1, 1),
            "" if each.passes else "missed",
        ]
        for each in fit.findings.checks
    ]
    title = "The check: so many shuffles under the law (simulated)"
    return Table(["", measured(fit.simulated), "the law gives", ""], rows, title)


def _bits_sentence(fit: PacketFit, bits: HeldOutBits | None) -> str:
    own = f"{opening(whose(shuffler_of(fit.name)))} own law"
    if bits is None:
        return f"{own} cannot be ranked against the assumed one on a single shuffle."
    scores = f"{bits.own:.1f} held-out bits a shuffle"
    if bits.lead is None or bits.assumed is None:
        return (
            f"{own} beats the assumed one, which could never have made {bits.impossible:,} of "
            f"these. It scores {scores}."
        )
    rank = direction(bits.lead, "beats", "predicts worse than", "cannot be told from")
    return (
        f"{own} {rank} the assumed one: {scores} against {bits.assumed:.1f}, where fewer is better."
    )
