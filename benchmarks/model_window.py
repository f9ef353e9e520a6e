"""How live the Model step stays during a run, and whether its memory stays flat.

    python benchmarks/model_window.py [FOLDER] [--sizes 32 3000] [--rounds 1000]

FOLDER holds curves; without it they are synthetic femurs. Larger sets are made of slightly
distorted copies. It opens the real window, so it needs a display. Memory is read on Linux only.
"""

import argparse
import gc
import os
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import shiboken6
from PySide6.QtCore import QEventLoop, Qt, QTimer

from aias_app.correspondence.settings import Settings
from aias_app.curves.curve import Curve
from aias_app.curves.protocol import SOLE
from aias_app.curves.synthetic.femur import femurs
from aias_app.formats.reading import read_specimens
from aias_app.gui.shell.window import Window
from aias_app.study.editing import edits
from aias_app.study.editing.tracings import put_outline
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

from common.desktop import application
from common.markdown import table

TICK_MS, SLIDE_MS = 10, 25
LEAST_SECONDS = 4  # runs are repeated for this long


def study_of(curves, count, method):
    rng, outlines = np.random.default_rng(0), []
    for number in range(count):
        curve = curves[number % len(curves)]
        distortion = np.eye(2) + rng.normal(0, 0.02, (2, 2)) * (number >= len(curves))
        made = Curve(f"curve_{number}", curve.points @ distortion, curve.closed)
        outlines.append(Specimen.of(made))
    return edits.add_specimens(Study(settings=Settings(method)), outlines)


def spin(until):
    loop, timer = QEventLoop(), QTimer(interval=2)
    timer.timeout.connect(lambda: until() and loop.quit())
    timer.start()
    loop.exec()
    timer.stop()


def idle(page):
    builder = page.builder
    return builder.outcome and not (builder.running or builder.stale) and page.board.drawn


def keep_running(page, interval, each_tick):
    """Press Run whenever a run has ended and is drawn. Returns the median seconds of a run."""
    timer = QTimer(interval=interval, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(each_tick)
    timer.start()
    seconds = []
    while sum(seconds) < LEAST_SECONDS:
        began = time.perf_counter()
        page.bar.run.trigger()
        spin(lambda: idle(page))
        seconds.append(time.perf_counter() - began)
    timer.stop()
    return np.median(seconds)


def lateness(page):
    """By how many milliseconds a steady timer is late."""
    ticks = []
    seconds = keep_running(page, TICK_MS, lambda: ticks.append(time.perf_counter()))
    return np.maximum(1000 * np.diff(ticks) - TICK_MS, 0), seconds


def slider_frames(page):
    """Milliseconds from each move of a slider until the shape and the slider are painted."""
    frames, board = [], page.board

    def slide():
        row, began = board.sliders.rows[0], time.perf_counter()
        row.slider.setValue(round(280 * np.sin(len(frames) / 9 + 1)))
        board.shape.view.plot.viewport().repaint()
        row.repaint()
        frames.append(1000 * (time.perf_counter() - began))

    keep_running(page, SLIDE_MS, slide)
    return frames


def responsiveness(window, page, curves, sizes):
    for count in sizes:
        # The classic search is the hardest on the loop: it makes very many small calls.
        for method in ("anatomical", "combined", "mdl-classic")[: 3 if count < 100 else 2]:
            window.document.reset(study_of(curves, count, method))
            page.bar.run.trigger()
            spin(lambda: idle(page))
            (late, seconds), frames = lateness(page), slider_frames(page)
            loop = f"{np.percentile(late, 95):.0f} / {late.max():.0f}"
            slider = f"{np.median(frames):.1f} / {np.percentile(frames, 95):.1f}"
            yield f"{count:,}", method, f"{seconds:.2f}", loop, slider


def megabytes():
    gc.collect()
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


def memory(window, page, curves, rounds):
    """Each round moves a curve's end, and waits until the model has followed and is drawn."""
    document, rng, used = window.document, np.random.default_rng(0), {}
    document.reset(study_of(curves, 32, Settings.method))
    for done in range(1, rounds + 1):
        name = f"curve_{done % 32}"
        outline = document.study.specimens[name].outlines[SOLE]
        handles = outline.handles.copy()
        handles[0] = handles[1] + (handles[1] - handles[2]) * rng.uniform(0.5, 1.5)
        document.edit("Move", put_outline, name, SOLE, replace(outline, handles=handles))
        spin(lambda: idle(page))
        if done % max(rounds // 5, 1) == 0 or done == rounds // 20:
            used[done] = megabytes()
    header = ["Rounds of edit and rebuild", *(f"{done:,}" for done in used)]
    table(header, [["Resident memory, MB", *(f"{size:.1f}" for size in used.values())]])


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path, nargs="?")
    parser.add_argument("--sizes", type=int, nargs="*", default=[32, 3000])
    parser.add_argument("--rounds", type=int, default=1000)
    args = parser.parse_args()
    curves = read_specimens([args.folder]).curves if args.folder else femurs(64, 0)
    with application():
        window = Window()
        window.show()
        page = window.pages.page("Model")
        if args.sizes:
            waits = "Loop late, ms: 95% / worst", "Slider, ms: median / 95%"
            rows = responsiveness(window, page, curves, args.sizes)
            table(["Curves", "Method", "Run, s", *waits], rows)
        if args.rounds:
            memory(window, page, curves, args.rounds)
        window.document.jobs.close()
        window.project.saver.close()
        shiboken6.delete(window)  # left to Python's exit, it could outlive the application


if __name__ == "__main__":
    main()
