"""Put an installed AIAS through its jobs, on synthetic data, as a user would.

    xvfb-run -a -s "-screen 0 1366x768x24" python packaging/check /usr/bin/aias

The app runs in a folder and a home of its own, and sees nothing of this environment. On Linux its
window is driven too, which needs xdotool, openbox and ImageMagick. What the app wrote, and the
screenshots, are left in build/check.
"""

import argparse
import shutil
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

import commands
import inputs
import window
from installed import App

RESULTS = Path(__file__).resolve().parents[2] / "build" / "check"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("program", type=Path, help="the installed aias")
    program = parser.parse_args().program.absolute()
    steps = [inputs.write, *commands.STEPS, *window.STEPS]
    shutil.rmtree(RESULTS, ignore_errors=True)
    desktop = window.desktop() if sys.platform == "linux" else nullcontext()
    with desktop, tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        app = App(program, Path(folder))
        try:
            for step in steps:
                start = time.perf_counter()
                step(app)
                print(f"ok {time.perf_counter() - start:5.1f} s  {step.__doc__}", flush=True)
        finally:
            shutil.copytree(folder, RESULTS)


main()
