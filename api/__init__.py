"""Record real riffles, fit models to them, and ask what those hands do to a deck.

`fit` learns someone's riffles, and `fit_class` several people's. `verdict` says how many riffles
those hands need, or built-in ones such as the textbook riffle "gsr". `trick`, `mix` and `deal`
answer for them too. `save` and `load` keep a model. `find` names the card that was moved in a real
spread. `scan` reads a deck's order from a picture. `add` stores riffles in a database, and
`recordings` gives them back as a table. `fit_packets` learns an overhand, strip, box or cut, and
`audit` tests any shuffle against random. Bad input is a `Refusal`.

Example:
    >>> me = rifflelab.fit(["TBBTTBTBBTBT", "BTBTTBBTBTTB"], name="me")
    >>> rifflelab.trick("premo", [me, "gsr"], riffles=2, trials=1000).to_frame().model.tolist()
    ['me', 'gsr']
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rifflelab.functions import (
        add,
        audit,
        deal,
        find,
        fit,
        fit_class,
        fit_packets,
        load,
        mix,
        recordings,
        save,
        scan,
        trick,
        verdict,
    )
    from rifflelab.models.estimate import Estimate
    from rifflelab.models.refusal import Refusal
    from rifflelab.models.riffles.base import RiffleModel
    from rifflelab.plotted import Fit
    from rifflelab.workflows.analysis.classes.class_fit import ClassFit

__all__ = [
    "ClassFit",
    "Estimate",
    "Fit",
    "Refusal",
    "RiffleModel",
    "add",
    "audit",
    "deal",
    "find",
    "fit",
    "fit_class",
    "fit_packets",
    "load",
    "mix",
    "recordings",
    "save",
    "scan",
    "trick",
    "verdict",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'rifflelab' has no attribute {name!r}")
        # On first use, so that the command line starts without a numerical library.
        lighter = {"Refusal": "models.refusal", "add": "store", "recordings": "store"}
        lighter["scan"] = "pictures"
        return getattr(import_module(f"rifflelab.{lighter.get(name, 'functions')}"), name)

    def __dir__() -> list[str]:
        return __all__
