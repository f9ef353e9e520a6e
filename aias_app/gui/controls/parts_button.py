"""Choosing which parts are modelled, and whether their posture counts as shape."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QGridLayout,
    QMenu,
    QPushButton,
    QRadioButton,
    QVBoxLayout,
    QWidget,
    QWidgetAction,
)

from aias_app.correspondence.settings import Settings
from aias_app.curves.protocol import Protocol
from aias_app.gui.controls.widgets import label, literal

_ROWS = 10
_MOST_LETTERS = 24
_TOGETHER = "How the parts lie against each other counts as shape."
_ALONE = (
    "Leaves posture out of the modes, such as a femur's turn in its socket. Free points are"
    " aligned as one more structure, which takes three to have a shape."
)


class PartsButton(QPushButton):
    """It is hidden where there is only one part."""

    edited = Signal(tuple, bool)  # by the user: the settings `parts` and `each_alone`

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Parts")
        self.setToolTip("Choose what is modelled, and how it is aligned")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setMenu(QMenu(self))
        self.boxes: dict[str, QCheckBox] = {}
        self._protocol = Protocol()
        self._fill()

    def show_choice(self, protocol: Protocol, settings: Settings) -> None:
        if protocol != self._protocol:
            self._protocol = protocol
            self._fill()
        self.setVisible(len(protocol.parts) > 1)
        chosen = [name for name in protocol.parts if name in (settings.parts or protocol.parts)]
        for name, box in self.boxes.items():
            box.setChecked(name in chosen)
            box.setEnabled(chosen != [name])
        several = len(chosen) > 1 and any(each.name in chosen for each in protocol.structures)
        (self.alone if settings.each_alone else self.together).setChecked(True)
        self._alignment.setEnabled(several)
        text = " + ".join(chosen)
        if len(chosen) == len(protocol.parts):
            text = "All parts"
        elif len(text) > _MOST_LETTERS:
            text = f"{len(chosen)} of {len(protocol.parts)} parts"
        self.setText(literal(text) + ", each alone" * (several and settings.each_alone))

    def _fill(self) -> None:
        """The menu holds widgets and not actions, so that it stays open between clicks."""
        self.menu().clear()
        self.boxes = {name: QCheckBox(literal(name)) for name in self._protocol.parts}
        self.together = QRadioButton("Align the whole")
        self.alone = QRadioButton("Align each structure alone")
        grid, self._alignment, holder = QGridLayout(), QWidget(), QWidget()
        for place, box in enumerate(self.boxes.values()):
            grid.addWidget(box, place % _ROWS, place // _ROWS)
            box.clicked.connect(self._clicked)
        ways = QVBoxLayout(self._alignment)
        ways.setContentsMargins(0, 6, 0, 0)
        for way, tip in ((self.together, _TOGETHER), (self.alone, _ALONE)):
            ways.addWidget(way)
            ways.addWidget(label(tip, "muted", wrap=True))
            way.clicked.connect(self._clicked)
        column = QVBoxLayout(holder)
        column.addLayout(grid)
        column.addWidget(self._alignment)
        self._alignment.setHidden(not self._protocol.structures)
        entry = QWidgetAction(self.menu())
        entry.setDefaultWidget(holder)
        self.menu().addAction(entry)

    def _clicked(self) -> None:
        chosen = tuple(name for name, box in self.boxes.items() if box.isChecked())
        self.edited.emit(() if len(chosen) == len(self.boxes) else chosen, self.alone.isChecked())
