"""The Python API: the command line's questions, with no database needed."""

from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from os import PathLike

from rifflelab.comparison.deals.deal import TableOptions
from rifflelab.comparison.deals.deck_options import DeckOptions
from rifflelab.comparison.deals.events.function import HandFunction
from rifflelab.comparison.engine.workers import running_on
from rifflelab.comparison.mixing.exact.gsr import THRESHOLD
from rifflelab.comparison.tricks.catalogue import trick_named
from rifflelab.fitting.results import Fit
from rifflelab.models.estimate import Estimate
from rifflelab.models.pattern import BOTTOM, TOP, checked_size
from rifflelab.models.recording import SeenPattern
from rifflelab.models.refusal import Refusal
from rifflelab.models.riffles import model_file
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.catalogue import MODELS
from rifflelab.models.user_files import user_path
from rifflelab.workflows.analysis.deal import DealAnswer, ask_deal
from rifflelab.workflows.analysis.mix import MixAnswer, ask_mix
from rifflelab.workflows.analysis.trick import TrickAnswer, ask_trick
from rifflelab.workflows.context.budget import budget_of, ended_by_ctrl_c
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.resolve import resolve
from rifflelab.workflows.context.series import Counts, series_of

Model = str | Fit | Estimate | RiffleModel
"""A MODEL as on the command line, a fit (its best model), an estimate, or a model as it stands."""


def fit(
    patterns: Iterable[str],
    *,
    name: str = "fit",
    extra_models: Sequence[type[RiffleModel]] = (),
    seed: int = 0,
) -> Fit:
    """Fit every model to patterns of `T` and `B`, top card first, all of one length."""
    from rifflelab.fitting.fit import fit_observations  # statsmodels takes seconds to import

    rng = Lab(seed=seed).stream.at("fit").rng()
    return replace(fit_observations(_read(patterns), rng, _checked(extra_models)), name=name)


def load(model: str, *, database: str | PathLike[str] | None = None, seed: int = 0) -> Estimate:
    """A MODEL as on the command line. A shuffler's name needs the `database` that holds it."""
    return resolve(model, Lab(user_path(database) if database else None, seed=seed))


def save(model: Model, path: str | PathLike[str]) -> None:
    """Write a model file, which `load("file:PATH")` and `--under file:PATH` read."""
    model_file.save(_estimate(model), user_path(path))


def trick(
    name: str,
    under: Model | Iterable[Model] = "gsr",
    *,
    riffles: Counts = None,
    routine: str | None = None,
    repeats: Counts = None,
    cards: int | None = None,
    guesses: int | None = None,
    depth: str | int | None = None,
    rule: str | None = None,
    classes: int | None = None,
    trials: int | None = None,
    executor: Executor | None = None,
    seed: int = 0,
) -> TrickAnswer:
    """How often a trick works: simulated, with 95% intervals that include each fit's doubt."""
    chosen = trick_named(name, guesses=guesses, depth=depth, rule=rule, classes=classes)
    series = series_of(riffles, routine, repeats, chosen.fewest_riffles)
    with running_on(executor):
        return ask_trick(chosen, _estimates(under), series, Lab(cards=cards, seed=seed), trials)


def mix(
    under: Model | Iterable[Model] = "gsr",
    *,
    riffles: Counts = None,
    routine: str | None = None,
    repeats: Counts = None,
    cards: int | None = None,
    measure: str | Sequence[str] = (),
    among: float | None = None,
    advise: bool = False,
    prove: bool = False,
    budget: float | None = None,
    work: float | None = None,
    threshold: float = THRESHOLD,
    executor: Executor | None = None,
    seed: int = 0,
) -> MixAnswer:
    """Distance from a uniform deck: exact where the law is known, else a bound or a bracket."""
    lab, series = Lab(cards=cards, seed=seed), series_of(riffles, routine, repeats)
    names = [measure] if isinstance(measure, str) else measure
    allowed = budget_of(prove, budget, work)
    with ended_by_ctrl_c(allowed), running_on(executor):
        return ask_mix(_estimates(under), series, lab, names, among, advise, threshold, allowed)


def deal(
    event: str | HandFunction | Iterable[str | HandFunction],
    under: Model | Iterable[Model] = "gsr",
    *,
    riffles: Counts = None,
    routine: str | None = None,
    repeats: Counts = None,
    cards: int | None = None,
    start: str | None = None,
    lands: int | None = None,
    holding: str | Mapping[str, int] | None = None,
    decks: int | None = None,
    jokers: int | None = None,
    without: str | None = None,
    wild: str | None = None,
    hand: int | None = None,
    players: int | None = None,
    seat: int | str | None = None,
    packet: int | None = None,
    board: int | None = None,
    burn: int | None = None,
    penetration: float | None = None,
    trials: int | None = None,
    precision: float | None = None,
    executor: Executor | None = None,
    seed: int = 0,
) -> DealAnswer:
    """The chance of each event after a shuffle, beside its chance from a uniform deck.

    An event is text, or a function that takes a hand as a tuple of names and returns a bool.
    """
    lab, series = Lab(cards=cards, seed=seed), series_of(riffles, routine, repeats)
    events = [event] if isinstance(event, str) or not isinstance(event, Iterable) else list(event)
    deck = DeckOptions(start, lands, holding, decks, jokers, without, wild)
    table = TableOptions(hand, players, seat, packet, board, burn, penetration)
    with running_on(executor):
        return ask_deal(events, deck, table, _estimates(under), series, lab, trials, precision)


def _estimates(under: Model | Iterable[Model]) -> list[Estimate]:
    if isinstance(under, Model) or not isinstance(under, Iterable):
        return [_estimate(under)]
    return [_estimate(model) for model in under]


def _estimate(model: Model) -> Estimate:
    match model:
        case str():
            return resolve(model)
        case Fit():
            return model.estimate()
        case Estimate():
            return model
        case RiffleModel():
            return Estimate(model.name, model)
    raise Refusal(
        f"{model!r} is not a model. Give a name such as 'dealer', a fit, an estimate, or an "
        "instance (not the class) of a RiffleModel."
    )


def _read(patterns: Iterable[str]) -> list[SeenPattern]:
    if isinstance(patterns, str):
        raise Refusal("Give a list of patterns, even for one: fit(['TBBT...']).")
    seen: list[SeenPattern] = []
    for index, typed in enumerate(patterns):
        pattern = "".join(str(typed).split()).upper()
        if stray := [symbol for symbol in pattern if symbol not in (TOP, BOTTOM)]:
            raise Refusal(
                f"patterns[{index}] holds {stray[0]!r}. Write a string, with T for a card of the "
                "top half and B for one of the bottom half, top card first."
            )
        if seen and len(pattern) != seen[0].cards:
            raise Refusal(
                f"patterns[{index}] has {len(pattern)} cards and patterns[0] has {seen[0].cards}. "
                "Mend the miscount, or fit each deck size apart."
            )
        seen.append(SeenPattern(pattern))
    if not seen:
        raise Refusal("There are no patterns to fit. Give at least one.")
    checked_size(seen[0].cards)
    return seen


def _checked(models: Sequence[type[RiffleModel]]) -> Sequence[type[RiffleModel]]:
    if isinstance(models, type):
        raise Refusal(f"Give a list of models, even for one: extra_models=[{models.__name__}].")
    taken = set(MODELS)
    for model in models:
        if not (isinstance(model, type) and issubclass(model, RiffleModel)):
            raise Refusal(f"`extra_models` takes subclasses of RiffleModel, not {model!r}.")
        if model.name in taken:
            raise Refusal(
                f"The name {model.name!r} is taken. Give {model.__name__} its own `name`."
            )
        if not all(sd > 0 for _, sd in model.priors.values()):
            raise Refusal(f"Each prior of {model.name} needs a standard deviation above 0.")
        taken.add(model.name)
    return models
