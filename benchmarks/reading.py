"""Time reading and writing synthetic femurs, beside numpy's bare parser and printer.

python benchmarks/reading.py [--counts 4000 40000]
"""

import argparse
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from aias_app.curves import polyline
from aias_app.curves.curve import Curve
from aias_app.curves.synthetic.kinds import KINDS
from aias_app.formats.reading import read_specimens
from aias_app.formats.tabular.tables import write_marks
from aias_app.formats.writing import write_curves

from common.markdown import table

POINTS = 128


def femurs(count: int) -> list[Curve]:
    shapes = [polyline.resample(curve.points, POINTS) for curve in KINDS["femurs"](20, 1)]
    shifts = np.random.default_rng(1).uniform(0, 500, (count, 2))
    return [Curve(f"hip{k}", (shapes[k % 20] + shifts[k]).round(3)) for k in range(count)]


def tasks(folder: Path, curves: list[Curve]) -> Iterator[tuple[str, Callable[[], object]]]:
    """In order: each reads what an earlier one wrote."""

    def read(name: str) -> None:
        assert len(read_specimens([folder / name]).curves) == len(curves)

    def load(path: Path, columns: tuple[int, int]) -> np.ndarray:
        return np.loadtxt(path, delimiter=",", skiprows=1, usecols=columns)

    yield "Write a folder", lambda: write_curves(folder, curves, "csv")
    yield "Read a folder", lambda: read("curves")
    paths = list((folder / "curves").iterdir())
    yield (
        "numpy.loadtxt on the folder, numbers alone",
        lambda: [load(path, (0, 1)) for path in paths],
    )
    file = write_curves(folder, curves, "table")[0]
    yield "Read one table", lambda: read("curves.csv")
    yield "numpy.loadtxt on the table, numbers alone", lambda: load(file, (2, 3))
    whole = np.dtype([("curve", object), ("numbers", float, 3)])
    yield (
        "numpy.loadtxt on the whole table",
        lambda: np.loadtxt(file, whole, delimiter=",", skiprows=1),
    )
    text = file.read_text().replace(",", ";").replace(".", ",")
    file.write_text(re.sub(r"\n(?=\w+;1;)", "\n;;;\n", text), newline="\r\n")
    yield "Read it with semicolons, decimal commas and empty rows", lambda: read("curves.csv")
    write_curves(folder, curves, "tps")
    yield "Read one TPS file", lambda: read("curves.tps")
    names, marks = [c.name for c in curves], np.array([c.points for c in curves]) / 3
    yield "Write marks.csv", lambda: write_marks(folder / "marks.csv", names, marks)
    numbers = marks.reshape(-1, 2)
    yield "numpy.savetxt, numbers alone", lambda: np.savetxt(folder / "bare.csv", numbers)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--counts", type=int, nargs=2, default=[4000, 40000])
    small, large = parser.parse_args().counts
    seconds: dict[str, list[float]] = {}
    for count in (small, large):
        with tempfile.TemporaryDirectory() as folder:
            for title, task in tasks(Path(folder), femurs(count)):
                start = time.process_time()
                task()
                seconds.setdefault(title, []).append(time.process_time() - start)
    table(
        [f"CPU seconds, {POINTS} points a curve", f"{small:,} curves", f"{large:,}", "Ratio"],
        ([title, f"{a:.2f}", f"{b:.2f}", f"{b / a:.1f}"] for title, (a, b) in seconds.items()),
    )


if __name__ == "__main__":
    main()
