"""The simulator, training and benchmarks. Not installed."""

import os

# These libraries report to their makers unless told otherwise before they load.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")
# As on a station, and before NumPy loads.
os.environ.update(OPENBLAS_NUM_THREADS="1", OPENCV_FOR_THREADS_NUM="1")
