"""The main window: the list on the left, and the three steps beside it."""

from functools import partial

from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow, QVBoxLayout, QWidget

from aias_app.gui import theme
from aias_app.gui.document import Document
from aias_app.gui.menus import Menus
from aias_app.gui.notices import Notices
from aias_app.gui.pages import PAGES, Pages
from aias_app.gui.widgets import action


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        theme.apply()
        self.document = document = Document()
        self.menus, self.pages, self.notices = Menus(), Pages(document), Notices(document)
        self.setMenuBar(self.menus)
        self.pages.built.connect(self.menus.adopt)
        self.pages.turned.connect(self.menus.follow)
        document.page_requested.connect(self.pages.turn_to)
        document.said.connect(self.statusBar().showMessage)
        keys = QKeySequence.StandardKey
        self.menus["File"].addMenu(self.menus["Import"])
        self.menus["File"].addMenu(self.menus["Export"])
        undo = action(self, "Undo", document.undo, keys.Undo)
        self.menus.add("Edit", [undo, action(self, "Redo", document.redo, keys.Redo)])
        for number, name in enumerate(PAGES, 1):
            turn = action(self, name, partial(self.pages.turn_to, name), f"Ctrl+{number}")
            self.menus["View"].addAction(turn)
        self.setCentralWidget(QWidget())
        column = QVBoxLayout(self.centralWidget())
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for part in (self.pages.bar, self.notices, self.pages):
            column.addWidget(part, part is self.pages)
        self.resize(1366, 730)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.document.jobs.close()
