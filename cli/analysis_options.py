"""What the analysis commands share: single options, the setting that they add up to, `--plot`."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rifflelab.cli.options import Except, database, flag
from rifflelab.cli.output import answer, warn
from rifflelab.models.options import FilterOptions
from rifflelab.models.recording import BUILT_IN_EXAMPLES
from rifflelab.models.refusal import LeaveOut, Refusal
from rifflelab.models.user_files import checked_target, write

if TYPE_CHECKING:
    from rifflelab.report.plots.chart import Chart
    from rifflelab.workflows.analysis.packets.table import PacketFits
    from rifflelab.workflows.context.lab import Lab

MODEL_HELP = f"{BUILT_IN_EXAMPLES}, a shuffler's name, NAME:clump, NAME:class or NAME:replay."
UNDER = flag("MODEL", f"{MODEL_HELP} Repeat to compare. Without it, gsr.")
CARDS = flag("N", "The deck size. Without it, the size recorded, else 52.")
DECKS = flag("N", "A shoe of this many packs, from 1 to 8.")
PLOT = flag("FILE", "Also draw the answer, as .png or .svg.")
SHUFFLE = flag("KIND", "overhand, strip, box or cut, in place of riffles.")
SEED = flag("N", "The same seed gives the same output.", default=0)
CLUSTER = flag("ADDRESS", "Simulate on your Dask cluster, as tcp://HOST:8786.")

FiltersButSize = Annotated[FilterOptions, Except("cards")]
"""For a command whose `--cards` is the size asked about, and no filter on the recordings."""


@contextmanager
def lab_for(
    context: typer.Context,
    seed: int,
    filters: FilterOptions | None = None,
    cards: int | None = None,
    cluster: str | None = None,
) -> Iterator["Lab"]:
    """With a progress bar, which also covers the importing of the numerical work."""
    # Our own threads use the cores; the linear algebra library's would only fight them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from rifflelab.cli.progress import progress_bar

    with progress_bar() as progress:
        from rifflelab.workflows.context.cluster import on_cluster
        from rifflelab.workflows.context.lab import Lab
        from rifflelab.workflows.context.selection import Filters

        chosen = Filters().narrowed(**vars(filters or FilterOptions()))
        with on_cluster(cluster):
            yield Lab(database(context), chosen, cards, seed, progress)


def check_only_for_riffles(**given: object) -> None:
    """Refuse the options that mean nothing beside another shuffle."""
    if unused := [LeaveOut(name) for name, value in given.items() if value]:
        raise Refusal("Other shuffles are set side by side by their packets alone.", *unused)


def answer_side_by_side(as_json: bool, found: "PacketFits") -> None:
    from rifflelab.report.analysis.packets.table import packet_table_document, packet_table_page

    answer(as_json, packet_table_page(found), packet_table_document(found))


def plot_file(typed: Path | None) -> Path | None:
    """Checked before the work, so that a slip in its name wastes none."""
    return checked_target(typed, ".png", ".svg") if typed else None


def draw(charts: Sequence["Chart"], cautions: Sequence[str], target: Path) -> None:
    from rifflelab.report.plots.render import picture

    write(target, picture(charts, cautions, target.suffix.lower().removeprefix(".")))
    warn(f"Drew {target}.")
