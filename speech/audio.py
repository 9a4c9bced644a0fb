"""Sound as the recogniser takes it, and plain measures of it."""

import numpy as np
from numpy.typing import NDArray

Audio = NDArray[np.float32]

RATE = 16000
FRAME = 160
FRAME_S = FRAME / RATE
