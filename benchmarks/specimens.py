"""Measure models of several parts, and carried landmarks, and print Markdown tables.

python benchmarks/specimens.py [--sets FOLDER] [--closed SET…] [--parts TRAIN TEST] [--only PART…]

FOLDER holds SET/curves/*.csv and SET/landmarks.csv. TRAIN and TEST hold specimens of several
structures.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

import aias_app as aias
from aias_app.correspondence.pins import landmark_positions
from aias_app.curves.polyline import resample
from aias_app.curves.synthetic.pelvis import hips_with_truth
from aias_app.formats.tabular.tables import write_marks

from common.markdown import table
from common.outlines import read_set

DRAWS = 10
PIECES = [("femur", 200), ("sourcil", 60), ("second sourcil", 60)]


def landmarks(args):
    def miss(curves, count, seed):
        order = np.random.default_rng(seed).permutation(len(curves))
        given, rest = ([curves[k] for k in rows] for rows in (order[:count], order[count:]))
        found = aias.propose_landmarks([*given, *(replace(c, landmarks={}) for c in rest)])
        placed, names = [replace(c, landmarks=found[c.name]) for c in rest], [*given[0].landmarks]
        misses = landmark_positions(placed, names) - landmark_positions(rest, names)
        return 100 * np.nanmean(np.abs(misses - np.rint(misses) * rest[0].closed))

    rows = []
    for key in sorted(args.sets.glob("*/landmarks.csv")):
        curves = read_set(key.parent, key.parent.name in args.closed)
        misses = [[miss(curves, count, seed) for seed in range(DRAWS)] for count in (1, 5)]
        rows.append([key.parent.name, *(f"{np.mean(m):.3f} ({max(m):.3f})" for m in misses)])
    title = f"Mean miss of proposals in % of length: the mean of {DRAWS} draws (the worst)"
    table(["Set", "From one curve", "From five"], rows, title)


def lacking(args):
    if not args.parts:
        return
    train, test = map(aias.read_specimens, args.parts)
    model = aias.build(train).frozen
    whole, rows = model.score(test), []
    for name, marks in model.shape.topology.slices.items():
        shapes = whole.shapes.copy()
        shapes[:, marks] = np.nan
        moved = (model.shape.scores(shapes) - whole.scores)[:, :5]
        rows.append([name, *(f"{each:.2f}" for each in np.sqrt((moved**2).mean(0)))])
    header = ["Without", *(f"Mode {k}" for k in range(1, 6))]
    table(header, rows, "RMS change of an unseen specimen's scores when it lacks a part, in SD")


def scale(_):
    """Each specimen is a blend of two synthetic right hips, with a second sourcil above."""
    drawn = []
    for hip, _ in hips_with_truth(500, 101)[::2]:
        femur, roof = (hip.curves[name].points for name in ("femur", "sourcil"))
        femur, roof = (p if p[0, 0] < p[-1, 0] else p[::-1] for p in (femur, roof))
        drawn.append(np.vstack([resample(femur, 200), resample(roof, 60), resample(roof - 9, 60)]))
    random, rows = np.random.default_rng(0), []
    with tempfile.TemporaryDirectory() as folder:
        for count in (4_000, 40_000):
            pairs, file = random.integers(len(drawn), size=(count, 2)), Path(folder, "hips.csv")
            blends = ((0.8 * drawn[a] + 0.2 * drawn[b]).round(3) for a, b in pairs)
            write_marks(file, [f"hip_{k}" for k in range(count)], blends, PIECES)
            command = [
                sys.executable,
                "-m",
                "aias_app",
                "build",
                file,
                "--out",
                Path(folder, "out"),
            ]
            _, status, used = os.wait4(subprocess.Popen(command, stderr=subprocess.DEVNULL).pid, 0)
            assert status == 0
            seconds = used.ru_utime + used.ru_stime
            rows.append([f"{count:,}", f"{seconds:.1f}", f"{used.ru_maxrss / 1e6:.2f}"])
    title = "`aias build` on a table of synthetic specimens of three structures, start to export"
    table(["Specimens", "CPU seconds", "Peak GB"], rows, title)


def main():
    parts = {each.__name__: each for each in (landmarks, lacking, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sets", type=Path, default=aias.SAMPLE_DATA)
    parser.add_argument("--closed", nargs="+", default=[], metavar="SET")
    parser.add_argument("--parts", nargs=2, type=Path, metavar=("TRAIN", "TEST"))
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    args = parser.parse_args()
    for name in args.only:
        parts[name](args)


if __name__ == "__main__":
    main()
