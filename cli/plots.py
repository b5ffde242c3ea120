"""`--plot`. The file is checked before the work, and matplotlib is imported only to draw."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rifflelab.cli.output import warn
from rifflelab.report.files import checked_target, write

if TYPE_CHECKING:
    from rifflelab.fitting.results import Fit
    from rifflelab.report.plots.chart import Chart
    from rifflelab.workflows.analysis.mix import MixAnswer
    from rifflelab.workflows.analysis.trick import TrickAnswer
    from rifflelab.workflows.context.lab import Lab


def plot_file(typed: Path | None) -> Path | None:
    return checked_target(typed, ".png", ".svg") if typed else None


def plot_fit(fit: "Fit", lab: "Lab", target: Path) -> None:
    from rifflelab.report.plots.habits import fit_charts
    from rifflelab.workflows.analysis.portrait import recorded_sample

    _save(fit_charts(fit, recorded_sample(fit.name, lab)), fit.cautions, target)


def plot_trick(answer: "TrickAnswer", target: Path) -> None:
    from rifflelab.report.plots.tricks import trick_chart

    _save([trick_chart(answer)], answer.cautions, target)


def plot_mix(answer: "MixAnswer", target: Path) -> None:
    from rifflelab.report.plots.mixing import mix_charts

    _save(mix_charts(answer), answer.cautions, target)


def _save(charts: Sequence["Chart"], cautions: Sequence[str], target: Path) -> None:
    from rifflelab.report.plots.render import picture

    write(target, picture(charts, cautions, target.suffix.lower().removeprefix(".")))
    warn(f"Drew {target}.")
