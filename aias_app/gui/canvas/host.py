"""What a tool or a panel may ask of the page that shows it."""

from collections.abc import Iterable
from typing import Protocol

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.surface import Canvas
from aias_app.gui.canvas.tool import Tool
from aias_app.gui.core.document import Document


class Host(Protocol):
    document: Document
    editor: Editor
    canvas: Canvas

    def add_tool(
        self, tool: Tool, text: str, key: str, icon: str, tip: str = "", in_bar: bool = True
    ) -> QAction:
        """The action that picks the tool up, which is put in the Tools menu and the tool bar."""

    def add_actions(self, actions: Iterable[QAction]) -> None:
        """A section of the tool bar. Actions of low priority show their icon alone."""

    def add_menu(self, title: str, entries: Iterable[QAction | None]) -> None:
        """At the end of that menu. None is a separator."""

    def add_panel(self, title: str, panel: QWidget) -> None:
        """Beside the canvas, under a heading that folds it, and that hides when it does."""
