"""An estimate as a small versioned JSON file."""

from dataclasses import asdict
from json import detect_encoding
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from rifflelab.models.estimate import CoefficientSpread, Estimate
from rifflelab.models.packets.law import MOST_LOG_RATIO, LearntLaw, PacketLaw
from rifflelab.models.pattern import MAX_CARDS, MIN_CARDS
from rifflelab.models.recording import Technique
from rifflelab.models.refusal import PLAIN, Refusal, RunCommand
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.models.riffles.catalogue import MODELS
from rifflelab.models.shuffles import PACKET_SHUFFLES
from rifflelab.models.user_files import written_whole

VERSION = 2
"""It adds `laws` and `technique`. A file with neither is version 1, which earlier releases read."""
MAX_BYTES = 1_000_000

SavedCoefficient = Annotated[float, Field(ge=-100, le=100)]
LogRatio = Annotated[float, Field(ge=-MOST_LOG_RATIO, le=MOST_LOG_RATIO)]
Cards = Annotated[int, Field(ge=MIN_CARDS, le=MAX_CARDS)]


class SavedModel(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: str
    coefficients: dict[str, SavedCoefficient]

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
    root: dict[str, dict[str, SavedCoefficient]]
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


class SavedPacketLaw(BaseModel):
    model_config = ConfigDict(extra="forbid")

    packets: float = Field(ge=0, le=2 * MAX_CARDS)
    packets_sd: float = Field(ge=0.001, le=2 * MAX_CARDS)
    evenness: LogRatio
    drift: LogRatio
    first: LogRatio
    last: LogRatio
    stray: float = Field(ge=0, le=1)


class SavedLearntLaw(BaseModel):
    model_config = ConfigDict(extra="forbid")

    cards: Cards
    shuffles: int = Field(ge=1)
    cautions: list[str]
    law: SavedPacketLaw
    draws: list[SavedPacketLaw] = Field(min_length=1)

    def build(self) -> LearntLaw:
        law, *draws = (PacketLaw(**each.model_dump()) for each in (self.law, *self.draws))
        return LearntLaw(law, tuple(draws), self.cards, self.shuffles, tuple(self.cautions))


class Header(BaseModel):
    format: Literal["rifflelab-model"]
    version: int = Field(ge=1)


class ModelFile(Header, SavedModel):
    name: str
    cards: Cards | None
    riffles: int = Field(ge=0)
    notes: list[str]
    cautions: list[str]
    uncertainty: SavedUncertainty | None
    laws: dict[str, SavedLearntLaw] = Field(default_factory=dict)
    riffle_is_assumed: bool = False
    technique: Technique | None = None

    @model_validator(mode="after")
    def names_known_shuffles(self) -> Self:
        if unknown := self.laws.keys() - {*PACKET_SHUFFLES}:
            raise ValueError(f"{min(unknown)!r} is not one of {', '.join(PACKET_SHUFFLES)}")
        return self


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
    laws = {
        shuffle: SavedLearntLaw.model_validate(
            {
                **vars(learnt),
                "law": asdict(learnt.law),
                "draws": list(map(asdict, learnt.draws)),
                "cautions": list(map(PLAIN.words, learnt.cautions)),
            }
        )
        for shuffle, learnt in estimate.laws.items()
    }
    is_mash = estimate.technique == Technique.MASH
    unused = ["laws", "riffle_is_assumed"] * (not laws) + ["technique"] * (not is_mash)
    return ModelFile(
        format="rifflelab-model",
        version=VERSION if laws or is_mash else 1,
        name=estimate.name,
        cards=estimate.cards,
        riffles=estimate.riffles,
        notes=list(map(PLAIN.words, estimate.notes)),
        cautions=list(map(PLAIN.words, estimate.cautions)),
        uncertainty=uncertainty,
        laws=laws,
        riffle_is_assumed=estimate.riffle_is_assumed,
        technique=Technique.MASH if is_mash else None,
        **_saved(estimate.model),
    ).model_dump_json(indent=1, exclude=set(unused))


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
        laws={shuffle: each.build() for shuffle, each in saved.laws.items()},
        riffle_is_assumed=saved.riffle_is_assumed,
        technique=saved.technique,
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
