import os
import re
import subprocess
import sys
import threading
from collections import Counter

import pytest
from dropping import drop_on
from PySide6.QtCore import QPoint, Qt, QUrl
from PySide6.QtGui import QKeySequence, QPalette
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

from aias_app.about import DOCS
from aias_app.gui.controls import theme
from aias_app.gui.shell import faults
from aias_app.gui.shell.launch import Launch
from aias_app.gui.shell.pages import PAGES
from aias_app.gui.shell.status import Meter


def actions_in(menu):
    for each in menu.actions():
        yield from actions_in(each.menu()) if each.menu() else [each]


def shared_letters(menu):
    """The entries, here and below, whose underlined letter another in their menu has."""
    letters = {each: QKeySequence.mnemonic(each.text()).toString() for each in menu.actions()}
    uses = Counter(letter for each, letter in letters.items() if letter and each.isVisible())
    for each, letter in letters.items():
        yield from [each.text()] if uses[letter] > 1 else []
        yield from shared_letters(each.menu()) if each.menu() else []


def test_a_drop_fills_the_empty_window(plain_pages, window, tmp_path):
    (path := tmp_path / "hip.csv").write_text("x,y\n0,0\n9,0\n9,9\n0,12\n")
    assert window.welcome.isVisible() and not window.listing.isVisible()
    drop_on(window, path)
    window.document.jobs.wait()
    assert (window.document.current, window.pages.name) == ("hip", "Annotate")
    assert window.listing.isVisible() and not window.welcome.isVisible()


def test_the_launch_opens_its_sample_and_every_step_fits_with_keys_of_its_own(qtbot, open_window):
    window = open_window(lambda window: Launch(window, [], "letter_g"))
    qtbot.waitUntil(lambda: len(window.document.study.specimens) == 17, timeout=60_000)
    for number, name in enumerate(PAGES, 1):
        qtbot.keyClick(window, str(number), Qt.KeyboardModifier.ControlModifier)
        assert window.pages.name == name
        size = window.minimumSizeHint()
        assert size.width() <= 1280 and size.height() <= 680
        offered = set(actions_in(window.menus))
        keys = Counter(key.toString() for each in offered for key in each.shortcuts())
        assert [key for key, uses in keys.items() if uses > 1] == []
        assert list(shared_letters(window.menus)) == []


def test_steps_that_were_never_shown_leave_room_for_a_wide_list(window):
    assert max(window.pages.page(name).minimumSizeHint().width() for name in PAGES) < 900


def test_a_long_job_can_be_stopped_from_the_status_bar(qtbot, window):
    def work(job):
        while not threading.Event().wait(0.005):
            job.progress(1, 4)

    job = window.document.jobs.start(work, "Working")
    meter = window.findChild(Meter)
    qtbot.waitUntil(lambda: meter.isVisible() and meter.count.text() == "1 of 4")
    with qtbot.waitSignal(job.ended):
        qtbot.mouseClick(meter.stop, Qt.MouseButton.LeftButton)
    running = window.document.jobs.start(work, "Working")
    assert window.close() and not running.running


def test_the_theme_changes_at_once(window):
    chosen = {each.text(): each for each in actions_in(window.menus["View"])}
    for name, colours in (("Dark", theme.DARK), ("Light", theme.LIGHT)):
        chosen[name].trigger()
        QApplication.processEvents()
        assert window.palette().color(QPalette.ColorRole.Window).name() == colours.window
        assert theme.mode() == name


def test_every_page_of_the_manual_opens_and_links_are_followed(qtbot, window):
    qtbot.keyClick(window, Qt.Key.Key_F1)
    manual = window.help.manual
    assert manual.isVisible()
    for page in DOCS.glob("*.md"):
        manual.reader.anchorClicked.emit(QUrl(page.name))
        title = page.read_text(encoding="utf-8").splitlines()[0].removeprefix("# ")
        assert manual.reader.toPlainText().startswith(title.replace("`", ""))
    manual.reader.anchorClicked.emit(QUrl("projects.md#moving-images"))
    top = manual.reader.cursorForPosition(QPoint(40, 5)).block().text()
    assert top == "Moving images"


def test_about_says_what_this_is_not(window):
    window.help.about()
    assert "not a medical device" in window.findChild(QMessageBox).text()


@pytest.mark.qt_no_exception_capture
def test_a_fault_is_told_once_and_logged_without_users_data(qtbot, window, monkeypatch):
    monkeypatch.setattr(sys, "excepthook", sys.excepthook)
    told, name = faults.Faults(window.document, window.project.saver, window), "Doe_Jane_19510203"
    told.install()
    for _ in range(2):
        window.document.jobs.start(lambda job: {}[name]).wait()
    qtbot.waitUntil(lambda: told.dialog is not None)
    assert "Your work is safe" in told.dialog.text()
    log = faults.log_path().read_text(encoding="utf-8")
    assert log.count("KeyError") == 1 and "test_window.py" in log
    assert name not in log + told.dialog.detailedText()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_no_display_gives_one_line_and_no_abort(tmp_path):
    env = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), "LANG": "C.UTF-8"}
    done = subprocess.run(
        [sys.executable, "-m", "aias_app"], env=env, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "there is no display" in done.stderr


def test_a_missing_library_is_named():
    script = (
        "import sys\n"
        "class Lacking:\n"
        "    def find_spec(name, *_):\n"
        "        if name == 'PySide6.QtGui':\n"
        "            raise ImportError('libEGL.so.1: cannot open shared object file')\n"
        "sys.meta_path.insert(0, Lacking)\n"
        "from aias_app.cli.main import main\n"
        "sys.exit(main([]))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "libEGL.so.1" in done.stderr and "apt install" in done.stderr


def test_the_window_is_built_before_the_heavy_libraries_load():
    script = (
        "import sys, aias_app.gui.shell.launch, aias_app.cli.main\n"
        "print(*{'scipy', 'pydicom', 'PIL', 'joblib', 'jinja2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_the_manual_shows_its_pictures(window):
    pages = "".join(page.read_text(encoding="utf-8") for page in DOCS.glob("*.md"))
    names = re.findall(r"!\[.*\]\((.*)\)", pages)
    assert len(names) >= 3
    window.help.read("clinicians.md")
    for name in names:
        page = window.help.manual.reader.document()
        assert not page.resource(page.ResourceType.ImageResource, QUrl(name)).isNull()


def test_dialogs_start_beside_what_was_dropped(qtbot, plain_pages, window, tmp_path, monkeypatch):
    (path := tmp_path / "hip.csv").write_text("x,y\n0,0\n9,0\n9,9\n0,12\n")
    window.open_paths([path])
    window.document.jobs.wait()
    offered = []
    monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda _, title, name, kinds: (offered.append(name), "")
    )
    qtbot.keyClick(window, "s", Qt.KeyboardModifier.ControlModifier)
    assert offered == [f"{tmp_path}/Untitled.aias"]
