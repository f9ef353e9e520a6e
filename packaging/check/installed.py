"""The app under test, kept apart from the checkout and from Python's environment."""

import csv
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

PATIENCE = 90  # seconds
_PASSED_ON = ("DISPLAY", "XAUTHORITY", "SYSTEMROOT", "TEMP")


class App:
    def __init__(self, program: Path, folder: Path) -> None:
        self.program, self.folder, self.home = program, folder, folder / "home"
        self.home.mkdir()
        self._environment = {
            **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
            **dict.fromkeys(("HOME", "USERPROFILE", "AIAS_HOME"), str(self.home)),
            "PATH": os.defpath,
            "LANG": "C.UTF-8" if sys.platform == "linux" else "en_US.UTF-8",
        }

    @contextmanager
    def started(self, *arguments: str) -> Iterator[subprocess.Popen]:
        """Fails if the app prints a traceback or a warning of Python's, or logs an error."""
        printed = self.folder / "printed.txt"
        with (
            printed.open("wb") as out,
            subprocess.Popen(
                [self.program, *arguments],
                cwd=self.folder,
                env=self._environment,
                stdout=out,
                stderr=out,
            ) as process,
        ):
            try:
                yield process
            except BaseException as error:
                error.add_note(f"aias {' '.join(arguments)}\n{printed.read_text('utf-8')}")
                raise
            finally:
                process.kill()
        text = printed.read_text("utf-8")
        assert "Traceback" not in text and "Warning:" not in text, text
        assert not (log := self.home / "errors.log").exists(), log.read_text("utf-8")

    def run(self, line: str) -> None:
        with self.started(*line.split()) as process:
            assert process.wait(PATIENCE) == 0

    def table(self, name: str) -> list[dict[str, str]]:
        with (self.folder / name).open(encoding="utf-8-sig", newline="") as lines:
            return list(csv.DictReader(lines))


def workers(process: subprocess.Popen) -> int:
    """How many worker processes it has just now. For Linux."""
    listing = ["ps", "-o", "args=", "--ppid", str(process.pid)]
    return subprocess.run(listing, capture_output=True).stdout.count(b"multiprocessing-fork")


def until(condition: Callable[[], object], what: str, pause: float = 0.2) -> None:
    end = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < end, f"waited in vain for {what}"
        time.sleep(pause)
