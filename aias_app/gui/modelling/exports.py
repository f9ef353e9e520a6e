"""Taking a model away: its marks, its scores, itself, and the shape on the sliders."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction

from aias_app.errors import InputError
from aias_app.formats.model_file import save_model
from aias_app.formats.saving import together
from aias_app.formats.writing import WRITERS, write_curves
from aias_app.gui.controls.dialogs import (
    CSV,
    CSV_OR_EXCEL,
    MODEL_KINDS,
    MODEL_SUFFIX,
    ask,
    choose_target,
)
from aias_app.gui.controls.format_dialog import FormatDialog
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.core.exporting import export
from aias_app.gui.core.jobs import Job
from aias_app.gui.modelling.advice import GRAVE, lack_of_curves
from aias_app.gui.modelling.board import Board
from aias_app.gui.modelling.builder import Builder
from aias_app.gui.modelling.work import Outcome
from aias_app.model.shape_model import LIMIT
from aias_app.study import exports
from aias_app.study.annotations import aliases
from aias_app.study.editing.automatic import examples
from aias_app.words import counted

Write = Callable[[Outcome, Path, Job], str | None]  # it may return a warning


class Exports(QObject):
    """A model that is missing or out of date is built first, from whichever page."""

    def __init__(self, document: Document, builder: Builder, board: Board) -> None:
        super().__init__(builder)
        self._document, self._builder, self._board = document, builder, board
        self.scores = self._offer("&Scores…", "scores.csv", CSV_OR_EXCEL, _write_scores)
        self.marks = self._offer("Mar&ks…", "marks.csv", CSV, _write_marks)
        self.model = self._offer(
            "&Model…", f"model{MODEL_SUFFIX}", MODEL_KINDS, partial(_write_model, document)
        )
        self.summary = self._offer(
            "Summary of the search…", "summary.json", "JSON (*.json)", _write_summary
        )
        self.shape = action(self, "S&hape on the sliders…", self._export_shape)
        self.other_marks = action(self, "Marks for &another tool…", self._choose_format)
        self.entries: list[QAction | None] = [self.scores, self.model, self.marks]
        self.entries += [self.other_marks, self.shape, self.summary]
        builder.finished.connect(self._enable)
        document.changed.connect(self._enable)
        self._enable()

    def _offer(self, text: str, name: str, kinds: str, write: Write) -> QAction:
        return action(self, text, partial(self._choose, name, kinds, write))

    def _enable(self) -> None:
        any_curves = bool(self._document.study.specimens)
        for each in (self.scores, self.marks, self.other_marks):
            each.setEnabled(any_curves)
        for each in (self.model, self.summary):
            each.setEnabled(any_curves and not self._builder.reference)
        self.shape.setEnabled(bool(self._builder.outcome))

    def _choose(self, name: str, kinds: str, write: Write) -> None:
        parent, title = self._board.window(), f"Export the {Path(name).stem}"
        if self._may_export() and (path := choose_target(parent, title, name, kinds)):
            self._builder.when_current(partial(self._write, path, write))

    def _choose_format(self) -> None:
        def chosen(folder: Path, kind: str) -> None:
            self._builder.when_current(partial(self._write, folder, partial(_write_as, kind)))

        if self._may_export():
            detail = "The same number of points on every curve, in its own coordinates."
            dialog = FormatDialog(self._board.window(), "the marks", detail, _holds_marks)
            dialog.chosen.connect(chosen)
            dialog.open()

    def _may_export(self) -> bool:
        builder = self._builder
        if not builder.reference and (lack := lack_of_curves(self._document.study)):
            self._document.complain(lack.replace("\n", " "))
            return False
        if builder.outcome and not builder.stale and (unmatched := builder.outcome.unmatched):
            doubt = f"The model was stopped before it had {unmatched:,} of the curves."
            detail = "Run it again to have them all."
            return bool(ask(self._board.window(), doubt, detail, ["Export anyway"]))
        return True

    def _write(self, path: Path, write: Write, outcome: Outcome) -> None:
        if (scored := outcome.state.scored) is None:
            self._document.complain("Nothing was exported: no curve is finished and accepted.")
            return
        count, reference = len(scored.names), self._builder.reference
        text = f"Exported {path}: {counted(count, scored.model.topology.noun)} on "
        text += reference.name if reference else "this project's own model"
        if left_out := len(outcome.study.specimens) - count - outcome.unmatched:
            text += f", without {left_out:,} excluded, unfinished or unreviewed"
        grave = [str(each) for each in scored.findings if each.kind in GRAVE]

        def tell(warning: str | None) -> None:
            document = self._document
            document.say(f"{text}.")
            if warning:
                document.notify(warning, level="warning")
            if grave and not self._board.isVisible():
                show = {"Go to Model": partial(document.page_requested.emit, "Model")}
                document.notify(f"Check {path.name}. {'. '.join(grave)}.", show, "warning", "check")

        export(self._document, path, partial(write, outcome, path), tell)

    def _export_shape(self) -> None:
        state = self._board.views.state
        points, unit = state.model.shape(self._board.sliders.scores, LIMIT), ""
        if (scored := state.scored) and len(units := {c.unit for c in scored.specimens}) == 1:
            # At the curves' mean size, where the model has taken size out.
            unit = units.pop()
            if state.model.alignment != "rigid":
                points = points * scored.sizes.mean() / state.model.radius
        unit = "" if unit == "px" else unit
        if path := choose_target(self._board.window(), "Export the shape", "shape.csv", CSV):
            export(
                self._document,
                path,
                lambda _: exports.write_shape(path, state.model.topology, points, unit),
            )


def _write_scores(outcome: Outcome, path: Path, _: Job) -> None:
    assert outcome.state.scored
    exports.write_scores(path, outcome.state.scored, outcome.study)


def _write_marks(outcome: Outcome, path: Path, _: Job) -> None:
    assert outcome.state.scored
    exports.write_marks(path, outcome.state.scored)


def _write_as(kind: str, outcome: Outcome, folder: Path, job: Job) -> None:
    study, scored = outcome.study, outcome.state.scored
    assert scored
    images = {n: film.path for n in scored.names if (film := study.film_of(study.specimens[n]))}
    writer = WRITERS[kind]
    within = folder.glob("marks/*") if writer.file_each else ()
    earlier = [path for path in within if path.name.endswith(writer.suffixes)]
    with together(outdated=earlier, under=folder):
        write_curves(
            folder, scored.as_marked(), kind, images, job.progress, "marks", aliases(study)
        )


def _holds_marks(folder: Path, kind: str) -> bool:
    return any((folder / f"marks{suffix}").exists() for suffix in ("", WRITERS[kind].suffix))


def _write_summary(outcome: Outcome, path: Path, _: Job) -> None:
    assert outcome.result
    exports.write_summary(path, outcome.result)


def _write_model(document: Document, outcome: Outcome, path: Path, job: Job) -> str | None:
    """With its side, and able to search images if its curves lie on any."""
    assert outcome.result
    study = document.study  # for images may have been relinked, which outdates no model
    model, warnings = replace(outcome.result.frozen, side=outcome.study.side), list[str]()
    if examples(study):
        from aias_app.imaging.autotrace.stored import to_arrays  # slow to import
        from aias_app.study.tracing.learning import learn_from, new_learner

        try:
            searcher = learn_from(new_learner(warnings.append), study, model, job.progress)
            model = replace(model, appearance=to_arrays(searcher))
        except InputError as error:
            warnings.append(f"{path.name} scores curves, but cannot trace images: {error}")
    save_model(path, model)
    return " ".join(warnings) or None
