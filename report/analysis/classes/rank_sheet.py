"""The Compare page: the ranking first, in a table narrow enough for a phone."""

from rifflelab.report.analysis.classes import rank
from rifflelab.report.analysis.classes.rank_words import (
    closest_sentence,
    lead_sentences,
    routine_sentences,
)
from rifflelab.report.analysis.classes.weeks import weeks_page, weeks_sentence
from rifflelab.report.analysis.sheets import drawn
from rifflelab.report.analysis.tricks.trick import trick_page
from rifflelab.report.blocks.page import Caution, Note, Page, Section, Sheet, Table, caution_page
from rifflelab.report.plots.habits import packets_chart
from rifflelab.report.plots.tricks import trick_chart
from rifflelab.workflows.analysis.classes.rank import Standings
from rifflelab.workflows.analysis.classes.roll import Roll
from rifflelab.workflows.analysis.tricks.trick import TrickAnswer

WEEKS_ON_A_PHONE = 3
_ON_A_PHONE = ("place", "who", "singles %", "off 80/18", "riffles needed")


def closeness_sheet(roll: Roll) -> Sheet:
    """What is known as soon as everyone is fitted."""
    rows = [
        [
            rank.place_cell(roll.places(each)),
            rank.shown_name(each),
            *rank.packet_cells(each, bare=True),
        ]
        for each in roll.trainees
    ]
    table = Table(["place", "who", "singles %", "pairs %", "off 80/18"], rows, text_columns=2)
    waiting = f"How many riffles each needs for {roll.cards} cards is being worked out."
    words: Page = [closest_sentence(roll), waiting, table, *rank.shift_note(roll)]
    return Sheet("", [Section("", words)])


def ranking_sheet(standings: Standings) -> Sheet:
    """All but the charts."""
    table = rank.ranking_table(standings, bare=True)
    ranking: Page = [
        *lead_sentences(standings),
        table.only([table.headings.index(each) for each in _ON_A_PHONE]),
        *rank.shift_note(standings.roll),
        *rank.standard_page(standings),
        *routine_sentences(standings),
        *rank.routine_page(standings),
        *caution_page(rank.cautions_of(standings)),
    ]
    details = [rank.ranking_table(standings), *rank.ranking_notes(standings)]
    sections = [Section("", ranking, details=details)]
    if weeks := standings.weeks:
        words = [weeks_sentence(weeks), *weeks_page(weeks, WEEKS_ON_A_PHONE)]
        sections.append(Section("Week by week", words))
    return Sheet("", sections)


def compare_sheet(standings: Standings, premo: TrickAnswer | None) -> Sheet:
    """Without `premo` there are no charts: a whole class would not be legible in them."""
    sections = list(ranking_sheet(standings).sections)
    if not premo:
        return Sheet("", [*sections, Section("", [Note("For charts, tick fewer hands.")])])
    packets = packets_chart([row.fit for row in standings.rows])
    # The ranking has given the cautions about these hands.
    said = {each for estimate in premo.estimates for each in estimate.cautions}
    lead, *rest = trick_page(premo)
    details = [each for each in rest if not (isinstance(each, Caution) and each.text in said)]
    sections += [
        Section("Packets", [], drawn(packets)),
        Section("Can a magician find a card?", [lead], drawn(trick_chart(premo)), details),
    ]
    return Sheet("", sections)
