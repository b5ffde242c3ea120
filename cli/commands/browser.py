"""`serve` and `report`."""

import sys
from dataclasses import asdict
from pathlib import Path

import typer

from rifflelab.cli import analysis_options as shared
from rifflelab.cli.analysis_options import lab_for
from rifflelab.cli.options import AsJson, Who, database, flag, switch
from rifflelab.cli.output import answer, printable
from rifflelab.models.options import FilterOptions
from rifflelab.models.refusal import Give, Refusal
from rifflelab.models.user_files import checked_target, write
from rifflelab.report.blocks.page import Page, caution_page

USUAL_PORT = 8052


def serve(
    context: typer.Context,
    port: int = flag("N", "0 takes any free port.", default=USUAL_PORT, min=0, max=65535),
    phone: bool = switch("--phone", "Let in a phone on this network, by a link with a token."),
    address: str | None = flag("IP", "With --phone: which of this computer's addresses to use."),
    opens: bool = flag(
        None, "From a terminal, open the page in a browser.", "--open/--no-open", default=True
    ),
    warms_up: bool = flag(
        None,
        "Compile in the background, so that the first answer comes sooner.",
        "--warm-up/--no-warm-up",
        default=True,
    ),
) -> None:
    """Tap in riffles and see your hands in pictures, in a browser."""
    if address and not phone:
        mend = Give("phone", True, then="too")
        raise Refusal("--address is for a phone, and only this computer is let in.", mend)
    import segno

    from rifflelab.web.server import Server

    server = Server(database(context), port, phone=phone, address=address, warms_up=warms_up)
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
    output: Path = flag("FILE", "The .html file to write.", "--output", "-o", default=...),
    *,
    shuffle: str | None = flag("KIND", "Which shuffle. One that has no model is audited."),
    filters: FilterOptions,
    seed: int = shared.SEED,
    as_json: AsJson = False,
) -> None:
    """Write a shuffler's findings as one HTML file, to send or to print."""
    target = checked_target(output, ".html", ".htm")
    with lab_for(context, seed, filters) as lab:
        from rifflelab.report.analysis.scope import with_filters
        from rifflelab.report.analysis.sheets import portrait_sheet
        from rifflelab.report.blocks.html import standalone
        from rifflelab.workflows.analysis.portrait import portrait_of

        sheet = with_filters(portrait_sheet(portrait_of(who, shuffle, lab)), filters)
    write(target, standalone(sheet).encode(errors="replace"))
    said = [f"{point.question}: {point.answer} {point.reason}" for point in sheet.verdict]
    page: Page = [*said, *caution_page(sheet.cautions), f"Wrote the report to {output}."]
    verdict = [asdict(point) for point in sheet.verdict]
    answer(as_json, page, {"file": str(target), "verdict": verdict, "cautions": sheet.cautions})
