"""How soon the window is painted, beside a bare pyqtgraph window.

    python benchmarks/startup.py [--rounds 9]

Each is a new process, timed from its launch to the end of its first painting, in turns. "Ready" is
when AIAS has also loaded all its steps. With no screen, run it under xvfb-run.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

WATCH = """
import os, sys
from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QApplication

class Watch(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QApplication.instance().removeEventFilter(self)
            QTimer.singleShot(0, lambda: print("painted", flush=True))
        return False

def watched_exec(*_, run=QApplication.exec):
    QApplication.instance().installEventFilter(watch := Watch())
    return run()

QApplication.exec = watched_exec
"""
BARE = """
import pyqtgraph as pg
app = pg.mkQApp()
plot = pg.PlotWidget()
plot.resize(1366, 730)
plot.show()
app.exec()
"""
AIAS = """
from aias_app.cli.main import main
from aias_app.gui.window import Window
Window.open_paths = lambda *_: print("ready", flush=True)  # the last step of the launch
main([])
"""


def seconds(script, lines):
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"AIAS_HOME": home, "XDG_CONFIG_HOME": home}
        start = time.perf_counter()
        command = [sys.executable, "-c", WATCH + script]
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
            times = {process.stdout.readline().strip(): time.perf_counter() - start for _ in lines}
            process.kill()
    return [times[line] for line in lines]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=9)
    rounds = [
        seconds(BARE, ["painted"]) + seconds(AIAS, ["painted", "ready"])
        for _ in range(parser.parse_args().rounds + 1)
    ]
    medians = [median(column) for column in zip(*rounds[1:], strict=True)]  # the first warms up
    print("| | Seconds, median | Times the bare window |\n|---|---|---|")
    names = ("Bare pyqtgraph window, painted", "AIAS, painted", "AIAS, ready")
    for name, value in zip(names, medians, strict=True):
        print(f"| {name} | {value:.2f} | {value / medians[0]:.2f} |")


if __name__ == "__main__":
    main()
