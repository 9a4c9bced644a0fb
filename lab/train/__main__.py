"""Renders the scenes and trains the networks of vision/weights: `python -m lab.train`."""

import argparse
from dataclasses import replace
from pathlib import Path

import cv2
import torch
from tqdm import trange

from lab.train import bank, lessons, networks
from lab.train.fit import Course, fit

WEIGHTS = Path(__file__).resolve().parents[2] / "vision" / "weights"
SHARDS = 80
COURSES = {
    "finder": Course(networks.Finder, lessons.finding, batch=16, steps=1500),
    "poser": Course(networks.Poser, lessons.posing, batch=64, steps=1500),
    "squarer": Course(networks.Squarer, lessons.squaring, batch=64, steps=1000),
    "reader": Course(networks.Reader, lessons.reading, batch=64, steps=1250),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m lab.train", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=COURSES, default=list(COURSES))
    parser.add_argument("--share", type=float, default=1, help="of the scenes and steps")
    parser.add_argument("--to", type=Path, default=WEIGHTS, help="the folder for the weights")
    args = parser.parse_args()
    # One thread gives the same weights every time. For two cores, run two with --only.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    shards = trange(max(1, round(SHARDS * args.share)), desc="rendering", disable=None)
    scenes = [scene for number in shards for scene in bank.shard(number)]
    for name in args.only:
        course = replace(COURSES[name], steps=max(1, round(COURSES[name].steps * args.share)))
        fit(name, course, scenes, args.to / f"{name}.onnx")


if __name__ == "__main__":
    main()
