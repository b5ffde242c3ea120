"""The photo reader, held to the labels of other people's photographs where they are at hand."""

from pathlib import Path

import pytest
from photos import marked, variants_of

from rifflelab.collect.photo.scan import rows_in
from rifflelab.models.card import PACK

REAL = Path(__file__).resolve().parents[3] / "shared" / "photos"


FANS_OF_DEAL_5 = """3C 2D 7C 2H 9C 3D JD KH 4D 5H 7D 9D KD
4C 5S AC AH 2C 3H 10D 8S AD 9S JS QD 6D
10C 8D 6H 7H 10H 3S KS 6S AS 6C 4H QC KC
4S 7S QS 10S 5C 2S 8C 8H JC 9H QH JH 5D"""


@pytest.mark.skipif(not REAL.is_dir(), reason="other people's photographs are not in the project")
def test_real_photographs_are_read_at_each_size_and_turn():
    placed, labelled = {}, {}
    for photo in sorted(REAL.glob("*.jpg")):
        for variant, picture, labels in variants_of(photo):
            rows = rows_in(picture, PACK)
            right, wrong = marked(rows, labels)
            assert not wrong, (photo.name, variant)
            placed[variant] = placed.get(variant, 0) + len(right)
            labelled[variant] = labelled.get(variant, 0) + len(dict(labels))
            if photo.name == "deal5.jpg":
                assert (
                    "\n".join(map(" ".join, ([seen.card for seen in row] for row in rows)))
                    == FANS_OF_DEAL_5
                ), variant
    assert min(placed[variant] / labelled[variant] for variant in placed) >= 0.98
