"""The window's own entries in the menus."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu

from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import action, literal, menu_of
from aias_app.gui.core.document import Document
from aias_app.gui.listing.curve_actions import CurveActions
from aias_app.gui.listing.panel import Listing
from aias_app.gui.shell import home
from aias_app.gui.shell.menus import Menus
from aias_app.gui.shell.opening import Opening
from aias_app.gui.shell.pages import PAGES, Pages
from aias_app.gui.shell.project import Project
from aias_app.gui.shell.relinking import Relinking
from aias_app.study.samples import SAMPLES

Keys = QKeySequence.StandardKey


class Commands(QObject):
    def __init__(
        self,
        document: Document,
        menus: Menus,
        project: Project,
        opening: Opening,
        relinking: Relinking,
        listing: Listing,
        pages: Pages,
    ) -> None:
        super().__init__(menus)
        self._document, self._menus, self._project = document, menus, project
        self._need_work: list[QAction] = []
        self._fill_file(opening, relinking)
        self._fill_edit(listing)
        self._fill_view(pages)
        self._fill_curve(listing)
        document.changed.connect(self._enable)
        self._enable()

    def _fill_file(self, opening: Opening, relinking: Relinking) -> None:
        menus, project, make = self._menus, self._project, partial(action, self)
        self.recent = QMenu("Open &recent", menus)
        menus["File"].aboutToShow.connect(self._list_recent)
        samples = [make(s.title, partial(project.open_sample, n)) for n, s in SAMPLES.items()]
        menus.add(
            "File",
            [
                make("&New project", project.new, ["Ctrl+N", "Ctrl+W"]),
                make("&Open a project…", project.choose_and_open, Keys.Open),
                make("Open a mo&del…", opening.choose_model),
                self.recent.menuAction(),
                menu_of(menus, samples, "Open a sam&ple").menuAction(),
            ],
        )
        saving = [
            make("&Save", project.save, Keys.Save),
            make("Save &as…", project.save_as, "Ctrl+Shift+S"),
        ]
        menus.add("File", saving)
        menus.add("File", [menus["Import"].menuAction(), menus["Export"].menuAction()])
        menus.add("File", [relinking.find_all, relinking.find_one])
        files = make("&Files…", opening.choose_files, "Ctrl+I")
        menus.add("Import", [files, make("F&older…", opening.choose_folder, "Ctrl+Shift+I")])
        self._need_work += saving

    def _fill_edit(self, listing: Listing) -> None:
        make = partial(action, self)
        self.undo = make("Undo", self._document.undo, Keys.Undo)
        self.redo = make("Redo", self._document.redo, ["Ctrl+Shift+Z", "Ctrl+Y"])
        rest = [
            make("Select &all", listing.table.selectAll, Keys.SelectAll),
            make("&Find", listing.filters.find_text, Keys.Find),
        ]
        self._menus.add("Edit", [self.undo, self.redo, None, *rest])
        self._need_work += rest

    def _fill_view(self, pages: Pages) -> None:
        make = partial(action, self)
        steps = [
            make(name, partial(pages.turn_to, name), f"Ctrl+{number}")
            for number, name in enumerate(PAGES, 1)
        ]
        self.show_list = QAction("&List", self, checkable=True, checked=True)
        self.show_list.setShortcut("Ctrl+B")
        modes = QActionGroup(self)
        for name in theme.MODES:
            mode = modes.addAction(make(name, partial(theme.set_mode, name)))
            mode.setCheckable(True)
            mode.setChecked(name == theme.mode())
        colours = menu_of(self._menus, modes.actions(), "&Theme").menuAction()
        self._menus.add("View", [*steps, None, self.show_list, colours])
        self._need_work += [*steps, self.show_list]

    def _fill_curve(self, listing: Listing) -> None:
        make = partial(action, self)
        step = listing.step
        self.next = make("&Next", partial(step, 1), ["N", "PgDown"], "chevron-down")
        self.previous = make("&Previous", partial(step, -1), ["P", "PgUp"], "chevron-up")
        note = make("Edit n&ote", listing.details.edit_note, "Ctrl+E")
        self._menus.add("Curve", [self.next, self.previous, note])
        self._menus.add("Curve", CurveActions.of(self._document).entries)
        listing.add_buttons([self.previous, self.next])
        self._need_work += [self.next, self.previous, note]

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in home.recent():
            reopen = partial(self._project.open, path)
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
