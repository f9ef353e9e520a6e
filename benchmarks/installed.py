"""How soon an installed app's window is on the screen, beside a bare pyqtgraph window.

    xvfb-run -a -s "-screen 0 1366x768x24 -noreset" python benchmarks/installed.py /usr/bin/aias

Each is a new process, timed in turns from its launch until X shows its window. Needs xdotool.
"""

import argparse
import subprocess
import sys
import time

from common.launches import BARE, compare, launched


def seconds(command):
    with launched(command) as (process, clock):
        # xdotool's own --sync looks only twice a second.
        search = ["xdotool", "search", "--onlyvisible", "--pid", str(process.pid)]
        while subprocess.run(search, capture_output=True).returncode:
            if process.poll() is not None:
                sys.exit(f"{command[0]} showed no window")
            time.sleep(0.01)
        return clock()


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
    compare(commands, lambda: [seconds(each) for each in commands.values()], args.rounds)


if __name__ == "__main__":
    main()
