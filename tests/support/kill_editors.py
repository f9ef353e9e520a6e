"""Kill editors at random moments, and print what each left. Run by test_saving.py.

This is a process of its own so that it can fork: to import Qt 50 times would take a minute.
"""

import json
import os
import random
import signal
import sys
import time
from itertools import count
from pathlib import Path

import numpy as np
from PySide6.QtCore import QCoreApplication

from aias_app.gui.core.document import Document
from aias_app.gui.shell import home
from aias_app.gui.shell.saver import Saver
from aias_app.study.editing import edits, tracings
from aias_app.study.project.file import ProjectFile, journal, read_project
from aias_app.study.state.reading import Signature
from aias_app.study.state.study import Study

from making import found


def step(study, number):
    """Rewrites several rows, so that half of it would show."""
    points = np.random.default_rng(number).random((300, 2))
    study = edits.update_specimens(study, list(study.specimens)[-3:], note=str(number))
    new = found(str(number), points, structure="femur", subject=f"p{number // 2}")
    study, by = edits.add_specimens(study, [new]), Signature("A", str(number))
    return tracings.put_point(study, new.id, "teardrop", points[0], by)


def edit_forever(path, pipe):
    app, document = QCoreApplication(), Document()
    saver = Saver(document)
    if path:
        saver.begin("a", ProjectFile.create(path, Study()), home.claim(path))
    for number in count():
        document.edit("Edit", step, number)
        while saver.busy:  # the status bar says "Saving…"
            app.processEvents()
        os.write(pipe, b".")


def trial(folder, named, delay):
    os.environ["AIAS_HOME"] = str(folder)
    folder.mkdir()
    path = folder / "a.aias" if named else None
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            edit_forever(path, writer)
        finally:
            os._exit(1)
    os.close(writer)
    with os.fdopen(reader, "rb") as finished:
        first = finished.read(1)
        time.sleep(delay)
        os.kill(child, signal.SIGKILL)
        assert os.waitpid(child, 0)[1] == signal.SIGKILL
        done = len(first + finished.read())
    [path] = [path] if named else home.abandoned_drafts()
    cut_short, saved, expected = journal(path).exists(), read_project(path), Study()
    for number in range(len(saved.specimens)):
        expected = step(expected, number)
    extra = len(saved.specimens) - done
    return {"whole": saved == expected and bool(home.claim(path)), "extra": extra, "cut": cut_short}


if __name__ == "__main__":
    delays = random.Random(0)
    folders = [Path(sys.argv[1], str(number)) for number in range(50)]
    print(json.dumps([trial(f, int(f.name) % 2, delays.uniform(0, 0.06)) for f in folders]))
