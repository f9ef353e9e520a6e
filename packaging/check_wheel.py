"""Check an AIAS that pip installed, and not in editable mode: its files, a model, and the window.

python packaging/check_wheel.py
"""

import csv
import os
import subprocess
import sys
import sysconfig
import tempfile
import time
from pathlib import Path

from aias_app import about

ROOT = Path(__file__).resolve().parent.parent


def files(folder: Path) -> set[Path]:
    found = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder) for path in found}


def check_files() -> None:
    assert about.RESOURCES.parent != ROOT, "this is the checkout, and not an installed wheel"
    for folder in (about.RESOURCES, about.DOCS, about.SAMPLE_DATA):
        missing = files(ROOT / folder.name) - files(folder)
        assert not missing, f"the wheel's {folder.name} lacks {missing}"


def check_command() -> None:
    aias = Path(sysconfig.get_path("scripts"), "aias")
    subprocess.run([aias, "build", about.SAMPLE_DATA / "femurs" / "curves"], check=True)
    with Path("aias-out/scores.csv").open(encoding="utf-8-sig") as lines:
        assert len(list(csv.DictReader(lines))) == 32


def check_window() -> None:
    """A sample opens, and its model builds."""
    from PySide6.QtWidgets import QApplication

    from aias_app.gui.controls import theme
    from aias_app.gui.shell import manual
    from aias_app.gui.shell.launch import Launch
    from aias_app.gui.shell.window import Window

    app, errors = QApplication([]), []
    sys.excepthook = lambda kind, error, trace: errors.append(error)
    window = Window()
    Launch(window, [], "femurs")
    window.show()
    end = time.monotonic() + 60
    while not (window.document.result or errors) and time.monotonic() < end:
        app.processEvents()
        time.sleep(0.01)
    sys.excepthook = sys.__excepthook__
    assert window.document.result and not errors, errors
    assert not theme.icon("play").pixmap(16).isNull() and manual.contents()
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.chdir(home)
        os.environ |= {"AIAS_HOME": home, "XDG_CONFIG_HOME": home, "QT_QPA_PLATFORM": "offscreen"}
        check_files()
        check_command()
        check_window()
    print("The wheel works.")
