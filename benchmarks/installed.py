"""How soon an installed app's window is on the screen, beside a bare pyqtgraph window.

    xvfb-run -a -s "-screen 0 1366x768x24 -noreset" python benchmarks/installed.py /usr/bin/aias

Each is a new process, timed in turns from its launch until X shows its window. Needs xdotool.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from statistics import median

BARE = """
import pyqtgraph as pg
app = pg.mkQApp()
plot = pg.PlotWidget()
plot.resize(1366, 730)
plot.show()
app.exec()
"""


def seconds(command):
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"AIAS_HOME": home, "XDG_CONFIG_HOME": home}
        start = time.perf_counter()
        with subprocess.Popen(command, env=env) as process:
            # xdotool's own --sync looks only twice a second.
            search = ["xdotool", "search", "--onlyvisible", "--pid", str(process.pid)]
            while subprocess.run(search, capture_output=True).returncode:
                if process.poll() is not None:
                    sys.exit(f"{command[0]} showed no window")
                time.sleep(0.01)
            taken = time.perf_counter() - start
            process.kill()
    return taken


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("program")
    parser.add_argument("--rounds", type=int, default=9)
    args = parser.parse_args()
    commands = {
        "Bare pyqtgraph window": [sys.executable, "-c", BARE],
        "AIAS, run by Python": [sys.executable, "-m", "aias_app"],
        "AIAS, the installed app": [args.program],
    }
    rounds = [[seconds(each) for each in commands.values()] for _ in range(args.rounds + 1)]
    medians = [median(column) for column in zip(*rounds[1:], strict=True)]  # the first warms up
    print("| | Seconds, median | Times the bare window |\n|---|---|---|")
    for name, value in zip(commands, medians, strict=True):
        print(f"| {name} | {value:.2f} | {value / medians[0]:.2f} |")


if __name__ == "__main__":
    main()
