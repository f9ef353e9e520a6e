"""The panel that shows what to trace and what is missing, and the commands that lead on."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QListWidgetItem, QVBoxLayout, QWidget

from aias_app.curves.protocol import Protocol
from aias_app.gui.annotate.guide import Guide, has_steps, remove_part_in_hand
from aias_app.gui.annotate.tracing import TraceTool
from aias_app.gui.canvas.host import Host
from aias_app.gui.controls.widgets import ShortList, action, button, label, tool
from aias_app.gui.listing.curve_actions import CurveActions
from aias_app.gui.protocols.commands import CHOICES, choose
from aias_app.gui.protocols.diagram import Diagram
from aias_app.gui.protocols.dialog import ProtocolDialog

_MOST_ROWS = 5


def install(host: Host) -> None:
    host.add_panel("What will you trace?", Offer(host))
    host.add_panel("Parts", PartsPanel(host))


class Offer(QWidget):
    """The protocols, while a project has films and nothing else."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._document = document = host.document
        self.buttons = {
            name: button(name, partial(choose, document, each), role="link")
            for name, each in CHOICES.items()
        }
        own = button("Something else…", lambda: ProtocolDialog(document, self).open(), role="link")
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        for each in (*self.buttons.values(), own):
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            column.addWidget(each)
        column.addWidget(label("For a single outline, just start tracing.", "muted", wrap=True))
        document.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        study = self._document.study
        self.setVisible(bool(study.films) and not study.specimens and study.protocol == Protocol())


class PartsPanel(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._document, self._editor, self._canvas = host.document, host.editor, host.canvas
        self._guide = Guide(host.editor)
        self._tool = TraceTool(host.editor, self._guide)
        self._trace = host.add_tool(
            self._tool, "Trace", "T", "vector-curve", "Trace what is missing"
        )
        self._shown: object = None
        make = partial(action, self)
        self.again = make("Trace this part &again", self._again, "Shift+T", "restore")
        self._absent = CurveActions.of(host.document).absent
        remove = partial(remove_part_in_hand, host.document)
        self.remove = make("Delete this &part", remove, icon="delete-outline")
        onward = make("Next t&hat is missing\tSpace", self._onward)
        steps = [
            make("Next part", partial(self._step, 1), "."),
            make("Previous part", partial(self._step, -1), ","),
        ]
        self._of_several = [*steps, self.remove]
        host.add_menu("Curve", [onward, *steps, self.again, self.remove, None])

        self.diagram, self.guide = Diagram(host.document.jobs), label(role="muted", wrap=True)
        self.summary, self.list = label(), ShortList("Parts", _MOST_ROWS)
        self._lay_out()
        self.list.itemClicked.connect(self._choose)
        self._trace.triggered.connect(self._pick_up)
        self._absent.triggered.connect(self._pass_over)
        self._guide.crossed.connect(self._cross)
        host.canvas.onward.connect(self._onward)
        host.document.onward_wanted.connect(self._onward)
        host.editor.changed.connect(self._refresh)
        host.editor.turned.connect(self._turned)
        self._trace.toggled.connect(self._refresh)
        self._refresh()

    def _lay_out(self) -> None:
        row = QHBoxLayout()
        row.setSpacing(0)
        row.addWidget(self.summary, 1)
        for each in (self.again, self.remove, self._absent):
            row.addWidget(made := tool(each, text=False))
            made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(3)
        column.addLayout(row)
        for part in (self.list, self.diagram, self.guide):
            column.addWidget(part)

    def _pick_up(self) -> None:
        """Take a missing part in hand or, if there is none, the first of a further specimen."""
        protocol = self._document.study.protocol
        if has_steps(protocol) and not self._guide.advance() and protocol.structures:
            self._document.select_part(protocol.parts[0])

    def _turned(self) -> None:
        self._shown = None  # the diagram may have a better example now
        protocol = self._document.study.protocol
        if self._trace.isChecked() and has_steps(protocol):
            self._document.select_part(protocol.parts[0])
            if not self._guide.advance():  # or a stray click would change a complete film
                self._editor.tool_done.emit()

    def _onward(self) -> None:
        if not (self._document.study.films and self._canvas.isVisible()):
            return
        if self._guide.advance() or self._guide.next_film():
            self._use_trace()
        else:
            self._editor.tool_done.emit()
            self._document.say("No other image lacks anything.")

    def _cross(self) -> None:
        """A view that was zoomed to one side of the film goes to the other."""
        view, image = self._canvas.viewport, self._editor.image
        if image and not view.fitted:
            view.centre = np.array([image.pixels.shape[1] - 1 - view.centre[0], view.centre[1]])
            self._canvas.update()

    def _pass_over(self) -> None:
        if self._trace.isChecked() and not self._guide.advance():
            self._editor.tool_done.emit()

    def _again(self) -> None:
        remove_part_in_hand(self._document)
        self._use_trace()

    def _use_trace(self) -> None:
        self._trace.setChecked(True)
        self._canvas.set_tool(self._tool)
        self._canvas.setFocus()

    def _step(self, by: int) -> None:
        parts = self._document.study.protocol.parts
        self._take(parts[(parts.index(self._document.part) + by) % len(parts)])

    def _choose(self, item: QListWidgetItem) -> None:
        self._take(item.text())

    def _take(self, part: str) -> None:
        self._document.select_part(part)
        if part in self._editor.reading.parts or not self._editor.film:
            self._editor.tool_done.emit()
        else:
            self._use_trace()

    def _refresh(self) -> None:
        document, specimen = self._document, self._editor.specimen
        study, part, present = document.study, document.part, self._editor.reading.parts
        protocol, film = study.protocol, self._editor.film
        self.remove.setEnabled(part in present)
        self.again.setEnabled(part in present and film is not None)
        side = specimen.side if specimen else None
        # The diagram takes room from the measurements, so it shows only while it is of use.
        explains = bool(film) and (self._trace.isChecked() or part not in present)
        state = protocol, part, present, side, explains, film and film.mirrored
        if state == self._shown:
            return
        self._shown = state
        self.setVisible(has_steps(protocol) or (bool(protocol.name) and explains))
        done, count = len(present.intersection(protocol.parts)), len(protocol.parts)
        state_of = f"{done} of {count} done" if count > 1 else "traced" if done else "to trace"
        whose = f"{side}: " if side and protocol.paired else ""
        self.summary.setText((whose + state_of).capitalize())
        for each in self._of_several:
            each.setVisible(has_steps(protocol))
        self.list.setVisible(count > 1)
        self._list(protocol, present)
        self.guide.setText(protocol.guide(part))
        self.guide.setVisible(explains and bool(self.guide.text()))
        if explains:
            looks_left = (side == "left") != bool(side and film and film.mirrored)
            self.diagram.display(study, protocol, part, looks_left)
        self.diagram.setVisible(explains and self.diagram.has_example)

    def _list(self, protocol: Protocol, present: set[str]) -> None:
        scrolled = self.list.verticalScrollBar().value()
        icons = {True: ("check-circle", "good"), False: ("circle-outline", "muted")}
        self.list.show_rows((n, icons[n in present], protocol.guide(n)) for n in protocol.parts)
        self.list.doItemsLayout()
        self.list.verticalScrollBar().setValue(scrolled)
        self.list.setCurrentRow(protocol.parts.index(self._document.part))
