"""Where storing leads: to the answer, or to the riffles that a verdict still lacks."""

from collections.abc import Iterable

from rifflelab.models.person import does, whose
from rifflelab.models.recording import FEWEST_RIFFLES, Observation, as_model, riffle_noun
from rifflelab.models.refusal import Message, RunCommand
from rifflelab.models.shuffles import PACKET_SHUFFLES, RIFFLE, shuffle_noun
from rifflelab.workflows.recording.readiness import Readiness

TO_THE_RANKING = Message("", RunCommand("rank", when="To set everyone side by side"))


def to_the_answer(readiness: Readiness, stored: Iterable[Observation]) -> Message:
    """For what was just `stored`: riffles if there are any, and else the last kind."""
    kinds = [seen.shuffle for seen in stored]
    who, technique, wanted = readiness.who, readiness.technique, readiness.riffles_wanted
    model = f"@{who}" if who[0] == "-" else as_model(who)  # a shell would take it for a flag
    if RIFFLE not in kinds:
        command, question = "audit", "to see whether it can be told from random"
        if kinds[-1] in PACKET_SHUFFLES:
            theirs = f"{whose(who)} {shuffle_noun(kinds[-1], 2)}"
            command, question = "fit", f"to see what {theirs} are like"
        asked = RunCommand(command, (model,), {"shuffle": kinds[-1]}, when=f"Next, {question}")
        has_few = readiness.shuffles[kinds[-1]] < FEWEST_RIFFLES
        return Message("Five give a first answer, and twenty a good one." * has_few, asked)
    question = f"to see how many {riffle_noun(technique, 2)} {does(who, 'need')}"
    if not wanted:
        return Message("", RunCommand("verdict", (model,), when=f"Next, {question}"))
    more = f"{wanted} more {riffle_noun(technique, wanted)} of {readiness.cards} cards"
    return Message(f"Record {more}.", RunCommand("verdict", (model,), when=f"Then, {question}"))
