"""Placing the structure's landmarks one after another, and the panel that lists them."""

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QHBoxLayout,
    QInputDialog,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from aias_app.curves.curve import Point
from aias_app.curves.protocols import FEMUR_LANDMARKS
from aias_app.gui.annotate.guide import has_steps
from aias_app.gui.annotate.proposals import Proposals
from aias_app.gui.canvas.drags import landmark_drag
from aias_app.gui.canvas.drawing import draw_landmarks, is_drawable, landmark_colour
from aias_app.gui.canvas.editor import Editor
from aias_app.gui.canvas.host import Host
from aias_app.gui.canvas.ink import Ink
from aias_app.gui.canvas.tool import NEAR, Drag, Pointer, Tool
from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import action, button, label, tooltip
from aias_app.gui.protocols.dialog import ProtocolDialog
from aias_app.study.state.ids import unused

_SNAP = 5 * NEAR
_MOST_ROWS = 8
_PROPOSED = {False: "#8a3fc7", True: "#ff9bf0"}  # on a light ground, and on a dark one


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


class LandmarkTool(Tool):
    """It asks for the landmark that was chosen, or else the first that is missing."""

    def __init__(self, editor: Editor, proposals: Proposals, parent: QWidget) -> None:
        super().__init__(editor)
        self.proposals = proposals
        self.chosen: str | None = None
        self._parent = parent
        self._skipped: set[str] = set()
        self._pointer: Pointer | None = None
        self.document.selection_changed.connect(self.reset)

    @property
    def names(self) -> list[str]:
        structure = self.document.study.protocol.structure(self.document.part)
        asked = structure.landmarks if structure else ()
        return list(dict.fromkeys([*asked, *self.editor.landmarks, *self.proposed]))

    @property
    def proposed(self) -> dict[str, Point]:
        done = {*self._skipped, *self.editor.landmarks}
        pending = self.proposals.pending(self.editor.specimen)
        return {name: point for name, point in pending.items() if name not in done}

    @property
    def wanted(self) -> str | None:
        done = {*self._skipped, *self.editor.landmarks}
        missing = (name for name in self.names if name not in done)
        return self.chosen if self.chosen in self.names else next(missing, None)

    @property
    def hint(self) -> str:
        if self.editor.outline is None:
            return "Landmarks lie on a curve. Choose one, or [T] trace one"
        if self.proposed:
            return (
                "These landmarks are proposed. Drag any that is off. [Enter] accept, and go on"
                f" [Space] leave out “{self.wanted}”"
            )
        if name := self.wanted:
            where = f" {FEMUR_LANDMARKS[name]}." if name in FEMUR_LANDMARKS else ""
            return f"Click on “{name}”.{where} [Space] skip it [Backspace] go back"
        if self.names:
            return "No landmark is left to place. Drag one, or click to add another. [N] next curve"
        return "Click on the curve to place a landmark and name it, or list some in the protocol."

    def hover(self, pointer: Pointer) -> None:
        self._pointer = pointer

    def grab(self, pointer: Pointer) -> Drag | None:
        outline, name, self._pointer = self.editor.outline, self._under(pointer), None
        return landmark_drag(self.editor, outline, name) if outline and name else None

    def click(self, pointer: Pointer) -> None:
        outline, point, name = self.editor.outline, self._snapped(pointer), self.wanted
        if outline is None or point is None:
            return
        if (under := self._under(pointer)) in (proposed := self.proposed):
            self._place(proposed[under], under)
        elif name:
            self._place(point, name)
        elif under:
            self.chosen = under
        else:
            dialog = QInputDialog(self._parent)
            dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            dialog.setWindowTitle("New landmark")
            dialog.setLabelText("Name:")
            dialog.setTextValue(unused(f"landmark {len(self.names) + 1}", self.names))
            dialog.textValueSelected.connect(partial(self._place, point))
            dialog.open()

    def key(self, key: int) -> bool:
        outline, name = self.editor.outline, self.wanted
        if key == Qt.Key.Key_Space and name:
            self._skipped.add(name)
        elif key == Qt.Key.Key_Return and self.proposals.waiting:
            self.accept()
        elif key in (Qt.Key.Key_Backspace, Qt.Key.Key_Delete) and outline:
            names = self.names[: self.names.index(name) + 1] if name else self.names
            if done := [n for n in names if n in outline.landmarks or n in self._skipped]:
                self._skipped.discard(done[-1])
                self.editor.delete_landmark(done[-1])
        else:
            return False
        self.chosen = None
        return True

    def accept(self) -> None:
        self.proposals.accept(self._skipped)

    def paint(self, ink: Ink) -> None:
        if (outline := self.editor.outline) and (proposed := self.proposed):
            draw_landmarks(ink, outline, proposed, _PROPOSED[ink.colours.dark])
        elif self._pointer and (point := self._snapped(self._pointer)):
            ink.dots(point, landmark_colour(ink), 4.5)
            if self.wanted:
                ink.text(point, self.wanted, ink.colours.text)

    def reset(self) -> None:
        self.chosen, self._pointer, self._skipped = None, None, set()

    def _place(self, point: Point, name: str) -> None:
        self.chosen = None
        if name := name.strip():
            self.editor.put_landmark("Place landmark", name, point)

    def _snapped(self, pointer: Pointer) -> Point | None:
        outline = self.editor.outline
        if outline is None or not is_drawable(outline):
            return None
        point, gap = pointer.snap(outline.points, outline.closed)
        return point if gap <= _SNAP else None

    def _under(self, pointer: Pointer) -> str | None:
        landmarks = {**self.editor.landmarks, **self.proposed}
        index = pointer.pick([*landmarks.values()])
        return None if index is None else list(landmarks)[index]


class LandmarkPanel(QWidget):
    """The list is open while the tool is in hand."""

    def __init__(self, host: Host, tool: LandmarkTool) -> None:
        super().__init__()
        self._host, self._tool = host, tool
        self._shown: object = None
        self.summary, self.list = label(role="muted"), QListWidget()
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setIconSize(QSize(15, 15))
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
        self.list.clear()
        for name in names if self._open else ():
            icon = ("check-circle", "good") if name in placed else ("circle-outline", "muted")
            icon = ("help-circle-outline", "accent") if name in proposed else icon
            item = QListWidgetItem(theme.icon(*icon), name, self.list)
            item.setToolTip(tooltip(FEMUR_LANDMARKS.get(name, "")))
            if name == wanted:
                self.list.setCurrentItem(item)
        rows = min(self.list.count(), _MOST_ROWS)
        self.list.setFixedHeight(rows * self.list.sizeHintForRow(0) + 4)
        self.list.setVisible(rows > 0)
