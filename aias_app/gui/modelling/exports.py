"""Taking a model away: its marks, its scores, itself, and the shape on the sliders."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from aias_app.curves.alignment import as_complex, centre, size
from aias_app.errors import InputError
from aias_app.formats.model_file import SUFFIX, save_model
from aias_app.formats.tables import write_points
from aias_app.gui.document import Document
from aias_app.gui.jobs import Job
from aias_app.gui.modelling.board import Board
from aias_app.gui.modelling.builder import Builder
from aias_app.gui.modelling.work import Outcome
from aias_app.gui.widgets import action, ask, choose_target
from aias_app.model.shape_model import LIMIT
from aias_app.study import exports
from aias_app.study.automatic import FEWEST_TRACED, teachers
from aias_app.study.state import Study

MODEL_KINDS = f"AIAS model (*{SUFFIX})"
_CSV, _TABLES = "CSV (*.csv)", "CSV (*.csv);;Excel (*.xlsx)"

Write = Callable[[Path, Job], str | None]  # it may return a remark


class Exports(QObject):
    def __init__(self, document: Document, builder: Builder, board: Board) -> None:
        super().__init__(builder)
        self._document, self._builder, self._board = document, builder, board
        self.scores = action(self, "&Scores…", self._scores)
        self.marks = action(self, "Mar&ks…", self._marks)
        self.model = action(self, "&Model…", self._model)
        self.shape = action(self, "S&hape on the sliders…", self._shape)
        self.summary = action(self, "Summary of the search…", self._summary)
        self.entries: list[QAction | None]
        self.entries = [self.scores, self.marks, self.model, self.shape, self.summary]
        builder.finished.connect(self._enable)
        self._enable()

    @property
    def _outcome(self) -> Outcome:
        assert self._builder.outcome
        return self._builder.outcome

    def _enable(self) -> None:
        outcome = self._builder.outcome
        for each in (self.scores, self.marks):
            each.setEnabled(bool(outcome and outcome.still.scored))
        for each in (self.model, self.summary):
            each.setEnabled(bool(outcome and outcome.result))
        self.shape.setEnabled(bool(outcome))

    def _scores(self) -> None:
        if scored := self._outcome.still.scored:
            self._export("scores.csv", _TABLES, lambda path, _: exports.write_scores(path, scored))

    def _marks(self) -> None:
        if scored := self._outcome.still.scored:
            self._export("marks.csv", _CSV, lambda path, _: exports.write_marks(path, scored))

    def _summary(self) -> None:
        if result := self._outcome.result:
            kinds = "JSON (*.json)"
            self._export("summary.json", kinds, lambda path, _: exports.write_summary(path, result))

    def _model(self) -> None:
        write = partial(_save, self._outcome, self._document.study)
        self._export(f"model{SUFFIX}", MODEL_KINDS, write)

    def _shape(self) -> None:
        still = self._board.views.still
        points, unit = still.model.shape(self._board.sliders.scores, LIMIT), ""
        if (scored := still.scored) and len(units := {c.unit for c in scored.curves}) == 1:
            # At the curves' mean size, where the model has taken size out.
            unit = units.pop()
            if still.model.alignment != "rigid":
                mean_size = float(np.mean(size(centre(scored.shapes))))
                points = points * mean_size / size(as_complex(still.model.mean))
        unit = "" if unit == "px" else unit
        self._export("shape.csv", _CSV, lambda path, _: write_points(path, points, unit))

    def _export(self, name: str, kinds: str, write: Write) -> None:
        parent = self._board.window()
        if doubt := self._doubt():
            detail = "Run it again first, or export it as it stands."
            if not ask(parent, doubt, detail, ["Export anyway"]):
                return
        if path := choose_target(parent, f"Export the {Path(name).stem}", name, kinds):
            self._document.jobs.start(
                lambda job: write(path, job),
                f"Exporting {path.name}",
                on_done=lambda remark: self._exported(path, remark),
            )

    def _doubt(self) -> str:
        if self._builder.stale:
            return "The model is older than your last changes."
        unmatched = self._outcome.unmatched
        return f"The model was stopped before it had {unmatched:,} of the curves." * bool(unmatched)

    def _exported(self, path: Path, remark: str | None) -> None:
        self._document.say(f"Exported {path}")
        if remark:
            self._document.notify(remark, level="warning")


def _save(outcome: Outcome, study: Study, path: Path, job: Job) -> str | None:
    """With its side, and able to search images if its curves lie on any."""
    assert outcome.result
    model, remark = replace(outcome.result.frozen, side=outcome.study.side), None
    if len(teachers(study)) >= FEWEST_TRACED:
        from aias_app.study.tracing import learn_from  # slow to import

        try:
            model = replace(model, appearance=learn_from(study, job.progress).to_arrays())
        except InputError as error:
            remark = f"{path.name} scores curves, but cannot trace images: {error}"
    save_model(path, model)
    return remark
