"""The real window, driven by mouse and keys."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from commands import FEMURS
from inputs import TRACED
from installed import PATIENCE, App, until, workers
from joblib import cpu_count

from aias_app.study.project.file import read_project

EXPORT = "alt+f e"  # the keys that open File > Export


class Window:
    def __init__(self, app: App, process: subprocess.Popen) -> None:
        self.app, self.process = app, process
        until(self._in_front, "the window")

    def press(self, keys: str) -> None:
        assert self.process.poll() is None, "the app has ended"
        _xdotool("key", "--delay", "200", *keys.split())

    def export_chart(self) -> None:
        """Click that button of the chart at the top left."""
        _xdotool("mousemove", "572", "130", "click", "1")

    def save(self, command: str | Callable[[], None], name: str) -> Path:
        """Give the command until it is on offer, and answer its file dialog."""

        def asked() -> bool:
            self.press(command) if isinstance(command, str) else command()
            time.sleep(1)
            if self._in_front():
                self.press("Escape Escape Escape")
            return not self._in_front()

        until(asked, f"the dialog that saves {name}")
        path = self.app.folder / name
        self.press("ctrl+a")
        _xdotool("type", str(path))
        self.press("Return")
        until(lambda: path.exists() and self._in_front(), name)
        return path

    def photograph(self, name: str) -> None:
        time.sleep(2)
        subprocess.run(["import", "-window", "root", self.app.folder / f"{name}.png"], check=True)

    def title(self) -> str:
        """Of the window or dialog that has the keys."""
        return _xdotool("getactivewindow", "getwindowname")

    def _in_front(self) -> bool:
        return self.title().endswith("– AIAS")


def _xdotool(*arguments: str) -> str:
    done = subprocess.run(["xdotool", *arguments], capture_output=True, encoding="utf-8")
    return done.stdout.strip()


@contextmanager
def desktop() -> Iterator[None]:
    """Without a window manager, dialogs would not get the keys."""
    with subprocess.Popen(["openbox"], stdout=subprocess.DEVNULL) as manager:
        try:
            yield
        finally:
            manager.terminate()


@contextmanager
def _window(app: App, *arguments: str) -> Iterator[Window]:
    """It must also quit cleanly."""
    with app.started(*arguments) as process:
        window = Window(app, process)
        try:
            yield window
            window.press("ctrl+q")
            assert process.wait(PATIENCE) == 0
        except Exception:
            window.photograph("failure")
            raise


def starts(app: App) -> None:
    """window: start, and draw the sample X-rays"""
    with app.started("--sample", "hips") as process:
        until(lambda: process.poll() is not None or any(app.home.rglob("hip_12.png")), "the films")
        time.sleep(3)
        assert process.poll() is None


def researcher(app: App) -> None:
    """window: search, export scores and a figure, compare, export the report, save"""
    with _window(app, "--sample", "femurs") as window:
        project = window.save("ctrl+s", "femurs.aias")
        window.press("ctrl+2 ctrl+r")
        window.save(f"{EXPORT} s", "scores.csv")
        assert len(app.table("scores.csv")) == FEMURS
        window.photograph("model")
        assert window.save(window.export_chart, "figure.pdf").read_bytes().startswith(b"%PDF")
        window.press("ctrl+4 ctrl+r")
        until(lambda: len(read_project(project).runs) >= 3, "three runs", 1)
        window.press("ctrl+period")
        assert "image/svg+xml" in window.save(f"{EXPORT} r", "report.html").read_text("utf-8")
        window.photograph("comparison")
        window.press("F1")
        window.photograph("manual")
        window.press("Escape")
    assert len(read_project(project).specimens) == FEMURS


def clinician(app: App) -> None:
    """window: open compressed DICOMs, trace all remaining on all cores, save"""
    films = len(list(app.folder.glob("films/*")))
    with _window(app, "outlines", "traced", "films") as window:
        project = window.save("ctrl+s", "hips.aias")
        window.press("ctrl+1")
        window.photograph("imported")
        window.press("shift+a")
        until(lambda: workers(window.process) == cpu_count(), "a worker on each core")
        until(lambda: len(read_project(project).specimens) == TRACED + films, "the outlines", 1)
        window.press("q")
        window.photograph("traced")


def file_types(app: App) -> None:
    """window: open a project and a model, as a double click does"""
    with _window(app, "hips.aias") as window:
        until(lambda: window.title() == "hips – AIAS", "the project")
        window.photograph("project")
    with _window(app, "model/model.aiasmodel") as window:
        window.save(f"{EXPORT} h", "shape.csv")
        assert len(app.table("shape.csv")) > 50
        window.photograph("model-file")


STEPS = (researcher, clinician, file_types, starts) if sys.platform == "linux" else (starts,)
