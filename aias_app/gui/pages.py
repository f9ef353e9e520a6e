"""The steps across the top of the window, and the page of each."""

from importlib import import_module

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QStackedWidget, QTabBar

from aias_app.gui.document import Document
from aias_app.gui.page import Page

# Named and not imported, for the window must show before their libraries load.
PAGES = {
    "Annotate": "aias_app.gui.page:Page",
    "Model": "aias_app.gui.page:Page",
    "Compare": "aias_app.gui.page:Page",
}


class Pages(QStackedWidget):
    built = Signal(str, Page)
    turned = Signal(str)

    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._pages: dict[str, Page] = {}
        self.name = ""
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        for number, name in enumerate(PAGES):
            self.tabs.addTab(name)
            self.tabs.setTabToolTip(number, f"Ctrl+{number + 1}")
        self.tabs.tabBarClicked.connect(self._clicked)
        self.bar = QFrame(objectName="steps")
        self.row = QHBoxLayout(self.bar)
        self.row.setContentsMargins(6, 0, 6, 0)
        self.row.setSpacing(2)
        self.row.addWidget(self.tabs)
        self.row.addStretch()

    def page(self, name: str) -> Page:
        if name not in self._pages:
            module, kind = PAGES[name].split(":")
            page = self._pages[name] = getattr(import_module(module), kind)(self._document)
            self.addWidget(page)
            self.built.emit(name, page)
        return self._pages[name]

    def turn_to(self, name: str) -> Page:
        page, self.name = self.page(name), name
        self.tabs.setCurrentIndex(list(PAGES).index(name))
        self.setCurrentWidget(page)
        self.turned.emit(name)
        return page

    def _clicked(self, index: int) -> None:
        if index >= 0:
            self.turn_to(list(PAGES)[index])
