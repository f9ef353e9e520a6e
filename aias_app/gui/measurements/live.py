"""The measurements of the specimen in hand, kept up with every edit and drag."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import islice

from PySide6.QtCore import QObject, Signal

from aias_app.curves.curve import Point
from aias_app.gui.canvas.editor import Editor
from aias_app.measuring.kinds import Column, columns
from aias_app.measuring.measure import TRIED, Constructions, Measurements
from aias_app.measuring.memory import Memory
from aias_app.study.measuring import constructions_of, inputs_of, other_side


class Live(QObject):
    changed = Signal()

    def __init__(self, editor: Editor, parent: QObject) -> None:
        super().__init__(parent)
        self.editor = editor
        self.steps: Constructions = ()  # the study's
        self.found, self.unit = Measurements(), "px"
        self.focus = ""  # the step that is drawn alone
        self._moved: Mapping[str, Point] = {}
        self._trial: Constructions | None = None
        self._chosen_for: object = None
        self._grounds: object = None
        self._measured: object = None
        self._memories = defaultdict[str, Memory](Memory)
        editor.image_shown.connect(self._forget)
        editor.changed.connect(self._refresh)

    @property
    def columns(self) -> tuple[Column, ...]:
        return columns(self._trial or self.steps)

    def move(self, points: Mapping[str, Point]) -> None:
        """Measure as if these were corrections, while they are dragged."""
        self._moved = points
        self._refresh()

    def show(self, name: str, trial: Constructions | None = None) -> None:
        """Draw one step alone, if need be of a list of steps that is not yet the protocol's."""
        self.focus, self._trial = name, trial
        self._refresh()
        self.changed.emit()

    def _forget(self) -> None:
        self._memories.clear()

    def _refresh(self) -> None:
        editor, study = self.editor, self.editor.document.study
        self._choose_steps()
        specimen, image, steps = editor.specimen, editor.image, self._trial or self.steps
        reading = editor.reading
        reading = replace(reading, corrections={**reading.corrections, **self._moved})
        show = self.focus if self._trial else ""
        state = specimen and (reading, other_side(study, specimen), study.scale(specimen))
        if (state, image, steps, show) == self._measured:
            return
        self._measured, self.found = (state, image, steps, show), Measurements()
        if specimen and (reading.parts or reading.corrections):
            inputs, pixels = inputs_of(study, specimen, reading), image.pixels if image else None
            self.found = inputs.measure(steps, pixels, show=show, memories=self._memories)
            self.unit = inputs.specimen.unit
        self.changed.emit()

    def _choose_steps(self) -> None:
        """Telling what the first specimens are takes longer than a frame."""
        study = self.editor.document.study
        if self._chosen_for is not study:
            readings = (each.reading for each in study.specimens.values())
            begun = (each.outlines for each in readings if each.status != "to do" and each.outlines)
            grounds = study.protocol, list(islice(begun, TRIED))
            if grounds != self._grounds:
                self.steps, self._measured = constructions_of(study), None
            self._chosen_for, self._grounds = study, grounds
