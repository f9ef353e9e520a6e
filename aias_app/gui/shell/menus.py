"""The menu bar, into which the window's parts and its pages put their entries."""

from collections.abc import Iterable

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QMenuBar

from aias_app.gui.core.page import Page

ALWAYS = ("Import", "Export")


class Menus(QMenuBar):
    def __init__(self) -> None:
        super().__init__()
        names = ("File", "Edit", "View", "Curve", "Help")
        self._menus = {name: self.addMenu(f"&{name}") for name in names}
        self._menus |= {name: QMenu(f"&{name}", self) for name in ALWAYS}
        self._pages: dict[str, Page] = {}
        self._lent: list[tuple[QMenu, QAction]] = []

    def __getitem__(self, name: str) -> QMenu:
        if name not in self._menus:
            self._menus[name] = QMenu(name if "&" in name else f"&{name}", self)
            self.insertMenu(self._menus["Help"].menuAction(), self._menus[name])
        return self._menus[name]

    def add(self, name: str, actions: Iterable[QAction | None]) -> list[QAction]:
        """Append a section to a menu. None is a separator."""
        menu, added = self[name], []
        for each in (None, *actions):
            if each:
                menu.addAction(each)
            added.append(each or menu.addSeparator())
        return added

    def adopt(self, name: str, page: Page) -> None:
        self._pages[name] = page
        for menu in ALWAYS:
            self.add(menu, page.menus.get(menu, []))

    def follow(self, name: str) -> None:
        """Offer the entries of the page in front, and no other's."""
        for menu, each in self._lent:
            menu.removeAction(each)
            if each.parent() is menu:
                each.deleteLater()
        self._lent = []
        for title, actions in (self._pages[name].menus if name else {}).items():
            if title not in ALWAYS:
                self._lent += [(self[title], each) for each in self.add(title, actions)]
        for title, menu in self._menus.items():
            menu.menuAction().setVisible(title in ALWAYS or not menu.isEmpty())
