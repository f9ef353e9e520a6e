"""Messages above the page, which wait for an answer without stopping the work."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractButton, QFrame, QHBoxLayout, QVBoxLayout, QWidget

from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import action, button, label, literal, tool
from aias_app.gui.core.document import Document, Notice

MAX_SHOWN = 3
MAX_LETTERS = 600


class Notices(QWidget):
    """The newest few are shown; older ones come forward as those are closed."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.notices: dict[str, Notice] = {}
        self._bars: dict[str, QFrame] = {}
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(0)
        document.notified.connect(self._add)
        document.dismissed.connect(self._remove)
        document.was_reset.connect(self._clear)

    @property
    def texts(self) -> list[str]:
        return [notice.text for notice in self.notices.values()]

    def _add(self, notice: Notice) -> None:
        self._remove(notice.key)
        bar = QFrame()
        bar.setObjectName("notice")
        bar.setProperty("level", notice.level)
        cut = len(notice.text) > MAX_LETTERS
        text = label(notice.text[:MAX_LETTERS] + "…" * cut, wrap=True)
        text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        text.setMinimumWidth(100)
        row = QHBoxLayout(bar)
        row.setContentsMargins(12, 5, 6, 5)
        row.addWidget(text, 1)
        for name, slot in notice.buttons.items():
            row.addWidget(button(literal(name), partial(self._answer, notice.key, slot)))
        close = action(bar, "Dismiss", partial(self._remove, notice.key))
        close.setIcon(theme.icon("close", "muted"))
        row.addWidget(tool(close, text=False))
        for each in bar.findChildren(QAbstractButton):  # so that the keys stay with the work
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.notices[notice.key], self._bars[notice.key] = notice, bar
        self._column.addWidget(bar)
        self._show_newest()

    def _answer(self, key: str, slot: Callable[[], object]) -> None:
        self._remove(key)
        slot()

    def _remove(self, key: str) -> None:
        if self.notices.pop(key, None):
            bar = self._bars.pop(key)
            if focused := bar.focusWidget():  # or Qt would pass the keys to the search box
                focused.clearFocus()
            bar.hide()
            bar.deleteLater()
            self._show_newest()

    def _clear(self) -> None:
        for key in list(self.notices):
            self._remove(key)

    def _show_newest(self) -> None:
        for age, bar in enumerate(reversed(self._bars.values())):
            bar.setVisible(age < MAX_SHOWN)
