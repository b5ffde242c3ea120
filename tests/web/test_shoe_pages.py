"""What the forms hand on about a shoe or a decklist. A page reads text, and never a file."""

import pytest
from simulated_hands import patterns_from

import rifflelab
from rifflelab.report.blocks.html import standalone
from rifflelab.web.analyses import ANALYSES
from rifflelab.web.relay import AnalysisRequest
from rifflelab.workflows.context.progress import Progress

pytestmark = pytest.mark.rough


class Quiet(Progress):
    def so_far(self, sheet):
        self.first_answer = sheet


def test_compare_tracks_a_class_through_a_houses_own_procedure(database, no_pictures):
    rifflelab.add("ann", patterns_from("markov:0.4", 20, cards=16), database=database)
    fields = {
        "routine": "quick",
        "routines": 'quick = "zones:6(riffle)"',
        "decks": "2",
        "grab-sd": "0",
        "standard": 'max_follower = "20%"',
    }
    said = standalone(
        ANALYSES["compare"](AnalysisRequest("compare", database, fields, ("ann",)), Quiet())
    )
    assert "House standard: fail for ann" in said
    assert "on 104 cards" in said
    assert "grabs of 6, exactly" in said


def test_only_the_shoe_form_takes_each_line_as_a_routine(database, no_pictures):
    def said(kind, routine):
        fields = {"routine": routine, "cards": "4"}
        return ANALYSES[kind](AnalysisRequest(kind, database, fields, ("gsr",)), Progress())

    assert said("mix", "riffle\ncut") == said("mix", "riffle cut")
    with pytest.raises(rifflelab.Refusal, match="That is 20 routines"):
        said("shoe", "riffle\n" * 20)


@pytest.mark.parametrize(
    ("kind", "name", "text", "others"),
    [
        ("deal", "decklist", "60 Forest", {"event": "a land"}),
        ("shoe", "routines", 'quick = "zones(riffle)"', {"routine": "quick"}),
        ("shoe", "standard", 'max_slug = "60%"', {"routine": "one-pass"}),
    ],
)
def test_a_field_that_names_a_file_is_only_text(database, tmp_path, kind, name, text, others):
    (path := tmp_path / "private.txt").write_text(text)
    with pytest.raises(rifflelab.Refusal, match=f"In `{name}`.*ine 1"):
        ANALYSES[kind](AnalysisRequest(kind, database, others | {name: str(path)}), Progress())
