"""The scale of the current image: its panel, its bar, and the four ways to set it."""

import math
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QMenu, QPushButton, QWidget

from aias_app.gui.annotate.calibration_dialogs import (
    HeaderDialog,
    LengthDialog,
    MagnificationDialog,
)
from aias_app.gui.annotate.gauges import BallTool, RulerTool
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.host import Host
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.controls.widgets import action, label
from aias_app.study.editing.calibrating import describe

_LONGEST_BAR = 150  # screen pixels


def install(host: Host) -> None:
    host.add_panel("Scale", ScalePanel(host))
    host.canvas.layers.append(partial(_draw_bar, host.editor))


class ScalePanel(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._editor = editor = host.editor
        add = partial(host.add_tool, in_bar=False)
        self._gauges = [
            add(RulerTool(editor, self._ask), "Calibrate with a &ruler", "K", "ruler"),
            add(
                BallTool(editor, self._ask),
                "Calibrate with a marker &ball",
                "B",
                "diameter-outline",
            ),
        ]
        self._by_header = [
            action(self, "Calibrate by &magnification…", partial(self._open, MagnificationDialog)),
            action(self, "Calibrate from the &header…", partial(self._open, HeaderDialog)),
        ]
        host.add_menu("Tools", self._by_header)
        self.size_label, self.source = label(wrap=True), label(role="muted", wrap=True)
        self.button, menu = QPushButton("Calibrate"), QMenu(self)
        menu.addActions([*self._gauges, *self._by_header])
        self.button.setMenu(menu)
        # A dialog that the menu opens would leave the button looking pointed at.
        unpoint = partial(self.button.setAttribute, Qt.WidgetAttribute.WA_UnderMouse, False)
        menu.aboutToHide.connect(unpoint)
        self.button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setVerticalSpacing(2)
        grid.setColumnStretch(0, 1)
        grid.addWidget(self.size_label, 0, 0)
        grid.addWidget(self.button, 0, 1)
        grid.addWidget(self.source, 1, 0, 1, 2)
        editor.changed.connect(self._refresh)

    def _refresh(self) -> None:
        editor, calibration = self._editor, self._editor.calibration
        self.button.setEnabled(bool(editor.film or editor.outline))
        for each in self._by_header:
            each.setEnabled(editor.film is not None)
        if calibration:
            sizes = " × ".join(dict.fromkeys(f"{size:.4g}" for size in calibration.spacing))
            self.size_label.setText(f"{sizes} {calibration.unit} a pixel")
        else:
            self.size_label.setText("Not calibrated")
        self.source.setText(describe(calibration) if calibration else "Lengths are in pixels")

    def _open(self, dialog: type[HeaderDialog | MagnificationDialog]) -> None:
        dialog(self._editor, self).open()

    def _ask(self, source: str, span: float) -> None:
        dialog = LengthDialog(self._editor, self, source, span)
        dialog.finished.connect(self._editor.tool_done)
        # In the corner, for the stroke must stay in sight to be judged.
        dialog.adjustSize()
        dialog.move(self.mapToGlobal(self.rect().topRight()) - dialog.rect().topRight())
        dialog.open()


def _draw_bar(editor: Editor, ink: Ink) -> None:
    if not (editor.picture or editor.outline):
        return
    calibration, view = editor.calibration, ink.viewport
    step, unit = (calibration.spacing[0], calibration.unit) if calibration else (1.0, "px")
    longest = _LONGEST_BAR / view.zoom * step
    decade = 10.0 ** math.floor(math.log10(longest))
    length = decade * max(digit for digit in (0.5, 1, 2, 5) if digit * decade <= longest)
    left, right, y = 14, 14 + length / step * view.zoom, view.size[1] - 16
    bar = view.to_image([(left, y - 5), (left, y), (right, y), (right, y - 5)])
    ink.line(bar, ink.colours.surface, 4)
    ink.line(bar, ink.colours.text, 2)
    ink.text(view.to_image((right, y - 2)), f"{length:g} {unit}", ink.colours.text)
