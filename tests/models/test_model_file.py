import json
from dataclasses import replace

import pytest

import rifflelab
from rifflelab.models.refusal import Give, Message, RunCommand


def test_a_saved_caution_keeps_its_plain_sentences_and_no_front_ends_mends(tmp_path):
    caution = Message("Too few.", Give("cards", 51), "Record more.", RunCommand("list"))
    rifflelab.save(replace(rifflelab.load("dealer"), cautions=(caution,)), tmp_path / "me.json")
    assert rifflelab.load(f"file:{tmp_path / 'me.json'}").cautions == ("Too few. Record more.",)


@pytest.mark.parametrize(
    ("technique", "version", "kept"), [("mash", 2, "mash"), ("table", 1, None)]
)
def test_a_saved_mash_is_still_a_mash(tmp_path, technique, version, kept):
    rifflelab.save(replace(rifflelab.load("dealer"), technique=technique), tmp_path / "me.json")
    assert json.loads((tmp_path / "me.json").read_text())["version"] == version
    assert rifflelab.load(f"file:{tmp_path / 'me.json'}").technique == kept
