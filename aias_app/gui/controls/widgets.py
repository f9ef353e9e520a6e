"""Small parts that every page uses. Each shows users' text as text."""

import html
from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QModelIndex, QObject, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLabel,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QTabBar,
    QToolButton,
    QWidget,
)

from aias_app.gui.controls import theme

Shortcut = str | Sequence[str] | QKeySequence.StandardKey


def action(
    parent: QObject,
    text: str,
    slot: Callable[[], object],
    shortcut: Shortcut = (),
    icon: str = "",
    tip: str = "",
) -> QAction:
    """An action whose tooltip shows its key."""
    made = QAction(text, parent)
    made.triggered.connect(lambda: slot())
    if isinstance(shortcut, QKeySequence.StandardKey):
        made.setShortcuts(shortcut)
    else:
        keys = [shortcut] if isinstance(shortcut, str) else shortcut
        made.setShortcuts([QKeySequence(key) for key in keys])
    if icon:
        made.setIcon(theme.icon(icon))
    key = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(tooltip((tip or made.iconText()) + (f" ({key})" if key else "")))
    return made


def button(text: str, slot: Callable[[], object], icon: str = "", role: str = "") -> QPushButton:
    """`role` may be "primary", "link" or "card"."""
    made = QPushButton(text)
    made.setProperty("role", role)
    if icon:
        made.setIcon(theme.icon(icon, "on_accent" if role == "primary" else "text"))
    made.clicked.connect(lambda: slot())
    return made


def tool(offered: QAction, text: bool = True) -> QToolButton:
    made = QToolButton()
    made.setDefaultAction(offered)
    if text:
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made


def answers(dialog: QDialog, confirm: QPushButton) -> QDialogButtonBox:
    """With Cancel, in the system's order."""
    box = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, dialog)
    box.addButton(confirm, QDialogButtonBox.ButtonRole.AcceptRole)
    box.rejected.connect(dialog.reject)
    confirm.setDefault(True)
    return box


def combo_box(name: str, options: Iterable[str] = ()) -> QComboBox:
    """A click on it leaves the keys where they were, so that the next letter is still a command."""
    made = QComboBox()
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.addItems(list(options))
    return made


def tab_bar(names: Iterable[str]) -> QTabBar:
    """For the views within a page or a panel."""
    made = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
    made.setObjectName("views")
    for name in names:
        made.addTab(name)
    return made


def menu_tool(offered: QAction, entries: Iterable[QAction | None]) -> QToolButton:
    """A button that only opens a menu."""
    made = tool(offered)
    made.setMenu(menu_of(made, entries))
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


def menu_of(parent: QWidget, actions: Iterable[QAction | None], title: str = "") -> QMenu:
    """None is a separator."""
    menu = QMenu(title, parent)
    for each in actions:
        menu.addAction(each) if each else menu.addSeparator()
    return menu


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` may be "muted", "heading", "title", "warning" or "error"."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def message() -> QLabel:
    """In the middle of a page, in place of what it has not got."""
    made = label(role="muted", wrap=True)
    made.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return made


class ShortList(QListWidget):
    """A few rows with icons beside the canvas, which keeps the keys."""

    def __init__(self, name: str, most_rows: int) -> None:
        super().__init__()
        self._most_rows = most_rows
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setIconSize(QSize(15, 15))

    def show_rows(self, rows: Iterable[tuple[str, tuple[str, str], str]]) -> None:
        """Each row is a text, its icon's name and colour, and its tooltip."""
        self.clear()
        for text, icon, tip in rows:
            QListWidgetItem(theme.icon(*icon), text, self).setToolTip(tooltip(tip))
        self.setFixedHeight(min(self.count(), self._most_rows) * self.sizeHintForRow(0) + 4)


def tooltip(text: str) -> str:
    """Qt reads a tooltip as markup wherever it looks like markup."""
    return f"<div style='white-space: pre-wrap'>{html.escape(text)}</div>" if text else ""


def literal(text: str) -> str:
    """For a menu, a button or a tab, where & would underline the next letter."""
    return text.replace("&", "&&")


Index = QModelIndex | QPersistentModelIndex
