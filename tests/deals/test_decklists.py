"""Decklists as people save them, their groups, and how many shuffles unclump one."""

from math import comb

import pytest

import rifflelab
from rifflelab.collect.questions.decklist import load_decklist, read_decklist
from rifflelab.comparison.deals.deal import deals_of
from rifflelab.comparison.deals.deck_building import build_deck
from rifflelab.comparison.deals.near_random import NearRandomSearch
from rifflelab.comparison.deals.study import Chance, Sampler
from rifflelab.models.interval import Interval
from rifflelab.models.options import DeckOptions, TableOptions
from rifflelab.report.analysis.deal import deal_page

CARDS = {"oren, ash warden": 4, "salt // smoke": 3, "lûm's gate": 33, "forest": 20}
PLAIN = "4 Oren, Ash Warden\n3 Salt // Smoke\n33 Lûm's Gate\n20 Forest\n"
ARENA = (
    "About\nName Ashes\n\nCompanion\n1 Old Owl (XY1) 9\n\nDeck\n4 Oren, Ash Warden (XY1) 12\n"
    "3 Salt // Smoke (PLST) XY-7a *F*\n33 Lûm\u2019s Gate (XY1) 40\n12 Forest (XY1) 250\n"
    "8 Forest (Z2) 251\n\nSideboard\n1 Forest (XY1) 250\n"
)
DEK = (
    '<?xml version="1.0" encoding="utf-8"?>\n<Deck xmlns:xsd="http://www.w3.org/2001/XMLSchema">\n'
    "<NetDeckID>0</NetDeckID>\n"
    + "".join(
        f'<Cards Quantity="{n}" Sideboard="false" Name="{name}"/>\n' for name, n in CARDS.items()
    )
    + '<Cards Quantity="2" Sideboard="true" Name="Forest"/>\n</Deck>'
)
LISTS = {
    "arena": ARENA,
    "dek": DEK,
    "mtgo": PLAIN + "\n2 Forest\n",
    "mtgo, with a heading": PLAIN + "\n\nSIDEBOARD:\n1 Forest\n\n1 Old Owl\n",
    "marked lines": "// Ashes\n" + PLAIN + "SB: 2 Forest\n",
    "counts with x": "4x Oren, Ash Warden [Creature]\n3 x Salt // Smoke #fun\n33X\tLûm's Gate\n"
    "20 [XY1] Forest\n//Sideboard\n2x Forest",
    "grouped": "Creatures (4)\n4 Oren, Ash Warden\n\nSpells:\n3 Salt // Smoke\n33 Lûm's Gate\n\n"
    "20 Forest\n\nSideboard (2)\nLands\n2 Forest",
    "counted headings": "40 SPELLS\n"
    + PLAIN.replace("20 F", "20 LANDS\n20 F")
    + "2 Sideboard\n2 Elf",
    "counted remarks": "// 60 Maindeck\n" + PLAIN + "// Sideboard (2 cards)\n2 Elf",
    "a total, and counts last": PLAIN.replace("20 Forest", "Forest x20") + "60 Cards\n\n2 Elf",
    "parts in any order": "// Commander\n1 Owl\n// Rest\n"
    + PLAIN.replace("20 Forest", "\nMaybeboard\n1 Elf\n\nLand\n20 Forest"),
    "commanders first": "Commander\n1 Old Owl\n1 Young Owl\n\n" + PLAIN,
}


def held(decklist):
    names = [card.name for card in decklist.cards for _ in range(card.count)]
    return {name: names.count(name) for name in names}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", LISTS)
def test_every_form_of_one_list_reads_alike(tmp_path, name, encoding):
    (path := tmp_path / "deck").write_text(LISTS[name], encoding=encoding, newline="\r\n")
    found = load_decklist(path)
    assert (held(found), found.left_out) == (CARDS, 2)


@pytest.mark.parametrize(
    ("blocks", "shuffled"),
    [
        ((36, 24), 60),
        ((45, 15), 60),
        ((60, 15), 60),
        ((99, 1), 99),
        ((1, 99), 99),
        ((61, 15), 61),
        ((40, 7), 40),
        ((20, 25, 15), 60),
        ((20, 16, 24, 15), 60),
    ],
)
def test_an_empty_line_starts_a_sideboard_only_after_a_whole_deck(blocks, shuffled):
    text = "\n\n".join(f"{count} Forest" for count in blocks)
    assert held(read_decklist(text)) == {"forest": shuffled}


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("40 Elf\n\n20 Forest", "from line 3 may be a sideboard"),
        ("40 Elf\n\n21 Forest", "may be a sideboard"),
        ("30 Elf\n\n14 Forest", "may be a sideboard"),
        (PLAIN + "Sideboard for round 2:\n2 Elf", "line 5"),
        (PLAIN + "Sol Ring\n", "line 5, 'Sol Ring': it has no count"),
        ("4 Elf, 56 Forest\n", "not one card"),
        ("Sideboard\n15 Elf", "lists 0 cards"),
        ("600 Elf\n", "lists 600 cards"),
        (DEK[:-3], "damaged .dek"),
        (DEK.replace('"33"', '"many"'), "card 3"),
        ("<html>\n</html>", "no cards"),
    ],
)
def test_a_list_that_cannot_be_read_is_refused(text, said):
    with pytest.raises(rifflelab.Refusal, match=said):
        rifflelab.deal("a land", decklist=text)


def in_seven(copies):
    return pytest.approx(1 - comb(60 - copies, 7) / comb(60, 7))


@pytest.mark.parametrize(
    ("event", "group", "copies"),
    [
        ("a land", None, 20),
        ("a forest", None, 20),
        ("an Oren, Ash Warden", None, 4),
        ("an oren ash warden", None, 4),
        ("an oren or salt", None, 7),
        ("a lum\u2019s gate", None, 33),
        ("a non-land", None, 40),
        ("a land", "land: Oren, Ash Warden, Salt // Smoke", 27),
        ("a threat", {"threats": ["Oren, Ash Warden", "smoke"]}, 7),
        ("a land or ramp", ["lands=oren", "ramp: salt; forests"], 27),
    ],
)
def test_cards_and_groups_are_named_in_events(event, group, copies):
    (row,) = rifflelab.deal(event, decklist=ARENA, group=group, riffles=1, trials=100).records()
    assert row["uniform"] == in_seven(copies)


@pytest.mark.parametrize(
    ("name", "event", "percent"),
    [("arena-decklist.txt", "an island", 97.839), ("mtgo-decklist.dek", "a tin ward", 39.950)],
)
def test_two_lists_from_elsewhere_give_their_values(run, real_recording, name, event, percent):
    asked = f"{event} in my opening 7", "--decklist", real_recording(f"../faults/{name}")
    found = run("deal", *asked, "--trials", 100, "--json").json
    assert found["cards"] == 60
    assert 100 * found["results"][0]["uniform"] == pytest.approx(percent, abs=5e-4)


def test_lands_start_in_one_clump_or_evenly_spaced_and_few_get_a_caution():
    def asked(**options):
        return rifflelab.deal("clumped lands", decklist=PLAIN, riffles=1, trials=100, **options)

    marked = asked(group="lands: oren")
    assert marked.deck.cards[:24] == ("oren, ash warden",) * 4 + ("forest",) * 20
    (only,) = marked.cautions
    assert only.startswith("No recorded mashes are used")
    woven = asked(start="woven")
    assert woven.deck.cards[1::3] == ("forest",) * 20
    assert woven.cautions[0].startswith("Only the 20 basic lands")
    assert asked(start="listed").deck.cards[-20:] == ("forest",) * 20


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ({"group": "lands: Orn, Ash Warden"}, "holds no 'Orn'"),
        ({"group": "lands: Gate"}, "Did you mean lûm's gate[?]"),
        ({"group": "Oren"}, "a name, a colon and the cards"),
        ({"lands": 24}, "To mark more lands"),
        ({"cards": 99}, "60 cards to shuffle, not 99"),
        ({"tolerance": 1}, "such as 0.01 or 1%"),
    ],
)
def test_options_that_clash_with_a_list_are_refused(options, said):
    with pytest.raises(rifflelab.Refusal, match=said):
        rifflelab.deal("a land", decklist=PLAIN, **options)


@pytest.mark.parametrize(("tolerance", "riffles"), [("0.012", 6), ("5%", 4)])
def test_near_random_is_where_the_exact_chance_comes_within_the_tolerance(run, tolerance, riffles):
    """The top one of 8 cards is on top after m GSR riffles with chance mean((k / 2^m)^7)."""
    gaps = {m: sum((k / 2**m) ** 7 for k in range(1, 2**m + 1)) / 2**m - 1 / 8 for m in range(1, 9)}
    asked = "deal", "the 1 on top", "--cards", 8, "--tolerance", tolerance
    (found,) = run(*asked, "--json").json["near_random"]
    assert gaps[riffles] < found["tolerance"] < gaps[riffles - 1]
    assert found["low"] <= found["from"] == riffles <= found["high"]
    first = run(*asked).out.splitlines()[0]
    assert f"{riffles} riffles will do for this deal" in first.split(". ")[0]
    assert f"within {100 * found['tolerance']:g} points" in first
    assert first.endswith("Mixing the whole deck may take more.")


def test_the_search_takes_what_the_table_has_and_finds_what_it_would_alone(monkeypatch):
    asked = {"cards": 8, "trials": 2000, "tolerance": 0.05}
    wide, narrow = (rifflelab.deal("the 1 on top", riffles=n, **asked) for n in ("2-4", 20))
    judged, tallies = [], Sampler.tallies

    def noted(sampler, *arguments):
        judged.append({count for _, count in sampler.cases})
        return tallies(sampler, *arguments)

    monkeypatch.setattr(Sampler, "tallies", noted)
    assert [*wide.near_random[0].values()] == [*narrow.near_random[0].values()]
    assert judged[0] == judged[1] - {2, 3, 4} != judged[1]


def test_a_search_that_would_take_too_long_is_left_out_and_the_table_stands():
    answer = rifflelab.deal("a red card on top", riffles=1, trials=2000, tolerance=0.05)
    answer.lab.progress.most_minutes = 1e-9
    (found,) = answer.near_random[0].values()
    assert (found.searched, found.count, found.trials_needed) == (0, None, None)
    assert "It would take too long to say how many shuffles" in str(deal_page(answer))


def test_a_chance_that_only_passes_through_the_random_one_is_not_yet_near():
    shares = dict(enumerate([0.9, 0.5, 0.3, 0.45, 0.495, 0.5, 0.5], 1))
    (deal,) = deals_of("a red card on top", build_deck(DeckOptions()), TableOptions())
    chances = {(deal, count): Chance(Interval.exact(share)) for count, share in shares.items()}
    random = {deal: Chance(Interval.exact(0.5))}
    for counts, expected in ((list(shares), 5), ([1, 2], None)):
        found = NearRandomSearch([counts], random, None, None).run(lambda _: chances)
        assert found[deal].count == expected


def test_no_count_is_given_for_a_rare_event_or_for_overhands(run):
    rare = run("deal", "flush", "--trials", 2000, "--json").json["near_random"][0]
    assert (rare["from"], rare["trials_needed"], rare["tolerance"]) == (None, 420_000, 0.0002)
    usual = run("deal", "not flush", "--trials", 2000, "--json").json["near_random"][0]
    assert usual == rare | {"event": "not flush"}
    deck = "--cards", 40, "--lands", 17, "--trials", 2000, "--tolerance", 0.04
    assert (
        "Even by 64 overhand shuffles"
        in run("deal", "land-run", *deck, "--shuffle", "overhand").out
    )


def test_a_remark_ends_a_group_and_an_odd_size_gets_a_caution():
    text = "// Lands\n20 Forest\n4 Cove\n// Removal\n50 Bolt\n1 Lending 100,000 Darts\n"
    answer = rifflelab.deal(
        "a land", decklist=text, group="draw: Lending 100,000 Darts, Bolt", trials=100
    )
    assert dict(answer.deck.groups) == {
        "lands": {"forest", "cove"},
        "draw": {"bolt", "lending 100,000 darts"},
    }
    assert "75 cards to shuffle, which is no usual size" in answer.cautions[0]


def test_the_deck_as_read_and_any_doubt_about_it_come_before_the_table(run, tmp_path):
    (path := tmp_path / "deck.txt").write_text("12 Islands\n4 Cove (XY1) 2 [Land]\n44 Elf\n\n3 Owl")
    asked = "deal", "keepable", "--decklist", path, "--trials", 100
    said = run(*asked).out
    assert said.index("60 cards to shuffle, 16 of them lands. A sideboard") < said.index("─")
    assert "a mash is taken for a riffle" in said
    path.write_text("12 Islands\n48 Elf")
    assert run(*asked).out.startswith("Caution: Only the 12 basic lands")
    path.write_text("12 Insel\n48 Elf")
    assert "To mark more lands, give --group 'lands: CARD, CARD'" in run(*asked).err
