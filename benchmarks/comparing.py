"""How long `aias compare` takes, from reading to the report, on synthetic femurs with landmarks.

python benchmarks/comparing.py [--counts 32 400 4000]
"""

import argparse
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


def seconds(folder, flags):
    inputs = [folder / "curves.csv", "--landmarks", folder / "key.csv", "--out", folder / "out"]
    return timed_command("compare", *inputs, *flags)


def row(count):
    curves = KINDS["femurs"](count, 1)
    with tempfile.TemporaryDirectory() as name:
        folder, names = Path(name), [curve.name for curve in curves]
        write_marks(folder / "curves.csv", names, (c.points for c in curves))
        write_landmarks(folder / "key.csv", {c.name: c.landmarks for c in curves})
        return [f"{count:,}", *(f"{seconds(folder, flags):.1f} s" for flags in VARIANTS.values())]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--counts", nargs="+", type=int, default=[32, 400, 4000])
    table(["Curves", *VARIANTS], map(row, parser.parse_args().counts))


if __name__ == "__main__":
    main()
