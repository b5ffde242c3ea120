"""`history` in words, a table and JSON."""

from dataclasses import asdict

from rifflelab.models.interval import Interval, flattened
from rifflelab.report.analysis.phrases import direction, neater_or_clumpier
from rifflelab.report.blocks.numbers import UNKNOWN, plus_or_minus, points_with_range
from rifflelab.report.blocks.page import Note, Page, Table, caution_page
from rifflelab.workflows.analysis.history import History, SittingSummary


def history_page(history: History) -> Page:
    sentences = [_progress_sentence(history), _tiring_sentence(history.per_ten_riffles)]
    return [
        "\n".join(sentences),
        Table(
            ["sitting", "date", "riffles", "singles %", "pairs %", "bottom stays %", "cut", "sd"],
            [_row(summary) for summary in history.sittings],
            text_columns=2,
        ),
        *caution_page(history.cautions),
        Note(
            "Counted from the recordings; only an ambiguous order needs a model, to weigh the ways "
            "to it. Ranges and ± are 95% intervals."
        ),
    ]


def history_document(history: History) -> dict[str, object]:
    changes = {
        "first_to_last": history.first_to_last,
        "per_sitting": history.per_sitting,
        "per_ten_riffles": history.per_ten_riffles,
    }
    return {
        "shuffler": history.who,
        "sittings": [
            {
                "sitting": summary.sitting.id,
                "date": summary.sitting.date and summary.sitting.date.isoformat(),
                "simulated": summary.sitting.simulated,
                "riffles": summary.riffles,
            }
            | flattened(_measures(summary))
            for summary in history.sittings
        ],
        "change_in_singles": {name: change and asdict(change) for name, change in changes.items()},
        "cautions": history.cautions,
    }


def _progress_sentence(history: History) -> str:
    if history.first_to_last is None:
        return f"{history.who} needs a second sitting of riffles before progress can show."
    change = history.first_to_last
    sentence = (
        f"{history.who}'s last sitting was {neater_or_clumpier(change)} the first: single cards "
        f"{points_with_range(change)}."
    )
    if trend := history.per_sitting:
        way = direction(trend, "a trend to neater", "a trend to clumpier", "no clear trend")
        sentence += f" Over all sittings there is {way}: {points_with_range(trend)} each."
    return sentence


def _tiring_sentence(change: Interval | None) -> str:
    if change is None:
        return "Tiring takes a longer sitting to show: record about ten riffles in one."
    way = direction(
        change, "warm up and grow neater", "tire and grow clumpier", "show no clear tiring"
    )
    return (
        f"Within a sitting these hands {way}: single cards {points_with_range(change)} "
        "every ten riffles."
    )


def _measures(summary: SittingSummary) -> dict[str, Interval | None]:
    drops, cuts = summary.drops, summary.cuts
    return {
        "singles": drops.packet_shares[0] if drops else None,
        "pairs": drops.packet_shares[1] if drops else None,
        "bottom_stays": drops.bottom_stays if drops else None,
        "cut_mean": cuts.mean if cuts else None,
        "cut_sd": cuts.sd if cuts else None,
    }


def _row(summary: SittingSummary) -> list[str]:
    *shares, cut_mean, cut_sd = _measures(summary).values()
    return [
        str(summary.sitting.id),
        str(summary.sitting.date or UNKNOWN),
        f"{summary.riffles:,}",
        *map(plus_or_minus, shares),
        *(plus_or_minus(cut, 1, 1) for cut in (cut_mean, cut_sd)),
    ]
