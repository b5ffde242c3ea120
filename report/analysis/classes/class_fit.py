"""`fit-class` in words, a table and JSON."""

from scipy.special import stdtrit

from rifflelab.fitting.results import SIGNIFICANCE
from rifflelab.models.interval import flattened
from rifflelab.models.riffles.catalogue import FULLEST
from rifflelab.report.blocks.numbers import percent, percent_with_range
from rifflelab.report.blocks.page import Note, Page, Table, caution_page
from rifflelab.workflows.analysis.classes.class_fit import CLASS, ClassFit
from rifflelab.workflows.analysis.fit import too_few_among


def class_page(found: ClassFit) -> Page:
    rows = [
        [
            f"{name} (simulated)" if name in found.simulated else name,
            f"{member.riffles:,}",
            percent_with_range(member.singles),
            percent(member.singles_together),
            f"{member.bits_alone:.2f}",
            f"{member.bits_together:.2f}",
        ]
        for name, member in found.members.items()
    ]
    return [
        f"{_how_they_differ(found)} {_what_borrowing_does(found)}",
        Table(
            ["who", "riffles", "singles, counted", "if together", "bits alone", "bits together"],
            rows,
        ),
        *caution_page(found.cautions),
        *map(Note, too_few_among({name: each.riffles for name, each in found.members.items()})),
        Note(
            f"'Together' is estimated by the {FULLEST.name} model, starting from what the others "
            "have in common. Bits are the surprise at a riffle held out of the fit: fewer is "
            "better. Ranges are 95% intervals."
        ),
        Note(f"To ask about one of them, borrowing from everyone else, write NAME:{CLASS}."),
    ]


def class_document(found: ClassFit) -> dict[str, object]:
    return {
        **flattened({"singles_sd": found.singles_sd}),
        "bits_saved": found.bits_saved,
        "bits_saved_error": found.bits_saved_error,
        "shufflers": found.records(),
        "summary": found.class_records(),
        "cautions": found.cautions,
    }


def _how_they_differ(found: ClassFit) -> str:
    people, sd = f"these {len(found.names)} people", found.singles_sd
    if sd is None:
        return f"With one recording each, how much {people} differ cannot be told from luck."
    if not sd.low:
        return (
            f"These riffles cannot tell {people} apart in neatness. Their shares of single cards "
            f"could be alike, or lie {100 * sd.high:.0f} percentage points from the class's "
            "(estimated)."
        )
    return (
        f"In neatness {people} really differ. One person's share of single cards is typically "
        f"{100 * sd.value:.0f} percentage points above or below the class's (estimated; "
        f"{100 * sd.low:.0f} to {100 * sd.high:.0f})."
    )


def _what_borrowing_does(found: ClassFit) -> str:
    by_luck = found.bits_saved_error * stdtrit(len(found.names) - 1, 1 - SIGNIFICANCE)
    if found.bits_saved > by_luck:
        return "Fitted together, they were predicted better than one by one."
    return "Fitted together, they were not clearly predicted better than one by one."
