"""Every public name in one module. Each is written in the file for its job."""

from rifflelab.hands import Model, fit, fit_class, load, save
from rifflelab.models.estimate import Estimate
from rifflelab.models.refusal import Refusal
from rifflelab.models.riffles.base import RiffleModel
from rifflelab.other_shuffles import audit, fit_packets
from rifflelab.pictures import scan
from rifflelab.plotted import Fit
from rifflelab.questions import deal, find, mix, trick
from rifflelab.store import add, recordings
from rifflelab.verdicts import verdict
from rifflelab.workflows.analysis.classes.class_fit import ClassFit

__all__ = [
    "ClassFit",
    "Estimate",
    "Fit",
    "Model",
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
