"""The readings of the current specimen, where it has several: to view, and to choose from."""

from PySide6.QtCore import QDateTime, Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from aias_app.gui.canvas.drawing import is_drawable
from aias_app.gui.canvas.host import Host
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.controls.widgets import ShortList, action, button, tool
from aias_app.study.editing import readings
from aias_app.study.state.reading import Reading

_MOST_ROWS = 4
_VIEWED = 3  # its place among the theme's series


def install(host: Host) -> None:
    panel = ReadingsPanel(host)
    host.add_panel("Readings", panel)
    host.canvas.layers.append(panel.draw)


def title(reading: Reading) -> str:
    who = "Automatic" if reading.automatic else reading.reader or "No name"
    when = QDateTime.fromString(reading.time, Qt.DateFormat.ISODate).toLocalTime()
    words = [who + " (blind)" * bool(reading.sample), when.toString("yyyy-MM-dd HH:mm")]
    return " · ".join(filter(None, words))


class ReadingsPanel(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._document, self._canvas = host.document, host.canvas
        self._shown: tuple | None = None
        self.list = ShortList("Readings", _MOST_ROWS)
        self.use, self.use_all = button("Use", self._use), button("Use for all", self._use_all)
        self.use.setToolTip("Let this reading count for the analysis")
        self.use_all.setToolTip("Let this reader's readings count, wherever there is one")
        self.delete = tool(
            action(self, "Delete this reading", self._delete, (), "delete-outline"), False
        )
        answers = self.use, self.use_all, self.delete
        self._answers = QWidget()
        row, column = QHBoxLayout(self._answers), QVBoxLayout(self)
        for layout, parts in ((row, answers), (column, (self.list, self._answers))):
            layout.setContentsMargins(0, 0, 0, 0)
            layout.setSpacing(4)
            for part in parts:
                part.setFocusPolicy(Qt.FocusPolicy.NoFocus)
                layout.addWidget(part)
        self.list.currentRowChanged.connect(self._view)
        host.editor.changed.connect(self._refresh)
        self._refresh()

    @property
    def viewed(self) -> Reading | None:
        """The one that is drawn beside the one that counts."""
        specimen, row = self._document.specimen, self.list.currentRow()
        if specimen and row != specimen.chosen and 0 <= row < len(specimen.readings):
            return specimen.readings[row]
        return None

    def draw(self, ink: Ink) -> None:
        if reading := self.viewed:
            colour = ink.colours.series[_VIEWED]
            for outline in filter(is_drawable, reading.outlines.values()):
                ink.shadow(outline.points, 2, outline.closed)
                ink.line(outline.points, colour, 2, outline.closed)
            ink.dots([*reading.points.values()], colour, 4.5)
            ink.text(ink.viewport.to_image((4, 18)), title(reading), colour)

    def _refresh(self) -> None:
        specimen = self._document.specimen
        every = specimen.readings if specimen and len(specimen.readings) > 1 else ()
        state = (specimen.id, specimen.chosen, *map(title, every)) if specimen and every else ()
        if state == self._shown:
            return
        self._shown = state
        self.setVisible(bool(every))
        self.list.show_rows(_row(each, place == state[1]) for place, each in enumerate(every))
        if specimen and every:
            self.list.setCurrentRow(specimen.chosen)

    def _view(self) -> None:
        self._answers.setVisible(self.viewed is not None)
        self.use_all.setEnabled(bool(self.viewed and self.viewed.finished))
        self._canvas.update()

    def _use(self) -> None:
        where = self._document.current, self.list.currentRow()
        self._document.edit("Choose reading", readings.choose_reading, *where)

    def _use_all(self) -> None:
        self._document.edit("Choose reader", readings.choose_reader, self.viewed)

    def _delete(self) -> None:
        where = self._document.current, self.list.currentRow()
        self._document.edit("Delete reading", readings.remove_reading, *where)


def _row(reading: Reading, counts: bool) -> tuple[str, tuple[str, str], str]:
    icon = ("radiobox-marked", "accent") if counts else ("radiobox-blank", "muted")
    what = "This one counts for the analysis." if counts else "Click to see it."
    return title(reading), icon, f"{title(reading)}\n{reading.status.capitalize()}. {what}"
