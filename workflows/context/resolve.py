"""From a MODEL, as a user writes it, to an estimate."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files

from rifflelab.fitting.counted.odd import odd_recordings
from rifflelab.fitting.gather import gather
from rifflelab.models import model_file
from rifflelab.models.estimate import Estimate
from rifflelab.models.pattern import STANDARD_DECK
from rifflelab.models.person import does
from rifflelab.models.recording import BUILT_IN_EXAMPLES, BUILT_IN_MODELS
from rifflelab.models.refusal import Message, Refusal
from rifflelab.models.riffles.catalogue import MODELS
from rifflelab.models.riffles.gsr import Gsr
from rifflelab.models.riffles.markov import Markov
from rifflelab.models.riffles.published import Published, reference_shufflers, solve
from rifflelab.models.riffles.replay import MIN_RECORDINGS, Replay
from rifflelab.models.shuffles import usual_shuffle
from rifflelab.models.user_files import user_path
from rifflelab.workflows.analysis.classes.class_fit import CLASS, with_the_class
from rifflelab.workflows.analysis.odd import odd_in_brief
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.shift import as_one_way

REPLAY = "replay"
AFTER_A_NAME = (*MODELS, REPLAY, CLASS)
CUT_SD_SETTING = "cut-sd="


def resolve_all(texts: Sequence[str] | None, lab: Lab) -> list[Estimate]:
    """GSR, if none is named."""
    return [resolve(text, lab) for text in dict.fromkeys(texts or ["gsr"])]


def resolve(text: str, lab: Lab | None = None) -> Estimate:
    lab = lab or Lab()
    head, *parts = (part.strip() for part in text.split(":"))
    if head.casefold() not in BUILT_IN_MODELS:
        return _shuffler(text, head, parts, lab)

    if head.casefold() == "file" and not lab.reads_files:
        raise Refusal("The browser opens no model files.", "Use file:PATH on the command line.")

    shadowed = _is_also_a_shuffler(head, lab)
    mend = f"For the shuffler {head}, write @{text}."
    try:
        estimate = _built_in(text, head.casefold(), parts)
    except Refusal as refusal:
        raise refusal.at(f"the model {text!r}", mend * shadowed) from None
    if shadowed:
        caution = Message(f"{text} is the built-in model.", mend)
        return replace(estimate, cautions=(caution, *estimate.cautions))
    return estimate


def is_own_hands(text: str) -> bool:
    """Whether a MODEL is a shuffler's best model: a name, with filters at most."""
    head, *parts = text.split(":")
    return head.strip().casefold() not in BUILT_IN_MODELS and all("=" in part for part in parts)


def _is_also_a_shuffler(name: str, lab: Lab) -> bool:
    """A built-in model needs no database, so a broken one does not stop it."""
    try:
        return lab.has_shuffler(name)
    except Refusal:
        return False


def _built_in(text: str, kind: str, parts: list[str]) -> Estimate:
    name = ":".join([kind, *parts])
    match kind, parts:
        case "gsr", []:
            return Estimate(name, Gsr())
        case "amateur", []:
            shipped = (files("rifflelab.data") / "amateur.json").read_text(encoding="utf-8")
            return model_file.from_json(shipped, "amateur.json")
        case "file", [_, *_]:
            path = user_path(text.partition(":")[2])
            return replace(model_file.load(path), name=text)
        case "markov", [stay]:
            if not 0 < (chance := _number(stay)) < 1:
                raise Refusal("the chance of staying lies between 0 and 1, as in markov:0.2.")
            return Estimate(name, Markov.staying(chance))
        case "shares", [shares, *options]:
            return _published(name, Published(_shares(shares)), options)
        case _ if kind in reference_shufflers():
            return _published(name, reference_shufflers()[kind], parts)
    example = {"markov": "markov:0.2", "shares": "shares:66,26,5", "file": "file:PATH"}
    raise Refusal(f"write it as {example.get(kind, kind)}.")


def _published(name: str, published: Published, options: list[str]) -> Estimate:
    for option in options:
        if not option.startswith(CUT_SD_SETTING):
            raise Refusal(
                f"{option!r} is no option here.", f"The only one is like `:{CUT_SD_SETTING}1`."
            )
        published = replace(published, cut_sd=_number(option.removeprefix(CUT_SD_SETTING)))
    shares = "/".join(f"{100 * share:g}" for share in published.shares)
    shares += "% single cards" if len(published.shares) == 1 else ""
    whose = f" published for {published.who}" if published.who else ""
    note = (
        f"{name} is solved to the packet shares{whose} ({shares}). The rest is assumed: a "
        f"centred cut with sd {published.cut_sd:.2g}, and no habit of keeping an end card in place."
    )
    return Estimate(name, solve(published), cards=STANDARD_DECK, notes=(note,))


def _shares(text: str) -> tuple[float, ...]:
    shares = [_number(share.strip().removesuffix("%")) for share in text.split(",")]
    as_fractions = sum(shares) <= 1.01 and all(share < 1 for share in shares)
    shares = shares if as_fractions else [share / 100 for share in shares]
    if not (min(shares) >= 0 and sum(shares) <= 1.015):  # rounded percentages may add up to 101
        raise Refusal(
            "give the percentages of packets of 1, 2, 3, ... cards, adding up to 100 at most, "
            "as in shares:66,26,5."
        )
    return tuple(shares)


def _number(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise Refusal(f"{text!r} is not a number.", "Write it like 0.2 or 66.") from None


def _shuffler(text: str, who: str, parts: list[str], lab: Lab) -> Estimate:
    if lab.database and not lab.has_shuffler(who):
        raise _unknown(who, lab)
    filters = [part for part in parts if "=" in part]
    models = [part.casefold() for part in parts if "=" not in part]
    if len(models) > 1 or not {*models} <= {*AFTER_A_NAME}:
        raise Refusal(
            f"cannot read {models[-1]!r}.",
            f"After a name may come one of {', '.join(AFTER_A_NAME)}, and filters such as "
            "`:since=2026-01-31`.",
            place=f"the model {text!r}",
        )
    who = ":".join([who, *filters])
    if models == [REPLAY]:
        return replace(replay_of(who, lab), name=text)
    if models == [CLASS]:
        return replace(with_the_class(who, lab), name=text, laws=lab.fit(who).laws)
    return replace(lab.fit(who).estimate(*models) if models else hands_of(who, lab), name=text)


def hands_of(who: str, lab: Lab) -> Estimate:
    """Someone who has only packet shuffles is taken to riffle as the textbook does."""
    recordings = [] if lab.has_riffled(who) else lab.recordings(who)
    if not (laws := lab.laws_in(recordings, None)):
        return lab.fit(who).estimate()
    name, cards = recordings[0].sitting.shuffler, laws[usual_shuffle(laws)].cards
    return Estimate(name, Gsr(), cards=cards, laws=laws, riffle_is_assumed=True)


def _unknown(who: str, lab: Lab) -> Refusal:
    if who.casefold() in AFTER_A_NAME:
        mend = f"Write WHO:{who}, with the shuffler's name for WHO."
        return Refusal(f"{who} is fitted to a shuffler.", mend)
    names = lab.shufflers()
    nobody = "none yet" if lab.database and lab.database.exists() else f"no file {lab.database} yet"
    return Refusal(
        f"There is no model or shuffler called {who!r}.",
        f"Models: {BUILT_IN_EXAMPLES}.",
        f"Shufflers: {', '.join(names[:20]) or nobody}{', ...' * (len(names) > 20)}.",
    )


def replay_of(who: str, lab: Lab) -> Estimate:
    selection = as_one_way(lab.select(who))
    seen = {each.id: each.observation for each in selection.recordings if each.observation.riffles}
    if len(seen) < MIN_RECORDINGS:
        raise Refusal(
            f"A replay needs {MIN_RECORDINGS} recordings of riffles, and "
            f"{does(selection.who, 'have')} {len(seen)}.",
            f"Record about {MIN_RECORDINGS - len(seen)} more, or leave out `:replay`.",
        )
    evidence = gather(list(seen.values()), rng := lab.stream.at("fit").rng())
    odd = odd_in_brief({selection.who: (odd_recordings(evidence, rng), list(seen))})
    replay = Replay(evidence.patterns, evidence.row_chances, evidence.recording_of_row)
    name = f"{selection.who}:{REPLAY}"
    note = f"{name} repeats the recorded riffles in random order, and assumes no model"
    if evidence.ambiguous:
        note += ", except to weigh the ways to an ambiguous order"
    return Estimate(
        name,
        replay,
        uncertainty=replay,
        cards=evidence.cards,
        riffles=int(evidence.riffles.sum()),
        notes=(f"{note}.",),
        cautions=(*selection.cautions, *odd),
        technique=selection.technique,
        laws=lab.laws_in(selection.others, evidence.cards),
    )
