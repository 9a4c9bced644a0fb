"""python -m lab.train.ears [gate] [spotter] [sureness]: all three, in this order, by default."""

import importlib
import sys

import torch

torch.set_num_threads(1)
for name in sys.argv[1:] or ("gate", "spotter", "sureness"):
    importlib.import_module(f"lab.train.ears.{name}").train()
