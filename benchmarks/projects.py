"""How long a large project keeps its user waiting, in the real window.

    python benchmarks/projects.py [--curves 1000 10000] [--folder DIR]

The curves are synthetic femurs, and then whole hips of three parts. Each time includes the
repainting and, for an edit, the wait for the disk. The project is written in DIR, by default a
temporary folder. With no screen, run it under xvfb-run.
"""

import argparse
import time
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from aias_app.curves.protocols import WHOLE_HIP
from aias_app.curves.synthetic.femur import femurs
from aias_app.curves.synthetic.pelvis import hips_with_truth
from aias_app.gui.shell.launch import Launch
from aias_app.gui.shell.window import Window
from aias_app.study.editing import edits, review, tracings
from aias_app.study.project.file import write_project
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

from common.desktop import application
from common.markdown import table


def milliseconds(action, repeats=20, between=lambda: None):
    times = []
    for number in range(repeats):
        start = time.perf_counter()
        action(number)
        QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - start))
        between()
    return f"{np.median(times):,.0f}" + (f" / {max(times):,.0f}" if repeats > 1 else "")


def femur_study(count):
    shapes = islice(cycle(map(Specimen.of, femurs(200, 0))), count)
    return edits.add_specimens(Study(), (replace(s, id=f"femur_{k}") for k, s in enumerate(shapes)))


def hip_study(count):
    hips = islice(cycle(Specimen.of(hip) for hip, _ in hips_with_truth(100, 0)), count)
    named = (replace(h, id=f"p{k // 2}_{h.side}", subject=f"p{k // 2}") for k, h in enumerate(hips))
    return edits.add_specimens(Study(protocol=WHOLE_HIP), named)


def measure(window, path, study):
    write_project(path, study)
    count = len(study.specimens)
    document, listing, saver = window.document, window.listing, window.project.saver

    def open_it(_):
        window.open_paths([path])
        while len(document.study.specimens) != count:
            time.sleep(0.002)
            QApplication.processEvents()

    def move(number):
        moved = replace(document.outline, handles=document.outline.handles + 1)
        document.edit("Move", tracings.put_outline, document.current, document.part, moved)

    def check(_):
        document.edit("Check", review.set_status, document.current, "checked", document.signature())

    def set_side(_):
        document.edit("Side", edits.update_specimens, document.selection, side="left")

    found = {"Open": milliseconds(open_it, 1)}
    window.pages.turn_to("Annotate")
    document.jobs.close()
    QApplication.processEvents()
    bar = listing.table.verticalScrollBar()
    found["Scroll the list"] = milliseconds(lambda n: bar.setValue(n * count // 20))
    found["Next curve"] = milliseconds(lambda _: listing.step(1))
    found["Edit a curve"] = milliseconds(move, between=saver.flush)
    found["Edit a curve, until it is on disk"] = milliseconds(lambda n: (move(n), saver.flush()))
    found["Mark as checked"] = milliseconds(check, between=lambda: (saver.flush(), listing.step(1)))
    found["Undo"] = milliseconds(lambda _: document.undo(), between=saver.flush)
    found["A letter in the search"] = milliseconds(
        lambda n: listing.filters.search.setText("_123"[:n]), 5
    )
    listing.filters.search.clear()
    found["Select all"] = milliseconds(lambda _: listing.table.selectAll(), 1)
    found["Set the side of all"] = milliseconds(set_side, 1, saver.flush)
    window.project.new()
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--curves", type=int, nargs="+", default=[1000, 10_000])
    parser.add_argument("--folder", type=Path)
    args = parser.parse_args()
    with application(args.folder) as (app, folder):
        window = Window()
        launch = Launch(window, [], None)
        window.show()
        while not launch.done:
            app.processEvents()
        studies = {f"{n:,} curves": femur_study(n) for n in args.curves}
        studies[f"{args.curves[-1]:,} hips"] = hip_study(args.curves[-1])
        header = ["ms, median / worst", *studies]
        columns = [measure(window, Path(folder, f"{t}.aias"), studies.pop(t)) for t in header[1:]]
        window.close()
    table(header, ([row, *(column[row] for column in columns)] for row in columns[0]))


if __name__ == "__main__":
    main()
