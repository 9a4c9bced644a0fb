"""Runs the networks in vision/weights, which `python -m lab.train` makes."""

import hashlib
from pathlib import Path

import numpy as np
import onnxruntime

from vision.crops import Array

WEIGHTS = Path(__file__).with_name("weights")


class Network:
    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        # The other cores are for hearing.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_cpu_mem_arena = False  # It would keep all that a whole picture took.
        options.log_severity_level = 3
        weights = path.read_bytes()
        self.version = hashlib.sha256(weights).hexdigest()[:16]
        self._model = onnxruntime.InferenceSession(
            weights, options, providers=["CPUExecutionProvider"]
        )

    def __call__(self, *pictures: Array) -> list[Array]:
        return list(self._model.run(None, {"pictures": np.stack(pictures)}))


def softmax(scores: Array) -> Array:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=-1, keepdims=True))


def sigmoid(scores: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2))
