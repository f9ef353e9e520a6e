"""The table of measurements, and the films with their overlays, as files."""

from PySide6.QtWidgets import QWidget

from aias_app.formats.files import file_names
from aias_app.gui.controls.dialogs import CSV_OR_EXCEL, choose_target
from aias_app.gui.controls.widgets import action
from aias_app.gui.core.document import Document
from aias_app.gui.core.exporting import export
from aias_app.gui.core.jobs import Job
from aias_app.measuring.kinds import columns
from aias_app.study.measurement_table import export_measurements
from aias_app.study.measuring import constructions_of
from aias_app.words import counted

_FIGURES = "PNG image, 300 dpi (*.png);;PDF (*.pdf);;SVG drawing (*.svg)"


class Exports:
    def __init__(self, document: Document, parent: QWidget) -> None:
        self._document, self._parent = document, parent
        self.table = action(parent, "Measurements…", self._table)
        self.figure = action(parent, "Film with its overlay…", self._figure)
        tip = "Of the selected specimens, or of all if one is selected"
        self.sheet = action(parent, "Contact sheet of overlays…", self._sheet, tip=tip)
        tip = "The corners of a film can hold a patient's name"
        self.crop = action(parent, "Crop overlays to what is traced", lambda: None, tip=tip)
        self.crop.setCheckable(True)
        self.crop.setChecked(True)
        self.actions = [self.table, self.figure, self.sheet, self.crop]

    def _table(self) -> None:
        document, study = self._document, self._document.study
        if not study.specimens:
            document.complain("There are no curves to measure. Trace or import some first.")
        elif not columns(constructions_of(study)):
            document.complain(
                "This study has no measurements. Add some with Tools > Edit measurements."
            )
        elif path := choose_target(
            self._parent, "Export measurements", "measurements.csv", CSV_OR_EXCEL
        ):

            def work(job: Job) -> str:
                return f"{export_measurements(study, path, job.progress)}. Saved as {path.name}."

            export(document, path, work, document.say)

    def _figure(self) -> None:
        document, study, name = self._document, self._document.study, self._document.current
        crop = self.crop.isChecked()
        if name is None:
            document.complain("Choose a specimen in the list first.")
        elif path := choose_target(
            self._parent, "Export figure", f"{file_names([name])[0]}.png", _FIGURES
        ):

            def work(job: Job) -> None:
                from aias_app.report.overlays import save_overlay

                save_overlay(study, name, path, crop)

            export(document, path, work)

    def _sheet(self) -> None:
        document, study, crop = self._document, self._document.study, self.crop.isChecked()
        names = list(document.selection if len(document.selection) > 1 else study.specimens)
        if path := choose_target(
            self._parent, "Export contact sheet", "overlays.pdf", "PDF (*.pdf)"
        ):

            def work(job: Job) -> str:
                from aias_app.report.overlays import save_contact_sheet

                shown = save_contact_sheet(study, names, path, crop, job.progress)
                return f"Saved {counted(shown, 'overlay')} as {path.name}."

            export(document, path, work, document.say)
