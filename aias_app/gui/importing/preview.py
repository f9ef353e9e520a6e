"""The import preview: what was read, what was left out and why, and the open questions."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QModelIndex, QStringListModel, Qt, Signal
from PySide6.QtWidgets import QDialog, QHBoxLayout, QListView, QPlainTextEdit, QVBoxLayout, QWidget

from aias_app.curves.configuration import Configuration
from aias_app.formats.pictures.images import read_image
from aias_app.formats.records import Contents, ReadOptions, grouped
from aias_app.gui.controls.widgets import answers, button, label
from aias_app.gui.core.jobs import Job, Jobs
from aias_app.gui.importing.questions import Questions
from aias_app.gui.importing.sketch import Sketch
from aias_app.progress import Progress
from aias_app.words import counted, listed

Read = Callable[[ReadOptions, Progress], Contents]
_MOST_LINES = 500
_LEGEND = "A green dot is a first point, and a diamond a landmark."


class Preview(QDialog):
    confirmed = Signal(list, Contents)  # the paths, and what they gave

    def __init__(
        self, jobs: Jobs, paths: list[Path], read: Read, contents: Contents, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Import preview")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._jobs, self._paths, self._read = jobs, paths, read
        self._options, self.contents = ReadOptions(), contents
        self._rereading: Job | None = None
        self._loading: Job | None = None
        self._folder = paths[0].parent
        self.questions, self.sketch = Questions(), Sketch()
        self._rows = QStringListModel(self)
        self.names = QListView(uniformItemSizes=True)
        self.names.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.names.setObjectName("contents")
        self.names.setModel(self._rows)
        self.report = QPlainTextEdit(readOnly=True)
        self.summary, self.caption = label(role="heading"), label(role="muted", wrap=True)
        self.error = label(role="error", wrap=True)
        self.confirm = button("Import", self._confirm, role="primary")
        self._lay_out()
        self.names.selectionModel().currentChanged.connect(self._draw)
        self.questions.answered.connect(self._reread)
        self.finished.connect(self._stop)
        self._present(contents)
        self.questions.focus_first()

    def _lay_out(self) -> None:
        side = QWidget(maximumWidth=330, minimumWidth=330)
        left, right, top, bottom = QVBoxLayout(side), QVBoxLayout(), QHBoxLayout(), QHBoxLayout()
        left.setContentsMargins(0, 0, 6, 0)
        for part in (self.summary, self.questions, self.names):
            left.addWidget(part, part is self.names)
        right.addWidget(self.sketch, 1)
        right.addWidget(self.caption)
        top.addWidget(side)
        top.addLayout(right, 1)
        bottom.addWidget(self.error, 1)
        bottom.addWidget(answers(self, self.confirm))
        column = QVBoxLayout(self)
        column.addLayout(top, 1)
        column.addWidget(self.report)
        column.addLayout(bottom)
        self.resize(980, 640)

    def _reread(self, option: str, answer: object) -> None:
        options = self._options = replace(self._options, **{option: answer})  # type: ignore[arg-type]
        self._stop()
        self.confirm.setEnabled(False)
        self.summary.setText("Reading…")
        self._rereading = self._jobs.start(
            lambda job: self._read(options, job.progress),
            on_done=self._present,
            on_error=self._refuse,
        )

    def _refuse(self, message: str) -> None:
        self.summary.setText("No curves")
        self.error.setText(message)

    def _present(self, contents: Contents) -> None:
        self.contents, specimens, noun = contents, contents.specimens, contents.protocol.noun
        images = len(set(contents.images.values())) + len(contents.other_images)
        found = counted(len(specimens), noun) + f" and {counted(images, 'image')}" * bool(images)
        self.summary.setText(
            found + f"; {len(contents.skipped):,} skipped" * bool(contents.skipped)
        )
        self.error.clear()
        self.confirm.setText(f"Import {found}" if specimens or images else "Import")
        self.confirm.setEnabled(bool(specimens or images))
        self.questions.ask(contents)
        lines = [f"Skipped {each.within(self._folder)}" for each in contents.skipped]
        lines = contents.notes + lines + grouped(contents.ignored, self._folder)
        more = [f"and {len(lines) - _MOST_LINES:,} more"] * (len(lines) > _MOST_LINES)
        self.report.setPlainText("\n".join(lines[:_MOST_LINES] + more))
        self.report.setVisible(bool(lines))
        self.report.setFixedHeight(self.fontMetrics().lineSpacing() * min(len(lines) + 1, 6) + 12)
        # One curve over its image shows a wrong unit or origin better than all of them do.
        first = int(bool(contents.images) or len(specimens) == 1 or noun != "curve")
        row = self.names.currentIndex().row()
        self._rows.setStringList([f"All {noun}s", *(each.name for each in specimens)])
        self.names.setCurrentIndex(self._rows.index(row if 0 <= row <= len(specimens) else first))

    def _draw(self, index: QModelIndex) -> None:
        if self._loading:
            self._loading.cancel()
        if index.row() < 1:
            shown = self.sketch.show_all(self.contents.specimens)
            is_sample = shown < len(self.contents.specimens)
            self.caption.setText(f"An even sample of {shown} is drawn. " * is_sample + _LEGEND)
            return
        specimen = self.contents.specimens[index.row() - 1]
        image = self.contents.images.get(specimen.name)
        self.sketch.show_one(specimen, numbered=self.questions.asks_for_points)
        facts = [*_facts(specimen), f"from {self.contents.sources[specimen.name].name}"]
        facts += [f"on {image.name}"] if image else []
        self.caption.setText(f"{', '.join(facts)}. {_LEGEND}")
        if image:
            self._loading = self._jobs.start(
                lambda _: read_image(image),
                on_done=self.sketch.show_image,
                on_error=self.caption.setText,
            )

    def _stop(self) -> None:
        for job in filter(None, (self._rereading, self._loading)):
            job.cancel()

    def _confirm(self) -> None:
        self.confirmed.emit(self._paths, self.contents)
        self.accept()


def _facts(specimen: Configuration) -> list[str]:
    curves, facts = list(specimen.curves.values()), []
    if len(curves) == 1:
        facts += ["Closed" if curves[0].closed else "Open", counted(len(curves[0].points), "point")]
    elif curves:
        facts += [f"{len(curves)} structures ({listed(list(specimen.curves))})"]
    numbers = {
        "landmark": sum(len(c.landmarks) for c in curves),
        "free point": len(specimen.points),
    }
    facts += [counted(number, noun) for noun, number in numbers.items() if number]
    return facts + [f"{specimen.identity.side} side"] * bool(specimen.identity.side)
