"""The steps across the top of the window, and the page of each."""

from pkgutil import resolve_name

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QStackedWidget, QTabBar, QWidget

from aias_app.gui.core.document import Document
from aias_app.gui.core.page import Page

# Named and not imported, for the window must show before their libraries load.
PAGES = {
    "Annotate": "aias_app.gui.annotate.page:AnnotatePage",
    "Model": "aias_app.gui.modelling.page:ModelPage",
    "Results": "aias_app.gui.results.page:ResultsPage",
    "Compare": "aias_app.gui.compare.page:ComparePage",
}


class Pages(QStackedWidget):
    built = Signal(str, Page)
    turned = Signal(str)  # with no name, to the welcome screen

    def __init__(self, document: Document, welcome: QWidget) -> None:
        super().__init__()
        self.addWidget(welcome)
        self._document = document
        self._pages: dict[str, Page] = {}
        self.name = ""
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for number, name in enumerate(PAGES):
            self.tabs.addTab(name)
            self.tabs.setTabToolTip(number, f"Ctrl+{number + 1}")
        self.tabs.tabBarClicked.connect(self._clicked)
        self.bar = QFrame()
        self.bar.setObjectName("steps")
        self.row = QHBoxLayout(self.bar)
        self.row.setContentsMargins(6, 0, 6, 0)
        self.row.setSpacing(2)
        self.row.addWidget(self.tabs)
        self.row.addStretch()

    def page(self, name: str) -> Page:
        if name not in self._pages:
            page = self._pages[name] = resolve_name(PAGES[name])(self._document)
            self.addWidget(page)
            self.built.emit(name, page)
        return self._pages[name]

    def turn_to(self, name: str) -> Page:
        page, self.name = self.page(name), name
        self.tabs.setCurrentIndex(list(PAGES).index(name))
        self.setCurrentWidget(page)
        page.setFocus()  # were it left in the search box, the page's keys would be typed there
        self.turned.emit(name)
        return page

    def welcome(self) -> None:
        self.name = ""
        self.setCurrentIndex(0)
        self.turned.emit("")

    def _clicked(self, index: int) -> None:
        if index >= 0:
            self.turn_to(list(PAGES)[index])
