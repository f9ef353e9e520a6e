"""The panels, side by side or one enlarged. They are redrawn one at a turn of the event loop."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtGui import QActionGroup, QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QMenu, QToolButton, QVBoxLayout, QWidget

from aias_app.curves.curve import Array
from aias_app.gui.controls import theme
from aias_app.gui.controls.widgets import action, tool
from aias_app.gui.core.document import Document
from aias_app.gui.modelling.sliders import Sliders
from aias_app.gui.modelling.state import ModelState
from aias_app.gui.modelling.views import MOST_CELLS, Views
from aias_app.gui.plots.panel import Drawing, Panel
from aias_app.model.shape_model import LIMIT
from aias_app.report import shape_charts

_GAP = 8
_MODES_OFFERED = 10


class Board(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self.views = views = Views(document)
        self._searched = True  # a model from a file, or of free points, has no search to show
        self._beside: str | None = None  # the curve that the sliders were set to
        make = partial(Panel, document)
        self.curves = make({"Overlay": views.overlay, "Gallery": views.gallery})
        self.shape = make({"Shape": self._draw_shape})
        self.strip = make({"Modes": views.strip})
        self.scores = make({"Scores": views.scores, "Residuals": views.residuals})
        self.quality = make({"Leave-one-out": views.left_out, "Variance": views.variance})
        self.warps = make({"Warps": views.warps})
        self.search = make({"Description length": views.description_length, "μ": views.proximity})
        self.panels = [self.curves, self.shape, self.strip]
        self.panels += [self.scores, self.quality, self.warps, self.search]
        self._due: dict[Panel, None] = {}
        self._turn = QTimer(self, interval=1)
        self._turn.timeout.connect(self._draw_next)
        self._add_sliders()
        self._add_mode_choice()
        self._lay_out()
        for panel in self.panels:
            panel.outdated.connect(partial(self._redraw, panel))
            panel.enlarge.toggled.connect(self._enlarged)
        for panel in (self.curves, self.strip):
            panel.view.resized.connect(partial(self._redraw, panel))
        document.selection_changed.connect(self._selected)

    @property
    def state(self) -> ModelState | None:
        return self.views.shown

    @property
    def drawn(self) -> bool:
        return not self._due

    def show_state(self, state: ModelState | None) -> None:
        self.views.shown = state
        if state is None:
            self._beside = None
            self.sliders.set_scores(np.zeros(0))
            return
        if self.quality.tabs.isTabVisible(0) == (reference := state.dl is None):
            self.quality.tabs.setTabVisible(0, not reference)
            self.quality.tabs.setCurrentIndex(int(reference))
        if self._searched != (searched := bool(state.model.topology.structures) and not reference):
            self._searched = searched
            self._arrange()
        self.sliders.set_modes(state.model.explained)
        self._enable()
        self._redraw(*self.panels)

    def show_history(self, history: Array, step: int = -1) -> None:
        self.views.history, self.views.step = history, step
        self._redraw(self.search)

    def showEvent(self, event: QShowEvent) -> None:
        self._turn.start()

    def _add_sliders(self) -> None:
        self.sliders = Sliders()
        self.sliders.moved.connect(self._slid)
        self.shape.body.addWidget(self.sliders)
        self.to_mean = action(self, "Reset", self._to_mean, tip="Back to the mean shape")
        self.to_curve = action(
            self,
            "Fit selected",
            self._to_curve,
            tip="Set the sliders to the selected curve",
        )
        self.to_mean.setEnabled(False)
        buttons = [tool(self.to_curve, text=False), tool(self.to_mean, text=False)]
        for made in buttons:
            made.setFixedHeight(22)
        self.shape.add_controls(buttons)

    def _add_mode_choice(self) -> None:
        self.mode_menu = QMenu(self)
        for axis, title in enumerate(("Across", "Up")):
            menu, group = self.mode_menu.addMenu(title), QActionGroup(self)
            for mode in range(_MODES_OFFERED):
                entry = action(group, f"Mode {mode + 1}", partial(self._plot_mode, axis, mode))
                entry.setCheckable(True)
                entry.setChecked(mode == axis)
                menu.addAction(group.addAction(entry))
        choose = QToolButton(popupMode=QToolButton.ToolButtonPopupMode.InstantPopup)
        choose.setIcon(theme.icon("axis-arrow", "muted"))
        choose.setToolTip("Choose the modes to plot")
        choose.setAccessibleName(choose.toolTip())
        choose.setFixedSize(22, 22)
        choose.setMenu(self.mode_menu)
        self.scores.add_controls([choose])

    def _lay_out(self) -> None:
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(_GAP)
        self._rows = {QWidget(): self.panels[:3], QWidget(): self.panels[3:]}
        for (holder, panels), height in zip(self._rows.items(), (58, 42), strict=True):
            row = QHBoxLayout(holder)
            row.setContentsMargins(0, 0, 0, 0)
            row.setSpacing(_GAP)
            for panel in panels:
                row.addWidget(panel, {self.shape: 39, self.curves: 33}.get(panel, 28))
            column.addWidget(holder, height)

    def _arrange(self) -> None:
        large = [panel for panel in self.panels if panel.large]
        absent = () if self._searched else (self.warps, self.search)
        shown = [panel for panel in large if panel not in absent] or set(self.panels) - {*absent}
        for holder, panels in self._rows.items():
            for panel in panels:
                panel.setVisible(panel in shown)
            holder.setVisible(any(panel in shown for panel in panels))

    def _enlarged(self) -> None:
        self._arrange()
        self._redraw(*self.panels)

    def _redraw(self, *panels: Panel) -> None:
        self._due.update(dict.fromkeys(panels))
        if not self._turn.isActive():
            self._turn.start()

    def _draw_next(self) -> None:
        if not (self._due and self.state and self.isVisible()):
            self._turn.stop()
            return
        panel = next(iter(self._due))
        del self._due[panel]
        if panel.isVisible():
            panel.draw()

    def _draw_shape(self, panel: Panel) -> Drawing:
        state, beside = self.views.state, None
        if self._beside in state.row_of:
            beside = self.views.marked(np.array([state.row_of[self._beside]]))
        chart = shape_charts.shape(state.model, self.sliders.scores, beside)
        return chart, "" if beside is None else f"Beside {self._beside}, as it was traced."

    def _slid(self) -> None:
        self.to_mean.setEnabled(bool(self.sliders.scores.any() or self._beside))
        if self.state:
            self.shape.draw()

    def _to_mean(self) -> None:
        self._beside = None
        self.sliders.set_scores(np.zeros(0))

    def _to_curve(self) -> None:
        state, self._beside = self.views.state, self._document.current
        if state.scored and self._beside in state.row_of:
            self.sliders.set_scores(
                state.scored.scores[state.row_of[self._beside]].clip(-LIMIT, LIMIT)
            )

    def _plot_mode(self, axis: int, mode: int) -> None:
        self.views.modes[axis] = mode
        self.scores.tabs.setCurrentIndex(0)
        self._redraw(self.scores)

    def _selected(self) -> None:
        self._enable()
        if self.state and len(self.state.row_of) > MOST_CELLS:
            self._redraw(self.curves, self.scores, self.warps)

    def _enable(self) -> None:
        self.to_curve.setEnabled(bool(self.state and self._document.current in self.state.row_of))
        modes = len(self.state.model.modes) if self.state else 0
        for menu in self.mode_menu.findChildren(QMenu):
            for mode, entry in enumerate(menu.actions()):
                entry.setEnabled(mode < modes)
