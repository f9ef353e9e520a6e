"""Timing new processes beside a bare pyqtgraph window."""

import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from statistics import median

from common.markdown import table

BARE = """
import pyqtgraph as pg
app = pg.mkQApp()
plot = pg.PlotWidget()
plot.resize(1366, 730)
plot.show()
app.exec()
"""


@contextmanager
def launched(command):
    """Gives the process, which has an empty home, and a clock that counts from its launch."""
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"AIAS_HOME": home, "XDG_CONFIG_HOME": home}
        start = time.perf_counter()
        with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, text=True) as process:
            try:
                yield process, lambda: time.perf_counter() - start
            finally:
                process.kill()


def compare(names, one_round, rounds):
    """`one_round` gives the seconds of each name, of which the first is the bare window's."""
    one_round()  # warms up
    columns = zip(*(one_round() for _ in range(rounds)), strict=True)
    medians = [median(column) for column in columns]
    rows = (
        (name, f"{seconds:.2f}", f"{seconds / medians[0]:.2f}")
        for name, seconds in zip(names, medians, strict=True)
    )
    table(["", "Seconds, median", "Times the bare window"], rows)
