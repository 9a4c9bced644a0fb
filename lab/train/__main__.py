"""Renders the scenes and trains the networks of vision/weights: `python -m lab.train`.

The first term is short, on plain scenes. The second adds hard scenes, and in them the places where
the first term's networks see a piece and there is none. The reader has a third, which adds
narrow sixes. A run that is stopped can be resumed.
"""

import argparse
import shutil

import cv2
import torch
from tqdm import tqdm

from lab.render.scenes import Scene
from lab.train import bank, lessons, networks
from lab.train.fit import Course, fit
from vision.networks import WEIGHTS

COURSES = {
    "finder": Course(networks.Finder, lessons.finding, batch=16, steps=(1500, 5500)),
    "squarer": Course(networks.Squarer, lessons.squaring, batch=64, steps=(1000, 3500)),
    "poser": Course(networks.Poser, lessons.posing, batch=64, steps=(1500, 4000)),
    "reader": Course(networks.Reader, lessons.reading, batch=64, steps=(1250, 3500, 400)),
}


def scenes(shards: range) -> list[Scene]:
    return [one for number in tqdm(shards, "rendering", disable=None) for one in bank.shard(number)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m lab.train", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=COURSES, default=list(COURSES))
    args = parser.parse_args()
    # One thread gives the same weights every time.
    torch.set_num_threads(1)
    cv2.setNumThreads(1)
    plain, hard = scenes(bank.PLAIN_SHARDS), scenes(bank.HARD_SHARDS)
    terms = [plain, plain + 2 * hard, plain + 2 * hard + 30 * scenes(bank.SIXES_SHARDS)]
    for name, course in COURSES.items():
        if not bank.weights(name, 0).exists():
            fit(name, course, 0, terms[0])
    for name in args.only:
        for term in range(1, len(COURSES[name].steps)):
            fit(name, COURSES[name], term, terms[term])
        shutil.copyfile(bank.weights(name, term), WEIGHTS / f"{name}.onnx")


if __name__ == "__main__":
    main()
