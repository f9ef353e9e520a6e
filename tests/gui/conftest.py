import threading

import pytest
from PySide6.QtCore import QCoreApplication, QEvent, QSettings

from aias_app.gui.controls import theme
from aias_app.gui.core.document import Document
from aias_app.gui.shell.pages import PAGES
from aias_app.gui.shell.window import Window


@pytest.fixture(autouse=True)
def home(qapp, tmp_path_factory, monkeypatch):
    """Settings and unnamed projects go to a new folder, and no job may outlive its test."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("AIAS_HOME", str(folder))
    qapp.setOrganizationName("AIAS")
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(folder))
    theme.apply()
    yield folder
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert not [thread for thread in threading.enumerate() if thread.name == "job"]


@pytest.fixture
def document():
    """For testing a page or a panel by itself."""
    made = Document()
    yield made
    made.jobs.close()


@pytest.fixture
def plain_pages(monkeypatch):
    """Blank steps, for tests of the window around them."""
    for name in PAGES:
        monkeypatch.setitem(PAGES, name, "aias_app.gui.core.page:Page")


@pytest.fixture
def open_window(qtbot):
    """Opens a window, and closes it after the test with no question asked."""
    windows = []

    def open_window(prepare=Window.install_parts):
        windows.append(window := Window())
        prepare(window)
        with qtbot.waitActive(window):
            window.show()
            window.activateWindow()
        return window

    yield open_window
    for window in windows:
        window.document.jobs.close()
        window.project.saver.flush()
        window.project.saver.begin("")
        window.hide()
        window.deleteLater()


@pytest.fixture
def window(open_window):
    return open_window()
