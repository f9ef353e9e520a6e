"""The ruler and the angle tool. What they draw gets a name, and so a column of the table."""

from itertools import count

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QVBoxLayout, QWidget

from aias_app.curves.configuration import Configuration
from aias_app.curves.construction import Construction
from aias_app.curves.curve import Point
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import Drag, Pointer, Tool
from aias_app.gui.controls.widgets import answers, button, label
from aias_app.gui.measurements.correcting import Moving, take_back
from aias_app.gui.measurements.live import Live
from aias_app.measuring.kinds import columns, traced_parts
from aias_app.measuring.measure import measure
from aias_app.measuring.values import PROTRACTOR, RULER, drawn_points
from aias_app.report.overlay_style import DRAFT, reading_of
from aias_app.study.editing import edits, measurements
from aias_app.study.state.specimen import Specimen

_AIMS = {
    RULER: ["Drag from one end of a length to the other, or click both.", "Click the other end."],
    PROTRACTOR: [
        "Click the end of one arm, then the corner, then the end of the other arm.",
        "Click the corner.",
        "Click the end of the other arm.",
    ],
}


class DrawingTool(Tool, Drag):
    """Each click, and either end of a drag, gives a point."""

    clears_view = True

    def __init__(self, live: Live, kind: str, parent: QWidget) -> None:
        super().__init__(live.editor)
        self._live, self._kind, self._parent = live, kind, parent
        self._needed = len(_AIMS[kind])
        self._points: list[Point] = []
        self._next: Point | None = None

    @property
    def hint(self) -> str:
        if not (self.editor.picture or self.editor.reading.parts):
            return "Choose an image or a curve to measure."
        if 0 < len(self._points) < self._needed:
            return f"{_AIMS[self._kind][len(self._points)]} [Backspace] take back [Esc] discard"
        change = " [Drag] move an end [Double-click] delete" * bool(self._ends)
        return f"{_AIMS[self._kind][0]}{change} [E] done"

    @property
    def midway(self) -> bool:
        return bool(self._points)

    def grab(self, pointer: Pointer) -> Drag | None:
        if not (self.editor.picture or self.editor.reading.parts):
            return None
        if name := self._under(pointer):
            return Moving(self._live, name, pointer, self._ends[name])
        self._points = self._points or [pointer.at]
        return self

    def move(self, pointer: Pointer) -> None:
        self._next = pointer.at

    hover = move

    def release(self, pointer: Pointer) -> None:
        if self._points and pointer.pick(self._points[-1:]) is None:
            self._points.append(pointer.at)
            if len(self._points) == self._needed:
                self._ask()

    click = release

    def double_click(self, pointer: Pointer) -> None:
        if name := self._under(pointer):
            take_back(self._live, name)

    def key(self, key: int) -> bool:
        if not self._points or key not in (Qt.Key.Key_Backspace, Qt.Key.Key_Escape):
            return False
        self._points = self._points[:-1] if key == Qt.Key.Key_Backspace else []
        return True

    def paint(self, ink: Ink) -> None:
        ink.dots([*self._ends.values()], ink.colours.text, 4)
        if self._points:
            points = [*self._points, self._next or self._points[-1]][: self._needed]
            ink.shadow(points, 1.5)
            ink.line(points, DRAFT)
            ink.dots(points, DRAFT, 3)
            if len(points) == self._needed:
                ink.text(points[-1], self._value(points), ink.colours.text)

    def reset(self) -> None:
        self._points, self._next = [], None

    @property
    def _names(self) -> list[str]:
        return [each.name for each in self._live.steps if each.kind == self._kind]

    @property
    def _ends(self) -> dict[str, Point]:
        grips = self._live.found.grips
        ends = (end for name in self._names for end in drawn_points(name, self._kind))
        return {end: grips[end] for end in ends if end in grips}

    def _under(self, pointer: Pointer) -> str:
        index = None if self._points else pointer.pick([*self._ends.values()])
        return "" if index is None else list(self._ends)[index]

    def _target(self, point: Point) -> Specimen:
        """The specimen in hand, or else one of the film. A right hip shows on the film's left."""
        editor, study = self.editor, self.document.study
        if editor.specimen or editor.film is None:
            return editor.specimen or Specimen("")
        on_left = editor.image is not None and point[0] < editor.image.pixels.shape[1] / 2
        side = "right" if on_left != editor.film.mirrored else "left"
        new = Specimen(edits.new_specimen_id(study, editor.film.id), film=editor.film.id)
        return min(editor.specimens, key=lambda each: each.side != side, default=new)

    def _value(self, points: list[Point]) -> str:
        spacing, unit = self.document.study.scale(self._target(points[0]))
        steps = (Construction("", self._kind),)
        placed = dict(zip(drawn_points("", self._kind), points, strict=True))
        found = measure(Configuration("", spacing=spacing), steps, corrections=placed)
        return reading_of(found, columns(steps)[0], unit)

    def _ask(self) -> None:
        points, target, document = self._points, self._target(self._points[0]), self.document
        taken = {*traced_parts(document.study.protocol), *(each.name for each in self._live.steps)}
        stem = "length" if self._kind == RULER else "angle"
        fresh = next(name for number in count(1) if (name := f"{stem} {number}") not in taken)
        placed = target.reading.corrections
        due = [name for name in self._names if drawn_points(name, self._kind)[0] not in placed]
        offers = list(dict.fromkeys([*due, fresh, *self._names]))
        dialog = NameDialog(self._parent, self._value(points), offers, taken - {*self._names})

        def keep() -> None:
            name = dialog.name.currentText().strip()
            specimen = document.study.specimens.get(target.id, target)
            what = specimen, name, self._kind, points, document.signature()
            if document.edit(f"Draw {name}", measurements.draw, *what):
                document.select(target.id)

        dialog.accepted.connect(keep)
        dialog.finished.connect(self.reset)
        dialog.open()


class NameDialog(QDialog):
    def __init__(self, parent: QWidget, value: str, names: list[str], taken: set[str]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keep the measurement")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.name = QComboBox(editable=True)
        self.name.setAccessibleName("Name")
        self.name.addItems(names)
        self.name.setCompleter(None)  # type: ignore[arg-type]
        column = QVBoxLayout(self)
        column.addWidget(label(value, "title"))
        column.addWidget(label("Its name, which is its column in the table:"))
        column.addWidget(self.name)
        self._taken, self._fault = taken, label(role="error")
        self._keep = button("Keep", self.accept, role="primary")
        column.addWidget(self._fault)
        column.addWidget(answers(self, self._keep))
        self.name.editTextChanged.connect(self._check)
        self.name.setFocus()
        if field := self.name.lineEdit():
            field.selectAll()

    def _check(self, text: str) -> None:
        name = text.strip()
        self._fault.setText("Something else has that name." * (name in self._taken))
        self._keep.setEnabled(bool(name) and name not in self._taken)
