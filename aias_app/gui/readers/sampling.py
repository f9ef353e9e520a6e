"""Drawing a sample for a blind reading, and merging it when it comes back."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QInputDialog, QSpinBox, QWidget

from aias_app.gui.controls.dialogs import choose_file, choose_target
from aias_app.gui.controls.widgets import action, answers, button, label
from aias_app.gui.core.document import Document, Level
from aias_app.gui.core.exporting import export
from aias_app.study.project.file import SUFFIX as PROJECT_SUFFIX
from aias_app.study.readers import blind, merging
from aias_app.study.state.study import Study
from aias_app.words import counted

_ABOUT = (
    "The films are drawn at random, shuffled and numbered. The package holds their pictures, pixel "
    "sizes and the protocol: no name, DICOM tag, outline or value. Letters that are burnt into a "
    "picture stay.\n\nSend it to a second reader, or read it yourself some weeks later."
)


class SampleDialog(QDialog):
    def __init__(self, study: Study, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Draw a blind sample")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(440)
        self._pools = {again: len(blind.readable(study, again)) for again in (False, True)}
        self.count = QSpinBox(minimum=1)
        self.again = QCheckBox(f"Only from the {self._pools[True]:,} that were read blind before")
        form = QFormLayout(self)
        form.setVerticalSpacing(10)
        form.addRow(label(_ABOUT, "muted", wrap=True))
        form.addRow("Films:", self.count)
        form.addRow(self.again)
        form.setRowVisible(self.again, bool(self._pools[True]))
        form.addRow(answers(self, button("Save the package…", self.accept, role="primary")))
        self.again.toggled.connect(self._bound)
        self._bound(False)
        self.count.selectAll()

    def _bound(self, again: bool) -> None:
        pool = self._pools[again]
        self.count.setMaximum(pool)
        self.count.setSuffix(f" of {pool:,}")
        self.count.setValue(pool if again else min(pool, blind.USUAL_FILMS))


class Sampling(QObject):
    def __init__(self, document: Document, page: QWidget) -> None:
        super().__init__(page)
        self._document, self._page = document, page
        tip = "Films at random, with names and outlines hidden, for a second or a repeat reading"
        self.draw = action(self, "&Blind sample…", self._ask, (), "dice-multiple-outline", tip)
        tip = "Bring in the project in which a blind sample was read"
        self.merge = action(self, "&Blind reading…", self._choose, (), "call-merge", tip)
        self.draw.setIconText("Draw a blind sample…")
        self.merge.setIconText("Merge a blind reading…")
        document.changed.connect(self._enable)
        self._enable()

    def merge_file(self, path: Path) -> None:
        study = self._document.study
        self._document.jobs.start(
            lambda _: merging.returned(study, path), f"Reading {path.name}", on_done=self._merge
        )

    def _enable(self) -> None:
        for each in (self.draw, self.merge):
            each.setEnabled(bool(self._document.study.films))

    def _ask(self) -> None:
        if not blind.readable(self._document.study):
            self._document.complain("No film has a finished specimen, so none can be read again.")
            return
        dialog = SampleDialog(self._document.study, self._page)
        dialog.accepted.connect(lambda: self._write(dialog.count.value(), dialog.again.isChecked()))
        dialog.open()

    def _write(self, count: int, again: bool) -> None:
        document, study = self._document, self._document.study
        name, kinds = f"Blind sample{blind.SUFFIX}", f"Blind sample (*{blind.SUFFIX})"
        if (path := choose_target(self._page, "Save the package", name, kinds)) is None:
            return
        drawn = blind.draw(study, count, again)
        text = f"{path.name} holds {counted(count, 'film')}. Its reader opens it in AIAS."
        buttons = {"Read it now": partial(document.project_requested.emit, path)}
        export(
            document,
            path,
            lambda job: blind.write_package(path, study, drawn, job.progress),
            lambda _: document.notify(text, buttons, key="blind"),
        )

    def _choose(self) -> None:
        kinds = f"Blind reading (*{PROJECT_SUFFIX} *{blind.SUFFIX})"
        if path := choose_file(self._page, "Merge a blind reading", kinds, own=False):
            self.merge_file(path)

    def _merge(self, found: merging.Returned) -> None:
        document, reader = self._document, ""
        if found.unsigned:
            question = "Who read these films? For a repeat reading, give the first reader’s name."
            reader, is_given = QInputDialog.getText(self._page, "Merge a blind reading", question)
            if not is_given:
                return
        if document.edit("Merge a blind reading", merging.merge, found, reader.strip()):
            level: Level = "warning" if found.strays or found.disputed else "info"
            document.notify(f"{found} Your own readings still count.", level=level, key="blind")
        else:
            document.say("The project has these readings already.")
