"""Small parts that every page uses. Each shows users' text as text."""

import html
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFileDialog, QLabel, QMenu, QMessageBox, QPushButton, QWidget

from aias_app.gui import theme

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


def tooltip(text: str) -> str:
    """Qt reads a tooltip as markup wherever it looks like markup."""
    return f"<div style='white-space: pre-wrap'>{html.escape(text)}</div>" if text else ""


def literal(text: str) -> str:
    """For a menu, a button or a tab, where & would underline the next letter."""
    return text.replace("&", "&&")


def ask(parent: QWidget, question: str, detail: str, answers: Sequence[str]) -> str | None:
    """The answer chosen, of which the first is the default; None for Cancel."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "AIAS", f"{question}\n\n{detail}", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    clicked = box.clickedButton()
    return next((a for a, each in zip(answers, buttons, strict=True) if each is clicked), None)


def choose_files(parent: QWidget, title: str, kinds: str = "") -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, _last_folder(), kinds)
    return [_remember(Path(name)) for name in names]


def choose_file(parent: QWidget, title: str, kinds: str = "") -> Path | None:
    name, _ = QFileDialog.getOpenFileName(parent, title, _last_folder(), kinds)
    return _remember(Path(name)) if name else None


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, _last_folder())
    return _remember(Path(name)) if name else None


def choose_target(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """A file to write, of `kinds` such as "CSV (*.csv);;Excel (*.xlsx)", with its extension."""
    chosen, kind = QFileDialog.getSaveFileName(parent, title, f"{_last_folder()}/{name}", kinds)
    if not chosen:
        return None
    path = _remember(Path(chosen))
    if path.suffix and f"*{path.suffix.lower()}" in kinds:
        return path
    # The dialog has asked about replacing another name than the one that will be written.
    path = path.with_name(path.name + (kind or kinds).split("*")[1].split(")")[0].strip())
    if path.exists() and not ask(parent, f"{path.name} exists.", "Replace it?", ["Replace"]):
        return None
    return path


def _last_folder() -> str:
    return str(QSettings().value("folder", str(Path.home())))


def _remember(path: Path) -> Path:
    QSettings().setValue("folder", str(path.parent))
    return path
