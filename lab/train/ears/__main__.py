"""python -m lab.train.ears [gate] [spotter] [sureness] [alone]: by default all, in this order."""

import importlib
import sys

for name in sys.argv[1:] or ("gate", "spotter", "sureness", "alone"):
    importlib.import_module(f"lab.train.ears.{name}").train()
