"""How near a few clicks bring the live-wire to reference outlines, beside its peers.

    python benchmarks/livewire.py FOLDER [--clicks 12] [--miss 0] [--closed]

FOLDER holds images/ and contours/ (x,y tables), paired by name, at any depth. Clicks are evenly
spaced along each reference. OpenCV's intelligent scissors are included if it is installed.
"""

import argparse
import importlib.util
import time
from itertools import pairwise
from pathlib import Path

import numpy as np
from PIL import Image
from scipy.interpolate import CubicSpline

from aias_app.curves.polyline import arc_lengths, path, resample
from aias_app.curves.spline import through
from aias_app.imaging.trace import Trace

from common.markdown import table
from common.outlines import distance

# In the window a click slides by up to 4 screen pixels, on a canvas some 600 high.
REACH = 4 / 600


def live_wire(pixels, clicks):
    trace = Trace(tuple(clicks[0]))
    for click in clicks[1:]:
        trace = trace.to(tuple(click), pixels, REACH * min(pixels.shape))
    return through(trace.handles)


def own_spline(pixels, clicks):
    return through(clicks)


def cubic_spline(pixels, clicks):
    arc = arc_lengths(clicks)
    return CubicSpline(arc, clicks)(np.linspace(0, arc[-1], 500))


def scissors(pixels, clicks):
    import cv2

    tool = cv2.segmentation.IntelligentScissorsMB()
    # The settings of OpenCV's tutorial.
    tool.setEdgeFeatureCannyParameters(32, 100)
    tool.setGradientMagnitudeMaxLimit(200)
    tool.applyImage(cv2.normalize(pixels, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U))
    nearest = np.rint(clicks).clip(0, np.array(pixels.shape[::-1]) - 1).astype(int).tolist()
    legs = []
    for start, end in pairwise(nearest):
        tool.buildMap(start)
        legs.append(tool.getContour(end).reshape(-1, 2))
    return np.concatenate(legs).astype(float)


def cells(method, cases, clicks):
    began = time.process_time()
    found = [method(pixels, clicked) for pixels, clicked, _ in cases]
    each = 1000 * (time.process_time() - began) / len(cases) / clicks
    errors = [distance(points, case[2]) for points, case in zip(found, cases, strict=True)]
    return f"{np.median(errors):.2f}", f"{np.quantile(errors, 0.9):.2f}", f"{each:.1f}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--clicks", type=int, default=12)
    parser.add_argument("--miss", type=float, default=0, help="SD of the clicks' error, pixels")
    parser.add_argument("--closed", action="store_true")
    args = parser.parse_args()

    rng, cases = np.random.default_rng(0), []
    for file in sorted(args.folder.glob("**/images/*")):
        contour = file.parents[1] / "contours" / f"{file.stem}.csv"
        reference = np.loadtxt(contour, delimiter=",", skiprows=1)
        clicks = resample(reference, args.clicks, args.closed)
        clicks += rng.normal(0, args.miss, clicks.shape)
        pixels = np.array(Image.open(file).convert("F"))
        cases.append((pixels, path(clicks, args.closed), path(reference, args.closed)))

    methods = {"Live-wire": live_wire, "Spline": own_spline, "Cubic spline, scipy": cubic_spline}
    if importlib.util.find_spec("cv2"):
        methods["Intelligent scissors, OpenCV"] = scissors
    table(
        ["Method", "Median, px", "90th percentile, px", "CPU ms a click"],
        ([name, *cells(method, cases, args.clicks)] for name, method in methods.items()),
        f"{len(cases)} images, {args.clicks} clicks",
    )


if __name__ == "__main__":
    main()
