"""Measurements of the curve that is being edited, and the export of those of all curves."""

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from aias_app.curves.curve import Curve
from aias_app.femur.measure import Measurements, measure
from aias_app.gui.canvas.host import Host
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.controls.dialogs import CSV_OR_EXCEL, choose_target
from aias_app.gui.controls.widgets import action, button
from aias_app.gui.core.exporting import export
from aias_app.gui.core.jobs import Job
from aias_app.gui.measurements.captions import CAPTIONS
from aias_app.gui.measurements.correcting import CorrectTool
from aias_app.gui.measurements.readout import Readout

_SETTING = "measurements/drawn"
_NO_CURVE = Measurements({}, {"": "Trace a proximal femur to see its measurements"})


def install(host: Host) -> None:
    panel = MeasurementsPanel(host)
    host.add_panel("Measurements", panel)
    host.add_actions([panel.draw_action, panel.correct_action])
    host.add_menu("View", [panel.draw_action])
    host.add_menu("Export", [panel.export_action])
    host.editor.curve_shown.connect(panel.show_curve)
    host.canvas.layers.insert(0, panel.draw)


class MeasurementsPanel(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._document, self._canvas = host.document, host.canvas
        self._curve: Curve | None = None
        self._pointed: str | None = None
        self.found = _NO_CURVE
        self.tool, self.readout = CorrectTool(host.editor), Readout()
        self.readout.display(_NO_CURVE, "")
        self.readout.pointed.connect(self._point)

        tip = "Draw the measurements on the image"
        self.draw_action = action(self, "Measurements", self._toggle, "G", "angle-acute", tip)
        self.draw_action.setCheckable(True)
        self.draw_action.setChecked(bool(QSettings().value(_SETTING, True, bool)))
        tip = "Correct the points that the measurements rest on"
        self.correct_action = host.add_tool(
            self.tool, "Correct measurements", "Shift+G", "vector-radius", tip
        )
        for each in (self.draw_action, self.correct_action):
            each.setPriority(each.Priority.LowPriority)
        self.export_action = action(self, "Measurements…", self._export)
        self.correct_button = button("Correct", self.correct_action.trigger)
        self.correct_button.setToolTip(self.correct_action.toolTip())
        self.export_button = button("Export all…", self._export)

        self._buttons = QWidget(visible=False)
        row, column = QHBoxLayout(self._buttons), QVBoxLayout(self)
        for layout, parts in (
            (row, (self.correct_button, self.export_button)),
            (column, (self.readout, self._buttons)),
        ):
            layout.setContentsMargins(0, 0, 0, 0)
            for part in parts:
                layout.addWidget(part)

    def show_curve(self, curve: Curve | None) -> None:
        if curve is self._curve:
            return
        self._curve = curve
        self.found = _NO_CURVE if curve is None else measure(curve)
        self.tool.anchors = self.found.anchors
        self.readout.display(self.found, curve.unit if curve else "")
        self._buttons.setVisible(bool(self.found.values))

    def draw(self, ink: Ink) -> None:
        """The construction that is pointed at alone, or else all of them."""
        wanted = self.draw_action.isChecked() or self.correct_action.isChecked()
        width = 2.5 if self._pointed else 1.5
        for name, lines in self.found.constructions.items():
            if name == self._pointed or (wanted and not self._pointed):
                for line in lines:
                    ink.shadow(line, width)
                    ink.line(line, CAPTIONS[name].colour, width)

    def _point(self, name: str | None) -> None:
        self._pointed = name
        self._canvas.update()

    def _toggle(self) -> None:
        QSettings().setValue(_SETTING, self.draw_action.isChecked())
        self._canvas.update()

    def _export(self) -> None:
        document, study = self._document, self._document.study
        if not study.specimens:
            document.complain("There are no curves to measure. Trace or import some first.")
            return
        path = choose_target(self, "Export measurements", "measurements.csv", CSV_OR_EXCEL)
        if path is None:
            return

        def work(job: Job) -> str:
            from aias_app.study.measuring import export_measurements

            return f"{export_measurements(study, path, job.progress)}. Saved as {path.name}."

        export(document, path, work, document.say)
