"""`serve` and `report`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from rifflelab.cli.analysis_options import (
    Seed,
    lab_for,
)
from rifflelab.cli.options import AsJson, Who, database
from rifflelab.cli.output import answer, printable
from rifflelab.models.mends import Give
from rifflelab.models.options import (
    FilterOptions,
)
from rifflelab.models.refusal import Refusal
from rifflelab.report.files import checked_target, write

USUAL_PORT = 8052


def serve(
    context: typer.Context,
    port: Annotated[
        int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")
    ] = USUAL_PORT,
    phone: Annotated[
        bool,
        typer.Option("--phone", help="Let in a phone on this network, by a link with a token."),
    ] = False,
    address: Annotated[
        str | None,
        typer.Option(metavar="IP", help="With --phone: which of this computer's addresses to use."),
    ] = None,
    opens: Annotated[
        bool, typer.Option("--open/--no-open", help="From a terminal, open the page in a browser.")
    ] = True,
) -> None:
    """Tap in riffles and see your hands in pictures, in a browser."""
    if address and not phone:
        mend = Give("phone", True, then="too")
        raise Refusal("--address is for a phone, and only this computer is let in.", mend)
    import segno

    from rifflelab.web.server import Server

    server = Server(database(context), port, phone=phone, address=address)
    print(f"rifflelab is at {server.link}")
    if phone:
        segno.make(server.link, micro=False).terminal(compact=_can_print("▀▄█"))
        print(
            "Point the phone's camera at the code. Whoever has the link can read and change your "
            "recordings, and it is not encrypted: use a network that you trust."
        )
    print(printable(f"Recordings are kept in {database(context)}. Ctrl-C stops it."), flush=True)
    server.run(opens_browser=opens and not phone and sys.stdout.isatty())


def _can_print(text: str) -> bool:
    return text.encode(sys.stdout.encoding, "ignore").decode(sys.stdout.encoding) == text


def report(
    context: typer.Context,
    who: Who,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The .html file to write.")
    ],
    filters: FilterOptions,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Write a shuffler's findings as one HTML file, to send or to print."""
    target = checked_target(output, ".html", ".htm")
    with lab_for(context, seed, filters) as lab:
        from rifflelab.report.analysis.portrait import portrait_sheet
        from rifflelab.report.blocks.html import standalone
        from rifflelab.report.blocks.page import caution_page
        from rifflelab.workflows.analysis.portrait import portrait

        sheet = portrait_sheet(portrait(who, lab))
    write(target, standalone(sheet).encode(errors="replace"))
    said = [f"{point.question}: {point.answer} {point.reason}" for point in sheet.verdict]
    answer(
        as_json,
        [*said, *caution_page(sheet.cautions), f"Wrote the report to {output}."],
        {
            "file": str(target),
            "verdict": [asdict(point) for point in sheet.verdict],
            "cautions": sheet.cautions,
        },
    )
