"""The panel that lists the structure's landmarks, and offers to propose them on the rest."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from aias_app.curves.protocols import FEMUR_LANDMARKS
from aias_app.gui.annotate.guide import has_steps
from aias_app.gui.annotate.landmark_tool import LandmarkTool
from aias_app.gui.annotate.proposals import Proposals
from aias_app.gui.canvas.host import Host
from aias_app.gui.controls.widgets import ShortList, action, button, label
from aias_app.gui.protocols.dialog import ProtocolDialog

_MOST_ROWS = 8


def install(host: Host) -> None:
    proposals = Proposals(host.document, host.canvas)
    tool = LandmarkTool(host.editor, proposals, host.canvas)
    pick = host.add_tool(tool, "Landmarks", "M", "map-marker-outline", "Place landmarks")
    panel = LandmarkPanel(host, tool)
    host.add_panel("Landmarks", panel)
    host.add_menu("Tools", [action(panel, "Propose landmarks on the rest", proposals.propose)])
    pick.toggled.connect(panel.set_open)
    proposals.made.connect(pick.trigger)
    proposals.changed.connect(host.editor.changed)


class LandmarkPanel(QWidget):
    """The list is open while the tool is in hand."""

    def __init__(self, host: Host, tool: LandmarkTool) -> None:
        super().__init__()
        self._host, self._tool = host, tool
        self._shown: object = None
        self.summary, self.list = label(role="muted"), ShortList("Landmarks", _MOST_ROWS)
        self.list.itemClicked.connect(self._choose)
        self.list.hide()
        self.edit_button = button("Edit…", self.revise)
        self.edit_button.setToolTip("Name and order the landmarks, in the protocol")
        row = QHBoxLayout()
        row.addWidget(self.summary, 1)
        row.addWidget(self.edit_button)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(row)
        column.addWidget(self.list)
        self._offer_proposals(column)
        self._open = False
        host.editor.changed.connect(self._refresh)
        host.canvas.handled.connect(self._refresh)

    def set_open(self, is_open: bool) -> None:
        self._open = is_open
        self._refresh()

    def revise(self) -> None:
        ProtocolDialog(self._host.document, self).open()

    def _offer_proposals(self, column: QVBoxLayout) -> None:
        proposals = self._tool.proposals
        self.propose_button = button("Propose on the rest", proposals.propose, "auto-fix")
        self.propose_button.setToolTip(
            "Carry the placed landmarks over to the curves that lack them"
        )
        self.accept_button, self.all_button = (
            button("Accept", self._tool.accept),
            button("", proposals.accept_all),
        )
        self.accept_button.setToolTip("Accept this curve's proposals, and go to the next (Enter)")
        self.discard_button = button("Discard the proposals", proposals.discard, role="link")
        row = QHBoxLayout()
        row.addWidget(self.accept_button)
        row.addWidget(self.all_button)
        column.addLayout(row)
        for each in (self.propose_button, self.discard_button):
            column.addWidget(each)
        for each in (self.accept_button, self.all_button, self.propose_button, self.discard_button):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._waiting = 0
        document = self._host.document
        for signal in (proposals.changed, document.changed, document.selection_changed):
            signal.connect(self._count_waiting)

    def _count_waiting(self) -> None:
        self._waiting = len(self._tool.proposals.waiting)
        self._refresh()

    def _choose(self, item: QListWidgetItem) -> None:
        self._tool.chosen = item.text()
        self._host.canvas.handled.emit()
        self._host.canvas.setFocus()

    def _refresh(self) -> None:
        names, wanted = self._tool.names, self._tool.wanted
        # Where there are several parts, the column has no room for a panel that lists nothing.
        self.setVisible(
            bool(self._open or names) or not has_steps(self._host.document.study.protocol)
        )
        placed, proposed = set(self._host.editor.landmarks), set(self._tool.proposed)
        if self._shown == (state := (names, placed, proposed, wanted, self._open, self._waiting)):
            return
        self._shown = state
        self.propose_button.setVisible(self._open and bool(names))
        for each in (self.accept_button, self.all_button, self.discard_button):
            each.setVisible(self._open and self._waiting > 0)
        self.accept_button.setEnabled(bool(proposed))
        self.all_button.setText(f"Accept all {self._waiting:,}")
        self.summary.setText(f"{len(placed)} of {len(names)} placed" if names else "None yet")
        icons = dict.fromkeys(names if self._open else (), ("circle-outline", "muted"))
        for some, icon in (
            (placed, ("check-circle", "good")),
            (proposed, ("help-circle-outline", "accent")),
        ):
            icons |= dict.fromkeys(some & icons.keys(), icon)
        self.list.show_rows((n, icon, FEMUR_LANDMARKS.get(n, "")) for n, icon in icons.items())
        if wanted in icons:
            self.list.setCurrentRow(names.index(wanted))
        self.list.setVisible(bool(icons))
