"""Questions that wait for their answer: a choice of buttons, a file or a folder."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

MODEL_SUFFIX = ".aiasmodel"
MODEL_KINDS = f"AIAS model (*{MODEL_SUFFIX})"
CSV = "CSV (*.csv)"
CSV_OR_EXCEL = f"{CSV};;Excel (*.xlsx)"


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
    return [remember(Path(name)) for name in names]


def choose_file(parent: QWidget, title: str, kinds: str = "", own: bool = True) -> Path | None:
    """A file that is not one's `own` lies where later dialogs should not offer to write."""
    name, _ = QFileDialog.getOpenFileName(parent, title, _last_folder(), kinds)
    if not name:
        return None
    return remember(Path(name)) if own else Path(name)


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title, _last_folder())
    return remember(Path(name)) if name else None


def choose_target(parent: QWidget, title: str, name: str, kinds: str) -> Path | None:
    """A file to write, of `kinds` such as "CSV (*.csv);;Excel (*.xlsx)", with its extension."""
    chosen, kind = QFileDialog.getSaveFileName(parent, title, f"{_last_folder()}/{name}", kinds)
    if not chosen:
        return None
    path = remember(Path(chosen))
    if path.suffix and f"*{path.suffix.lower()}" in kinds:
        return path
    # The dialog has asked about replacing another name than the one that will be written.
    path = path.with_name(path.name + (kind or kinds).split("*")[1].split(")")[0].strip())
    if path.exists() and not ask(parent, f"{path.name} exists.", "Replace it?", ["Replace"]):
        return None
    return path


def _last_folder() -> str:
    return str(QSettings().value("folder", str(Path.home())))


def remember(path: Path) -> Path:
    """The next dialog starts beside this."""
    QSettings().setValue("folder", str(path.absolute().parent))
    return path
