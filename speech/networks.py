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
    options.enable_cpu_mem_arena = False  # It would keep all that the longest call took.
    stored = path.read_bytes()
    model = lzma.decompress(stored) if path.suffix == ".xz" else stored
    return onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
