"""The Annotate page: a tool bar, the canvas, a line of hints and a column of panels."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QGridLayout, QToolBar, QWidget

from aias_app.gui.annotate import calibration, landmarks, parts, redrawing, shaping, viewing
from aias_app.gui.annotate.column import PanelColumn
from aias_app.gui.annotate.editing import EditTool
from aias_app.gui.annotate.hints import Hints
from aias_app.gui.autotrace import panel as autotrace
from aias_app.gui.autotrace.refit import Refitter
from aias_app.gui.autotrace.trainer import Trainer
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.surface import Canvas
from aias_app.gui.canvas.tool import Tool
from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.core.page import Page
from aias_app.gui.measurements import panel as measurements
from aias_app.gui.readings import panel as readings


class AnnotatePage(Page):
    """The `Host` of its tools and panels."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.editor = editor = Editor(document, self)
        self.canvas, self.hints, self.bar = Canvas(editor), Hints(), QToolBar()
        self.tools: dict[Tool, QAction] = {}
        self._group = QActionGroup(self)
        self.bar.setIconSize(QSize(20, 20))
        self.bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)

        self.setFocusProxy(self.canvas)
        self.column = PanelColumn()
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(0)
        grid.addWidget(self.bar, 0, 0, 1, 2)
        grid.addWidget(self.canvas, 1, 0)
        grid.addWidget(self.hints, 2, 0)
        grid.addWidget(self.column, 1, 1, 2, 1)

        trainer = Trainer(document, self)
        refitter = Refitter(editor, trainer)
        self._editing = EditTool(editor, refitter.grab)
        tip = "Move, add and delete points; trim the ends"
        self.add_tool(self._editing, "Edit", "E", "cursor-default-outline", tip)
        for part in (parts, readings, redrawing, landmarks, shaping, calibration, viewing):
            part.install(self)
        autotrace.install(self, trainer, refitter)
        measurements.install(self)
        self.use(None)
        editor.tool_done.connect(partial(self.use, None))
        document.was_reset.connect(partial(self.use, None))
        editor.changed.connect(self._show_hint)
        self.canvas.handled.connect(self._show_hint)
        theme.on_change(self.canvas.update)

    def add_tool(
        self, tool: Tool, text: str, key: str, icon: str, tip: str = "", in_bar: bool = True
    ) -> QAction:
        made = self.tools[tool] = action(self, text, partial(self.use, tool), key, icon, tip)
        made.setCheckable(True)
        self._group.addAction(made)
        if in_bar:
            self.bar.addAction(made)
        self.add_menu("Tools", [made])
        return made

    def add_menu(self, title: str, entries: Iterable[QAction | None]) -> None:
        self.menus.setdefault(title, []).extend(entries)

    def add_actions(self, actions: Iterable[QAction]) -> None:
        self.bar.addSeparator()
        self.bar.addActions(list(actions))

    def add_panel(self, title: str, panel: QWidget) -> None:
        self.column.add(title, panel)

    def use(self, tool: Tool | None) -> None:
        """None is the tool that edits."""
        tool = tool or self._editing
        self.tools[tool].setChecked(True)
        self.canvas.set_tool(tool)
        self.canvas.setFocus()

    def set_awake(self, awake: bool) -> None:
        if not awake:
            self.canvas.set_tool(self.canvas.tool)
        self.editor.set_awake(awake)

    def _show_hint(self) -> None:
        bare = "The drawing is hidden. [H] show it"
        self.hints.show_hint(bare if self.canvas.bare else self.canvas.tool.hint)
