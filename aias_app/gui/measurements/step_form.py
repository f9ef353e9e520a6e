"""The form for one construction. It offers only what can be made from what is there."""

from collections.abc import Collection, Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QComboBox, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from aias_app.curves.construction import Construction
from aias_app.gui.controls.widgets import label
from aias_app.measuring.step import (
    CIRCLE,
    CURVE,
    GROUP,
    KINDS,
    LIKE_ITS_INPUTS,
    LINE,
    NUMBERS,
    POINT,
)
from aias_app.study.state.ids import unused

_GROUPS = {
    "Numbers": (*NUMBERS, LIKE_ITS_INPUTS),
    "Points": (POINT,),
    "Lines": (LINE,),
    "Circles and curves": (CIRCLE, CURVE, GROUP),
}
_LETTERS = "ABC"


class StepForm(QWidget):
    edited = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._sorts: Mapping[str, str] = {}
        self._taken: Collection[str] = ()
        self._loaded: Construction | None = None
        self.kind, self.meaning = QComboBox(maxVisibleItems=24), label(role="muted", wrap=True)
        self.inputs = [QComboBox() for _ in _LETTERS]
        self.number = QDoubleSpinBox(minimum=-1e6, maximum=1e6, decimals=3)
        self.name, self.listed = QLineEdit(maxLength=60), QCheckBox("A column of the table")
        self._form = form = QFormLayout(self)
        form.setContentsMargins(0, 4, 0, 0)
        form.addRow("Make", self.kind)
        form.addRow("", self.meaning)
        for letter, box in zip(_LETTERS, self.inputs, strict=True):
            form.addRow(letter, box)
            box.activated.connect(self.edited)
        form.addRow("N", self.number)
        form.addRow("Name", self.name)
        form.addRow("", self.listed)
        self.kind.activated.connect(self._take_kind)
        for signal in (self.number.valueChanged, self.name.textEdited, self.listed.clicked):
            signal.connect(self.edited)

    @property
    def step(self) -> Construction:
        """A step that is made in another way loses the definition that was written for it."""
        name, old = self.kind.currentData(), self._loaded
        inputs = tuple(box.currentText() for box in self.inputs[: len(KINDS[name].takes)])
        number = 1.0 if KINDS[name].number is None else self.number.value()
        same = old and (old.kind, old.inputs, old.number) == (name, inputs, number)
        return Construction(
            self.name.text().strip() or self.name.placeholderText(),
            name,
            inputs,
            number,
            old.definition if old and same else "",
            self.listed.isChecked(),
        )

    def load(
        self, sorts: Mapping[str, str], taken: Collection[str], step: Construction | None
    ) -> None:
        """`sorts` says what each possible input is. Without a step, the form is for a new one."""
        self._sorts, self._taken, self._loaded = sorts, taken, step
        wanted = step.kind if step else self.kind.currentData()
        self.kind.clear()
        model, at_hand = self.kind.model(), set(sorts.values())
        assert isinstance(model, QStandardItemModel)
        for title, gives in _GROUPS.items():
            self.kind.addItem(title)
            model.item(self.kind.count() - 1).setEnabled(False)
            for name in sorted(name for name, kind in KINDS.items() if kind.gives in gives):
                possible = all(at_hand.intersection(slot) for slot in KINDS[name].takes)
                if possible or (step and name == wanted):
                    self.kind.addItem(name.capitalize(), name)
        self.kind.setCurrentIndex(max(1, self.kind.findData(wanted or "length")))
        self.name.setText(step.name if step else "")
        self.listed.setChecked(step.listed if step else True)
        self._take_kind()

    def _take_kind(self) -> None:
        name = self.kind.currentData()
        kind, old = (
            KINDS[name],
            self._loaded if self._loaded and self._loaded.kind == name else None,
        )
        self.meaning.setText(kind.wording.format(*_LETTERS, number="N"))
        chosen: list[str] = []
        for place, box in enumerate(self.inputs):
            self._form.setRowVisible(box, place < len(kind.takes))
            if place < len(kind.takes):
                offers = [part for part, sort in self._sorts.items() if sort in kind.takes[place]]
                # What was made last is the likeliest to be wanted.
                fresh = [part for part in offers if part not in chosen]
                due = len([slot for slot in kind.takes[place:] if slot == kind.takes[place]])
                given = old.inputs[place : place + 1] if old else ()
                chosen.append([*given, *fresh[-due:], *offers, ""][0])
                box.clear()
                box.addItems(list(dict.fromkeys([*offers, chosen[-1]])))
                box.setCurrentIndex(box.findText(chosen[-1]))
        self._form.setRowVisible(self.number, kind.number is not None)
        self._form.setRowVisible(self.listed, kind.gives in _GROUPS["Numbers"])
        self.name.setPlaceholderText(unused(name, {*self._sorts, *self._taken}))
        self.number.setValue(old.number if old else kind.number or 1)
        self.edited.emit()
