"""What each way of calibrating must ask, and on which images it is to act."""

from functools import partial

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QWidget,
)

from aias_app.formats.pictures.images import Header
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.controls.widgets import answers, button, label
from aias_app.gui.core.document import Document
from aias_app.gui.core.jobs import Job
from aias_app.study.editing import calibrating
from aias_app.study.state.film import Calibration, header_calibration
from aias_app.words import counted, listed

_USUAL = {"ruler": 100.0, "marker ball": 25.0, "magnification": 1.18}


class _Dialog(QDialog):
    """It acts on images, or on curves without one if such a curve is shown."""

    passed_over = (
        "Their size or resolution is not that of the measured image, or they cannot be read."
    )

    def __init__(self, editor: Editor, parent: QWidget, title: str, about: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(420)
        self.editor, self.document = editor, editor.document
        self.scope = QComboBox()
        self._scopes = self._find_scopes()
        self.scope.addItems(list(self._scopes))
        self._form = QFormLayout(self)
        self._form.setVerticalSpacing(10)
        self._form.addRow(label(about, "muted", wrap=True))
        self._form.addRow("Apply to:", self.scope)
        self._form.addRow(answers(self, button("Calibrate", self.accept)))
        self.scope.setFocus()

    @property
    def targets(self) -> list[str]:
        return self._scopes[self.scope.currentText()]

    def rule(self, on: Header | None) -> calibrating.Rule:
        """For images like the one with this header; with none, for any."""
        return header_calibration

    def add_number(self, text: str, suffix: str, decimals: int, *bounds: float) -> QDoubleSpinBox:
        box = QDoubleSpinBox(suffix=suffix, decimals=decimals)
        box.setRange(*bounds)
        self._form.insertRow(self._form.rowCount() - 2, text, box)
        return box

    def recall(self, box: QDoubleSpinBox, source: str) -> None:
        """A site uses one ball and one factor, so offer the last."""
        key = f"calibration/{source}"
        box.setValue(float(str(QSettings().value(key, _USUAL[source]))))
        self.accepted.connect(lambda: QSettings().setValue(key, box.value()))
        box.setFocus()
        box.selectAll()

    def accept(self) -> None:
        self.calibrate()
        super().accept()

    def calibrate(self) -> None:
        picture = self.editor.picture
        rule, regardless = self.rule(picture.header if picture else None), self.rule(None)
        _calibrate(self.document, self.targets, rule, self.passed_over, regardless)

    def _find_scopes(self) -> dict[str, list[str]]:
        document, study = self.document, self.document.study
        if document.film:
            noun, own, every = "image", document.film, list(study.films)
            chosen = list(document.selected_films)
        else:
            noun, own = "curve", document.current or ""
            every = [name for name, each in study.specimens.items() if each.film is None]
            chosen = [name for name in document.selection if study.specimens[name].film is None]
        scopes = {f"This {noun}": [own]}
        if 1 < len(chosen) < len(every):
            scopes[f"The {len(chosen):,} selected {noun}s"] = chosen
        if len(every) > 1:
            scopes[f"All {len(every):,} {noun}s"] = every
        return scopes


class HeaderDialog(_Dialog):
    passed_over = "The header states no pixel size, or could not be read."

    def __init__(self, editor: Editor, parent: QWidget) -> None:
        about = "Go back to the pixel size that each DICOM header states."
        super().__init__(editor, parent, "Calibrate from the header", about)


class LengthDialog(_Dialog):
    def __init__(self, editor: Editor, parent: QWidget, source: str, span: float) -> None:
        about = (
            f"The {source} spans {span:.4g} pixels. "
            "It carries over to images of the same size, or whose headers state a pixel size. "
            "Apply it to them only if they were taken in the same way."
        )
        super().__init__(editor, parent, f"Calibrate from a {source}", about)
        self._source, self._span = source, span
        text = "True length:" if source == "ruler" else "True diameter:"
        self.length = self.add_number(text, " mm", 2, 0.01, 100_000)
        self.recall(self.length, source)

    def rule(self, on: Header | None) -> calibrating.KnownLength:
        return calibrating.KnownLength(self._span, self.length.value(), self._source, on)

    def calibrate(self) -> None:
        if self.document.film:
            super().calibrate()
        else:
            self.document.edit(
                "Calibrate", calibrating.calibrate_specimens, self.targets, self.rule(None)
            )


class MagnificationDialog(_Dialog):
    passed_over = (
        "The header gives no pixel size at the detector, or one that may be corrected already. "
        "A size that you type in applies to images of this one's size."
    )

    def __init__(self, editor: Editor, parent: QWidget) -> None:
        about = (
            "A film shows a hip about 1.14 to 1.20 times too large. The factor divides the pixel "
            "size at the detector, and replaces any earlier calibration."
        )
        super().__init__(editor, parent, "Calibrate from a magnification", about)
        self.factor = self.add_number("Magnification:", " ×", 3, 0.1, 10)
        self.factor.setSingleStep(0.01)
        self.pixel = self.add_number("Pixel at the detector:", " mm", 4, 0, 10)
        self.pixel.setSingleStep(0.01)
        self.pixel.setSpecialValueText("From each header")
        self.recall(self.factor, "magnification")

    def rule(self, on: Header | None) -> calibrating.Magnified:
        return calibrating.Magnified(self.factor.value(), self.pixel.value() or None, on)


def _calibrate(
    document: Document,
    films: list[str],
    rule: calibrating.Rule,
    why_not: str,
    regardless: calibrating.Rule,
) -> None:
    """The films that `rule` passes over are named, and can be had `regardless`."""
    study = document.study

    def work(job: Job) -> tuple[dict[str, Calibration], dict[str, Calibration]]:
        found = calibrating.calibrations(study, films, rule, job.progress)
        left = [name for name in films if name not in found and regardless != rule]
        return found, calibrating.calibrations(study, left, regardless, job.progress)

    def apply(found: dict[str, Calibration]) -> None:
        document.edit("Calibrate", calibrating.calibrate_films, found)
        document.say(f"Calibrated {counted(len(found), 'image')}.")

    def done(both: tuple[dict[str, Calibration], dict[str, Calibration]]) -> None:
        found, unlike = both
        apply(found)
        document.dismiss("calibration")
        if left := [name for name in films if name not in found]:
            buttons = {"Their pixels are as large": partial(apply, unlike)} if unlike else {}
            text = f"Left unchanged: {listed(left, 3)}. {why_not}"
            document.notify(text, buttons, "warning", "calibration")

    document.jobs.start(work, "Calibrating", on_done=done)
