"""The preview's form: one field for each thing that the files leave open."""

from functools import partial
from itertools import pairwise

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QVBoxLayout, QWidget

from aias_app.formats.records import Contents
from aias_app.gui.controls.widgets import label, tooltip

_ENDS = {None: "As the files have it", False: "Open", True: "Closed"}
_MOST_CHOICES = 200


class Questions(QWidget):
    answered = Signal(str, object)  # a field of ReadOptions, and its value

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, QComboBox] = {}
        self._fields: dict[str, QWidget] = {}
        self._answers: dict[str, list[object]] = {}
        self._column = QVBoxLayout(self)
        self._column.setContentsMargins(0, 0, 0, 4)
        self._choice("closed", "Are the curves open or closed?", dict(_ENDS), None)
        self.points = QLineEdit(placeholderText="All; or such as 1-35, 40, 60-45")
        self.points.textEdited.connect(self._points_edited)
        self._field("points", "Which points make the outline, in order?", self.points)
        self._fields["points"].hide()

    @property
    def asks_for_points(self) -> bool:
        return not self._fields["points"].isHidden()

    def ask(self, contents: Contents) -> None:
        """A question stays once asked, so that an answer that gave nothing can be taken back."""
        for question in contents.questions:
            self._choice(question.option, question.text, dict(question.choices), question.answer)
        self._fields["closed"].setHidden(
            bool(contents.specimens and not contents.protocol.structures)
        )
        if any(path.suffix.lower() == ".pts" for path in contents.sources.values()):
            self._fields["points"].show()

    def focus_first(self) -> None:
        """Order the fields for the Tab key as they stand, and begin at the top."""
        fields = sorted(self._fields.values(), key=self._column.indexOf)
        for field, following in pairwise(fields):
            self.setTabOrder(field, following)
        next((field for field in fields if not field.isHidden()), self).setFocus()

    def _choice(self, option: str, text: str, choices: dict, answer: object) -> None:
        if option not in self.boxes:
            box = self.boxes[option] = QComboBox(minimumContentsLength=10)
            box.setSizeAdjustPolicy(box.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            box.activated.connect(partial(self._chosen, option))
            self._field(option, text, box)
        box, answers = self.boxes[option], list(choices)
        if len(answers) > _MOST_CHOICES:
            answers = list(dict.fromkeys([answer, *answers[:_MOST_CHOICES], answers[-1]]))
        self._answers[option] = answers
        box.clear()
        box.addItems([choices[each] for each in answers])
        box.setCurrentIndex(answers.index(answer))
        box.setToolTip(tooltip(box.currentText()))
        box.view().setMinimumWidth(min(700, box.view().sizeHintForColumn(0) + 24))

    def _field(self, option: str, text: str, control: QWidget) -> None:
        field = self._fields[option] = QWidget()
        column, title = QVBoxLayout(field), label(text, wrap=True)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(title)
        column.addWidget(control)
        control.setAccessibleName(text)
        field.setFocusProxy(control)
        # What the files leave open comes before what is merely on offer.
        self._column.insertWidget(max(0, self._column.count() - 2), field)

    def _chosen(self, option: str, index: int) -> None:
        self.answered.emit(option, self._answers[option][index])

    def _points_edited(self, text: str) -> None:
        self.answered.emit("points", text.strip(" ,") or None)
