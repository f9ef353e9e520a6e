"""What the user chooses about a model: the method, the kind of curve, and the expert settings."""

from dataclasses import replace

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QComboBox, QFrame, QVBoxLayout

from aias_app.correspondence.methods import METHODS
from aias_app.gui.controls.settings_form import SettingsForm
from aias_app.gui.controls.widgets import combo_box, tooltip
from aias_app.gui.core.document import Document
from aias_app.study.editing import edits, tracings
from aias_app.study.state.study import Study

FIXED, FREE, CLOSED = range(3)
_KINDS = {
    "Fixed ends": "Open curves, whose ends are the same places on every one.",
    "Free ends": "Open curves, traced to different lengths: model the part that all share.",
    "Closed curves": "Join each curve's end to its start. The starts are found automatically.",
}


def set_kind(study: Study, kind: int) -> Study:
    study = tracings.set_closed(study, study.specimens, kind == CLOSED)
    return edits.set_settings(study, replace(study.settings, free_ends=kind == FREE))


class Choices(QObject):
    """Each choice is an edit of the project, so it is saved and can be undone."""

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self._document = document
        self._counted = -1  # the revision of the curves that `_closed` is of
        self._closed: set[bool] = set()
        self.method = _combo("Method", {each.title: each.summary for each in METHODS.values()})
        self.kind = _combo("Kind of curve", _KINDS)
        self.kind.setPlaceholderText("Open and closed")
        self.form, self.card = SettingsForm(), QFrame()
        self.card.setProperty("role", "card")
        QVBoxLayout(self.card).addWidget(self.form)
        self.method.activated.connect(self._choose_method)
        self.kind.activated.connect(self._choose_kind)
        self.form.edited.connect(self._choose_setting)

    def refresh(self) -> None:
        study, revision = self._document.study, self._document.curves_revision
        if self._counted != revision:
            self._counted = revision
            specimens = study.admitted or study.specimens.values()
            self._closed = {o.closed for each in specimens for o in each.outlines.values()}
        kind = CLOSED if True in self._closed else FREE if study.settings.free_ends else FIXED
        self.kind.setCurrentIndex(-1 if len(self._closed) > 1 else kind)
        self.method.setCurrentIndex(list(METHODS).index(study.settings.method))
        for combo in (self.method, self.kind):
            combo.setToolTip(combo.currentData(Qt.ItemDataRole.ToolTipRole))
        if self.form.settings() != study.settings:
            self.form.show_settings(study.settings)

    def _choose_method(self, index: int) -> None:
        settings = replace(self._document.study.settings, method=list(METHODS)[index])
        self._document.edit("Change the method", edits.set_settings, settings)

    def _choose_kind(self, kind: int) -> None:
        self._document.edit(list(_KINDS)[kind], set_kind, kind)

    def _choose_setting(self, name: str) -> None:
        settings = self.form.settings()
        self._document.edit("Change a setting", edits.set_settings, settings, merge=name)


def _combo(name: str, tips: dict[str, str]) -> QComboBox:
    combo = combo_box(name, tips)
    for index, tip in enumerate(tips.values()):
        combo.setItemData(index, tooltip(tip), Qt.ItemDataRole.ToolTipRole)
    return combo
