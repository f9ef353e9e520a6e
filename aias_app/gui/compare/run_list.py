"""The project's runs and those that wait: show or hide, rename, repeat, remove."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
    QWidget,
)

from aias_app.gui.compare.lab import Lab
from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import action, button, label, tool, tooltip
from aias_app.gui.core.document import Document
from aias_app.study.comparison.runs import IMPORTED, departures
from aias_app.study.editing import edits
from aias_app.study.state.run import Run
from aias_app.words import counted

_NAME = Qt.ItemDataRole.UserRole


class RunList(QWidget):
    def __init__(self, document: Document, lab: Lab) -> None:
        super().__init__(minimumWidth=170, maximumWidth=190)
        self._document, self._lab = document, lab
        self._listed: object = None
        self.list = QListWidget()
        self.list.setAccessibleName("Runs")
        self.list.setWordWrap(True)
        self.list.setSpacing(3)
        self.list.setIconSize(QSize(12, 12))
        self.list.setProperty("role", "card")
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.again = action(self, "Repeat run", lambda: lab.repeat(self.chosen), icon="replay")
        self.rename = action(self, "Rename run…", self._rename, icon="pencil-outline")
        self.remove = action(self, "Remove run", self._remove, icon="delete-outline")
        self.entries = [self.again, self.rename, self.remove]
        self.list.addActions(self.entries)
        self.warning = label(role="warning", wrap=True)
        self.renew = button("Run them again", lambda: lab.repeat(self._stale()), "replay")

        head = QHBoxLayout()
        head.setSpacing(0)
        head.addWidget(label("Runs", "heading"), 1)
        for each in self.entries:
            head.addWidget(tool(each, text=False))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(head)
        for part in (self.list, self.warning, self.renew):
            column.addWidget(part)
        # Queued, as the list is filled anew and must not lose the item that is speaking.
        self.list.itemChanged.connect(self._edited, Qt.ConnectionType.QueuedConnection)
        self.list.itemSelectionChanged.connect(self._offer)
        lab.changed.connect(self.refresh)
        theme.on_change(self.refresh)

    @property
    def chosen(self) -> list[str]:
        return [item.data(_NAME) for item in self.list.selectedItems()]

    def _stale(self) -> list[str]:
        return [run.name for run in self._lab.runs if self._lab.stale(run)]

    def refresh(self) -> None:
        lab, comparison, stale = self._lab, self._lab.comparison, self._stale()
        colours = comparison.colours if comparison else {}
        collapsed = {each.name for each in lab.assessed if each.coverage.collapsed}
        runs, queued = lab.runs, [plan.name for plan in lab.queue]
        state = runs, queued, set(lab.hidden), stale, colours, collapsed, theme.colours()
        if state == self._listed:
            return
        self._listed, chosen = state, self.chosen
        self.list.blockSignals(True)
        self.list.clear()
        for run in runs:
            if run.name not in queued:
                item = self._item(run, colours.get(run.name), run.name in collapsed)
                self.list.addItem(item)
                item.setSelected(run.name in chosen)
        for place, name in enumerate(queued):
            item = QListWidgetItem(theme.icon("timer-sand" if place else "play", "muted"), name)
            item.setFlags(Qt.ItemFlag.NoItemFlags)
            self.list.addItem(item)
        self.list.blockSignals(False)
        waiting = [name for name in stale if name not in queued]
        self.warning.setText(f"Out of date: {counted(len(waiting), 'run')}")
        self.warning.setVisible(bool(waiting))
        kept = self._document.study.runs
        self.renew.setVisible(any(kept[name].settings.method != IMPORTED for name in waiting))
        self._offer()

    def _item(self, run: Run, colour: int | None, collapsed: bool) -> QListWidgetItem:
        swatch = QPixmap(24, 24)
        swatch.fill(QColor(theme.colours().line if colour is None else theme.series(colour)))
        item, stale = QListWidgetItem(QIcon(swatch), run.name), self._lab.stale(run)
        item.setData(_NAME, run.name)
        item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable)
        shown = run.name not in self._lab.hidden
        item.setCheckState(Qt.CheckState.Checked if shown else Qt.CheckState.Unchecked)
        lines = [", ".join([run.settings.method, *departures(run.settings)])]
        if stale or collapsed:
            item.setForeground(QColor(theme.colours().muted if stale else theme.colours().error))
            lines.append("Out of date" if stale else "Collapsed, and so not ranked")
        item.setToolTip(tooltip("\n".join(lines)))
        return item

    def _offer(self) -> None:
        chosen = [self._document.study.runs.get(name) for name in self.chosen]
        self.again.setEnabled(any(run and run.settings.method != IMPORTED for run in chosen))
        self.rename.setEnabled(len(chosen) == 1)
        self.remove.setEnabled(bool(chosen))

    def _edited(self) -> None:
        items = [self.list.item(row) for row in range(self.list.count())]
        items = [item for item in items if item.data(_NAME)]
        hidden = {i.data(_NAME) for i in items if i.checkState() == Qt.CheckState.Unchecked}
        renamed = {i.data(_NAME): i.text() for i in items if i.text() != i.data(_NAME)}
        self._listed = None  # a name that is refused must go again
        self._lab.hide(hidden)
        for old, new in renamed.items():
            self._document.edit("Rename run", edits.rename_run, old, new)

    def _rename(self) -> None:
        self.list.editItem(self.list.selectedItems()[0])

    def _remove(self) -> None:
        self._document.edit("Remove runs", edits.remove_runs, self.chosen)
