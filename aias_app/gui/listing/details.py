"""The status, side and note of the current row, under the list."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLineEdit, QSizePolicy, QToolButton, QVBoxLayout

from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import label, menu_of, tooltip
from aias_app.gui.core.document import Document
from aias_app.gui.listing import rows
from aias_app.gui.listing.curve_actions import CurveActions
from aias_app.gui.listing.table import STATUS_ICONS
from aias_app.study.editing import edits
from aias_app.study.state.specimen import Specimen


class Details(QFrame):
    finished = Signal()  # the note is typed

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.setObjectName("details")
        self._document = document
        actions = CurveActions.of(document)
        self.status = _chooser("Status (C: checked, X: exclude)", actions.statuses)
        self.side = _chooser("Side (L, R)", [actions.left, actions.right, actions.no_side])
        self.side.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextOnly)
        self.remarks = label(role="warning", wrap=True)
        self.remarks.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.note = QLineEdit(placeholderText="Note (Ctrl+E)")
        row = QHBoxLayout()
        row.addWidget(self.status, 5)
        row.addWidget(self.side, 3)
        column = QVBoxLayout(self)
        column.setContentsMargins(8, 8, 8, 8)
        column.setSpacing(6)
        column.addWidget(self.remarks)
        column.addLayout(row)
        column.addWidget(self.note)
        self.note.textEdited.connect(self._keep_note)
        self.note.returnPressed.connect(self.finished)
        for signal in (document.selection_changed, document.changed, document.flags_changed):
            signal.connect(self._show)
        self._show()

    def edit_note(self) -> None:
        self.note.setFocus()
        self.note.end(False)

    def _item(self) -> rows.Item | None:
        document = self._document
        return document.specimen or document.study.films.get(document.film or "")

    def _show(self) -> None:
        document, item = self._document, self._item()
        self.setEnabled(item is not None)
        status = rows.status(document.study, item) if item else ""
        self.status.setText(status or "Status")
        self.status.setIcon(theme.icon(*STATUS_ICONS[status or "To do"]))
        self.side.setEnabled(isinstance(item, Specimen))
        self.side.setText((getattr(item, "side", None) or "no side").capitalize())
        remarks = rows.remarks(document, item) if item else []
        self.remarks.setText("\n".join(remark[:200] for remark in remarks))
        self.remarks.setVisible(bool(remarks))
        if self.note.text() != (note := item.note if item else ""):
            self.note.setText(note)
            self.note.setCursorPosition(0)

    def _keep_note(self, note: str) -> None:
        if item := self._item():
            edit = edits.update_specimens if isinstance(item, Specimen) else edits.update_films
            self._document.edit("Note", edit, item.id, merge=f"{edit} {item.id}", note=note)


def _chooser(tip: str, actions: list[QAction]) -> QToolButton:
    made = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
    made.setToolTip(tooltip(tip))
    made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    made.setMenu(menu_of(made, actions))
    return made
