"""How soon the window is painted, beside a bare pyqtgraph window.

    python benchmarks/startup.py [--rounds 9]

Each is a new process, timed from its launch to the end of its first painting, in turns. "Ready" is
when AIAS has also loaded all its steps. With no screen, run it under xvfb-run.
"""

import argparse
import sys

from common.launches import BARE, compare, launched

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
AIAS = """
from aias_app.cli.main import main
from aias_app.gui.shell.window import Window
Window.open_paths = lambda *_: print("ready", flush=True)  # the last step of the launch
main([])
"""


def seconds(script, lines):
    with launched([sys.executable, "-c", WATCH + script]) as (process, clock):
        times = {process.stdout.readline().strip(): clock() for _ in lines}
    return [times[line] for line in lines]


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=9)
    compare(
        ["Bare pyqtgraph window, painted", "AIAS, painted", "AIAS, ready"],
        lambda: seconds(BARE, ["painted"]) + seconds(AIAS, ["painted", "ready"]),
        parser.parse_args().rounds,
    )


if __name__ == "__main__":
    main()
