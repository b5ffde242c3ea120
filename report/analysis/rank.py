"""`rank` in words, a table and JSON."""

from rifflelab.models.interval import flattened
from rifflelab.report.analysis.mixing.leaks import DISTANCE_NOTE, distance, leak_legend, leak_name
from rifflelab.report.blocks.numbers import plus_or_minus
from rifflelab.report.blocks.page import Note, Page, Table, caution_page, listed
from rifflelab.workflows.analysis.rank import Standing, Standings


def standings_page(standings: Standings) -> Page:
    rows, riffles = standings.rows, standings.rows[0].mixing.count
    leaders = [row.fit.name for row in rows if standings.places(row)[0] == 1]
    lead = f"{leaders[0]} is" if len(leaders) == 1 else f"{listed(leaders)} tie as"
    leaks = [*(row.mixing.leak for row in rows), standings.dealer.leak]
    return [
        f"{lead} closest to a dealer's 80% single cards and 18% pairs. Neat is not the same as "
        "well shuffled: the last two columns show what "
        f"is left after {riffles} riffles.",
        Table(
            ["place", "who", "riffles", "singles %", "pairs %", "off 80/18", "distance", "leak"],
            [*(_row(standings, row) for row in rows), _dealer_row(standings)],
            text_columns=2,
        ),
        *caution_page(standings.cautions),
        Note(
            "A range of places is a tie: the recordings cannot order those people. 'Off 80/18' is "
            "the percentage of packets that would have to change size. Shares are counted from "
            f"the recordings, ± a 95% interval; mixing is of {standings.cards} cards, under each "
            "one's best model. Fewer riffles give a weaker bound, so do not rank by it. The "
            "last row is the `dealer` model: its shares are published, and its cut is assumed."
        ),
        Note(f"{DISTANCE_NOTE} {leak_legend(leaks)}"),
    ]


def standings_document(standings: Standings) -> dict[str, object]:
    return {
        "cards": standings.cards,
        "shufflers": [
            {
                "shuffler": row.fit.name,
                "simulated": row.fit.simulated,
                "places": standings.places(row),
                "technique": row.fit.technique,
                "riffles": row.fit.riffles,
                "packet_shares": [share.value for share in row.drops.packet_shares],
                **flattened({"gap_to_dealer": row.gap}),
                "best": row.fit.best,
                "mixing": {"riffles": row.mixing.count, **row.mixing.record()},
            }
            for row in standings.rows
        ],
        "dealer_mixing": {"riffles": standings.dealer.count, **standings.dealer.record()},
        "cautions": standings.cautions,
    }


def _row(standings: Standings, row: Standing) -> list[str]:
    best, worst = standings.places(row)
    return [
        str(best) if best == worst else f"{best}-{worst}",
        row.fit.name,
        f"{row.fit.riffles:,}",
        *map(plus_or_minus, (*row.drops.packet_shares[:2], row.gap)),
        distance(row.mixing),
        leak_name(row.mixing.leak),
    ]


def _dealer_row(standings: Standings) -> list[str]:
    mixing = standings.dealer
    return ["-", "dealer", "-", "80", "18", "0", distance(mixing), leak_name(mixing.leak)]
