"""What the window expects of each of its steps."""

from PySide6.QtGui import QAction, QHideEvent, QShowEvent
from PySide6.QtWidgets import QWidget

from aias_app.gui.core.document import Document


class Page(QWidget):
    """Built when first needed, so it must draw the document as it finds it.

    Fill `menus` in the constructor. Entries under "Import" and "Export" are always offered. Those
    under "Edit", "View", "Curve" or a new name, and their keys, work while the page is in front.
    None is a separator.
    """

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.menus: dict[str, list[QAction | None]] = {}

    def set_awake(self, awake: bool) -> None:
        """It has come in front, or another page has. A window that is minimised stays awake."""

    def showEvent(self, event: QShowEvent) -> None:
        self.set_awake(True)

    def hideEvent(self, event: QHideEvent) -> None:
        if not event.spontaneous():
            self.set_awake(False)
