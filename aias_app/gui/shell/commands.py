"""The window's own entries in the menus."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import action, literal, menu_of
from aias_app.gui.listing.curve_actions import CurveActions
from aias_app.gui.shell import home
from aias_app.gui.shell.pages import PAGES
from aias_app.study.samples import SAMPLES

if TYPE_CHECKING:
    from aias_app.gui.shell.window import Window

Keys = QKeySequence.StandardKey


class Commands(QObject):
    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window, self._document = window, window.document
        self._need_work: list[QAction] = []
        self._fill_file()
        self._fill_edit()
        self._fill_view()
        self._fill_curve()
        window.document.changed.connect(self._enable)
        self._enable()

    def _fill_file(self) -> None:
        window, make = self._window, partial(action, self)
        menus, project = window.menus, window.project
        self.recent = QMenu("Open &recent", window)
        menus["File"].aboutToShow.connect(self._list_recent)
        samples = [make(s.title, partial(project.open_sample, n)) for n, s in SAMPLES.items()]
        menus.add(
            "File",
            [
                make("&New project", project.new, ["Ctrl+N", "Ctrl+W"]),
                make("&Open a project…", project.choose_and_open, Keys.Open),
                make("Open a mo&del…", window.choose_model),
                self.recent.menuAction(),
                menu_of(window, samples, "Open a sam&ple").menuAction(),
            ],
        )
        saving = [
            make("&Save", project.save, Keys.Save),
            make("Save &as…", project.save_as, "Ctrl+Shift+S"),
        ]
        menus.add("File", saving)
        menus.add("File", [menus["Import"].menuAction(), menus["Export"].menuAction()])
        menus.add("File", [window.relinking.find_all, window.relinking.find_one])
        menus.add("File", [make("&Quit", window.close, "Ctrl+Q")])
        files = make("&Files…", window.choose_files, "Ctrl+I")
        menus.add("Import", [files, make("F&older…", window.choose_folder, "Ctrl+Shift+I")])
        self._need_work += saving

    def _fill_edit(self) -> None:
        window, make = self._window, partial(action, self)
        self.undo = make("Undo", self._document.undo, Keys.Undo)
        self.redo = make("Redo", self._document.redo, ["Ctrl+Shift+Z", "Ctrl+Y"])
        rest = [
            make("Select &all", window.listing.table.selectAll, Keys.SelectAll),
            make("&Find", window.listing.find_text, Keys.Find),
        ]
        window.menus.add("Edit", [self.undo, self.redo, None, *rest])
        self._need_work += rest

    def _fill_view(self) -> None:
        window, make = self._window, partial(action, self)
        steps = [
            make(name, partial(window.pages.turn_to, name), f"Ctrl+{number}")
            for number, name in enumerate(PAGES, 1)
        ]
        self.show_list = make("&List", window.arrange, "Ctrl+B")
        self.show_list.setCheckable(True)
        self.show_list.setChecked(True)
        modes = QActionGroup(self)
        for name in theme.MODES:
            mode = modes.addAction(make(name, partial(theme.set_mode, name)))
            mode.setCheckable(True)
            mode.setChecked(name == theme.mode())
        colours = menu_of(window, modes.actions(), "&Theme").menuAction()
        window.menus.add("View", [*steps, None, self.show_list, colours])
        self._need_work += [*steps, self.show_list]

    def _fill_curve(self) -> None:
        window, make = self._window, partial(action, self)
        step = window.listing.step
        self.next = make("&Next", partial(step, 1), ["N", "PgDown"], "chevron-down")
        self.previous = make("&Previous", partial(step, -1), ["P", "PgUp"], "chevron-up")
        note = make("Edit n&ote", window.listing.details.edit_note, "Ctrl+E")
        window.menus.add("Curve", [self.next, self.previous, note])
        window.menus.add("Curve", CurveActions.of(self._document).entries)
        window.listing.add_buttons([self.previous, self.next])
        self._need_work += [self.next, self.previous, note]

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in home.recent():
            reopen = partial(self._window.project.open, path)
            self.recent.addAction(action(self.recent, literal(str(path)), reopen))
        self.recent.setEnabled(not self.recent.isEmpty())
        self.recent.addSeparator()
        self.recent.addAction(action(self.recent, "Clear this list", partial(home.set_recent, [])))

    def _enable(self) -> None:
        history = self._document.history
        for each, verb, step in (
            (self.undo, "&Undo", history.undo_label),
            (self.redo, "&Redo", history.redo_label),
        ):
            each.setText(f"{verb} {literal(step or '')}".strip())
            each.setEnabled(step is not None)
        for each in self._need_work:
            each.setEnabled(not self._document.study.empty)
