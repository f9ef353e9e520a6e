"""How long the window takes over a frame and over a click, while a film is viewed and traced.

    python benchmarks/canvas.py IMAGE X,Y X,Y X,Y...

The points are the clicks of a trace, in the image's pixels. Each time runs from a real mouse or key
event until the whole window, at 1366 by 768, has been painted.
"""

import argparse
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import numpy as np
from pyqtgraph.util.garbage_collector import GarbageCollector
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from aias_app.gui.shell.launch import Launch
from aias_app.gui.shell.window import Window

from common.desktop import application
from common.markdown import table

FRAMES = 120
LEFT, RIGHT = Qt.MouseButton.LeftButton, Qt.MouseButton.RightButton
PLAIN = Qt.KeyboardModifier.NoModifier


class User:
    def __init__(self, image):
        self.collector = GarbageCollector(interval=0.25)  # as in the application
        self.window = window = Window()
        launch = Launch(window, [image], None)
        window.resize(1366, 768)
        window.show()
        window.activateWindow()
        QTest.qWaitForWindowActive(window)
        while not launch.done or window.document.jobs.running:
            QApplication.processEvents()
            window.document.jobs.wait()
        self.canvas = window.pages.turn_to("Annotate").canvas
        window.document.jobs.wait()
        QTest.qWait(500)
        self.canvas.setFocus()
        self.times, self.painted = defaultdict(list), []
        self.canvas.layers.append(self.painted.append)

    def do(self, name, event, *args):
        self.painted.clear()
        wall, cpu = time.perf_counter(), time.thread_time()
        event(self.window.windowHandle(), *args)
        for _ in range(2):  # the second round paints what the first has laid out
            QApplication.processEvents()
        self.times[name].append([time.perf_counter() - wall, time.thread_time() - cpu])
        assert self.painted or not name, f"{name}: nothing was painted"

    def spot(self, point):
        place = QPointF(*self.canvas.viewport.to_screen(point)).toPoint()
        return self.canvas.mapTo(self.window, place)

    def drag(self, name, point, button=LEFT, radius=25):
        start = self.spot(point)
        self.do("", QTest.mousePress, button, PLAIN, start)
        for angle in np.linspace(0.2, 4 * np.pi - 0.2, FRAMES):
            end = start + QPoint(int(radius * np.sin(angle)), int(radius * (1 - np.cos(angle))))
            self.do(name, QTest.mouseMove, end)
        self.do("Any other click or key", QTest.mouseRelease, button, PLAIN, end)

    def press(self, key):
        self.do("Any other click or key", QTest.keyClick, key)

    def trace(self, clicks):
        self.press(Qt.Key.Key_T)
        self.do("A click of the trace", QTest.mouseClick, LEFT, PLAIN, self.spot(clicks[0]))
        for start, end in pairwise(clicks):
            for point in np.linspace(start, end, 13)[1:]:
                self.do("Live-wire preview", QTest.mouseMove, self.spot(point))
            self.do("A click of the trace", QTest.mouseClick, LEFT, PLAIN, self.spot(end))
        self.press(Qt.Key.Key_Return)


def cells(times):
    wall, cpu = 1000 * np.array(times).T
    return [f"{ms:.1f}" for ms in (*np.quantile(wall, [0.5, 0.95, 1]), np.median(cpu), cpu.max())]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("image", type=Path)
    parser.add_argument("clicks", nargs="+")
    args = parser.parse_args()
    clicks = np.array([click.split(",") for click in args.clicks], dtype=float)

    with application() as (app, _):
        user = User(args.image)
        document, view = user.window.document, user.canvas.viewport
        view.frame(clicks, margin=50)
        user.trace(clicks)
        handles = document.outline.handles
        user.drag("Dragging a handle", handles[len(handles) // 2])
        user.drag("Pan", view.to_image((30, 30)))
        user.drag("Window and level", view.centre, RIGHT)
        for key in (Qt.Key.Key_I, Qt.Key.Key_V, Qt.Key.Key_S, Qt.Key.Key_F):
            user.press(key)
        middle = QPointF(user.spot(clicks.mean(0)))
        for turn in np.repeat([40, -40], FRAMES // 2).tolist():
            user.do("Zoom", QTest.wheelEvent, middle, QPoint(0, turn))
        document.jobs.close()

    title = f"{args.image.name}: {len(clicks)} clicks gave {len(handles)} handles"
    title += f" ({app.platformName()}, {user.window.devicePixelRatio():.0%})"
    header = ["Milliseconds", "Median", "95th percentile", "Longest", "CPU time: median", "longest"]
    table(header, ([name, *cells(times)] for name, times in user.times.items() if name), title)


if __name__ == "__main__":
    main()
