import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QFileDialog, QPushButton

from aias_app.formats.reading import read_specimens
from aias_app.gui.shell import home, project
from aias_app.study.editing import edits
from aias_app.study.editing.importing import add_contents
from aias_app.study.project.file import ProjectFile, read_project, write_project
from aias_app.study.state.study import Study

from making import traced

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and resource limits")
pytestmark = pytest.mark.usefixtures("plain_pages")
POINTS = [(0, 0), (10, 0), (10, 10)]


@pytest.fixture
def path(tmp_path):
    write_project(tmp_path / "a.aias", edits.add_specimens(Study(), [traced("first", POINTS)]))
    return tmp_path / "a.aias"


@pytest.fixture
def answer(monkeypatch):
    """Sets the reply to the question on closing, and the file that Save As is given."""

    def answer(reply=None, target=""):
        monkeypatch.setattr(project, "ask", lambda *_: reply)
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(target), ""))

    answer()
    return answer


def settle(window):
    window.document.jobs.wait()
    window.project.saver.flush()
    return window


def opened(window, path):
    window.open_paths([path])
    return settle(window)


def add(window, name, points=POINTS):
    window.document.edit("Add", edits.add_specimens, [traced(name, points)])
    settle(window)


def names(path):
    return list(read_project(path).specimens)


def press(window, text):
    buttons = window.notices.findChildren(QPushButton)
    next(each for each in buttons if each.text() == text and each.isVisibleTo(window)).click()
    settle(window)


@contextmanager
def disk_full_at(size):
    import resource

    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.fixture
def ordinary_user(monkeypatch):
    """Gives a folder of that user's. Permissions do not bind root, which CI may well be."""
    own = os.geteuid()
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("AIAS_HOME", folder)
        os.chown(folder, own or 65534, -1)

        @contextmanager
        def acting():
            os.seteuid(own or 65534)
            try:
                yield Path(folder)
            finally:
                os.seteuid(own)

        yield acting


@posix
def test_50_kills_lose_no_finished_edit(tmp_path):
    script = Path(__file__).parents[1] / "support" / "kill_editors.py"
    trials = json.loads(subprocess.check_output([sys.executable, script, tmp_path], timeout=200))
    assert len(trials) == 50
    assert all(trial["whole"] and trial["extra"] in (0, 1) for trial in trials)
    assert any(trial["cut"] for trial in trials)


def test_unnamed_work_is_offered_back_and_can_be_named(open_window, answer, tmp_path):
    crashed, window = open_window(), open_window()
    add(crashed, "a")
    window.project.offer_drafts()
    assert window.notices.texts == []
    crashed.project.saver.close()
    window.project.offer_drafts()
    press(window, "Recover")
    assert list(window.document.study.specimens) == ["a"]
    answer("Save as…", tmp_path / "named")
    assert window.close()
    assert names(tmp_path / "named.aias") == ["a"]
    assert home.abandoned_drafts() == []
    assert home.recent() == [tmp_path / "named.aias"]


@pytest.mark.parametrize(
    ("reply", "closes"), [(None, False), ("Save as…", False), ("Discard", True)]
)
def test_unnamed_work_goes_only_when_discarded(window, answer, reply, closes):
    add(window, "a")
    answer(reply)
    assert window.close() == closes
    assert len(list(home.folder().glob("drafts/*/*.aias"))) == (not closes)


def test_a_sample_that_was_only_looked_at_closes_unasked(window, answer):
    window.welcome.samples["letter_g"].click()
    assert len(settle(window).document.study.specimens) == 17
    assert window.close()


def test_a_named_project_is_saved_at_each_edit_and_is_recent(open_window, path):
    window = opened(open_window(), path)
    add(window, "second")
    assert names(path) == ["first", "second"]
    assert (window.windowTitle(), window.statusBar().saved.text()) == ("a – AIAS", "Saved")
    assert window.close()
    window = open_window()
    window.welcome.recent[0].click()
    assert settle(window).project.path == path


def test_save_as_leaves_the_old_file_behind(window, path, answer):
    answer(target=path.with_name("b.aias"))
    opened(window, path).project.save_as()
    add(window, "second")
    assert (names(path), names(path.with_name("b.aias"))) == (["first"], ["first", "second"])


@posix
def test_save_as_widens_no_permission(window, path, answer):
    path.chmod(0o600)
    write_project(path.with_name("other.aias"), Study())
    for target in (path, path.with_name("b.aias"), path.with_name("other.aias")):
        answer(target=target)
        opened(window, path).project.save_as()
        assert settle(window).project.path.stat().st_mode & 0o777 == 0o600


def test_a_bad_file_leaves_the_open_project_in_place(window, path):
    (bad := path.with_name("bad.aias")).write_text("x,y\n" * 100)
    opened(opened(window, path), bad)
    assert "bad.aias is not an AIAS project" in window.notices.texts[0]
    assert window.project.path == path


def test_a_second_window_gets_a_copy_and_cannot_overwrite(open_window, path, answer):
    first, second = opened(open_window(), path), opened(open_window(), path)
    assert "open in another window" in second.notices.texts[0]
    add(first, "mine")
    add(second, "theirs")
    answer(target=path)
    press(second, "Save as…")
    assert "Not saved" in second.notices.texts[0]
    assert names(path) == ["first", "mine"]


def test_a_save_from_another_computer_is_not_overwritten(window, path, answer):
    opened(window, path)
    other = ProjectFile.open(path)
    other.save(edits.add_specimens(other.study, [traced("theirs", POINTS)]))
    add(window, "mine")
    assert "changed by someone else" in window.notices.texts[0]
    answer("Save as…", path.with_name("b.aias"))
    press(window, "Open their version")
    assert list(window.document.study.specimens) == names(path) == ["first", "theirs"]
    assert names(path.with_name("b.aias")) == ["first", "mine"]


@pytest.mark.parametrize("noticed", [True, False])
def test_saving_over_a_colleagues_version_keeps_a_copy(window, path, answer, noticed):
    add(opened(window, path), "mine")
    other = ProjectFile.open(path)
    other.save(edits.add_specimens(other.study, [traced("theirs", POINTS)]))
    answer(target=path)
    if noticed:
        add(window, "later")
    window.project.save() if noticed else window.project.save_as()
    (copy,) = settle(window).project.path.parent.glob("a (replaced *).aias")
    assert names(copy) == ["first", "mine", "theirs"]
    assert "theirs" not in names(path)
    assert copy.name in window.notices.texts[0]
    window.project.save_as()
    assert len(list(settle(window).project.path.parent.glob("*.aias"))) == 2


def test_saved_is_said_only_once_the_edit_is_on_disk(window, path, monkeypatch):
    status, disk, save = opened(window, path).statusBar(), threading.Event(), ProjectFile.save
    monkeypatch.setattr(ProjectFile, "save", lambda *args: disk.wait(10) and save(*args))
    window.document.edit("Add", edits.add_specimens, [traced("second", POINTS)])
    window.project.save()
    assert (status.saved.text(), status.currentMessage()) == ("Saving…", "")
    disk.set()
    settle(window)
    assert (status.saved.text(), status.currentMessage()[:6]) == ("Saved", "Saved.")


@posix
def test_a_full_disk_is_told_and_loses_nothing(window, path, answer):
    opened(window, path)
    with disk_full_at(2**20):
        add(window, "large", np.random.default_rng(0).random((100_000, 2)))
        assert "full" in window.notices.texts[0]
        assert "Keep this window open" in window.notices.texts[0]
        assert not window.close()
    assert names(path) == ["first"]
    assert window.close()
    assert names(path) == ["first", "large"]


@posix
def test_a_read_only_folder_is_told_and_loses_nothing(ordinary_user, window, path):
    opened(window, path).project.new()
    data = path.read_bytes()
    with ordinary_user() as folder:
        (path := folder / "shelf" / "a.aias").parent.mkdir()
        path.write_bytes(data)
        path.parent.chmod(0o555)
        add(opened(window, path), "second")
        assert "read-only" in window.notices.texts[0]
        assert window.statusBar().saved.text() == "Not saved"
        assert (names(path), names(window.project.saver.draft.path)) == (
            ["first"],
            ["first", "second"],
        )
        path.parent.chmod(0o755)
        window.project.save()
        assert settle(window).notices.texts == []
        assert names(path) == ["first", "second"]
        assert list(folder.glob("drafts/*")) == []


def test_a_project_deleted_while_open_can_be_saved_again(window, path, answer):
    opened(window, path)
    path.unlink()
    add(window, "second")
    answer(target=path)
    press(window, "Save as…")
    assert names(path) == ["first", "second"]


def test_moved_images_are_noticed_and_relinked(window, tmp_path, monkeypatch):
    (old := tmp_path / "old").mkdir()
    for name in "ab":
        Image.new("L", (8, 8)).save(old / f"{name}.png")
    write_project(path := tmp_path / "a.aias", add_contents(Study(), read_specimens([old])))
    new = Path(shutil.move(old, tmp_path / "new"))
    assert opened(window, path).document.missing == {"a", "b"}
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path))
    press(window, "Find in a folder…")
    assert (window.document.missing, window.notices.texts) == (set(), [])
    assert read_project(path).films["b"].path == new / "b.png"
    window.document.undo()
    assert settle(window).document.missing == {"a", "b"}
