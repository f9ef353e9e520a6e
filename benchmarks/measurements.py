"""Accuracy and speed of the femur measurements, on synthetic femurs of known geometry.

    python benchmarks/measurements.py [--count 500] [FOLDER ...]

For each FOLDER of curves it also counts those that are recognised as femurs.
"""

import argparse
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np

from aias_app.curves.curve import Curve
from aias_app.curves.polyline import resample
from aias_app.curves.synthetic.femur import TRACING_NOISE, femurs_with_geometry
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.curves.synthetic.schematic import schematic_femurs
from aias_app.formats.reading import read_curves
from aias_app.measuring.measure import Measurements, measure

from common.markdown import table

SEED = 77
MEASURES = "head_diameter", "neck_width", "neck_shaft_angle", "alpha_angle", "femoral_offset"
LENGTHS = "head_diameter", "neck_width", "femoral_offset"
FEMURS = {
    "Lifelike": femurs_with_geometry,
    "Schematic, corner": schematic_femurs,
    "Schematic, tangent": partial(schematic_femurs, rounded=True),
}
# The noise in mm, and the number of points that the outline is thinned to.
TRACINGS = ((TRACING_NOISE, None), (0.4, None), (TRACING_NOISE, 60))


def timed(curves: list[Curve]) -> tuple[list[Measurements], float]:
    """The measurements from the outlines alone, and CPU ms a curve."""
    bare = [replace(curve, landmarks={}) for curve in curves]
    start = time.process_time()
    found = [measure(curve) for curve in bare]
    return found, (time.process_time() - start) * 1000 / len(curves)


def accuracy(count: int) -> Iterator[list[object]]:
    for (kind, make), (noise, points) in product(FEMURS.items(), TRACINGS):
        curves, truths = zip(*make(count, SEED, noise), strict=True)
        found, _ = timed(
            [replace(c, points=resample(c.points, points)) if points else c for c in curves]
        )
        cells = []
        for name in MEASURES:
            true = np.array([getattr(truth, name) for truth in truths])
            errors = np.abs([each.values.get(name, np.inf) for each in found] - true)
            errors *= 100 / true if name in LENGTHS else 1
            median, high = np.percentile(errors, [50, 95], method="higher")
            cells.append(f"{median:.1f} / {high:.1f}")
        empty = sum(len(MEASURES) - len(each.values) for each in found)
        tracing = f"{noise} mm of noise" + (f", {points} points" if points else "")
        yield [kind, tracing, *cells, empty]


def scribbles(count: int) -> list[Curve]:
    """Smooth random paths, every other one closed: a few look like a femur by chance."""
    turns = np.random.default_rng(SEED).normal(0, 0.35, (count, 200))
    headings = [np.convolve(each, np.ones(9) / 9, "same").cumsum() for each in turns]
    paths = np.stack([np.cos(headings), np.sin(headings)], -1).cumsum(1)
    return [Curve("", path, closed=number % 2 == 1) for number, path in enumerate(paths)]


def recognition(sets: dict[str, list[Curve]]) -> Iterator[list[object]]:
    for name, curves in sets.items():
        found, ms = timed(curves)
        measured = [each for each in found if each.values]
        noted = sum(bool(each.notes) for each in measured)
        yield [name, len(curves), len(measured), noted, f"{ms:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="*", type=Path)
    parser.add_argument("--count", type=int, default=500)
    args = parser.parse_args()
    title = "Absolute error, median / 95th percentile: lengths in %, angles in degrees"
    table(["Femurs", "Tracing", *MEASURES, "Empty cells"], accuracy(args.count), title)
    sets = {f"synthetic {kind}": make(args.count, SEED) for kind, make in KINDS.items()}
    sets["random scribbles"] = scribbles(args.count)
    sets |= {str(folder): read_curves([folder]).curves for folder in args.folders}
    table(["Set", "Curves", "Measured", "With a note", "ms a curve"], recognition(sets))


if __name__ == "__main__":
    main()
