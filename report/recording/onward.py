"""Where storing riffles leads: to the verdict, or to the riffles that it still lacks."""

from rifflelab.models.person import does
from rifflelab.models.recording import as_model, riffle_noun
from rifflelab.models.refusal import Message, RunCommand
from rifflelab.workflows.recording.readiness import Readiness

TO_THE_RANKING = Message("", RunCommand("rank", when="To set everyone side by side"))


def to_the_verdict(readiness: Readiness) -> Message:
    who, technique, wanted = readiness.who, readiness.technique, readiness.riffles_wanted
    model = f"@{who}" if who[0] == "-" else as_model(who)  # a shell would take it for a flag
    question = f"to see how many {riffle_noun(technique, 2)} {does(who, 'need')}"
    if not wanted:
        return Message("", RunCommand("verdict", (model,), when=f"Next, {question}"))
    more = f"{wanted} more {riffle_noun(technique, wanted)} of {readiness.cards} cards"
    return Message(f"Record {more}.", RunCommand("verdict", (model,), when=f"Then, {question}"))
