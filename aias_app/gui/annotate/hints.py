"""The line under the canvas that says what to do next, and with which keys."""

import html
import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QSizePolicy

from aias_app.gui.controls import theme

# Brackets within quotation marks are part of a user's name for something.
_KEY = re.compile(r" ?\[([\w+ -]{1,12})\] ?(?![^“]*”)")


class Hints(QLabel):
    """Always two lines high, so that a longer hint never moves the image under the pointer."""

    def __init__(self) -> None:
        super().__init__(textFormat=Qt.TextFormat.RichText, wordWrap=True, indent=10)
        self.hint = ""
        self.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 10)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        theme.on_change(self._render)

    def show_hint(self, hint: str) -> None:
        if hint != self.hint:
            self.hint = hint
            self._render()

    def _render(self) -> None:
        style = f"background: {theme.colours().line}; font-weight: 600"
        cap = rf"&nbsp; <span style='{style}'>&nbsp;\1&nbsp;</span>&nbsp;"
        self.setText(_KEY.sub(cap, html.escape(self.hint)))
