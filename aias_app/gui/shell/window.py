"""The main window: the list on the left, and the steps beside it."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QEvent, QMimeData, QSettings, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QVBoxLayout, QWidget

from aias_app.gui.controls import keys, theme
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.listing.panel import Listing
from aias_app.gui.shell.commands import Commands
from aias_app.gui.shell.help import Help
from aias_app.gui.shell.menus import Menus
from aias_app.gui.shell.notices import Notices
from aias_app.gui.shell.opening import Opening
from aias_app.gui.shell.pages import Pages
from aias_app.gui.shell.project import Project
from aias_app.gui.shell.relinking import Relinking
from aias_app.gui.shell.status import StatusBar
from aias_app.gui.shell.welcome import Welcome

SIZE = QSize(1366, 730)
LIST_WIDTH = 240


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        theme.apply()
        self.document = document = Document()
        self.project = Project(document, self)
        self.welcome, self.listing, self.menus = Welcome(), Listing(document), Menus()
        self.pages, self.notices = Pages(document, self.welcome), Notices(document)
        self.relinking = Relinking(document, self)
        self.opening = Opening(document, self.project, self)
        self.commands = Commands(
            document,
            self.menus,
            self.project,
            self.opening,
            self.relinking,
            self.listing,
            self.pages,
        )
        self.menus.add("File", [action(self, "&Quit", self.close, "Ctrl+Q")])
        self.help = Help(document, self.menus, self)
        self._was_empty = True
        self.setMenuBar(self.menus)
        self.setStatusBar(StatusBar(document, self.project.saver))
        self._lay_out()
        self._connect()
        self.pages.welcome()
        self._entitle()

    def show_as_left(self) -> None:
        """At the size that it was left in or, the first time, one that suits the screen."""
        room = self.screen().availableSize()
        if geometry := QSettings().value("window/geometry"):
            self.restoreGeometry(geometry)
            self._splitter.restoreState(QSettings().value("window/list"))
        elif room.height() < 1.2 * SIZE.height():
            self.resize(room)
            self.setWindowState(Qt.WindowState.WindowMaximized)
        else:
            self.resize(room * 0.85)
        self.show()
        self.activateWindow()

    def install_parts(self) -> None:
        """Load what the first sight of the window does not need."""
        from aias_app.gui.importing import importer
        from aias_app.gui.protocols import commands as protocols
        from aias_app.gui.subjects import dialog as subjects

        for part in (protocols, subjects, importer):
            part.install(self.document, self.menus.add, self)

    def open_paths(self, paths: Sequence[Path]) -> None:
        self.opening.open_paths(paths)

    def arrange(self) -> None:
        working = bool(self.pages.name)
        self.pages.bar.setVisible(working)
        self.listing.setVisible(working and self.commands.show_list.isChecked())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.setAccepted(keys.keeps(self.focusWidget(), event))
            return True
        return super().event(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _local_paths(event.mimeData()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.open_paths(_local_paths(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.project.may_leave():
            event.ignore()
            return
        self.document.jobs.close()
        self.project.saver.close()
        QSettings().setValue("window/geometry", self.saveGeometry())
        QSettings().setValue("window/list", self._splitter.saveState())

    def _lay_out(self) -> None:
        work = QWidget()
        column = QVBoxLayout(work)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for part in (self.pages.bar, self.notices, self.pages):
            column.addWidget(part, part is self.pages)
        self._splitter = QSplitter(handleWidth=1, childrenCollapsible=False)
        self._splitter.addWidget(self.listing)
        self._splitter.addWidget(work)
        self._splitter.setStretchFactor(1, 1)
        self._splitter.setSizes([LIST_WIDTH, SIZE.width() - LIST_WIDTH])
        self.setCentralWidget(self._splitter)
        self.resize(SIZE)

    def _connect(self) -> None:
        document, welcome = self.document, self.welcome
        self.pages.built.connect(self.menus.adopt)
        self.pages.turned.connect(self.menus.follow)
        self.pages.turned.connect(self.arrange)
        self.commands.show_list.toggled.connect(self.arrange)
        self.project.saver.changed.connect(self._entitle)
        document.page_requested.connect(self.pages.turn_to)
        document.model_wanted.connect(self.opening.choose_model)
        document.was_reset.connect(self._opened)
        document.changed.connect(self._changed)
        welcome.files_wanted.connect(self.opening.choose_files)
        welcome.folder_wanted.connect(self.opening.choose_folder)
        welcome.project_wanted.connect(self.project.choose_and_open)
        welcome.model_wanted.connect(self.opening.choose_model)
        welcome.sample_chosen.connect(self.project.open_sample)
        welcome.recent_chosen.connect(self.project.open)

    def _opened(self) -> None:
        study = self.document.study
        self._was_empty = True
        if study.empty:
            self.pages.welcome()
        else:
            self.pages.turn_to("Annotate" if study.films else "Model")

    def _changed(self) -> None:
        was_empty, self._was_empty = self._was_empty, self.document.study.empty
        if was_empty and not self._was_empty:
            if not self.pages.name:
                self.pages.turn_to("Annotate")
            self.listing.begin()
        elif self._was_empty and not was_empty:
            self.pages.welcome()

    def _entitle(self) -> None:
        # Qt takes [*] in a title for its own, unless it is doubled.
        self.setWindowTitle(f"{self.project.saver.name} – AIAS".replace("[*]", "[*][*]"))


def _local_paths(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
