"""The panel of measurements beside the canvas, their overlay on it, and their tools."""

from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from aias_app.gui.canvas.host import Host
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.controls.widgets import action, button, menu_of
from aias_app.gui.measurements.correcting import CorrectTool
from aias_app.gui.measurements.designer import Designer
from aias_app.gui.measurements.exports import Exports
from aias_app.gui.measurements.live import Live
from aias_app.gui.measurements.readout import Readout
from aias_app.gui.measurements.rulers import DrawingTool
from aias_app.measuring.values import PROTRACTOR, RULER
from aias_app.report.overlay_style import DRAFT, coloured_lines, colours, reading_of

_SETTING = "measurements/drawn"
_MOST_BOLD = 8
_FAINT = "#c8"  # the opacity with which a colour then starts


def install(host: Host) -> None:
    panel = MeasurementsPanel(host)
    host.add_panel("Measurements", panel)
    host.add_actions([panel.draw_action, panel.correct_action, *panel.drawing_actions])
    host.add_menu("Tools", [panel.design_action])
    host.add_menu("View", [panel.draw_action])
    host.add_menu("Export", panel.exports.actions)
    host.canvas.layers.insert(0, panel.draw)


class MeasurementsPanel(QWidget):
    """Hidden, heading and all, in a study that has nothing to measure."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._canvas = host.canvas
        self.live = live = Live(host.editor, self)
        self.tool, self.readout = CorrectTool(live), Readout()
        self.exports = Exports(host.document, self)
        self.designer: Designer | None = None

        tip = "Draw the measurements on the image"
        self.draw_action = action(self, "Measurements", self._toggle, "G", "layers-outline", tip)
        self.draw_action.setCheckable(True)
        self.draw_action.setChecked(bool(QSettings().value(_SETTING, True, bool)))
        tip = "Correct the points that the measurements rest on"
        self.correct_action = host.add_tool(
            self.tool, "Correct measurements", "Shift+G", "vector-radius", tip, in_bar=False
        )
        self.drawing_actions = [
            host.add_tool(DrawingTool(live, kind, host.canvas), text, key, icon, tip, in_bar=False)
            for kind, text, key, icon, tip in (
                (RULER, "Ruler", "U", "ruler", "Measure a length, and keep it"),
                (PROTRACTOR, "Angle", "Shift+U", "angle-acute", "Measure an angle, and keep it"),
            )
        ]
        for each in (self.draw_action, self.correct_action, *self.drawing_actions):
            each.setPriority(each.Priority.LowPriority)
        self.design_action = action(self, "Edit measurements…", self._design)

        self.correct_button = button("Correct", self.correct_action.trigger)
        self.correct_button.setToolTip(self.correct_action.toolTip())
        self.design_button, self.export_button = (
            button("Edit…", self._design),
            QPushButton("Export"),
        )
        self.export_button.setMenu(menu_of(self, self.exports.actions))
        row, column = QHBoxLayout(), QVBoxLayout(self)
        for part in (self.correct_button, self.design_button, self.export_button):
            part.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            row.addWidget(part)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(self.readout)
        column.addLayout(row)
        self.readout.pointed.connect(self._point)
        live.changed.connect(self._display)
        self._pointed = ""
        self.hide()

    def draw(self, ink: Ink) -> None:
        """The construction that is pointed at or being designed alone, or else all of them."""
        live, found = self.live, self.live.found
        inks, correcting = colours(live.columns), self.correct_action.isChecked()
        if alone := self._pointed or live.focus:
            inks = {alone: inks.get(alone, DRAFT)}
        elif self._canvas.tool.clears_view or not (self.draw_action.isChecked() or correcting):
            inks = {name: inks[name] for name in self._hand_drawn}
        # In review it is the outline that is judged, and many bold lines would hide the joint.
        yielding = live.editor.reading.status == "to review" or len(inks) > _MOST_BOLD
        faint = yielding and not (alone or correcting)
        width = 2.5 if alone else 1.3
        for line, colour in coloured_lines(found, inks):
            if len(line) == 1:
                ink.dots(line, colour, 6)
            elif faint:
                ink.line(line, colour.replace("#", _FAINT), 1)
            else:
                ink.shadow(line, width)
                ink.line(line, colour, width)
        for column in live.columns:
            if (
                column.name in inks
                and column.name in found.values
                and column.name in self._hand_drawn
            ):
                text = f"{column.title}: {reading_of(found, column, live.unit)}"
                ink.text(found.constructions[column.name][0][-1], text, inks[column.name])

    @property
    def _hand_drawn(self) -> list[str]:
        shown = {column.name for column in self.live.columns}
        return [
            s.name for s in self.live.steps if s.kind in (RULER, PROTRACTOR) and s.name in shown
        ]

    def _display(self) -> None:
        live = self.live
        self.setVisible(bool(live.columns))
        finished = live.editor.reading.status != "to do"
        self.readout.display(live.columns, live.found, live.unit, explain=finished)
        self.correct_button.setEnabled(bool(live.found.grips))
        self._canvas.update()

    def _point(self, name: str) -> None:
        self._pointed = name
        self._canvas.update()

    def _toggle(self) -> None:
        QSettings().setValue(_SETTING, self.draw_action.isChecked())
        self._canvas.update()

    def _design(self) -> None:
        if self.designer is None:
            self.designer = Designer(self.live, self._canvas)
            # Over the list, for the film must stay in sight.
            self.designer.move(self.window().mapToGlobal(self.window().rect().topLeft()))
        self.designer.begin()
