"""What each way of calibrating must ask, and on which images it is to act."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDoubleSpinBox,
    QFormLayout,
    QWidget,
)

from aias_app.gui.canvas.editor import Editor
from aias_app.gui.controls.widgets import answers, button, label
from aias_app.study.editing import calibrating
from aias_app.study.state.film import Calibration, header_calibration
from aias_app.words import counted, listed

_USUAL = {"ruler": 100.0, "marker ball": 25.0, "magnification": 1.18}


class _Dialog(QDialog):
    """It acts on images, or on curves without one if such a curve is shown."""

    passed_over = "could not be read"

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

    def rule(self) -> calibrating.Rule:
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
        document, study, films, rule = self.document, self.document.study, self.targets, self.rule()
        passed_over = self.passed_over

        def apply(found: dict[str, Calibration]) -> None:
            document.edit("Calibrate", calibrating.calibrate_films, found)
            document.say(f"Calibrated {counted(len(found), 'image')}.")
            document.dismiss("calibration")
            if left := [name for name in films if name not in found]:
                text = f"Left unchanged: {listed(left, 3)}. The header {passed_over}."
                document.notify(text, level="warning", key="calibration")

        document.jobs.start(
            lambda job: calibrating.calibrations(study, films, rule, job.progress),
            "Calibrating",
            on_done=apply,
        )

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
    passed_over = "states no pixel size, or could not be read"

    def __init__(self, editor: Editor, parent: QWidget) -> None:
        about = "Go back to the pixel size that each DICOM header states."
        super().__init__(editor, parent, "Calibrate from the header", about)


class LengthDialog(_Dialog):
    def __init__(self, editor: Editor, parent: QWidget, source: str, span: float) -> None:
        about = (
            f"The {source} spans {span:.4g} pixels. "
            "Apply it to other images only if they were taken in the same way."
        )
        super().__init__(editor, parent, f"Calibrate from a {source}", about)
        self._source, self._span = source, span
        text = "True length:" if source == "ruler" else "True diameter:"
        self.length = self.add_number(text, " mm", 2, 0.01, 100_000)
        self.recall(self.length, source)

    def rule(self) -> calibrating.Measured:
        stated = self.editor.image.spacing if self.editor.image else None
        return calibrating.Measured(self._span, self.length.value(), self._source, stated)

    def calibrate(self) -> None:
        if self.document.film:
            super().calibrate()
        else:
            self.document.edit(
                "Calibrate", calibrating.calibrate_specimens, self.targets, self.rule()
            )


class MagnificationDialog(_Dialog):
    passed_over = (
        "gives no pixel size at the detector, or one that may be corrected already. "
        "If you know the size at the detector, type it in"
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

    def rule(self) -> calibrating.Magnified:
        return calibrating.Magnified(self.factor.value(), self.pixel.value() or None)
