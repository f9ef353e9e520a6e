"""The table of a study's measurements, a row a specimen."""

from collections.abc import Sequence
from pathlib import Path

from aias_app.formats.tabular.tables import write_table
from aias_app.measuring.measure import Measurements
from aias_app.progress import Progress, unreported
from aias_app.study.editing.calibrating import with_headers
from aias_app.study.measuring import Measured, constructions_of, measure_study
from aias_app.study.state.specimen import Specimen
from aias_app.study.state.study import Study

# The table's columns after the measurements.
DETAILS = (
    "unit",
    "calibration",
    "magnification",
    "side",
    "group",
    "image",
    "status",
    "notes",
    "corrected",
    "subject",
    "visit",
)


def export_measurements(study: Study, path: Path, progress: Progress = unreported) -> Measured:
    """Write the table as CSV or xlsx."""
    study = with_headers(study, study.specimens.values())
    measured = measure_study(study, progress, constructions_of(study, insist=True))
    names = [each.name for each in measured.columns]
    heads = [f"{name} (measured)" if name in ("curve", *DETAILS) else name for name in names]
    rows = (_row(study, study.specimens[id], names, row) for id, row in measured.rows.items())
    write_table(path, ("curve", *heads, *DETAILS), rows)
    return measured


def remarks(found: Measurements, names: Sequence[str]) -> tuple[str, str]:
    """The cells of its notes, and of the measurements that a person has corrected."""
    notes = (
        note if len(about) == len(names) else f"{note} ({', '.join(about)})"
        for note, about in found.measures_by_note().items()
    )
    return ". ".join(notes), ", ".join(name for name in names if name in found.corrected)


def _row(study: Study, specimen: Specimen, names: list[str], found: Measurements) -> list[object]:
    calibration, identity = study.calibration(specimen), study.identity(specimen)
    status = study.status(specimen)
    values = (found.values.get(name) for name in names)
    return [
        specimen.id,
        *(None if value is None else float(f"{value:.5g}") for value in values),
        study.scale(specimen)[1],
        calibration.source if calibration else "none",
        calibration.magnification if calibration else None,
        specimen.side,
        specimen.group,
        specimen.film,
        "automatic" if status == "to review" else status,
        *remarks(found, names),
        identity.subject,
        identity.visit,
    ]
