"""Loads our own networks."""

import lzma
from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime

FOLDER = Path(__file__).with_name("weights")


@cache
def network(path: Path) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    stored = path.read_bytes()
    model = lzma.decompress(stored) if path.suffix == ".xz" else stored
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
