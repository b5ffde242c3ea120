"""The measures that `mix --measure` asks for, as tables."""

from collections.abc import Callable, Iterable, Mapping
from math import ceil, floor

from rifflelab.comparison.mixing.measures.catalogue import ONLY_SIMULATED
from rifflelab.comparison.mixing.measures.figure import Figure, Figures
from rifflelab.models.recording import riffle_noun
from rifflelab.report.analysis.phrases import count_heading
from rifflelab.report.blocks.page import Note, Page, Table, listed
from rifflelab.workflows.analysis.mixing.mix import MixAnswer, MixResult
from rifflelab.workflows.analysis.mixing.shoe import ShoeAnswer

Rounding = Callable[[float], float]
Spelling = Callable[[float, Rounding], str]
"""A number as text, rounded the way that keeps a bound true."""


def _decimals(places: int, scale: int = 1, unit: str = "") -> Spelling:
    step = 10**places
    return lambda number, to: f"{to(round(number * scale * step, 6)) / step:.{places}f}{unit}"


def _from_log10(power: float, to: Rounding) -> str:
    exponent = floor(power + 1e-9)
    digits = to(round(10 ** (power - exponent + 2), 6)) / 100
    digits, exponent = (digits / 10, exponent + 1) if digits >= 10 else (digits, exponent)
    if -3 <= exponent < 6:
        return f"{digits * 10**exponent:,.{max(2 - exponent, 0)}f}"
    return f"{digits:.2f}e{exponent}"


_COLUMNS: dict[str, tuple[str, Spelling]] = {
    "top_card_distance": ("top card", _decimals(3)),
    "bottom_card_distance": ("bottom card", _decimals(3)),
    "any_card_distance": ("worst card", _decimals(3)),
    "colours_distance": ("colours only", _decimals(3)),
    "suits_distance": ("suits only", _decimals(3)),
    "neighbours": ("in order", _decimals(2)),
    "neighbours_reversed": ("swapped", _decimals(2)),
    "threads": ("mean threads", _decimals(4)),
    "separation": ("separation", _decimals(3)),
    "information_left": ("information left", _decimals(3, 100, "%")),
    "bits_per_riffle": ("bits a riffle", _decimals(1)),
    "log10_match_chance": ("two decks match", _from_log10),
    "log10_matches_expected": ("pairs expected", _from_log10),
}


def measure_tables(answer: MixAnswer, result: MixResult) -> Page:
    whose = f"{result.estimate.name}: " if answer.hands else ""
    return [
        _table(
            f"{whose}{name}",
            count_heading(answer.series, riffle_noun(result.estimate.technique)),
            {f"{n:,}": each for n, each in by_count.items()},
        )
        for name, by_count in result.figures.items()
    ]


def shoe_measures(answer: MixAnswer, shoe: ShoeAnswer) -> Page:
    """Where only tracking is measured, with whatever else was asked for."""
    by_case = {
        f"{case.estimate.name}: {case.routine}": figures
        for case, figures in zip(shoe.cases, answer.shoe_figures, strict=True)
    }
    names = [name for name in ONLY_SIMULATED if name in answer.shoe_figures[0]]
    return [_table(listed(names), "", by_case), *measure_notes(answer, names)] if names else []


def measure_notes(answer: MixAnswer, names: Iterable[str]) -> Page:
    cards = answer.cards
    meanings = {
        "cards": "the distance for someone who follows one card and ignores the rest",
        "colours": "the distance for someone who sees only colours; the reds began on top",
        "suits": "the distance for someone who sees only suits; they began in four blocks",
        "neighbours": f"how many of the {cards - 1} pairs that began side by side still are; a "
        f"random deck has {1 - 1 / cards:.2f} each way round",
        "threads": f"runs of the old order; a random deck has {(cards + 1) / 2:g}",
        "separation": "how far the least likely order falls short of its fair chance; 1 means "
        "that some order cannot happen",
        "information": "how much of the starting order could still be worked out; a riffle can "
        f"remove {cards} bits at most",
        "matching": "the chance that two decks, shuffled alike from one order, come out the same, "
        f"and the matching pairs expected among {answer.among:,.12g} decks. 2e-7 is 2 over 10 to "
        "the 7th power",
    }
    return [Note(f"{name.title()}: {meanings[name]}.") for name in names]


def _table(title: str, heading: str, by_row: Mapping[str, Figures]) -> Table:
    keys = [key for key in next(iter(by_row.values())) if key in _COLUMNS]
    columns = [[heading, *by_row]]
    for key in keys:
        (name, spelt), figures = _COLUMNS[key], [each[key] for each in by_row.values()]
        kinds = ", ".join(dict.fromkeys(figure.kind for figure in figures))
        columns.append([f"{name} ({kinds})", *(_cell(figure, spelt) for figure in figures)])
    headings, *rows = map(list, zip(*columns, strict=True))
    return Table(headings, rows, title)


def _cell(figure: Figure, spelt: Spelling) -> str:
    low, high = spelt(figure.low, floor), None if figure.high is None else spelt(figure.high, ceil)
    if figure.value is None:
        return f"≥{low}" if high is None else f"≥{low}, ≤{high}"
    value = spelt(figure.value, round)
    return value if figure.kind == "exact" else f"{value} ({low} to {high})"
