"""A pair of hands: `fit` learns one, `fit_class` several, and `save` and `load` keep it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from typing import TYPE_CHECKING, NamedTuple, cast

from rifflelab.models import model_file
from rifflelab.models.estimate import Estimate
from rifflelab.models.pattern import read_patterns
from rifflelab.models.recording import SeenPattern
from rifflelab.models.refusal import Give, InOption, LeaveOut, Message, Refusal
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.user_files import user_path
from rifflelab.plotted import Fit
from rifflelab.values import HOLDS, Database, check_one_size, path_of
from rifflelab.workflows.analysis.classes import class_fit
from rifflelab.workflows.analysis.classes.class_fit import ClassFit
from rifflelab.workflows.analysis.fit import PersonFit, fit_of
from rifflelab.workflows.analysis.packets.fit import PacketFit
from rifflelab.workflows.context.lab import Lab
from rifflelab.workflows.context.resolve import resolve
from rifflelab.workflows.context.selection import simulated_caution
from rifflelab.workflows.recording.browsing import check_exists

if TYPE_CHECKING:
    import pandas as pd

Model = str | Fit | PacketFit | Estimate | RiffleModel
"""A MODEL as on the command line, a fit (its best model), an estimate, or a model as it stands."""

_UNNAMED = "fit"
_RESERVED_NAMES = ("gsr", "markov", "cut", "clump", "hands")
"""Any other may be a user's already, so a built-in model of that name gives way."""
_BY_NAME = "rifflelab.fit(WHO, database=PATH)"


class _Read(NamedTuple):
    places: tuple[str, ...]
    patterns: tuple[str, ...]


def fit(
    patterns: "Iterable[str] | pd.DataFrame",
    *,
    name: str = _UNNAMED,
    extra_models: Sequence[type[RiffleModel]] = (),
    database: Database | None = None,
    seed: int = 0,
) -> Fit:
    """Describe one person's riffles, and fit every model to them.

    Args:
        patterns: One string a riffle, all of one length. From the top of the riffled deck down, T
            is a card that came from the top half and B one from the bottom half. Or rows of
            `recordings`; or, with `database`, a shuffler's name, such as "me:since=2026-01-31".
        name: Whose riffles they are, as the answers will call them. A shuffler keeps their own.
        extra_models: Your own subclasses of `RiffleModel`, to rank beside the built-in ones.
        database: The file that holds that shuffler's recordings. Cuts and orders count too.
        seed: The same seed gives the same fit.

    Returns:
        A `Fit`, which `trick`, `mix` and `deal` take as a pair of hands.

    Example:
        >>> rifflelab.fit(["TBBTTBTBBTBT", "BTBTTBBTBTTB"]).cuts.mean.value
        6.0
    """
    return Fit(**vars(_person_fit(patterns, lab_on(database, seed), _checked(extra_models), name)))


def fit_class(
    people: Mapping[str, Iterable[str]] | Iterable[str] | None = None,
    *,
    database: Database | None = None,
    seed: int = 0,
) -> ClassFit:
    """Fit several people together, each borrowing from what the rest have in common.

    Args:
        people: Each name with a list of its patterns. Or, with `database`, a list of
            shufflers' names. Without any, everyone in the database.
        database: The file that holds their recordings.
        seed: The same seed gives the same fit.

    Returns:
        A `ClassFit`, with `singles_sd` for how much they differ, and an `estimate` for each.

    Example:
        >>> people = {name: rifflelab.load(name).sample(5) for name in ("casual", "dealer")}
        >>> rifflelab.fit_class(people).singles_sd.low > 0
        True
    """
    lab = lab_on(database, seed)
    if isinstance(people, Mapping):
        if lab.database:
            raise _patterns_and_database()
        read = {str(name): _read_of(name, patterns) for name, patterns in people.items()}
        seen = {name: list(map(SeenPattern, own.patterns)) for name, own in read.items()}
        places = tuple(own.places for own in read.values())
        return replace(class_fit.class_fit_of(seen, lab.stream), places=places)
    if not lab.database:
        raise Refusal(
            "A class needs its riffles.",
            "Give a dict with a list of patterns for each name.",
            Give("database", "PATH", when="For stored shufflers"),
        )
    check_exists(lab.database)
    if hasattr(people, "columns"):
        raise _patterns_and_database()
    names = [people] if isinstance(people, str) else [] if people is None else map(str, people)
    return class_fit.fit_class(list(names), lab)


def load(model: Model, *, database: Database | None = None, seed: int = 0) -> Estimate:
    """The hands that a name stands for, with the uncertainty of their fit.

    Args:
        model: "gsr", "dealer", "vegas", "casual", "amateur", "markov:0.2", "shares:66,26,5",
            "file:PATH" for a saved model, or a shuffler: "me", "me:clump" or "me:replay". Or a
            fit, or an instance of your own `RiffleModel`.
        database: The file that holds the shuffler's recordings. No other name needs it.
        seed: The same seed gives the same fit of those recordings.

    Returns:
        An `Estimate`, which `trick`, `mix`, `deal` and `save` take.

    Example:
        >>> rifflelab.load("amateur").cards
        52
    """
    return _estimate(model, lab_on(database, seed))


def save(
    model: Model, path: str | PathLike[str], *, database: Database | None = None, seed: int = 0
) -> None:
    """Write a model file, which `load("file:PATH")` reads. It holds no recordings.

    Args:
        model: A fit (for its best model), an estimate, or a name that `load` knows.
        path: The JSON file to write.
        database: The file that holds the recordings, if `model` names a shuffler.
        seed: The same seed gives the same fit of those recordings.

    Example:
        >>> rifflelab.save("markov:0.2", "neat.json")
        >>> rifflelab.load("file:neat.json").model.name
        'markov'
    """
    model_file.save(_estimate(model, lab_on(database, seed)), user_path(path))


def lab_on(database: Database | None, seed: int, cards: int | None = None) -> Lab:
    return Lab(path_of(database) if database else None, cards=cards, seed=seed)


def estimates_of(under: Model | Iterable[Model], lab: Lab) -> list[Estimate]:
    models = [under] if isinstance(under, Model) or not isinstance(under, Iterable) else under
    return [_estimate(model, lab) for model in models]


def _estimate(model: Model, lab: Lab) -> Estimate:
    match model:
        case str():
            return resolve(model, lab)
        case Fit() | PacketFit():
            return model.estimate()
        case Estimate():
            return model
        case RiffleModel():
            return Estimate(model.name, model)
    raise Refusal(
        f"{model!r} is not a model.",
        "Give a name such as 'dealer', a fit, an estimate, or an instance (not the class) of a "
        "RiffleModel.",
    )


def _read_of(name: str, patterns: Iterable[str]) -> _Read:
    try:
        return _read([patterns] if isinstance(patterns, str) else patterns)
    except Refusal as refusal:
        raise refusal.at(f"people[{name!r}]") from None


def _patterns_and_database() -> Refusal:
    return Refusal(
        "A database is read only for a shuffler's name.",
        "Give the name in place of the patterns.",
        LeaveOut("database", when="To fit these patterns"),
    )


def _person_fit(
    patterns: "Iterable[str] | pd.DataFrame",
    lab: Lab,
    extra_models: Sequence[type[RiffleModel]],
    name: str,
) -> PersonFit:
    if lab.database:
        if not isinstance(patterns, str):
            raise _patterns_and_database()
        check_exists(lab.database)
        found = lab.fit(patterns, extra_models)
        return found if name == _UNNAMED else replace(found, name=name)
    if isinstance(patterns, str):
        raise Refusal(
            "That is one string.",
            "Give a list of patterns, even for one: ['TBBT...'].",
            Give("database", "PATH", when="If it is a shuffler's name"),
        )
    if hasattr(patterns, "columns"):
        return _fit_of_rows(cast("pd.DataFrame", patterns), lab, extra_models, name)
    read = _read(patterns)
    found = fit_of(list(map(SeenPattern, read.patterns)), lab.stream, extra_models, name)
    return replace(found, places=read.places, selection_cautions=_lost_with_the_table(patterns))


def _read(patterns: Iterable[str]) -> _Read:
    read = read_patterns(
        patterns,
        f"Call {_BY_NAME}, which uses them all.",
        "Or drop such rows with dropna(), which flatters clumpy hands if any is an order.",
    )
    if not read:
        raise Refusal("There are no patterns to fit.", "Give at least one.")
    check_one_size([(place, len(pattern)) for place, pattern in read])
    return _Read(*zip(*read, strict=True))


def _fit_of_rows(
    rows: "pd.DataFrame", lab: Lab, extra_models: Sequence[type[RiffleModel]], name: str
) -> PersonFit:
    if "pattern" not in rows:
        raise Refusal("The table has no column `pattern`.", "Give the column of riffles alone.")
    if "shuffler" in rows and len(people := rows["shuffler"].unique()) > 1:
        raise Refusal(
            f"The table holds the riffles of {len(people)} people, and a fit is of one.",
            f"Take one person's rows, as in frame[frame.shuffler == {people[0]!r}], or call "
            "rifflelab.fit_class(database=PATH).",
            "To pool them on purpose, drop the column `shuffler`.",
        )
    separated, simulated = (_ticks(rows, column) for column in ("separated", "simulated"))
    read = _read(rows["pattern"])
    found = fit_of(list(map(SeenPattern, read.patterns, separated)), lab.stream, extra_models, name)
    cautions = (simulated_caution(name),) * any(simulated)
    places = tuple(rows["recording"].tolist()) if "recording" in rows else read.places
    return replace(found, simulated=any(simulated), selection_cautions=cautions, places=places)


def _ticks(rows: "pd.DataFrame", column: str) -> list[bool]:
    if column not in rows:
        return [False] * len(rows)
    if not rows[column].isin([True, False]).all():
        raise Refusal(f"The column `{column}` holds something other than True and False.")
    return list(map(bool, rows[column]))


def _lost_with_the_table(column: object) -> tuple[Message, ...]:
    """A pattern looks the same whether or not it was measured, or its halves were really cut."""
    lost = {
        "simulated": "simulated riffles, which are taken here for measured ones",
        "separated": "riffles of separated halves, whose sizes are taken here for cuts",
    }
    return tuple(
        Message(
            f"This column is from a table that has {lost[kind]}.",
            f"Give whole rows, or call {_BY_NAME}.",
        )
        for kind in getattr(column, "attrs", {}).get(HOLDS, ())
    )


def _checked(models: Sequence[type[RiffleModel]]) -> Sequence[type[RiffleModel]]:
    if isinstance(models, type):
        mend = f"Give a list of models, even for one: extra_models=[{models.__name__}]."
        raise Refusal("That is one class.", mend)
    taken = set(_RESERVED_NAMES)
    for model in models:
        if not (isinstance(model, type) and issubclass(model, RiffleModel)):
            mend = "Give subclasses of RiffleModel."
            raise Refusal(f"it cannot hold {model!r}.", mend, place=InOption("extra_models"))
        if model.name in taken:
            mend = f"Give {model.__name__} its own `name`."
            raise Refusal(f"The name {model.name!r} is taken.", mend)
        if not all(sd > 0 for _, sd in model.priors.values()):
            raise Refusal(f"Each prior of {model.name} needs a standard deviation above 0.")
        taken.add(model.name)
    return models
