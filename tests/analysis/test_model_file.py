from dataclasses import replace

import rifflelab
from rifflelab.models.refusal import Give, Message, RunCommand


def test_a_saved_caution_keeps_its_plain_sentences_and_no_front_ends_mends(tmp_path):
    caution = Message("Too few.", Give("cards", 51), "Record more.", RunCommand("list"))
    rifflelab.save(replace(rifflelab.load("dealer"), cautions=(caution,)), tmp_path / "me.json")
    assert rifflelab.load(f"file:{tmp_path / 'me.json'}").cautions == ("Too few. Record more.",)
