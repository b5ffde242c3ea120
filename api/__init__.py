"""Record real riffles, fit models to them, and ask what those hands do to a deck.

These names are the public API. Each is imported on first use, so that the command line starts
without a numerical library.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rifflelab.fitting.results import Fit
    from rifflelab.functions import deal, fit, load, mix, save, trick
    from rifflelab.models.estimate import Estimate
    from rifflelab.models.refusal import Refusal
    from rifflelab.models.riffles.base import RiffleModel

__all__ = [
    "Estimate",
    "Fit",
    "Refusal",
    "RiffleModel",
    "deal",
    "fit",
    "load",
    "mix",
    "save",
    "trick",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'rifflelab' has no attribute {name!r}")
        return getattr(import_module("rifflelab.functions"), name)

    def __dir__() -> list[str]:
        return __all__
