"""What the user chooses about a model: its method, parts, kind of curve and expert settings."""

from dataclasses import replace

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QComboBox, QFrame, QVBoxLayout

from aias_app.correspondence.methods import METHODS
from aias_app.curves.protocol import Protocol
from aias_app.gui.controls.parts_button import PartsButton
from aias_app.gui.controls.settings_form import SettingsForm
from aias_app.gui.controls.widgets import combo_box, tooltip
from aias_app.gui.core.document import Document
from aias_app.study.editing import edits, tracings
from aias_app.study.state.reading import Signature
from aias_app.study.state.study import Study

FIXED, FREE, CLOSED = range(3)
_KINDS = {
    "Fixed ends": "Open curves, whose ends are the same places on every one.",
    "Free ends": "Open curves, traced to different lengths: model the part that all share.",
    "Closed curves": "Join each curve's end to its start. The starts are found automatically.",
}


def set_kind(study: Study, kind: int, by: Signature) -> Study:
    """Of several structures, some may be open and some closed: there the protocol decides."""
    if len(study.protocol.structures) == 1:
        study = tracings.set_closed(study, study.specimens, kind == CLOSED, by=by)
    return edits.set_settings(study, replace(study.settings, free_ends=kind == FREE))


class Choices(QObject):
    """Each choice is an edit of the project, so it is saved and can be undone."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._counted = -1  # the revision of the curves that `_closed` is of
        self._closed: set[bool] = set()
        self.method, self.kind = combo_box("Method"), combo_box("Kind of curve")
        self.kind.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        _fill(self.method, {each.title: each.summary for each in METHODS.values()})
        self.kind.setPlaceholderText("Open and closed")
        self.parts = PartsButton()
        self.form, self.card = SettingsForm(), QFrame()
        self.card.setProperty("role", "card")
        QVBoxLayout(self.card).addWidget(self.form)
        self.method.activated.connect(self._choose_method)
        self.kind.activated.connect(self._choose_kind)
        self.parts.edited.connect(self._choose_parts)
        self.form.edited.connect(self._choose_setting)

    def refresh(self, offered: bool = True) -> None:
        """Each control shows only where it has a choice to offer."""
        study, revision = self._document.study, self._document.curves_revision
        if self._counted != revision:
            self._counted = revision
            specimens = study.admitted or study.specimens.values()
            self._closed = {o.closed for each in specimens for o in each.outlines.values()}
        structures, kind = (
            len(study.protocol.structures),
            FREE if study.settings.free_ends else FIXED,
        )
        if structures == 1 and True in self._closed:
            kind = -1 if False in self._closed else CLOSED
        if self.kind.count() != len(kinds := list(_KINDS)[: None if structures == 1 else CLOSED]):
            _fill(self.kind, {name: _KINDS[name] for name in kinds})
        self.kind.setCurrentIndex(kind)
        self.kind.setVisible(offered and (structures == 1 or False in self._closed))
        self.method.setVisible(offered and structures > 0)
        self.parts.show_choice(study.protocol if offered else Protocol(), study.settings)
        self.method.setCurrentIndex(list(METHODS).index(study.settings.method))
        for combo in (self.method, self.kind):
            combo.setToolTip(combo.currentData(Qt.ItemDataRole.ToolTipRole))
        if self.form.settings() != study.settings:
            self.form.show_settings(study.settings)

    def _choose_method(self, index: int) -> None:
        settings = replace(self._document.study.settings, method=list(METHODS)[index])
        self._document.edit("Change the method", edits.set_settings, settings)

    def _choose_kind(self, kind: int) -> None:
        self._document.edit(list(_KINDS)[kind], set_kind, kind, self._document.signature())

    def _choose_parts(self, parts: tuple[str, ...], each_alone: bool) -> None:
        settings = replace(self._document.study.settings, parts=parts, each_alone=each_alone)
        self._document.edit("Choose the parts", edits.set_settings, settings)

    def _choose_setting(self, name: str) -> None:
        settings = self.form.settings()
        self._document.edit("Change a setting", edits.set_settings, settings, merge=name)


def _fill(combo: QComboBox, tips: dict[str, str]) -> None:
    combo.clear()
    for index, (name, tip) in enumerate(tips.items()):
        combo.addItem(name)
        combo.setItemData(index, tooltip(tip), Qt.ItemDataRole.ToolTipRole)
