"""Commands on the current curve: its panel, and the menu of a right click."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QGridLayout, QMenu, QWidget

from aias_app.gui.annotate import editing
from aias_app.gui.canvas.host import Host
from aias_app.gui.canvas.tool import Pointer
from aias_app.gui.controls.widgets import action, button, label, literal
from aias_app.gui.listing.curve_actions import CurveActions
from aias_app.study.editing import reshape
from aias_app.study.state.outline import WHOLE, Outline


def install(host: Host) -> None:
    panel = CurvePanel(host)
    host.add_panel("Curve", panel)
    host.add_menu("Curve", panel.commands)
    host.canvas.menu_requested.connect(panel.offer_menu)


class CurvePanel(QWidget):
    def __init__(self, host: Host) -> None:
        super().__init__()
        self._editor, self._canvas = host.editor, host.canvas
        self._shared = CurveActions.of(host.document)
        tip = "Make it a smooth curve with few points"
        self.smooth = action(self, "&Smooth curve", self._smooth, "S", tip=tip)
        self.commands = [*self._shared.reshaping, self.smooth]
        self.buttons = [button("", each.trigger) for each in self.commands]
        self.note = label(role="muted", wrap=True)
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.setSpacing(4)
        for column, (each, command) in enumerate(zip(self.buttons, self.commands, strict=True)):
            each.setToolTip(command.toolTip())
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            each.setStyleSheet("padding: 5px 6px")
            grid.addWidget(each, 0, column)
        grid.addWidget(self.note, 1, 0, 1, 3)
        host.editor.changed.connect(self._refresh)

    def offer_menu(self, place: QPoint, pointer: Pointer) -> None:
        editor, outline = self._editor, self._editor.outline
        hit = editing.hit_at(editor, pointer)
        if (outline is None and hit is None) or self._canvas.tool.midway:
            return
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

        def offer(text: str, change: Callable[[Outline], Outline]) -> None:
            menu.addAction(text, lambda: editor.apply(text, change))

        if hit and hit.kind == "point":
            menu.addAction(f"Delete {literal(hit.name)}", partial(editing.delete, editor, hit))
            outline = None
        if hit and outline:
            point = hit.point
            if hit.kind == "curve":
                menu.addAction("Add point", partial(editing.insert, editor, hit))
            else:
                what = "landmark" if hit.kind == "landmark" else "point"
                menu.addAction(f"Delete {what}", partial(editing.delete, editor, hit))
            if outline.closed:
                offer("Start here", lambda each: reshape.start_at(each, point))
                if self._shared.close.isEnabled():
                    offer("Open here", lambda each: reshape.open_at(each, point))
            elif hit.kind != "end":
                offer("Start here", lambda each: reshape.trim(each, 0, point))
                offer("End here", lambda each: reshape.trim(each, 1, point))
        if outline and outline.trim != WHOLE:
            offer("Restore trimmed ends", lambda each: replace(each, trim=WHOLE))
        if outline and outline.closed and outline.keep_start:
            offer("Find the start automatically", lambda each: replace(each, keep_start=False))
        shared = self._shared
        for section in (self.commands, [shared.check, shared.exclude, shared.delete]):
            menu.addSeparator()
            menu.addActions(section)
        menu.popup(place)

    def _refresh(self) -> None:
        outline, image, specimen = self._editor.outline, self._editor.image, self._editor.specimen
        # Several parts need the column's room, and the right-click menu has these commands too.
        has_room = len(self._editor.document.study.protocol.parts) == 1
        self.smooth.setEnabled(outline is not None)
        for each, command in zip(self.buttons, self.commands, strict=True):
            each.setText(command.iconText().split()[0])
            each.setEnabled(command.isEnabled())
            each.setVisible(has_room)
        note = ""
        if outline and outline.defect and self._editor.reading.status != "to do":
            note = f"This curve {outline.defect}."
        elif image and image.laterality and specimen and specimen.side != image.laterality:
            note = f"The header says that this is the {image.laterality} side."
        self.note.setText(note)
        self.note.setVisible(bool(note))
        self.setVisible(outline is not None and (has_room or bool(note)))

    def _smooth(self) -> None:
        self._editor.apply("Smooth", reshape.smooth)
