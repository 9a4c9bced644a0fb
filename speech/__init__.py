"""Samples in, hearings out; text in, spoken samples out."""

import os

# onnxruntime reports to its makers unless this is set before it loads.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
