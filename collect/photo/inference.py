"""Running the two networks that training/ makes, on this machine's CPU."""

import os
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

Network = Literal["finder", "namer"]


def answer_of(network: Network, pixels: NDArray[np.float32]) -> NDArray[np.float32]:
    answer: NDArray[np.float32] = _session(network).run(None, {"pixels": pixels})[0]
    return answer


@cache
def _session(network: Network) -> "InferenceSession":
    # The library reports its use to its makers unless it is told not to before it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.enable_cpu_mem_arena = False  # a server would keep the largest picture's memory
    options.log_severity_level = 3
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    weights = (files("rifflelab.data") / f"index_{network}.onnx").read_bytes()
    return onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
