"""How long each step of a hip study takes in the real window, and how long the window stalls.

    python benchmarks/study.py [--pelves 40 400] [--films 6 60]

The hips and films are synthetic. A step lasts until all the work that it starts has ended. With no
screen, run it under xvfb-run.
"""

import argparse
import time
from pathlib import Path
from unittest.mock import patch

import numpy as np
import PIL.Image
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QApplication, QFileDialog

from aias_app.curves.synthetic.pelvis import hips_with_truth
from aias_app.formats.tabular.tables import write_points, write_table
from aias_app.gui.controls.format_dialog import FormatDialog
from aias_app.gui.shell.launch import Launch
from aias_app.gui.shell.window import Window
from aias_app.imaging.synthetic.film import hip_film

from common.desktop import application
from common.markdown import table

TRACED = 3
QUIET = 0.6  # seconds with no job, after which none is still to start


def waited(window, step):
    """Seconds until the last job ends, and the longest that a timer of 10 ms was late."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=10), [time.perf_counter()]
    busy = ticks[0]

    def tick():
        nonlocal busy
        ticks.append(time.perf_counter())
        preview = QApplication.activeModalWidget()
        if len(ticks) == 2 or preview or window.document.jobs.running:
            busy = ticks[-1]
        if preview and not window.document.jobs.running:
            preview.accept()
        elif ticks[-1] - busy > QUIET:
            loop.quit()

    step()
    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return f"{busy - ticks[0]:.2f} / {1000 * np.diff(ticks).max() - 10:.0f}"


def command(window, text, path=None):
    """Choose that entry of the menus, and answer its file dialog with the path."""
    entries = window.findChildren(QAction)
    entry = next(each for each in entries if each.text().replace("&", "").startswith(text))
    with patch.object(QFileDialog, "getSaveFileName", return_value=(str(path), "")):
        entry.trigger()
    for dialog in window.findChildren(FormatDialog):
        dialog.chosen.emit(path, "csv")
        dialog.deleteLater()


def outlines(window, folder, pelves):
    for hip, _ in hips_with_truth(pelves, 5):
        parts = {name: curve.points for name, curve in hip.curves.items()}
        rows = [(name, *point) for name, points in parts.items() for point in points.tolist()]
        write_table(folder / f"hips/{hip.name}.csv", ("structure", "x", "y"), rows)
    yield "Import a folder of hips", lambda: window.open_paths([folder / "hips"])
    yield "Model", lambda: window.pages.turn_to("Model").bar.run.trigger()
    yield "Results", lambda: window.pages.turn_to("Results")
    for text, name in (
        ("Study table, a row a specimen", "table.xlsx"),
        ("Study report", "report.html"),
        ("Measurements…", "measurements.csv"),
        ("Curves and annotations", "curves"),
    ):
        yield f"Export {name}", lambda text=text, name=name: command(window, text, folder / name)
        assert (folder / name).exists()


def films(window, folder, count):
    (folder := folder / "films").mkdir()
    for number in range(count):
        film = hip_film(700 + number, (760, 900), "pelvis")
        PIL.Image.fromarray(film.image.pixels).save(folder / f"p{number}.png", compress_level=1)
        for side, points in film.outlines.items() if number < TRACED else ():
            write_points(folder / f"p{number}_{side}.csv", points)
    yield "Import films", lambda: window.open_paths([folder])
    yield f"Learn from {TRACED}, and trace the rest", lambda: command(window, "Trace all remaining")
    assert len(window.document.study.specimens) == 2 * count
    sheet = folder / "overlays.pdf"
    yield "Export a contact sheet", lambda: command(window, "Contact sheet", sheet)
    assert sheet.exists()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pelves", type=int, nargs="*", default=[40, 400])
    parser.add_argument("--films", type=int, nargs="*", default=[6, 60])
    args = parser.parse_args()
    with application() as (app, home):
        window = Window()
        launch = Launch(window, [], None)
        window.show()
        while not launch.done:
            app.processEvents()
        window.project.may_leave = lambda: True
        for steps, noun, sizes in ((outlines, "pelves", args.pelves), (films, "films", args.films)):
            rows = {}
            for size in sizes:
                (folder := Path(home, f"{size} {noun}")).mkdir()
                for title, step in steps(window, folder, size):
                    rows.setdefault(title, [title]).append(waited(window, step))
                window.project.new()
            table(["Seconds / longest stall in ms", *(f"{n} {noun}" for n in sizes)], rows.values())
        window.close()


if __name__ == "__main__":
    main()
