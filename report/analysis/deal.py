"""`deal` as a page of tables and notes, and as JSON."""

from collections.abc import Sequence
from itertools import groupby

from rifflelab.comparison.deals.deal import Deal
from rifflelab.comparison.deals.study import BATCHES
from rifflelab.report.analysis.deal_words import chance_in_a_cell, opening, places_for
from rifflelab.report.analysis.phrases import ALLOWS_FOR_THE_FIT, count_heading, notes
from rifflelab.report.blocks.page import Note, Page, Table, caution_page, counted, side_by_side
from rifflelab.workflows.analysis.deal import DealAnswer


def deal_page(answer: DealAnswer) -> Page:
    by_event = [list(seats) for _, seats in groupby(answer.deals, key=lambda deal: id(deal.event))]
    # More riffles are advised only where the fit shows in an interval: they cannot lessen noise.
    fit_matters = any(tally.fit_floor for tally in answer.tallies)
    ways = {deal.name: way for deal in answer.deals if (way := _how_dealt(deal))}
    dealt = {*ways.values()} if len({*ways.values()}) < 2 else map(": ".join, ways.items())
    first = answer.decklist_cautions  # they may change every figure
    lead, asides = opening(answer, by_event)
    return [
        *caution_page(first),
        *lead,
        *_list_as_read(answer),
        *(part for seats in by_event for part in side_by_side(_table(answer, seats))),
        *caution_page(each for each in answer.cautions if each not in first),
        *(Note(text) for text in (*asides, *dealt, _how_simulated(answer)) if text),
        *(notes(answer) if fit_matters else map(Note, answer.notes)),
    ]


def deal_document(answer: DealAnswer) -> dict[str, object]:
    return {
        "cards": answer.cards,
        "start": answer.deck.cards,
        "wild": sorted(answer.deck.wild_cards),
        "events": [
            {
                **deal.record(),
                "meaning": str(deal),
                "hand": deal.dealing.hand if deal.looks_at_hands else None,
                "players": deal.dealing.players,
                "rounds": deal.rounds,
            }
            for deal in answer.deals
        ],
        "groups": {name: sorted(cards) for name, cards in answer.deck.groups},
        "near_random": [
            {**deal.record(), "model": estimate.name, **found[deal].record()}
            for deal in answer.deals
            for estimate, found in zip(answer.estimates, answer.near_random, strict=True)
        ],
        "precision": answer.precision,
        "batches_agree": answer.batches_agree,
        "results": answer.records(),
        "steps": answer.step_records(),
        "notes": answer.notes,
        "cautions": answer.cautions,
    }


def _list_as_read(answer: DealAnswer) -> list[str]:
    if not (listed := answer.decklist):
        return []
    how = ", going by an empty line" * listed.by_a_blank_line
    aside = f" A sideboard or commander of {listed.left_out} is set aside{how}." * bool(
        listed.left_out
    )
    return [f"The list has {answer.cards} cards to shuffle, {answer.lands} of them lands.{aside}"]


def _table(answer: DealAnswer, seats: Sequence[Deal]) -> Table:
    by_seat = len(seats) > 1
    rows = [
        [
            f"{count}, seat {deal.seat}" if by_seat else str(count),
            *(chance_in_a_cell(found[deal, count]) for found in answer.chances),
        ]
        for count in answer.series.counts
        for deal in seats
    ]
    # Seats differ in a random deck only if the event also looks at a place in the deck.
    uniform = {chance_in_a_cell(answer.uniform[deal]): deal for deal in seats}
    for deal in seats if len(uniform) > 1 else seats[:1]:
        label = f"random, seat {deal.seat}" if len(uniform) > 1 else "random"
        rows.append([label, *[chance_in_a_cell(answer.uniform[deal])] * len(answer.estimates)])
    subject = f"{seats[0].what}, seat by seat" if by_seat else str(seats[0])
    return Table(
        [
            count_heading(answer.series, answer.riffle),
            *(estimate.name for estimate in answer.estimates),
        ],
        rows,
        title=f"The chance of {subject}",
    )


def _how_dealt(deal: Deal) -> str:
    dealing = deal.dealing
    if not deal.looks_at_hands:
        is_cut_short = dealing.depth < dealing.cards
        return f"Anywhere in the deck means the {dealing.depth} cards dealt." * is_cut_short
    steps = [f"{counted(dealing.burn, 'card')} burnt"] * bool(dealing.burn)
    if dealing.players == 1:
        steps.append(f"{counted(dealing.hand, 'card')} to one player")
    else:
        at_a_time = min(dealing.packet, dealing.hand)
        steps.append(
            f"{counted(dealing.hand, 'card')} to each of {dealing.players} players, "
            f"{at_a_time} at a time from seat 1"
        )
    steps += [f"a board of {dealing.board}"] * bool(dealing.board)
    said = f"Dealt from the top: {', then '.join(steps)}."
    if dealing.board:
        said += f" The board counts in every hand; `in {dealing.hand} cards` leaves it out."
    if dealing.penetration is not None:
        said += (
            f" The top {dealing.depth} cards give {counted(dealing.rounds, 'round')}, and the "
            "chance is their average. Nobody draws further cards."
        )
    return said


def _how_simulated(answer: DealAnswer) -> str:
    tallies = answer.tallies
    if not tallies:
        return ""
    fewest, most = min(each.trials for each in tallies), max(each.trials for each in tallies)
    shuffled = f"{fewest:,} to " * (fewest < most) + f"{most:,}"
    said = f"Figures not marked exact are simulated on {shuffled} shuffles, with 95% intervals."
    if any(len(tally.under_draws) for tally in tallies):
        said += f" {ALLOWS_FOR_THE_FIT}"
    if answer.batches_agree:
        gap = max(tally.batch_shares.max() - tally.batch_shares.min() for tally in tallies)
        points = f"{100 * gap:.{places_for(gap or 1, 2)}f} points"
        said += f" The {BATCHES} batches of a run differ by up to {points}, which chance explains."
    return said
