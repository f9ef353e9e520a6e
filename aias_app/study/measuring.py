"""The table of femur measurements, one row a curve."""

from dataclasses import dataclass
from pathlib import Path

from aias_app.curves.curve import Curve
from aias_app.femur.measure import MEASURES, Measurements, measure
from aias_app.formats.tabular.tables import write_table
from aias_app.progress import Progress, unreported
from aias_app.study.editing.calibrating import with_headers
from aias_app.study.parallel import on_all_cores
from aias_app.study.state.film import Film
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study
from aias_app.words import counted

HEADER = (
    "curve",
    *MEASURES,
    "unit",
    "calibration",
    "magnification",
    "side",
    "group",
    "image",
    "status",
    "notes",
)
_WORTH_ALL_CORES = 1000  # curves: for fewer, starting the workers takes longer than it saves


@dataclass(frozen=True)
class Tally:
    curves: int
    measured: int  # those with at least one value
    doubtful: int  # those among them with a note

    def __str__(self) -> str:
        text = f"Measured {self.measured:,} of {counted(self.curves, 'curve')}"
        return text + f"; {self.doubtful:,} with a doubtful or missing value" * bool(self.doubtful)


def export_measurements(study: Study, path: Path, progress: Progress = unreported) -> Tally:
    """Write the table as CSV or xlsx. An excluded curve keeps its row, with empty cells."""
    study = with_headers(study, study.specimens.values())
    outlines = [each for each in study.specimens.values() if each.outlines]
    curves = [_first_curve(study, each) for each in outlines if not study.excluded(each)]
    results = on_all_cores(_numbers, curves, _WORTH_ALL_CORES, each=500)
    rows, measured, doubtful = [], 0, 0
    for done, outline in enumerate(outlines):
        progress(done, len(outlines))
        found = _exclusion(cause) if (cause := study.excluded_by(outline)) else next(results)
        rows.append(_row(study, outline, found))
        measured += bool(found.values)
        doubtful += bool(found.values and found.notes)
    write_table(path, HEADER, rows)
    return Tally(len(rows), measured, doubtful)


def _first_curve(study: Study, specimen: Specimen) -> Curve:
    outline = next(iter(specimen.outlines.values()))
    return outline.curve(specimen.id, False, *study.scale(specimen), study.identity(specimen))


def _numbers(curve: Curve) -> Measurements:
    found = measure(curve)
    return Measurements(found.values, found.notes)


def _exclusion(cause: Film | Specimen) -> Measurements:
    note = f"Excluded: {cause.reason}" if cause.reason else "Excluded"
    return Measurements({}, dict.fromkeys(MEASURES, note))


def _row(study: Study, outline: Specimen, found: Measurements) -> list[object]:
    calibration = study.calibration(outline)
    status = "automatic" if outline.status == "to review" else outline.status
    notes = [
        note if len(names) == len(MEASURES) else f"{note} ({', '.join(names)})"
        for note, names in found.measures_by_note().items()
    ]
    values = (found.values.get(name) for name in MEASURES)
    return [
        outline.id,
        *(None if value is None else float(f"{value:.5g}") for value in values),
        study.scale(outline)[1],
        calibration.source if calibration else "none",
        calibration.magnification if calibration else None,
        outline.side,
        outline.group,
        outline.film,
        "excluded" if study.excluded(outline) else status,
        ". ".join(notes),
    ]
