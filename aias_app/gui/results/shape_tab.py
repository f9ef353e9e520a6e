"""Whole shape against the variable: scores, mean shapes and their difference."""

from dataclasses import replace
from itertools import combinations

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSlider, QSpinBox

from aias_app.gui.controls.choosers import chooser, fill
from aias_app.gui.controls.widgets import label
from aias_app.gui.core.document import Document
from aias_app.gui.plots.panel import Drawing, Panel
from aias_app.gui.results.source import Source
from aias_app.gui.results.tab import Tab, captioned
from aias_app.report import contrast_charts, results_wording
from aias_app.report.score_charts import most_curved, score_plot
from aias_app.study.results.contrast import Contrast
from aias_app.study.results.modelled import Modelled

_REGIONS = {"ellipses": "Ellipses", "hulls": "Hulls", "none": "Dots only"}


class ShapeTab(Tab):
    def __init__(self, document: Document, source: Source) -> None:
        super().__init__(document, source)
        self.outcome = label(role="heading", wrap=True)
        self.outcome.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.across, self.up = (self._spin(name, 99) for name in ("Mode across", "Mode up"))
        self.region = chooser("What is drawn around each group", self._choose)
        self.shapes = QCheckBox("Shapes")
        self.shapes.setToolTip("Draw the shapes along the axes")
        self.shapes.clicked.connect(self._choose)
        self.pair = chooser("The groups to set against each other", self._choose)
        self.times = self._spin("Draw the difference this many times as large", 20)
        self.times.setPrefix("× ")
        self.modes = QSlider(Qt.Orientation.Horizontal)
        self.modes.setValue(3)
        self.modes.setPageStep(1)
        self.modes.setToolTip("Modes used")
        self.modes.setFixedWidth(110)
        self.modes.setAccessibleName("Modes used")
        self.modes.valueChanged.connect(self.refresh)
        self._pairs: list[tuple[int, int]] = []
        self.grid.addWidget(self.outcome, 0, 0, 1, 2)
        self.scores = self.add_panel({"Scores": self._scores}, 1, 0, 2, 1)
        self.scores.add_controls([label("Modes ", "muted"), self.across, self.up, self.region])
        self.scores.add_controls([self.shapes])
        views = {"Mean shapes": self._means, "Reconstruction": self._reconstruction}
        self.means = self.add_panel(views, 1, 1)
        self.means.add_controls([self.modes])
        self.change = self.add_panel({"Difference": self._difference, "Trend": self._trend}, 2, 1)
        self.change.add_controls([self.pair, self.times])
        self.grid.setColumnStretch(0, 6)
        self.grid.setColumnStretch(1, 5)
        document.selection_changed.connect(self._follow)

    @property
    def _modelled(self) -> Modelled | None:
        return self.source.table.modelled if self.source.table else None

    @property
    def _contrast(self) -> Contrast | None:
        return self.source.analysis.shape if self.source.analysis else None

    def prepare(self) -> None:
        contrast, view = self._contrast, self.source.view
        labels, groups = (contrast.labels, contrast.variable.levels) if contrast else ((), ())
        self._pairs = list(combinations(range(len(labels)), 2))
        pairs = {k: f"{labels[a]} → {labels[b]}" for k, (a, b) in enumerate(self._pairs)}
        fill(self.pair, pairs, self._pairs.index(view.pair) if view.pair in self._pairs else 0)
        fill(self.region, _REGIONS, view.region)
        count = len(self._modelled.model.modes) if self._modelled else 0
        self.modes.setMaximum(max(count, 3))
        boxes = self.across, self.up, self.times
        for box, value in zip(boxes, (*np.add(view.modes, 1), view.times), strict=True):
            box.blockSignals(True)
            box.setMaximum(box.maximum() if box is self.times else max(count, 2))
            box.setValue(value)
            box.blockSignals(False)
        self.shapes.setChecked(view.axis_shapes)
        self.region.setVisible(bool(groups))
        self.modes.setVisible(self.means.tabs.currentIndex() == 1)
        self.times.setVisible(bool(contrast) and self.change.tabs.currentIndex() == 0)
        self.pair.setVisible(len(labels) > 2 and self.change.tabs.currentIndex() == 0)
        said = results_wording.shape_outcome(contrast) if contrast else ""
        self.outcome.setText(f"{said} {results_wording.asked(contrast.sample)}" if contrast else "")

    def _spin(self, name: str, most: int) -> QSpinBox:
        box = QSpinBox(minimum=1, maximum=most)
        box.setToolTip(name)
        box.setMaximumWidth(62)
        box.setAccessibleName(name)
        box.valueChanged.connect(self._choose)
        return box

    def _choose(self) -> None:
        modes = self.across.value() - 1, self.up.value() - 1
        scores = {"region": self.region.currentData(), "axis_shapes": self.shapes.isChecked()}
        pair = self._pairs[self.pair.currentIndex()] if self._pairs else self.source.view.pair
        self.source.set_view(modes=modes, pair=pair, times=self.times.value(), **scores)

    def _follow(self) -> None:
        if self.means.tabs.currentIndex() == 1:
            self.refresh()

    def _scores(self, panel: Panel) -> Drawing:
        contrast, view = self._contrast, self.source.view
        if contrast:
            chart = score_plot(contrast.modelled, contrast.sample.rows, contrast.variable, view)
        elif self._modelled:
            chart = score_plot(self._modelled, np.flatnonzero(self._modelled.included), None, view)
        else:
            return self.why_none()
        if self._modelled and (curved := most_curved(self._modelled)) not in (None, view.modes):
            assert curved
            words = f" Modes {curved[0] + 1} and {curved[1] + 1} follow a curve."
            chart = chart if panel.printing else replace(chart, caption=chart.caption + words)
        return captioned(chart, panel)

    @property
    def _hint(self) -> str:
        return self.why_none() if self._modelled else ""

    def _means(self, panel: Panel) -> Drawing:
        if not self._contrast:
            return self._hint
        return contrast_charts.mean_shapes(self._contrast), ""

    def _difference(self, panel: Panel) -> Drawing:
        if not self._contrast:
            return self._hint
        pair = self._pairs[self.pair.currentIndex()]
        return captioned(
            contrast_charts.difference(self._contrast, pair, self.times.value()), panel
        )

    def _trend(self, panel: Panel) -> Drawing:
        if not self._contrast:
            return self._hint
        return captioned(contrast_charts.along_axis(self._contrast), panel)

    def _reconstruction(self, panel: Panel) -> Drawing:
        if not (modelled := self._modelled):
            return ""
        names, current = modelled.scored.names, self.document.current
        row = names.index(current) if current in names else 0
        return captioned(contrast_charts.reconstruction(modelled, row, self.modes.value()), panel)
