"""Write the sample sets: `python sample_data/remake.py [FOLDER]`."""

import sys
from pathlib import Path

from aias_app.curves.synthetic.kinds import KINDS, SAMPLE_COUNTS, SAMPLE_SEED


def remake(folder: Path) -> None:
    for kind, count in SAMPLE_COUNTS.items():
        curves = folder / kind / "curves"
        curves.mkdir(parents=True, exist_ok=True)
        landmarks = ["curve,landmark,x,y\n"]
        for curve in KINDS[kind](count, SAMPLE_SEED):
            rows = "".join(f"{x:.2f},{y:.2f}\n" for x, y in curve.points)
            (curves / f"{curve.name}.csv").write_text("x,y\n" + rows, newline="\n")
            landmarks += [
                f"{curve.name},{name},{x:.2f},{y:.2f}\n" for name, (x, y) in curve.landmarks.items()
            ]
        (folder / kind / "landmarks.csv").write_text("".join(landmarks), newline="\n")


if __name__ == "__main__":
    remake(Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
