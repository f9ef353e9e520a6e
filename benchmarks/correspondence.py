"""Measure correspondence beside fdasrsf, if that is installed, and print Markdown tables.

python benchmarks/correspondence.py [FOLDER] [--sets SET…] [--closed SET…] [--only PART…]
    [--beside CHECKOUT]

FOLDER holds SET/curves/*.csv, and perhaps SET/landmarks.csv as an answer key. A set named
SET_unseen is scored on the model of SET.
"""

import argparse
import contextlib
import io
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from itertools import compress, product
from pathlib import Path

import numpy as np

from aias_app.about import SAMPLE_DATA
from aias_app.correspondence.classic import MOST_PASSES
from aias_app.correspondence.freezing import freeze, freeze_unpooled
from aias_app.correspondence.methods import METHODS
from aias_app.correspondence.search import search
from aias_app.correspondence.settings import Settings
from aias_app.curves.curve import Array, Curve
from aias_app.curves.polyline import resample, stretch
from aias_app.curves.protocol import SOLE
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.formats.tabular.tables import write_marks
from aias_app.model.placement import coverage, landmark_misses
from aias_app.model.result import Result
from aias_app.study.build import build
from aias_app.threads import clock

from common.markdown import table
from common.outlines import read_set

Sets = dict[str, tuple[Curve, ...]]
AUTOMATIC = [name for name in METHODS if name != "hand-built"]
PEER = ["fdasrsf"] * bool(find_spec("fdasrsf"))
UNSEEN = "_unseen"
SEEDS = range(201, 204)  # not those that the defaults were chosen on


@cache
def run(curves: tuple[Curve, ...], method: str) -> Result:
    """The median in time of five runs, or one run of a slow method."""
    if method == "fdasrsf":
        return karcher_mean(curves)
    repeats = 1 if method == "mdl-classic" else 5
    results = [build(curves, Settings(method, use_landmarks=False)) for _ in range(repeats)]
    return sorted(results, key=lambda result: result.seconds)[repeats // 2]


def karcher_mean(curves: tuple[Curve, ...]) -> Result:
    """It is handed evenly spaced points that run one way; closed curves cut at a common start."""
    import fdasrsf
    from fdasrsf.curve_functions import find_rotation_and_seed_unique

    even = run(curves, "arc-length")
    points = np.concatenate([even.marks, even.marks[:, : curves[0].closed]], axis=1)
    count = points.shape[1]
    with contextlib.redirect_stdout(io.StringIO()):
        peer = fdasrsf.fdacurve(points.T.copy(), mode="O", N=count, scale=False)
        began = clock()
        peer.karcher_mean(cores=1)
        seconds = clock() - began
    warps = np.array(
        [
            find_rotation_and_seed_unique(peer.q_mean, q, 0, 0.0, True, "DP")[2]
            for q in peer.q.transpose(2, 0, 1)
        ]
    )
    first, last = even.positions[0][:, :1], even.positions[0][:, -1:]
    positions, history = [first + warps * (last - first)], np.array([[seconds, 0, 0]])
    return Result(even.specimen_set, even.settings, positions, history)


def landmark_error(result: Result) -> float:
    names = sorted(result.specimen_set.curves(SOLE)[0].landmarks)
    return float(
        np.nanmean(
            landmark_misses(result.specimen_set.curves(SOLE), result.mark_positions, names)[0]
        )
    )


def accuracy(sets: Sets) -> None:
    def cell(result: Result) -> str:
        error = (
            f" / {landmark_error(result):.3f}"
            if result.specimen_set.curves(SOLE)[0].landmarks
            else ""
        )
        return f"{result.dl:.2f}{error}" + " (collapsed)" * result.coverage.collapsed

    rows = [[m, *(cell(run(curves, m)) for curves in sets.values())] for m in AUTOMATIC + PEER]
    table(["Method", *sets], rows, "Description length / landmark error in % of length")


def starts(sets: Sets) -> None:
    def shuffled(curve: Curve, rng: np.random.Generator) -> Curve:
        points = np.roll(curve.points, rng.integers(len(curve.points)) * curve.closed, axis=0)
        return replace(curve, points=points[:: rng.choice([1, -1])])

    def turned(curve: Curve, rng: np.random.Generator) -> Curve:
        angle = rng.uniform(0, 2 * np.pi)
        turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
        landmarks = {name: tuple(at @ turn) for name, at in curve.landmarks.items()}
        return replace(curve, points=curve.points @ turn, landmarks=landmarks)

    def cell(curves: tuple[Curve, ...], changes: list) -> str:
        rng = np.random.default_rng(0)
        for change in changes:
            curves = tuple(change(curve, rng) for curve in curves)
        result = build(curves, Settings(use_landmarks=False))
        doubted = sum(len(each.curves) for each in result.findings if each.kind == "in doubt")
        return f"{landmark_error(result):.3f}" + f" ({doubted})" * bool(doubted)

    keyed = {name: curves for name, curves in sets.items() if curves[0].landmarks}
    cases = {
        "As given": [],
        "Starts and directions shuffled": [shuffled],
        "Turned at random": [turned],
        "Both": [shuffled, turned],
    }
    rows = [[case, *(cell(each, how) for each in keyed.values())] for case, how in cases.items()]
    table(["Curves", *keyed], rows, "The default's landmark error (curves flagged as in doubt)")


def synthetic(_: Sets) -> None:
    drawn = {kind: [tuple(draw(20, seed)) for seed in SEEDS] for kind, draw in KINDS.items()}
    rows = [
        [m, *(f"{np.mean([landmark_error(run(c, m)) for c in drawn[k]]):.3f}" for k in KINDS)]
        for m in ["anatomical", "combined", "arc-length", *PEER]
    ]
    table(["Method", *KINDS], rows, f"Landmark error on {len(SEEDS)} synthetic sets of 20")


def speed(sets: Sets) -> None:
    def cell(curves: tuple[Curve, ...], method: str) -> str:
        seconds = run(curves, method).seconds
        ours = PEER and method in ("anatomical", "combined")
        return f"{1000 * seconds:,.1f}" + (
            f" ({run(curves, 'fdasrsf').seconds / seconds:,.0f}×)" if ours else ""
        )

    rows = [[m, *(cell(curves, m) for curves in sets.values())] for m in AUTOMATIC + PEER]
    table(["Method", *sets], rows, "Search time in ms (times faster than fdasrsf)")


def whole_call(sets: Sets) -> None:
    def cell(curves: tuple[Curve, ...], method: str, wanted: str) -> str:
        times = []
        for _ in range(9):
            began = clock()
            getattr(build(curves, Settings(method, use_landmarks=False)), wanted)
            times.append(clock() - began)
        seconds = np.median(times)
        faster = f" ({run(curves, 'fdasrsf').seconds / seconds:,.0f}×)" if PEER else ""
        return f"{1000 * seconds:,.1f}{faster}"

    cases = product(("anatomical", "combined"), ("scores", "findings"))
    rows = [[*case, *(cell(each, *case) for each in sets.values())] for case in cases]
    title = "The whole call `build(curves)` in ms (times faster than fdasrsf)"
    table(["Method", "Up to its", *sets], rows, title)


def classic(sets: Sets) -> None:
    rows: list[list[object]] = [["Once settled"], ["After 40 passes"]]
    for curves in sets.values():
        steps = list(search(curves, Settings("mdl-classic", use_landmarks=False)))
        early = next(step for step in steps if step.progress >= 40 / MOST_PASSES)
        seconds, dl, _ = run(curves, "combined").history.T
        for row, step in zip(rows, (steps[-1], early), strict=True):
            passed = seconds[dl <= step.dl].min(initial=np.inf)
            row.append(f"{1000 * passed:.1f} ms ({step.seconds / passed:,.0f}×)")
    table(["Its DL", *sets], rows, "When combined passes the classic search (times sooner)")


def frozen(sets: Sets, unseen: Sets) -> None:
    def moves(scores: Array, others: Array) -> str:
        moved = np.abs(scores - others)[:, :5]
        return f"{np.median(moved):.3f} / {moved.max():.2f}"

    def again(curves: tuple[Curve, ...], method: str) -> str:
        result = run(curves, method)
        return moves(result.frozen.score(curves).scores, result.scores)

    def left_out(curves: tuple[Curve, ...], method: str) -> str:
        result, folds = run(curves, method), np.arange(len(curves)) % 10
        scores = np.empty_like(result.scores)
        for out in (folds == fold for fold in range(10)):
            rest = ~out & result.included
            matcher = freeze([*compress(curves, rest)], result.positions[0][rest], result.settings)
            model = replace(result.frozen, matchers={SOLE: matcher})
            scores[out] = model.score([*compress(curves, out)]).scores
        return moves(scores, result.scores)

    def pooling(curves: tuple[Curve, ...], method: str) -> str:
        held, rest = curves[::3], [curve for k, curve in enumerate(curves) if k % 3]
        result = build(rest, Settings(method, use_landmarks=False, keep_misfits=True))
        exact = freeze_unpooled(rest, result.positions[0], result.settings)
        models = result.frozen, replace(result.frozen, matchers={SOLE: exact})
        return moves(*(model.score(held).scores for model in models))

    for cell, title in (
        (again, "Training curves scored again"),
        (left_out, "The same, left out of the matcher in ten folds"),
        (pooling, "Unseen curves, against a model that keeps every outline"),
    ):
        methods = "anatomical", "combined", "aias"
        rows = [[m, *(cell(curves, m) for curves in sets.values())] for m in methods]
        table(["Method", *sets], rows, f"{title}: median / worst move of five scores, in SD")
    for name, curves in unseen.items():
        model = run(sets[name.removesuffix(UNSEEN)], "anatomical").frozen
        scored = model.score(curves)
        cover = coverage(scored.positions, model.shape.topology)
        print(f"{name}: {cover}, {scored.poor_fits.sum()} of {len(curves)} flagged\n")


def free_ends(_: Sets) -> None:
    rows = []
    for method in ("anatomical", "combined", "aias"):
        figures, settings = [], Settings(method, use_landmarks=False)
        for seed in SEEDS:
            whole = KINDS["femurs"](32, seed)
            cuts = np.random.default_rng(seed).uniform(0, 0.08, (32, 2))
            pieces = [
                replace(curve, points=stretch(curve.points, start, 1 - end))
                for curve, (start, end) in zip(whole, cuts, strict=True)
            ]
            fixed, free = build(pieces, settings), build(pieces, replace(settings, free_ends=True))
            uncut = build(whole, settings).model.total_variance
            span = (np.ptp(free.positions[0], axis=1) * (1 - cuts.sum(1))).min()
            figures.append([r.model.total_variance / uncut for r in (fixed, free)] + [span])
        worst = [*np.max(figures, axis=0)[:2], np.min(figures, axis=0)[2]]
        rows.append([method, *(f"{each:.2f}" for each in worst)])
    header = ["Method", "Variance, fixed ends", "Variance, free ends", "Least span"]
    table(header, rows, f"Cut synthetic femurs relative to the uncut, worst of {len(SEEDS)} sets")


def scale(_: Sets, beside: Path | None) -> None:
    def cell(command: list, checkout: Path | None) -> str:
        began = time.perf_counter()
        process = subprocess.Popen(command, cwd=checkout, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        assert status == 0
        return f"{time.perf_counter() - began:.1f} s, {usage.ru_maxrss / 1e6:.2f} GB"

    checkouts = {"This version": None} | ({beside.name: beside} if beside else {})
    curves, rows = KINDS["femurs"](40_000, 101), []
    with tempfile.TemporaryDirectory() as folder:
        for count in (4_000, 40_000):
            file, some = Path(folder, "femurs.csv"), curves[:count]
            points = (resample(curve.points, 200).round(3) for curve in some)
            write_marks(file, [curve.name for curve in some], points)
            for method in ("anatomical", "combined"):
                command = [sys.executable, "-m", "aias_app", "build", file, "--out", folder]
                cells = (cell([*command, "--method", method], each) for each in checkouts.values())
                rows.append([method, f"{count:,}", *cells])
    title = "`aias build` on a table of synthetic femurs of 200 points, from start to export"
    table(["Method", "Curves", *checkouts], sorted(rows), title)


def main() -> None:
    parts = [accuracy, starts, speed, whole_call, classic, frozen, free_ends, synthetic, scale]
    names = [part.__name__ for part in parts]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=SAMPLE_DATA)
    parser.add_argument("--sets", nargs="+", metavar="SET", help="default: all")
    parser.add_argument("--closed", nargs="+", default=[], metavar="SET")
    parser.add_argument("--only", nargs="+", choices=names, default=names)
    parser.add_argument("--beside", type=Path, metavar="CHECKOUT", help="of another version")
    args = parser.parse_args()
    chosen = args.sets or [each.parent.name for each in sorted(args.folder.glob("*/curves"))]
    sets = {name: tuple(read_set(args.folder / name, name in args.closed)) for name in chosen}
    unseen = {name: sets.pop(name) for name in chosen if name.endswith(UNSEEN)}
    for part in parts:
        if part.__name__ in args.only:
            part(sets, *{frozen: [unseen], scale: [args.beside]}.get(part, []))


if __name__ == "__main__":
    main()
