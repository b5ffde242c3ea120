"""An estimate as a small versioned JSON file."""

from json import detect_encoding
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from rifflelab.models.estimate import CoefficientSpread, Estimate
from rifflelab.models.pattern import MAX_CARDS, MIN_CARDS
from rifflelab.models.refusal import PLAIN, Refusal, RunCommand
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.catalogue import MODELS
from rifflelab.models.user_files import written_whole

VERSION = 1
MAX_BYTES = 1_000_000

Coefficient = Annotated[float, Field(ge=-100, le=100)]


class SavedModel(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: str
    coefficients: dict[str, Coefficient]

    @model_validator(mode="after")
    def names_a_known_model(self) -> Self:
        if self.model not in MODELS:
            raise ValueError(f"the model {self.model!r} is not one of {', '.join(MODELS)}")
        if self.coefficients.keys() != MODELS[self.model].priors.keys():
            wanted = ", ".join(MODELS[self.model].priors) or "none"
            raise ValueError(f"the coefficients of {self.model} are: {wanted}")
        return self

    def build(self) -> RiffleModel:
        return MODELS[self.model](**self.coefficients)


class SavedUncertainty(SavedModel):
    root: dict[str, dict[str, Coefficient]]
    """By name, so that a program which reorders the keys changes nothing."""
    degrees_of_freedom: int = Field(ge=1, le=10**9)

    @model_validator(mode="after")
    def is_square(self) -> Self:
        names = self.coefficients.keys()
        if self.root.keys() != names or any(row.keys() != names for row in self.root.values()):
            raise ValueError("`root` needs one row and one column for each coefficient")
        return self

    def spread(self) -> CoefficientSpread:
        centre = self.build()
        names = list(centre.priors)
        root = [self.root[row][column] for row in names for column in names]
        return CoefficientSpread(
            centre, np.reshape(root, (len(names), len(names))), self.degrees_of_freedom
        )


class Header(BaseModel):
    format: Literal["rifflelab-model"]
    version: int = Field(ge=1)


class ModelFile(Header, SavedModel):
    name: str
    cards: Annotated[int, Field(ge=MIN_CARDS, le=MAX_CARDS)] | None
    riffles: int = Field(ge=0)
    notes: list[str]
    cautions: list[str]
    uncertainty: SavedUncertainty | None


def to_json(estimate: Estimate) -> str:
    """Every front end reads the file, so it keeps only the mends that read alike in all."""
    spread, uncertainty = estimate.uncertainty, None
    if isinstance(spread, CoefficientSpread):
        names = list(spread.centre.priors)
        rows = (dict(zip(names, row, strict=True)) for row in spread.root.tolist())
        uncertainty = SavedUncertainty(
            **_saved(spread.centre),
            root=dict(zip(names, rows, strict=True)),
            degrees_of_freedom=spread.degrees_of_freedom,
        )
    return ModelFile(
        format="rifflelab-model",
        version=VERSION,
        name=estimate.name,
        cards=estimate.cards,
        riffles=estimate.riffles,
        notes=list(map(PLAIN.words, estimate.notes)),
        cautions=list(map(PLAIN.words, estimate.cautions)),
        uncertainty=uncertainty,
        **_saved(estimate.model),
    ).model_dump_json(indent=1)


def from_json(text: str, place: str) -> Estimate:
    try:
        if (version := Header.model_validate_json(text).version) > VERSION:
            raise Refusal(
                f"{place} is a model file of version {version}, and this rifflelab reads up to "
                f"{VERSION}.",
                "Upgrade rifflelab.",
            )
        saved = ModelFile.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        where = "".join(f"{part}: " for part in fault["loc"])
        raise Refusal(
            f"{place} is not a rifflelab model file ({where}{fault['msg']}).",
            RunCommand("fit", ("WHO",), {"save": "FILE"}, then="to make one"),
        ) from None
    return Estimate(
        saved.name,
        saved.build(),
        saved.uncertainty.spread() if saved.uncertainty else None,
        cards=saved.cards,
        riffles=saved.riffles,
        notes=tuple(saved.notes),
        cautions=tuple(saved.cautions),
    )


def load(path: Path) -> Estimate:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.", "Check the path.") from None
    return from_json(content.decode(detect_encoding(content), errors="replace"), str(path))


def save(estimate: Estimate, path: Path) -> None:
    """Overwrites an earlier model file, and nothing else."""
    text = to_json(estimate)
    with written_whole(path, may_replace=True) as draft:
        try:
            if path.is_file() and path.stat().st_size:
                load(path)
        except Refusal:
            cause = f"{path} exists and is not a model file."
            raise Refusal(cause, "Choose another name.") from None
        draft.write_text(text + "\n", encoding="utf-8")


def _saved(model: object) -> dict[str, Any]:
    if not isinstance(model, RiffleModel) or type(model) not in MODELS.values():
        raise Refusal(
            f"Only the built-in models ({', '.join(MODELS)}) can be saved to a file.",
            "For a model of your own, keep its class and its `coefficients`.",
        )
    return {"model": model.name, "coefficients": model.coefficients}
