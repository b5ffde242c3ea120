"""Options of the analysis commands, and the setting that they add up to."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from rifflelab.cli.options import database
from rifflelab.models.names import BUILT_IN_EXAMPLES

if TYPE_CHECKING:
    from rifflelab.workflows.context.lab import Lab

MODEL_HELP = f"{BUILT_IN_EXAMPLES}, a shuffler's name, NAME:clump or NAME:replay."
_FILTERS = "Which recordings"

Under = Annotated[
    list[str] | None,
    typer.Option(metavar="MODEL", help=f"{MODEL_HELP} Repeat to compare. Without it, gsr."),
]
Riffles = Annotated[
    str | None, typer.Option(metavar="COUNTS", help="How many riffles: 3, or 3-8, or 3,5,7.")
]
Routine = Annotated[
    str | None,
    typer.Option(
        metavar="STEPS",
        help="Such as 'riffle*2 box riffle cut', or poker-room. Steps: riffle, cut, strip, box, "
        "overhand, in-faro, out-faro, pile:6, shelf:10, uniform.",
    ),
]
Repeats = Annotated[
    str | None,
    typer.Option(metavar="COUNTS", help="How many rounds of the routine: 1-3, or 10,100,1000."),
]
Cards = Annotated[
    int | None,
    typer.Option(metavar="N", help="The deck size. Without it, the size recorded, else 52."),
]
RecordedCards = Annotated[
    str | None, typer.Option(metavar="N", help="Only this deck size.", rich_help_panel=_FILTERS)
]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also draw the answer, as .png or .svg.")
]
Seed = Annotated[int, typer.Option(metavar="N", help="The same seed gives the same output.")]
Cluster = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Simulate on your Dask cluster, as tcp://HOST:8786."),
]
Since = Annotated[
    str | None,
    typer.Option(metavar="DATE", help="From this day, as 2026-01-31.", rich_help_panel=_FILTERS),
]
Until = Annotated[
    str | None,
    typer.Option(metavar="DATE", help="Up to and including this day.", rich_help_panel=_FILTERS),
]
Sitting = Annotated[
    str | None,
    typer.Option(metavar="IDS", help="Only these sittings: 3, or 3,4.", rich_help_panel=_FILTERS),
]
Deck = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only this deck.", rich_help_panel=_FILTERS)
]
Technique = Annotated[
    str | None,
    typer.Option(
        metavar="KIND",
        help="table, in-hands, mash or unstated; any pools them.",
        rich_help_panel=_FILTERS,
    ),
]


@contextmanager
def lab_for(context: typer.Context) -> Iterator["Lab"]:
    """The seed, deck size, filters and cluster in the command's options, with a progress bar.

    `--cards` as text is a filter on recordings, and as a number the deck size asked about.
    """
    # Our own threads use the cores; the linear algebra library's would only fight them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from rifflelab.cli.progress import progress_bar

    with progress_bar() as progress:
        from rifflelab.workflows.context.cluster import on_cluster
        from rifflelab.workflows.context.lab import Lab
        from rifflelab.workflows.context.selection import FILTER_NAMES, Filters

        typed = {name: context.params.get(name) for name in FILTER_NAMES}
        cards = typed.pop("cards") if isinstance(typed["cards"], int) else None
        filters = Filters().narrowed(**typed)
        with on_cluster(context.params.get("cluster")):
            yield Lab(database(context), filters, cards, context.params["seed"], progress)
