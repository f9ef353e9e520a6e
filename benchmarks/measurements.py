"""Accuracy and speed of the measurements, on synthetic hips of known geometry and on real ones.

    python benchmarks/measurements.py [--count 500] [--data FOLDER] [--automatic TRUE FOUND]...

FOLDER holds the real sets `curves/femur_shadows`, `curves/hips` and `xrays/pelvis`. TRUE and FOUND
are folders of reference outlines and of those that `aias fit` found on the same films.
"""

import argparse
import csv
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d

import aias_app
from aias_app.curves.curve import Curve
from aias_app.curves.polyline import resample
from aias_app.curves.protocols import WHOLE_HIP
from aias_app.curves.synthetic.femur import TRACING_NOISE, femurs_with_geometry
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.curves.synthetic.pelvis import hips_with_truth
from aias_app.curves.synthetic.schematic import schematic_femurs
from aias_app.formats.pictures.images import read_image
from aias_app.measuring.kinds import columns
from aias_app.measuring.measure import Measurements, measure, measure_all
from aias_app.statistics.agreement import icc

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


def whole_hips(count: int) -> Iterator[list[object]]:
    hips, truths = zip(*hips_with_truth(count // 2, SEED), strict=True)
    found = list(measure_all(hips))
    for column in columns(WHOLE_HIP.measurements):
        pairs = zip(found, truths, strict=True)
        errors = np.abs([f.values.get(column.name, np.inf) - t[column.name] for f, t in pairs])
        figures = np.percentile(errors, [50, 95], method="higher")
        yield [column.title, *(f"{each:.2g} {column.unit('mm')}" for each in figures)]


def wobbled(curve: Curve, radius: float, reach: float, rng: np.random.Generator) -> Curve:
    """With noise of 0.8% of the head's radius, smooth over a Gaussian of `reach` radii."""
    points = resample(curve.points, 400) @ [1, 1j]
    noise = gaussian_filter1d(rng.normal(size=400), reach * radius / abs(points[1] - points[0]))
    normals = 1j * np.exp(1j * np.angle(np.gradient(points)))
    points += normals * noise * 0.008 * radius / noise.std()
    return replace(curve, points=np.c_[points.real, points.imag])


def real(data: Path) -> Iterator[list[object]]:
    with (data / "curves/femur_shadows/truth.csv").open() as stream:
        truth = {row["curve"]: float(row["head_diameter"]) for row in csv.DictReader(stream)}
    shadows = aias_app.read_curves(data / "curves/femur_shadows/curves")
    off = np.array([measure(c).values["head_diameter"] / truth[c.name] - 1 for c in shadows])
    yield ["femur_shadows: bias of the head's diameter", f"{off.mean():+.2%}"]
    yield ["95th percentile of its error", f"{np.percentile(abs(off), 95):.2%}"]

    hips = aias_app.read_curves(data / "curves/hips/curves")
    found, ms = timed(hips)
    yield [
        "hips: measured; ms each",
        f"{sum(bool(f.values) for f in found)} of {len(hips)}; {ms:.1f}",
    ]
    for title, names in (
        ("head or alpha angle", {"head_diameter", "alpha_angle"}),
        ("anything", {*MEASURES}),
    ):
        yield [f"A note on {title}", f"{np.mean([bool(names & {*f.notes}) for f in found]):.1%}"]
    rng = np.random.default_rng(SEED)
    for reach in (0.08, 0.2, 0.5):
        moves = [
            measure(wobbled(c, f.values["head_diameter"] / 2, reach, rng)).values.get(
                "alpha_angle", np.inf
            )
            - f.values["alpha_angle"]
            for c, f in [*zip(hips, found, strict=True)] * 3
            if f.values
        ]
        yield [
            f"Alpha moved over 10° by noise of reach {reach}",
            f"{np.mean(np.abs(moves) > 10):.1%}",
        ]

    angle, pairs = "neck_shaft_angle", []
    for curve in aias_app.read_curves(data.glob("xrays/pelvis/*/contours")):
        film = read_image(next(data.glob(f"xrays/pelvis/*/images/{curve.name[:4]}.*")))
        pairs.append((measure(curve), measure(curve, film=film.pixels)))
    for title, each in zip(("outline", "film"), zip(*pairs, strict=True), strict=True):
        counts = sum(angle in f.values for f in each), sum(angle not in f.notes for f in each)
        yield [
            f"pelvis: neck-shaft angles from the {title}",
            "{}, {} without doubt".format(*counts),
        ]
    gaps = [a.values[angle] - b.values[angle] for a, b in pairs if angle not in a.notes]
    yield ["Outline less film, where not doubted", f"{np.mean(gaps):+.1f}°, SD {np.std(gaps):.1f}°"]


def automatic(true: Path, found: Path) -> Iterator[list[object]]:
    """A specimen that was not found, or not measured, counts only in the first number."""
    tables = []
    for folder in (true, found):
        specimens = aias_app.read_specimens(folder)
        tables.append(
            {s.name: f.values for s, f in zip(specimens, measure_all(specimens), strict=True)}
        )
    for name in dict.fromkeys(name for row in tables[0].values() for name in row):
        rows = [[t.get(key, {}).get(name, np.nan) for t in tables] for key in tables[0]]
        both = np.array([row for row in rows if np.isfinite(row).all()])
        gaps = both[:, 1] - both[:, 0]
        spreads = f"{gaps.mean():+.2g}", f"{gaps.std(ddof=1):.2g}", f"{both[:, 0].std(ddof=1):.2g}"
        yield [name, f"{len(both)} of {len(rows)}", f"{icc(both).value:.3f}", *spreads]


def sides(path: Path) -> Iterator[list[object]]:
    """From a table of `aias measure` that has both hips of each subject."""
    with path.open(encoding="utf-8") as stream:
        rows = sorted(csv.DictReader(stream), key=lambda row: (row["subject"], row["side"]))
    for column in columns(WHOLE_HIP.measurements):
        pairs = np.array([float(row[column.name]) for row in rows]).reshape(-1, 2)
        figures = pairs.mean(), pairs.std(ddof=1), icc(pairs).value, np.diff(pairs).std(ddof=1)
        yield [column.title, *(f"{each:.3g}" for each in figures)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=500, help="0 leaves out the synthetic hips")
    parser.add_argument("--data", type=Path)
    parser.add_argument("--automatic", type=Path, nargs=2, action="append", default=[])
    parser.add_argument("--sides", type=Path, metavar="CSV", help="a table of whole hips")
    args = parser.parse_args()
    if args.count:
        title = "Absolute error, median / 95th percentile: lengths in %, angles in degrees"
        table(["Femurs", "Tracing", *MEASURES, "Empty cells"], accuracy(args.count), title)
        table(["Whole hip", "Median error", "95th percentile"], whole_hips(args.count))
        sets = {f"synthetic {kind}": make(args.count, SEED) for kind, make in KINDS.items()}
        sets["random scribbles"] = scribbles(args.count)
        table(["Set", "Curves", "Measured", "With a note", "ms a curve"], recognition(sets))
    if args.data:
        table(["Real hips", ""], real(args.data))
    if args.sides:
        table(["Measurement", "Mean", "SD", "ICC of sides", "SD of differences"], sides(args.sides))
    for true, found in args.automatic:
        header = ["Measurement", "Specimens", "ICC", "Bias", "SD of differences", "SD of reference"]
        table(header, automatic(true, found), str(true))


if __name__ == "__main__":
    main()
