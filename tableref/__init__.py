"""A referee for table games. No Python name here is public: use the commands."""

import os

# Each sense has its own thread. These libraries' pools would only spin on the others' cores.
os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OPENCV_FOR_THREADS_NUM"] = "1"
