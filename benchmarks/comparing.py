"""How long `aias compare` takes, from reading to the report, and how many times `aias build`.

python benchmarks/comparing.py [--counts 32 400 4000] [--sets FOLDER…]

Counts are of synthetic femurs. A set's folder holds curves/ and landmarks.csv.
"""

import argparse
import statistics
import tempfile
from pathlib import Path

from aias_app.curves.synthetic.kinds import KINDS
from aias_app.formats.tabular.landmarks import write_landmarks
from aias_app.formats.tabular.tables import write_marks

from common.markdown import table
from common.timing import timed_command

QUICK = ["--no-strict", *(f"--method={name}" for name in ("anatomical", "combined", "aias"))]
VARIANTS = {
    "All seven methods": [],
    "Without strict": ["--no-strict"],
    "Three, without strict": QUICK,
}


def row(title, curves, key, out):
    inputs = [curves, "--landmarks", key, "--out", out]
    build = statistics.median(timed_command("build", *inputs) for _ in range(3))
    seconds = (timed_command("compare", *inputs, *flags) for flags in VARIANTS.values())
    return [title, f"{build:.2f} s", *(f"{each:.1f} s ({each / build:.0f}×)" for each in seconds)]


def synthetic_row(count, folder):
    curves = KINDS["femurs"](count, 1)
    write_marks(folder / "curves.csv", [c.name for c in curves], (c.points for c in curves))
    write_landmarks(folder / "key.csv", {c.name: c.landmarks for c in curves})
    return row(f"{count:,} femurs", folder / "curves.csv", folder / "key.csv", folder / "out")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--counts", nargs="*", type=int, default=[32, 400, 4000])
    parser.add_argument("--sets", nargs="*", type=Path, default=[])
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        out = Path(name, "out")
        rows = [row(each.name, each / "curves", each / "landmarks.csv", out) for each in args.sets]
        rows += [synthetic_row(count, Path(name)) for count in args.counts]
    table(["Curves", "`aias build`", *VARIANTS], rows)


if __name__ == "__main__":
    main()
