"""Where storing leads: to the answer, or to the recordings that it still lacks."""

from rifflelab.models.person import does, whose
from rifflelab.models.recording import as_model, riffle_noun
from rifflelab.models.refusal import Message, RunCommand
from rifflelab.models.shuffles import PACKET_SHUFFLES, RIFFLE, shuffle_noun
from rifflelab.workflows.recording.readiness import Readiness

TO_THE_RANKING = Message("", RunCommand("rank", when="To set everyone side by side"))


def to_the_answer(readiness: Readiness) -> Message:
    who, shuffle, wanted = readiness.who, readiness.shuffle, readiness.wanted
    options: dict[str, object] = {"shuffle": shuffle}
    more = shuffle_noun(shuffle, wanted)
    if shuffle == RIFFLE:
        command, options = "verdict", readiness.filters
        more = f"{riffle_noun(readiness.technique, wanted)} of {readiness.cards} cards"
        question = f"how many {riffle_noun(readiness.technique, 2)} {does(who, 'need')}"
    elif shuffle in PACKET_SHUFFLES:
        command, question = "fit", f"what {whose(who)} {shuffle_noun(shuffle, 2)} are like"
    else:
        command, question = "audit", "whether it can be told from random"
    when = f"{'Then' if wanted else 'Next'}, to see {question}"
    asked = RunCommand(command, (as_model(who),), options, when=when)
    return Message(f"Record {wanted} more {more}." if wanted else "", asked)
